//! Arithmetic and the built-in functions, for operands of which some vary.

use std::rc::Rc;

use super::Batch;
use super::sequences::{range, repeated};
use crate::Value;
use crate::columns::{Column, Items, MOST_ITEMS, Packed, Ratio, Wide, aligned, places};
use crate::functions::Function;
use crate::operators::{Arithmetic, Comparison};
use crate::symbolic::{Operation, common_divisor};

impl Batch<'_> {
    pub(super) fn arithmetic(
        &mut self,
        left: &Wide,
        operator: Arithmetic,
        right: &Wide,
        live: &Column,
    ) -> Option<Wide> {
        if let (Wide::Same(left), Wide::Same(right)) = (left, right) {
            return operator.apply(left, right).ok().map(Wide::Same);
        }
        match (operator, left.sequence_items(), right.sequence_items()) {
            (Arithmetic::Plus, Some(left), Some(right)) => {
                let fits = left.len() + right.len() <= MOST_ITEMS;
                return fits.then(|| Wide::Sequences([&left[..], &right[..]].concat().into()));
            }
            (Arithmetic::Times, Some(items), _) => {
                return repeated(&items, &right.numbers()?.whole()?, live);
            }
            (Arithmetic::Times, _, Some(items)) => {
                return repeated(&items, &left.numbers()?.whole()?, live);
            }
            _ => {}
        }
        let (left, right) = (left.numbers()?, right.numbers()?);
        Some(Wide::Numbers(match operator {
            Arithmetic::Plus => left.combine(&right, Column::plus)?,
            Arithmetic::Minus => left.combine(&right, Column::minus)?,
            Arithmetic::Times => left.times(&right)?,
            Arithmetic::Over => left.over(&right)?,
            Arithmetic::Power => {
                self.partial(left, right, live, |a, b| a.checked_pow(b.try_into().ok()?))?
            }
            Arithmetic::FloorOver if let Some(bits) = right.power_of_two() => {
                left.whole()?.shifted_down(bits).into()
            }
            Arithmetic::Modulo if let Some(bits) = right.power_of_two() => {
                left.whole()?.low_bits(bits).into()
            }
            Arithmetic::BitAnd => left.whole()?.bitwise(&right.whole()?, |a, b| a & b)?.into(),
            Arithmetic::BitOr => left.whole()?.bitwise(&right.whole()?, |a, b| a | b)?.into(),
            Arithmetic::FloorOver
            | Arithmetic::Modulo
            | Arithmetic::ShiftLeft
            | Arithmetic::ShiftRight => {
                self.partial(left, right, live, |a, b| operator.on_words(a, b))?
            }
        }))
    }

    fn partial(
        &mut self,
        left: Ratio,
        right: Ratio,
        live: &Column,
        function: impl Fn(i64, i64) -> Option<i64>,
    ) -> Option<Ratio> {
        let (results, missing) = left.whole()?.partial(&right.whole()?, function);
        self.give_up(&missing.and(live));
        Some(results.into())
    }

    pub(super) fn function(
        &mut self,
        function: Function,
        arguments: Vec<Wide>,
        live: &Column,
    ) -> Option<Wide> {
        let shared: Option<Vec<_>> = arguments.iter().map(|value| value.same().cloned()).collect();
        match (shared, function.generator()) {
            (Some(values), Some(generator)) => {
                let items = generator(&values).ok()?.take(MOST_ITEMS + 1);
                let items: Vec<_> = items.map(Result::ok).collect::<Option<_>>()?;
                (items.len() <= MOST_ITEMS).then(|| Wide::Same(Value::sequence(items)))
            }
            (Some(values), None) => function.apply(&values).ok().map(Wide::Same),
            (None, _) => self.in_columns(function, &arguments, live),
        }
    }

    /// The form of each function for arguments of which some vary.
    fn in_columns(
        &mut self,
        function: Function,
        arguments: &[Wide],
        live: &Column,
    ) -> Option<Wide> {
        use Function::*;
        // Those of one sequence, or two or more arguments in its place.
        let items = || match arguments {
            [collection] => collection.items(),
            _ => Wide::sequence(arguments.iter().cloned()).items(),
        };
        Some(match (function, arguments) {
            (Len, [Wide::Packed(packed)]) => Wide::integers(packed.measure(u64::count_ones)),
            (Sum, [Wide::Packed(packed)]) => Wide::integers(packed.measure(Packed::sum)),
            (Reversed, [Wide::Packed(packed)]) => Wide::Packed(packed.map(Packed::reversed)),
            (Len, _) => Wide::integers(length(&items()?)?),
            (Sum, _) => Wide::Numbers(sum_of(&items()?, Wide::counted)?),
            (Reversed, _) => Wide::Sequences(Rc::new(items()?.iter().rev().cloned().collect())),
            (All, _) => Wide::mask(some(&items()?, |item| Some(item.truths()?.not()))?.not()),
            (Any, _) => Wide::mask(some(&items()?, Wide::truths)?),
            (Min, _) => self.extreme(&items()?, live, -1)?,
            (Max, _) => self.extreme(&items()?, live, 1)?,
            (Mean, _) => Wide::Numbers(mean_of(&items()?, Wide::counted)?),
            (Variance, _) => variance(&items()?)?,
            (Gcd, _) => self.total(&items()?, live, Column::Same(0), common_divisor)?,
            (Lcm, _) => self.total(&items()?, live, Column::Same(1), common_multiple)?,
            (Xor, _) => xor(&items()?)?,
            (Mex, _) => mex(&items()?)?,
            (Sorted, _) => sorted(&items()?)?,
            (Distinct, _) => distinct(&items()?)?,
            (Enumerate, _) => enumerate(&items()?)?,
            (Zip, _) => zip(arguments)?,
            (Range, _) => range(arguments, live)?,
            (Index, [collection, sought]) => index(self, collection, sought, live)?,
            (Count, [collection, sought]) => count(&collection.sequence_items()?, sought)?,
            (First, [collection, default]) => first(&collection.items()?, default)?,
            (Abs, [number]) => abs(number.numbers()?),
            (Sign, [number]) => sign(&number.numbers()?.numerators)?,
            (Floor, [number]) => floor(self, number.numbers()?, live)?,
            (Ceil, [number]) => ceil(self, number.numbers()?, live)?,
            (_, [number]) if let Some(operation) = Operation::of(function) => {
                let is_defined = |n: i64| n >= 0 || function != Isqrt;
                let apply = |n, _| operation.apply(n, 0).filter(|_| is_defined(n));
                let results = self.partial(number.numbers()?, Column::NONE.into(), live, apply)?;
                if function == IsPrime {
                    Wide::mask(results.whole()?)
                } else {
                    Wide::Numbers(results)
                }
            }
            (Nim, [number]) => nim(self, &number.numbers()?.whole()?, live),
            _ => return None,
        })
    }

    /// Combines whole numbers by a slow function, for which `neutral` stands in for a missing item.
    fn total(
        &mut self,
        items: &Items,
        live: &Column,
        neutral: Column,
        combine: fn(i64, i64) -> i64,
    ) -> Option<Wide> {
        let total = items.iter().try_fold(neutral.clone().into(), |total, (item, present)| {
            let item = present.choose(&item.numbers()?.whole()?, &neutral);
            self.partial(total, item.into(), live, |a, b| Some(combine(a, b)))
        });
        total.map(Wide::Numbers)
    }

    /// The greatest item if `sign` is 1, and the least if it is -1.
    fn extreme(&mut self, items: &Items, live: &Column, sign: i32) -> Option<Wide> {
        let pick = if sign == 1 { Column::greatest } else { Column::least };
        let numbers = items.iter().map(|(item, _)| item.numbers()).collect::<Option<Vec<_>>>()?;
        let bound = numbers.iter().map(|item| item.numerators.bound()).max()?;
        // Every item is at least as good.
        let worst = Ratio::from(Column::Same(-sign * bound));
        let mut best = worst.clone();
        for (item, (_, present)) in numbers.iter().zip(items.iter()) {
            let item = item.combine(&worst, |item, worst| Some(present.choose(item, worst)))?;
            best = best.combine(&item, |best, item| Some(pick(best, item)))?;
        }
        if !items.iter().any(|(_, present)| present.is_all()) {
            // An empty sequence has no extreme.
            self.give_up(&items.iter().fold(live.clone(), |empty, item| empty.without(&item.1)));
        }
        Some(Wide::Numbers(best))
    }
}

