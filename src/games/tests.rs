//! Holds each fast solver to the plain one, and both to known figures.

use std::ops::ControlFlow;

use dashu_ratio::RBig;
use fastrand::Rng;
use itertools::Itertools;
use gainsay_domain::plain::{Deadline};
use gainsay_math::exact::{Number};
use gainsay_domain::impartial::plain::{PlainSolver, PlainTake};
use gainsay_math::misere::{Class, Classes, Search};
use gainsay_domain::impartial::{Take};
use gainsay_engine::sweep::tests::{plain_sweep};
use gainsay_domain::totals::{Tallied};

use super::dice::plain::game::PlainChances;
use super::dice::prover::convergence::{self, Convergence};
use super::dice::set::{DiceSet, Die, Play};
use super::dice::solver::Game;
use super::endnim::plain::RowMoves;
use super::endnim::row::Row;
use super::endnim::solver::{Group, Kernel, Layout, PackedSolver, Tables};
use super::heap::plain::{HeapMoves, PlainNimValues};
use super::heap::rules::HeapRules;

fn random_set(random: &mut Rng, largest_face: u32, most_sides: usize) -> DiceSet {
    let die = |random: &mut Rng| {
        Die::new((0..random.usize(1..=most_sides)).map(|_| random.u32(1..=largest_face)).collect())
    };
    DiceSet::new((0..random.usize(1..=4)).map(|_| die(random)).collect()).unwrap()
}

fn both_games(set: &DiceSet, is_misere: bool) -> (Game, PlainChances) {
    let faces = set.dice().iter().map(|die| die.faces().to_vec()).collect();
    (
        Game::new(set, if is_misere { Play::Misere } else { Play::Normal }),
        PlainChances::new(faces, is_misere),
    )
}

fn game(set: &str) -> Game {
    Game::new(&set.parse().unwrap(), Play::Normal)
}

#[test]
fn the_fast_dice_solver_agrees_with_the_plain_one_far_past_a_machine_word() {
    let mut random = Rng::with_seed(1);
    for case in 0..120 {
        let (faces, sides, piles) =
            [(3, 3, 300), (8, 6, 300), (40, 7, 200), (5, 1000, 30), (5, 2, 700)][case % 5];
        let mut set = random_set(&mut random, faces, sides);
        // Dice without repeated faces take a path of their own.
        if case % 2 == 0 {
            set = DiceSet::new(
                set.dice()
                    .iter()
                    .map(|die| Die::new(die.faces().iter().copied().dedup().collect()))
                    .collect(),
            )
            .unwrap();
        }
        let (mut fast, mut plain) = both_games(&set, random.bool());
        for pile in 1..=piles {
            let best = fast.best(pile as usize).iter().map(|&die| die as usize).collect_vec();
            assert_eq!(best, plain.best(pile), "{set} at {pile}");
            assert_eq!(
                fast.orbit.sign(pile),
                (plain.p(pile) * RBig::from(2)).cmp(&RBig::ONE) as i8,
                "{set} at {pile}"
            );
        }
        // In any order, so that values are replayed from checkpoints.
        for pile in (0..40).map(|_| random.i64(-2..=piles)) {
            assert_eq!(fast.p(pile), plain.p(pile), "{set} at {pile}");
        }
    }
}

#[test]
fn convergence_agrees_with_the_plain_rules_and_every_rule_fires() {
    let mut random = Rng::with_seed(2);
    let mut seen = Vec::new();
    for case in 0..1500 {
        let set = random_set(&mut random, if case % 50 == 0 { 24 } else { 7 }, 2 + case % 2);
        let (horizon, (mut fast, mut plain)) = (random.u32(1..70), both_games(&set, random.bool()));
        if (13..=20).contains(&set.largest_face()) {
            continue;
        }
        let convergence = convergence::decide(&fast.rack, &mut fast.orbit, horizon);
        assert_eq!(
            convergence.verdict(),
            plain.converges(0..=horizon.into()),
            "{set} by {horizon}"
        );
        seen.push(std::mem::discriminant(&convergence));
    }
    assert_eq!(seen.into_iter().unique().count(), 5);
}

#[test]
fn the_known_sets_converge_diverge_or_stay_unknown() {
    let decide = |set| {
        let mut game = game(set);
        convergence::decide(&game.rack, &mut game.orbit, 100)
    };
    for (set, period) in [("{(1,3,5)}", 2), ("{(1,3)}", 2), ("{(1,4),(2,5)}", 3)] {
        assert!(
            matches!(decide(set), Convergence::Diverges { cycle, .. } if cycle.len() == period),
            "{set}"
        );
    }
    for set in ["{(1,4),(2,5),(4,5)}", "{(2,5),(4,7)}", "{(1),(5),(1,4)}"] {
        assert_eq!(decide(set), Convergence::Unknown, "{set}");
    }
    assert_eq!(decide("{(1),(5),(1,4),(1,3,4)}").verdict(), Some(true));
}

