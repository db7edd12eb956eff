//! Runs through a sequence without holding it.
//!
//! A loop does so where its source comes from a generator such as `compositions`. `first` and the
//! engine's own lists do so wherever they can.

use std::ops::ControlFlow;

use itertools::{Itertools, chain};
use smallvec::SmallVec;

use crate::extent::Extent;
use crate::program::{Clause, Kind, Node, Supply};
use crate::{Eval, Evaluator, NoValue, Value};

/// Takes an item, and says whether to stop. It may evaluate anything, even the define that gave the
/// item.
type Visit<'a> = &'a mut dyn FnMut(&mut Evaluator, Value) -> Eval<bool>;

impl Evaluator {
    /// Gives `visit` the items of a sequence in order, until it breaks. Generators, comprehensions,
    /// and the sums, branches and defines of those, may have any number of items.
    pub fn for_each_item(
        &mut self,
        node: &Node,
        visit: &mut dyn FnMut(Value) -> ControlFlow<()>,
    ) -> Eval<()> {
        self.stream(node, &mut |_, item| Ok(visit(item).is_break())).map(drop)
    }

    pub(super) fn first_item(&mut self, items: &Node, default: &Node) -> Eval<Value> {
        let mut first = None;
        self.stream(items, &mut |_, item| {
            first = Some(item);
            Ok(true)
        })?;
        first.map_or_else(|| self.known(default), Ok)
    }

    /// Whether `visit` stopped it.
    pub(super) fn stream(&mut self, node: &Node, visit: Visit) -> Eval<bool> {
        let located = |error: NoValue| error.at(node.span);
        match &node.kind {
            _ if node.traits.supply == Supply::Whole || self.at_hand(node).is_some() => {
                self.stream_held(node, visit)
            }
            Kind::Function(function, arguments) if let Some(generator) = function.generator() => {
                let items = self.known_all(arguments).and_then(|arguments| generator(&arguments));
                self.visit_all(items.map_err(located)?.map(|item| item.map_err(located)), visit)
            }
            Kind::Comprehension(each) => {
                let slots = each.slots();
                self.stream_clauses(&each.clauses, &each.body, &mut |this, item| {
                    this.visit_keeping(&slots, item, visit)
                })
            }
            Kind::Arithmetic(first, rest) => {
                for part in chain([&**first], rest.iter().map(|(_, operand)| operand)) {
                    if self.stream(part, visit)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            Kind::If(parts) => {
                let branch = self.branch(parts).map_err(located)?;
                self.stream(branch, visit)
            }
            Kind::Call { first_slot, body, arguments } => {
                self.pass(*first_slot, arguments)?;
                let slots = (*first_slot..first_slot + arguments.len()).collect_vec();
                self.stream(body, &mut |this, item| this.visit_keeping(&slots, item, visit))
            }
            Kind::Cached { cache, lasting, body, .. } => {
                self.stream_and_cache(*cache, *lasting, body, visit)
            }
            _ => self.stream_held(node, visit),
        }
    }

    fn stream_held(&mut self, node: &Node, visit: Visit) -> Eval<bool> {
        match self.open(node)? {
            Value::Guarded(items) => {
                let sure = |(item, guard): &(Value, Option<_>)| {
                    guard.map_or_else(|| Ok(item.clone()), |atom| Err(NoValue::need(atom)))
                };
                self.visit_all(items.iter().map(sure), visit)
            }
            settled => {
                let items = settled.items().map_err(|error| error.at(node.span))?;
                self.visit_all(items.iter().cloned().map(Ok), visit)
            }
        }
    }

    fn visit_all(&mut self, items: impl Iterator<Item = Eval<Value>>, visit: Visit) -> Eval<bool> {
        for item in items {
            if visit(self, item?)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A sequence that turns out to be short is cached, as if it had been held.
    fn stream_and_cache(
        &mut self,
        cache: usize,
        lasting: bool,
        body: &Node,
        visit: Visit,
    ) -> Eval<bool> {
        let mut kept = Some(Vec::new());
        let mut extent = Extent::default();
        let stopped = self.stream(body, &mut |this, item| {
            if let Some(items) = &mut kept {
                if extent.add(&item).is_ok() && extent.is_small() {
                    items.push(item.clone());
                } else {
                    kept = None;
                }
            }
            visit(this, item)
        })?;
        if let Some(items) = kept.filter(|_| !stopped) {
            self.store(cache, lasting, Value::Sequence(items.into()));
        }
        Ok(stopped)
    }

    fn stream_clauses(&mut self, clauses: &[Clause], body: &Node, visit: Visit) -> Eval<bool> {
        let Some((clause, inner)) = clauses.split_first() else {
            let item = self.known(body).map_err(|error| error.at(body.span))?;
            return visit(self, item);
        };
        self.stream(&clause.source, &mut |this, item| {
            this.bind(&clause.target, &item)?;
            Ok(this.passes(&clause.filters)? && this.stream_clauses(inner, body, visit)?)
        })
    }

    /// A visit may enter the expression that waits for it, and so overwrite its variables.
    fn visit_keeping(&mut self, slots: &[usize], item: Value, visit: Visit) -> Eval<bool> {
        let saved: SmallVec<[Value; 4]> =
            slots.iter().map(|&slot| self.slots[slot].clone()).collect();
        let stopped = visit(self, item);
        for (&slot, value) in slots.iter().zip(saved) {
            self.slots[slot] = value;
        }
        stopped
    }
}
