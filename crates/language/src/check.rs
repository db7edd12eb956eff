//! Resolves names, checks types, and marks the parts that need not be computed again and again.

mod names;
mod recurrences;
mod signatures;

use std::sync::Arc;

use gainsay_math::exact::Number;
use gainsay_math::limits;
use itertools::Itertools;

use self::names::Defines;
use self::recurrences::Inference;
use super::functions::Function;
use super::operators::{Arithmetic, Comparison, each_bound};
use super::program::{Clause, Kind, Loop, Node, Program, Target, Traits};
use super::syntax::{self, Expr, Form};
use super::types::Type;
use super::vocabulary::NamedTypes;
use super::{Input, Mistake, Sort, Span, Word};

/// Defines are checked again for each new list of argument types, which can multiply a file's size.
const MOST_NODES: usize = 2_000_000;
const MOST_TYPE_PARTS: usize = 1_000;

/// A column of the listed objects.
#[derive(Clone)]
pub struct Given {
    pub name: String,
    pub sort: Sort,
    /// What a column can be declared to be.
    pub choices: &'static [Sort],
}

impl Given {
    fn has_plain_name(&self) -> bool {
        self.name.starts_with(|c: char| c.is_ascii_alphabetic())
            && self.name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    }

    /// How an expression reads it.
    fn usage(&self) -> String {
        if self.has_plain_name() {
            format!("given.{}", self.name)
        } else {
            format!("given[{:?}]", self.name)
        }
    }

    /// The line under [given] that would give it this type.
    fn declaration(&self, wanted: &Type, named: &NamedTypes) -> Option<String> {
        let fits = |sort: &&Sort| **sort != Sort::Text && sort.to_type(named).fits(wanted);
        let sort = self.choices.iter().find(fits)?;
        let key =
            if self.has_plain_name() { self.name.clone() } else { format!("{:?}", self.name) };
        Some(format!("{key} = \"{}\"", sort.name()))
    }
}

struct Variable {
    name: String,
    slot: usize,
    kind: Type,
}

type Checked<T = Node> = Result<T, Mistake>;

/// Compiles the expressions of one conjecture: its defines first, and then those that use them.
#[derive(Default)]
pub struct Compiler {
    words: Vec<Word>,
    given: Vec<Given>,
    /// It must have every `Sort::Named` of the words and columns before anything is compiled.
    pub named_types: NamedTypes,
    pub program: Program,
    defines: Defines,
    inference: Inference,
    scope: Vec<Variable>,
    depth: usize,
    nodes: usize,
}

impl Compiler {
    pub fn new(words: Vec<Word>, given: Vec<Given>) -> Compiler {
        Compiler { words, given, ..Compiler::default() }
    }

    /// Compiles an expression of any type. Like every text given here, it becomes the next source.
    pub fn expression(&mut self, text: &str) -> Checked {
        let expr = self.parse(text)?;
        self.tree(&expr)
    }

    /// Compiles an expression that must be a boolean.
    pub fn condition(&mut self, text: &str) -> Checked {
        let expr = self.parse(text)?;
        self.expect(&expr, Type::Truth)
    }

    fn parse(&mut self, input: impl Into<Input>) -> Checked<Expr> {
        input.into().tree(&mut self.program.sources)
    }

    fn expect(&mut self, expr: &Expr, wanted: Type) -> Checked {
        let node = self.tree(expr)?;
        if node.type_.fits(&wanted) {
            return Ok(node);
        }
        let found = node.type_.widened();
        let mistake =
            Mistake::new(expr.span, format!("{wanted} is needed here, but this is {found}"));
        Err(match (&wanted, &found) {
            (_, Type::Text) if let Some(help) = self.column_hint(expr, &wanted) => {
                mistake.help(help)
            }
            (Type::Truth, Type::Number | Type::Real) => {
                mistake.help("no value is truthy: compare it, as in `x != 0`")
            }
            (Type::Truth, Type::Sequence(item)) if **item == Type::Truth => {
                mistake.help("put it in `all(...)` or `any(...)`")
            }
            (Type::Truth, Type::Mixed(_)) => {
                mistake.help("a comma makes a sequence; write `and`, or a decimal point")
            }
            (Type::Truth, _) => mistake.help("no value is truthy: compare it, as in `len(x) > 0`"),
            _ => self.with_hint(mistake, [&wanted, &found], &[(expr, &wanted)]),
        })
    }

