//! The tally of benches/games/nimpass.toml.

use baseline::*;

fn main() {
    let n = size();
    let w = n + 1;
    let at = |a, b, c, p| ((p * w + a) * w + b) * w + c;
    let (mut g, mut mex, mut tally) = (vec![0u16; 2 * w * w * w], Mex::default(), Tally::default());
    let (mut positions, mut moves) = (0, 0);
    for p in 0..2 {
        for a in 0..=n {
            for b in 0..=n - a {
                for c in 0..=n - a - b {
                    let passes = p == 1 && a + b + c > 0;
                    let v = mex.of(|seen, s| {
                        for x in 0..a {
                            seen[g[at(x, b, c, p)] as usize] = s
                        }
                        for x in 0..b {
                            seen[g[at(a, x, c, p)] as usize] = s
                        }
                        for x in 0..c {
                            seen[g[at(a, b, x, p)] as usize] = s
                        }
                        if passes {
                            seen[g[at(a, b, c, 0)] as usize] = s
                        }
                    });
                    g[at(a, b, c, p)] = v;
                    if a + b + c > 0 {
                        tally.add(v.into())
                    }
                    positions += 1;
                    moves += (a + b + c + usize::from(passes)) as u64;
                }
            }
        }
    }
    tally.print(positions, moves);
}
