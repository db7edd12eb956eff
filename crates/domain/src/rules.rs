//! The rules of a game that a file or `--set` can change. Each game reads its own.

use std::borrow::Cow;
use std::collections::BTreeMap;

use itertools::Itertools;
use toml::de::DeValue;

use crate::input::document::{Complaint, Item, integer, wrong_type};
use crate::input::object::numbers;

/// The rules that differ from the plain game, by name, each in its one spelling. That spelling is
/// part of the results and of the fingerprint of saved progress.
pub type Rules = BTreeMap<String, String>;

#[derive(Clone)]
pub struct Rule {
    pub name: Cow<'static, str>,
    pub meaning: &'static str,
    pub form: Form,
    /// The spelling of the value in the plain game, if it has one.
    pub default: Option<Cow<'static, str>>,
}

/// What a rule's value is, with a function that checks one and brings it to its normal form.
#[derive(Clone, Copy)]
pub enum Form {
    Single(fn(&str) -> Result<String, String>),
    Numbers(fn(Vec<i128>) -> Result<Vec<u32>, String>),
}

pub const PLAY: Rule = Rule {
    name: Cow::Borrowed("play"),
    meaning: "\"normal\", or \"misere\" for the last counter to lose.",
    form: Form::Single(spell_play),
    default: Some(Cow::Borrowed("normal")),
};

pub fn spell_play(play: &str) -> Result<String, String> {
    match play.to_lowercase().as_str() {
        "normal" => Ok("normal".into()),
        // The last is how `misère` reads when it was saved in an old code page.
        "misere" | "misère" | "mise\u{300}re" | "mis\u{FFFD}re" => Ok("misere".into()),
        _ => Err(format!("play is \"normal\" or \"misere\", not \"{play}\"")),
    }
}

impl Rule {
    /// The one spelling of a value that is written as for `--set`.
    pub fn spell(&self, value: &str) -> Result<String, String> {
        match self.form {
            // Only a text takes the spaces around it as its own.
            Form::Single(spell) => spell(value).or_else(|_| spell(value.trim_matches(' '))),
            Form::Numbers(accept) if value.trim().is_empty() => {
                accept(Vec::new()).map(|_| String::new())
            }
            Form::Numbers(accept) => {
                let written = numbers(value)?.into_iter().map(i128::from).collect();
                Ok(accept(written)?.iter().join(","))
            }
        }
    }

    /// One value in a TOML file, spelled as for `--set`.
    pub fn read(&self, item: &Item) -> Result<String, Complaint> {
        let wrong = |wanted| Err(wrong_type(item, &format!("`{}`", self.name), wanted));
        let value = match (self.form, item.get_ref()) {
            (Form::Numbers(accept), DeValue::Array(items)) => {
                let numbers = items.iter().map(|item| integer(item, "an amount"));
                accept(numbers.try_collect()?).map(|numbers| numbers.iter().join(","))
            }
            (Form::Numbers(_), _) => return wrong("a list such as [2, 3]"),
            (Form::Single(_), DeValue::Float(number)) => self.spell(number.as_str()),
            (Form::Single(_), DeValue::Integer(_)) => {
                self.spell(&integer(item, "this")?.to_string())
            }
            (Form::Single(_), DeValue::Boolean(truth)) => self.spell(&truth.to_string()),
            (Form::Single(_), DeValue::String(text)) => self.spell(text),
            (Form::Single(_), _) => return wrong("one value"),
        };
        value.map_err(|cause| Complaint::at(item.span(), cause))
    }

    pub fn set(&self, rules: &mut Rules, value: &str) -> Result<(), String> {
        let value = self.spell(value)?;
        if self.default.as_deref() == Some(&value) {
            rules.remove(&*self.name);
        } else {
            rules.insert(self.name.to_string(), value);
        }
        Ok(())
    }

    /// Its value under these rules.
    pub fn of<'a>(&'a self, rules: &'a Rules) -> Option<&'a str> {
        rules.get(&*self.name).map(String::as_str).or(self.default.as_deref())
    }
}
