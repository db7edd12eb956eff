//! The expressions that decide a file's counts, in the form that names saved progress.

use gainsay_language::tidy;
use serde_json::{Value, json};

/// It stands before the signature of a define that may call itself.
pub const RECURRENCE: &str = "recurrence ";

pub struct Essence {
    pub defines: Value,
    pub assume: Value,
    pub claim: Value,
    pub tallies: Value,
    /// JSON, or empty for a game that is built in.
    pub game: String,
}

impl Essence {
    pub fn joined(&self) -> String {
        json!([self.defines, self.assume, self.claim, self.tallies]).to_string() + &self.game
    }

    /// The same whatever the spaces, comments and needless brackets.
    pub fn tidied(self) -> Essence {
        Essence {
            defines: tidied(self.defines),
            assume: tidied(self.assume),
            claim: tidied(self.claim),
            tallies: tidied(self.tallies),
            game: self.game.parse().map_or(self.game, |game| tidied(game).to_string()),
        }
    }
}

fn tidied(expressions: Value) -> Value {
    match expressions {
        Value::Array(items) => items.into_iter().map(tidied).collect(),
        Value::Object(items) => items.into_iter().map(|(key, item)| (key, tidied(item))).collect(),
        Value::String(text) => match text.strip_prefix(RECURRENCE) {
            Some(signature) => format!("{RECURRENCE}{}", tidy(signature)).into(),
            None => tidy(&text).into(),
        },
        other => other,
    }
}
