//! `tally.csv` as one heat map and one table for each tally. A heat map keeps a rare value visible.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use dashu_int::UBig;
use gainsay_domain::input::table::unguard;
use gainsay_domain::picture::axis::Scale;
use gainsay_domain::picture::canvas::{Canvas, Label, abridged, text_width};
use gainsay_math::limits::grouped;
use gainsay_math::order::Order;
use itertools::Itertools;
use serde::Deserialize;

use super::section::Chart;
use super::table::{Count, HtmlTable, as_number, read_rows};
use super::verdict::{note_on_partial, size_label};
use crate::store::record::RunRecord;
use crate::store::results::TALLY;

const CHART_VALUES: usize = 36;
const CHART_COLUMNS: u32 = 64;
const TABLE_VALUES: usize = 200;
const TABLE_SIZES: usize = 64;
const LINE_HEIGHT: f64 = 16.0;
/// The least percentage of a column that gets each shade.
const SHADES: [(u8, &str); 6] = [
    (0, "#dbe9f6"),
    (1, "#b0d2e8"),
    (10, "#6baed6"),
    (25, "#3585bf"),
    (50, "#0f5aa3"),
    (90, "#08306b"),
];

#[derive(Deserialize)]
struct Entry {
    tally: String,
    size: u32,
    value: String,
    count: Count,
}

#[derive(Default)]
struct Value {
    name: String,
    total: UBig,
    by_size: HashMap<u32, UBig>,
}

impl Value {
    fn add(&mut self, size: u32, count: &UBig) {
        self.total += count;
        *self.by_size.entry(size).or_default() += count;
    }

    /// Its counts in the sizes that were completed, if it has any.
    fn completed(&self, record: &RunRecord) -> Option<Value> {
        let mut value = Value { name: self.name.clone(), ..Value::default() };
        let counts = self.by_size.iter().filter(|&(&size, _)| record.completed(size));
        counts.for_each(|(&size, count)| value.add(size, count));
        (!value.by_size.is_empty()).then_some(value)
    }
}

/// `expressions` has each tally's name and expression.
pub fn read(
    folder: &Path,
    record: &RunRecord,
    size_name: &str,
    expressions: &[(String, String)],
) -> Result<Vec<Chart>> {
    let mut tallies: HashMap<String, HashMap<String, Value>> = HashMap::new();
    for Entry { tally, size, value, count } in read_rows(&folder.join(TALLY))? {
        let (tally, name) = (unguard(&tally, true).to_string(), unguard(&value, true).to_string());
        let values = tallies.entry(tally).or_default();
        values
            .entry(value)
            .or_insert_with(|| Value { name, ..Value::default() })
            .add(size, &count.0);
    }
    let chart = |(name, values): (String, HashMap<String, Value>)| {
        let values = values
            .into_iter()
            .ordered_by_key(|(cell, value)| (as_number(&value.name).ok_or(()), cell.clone()));
        let values = values.map(|(_, value)| value).collect_vec();
        let drawn = values.iter().filter_map(|value| value.completed(record)).collect_vec();
        let (svg, caption) = (!drawn.is_empty()).then(|| draw(&name, &drawn, size_name)).unzip();
        let note = note_on_partial(record, sizes_of(&values).into_iter());
        let (table, omitted) = tabulate(&values, record);
        let expression =
            expressions.iter().find(|(key, _)| *key == name).map(|(_, text)| text.clone());
        Chart {
            heading: format!("Tally: {name}"),
            expression,
            svg,
            caption: caption.into_iter().chain(note).collect(),
            tables: table.into_bands(),
            omitted,
        }
    };
    Ok(tallies.into_iter().ordered_by(|a, b| a.0.cmp(&b.0)).map(chart).collect())
}

fn sizes_of(values: &[Value]) -> Vec<u32> {
    let sizes = values.iter().flat_map(|value| value.by_size.keys().copied());
    sizes.unique().ordered().collect()
}

/// At most `most` lines: the commonest values in their usual order, and one line for all the
/// others.
fn commonest(values: &[Value], most: usize) -> (Vec<&Value>, Option<Value>) {
    if values.len() <= most {
        return (values.iter().collect(), None);
    }
    let mut ranked =
        (0..values.len()).ordered_by_key(|&place| Reverse(&values[place].total)).collect_vec();
    let rare = ranked.split_off(most - 1);
    let mut others = Value { name: format!("{} others", grouped(rare.len())), ..Value::default() };
    rare.iter()
        .flat_map(|&place| &values[place].by_size)
        .for_each(|(&size, count)| others.add(size, count));
    (ranked.into_iter().ordered().map(|place| &values[place]).collect(), Some(others))
}

