//! What people look at in an object: its ends, length, least and greatest, runs, remainders and so
//! on. The types alone say which of these apply. A feature's cost is roughly its length in ideas.

use gainsay_language::Arithmetic::{BitAnd, FloorOver, Minus, Modulo, Plus, Power, Times};
use gainsay_language::Comparison::{
    self, AtLeast, AtMost, Equal, Greater, In, Less, NotEqual, NotIn,
};
use gainsay_language::{Clause, Expr, Form, Type};
use gainsay_math::order::Order;
use itertools::{Itertools, chain, iproduct};

const MOST_COST: u32 = 9;

/// Something to read off an expression, with its cost.
type Reading = (fn(&Expr) -> Expr, u32);

/// Numbers that any sequence has.
const MEASURES: [Reading; 7] = [
    (|s| s.of("len"), 1),
    (|s| s.of("distinct").of("len"), 2),
    (|s| s.of("runs").of("len"), 3),
    (|s| s.of("runs").item(0).item(1), 3),
    (|s| s.of("runs").item(-1).item(1), 3),
    (|s| Expr::name("n").for_each(&[over_runs(s)]).of("max"), 4),
    (|s| Expr::name("n").for_each(&[over_runs(s)]).of("min"), 4),
];
const ITEMS: [Reading; 5] = [
    (|s| s.item(0), 1),
    (|s| s.item(-1), 1),
    (|s| s.item(1), 2),
    (|s| s.item(-2), 2),
    (|s| s.item(s.of("len").operate(FloorOver, 2)), 4),
];
const SLICES: [([Option<i64>; 3], u32); 7] = [
    ([Some(1), Some(-1), None], 2),
    ([None, None, Some(2)], 2),
    ([Some(1), None, Some(2)], 2),
    ([Some(1), None, None], 3),
    ([None, Some(-1), None], 3),
    ([None, None, Some(-2)], 3),
    ([Some(-2), None, Some(-2)], 4),
];
/// Numbers that a sequence of numbers, or a loop that makes them, comes down to.
const REDUCTIONS: [Reading; 10] = [
    (|s| s.of("min"), 1),
    (|s| s.of("max"), 1),
    (|s| s.of("sum"), 1),
    (|s| s.of("xor"), 1),
    (|s| s.of("gcd"), 1),
    (|s| s.of("distinct").of("len"), 2),
    (|s| s.of("sorted").item(1), 3),
    (|s| s.of("sorted").item(-2), 3),
    (|s| s.of("mex"), 3),
    (|s| s.of("lcm"), 4),
];
/// The same for a loop over what each item has.
const OF_EACH: [(&str, u32); 5] = [("min", 2), ("max", 2), ("sum", 2), ("xor", 3), ("gcd", 4)];
/// Numbers that a plain number gives.
const FUNCTIONS: [Reading; 7] = [
    (|n| n.of("golden_floor"), 2),
    (|n| n.of("bit_length"), 2),
    (|n| n.of("popcount"), 3),
    (|n| n.of("isqrt"), 3),
    (|n| n.operate(BitAnd, Expr::from(0).operate(Minus, n)), 4),
    (|n| n.operate(Times, n.operate(Plus, 1)).operate(FloorOver, 2), 4),
    (|n| Expr::from(2).operate(Power, n.of("bit_length")), 4),
];
/// A number that costs no more is plain enough for those.
const COST_OF_ARGUMENT: u32 = 2;
const MOST_ARGUMENTS: usize = 8;
const OF_GAMES: [&str; 5] = ["left_stop", "right_stop", "mean_value", "temperature", "birthday"];
const EQUALITY: [Comparison; 2] = [Equal, NotEqual];

fn over_runs(sequence: &Expr) -> Clause {
    Clause::over(&["x", "n"], sequence.of("runs"))
}

fn rotated(sequence: &Expr, by: Expr) -> Expr {
    let part = |bounds: [Option<Expr>; 3]| Form::Slice(sequence.clone().into(), bounds.into());
    Expr::from(part([Some(by.clone()), None, None])).operate(Plus, part([None, Some(by), None]))
}

