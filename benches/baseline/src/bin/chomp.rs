//! The tally of benches/games/chomp.toml.

use baseline::*;

fn main() {
    let n = size();
    let w = n + 1;
    let at = |a: usize, b: usize, c: usize| (a * w + b) * w + c;
    let (mut g, mut mex, mut tally) = (vec![0u16; w * w * w], Mex::default(), Tally::default());
    let (mut positions, mut moves) = (0, 0);
    for a in 1..=n {
        for b in 0..=a {
            for c in 0..=b {
                let v = mex.of(|seen, s| {
                    for x in 1..a {
                        seen[g[at(x, b.min(x), c.min(x))] as usize] = s
                    }
                    for y in 0..b {
                        seen[g[at(a, y, c.min(y))] as usize] = s
                    }
                    for z in 0..c {
                        seen[g[at(a, b, z)] as usize] = s
                    }
                });
                g[at(a, b, c)] = v;
                tally.add(v.into());
                positions += 1;
                moves += (a - 1 + b + c) as u64;
            }
        }
    }
    tally.print(positions, moves);
}
