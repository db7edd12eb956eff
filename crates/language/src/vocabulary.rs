//! What a game tells the language: its words, and a world in which they have values.

use gainsay_math::exact::{Enclosure, Unreduced};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::types::Type;
use super::{Atom, Column, ColumnCall, Eval, Value, Wide};

/// The type of a word or of its parameter.
#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Truth,
    Number,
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
            Sort::Number => Type::Number,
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
                (Sort::Parts(_), Type::Number | Type::Nimber) | (Sort::Summands(_), Type::Nimber)
            )
    }

    pub fn name(self) -> &'static str {
        match self {
            Sort::Truth => "boolean",
            Sort::Number => "number",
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

/// One object, or a family of them, as the evaluator sees it.
pub trait World {
    /// The value of the word at this place in the vocabulary.
    fn call(&mut self, word: usize, arguments: &[Value]) -> Eval<Value>;

    /// The object as a sequence, which in a family may be guarded.
    fn subject(&mut self) -> Value;

    /// For a witness: what shows that the word just called is false, as names and values.
    fn evidence(&mut self) -> Vec<(String, String)> {
        Vec::new()
    }

    /// A world that has `Shortcuts` gives itself.
    fn shortcuts(&mut self) -> Option<&mut dyn Shortcuts> {
        None
    }
}

/// What a world may offer to make claims faster. The plain interpreter uses none of it, and no
/// result depends on it.
pub trait Shortcuts: World {
    /// The least and the greatest length of the object.
    fn subject_length(&mut self) -> Eval<(usize, usize)> {
        self.subject().length().map(|length| (length, length))
    }

    /// The atom "the object has at least this many items", asked only where its length varies.
    fn has_at_least(&self, _length: usize) -> Atom {
        0
    }

    /// An item of the object, if the world can give it without the rest.
    fn subject_item(&mut self, _index: i64) -> Option<u32> {
        None
    }

    /// Whether the word's value for one argument is the sequence of this item alone, if the world
    /// can tell without building the sequence.
    fn gives_only(&mut self, _word: usize, _argument: &Value, _item: &Value) -> Option<bool> {
        None
    }

    /// For how many of these arguments, from the first, `gives_only` is sure to give `answer`.
    fn run_of_answers(
        &mut self,
        _word: usize,
        _arguments: &[Value],
        _item: &Value,
        _answer: bool,
    ) -> usize {
        0
    }

    /// The value of a word that offers stand-ins. It stops where `call` would, and as it would.
    fn enclosure(&mut self, _word: usize, _arguments: &[Value]) -> Eval<Option<Enclosure>> {
        Ok(None)
    }

    /// The same, exactly.
    fn unreduced(&mut self, _word: usize, _arguments: &[Value]) -> Eval<Option<Unreduced>> {
        Ok(None)
    }

    /// The word's value, if it is sure to be the same for the whole batch that this object is in.
    fn call_for_batch(&mut self, _word: usize, _arguments: &[Value]) -> Option<Value> {
        None
    }

    /// The value of a word without parameters, if it varies within the batch.
    fn column_of_word(&self, _word: usize) -> Option<Column> {
        None
    }

    /// The word's value for each object of a batch, where an argument varies or is the object.
    fn call_in_columns(&mut self, _word: usize, _call: &mut ColumnCall) -> Option<Wide> {
        None
    }
}
