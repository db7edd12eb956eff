//! Decides formulas, after Büchi: the solutions of each are the language of a finite automaton.

mod automaton;
mod numerals;

use rustc_hash::{FxHashMap, FxHashSet};

use super::formula::{Formula, Node, Terms, Undecided, Var, in_order};
use automaton::{Automaton, Built, Meter};
use numerals::Numerals;

/// The values of `order` in the solution that is least by the first of them, then by the second,
/// and so on, or `None` if there is no solution. Other free variables may have any value.
pub fn least_solution(
    formula: &Formula,
    order: &[Var],
    stop: &dyn Fn() -> bool,
) -> Result<Option<Vec<u64>>, Undecided> {
    let numerals = &Numerals { base: formula.base()?, meter: Meter::new(stop) };
    let solutions = Compiler { numerals, known: FxHashMap::default() }.compile(formula)?;
    let mut solutions = numerals.restricted(solutions, &[formula.free(), order].concat())?;
    if !(0..solutions.states() as u32).any(|state| solutions.accepts(state)) {
        return Ok(None);
    }
    let mut values = Vec::new();
    for &var in order {
        let value = numerals.least(&solutions, var)?.expect("every state is reached");
        solutions = solutions.and(&numerals.number(var, value.into())?, &numerals.meter)?;
        values.push(value);
    }
    Ok(Some(values))
}

/// A formula, and whether it is meant as it stands or negated.
type Literal<'a> = (&'a Formula, bool);

/// The literals of which this one is the disjunction, or else the conjunction.
fn operands(literal: Literal<'_>, of_disjunction: bool) -> Vec<Literal<'_>> {
    let (mut pending, mut found, mut seen) = (vec![literal], Vec::new(), FxHashSet::default());
    while let Some((formula, sign)) = pending.pop() {
        match (formula.node(), sign == of_disjunction) {
            _ if !seen.insert((formula.identity(), sign)) => {}
            (Node::Not(inner), _) => pending.push((inner, !sign)),
            (Node::Any(parts), true) | (Node::All(parts), false) => {
                pending.extend(parts.iter().rev().map(|part| (part, sign)));
            }
            _ => found.push((formula, sign)),
        }
    }
    found
}

struct Compiler<'a> {
    numerals: &'a Numerals<'a>,
    known: FxHashMap<usize, Automaton>,
}

impl Compiler<'_> {
    fn compile(&mut self, formula: &Formula) -> Built {
        if let Some(automaton) = self.known.get(&formula.identity()) {
            return Ok(automaton.clone());
        }
        let (numerals, meter) = (self.numerals, &self.numerals.meter);
        let on = |atom: Built, vars: &[Var]| atom?.renamed(&|track| vars[track.0 as usize], meter);
        let linear = |terms: &Terms, constant: i128, accepts: fn(i128) -> bool| {
            let (factors, vars): (Vec<_>, Vec<_>) = terms.iter().copied().unzip();
            on(numerals.linear(&factors, constant, accepts), &vars)
        };
        let automaton = match formula.node() {
            Node::Equal(terms, constant) => linear(terms, *constant, |sign| sign == 0)?,
            Node::AtMost(terms, constant) => linear(terms, *constant, |sign| sign <= 0)?,
            Node::Bits(op, vars) => on(numerals.bits(*op), vars)?,
            Node::Golden(vars) => on(numerals.golden_floor(), vars)?,
            Node::Not(inner) => self.compile(inner)?.complement(),
            Node::All(parts) => self.join(parts, false, Self::compile)?,
            Node::Any(parts) => self.join(parts, true, Self::compile)?,
            Node::Exists(vars, body) => {
                self.join(operands((body, true), true), true, |this, case| this.exists(vars, case))?
            }
            Node::Apply(predicate, arguments) => {
                let place = |var| predicate.free().binary_search(&var).expect("tracks are free");
                self.compile(predicate)?.renamed(&|var| arguments[place(var)], meter)?
            }
        };
        // No answer needs this, but no states are then spent on words that are not numerals.
        let automaton = numerals.restricted(automaton, formula.free())?;
        meter.keep(&automaton);
        self.known.insert(formula.identity(), automaton.clone());
        Ok(automaton)
    }

    fn join<T>(
        &mut self,
        parts: impl IntoIterator<Item = T>,
        is_union: bool,
        compile: impl Fn(&mut Self, T) -> Built,
    ) -> Built {
        let mut joined = None::<Automaton>;
        for part in parts {
            let part = compile(self, part)?;
            joined = Some(match joined {
                Some(joined) => joined.product(&part, is_union, &self.numerals.meter)?,
                None => part,
            });
        }
        Ok(joined.unwrap_or_else(|| Automaton::constant(!is_union)))
    }

    /// Removes one variable at a time from just the conjuncts that read it, and first the one that
    /// brings the fewest tracks together.
    fn exists(&mut self, vars: &[Var], body: Literal) -> Built {
        let mut conjuncts = Vec::<(Vec<Var>, Automaton)>::new();
        for (formula, sign) in operands(body, false) {
            let automaton = self.compile(formula)?;
            let tracks = formula.free().to_vec();
            conjuncts.push((tracks, if sign { automaton } else { automaton.complement() }));
        }
        let mut vars = vars.to_vec();
        loop {
            let together = |var: &Var| {
                let readers = conjuncts.iter().filter(|conjunct| conjunct.0.contains(var));
                in_order(readers.flat_map(|reader| &reader.0).copied().collect())
            };
            let Some(&var) = vars.iter().rev().min_by_key(|var| together(var).len()) else {
                return self.join(conjuncts, false, |_, conjunct| Ok(conjunct.1));
            };
            let mut tracks = together(&var);
            let readers: Vec<_> = conjuncts.extract_if(.., |c| c.0.contains(&var)).collect();
            let joined = self.join(readers, false, |_, reader| Ok(reader.1))?;
            tracks.retain(|&other| other != var);
            vars.retain(|&other| other != var);
            conjuncts.push((tracks, self.numerals.exists(var, joined)?));
        }
    }
}
