//! Tells whether a game's rules run as kernels, and which part stops them.

use std::ops::RangeInclusive;

use gainsay_language::Type;
use gainsay_language::symbolic::Unfit;

use super::lister::Nests;
use crate::file::rules::GameRules;
use crate::file::solver;

/// Its positions are quick to list, and long enough to have every kind of move.
const TRIED_SIZE: u32 = 6;
const MOST_SIZES_TRIED: usize = 100;

pub fn on(rules: &mut GameRules, sizes: RangeInclusive<u32>) -> Vec<String> {
    if rules.definition.position_type == Type::Graph {
        return Vec::new();
    }
    let tried = TRIED_SIZE.clamp(*sizes.start(), *sizes.end())..=*sizes.end();
    let listed = |size| Some((size, rules.positions(size).ok()?.pop()?));
    let Some((size, position)) = tried.take(MOST_SIZES_TRIED).find_map(listed) else {
        return Vec::new();
    };
    let listing = Nests::new(rules, None).or_else(|_| Nests::new(rules, Some(size)));
    let moves = solver::unfit(rules, &position);
    let line = |(part, unfit): (&str, Option<Unfit>)| match unfit {
        None => format!("the game's {part} run as kernels"),
        Some(Unfit { span, cause }) => {
            let quoted = rules.expressions.program.quote(span);
            format!("the game's {part} are interpreted, which is slower: `{quoted}` {cause}")
        }
    };
    [("positions", listing.err()), ("moves", moves)].map(line).into()
}
