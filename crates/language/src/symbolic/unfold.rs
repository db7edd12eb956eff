//! Walks the typed program as the plain interpreter does, but on symbolic values.

pub(super) mod keys;

use gainsay_math::fault::Span;
use rustc_hash::FxHashMap;

use super::scope::{Scope, Step};
use super::term::{Term, Terms};
use super::translator::{OVERFLOWS, obstacle};
use super::value::{Run, Symbolic};
use crate::operators::each_bound;
use crate::program::{Clause, Kind, Node, Program, Target};
use crate::{Eval, Evaluator, Value, World};

/// These bound the time that it takes, and the size of what it gives.
const MOST_STEPS: usize = 2_000_000;
pub(super) const MOST_RUNS: usize = 5_000;

/// The part of an expression that has no symbolic form.
#[derive(Clone, Debug)]
pub struct Unfit {
    pub span: Span,
    /// Why, and what to write instead if that is known. It follows the quoted expression.
    pub cause: &'static str,
}

pub(super) enum Stop {
    Unfit(Option<Span>, &'static str),
    /// Whatever comes this way meets a hazard, so it needs no value.
    Unreachable,
}

impl From<&'static str> for Stop {
    fn from(cause: &'static str) -> Stop {
        Stop::Unfit(None, cause)
    }
}

pub(super) type Unfolded<T = Symbolic> = Result<T, Stop>;

pub(super) const TOO_LONG: &str = "is too long to write out";
pub(super) const NOT_WHOLE: &str = "may be a fraction; use `//`, or multiply both sides";
pub(super) const UNKNOWN_LENGTH: &str =
    "needs a sequence whose length does not depend on the numbers in the position";

/// Gives the word at a place in the vocabulary, for these arguments.
pub type Words<'a> = dyn FnMut(&mut Terms, usize, &[Symbolic]) -> Option<Symbolic> + 'a;

pub struct Unfolder<'a> {
    pub terms: &'a mut Terms,
    /// Where one of these has a point, the plain interpreter may fail or give something else.
    pub hazards: Vec<Scope>,
    /// The whole object, in a game that has a word for it.
    pub subject: Option<Symbolic>,
    pub calls: Vec<Call>,
    words: &'a mut Words<'a>,
    /// It works out the parts that are constant.
    plain: Evaluator<NoWorld>,
    slots: FxHashMap<usize, Symbolic>,
    caches: FxHashMap<usize, Symbolic>,
    /// The loops and conditions under which the part in hand is reached.
    path: Scope,
    steps: usize,
    /// Whether its terms are for a `Translator`, and not for a kernel.
    pub(super) is_for_logic: bool,
}

/// Of a word that has arguments.
pub struct Call {
    pub scope: Scope,
    pub arguments: Vec<Symbolic>,
    value: Symbolic,
}

struct NoWorld;

impl World for NoWorld {
    fn call(&mut self, _: usize, _: &[Value]) -> Eval<Value> {
        Err("a word is no constant".into())
    }

    fn subject(&mut self) -> Value {
        Value::Subject
    }
}

impl<'a> Unfolder<'a> {
    pub fn new(program: &Program, terms: &'a mut Terms, words: &'a mut Words<'a>) -> Unfolder<'a> {
        Unfolder {
            terms,
            hazards: Vec::new(),
            subject: None,
            words,
            plain: Evaluator::plain(program, NoWorld),
            slots: FxHashMap::default(),
            caches: FxHashMap::default(),
            path: Scope::new(),
            steps: 0,
            calls: Vec::new(),
            is_for_logic: false,
        }
    }

    /// It then gives just what a [`Translator`](super::Translator) reads: quantifiers over ranges
    /// that vary, but no product of two variables, for one.
    pub fn for_logic(self, subject: Option<Symbolic>) -> Unfolder<'a> {
        Unfolder { is_for_logic: true, subject, ..self }
    }

