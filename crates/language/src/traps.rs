//! Finds what is legal but seldom meant, by following values from where they are written to where
//! they are used.

mod checks;

use std::rc::Rc;
use std::sync::Arc;

use gainsay_math::exact::Number;
use gainsay_math::order::Order;
use gainsay_math::text::is_damaged;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::functions::Function;
use super::operators::Comparison;
use super::program::{Kind, Loop, Node, Program, Target};
use super::{Given, Reads, Sort, Span, Value, Word};

/// Defines can multiply the paths through a file, so the search gives up after this many steps.
const MOST_STEPS: usize = 2_000_000;

pub struct Warning {
    pub span: Span,
    pub message: String,
    pub help: String,
    pub is_harmless_under_plain_rules: bool,
    /// Whether a file is refused for it. Stored results are not, so that they still open.
    pub is_refusal: bool,
}

/// A value that is passed on unchanged.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Origin {
    Word(usize),
    Text(Span, Arc<String>),
    Column(Span, usize),
}

/// Text in which bytes were lost when its file was read.
#[derive(Clone, Copy)]
pub struct Damage {
    pub span: Span,
    /// Its line in the list of objects, if it is a cell.
    pub line: Option<usize>,
}

/// What is known of a value before anything runs.
#[derive(Clone, Default)]
struct Flow {
    /// In order, and each once.
    origins: Vec<Origin>,
    /// Item by item or, if there is just one, for all of its items.
    items: Rc<[Flow]>,
    comes_from_object: bool,
    damage: Option<Damage>,
}

impl Flow {
    /// Something else that is worked out from these.
    fn computed_from(parts: &[Flow]) -> Flow {
        Flow {
            comes_from_object: parts.iter().any(|part| part.comes_from_object),
            damage: parts.iter().find_map(|part| part.damage),
            ..Flow::default()
        }
    }

    fn sequence(items: Vec<Flow>) -> Flow {
        let whole = Flow::computed_from(&items);
        Flow { items: items.into(), ..whole }
    }

    fn from(self, origin: Origin) -> Flow {
        Flow { origins: vec![origin], ..self }
    }
}

/// The cells of a column, each after its line.
pub type Cells<'a> = &'a dyn Fn(usize) -> Vec<(usize, Value)>;

pub struct TrapFinder<'a> {
    program: &'a Program,
    words: &'a [Word],
    columns: &'a [Given],
    cells: Cells<'a>,
    variables: Vec<Flow>,
    cached: FxHashMap<usize, Flow>,
    column_damage: FxHashMap<usize, Option<usize>>,
    spellings_checked: FxHashSet<(usize, Origin)>,
    open_recurrences: Vec<usize>,
    steps: usize,
    pub warnings: Vec<Warning>,
    /// The first damaged text on which a result could depend.
    pub deciding_damage: Option<Damage>,
}

impl<'a> TrapFinder<'a> {
    pub fn new(
        program: &'a Program,
        words: &'a [Word],
        columns: &'a [Given],
        cells: Cells<'a>,
    ) -> Self {
        TrapFinder {
            program,
            words,
            columns,
            cells,
            variables: vec![Flow::default(); program.variables.len()],
            cached: FxHashMap::default(),
            column_damage: FxHashMap::default(),
            spellings_checked: FxHashSet::default(),
            open_recurrences: Vec::new(),
            steps: 0,
            warnings: Vec::new(),
            deciding_damage: None,
        }
    }

    pub fn search(&mut self, expression: &Node) {
        self.follow(expression);
    }

    /// For an expression whose values are counted, which compares those of different objects.
    pub fn search_counted(&mut self, expression: &Node) {
        let damaged_cell = self.follow(expression).damage.filter(|damage| damage.line.is_some());
        self.deciding_damage = self.deciding_damage.or(damaged_cell);
    }

    fn is_spent(&mut self, steps: usize) -> bool {
        self.steps += steps;
        self.steps > MOST_STEPS
    }

