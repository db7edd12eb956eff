//! Linear formulas in a normal form, so that layout, names and the order of operands do not matter.

use dashu_ratio::RBig;
use gainsay_math::order::Order;
use itertools::Itertools;

/// The non-zero coefficients in order: under None the constant, and then those of x0, x1, ...
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Linear(Vec<(Option<usize>, RBig)>);

impl Linear {
    pub fn variable(index: usize) -> Self {
        Self(vec![(Some(index), RBig::ONE)])
    }

    pub fn constant(value: impl Into<RBig>) -> Self {
        Self(vec![(None, RBig::ONE)]).times(&value.into())
    }

    pub fn as_constant(&self) -> Option<RBig> {
        match &self.0[..] {
            [] => Some(RBig::ZERO),
            [(None, value)] => Some(value.clone()),
            _ => None,
        }
    }

    pub fn times(&self, factor: &RBig) -> Self {
        Self::sum(vec![Self(self.0.iter().map(|(key, value)| (*key, value * factor)).collect())])
    }

    pub fn sum(terms: Vec<Self>) -> Self {
        let mut total: Vec<(_, RBig)> = Vec::new();
        for (key, value) in terms.into_iter().flat_map(|term| term.0) {
            match total.binary_search_by_key(&key, |known| known.0) {
                Ok(place) => total[place].1 += value,
                Err(place) => total.insert(place, (key, value)),
            }
        }
        total.retain(|(_, value)| !value.is_zero());
        Self(total)
    }

    pub fn versus(&self, relation: Relation, other: &Self) -> Formula {
        Formula::Compare(Self::sum(vec![self.clone(), other.times(&RBig::NEG_ONE)]), relation)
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
    /// In order and distinct, and none is of the same junction.
    Joined(Junction, Vec<Formula>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Junction {
    All,
    Any,
}

impl Formula {
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(Junction::All, parts.into_iter().collect())
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(Junction::Any, parts.into_iter().collect())
    }

    pub fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }

    fn joined(junction: Junction, parts: Vec<Self>) -> Self {
        let open = |part| match part {
            Self::Joined(same, inner) if same == junction => inner,
            other => vec![other],
        };
        let mut parts = parts.into_iter().flat_map(open).ordered().dedup().collect_vec();
        if parts.len() == 1 { parts.remove(0) } else { Self::Joined(junction, parts) }
    }
}