    fn tests(&mut self, exprs: &[Expr]) -> Checked<Vec<Node>> {
        exprs.iter().map(|expr| self.expect(expr, Type::Truth)).collect()
    }

    fn check_all(&mut self, exprs: &[Expr]) -> Checked<(Arc<[Node]>, Vec<Type>)> {
        let nodes: Arc<[Node]> = exprs.iter().map(|expr| self.tree(expr)).try_collect()?;
        let types = nodes.iter().map(|node| node.type_.clone()).collect();
        Ok((nodes, types))
    }

    /// Compiles a tree that was parsed or built elsewhere. To be quoted, it needs spans in a text
    /// of `Program::sources`.
    pub fn tree(&mut self, expr: &Expr) -> Checked {
        let too_deep = || {
            let limit = limits::grouped(limits::NESTING_THROUGH_DEFINES);
            Mistake::new(expr.span, format!("nesting through defines is past the limit of {limit}"))
        };
        (self.depth, self.nodes) = (self.depth + 1, self.nodes + 1);
        if self.depth > limits::NESTING_THROUGH_DEFINES {
            return Err(too_deep());
        }
        let (kind, found) = self.form(expr)?;
        self.depth -= 1;
        let node = self.program.add(kind, found, expr.span);
        if node.traits.depth > limits::NESTING_THROUGH_DEFINES {
            return Err(too_deep());
        }
        if self.nodes > MOST_NODES || !node.type_.is_within(&mut { MOST_TYPE_PARTS }) {
            return Err(Mistake::new(expr.span, "this is too intricate to check")
                .help("use fewer layers of defines"));
        }
        Ok(self.hoisted(node))
    }

    /// Caches a part that reads no variable, if it would otherwise be computed more than once.
    fn hoisted(&mut self, node: Node) -> Node {
        let Traits { reads_object, is_open_ended, .. } = node.traits;
        let trivial = matches!(
            node.kind,
            Kind::Truth(_)
                | Kind::Number(_)
                | Kind::Text(_)
                | Kind::Subject
                | Kind::Given(_)
                | Kind::Cached { .. }
        );
        // `len` is left bare for comparisons, which can often do without the exact length.
        let is_length = matches!(node.kind, Kind::Function(Function::Len, _));
        let is_constant = !is_open_ended
            && (!reads_object
                || matches!(&node.kind, Kind::Word { arguments, .. } if !arguments.is_empty()));
        if trivial
            || !node.traits.variables.is_empty()
            || reads_object && !is_constant && (is_length || self.scope.is_empty())
        {
            return node;
        }
        let (type_, span, body) = (node.type_.clone(), node.span, Arc::new(node));
        if is_constant && !body.is_lazy() {
            self.program.constants.push(body.clone());
        }
        let cache = self.new_cache();
        let cached = Kind::Cached { cache, lasting: !reads_object, is_define: false, body };
        self.program.add(cached, type_, span)
    }

    fn new_cache(&mut self) -> usize {
        self.program.caches += 1;
        self.program.caches - 1
    }

    fn form(&mut self, expr: &Expr) -> Checked<(Kind, Type)> {
        let mistake = |message: String| Mistake::new(expr.span, message);
        Ok(match &expr.form {
            Form::Truth(value) => (Kind::Truth(*value), Type::Truth),
            Form::Number(value) if value.whole().is_ok() => {
                (Kind::Number(value.clone()), Type::Whole)
            }
            Form::Number(value) => (Kind::Number(value.clone()), Type::Number),
            Form::Text(value) => (Kind::Text(Arc::new(value.clone())), Type::Text),
            Form::Name(name) => self.name(name, None, expr.span)?,
            Form::Call(name, arguments) => self.name(name, Some(arguments), expr.span)?,
            Form::Given(column) => self.column(column, expr.span)?,
            Form::List(items) => {
                let (items, types) = self.check_all(items)?;
                (Kind::List(items), Type::of_items(types))
            }
            Form::Comprehension(body, clauses) => {
                let each = self.comprehension(body, clauses, Type::Any)?;
                let found = Type::sequence(each.body.type_.clone());
                (Kind::Comprehension(each), found)
            }
            Form::Not(operand) => {
                (Kind::Not(self.expect(operand, Type::Truth)?.into()), Type::Truth)
            }
            Form::Connective(is_and, operands) => {
                (Kind::Connective(*is_and, self.tests(operands)?.into()), Type::Truth)
            }
            Form::Arithmetic(first, rest) => self.arithmetic(first, rest, expr.span)?,
            Form::Comparison(first, rest) => (self.comparison(first, rest)?, Type::Truth),
            Form::If(parts) => {
                let test = self.expect(&parts[0], Type::Truth)?;
                let (then, otherwise) = (self.tree(&parts[1])?, self.tree(&parts[2])?);
                let (one, other) = (then.type_.clone(), otherwise.type_.clone());
                let unlike = || mistake(format!("one branch is {one}, but the other is {other}"));
                (Kind::If([test, then, otherwise].into()), one.join(&other).ok_or_else(unlike)?)
            }
            Form::Index(parts) => {
                let collection = self.tree(&parts[0])?;
                let found = &collection.type_;
                let index = self.expect(&parts[1], Type::Number)?;
                let item = match (found, &index.kind) {
                    (Type::Mixed(items), &Kind::Number(Number::Small(place))) => {
                        let place = if place < 0 { place + items.len() as i64 } else { place };
                        items.get(place as usize).cloned()
                    }
                    _ => found.item(),
                };
                let item =
                    item.ok_or_else(|| mistake(format!("cannot take this item of {found}")))?;
                (Kind::Index([collection, index].into()), item)
            }
            Form::Slice(collection, parts) => {
                let collection = self.tree(collection)?;
                let found = collection.type_.clone();
                found.item().ok_or_else(|| mistake(format!("cannot slice {found}")))?;
                let bounds = each_bound(parts, |part| self.expect(part, Type::Number))?;
                (Kind::Slice(collection.into(), bounds.into()), found.rearranged())
            }
        })
    }

