//! The step of a proof as SMT-LIB: each problem asks for a counterexample to the step, so `unsat`
//! proves it.

use gainsay_domain::certificate::{Certificate, SmtFile};
use itertools::Itertools;

use super::patterns;
use crate::certificate::{DiceCertificate, Proof, Region};
use crate::set::{DiceSet, Die};

/// The SMT-LIB file of a stored certificate, if its kind has one.
pub fn file(certificate: &Certificate) -> Option<SmtFile> {
    let certificate = DiceCertificate::from_line(certificate.line()).ok()?;
    Some(SmtFile { name: certificate.smt_name()?, text: Box::new(move || of(&certificate)) })
}

pub fn of(certificate: &DiceCertificate) -> Option<String> {
    text(&certificate.dice.parse().ok()?, &certificate.proof)
}

/// The file that `proof` rests on, if it is of a kind that has one and names a die of the set.
pub fn text(set: &DiceSet, proof: &Proof) -> Option<String> {
    let place = |name: &str| set.dice().iter().position(|die| die.to_string() == name);
    let idle = |die| format!("{die} is never strictly best in {set}");
    let (claim, problems) = match proof {
        Proof::Induction { die, depth } => (idle(die), induction(set, place(die)?, *depth)),
        Proof::Invariant { die, cones, .. } => {
            (idle(die), invariant(set, cones, &strictly_best(set, place(die)?))?)
        }
        Proof::ConvergenceInvariant { cones, .. } => {
            let patterns = patterns::lasting(set).into_iter().map(|signs| at_the_extremes(&signs));
            (format!("p(k) tends to 1/2 in {set}"), invariant(set, cones, &any(patterns))?)
        }
        _ => return None,
    };
    Some(format!(
        "; The step in the proof that {claim}. It stands if every answer is unsat.\n\
         ; xj is p(k - j) - 1/2, and roll_d_j is the same if die number d, from 0, is rolled at pile k - j.\n\
         {problems}"
    ))
}

fn induction(set: &DiceSet, die: usize, depth: u32) -> String {
    let mut lines = preamble(set, depth);
    lines.push(format!("; Can it be strictly best at pile k after {depth} piles where it is not?"));
    lines.extend((1..=depth).map(|back| format!("(assert {})", recurrence(set, back, Some(die)))));
    lines.push(format!("(assert {})", strictly_best(set, die)));
    finish(lines)
}

/// One problem a cone, since solvers take a hundred times longer over their disjunction. `reset`
/// parts them because, unlike `push`, it needs no option in any solver.
fn invariant(set: &DiceSet, cones: &[Region], forbidden: &str) -> Option<String> {
    let problem = |(place, cone): (usize, &Region)| {
        let stays: Option<Vec<_>> =
            cone.next.iter().map(|&next| Some(inside(cones.get(next)?, 0))).collect();
        let mut lines = vec![format!(
            "; Can the window at pile k - 1 be in cone {place}, and be forbidden or escape?"
        )];
        lines.extend(preamble(set, 0));
        lines.push(format!("(define-fun forbidden () Bool {forbidden})"));
        lines.push(format!("(define-fun stays () Bool {})", any(stays?.into_iter())));
        lines.push(format!("(assert {})", inside(cone, 1)));
        lines.push(format!("(assert {})", recurrence(set, 0, None)));
        lines.push("(assert (or forbidden (not stays)))".into());
        Some(finish(lines))
    };
    Some(cones.iter().enumerate().map(problem).collect::<Option<Vec<_>>>()?.join("(reset)\n"))
}

/// Declares x, and the worth of each die at the piles k down to k − `depth`.
fn preamble(set: &DiceSet, depth: u32) -> Vec<String> {
    let mut lines = vec!["(set-logic QF_LRA)".to_string()];
    let oldest = depth + set.largest_face();
    lines.extend((0..=oldest).map(|back| format!("(declare-fun x{back} () Real)")));
    for (back, (place, die)) in (0..=depth).cartesian_product(set.dice().iter().enumerate()) {
        lines.push(format!("(define-fun roll_{place}_{back} () Real {})", roll(die, back)));
    }
    lines
}

fn finish(lines: Vec<String>) -> String {
    lines.join("\n") + "\n(check-sat)\n"
}

fn roll(die: &Die, back: u32) -> String {
    let sides = die.faces().len();
    sum(die.faces().iter().map(|face| format!("(* (/ (- 1) {sides}) x{})", back + face)))
}

/// x is the best roll, and some die other than `idle` attains it.
fn recurrence(set: &DiceSet, back: u32, idle: Option<usize>) -> String {
    let places = 0..set.dice().len();
    let attained = places
        .clone()
        .filter(|&die| Some(die) != idle)
        .map(|die| format!("(= x{back} roll_{die}_{back})"));
    all(places.map(|die| format!("(>= x{back} roll_{die}_{back})")).chain([any(attained)]))
}

fn strictly_best(set: &DiceSet, die: usize) -> String {
    let others = (0..set.dice().len()).filter(|&other| other != die);
    all(others.map(|other| format!("(> roll_{die}_0 roll_{other}_0)")))
}

/// The window at pile k − 1 is 1 or −1 where the pattern has a sign, and between them elsewhere.
fn at_the_extremes(signs: &[i8]) -> String {
    all(signs.iter().zip(1..).flat_map(|(sign, back)| match sign {
        0 => vec![format!("(>= x{back} (- 1))"), format!("(>= 1 x{back})")],
        _ => vec![format!("(= x{back} {})", numeral(&sign.to_string()))],
    }))
}

fn inside(cone: &Region, newest: usize) -> String {
    all(cone.facets.iter().map(|facet| {
        let terms = facet.split(' ').zip(newest..).filter(|&(weight, _)| weight != "0");
        let terms = terms.map(|(weight, back)| format!("(* {} x{back})", numeral(weight)));
        format!("(>= {} 0)", sum(terms))
    }))
}

fn numeral(integer: &str) -> String {
    integer.strip_prefix('-').map_or_else(|| integer.into(), |digits| format!("(- {digits})"))
}

fn sum(terms: impl Iterator<Item = String>) -> String {
    joined("+", "0", terms.collect())
}

fn all(parts: impl Iterator<Item = String>) -> String {
    joined("and", "true", parts.collect())
}

fn any(parts: impl Iterator<Item = String>) -> String {
    joined("or", "false", parts.collect())
}

/// SMT-LIB wants at least two operands.
fn joined(operator: &str, neutral: &str, mut parts: Vec<String>) -> String {
    match parts.len() {
        0 => neutral.into(),
        1 => parts.remove(0),
        _ => format!("({operator} {})", parts.join(" ")),
    }
}
