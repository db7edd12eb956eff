//! A claim about a fixed number of heaps, as one term that is true where the claim may fail.

use gainsay_domain::Settings;
use gainsay_domain::claim::Claim;
use gainsay_domain::plain::range;
use gainsay_language::Word;
use gainsay_language::symbolic::{
    Kernel, Operation, Overflow, Symbolic, Term, Terms, Unfit, Unfolder,
};
use indexmap::IndexMap;
use itertools::{Itertools, chain};

use super::{Reading, Table};

const MOST_HEAPS: u32 = 16;
const MOST_LOOKUPS: usize = 1_000;

const VARYING_LOOP: &str = "the claim runs through a range whose length depends on the heaps";

/// A variable for each thing that is read of a single heap. It comes after its heap's term.
pub(super) type Lookups = IndexMap<(Reading, Term), Term>;

pub struct Question {
    pub(super) terms: Terms,
    pub(super) gaps: Vec<Term>,
    pub(super) lookups: Lookups,
    /// Whether the claim is false though assumed, or may raise an error.
    pub(super) failure: Term,
}

/// One for each number of heaps within the bounds, the fewest first.
pub fn questions(
    claim: &Claim,
    words: &[Word],
    settings: &Settings,
) -> Result<Vec<Question>, String> {
    let counts = range(settings, "heaps", 1..=1);
    if *counts.end() > MOST_HEAPS {
        return Err(format!("a proof covers at most {MOST_HEAPS} heaps; lower `max_heaps`"));
    }
    let min_heap = *range(settings, "heap", 1..=1).start();
    let empty = (min_heap == 0 && counts.contains(&1)).then_some(0);
    chain(empty, counts).map(|count| Question::new(claim, words, settings, count)).collect()
}

impl Question {
    fn new(
        claim: &Claim,
        words: &[Word],
        settings: &Settings,
        count: u32,
    ) -> Result<Question, String> {
        let mut terms = Terms::default();
        let gaps = (0..count).map(|_| terms.variable(true)).collect_vec();
        let heap = |place| terms.sum(1, gaps[place..].iter().map(|&gap| (gap, 1)));
        let heaps = (0..gaps.len()).map(heap).collect_vec();
        let largest = heaps.first().copied().unwrap_or(Term::ZERO);
        let min_heap = terms.constant((*range(settings, "heap", 1..=1).start()).into());
        let mut is_reached = terms.at_most(min_heap, largest);
        let mut vocabulary = Vocabulary { settings, largest, lookups: Lookups::new() };
        let mut failures = Vec::new();
        for node in chain(&claim.assumptions, [&claim.statement]) {
            let is_assumed = std::mem::replace(&mut is_reached, Term::FALSE);
            if is_assumed == Term::FALSE {
                break;
            }
            let mut refusal = None;
            let mut word = |terms: &mut Terms, index: usize, arguments: &[Symbolic]| {
                let value = vocabulary.word(terms, words[index].name, arguments);
                value.map_err(|cause| refusal = Some(cause)).ok()
            };
            let mut unfolder = Unfolder::new(&claim.program, &mut terms, &mut word);
            unfolder.subject = Some(numbers(&heaps));
            let truth = unfolder.unfold(node);
            let Unfolder { hazards, calls, .. } = unfolder;
            let truth = truth.map_err(|Unfit { span, cause }| {
                format!("`{}` {}", claim.program.quote(span), refusal.unwrap_or(cause))
            })?;
            let truth = truth.term().ok_or("the claim is not a boolean")?;
            let mut errors = Vec::new();
            for scope in hazards {
                errors.push(terms.guard(&scope).ok_or(VARYING_LOOP)?);
            }
            for call in calls {
                let is_called = terms.guard(&call.scope).ok_or(VARYING_LOOP)?;
                for heap in summands(&mut terms, &call.arguments)? {
                    let is_negative = terms.less(heap, Term::ZERO);
                    errors.push(terms.all([is_called, is_negative]));
                }
            }
            if std::ptr::eq(node, &claim.statement) {
                errors.push(terms.not(truth));
            }
            let fails = terms.any(errors);
            failures.push(terms.all([is_assumed, fails]));
            is_reached = terms.all([is_assumed, truth]);
        }
        let (failure, lookups) = (terms.any(failures), vocabulary.lookups);
        if terms.has_overflowed() || lookups.len() > MOST_LOOKUPS {
            return Err("the claim is too long to write out".into());
        }
        Ok(Question { terms, gaps, lookups, failure })
    }

    pub fn heaps(&self) -> usize {
        self.gaps.len()
    }

    pub fn readings(&self) -> impl Iterator<Item = Reading> {
        self.lookups.keys().map(|&(reading, _)| reading)
    }

