//! The grammar, with Python's precedence.

use gainsay_math::exact::Number;
use gainsay_math::limits;
use gainsay_math::text::excerpt;

use super::lexer::{self, Token};
use super::operators::{Arithmetic, Comparison};
use super::syntax::{Clause, Expr, Form, Level, Origin};
use super::weights::weighted_faces;
use super::{Mistake, Span, python};

const A_VALUE: &str = "a value";

type Parsed<T = Expr> = Result<T, Mistake>;

pub fn parse(text: &str, source: u32) -> Parsed {
    let mut parser = Parser { text, tokens: Vec::new(), next: 0, depth: 0 };
    lexer::read(text, source, &mut parser.tokens)
        .and_then(|()| parser.whole())
        .map_err(|mistake| python::habit(text, &parser.tokens).unwrap_or(mistake))
}

/// Python reads `a == 1 & b == 2` as `a == (1 & b) == 2`, which is seldom meant. In
/// `0 < a & 3 < 2` there is no doubt, since nobody tests `3 < 2`.
fn refuse_joined_tests(before: &Expr, middle: &Expr, after: &Expr) -> Parsed<()> {
    let Form::Arithmetic(first, rest) = &middle.form else { return Ok(()) };
    let (operator, last) = &rest[rest.len() - 1];
    let word = match operator {
        Arithmetic::BitAnd => "and",
        Arithmetic::BitOr => "or",
        _ => return Ok(()),
    };
    let is_idle = |test: [&Expr; 2]| test.iter().all(|side| matches!(side.form, Form::Number(_)));
    if is_idle([before, first]) || is_idle([last, after]) {
        return Ok(());
    }
    let message = format!("`{}` would be done before both comparisons", operator.symbol());
    Err(Mistake::new(middle.span, message)
        .help(format!("write `{word}` between tests, or put brackets round this if it is meant")))
}

/// What stands between two brackets.
enum Contents {
    Items { items: Vec<Expr>, has_comma: bool },
    Comprehension(Expr),
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Token<'a>, Span)>,
    next: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn whole(&mut self) -> Parsed {
        let start = self.span();
        if *self.peek() == Token::End {
            return Err(Mistake::new(start, "the expression is empty"));
        }
        let contents = self.contents("")?;
        if *self.peek() != Token::End {
            return Err(self.unexpected("an operator or the end of the expression"));
        }
        Ok(self.grouped(contents, start))
    }

