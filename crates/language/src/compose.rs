//! Builds the expressions that gainsay makes itself. They go to the compiler as trees, and are
//! printed only to be read.

use std::fmt;

use gainsay_math::exact::Number;
use itertools::{Itertools, chain};

use crate::operators::{Arithmetic, Comparison};
use crate::parser::parse;
use crate::syntax::{Clause, Expr, Form, Level, Origin};
use crate::value::Value;
use crate::{Mistake, Span};

/// The numbers that stand for themselves where an expression is wanted.
pub trait Whole: Into<i64> {}
impl Whole for i32 {}
impl Whole for u32 {}
impl Whole for i64 {}

impl From<Form> for Expr {
    fn from(form: Form) -> Expr {
        Expr { form, span: Span::default(), origin: Origin::Built }
    }
}

impl<T: Whole> From<T> for Expr {
    fn from(number: T) -> Expr {
        Form::Number(Number::Small(number.into())).into()
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Expr {
        expr.clone()
    }
}

impl Expr {
    /// What a user wrote, to be a part of built expressions. It is printed as it was written, in
    /// brackets unless it is plainly tight.
    pub fn written(text: &str) -> Result<Expr, Mistake> {
        Ok(parse(text, 0)?.as_written(text.trim()))
    }

    /// The same for a tree whose text is known.
    pub fn as_written(&self, text: &str) -> Expr {
        let mut depth = 0;
        let is_tight = |c: char| {
            depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
            !"#\"'".contains(c) && (depth > 0 || c.is_alphanumeric() || "_.)]".contains(c))
        };
        let is_tight = text.chars().all(is_tight) && !text.starts_with("not");
        let level = if is_tight { Level::Atom } else { Level::If };
        Expr { origin: Origin::Written(text.into(), level), ..self.clone() }
    }

    /// An expression for a known value. Like results, it is printed without spaces.
    pub fn literal(value: &Value) -> Option<Expr> {
        let (form, text) = match value {
            Value::Truth(truth) => return Some(Form::Truth(truth.known().ok()?).into()),
            Value::Text(text) => return Some(Expr::text(text)),
            Value::Nimber(heap) => return Some(Expr::from(i64::try_from(*heap).ok()?).of("nim")),
            Value::Graph(graph) => return Some(Expr::text(&graph.to_string()).of("graph")),
            Value::Game(game) => match game.as_number() {
                Some(number) => (Form::Number(number.clone()), number.to_string()),
                None => return Some(Expr::text(&game.to_string()).of("game")),
            },
            Value::Number(number) => (Form::Number(number.clone()), number.to_string()),
            Value::Sequence(items) => {
                let items: Vec<Expr> = items.iter().map(Expr::literal).collect::<Option<_>>()?;
                let text = format!("[{}]", items.iter().format(","));
                (Form::List(items), text)
            }
            _ => return None,
        };
        let expr = Expr::from(form);
        Some(Expr { origin: Origin::Written(text.into(), expr.level()), ..expr })
    }

    pub fn name(name: &str) -> Expr {
        Form::Name(name.into()).into()
    }

    pub fn text(text: &str) -> Expr {
        Form::Text(text.into()).into()
    }

    pub fn call(function: &str, arguments: &[&Expr]) -> Expr {
        Form::Call(function.into(), arguments.iter().copied().cloned().collect()).into()
    }

    /// `function(self)`
    pub fn of(&self, function: &str) -> Expr {
        Expr::call(function, &[self])
    }

    pub fn operate(&self, operator: Arithmetic, right: impl Into<Expr>) -> Expr {
        Form::Arithmetic(self.clone().into(), vec![(operator, right.into())]).into()
    }

    pub fn compare(&self, operator: Comparison, right: impl Into<Expr>) -> Expr {
        Form::Comparison(self.clone().into(), vec![(operator, right.into())]).into()
    }

    /// `self[index]`
    pub fn item(&self, index: impl Into<Expr>) -> Expr {
        Form::Index([self.clone(), index.into()].into()).into()
    }

    /// `self[start:stop:step]`
    pub fn slice(&self, bounds: [Option<i64>; 3]) -> Expr {
        Form::Slice(self.clone().into(), bounds.map(|bound| bound.map(Expr::from)).into()).into()
    }

    /// `self if test else otherwise`
    pub fn or_else(&self, test: Expr, otherwise: Expr) -> Expr {
        Form::If([test, self.clone(), otherwise].into()).into()
    }

    /// `[self for ...]`
    pub fn for_each(&self, clauses: &[Clause]) -> Expr {
        Form::Comprehension(self.clone().into(), clauses.into()).into()
    }

    /// The name that it is, or calls.
    pub fn head(&self) -> Option<&str> {
        if let Form::Name(name) | Form::Call(name, _) = &self.form { Some(name) } else { None }
    }