fn first_strictly_best(set: &str, die: u32, piles: usize) -> Option<usize> {
    let mut game = game(set);
    (1..=piles).find(|&pile| game.best(pile) == [die])
}

#[test]
fn a_die_can_wait_hundreds_of_piles_to_be_best() {
    assert_eq!(first_strictly_best("{(2,3),(1,2,3,4),(2,3,4,5)}", 1, 1000), Some(796));
    assert_eq!(first_strictly_best("{(1,4),(2,3,5),(3,4,5)}", 1, 1000), Some(672));
}

#[test]
fn there_is_no_false_witness_where_floats_give_one() {
    assert_eq!(first_strictly_best("{(1,3),(2,3,5),(3,4,5)}", 1, 20_000), None);
    let mut game = game("{(1,2),(1,3),(2,3)}");
    let x = (game.p(200) - RBig::ONE / RBig::from(2)).to_f64().value();
    assert_eq!(format!("{x:.2e}"), "-2.83e-24");
    assert_eq!(
        (1..=13).filter(|&pile| game.best(pile).contains(&1)).collect_vec(),
        [1, 3, 4, 7, 8, 12, 13]
    );
}

const TAKES: [&[u32]; 6] = [&[], &[2, 3], &[1, 3], &[2, 3, 4], &[3, 4, 7], &[2, 5, 6]];

fn both_rules(amounts: &[u32]) -> (Take, PlainSolver<RowMoves>) {
    let listed = (!amounts.is_empty()).then(|| amounts.to_vec());
    (
        listed.clone().map_or(Take::any(), Take::amounts),
        PlainSolver::new(RowMoves(PlainTake(listed))),
    )
}

fn assert_class(class: &Class, plain: &mut PlainSolver<RowMoves>, position: &[u32]) {
    let id = plain.solve(position).unwrap();
    assert_eq!(
        (class.genus(), class.tame, class.phi()),
        (plain.genus(id), plain.is_tame(id), plain.phi(id)),
        "{position:?}"
    );
    assert!((0..12).all(|j| class.term(j) == plain.genus_term(id, j as usize)), "{position:?}");
}

#[test]
fn the_tables_agree_with_the_plain_solver_on_short_long_and_tall_rows() {
    let mut random = Rng::with_seed(3);
    for amounts in TAKES {
        let (take, mut plain) = both_rules(amounts);
        let mut tables = Tables::new(take);
        for (stacks, height) in
            [(6, 4), (25, 3), (3, 12)].repeat(15).into_iter().chain([(2, 70), (1, 300)])
        {
            let row = (0..random.usize(stacks / 2..=stacks))
                .map(|_| random.u32(1..=height))
                .collect_vec();
            let class = tables.class(&row).unwrap();
            assert_class(&tables.classes[class], &mut plain, &row);
        }
    }
}

#[test]
fn swept_middles_agree_with_the_plain_solver_past_a_word_of_values() {
    let mut random = Rng::with_seed(8);
    // The last has values too great for a digest.
    for amounts in TAKES.into_iter().chain([&(2..=40).collect_vec()[..]]) {
        let (take, mut plain) = both_rules(amounts);
        let mut tables = Tables::new(take);
        for (middle, left, right, both) in [
            (&[][..], 140, 4, 141),
            (&[], 70, 70, 140),
            (&[1, 2], 4, 70, 74),
            (&[70], 5, 9, 10),
            (&[70], 5, 9, 14),
            (&[70], 3, 3, 3),
            (&[4, 1, 6], 24, 24, 40),
        ] {
            tables.sweep_middle(middle, left, right, both);
            for _ in 0..40 {
                let left = random.u32(1..=left.min(both - 1));
                let tallest = if middle.len() < 2 { left } else { right };
                let right = random.u32(1..=right.min(both - left).min(tallest));
                let class = &tables.classes[tables.swept_line(left)[right as usize]];
                assert_class(class, &mut plain, &[&[left], middle, &[right]].concat());
            }
        }
    }
}

