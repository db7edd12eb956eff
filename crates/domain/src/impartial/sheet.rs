//! A position of an impartial game, with its options. It is worked out in the claim language, so it
//! serves every domain that has the misère vocabulary.

use anyhow::{Result, anyhow};
use gainsay_language::{Evaluator, Fault, NoValue, Reads, Value};
use itertools::Itertools;

use crate::sheet::{LEFT_OUT, Sheet, Style, told};
use crate::{Domain, Settings, pairs};

const WORDS: [&str; 6] = ["nim_value", "misere_value", "genus", "tame", "phi", "pattern"];

pub fn sheet(
    domain: &dyn Domain,
    settings: &Settings,
    object: &str,
    style: Style,
) -> Result<Sheet> {
    let subject = domain
        .words()
        .iter()
        .find(|word| word.reads == Reads::Subject)
        .map_or("", |word| word.name);
    let values = |words: &[&str]| values(domain, settings, subject, object, words);
    laid_out(subject, settings, object, style, values)
}

/// `values` gives the position and then each option, with the values of some words.
///
/// In a CSV the position itself is the first row, and the winning moves are two columns of
/// booleans. If the misère values are past a limit, a CSV has empty cells for them and a table has
/// no columns.
pub fn laid_out(
    subject: &'static str,
    settings: &Settings,
    object: &str,
    style: Style,
    mut values: impl FnMut(&[&str]) -> Result<Result<Vec<Vec<String>>, Fault>>,
) -> Result<Sheet> {
    let for_csv = matches!(style, Style::Csv);
    let (known, rows, limit) = match values(&WORDS)? {
        Err(fault) if fault.is_limit() => (&WORDS[..1], values(&WORDS[..1])?, Some(fault.message)),
        rows => (&WORDS[..], rows, None),
    };
    let mut rows = rows.map_err(|fault| anyhow!("{object}: {}", fault.message))?;

    let own = rows[0].clone();
    let outcome = |value: &str| told(if value == "0" { "P" } else { "N" });
    let mut facts = vec![(subject, own[0].clone())];
    facts.extend(Some(("rules", pairs(&settings.rules))).filter(|(_, rules)| !rules.is_empty()));
    facts.extend(WORDS.into_iter().zip(own[1..].iter().cloned()));
    facts.extend(
        ["normal play", "misère play"]
            .into_iter()
            .zip(own[1..].iter().map(|value| outcome(value).into())),
    );
    facts.extend(limit.map(|limit| (LEFT_OUT, format!("{}, as {limit}", WORDS[1..].join(", ")))));
    for (place, row) in rows.iter_mut().enumerate() {
        let wins = [1, 2].map(|column| row.get(column).map(|value| value == "0"));
        if for_csv {
            row.resize(1 + WORDS.len(), String::new());
            row.push(if place == 0 { "position" } else { "option" }.into());
            row.extend(wins.map(|wins| {
                wins.filter(|_| place > 0).map_or(String::new(), |wins| wins.to_string())
            }));
        } else {
            let plays = ["* normal", "* misère"].into_iter().zip(wins);
            row.push(
                plays.filter(|(_, wins)| *wins == Some(true)).map(|(play, _)| play).join("  "),
            );
        }
    }
    let header = match for_csv {
        true => [&["object"], &WORDS[..], &["role", "wins_normal", "wins_misere"]].concat(),
        false => [&["option"], known, &["winning move"]].concat(),
    };
    let header = header.into_iter().map(String::from).collect();
    Ok(Sheet { facts, header, rows: rows.split_off(usize::from(!for_csv)), legend: "" })
}

fn values(
    domain: &dyn Domain,
    settings: &Settings,
    subject: &str,
    object: &str,
    words: &[&str],
) -> Result<Result<Vec<Vec<String>>, Fault>> {
    let values = words.iter().map(|word| format!("{word}(x)")).join(", ");
    let mut compiler = domain.compiler(Vec::new());
    let node = compiler
        .expression(&format!("[(x, {values}) for x in [{subject}] + options({subject})]"))
        .map_err(|mistake| anyhow!(mistake.message))?;
    let mut evaluator = domain.evaluator(&compiler.program, settings);
    evaluator.change().load(object).map_err(|cause| anyhow!(cause))?;
    let evaluator: &mut Evaluator = &mut *evaluator;
    let spell = |row: &Value| {
        row.items().map(|cells| {
            cells.iter().map(|cell| cell.spelled(domain.spec().brackets)).collect_vec()
        })
    };
    Ok(evaluator
        .value(&node)
        .and_then(|rows| rows.items()?.iter().map(spell).try_collect())
        .map_err(NoValue::fault))
}
