//! Values that are looked up in a short list, which is how a column holds texts.

use std::rc::Rc;

use super::wide::Items;
use super::{Column, Wide};
use crate::operators::Comparison;
use crate::{Eval, Truth, Value};

#[derive(Clone)]
pub struct Texts {
    texts: Rc<[Value]>,
    pub(super) places: Column,
}

impl Wide {
    /// For each object, the value at its place in a list of texts, truths or small whole numbers.
    pub fn looked_up(values: Vec<Value>, places: &Column) -> Option<Wide> {
        if let Column::Same(place) = places {
            return values.get(*place as usize).cloned().map(Wide::Same);
        }
        let small = |value: &Value| match value {
            Value::Truth(truth) => truth.known().ok().map(i32::from),
            _ => Column::same(value.whole().ok()?).map(|column| column.at(0)),
        };
        let column =
            || Some(places.through(&values.iter().map(small).collect::<Option<Vec<_>>>()?));
        match values.first()? {
            Value::Text(_) => {
                Some(Wide::Texts(Texts { texts: values.into(), places: places.clone() }))
            }
            Value::Truth(_) => column().map(Wide::mask),
            _ => column().map(Wide::integers),
        }
    }

    pub(super) fn texts(&self) -> Option<Texts> {
        match self {
            Wide::Texts(texts) => Some(texts.clone()),
            Wide::Same(text @ Value::Text(_)) => {
                Some(Texts { texts: [text.clone()].into(), places: Column::Same(0) })
            }
            _ => None,
        }
    }
}

impl Texts {
    pub(super) fn at(&self, place: usize) -> Value {
        self.texts[self.places.at(place) as usize].clone()
    }

    pub(crate) fn map(&self, function: impl Fn(&Value) -> Eval<Value>) -> Option<Wide> {
        let values = self.texts.iter().map(|text| function(text).ok()).collect::<Option<_>>()?;
        Wide::looked_up(values, &self.places)
    }

    pub(super) fn choose(&self, mask: &Column, otherwise: &Texts) -> Option<Wide> {
        let later = otherwise.places.plus(&Column::same(self.texts.len() as i64)?)?;
        let texts = [&self.texts[..], &otherwise.texts[..]].concat();
        Wide::looked_up(texts, &mask.choose(&self.places, &later))
    }

    pub(super) fn compare(&self, operator: Comparison, other: &Texts) -> Option<Column> {
        let holds = |own: i64, others: i64| {
            let left = self.texts.get(usize::try_from(own).ok()?)?;
            let right = other.texts.get(usize::try_from(others).ok()?)?;
            Some((operator.apply(left, right).ok()? == Truth::True).into())
        };
        let (results, missing) = self.places.partial(&other.places, holds);
        missing.is_empty().then_some(results)
    }

    pub(super) fn letters(&self) -> Option<Items> {
        let spelled =
            self.texts.iter().map(|text| text.items().ok()).collect::<Option<Vec<_>>>()?;
        let lengths: Vec<_> = spelled.iter().map(|letters| letters.len() as i32).collect();
        let length = self.places.through(&lengths);
        let letter = |place: i32| {
            let letters = spelled.iter().map(|letters| letters.get(place as usize).cloned());
            let letters = letters.map(|letter| letter.unwrap_or_else(|| Value::text("")));
            let present = Column::Same(place).less(&length);
            Some((Wide::looked_up(letters.collect(), &self.places)?, present))
        };
        (0..*lengths.iter().max()?).map(letter).collect::<Option<_>>().map(Rc::new)
    }
}
