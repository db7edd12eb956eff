//! The bounds and rules of the dice game.

use std::borrow::Cow;

use gainsay_domain::{Bound, Form, Rule, Scope, Settings};
pub use gainsay_domain::{PLAY, spell_play};

use super::set::Play;
use crate::limits;

const MANY: u32 = u32::MAX;
pub const MAX_FACE: Bound =
    Bound::on_size("max_face", 1, limits::FACE, "The largest face. A sweep needs it.");
pub const MIN_SIDES: Bound =
    Bound::sweep("min_sides", 1, limits::SIDES as u32, Some(1), "The fewest sides of a die.");
pub const MAX_SIDES: Bound =
    Bound::sweep("max_sides", 1, limits::SIDES as u32, None, "The most sides of a die.");
pub const MAX_REPEATS: Bound = Bound::sweep(
    "max_repeats",
    1,
    limits::REPEATS,
    Some(1),
    "The most times that a die shows one face. Its multiplicities have no common factor.",
);
pub const MIN_DICE: Bound = Bound::sweep("min_dice", 1, MANY, Some(1), "The fewest dice in a set.");
pub const MAX_DICE: Bound = Bound::sweep("max_dice", 1, MANY, None, "The most dice in a set.");
pub const HORIZON: Bound = Bound::scoped(
    Scope::Words,
    "horizon",
    1,
    limits::HORIZON,
    100,
    "The last of `piles`, and the last pile searched for a proof.",
);
pub const PROOF_DEPTH: Bound =
    Bound::scoped(Scope::Solver, "proof_depth", 0, 10_000, 24, "The greatest depth of induction.");
pub const INVARIANT_DEPTH: Bound = Bound::scoped(
    Scope::Solver,
    "invariant_depth",
    0,
    10_000,
    128,
    "The longest run of best dice that an invariant remembers; 0 tries none.",
);

/// How hard the prover tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Limits {
    /// How late an invariant may begin. No proof relies on the piles up to it having been checked.
    pub horizon: u32,
    /// The greatest depth of plain induction.
    pub proof_depth: u32,
    /// The longest run of best dice that an invariant remembers; 0 tries no invariant.
    pub invariant_depth: u32,
}

pub fn proof_limits(settings: &Settings) -> Limits {
    Limits {
        horizon: settings.value(&HORIZON),
        proof_depth: settings.value(&PROOF_DEPTH),
        invariant_depth: settings.value(&INVARIANT_DEPTH),
    }
}

pub const MIN_ROLLS: Rule = Rule {
    name: Cow::Borrowed("min_rolls"),
    meaning: "The fewest rolls in a turn.",
    form: Form::Single(|text| spell_whole("min_rolls", 1, limits::ROLLS, text)),
    default: Some(Cow::Borrowed("1")),
};
pub const MAX_ROLLS: Rule = Rule {
    name: Cow::Borrowed("max_rolls"),
    meaning: "The most rolls in a turn; `min_rolls` unless it is given.",
    form: Form::Single(|text| spell_whole("max_rolls", 1, limits::ROLLS, text)),
    default: None,
};
pub const BLOCKS: Rule = Rule {
    name: Cow::Borrowed("blocks"),
    meaning: "How many dice the opponent may forbid before each roll, always leaving one.",
    form: Form::Single(|text| spell_whole("blocks", 0, limits::BLOCKS, text)),
    default: Some(Cow::Borrowed("0")),
};
pub const PLAYERS: Rule = Rule {
    name: Cow::Borrowed("players"),
    meaning: "How many take turns. One wins, or in misère play loses. It combines only with `play`.",
    form: Form::Single(|text| spell_whole("players", 2, limits::PLAYERS, text)),
    default: Some(Cow::Borrowed("2")),
};

fn spell_whole(name: &'static str, least: u32, most: u32, text: &str) -> Result<String, String> {
    Ok(Bound::sweep(name, least, most, None, "").read(text)?.to_string())
}

pub fn play(settings: &Settings) -> Play {
    if PLAY.of(&settings.rules) == Some("misere") { Play::Misere } else { Play::Normal }
}