#[test]
fn all_kernels_agree_with_the_tables_and_the_plain_solver_up_to_63_boxes() {
    let mut random = Rng::with_seed(4);
    for (amounts, boxes) in TAKES.into_iter().cartesian_product([1, 2, 9, 14, 19, 27, 40, 63]) {
        let ((take, mut plain), layout) = (both_rules(amounts), Layout::new(boxes));
        // The first block has the middles with the tallest stacks.
        let block = layout.block(if random.bool() { 0 } else { random.u64(..layout.blocks()) });
        let start = if random.bool() { 0 } else { random.u32(..layout.ends()) };
        let ends = start..layout.ends().min(start + 150);
        let kernels = [Kernel::solve_portably::<2>, Kernel::solve_portably::<4>, Kernel::solve];
        let [portable, wider, vectorised] = kernels.map(|solve| {
            let mut rows = Vec::new();
            let mut visit = |ends, groups: &[Group], classes: &Classes| {
                for group in groups {
                    let class = &classes[group.class];
                    group.lanes.for_each(|lane| {
                        rows.push((block.end_cuts(ends) | block.middle_cuts(lane), class.clone()))
                    });
                }
                ControlFlow::Continue(())
            };
            solve(&mut Kernel::new(take.clone()), &block, ends.clone(), &mut visit);
            rows
        });
        assert!(!portable.is_empty() && portable == wider && portable == vectorised);
        let mut tables = Tables::new(take);
        let mut row = Row::default();
        for sample in 0..150 {
            let (cuts, class) =
                &portable[if sample == 0 { 0 } else { random.usize(..portable.len()) }];
            row.set_cuts(boxes, *cuts);
            let by_tables = tables.class(row.stacks()).unwrap();
            assert_eq!(*class, tables.classes[by_tables], "{row} under {amounts:?}");
            if sample < 3 {
                assert_class(class, &mut plain, row.stacks());
            }
        }
    }
}

#[test]
fn packed_rows_of_mixed_sizes_have_the_values_of_the_tables_and_the_plain_solver() {
    let mut random = Rng::with_seed(7);
    for amounts in TAKES.into_iter().chain([&[1][..], &[1, 2, 40], &[70]]) {
        let (take, mut plain) = both_rules(amounts);
        let mut solver = PackedSolver::new(&take);
        let mut tables = Tables::new(take);
        let mut row = Row::default();
        let mut wild_rows = 0;
        // Later rounds find some of their rows in the table that earlier ones grew.
        for (count, most_boxes) in [(0, 1), (1, 63), (700, 9), (530, 22), (60, 63), (9, 3)] {
            let mut rows = (0..count)
                .map(|_| {
                    let cuts =
                        (0..random.u32(1..5)).fold(u64::MAX, |cuts, _| cuts & random.u64(..));
                    (cuts | 1 << 63).unbounded_shr(64 - random.u32(0..=most_boxes))
                })
                .collect_vec();
            rows.extend((most_boxes == 63).then_some(1 << 62));
            let mut nim_values = vec![9];
            let mut classes = vec![9];
            solver.nim_values(&rows, &mut nim_values);
            solver.classes(&rows, &mut classes);
            assert_eq!([nim_values.len(), classes.len()], [rows.len(); 2]);
            for (place, &packed) in rows.iter().enumerate() {
                row.set_cuts(64 - packed.leading_zeros(), packed);
                let class = &solver.classes[classes[place]];
                let by_tables = tables.class(row.stacks()).unwrap();
                assert_eq!(*class, tables.classes[by_tables], "{row} under {amounts:?}");
                assert_eq!(u32::from(nim_values[place]), class.nim_value, "{row}");
                if place < 8 {
                    assert_class(class, &mut plain, row.stacks());
                }
                wild_rows += u32::from(!class.tame);
            }
        }
        assert!(wild_rows > 0 || amounts != [2, 3]);
    }
}

#[test]
fn outcomes_from_the_genus_and_from_the_search_agree_with_the_plain_solver() {
    let mut random = Rng::with_seed(5);
    for amounts in TAKES {
        let (take, mut plain) = both_rules(amounts);
        let mut tables = Tables::new(take.clone());
        let mut search = Search::new(RowRules(take));
        for _ in 0..80 {
            let mut row =
                || Row::new((0..random.usize(..4)).map(|_| random.u32(1..7)).collect()).normal();
            let rows = [row(), row()];
            let (rows, heaps) = (
                &rows[..random.usize(1..=2)],
                (0..random.usize(..4)).map(|_| random.u64(..6)).collect_vec(),
            );
            let ids = rows.iter().map(|row| plain.solve(row.stacks()).unwrap()).collect_vec();
            let expected = plain.is_p(ids.clone(), heaps.clone()).unwrap();
            assert_eq!(search.is_p(rows, &heaps).unwrap(), expected, "{rows:?} + {heaps:?}");
            if let [row] = rows {
                let class = tables.class(row.stacks()).unwrap();
                assert!(
                    tables.classes[class].is_p_beside(&heaps).is_none_or(|is_p| is_p == expected),
                    "{row} + {heaps:?}"
                );
                assert_eq!(tables.classes[class].pattern(), plain.pattern(ids[0]).unwrap());
            }
        }
    }
}