    /// Itself and all within it, but for the parts that are `skipped`.
    pub fn parts(&self, skipped: &[Expr]) -> Vec<&Expr> {
        let inner: Vec<&Expr> = match &self.form {
            _ if skipped.contains(self) => return Vec::new(),
            Form::Call(_, parts) | Form::List(parts) | Form::Connective(_, parts) => {
                parts.iter().collect()
            }
            Form::Comprehension(body, clauses) => {
                let heads = clauses.iter().flat_map(|it| chain([&it.source], &it.filters));
                chain([&**body], heads).collect()
            }
            Form::Not(operand) => vec![operand],
            Form::Arithmetic(first, rest) => {
                chain([&**first], rest.iter().map(|it| &it.1)).collect()
            }
            Form::Comparison(first, rest) => {
                chain([&**first], rest.iter().map(|it| &it.1)).collect()
            }
            Form::If(parts) => vec![&parts[1], &parts[0], &parts[2]],
            Form::Index(parts) => parts.iter().collect(),
            Form::Slice(whole, bounds) => chain([&**whole], bounds.iter().flatten()).collect(),
            _ => Vec::new(),
        };
        chain([self], inner.into_iter().flat_map(|part| part.parts(skipped))).collect()
    }
}

impl Clause {
    /// `for names in source`
    pub fn over(names: &[&str], source: impl Into<Expr>) -> Clause {
        let target = match names {
            [name] => Expr::name(name),
            _ => Form::List(names.iter().map(|name| Expr::name(name)).collect()).into(),
        };
        Clause { target, source: source.into(), filters: Vec::new() }
    }
}

/// An expression from a user, or from gainsay.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Text(String),
    Tree(Expr),
}

impl Input {
    /// Its text becomes the next of a program's sources, so that it can be quoted.
    pub fn tree(self, sources: &mut Vec<String>) -> Result<Expr, Mistake> {
        let text = self.to_string();
        let span = Span { source: sources.len() as u32, start: 0, end: text.len() as u32 };
        sources.push(text);
        match self {
            Input::Text(text) => parse(&text, span.source),
            Input::Tree(tree) => Ok(Expr { span, ..tree }),
        }
    }
}

impl<T: AsRef<str> + ?Sized> From<&T> for Input {
    fn from(text: &T) -> Input {
        Input::Text(text.as_ref().into())
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Input::Text(text) => text.fmt(f),
            Input::Tree(tree) => tree.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Arithmetic::{Minus, Modulo, Plus};
    use Comparison::{Equal, Less};

    #[test]
    fn built_trees_have_the_brackets_that_a_reader_needs() {
        let [a, b, c] = ["a", "b", "c"].map(Expr::name);
        let join = |is_and, a: &Expr, b: &Expr| {
            Expr::from(Form::Connective(is_and, vec![a.clone(), b.clone()]))
        };
        let pairs = b.operate(Minus, &a).for_each(&[Clause::over(&["a", "b"], &c)]);
        for (tree, text) in [
            (a.operate(Minus, &b).operate(Minus, &c), "a - b - c"),
            (a.operate(Minus, b.operate(Minus, &c)), "a - (b - c)"),
            (a.operate(Plus, &b).operate(Modulo, &c), "(a + b) % c"),
            (Expr::from(0).operate(Minus, &b).operate(Modulo, &c), "(-b) % c"),
            (a.compare(Less, &b).compare(Equal, &c), "(a < b) == c"),
            (Form::Not(a.compare(Less, &b).into()).into(), "not (a < b)"),
            (join(false, &join(false, &a, &b), &c), "a or b or c"),
            (join(false, &join(true, &a, &b), &c), "(a and b) or c"),
            (pairs.of("sorted").item(-2), "sorted(b - a for a, b in c)[-2]"),
            (a.slice([Some(-2), None, Some(-2)]), "a[-2::-2]"),
        ] {
            assert_eq!(tree.to_string(), text);
        }
    }

    #[test]
    fn what_a_user_wrote_stays_whole() {
        let compared = |text| Expr::written(text).unwrap().compare(Equal, 1).to_string();
        assert_eq!(compared(" f(a+b)[0] "), "f(a+b)[0] == 1");
        assert_eq!(compared("f(a) or g(b)"), "(f(a) or g(b)) == 1");
        assert_eq!(compared("not(a)"), "(not(a)) == 1");
        assert_eq!(compared("a # why"), "(a # why\n) == 1");
        assert_eq!(Expr::written("a # why").unwrap().of("f").to_string(), "f((a # why\n))");
    }

    #[test]
    fn parts_are_told_by_their_form_and_not_their_spelling() {
        let whole = Expr::written("f( (x) ) + f(x + y)").unwrap();
        let parts = whole.parts(&[Expr::name("x").of("f")]);
        assert_eq!(parts.iter().filter_map(|part| part.head()).collect_vec(), ["f", "x", "y"]);
    }
}
