//! Comprehensions, `all` and `any`. Over a guarded sequence they try an item first, and ask whether
//! it is there only if it could change the answer.

use gainsay_math::work;

use crate::extent::Extent;
use crate::program::{Clause, Loop, Node, Target};
use crate::value::Guarded;
use crate::{Atom, Eval, Evaluator, NoValue, Truth, Value};

/// Kleene's `and` or `or` of operands that come one by one.
pub(crate) struct Kleene {
    /// The operand that ends it: false for `and`, true for `or`.
    decisive: Truth,
    pub so_far: Truth,
}

impl Kleene {
    #[inline]
    pub fn new(decisive: Truth) -> Kleene {
        Kleene { decisive, so_far: !decisive }
    }

    /// Takes the next operand, which is there only if `guard` is true, and says whether the rest
    /// can be skipped.
    #[inline(always)]
    pub fn is_decided_by(&mut self, operand: Eval<Truth>, guard: Option<Atom>) -> Eval<bool> {
        let operand = operand.map_err(|error| error.unless(self.doubt().or(guard)))?;
        if operand == !self.decisive {
            return Ok(false);
        }
        let decided = operand == self.decisive && guard.is_none();
        if decided || self.doubt().is_none() {
            self.so_far = guard.map_or(operand, Truth::Depends);
        }
        Ok(decided)
    }

    /// Some members of the family may have stopped at an earlier operand.
    #[inline]
    fn doubt(&self) -> Option<Atom> {
        if let Truth::Depends(atom) = self.so_far { Some(atom) } else { None }
    }
}

/// The items of a comprehension so far. Few have guards, so those are kept apart.
#[derive(Default)]
struct Collected {
    items: Vec<Value>,
    guards: Vec<(usize, Atom)>,
    extent: Extent,
    /// Whether an item that needs several atoms is kept under the first.
    is_lenient: bool,
}

impl Evaluator {
    /// Binds each item of a clause's source and calls `visit` with its guard, until that returns
    /// true.
    #[inline(always)]
    pub(crate) fn each(
        &mut self,
        clause: &Clause,
        mut visit: impl FnMut(&mut Self, Eval<()>, Option<Atom>) -> Eval<bool>,
    ) -> Eval<bool> {
        if clause.source.is_lazy() {
            return self.stream(&clause.source, &mut |this, item| {
                let bound = this.bind(&clause.target, &item);
                visit(this, bound, None)
            });
        }
        if let Some((generator, arguments)) = clause.generator() {
            let located = |error: NoValue| error.at(clause.source.span);
            let items = self.known_all(arguments).and_then(|arguments| generator(&arguments));
            for item in items.map_err(located)? {
                let item = item.map_err(located)?;
                let bound = self.bind(&clause.target, &item);
                item.discard();
                if visit(self, bound, None)? {
                    return Ok(true);
                }
            }
            return Ok(false);
        }
        let items = match self.open(&clause.source)? {
            Value::Sequence(items) => items,
            Value::Guarded(items) => {
                for (item, guard) in items.iter() {
                    let bound = self.bind(&clause.target, item);
                    if visit(self, bound, *guard)? {
                        return Ok(true);
                    }
                }
                return Ok(false);
            }
            text => text.items()?,
        };
        for item in items.iter() {
            let bound = self.bind(&clause.target, item);
            if visit(self, bound, None)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The same for the items that pass the filters, on one object and where speed does not count.
    pub(crate) fn each_passing(
        &mut self,
        clause: &Clause,
        visit: &mut dyn FnMut(&mut Self) -> Eval<bool>,
    ) -> Eval<bool> {
        self.each(clause, |this, bound, _| {
            bound?;
            Ok(this.passes(&clause.filters)? && visit(this)?)
        })
    }

    #[inline(always)]
    pub(crate) fn bind(&mut self, target: &Target, item: &Value) -> Eval<()> {
        work::spend(16)?;
        match target {
            Target::Variable(slot) => self.slots[*slot].set(item),
            Target::Unpack(parts, span) => {
                self.unpack(parts, item).map_err(|error| error.at(*span))?
            }
        }
        Ok(())
    }

    fn unpack(&mut self, parts: &[Target], item: &Value) -> Eval<()> {
        let items = item.items()?;
        if items.len() != parts.len() {
            let (items, names) = (items.len(), parts.len());
            return Err(format!("cannot unpack {items} items into {names} names").into());
        }
        parts.iter().zip(items.iter()).try_for_each(|(part, item)| self.bind(part, item))
    }

    pub(crate) fn passes(&mut self, filters: &[Node]) -> Eval<bool> {
        for filter in filters {
            if !self.truth(filter)?.known().map_err(|error| error.at(filter.span))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// `any` if true is decisive, `all` if false is.
    pub(crate) fn quantify(
        &mut self,
        decisive: Truth,
        clauses: &[Clause],
        body: &Node,
    ) -> Eval<Truth> {
        let Some((clause, inner)) = clauses.split_first() else { return self.truth(body) };
        let mut answer = Kleene::new(decisive);
        self.each(clause, |this, bound, guard| {
            let case = bound.and_then(|()| match this.passes(&clause.filters)? {
                true => this.quantify(decisive, inner, body),
                false => Ok(!decisive),
            });
            answer.is_decided_by(case, guard)
        })
        // A lazy source may fail at an item that some members of the family never reach.
        .map_err(|error| error.unless(answer.doubt()))?;
        Ok(answer.so_far)
    }

    /// If `is_lenient`, an item may be missing even though its guard is true.
    pub(crate) fn collected(&mut self, comprehension: &Loop, is_lenient: bool) -> Eval<Value> {
        let mut collected = Collected { is_lenient, ..Collected::default() };
        // Whether a fault is met at all may depend on how many of the guarded items are there.
        self.collect(&comprehension.clauses, &comprehension.body, &[], &mut collected)
            .map_err(|error| error.unless(collected.guards.first().map(|&(_, atom)| atom)))?;
        if collected.guards.is_empty() {
            return Ok(Value::Sequence(collected.items.into()));
        }
        let mut items: Guarded = collected.items.into_iter().map(|item| (item, None)).collect();
        collected.guards.into_iter().for_each(|(place, atom)| items[place].1 = Some(atom));
        Ok(Value::Guarded(items.into()))
    }

    fn collect(
        &mut self,
        clauses: &[Clause],
        body: &Node,
        guards: &[Atom],
        into: &mut Collected,
    ) -> Eval<()> {
        let Some((clause, inner)) = clauses.split_first() else {
            let item = self.known(body).map_err(|error| error.at(body.span))?;
            match *guards {
                [] => {}
                [guard, _, ..] if !into.is_lenient => return Err(NoValue::need_whole(guard)),
                [guard, ..] => into.guards.push((into.items.len(), guard)),
            }
            into.extent.add(&item)?;
            into.items.push(item);
            return Ok(());
        };
        self.each(clause, |this, bound, guard| {
            let mut step = |guards: &[Atom]| match this.passes(&clause.filters)? {
                true => this.collect(inner, body, guards, into),
                false => Ok(()),
            };
            let result = bound.and_then(|()| match guard.filter(|guard| !guards.contains(guard)) {
                Some(guard) => step(&[guards, &[guard]].concat()),
                None => step(guards),
            });
            result.map(|()| false).map_err(|error| error.unless(guard))
        })?;
        Ok(())
    }
}
