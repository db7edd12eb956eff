//! What a name means: a variable, else a define, else a word of the domain, else a built-in
//! function. A word leaves to a function of its name the arguments that only that one takes.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use gainsay_math::text::excerpt;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Checked, Compiler, Given, signatures};
use crate::functions::Function;
use crate::program::{Kind, Node};
use crate::syntax::{Expr, Form};
use crate::types::Type;
use crate::{Input, Mistake, Reads, Sort, Span, Word, python, suggestion};

const MOST_LINES_OF_HELP: usize = 4;

struct Define {
    name: String,
    parameters: Option<Vec<String>>,
    body: Expr,
}

/// A define, checked for one list of argument types.
#[derive(Clone)]
pub(super) struct Instance {
    pub first_slot: usize,
    cache: usize,
    pub body: Arc<Node>,
    pub words: Rc<[(usize, Span)]>,
}

#[derive(Default)]
pub struct Defines {
    all: Vec<Rc<Define>>,
    places: FxHashMap<String, usize>,
    instances: FxHashMap<(usize, Vec<Type>), Instance>,
    /// The define being checked, which sees only those above it.
    inside: Option<usize>,
    /// The places of the entries of each table of recurrences, which also see each other.
    recursive: Vec<Range<usize>>,
}

impl Defines {
    fn recurrences_around(&self, place: usize) -> Option<&Range<usize>> {
        self.recursive.iter().find(|table| table.contains(&place))
    }

    pub(super) fn name(&self, place: usize) -> &str {
        &self.all[place].name
    }
}

impl Compiler {
    /// Adds a define, whose signature is `name` or `name(a, b)`. Call `check_defines` after the
    /// last.
    pub fn define(&mut self, signature: &str, body: impl Into<Input>) -> Checked<()> {
        let head = self.parse(signature)?;
        let malformed = |span| Mistake::new(span, "a define is named `name` or `\"name(a, b)\"`");
        let parameter = |expr: Expr| match expr.form {
            Form::Name(name) => Ok(name),
            _ => Err(malformed(expr.span)),
        };
        let (name, parameters): (_, Option<Vec<String>>) = match head.form {
            Form::Name(name) => (name, None),
            Form::Call(name, parameters) => {
                (name, Some(parameters.into_iter().map(parameter).try_collect()?))
            }
            _ => return Err(malformed(head.span)),
        };
        if let Some(repeated) = parameters.iter().flatten().duplicates().next() {
            return Err(Mistake::new(head.span, format!("two parameters are named `{repeated}`")));
        }
        if self.defines.places.insert(name.clone(), self.defines.all.len()).is_some() {
            return Err(Mistake::new(head.span, format!("`{name}` is defined twice")));
        }
        let body = self.parse(body)?;
        self.defines.all.push(Rc::new(Define { name, parameters, body }));
        Ok(())
    }

    /// Lets the defines at these places call themselves and each other, and has their values
    /// remembered.
    pub fn allow_recursion(&mut self, places: Range<usize>) {
        self.defines.recursive.push(places);
    }

    /// Checks every define, even one that nothing uses.
    pub fn check_defines(&mut self) -> Checked<()> {
        let words = self.program.words.clone();
        for place in 0..self.defines.all.len() {
            let parameters = self.defines.all[place].parameters.as_ref().map_or(0, Vec::len);
            self.call(place, Arc::new([]), vec![Type::Any; parameters])?;
        }
        // Only the words that an expression reaches count as used.
        self.program.words = words;
        Ok(())
    }

    fn call(
        &mut self,
        place: usize,
        arguments: Arc<[Node]>,
        types: Vec<Type>,
    ) -> Checked<(Kind, Type)> {
        if self.defines.recurrences_around(place).is_some() {
            return self.use_recurrence(place, arguments, &types);
        }
        let key = (place, types);
        if !self.defines.instances.contains_key(&key) {
            let instance = self.check_body(place, &key.1)?;
            self.defines.instances.insert(key.clone(), instance);
        }
        let Instance { first_slot, cache, body, words } = self.defines.instances[&key].clone();
        let result = body.type_.clone();
        words.iter().for_each(|&(index, span)| self.note_word(index, span));
        let kind = match arguments.is_empty() {
            true => {
                Kind::Cached { cache, lasting: !body.traits.reads_object, is_define: true, body }
            }
            false => Kind::Call { first_slot, body, arguments },
        };
        Ok((kind, result))
    }

    pub(super) fn check_body(&mut self, place: usize, types: &[Type]) -> Checked<Instance> {
        let define = self.defines.all[place].clone();
        let outer_scope = std::mem::take(&mut self.scope);
        let outer_words = std::mem::take(&mut self.program.words);
        let outer_define = self.defines.inside.replace(place);
        let first_slot = self.program.variables.len();
        for (name, found) in define.parameters.iter().flatten().zip(types) {
            self.declare(name, found.clone());
        }
        let body = self.tree(&define.body)?.into();
        self.scope = outer_scope;
        self.defines.inside = outer_define;
        let words = std::mem::replace(&mut self.program.words, outer_words).into();
        Ok(Instance { first_slot, cache: self.new_cache(), body, words })
    }

