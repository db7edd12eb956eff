//! What guesses may read: the object, the rules that vary, and what `--using` offers.

use gainsay_language::{Reads, Type, Value};
use itertools::{Itertools, chain};

use super::census::Example;
use super::features::{Constants, Term};
use super::phrase::Phrase;
use super::reader::Reader;
use crate::conjecture::Conjecture;

/// A text with no more values is a label, whose letters mean nothing.
const MOST_LABELS: usize = 12;
const MOST_LETTERS: usize = 6;

pub struct Roots {
    phrases: Vec<Phrase>,
    /// The whole numbers in the target and the rules.
    numbers: Vec<u32>,
    /// Whether the target needs nothing but them, so that a guess could merely restate it.
    pub give_the_target: bool,
    pub notes: Vec<String>,
}

impl Roots {
    pub fn new(reader: &Reader, target: &Phrase, using: &[Phrase]) -> Roots {
        let first = &reader.rulesets[0];
        let mut using = using.to_vec();
        let mut notes = Vec::new();
        let is_in_target = |offer: &Phrase| target.squeezed().contains(&offer.squeezed());
        if needs_solver(first, target, &[])
            && !needs_solver(first, target, &using)
            && let Some(place) = using.iter().rposition(is_in_target)
        {
            let offer = using.remove(place);
            notes.push(format!("`{offer}` is not used, since it would only restate the target"));
        }
        let rules = first.domain.spec().rules.iter().map(|rule| &*rule.name);
        let varies = |name: &&str| {
            !reader.rulesets.iter().map(|each| each.settings.rules.get(*name)).all_equal()
        };
        let names = chain(words_of_object(first), rules.filter(varies));
        let texts = chain([&target.text], first.settings.rules.values());
        let numbers = texts.flat_map(|text| tokens(text)).filter_map(|token| token.parse().ok());
        Roots {
            numbers: numbers.filter(|_| reader.rulesets.len() == 1).collect(),
            give_the_target: !needs_solver(first, target, &using),
            phrases: chain(names.map(Phrase::tight), using).collect(),
            notes,
        }
    }

    /// The terms that features start from, and the constants that they may have.
    pub fn terms(
        &self,
        reader: &Reader,
        examples: &[&Example],
        largest_size: u32,
    ) -> (Vec<Term>, Constants) {
        let phrases = self.phrases.iter().collect_vec();
        let rows = reader.read(&phrases, examples, |_, _, value| {
            value.as_ref().map(texts_in).unwrap_or_default()
        });
        let mut terms = Vec::new();
        let mut letters = Vec::new();
        for (place, phrase) in self.phrases.iter().enumerate() {
            let Some(kind) = reader.type_of(phrase) else { continue };
            let texts = rows.iter().flat_map(|row| &row[place]).unique().cloned().collect_vec();
            let is_label = kind == Type::Text && texts.len() <= MOST_LABELS.min(examples.len() / 2);
            if is_label {
                terms.extend(texts.iter().map(|label| Term::has_label(phrase, label)));
            } else {
                letters.extend(texts.iter().flat_map(|text| text.chars()));
                terms.push(Term::root(phrase.clone(), kind));
            }
        }
        // A larger constant could be a trace of the bounds.
        let largest = (largest_size / 3).clamp(3, 12);
        let constants = Constants {
            numbers: chain(0..=largest, self.numbers.iter().copied()).unique().take(20).collect(),
            letters: letters.into_iter().unique().take(MOST_LETTERS).sorted().collect(),
        };
        (terms, constants)
    }
}

/// The words that only look at the object. Those that solve it take arguments or give proofs.
fn words_of_object(conjecture: &Conjecture) -> Vec<&'static str> {
    let words = conjecture.domain.words().into_iter();
    let plain = words.filter(|word| {
        word.parameters.is_empty() && matches!(word.reads, Reads::Subject | Reads::Object)
    });
    plain.map(|word| word.name).filter(|name| !defines(conjecture).contains(name)).collect()
}

fn defines(conjecture: &Conjecture) -> impl Iterator<Item = &str> {
    conjecture.statement.defines.iter().filter_map(|(name, _)| tokens(&name.value).next())
}

/// Whether the target has a solver's word, a define or a column outside of what is offered.
fn needs_solver(conjecture: &Conjecture, target: &Phrase, offers: &[Phrase]) -> bool {
    let spaced = |phrase: &Phrase| format!(" {} ", tokens(&phrase.text).join("  "));
    let rest = offers.iter().fold(spaced(target), |rest, offer| rest.replace(&spaced(offer), " "));
    let plain = words_of_object(conjecture);
    let words = conjecture.domain.words().into_iter().filter(|word| word.reads != Reads::Settings);
    let solving = words.map(|word| word.name).filter(|name| !plain.contains(name)).collect_vec();
    tokens(&rest).any(|name| {
        name == "given" || solving.contains(&name) || defines(conjecture).contains(&name)
    })
}

/// Names and whole numbers.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|token| !token.is_empty())
}

fn texts_in(value: &Value) -> Vec<String> {
    match value {
        Value::Text(text) => vec![text.to_string()],
        Value::Sequence(items) => items.iter().flat_map(texts_in).collect(),
        _ => Vec::new(),
    }
}
