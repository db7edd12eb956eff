//! Terms as formulas over the natural numbers, for proofs.
//!
//! A number that may be negative is the difference of two naturals, one of which is 0. An operation
//! is a variable, which is bound beside its definition in each comparison that reads it.

use gainsay_math::logic::{BitOp, Formula, Var};
use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use super::scope::Step;
use super::term::{Operation, Term, TermKind, Terms};

pub(super) const OVERFLOWS: &str = "has a number that is past a machine word";
const TOO_DEEP: &str = "is nested too deeply";
const MOST_DEPTH: usize = 1_000;

/// `Err` says why there is no formula, and follows the name of the expression.
type Translated<T = Formula> = Result<T, &'static str>;

pub struct Translator<'a> {
    pub terms: &'a mut Terms,
    /// For each variable, its naturals with their signs.
    naturals: FxHashMap<Term, Vec<(i64, Var)>>,
    /// For each operation, its variable and what that is.
    definitions: FxHashMap<Term, (Term, Formula)>,
    formulas: FxHashMap<Term, Formula>,
    vars: u32,
    depth: usize,
}

/// Why the operation at the top of this term has no formula, if it has none.
pub(super) fn obstacle(terms: &Terms, term: Term) -> Option<&'static str> {
    use Operation::*;
    let TermKind::Apply(operation, a, b) = terms[term] else { return None };
    Some(match (operation, terms.as_constant(b)) {
        (Min | Max | BitAnd | BitOr | Xor | GoldenFloor, _)
        | (FloorOver | Modulo, Some(..=-1 | 1..))
        | (ShiftRight, Some(0..62)) => return None,
        // An operation on constants is left standing only if its result does not fit.
        (_, Some(_)) if terms.as_constant(a).is_some() => OVERFLOWS,
        (ShiftRight, Some(_)) => "shifts by more than 61 places",
        (Times, _) if is_truth(terms, a) || is_truth(terms, b) => return None,
        (Times, _) => "multiplies two numbers that vary",
        (FloorOver | Modulo, _) => "divides by a number that varies",
        (Power | ShiftRight, _) => "takes a power of, or to, a number that varies",
        (Popcount | BitLength, _) => {
            "counts binary digits; to test for a power of two, write `n & (n - 1) == 0`"
        }
        (Gcd | Isqrt | IsPrime, _) => "is read only where it is a constant",
    })
}

fn is_truth(terms: &Terms, term: Term) -> bool {
    use TermKind::*;
    matches!(terms[term], IsZero(_) | IsNegative(_) | Not(_) | All(_) | Exists(_))
}

