//! The tally of benches/games/wythoff.toml.

use baseline::*;

fn main() {
    let n = size();
    let w = n + 1;
    let (mut g, mut mex, mut tally) = (vec![0u16; w * w], Mex::default(), Tally::default());
    let (mut positions, mut moves) = (0, 0);
    for a in 0..=n {
        for b in 0..=n - a {
            let v = mex.of(|seen, s| {
                for x in 0..a {
                    seen[g[x * w + b] as usize] = s
                }
                for y in 0..b {
                    seen[g[a * w + y] as usize] = s
                }
                for k in 1..a.min(b) + 1 {
                    seen[g[(a - k) * w + b - k] as usize] = s
                }
            });
            g[a * w + b] = v;
            if a + b > 0 {
                tally.add(v.into())
            }
            positions += 1;
            moves += (a + b + a.min(b)) as u64;
        }
    }
    tally.print(positions, moves);
}
