//! Names saved progress after all that decides a sweep's totals. The bound on size is left out:
//! raising it keeps what is done.

use gainsay_domain::Bound;
use gainsay_language::tidy;
use gainsay_math::order::Order;
use itertools::{Itertools, chain};
use serde_json::{Map, Value, json};

use super::Plan;
use crate::conjecture::Conjecture;
use crate::durable::digest;

/// Raise it when a fix changes what some sweep counts, so that old progress is not mixed with new.
const SEMANTICS: u32 = 1;

pub fn fingerprint(conjecture: &Conjecture, plan: &Plan) -> String {
    let essence = conjecture.statement.tidy_essence.joined();
    of(conjecture, plan, &essence, each(conjecture).map(tidy))
}

/// The name that version 0.1 gave, to which the layout of expressions mattered, if it is another.
pub fn as_typed(conjecture: &Conjecture, plan: &Plan) -> Option<String> {
    let (statement, each) = (&conjecture.statement, each(conjecture));
    let is_tidy = statement.essence == statement.tidy_essence.joined()
        && each.is_none_or(|each| each == tidy(each));
    (!is_tidy).then(|| of(conjecture, plan, &statement.essence, each.map(String::from)))
}

/// The name for progress that serves only this bound on size.
pub fn for_one_bound(fingerprint: &str, conjecture: &Conjecture, plan: &Plan) -> String {
    digest(json!([fingerprint, conjecture.space.largest_size(), plan.first]).to_string())[..32]
        .into()
}

fn of(conjecture: &Conjecture, plan: &Plan, essence: &str, each: Option<String>) -> String {
    let all = json!([
        SEMANTICS,
        domain(conjecture),
        essence,
        conjecture.rules(),
        bounds(conjecture, |_| true),
        objects(conjecture, each),
        plan.keep,
        plan.shard.map(|shard| shard.to_string())
    ]);
    digest(all.to_string())[..32].into()
}

/// All that a proof or a hunt is about. They are stored with it, so its form must stay.
pub fn theorem(conjecture: &Conjecture) -> Value {
    let essence = &conjecture.statement.tidy_essence;
    let mut theorem = json!({
        "game": domain(conjecture).unwrap_or(&essence.game),
        "defines": essence.defines,
        "assume": essence.assume,
        "claim": essence.claim,
        "rules": conjecture.rules(),
        "bounds": bounds(conjecture, |bound| !bound.is_on_size),
    });
    if let Some(each) = each(conjecture) {
        theorem["each"] = tidy(each).into();
    }
    theorem
}

/// What keeps one sweep from using the progress of another, in the user's words.
pub fn differences(sweeps: [(&Conjecture, Plan); 2]) -> Vec<&'static str> {
    let [own, others] = sweeps.map(|(conjecture, plan)| {
        let essence = &conjecture.statement.tidy_essence;
        let mut parts = vec![
            ("the game", json!([domain(conjecture), essence.game])),
            ("[define] or [recurrence]", essence.defines.clone()),
            ("`assume`", essence.assume.clone()),
            ("the claim", essence.claim.clone()),
            ("[tally]", essence.tallies.clone()),
            ("the rules", json!(conjecture.rules())),
            ("the objects", objects(conjecture, each(conjecture).map(tidy))),
            ("--keep", json!(plan.keep)),
            ("--shard", json!(plan.shard.map(|shard| shard.to_string()))),
        ];
        parts.extend(changed_bounds(conjecture).map(|(bound, value)| (bound.name, value)));
        parts
    });
    let differing = chain(&own, &others).filter(|it| !own.contains(it) || !others.contains(it));
    differing.map(|(name, _)| *name).ordered().dedup().collect()
}

/// A game in a file is known by its essence, whatever the file is called.
fn domain(conjecture: &Conjecture) -> Option<&str> {
    conjecture.domain.text().is_none().then_some(&conjecture.domain.spec().name)
}

/// Only those off their defaults, so that a release can add a bound without orphaning saved
/// progress.
fn changed_bounds(conjecture: &Conjecture) -> impl Iterator<Item = (&Bound, Value)> {
    let spec = conjecture.domain.spec();
    spec.bounds.iter().filter_map(|bound| {
        let value = conjecture.settings.get(bound);
        (bound.name != spec.size_bound && value != bound.default).then(|| (bound, value.into()))
    })
}

fn bounds(conjecture: &Conjecture, is_wanted: fn(&Bound) -> bool) -> Value {
    let mut bounds = Map::new();
    for (bound, value) in changed_bounds(conjecture).filter(|(bound, _)| is_wanted(bound)) {
        bounds.insert(bound.name.into(), value);
    }
    bounds.into()
}

fn each(conjecture: &Conjecture) -> Option<&str> {
    conjecture.generated.as_ref().map(|space| space.generator.text())
}

fn objects(conjecture: &Conjecture, each: Option<String>) -> Value {
    match (&conjecture.listed, each) {
        (Some(listed), _) => json!([listed.table(), listed.sorts()]),
        (None, Some(each)) => json!({ "each": each }),
        (None, None) => Value::Null,
    }
}