    /// From the gaps, it tells whether the claim may fail. There is a table if anything is read.
    pub fn judge(&self, table: Option<&Table>) -> impl FnMut(&[i64]) -> Result<bool, Overflow> {
        let variables = chain(&self.gaps, self.lookups.values()).copied().collect_vec();
        let kernel = |term| Kernel::new(&self.terms, &variables, &[term]);
        let lookups = self.lookups.keys().map(|&(reading, heap)| (reading, kernel(heap)));
        let (mut lookups, mut failure) = (lookups.collect_vec(), kernel(self.failure));
        let mut inputs = vec![0; variables.len()];
        move |gaps| {
            inputs[..gaps.len()].copy_from_slice(gaps);
            for (place, (reading, heap)) in (gaps.len()..).zip(&mut lookups) {
                let heap = heap.at(&inputs)?.sum();
                inputs[place] = table.expect("what is read has a table").at(*reading, heap);
            }
            Ok(failure.at(&inputs)?.any(|fails| fails != 0))
        }
    }
}

struct Vocabulary<'a> {
    settings: &'a Settings,
    largest: Term,
    lookups: Lookups,
}

impl Vocabulary<'_> {
    /// `Err` follows the quoted call.
    fn word(
        &mut self,
        terms: &mut Terms,
        name: &str,
        arguments: &[Symbolic],
    ) -> Result<Symbolic, &'static str> {
        let rule = self.settings.rules.get(name).ok_or("is not set");
        Ok(match name {
            "heap" | "size" => Symbolic::Number(self.largest),
            "code" => Symbolic::text(rule?.chars().map(|letter| terms.constant(letter as i64))),
            "take" => {
                let amounts = rule?.split(',').flat_map(str::parse);
                numbers(&amounts.map(|amount| terms.constant(amount)).collect_vec())
            }
            "nim_value" => Symbolic::Number(self.nim_value(terms, arguments)?),
            "outcome" => {
                let value = self.nim_value(terms, arguments)?;
                outcome(terms, value)
            }
            "tame" => Symbolic::Truth(self.misere(terms, Reading::Tame, arguments)?),
            "misere_value" | "misere_outcome" | "is_p" => {
                let value = self.misere(terms, Reading::MisereValue, arguments)?;
                match name {
                    "misere_value" => Symbolic::Number(value),
                    "is_p" => Symbolic::Truth(terms.equal(value, Term::ZERO)),
                    _ => outcome(terms, value),
                }
            }
            _ => {
                return Err("is not read by the method of periods, which takes `nim_value` and \
                            `outcome`, and `misere_value`, `misere_outcome` and `tame` of one heap");
            }
        })
    }

    fn nim_value(&mut self, terms: &mut Terms, parts: &[Symbolic]) -> Result<Term, &'static str> {
        let mut sum = Term::ZERO;
        for heap in summands(terms, parts)? {
            let value = match self.settings.rules.is_empty() {
                true => heap,
                false => self.look_up(terms, Reading::NimValue, heap),
            };
            sum = terms.apply(Operation::Xor, sum, value);
        }
        Ok(sum)
    }

    fn misere(
        &mut self,
        terms: &mut Terms,
        reading: Reading,
        parts: &[Symbolic],
    ) -> Result<Term, &'static str> {
        let rules = &self.settings.rules;
        let splits = rules.get("code").is_some_and(|code| code.contains(['4', '5', '6', '7']));
        match summands(terms, parts)?.into_iter().at_most_one() {
            Ok(heap) if !splits && !rules.is_empty() => {
                Ok(self.look_up(terms, reading, heap.unwrap_or(Term::ZERO)))
            }
            _ => Err("is about misère play, which a period settles only for one heap, under a \
                      `take` or a `code` that never splits it"),
        }
    }

    fn look_up(&mut self, terms: &mut Terms, reading: Reading, heap: Term) -> Term {
        *self.lookups.entry((reading, heap)).or_insert_with(|| terms.variable(true))
    }
}

/// The heaps of a sum of positions, with 0 for one that is left out.
fn summands(terms: &mut Terms, positions: &[Symbolic]) -> Result<Vec<Term>, &'static str> {
    let mut heaps = Vec::new();
    for position in positions {
        for run in position.runs().ok_or("has a heap of Nim in its sum")? {
            let cause = "needs a fixed number of heaps, each a whole number";
            let (is_there, heap) = run.guard(terms).zip(run.item.term()).ok_or(cause)?;
            heaps.push(terms.choose(is_there, heap, Term::ZERO));
        }
    }
    Ok(heaps)
}

fn numbers(terms: &[Term]) -> Symbolic {
    Symbolic::sequence(terms.iter().copied().map(Symbolic::Number))
}

fn outcome(terms: &mut Terms, value: Term) -> Symbolic {
    let [p, n] = ['P', 'N'].map(|letter| terms.constant(letter as i64));
    let is_p = terms.equal(value, Term::ZERO);
    Symbolic::text([terms.choose(is_p, p, n)])
}
