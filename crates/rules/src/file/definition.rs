//! A `[game]` table, checked. A mistake in an expression is led back to its place in the file.

use std::sync::OnceLock;

use gainsay_domain::Rules;
use gainsay_domain::input::document::{Complaint, Text};
use gainsay_language::{
    Comparison, Compiler, Expr, Input, Mistake, NamedTypes, Node, Program, Span, Type,
};
use itertools::Itertools;

use super::letters::Letters;
use super::parameter::sets_impartial;
use super::rules::{Inputs, WORDS};
use super::source::Source;

pub struct Definition {
    pub name: String,
    pub is_partizan: bool,
    pub splits: bool,
    pub has_loops: bool,
    pub has_chance: bool,
    pub(super) position_type: Type,
    pub(super) source: Source,
    /// Whether a space is among its letters by default, and so is no padding.
    pub(super) keeps_spaces: bool,
    /// Whether the solver takes several positions for one.
    pub(super) has_normal_forms: bool,
    /// Why it must not, once a test has shown that on any thread.
    pub(super) refusal: OnceLock<String>,
}

/// The expressions of a game under one ruleset.
pub(super) struct Expressions {
    pub program: Program,
    pub positions: Node,
    pub size: Node,
    /// In the order of `Source::moves`.
    pub moves: Vec<Node>,
    pub moves_read_size: bool,
    pub normal: Option<Node>,
    pub normal_reads_size: bool,
}

impl Definition {
    pub(super) fn new(name: &str, source: Source) -> Result<Definition, Complaint> {
        let position_type = position_type(&source)?;
        let definition = Definition {
            name: name.into(),
            is_partizan: source.moves.len() > 1,
            splits: source.splits,
            has_loops: source.has_loops,
            has_chance: source.has_chance,
            has_normal_forms: source.normal.is_some() || position_type == Type::Graph,
            refusal: OnceLock::new(),
            position_type,
            keeps_spaces: Letters::of(&source, &Rules::new()).has(' '),
            source,
        };
        definition.compile(&Rules::new())?;
        definition.refuse_changing_size()?;
        Ok(definition)
    }

    pub fn is_impartial_under(&self, rules: &Rules) -> bool {
        !self.is_partizan || sets_impartial(rules)
    }