impl<'a> Translator<'a> {
    pub fn new(terms: &'a mut Terms) -> Translator<'a> {
        let (naturals, definitions, formulas) = Default::default();
        Translator { terms, naturals, definitions, formulas, vars: 0, depth: 0 }
    }

    /// That of a natural variable.
    pub fn var(&mut self, variable: Term) -> Var {
        assert!(self.terms.is_natural(variable), "a free variable is natural");
        self.naturals(variable)[0].1
    }

    /// One that no term has.
    pub fn fresh(&mut self) -> Var {
        self.vars += 1;
        Var(self.vars - 1)
    }

    /// That the term is not 0. Its free variables must be natural.
    pub fn formula(&mut self, test: Term) -> Translated {
        if let Some(known) = self.formulas.get(&test).filter(|_| !self.terms.has_overflowed()) {
            return Ok(known.clone());
        }
        self.depth += 1;
        let formula = if self.depth > MOST_DEPTH { Err(TOO_DEEP) } else { self.translate(test) };
        self.depth -= 1;
        if self.terms.has_overflowed() {
            return Err(OVERFLOWS);
        }
        Ok(self.formulas.entry(test).or_insert(formula?).clone())
    }

    /// That the scope has a point at which its variables in `free`, all natural, are as given.
    pub fn scope(&mut self, scope: &[Step], free: &[Term]) -> Translated {
        let mut inner = Formula::constant(true);
        for step in scope.iter().rev() {
            inner = match *step {
                Step::Guard(test) => self.formula(test)?.and(inner),
                Step::Loop { variable, start, stop, lasts } => {
                    let ends =
                        [self.terms.at_most(start, variable), self.terms.less(variable, stop)];
                    let within = self.terms.all([ends[0], ends[1], lasts]);
                    let body = self.formula(within)?.and(inner);
                    if free.contains(&variable) { body } else { self.exists(variable, body) }
                }
            };
        }
        Ok(inner)
    }

    fn translate(&mut self, test: Term) -> Translated {
        Ok(match self.terms[test].clone() {
            TermKind::IsZero(number) => self.compare(number, false)?,
            TermKind::IsNegative(number) => self.compare(number, true)?,
            TermKind::Not(test) => !self.formula(test)?,
            TermKind::All(tests) => Formula::all(
                tests.iter().map(|&test| self.formula(test)).collect::<Translated<Vec<_>>>()?,
            ),
            TermKind::If(test, a, b) => {
                let test = self.formula(test)?;
                test.clone().and(self.formula(a)?).or((!test).and(self.formula(b)?))
            }
            TermKind::Exists(scope) => self.scope(&scope, &[])?,
            TermKind::Variable(_) | TermKind::Sum(_) | TermKind::Apply(..) => {
                !self.compare(test, false)?
            }
        })
    }

    fn naturals(&mut self, variable: Term) -> Vec<(i64, Var)> {
        if !self.naturals.contains_key(&variable) {
            let signs = if self.terms.is_natural(variable) { &[1][..] } else { &[1, -1] };
            let naturals = signs.iter().map(|&sign| (sign, self.fresh())).collect();
            self.naturals.insert(variable, naturals);
        }
        self.naturals[&variable].clone()
    }

    fn exists(&mut self, variable: Term, body: Formula) -> Formula {
        let vars = self.naturals(variable).into_iter().map(|(_, var)| var).collect_vec();
        if vars.len() == 1 {
            return Formula::exists(vars, body);
        }
        // With a case for each sign, bounds on the difference are bounds on a variable.
        let case = |&zero: &Var| Formula::equal([(1, zero)], 0).and(body.clone());
        Formula::any(vars.iter().map(|zero| Formula::exists(vars.clone(), case(zero))))
    }

    /// That the number is negative, or else that it is 0.
    fn compare(&mut self, number: Term, is_negative: bool) -> Translated {
        let sum = self.terms.linear(number);
        let (mut multiples, mut definitions) = (Vec::new(), Vec::new());
        for (mut atom, factor) in sum.multiples {
            if !matches!(self.terms[atom], TermKind::Variable(_)) {
                let definition = self.definition(atom)?;
                atom = definition.0;
                definitions.push(definition);
            }
            multiples.extend(self.naturals(atom).iter().map(|&(sign, var)| (sign * factor, var)));
        }
        let comparison = match is_negative {
            true => Formula::at_most(multiples, -1 - sum.constant),
            false => Formula::equal(multiples, -sum.constant),
        };
        let bind = |body, (own, meaning): (Term, Formula)| self.exists(own, meaning.and(body));
        Ok(definitions.into_iter().fold(comparison, bind))
    }

    fn equal(&mut self, a: Term, b: Term) -> Translated {
        let test = self.terms.equal(a, b);
        self.formula(test)
    }

    /// A variable for the operation, and a formula that leaves it just one value.
    fn definition(&mut self, atom: Term) -> Translated<(Term, Formula)> {
        use Operation::*;
        if let Some(known) = self.definitions.get(&atom) {
            return Ok(known.clone());
        }
        obstacle(self.terms, atom).map_or(Ok(()), Err)?;
        let own = self.terms.variable(self.terms.is_natural(atom));
        let meaning = match self.terms[atom] {
            TermKind::Apply(operation @ (BitAnd | BitOr | Xor), a, b) => {
                self.bits(operation, a, b, own)?
            }
            TermKind::Apply(GoldenFloor, a, _) => self.golden_floor(a, own)?,
            _ => {
                let test = linear_definition(self.terms, atom, own);
                self.formula(test)?
            }
        };
        Ok(self.definitions.entry(atom).or_insert((own, meaning)).clone())
    }

    /// For each sign that the number may have: whether it is negative, a natural variable, and that
    /// this is the number or else its complement, `-1 - number`.
    fn by_sign(&mut self, number: Term) -> Translated<Vec<(bool, Term, Formula)>> {
        let natural = self.terms.variable(true);
        let mut cases = vec![(false, natural, self.equal(natural, number)?)];
        if !self.terms.is_natural(number) {
            let complement = self.terms.sum(-1, [(number, -1)]);
            cases.push((true, natural, self.equal(natural, complement)?));
        }
        Ok(cases)
    }

    /// In two's complement, as in Python.
    fn bits(&mut self, operation: Operation, a: Term, b: Term, own: Term) -> Translated {
        let (mut cases, z) = (Vec::new(), self.terms.variable(true));
        for (a, b) in iproduct!(self.by_sign(a)?, self.by_sign(b)?) {
            let ((a_is_negative, x, is_x), (b_is_negative, y, is_y)) = (a, b);
            // De Morgan: `or` is `and` with the operands and the result complemented.
            let is_or = operation == Operation::BitOr;
            let (op, value, is_negative) = match (a_is_negative != is_or, b_is_negative != is_or) {
                _ if operation == Operation::Xor => (BitOp::Xor, z, a_is_negative != b_is_negative),
                (false, false) => (BitOp::And, z, is_or),
                (false, true) => (BitOp::And, self.terms.minus(x, z), is_or),
                (true, false) => (BitOp::And, self.terms.minus(y, z), is_or),
                (true, true) => (BitOp::Or, z, !is_or),
            };
            let value = if is_negative { self.terms.sum(-1, [(value, -1)]) } else { value };
            let bits = Formula::bits(op, self.var(x), self.var(y), self.var(z));
            let result = bits.and(self.equal(own, value)?);
            let inner = is_y.and(self.exists(z, result));
            let outer = is_x.and(self.exists(y, inner));
            cases.push(self.exists(x, outer));
        }
        Ok(Formula::any(cases))
    }

    /// The product is irrational, so for n > 0 that of `-n` is the complement of that of `n`.
    fn golden_floor(&mut self, number: Term, own: Term) -> Translated {
        let [x, y] = [(); 2].map(|()| self.terms.variable(true));
        let mut cases = vec![(number, y, Term::TRUE)];
        if !self.terms.is_natural(number) {
            let terms = &mut *self.terms;
            cases.push((
                terms.minus(Term::ZERO, number),
                terms.sum(-1, [(y, -1)]),
                terms.less(Term::ZERO, x),
            ));
        }
        let mut formulas = Vec::new();
        for (argument, value, condition) in cases {
            let result =
                Formula::golden_floor(self.var(x), self.var(y)).and(self.equal(own, value)?);
            let parts =
                [self.equal(x, argument)?, self.formula(condition)?, self.exists(y, result)];
            formulas.push(self.exists(x, Formula::all(parts)));
        }
        Ok(Formula::any(formulas))
    }
}

/// That `own` is the atom, which has no obstacle and needs no more than sums and comparisons.
fn linear_definition(terms: &mut Terms, atom: Term, own: Term) -> Term {
    use Operation::*;
    let (test, then, otherwise) = match terms[atom] {
        TermKind::Apply(Min, a, b) => (terms.less(a, b), a, b),
        TermKind::Apply(Max, a, b) => (terms.less(a, b), b, a),
        TermKind::Apply(Times, a, b) if is_truth(terms, a) => (a, b, Term::ZERO),
        TermKind::Apply(Times, a, b) => (b, a, Term::ZERO),
        TermKind::Apply(operation, a, b) => {
            let b = terms.as_constant(b).expect("any other divisor is an obstacle");
            let divisor = if operation == ShiftRight { 1 << b } else { b };
            let mut tests = Vec::new();
            let remainder = match operation {
                Modulo => {
                    let divisor_term = terms.constant(divisor);
                    let quotient = terms.apply(FloorOver, a, divisor_term);
                    let remainder = terms.sum(0, [(a, 1), (quotient, -divisor)]);
                    tests.push(terms.equal(own, remainder));
                    own
                }
                _ => terms.sum(0, [(a, 1), (own, -divisor)]),
            };
            // A remainder has the sign of the divisor.
            let [size, limit] =
                [terms.sum(0, [(remainder, divisor.signum())]), terms.constant(divisor.abs())];
            tests.extend([terms.at_most(Term::ZERO, size), terms.less(size, limit)]);
            return terms.all(tests);
        }
        TermKind::If(test, a, b) => (test, a, b),
        _ => (atom, Term::ONE, Term::ZERO),
    };
    let [then, otherwise] = [then, otherwise].map(|value| terms.equal(own, value));
    terms.choose(test, then, otherwise)
}
