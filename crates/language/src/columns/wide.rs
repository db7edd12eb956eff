//! The value of an expression for each object of a batch, and what comparisons do to such values.

use std::rc::Rc;

use super::items::{aligned, masked, places};
use super::ratio::Ratio;
use super::texts::Texts;
use super::{Column, Packed};
use crate::operators::Comparison;
use crate::{Truth, Value, extent};

/// Longer sequences are left to the ordinary evaluator.
pub const MOST_ITEMS: usize = 1_024;

/// A packed sequence has at most so many.
const PACKED_ITEMS: usize = 63;

/// Each item comes with the mask of the objects whose sequence has it.
pub type Items = Rc<Vec<(Wide, Column)>>;

#[derive(Clone)]
pub enum Wide {
    Same(Value),
    Truths(Column),
    Numbers(Ratio),
    Texts(Texts),
    Nimbers(Column),
    Sequences(Items),
    Packed(Packed),
}

impl Wide {
    pub fn integers(column: Column) -> Wide {
        match column {
            Column::Same(value) => Wide::Same(Value::integer(value)),
            column => Wide::Numbers(column.into()),
        }
    }

    /// It is `Same` if the mask is, so that the ordinary operators take over.
    pub fn mask(mask: Column) -> Wide {
        match mask {
            Column::Same(truth) => Wide::Same(Value::truth(truth == 1)),
            mask => Wide::Truths(mask),
        }
    }

    pub fn sequence(items: impl IntoIterator<Item = Wide>) -> Wide {
        Wide::guarded(items.into_iter().map(|item| (item, Column::ALL)).collect())
    }

    /// It is `Same` if nothing in it varies, so that words can take it.
    pub fn guarded(items: Vec<(Wide, Column)>) -> Wide {
        let sure =
            |(item, present): &(Wide, Column)| item.same().filter(|_| present.is_all()).cloned();
        match items.iter().map(sure).collect::<Option<Vec<_>>>() {
            Some(values) => Wide::Same(Value::Sequence(values.into())),
            None => Wide::Sequences(items.into()),
        }
    }

    pub fn same(&self) -> Option<&Value> {
        if let Wide::Same(value) = self { Some(value) } else { None }
    }

    /// The most items that it holds for any one object, at every depth.
    pub fn inside(&self) -> usize {
        match self {
            Wide::Same(value) => extent::inside(value),
            Wide::Sequences(items) => items.iter().map(|(item, _)| 1 + item.inside()).sum(),
            Wide::Packed(_) => PACKED_ITEMS,
            Wide::Truths(_) | Wide::Numbers(_) | Wide::Texts(_) | Wide::Nimbers(_) => 0,
        }
    }

    pub fn truths(&self) -> Option<Column> {
        match self {
            Wide::Truths(mask) => Some(mask.clone()),
            Wide::Same(Value::Truth(Truth::True)) => Some(Column::ALL),
            Wide::Same(Value::Truth(Truth::False)) => Some(Column::NONE),
            _ => None,
        }
    }

    pub fn numbers(&self) -> Option<Ratio> {
        match self {
            Wide::Numbers(ratio) => Some(ratio.clone()),
            Wide::Same(Value::Number(number)) => Ratio::same(number),
            _ => None,
        }
    }

    /// The counters of `nim(n)`.
    pub fn nimbers(&self) -> Option<Column> {
        match self {
            Wide::Nimbers(counters) => Some(counters.clone()),
            Wide::Same(Value::Nimber(counters)) => Column::same((*counters).try_into().ok()?),
            _ => None,
        }
    }

    /// Numbers, or booleans as 0 and 1.
    pub fn counted(&self) -> Option<Ratio> {
        self.numbers().or_else(|| self.truths().map(Ratio::from))
    }

    pub fn items(&self) -> Option<Items> {
        match self {
            Wide::Sequences(items) => Some(items.clone()),
            Wide::Packed(packed) => Some(packed.items()),
            Wide::Texts(texts) => texts.letters(),
            Wide::Same(value) => {
                let items = value.items().ok().filter(|items| items.len() <= MOST_ITEMS)?;
                let sure = |item: &Value| (Wide::Same(item.clone()), Column::ALL);
                Some(Rc::new(items.iter().map(sure).collect()))
            }
            _ => None,
        }
    }

    /// The same, but not the letters of a text.
    pub(crate) fn sequence_items(&self) -> Option<Items> {
        if self.texts().is_some() { None } else { self.items() }
    }

    /// Whether the two are known to be equal, without a look at their columns.
    pub(crate) fn is(&self, other: &Wide) -> bool {
        match (self, other) {
            (Wide::Same(Value::Subject), Wide::Same(Value::Subject)) => true,
            (Wide::Same(Value::Number(a)), Wide::Same(Value::Number(b))) => a == b,
            (Wide::Numbers(a), Wide::Numbers(b)) => {
                a.denominator == b.denominator && a.numerators.is(&b.numerators)
            }
            (Wide::Sequences(a), Wide::Sequences(b)) => Rc::ptr_eq(a, b),
            (Wide::Packed(a), Wide::Packed(b)) => a == b,
            _ => false,
        }
    }

