//! The functions that every domain has. Each is declared here, once; a back end that has a form
//! of its own for one matches its variant of `Function`.

mod boards;
mod games;
mod generators;
mod graphs;
mod numbers;
mod reals;
mod rules;
mod sequences;

use itertools::Itertools;

use self::games::{measured, of_a_game};
pub(super) use self::generators::progression;
pub(super) use self::graphs::components_of_rest;
use self::graphs::of_vertices;
pub use self::numbers::significant;
use self::numbers::{computed, total};
use self::reals::{enclosed, folded, of_a_real, rounded};
use self::rules::{
    counted_item, item, item_and_like, lists_of, of_a_number, of_counts, of_numbers, of_tests,
    only, ordered_item, same_items, side_by_side, sums, takes,
};
pub use self::sequences::{Tail, periodic_tail};

use gainsay_math::exact::Number;
use gainsay_math::graph::Graph;
use gainsay_math::misere::spelling;
use gainsay_math::partizan::Game;
use gainsay_math::real::Real;

use self::sequences::{filled, is_true, sorted};
use super::types::Type;
use super::{Brackets, Eval, Value};

struct Declaration {
    /// It starts with the name.
    usage: &'static str,
    meaning: &'static str,
    /// The type of the result, if arguments of these types will do.
    rule: fn(&[Type]) -> Option<Type>,
    code: Code,
}

/// It is given only values that are known, and that have passed the function's rule.
enum Code {
    OfArguments(fn(&[Value]) -> Eval<Value>),
    /// Of the items of one sequence, or of two or more arguments in its place.
    OfItems(fn(&[Value]) -> Eval<Value>),
    /// A sequence that a loop can run through without storing it.
    Generator(Generator),
}

pub(super) type Generator = fn(&[Value]) -> Eval<Generated>;
pub(super) type Generated = Box<dyn Iterator<Item = Eval<Value>>>;