fn abs(ratio: Ratio) -> Wide {
    Wide::Numbers(Ratio { numerators: ratio.numerators.abs(), ..ratio })
}

fn sign(numerators: &Column) -> Option<Wide> {
    Column::NONE.less(numerators).minus(&numerators.less(&Column::NONE)).map(Wide::integers)
}

fn floor(batch: &mut Batch, ratio: Ratio, live: &Column) -> Option<Wide> {
    let Ratio { numerators, denominator } = ratio;
    let denominator = Wide::Same(Value::integer(denominator));
    batch.arithmetic(&Wide::integers(numerators), Arithmetic::FloorOver, &denominator, live)
}

fn ceil(batch: &mut Batch, ratio: Ratio, live: &Column) -> Option<Wide> {
    let numerators = ratio.numerators.plus(&Column::Same(ratio.denominator - 1))?;
    floor(batch, Ratio { numerators, ..ratio }, live)
}

fn count(items: &Items, sought: &Wide) -> Option<Wide> {
    let step = |count: Column, (item, present): &(Wide, Column)| {
        count.plus(&item.compare(Comparison::Equal, sought)?.and(present))
    };
    items.iter().try_fold(Column::NONE, step).map(Wide::integers)
}

fn nim(batch: &mut Batch, counters: &Column, live: &Column) -> Wide {
    let is_negative = counters.less(&Column::NONE);
    batch.give_up(&is_negative.and(live));
    Wide::Nimbers(is_negative.choose(&Column::NONE, counters))
}