    /// Whether two sequences are known to have the same items, in the same or the opposite order.
    pub fn is_or_mirrors(&self, other: &Wide) -> bool {
        let (Wide::Sequences(own), Wide::Sequences(others)) = (self, other) else {
            return self.is(other);
        };
        let is = |(a, b): (&(Wide, Column), &(Wide, Column))| a.0.is(&b.0) && a.1.is(&b.1);
        own.len() == others.len()
            && (own.iter().zip(others.iter()).all(is)
                || own.iter().rev().zip(others.iter()).all(is))
    }

    /// This for the objects in the mask, and `otherwise` for the rest.
    pub(crate) fn choose(&self, mask: &Column, otherwise: &Wide) -> Option<Wide> {
        if let Column::Same(truth) = mask {
            return Some(if *truth == 1 { self } else { otherwise }.clone());
        }
        if let Some((then, otherwise)) = self.numbers().zip(otherwise.numbers()) {
            return then.combine(&otherwise, |a, b| Some(mask.choose(a, b))).map(Wide::Numbers);
        }
        if let Some((then, otherwise)) = self.truths().zip(otherwise.truths()) {
            return Some(Wide::mask(mask.choose(&then, &otherwise)));
        }
        if let Some((then, otherwise)) = self.texts().zip(otherwise.texts()) {
            return then.choose(mask, &otherwise);
        }
        if let (Wide::Packed(then), Wide::Packed(otherwise)) = (self, otherwise) {
            return Some(Wide::Packed(then.choose(mask, otherwise)));
        }
        let then = self.sequence_items()?;
        let otherwise = otherwise.sequence_items()?;
        let mut items = Vec::new();
        for ((a, has_a), (b, has_b)) in then.iter().zip(otherwise.iter()) {
            items.push((a.choose(mask, b)?, mask.choose(has_a, has_b)));
        }
        let paired = items.len();
        items.extend(masked(&then[paired..], mask));
        items.extend(masked(&otherwise[paired..], &mask.not()));
        Some(Wide::guarded(items))
    }

    /// The items of a sequence that is equally long for all objects.
    pub fn even_items(&self) -> Option<Vec<Wide>> {
        self.items()?.iter().map(|(item, present)| present.is_all().then(|| item.clone())).collect()
    }

    pub fn compare(&self, operator: Comparison, other: &Wide) -> Option<Column> {
        if let (Wide::Same(left), Wide::Same(right)) = (self, other) {
            return Wide::Same(Value::Truth(operator.apply(left, right).ok()?)).truths();
        }
        if let Some((left, right)) = self.counted().zip(other.counted()) {
            let (left, right, _) = left.aligned(&right)?;
            return Some(match operator {
                Comparison::Equal => left.equal(&right),
                Comparison::NotEqual => left.equal(&right).not(),
                Comparison::Less => left.less(&right),
                Comparison::AtMost => left.at_most(&right),
                Comparison::Greater => right.less(&left),
                Comparison::AtLeast => right.at_most(&left),
                Comparison::In | Comparison::NotIn => return None,
            });
        }
        if let Some((left, right)) = self.texts().zip(other.texts()) {
            return left.compare(operator, &right);
        }
        Some(match operator {
            Comparison::Equal => self.equal_items(other)?,
            Comparison::NotEqual => self.equal_items(other)?.not(),
            Comparison::Less => self.less_items(other)?,
            Comparison::AtMost => other.less_items(self)?.not(),
            Comparison::Greater => other.less_items(self)?,
            Comparison::AtLeast => self.less_items(other)?.not(),
            Comparison::In => self.is_in(other)?,
            Comparison::NotIn => self.is_in(other)?.not(),
        })
    }

    fn equal_items(&self, other: &Wide) -> Option<Column> {
        if let (Wide::Packed(left), Wide::Packed(right)) = (self, other) {
            return Some(left.equal(right));
        }
        let left = aligned(self.sequence_items()?)?;
        let right = aligned(other.sequence_items()?)?;
        let as_long = places(&left)?.1.equal(&places(&right)?.1);
        left.iter().zip(right.iter()).try_fold(as_long, |all, ((a, present), (b, _))| {
            Some(all.and(&a.compare(Comparison::Equal, b)?.or(&present.not())))
        })
    }

    fn less_items(&self, other: &Wide) -> Option<Column> {
        let left = aligned(self.sequence_items()?)?;
        let right = aligned(other.sequence_items()?)?;
        let mut is_less = places(&left)?.1.less(&places(&right)?.1);
        for ((a, has_a), (b, has_b)) in left.iter().zip(right.iter()).rev() {
            let differ = has_a.and(has_b).without(&a.compare(Comparison::Equal, b)?);
            is_less = differ.choose(&a.compare(Comparison::Less, b)?, &is_less);
        }
        Some(is_less)
    }

    fn is_in(&self, collection: &Wide) -> Option<Column> {
        collection.sequence_items()?.iter().try_fold(Column::NONE, |found, (item, present)| {
            Some(found.or(&self.compare(Comparison::Equal, item)?.and(present)))
        })
    }
}
