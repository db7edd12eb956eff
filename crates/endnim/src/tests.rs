//! Holds each fast solver to the plain one, and both to known figures.

use std::ops::ControlFlow;

use fastrand::Rng;
use gainsay_domain::impartial::Take;
use gainsay_domain::impartial::plain::{PlainSolver, PlainTake};
use gainsay_math::misere::{Class, Classes, Search};
use itertools::Itertools;

use crate::plain::RowMoves;
use crate::row::Row;
use crate::solver::{Group, Kernel, Layout, PackedSolver, RowRules, Tables};

const TAKES: [&[u32]; 6] = [&[], &[2, 3], &[1, 3], &[2, 3, 4], &[3, 4, 7], &[2, 5, 6]];

fn both_rules(amounts: &[u32]) -> (Take, PlainSolver) {
    let listed = (!amounts.is_empty()).then(|| amounts.to_vec());
    (
        listed.clone().map_or(Take::any(), Take::amounts),
        PlainSolver::new(RowMoves(PlainTake(listed))),
    )
}

fn assert_class(class: &Class, plain: &mut PlainSolver, position: &[u32]) {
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
    assert!(Search::new(RowRules(Take::any())).is_p(&[], &[4, 5, 6, 7, 8, 9, 10, 11]).unwrap());
}