    /// Whether the statement is true or an assumption is false. Each is reached only if the
    /// assumptions before it hold.
    pub fn claim(&mut self, assumptions: &[Node], statement: &Node) -> Result<Term, Unfit> {
        let is_refuted = self.connect(true, assumptions.len() + 1, &mut |this, place| {
            let test = this.term(assumptions.get(place).unwrap_or(statement))?;
            Ok(if place < assumptions.len() { test } else { this.terms.not(test) })
        });
        let holds = is_refuted.and_then(|test| Ok(self.terms.not(test.term().ok_or(NOT_WHOLE)?)));
        self.concluded(holds, statement)
    }

    /// The scopes of its runs, and those of the hazards, are [narrowed](Terms::narrowed).
    pub fn unfold(&mut self, node: &Node) -> Result<Symbolic, Unfit> {
        let mut value = self.value(node);
        if let Ok(Symbolic::Sequence(runs)) = &value {
            let narrow = |run: &Run| Run { scope: self.terms.narrowed(&run.scope), ..run.clone() };
            value = Ok(Symbolic::Sequence(runs.iter().map(narrow).collect()));
        }
        self.concluded(value, node)
    }

    fn concluded<T>(&self, value: Unfolded<T>, node: &Node) -> Result<T, Unfit> {
        let (span, cause) = match value {
            Err(Stop::Unfit(span, cause)) => (span, cause),
            Err(Stop::Unreachable) => (None, "always fails"),
            Ok(_) if self.terms.has_overflowed() => (None, OVERFLOWS),
            Ok(value) => return Ok(value),
        };
        Err(Unfit { span: span.unwrap_or(node.span), cause })
    }

    /// Notes that the plain interpreter fails here if the test is true.
    pub(super) fn hazard(&mut self, test: Term) -> Unfolded<()> {
        if test != Term::FALSE {
            let scope = self.terms.narrowed(&[&self.path[..], &[Step::Guard(test)]].concat());
            if !self.hazards.contains(&scope) {
                self.hazards.push(scope);
            }
        }
        match test {
            _ if self.hazards.len() > MOST_RUNS => Err(TOO_LONG.into()),
            Term::TRUE => Err(Stop::Unreachable),
            _ => Ok(()),
        }
    }

    pub(super) fn fails<T>(&mut self) -> Unfolded<T> {
        self.hazard(Term::TRUE).and(Err(Stop::Unreachable))
    }

    /// Does something under further loops and guards. `None` if nothing gets through it.
    fn under<T>(
        &mut self,
        steps: &[Step],
        work: impl FnOnce(&mut Self) -> Unfolded<T>,
    ) -> Unfolded<Option<T>> {
        if steps.contains(&Step::Guard(Term::FALSE)) {
            return Ok(None);
        }
        if steps.iter().any(|step| matches!(step, Step::Loop { .. }) && self.path.contains(step)) {
            return Err("loops over a range within a loop over the same one".into());
        }
        let outside = self.path.len();
        self.path.extend(steps.iter().filter(|&&step| step != Step::Guard(Term::TRUE)));
        let done = work(self);
        self.path.truncate(outside);
        match done {
            Err(Stop::Unreachable) => Ok(None),
            done => done.map(Some),
        }
    }

    /// Whether the test is true at some point of the scope.
    pub(super) fn somewhere(&mut self, scope: &[Step], test: Term) -> Unfolded<Term> {
        let scope = [scope, &[Step::Guard(test)]].concat();
        // This refuses a loop that would capture a variable of the path.
        let found =
            self.under(&scope, |this| Ok(this.terms.any_point(std::slice::from_ref(&scope))));
        Ok(found?.unwrap_or(Term::FALSE))
    }

    fn value(&mut self, node: &Node) -> Unfolded {
        self.steps += 1;
        let count = self.terms.count();
        let value = match self.constant(node) {
            _ if self.steps > MOST_STEPS => Err(TOO_LONG.into()),
            Some(constant) => Ok(constant),
            None => self.varying(node),
        };
        match value {
            Ok(_)
                if self.is_for_logic
                    && let Some(cause) =
                        self.terms.since(count).find_map(|term| obstacle(self.terms, term)) =>
            {
                Err(Stop::Unfit(Some(node.span), cause))
            }
            Ok(value) if value.runs().is_some_and(|runs| runs.len() > MOST_RUNS) => {
                Err(Stop::Unfit(Some(node.span), TOO_LONG))
            }
            Err(Stop::Unfit(None, cause)) => Err(Stop::Unfit(Some(node.span), cause)),
            value => value,
        }
    }