    /// The key that makes it no ordinary game, in which play ends and nothing is left to chance.
    pub fn special_key(&self) -> Option<&'static str> {
        self.has_chance.then_some("chance = true").or(self.has_loops.then_some("loops = true"))
    }

    /// What the words' sorts stand for.
    pub fn named_types(&self) -> NamedTypes {
        let position = self.position_type.clone();
        let positions = Type::sequence(position.clone());
        let options =
            if self.splits { Type::sequence(positions.clone()) } else { positions.clone() };
        NamedTypes::from_iter([
            ("position", position),
            ("positions", positions),
            ("options", options),
        ])
    }

    pub(super) fn compile(&self, rules: &Rules) -> Result<Expressions, Complaint> {
        let source = &self.source;
        let mut checker =
            Checker::new(source, self.position_type.clone(), source.defines_under(rules))?;
        let (positions, _) = checker.positions()?;
        let (size, found) = checker.expression(&source.size)?;
        checker.refuse_use(Inputs::SIZE, "`size` cannot use `size`, which it defines")?;
        if !found.fits(&Type::Number) {
            let message = format!("`size` must be a number, but this is {found}");
            return Err(Complaint::at(source.size.place.clone(), message));
        }
        let mut moves = Vec::new();
        let mut moves_read_size = false;
        for (key, text) in &source.moves {
            let (node, found) = checker.expression(text)?;
            self.admit_options(key, text, &found)?;
            moves_read_size |= checker.use_of(Inputs::SIZE).is_some();
            moves.push(node);
        }
        let normal = source.normal.as_ref().map(|text| self.normal(&mut checker, text));
        let normal = normal.transpose()?;
        let normal_reads_size = checker.use_of(Inputs::SIZE).is_some();
        let program = checker.compiler.program;
        Ok(Expressions {
            program,
            positions,
            size,
            moves,
            moves_read_size,
            normal,
            normal_reads_size,
        })
    }

    fn normal<'a>(&self, checker: &mut Checker<'a>, text: &'a Text) -> Result<Node, Complaint> {
        let ((node, found), wanted) = (checker.expression(text)?, &self.position_type);
        if found.fits(wanted) {
            return Ok(node);
        }
        let message = format!("`normal` must give a position, {wanted}, but this is {found}");
        let help = (*wanted == Type::Text).then(|| "`join` makes a text of letters".into());
        Err(Complaint { help, ..Complaint::at(text.place.clone(), message) })
    }

    fn admit_options(&self, key: &str, text: &Text, found: &Type) -> Result<(), Complaint> {
        let position = self.position_type.clone();
        let list = Type::sequence(position.clone());
        let sums = Type::sequence(list.clone());
        let result = Type::Mixed([Type::Number, position.clone(), Type::Truth].into());
        let of_chance = Type::sequence(Type::sequence(result));
        let wanted = match (self.has_chance, self.splits) {
            (true, _) => &of_chance,
            (_, true) => &sums,
            _ => &list,
        };
        if found.fits(wanted) {
            return Ok(());
        }
        let help = match self.splits {
            _ if self.has_chance => {
                "with chance = true it lists moves, and each move lists results \
                                     (weight, position, again), as in [[(1, position, false)]]"
                    .into()
            }
            _ if found.fits(&of_chance) => {
                "if each move lists results, add chance = true directly under [game]".into()
            }
            false if found.fits(&sums) => {
                "if each option is a sum of positions, add splits = true".into()
            }
            true if found.fits(&list) => {
                "with splits = true each option is a sequence of positions, even of one".into()
            }
            _ if found.fits(&position) => "it lists the options, so put even one in [ ]".into(),
            _ => format!("by `positions`, a position is {position}"),
        };
        let least = super::rules::least(self);
        let example = least.map_or(String::new(), |it| format!(" for a position such as {it}"));
        let message = format!("`{key}` must give {wanted}{example}, but this is {found}");
        Err(Complaint::at(text.place.clone(), message).help(help))
    }

    /// Objects are read, and put in order, before any rules are chosen.
    fn refuse_changing_size(&self) -> Result<(), Complaint> {
        let source = &self.source;
        let mut defines = source.defines_under(&Rules::new()).collect_vec();
        // `size` does not use itself, so any use that now shows comes through a parameter.
        for (_, body) in &mut defines {
            if let Input::Tree(value) = body {
                *value =
                    value.or_else(Expr::name("size").compare(Comparison::Equal, 0), value.clone());
            }
        }
        let mut checker = Checker::new(source, self.position_type.clone(), defines)?;
        checker.expression(&source.size)?;
        let message =
            "`size` cannot use a parameter, since a position has one size under all rules";
        match checker.use_of(Inputs::SIZE) {
            Some(_) => Err(Complaint::at(source.size.place.clone(), message)),
            None => Ok(()),
        }
    }

    /// For a span in the program that `compile` gave.
    pub(super) fn complain(&self, span: Span, message: String) -> Complaint {
        complain(&self.source, &self.source.expressions().collect_vec(), span, message)
    }

    /// Only `positions`, which needs nothing else of the game to be right.
    pub(super) fn compile_positions(&self) -> Option<(Program, Node)> {
        let defines = self.source.defines_under(&Rules::new()).collect_vec();
        let mut checker = Checker::new(&self.source, self.position_type.clone(), defines).ok()?;
        let (node, _) = checker.positions().ok()?;
        Some((checker.compiler.program, node))
    }
}

