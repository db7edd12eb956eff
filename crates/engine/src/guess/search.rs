//! Rounds of guessing on a sample, trying the guesses on the census, and adding their
//! counterexamples to the sample.

use gainsay_language::Expr;
use gainsay_math::exact::Number;
use itertools::Itertools;

use super::arithmetic::Terms;
use super::census::Stray;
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
use super::truisms::truisms;

const MOST_PROPOSALS: usize = 10;
const MOST_COST: u32 = 18;

pub struct Search<'a> {
    sample: Sample<'a>,
    effort: Effort,
    may_restate: bool,
    in_census: Ranking,
    tried: Vec<Guess>,
    survivors: Vec<Candidate>,
    counterexamples: Vec<usize>,
    truisms: Vec<Candidate>,
}

impl<'a> Search<'a> {
    pub fn new(mut target: Target<'a>, roots: &Roots, effort: Effort) -> Search<'a> {
        target.choose_cases();
        let truisms = truisms(&target).into_iter().map(Candidate::from).collect();
        let mut search = Search {
            effort,
            may_restate: roots.give_the_target,
            in_census: Ranking::new(&target, target.census.examples.iter()),
            tried: Vec::new(),
            survivors: Vec::new(),
            counterexamples: Vec::new(),
            truisms: trial(truisms, 0, &target).survivors,
            sample: Sample::draw(target, roots, effort),
        };
        search.try_out(Vec::from_iter(period(&search.sample.target, search.word_for_size())));
        search
    }

    /// Says whether there are new counterexamples to learn from.
    pub fn round(&mut self) -> bool {
        self.sample.add(std::mem::take(&mut self.counterexamples));
        let (exact, mut partial) =
            if self.sample.target.is_number() { self.formulas() } else { self.conditions() };
        self.try_out(exact);
        let sample = &self.sample;
        let sizes = sample.examples().map(|example| example.size).collect_vec();
        let limits = self.sizes_to_reach();
        partial.retain(|Candidate { guess, explained }| {
            let limit = limits.iter().find(|(topic, _)| *topic == (guess.case, guess.kind));
            let reaches = |(_, size): &(_, u32)| explained.ones().any(|at| sizes[at] >= *size);
            !self.is_solved(guess.case) && self.is_worth_trying(guess) && limit.is_none_or(reaches)
        });
        let in_sample = |it: &Candidate| Candidate {
            guess: it.guess.clone(),
            explained: sample.part_of(&it.explained),
        };
        let truisms = self.truisms.iter().map(in_sample).collect_vec();
        let ranking = Ranking::new(&sample.target, sample.examples());
        let best = ranking.best(&partial, &truisms, MOST_PROPOSALS);
        self.try_out(best.into_iter().map(|candidate| candidate.guess.clone()).collect());
        !self.counterexamples.is_empty()
    }

    pub fn proposals(&self) -> Vec<Proposal> {
        let best = self.in_census.best(&self.survivors, &self.truisms, MOST_PROPOSALS).into_iter();
        let target = &self.sample.target;
        best.map(|it| Proposal::new(it.guess.clone(), self.in_census.share(it), target)).collect()
    }

    /// Drops guesses that were refuted elsewhere, and learns from their counterexamples.
    pub fn learn(&mut self, refuted: &[Guess], strays: &[Stray]) {
        self.survivors.retain(|it| !refuted.contains(&it.guess));
        let target = &mut self.sample.target;
        let known = target.census.examples.len();
        target.learn(strays);
        self.counterexamples.extend(known..target.census.examples.len());
        for candidates in [&mut self.survivors, &mut self.truisms] {
            *candidates = trial(std::mem::take(candidates), known, target).survivors;
        }
        self.in_census = Ranking::new(target, target.census.examples.iter());
    }

    fn try_out(&mut self, guesses: Vec<Guess>) {
        let mut new = Vec::new();
        for guess in guesses {
            if self.is_worth_trying(&guess) && !self.tried.contains(&guess) {
                self.tried.push(guess.clone());
                new.push(guess.into());
            }
        }
        let trial = trial(new, 0, &self.sample.target);
        let convincing =
            trial.survivors.into_iter().filter(|it| self.in_census.is_beyond_chance(it));
        self.survivors.extend(convincing);
        self.counterexamples.extend(trial.counterexamples);
    }

    /// A condition that applies only below the least exception says no more than "it is small".
    fn sizes_to_reach(&self) -> Vec<((usize, Kind), u32)> {
        let target = &self.sample.target;
        let topics = (0..target.cases.len()).cartesian_product([Kind::If, Kind::OnlyIf]);
        let least_exception = |(case, kind)| {
            let exception = Some(kind == Kind::OnlyIf);
            let exceptions =
                self.sample.examples().filter(|it| target.holds(case, it) == exception);
            Some(((case, kind), exceptions.map(|it| it.size).min()?))
        };
        topics.filter_map(least_exception).collect()
    }

    fn is_worth_trying(&self, guess: &Guess) -> bool {
        !self.restates(guess) && (guess.kind == Kind::Period || guess.cost <= MOST_COST)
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
