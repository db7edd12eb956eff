//! Evaluates terms on machine words: for one point, or an operation at a time over many lanes.

use itertools::Itertools;
use multiversion::multiversion;
use rustc_hash::FxHashMap;

use super::term::{Operation, Term, TermKind, Terms};

/// Some number may not fit a machine word, so the plain interpreter has to take over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overflow;

/// Each fills the next register, from earlier ones. The inputs are the first.
#[derive(Clone)]
enum Instruction {
    Sum(i64, Vec<(usize, i64)>),
    Apply(Operation, usize, usize),
    IsZero(usize),
    IsNegative(usize),
    /// Of two or more.
    All(Vec<usize>),
    If(usize, usize, usize),
}

#[derive(Clone)]
pub struct Kernel {
    inputs: usize,
    /// The inputs that some instruction reads.
    operands: Vec<usize>,
    instructions: Vec<Instruction>,
    outputs: Vec<usize>,
    /// A register for one point. For lanes, the greatest magnitude that it may hold.
    scalars: Vec<i64>,
    lanes: Vec<Vec<i64>>,
}

impl Kernel {
    /// The outputs may read no variable but the inputs.
    pub fn new(terms: &Terms, inputs: &[Term], outputs: &[Term]) -> Kernel {
        let mut registers: FxHashMap<Term, usize> = inputs.iter().copied().zip(0..).collect();
        let mut instructions = Vec::new();
        let needed = terms.within(outputs.iter().copied());
        let parts = needed.iter().flat_map(|&term| terms[term].parts());
        let operands = parts.filter_map(|part| registers.get(&part).copied()).unique().collect();
        for term in needed {
            let at = |term: &Term| registers[term];
            instructions.push(match &terms[term] {
                TermKind::Variable(_) => continue,
                TermKind::Sum(sum) => {
                    let multiples = sum.multiples.iter().map(|(atom, factor)| (at(atom), *factor));
                    Instruction::Sum(sum.constant, multiples.collect())
                }
                TermKind::Apply(operation, a, b) => Instruction::Apply(*operation, at(a), at(b)),
                TermKind::IsZero(number) | TermKind::Not(number) => Instruction::IsZero(at(number)),
                TermKind::IsNegative(number) => Instruction::IsNegative(at(number)),
                TermKind::All(tests) => Instruction::All(tests.iter().map(at).collect()),
                TermKind::If(test, a, b) => Instruction::If(at(test), at(a), at(b)),
                TermKind::Exists(_) => unreachable!("only an unfolder for logic quantifies"),
            });
            registers.insert(term, inputs.len() + instructions.len() - 1);
        }
        let count = inputs.len() + instructions.len();
        Kernel {
            inputs: inputs.len(),
            operands,
            instructions,
            outputs: outputs.iter().map(|term| registers[term]).collect(),
            scalars: vec![0; count],
            lanes: vec![Vec::new(); count],
        }
    }

    /// The outputs at one point.
    #[inline]
    pub fn at(&mut self, inputs: &[i64]) -> Result<impl Iterator<Item = i64> + use<'_>, Overflow> {
        let values = &mut self.scalars;
        values[..self.inputs].copy_from_slice(inputs);
        for (place, instruction) in (self.inputs..).zip(&self.instructions) {
            values[place] = match *instruction {
                Instruction::Sum(constant, ref multiples) => multiples
                    .iter()
                    .try_fold(constant, |sum, &(a, n)| sum.checked_add(values[a].checked_mul(n)?))
                    .ok_or(Overflow)?,
                Instruction::Apply(operation, a, b) => {
                    operation.apply(values[a], values[b]).ok_or(Overflow)?
                }
                Instruction::IsZero(a) => (values[a] == 0).into(),
                Instruction::IsNegative(a) => (values[a] < 0).into(),
                Instruction::All(ref tests) => tests.iter().fold(1, |all, &a| all & values[a]),
                Instruction::If(test, a, b) => values[if values[test] != 0 { a } else { b }],
            };
        }
        Ok(self.outputs.iter().map(|&output| self.scalars[output]))
    }

    /// Takes a column of `width` lanes for each input, and gives one for each output.
    pub fn over<'a>(
        &'a mut self,
        inputs: &[&'a [i64]],
        width: usize,
    ) -> Result<Vec<&'a [i64]>, Overflow> {
        assert_eq!(inputs.len(), self.inputs);
        for &input in &self.operands {
            self.scalars[input] = magnitude(&inputs[input][..width]).ok_or(Overflow)?;
        }
        for (place, instruction) in (self.inputs..).zip(&self.instructions) {
            let (earlier, rest) = self.lanes.split_at_mut(place);
            rest[0].resize(width.max(rest[0].len()), 0);
            let columns = Columns { inputs, earlier, bounds: &self.scalars };
            self.scalars[place] =
                fill(instruction, &columns, &mut rest[0][..width]).ok_or(Overflow)?;
        }
        let column = |&at: &usize| &inputs.get(at).copied().unwrap_or(&self.lanes[at])[..width];
        Ok(self.outputs.iter().map(column).collect())
    }
}