    fn follow_all<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>) -> Vec<Flow> {
        nodes.into_iter().map(|node| self.follow(node)).collect()
    }

    fn follow(&mut self, node: &Node) -> Flow {
        if self.is_spent(1) {
            return Flow::default();
        }
        let flow = self.flow_of(node);
        self.steps += flow.origins.len();
        flow
    }

    /// A call from within the entry's own body is taken to depend on its arguments alone.
    fn recurrence(&mut self, index: usize, arguments: &[Node]) -> Flow {
        let arguments = self.follow_all(arguments);
        if self.open_recurrences.contains(&index) {
            return Flow::computed_from(&arguments);
        }
        self.open_recurrences.push(index);
        let recurrence = &self.program.recurrences[index];
        self.variables[recurrence.slots.start..][..arguments.len()].clone_from_slice(&arguments);
        let flow = self.follow(&recurrence.body);
        self.open_recurrences.pop();
        flow
    }

    fn flow_of(&mut self, node: &Node) -> Flow {
        let span = node.span;
        match &node.kind {
            Kind::Truth(_) | Kind::Number(_) => Flow::default(),
            Kind::Text(text) => {
                let damage = is_damaged(text).then_some(Damage { span, line: None });
                Flow { damage, ..Flow::default() }.from(Origin::Text(span, text.clone()))
            }
            Kind::Variable(slot) => self.variables[*slot].clone(),
            Kind::Given(column) => self.column(*column, span),
            Kind::Subject => {
                match self.words.iter().position(|word| word.reads == Reads::Subject) {
                    Some(index) => self.word(index, &[], span),
                    None => Flow::default(),
                }
            }
            Kind::Word { index, arguments, .. } => self.word(*index, arguments, span),
            Kind::Cached { cache, body, .. } => {
                let flow = self.cached.remove(cache).unwrap_or_else(|| self.follow(body));
                self.cached.insert(*cache, flow.clone());
                flow
            }
            Kind::Call { first_slot, body, arguments } => {
                let arguments = self.follow_all(arguments.iter());
                self.variables[*first_slot..][..arguments.len()].clone_from_slice(&arguments);
                self.follow(body)
            }
            Kind::Recurrence { index, arguments, .. } => self.recurrence(*index, arguments),
            Kind::Function(function, arguments) => self.function(*function, arguments),
            Kind::List(items) => Flow::sequence(self.follow_all(items.iter())),
            Kind::Comprehension(each) | Kind::Quantifier(_, each) => self.comprehension(each),
            Kind::Not(operand) => self.follow(operand),
            Kind::Connective(..) | Kind::Implies(_) => {
                Flow::computed_from(&self.follow_all(node.kind.parts()))
            }
            Kind::Arithmetic(..) => {
                let operands = self.follow_all(node.kind.parts());
                self.rearranged(&operands)
            }
            Kind::Comparison(first, rest) => {
                self.check_chain(first, rest, span);
                self.comparison(&node.kind.parts(), rest)
            }
            Kind::If(parts) => {
                let parts = self.follow_all(parts.iter());
                self.either(&parts[1..])
            }
            Kind::Index(parts) => {
                let collection = self.follow_all(parts.iter()).remove(0);
                let place = match parts[1].kind {
                    Kind::Number(Number::Small(place @ 0..)) => Some(place as usize),
                    Kind::Number(Number::Small(place)) => {
                        collection.items.len().checked_add_signed(place as isize)
                    }
                    _ => None,
                };
                self.item(&collection, place)
            }
            Kind::Slice(collection, bounds) => {
                self.follow_all(bounds.iter().flatten());
                let collection = self.follow(collection);
                self.rearranged(&[collection])
            }
        }
    }

    /// A value that may be any of these.
    fn either(&mut self, choices: &[Flow]) -> Flow {
        if let [only] = choices {
            return only.clone();
        }
        if self.is_spent(choices.iter().map(|choice| 1 + choice.origins.len()).sum()) {
            return Flow::computed_from(choices);
        }
        let sequences = choices.iter().map(|choice| &choice.items);
        let sequences = sequences.filter(|items| !items.is_empty()).collect_vec();
        let across = |place: usize| sequences.iter().map(|it| it[place].clone()).collect_vec();
        let all = sequences.iter().flat_map(|items| items.iter().cloned());
        let items = match sequences.iter().map(|items| items.len()).all_equal_value() {
            Ok(length) => (0..length).map(|place| self.either(&across(place))).collect(),
            Err(_) if sequences.is_empty() => Rc::default(),
            Err(_) => [self.either(&all.collect_vec())].into(),
        };
        let origins = choices.iter().flat_map(|choice| &choice.origins).ordered().dedup();
        Flow { origins: origins.cloned().collect(), items, ..Flow::computed_from(choices) }
    }

    /// The item at a place or, if that is not known, any item.
    fn item(&mut self, collection: &Flow, place: Option<usize>) -> Flow {
        match place.and_then(|place| collection.items.get(place)) {
            Some(item) => item.clone(),
            None if collection.items.is_empty() => {
                Flow::computed_from(std::slice::from_ref(collection))
            }
            None => self.either(&collection.items),
        }
    }

    /// Something made of the items of these, in any order.
    fn rearranged(&mut self, collections: &[Flow]) -> Flow {
        let items = collections.iter().map(|collection| self.item(collection, None)).collect_vec();
        let has_items = collections.iter().any(|collection| !collection.items.is_empty());
        if has_items {
            Flow::sequence(vec![self.either(&items)])
        } else {
            Flow::computed_from(collections)
        }
    }

    fn comprehension(&mut self, each: &Loop) -> Flow {
        for clause in &each.clauses {
            let source = self.follow(&clause.source);
            let item = self.item(&source, None);
            self.bind(&clause.target, item);
            self.follow_all(&clause.filters);
        }
        Flow::sequence(vec![self.follow(&each.body)])
    }

    fn bind(&mut self, target: &Target, flow: Flow) {
        match target {
            Target::Variable(slot) => self.variables[*slot] = flow,
            Target::Unpack(parts, _) => {
                for (place, part) in parts.iter().enumerate() {
                    let item = self.item(&flow, Some(place));
                    self.bind(part, item);
                }
            }
        }
    }

    fn function(&mut self, function: Function, arguments: &[Node]) -> Flow {
        let arguments = self.follow_all(arguments);
        let computed = Flow::computed_from(&arguments);
        self.deciding_damage = self.deciding_damage.or(computed.damage);
        let items = arguments.iter().map(|argument| self.item(argument, None)).collect_vec();
        let candidates = if arguments.len() == 1 { &items } else { &arguments };
        // Some pass on items of their arguments unchanged.
        match function {
            Function::Min | Function::Max => self.either(candidates),
            Function::Sorted | Function::Reversed | Function::Distinct => {
                Flow::sequence(vec![self.either(candidates)])
            }
            Function::Zip | Function::Product => Flow::sequence(vec![Flow::sequence(items)]),
            Function::Enumerate => {
                Flow::sequence(vec![Flow::sequence([vec![Flow::default()], items].concat())])
            }
            Function::Combinations | Function::Tuples | Function::Subsets => {
                Flow::sequence(vec![Flow::sequence(items[..1].to_vec())])
            }
            Function::First => self.either(&[items[0].clone(), arguments[1].clone()]),
            _ => computed,
        }
    }

    fn column(&mut self, column: usize, span: Span) -> Flow {
        let has_damage =
            |(_, cell): &(usize, Value)| matches!(cell, Value::Text(text) if is_damaged(text));
        let first_damaged =
            || (self.cells)(column).into_iter().filter(has_damage).map(|(line, _)| line).min();
        let line = *self.column_damage.entry(column).or_insert_with(first_damaged);
        let damage = line.is_some().then_some(Damage { span, line });
        Flow { comes_from_object: true, damage, ..Flow::default() }
            .from(Origin::Column(span, column))
    }

    fn word(&mut self, index: usize, nodes: &[Node], span: Span) -> Flow {
        let word = self.words[index];
        let arguments = self.follow_all(nodes);
        self.check_numbers(word, nodes, &arguments, span);
        // A number that a solver works out from a position is no longer a part of it.
        let gives_positions = matches!(word.result, Sort::Numbers(_) | Sort::Lists(_));
        let comes_from_object = matches!(word.reads, Reads::Subject | Reads::Object)
            || gives_positions && Flow::computed_from(&arguments).comes_from_object;
        Flow { comes_from_object, ..Flow::default() }.from(Origin::Word(index))
    }

    fn comparison(&mut self, nodes: &[&Node], rest: &[(Comparison, Node)]) -> Flow {
        let flows = self.follow_all(nodes.iter().copied());
        self.deciding_damage = self.deciding_damage.or(Flow::computed_from(&flows).damage);
        for (place, (operator, _)) in rest.iter().enumerate() {
            let (left, right) = (&flows[place], &flows[place + 1]);
            if operator.is_membership() {
                let span = nodes[place].span.to(nodes[place + 1].span);
                self.check_sought(nodes[place], left, right, span);
                right.items.iter().for_each(|item| self.check_equality(left, item));
            } else if operator.is_equality() {
                self.check_equality(left, right);
            }
        }
        Flow::default()
    }
}
