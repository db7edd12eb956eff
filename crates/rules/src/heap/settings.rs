//! The bounds of a sweep of positions, and the rules that name the game.

use std::borrow::Cow;

use gainsay_domain::impartial::take;
use gainsay_domain::{Bound, Form, Rule, Settings};
use gainsay_math::limits::HEAP;

use super::rules::HeapRules;

pub const MIN_HEAP: Bound =
    Bound::sweep("min_heap", 0, HEAP, Some(1), "The least size of the largest heap.");
pub const MAX_HEAP: Bound =
    Bound::on_size("max_heap", 1, HEAP, "The largest heap. A sweep needs it.");
pub const MIN_HEAPS: Bound =
    Bound::sweep("min_heaps", 1, 1_000, Some(1), "The fewest heaps in a position.");
pub const MAX_HEAPS: Bound =
    Bound::sweep("max_heaps", 1, 1_000, Some(1), "The most heaps in a position.");

pub const CODE: Rule = Rule {
    name: Cow::Borrowed("code"),
    meaning: "An octal code, such as \"0.77\" for Kayles.",
    form: Form::Single(spell_code),
    default: None,
};

/// With a digit before the point.
fn spell_code(code: &str) -> Result<String, String> {
    HeapRules::octal(code)?;
    Ok(if code.starts_with('.') { format!("0{code}") } else { code.into() })
}

/// With neither `code` nor `take`, the game is Nim.
pub fn game(settings: &Settings) -> HeapRules {
    match (CODE.of(&settings.rules), take::of(settings).listed()) {
        (Some(code), _) => HeapRules::octal(code).expect("a code is checked when it is set"),
        (None, Some(amounts)) => HeapRules::Subtraction(amounts.to_vec()),
        (None, None) => HeapRules::Nim,
    }
}