struct Columns<'a> {
    inputs: &'a [&'a [i64]],
    earlier: &'a [Vec<i64>],
    bounds: &'a [i64],
}

impl Columns<'_> {
    #[inline(always)]
    fn get(&self, register: usize) -> &[i64] {
        self.inputs.get(register).copied().unwrap_or(&self.earlier[register])
    }
}

/// At least that of every lane.
#[multiversion(targets("x86_64+avx2"))]
fn magnitude(lanes: &[i64]) -> Option<i64> {
    lanes.iter().fold(0, |bits, lane| bits | lane ^ lane >> 63).checked_add(1)
}

#[inline(always)]
fn update(out: &mut [i64], a: &[i64], b: &[i64], step: impl Fn(i64, i64, i64) -> i64) {
    for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
        *out = step(*out, a, b);
    }
}

/// Gives a bound on the magnitudes. One test of the operands' bounds rules out overflow in all the
/// lanes.
#[multiversion(targets("x86_64+avx2"))]
fn fill(instruction: &Instruction, from: &Columns, out: &mut [i64]) -> Option<i64> {
    let bounds = from.bounds;
    match *instruction {
        Instruction::Sum(constant, ref multiples) => {
            let mut bound = constant.abs();
            if !matches!(multiples.first(), Some((_, 1 | -1))) {
                out.fill(constant);
            }
            for (place, &(atom, factor)) in multiples.iter().enumerate() {
                bound = bound.checked_add(bounds[atom].checked_mul(factor.abs())?)?;
                let atom = from.get(atom);
                match factor {
                    1 if place == 0 => update(out, atom, atom, |_, a, _| constant + a),
                    -1 if place == 0 => update(out, atom, atom, |_, a, _| constant - a),
                    1 => update(out, atom, atom, |sum, a, _| sum + a),
                    -1 => update(out, atom, atom, |sum, a, _| sum - a),
                    _ => update(out, atom, atom, |sum, a, _| sum + a * factor),
                }
            }
            return Some(bound);
        }
        Instruction::Apply(operation, a, b) => {
            let (widest, product) = (bounds[a].max(bounds[b]), bounds[a].checked_mul(bounds[b]));
            let (a, b) = (from.get(a), from.get(b));
            match operation {
                Operation::Min => update(out, a, b, |_, a, b| a.min(b)),
                Operation::Max => update(out, a, b, |_, a, b| a.max(b)),
                Operation::BitAnd => update(out, a, b, |_, a, b| a & b),
                Operation::BitOr => update(out, a, b, |_, a, b| a | b),
                Operation::Xor => update(out, a, b, |_, a, b| a ^ b),
                Operation::Times if product.is_some() => update(out, a, b, |_, a, b| a * b),
                _ => {
                    for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
                        *out = operation.apply(a, b)?;
                    }
                }
            }
            let is_extreme = matches!(operation, Operation::Min | Operation::Max);
            return if is_extreme { Some(widest) } else { magnitude(out) };
        }
        Instruction::If(test, a, b) => {
            out.copy_from_slice(&from.get(b)[..out.len()]);
            update(out, from.get(test), from.get(a), |b, test, a| if test != 0 { a } else { b });
            return Some(bounds[a].max(bounds[b]));
        }
        Instruction::IsZero(a) => update(out, from.get(a), from.get(a), |_, a, _| (a == 0).into()),
        Instruction::IsNegative(a) => {
            update(out, from.get(a), from.get(a), |_, a, _| (a < 0).into())
        }
        Instruction::All(ref tests) => {
            update(out, from.get(tests[0]), from.get(tests[1]), |_, a, b| a & b);
            for &test in &tests[2..] {
                update(out, from.get(test), from.get(test), |all, test, _| all & test);
            }
        }
    }
    Some(1)
}
