//! Infers the types of entries that call themselves and each other.
//!
//! At first such an entry is taken to give anything and to read nothing. Its body is then checked
//! again and again, until that teaches nothing new.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{Checked, Compiler, MOST_TYPE_PARTS};
use crate::program::{Kind, Node, Recurrence};
use crate::types::Type;
use crate::{Mistake, Span};

#[derive(Clone, PartialEq)]
struct Inferred {
    result: Type,
    reads_object: bool,
    /// In the order of the vocabulary.
    words: Vec<(usize, Span)>,
}

#[derive(Default)]
pub struct Inference {
    /// By the entry's place among the defines, and the types of its arguments. The order is that
    /// of `Program::recurrences`, which has those that are settled.
    instances: IndexMap<(usize, Vec<Type>), Inferred>,
    is_under_way: bool,
}

impl Compiler {
    pub(super) fn use_recurrence(
        &mut self,
        place: usize,
        arguments: Arc<[Node]>,
        types: &[Type],
    ) -> Checked<(Kind, Type)> {
        // Whole numbers and fractions share one instance, so that no value is remembered twice.
        let types = types.iter().map(Type::widened).collect();
        let entry = self.inference.instances.entry((place, types));
        let index = entry.index();
        entry.or_insert(Inferred { result: Type::Any, reads_object: false, words: Vec::new() });
        if !self.inference.is_under_way && index >= self.program.recurrences.len() {
            self.inference.is_under_way = true;
            self.infer()?;
            self.inference.is_under_way = false;
        }
        let Inferred { result, reads_object, words } = self.inference.instances[index].clone();
        words.into_iter().for_each(|(word, span)| self.note_word(word, span));
        Ok((Kind::Recurrence { index, arguments, reads_object }, result))
    }

    /// Settles the instances that are new, and those that they call.
    fn infer(&mut self) -> Checked<()> {
        let settled = self.program.recurrences.len();
        loop {
            let before: Vec<Inferred> =
                self.inference.instances[settled..].values().cloned().collect();
            let mut checked = Vec::new();
            while settled + checked.len() < self.inference.instances.len() {
                checked.push(self.refine(settled + checked.len())?);
            }
            if self.inference.instances[settled..].values().eq(&before) {
                self.program.recurrences.extend(checked.into_iter().map(Arc::new));
                return Ok(());
            }
        }
    }

    /// Checks one instance by what is known so far, and adds what that shows.
    fn refine(&mut self, index: usize) -> Checked<Recurrence> {
        let (place, types) = self.inference.instances.keys()[index].clone();
        let instance = self.check_body(place, &types)?;
        let name = self.defines.name(place).to_string();
        let known = &mut self.inference.instances[index];
        let unlike = |how: String| Mistake::new(instance.body.span, format!("`{name}` {how}"));
        let (old, new) = (&known.result, &instance.body.type_);
        let clash = || unlike(format!("gives {old} in one case and {new} in another"));
        known.result = old.join(new).ok_or_else(clash)?;
        // A type that nests deeper at each round would otherwise do so for ever.
        let is_small = |kind: &Type| kind.is_within(&mut (MOST_TYPE_PARTS / 10));
        if !types.iter().chain([&known.result]).all(is_small) {
            return Err(unlike("has no type, as each call nests a sequence more deeply".into()));
        }
        known.reads_object |= instance.body.traits.reads_object;
        for &(word, span) in instance.words.iter() {
            if let Err(place) = known.words.binary_search_by_key(&word, |known| known.0) {
                known.words.insert(place, (word, span));
            }
        }
        Ok(Recurrence {
            name,
            slots: instance.first_slot..self.program.variables.len(),
            depth: instance.body.traits.depth + 2,
            body: instance.body,
        })
    }
}
