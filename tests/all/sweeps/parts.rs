//! What a whole sweep would take too long to reach.

use std::collections::HashMap;
use std::fs;
use std::sync::Arc;

use gainsay_domain::totals::{Tallied, Totals};
use gainsay_engine::durable::{Contents, hurried, was_given_up, write};
use gainsay_engine::sweep::parts::TallyLimits;
use gainsay_math::exact::Number;

#[test]
fn the_limit_on_lines_is_passed_at_the_size_that_takes_the_sum_over_it() {
    let values = (0..100_000).map(|value| (Tallied::Number(Number::Small(value)), 1));
    let values = Arc::new(values.collect::<HashMap<_, _, _>>());
    let mut all = Totals::new(1);
    let mut watch = TallyLimits::default();
    for (sizes, passed_at) in [(11..=110, None), (1..=10, Some(101))] {
        for size in sizes {
            all.sizes.entry(size).or_default().tallies = vec![values.clone()];
        }
        watch.count_lines(&all);
        assert_eq!(watch.passed_at(), passed_at);
    }
}

#[test]
fn only_long_contents_are_given_up_and_they_leave_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("list.csv");
    let rows = |count: usize| -> Contents {
        Box::new(move |out| {
            gainsay_domain::spreadsheet::write_csv(
                out,
                ["x"],
                std::iter::repeat_n(["0123456"], count),
            )
        })
    };
    write(path.clone(), hurried(rows(1), &|| true)).unwrap();
    assert!(was_given_up(&write(path.clone(), hurried(rows(1 << 20), &|| true)).unwrap_err()));
    assert_eq!(fs::read_to_string(path).unwrap(), "x\n0123456\n");
}
