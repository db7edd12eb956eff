//! A quotient for people to read. Long lists are cut short, and say so.

use std::io::{self, Write};

use comfy_table::{Table, presets};
use gainsay_math::misere::quotient::{AtomSource, Layout};
use itertools::Itertools;

use super::report::{Description, ElementRow, Report};

const MAX_LISTED: usize = 200;
const MAX_TABLE_ORDER: usize = 20;
const LINE_WIDTH: usize = 100;
const LABEL_WIDTH: usize = 12;

pub fn write(out: &mut impl Write, report: &Report, atoms: &dyn AtomSource) -> io::Result<()> {
    let rules = report
        .take
        .iter()
        .map(|take| format!("take={}", take.iter().format(",")))
        .chain(report.rules.iter().map(|(key, value)| format!("{key}={value}")))
        .join(" and ");
    let rules = if rules.is_empty() { rules } else { format!(" with {rules}") };
    let subject = |max| format!("{}{rules} to {}", report.game, atoms.spell_size(max));
    let quotient = &report.largest_verified;
    if let Some(stopped) = &report.stopped {
        writeln!(out, "NOT VERIFIED: {}.", subject(report.max))?;
        writeln!(out, "At N = {}, {}.", report.verified_through + 1, stopped.message)?;
        if report.verified_through == 0 {
            return writeln!(out, "No N was verified.");
        }
        writeln!(
            out,
            "The largest N verified is {}; its quotient follows.\n",
            report.verified_through
        )?;
    }
    writeln!(
        out,
        "Misère quotient of {}, verified for all sums\n",
        subject(report.verified_through)
    )?;
    list(out, "order", [format!("{}{}", quotient.order, in_brackets(&quotient.name))])?;
    list(out, "generators", quotient.generators.iter().cloned())?;
    list(
        out,
        "relations",
        quotient.relations.iter().map(|(left, right)| format!("{left} = {right}")),
    )?;
    let p_elements = quotient.elements.iter().filter(|element| element.outcome == 'P');
    list(
        out,
        &format!("P ({})", quotient.p_elements),
        p_elements.map(|element| element.name.clone()),
    )?;
    let steps = report.growth.iter();
    list(
        out,
        "growth",
        steps.map(|step| {
            format!("{}{} from N = {}", step.order, in_brackets(&step.name), step.from)
        }),
    )?;
    match atoms.layout() {
        Layout::ByElement(plural) => positions_by_element(out, plural, quotient)?,
        Layout::ByPosition(plural) => {
            let images =
                quotient.map.iter().map(|(position, image)| format!("{position}: {image}"));
            list_of(out, plural, images, quotient.positions)?;
        }
    }
    if quotient.order <= MAX_TABLE_ORDER {
        operation_table(out, "Multiplication", quotient, |product| product.name.clone())?;
        operation_table(out, "Outcomes", quotient, |product| product.outcome.to_string())?;
    }
    Ok(())
}

fn in_brackets(name: &Option<String>) -> String {
    name.as_ref().map(|name| format!(" ({name})")).unwrap_or_default()
}

fn list(
    out: &mut impl Write,
    label: &str,
    items: impl IntoIterator<Item = String>,
) -> io::Result<()> {
    let items = items.into_iter().collect_vec();
    let total = items.len();
    list_of(out, label, items.into_iter(), total)
}

/// Lines break only between items.
fn list_of(
    out: &mut impl Write,
    label: &str,
    items: impl Iterator<Item = String>,
    total: usize,
) -> io::Result<()> {
    let ending = if total == 0 { Some("none".to_owned()) } else { left_out(total, MAX_LISTED) };
    write!(out, "{label:LABEL_WIDTH$}")?;
    let mut column = LABEL_WIDTH;
    for item in items.take(MAX_LISTED).chain(ending) {
        if column > LABEL_WIDTH && column + item.len() + 3 > LINE_WIDTH {
            write!(out, ",\n{:LABEL_WIDTH$}", "")?;
            column = LABEL_WIDTH;
        } else if column > LABEL_WIDTH {
            write!(out, ", ")?;
            column += 2;
        }
        write!(out, "{item}")?;
        column += item.len();
    }
    writeln!(out)
}

fn left_out(total: usize, shown: usize) -> Option<String> {
    (total > shown).then(|| format!("and {} more (see --json)", total - shown))
}

fn positions_by_element(
    out: &mut impl Write,
    plural: &str,
    quotient: &Description,
) -> io::Result<()> {
    let reached = quotient.elements.iter().filter(|element| element.positions > 0).collect_vec();
    let lines = reached.iter().take(MAX_LISTED).map(|element| {
        let more = if element.positions > element.examples.len() { " ..." } else { "" };
        let examples = element.examples.join(" ") + more;
        vec![
            element.name.clone(),
            element.outcome.to_string(),
            element.positions.to_string(),
            examples,
        ]
    });
    let title = plural[..1].to_uppercase() + &plural[1..];
    table(out, &title, ["element", "outcome", plural, "smallest"].map(String::from).into(), lines)?;
    left_out(reached.len(), MAX_LISTED).map_or(Ok(()), |note| writeln!(out, " {note}"))
}

fn operation_table(
    out: &mut impl Write,
    title: &str,
    quotient: &Description,
    cell: impl Fn(&ElementRow) -> String,
) -> io::Result<()> {
    let names = quotient.elements.iter().map(|element| element.name.clone());
    let lines =
        names.clone().zip(quotient.multiplication.iter().flatten()).map(|(name, products)| {
            [name]
                .into_iter()
                .chain(products.iter().map(|&product| cell(&quotient.elements[product as usize])))
                .collect()
        });
    table(out, title, [String::new()].into_iter().chain(names).collect(), lines)
}

fn table(
    out: &mut impl Write,
    title: &str,
    header: Vec<String>,
    lines: impl Iterator<Item = Vec<String>>,
) -> io::Result<()> {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header).add_rows(lines);
    writeln!(out, "\n{title}\n{}", table.trim_fmt())
}
