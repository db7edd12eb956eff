//! A position of an impartial game, with its options. It is worked out in the claim language, so it serves every
//! domain that has the misère vocabulary.

use anyhow::{Result, anyhow};
use itertools::Itertools;

use super::Sheet;
use crate::conjecture::{lone_expression, pairs};
use crate::domains::{Domain, Settings};
use crate::language::{Evaluator, Reads, Value, World};

const WORDS: [&str; 6] = ["nim_value", "misere_value", "genus", "tame", "phi", "pattern"];

/// With `for_csv` the position itself is the first row, and the winning moves are two columns of booleans.
pub fn sheet(domain: &dyn Domain, settings: &Settings, object: &str, for_csv: bool) -> Result<Sheet> {
    let words = domain.words();
    let subject = words.iter().find(|word| word.reads == Reads::Subject).map_or("", |word| word.name);
    let values = WORDS.map(|word| format!("{word}(x)")).join(", ");
    let (program, node, _) =
        lone_expression(domain, &format!("[(x, {values}) for x in [{subject}] + options({subject})]"))?;
    let mut bench = domain.bench(&program, settings);
    bench.change().load(object).map_err(|cause| anyhow!(cause))?;
    let evaluator: &mut Evaluator<dyn World> = &mut *bench;
    let spell = |row: &Value| {
        row.items().map(|cells| cells.iter().map(|cell| cell.spelled(domain.facts().brackets)).collect_vec())
    };
    let rows = evaluator.value(&node).and_then(|rows| rows.items()?.iter().map(spell).try_collect());
    let mut rows: Vec<Vec<String>> = rows.map_err(|stop| anyhow!("{object}: {}", stop.fault().message))?;

    let own = rows[0].clone();
    let outcome = |value: &str| if value == "0" { "P: the player to move loses" } else { "N: the player to move wins" };
    let mut facts = vec![(subject, own[0].clone())];
    facts.extend(Some(("rules", pairs(&settings.rules.spelled()))).filter(|(_, rules)| !rules.is_empty()));
    facts.extend(WORDS.into_iter().zip(own[1..].iter().cloned()));
    facts.extend([("normal play", outcome(&own[1]).into()), ("misère play", outcome(&own[2]).into())]);
    for (place, row) in rows.iter_mut().enumerate() {
        let wins = [&row[1], &row[2]].map(|value| value == "0");
        if for_csv {
            row.push(if place == 0 { "position" } else { "option" }.into());
            row.extend(wins.map(|wins| if place == 0 { String::new() } else { wins.to_string() }));
        } else {
            row.push(
                ["* normal", "* misère"]
                    .into_iter()
                    .zip(wins)
                    .filter(|(_, wins)| *wins)
                    .map(|(play, _)| play)
                    .join("  "),
            );
        }
    }
    let (first, last): (_, &[&str]) =
        if for_csv { ("object", &["role", "wins_normal", "wins_misere"]) } else { ("option", &["winning move"]) };
    let header = [&[first], &WORDS[..], last].concat().into_iter().map(String::from).collect();
    Ok(Sheet { facts, header, rows: rows.split_off(usize::from(!for_csv)), legend: "" })
}
