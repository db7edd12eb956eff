//! The tally of benches/games/squares.toml.

use baseline::*;

fn main() {
    let n = size();
    let (mut g, mut mex, mut tally, mut moves) =
        (vec![0u16; n + 1], Mex::default(), Tally::default(), 0);
    for p in 1..=n {
        let root = p.isqrt();
        g[p] = mex.of(|seen, s| {
            for k in 1..root + 1 {
                seen[g[p - k * k] as usize] = s
            }
        });
        tally.add(g[p].into());
        moves += root as u64;
    }
    tally.print(n as u64, moves);
}