/// Makes a variant of `Function` for each `Declaration`.
macro_rules! functions {
    ($($variant:ident { $($field:ident: $value:expr,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Function { $($variant),* }

        impl Function {
            pub const ALL: &[Function] = &[$(Function::$variant),*];
        }

        static DECLARATIONS: &[Declaration] = &[$(Declaration { $($field: $value),* }),*];
    };
}

functions! {
    All {
        usage: "all(tests)",
        meaning: "Whether every one is true; stops at the first that is false.",
        rule: of_tests,
        code: Code::OfItems(|tests| Ok(Value::truth(tests.iter().all(is_true)))),
    }
    Any {
        usage: "any(tests)",
        meaning: "Whether some one is true; stops at the first that is.",
        rule: of_tests,
        code: Code::OfItems(|tests| Ok(Value::truth(tests.iter().any(is_true)))),
    }
    // The checker makes it a connective, which is what skips `b` and takes `unknown`.
    Implies {
        usage: "implies(a, b)",
        meaning: "False only if a is true and b is false; skips b if a is false.",
        rule: |types| takes(types, &[Type::Truth, Type::Truth], Type::Truth),
        code: Code::OfArguments(|a| Ok(Value::truth(!is_true(&a[0]) || is_true(&a[1])))),
    }
    // The checker makes it `==`.
    Iff {
        usage: "iff(a, b)",
        meaning: "Whether both are true or both are false.",
        rule: |types| takes(types, &[Type::Truth, Type::Truth], Type::Truth),
        code: Code::OfArguments(|a| Ok(Value::truth(is_true(&a[0]) == is_true(&a[1])))),
    }
    Sum {
        usage: "sum(xs)",
        meaning: "The sum of numbers, reals or games; of booleans, how many are true.",
        rule: games::of_terms,
        code: Code::OfItems(|terms| folded(terms, Real::plus).unwrap_or_else(|| games::sum(terms))),
    }
    Min {
        usage: "min(xs)",
        meaning: "The least.",
        rule: ordered_item,
        code: Code::OfItems(|items| {
            folded(items, |a, b| Ok(a.least(b)))
                .unwrap_or_else(|| filled("min", items.iter().min_by(|a, b| a.order(b))).cloned())
        }),
    }
    Max {
        usage: "max(xs)",
        meaning: "The greatest.",
        rule: ordered_item,
        code: Code::OfItems(|items| {
            folded(items, |a, b| Ok(a.greatest(b)))
                .unwrap_or_else(|| filled("max", items.iter().max_by(|a, b| a.order(b))).cloned())
        }),
    }
    Len {
        usage: "len(s)",
        meaning: "The number of items or letters.",
        rule: |types| {
            matches!(types, [Type::Any | Type::Text | Type::Sequence(_) | Type::Mixed(_)])
                .then_some(Type::Whole)
        },
        code: Code::OfArguments(|a| Ok(Value::integer(a[0].length()? as i64))),
    }
    Abs {
        usage: "abs(x)",
        meaning: "The absolute value.",
        rule: |types| of_a_number(types)?.join(&types[0]),
        code: Code::OfArguments(reals::abs),
    }
    Range {
        usage: "range(start, stop, step)",
        meaning: "Whole numbers up to but without stop; start and step are optional.",
        rule: |types| {
            takes(types, &vec![Type::Number; types.len().clamp(1, 3)], Type::sequence(Type::Whole))
        },
        code: Code::Generator(generators::range),
    }
    Zip {
        usage: "zip(s, t, ...)",
        meaning: "The items side by side, as far as the shortest goes.",
        rule: side_by_side,
        code: Code::OfArguments(sequences::zip),
    }
    Enumerate {
        usage: "enumerate(s)",
        meaning: "Each item after its place, from 0.",
        rule: |types| side_by_side(&[Type::sequence(Type::Whole), only(types)?.clone()]),
        code: Code::OfItems(sequences::enumerate),
    }
    Gcd {
        usage: "gcd(xs)",
        meaning: "The greatest common divisor.",
        rule: of_numbers,
        code: Code::OfItems(|items| total(items, Number::ZERO, Number::gcd).map(Value::Number)),
    }
    Lcm {
        usage: "lcm(xs)",
        meaning: "The least common multiple.",
        rule: of_numbers,
        code: Code::OfItems(|items| total(items, Number::ONE, Number::lcm).map(Value::Number)),
    }
    Xor {
        usage: "xor(xs)",
        meaning: "The nim-sum.",
        rule: of_numbers,
        code: Code::OfItems(|items| total(items, Number::ZERO, Number::xor).map(Value::Number)),
    }
    Sorted {
        usage: "sorted(xs)",
        meaning: "In ascending order.",
        rule: |types| ordered_item(types).map(Type::sequence),
        code: Code::OfItems(|items| Ok(Value::sequence(sorted(items)))),
    }
    Reversed {
        usage: "reversed(xs)",
        meaning: "In the opposite order.",
        rule: same_items,
        code: Code::OfItems(|items| Ok(Value::sequence(items.iter().rev().cloned()))),
    }
    Distinct {
        usage: "distinct(xs)",
        meaning: "Sorted, without repeats.",
        rule: same_items,
        code: Code::OfItems(|items| Ok(Value::sequence(sorted(items).dedup_by(Value::equals)))),
    }
    Mean {
        usage: "mean(xs)",
        meaning: "The mean, which is exact unless an item is a real.",
        rule: |types| of_counts(types).map(|_| Type::Number),
        code: Code::OfItems(reals::mean),
    }
    Variance {
        usage: "variance(xs)",
        meaning: "The mean squared distance from the mean; it divides by n.",
        rule: |types| of_counts(types).map(|_| Type::Number),
        code: Code::OfItems(numbers::variance),
    }
    Mex {
        usage: "mex(xs)",
        meaning: "The least of 0, 1, 2, ... that does not occur.",
        rule: of_numbers,
        code: Code::OfItems(numbers::mex),
    }
    ReadGenus {
        usage: "read_genus(text)",
        meaning: "A genus as books and CGSuite print it (2, 2^2, 4^{146}, 4¹⁴⁶), spelled in full.",
        rule: |types| takes(types, &[Type::Text], Type::Text),
        code: Code::OfArguments(|a| {
            Ok(Value::text(spelling::genus(&a[0].spelled(Brackets::Square))?))
        }),
    }
    Product {
        usage: "product(s, t, ...)",
        meaning: "Every way to take an item of each; the last changes fastest.",
        rule: side_by_side,
        code: Code::Generator(generators::product),
    }
    Combinations {
        usage: "combinations(s, n)",
        meaning: "Every choice of n of the items, each in the order of s.",
        rule: |types| counted_item(types).map(lists_of),
        code: Code::Generator(generators::combinations),
    }
    Tuples {
        usage: "tuples(s, n)",
        meaning: "Every sequence of n of the items, with repeats, in the order of product.",
        rule: |types| counted_item(types).map(lists_of),
        code: Code::Generator(generators::tuples),
    }
    Words {
        usage: "words(letters, n)",
        meaning: "Every text of n of the letters, in the order of product.",
        rule: |types| counted_item(types)?.join(&Type::Text).map(Type::sequence),
        code: Code::Generator(generators::words),
    }
    Subsets {
        usage: "subsets(s)",
        meaning: "Every choice of the items, by length and then as combinations.",
        rule: |types| only(types)?.item().map(lists_of),
        code: Code::Generator(generators::subsets),
    }
    Compositions {
        usage: "compositions(n)",
        meaning: "Every sequence of positive whole numbers with the sum n, in ascending order.",
        rule: sums,
        code: Code::Generator(generators::compositions),
    }
    Partitions {
        usage: "partitions(n)",
        meaning: "The compositions whose parts never grow, in ascending order.",
        rule: sums,
        code: Code::Generator(generators::partitions),
    }
    Sign {
        usage: "sign(x)",
        meaning: "-1, 0 or 1.",
        rule: of_a_number,
        code: Code::OfArguments(|a| rounded(a, numbers::sign)),
    }
    Floor {
        usage: "floor(x)",
        meaning: "The greatest whole number that is at most x.",
        rule: of_a_number,
        code: Code::OfArguments(|a| rounded(a, numbers::floor)),
    }
    Ceil {
        usage: "ceil(x)",
        meaning: "The least whole number that is at least x.",
        rule: of_a_number,
        code: Code::OfArguments(|a| rounded(a, numbers::ceil)),
    }
    Isqrt {
        usage: "isqrt(n)",
        meaning: "The square root, rounded down.",
        rule: of_a_number,
        code: Code::OfArguments(|a| computed(a, Number::isqrt)),
    }
    GoldenFloor {
        usage: "golden_floor(n)",
        meaning: "n times the golden ratio, rounded down, exactly.",
        rule: of_a_number,
        code: Code::OfArguments(|a| computed(a, Number::golden_floor)),
    }
    Popcount {
        usage: "popcount(n)",
        meaning: "How many binary digits of abs(n) are 1.",
        rule: of_a_number,
        code: Code::OfArguments(|a| computed(a, Number::popcount)),
    }
    BitLength {
        usage: "bit_length(n)",
        meaning: "How many binary digits abs(n) has; 0 has none.",
        rule: of_a_number,
        code: Code::OfArguments(|a| computed(a, Number::bit_length)),
    }
    IsPrime {
        usage: "is_prime(n)",
        meaning: "Whether n is prime, exactly. It must be below 2 ** 64.",
        rule: |types| takes(types, &[Type::Number], Type::Truth),
        code: Code::OfArguments(|a| Ok(Value::truth(a[0].number()?.is_prime()?))),
    }
    Numerator {
        usage: "numerator(x)",
        meaning: "In lowest terms, with the sign.",
        rule: of_a_number,
        code: Code::OfArguments(numbers::numerator),
    }
    Denominator {
        usage: "denominator(x)",
        meaning: "In lowest terms.",
        rule: of_a_number,
        code: Code::OfArguments(numbers::denominator),
    }
    Decimal {
        usage: "decimal(x, digits)",
        meaning: "Text for people, to that many significant digits: 0.406, 2.83e-24.",
        rule: |types| takes(types, &[Type::Number, Type::Number], Type::Text),
        code: Code::OfArguments(|a| rounded(a, numbers::decimal)),
    }
    Regions {
        usage: "regions(cells)",
        meaning: "The edge-connected parts of a board of (row, column) pairs, each sorted and moved \
                  to touch row 0 and column 0.",
        rule: |types| {
            takes(types, &[lists_of(Type::Number)], Type::sequence(lists_of(Type::Whole)))
        },
        code: Code::OfArguments(boards::regions),
    }
    Sqrt {
        usage: "sqrt(x)",
        meaning: "The square root, as a real.",
        rule: of_a_real,
        code: Code::OfArguments(|a| enclosed(a, Real::sqrt)),
    }
    Log {
        usage: "log(x)",
        meaning: "The natural logarithm, as a real.",
        rule: of_a_real,
        code: Code::OfArguments(|a| enclosed(a, Real::log)),
    }
    Exp {
        usage: "exp(x)",
        meaning: "e to the power x, as a real.",
        rule: of_a_real,
        code: Code::OfArguments(|a| enclosed(a, Real::exp)),
    }
    Lower {
        usage: "lower(x)",
        meaning: "The lower end of a real's enclosure, as an exact number.",
        rule: |types| takes(types, &[Type::Real], Type::Number),
        code: Code::OfArguments(|a| reals::end(a, Real::lower)),
    }
    Upper {
        usage: "upper(x)",
        meaning: "The upper end.",
        rule: |types| takes(types, &[Type::Real], Type::Number),
        code: Code::OfArguments(|a| reals::end(a, Real::upper)),
    }
    Runs {
        usage: "runs(xs)",
        meaning: "An (item, length) pair for each run of equal items.",
        rule: |types| Some(Type::sequence(Type::of_items(vec![item(types)?, Type::Whole]))),
        code: Code::OfItems(sequences::runs),
    }
    Index {
        usage: "index(s, x)",
        meaning: "The place, from 0, where x first occurs. It is an error if x does not.",
        rule: |types| item_and_like(types).map(|_| Type::Whole),
        code: Code::OfArguments(sequences::index),
    }
    Count {
        usage: "count(s, x)",
        meaning: "How often x occurs; in a text, without overlaps.",
        rule: |types| item_and_like(types).map(|_| Type::Whole),
        code: Code::OfArguments(sequences::count),
    }
    First {
        usage: "first(s, default)",
        meaning: "The first item, or the default if there is none; makes no further items.",
        rule: item_and_like,
        code: Code::OfArguments(|a| Ok(a[0].items()?.first().unwrap_or(&a[1]).clone())),
    }
    Join {
        usage: "join(texts)",
        meaning: "One text of them all.",
        rule: |types| item(types)?.join(&Type::Text),
        code: Code::OfItems(sequences::join),
    }
    Replace {
        usage: "replace(text, old, new)",
        meaning: "With new for each occurrence of old, from the left.",
        rule: |types| takes(types, &[Type::Text, Type::Text, Type::Text], Type::Text),
        code: Code::OfArguments(sequences::replace),
    }
    Split {
        usage: "split(text, separator)",
        meaning: "The texts between the separators, even the empty ones.",
        rule: |types| takes(types, &[Type::Text, Type::Text], Type::sequence(Type::Text)),
        code: Code::OfArguments(sequences::split),
    }
    Period {
        usage: "period(xs)",
        meaning: "The least period of a tail with at least half the items and three repeats, else 0. \
                  It proves nothing about later items.",
        rule: |types| item(types).map(|_| Type::Whole),
        code: Code::OfItems(|items| Ok(Value::integer(periodic_tail(items).period as i64))),
    }
    Preperiod {
        usage: "preperiod(xs)",
        meaning: "How many items come before the longest such tail; all of them if there is none.",
        rule: |types| item(types).map(|_| Type::Whole),
        code: Code::OfItems(|items| Ok(Value::integer(periodic_tail(items).start as i64))),
    }
    Graph {
        usage: "graph(n, edges)",
        meaning: "The graph on 0 to n - 1 with these pairs joined; also graph(text), from graph6.",
        rule: graphs::of_a_spelling_or_edges,
        code: Code::OfArguments(graphs::graph),
    }
    Path {
        usage: "path(n)",
        meaning: "The graph of n vertices in a line.",
        rule: |types| takes(types, &[Type::Number], Type::Graph),
        code: Code::OfArguments(|a| graphs::of_order(a, Graph::path)),
    }
    Cycle {
        usage: "cycle(n)",
        meaning: "The graph of n vertices in a ring; n is at least 3.",
        rule: |types| takes(types, &[Type::Number], Type::Graph),
        code: Code::OfArguments(|a| graphs::of_order(a, Graph::cycle)),
    }
    Grid {
        usage: "grid(m, n)",
        meaning: "The graph of m rows of n vertices, numbered row by row.",
        rule: |types| takes(types, &[Type::Number, Type::Number], Type::Graph),
        code: Code::OfArguments(graphs::grid),
    }
    Graphs {
        usage: "graphs(n)",
        meaning: "One graph of each isomorphism class with n vertices.",
        rule: |types| takes(types, &[Type::Number], Type::sequence(Type::Graph)),
        code: Code::Generator(graphs::graphs),
    }
    Trees {
        usage: "trees(n)",
        meaning: "The trees among them.",
        rule: |types| takes(types, &[Type::Number], Type::sequence(Type::Graph)),
        code: Code::Generator(graphs::trees),
    }
    Vertices {
        usage: "vertices(g)",
        meaning: "0, 1, ..., one for each vertex of the graph.",
        rule: |types| takes(types, &[Type::Graph], Type::sequence(Type::Whole)),
        code: Code::OfArguments(graphs::vertices),
    }
    Edges {
        usage: "edges(g)",
        meaning: "The joined pairs (u, v) with u < v, in ascending order.",
        rule: |types| takes(types, &[Type::Graph], lists_of(Type::Whole)),
        code: Code::OfArguments(graphs::edges),
    }
    Neighbours {
        usage: "neighbours(g, v)",
        meaning: "The vertices joined to v, in ascending order.",
        rule: |types| takes(types, &[Type::Graph, Type::Number], Type::sequence(Type::Whole)),
        code: Code::OfArguments(graphs::neighbours),
    }
    Label {
        usage: "label(g, v)",
        meaning: "The letter on v, which is \".\" unless it is set.",
        rule: |types| takes(types, &[Type::Graph, Type::Number], Type::Text),
        code: Code::OfArguments(graphs::label),
    }
    Relabel {
        usage: "relabel(g, vs, letter)",
        meaning: "The graph with that letter on those vertices, or on that one.",
        rule: |types| of_vertices(types, &[Type::Text]),
        code: Code::OfArguments(graphs::relabel),
    }
    Remove {
        usage: "remove(g, vs)",
        meaning: "The graph without those vertices, or that one; the rest are numbered in order.",
        rule: |types| of_vertices(types, &[]),
        code: Code::OfArguments(graphs::remove),
    }
    Components {
        usage: "components(g)",
        meaning: "The connected parts as graphs, in the order of their least vertices.",
        rule: |types| takes(types, &[Type::Graph], Type::sequence(Type::Graph)),
        code: Code::OfArguments(graphs::components),
    }
    Isomorphic {
        usage: "isomorphic(g, h)",
        meaning: "Whether they are the same, labels and all, but for the numbering.",
        rule: |types| takes(types, &[Type::Graph, Type::Graph], Type::Truth),
        code: Code::OfArguments(|a| Ok(Value::truth(a[0].graph()?.is_isomorphic(a[1].graph()?)))),
    }
    Nim {
        usage: "nim(n)",
        meaning: "A Nim heap of n counters, as a part of a sum in outcome or misere_outcome.",
        rule: |types| takes(types, &[Type::Number], Type::Nimber),
        code: Code::OfArguments(numbers::nim),
    }
    Game {
        usage: "game(text)",
        meaning: "A game by its spelling, as in \"+-1\"; also game(3/4), game(lefts, rights).",
        rule: games::of_a_spelling_or_options,
        code: Code::OfArguments(games::game),
    }
    IsNumber {
        usage: "is_number(g)",
        meaning: "Whether the game equals a number.",
        rule: |types| takes(types, &[Type::Game], Type::Truth),
        code: Code::OfArguments(|a| Ok(Value::truth(a[0].game()?.as_number().is_some()))),
    }
    LeftStop {
        usage: "left_stop(g)",
        meaning: "The first number that best play reaches if Left starts.",
        rule: of_a_game,
        code: Code::OfArguments(|a| measured(a, |game| Ok(game.left_stop().clone()))),
    }
    RightStop {
        usage: "right_stop(g)",
        meaning: "The same if Right starts.",
        rule: of_a_game,
        code: Code::OfArguments(|a| measured(a, |game| Ok(game.right_stop().clone()))),
    }
    MeanValue {
        usage: "mean_value(g)",
        meaning: "What each copy of the game is worth in a sum of many.",
        rule: of_a_game,
        code: Code::OfArguments(|a| measured(a, Game::mean_value)),
    }
    Temperature {
        usage: "temperature(g)",
        meaning: "The tax on moves at which it freezes; of a number, -1 over its denominator.",
        rule: of_a_game,
        code: Code::OfArguments(|a| measured(a, Game::temperature)),
    }
    Birthday {
        usage: "birthday(g)",
        meaning: "The most moves that can be made in the canonical form.",
        rule: of_a_game,
        code: Code::OfArguments(|a| measured(a, |game| Ok(game.birthday().clone()))),
    }
    IsNimber {
        usage: "is_nimber(g)",
        meaning: "Whether the game equals a Nim heap: 0, *, *2 and so on.",
        rule: |types| takes(types, &[Type::Game], Type::Truth),
        code: Code::OfArguments(|a| Ok(Value::truth(a[0].game()?.is_nimber()))),
    }
    IsInfinitesimal {
        usage: "is_infinitesimal(g)",
        meaning: "Whether both its stops are 0, as those of 0 itself are.",
        rule: |types| takes(types, &[Type::Game], Type::Truth),
        code: Code::OfArguments(|a| Ok(Value::truth(a[0].game()?.is_infinitesimal()))),
    }
    AtomicWeight {
        usage: "atomic_weight(g)",
        meaning: "How many ups an all-small game is worth. The answer is a game.",
        rule: |types| takes(types, &[Type::Game], Type::Game),
        code: Code::OfArguments(|a| a[0].game()?.atomic_weight().map(Value::Game)),
    }
    Cool {
        usage: "cool(g, t)",
        meaning: "The game with a tax of t on each move; past its temperature, its mean value.",
        rule: |types| takes(types, &[Type::Game, Type::Number], Type::Game),
        code: Code::OfArguments(|a| a[0].game()?.cooled(a[1].number()?).map(Value::Game)),
    }
    LeftOptions {
        usage: "left_options(g)",
        meaning: "Left's options in the canonical form of a game.",
        rule: |types| takes(types, &[Type::Game], Type::sequence(Type::Game)),
        code: Code::OfArguments(|a| Ok(games::listed(&a[0].game()?.left_options()?))),
    }
    RightOptions {
        usage: "right_options(g)",
        meaning: "The same for Right.",
        rule: |types| takes(types, &[Type::Game], Type::sequence(Type::Game)),
        code: Code::OfArguments(|a| Ok(games::listed(&a[0].game()?.right_options()?))),
    }
}

impl Function {
    pub(super) fn named(name: &str) -> Option<Function> {
        Function::ALL.iter().copied().find(|function| function.name() == name)
    }

    pub fn name(self) -> &'static str {
        self.usage().split('(').next().unwrap_or_default()
    }

    pub fn usage(self) -> &'static str {
        DECLARATIONS[self as usize].usage
    }

    pub fn meaning(self) -> &'static str {
        DECLARATIONS[self as usize].meaning
    }

    /// The type of its result, if arguments of these types will do.
    pub(super) fn result(self, arguments: &[Type]) -> Option<Type> {
        use Function::*;
        let rule = DECLARATIONS[self as usize].rule;
        // Only the functions named here take a real, so none can mistake its enclosure for it.
        match (self, arguments) {
            _ if !arguments.iter().any(Type::has_real) => rule(arguments),
            (Sqrt | Log | Exp | Lower | Upper | Len | First | Reversed | Zip | Enumerate, _)
            | (Product | Combinations | Tuples | Subsets, _) => rule(arguments),
            (Sum | Mean | Min | Max, _) => item(arguments).filter(|item| *item == Type::Real),
            (Abs, _) => of_a_real(arguments),
            (Sign | Floor | Ceil | Decimal, [Type::Real, rest @ ..]) => {
                rule(&[&[Type::Number][..], rest].concat())
            }
            _ => None,
        }
    }

    #[inline]
    pub(super) fn generator(self) -> Option<Generator> {
        let Code::Generator(generator) = DECLARATIONS[self as usize].code else { return None };
        Some(generator)
    }

    #[inline]
    pub(super) fn apply(self, arguments: &[Value]) -> Eval<Value> {
        match (&DECLARATIONS[self as usize].code, arguments) {
            (Code::OfItems(code), [collection]) => code(&collection.items()?),
            (Code::OfItems(code) | Code::OfArguments(code), _) => code(arguments),
            (Code::Generator(generator), _) => generators::held(*generator, arguments),
        }
    }
}