fn tabulate(values: &[Value], record: &RunRecord) -> (HtmlTable, Option<String>) {
    let sizes = sizes_of(values);
    let (common, others) = commonest(values, TABLE_VALUES);
    let shown = &sizes[sizes.len().saturating_sub(TABLE_SIZES)..];
    let labels = shown.iter().map(|&size| size_label(record, size));
    let columns = ["value".into(), "all sizes".into()].into_iter().chain(labels);
    let cells = |value: &Value| {
        let counts =
            shown.iter().map(|size| value.by_size.get(size).map(grouped).unwrap_or_default());
        [value.name.clone(), grouped(&value.total)].into_iter().chain(counts).collect()
    };
    let rows = common.iter().copied().chain(&others).map(cells).collect();
    let omitted = (others.is_some() || shown.len() < sizes.len()).then(|| {
        let values = format!("the commonest {} of {} values", common.len(), grouped(values.len()));
        let sizes = format!("the largest {} of {} sizes", shown.len(), grouped(sizes.len()));
        format!("This table has {values} and {sizes}; tally.csv has them all.")
    });
    (HtmlTable::plain(columns.collect(), rows), omitted)
}

/// The heat map and its caption.
fn draw(name: &str, values: &[Value], size_name: &str) -> (String, String) {
    let sizes = sizes_of(values);
    let (common, others) = commonest(values, CHART_VALUES);
    let lines = common.iter().copied().chain(&others).collect_vec();
    let (first, last) = (sizes[0], sizes[sizes.len() - 1]);
    let sizes_per_column = (last - first) / CHART_COLUMNS + 1;
    let column_of = |size: u32| (size - first) / sizes_per_column;
    let pooled = |line: &Value| {
        let mut columns = vec![UBig::ZERO; column_of(last) as usize + 1];
        line.by_size.iter().for_each(|(&size, count)| columns[column_of(size) as usize] += count);
        columns
    };
    let cells = lines.iter().copied().map(pooled).collect_vec();
    let totals: Vec<UBig> =
        (0..cells[0].len()).map(|column| cells.iter().map(|line| &line[column]).sum()).collect();

    let labels = lines.iter().map(|line| abridged(&line.name, 20)).collect_vec();
    let left = labels.iter().map(|label| text_width(label) + 12.0).fold(46.0, f64::max);
    let end = f64::from(first) + totals.len() as f64 * f64::from(sizes_per_column) - 1.0;
    let across = Scale::slots(first.into(), end, (left, 438.0));
    let line_height = (120.0 / lines.len() as f64).clamp(LINE_HEIGHT, 30.0);
    let top_of = |line: usize| 34.0 + line as f64 * line_height;
    let mut canvas =
        Canvas::new(format!("The tally {name} by size"), 460.0, top_of(lines.len()) + 48.0);

    let mut shaded = SHADES.map(|_| Vec::new());
    let width = across.unit() * f64::from(sizes_per_column);
    for (line, (label, counts)) in labels.into_iter().zip(&cells).enumerate() {
        canvas.text((left - 7.0, top_of(line) + line_height / 2.0), "end", Label::Plain(label));
        for (column, count) in counts.iter().enumerate().filter(|(_, count)| !count.is_zero()) {
            let shade =
                SHADES.iter().rposition(|&(percent, _)| count * 100u8 >= &totals[column] * percent);
            shaded[shade.unwrap_or(0)]
                .push(((left + column as f64 * width, top_of(line)), (width, line_height)));
        }
    }
    let mut key = 12.0;
    for ((percent, colour), boxes) in SHADES.into_iter().zip(shaded) {
        canvas.boxes(boxes.into_iter().chain([((key, 6.0), (14.0, 14.0))]), colour, "#fff");
        let least = if percent == 0 { "> 0".into() } else { format!("≥ {percent}%") };
        canvas.text((key + 17.0, 13.0), "start", Label::plain(&least));
        key += text_width(&least) + 28.0;
    }
    across.draw_across(&mut canvas, top_of(lines.len()) + 2.0, Some(Label::plain(size_name)));

    let mut caption =
        "Each value’s share of the checked objects of one size; white is none.".to_string();
    if sizes_per_column > 1 {
        caption += &format!(" Each column pools {sizes_per_column} sizes.");
    }
    if others.is_some() {
        caption +=
            &format!(" Of {} values, the rarer ones share the last line.", grouped(values.len()));
    }
    (canvas.to_string(), caption)
}
