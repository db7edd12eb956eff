//! `gainsay formula` for heaps: the period of the nim-values. docs/methods.md has the method.

use gainsay_domain::{ClosedForm, Settings, pairs};
use gainsay_math::limits::grouped;
use itertools::Itertools;
use serde_json::json;

use super::period::{self, window};
use super::settings::{MAX_HEAP, game};
use super::values;

/// More values than this are cut short, except in the JSON.
const MOST_SHOWN: usize = 100;

pub fn report(settings: &Settings, progress: &mut dyn FnMut(u32)) -> Result<ClosedForm, String> {
    let rules = game(settings);
    if rules.most_taken().is_none() {
        return Err("Nim has no period: a heap is its own nim-value; set `code` or `take`".into());
    }
    let max_heap = settings.get(&MAX_HEAP);
    let goes_on = |heap| {
        progress(heap);
        true
    };
    let (values, proved) = period::search(&rules, values::ascending(&rules, max_heap, goes_on));
    let last = values.len().saturating_sub(1);
    let period = proved.or_else(|| period::seen(&values));
    let needed = period.and_then(|period| window(&rules, period)).map_or(0, |heaps| heaps - 1);
    let told = period.map(|it| format!("{} from heap {}", grouped(it.length), grouped(it.from)));
    let mut facts = vec![("game", pairs(&settings.rules))];
    let mut json = json!({ "rules": settings.rules, "proved": proved.is_some() });
    if let (Some(period), Some(told)) = (proved, &told) {
        let (before, rest) = values.split_at(period.from as usize);
        let repeating = &rest[..period.length as usize];
        facts.push(("period", format!("{told}, proved for all heaps")));
        facts.push(("proof", format!("Guy and Smith's theorem, on heaps to {}", grouped(needed))));
        facts.extend((!before.is_empty()).then(|| ("from heap 0", shown(before))));
        facts.push(("then repeating", shown(repeating)));
        (json["period"], json["from"]) = (json!(period.length), json!(period.from));
        json["values"] = json!(repeating);
    } else {
        let sight = told.map_or("no period of the nim-values".into(), |told| {
            format!(
                "period {told}, which may yet break: a proof needs heaps to {}",
                grouped(needed)
            )
        });
        let verdict = format!("unproved, after a search to heap {}", grouped(last));
        facts.extend([("period", format!("{verdict}; max_heap sets how far")), ("seen", sight)]);
        json["searched_to"] = json!(last);
        json["seen"] =
            json!(period.map(|it| json!({ "period": it.length, "from": it.from, "until": last })));
    }
    Ok(ClosedForm { is_proved: proved.is_some(), facts, json })
}

fn shown(values: &[u32]) -> String {
    let more = if values.len() > MOST_SHOWN { " ..." } else { "" };
    format!("{}{more}", values.iter().take(MOST_SHOWN).format(" "))
}