/// The least and the greatest are a pair whose gap people look at.
fn gap(root: &Feature) -> Option<Feature> {
    let read = |s: &Expr| s.of("max").operate(Minus, s.of("min"));
    (root.kind.item() == Some(Type::Number)).then(|| root.number((read, 2)))
}

/// Its functions, and whether it is a power of two, one short of that, a square or a prime.
fn number_theory(number: &Feature) -> Vec<Feature> {
    let Feature { expr: n, cost, .. } = number;
    // In the form that a proof can read, and with brackets that the grammar does not need.
    let shares_no_bit = |operator| {
        let neighbour = n.operate(operator, 1);
        let shared = n.operate(BitAnd, neighbour.as_written(&neighbour.to_string()));
        Feature::test(&shared, EQUALITY, 0, cost + 3)
    };
    let is_square = Feature::test(&n.of("isqrt").operate(Power, 2), EQUALITY, n, cost + 4);
    let is_prime = Feature::new(n.of("is_prime"), cost + 4, Type::Truth);
    let tests = [shares_no_bit(Minus), shares_no_bit(Plus), is_square, is_prime];
    chain(FUNCTIONS.map(|function| Feature { is_rare: true, ..number.number(function) }), tests)
        .collect()
}

pub struct Constants {
    pub numbers: Vec<u32>,
    pub letters: Vec<char>,
}

pub fn cost_of_constant(number: u32) -> u32 {
    1 + u32::from(number > 2) + u32::from(number > 4)
}

#[derive(Clone)]
pub struct Feature {
    pub expr: Expr,
    pub cost: u32,
    kind: Type,
    /// For a comparison, the operator that is true where it is false.
    opposite: Option<Comparison>,
    /// Whether it is a text of one letter.
    is_letter: bool,
    /// Whether it is too seldom wanted to be worth combining with other numbers.
    pub is_rare: bool,
}

impl Feature {
    pub fn has_label(text: &Expr, label: &str) -> Feature {
        Feature::test(text, EQUALITY, Expr::text(label), 3)
    }

    pub fn is_truth(&self) -> bool {
        self.kind == Type::Truth
    }

    /// The negation of a boolean.
    pub fn opposite(&self) -> Expr {
        match (&self.expr.form, self.opposite) {
            (Form::Comparison(left, right), Some(is_not)) => left.compare(is_not, &right[0].1),
            _ => Form::Not(self.expr.clone().into()).into(),
        }
    }

    pub fn cost_of_opposite(&self) -> u32 {
        self.cost + u32::from(self.opposite.is_none())
    }

    pub fn new(expr: Expr, cost: u32, kind: Type) -> Feature {
        Feature { expr, cost, kind, opposite: None, is_letter: false, is_rare: false }
    }

    fn test(
        left: &Expr,
        [is, is_not]: [Comparison; 2],
        right: impl Into<Expr>,
        cost: u32,
    ) -> Feature {
        Feature {
            opposite: Some(is_not),
            ..Feature::new(left.compare(is, right), cost, Type::Truth)
        }
    }

    fn number(&self, (read, cost): Reading) -> Feature {
        Feature::new(read(&self.expr), self.cost + cost, Type::Number)
    }
}

/// A sequence as `item for ...`, with the cost in the item.
struct Loop {
    item: Feature,
    clauses: Vec<Clause>,
    /// Whether its items are those of another sequence's items.
    is_flattening: bool,
}

impl Loop {
    /// There are none unless its items are numbers.
    fn reductions(&self) -> Vec<Feature> {
        let items = Feature::new(self.item.expr.for_each(&self.clauses), self.item.cost, Type::Any);
        let reductions = REDUCTIONS.into_iter().filter(|_| self.item.kind == Type::Number);
        reductions.map(|reduction| items.number(reduction)).collect()
    }
}

