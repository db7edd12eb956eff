//! The keys that a conjecture file may have.

use gainsay_domain::input::document::{Complaint, Text, VALUE_KEYS};
use gainsay_domain::registry;
use gainsay_language::suggestion;
use itertools::Itertools;

pub const TABLE_KEYS: [&str; 9] =
    ["game", "given", "rules", "bounds", "profile", "define", "recurrence", "record", "tally"];

/// A key that does not belong in its table, with the likeliest fix.
pub fn unknown_key<'a>(
    key: &Text,
    table: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Complaint {
    let name = key.value.as_str();
    let as_bound = registry::those_where(|domain| domain.spec().bound(name).is_some());
    let as_rule = registry::those_where(|domain| domain.spec().rule(name).is_some());
    let help = match (table, as_bound, as_rule) {
        _ if !table.is_empty() && VALUE_KEYS.contains(&name) => {
            format!("move `{name}` above the first [table] of the file")
        }
        ("" | "rules", Some(_), _) => format!("`{name}` belongs under [bounds]"),
        (_, Some(games), _) => format!("`{name}` is a bound of {games}"),
        ("rules", _, Some(games)) => format!("`{name}` is a rule of {games}"),
        (_, _, Some(_)) => format!("`{name}` belongs under [rules]"),
        _ => suggestion(name, known.clone())
            .unwrap_or_else(|| format!("the keys here are {}", known.clone().join(", "))),
    };
    Complaint::at(key.place.clone(), format!("unknown key `{}`", gainsay_math::text::excerpt(name)))
        .help(help)
}
