//! Writes a tree as text that reads back to the same expression, with no needless brackets.
//!
//! Saved progress is named after this text, so the spelling of a parsed form must never change.
//! A built one has a few more brackets, where readers would stumble.

use std::fmt::{self, Display, Formatter};

use gainsay_math::exact::Number;
use itertools::Itertools;

use super::operators::Arithmetic;
use super::parser::parse;
use super::syntax::{Clause, Expr, Form, Level, Origin};

/// An expression in its one spelling. Other text stays as it is.
pub fn tidy(text: &str) -> String {
    parse(text, 0).map_or_else(|_| text.into(), |expr| expr.to_string())
}

/// An expression in a place that needs at least this level.
struct At<'a>(Level, &'a Expr);

impl Display for At<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let At(least, expr) = *self;
        let may_end_in_comment =
            |text: &str| text.lines().last().is_some_and(|it| it.contains('#'));
        match &expr.origin {
            Origin::Written(text, _) if may_end_in_comment(text) => write!(f, "({text}\n)"),
            _ if expr.level() < least => write!(f, "({expr})"),
            _ => expr.fmt(f),
        }
    }
}

impl Expr {
    pub fn on_one_line(&self) -> String {
        self.to_string().lines().map(str::trim).join(" ")
    }

    /// The first level if it was parsed, and the second if it was built.
    fn by_origin(&self, parsed: Level, built: Level) -> Level {
        if matches!(self.origin, Origin::Built) { built } else { parsed }
    }

    pub(crate) fn level(&self) -> Level {
        match &self.form {
            _ if let Origin::Written(_, level) = self.origin => level,
            Form::If(_) => Level::If,
            Form::Connective(false, _) => Level::Or,
            Form::Connective(true, _) => Level::And,
            Form::Not(_) => Level::Not,
            Form::Comparison(..) => Level::Comparison,
            _ if self.negated().is_some() => self.by_origin(Level::Signed, Level::Sum),
            Form::Arithmetic(_, rest) => Level::of(rest[0].0)[0],
            Form::Number(number) if number.clamped().is_err() => Level::Product,
            Form::Number(number) if *number < Number::ZERO => Level::Signed,
            _ => Level::Atom,
        }
    }

    /// The `x` of `-x`, which the parser reads as `0 - x`.
    fn negated(&self) -> Option<&Expr> {
        let Form::Arithmetic(first, rest) = &self.form else { return None };
        match (&first.form, &rest[..]) {
            (_, [(_, Expr { form: Form::Number(Number::Small(_)), .. })]) => None,
            (Form::Number(Number::Small(0)), [(Arithmetic::Minus, operand)]) => Some(operand),
            _ => None,
        }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match &self.form {
            _ if let Origin::Written(text, _) = &self.origin => f.write_str(text),
            Form::Truth(value) => value.fmt(f),
            Form::Number(number) => f.write_str(&number.to_string().replace('/', " / ")),
            Form::Text(text) => f.write_str(&literal(text)),
            Form::Name(name) => f.write_str(name),
            Form::Given(column) => write!(f, "given[{}]", literal(column)),
            Form::Call(name, arguments)
                if let [only] = &arguments[..]
                    && let Form::Comprehension(body, clauses) = &only.form
                    && !matches!(only.origin, Origin::Written(..)) =>
            {
                write!(f, "{name}({body} {})", clauses.iter().format(" "))
            }
            Form::Call(name, arguments) => {
                write!(f, "{name}({})", arguments.iter().map(|it| At(Level::If, it)).format(", "))
            }
            Form::List(items) => write!(f, "[{}]", items.iter().format(", ")),
            Form::Comprehension(body, clauses) => {
                write!(f, "[{body} {}]", clauses.iter().format(" "))
            }
            Form::Not(operand) => {
                write!(f, "not {}", At(self.by_origin(Level::Not, Level::Atom), operand))
            }
            Form::Connective(is_and, operands) => {
                let (least, link) =
                    if *is_and { (Level::And, " and ") } else { (Level::Or, " or ") };
                let least = |operand: &Expr| match operand.level() == least {
                    true => least,
                    false => self.by_origin(least, Level::Not),
                };
                operands.iter().map(|operand| At(least(operand), operand)).format(link).fmt(f)
            }
            _ if let Some(operand) = self.negated() => {
                write!(f, "-{}", At(self.by_origin(Level::Signed, Level::Atom), operand))
            }
            Form::Arithmetic(first, rest) => {
                let [own, right] = Level::of(rest[0].0);
                At(if own == Level::Power { Level::Atom } else { own }, first).fmt(f)?;
                rest.iter().try_for_each(|(operator, operand)| {
                    write!(f, " {} {}", operator.symbol(), At(right, operand))
                })
            }
            Form::Comparison(first, rest) => {
                // The parser refuses a bare `&` or `|` within a chain.
                let least = if rest.len() == 1 { Level::BitOr } else { Level::Shift };
                At(least, first).fmt(f)?;
                rest.iter().try_for_each(|(operator, operand)| {
                    write!(f, " {} {}", operator.symbol(), At(least, operand))
                })
            }
            Form::If(parts) => {
                let [test, then, otherwise] = &**parts;
                let otherwise = At(self.by_origin(Level::If, Level::Or), otherwise);
                write!(f, "{} if {} else {otherwise}", At(Level::Or, then), At(Level::Or, test))
            }
            Form::Index(parts) => write!(f, "{}[{}]", At(Level::Atom, &parts[0]), parts[1]),
            Form::Slice(collection, bounds) => {
                let shown = &bounds[..if bounds[2].is_some() { 3 } else { 2 }];
                let shown = shown.iter().map(|bound| bound.iter().format(""));
                write!(f, "{}[{}]", At(Level::Atom, collection), shown.format(":"))
            }
        }
    }
}

