//! The entries of `[game.rules]`. To an expression, each is a define that gives its value.

use gainsay_domain::input::document::{Complaint, Item, Place, Text};
use gainsay_domain::{Bound, Form, Rule, Rules};
use gainsay_language::{Expr, Value};
use gainsay_math::exact::Number;
use gainsay_math::text::{SAVE_AS_UTF_8, excerpt, is_damaged};
use itertools::Itertools;
use toml::de::DeValue;

const IMPARTIAL: &str = "impartial";

#[derive(Clone, Copy)]
enum Kind {
    Truth,
    Number,
    Text,
    Numbers,
}

pub struct Parameter {
    /// It has no default of its own, so results name every value that was set.
    pub rule: Rule,
    pub place: Place,
    kind: Kind,
    default: String,
}

impl Parameter {
    /// Its kind is that of its default.
    pub fn read(key: Text, item: &Item) -> Result<Parameter, Complaint> {
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
        if !key.value.chars().all(is_in_name) {
            return Err(Complaint::at(key.place, "a parameter's name is letters, digits and `_`"));
        }
        let kind = match item.get_ref() {
            DeValue::Boolean(_) => Kind::Truth,
            DeValue::Integer(_) | DeValue::Float(_) => Kind::Number,
            DeValue::String(_) => Kind::Text,
            DeValue::Array(items) if items.iter().all(|item| item.get_ref().is_integer()) => {
                Kind::Numbers
            }
            _ => {
                let message =
                    "a parameter is a number, a text, a boolean or a list of whole numbers";
                return Err(Complaint::at(item.span(), message)
                    .help("this is its one default; other values can stand under [game.define]"));
            }
        };
        let rule = kind.rule(key.value, "A parameter of the game, whose file gives the default.");
        let default = rule.read(item)?;
        Ok(Parameter { rule, place: key.place, kind, default })
    }

    pub fn impartial(place: Place) -> Parameter {
        let meaning = "If true, both players have every move of a partizan game.";
        let rule = Kind::Truth.rule(IMPARTIAL.into(), meaning);
        Parameter { rule, place, kind: Kind::Truth, default: "false".into() }
    }

    /// An expression for its value under these rules.
    pub fn value(&self, rules: &Rules) -> Expr {
        let spelled = self.rule.of(rules).unwrap_or(&self.default);
        let number = |text: &str| text.parse().ok().map(Value::Number);
        let value = match self.kind {
            Kind::Truth => Some(Value::Truth((spelled == "true").into())),
            Kind::Number => number(spelled),
            Kind::Text => Some(Value::text(spelled.trim_matches('"'))),
            // Unlike `[]`, this is a sequence of numbers.
            Kind::Numbers if spelled.is_empty() => return Expr::from(0).of("range"),
            Kind::Numbers => Some(Value::sequence(spelled.split(',').filter_map(number))),
        };
        value.as_ref().and_then(Expr::literal).expect("a rule is checked when it is set")
    }
}

pub fn sets_impartial(rules: &Rules) -> bool {
    rules.get(IMPARTIAL).is_some_and(|value| value == "true")
}

impl Kind {
    fn rule(self, name: String, meaning: &'static str) -> Rule {
        let form = match self {
            Kind::Truth => Form::Single(spell_truth),
            Kind::Number => Form::Single(spell_number),
            Kind::Text => Form::Single(spell_text),
            Kind::Numbers => Form::Numbers(accept_numbers),
        };
        Rule { name: name.into(), meaning, form, default: None }
    }
}

fn spell_truth(value: &str) -> Result<String, String> {
    let lower = value.to_lowercase();
    match lower.as_str() {
        "true" | "false" => Ok(lower),
        _ => Err(format!("this rule is true or false, not `{}`", excerpt(value))),
    }
}

fn spell_number(value: &str) -> Result<String, String> {
    value.parse::<Number>().map(|number| number.to_string())
}

fn spell_text(value: &str) -> Result<String, String> {
    let bare = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(value);
    match bare.chars().find(|&c| c.is_control() || "\";".contains(c)) {
        Some(odd) => Err(format!("the text of a rule cannot hold {odd:?}")),
        None if is_damaged(bare) => Err(format!("some bytes are not UTF-8 text; {SAVE_AS_UTF_8}")),
        // In quotes, the spaces at its ends outlast folder names, CSVs and command lines.
        None if bare.trim() != bare => Ok(format!("\"{bare}\"")),
        None => Ok(bare.into()),
    }
}

/// In the order given, since the game may depend on it.
fn accept_numbers(numbers: Vec<i128>) -> Result<Vec<u32>, String> {
    let bound = Bound::sweep("a number in this list", 0, u32::MAX, None, "");
    numbers.into_iter().map(|number| bound.accept(number)).try_collect()
}
