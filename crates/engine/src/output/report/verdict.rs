//! A verdict in words, with everything that limits it.

use gainsay_math::limits::grouped;
use itertools::Itertools;

use crate::output::terminal::{advice_on_unknown, part_of};
use crate::store::record::{RunRecord, SummaryRow};

pub struct Badge {
    /// The verdict of `summary.csv` or `proved`, which also picks the colour.
    pub word: String,
    pub label: String,
}

impl Badge {
    /// A shard sees only part of the space, so its verdict never stands alone.
    pub fn of(record: &RunRecord) -> Badge {
        let word = record.summary.verdict.as_str();
        match (&record.shard, word) {
            (Some(shard), "refuted" | "error") => {
                Badge::new(word, format!("{word} in shard {shard}"))
            }
            _ if record.hunted.is_some() && !["refuted", "error"].contains(&word) => {
                Badge::new("refuted", "refuted by a hunt".into())
            }
            (Some(shard), _) => Badge::new("incomplete", format!("shard {shard} only")),
            (None, "refuted") if !record.finished => {
                Badge::new(word, "refuted, stopped early".into())
            }
            (None, _) if record.proved_by.is_some() => Badge::new("proved", "proved".into()),
            (None, _) => Badge::new(word, word.into()),
        }
    }

    fn new(word: &str, label: String) -> Badge {
        Badge { word: word.into(), label }
    }
}

/// The verdict that the file expects, if the run settled on another. Of several rulesets the worst
/// counts.
pub fn missed_expectation<'a>(rulesets: &[&'a RunRecord]) -> Option<&'a str> {
    let has = |word: &&str| rulesets.iter().any(|record| Badge::of(record).word == *word);
    let worst = ["error", "refuted", "incomplete", "vacuous", "undecided"].into_iter().find(has);
    let worst = worst.unwrap_or("holds");
    let expected = rulesets[0].summary.expected.as_str();
    (!["incomplete", "error", expected].contains(&worst)).then_some(expected)
}

/// What the objects were drawn from, and whether they are all of that.
pub fn scope(record: &RunRecord) -> String {
    let SummaryRow { objects, bounds, complete_through, .. } = &record.summary;
    let is_whole = record.is_whole() && record.shard.is_none();
    let listed = if is_whole { format!("{} listed", grouped(objects)) } else { "the list".into() };
    let parts = [
        (record.is_listed(), listed),
        (!bounds.is_empty(), bounds.clone()),
        (
            !is_whole && !complete_through.is_empty(),
            format!("done through size {complete_through}"),
        ),
    ];
    let parts = parts.into_iter().filter_map(|(is_shown, part)| is_shown.then_some(part));
    format!("{}{}", part_of(&record.summary, is_whole), parts.format("; "))
}

/// One sentence on what the verdict means.
pub fn meaning(record: &RunRecord) -> String {
    let summary = &record.summary;
    let checked = format!("{} checked", grouped(&summary.checked));
    match summary.verdict.as_str() {
        _ if let Some(method) = &record.proved_by => format!(
            "True for every size, by the method “{method}”; the other bounds and the rules stay. \
             gainsay verify rechecks the certificate in proof.json."
        ),
        "error" => "Evaluation failed, so the counts below are not a full answer.".into(),
        "refuted" => {
            format!("The claim is false for {} of the {checked}.", grouped(&summary.failed))
        }
        "incomplete" => format!("No counterexample among the {checked} so far."),
        _ if record.shard.is_some() => {
            format!("No counterexample among the {checked} in this shard.")
        }
        "vacuous" => "No object met the assumptions, so nothing was checked.".into(),
        "undecided" => {
            format!(
                "No counterexample, but {} of the {checked} could not be decided.",
                grouped(&summary.undecided)
            )
        }
        "holds" if record.is_listed() => {
            format!("No counterexample among the {checked} from the list.")
        }
        "holds" => {
            format!("No counterexample among the {checked}. This says nothing beyond the bounds.")
        }
        _ => String::new(),
    }
}

/// What a reader must know before quoting the counts.
pub fn cautions(record: &RunRecord) -> Vec<String> {
    let mut cautions = Vec::from_iter(record.error.clone());
    if let Some(object) = record.hunted.as_ref().filter(|_| record.summary.failed == "0") {
        cautions.push(format!(
            "A hunt found the claim false on {object}. gainsay verify rechecks it in hunted.csv."
        ));
    }
    if let Some(shard) = &record.shard {
        cautions.push(format!(
            "These are the results of shard {shard} alone. Join all shards with gainsay merge."
        ));
    }
    if !record.finished && record.error.is_none() {
        cautions.push(
            "The run stopped early, so the counts are partial. The same command resumes it.".into(),
        );
    }
    if record.finished && record.first && record.summary.verdict == "refuted" {
        cautions.push(
            "With --first, the counts end at the least size that has a counterexample.".into(),
        );
    }
    if record.summary.undecided != "0"
        && let Some(domain) = record.domain()
    {
        let advice = advice_on_unknown(&*domain, &|bound| record.bounds.get(bound.name).copied());
        cautions.extend(advice.map(|advice| format!("For the undecided objects, {advice}.")));
    }
    cautions
}

/// A size as a table names it.
pub fn size_label(record: &RunRecord, size: u32) -> String {
    format!("{size}{}", if record.completed(size) { "" } else { " (partial)" })
}

/// For the caption, if the picture leaves out some of these sizes, which ascend.
pub fn note_on_partial(record: &RunRecord, mut sizes: impl Iterator<Item = u32>) -> Option<String> {
    let least = sizes.find(|&size| !record.completed(size))?;
    Some(format!("From size {least} on, the counts may be partial, and are not drawn."))
}
