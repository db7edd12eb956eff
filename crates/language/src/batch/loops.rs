//! Loops and connectives. An object leaves the live mask at the step where it would have stopped by
//! itself.

use super::Batch;
use crate::columns::{Column, Items, MOST_ITEMS, Wide};
use crate::operators::Comparison;
use crate::program::{Clause, Node, Target};

impl Batch<'_> {
    /// `None` says that all the live objects have been given up.
    pub fn value_or_give_up(&mut self, node: &Node, live: &Column) -> Option<Wide> {
        let value = self.value(node, live);
        if value.is_none() {
            self.give_up(live);
            self.is_explained = false;
        }
        value
    }

    /// The live objects for which `test` is `wanted`.
    pub fn those(&mut self, test: &Node, wanted: bool, live: &Column) -> Column {
        if live.is_empty() {
            return Column::NONE;
        }
        match self.value_or_give_up(test, live).and_then(|value| value.truths()) {
            Some(truths) => if wanted { live.and(&truths) } else { live.without(&truths) }
                .without(&self.given_up),
            None => {
                self.give_up(live);
                Column::NONE
            }
        }
    }

    /// The live objects for which every test is `wanted`.
    pub fn those_with_all(&mut self, tests: &[Node], wanted: bool, live: &Column) -> Column {
        tests.iter().fold(live.clone(), |live, test| self.those(test, wanted, &live))
    }

    pub(super) fn chain(
        &mut self,
        first: &Node,
        rest: &[(Comparison, Node)],
        live: &Column,
    ) -> Option<Column> {
        let (mut left, mut holds) = (self.value(first, live)?, Column::ALL);
        for (operator, operand) in rest {
            let live = live.and(&holds);
            if live.is_empty() {
                break;
            }
            let right = self.value(operand, &live)?;
            holds = holds.and(&left.compare(*operator, &right)?);
            left = right;
        }
        Some(holds)
    }

    /// The live objects for which the body is `wanted` at every turn of the loops.
    pub(super) fn always(
        &mut self,
        wanted: bool,
        clauses: &[Clause],
        body: &Node,
        live: &Column,
    ) -> Option<Column> {
        let Some((clause, inner)) = clauses.split_first() else {
            return Some(self.those(body, wanted, live));
        };
        let mut live = live.clone();
        for (item, present) in self.source(clause, &live)?.iter() {
            let reached = self.enter(clause, item, &live.and(present))?;
            if reached.is_empty() {
                continue;
            }
            let passed = self.always(wanted, inner, body, &reached)?;
            let all_reached = clause.filters.is_empty() && present.is_all();
            live = if all_reached {
                passed
            } else {
                live.without(&reached).or(&passed).without(&self.given_up)
            };
        }
        Some(live)
    }

    pub(super) fn collect(
        &mut self,
        clauses: &[Clause],
        body: &Node,
        live: &Column,
        present: &Column,
        into: &mut Vec<(Wide, Column)>,
    ) -> Option<()> {
        let Some((clause, inner)) = clauses.split_first() else {
            into.push((self.value(body, live)?, present.clone()));
            return (into.len() <= MOST_ITEMS).then_some(());
        };
        for (item, is_there) in self.source(clause, live)?.iter() {
            let reached = self.enter(clause, item, &live.and(is_there))?;
            // An item that no filter can drop is there for every object, so that the sequence can
            // be indexed.
            let present =
                if clause.filters.is_empty() { present.and(is_there) } else { reached.clone() };
            if !reached.is_empty() {
                self.collect(inner, body, &reached, &present, into)?;
            }
        }
        Some(())
    }

    fn source(&mut self, clause: &Clause, live: &Column) -> Option<Items> {
        // A constant generator is not worth caching, and may be too long to list.
        let source = &clause.source;
        self.value(clause.generator().map_or(source, |_| source.uncached()), live)?.items()
    }

    /// Binds an item, and gives the live objects that pass the filters.
    fn enter(&mut self, clause: &Clause, item: &Wide, live: &Column) -> Option<Column> {
        self.bind(&clause.target, item)?;
        Some(self.those_with_all(&clause.filters, true, live))
    }

    fn bind(&mut self, target: &Target, item: &Wide) -> Option<()> {
        match target {
            Target::Variable(slot) => self.slots[*slot] = item.clone(),
            Target::Unpack(parts, _) => {
                let items = item.even_items().filter(|items| items.len() == parts.len())?;
                parts.iter().zip(&items).try_for_each(|(part, item)| self.bind(part, item))?;
            }
        }
        Some(())
    }
}
