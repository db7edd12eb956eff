//! The tree of an expression. Runs of one operator are flat, so a long sum is not a deep tree.

use std::sync::Arc;

use gainsay_math::exact::Number;

use super::Span;
use super::operators::{Arithmetic, Comparison};

#[derive(Clone, Debug)]
pub struct Expr {
    pub form: Form,
    pub span: Span,
    pub(crate) origin: Origin,
}

/// It decides how an expression is printed.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    Parsed,
    /// By gainsay, for people to read.
    Built,
    /// It keeps this text, which binds so tightly.
    Written(Arc<str>, Level),
}

/// How tightly an expression binds, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Level {
    If,
    Or,
    And,
    Not,
    Comparison,
    BitOr,
    BitAnd,
    Shift,
    Sum,
    Product,
    Signed,
    Power,
    Atom,
}

impl Level {
    /// That of an operator, and the least of its right operand.
    pub(crate) fn of(operator: Arithmetic) -> [Level; 2] {
        use Arithmetic::*;
        match operator {
            BitOr => [Level::BitOr, Level::BitAnd],
            BitAnd => [Level::BitAnd, Level::Shift],
            ShiftLeft | ShiftRight => [Level::Shift, Level::Sum],
            Plus | Minus => [Level::Sum, Level::Product],
            Times | Over | FloorOver | Modulo => [Level::Product, Level::Signed],
            Power => [Level::Power, Level::Signed],
        }
    }
}

/// Wherever they stand, and however they were spelled.
impl PartialEq for Expr {
    fn eq(&self, other: &Expr) -> bool {
        self.form == other.form
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Truth(bool),
    Number(Number),
    Text(String),
    Name(String),
    Given(String),
    Call(String, Vec<Expr>),
    List(Vec<Expr>),
    Comprehension(Box<Expr>, Vec<Clause>),
    Not(Box<Expr>),
    /// `and` if the flag is set, else `or`.
    Connective(bool, Vec<Expr>),
    Arithmetic(Box<Expr>, Vec<(Arithmetic, Expr)>),
    Comparison(Box<Expr>, Vec<(Comparison, Expr)>),
    /// The test, and the two branches.
    If(Box<[Expr; 3]>),
    Index(Box<[Expr; 2]>),
    Slice(Box<Expr>, Box<[Option<Expr>; 3]>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    /// A name, or a list of targets.
    pub target: Expr,
    pub source: Expr,
    pub filters: Vec<Expr>,
}
