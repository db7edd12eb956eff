//! The period of a target that depends on the size alone.

use gainsay_language::{Tail, Value, periodic_tail};
use gainsay_math::exact::Number;
use itertools::Itertools;

use super::census::Example;
use super::phrase::Phrase;
use super::proposal::{Guess, Kind};
use super::target::Target;

/// From the size `from` on, the target grows by `step` with every `length` sizes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Period {
    /// The word for the size.
    pub size: Phrase,
    pub from: u32,
    pub length: u32,
    pub step: Number,
}

/// It is drawn from the first half of the sizes.
pub fn period(target: &Target, size: Phrase) -> Option<Guess> {
    let examples = target.census.within_bounds();
    let sizes = examples.chunk_by(|a, b| a.size == b.size);
    let agreed = |alike: &[Example]| alike.iter().map(|it| it.value).all_equal();
    let firsts: Vec<&Example> =
        sizes.map(|it| agreed(it).then_some(&it[0])).collect::<Option<_>>()?;
    let mut gaps = firsts.iter().tuple_windows().map(|(a, b)| b.size - a.size);
    let gap = gaps.all_equal_value().ok()?;
    let firsts = &firsts[..firsts.len() / 2];

    let values = firsts.iter().map(|example| Value::integer(example.value)).collect_vec();
    let mut tail = periodic_tail(&values);
    let mut step = Number::ZERO;
    if tail.period == 0 && target.is_number() {
        let rise = |a: &Example, b: &Example| target.number(b).minus(target.number(a)).ok();
        let rises = firsts.iter().tuple_windows().map(|(a, b)| rise(a, b).map(Value::Number));
        tail = periodic_tail(&rises.collect::<Option<Vec<_>>>()?);
        step = rise(firsts.get(tail.start)?, firsts.get(tail.start + tail.period)?)?;
    }
    let Tail { start, period: count @ 1.. } = tail else { return None };
    let period = Period { size, from: firsts[start].size, length: count as u32 * gap, step };
    let literal = |example: &&Example| target.literal(target.census.spelling(example));
    let phrase = period.formula(&firsts[start..][..count].iter().map(literal).collect_vec(), gap);
    Some(Guess { period: Some(period), ..Guess::new(Kind::Period, phrase, count as u32 + 3) })
}

impl Period {
    /// Looks the value up among those of the first period, which are `gap` sizes apart.
    fn formula(&self, values: &[Phrase], gap: u32) -> Phrase {
        let unless = |idle: bool, term: Phrase, operator, number: u32| match idle {
            true => term,
            false => term.infix(operator, &Phrase::tight(number)),
        };
        let since = unless(self.from == 0, self.size.clone(), "-", self.from);
        let place = unless(gap == 1, since.infix("%", &Phrase::tight(self.length)), "//", gap);
        let first = match values {
            [only] => only.clone(),
            _ => Phrase::tight(format!("[{}][{place}]", values.iter().format(", "))),
        };
        let periods = unless(self.length == 1, since, "//", self.length);
        let step = Phrase::written(&self.step.abs().to_string());
        let growth = if step.text == "1" { periods } else { step.infix("*", &periods) };
        match self.step.cmp(&Number::ZERO) {
            std::cmp::Ordering::Less => first.infix("-", &growth),
            std::cmp::Ordering::Equal => first,
            std::cmp::Ordering::Greater => first.infix("+", &growth),
        }
    }

    /// Such as "period 12 from heap 71".
    pub fn summary(&self) -> String {
        let Period { size, from, length, step } = self;
        let growth = (*step != Number::ZERO).then(|| format!(", growing by {step}"));
        format!("period {length} from {size} {from}{}", growth.unwrap_or_default())
    }
}