/// The cheapest numbers and booleans that can be read off the roots.
pub fn features(roots: &[Feature], constants: &Constants, most: usize) -> Vec<Feature> {
    let cheapest = |all: Vec<Feature>| {
        all.into_iter().ordered_by_key(|term| term.cost).unique_by(|term| term.expr.to_string())
    };
    let mut all = roots.iter().flat_map(|root| constants.features_of(root, true)).collect_vec();
    let is_plain = |term: &&Feature| term.kind == Type::Number && term.cost <= COST_OF_ARGUMENT;
    let plain = cheapest(all.iter().filter(is_plain).cloned().collect()).take(MOST_ARGUMENTS);
    all.extend(chain(plain, roots.iter().filter_map(gap)).flat_map(|it| number_theory(&it)));
    cheapest(all).take(most).collect()
}

impl Constants {
    /// Only a whole object is also sliced.
    fn features_of(&self, term: &Feature, is_whole: bool) -> Vec<Feature> {
        let features = match &term.kind {
            _ if term.cost > MOST_COST => Vec::new(),
            Type::Whole | Type::Number | Type::Truth => vec![term.clone()],
            Type::Text if term.is_letter => {
                let is = |letter| Feature::test(&term.expr, EQUALITY, letter, term.cost + 1);
                self.quoted_letters().map(is).collect()
            }
            Type::Text | Type::Sequence(_) => self.of_sequence(term, is_whole),
            Type::Mixed(parts) => {
                let part = |(place, kind): (usize, &Type)| {
                    let part =
                        Feature::new(term.expr.item(place as i64), term.cost + 1, kind.clone());
                    self.features_of(&part, true)
                };
                parts.iter().enumerate().flat_map(part).collect()
            }
            Type::Game => {
                let signs =
                    [Equal, Greater, Less, AtLeast, AtMost].map(|sign| term.expr.compare(sign, 0));
                let tests = signs.into_iter().chain([term.expr.of("is_number")]);
                let tests = tests.map(|test| Feature::new(test, term.cost + 2, Type::Truth));
                let measure = |name| Feature::new(term.expr.of(name), term.cost + 1, Type::Number);
                tests.chain(OF_GAMES.map(measure)).collect()
            }
            Type::Graph => self.of_graph(term),
            Type::Any | Type::Real | Type::Nimber => Vec::new(),
        };
        features.into_iter().filter(|feature| feature.cost <= MOST_COST).collect()
    }

    fn of_sequence(&self, sequence: &Feature, is_whole: bool) -> Vec<Feature> {
        let Feature { expr, cost, kind, .. } = sequence;
        let item_kind = kind.item().unwrap_or(Type::Any);
        let item = |term: Feature| Feature { is_letter: item_kind == Type::Text, ..term };
        let is_same_as = |other: Expr, extra| Feature::test(expr, EQUALITY, other, cost + extra);
        let mut features = Vec::new();
        if item_kind == Type::Number {
            features.extend(REDUCTIONS.map(|reduction| sequence.number(reduction)));
            features.push(Feature::test(&expr.of("min"), EQUALITY, expr.of("max"), cost + 2));
            features.push(is_same_as(expr.of("sorted"), 3));
        }
        features.extend(MEASURES.map(|measure| sequence.number(measure)));
        features.push(is_same_as(expr.slice([None, None, Some(-1)]), 2));
        features.push(Feature::test(&expr.item(0), EQUALITY, expr.item(-1), cost + 3));
        for (part, extra) in self.parts_sought_in(kind) {
            features.push(Feature::test(&part, [In, NotIn], expr, cost + extra));
        }
        // Whether a list has this die or that first says little, as their order is arbitrary.
        let extra = u32::from(matches!(item_kind, Type::Sequence(_)));
        for (read, own) in ITEMS {
            let part = item(Feature::new(read(expr), cost + own + 2 * extra, item_kind.clone()));
            features.extend(self.features_of(&part, false));
        }
        let name = match item_kind {
            Type::Sequence(_) | Type::Mixed(_) => {
                expr.to_string().chars().find(char::is_ascii_lowercase)
            }
            _ => None,
        };
        let name = name.unwrap_or('x').to_string();
        let each = Loop {
            clauses: vec![Clause::over(&[&name], expr)],
            item: item(Feature::new(Expr::name(&name), *cost, item_kind.clone())),
            is_flattening: false,
        };
        features.extend(self.over(&each, Some(expr)));
        for derived in self.loops_from(&each, expr, is_whole) {
            features.extend(derived.reductions());
            if derived.is_flattening {
                features.extend(self.over(&derived, None));
            }
        }
        if is_whole && extra == 0 {
            let (i, length) = (Expr::name("i"), expr.of("len"));
            let turns = Clause::over(&["i"], Expr::call("range", &[&1.into(), &length]));
            let rotations = rotated(expr, i).for_each(&[turns]);
            for (sought, own) in [(expr.clone(), 4), (expr.slice([None, None, Some(-1)]), 5)] {
                features.push(Feature::test(&sought, [In, NotIn], &rotations, cost + own));
            }
            features.push(is_same_as(rotated(expr, length.operate(FloorOver, 2)), 6));
            features.push(is_same_as(rotated(expr, 2.into()), 7));
            let slices = SLICES
                .map(|(bounds, own)| Feature::new(expr.slice(bounds), cost + own, kind.clone()));
            features.extend(slices.iter().flat_map(|slice| self.features_of(slice, false)));
        }
        features
    }

