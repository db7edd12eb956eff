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
    pub fn tidied(mut self) -> Essence {
        for part in [&mut self.defines, &mut self.assume, &mut self.claim, &mut self.tallies] {
            tidy_all(part);
        }
        if let Ok(mut game) = self.game.parse::<Value>() {
            tidy_all(&mut game);
            self.game = game.to_string();
        }
        self
    }
}

fn tidy_all(expressions: &mut Value) {
    match expressions {
        Value::Array(items) => items.iter_mut().for_each(tidy_all),
        Value::Object(items) => items.values_mut().for_each(tidy_all),
        Value::String(text) => {
            *text = match text.strip_prefix(RECURRENCE) {
                Some(signature) => format!("{RECURRENCE}{}", tidy(signature)),
                None => tidy(text),
            }
        }
        _ => {}
    }
}
