//! Linear formulas in a normal form, so that layout, names and the order of operands do not matter.

use std::collections::{BTreeMap, BTreeSet};

use dashu_ratio::RBig;

/// The non-zero coefficients of x0, x1, ..., and under None the constant.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Linear(BTreeMap<Option<usize>, RBig>);

impl Linear {
    pub fn variable(index: usize) -> Self {
        Self(BTreeMap::from([(Some(index), RBig::ONE)]))
    }

    pub fn constant(value: impl Into<RBig>) -> Self {
        Self(BTreeMap::from([(None, RBig::ONE)])).times(&value.into())
    }

    pub fn as_constant(&self) -> Option<RBig> {
        self.0.keys().all(Option::is_none).then(|| self.0.get(&None).cloned().unwrap_or_default())
    }

    pub fn times(&self, factor: &RBig) -> Self {
        Self::sum([Self(self.0.iter().map(|(&key, value)| (key, value * factor)).collect())])
    }

    pub fn sum(terms: impl IntoIterator<Item = Self>) -> Self {
        let mut total: BTreeMap<_, RBig> = BTreeMap::new();
        for (key, value) in terms.into_iter().flat_map(|term| term.0) {
            *total.entry(key).or_default() += value;
        }
        total.retain(|_, value| !value.is_zero());
        Self(total)
    }

    pub fn versus(&self, relation: Relation, other: &Self) -> Formula {
        Formula::Compare(Self::sum([self.clone(), other.times(&RBig::NEG_ONE)]), relation)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    Equal,
    AtLeast,
    Above,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Formula {
    /// With zero.
    Compare(Linear, Relation),
    Not(Box<Formula>),
    All(BTreeSet<Formula>),
    Any(BTreeSet<Formula>),
}

impl Formula {
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let open = |part| if let Self::All(inner) = part { inner } else { BTreeSet::from([part]) };
        Self::joined(parts.into_iter().flat_map(open).collect(), Self::All)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        let open = |part| if let Self::Any(inner) = part { inner } else { BTreeSet::from([part]) };
        Self::joined(parts.into_iter().flat_map(open).collect(), Self::Any)
    }

    pub fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }

    fn joined(mut parts: BTreeSet<Self>, join: fn(BTreeSet<Self>) -> Self) -> Self {
        if parts.len() == 1 { parts.pop_first().expect("one part") } else { join(parts) }
    }
}
