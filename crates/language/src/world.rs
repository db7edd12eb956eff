//! What gives the words of a game their values.

use gainsay_math::exact::{Enclosure, Unreduced};

use crate::columns::{Column, ColumnCall, Wide};
use crate::{Atom, Eval, Value};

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