    /// Its sizes, degrees, parts and labels, none of which depends on how it is numbered.
    fn of_graph(&self, graph: &Feature) -> Vec<Feature> {
        let (g, [v, part]) = (&graph.expr, ["v", "part"].map(Expr::name));
        let count = |g: &Expr, what| g.of(what).of("len");
        let number = |expr, own| Feature::new(expr, graph.cost + own, Type::Number);
        let each = |item, name, what| Loop {
            item,
            clauses: vec![Clause::over(&[name], g.of(what))],
            is_flattening: false,
        };
        let label = Feature::new(Expr::call("label", &[g, &v]), graph.cost, Type::Text);
        let loops = [
            each(number(Expr::call("neighbours", &[g, &v]).of("len"), 0), "v", "vertices"),
            each(number(count(&part, "vertices"), 1), "part", "components"),
            each(number(count(&part, "edges"), 2), "part", "components"),
            each(Feature { is_letter: true, ..label }, "v", "vertices"),
        ];
        let mut features =
            Vec::from(["vertices", "edges", "components"].map(|it| number(count(g, it), 1)));
        for each in &loops {
            features.extend(each.reductions());
            features.extend(self.over(each, None));
        }
        features
    }

    /// Counts, extremes and quantifiers of what each item has.
    fn over(&self, each: &Loop, sequence: Option<&Expr>) -> Vec<Feature> {
        let item = &each.item;
        let mut bodies = self.features_of(item, false);
        // One flat loop is easier to read than two nested ones.
        let is_loop = |part: &&Expr| matches!(part.form, Form::Comprehension(..));
        bodies
            .iter_mut()
            .for_each(|it| it.cost += u32::from(it.expr.parts(&[]).iter().any(is_loop)));
        let numbers = bodies.iter().filter(|body| body.kind == Type::Number);
        let mut tests = numbers.flat_map(|number| self.tests_of(number)).collect_vec();
        if item.kind == Type::Number {
            let remainder = |&m: &u32| {
                let cost = item.cost + 1 + cost_of_constant(m.min(4));
                Feature::new(item.expr.operate(Modulo, m), cost, Type::Number)
            };
            bodies = self.numbers.iter().filter(|&&m| m > 2).map(remainder).collect();
            for (sequence, extreme) in iproduct!(sequence, ["max", "min"]) {
                let extreme = sequence.of(extreme);
                tests.push(Feature::test(&item.expr, EQUALITY, &extreme, item.cost + 2));
                let remainder = item.expr.operate(Modulo, extreme);
                tests.push(Feature::test(&remainder, EQUALITY, 0, item.cost + 4));
            }
        }
        let mut features = Vec::new();
        for body in bodies.iter().chain(&tests).filter(|body| body.cost < MOST_COST) {
            let items = body.expr.for_each(&each.clauses);
            let reduced = |(name, cost), kind| Feature::new(items.of(name), body.cost + cost, kind);
            if body.is_truth() {
                features.extend([("all", 1), ("any", 1)].map(|it| reduced(it, Type::Truth)));
                features.push(reduced(("sum", 2), Type::Number));
            } else {
                features.extend(OF_EACH.map(|it| reduced(it, Type::Number)));
            }
        }
        features
    }

