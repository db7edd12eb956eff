//! A few terms that decide some expressions, even where those have no symbolic form themselves.
//!
//! They are the largest parts that unfold. So `birthday(value(position)) > sum(position)` has two
//! keys: the sum, and a code for the value. Objects that agree in every key are judged alike.

use itertools::Itertools;

use super::{Call, Stop, Unfit, Unfolded, Unfolder};
use crate::Reads;
use crate::program::{Kind, Node};
use crate::symbolic::{Run, Step, Symbolic, Term, Terms};

/// For a word with so many arguments, gives a term that tells all that it reads of the first.
pub type Codes<'a> = dyn FnMut(&mut Terms, usize, usize, &Symbolic) -> Option<Term> + 'a;

pub struct Keys {
    pub terms: Vec<Term>,
    /// Where this is true, the keys say nothing.
    pub hazard: Term,
    /// For each call of a word with arguments: when it is needed, and the terms that it gave.
    pub calls: Vec<(Term, Vec<Term>)>,
    /// The last part that had no symbolic form, and no code either.
    pub obstacle: Option<Unfit>,
}

struct Search<'a, 'b> {
    unfolder: Unfolder<'a>,
    codes: &'b mut Codes<'b>,
    keys: Vec<Term>,
    /// The parameters that have symbolic values.
    known: Vec<usize>,
    /// Whether the part in hand may be passed over, for a reason that the path does not show.
    may_be_skipped: bool,
    obstacles: Vec<Unfit>,
}

impl Unfolder<'_> {
    /// Those of some conditions, and of expressions that are evaluated where all of them hold.
    pub fn keys<'n, 'b>(
        self,
        conditions: &'n [Node],
        others: impl IntoIterator<Item = &'n Node>,
        codes: &'b mut Codes<'b>,
    ) -> Option<Keys> {
        let mut search = Search {
            unfolder: self,
            codes,
            keys: Vec::new(),
            known: Vec::new(),
            may_be_skipped: false,
            obstacles: Vec::new(),
        };
        for condition in conditions {
            let test = search.visit(condition)?;
            search.assume(test, true);
        }
        others.into_iter().try_for_each(|node| search.visit(node).map(drop))?;
        let Unfolder { terms, hazards, calls, .. } = search.unfolder;
        let hazards: Option<Vec<_>> = hazards.iter().map(|scope| terms.guard(scope)).collect();
        let call = |call: &Call| Some((terms.guard(&call.scope)?, call.value.cells()?));
        let calls = calls.iter().map(call).collect::<Option<_>>()?;
        let hazard = terms.any(hazards?);
        let varying = search.keys.into_iter().filter(|&key| terms.as_constant(key).is_none());
        let keys = varying.unique().collect();
        let obstacle = search.obstacles.pop();
        (!terms.has_overflowed()).then_some(Keys { terms: keys, hazard, calls, obstacle })
    }
}

impl Search<'_, '_> {
    /// Adds its keys, and gives its value if that is symbolic. `None` if no keys decide it.
    fn visit(&mut self, node: &Node) -> Option<Option<Symbolic>> {
        let is_known = |slot| self.known.contains(slot);
        if !node.traits.reads_object && !node.traits.variables.iter().any(is_known) {
            return Some(self.is_closed(node).then(|| self.unfolder.constant(node)).flatten());
        }
        if let Some(value) = self.attempt(node, |unfolder, _| unfolder.value(node), has_no_loop) {
            self.add_keys(&value);
            return Some(Some(value));
        }
        let outside = (self.unfolder.path.len(), self.known.len(), self.may_be_skipped);
        self.visit_parts(node)?;
        self.unfolder.path.truncate(outside.0);
        self.known.truncate(outside.1);
        self.may_be_skipped = outside.2;
        Some(None)
    }

