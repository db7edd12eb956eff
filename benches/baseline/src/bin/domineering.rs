//! The tally of benches/games/domineering.toml.

use baseline::*;

fn value(
    free: u64,
    all: &[Vec<u64>; 2],
    memo: &mut Map<u64, u32>,
    forms: &mut Forms,
    moves: &mut u64,
) -> u32 {
    if let Some(&v) = memo.get(&free) {
        return v;
    }
    let options: [Vec<u32>; 2] = [0, 1].map(|side| {
        all[side]
            .iter()
            .filter(|&&d| free & d == d)
            .map(|d| value(free ^ d, all, memo, forms, moves))
            .collect()
    });
    *moves += (options[0].len() + options[1].len()) as u64;
    let id = forms.make(options);
    memo.insert(free, id);
    id
}

fn main() {
    let (mut tally, mut forms, mut positions, mut moves) =
        (Tally::default(), Forms::default(), 0, 0);
    for n in 1..=size() {
        let mut memo = Map::default();
        let id = value((1 << (4 * n)) - 1, &dominoes(n), &mut memo, &mut forms, &mut moves);
        tally.add(forms.birthday[id as usize]);
        positions += memo.len() as u64;
    }
    tally.print(positions, moves);
}