    fn arithmetic(
        &mut self,
        first: &Expr,
        rest: &[(Arithmetic, Expr)],
        span: Span,
    ) -> Checked<(Kind, Type)> {
        let start = self.tree(first)?;
        let (mut result, mut steps) = (start.type_.clone(), Vec::new());
        for (operator, operand) in rest {
            let node = self.tree(operand)?;
            let wanted = [&node.type_, &result].map(|other| match (operator, other) {
                (Arithmetic::Plus, Type::Sequence(_)) => other,
                _ => &Type::Number,
            });
            let operands = [(first, wanted[0]), (operand, wanted[1])];
            result = signatures::arithmetic(*operator, &result, &node).map_err(|cause| {
                let (mistake, clashing) = (Mistake::new(span, cause), [&result, &node.type_]);
                match signatures::hint_on_operands(*operator, clashing) {
                    Some(help) => mistake.help(help),
                    None => self.with_hint(mistake, clashing, &operands),
                }
            })?;
            steps.push((*operator, node));
        }
        Ok((Kind::Arithmetic(start.into(), steps.into()), result))
    }

    fn comparison(&mut self, first: &Expr, rest: &[(Comparison, Expr)]) -> Checked<Kind> {
        let start = self.tree(first)?;
        let (mut left, mut steps) = ((first, start.type_.clone()), Vec::new());
        for (operator, right) in rest {
            let node = self.tree(right)?;
            let found = node.type_.clone();
            let span = left.0.span.to(right.span);
            signatures::comparison(*operator, &left.1, &found).map_err(|cause| {
                let is_inner = (1..rest.len() - 1).contains(&steps.len());
                let has_test = rest.len() > 1 && [&left.1, &found].contains(&&Type::Truth);
                if is_inner && operator.is_equality() || has_test {
                    let help = "comparisons chain; write `iff(a, b)` for \"a if and only if b\"";
                    return Mistake::new(span, cause).help(help);
                }
                let wanted = match operator.is_membership() {
                    true => [found.item().unwrap_or(Type::Any), Type::sequence(left.1.clone())],
                    false => [found.clone(), left.1.clone()],
                };
                let operands = [(left.0, &wanted[0]), (right, &wanted[1])];
                self.with_hint(Mistake::new(span, cause), [&left.1, &found], &operands)
            })?;
            steps.push((*operator, node));
            left = (right, found);
        }
        Ok(Kind::Comparison(start.into(), steps.into()))
    }

    /// How to declare a column of text that is used as another type.
    fn column_hint(&self, expr: &Expr, wanted: &Type) -> Option<String> {
        let Form::Given(name) = &expr.form else { return None };
        let column = &self.given[self.place_of_column(name)?];
        let line = column.declaration(wanted, &self.named_types)?;
        (column.sort == Sort::Text)
            .then(|| format!("columns are text unless [given] says `{line}`"))
    }