    fn visit_parts(&mut self, node: &Node) -> Option<()> {
        let mut parts = node.kind.parts();
        match &node.kind {
            Kind::Subject | Kind::Given(_) | Kind::Recurrence { reads_object: true, .. } => {
                return None;
            }
            Kind::Variable(_) => return None,
            Kind::Word { index, reads: Reads::Arguments, .. } => {
                let (first, count) = (*parts.first()?, parts.len());
                let code = |unfolder: &mut Unfolder, codes: &mut Codes| {
                    let argument = unfolder.value(first)?;
                    let code = codes(unfolder.terms, *index, count, &argument).ok_or(NO_CODE)?;
                    Ok(unfolder.called(vec![argument], Symbolic::Number(code)))
                };
                if let Some(code) = self.attempt(first, code, |_| true) {
                    self.add_keys(&code);
                    self.obstacles.retain(|obstacle| obstacle.span != node.span);
                    parts.remove(0);
                }
            }
            Kind::Word { .. } => return None,
            Kind::Cached { body, .. } => parts.push(body),
            Kind::Call { first_slot, body, .. } => {
                let mut values = Vec::new();
                for part in std::mem::replace(&mut parts, vec![body]) {
                    let value = self.attempt(part, |unfolder, _| unfolder.value(part), has_no_loop);
                    if value.is_none() {
                        self.visit(part)?;
                    }
                    values.push(value);
                }
                for (slot, value) in (*first_slot..).zip(values) {
                    self.known.extend(value.is_some().then_some(slot));
                    self.unfolder.slots.extend(value.map(|value| (slot, value)));
                }
            }
            Kind::If(branches) => {
                let test = self.visit(&branches[0])?;
                let outside = self.unfolder.path.len();
                self.assume(test.clone(), true);
                self.visit(&branches[1])?;
                self.unfolder.path.truncate(outside);
                self.assume(test, false);
                parts.drain(..2);
            }
            _ => {}
        }
        for (place, part) in parts.into_iter().enumerate() {
            let value = self.visit(part)?;
            match node.kind {
                Kind::Connective(is_and, _) => self.assume(value, is_and),
                Kind::Implies(_) => self.assume(value, true),
                Kind::Comparison(..) if place > 0 => self.may_be_skipped = true,
                Kind::Comprehension(_) | Kind::Quantifier(..) => self.may_be_skipped = true,
                _ => {}
            }
        }
        Some(())
    }

    fn is_closed(&self, node: &Node) -> bool {
        node.traits.variables.iter().all(|slot| self.known.contains(slot))
    }

    /// What follows is reached only if the test has this truth.
    fn assume(&mut self, test: Option<Symbolic>, truth: bool) {
        match test.and_then(|test| test.term()) {
            Some(test) if truth => self.unfolder.path.push(Step::Guard(test)),
            Some(test) => self.unfolder.path.push(Step::Guard(self.unfolder.terms.not(test))),
            None => self.may_be_skipped = true,
        }
    }

    /// Works on a node, and leaves no trace if that fails. Solving may take hours, so it must ask
    /// about no new position that the plain interpreter might never come to.
    fn attempt(
        &mut self,
        node: &Node,
        work: impl FnOnce(&mut Unfolder, &mut Codes) -> Unfolded,
        is_fit: fn(&Symbolic) -> bool,
    ) -> Option<Symbolic> {
        if !self.is_closed(node) {
            return None;
        }
        let unfolder = &mut self.unfolder;
        let (hazards, calls) = (unfolder.hazards.len(), unfolder.calls.len());
        let value = work(unfolder, self.codes);
        let (old, new) = unfolder.calls.split_at(calls);
        let is_old =
            |call: &Call| old.iter().any(|old| old.arguments.first() == call.arguments.first());
        let scopes = new.iter().map(|call| &call.scope).chain(&unfolder.hazards[hazards..]);
        let is_safe =
            scopes.flatten().all(is_guard) && (!self.may_be_skipped || new.iter().all(is_old));
        match value {
            Ok(value) if is_safe && is_fit(&value) => return Some(value),
            Err(Stop::Unfit(Some(span), cause)) => self.obstacles.push(Unfit { span, cause }),
            _ => {}
        }
        unfolder.hazards.truncate(hazards);
        unfolder.calls.truncate(calls);
        None
    }

    fn add_keys(&mut self, value: &Symbolic) {
        match value {
            Symbolic::Truth(key) | Symbolic::Number(key) | Symbolic::Fraction(key, _) => {
                let Unfolder { terms, path, .. } = &mut self.unfolder;
                let is_reached = terms.guard(path).unwrap_or(Term::TRUE);
                self.keys.push(terms.choose(is_reached, *key, Term::ZERO));
            }
            Symbolic::Text(runs) | Symbolic::Sequence(runs) => {
                for Run { scope, item } in runs.iter() {
                    let is_there = self.unfolder.terms.guard(scope).unwrap_or(Term::TRUE);
                    self.add_keys(&Symbolic::Truth(is_there));
                    self.add_keys(item);
                }
            }
        }
    }
}

const NO_CODE: &str = "has no code";

fn is_guard(step: &Step) -> bool {
    matches!(step, Step::Guard(_))
}

fn has_no_loop(value: &Symbolic) -> bool {
    let is_fixed = |run: &Run| run.scope.iter().all(is_guard) && has_no_loop(&run.item);
    value.runs().unwrap_or_default().iter().all(is_fixed)
}
