//! What guesses may read: the object, the rules that vary, and what `--using` offers.

use gainsay_language::{Expr, Form, Input, Reads, Type, Value, parse};
use gainsay_math::exact::Number;
use gainsay_math::order::Order;
use itertools::{Itertools, chain};

use super::census::Example;
use super::features::{Constants, Feature};
use super::reader::Reader;
use crate::conjecture::Conjecture;

/// A text with no more values is a label, whose letters mean nothing.
const MOST_LABELS: usize = 12;
const MOST_LETTERS: usize = 6;
/// A sequence that always has the same length, and no more than this, is a few named numbers.
const MOST_COORDINATES: usize = 6;

pub struct Roots {
    exprs: Vec<Expr>,
    /// The whole numbers in the target and the rules.
    numbers: Vec<u32>,
    /// Whether the target needs nothing but them, so that a guess could merely restate it.
    pub give_the_target: bool,
    /// The defines without parameters, each after its body.
    names: Vec<(Expr, Expr)>,
    pub notes: Vec<String>,
}

impl Roots {
    pub fn new(reader: &Reader, target: &Expr, mut using: Vec<Expr>) -> Roots {
        let first = &reader.rulesets[0];
        let mut notes = Vec::new();
        let is_in_target = |offer: &Expr| target.parts(&[]).contains(&offer);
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
        let in_target = target.parts(&[]).into_iter().filter_map(|part| match part.form {
            Form::Number(Number::Small(number)) => number.unsigned_abs().try_into().ok(),
            _ => None,
        });
        let spellings = first.settings.rules.values();
        let in_rules =
            spellings.flat_map(|rule| rule.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let numbers = chain(in_target, in_rules.filter_map(|piece| piece.parse().ok()));
        Roots {
            numbers: numbers.filter(|_| reader.rulesets.len() == 1).collect(),
            give_the_target: !needs_solver(first, target, &using),
            exprs: chain(names.map(Expr::name), using).collect(),
            names: plain_defines(first),
            notes,
        }
    }

    /// The user's own name for it, if there is one.
    fn named(&self, expr: &Expr) -> Expr {
        self.names.iter().find(|(body, _)| body == expr).map_or(expr, |(_, name)| name).clone()
    }

    /// The terms that features start from, and the constants that they may have.
    pub fn terms(
        &self,
        reader: &Reader,
        examples: &[&Example],
        largest_size: u32,
    ) -> (Vec<Feature>, Constants) {
        let exprs = self.exprs.iter().collect_vec();
        let rows = reader.read(&exprs, examples, |_, _, value| match value {
            Some(ref whole @ Value::Sequence(ref items)) => (texts_in(whole), items.len()),
            _ => (value.as_ref().map(texts_in).unwrap_or_default(), 0),
        });
        let mut terms = Vec::new();
        let mut letters = Vec::new();
        for (place, expr) in self.exprs.iter().enumerate() {
            let Some(kind) = reader.type_of(expr) else { continue };
            let texts = rows.iter().flat_map(|row| &row[place].0).unique().cloned().collect_vec();
            let length = rows.iter().map(|row| row[place].1).all_equal_value();
            if let Ok(length @ 2..=MOST_COORDINATES) = length
                && kind.item() == Some(Type::Number)
            {
                let coordinate = |at: i64| self.named(&expr.item(at));
                terms.extend(
                    (0..length as i64).map(|at| Feature::new(coordinate(at), 1, Type::Number)),
                );
            }
            let is_label = kind == Type::Text && texts.len() <= MOST_LABELS.min(examples.len() / 2);
            if is_label {
                terms.extend(texts.iter().map(|label| Feature::has_label(expr, label)));
            } else {
                letters.extend(texts.iter().flat_map(|text| text.chars()));
                terms.push(Feature::new(expr.clone(), 1, kind));
            }
        }
        // A larger constant could be a trace of the bounds.
        let largest = (largest_size / 3).clamp(3, 12);
        let constants = Constants {
            numbers: chain(0..=largest, self.numbers.iter().copied()).unique().take(20).collect(),
            letters: letters.into_iter().unique().take(MOST_LETTERS).ordered().collect(),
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
    plain.map(|word| word.name).filter(|name| !is_defined(conjecture, name)).collect()
}

pub fn plain_defines(conjecture: &Conjecture) -> Vec<(Expr, Expr)> {
    let own = conjecture.statement.defines.iter();
    let own = own.map(|(name, body)| (name.value.clone(), Input::from(&body.value)));
    let parsed = |(name, body): (String, Input)| {
        let name = parse(&name, 0).ok().filter(|name| matches!(name.form, Form::Name(_)))?;
        Some((body.tree(&mut Vec::new()).ok()?, name))
    };
    chain(own, conjecture.domain.defines(&conjecture.settings.rules)).filter_map(parsed).collect()
}

fn is_defined(conjecture: &Conjecture, name: &str) -> bool {
    let mut signatures =
        conjecture.statement.defines.iter().flat_map(|(key, _)| parse(&key.value, 0));
    signatures.any(|signature| signature.head() == Some(name))
}

/// Whether the target has a solver's word, a define or a column outside of what is offered.
fn needs_solver(conjecture: &Conjecture, target: &Expr, offers: &[Expr]) -> bool {
    let plain = words_of_object(conjecture);
    let words = conjecture.domain.words().into_iter().filter(|word| word.reads != Reads::Settings);
    let solving = words.map(|word| word.name).filter(|name| !plain.contains(name)).collect_vec();
    let solves = |name: &str| solving.contains(&name) || is_defined(conjecture, name);
    let mut rest = target.parts(offers).into_iter();
    rest.any(|part| matches!(part.form, Form::Given(_)) || part.head().is_some_and(solves))
}

fn texts_in(value: &Value) -> Vec<String> {
    match value {
        Value::Text(text) => vec![text.to_string()],
        Value::Graph(graph) => vec![String::from_utf8_lossy(graph.labels()).into()],
        Value::Sequence(items) => items.iter().flat_map(texts_in).collect(),
        _ => Vec::new(),
    }
}
