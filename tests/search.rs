//! The misère search, on heaps.

use std::cell::Cell;

use gainsay_math::misere::{Classes, Extent, Ruleset, Search};
use gainsay_rules::heap::rules::HeapRules;
use smallvec::SmallVec;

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
