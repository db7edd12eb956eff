//! Rounds of guessing on a sample, trying the guesses on the census, and adding their
//! counterexamples to the sample.

use gainsay_language::Expr;
use gainsay_math::exact::Number;
use itertools::Itertools;

use super::arithmetic::Terms;
use super::conditions::{Condition, Conditions};
use super::effort::Effort;
use super::formulas::Formulas;
use super::period::period;
use super::proposal::{Guess, Kind, Proposal};
use super::ranking::{Candidate, Ranking};
use super::roots::Roots;
use super::sample::{Sample, bits};
use super::target::Target;
use super::trial::trial;

const MOST_PROPOSALS: usize = 10;
const MOST_COST: u32 = 18;
/// So few guesses are this short that one seldom fits by luck.
const TRUSTED_COST: u32 = 8;

pub struct Search<'a> {
    sample: Sample<'a>,
    effort: Effort,
    may_restate: bool,
    in_census: Ranking,
    tried: Vec<Guess>,
    survivors: Vec<Candidate>,
    counterexamples: Vec<usize>,
    deceivers: Vec<Guess>,
}

impl<'a> Search<'a> {
    pub fn new(target: &'a Target, roots: &Roots, effort: Effort) -> Search<'a> {
        let mut search = Search {
            sample: Sample::draw(target, roots, effort),
            effort,
            may_restate: roots.give_the_target,
            in_census: Ranking::new(target, target.census.within_bounds().iter()),
            tried: Vec::new(),
            survivors: Vec::new(),
            counterexamples: Vec::new(),
            deceivers: Vec::new(),
        };
        search.try_out(period(target, search.word_for_size()));
        search
    }

    /// Says whether there are new counterexamples to learn from.
    pub fn round(&mut self) -> bool {
        self.sample.add(std::mem::take(&mut self.counterexamples));
        let target = self.sample.target;
        let (exact, mut partial) =
            if target.is_number() { self.formulas() } else { self.conditions() };
        self.try_out(exact);
        partial.retain(|it| !self.is_solved(it.guess.case) && self.is_worth_trying(&it.guess));
        let in_sample = Ranking::new(target, self.sample.examples());
        let best = in_sample.best(&partial, MOST_PROPOSALS);
        self.try_out(best.into_iter().map(|candidate| candidate.guess.clone()));
        !self.counterexamples.is_empty()
    }

    pub fn proposals(&self) -> Vec<Proposal> {
        let best = self.in_census.best(&self.survivors, MOST_PROPOSALS).into_iter();
        let target = self.sample.target;
        best.map(|it| Proposal::new(it.guess.clone(), self.in_census.share(it), target)).collect()
    }

    fn try_out(&mut self, guesses: impl IntoIterator<Item = Guess>) {
        let known = self.tried.len();
        for guess in guesses {
            if self.is_worth_trying(&guess) && !self.tried.contains(&guess) {
                self.tried.push(guess);
            }
        }
        let trial = trial(self.tried[known..].to_vec(), self.sample.target);
        let convincing =
            trial.survivors.into_iter().filter(|it| self.in_census.is_beyond_chance(it));
        self.survivors.extend(convincing);
        self.counterexamples.extend(trial.counterexamples);
        self.deceivers.extend(trial.deceivers);
    }

    /// Once a guess has fallen only to a large example, those as long may merely not have met theirs.
    fn is_suspect(&self, guess: &Guess) -> bool {
        let is_alike = |other: &&Guess| (other.case, other.kind) == (guess.case, guess.kind);
        let is_partial = !guess.kind.is_exact();
        is_partial
            && self
                .deceivers
                .iter()
                .filter(is_alike)
                .any(|other| other.cost.max(TRUSTED_COST + 1) <= guess.cost)
            || guess.kind != Kind::Period && guess.cost > MOST_COST
    }

    fn is_worth_trying(&self, guess: &Guess) -> bool {
        !self.restates(guess) && !self.is_suspect(guess)
    }

    fn is_solved(&self, case: usize) -> bool {
        self.survivors.iter().any(|it| it.guess.case == case && it.guess.kind.is_exact())
    }

    /// Of a target that needs no solver, only a much shorter form is news.
    fn restates(&self, guess: &Guess) -> bool {
        let squeezed = |expr: &Expr| String::from_iter(expr.to_string().split_whitespace());
        let [own, target] = [&guess.expr, &self.sample.target.expr].map(squeezed);
        self.may_restate
            && (own.contains(&target) || guess.kind.is_exact() && 2 * own.len() > target.len())
    }

    /// The exact guesses, and the others with what they explain of the sample.
    fn formulas(&self) -> (Vec<Guess>, Vec<Candidate>) {
        let sample = &self.sample;
        let has_fractions =
            sample.examples().any(|it| matches!(sample.target.number(it), Number::Big(_)));
        let terms = Terms::new(sample, self.effort.terms(), has_fractions);
        let formulas = Formulas::new(&terms);
        (Vec::from_iter(formulas.exact(self.effort)), formulas.bounds())
    }

    fn conditions(&self) -> (Vec<Guess>, Vec<Candidate>) {
        let sample = &self.sample;
        let terms = Terms::new(sample, self.effort.compared_terms(), false);
        let conditions = Conditions::new(&terms, self.effort);
        let (mut exact, mut partial) = (Vec::new(), Vec::new());
        for case in (0..sample.target.cases.len()).filter(|&case| !self.is_solved(case)) {
            let [yes, no, unknown] = [Some(true), Some(false), None].map(|truth| {
                bits(sample.examples().map(|it| sample.target.holds(case, it) == truth))
            });
            // An unknown example must be kept out of a sufficient condition, and within a necessary one.
            let mut found = conditions.separate([&yes, &(&no | &unknown)]);
            if !unknown.is_clear() {
                let lenient = conditions.separate([&(&yes | &unknown), &no]);
                found.sufficient.extend(found.exact.take());
                found.necessary = lenient.necessary.into_iter().chain(lenient.exact).collect();
            }
            let candidate = |kind, Condition { expr, cost, truths }| Candidate {
                guess: Guess { case, ..Guess::new(kind, expr, cost) },
                explained: if kind == Kind::OnlyIf { &(&no | &truths) ^ &truths } else { truths },
            };
            exact.extend(found.exact.map(|condition| candidate(Kind::Iff, condition).guess));
            partial.extend(found.sufficient.into_iter().map(|it| candidate(Kind::If, it)));
            partial.extend(found.necessary.into_iter().map(|it| candidate(Kind::OnlyIf, it)));
        }
        (exact, partial)
    }

    /// The game's own, such as `heap`.
    fn word_for_size(&self) -> Expr {
        let sizes = self.sample.examples().map(|example| f64::from(example.size)).collect_vec();
        let word = self.sample.features.iter().find(|(_, column)| *column == sizes);
        word.map_or(Expr::name("size"), |(term, _)| term.expr.clone())
    }
}
