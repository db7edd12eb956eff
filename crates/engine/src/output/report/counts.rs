//! `statistics.csv` as a chart and a table.

use std::path::Path;

use anyhow::Result;
use gainsay_domain::picture::axis::Scale;
use gainsay_domain::picture::canvas::{COLOURS, Canvas, Label, text_width};
use gainsay_math::limits::grouped;
use gainsay_math::order;
use itertools::Itertools;
use serde::Deserialize;

use super::section::Chart;
use super::table::{Count, HtmlTable, read_rows};
use super::verdict::{note_on_partial, size_label};
use crate::store::record::RunRecord;
use crate::store::results::STATISTICS;

const MOST_ROWS: usize = 200;
/// From this count on, a linear scale would hide a single counterexample.
const LOGARITHMIC_FROM: u32 = 100;
const SERIES: [(&str, &str); 4] = [
    ("objects", "#aaa"),
    ("passed", COLOURS[0]),
    ("failed", COLOURS[1]),
    ("undecided", COLOURS[4]),
];

#[derive(Deserialize)]
struct Size {
    size: u32,
    objects: Count,
    checked: Count,
    passed: Count,
    failed: Count,
    undecided: Count,
}

impl Size {
    /// In the order of `SERIES`.
    fn plotted(&self) -> [&Count; 4] {
        [&self.objects, &self.passed, &self.failed, &self.undecided]
    }
}

pub fn read(folder: &Path, record: &RunRecord, size_name: &str) -> Result<Option<Chart>> {
    let mut sizes: Vec<Size> = read_rows(&folder.join(STATISTICS))?;
    order::sort_by_key(&mut sizes, |row| row.size);
    if sizes.is_empty() {
        return Ok(None);
    }
    let drawn = &sizes[..sizes.partition_point(|row| record.completed(row.size))];
    let most = drawn.iter().flat_map(Size::plotted).max();
    let logarithmic = most.is_some_and(|most| most.0 >= LOGARITHMIC_FROM.into());

    let omitted = sizes.len().saturating_sub(MOST_ROWS);
    let shown = sizes.iter().take(MOST_ROWS / 2).chain(sizes.iter().skip(MOST_ROWS / 2 + omitted));
    let cells = |row: &Size| {
        let counts = [&row.objects, &row.checked, &row.passed, &row.failed, &row.undecided]
            .map(Count::spelled);
        [size_label(record, row.size)].into_iter().chain(counts).collect()
    };
    let columns =
        ["size", "objects", "checked", "passed", "failed", "undecided"].map(String::from).to_vec();
    let scale = "The scale is logarithmic, so a count of zero has no mark.";
    let mut caption = Vec::from_iter(logarithmic.then(|| scale.to_string()));
    caption.extend(note_on_partial(record, sizes.iter().map(|row| row.size)));
    Ok(Some(Chart {
        heading: "Counts by size".into(),
        expression: None,
        svg: most.map(|most| draw(drawn, most, logarithmic, size_name)),
        caption,
        tables: vec![HtmlTable::plain(columns, shown.map(cells).collect())],
        omitted: (omitted > 0).then(|| {
            format!(
                "{} sizes in the middle are left out; statistics.csv has them all.",
                grouped(omitted)
            )
        }),
    }))
}

fn draw(sizes: &[Size], most: &Count, logarithmic: bool, size_name: &str) -> String {
    let mut canvas = Canvas::new("Counts by size".into(), 460.0, 280.0);
    let height = |count: &Count| if logarithmic { count.log10() } else { count.0.to_f64().value() };
    let across =
        Scale::slots(sizes[0].size.into(), sizes[sizes.len() - 1].size.into(), (46.0, 438.0));
    let up = Scale::rounded(0.0, height(most).max(1.0), (226.0, 38.0));
    if logarithmic {
        up.draw_powers(&mut canvas, &across);
    } else {
        up.ticks(7.0)
            .for_each(|tick| across.draw_rule(&mut canvas, up.at(tick as f64), Label::plain(tick)));
    }
    across.draw_across(&mut canvas, 234.0, Some(Label::plain(size_name)));

    let mut key = across.pixels.0 + 4.0;
    for (series, (name, colour)) in SERIES.into_iter().enumerate() {
        if sizes.iter().all(|row| row.plotted()[series].0.is_zero()) {
            continue;
        }
        let points = sizes
            .iter()
            .map(|row| (across.at(row.size.into()), up.at(height(row.plotted()[series]))));
        // Rounding lets crowded sizes share a mark, which keeps the page small.
        let points =
            points.map(|(x, y)| if across.unit() < 2.0 { (x.round(), y.round()) } else { (x, y) });
        let points = points.collect_vec();
        let (radius, hollow) = if series == 0 { (4.6, true) } else { (2.6, false) };
        for run in points.split(|(_, y)| !y.is_finite()).filter(|_| across.unit() >= 2.0) {
            canvas.line(run.iter().copied(), colour, 1.0);
        }
        let marks = points.into_iter().filter(|(_, y)| y.is_finite());
        let marks = marks.unique_by(|(x, y)| (x.to_bits(), y.to_bits())).collect_vec();
        canvas.dots(&marks, radius * (across.unit() / 11.0).clamp(0.35, 1.0), colour, hollow);
        canvas.dots(&[(key, 13.0)], radius, colour, hollow);
        canvas.text((key + 10.0, 13.0), "start", Label::plain(name));
        key += text_width(name) + 26.0;
    }
    canvas.to_string()
}