fn index(batch: &mut Batch, collection: &Wide, sought: &Wide, live: &Column) -> Option<Wide> {
    let mut place = Column::NONE;
    let mut is_missing = Column::ALL;
    for (item, present) in collection.sequence_items()?.iter() {
        let is_it = item.compare(Comparison::Equal, sought)?;
        is_missing = is_missing.without(&is_it.and(present));
        place = place.plus(&is_missing.and(present))?;
    }
    batch.give_up(&is_missing.and(live));
    Some(Wide::integers(place))
}

fn first(items: &Items, default: &Wide) -> Option<Wide> {
    items.iter().try_rfold(default.clone(), |later, (item, present)| item.choose(present, &later))
}

fn zip(arguments: &[Wide]) -> Option<Wide> {
    let lists = arguments.iter().map(|list| aligned(list.items()?)).collect::<Option<Vec<_>>>()?;
    let side_by_side = |place: usize| {
        let present = lists.iter().fold(Column::ALL, |all, list| all.and(&list[place].1));
        (Wide::sequence(lists.iter().map(|list| list[place].0.clone())), present)
    };
    Some(Wide::guarded((0..lists.iter().map(|list| list.len()).min()?).map(side_by_side).collect()))
}

fn enumerate(items: &Items) -> Option<Wide> {
    let pair = |(place, (item, present)): (Column, &(Wide, Column))| {
        (Wide::sequence([Wide::integers(place), item.clone()]), present.clone())
    };
    Some(Wide::guarded(places(items)?.0.into_iter().zip(items.iter()).map(pair).collect()))
}

fn variance(items: &Items) -> Option<Wide> {
    let squares = mean_of(items, |item| item.counted().and_then(|ratio| ratio.times(&ratio)))?;
    let centre = mean_of(items, Wide::counted)?;
    squares.combine(&centre.times(&centre)?, Column::minus).map(Wide::Numbers)
}

fn xor(items: &Items) -> Option<Wide> {
    let step = |total: Column, (item, present): &(Wide, Column)| {
        total.xor(&item.numbers()?.whole()?.times(present)?)
    };
    items.iter().try_fold(Column::NONE, step).map(Wide::integers)
}

