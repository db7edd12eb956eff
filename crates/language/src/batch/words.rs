//! Words whose arguments vary within a batch, and the note of what kept objects out of it.

use super::Batch;
use crate::columns::{Column, ColumnCall, Wide};
use crate::program::Node;
use crate::{Reads, Span, Value};

/// An expression for which objects were given up, though it may well have a value.
pub struct Obstacle {
    pub span: Span,
    pub cause: &'static str,
    pub objects: usize,
}

impl Batch<'_> {
    pub(super) fn word(
        &mut self,
        index: usize,
        arguments: &[Node],
        reads: Reads,
        span: Span,
        live: &Column,
    ) -> Option<Wide> {
        let argument = |node| match reads {
            Reads::Arguments => self.unopened(node, live),
            _ => self.value(node, live),
        };
        let arguments = arguments.iter().map(argument).collect::<Option<Vec<_>>>()?;
        let world = self.single.world.shortcuts()?;
        let shared = |argument: &Wide| {
            argument.same().filter(|value| !matches!(value, Value::Subject)).cloned()
        };
        if let Some(numbers) = world.column_of_word(index) {
            return Some(Wide::integers(numbers));
        }
        if let Some(values) = arguments.iter().map(shared).collect::<Option<Vec<_>>>() {
            return world.call_for_batch(index, &values).map(Wide::Same);
        }
        let mut call = ColumnCall {
            arguments: &arguments,
            subject: &self.subject,
            live: live.without(&self.given_up),
            width: self.width,
            left_out: Vec::new(),
        };
        let value = world.call_in_columns(index, &mut call);
        let ColumnCall { left_out, live, .. } = call;
        for (objects, cause) in left_out {
            self.obstacles.push(Obstacle { span, cause, objects: objects.count(self.width) });
            self.give_up(&objects);
        }
        self.is_explained = value.is_none() && live.is_empty();
        value
    }
}
