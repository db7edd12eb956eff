//! The tally of benches/games/cram.toml.

use baseline::*;

fn value(free: u64, all: &[u64], memo: &mut Map<u64, u8>, moves: &mut u64) -> u8 {
    if let Some(&v) = memo.get(&free) {
        return v;
    }
    let mut seen = 0u64;
    for &d in all {
        if free & d == d {
            *moves += 1;
            seen |= 1 << value(free ^ d, all, memo, moves);
        }
    }
    memo.insert(free, seen.trailing_ones() as u8);
    seen.trailing_ones() as u8
}

fn main() {
    let (mut tally, mut positions, mut moves) = (Tally::default(), 0, 0);
    for n in 1..=size() {
        let mut memo = Map::default();
        tally.add(value((1 << (4 * n)) - 1, &dominoes(n).concat(), &mut memo, &mut moves).into());
        positions += memo.len() as u64;
    }
    tally.print(positions, moves);
}
