//! The tally of benches/games/grundy.toml.

use baseline::*;

fn main() {
    let n = size();
    let (mut g, mut mex, mut tally, mut moves) =
        (vec![0u16; n + 1], Mex::default(), Tally::default(), 0);
    for p in 1..=n {
        g[p] = mex.of(|seen, s| {
            for a in 1..p.div_ceil(2) {
                seen[(g[a] ^ g[p - a]) as usize] = s
            }
        });
        tally.add(g[p].into());
        moves += (p as u64 - 1) / 2;
    }
    tally.print(n as u64, moves);
}
