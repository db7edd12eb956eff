//! The tally of benches/games/toads.toml.
//! A strip is a number in base 3: 0 is empty, 1 a toad, 2 a frog.

use baseline::*;

struct Solver {
    forms: Forms,
    memo: Vec<u32>,
    length: usize,
    power: Vec<usize>,
    moves: u64,
}

impl Solver {
    fn value(&mut self, strip: usize) -> u32 {
        if self.memo[strip] != u32::MAX {
            return self.memo[strip];
        }
        let (mut cells, mut rest) = ([9u8; 24], strip);
        for cell in &mut cells[..self.length] {
            *cell = (rest % 3) as u8;
            rest /= 3;
        }
        let mut options = [Vec::new(), Vec::new()];
        for i in 0..self.length {
            let (side, from, to) = match cells[i..i + 3] {
                [1, 0, _] => (0, i, i + 1),
                [1, 2, 0] => (0, i, i + 2),
                [0, 2, _] => (1, i + 1, i),
                [0, 1, 2] => (1, i + 2, i),
                _ => continue,
            };
            self.moves += 1;
            options[side].push(
                self.value(strip + (side + 1) * self.power[to] - (side + 1) * self.power[from]),
            );
        }
        self.memo[strip] = self.forms.make(options);
        self.memo[strip]
    }
}

fn main() {
    let power = (0..22).map(|i| 3usize.pow(i)).collect();
    let mut solver =
        Solver { forms: Forms::default(), memo: Vec::new(), length: 0, power, moves: 0 };
    let (mut tally, mut positions) = (Tally::default(), 0);
    for length in 1..=size() {
        solver.length = length;
        solver.memo = vec![u32::MAX; solver.power[length]];
        for strip in 0..solver.power[length] {
            let id = solver.value(strip);
            tally.add(solver.forms.birthday[id as usize]);
            positions += 1;
        }
    }
    tally.print(positions, solver.moves);
}
