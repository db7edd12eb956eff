//! Holds the misère search and the plain solver, on heaps, to known figures and to their limits.

use std::cell::Cell;

use fastrand::Rng;
use gainsay_domain::impartial::plain::{PlainSolver, PlainTake};
use gainsay_domain::plain::Deadline;
use gainsay_math::misere::{Classes, Extent, Ruleset, Search};
use itertools::Itertools;
use smallvec::SmallVec;

use super::plain::{HeapMoves, PlainNimValues};
use super::rules::HeapRules;

#[test]
fn kayles_and_dawsons_kayles_have_their_published_genera() {
    let known = [
        ("0.77", [(5, "4^146"), (9, "4^046"), (11, "6^46")]),
        ("0.07", [(10, "3^1431"), (12, "2^0520"), (16, "5^057")]),
    ];
    for (code, heaps) in known {
        let (mut search, mut classes) =
            (Search::new(HeapRules::octal(code).unwrap()), Classes::default());
        for (heap, genus) in heaps {
            let class = search.class(&[heap], &mut classes).unwrap();
            assert_eq!(classes[class].genus(), genus);
        }
    }
}

#[test]
fn the_plain_nim_values_of_heaps_are_those_of_the_whole_game_tree_and_the_published_ones() {
    let mut random = Rng::with_seed(6);
    let octal = |digits| HeapMoves { take: PlainTake(None), code: Some(digits) };
    let nim_value = |heaps: &[u32], moves: &HeapMoves| {
        PlainNimValues::default().of(heaps, moves, Deadline::default()).ok().unwrap()
    };
    for case in 0..60 {
        let amounts = vec![random.u32(1..4), random.u32(4..8)];
        let moves = match case % 6 {
            0 => HeapMoves { take: PlainTake(None), code: None },
            1 => HeapMoves { take: PlainTake(Some(amounts)), code: None },
            _ => {
                octal(vec![4 * random.u32(..2), random.u32(..8), random.u32(..8), random.u32(..8)])
            }
        };
        let mut plain = PlainSolver::new(moves.clone());
        let heaps = (0..random.usize(..4)).map(|_| random.u32(..9)).collect_vec();
        let id = plain.solve(&heaps).unwrap();
        let by_xor = nim_value(&heaps, &moves);
        assert!(plain.genus(id).starts_with(&format!("{by_xor}^")), "case {case}");
    }
    let kayles = octal(vec![0, 7, 7]);
    let period = (72..84).map(|heap| nim_value(&[heap], &kayles)).collect_vec();
    assert_eq!(period, [4, 1, 2, 8, 1, 4, 7, 2, 1, 8, 2, 7]);
}

/// Counts how often the moves of a heap are worked out, which is once unless the tables were
/// dropped.
struct Counting(HeapRules, Cell<usize>);

impl Ruleset for Counting {
    type Part = u32;

    fn moves(&self, heap: &u32) -> Vec<SmallVec<[u32; 2]>> {
        self.1.update(|count| count + 1);
        Ruleset::moves(&self.0, heap)
    }

    fn extent(&self, heaps: &[u32]) -> Extent {
        self.0.extent(heaps)
    }
}

#[test]
fn rising_heaps_are_each_worked_out_only_a_few_times() {
    // The second game splits heaps, so its larger ones are estimated to be past the limit.
    for (rules, largest) in
        [(HeapRules::Nim, 1_800), (HeapRules::octal("0.000000004").unwrap(), 90)]
    {
        let mut search = Search::new(Counting(rules, Cell::new(0)));
        let mut classes = Classes::default();
        (1..=largest).for_each(|heap| assert!(search.class(&[heap], &mut classes).is_ok()));
        assert!(search.rules.1.get() <= 3 * largest as usize, "{}", search.rules.1.get());
    }
}

#[test]
#[ignore = "searches to the limit of ten million states twice"]
fn earlier_questions_neither_bring_a_heap_within_the_limit_nor_put_it_past() {
    let mut search = Search::new(HeapRules::octal("0.77").unwrap());
    let mut classes = Classes::default();
    assert!(search.class(&[200], &mut classes).is_err());
    let class = search.class(&[11], &mut classes).unwrap();
    assert_eq!(classes[class].genus(), "6^46");

    let mut search = Search::new(HeapRules::Nim);
    assert!(search.class(&[4_400], &mut classes).is_ok());
    assert!(search.class(&[4_472], &mut classes).is_err());
}
