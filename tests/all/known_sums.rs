//! Whole sweeps of EndNim against figures that were worked out apart from gainsay.

use crate::common::Desk;

fn swept(max_boxes: u32, tally: &str) -> Desk {
    let desk = Desk::new();
    let bounds = format!("bounds.max_boxes = {max_boxes}");
    desk.write(
        "all.toml",
        format!("domain = 'endnim'\nclaim = 'true'\n{bounds}\ntally.t = '{tally}'"),
    );
    desk.line("run all.toml").exits(0);
    desk
}

/// The tally's values, added up over the objects of these sizes.
fn total(desk: &Desk, sizes: std::ops::RangeInclusive<u64>) -> u64 {
    let rows = desk.rows("results/all/tally.csv").into_iter();
    rows.map(|row| ["size", "value", "count"].map(|column| row[column].parse::<u64>().unwrap()))
        .filter(|[size, ..]| sizes.contains(size))
        .map(|[_, value, count]| value * count)
        .sum()
}

#[test]
fn nim_values_have_the_known_sums() {
    // A palindrome is one row of all; any other object is two.
    let desk = swept(20, "nim_value(row) * (1 if row == reversed(row) else 2)");
    assert_eq!([12, 16, 20].map(|boxes| total(&desk, 0..=boxes)), [9_112, 146_993, 2_352_595]);
}

#[test]
fn blocks_of_full_depth_count_each_row_once() {
    let desk = swept(26, "nim_value(row)");
    let sizes = desk.rows("results/all/statistics.csv");
    for boxes in 2..=26 {
        let size = sizes.iter().find(|size| size["size"] == boxes.to_string()).unwrap();
        assert_eq!(size["objects"], ((1 << (boxes - 2)) + (1 << (boxes / 2 - 1))).to_string());
    }
    // The figure that benches/baseline prints for this size.
    assert_eq!(total(&desk, 26..=26), 37_653_093);
}
