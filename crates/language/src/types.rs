//! The types that are checked before a sweep.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// Fits anywhere: the items of an empty sequence, or the parameters of a define before it is
    /// called.
    Any,
    Truth,
    /// A number that is never a fraction. Users are not told it apart, and any number fits where
    /// one is wanted, since that is checked when it is used.
    Whole,
    /// It may be a fraction.
    Number,
    /// A number that may be known only by an enclosure. An exact one fits where one is wanted.
    Real,
    Text,
    /// `nim(n)`, a part of a sum of games.
    Nimber,
    /// The value of a partizan game. A number fits where one is wanted.
    Game,
    Graph,
    Sequence(Arc<Type>),
    /// A sequence of fixed length whose items differ in type, such as a pair from `enumerate`. If
    /// they differ only as numbers and games do, it serves as a sequence of games too.
    Mixed(Arc<[Type]>),
}

impl Type {
    pub fn sequence(item: Type) -> Type {
        Type::Sequence(item.into())
    }

    /// The type of a sequence with exactly these items.
    pub fn of_items(items: Vec<Type>) -> Type {
        match Type::common(&items) {
            Some(common) if items.iter().all(|item| common.fits(item)) => Type::sequence(common),
            _ => Type::Mixed(items.into()),
        }
    }

    /// The type that all of them fit.
    pub fn common(types: &[Type]) -> Option<Type> {
        types.iter().try_fold(Type::Any, |common, found| common.join(found))
    }

    /// The type that both fit, if they are alike.
    pub fn join(&self, other: &Type) -> Option<Type> {
        Some(match (self, other) {
            (Type::Any, known) | (known, Type::Any) => known.clone(),
            (Type::Whole | Type::Number, wider @ (Type::Number | Type::Real | Type::Game))
            | (wider @ (Type::Number | Type::Real | Type::Game), Type::Whole | Type::Number) => {
                wider.clone()
            }
            (Type::Sequence(left), Type::Sequence(right)) => Type::sequence(left.join(right)?),
            (Type::Mixed(left), Type::Mixed(right)) if left.len() == right.len() => Type::Mixed(
                left.iter().zip(right.iter()).map(|(a, b)| a.join(b)).collect::<Option<_>>()?,
            ),
            (Type::Mixed(items), Type::Sequence(item))
            | (Type::Sequence(item), Type::Mixed(items)) => {
                Type::Mixed(items.iter().map(|mixed| mixed.join(item)).collect::<Option<_>>()?)
            }
            _ => return (self == other).then(|| self.clone()),
        })
    }

    /// Whether it will do where the other is wanted.
    pub fn fits(&self, wanted: &Type) -> bool {
        match (self, wanted) {
            (Type::Game | Type::Real, Type::Number | Type::Whole) => false,
            (Type::Sequence(item), Type::Sequence(wanted)) => item.fits(wanted),
            (Type::Sequence(item), Type::Mixed(wanted)) => wanted.iter().all(|one| item.fits(one)),
            (Type::Mixed(items), Type::Sequence(wanted)) => {
                items.iter().all(|one| one.fits(wanted))
            }
            (Type::Mixed(items), Type::Mixed(wanted)) if items.len() == wanted.len() => {
                items.iter().zip(wanted.iter()).all(|(item, wanted)| item.fits(wanted))
            }
            _ => self.join(wanted).is_some(),
        }
    }

    /// The type as users know it, in which every number may be a fraction.
    pub fn widened(&self) -> Type {
        match self {
            Type::Whole => Type::Number,
            Type::Sequence(item) => Type::sequence(item.widened()),
            Type::Mixed(items) => Type::Mixed(items.iter().map(Type::widened).collect()),
            _ => self.clone(),
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Type::Whole | Type::Number)
    }

    /// Whether any two of its values can be compared. Those of games cannot.
    pub fn is_totally_ordered(&self) -> bool {
        !self.has(&Type::Game)
    }

    /// The type without the places of its items, for what moves them.
    pub fn rearranged(&self) -> Type {
        match (self, self.item()) {
            (Type::Mixed(_), Some(item)) => Type::sequence(item),
            _ => self.clone(),
        }
    }

    /// What a loop over it gives.
    pub fn item(&self) -> Option<Type> {
        match self {
            Type::Any | Type::Text => Some(self.clone()),
            Type::Sequence(item) => Some((**item).clone()),
            Type::Mixed(items) => Type::common(items),
            _ => None,
        }
    }

    /// Whether it has at most `budget` parts. Defines can double a type at each line.
    pub fn is_within(&self, budget: &mut usize) -> bool {
        let Some(left) = budget.checked_sub(1) else { return false };
        *budget = left;
        match self {
            Type::Sequence(item) => item.is_within(budget),
            Type::Mixed(items) => items.iter().all(|item| item.is_within(budget)),
            _ => true,
        }
    }

    /// Whether it is a real, or holds one at any depth.
    pub fn has_real(&self) -> bool {
        self.has(&Type::Real)
    }

    fn has(&self, part: &Type) -> bool {
        match self {
            Type::Sequence(item) => item.has(part),
            Type::Mixed(items) => items.iter().any(|item| item.has(part)),
            _ => self == part,
        }
    }

    /// What one value of it is called, and what several are.
    fn names(&self) -> [String; 2] {
        let names = match self {
            Type::Any => ["a value", "values"],
            Type::Truth => ["a boolean", "booleans"],
            Type::Whole | Type::Number => ["a number", "numbers"],
            Type::Real => ["a real", "reals"],
            Type::Text => ["text", "texts"],
            Type::Nimber => ["a Nim heap", "Nim heaps"],
            Type::Game => ["a game", "games"],
            Type::Graph => ["a graph", "graphs"],
            Type::Sequence(item) => {
                let [_, items] = item.names();
                return [format!("a sequence of {items}"), format!("sequences of {items}")];
            }
            Type::Mixed(items) => {
                let items = items.iter().map(Type::to_string).collect_vec();
                let first = items[..items.len().min(8)].join(", ");
                return [format!("a mixed sequence ({first})"), format!("({})", items.join(", "))];
            }
        };
        names.map(String::from)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.names()[0])
    }
}

/// A type as other programs are told it. Whatever has no name of its own is text, as it is spelled.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TypeName {
    Number,
    Boolean,
    Text,
    Sequence,
    Game,
    Real,
}

impl TypeName {
    /// Whether a value of this type that is spelled so is a number.
    pub fn spells_number(self, spelling: &str) -> bool {
        match self {
            TypeName::Game => !spelling.contains(['{', '^', 'v', '*']),
            TypeName::Real => !spelling.contains(".."),
            _ => self == TypeName::Number,
        }
    }
}

impl From<&Type> for TypeName {
    fn from(kind: &Type) -> TypeName {
        match kind {
            Type::Whole | Type::Number => TypeName::Number,
            Type::Truth => TypeName::Boolean,
            Type::Game => TypeName::Game,
            Type::Real => TypeName::Real,
            // Texts within a sequence have no quotes, so its spelling could be misread.
            Type::Sequence(_) | Type::Mixed(_)
                if !kind.has(&Type::Text) && !kind.has(&Type::Graph) =>
            {
                TypeName::Sequence
            }
            _ => TypeName::Text,
        }
    }
}