    fn visible_define(&self, name: &str) -> Option<usize> {
        let Defines { places, inside, .. } = &self.defines;
        let first_hidden = match *inside {
            Some(inside) => {
                self.defines.recurrences_around(inside).map_or(inside, |table| table.end)
            }
            None => usize::MAX,
        };
        places.get(name).copied().filter(|&place| place < first_hidden)
    }

    /// A name by itself, or called with these arguments.
    pub(super) fn name(
        &mut self,
        name: &str,
        arguments: Option<&[Expr]>,
        span: Span,
    ) -> Checked<(Kind, Type)> {
        let not_a_function =
            || Mistake::new(span, format!("`{name}` is a value here, not a function"));
        if let Some(place) = self.scope.iter().rposition(|variable| variable.name == name) {
            if arguments.is_some() {
                return Err(not_a_function().help("give the variable another name"));
            }
            return Ok((Kind::Variable(self.scope[place].slot), self.scope[place].kind.clone()));
        }
        if let Some(place) = self.visible_define(name) {
            return self.use_define(place, arguments, span);
        }
        let words = self.words.iter().copied().enumerate();
        let senses = words.filter(|(_, word)| word.name == name).collect_vec();
        match (senses.first(), Function::named(name), arguments) {
            (Some((_, word)), _, Some(_)) if word.parameters.is_empty() => {
                Err(not_a_function().help("leave out the brackets"))
            }
            (Some(_), ..) => self.use_word(&senses, arguments.unwrap_or_default(), span),
            (None, Some(function), Some(arguments)) => {
                let call = self.function(function, arguments, span)?;
                self.refuse_position_as_game(&call.0, span).map(|()| call)
            }
            (None, Some(function), None) => {
                Err(Mistake::new(span, format!("`{name}` is a function"))
                    .help(format!("write `{}`", function.usage())))
            }
            (None, None, _) => Err(self.unknown(name, span)),
        }
    }

    /// Where positions are numbers, the options of the number would pass for the position's.
    fn refuse_position_as_game(&self, call: &Kind, span: Span) -> Checked<()> {
        if let Kind::Function(function @ (Function::LeftOptions | Function::RightOptions), a) = call
            && a[0].type_.is_number()
            && self.named_types.get("position").is_some_and(Type::is_number)
        {
            let name = function.name();
            let message = format!("a number is a position here, and `{name}` needs a game");
            let help = format!("write `options(n)` for its moves, or `{name}(game(n))`");
            return Err(Mistake::new(span, message).help(help));
        }
        Ok(())
    }

    fn use_define(
        &mut self,
        place: usize,
        arguments: Option<&[Expr]>,
        span: Span,
    ) -> Checked<(Kind, Type)> {
        let define = self.defines.all[place].clone();
        if define.parameters.as_ref().map(Vec::len) != arguments.map(<[Expr]>::len) {
            let parameters =
                define.parameters.as_ref().map(|names| format!("({})", names.join(", ")));
            let help = format!("write `{}{}`", define.name, parameters.unwrap_or_default());
            let message = format!("wrong number of arguments for `{}`", define.name);
            return Err(Mistake::new(span, message).help(help));
        }
        let (nodes, types) = self.check_all(arguments.unwrap_or_default())?;
        self.call(place, nodes, types).map_err(|mistake| {
            // The define passed its own check, so the fault lies in these arguments.
            let part = self.program.quote(mistake.span);
            let inside = format!("with these arguments, `{}` fails at `{part}`", define.name);
            let deeper =
                mistake.help.iter().flat_map(|help| help.lines()).tail(MOST_LINES_OF_HELP - 1);
            let help = [inside.as_str()].into_iter().chain(deeper).join("\n");
            Mistake { span, ..mistake }.help(help)
        })
    }

    fn use_word(
        &mut self,
        senses: &[(usize, Word)],
        arguments: &[Expr],
        span: Span,
    ) -> Checked<(Kind, Type)> {
        let (nodes, types) = self.check_all(arguments)?;
        let fits = |word: &Word| word.takes(types.len()) && self.misfit(word, &types).is_none();
        let function = Function::named(senses[0].1.name);
        let function = function.and_then(|function| Some((function, function.result(&types)?)));
        let Some(&(index, word)) = senses.iter().find(|(_, word)| fits(word)) else {
            if let Some((function, result)) = function {
                return Ok((Kind::Function(function, nodes), result));
            }
            let message = match types.is_empty() {
                true => format!("`{}` is a function", senses[0].1.name),
                false => {
                    format!("`{}` cannot take {}", senses[0].1.name, signatures::listed(&types))
                }
            };
            let usages = senses.iter().map(|(_, word)| format!("`{}`", word.usage())).join(" or ");
            let hint =
                senses.iter().find_map(|(_, word)| self.argument_hint(word, arguments, &types));
            return Err(Mistake::new(span, message).help(hint.unwrap_or(format!("write {usages}"))));
        };
        self.note_word(index, span);
        let kind = match word.reads {
            Reads::Subject => Kind::Subject,
            reads => Kind::Word { index, arguments: nodes, reads, offers: word.offers },
        };
        // Until a define is called, its parameter may be for either.
        let is_open = function.is_some() && types.contains(&Type::Any);
        Ok((kind, if is_open { Type::Any } else { word.result.to_type(&self.named_types) }))
    }