    /// Other sequences that one gives: all its items' items, its differences, the places of a letter.
    fn loops_from(&self, each: &Loop, sequence: &Expr, is_whole: bool) -> Vec<Loop> {
        let item = &each.item;
        let numbers = |expr: Expr, clause: Clause, extra: u32| Loop {
            item: Feature::new(expr, item.cost + extra, Type::Number),
            clauses: vec![clause],
            is_flattening: false,
        };
        let [a, b, i, n, x] = ["a", "b", "i", "n", "x"].map(Expr::name);
        let places = |sought: Expr| {
            let all = Clause::over(&["i", "x"], sequence.of("enumerate"));
            let clause = Clause { filters: vec![x.compare(Equal, sought)], ..all };
            [i.clone(), i.operate(Plus, 1)].map(|place| numbers(place, clause.clone(), 4))
        };
        let mut loops = Vec::new();
        if let Type::Sequence(inner) = &item.kind {
            let clauses = [&each.clauses[..], &[Clause::over(&["x"], &item.expr)]].concat();
            loops.push(Loop {
                item: Feature::new(x.clone(), item.cost + 1, (**inner).clone()),
                clauses,
                is_flattening: true,
            });
        } else if is_whole {
            loops.push(numbers(n, over_runs(sequence), 4));
            loops.extend(self.quoted_letters().filter(|_| item.is_letter).flat_map(places));
        }
        if item.kind == Type::Number {
            let pairs = Expr::call("zip", &[sequence, &sequence.slice([Some(1), None, None])]);
            loops.push(numbers(b.operate(Minus, &a), Clause::over(&["a", "b"], pairs), 4));
            let round = Expr::call("zip", &[sequence, &rotated(sequence, 1.into())]);
            loops.push(numbers(a.operate(Plus, &b), Clause::over(&["a", "b"], round), 5));
            let reduced = x.operate(FloorOver, sequence.of("gcd"));
            loops.push(numbers(reduced, Clause::over(&["x"], sequence), 3));
            loops.extend(places(1.into()).into_iter().filter(|_| is_whole));
        }
        loops
    }

    fn tests_of(&self, number: &Feature) -> Vec<Feature> {
        let Feature { expr, cost, .. } = number;
        let parity = expr.operate(Modulo, 2);
        let has_parity = |bit: u32| Feature::test(&parity, EQUALITY, bit, cost + 2);
        let compared = |(&constant, operators)| {
            let cost = cost + 1 + cost_of_constant(constant);
            Feature::test(expr, operators, constant, cost)
        };
        let comparisons = iproduct!(&self.numbers, [EQUALITY, [Greater, AtMost]]).map(compared);
        [0, 1].map(has_parity).into_iter().chain(comparisons).collect()
    }

    fn parts_sought_in(&self, kind: &Type) -> Vec<(Expr, u32)> {
        let words = |length: usize| {
            let words = std::iter::repeat_n(&self.letters, length).multi_cartesian_product();
            words.map(move |word| (Expr::text(&String::from_iter(word)), 1 + length as u32))
        };
        match kind {
            Type::Text => {
                (1..=if self.letters.len() > 3 { 2 } else { 3 }).flat_map(words).collect()
            }
            _ if kind.item() == Some(Type::Number) => {
                self.numbers.iter().map(|&n| (n.into(), 1 + cost_of_constant(n))).collect()
            }
            _ => Vec::new(),
        }
    }

    fn quoted_letters(&self) -> impl Iterator<Item = Expr> {
        self.letters.iter().map(|letter| Expr::text(&letter.to_string()))
    }
}