    /// A mistake of types, with the likely cause if an operand shows it. Each comes with the type
    /// that would fit.
    fn with_hint(
        &self,
        mistake: Mistake,
        clashing: [&Type; 2],
        operands: &[(&Expr, &Type)],
    ) -> Mistake {
        let hint = operands.iter().find_map(|(operand, wanted)| self.column_hint(operand, wanted));
        let help = hint.or_else(|| signatures::hint_on_clash(clashing).map(String::from));
        Mistake { help, ..mistake }
    }

    fn comprehension(
        &mut self,
        body: &Expr,
        clauses: &[syntax::Clause],
        wanted: Type,
    ) -> Checked<Arc<Loop>> {
        let (outside, mut checked) = (self.scope.len(), Vec::new());
        for clause in clauses {
            let source = self.tree(&clause.source)?;
            let found = &source.type_;
            let item = found.item().ok_or_else(|| {
                let mistake = Mistake::new(clause.source.span, format!("cannot loop over {found}"));
                if found.is_number() {
                    mistake.help("`range(1, n + 1)` has the numbers from 1 to n")
                } else if *found == Type::Graph {
                    mistake.help("loop over `vertices(g)` or `edges(g)`")
                } else {
                    mistake
                }
            })?;
            let target = self.target(&clause.target, item)?;
            let filters = self.tests(&clause.filters)?;
            checked.push(Clause { target, source, filters });
        }
        let body = self.expect(body, wanted)?;
        self.scope.truncate(outside);
        Ok(Arc::new(Loop { clauses: checked, body }))
    }

    fn target(&mut self, target: &Expr, found: Type) -> Checked<Target> {
        let parts = match &target.form {
            Form::Name(name) => return Ok(Target::Variable(self.declare(name, found))),
            Form::List(parts) => parts,
            _ => return Err(Mistake::new(target.span, "a loop variable must be a name")),
        };
        let types = match (&found, found.item()) {
            (Type::Mixed(items), _) if items.len() == parts.len() => items.to_vec(),
            (_, Some(item)) => vec![item; parts.len()],
            _ => {
                let message = format!("cannot unpack {found} into {} names", parts.len());
                return Err(Mistake::new(target.span, message));
            }
        };
        let parts =
            parts.iter().zip(types).map(|(part, found)| self.target(part, found)).try_collect()?;
        Ok(Target::Unpack(parts, target.span))
    }

    fn declare(&mut self, name: &str, kind: Type) -> usize {
        let slot = self.program.variables.len();
        self.program.variables.push(name.into());
        self.scope.push(Variable { name: name.into(), slot, kind });
        slot
    }

    fn function(
        &mut self,
        function: Function,
        arguments: &[Expr],
        span: Span,
    ) -> Checked<(Kind, Type)> {
        // These are written as calls, but evaluate only what they need.
        match (function, arguments) {
            (
                Function::All | Function::Any,
                [Expr { form: Form::Comprehension(body, clauses), .. }],
            ) => {
                let tests = self.comprehension(body, clauses, Type::Truth)?;
                return Ok((Kind::Quantifier(function == Function::All, tests), Type::Truth));
            }
            (Function::Implies, [premise, conclusion]) => {
                let premise = self.expect(premise, Type::Truth)?;
                let conclusion = self.expect(conclusion, Type::Truth)?;
                return Ok((Kind::Implies([premise, conclusion].into()), Type::Truth));
            }
            (Function::Iff, [one, other]) => {
                let one = self.expect(one, Type::Truth)?;
                let link = (Comparison::Equal, self.expect(other, Type::Truth)?);
                return Ok((Kind::Comparison(one.into(), [link].into()), Type::Truth));
            }
            _ => {}
        }
        let (nodes, types) = self.check_all(arguments)?;
        if let Some(result) = function.result(&types) {
            return Ok((Kind::Function(function, nodes), result));
        }
        let fitting = [Type::Number, Type::sequence(Type::Number)]
            .into_iter()
            .find(|wanted| function.result(&vec![wanted.clone(); types.len()]).is_some());
        let hint =
            arguments.iter().find_map(|argument| self.column_hint(argument, fitting.as_ref()?));
        let hint = hint.or_else(|| signatures::hint_on_reals(function, &types));
        let hint = hint.or_else(|| signatures::hint_on_games(function, &types));
        let hint = hint.or_else(|| signatures::hint_on_graphs(function, &types));
        let message = format!("`{}` cannot take {}", function.name(), signatures::listed(&types));
        Err(Mistake::new(span, message)
            .help(hint.unwrap_or(format!("write `{}`", function.usage()))))
    }
}