    fn constant(&mut self, node: &Node) -> Option<Symbolic> {
        if node.traits.reads_object || node.is_lazy() || matches!(node.kind, Kind::Variable(_)) {
            return None;
        }
        for slot in &node.traits.variables {
            self.plain.slots[*slot] = self.slots[slot].value(self.terms)?;
        }
        let value = (&mut self.plain as &mut Evaluator).value(node).ok()?;
        self.steps += value.length().unwrap_or(0).min(MOST_RUNS);
        Symbolic::of(Some(&value).filter(|_| value.length().unwrap_or(0) <= MOST_RUNS)?, self.terms)
    }

    fn values(&mut self, nodes: &[Node]) -> Unfolded<Vec<Symbolic>> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    fn term(&mut self, node: &Node) -> Unfolded<Term> {
        self.value(node)?.term().ok_or(Stop::Unfit(Some(node.span), NOT_WHOLE))
    }

    fn varying(&mut self, node: &Node) -> Unfolded {
        Ok(match &node.kind {
            Kind::Number(_) => return Err(OVERFLOWS.into()),
            Kind::Truth(_) | Kind::Text(_) => return Err(TOO_LONG.into()),
            Kind::Subject if let Some(subject) = &self.subject => subject.clone(),
            Kind::Subject | Kind::Given(_) => return Err("is not a few numbers".into()),
            Kind::Recurrence { .. } => {
                return Err("is a recurrence on numbers that vary; list its first terms in a \
                            define, and loop over those"
                    .into());
            }
            Kind::Variable(slot) => self.slots[slot].clone(),
            Kind::Word { index, arguments, .. } => {
                let arguments = self.values(arguments)?;
                let value = (self.words)(self.terms, *index, &arguments);
                self.called(arguments, value.ok_or("is a word that needs a solver")?)
            }
            Kind::Cached { cache, body, .. } => self.cached(*cache, body)?,
            Kind::Call { first_slot, body, arguments } => {
                let arguments = self.values(arguments)?;
                self.slots.extend((*first_slot..).zip(arguments));
                self.value(body)?
            }
            Kind::Function(function, arguments) => {
                let arguments = self.values(arguments)?;
                self.function(*function, &arguments)?
            }
            Kind::List(items) => Symbolic::sequence(self.values(items)?),
            Kind::Comprehension(each) => {
                let mut runs = Vec::new();
                self.collect(&each.clauses, &each.body, self.path.len(), &mut runs)?;
                Symbolic::Sequence(runs.into())
            }
            Kind::Quantifier(is_all, each) => {
                let mut runs = Vec::new();
                self.collect(&each.clauses, &each.body, self.path.len(), &mut runs)?;
                self.quantify(*is_all, &runs)?
            }
            Kind::Not(operand) => {
                let test = self.term(operand)?;
                Symbolic::Truth(self.terms.not(test))
            }
            Kind::Connective(is_and, operands) => {
                self.connect(*is_and, operands.len(), &mut |this, place| {
                    this.term(&operands[place])
                })?
            }
            Kind::Implies(parts) => self.connect(false, 2, &mut |this, place| {
                let test = this.term(&parts[place])?;
                Ok(if place == 0 { this.terms.not(test) } else { test })
            })?,
            Kind::Comparison(first, rest) => {
                let mut left = self.value(first)?;
                self.connect(true, rest.len(), &mut |this, place| {
                    let right = this.value(&rest[place].1)?;
                    let left = std::mem::replace(&mut left, right.clone());
                    this.compare(rest[place].0, &left, &right)
                })?
            }
            Kind::Arithmetic(first, rest) => {
                rest.iter().try_fold(self.value(first)?, |left, (operator, operand)| {
                    let right = self.value(operand)?;
                    self.arithmetic(*operator, &left, &right)
                })?
            }
            Kind::If(parts) => {
                let test = self.term(&parts[0])?;
                let opposite = self.terms.not(test);
                let then = self.under(&[Step::Guard(test)], |this| this.value(&parts[1]))?;
                let otherwise =
                    self.under(&[Step::Guard(opposite)], |this| this.value(&parts[2]))?;
                match (then, otherwise) {
                    (Some(then), Some(otherwise)) => self.choose(test, &then, &otherwise)?,
                    (then, otherwise) => then.or(otherwise).ok_or(Stop::Unreachable)?,
                }
            }
            Kind::Index(parts) => {
                let (collection, place) = (self.value(&parts[0])?, self.term(&parts[1])?);
                self.index(&collection, place)?
            }
            Kind::Slice(collection, parts) => {
                let collection = self.value(collection)?;
                let bounds = each_bound(parts, |part| self.term(part))?;
                self.slice(&collection, bounds)?
            }
        })
    }