impl Display for Clause {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match &self.target.form {
            Form::List(names) if names.len() > 1 => write!(f, "for {}", names.iter().format(", "))?,
            _ => write!(f, "for {}", self.target)?,
        }
        write!(f, " in {}", At(Level::Or, &self.source))?;
        self.filters.iter().try_for_each(|filter| write!(f, " if {}", At(Level::Or, filter)))
    }
}

/// A text as a literal, with only the escapes that the lexer reads.
pub fn literal(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '"' | '\\' | '\n' | '\t' | '\r' => letter.escape_default().to_string(),
        _ => letter.into(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

#[cfg(test)]
mod tests {
    use crate::parser::parse;
    use crate::random::{Sample, compiler, expression, outcome};

    fn printed(text: &str) -> String {
        parse(text, 0).unwrap_or_else(|mistake| panic!("{text}: {mistake:?}")).to_string()
    }

    #[test]
    fn only_the_brackets_that_matter_are_kept() {
        for (text, tidy) in [
            ("((a+b)+(c*d))-(e-f)", "a + b + c * d - (e - f)"),
            (
                "(a|(b&(c<<(d+1))))==((a|b)&c)>>(d>>1)",
                "a | b & c << d + 1 == ((a | b) & c) >> (d >> 1)",
            ),
            ("a<(b&c)<(d<<1)", "a < (b & c) < d << 1"),
            ("((-2)**(-x))**(-(a**b))", "((-2) ** -x) ** -a ** b"),
            (
                "(not (a<b)) and ((c or d) and ((a<b)==c))",
                "not a < b and (c or d) and (a < b) == c",
            ),
            (
                "(a if b else c) if (d) else (e if f else g)",
                "(a if b else c) if d else e if f else g",
            ),
            ("sum((x) for (i,x) in (s) if (i))*0.5", "sum(x for i, x in s if i) * (1 / 2)"),
            ("((a+b)[1:][::(2)],(3,),given.k)", r#"[(a + b)[1:][::2], [3], given["k"]]"#),
            (r#"'a"\n\\é'"#, r#""a\"\n\\é""#),
        ] {
            assert_eq!(printed(text), tidy);
            assert_eq!(printed(tidy), tidy);
        }
    }

    #[test]
    fn a_printed_expression_reads_back_with_the_same_value() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1_000 {
            let text = expression(&mut random);
            let tidy = printed(&text);
            assert_eq!(printed(&tidy), tidy, "{text}");
            let [before, after] = [&text, &tidy].map(|text| {
                let mut compiler = compiler();
                let node = compiler.expression(text).unwrap();
                let world = Sample { items: vec![2, 0, 3], has_shortcuts: true };
                outcome(&compiler.program, &node, world).map_err(|fault| fault.message)
            });
            assert_eq!(before, after, "{text} became {tidy}");
        }
    }
}