    fn peek(&self) -> &Token<'a> {
        &self.tokens[self.next].0
    }

    fn span(&self) -> Span {
        self.tokens[self.next].1
    }

    fn at(&self, symbol: &str) -> bool {
        matches!(self.peek(), Token::Symbol(found) if *found == symbol)
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let found = self.at(symbol);
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, symbol: &str) -> Parsed<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.unexpected(&format!("`{symbol}`"))) }
    }

    fn unexpected(&self, wanted: &str) -> Mistake {
        let found = match self.peek() {
            Token::End => "the expression ends".into(),
            Token::Number(_) => "found a number".into(),
            Token::Text(_) => "found text".into(),
            Token::Name(word) | Token::Symbol(word) => format!("found `{word}`"),
        };
        let after_number =
            self.next > 0 && matches!(self.tokens[self.next - 1].0, Token::Number(_));
        let mistake = Mistake::new(self.span(), format!("expected {wanted}, but {found}"));
        match self.peek() {
            Token::Name("is") => mistake.help("write `==`"),
            Token::Name(name @ ("implies" | "iff" | "xor")) => {
                mistake.help(format!("write `{name}(a, b)`"))
            }
            Token::Symbol("|") => mistake.help("write `abs(x)` for |x|"),
            Token::Name("mod") => mistake.help("write `%`"),
            Token::Name("AND" | "OR") => mistake.help("write `and` and `or` in lower case"),
            Token::Name(_) | Token::Symbol("(") if after_number => {
                mistake.help("write `*` to multiply")
            }
            Token::Symbol("for") if wanted == A_VALUE => {
                mistake.help("write `all(... for x in ...)`")
            }
            Token::Symbol("if") if wanted == A_VALUE => {
                mistake.help("write `implies(a, b)`, or `x if a else y`")
            }
            Token::Symbol("for") => mistake.help("put the comprehension in brackets of its own"),
            _ => mistake,
        }
    }

    /// An expression that began at `start` and ends with the last token read.
    fn made(&self, form: Form, start: Span) -> Expr {
        Expr { form, span: start.to(self.tokens[self.next - 1].1), origin: Origin::Parsed }
    }

    fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            let message = format!("nesting is past the limit of {}", limits::NESTING);
            return Err(Mistake::new(self.span(), message).help("name some parts under [define]"));
        }
        Ok(())
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let depth = self.depth;
        self.deepen()?;
        let parsed = parse(self);
        self.depth = depth;
        parsed
    }

    fn contents(&mut self, close: &str) -> Parsed<Contents> {
        let (mut items, mut has_comma) = (Vec::new(), false);
        while !self.at(close) && *self.peek() != Token::End {
            let start = self.span();
            let item = self.expression()?;
            if items.is_empty() && self.at("for") {
                let clauses = self.clauses()?;
                return Ok(Contents::Comprehension(
                    self.made(Form::Comprehension(item.into(), clauses), start),
                ));
            }
            items.push(item);
            if !self.eat(",") {
                break;
            }
            has_comma = true;
        }
        Ok(Contents::Items { items, has_comma })
    }

    fn bracketed(&mut self, close: &str) -> Parsed<Contents> {
        let opening = self.tokens[self.next - 1].1;
        let contents = self.nested(|parser| parser.contents(close))?;
        if *self.peek() == Token::End {
            return Err(Mistake::new(opening, "this bracket is never closed")
                .help(format!("add a `{close}`")));
        }
        self.expect(close)?;
        Ok(contents)
    }

    fn grouped(&self, contents: Contents, start: Span) -> Expr {
        match contents {
            Contents::Items { mut items, has_comma: false } if items.len() == 1 => items.remove(0),
            list => self.listed(list, start),
        }
    }

    fn listed(&self, contents: Contents, start: Span) -> Expr {
        match contents {
            Contents::Items { items, .. } => self.made(Form::List(items), start),
            Contents::Comprehension(comprehension) => self.made(comprehension.form, start),
        }
    }

    fn clauses(&mut self) -> Parsed<Vec<Clause>> {
        let (mut clauses, depth) = (Vec::new(), self.depth);
        while self.eat("for") {
            if !clauses.is_empty() {
                self.deepen()?;
            }
            let target = self.targets("in", false)?;
            let (source, mut filters) = (self.connective(false)?, Vec::new());
            while self.eat("if") {
                filters.push(self.connective(false)?);
            }
            clauses.push(Clause { target, source, filters });
        }
        self.depth = depth;
        Ok(clauses)
    }

    fn targets(&mut self, close: &str, mut is_list: bool) -> Parsed {
        let (start, mut items) = (self.span(), Vec::new());
        while items.is_empty() || !self.at(close) {
            let at = self.span();
            items.push(if let Token::Name(name) = *self.peek() {
                self.next += 1;
                self.made(Form::Name(name.into()), at)
            } else if self.eat("(") {
                self.nested(|parser| parser.targets(")", false))?
            } else if self.eat("[") {
                self.nested(|parser| parser.targets("]", true))?
            } else {
                return Err(self.unexpected("a name for the loop variable"));
            });
            if !self.eat(",") {
                break;
            }
            is_list = true;
        }
        let targets = self.grouped(Contents::Items { items, has_comma: is_list }, start);
        self.expect(close)?;
        Ok(targets)
    }

    fn expression(&mut self) -> Parsed {
        let start = self.span();
        let then = self.connective(false)?;
        if !self.eat("if") {
            return Ok(then);
        }
        let test = self.connective(false)?;
        self.expect("else")?;
        let otherwise = self.nested(Self::expression)?;
        Ok(self.made(Form::If([test, then, otherwise].into()), start))
    }

    fn connective(&mut self, is_and: bool) -> Parsed {
        let (start, mut operands) = (self.span(), Vec::new());
        while operands.is_empty() || self.eat(if is_and { "and" } else { "or" }) {
            operands.push(if is_and { self.negation() } else { self.connective(true) }?);
        }
        if operands.len() == 1 {
            return Ok(operands.remove(0));
        }
        Ok(self.made(Form::Connective(is_and, operands), start))
    }

    fn negation(&mut self) -> Parsed {
        let start = self.span();
        if self.eat("not") {
            let operand = self.nested(Self::negation)?;
            return Ok(self.made(Form::Not(operand.into()), start));
        }
        let (first, mut rest) = (self.arithmetic(Level::BitOr)?, Vec::new());
        let mut is_bare = false;
        while let Some(operator) = self.comparison_operator()? {
            let next = self.span();
            let operand = self.arithmetic(Level::BitOr)?;
            if is_bare && let [earlier @ .., (_, middle)] = &rest[..] {
                let before = earlier.last().map_or(&first, |link| &link.1);
                refuse_joined_tests(before, middle, &operand)?;
            }
            is_bare = operand.span.start == next.start;
            rest.push((operator, operand));
        }
        Ok(if rest.is_empty() {
            first
        } else {
            self.made(Form::Comparison(first.into(), rest), start)
        })
    }

    fn comparison_operator(&mut self) -> Parsed<Option<Comparison>> {
        if self.eat("not") {
            return self.expect("in").map(|()| Some(Comparison::NotIn));
        }
        Ok(Comparison::ALL.into_iter().find(|operator| self.eat(operator.symbol())))
    }

    fn arithmetic(&mut self, level: Level) -> Parsed {
        use Arithmetic::*;
        let operators: &[Arithmetic] = match level {
            Level::BitOr => &[BitOr],
            Level::BitAnd => &[BitAnd],
            Level::Shift => &[ShiftLeft, ShiftRight],
            Level::Sum => &[Plus, Minus],
            Level::Product => &[Times, Over, FloorOver, Modulo],
            _ => return self.signed(),
        };
        let operand = |parser: &mut Self| parser.arithmetic(Level::of(operators[0])[1]);
        let start = self.span();
        let (first, mut rest) = (operand(self)?, Vec::new());
        while let Some(&operator) = operators.iter().find(|operator| self.eat(operator.symbol())) {
            rest.push((operator, operand(self)?));
        }
        Ok(if rest.is_empty() {
            first
        } else {
            self.made(Form::Arithmetic(first.into(), rest), start)
        })
    }

    fn signed(&mut self) -> Parsed {
        let start = self.span();
        if let Some(sign) =
            [Arithmetic::Plus, Arithmetic::Minus].into_iter().find(|sign| self.eat(sign.symbol()))
        {
            let form = match self.nested(Self::signed)? {
                Expr { form: Form::Number(number), .. } if sign == Arithmetic::Minus => {
                    Form::Number(number.negated())
                }
                operand => {
                    let zero = Form::Number(Number::ZERO);
                    let zero = Expr { form: zero, span: start, origin: Origin::Parsed };
                    Form::Arithmetic(zero.into(), vec![(sign, operand)])
                }
            };
            return Ok(self.made(form, start));
        }
        let base = self.subscripted()?;
        if !self.eat("**") {
            return Ok(base);
        }
        let exponent = self.nested(Self::signed)?;
        Ok(self.made(Form::Arithmetic(base.into(), vec![(Arithmetic::Power, exponent)]), start))
    }

    fn subscripted(&mut self) -> Parsed {
        let (start, depth) = (self.span(), self.depth);
        let mut value = self.atom()?;
        while self.eat("[") {
            self.deepen()?;
            let mut parts = Vec::new();
            while parts.is_empty() || parts.len() < 3 && self.eat(":") {
                parts.push(if self.at(":") || self.at("]") && !parts.is_empty() {
                    None
                } else {
                    Some(self.expression()?)
                });
            }
            self.expect("]")?;
            let is_slice = parts.len() > 1;
            let mut parts = parts.into_iter();
            let form = match [(); 3].map(|()| parts.next().flatten()) {
                [Some(index), ..] if !is_slice => Form::Index([value, index].into()),
                parts => Form::Slice(value.into(), parts.into()),
            };
            value = self.made(form, start);
        }
        self.depth = depth;
        Ok(value)
    }

    fn column_after_point(&mut self) -> Parsed<String> {
        let start = self.span();
        let Token::Name(column) = *self.peek() else {
            return Err(self
                .unexpected("the name of a column")
                .help("`given[\"any name\"]` reaches any column"));
        };
        self.next += 1;
        if !self.at("(") && !matches!(self.peek(), Token::Name(_)) {
            return Ok(column.into());
        }
        let closing = self.tokens[self.next..]
            .iter()
            .find(|(token, _)| self.at("(") && *token == Token::Symbol(")"));
        let span = start.to(closing.map_or(self.span(), |(_, span)| *span));
        let name = excerpt(&self.text[span.range()]);
        let help = format!("for a column of this name write `given['{name}']`");
        match self.peek() {
            Token::Name("is" | "implies" | "xor" | "mod" | "iff" | "AND" | "OR") => {
                Ok(column.into())
            }
            _ => Err(Mistake::new(span, "only a plain name can follow `given.`").help(help)),
        }
    }

    /// `(1:1/3, 2:2/3)`, in which only numbers may stand.
    fn weighted_die(&mut self, start: Span) -> Parsed<Form> {
        self.next += 1;
        while matches!(self.peek(), Token::Number(_) | Token::Symbol(":" | "," | "/" | "-")) {
            self.next += 1;
        }
        let end = self.span();
        self.expect(")").map_err(|mistake| mistake.help("faces and weights are plain numbers"))?;
        let faces = weighted_faces(&self.text[start.end as usize..end.start as usize])
            .map_err(|fault| Mistake::new(start.to(end), fault.message))?;
        Ok(Form::List(faces.into_iter().map(|face| self.made(Form::Number(face), start)).collect()))
    }

    fn atom(&mut self) -> Parsed {
        let (start, token) = (self.span(), self.peek().clone());
        if !matches!(token, Token::End | Token::Symbol(_)) {
            self.next += 1;
        }
        let form = match token {
            Token::Number(number) => Form::Number(number),
            Token::Text(text) => Form::Text(text),
            Token::Name("given") if self.eat(".") => Form::Given(self.column_after_point()?),
            Token::Name("given")
                if self.at("[")
                    && let Token::Text(column) = self.tokens[self.next + 1].0.clone() =>
            {
                self.next += 2;
                self.expect("]")?;
                Form::Given(column)
            }
            Token::Name(name) if self.eat("(") => match self.bracketed(")")? {
                Contents::Items { items, .. } => Form::Call(name.into(), items),
                Contents::Comprehension(only) => Form::Call(name.into(), vec![only]),
            },
            Token::Name(name) => Form::Name(name.into()),
            _ if self.eat("true") || self.eat("True") => Form::Truth(true),
            _ if self.eat("false") || self.eat("False") => Form::Truth(false),
            _ if self.at("(")
                && let [_, (Token::Number(_), _), (Token::Symbol(":"), _), ..] =
                    &self.tokens[self.next..] =>
            {
                self.weighted_die(start)?
            }
            _ if self.eat("(") => {
                return self.bracketed(")").map(|contents| self.grouped(contents, start));
            }
            _ if self.eat("[") => {
                return self.bracketed("]").map(|contents| self.listed(contents, start));
            }
            _ => return Err(self.unexpected(A_VALUE)),
        };
        Ok(self.made(form, start))
    }
}
