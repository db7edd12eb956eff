//! The variants of the dice game: turns of several rolls, blocking, and many players.
//!
//! They are solved one set at a time. Families and proofs rest on a die that is never the only best
//! one changing no chance, which fails with blocking and with many players.

use gainsay_domain::{Rule, Rules, Settings};

use super::set::Play;
use super::settings::{BLOCKS, MAX_ROLLS, MIN_ROLLS, PLAYERS, play};

/// All the rules of a dice game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variant {
    pub play: Play,
    pub min_rolls: u32,
    pub max_rolls: u32,
    pub blocks: u32,
    pub players: u32,
}

impl Default for Variant {
    fn default() -> Variant {
        Play::Normal.into()
    }
}

/// The classic rules.
impl From<Play> for Variant {
    fn from(play: Play) -> Variant {
        Variant { play, min_rolls: 1, max_rolls: 1, blocks: 0, players: 2 }
    }
}

impl Variant {
    pub fn of(settings: &Settings) -> Variant {
        let number = |rule| number(rule, &settings.rules);
        let classic = Variant::from(play(settings));
        let min_rolls = number(&MIN_ROLLS).unwrap_or(classic.min_rolls);
        Variant {
            min_rolls,
            max_rolls: number(&MAX_ROLLS).unwrap_or(min_rolls),
            blocks: number(&BLOCKS).unwrap_or(classic.blocks),
            players: number(&PLAYERS).unwrap_or(classic.players),
            ..classic
        }
    }

    /// Whether it is the paper's game, in normal or misère play.
    #[inline]
    pub fn is_classic(self) -> bool {
        self == self.play.into()
    }
}

fn number(rule: &Rule, rules: &Rules) -> Option<u32> {
    rule.of(rules)?.parse().ok()
}

/// The first of these rules that was changed, as a file would say it.
fn first_changed(among: &[Rule], rules: &Rules) -> Option<String> {
    among.iter().find_map(|rule| Some(format!("{} = {}", rule.name, rules.get(&*rule.name)?)))
}

/// Drops a `max_rolls` that says nothing, and refuses rules that make no game together.
pub fn settle(rules: &mut Rules) -> Result<(), String> {
    if let Some((least, most)) = number(&MIN_ROLLS, rules).zip(number(&MAX_ROLLS, rules)) {
        if least > most {
            return Err(format!("min_rolls = {least} is above max_rolls = {most}"));
        }
        if least == most {
            rules.remove(&*MAX_ROLLS.name);
        }
    }
    let other = first_changed(&[MIN_ROLLS, MAX_ROLLS, BLOCKS], rules);
    first_changed(&[PLAYERS], rules).zip(other).map_or(Ok(()), |(players, other)| {
        Err(format!("{players} does not go with {other}; `players` combines only with `play`"))
    })
}

/// Refuses settled rules that no proof covers.
pub fn admit_proof(rules: &Rules) -> Result<(), String> {
    first_changed(&[MIN_ROLLS, MAX_ROLLS, BLOCKS, PLAYERS], rules)
        .map_or(Ok(()), |rule| Err(format!("its proof covers only the classic rules, not {rule}")))
}