/// The type as it is read, or `None` if no position can have it.
fn spellable(type_: &Type) -> Option<Type> {
    Some(match type_ {
        Type::Truth | Type::Text | Type::Graph => type_.clone(),
        Type::Any | Type::Whole | Type::Number => Type::Number,
        Type::Sequence(item) => Type::sequence(spellable(item)?),
        Type::Mixed(items) => Type::Mixed(items.iter().map(spellable).collect::<Option<_>>()?),
        _ => return None,
    })
}

/// The type of the items of `positions`.
fn position_type(source: &Source) -> Result<Type, Complaint> {
    let plain = Rules::new();
    let (_, found) = Checker::new(source, Type::Any, source.defines_under(&plain))?.positions()?;
    let position = match &found {
        Type::Sequence(item) => spellable(item).filter(|item| *item != Type::Truth),
        _ => None,
    };
    position.ok_or_else(|| {
        let message = format!("`positions` must list positions of one type, but this is {found}");
        Complaint::at(source.positions.place.clone(), message)
            .help("a position is a number, a text, a graph or a sequence; put even one in [ ]")
    })
}

/// `texts` are the program's sources after the defines.
fn complain(source: &Source, texts: &[&Text], span: Span, message: String) -> Complaint {
    let place = span.source as usize;
    if let Some(parameter) = source.parameters.get(place / 2) {
        return Complaint::at(parameter.place.clone(), message);
    }
    let defines = source.defines.iter().flat_map(|(signature, body)| [signature, body]);
    let text = defines.chain(texts.iter().copied()).nth(place - 2 * source.parameters.len());
    Complaint::at(text.map(|text| text.locate(span.range())), message)
}

struct Checker<'a> {
    source: &'a Source,
    compiler: Compiler,
    texts: Vec<&'a Text>,
}

impl<'a> Checker<'a> {
    fn new(
        source: &'a Source,
        position: Type,
        defines: impl IntoIterator<Item = (String, Input)>,
    ) -> Result<Checker<'a>, Complaint> {
        let mut compiler = Compiler::new(WORDS.map(|entry| entry.word).into(), Vec::new());
        compiler.named_types.insert("position", position);
        compiler.allow_recursion(source.recursive.clone());
        let checked = defines
            .into_iter()
            .try_for_each(|(signature, body)| compiler.define(&signature, body))
            .and_then(|()| compiler.check_defines());
        let checker = Checker { source, compiler, texts: Vec::new() };
        checked.map_err(|mistake| checker.refusal(mistake))?;
        Ok(checker)
    }

    fn refusal(&self, mistake: Mistake) -> Complaint {
        let outside = self.source.outside.iter().find(|(name, _)| mistake.is_unknown_name(name));
        let help = match outside {
            Some((name, table)) => {
                Some(format!("a game cannot see [{table}]; move `{name}` to [game.{table}]"))
            }
            None => mistake.help.map(|help| help.replace("[recurrence]", "[game.recurrence]")),
        };
        Complaint { help, ..complain(self.source, &self.texts, mistake.span, mistake.message) }
    }

    fn expression(&mut self, text: &'a Text) -> Result<(Node, Type), Complaint> {
        self.texts.push(text);
        self.compiler.program.words.clear();
        let node =
            self.compiler.expression(&text.value).map_err(|mistake| self.refusal(mistake))?;
        let found = node.type_.widened();
        Ok((node, found))
    }

    fn positions(&mut self) -> Result<(Node, Type), Complaint> {
        let checked = self.expression(&self.source.positions)?;
        self.refuse_use(Inputs::POSITION, "`positions` has only a `size`, and no `position`")?;
        Ok(checked)
    }

    /// Where the last expression uses a word.
    fn use_of(&self, word: usize) -> Option<Span> {
        self.compiler.program.words.iter().find(|(used, _)| *used == word).map(|(_, span)| *span)
    }

    fn refuse_use(&self, word: usize, message: &str) -> Result<(), Complaint> {
        let refuse = |span| Err(complain(self.source, &self.texts, span, message.into()));
        self.use_of(word).map_or(Ok(()), refuse)
    }
}