fn sorted(items: &Items) -> Option<Wide> {
    let sorted = in_order(items)?.into_iter();
    Some(Wide::guarded(sorted.map(|(item, present)| (Wide::integers(item), present)).collect()))
}

fn distinct(items: &Items) -> Option<Wide> {
    let sorted = in_order(items)?;
    let if_new = |(place, (item, present)): (usize, &(Column, Column))| {
        let is_new = if place == 0 { Column::ALL } else { sorted[place - 1].0.less(item) };
        (Wide::integers(item.clone()), present.and(&is_new))
    };
    Some(Wide::guarded(sorted.iter().enumerate().map(if_new).collect()))
}

/// Gathers the items as bits, a window of values at a time.
fn mex(items: &Items) -> Option<Wide> {
    const WINDOW: i32 = 30;
    const FULL: i32 = (1 << WINDOW) - 1;
    let mut mex = Column::NONE;
    let mut start = 0;
    loop {
        let goes_on = mex.equal(&Column::Same(start));
        if goes_on.is_empty() {
            return Some(Wide::integers(mex));
        }
        let mut seen = Column::NONE;
        for (item, present) in items.iter() {
            let bit = item.numbers()?.whole()?.zip(present, FULL, move |item, present| {
                present.unbounded_shl(item.wrapping_sub(start) as u32) & FULL
            });
            seen = seen.zip(&bit, FULL, |a, b| a | b);
        }
        let run = seen.zip(&goes_on, WINDOW, |seen, goes_on| seen.trailing_ones() as i32 * goes_on);
        mex = mex.plus(&run)?;
        start += WINDOW;
    }
}

fn mean_of(items: &Items, term: impl Fn(&Wide) -> Option<Ratio>) -> Option<Ratio> {
    sum_of(items, term)?.over(&length(items)?.into())
}

fn length(items: &Items) -> Option<Column> {
    items.iter().try_fold(Column::NONE, |length, (_, present)| length.plus(present))
}

fn some(items: &Items, test: impl Fn(&Wide) -> Option<Column>) -> Option<Column> {
    items
        .iter()
        .try_fold(Column::NONE, |found, (item, present)| Some(found.or(&test(item)?.and(present))))
}

fn sum_of(items: &Items, term: impl Fn(&Wide) -> Option<Ratio>) -> Option<Ratio> {
    items.iter().try_fold(Ratio::from(Column::NONE), |total, (item, present)| {
        total.combine(&term(item)?.times(&present.clone().into())?, Column::plus)
    })
}

/// Whole numbers in ascending order with their masks, by a sorting network: Batcher's odd-even
/// merge, for any length.
fn in_order(items: &Items) -> Option<Vec<(Column, Column)>> {
    let mut columns =
        items.iter().map(|(item, _)| item.numbers()?.whole()).collect::<Option<Vec<_>>>()?;
    // Missing items sink to the end.
    let greatest = Column::Same(columns.iter().map(Column::bound).max().unwrap_or(0));
    for (column, (_, present)) in columns.iter_mut().zip(items.iter()) {
        *column = present.choose(column, &greatest);
    }
    let count = length(items)?;
    let length = columns.len();
    for level in 0..length.next_power_of_two().ilog2() {
        for gap in (0..=level).rev().map(|power| 1 << power) {
            let starts = (gap % (1 << level)..length).step_by(2 * gap);
            for (low, high) in
                starts.flat_map(|start| start..start + gap).map(|low| (low, low + gap))
            {
                if high < length && low >> (level + 1) == high >> (level + 1) {
                    let (a, b) = (&columns[low], &columns[high]);
                    (columns[low], columns[high]) = (a.least(b), a.greatest(b));
                }
            }
        }
    }
    Some((0..).zip(columns).map(|(place, item)| (item, Column::Same(place).less(&count))).collect())
}

fn common_multiple(a: i64, b: i64) -> i64 {
    (a * b).abs() / common_divisor(a, b).max(1)
}
