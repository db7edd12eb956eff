//! What a game tells the language: its words, with their types.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::types::Type;
use super::{Eval, Value};

/// The type of a word or of its parameter.
#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Truth,
    Number,
    /// A result that is never a fraction.
    Whole,
    /// A result from 0 to 1.
    Chance,
    Real,
    /// A sequence of reals.
    Reals,
    Text,
    Game,
    /// A sequence of numbers, by the domain's name for it.
    Numbers(&'static str),
    /// A sequence of those.
    Lists(&'static str),
    /// One or more arguments, each a number, `nim(n)` or a sequence of numbers.
    Parts(&'static str),
    /// One or more arguments, each of this sort or `nim(n)`.
    Summands(&'static Sort),
    /// Any type at all, which the compiler is told under this name. So a word can be a constant
    /// even though its type is known only once a file has been read.
    Named(&'static str),
}

/// What each `Sort::Named` stands for.
pub type NamedTypes = FxHashMap<&'static str, Type>;

impl Sort {
    pub(super) fn to_type(self, named: &NamedTypes) -> Type {
        match self {
            Sort::Truth => Type::Truth,
            Sort::Number | Sort::Chance => Type::Number,
            Sort::Whole => Type::Whole,
            Sort::Real => Type::Real,
            Sort::Reals => Type::sequence(Type::Real),
            Sort::Text => Type::Text,
            Sort::Game => Type::Game,
            Sort::Numbers(_) | Sort::Parts(_) => Type::sequence(Type::Number),
            Sort::Lists(_) => Type::sequence(Type::sequence(Type::Number)),
            Sort::Summands(position) => position.to_type(named),
            Sort::Named(name) => named[name].clone(),
        }
    }

    pub(super) fn accepts(self, found: &Type, named: &NamedTypes) -> bool {
        found.fits(&self.to_type(named))
            || matches!(
                (self, found),
                (Sort::Parts(_), Type::Number | Type::Whole | Type::Nimber)
                    | (Sort::Summands(_), Type::Nimber)
            )
    }

    pub fn name(self) -> &'static str {
        match self {
            Sort::Truth => "boolean",
            Sort::Number | Sort::Whole | Sort::Chance => "number",
            Sort::Real => "real",
            Sort::Reals => "reals",
            Sort::Text => "text",
            Sort::Game => "game",
            Sort::Summands(position) => position.name(),
            Sort::Numbers(name) | Sort::Lists(name) | Sort::Parts(name) | Sort::Named(name) => name,
        }
    }
}

/// What a word's value depends on, its arguments aside.
#[derive(Clone, Copy, PartialEq)]
pub enum Reads {
    /// Only the rules and bounds.
    Settings,
    /// The same, and it takes `Value::Subject` as it is, so that the world can tell how much of it
    /// was read.
    Arguments,
    Object,
    /// It is the object itself.
    Subject,
    /// It is decided by a proof, which leaves a certificate.
    Proof,
    /// The same, by a search that `verify` does not repeat.
    Search,
    /// The same, through an outside solver.
    Solver,
}

/// A way to use a word that is legal but seldom meant, with the reason to give.
#[derive(Clone, Copy)]
pub enum Trap {
    /// Something is sought among its items, which are all in the form that the word `form` gives.
    ListsOnly { form: &'static str, reason: &'static str },
    /// A sequence that does not ascend is sought among its items.
    ListsAscending(&'static str),
    /// It is compared with a text that `respell` changes, or refuses with advice. `reader` respells
    /// in an expression.
    Spelling { respell: fn(&str) -> Result<String, String>, reader: Option<&'static str> },
    /// It is given a number from the object, which stands for a part of that object only under the
    /// plain rules.
    NumberIsNotObject(&'static str),
}

/// What a word can do to make claims faster.
#[derive(Clone, Copy, PartialEq)]
pub struct Offers {
    /// Its value may be a long fraction, which `Shortcuts` gives in cheaper forms.
    pub stand_ins: bool,
    /// Its first argument may be a guarded sequence.
    pub takes_guarded: bool,
}

impl Offers {
    pub const NOTHING: Offers = Offers { stand_ins: false, takes_guarded: false };
}

#[derive(Clone, Copy)]
pub struct Word {
    pub name: &'static str,
    pub parameters: &'static [(&'static str, Sort)],
    pub result: Sort,
    pub reads: Reads,
    pub meaning: &'static str,
    pub trap: Option<Trap>,
    pub offers: Offers,
}

impl Word {
    /// Such as `term(x: position, k: number)`.
    pub fn usage(&self) -> String {
        let parameter = |&(name, sort): &(&str, Sort)| match sort {
            Sort::Parts(_) => format!("{name}: {}, ...", sort.name()),
            Sort::Summands(_) => format!("{name}: {} or nim(n), ...", sort.name()),
            _ => format!("{name}: {}", sort.name()),
        };
        match self.parameters {
            [] => self.name.into(),
            parameters => {
                format!("{}({})", self.name, parameters.iter().map(parameter).format(", "))
            }
        }
    }

    pub(super) fn takes(&self, count: usize) -> bool {
        count == self.parameters.len()
            || count > 0 && matches!(self.parameters, [(_, Sort::Parts(_) | Sort::Summands(_))])
    }
}

/// A word together with its code.
pub struct Entry<W> {
    pub word: Word,
    pub code: fn(&mut W, &[Value]) -> Eval<Value>,
}

impl<W> Entry<W> {
    pub const fn new(
        (name, parameters, result): (&'static str, &'static [(&'static str, Sort)], Sort),
        reads: Reads,
        meaning: &'static str,
        code: fn(&mut W, &[Value]) -> Eval<Value>,
    ) -> Entry<W> {
        let offers = Offers::NOTHING;
        Entry { word: Word { name, parameters, result, reads, meaning, trap: None, offers }, code }
    }

    pub const fn with_stand_ins(mut self) -> Entry<W> {
        self.word.offers.stand_ins = true;
        self
    }

    pub const fn taking_guarded(mut self) -> Entry<W> {
        self.word.offers.takes_guarded = true;
        self
    }

    pub const fn with_trap(mut self, trap: Trap) -> Entry<W> {
        self.word.trap = Some(trap);
        self
    }
}
