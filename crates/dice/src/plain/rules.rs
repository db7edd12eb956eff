//! The rules of the dice game, read from their spelling.

use gainsay_domain::Settings;

#[derive(Clone, Copy)]
pub struct PlainRules {
    pub is_misere: bool,
    pub min_rolls: usize,
    pub max_rolls: usize,
    pub blocks: usize,
    pub players: usize,
}

impl PlainRules {
    pub fn of(settings: &Settings) -> PlainRules {
        let number = |name: &str| settings.rules.get(name).and_then(|text| text.parse().ok());
        let min_rolls = number("min_rolls").unwrap_or(1);
        PlainRules {
            is_misere: settings.rules.get("play").is_some_and(|play| play == "misere"),
            min_rolls,
            max_rolls: number("max_rolls").unwrap_or(min_rolls),
            blocks: number("blocks").unwrap_or(0),
            players: number("players").unwrap_or(2),
        }
    }

    /// Whether this is the game that the proofs are about.
    pub fn is_classic(self) -> bool {
        (self.max_rolls, self.blocks, self.players) == (1, 0, 2)
    }
}
