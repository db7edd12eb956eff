//! The tally of benches/games/nodekayles.toml.

use baseline::*;

fn value(live: u64, near: &[u64; 64], memo: &mut Map<u64, u8>, moves: &mut u64) -> u8 {
    if let Some(&v) = memo.get(&live) {
        return v;
    }
    let (mut seen, mut rest) = (0u64, live);
    *moves += u64::from(live.count_ones());
    while rest != 0 {
        seen |= 1 << value(live & !near[rest.trailing_zeros() as usize], near, memo, moves);
        rest &= rest - 1;
    }
    memo.insert(live, seen.trailing_ones() as u8);
    seen.trailing_ones() as u8
}

fn main() {
    let near = std::array::from_fn(|v: usize| {
        (0..64usize)
            .filter(|u| (u / 3).abs_diff(v / 3) + (u % 3).abs_diff(v % 3) <= 1)
            .map(|u| 1u64 << u)
            .sum()
    });
    let (mut tally, mut memo, mut moves) = (Tally::default(), Map::default(), 0);
    for n in 1..=size() {
        tally.add(value((1 << (3 * n)) - 1, &near, &mut memo, &mut moves).into());
    }
    tally.print(memo.len() as u64, moves);
}
