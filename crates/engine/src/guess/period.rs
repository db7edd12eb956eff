//! The period of a target that depends on the size alone.

use gainsay_language::Arithmetic::{FloorOver, Minus, Modulo, Plus, Times};
use gainsay_language::{Expr, Form, Tail, Value, periodic_tail};
use gainsay_math::exact::Number;
use itertools::Itertools;

use super::census::Example;
use super::proposal::{Guess, Kind};
use super::target::Target;

/// From the size `from` on, the target grows by `step` with every `length` sizes.
#[derive(Clone, Debug, PartialEq)]
pub struct Period {
    /// The word for the size.
    pub size: Expr,
    pub from: u32,
    pub length: u32,
    pub step: Number,
}

/// It is drawn from the first half of the sizes.
pub fn period(target: &Target, size: Expr) -> Option<Guess> {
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
    let expr = period.formula(target.literals(&firsts[start..][..count])?, gap);
    Some(Guess { period: Some(period), ..Guess::new(Kind::Period, expr, count as u32 + 3) })
}

impl Period {
    /// Looks the value up among those of the first period, which are `gap` sizes apart.
    fn formula(&self, mut values: Vec<Expr>, gap: u32) -> Expr {
        let unless = |idle: bool, term: Expr, operator, number: u32| match idle {
            true => term,
            false => term.operate(operator, number),
        };
        let since = unless(self.from == 0, self.size.clone(), Minus, self.from);
        let place = unless(gap == 1, since.operate(Modulo, self.length), FloorOver, gap);
        let first = match values.len() {
            1 => values.remove(0),
            _ => Expr::from(Form::List(values)).item(place),
        };
        let periods = unless(self.length == 1, since, FloorOver, self.length);
        let growth = match self.step.abs() {
            Number::Small(1) => periods,
            step => Expr::from(Form::Number(step.clone()))
                .as_written(&step.to_string())
                .operate(Times, periods),
        };
        match self.step.cmp(&Number::ZERO) {
            std::cmp::Ordering::Less => first.operate(Minus, growth),
            std::cmp::Ordering::Equal => first,
            std::cmp::Ordering::Greater => first.operate(Plus, growth),
        }
    }

    /// Such as "period 12 from heap 71".
    pub fn summary(&self) -> String {
        let Period { size, from, length, step } = self;
        let growth = (*step != Number::ZERO).then(|| format!(", growing by {step}"));
        format!("period {length} from {size} {from}{}", growth.unwrap_or_default())
    }
}
