//! Bounds, and the settings that they make together with the rules.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use gainsay_language::{Evaluator, Program};
use gainsay_math::limits;
use itertools::Itertools;

use super::rules::Rules;

/// What a bound limits. All but `Objects` apply to listed objects too.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// Which objects are swept.
    Objects,
    /// What words mean, so that the results always state it.
    Words,
    /// How hard an outside solver tries, which the results state if the claim needs it.
    Solver,
}

pub struct Bound {
    pub name: &'static str,
    pub least: u32,
    pub most: u32,
    pub default: Option<u32>,
    pub scope: Scope,
    /// Whether `prove` and `hunt` go past it. They keep to all other bounds, and to the rules.
    pub is_on_size: bool,
    pub meaning: &'static str,
}

impl Bound {
    /// A bound on which objects are swept.
    pub const fn sweep(
        name: &'static str,
        least: u32,
        most: u32,
        default: Option<u32>,
        meaning: &'static str,
    ) -> Bound {
        Bound { name, least, most, default, scope: Scope::Objects, is_on_size: false, meaning }
    }

    /// A bound that is there only so that a sweep ends.
    pub const fn on_size(
        name: &'static str,
        least: u32,
        most: u32,
        meaning: &'static str,
    ) -> Bound {
        Bound { is_on_size: true, ..Bound::sweep(name, least, most, None, meaning) }
    }

    pub const fn scoped(
        scope: Scope,
        name: &'static str,
        least: u32,
        most: u32,
        default: u32,
        meaning: &'static str,
    ) -> Bound {
        Bound { name, least, most, default: Some(default), scope, is_on_size: false, meaning }
    }

    /// A value that is written as for `--set`.
    pub fn read(&self, text: &str) -> Result<u32, String> {
        let number = text.trim().replace('_', "").parse();
        self.accept(number.map_err(|_| format!("{} must be a whole number", self.name))?)
    }

    pub fn accept(&self, value: i128) -> Result<u32, String> {
        match value {
            _ if value < self.least.into() => {
                Err(format!("{} must be at least {}, not {value}", self.name, self.least))
            }
            _ if value > self.most.into() => Err(format!(
                "{} = {value} is past the limit of {}",
                self.name,
                limits::grouped(self.most)
            )),
            _ => Ok(value as u32),
        }
    }
}

/// How to go through a space. It changes the time taken, never the results.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Method {
    /// Whichever is cheaper
    #[default]
    Auto,
    /// Many objects at once wherever that is possible, such as blocks of rows
    Bulk,
    /// One object at a time, by the plain interpreter
    Single,
}

impl Method {
    pub fn evaluator<W>(self, program: &Program, world: W) -> Evaluator<W> {
        match self {
            Method::Auto | Method::Bulk => Evaluator::new(program, world),
            Method::Single => Evaluator::plain(program, world),
        }
    }
}

/// `key=value` pairs as the results spell them.
pub fn pairs(values: &BTreeMap<impl Display, impl Display>) -> String {
    values.iter().map(|(key, value)| format!("{key}={value}")).join("; ")
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Those that were given, without defaults.
    pub bounds: BTreeMap<&'static str, u32>,
    pub rules: Rules,
    pub method: Method,
}

/// Bounds or rules that make no sense together.
#[derive(Debug)]
pub struct InvalidSettings {
    /// The keys at fault, the likeliest first.
    pub keys: Vec<&'static str>,
    pub message: String,
    /// The bounds that are needed, if that is the fault.
    pub lack: Option<String>,
}

impl InvalidSettings {
    pub fn new(keys: &[&'static str], message: impl Into<String>) -> InvalidSettings {
        InvalidSettings { keys: keys.to_vec(), message: message.into(), lack: None }
    }

    pub fn lacking(bounds: &str) -> InvalidSettings {
        let pause = if bounds.contains(',') { "," } else { "" };
        let message = format!("a sweep needs {bounds}{pause} under [bounds]");
        InvalidSettings { keys: Vec::new(), message, lack: Some(bounds.into()) }
    }
}

impl Settings {
    /// The same without those of a game's `bounds` that are on size.
    pub fn for_every_size(&self, bounds: &[Bound]) -> Settings {
        let mut settings = self.clone();
        for bound in bounds.iter().filter(|bound| bound.is_on_size) {
            settings.bounds.remove(bound.name);
        }
        settings
    }

    pub fn get(&self, bound: &Bound) -> Option<u32> {
        self.bounds.get(bound.name).copied().or(bound.default)
    }

    /// For a bound that has a default.
    pub fn value(&self, bound: &Bound) -> u32 {
        self.get(bound).unwrap_or(bound.least)
    }

    pub fn required(&self, bound: &Bound) -> Result<u32, InvalidSettings> {
        self.get(bound).ok_or_else(|| InvalidSettings::lacking(&format!("`{}`", bound.name)))
    }

    /// What a minimum and its maximum allow, up to the limit if there is no maximum.
    pub fn allowed(&self, minimum: &Bound, maximum: &Bound) -> RangeInclusive<u32> {
        self.value(minimum)..=self.get(maximum).unwrap_or(maximum.most)
    }

    /// A minimum and its maximum, which is `most` if none was given.
    pub fn range(
        &self,
        minimum: &Bound,
        maximum: &Bound,
        most: u32,
    ) -> Result<(u32, u32), InvalidSettings> {
        match (self.value(minimum), self.get(maximum)) {
            (least, Some(given)) if least > given => {
                let message =
                    format!("{} = {least} is above {} = {given}", minimum.name, maximum.name);
                Err(InvalidSettings::new(&[minimum.name, maximum.name], message))
            }
            (least, _) if least > most => {
                let message = format!(
                    "{} = {least} leaves nothing: the other bounds allow at most {most}",
                    minimum.name
                );
                Err(InvalidSettings::new(&[minimum.name], message))
            }
            (least, given) => Ok((least, given.map_or(most, |given| given.min(most)))),
        }
    }
}
