//! A quotient for people to read. Long lists are cut short, and say so.

use comfy_table::{Table, presets};
use gainsay_math::misere::quotient::{AtomSource, Growth, Layout};
use itertools::Itertools;

use super::report::{Description, ElementRow, Report};

const MAX_LISTED: usize = 200;
const MAX_TABLE_ORDER: usize = 20;
const LINE_WIDTH: usize = 100;
const LABEL_WIDTH: usize = 12;

pub fn page(report: &Report, atoms: &dyn AtomSource) -> String {
    let take = report.take.iter().map(|take| format!("take={}", take.iter().format(",")));
    let others = report.rules.iter().map(|(key, value)| format!("{key}={value}"));
    let rules = take.chain(others).join(" and ");
    let rules = if rules.is_empty() { rules } else { format!(" with {rules}") };
    let subject = |max| format!("{}{rules} to {}", report.game, atoms.spell_size(max));
    let quotient = &report.largest_verified;
    let through = report.verified_through;
    let mut page = String::new();
    if let Some(stopped) = &report.stopped {
        page += &format!("NOT VERIFIED: {}.\n", subject(report.max));
        page += &format!("At N = {}, {}.\n", through + 1, stopped.message);
        if through == 0 {
            return page + "No N was verified.\n";
        }
        page += &format!("The largest N verified is {through}; its quotient follows.\n\n");
    }
    let relations = quotient.relations.iter().map(|(left, right)| format!("{left} = {right}"));
    let p_elements = quotient.elements.iter().filter(|element| element.outcome == 'P');
    let p_elements = p_elements.map(|element| element.name.clone()).collect_vec();
    let step =
        |step: &Growth| format!("{}{} from N = {}", step.order, in_brackets(&step.name), step.from);
    page += &format!("Misère quotient of {}, verified for all sums\n\n", subject(through));
    page += &list("order", &[format!("{}{}", quotient.order, in_brackets(&quotient.name))]);
    page += &list("generators", &quotient.generators);
    page += &list("relations", &relations.collect_vec());
    page += &list(&format!("P ({})", quotient.p_elements), &p_elements);
    page += &list("growth", &report.growth.iter().map(step).collect_vec());
    let images = quotient.map.iter().map(|(position, image)| format!("{position}: {image}"));
    page += &match atoms.layout() {
        Layout::ByElement(plural) => positions_by_element(plural, quotient),
        Layout::ByPosition(plural) => list_of(plural, &images.collect_vec(), quotient.positions),
    };
    if quotient.order <= MAX_TABLE_ORDER {
        page += &operation_table("Multiplication", quotient, |product| product.name.clone());
        page += &operation_table("Outcomes", quotient, |product| product.outcome.to_string());
    }
    page
}

fn in_brackets(name: &Option<String>) -> String {
    name.as_ref().map(|name| format!(" ({name})")).unwrap_or_default()
}

fn list(label: &str, items: &[String]) -> String {
    list_of(label, items, items.len())
}

/// Lines break only between items.
fn list_of(label: &str, items: &[String], total: usize) -> String {
    let ending = if total == 0 { Some("none".to_owned()) } else { left_out(total, MAX_LISTED) };
    let mut text = format!("{label:LABEL_WIDTH$}");
    let mut column = LABEL_WIDTH;
    for item in items.iter().take(MAX_LISTED).chain(&ending) {
        if column > LABEL_WIDTH && column + item.len() + 3 > LINE_WIDTH {
            text += &format!(",\n{:LABEL_WIDTH$}", "");
            column = LABEL_WIDTH;
        } else if column > LABEL_WIDTH {
            text += ", ";
            column += 2;
        }
        text += item;
        column += item.len();
    }
    text + "\n"
}

fn left_out(total: usize, shown: usize) -> Option<String> {
    (total > shown).then(|| format!("and {} more (see --json)", total - shown))
}

fn positions_by_element(plural: &str, quotient: &Description) -> String {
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
    let note = left_out(reached.len(), MAX_LISTED).map(|note| format!(" {note}\n"));
    table(&title, ["element", "outcome", plural, "smallest"].map(String::from).into(), lines)
        + &note.unwrap_or_default()
}

fn operation_table(title: &str, quotient: &Description, cell: fn(&ElementRow) -> String) -> String {
    let names = quotient.elements.iter().map(|element| element.name.clone());
    let lines =
        names.clone().zip(quotient.multiplication.iter().flatten()).map(|(name, products)| {
            [name]
                .into_iter()
                .chain(products.iter().map(|&product| cell(&quotient.elements[product as usize])))
                .collect()
        });
    table(title, [String::new()].into_iter().chain(names).collect(), lines)
}

fn table(title: &str, header: Vec<String>, lines: impl Iterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header).add_rows(lines);
    format!("\n{title}\n{}\n", table.trim_fmt())
}