    /// The place of the first argument that does not fit a word, and the sort that would.
    fn misfit(&self, word: &Word, types: &[Type]) -> Option<(usize, Sort)> {
        let mut sorts = (0..types.len()).zip(word.parameters.iter().cycle().map(|(_, sort)| *sort));
        sorts.find(|&(place, sort)| !sort.accepts(&types[place], &self.named_types))
    }

    /// The cure for the first argument that does not fit a word, if it is a column of text or a
    /// lone number.
    fn argument_hint(&self, word: &Word, arguments: &[Expr], types: &[Type]) -> Option<String> {
        let (place, sort) = self.misfit(word, types).filter(|_| word.takes(types.len()))?;
        let found = &types[place];
        if found.has_real() {
            return Some(signatures::HINT_ON_A_REAL.into());
        }
        if let (Sort::Summands(position), Type::Whole | Type::Number) = (sort, found) {
            let number = excerpt(&arguments[place].to_string());
            let or_position = match position {
                Sort::Numbers(_) => format!(", or `[{number}]` for a position of this game"),
                _ => String::new(),
            };
            return Some(format!("write `nim({number})` for a Nim heap{or_position}"));
        }
        if !matches!((sort, found), (Sort::Numbers(_), Type::Whole | Type::Number)) {
            return self.column_hint(&arguments[place], &sort.to_type(&self.named_types));
        }
        let mut written =
            arguments.iter().map(|argument| excerpt(&argument.to_string())).collect_vec();
        written[place] = format!("[{}]", written[place]);
        let subject = self.words.iter().find(|it| it.reads == Reads::Subject && it.result == sort);
        let whole =
            subject.map_or(String::new(), |it| format!("; the whole object is `{}`", it.name));
        let call = format!("{}({})", word.name, written.join(", "));
        Some(format!("it takes a sequence, so write `{call}`{whole}"))
    }

    pub(super) fn note_word(&mut self, index: usize, span: Span) {
        if self.program.words.iter().all(|&(known, _)| known != index) {
            self.program.words.push((index, span));
        }
    }

    fn unknown(&self, name: &str, span: Span) -> Mistake {
        let span = Span { end: span.start + name.len() as u32, ..span };
        let variables = self.scope.iter().map(|variable| variable.name.as_str());
        let defines = self.defines.all.iter().map(|define| define.name.as_str());
        let functions = Function::ALL.iter().map(|function| function.name());
        let words = self.words.iter().map(|word| word.name).chain(functions);
        let help = match name {
            _ if self.defines.places.contains_key(name) => {
                "a define may use only those above it, and not itself; under [recurrence], entries may \
 call themselves and each other".into()
            }
            _ if self.given.iter().any(|given| given.name == name) => {
                format!("write `given.{name}` for the column")
            }
            "forall" | "exists" => {
                "write `all(... for x in ...)` or `any(... for x in ...)`".into()
            }
            _ if name.len() == 1 => {
                format!("a variable needs a loop, as in `all(... for {name} in ...)`")
            }
            _ if let Some(advice) = python::advice(name) => advice.into(),
            _ => suggestion(name, variables.chain(defines).chain(words).chain(["true", "false"]))
                .unwrap_or("`gainsay words` lists the vocabulary of each domain".into()),
        };
        Mistake::unknown_name(span, name).help(help)
    }

    pub(super) fn place_of_column(&self, name: &str) -> Option<usize> {
        let columns = || self.given.iter().map(|given| given.name.as_str());
        let is_alike = |column: &str| column.to_lowercase() == name.to_lowercase();
        let in_any_case = || columns().positions(is_alike).exactly_one().ok();
        columns().position(|column| column == name).or_else(in_any_case)
    }

    pub(super) fn column(&mut self, name: &str, span: Span) -> Checked<(Kind, Type)> {
        let Some(place) = self.place_of_column(name) else {
            let plain = self.given.iter().filter(|it| it.has_plain_name()).map(|it| &*it.name);
            let usages = self.given.iter().take(20).map(Given::usage).join(", ");
            let help = match self.given.is_empty() {
                true => "`given` reads the other columns of a CSV named by `objects`".into(),
                false => suggestion(name, plain).unwrap_or(format!("the columns are {usages}")),
            };
            return Err(Mistake::new(span, format!("there is no column `{name}`")).help(help));
        };
        Ok((Kind::Given(place), self.given[place].sort.to_type(&self.named_types)))
    }
}
