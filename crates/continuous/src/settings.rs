//! The bounds of the game.

use gainsay_domain::{Bound, Scope};

use crate::limits;

pub const MAX_FACE: Bound =
    Bound::on_size("max_face", 1, limits::FACE, "The largest end. A sweep needs it.");
pub const MIN_DICE: Bound =
    Bound::sweep("min_dice", 1, limits::DICE, Some(1), "The fewest dice in a set.");
pub const MAX_DICE: Bound =
    Bound::sweep("max_dice", 1, limits::DICE, None, "The most dice in a set.");
pub const HORIZON: Bound =
    Bound::scoped(Scope::Words, "horizon", 1, limits::PILE, 10, "The last of `piles`.");
pub const DIGITS: Bound = Bound::scoped(
    Scope::Words,
    "digits",
    1,
    limits::DIGITS,
    6,
    "Each enclosure of a chance is narrower than 10^-digits.",
);