    fn called(&mut self, arguments: Vec<Symbolic>, value: Symbolic) -> Symbolic {
        if !arguments.is_empty() {
            self.calls.push(Call { scope: self.path.clone(), arguments, value: value.clone() });
        }
        value
    }

    /// A value with a hazard, a call or a loop is made anew, for this path and with variables of
    /// its own.
    fn cached(&mut self, cache: usize, body: &Node) -> Unfolded {
        if let Some(known) = self.caches.get(&cache) {
            return Ok(known.clone());
        }
        let (earlier, calls) = (std::mem::take(&mut self.hazards), self.calls.len());
        let value = self.value(body);
        let own = std::mem::replace(&mut self.hazards, earlier);
        if let Ok(value) = &value
            && own.is_empty()
            && self.calls.len() == calls
            && value.cells().is_some()
        {
            self.caches.insert(cache, value.clone());
        }
        self.hazards.extend(own);
        value
    }

    /// `and` or `or`, where each operand is reached only if those before it leave the answer open.
    fn connect(
        &mut self,
        is_and: bool,
        count: usize,
        operand: &mut dyn FnMut(&mut Self, usize) -> Unfolded<Term>,
    ) -> Unfolded {
        let mut is_open = Term::TRUE;
        for place in 0..count {
            let Some(test) = self.under(&[Step::Guard(is_open)], |this| operand(this, place))?
            else {
                is_open = Term::FALSE;
                break;
            };
            let goes_on = if is_and { test } else { self.terms.not(test) };
            is_open = self.terms.all([is_open, goes_on]);
        }
        Ok(Symbolic::Truth(if is_and { is_open } else { self.terms.not(is_open) }))
    }

    /// The comprehension began where the path had `outside` steps.
    fn collect(
        &mut self,
        clauses: &[Clause],
        body: &Node,
        outside: usize,
        runs: &mut Vec<Run>,
    ) -> Unfolded<()> {
        let Some((clause, inner)) = clauses.split_first() else {
            let item = self.value(body)?;
            runs.push(Run { scope: self.path[outside..].into(), item });
            return if runs.len() > MOST_RUNS { Err(TOO_LONG.into()) } else { Ok(()) };
        };
        let source = self.value(&clause.source)?;
        for run in source.runs().ok_or(UNKNOWN_LENGTH)? {
            self.under(&run.scope, |this| {
                this.bind(&clause.target, source.element(&run.item))?;
                let filters = &clause.filters;
                let passes =
                    this.connect(true, filters.len(), &mut |this, at| this.term(&filters[at]))?;
                let guards = Scope::from_iter(passes.term().map(Step::Guard));
                this.under(&guards, |this| this.collect(inner, body, outside, runs))
            })?;
        }
        Ok(())
    }

    fn bind(&mut self, target: &Target, item: Symbolic) -> Unfolded<()> {
        match target {
            Target::Variable(slot) => drop(self.slots.insert(*slot, item)),
            Target::Unpack(parts, _) => {
                let items = item.items().ok_or(UNKNOWN_LENGTH)?;
                if items.len() != parts.len() {
                    return self.fails();
                }
                parts.iter().zip(items).try_for_each(|(part, item)| self.bind(part, item))?;
            }
        }
        Ok(())
    }
}