fn class_under(amounts: &[u32], row: &[u32]) -> Class {
    let mut tables = Tables::new(both_rules(amounts).0);
    let class = tables.class(row).unwrap();
    tables.classes[class].clone()
}

#[test]
fn tameness_is_not_a_function_of_the_genus() {
    let [one, other] = [&[1][..], &[6, 4, 1]].map(|row| class_under(&[2, 3], row));
    assert_eq!([one.genus(), other.genus()], ["0^120"; 2]);
    assert!(one.tame && !other.tame);
}

#[test]
fn the_known_rows_have_their_genus_and_pattern() {
    assert_eq!(class_under(&[2, 3], &[4, 4, 1]).genus(), "1^20");
    assert_eq!(class_under(&[2, 3], &[5, 4, 1]).pattern(), "NPNNNNNNNN");
    assert_eq!(class_under(&[2, 3], &[4, 2, 4, 1]).pattern(), "PNNNNNNNNN");
    assert_eq!(class_under(&[2, 3, 4], &[6, 4, 5]).pattern(), "NNNPNNNPNN");
    assert_eq!(class_under(&[], &[8]).pattern(), "NNNNNNNNNN");
    assert_eq!(class_under(&[], &[12]).genus(), "12^(12)(14)");
}

#[test]
fn the_limit_on_states_counts_distinct_rows() {
    assert!(Tables::new(Take::any()).class(&[5000, 5000]).is_err());
    for (row, value) in [(vec![10_000], 10_000), (vec![9_999, 1], 9_998), (vec![1; 4_601], 1)] {
        assert_eq!(
            gainsay_math::limits::with_full_stack(|| class_under(&[], &row).nim_value),
            Some(value)
        );
    }
}

#[test]
fn a_search_past_the_limit_is_refused_but_many_small_heaps_are_not() {
    let rows = [29, 30, 31, 32].map(|height| Row::new(vec![height; 3]));
    assert!(Search::new(RowRules(Take::any())).is_p(&rows, &[]).is_err());
    assert!(
        Search::new(HeapRules::octal("0.77").unwrap())
            .class(&[200], &mut Classes::default())
            .is_err()
    );
    assert!(Search::new(RowRules(Take::any())).is_p(&[], &[4, 5, 6, 7, 8, 9, 10, 11]).unwrap());
}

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
        let mut plain = PlainSolver::new(match case % 6 {
            0 => HeapMoves { take: PlainTake(None), code: None },
            1 => HeapMoves { take: PlainTake(Some(amounts)), code: None },
            _ => {
                octal(vec![4 * random.u32(..2), random.u32(..8), random.u32(..8), random.u32(..8)])
            }
        });
        let heaps = (0..random.usize(..4)).map(|_| random.u32(..9)).collect_vec();
        let id = plain.solve(&heaps).unwrap();
        let by_xor = nim_value(&heaps, &plain.rules);
        assert!(plain.genus(id).starts_with(&format!("{by_xor}^")), "case {case}");
    }
    let kayles = octal(vec![0, 7, 7]);
    let period = (72..84).map(|heap| nim_value(&[heap], &kayles)).collect_vec();
    assert_eq!(period, [4, 1, 2, 8, 1, 4, 7, 2, 1, 8, 2, 7]);
}

#[test]
fn nim_values_have_the_known_sums() {
    // A palindrome is one row of all; any other object is two.
    let findings = plain_sweep(
        "domain = 'endnim'\nclaim = 'true'\nbounds.max_boxes = 20\n\
         tally.weighed = 'nim_value(row) * (1 if row == reversed(row) else 2)'",
    );
    let weighed = |(value, count): (&Tallied, &u128)| match value {
        Tallied::Number(Number::Small(value)) => *value as u128 * count,
        _ => panic!("{value} is no nim-value"),
    };
    let sum = |boxes: u32| {
        findings
            .sizes
            .range(..=boxes)
            .flat_map(|(_, totals)| totals.tallies[0].iter())
            .map(weighed)
            .sum::<u128>()
    };
    assert_eq!([sum(12), sum(16), sum(20)], [9_112, 146_993, 2_352_595]);
}

#[test]
fn blocks_of_full_depth_count_each_row_once() {
    let findings = plain_sweep(
        "domain = 'endnim'\nclaim = 'true'\nbounds.max_boxes = 26\ntally.value = 'nim_value(row)'",
    );
    for boxes in 2..=26 {
        assert_eq!(
            findings.sizes[&boxes].counts.objects(),
            (1 << (boxes - 2)) + (1 << (boxes / 2 - 1))
        );
    }
    // The figure that benches/baseline prints for this size.
    let sum: u128 = findings.sizes[&26].tallies[0]
        .iter()
        .map(|(value, count)| value.to_string().parse::<u128>().unwrap() * count)
        .sum();
    assert_eq!(sum, 37_653_093);
}
