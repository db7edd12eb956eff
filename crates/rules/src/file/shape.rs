//! The type of a game's positions, in a form that threads can share.

use gainsay_language::Type;

#[derive(Clone, PartialEq)]
pub enum Shape {
    Truth,
    Number,
    Text,
    Sequence(Box<Shape>),
    /// So many items, each of its own shape.
    Mixed(Vec<Shape>),
}

impl Shape {
    /// `None` if no position can have this type.
    pub fn of(kind: &Type) -> Option<Shape> {
        Some(match kind {
            Type::Truth => Shape::Truth,
            Type::Any | Type::Number => Shape::Number,
            Type::Text => Shape::Text,
            Type::Sequence(item) => Shape::Sequence(Shape::of(item)?.into()),
            Type::Mixed(items) => Shape::Mixed(items.iter().map(Shape::of).collect::<Option<_>>()?),
            _ => return None,
        })
    }

    pub fn to_type(&self) -> Type {
        match self {
            Shape::Truth => Type::Truth,
            Shape::Number => Type::Number,
            Shape::Text => Type::Text,
            Shape::Sequence(item) => Type::sequence(item.to_type()),
            Shape::Mixed(items) => Type::Mixed(items.iter().map(Shape::to_type).collect()),
        }
    }
}
