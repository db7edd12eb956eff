//! The tally of benches/games/slownim.toml.

use baseline::*;

fn main() {
    let n = size();
    let w = n + 1;
    let at = |a: usize, b: usize, c: usize| (a * w + b) * w + c;
    let (mut g, mut tally) = (vec![0u8; w * w * w], Tally::default());
    let (mut positions, mut moves) = (0, 0);
    for a in 0..=n {
        for b in 0..=n - a {
            for c in 0..=n - a - b {
                let mut seen = 0u32;
                if a > 0 && b > 0 {
                    seen |= 1 << g[at(a - 1, b - 1, c)];
                    moves += 1
                }
                if a > 0 && c > 0 {
                    seen |= 1 << g[at(a - 1, b, c - 1)];
                    moves += 1
                }
                if b > 0 && c > 0 {
                    seen |= 1 << g[at(a, b - 1, c - 1)];
                    moves += 1
                }
                g[at(a, b, c)] = seen.trailing_ones() as u8;
                if a + b + c > 0 {
                    tally.add(seen.trailing_ones() as usize)
                }
                positions += 1;
            }
        }
    }
    tally.print(positions, moves);
}
