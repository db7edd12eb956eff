//! What people look at in an object: its ends, length, least and greatest, runs, remainders and so
//! on. The types alone say which of these apply. A feature's cost is roughly its length in ideas.

use gainsay_language::Type;
use itertools::{Itertools, iproduct};

use super::phrase::{Phrase, quoted};

const MOST_COST: u32 = 9;

/// Numbers that any sequence has. `$` stands for it.
const MEASURES: [(&str, u32); 7] = [
    ("len($)", 1),
    ("len(distinct($))", 2),
    ("len(runs($))", 3),
    ("runs($)[0][1]", 3),
    ("runs($)[-1][1]", 3),
    ("max(n for x, n in runs($))", 4),
    ("min(n for x, n in runs($))", 4),
];
const ITEMS: [(&str, u32); 5] =
    [("$[0]", 1), ("$[-1]", 1), ("$[1]", 2), ("$[-2]", 2), ("$[len($) // 2]", 4)];
const SLICES: [(&str, u32); 7] = [
    ("$[1:-1]", 2),
    ("$[::2]", 2),
    ("$[1::2]", 2),
    ("$[1:]", 3),
    ("$[:-1]", 3),
    ("$[::-2]", 3),
    ("$[-2::-2]", 4),
];
/// Numbers that a sequence of numbers, or a loop that makes them, comes down to.
const REDUCTIONS: [(&str, u32); 10] = [
    ("min($)", 1),
    ("max($)", 1),
    ("sum($)", 1),
    ("xor($)", 1),
    ("gcd($)", 1),
    ("len(distinct($))", 2),
    ("sorted($)[1]", 3),
    ("sorted($)[-2]", 3),
    ("mex($)", 3),
    ("lcm($)", 4),
];
/// The same for a loop over what each item has.
const OF_EACH: [(&str, u32); 5] =
    [("min($)", 2), ("max($)", 2), ("sum($)", 2), ("xor($)", 3), ("gcd($)", 4)];
const OF_GAMES: [(&str, u32); 5] = [
    ("left_stop($)", 1),
    ("right_stop($)", 1),
    ("mean_value($)", 1),
    ("temperature($)", 1),
    ("birthday($)", 1),
];

pub struct Constants {
    pub numbers: Vec<u32>,
    pub letters: Vec<char>,
}

pub fn cost_of_constant(number: u32) -> u32 {
    1 + u32::from(number > 2) + u32::from(number > 4)
}

#[derive(Clone)]
pub struct Term {
    pub phrase: Phrase,
    pub cost: u32,
    kind: Type,
    /// For a comparison, the one that is true where it is false.
    opposite: Option<Phrase>,
    /// Whether it is a text of one letter.
    is_letter: bool,
}

impl Term {
    pub fn root(phrase: Phrase, kind: Type) -> Term {
        Term { phrase, cost: 1, kind, opposite: None, is_letter: false }
    }

    pub fn has_label(text: &Phrase, label: &str) -> Term {
        Term::test(text, ["==", "!="], &quoted(label), 3)
    }

    pub fn is_truth(&self) -> bool {
        self.kind == Type::Truth
    }

    /// The negation of a boolean, with its cost.
    pub fn opposite(&self) -> (Phrase, u32) {
        self.opposite
            .clone()
            .map_or_else(|| (self.phrase.not(), self.cost + 1), |it| (it, self.cost))
    }

    fn new(phrase: Phrase, cost: u32, kind: Type) -> Term {
        Term { cost, ..Term::root(phrase, kind) }
    }

    fn test(left: &Phrase, [is, is_not]: [&str; 2], right: &Phrase, cost: u32) -> Term {
        let opposite = Some(left.infix(is_not, right));
        Term { opposite, ..Term::new(left.infix(is, right), cost, Type::Truth) }
    }

    fn apply(&self, (template, cost): (&str, u32), kind: Type) -> Term {
        Term::new(self.phrase.fill(template), self.cost + cost, kind)
    }
}

/// A sequence as `item for ...`, with the cost in the item.
struct Loop {
    item: Term,
    clauses: String,
    /// Whether its items are those of another sequence's items.
    is_flattening: bool,
}

impl Loop {
    fn reduce(&self, body: &Term, (template, cost): (&str, u32), kind: Type) -> Term {
        let text = template.replace('$', &format!("{} {}", body.phrase, self.clauses));
        Term::new(Phrase::tight(text), body.cost + cost, kind)
    }
}

/// The cheapest numbers and booleans that can be read off the roots.
pub fn features(roots: &[Term], constants: &Constants, most: usize) -> Vec<Term> {
    let all = roots.iter().flat_map(|root| constants.features_of(root, true));
    all.sorted_by_key(|term| term.cost).unique_by(|term| term.phrase.clone()).take(most).collect()
}

impl Constants {
    /// Only a whole object is also sliced.
    fn features_of(&self, term: &Term, is_whole: bool) -> Vec<Term> {
        let features = match &term.kind {
            _ if term.cost > MOST_COST => Vec::new(),
            Type::Number | Type::Truth => vec![term.clone()],
            Type::Text if term.is_letter => {
                let is = |letter| Term::test(&term.phrase, ["==", "!="], &letter, term.cost + 1);
                self.quoted_letters().map(is).collect()
            }
            Type::Text | Type::Sequence(_) => self.of_sequence(term, is_whole),
            Type::Mixed(parts) => {
                let part = |(place, kind): (usize, &Type)| {
                    self.features_of(&term.apply((&format!("$[{place}]"), 1), kind.clone()), true)
                };
                parts.iter().enumerate().flat_map(part).collect()
            }
            Type::Game => {
                let zero = Phrase::tight(0);
                let sign = |operator| term.phrase.infix(operator, &zero);
                let signs = ["==", ">", "<", ">=", "<="].map(sign);
                let tests = signs.into_iter().chain([term.phrase.fill("is_number($)")]);
                let tests = tests.map(|test| Term::new(test, term.cost + 2, Type::Truth));
                tests.chain(OF_GAMES.map(|measure| term.apply(measure, Type::Number))).collect()
            }
            Type::Any | Type::Nimber => Vec::new(),
        };
        features.into_iter().filter(|feature| feature.cost <= MOST_COST).collect()
    }

    fn of_sequence(&self, sequence: &Term, is_whole: bool) -> Vec<Term> {
        let Term { phrase, cost, kind, .. } = sequence;
        let item_kind = kind.item().unwrap_or(Type::Any);
        let item = |term: Term| Term { is_letter: item_kind == Type::Text, ..term };
        let is_same_as = |other, extra| Term::test(phrase, ["==", "!="], &other, cost + extra);
        let mut features = Vec::new();
        if item_kind == Type::Number {
            features.extend(REDUCTIONS.map(|reduction| sequence.apply(reduction, Type::Number)));
            let [least, greatest] = ["min($)", "max($)"].map(|extreme| phrase.fill(extreme));
            features.push(Term::test(&least, ["==", "!="], &greatest, cost + 2));
            features.push(is_same_as(phrase.fill("sorted($)"), 3));
        }
        features.extend(MEASURES.map(|measure| sequence.apply(measure, Type::Number)));
        features.push(is_same_as(phrase.fill("$[::-1]"), 2));
        let [first, last] = ["$[0]", "$[-1]"].map(|end| phrase.fill(end));
        features.push(Term::test(&first, ["==", "!="], &last, cost + 3));
        for (part, extra) in self.parts_sought_in(kind) {
            features.push(Term::test(&part, ["in", "not in"], phrase, cost + extra));
        }
        // Whether a list has this die or that first says little, as their order is arbitrary.
        let extra = u32::from(matches!(item_kind, Type::Sequence(_)));
        for (template, cost) in ITEMS {
            let part = item(sequence.apply((template, cost + 2 * extra), item_kind.clone()));
            features.extend(self.features_of(&part, false));
        }
        let name = match item_kind {
            Type::Sequence(_) | Type::Mixed(_) => {
                phrase.text.chars().find(char::is_ascii_lowercase)
            }
            _ => None,
        };
        let name = Phrase::tight(name.unwrap_or('x'));
        let each = Loop {
            clauses: format!("for {name} in {}", phrase.fill("$")),
            item: item(Term::new(name, *cost, item_kind.clone())),
            is_flattening: false,
        };
        features.extend(self.over(&each, Some(phrase)));
        for derived in self.loops_from(&each, phrase, is_whole) {
            if derived.item.kind == Type::Number {
                let reduced = |reduction| derived.reduce(&derived.item, reduction, Type::Number);
                features.extend(REDUCTIONS.map(reduced));
            }
            if derived.is_flattening {
                features.extend(self.over(&derived, None));
            }
        }
        if is_whole && extra == 0 {
            let slices = SLICES.map(|slice| sequence.apply(slice, kind.clone()));
            features.extend(slices.iter().flat_map(|slice| self.features_of(slice, false)));
        }
        features
    }

    /// Counts, extremes and quantifiers of what each item has.
    fn over(&self, each: &Loop, sequence: Option<&Phrase>) -> Vec<Term> {
        let item = &each.item;
        let mut bodies = self.features_of(item, false);
        // One flat loop is easier to read than two nested ones.
        bodies.iter_mut().filter(|it| it.phrase.text.contains(" for ")).for_each(|it| it.cost += 1);
        let numbers = bodies.iter().filter(|body| body.kind == Type::Number);
        let mut tests = numbers.flat_map(|number| self.tests_of(number)).collect_vec();
        if item.kind == Type::Number {
            let remainder = |&m: &u32| {
                let cost = item.cost + 1 + cost_of_constant(m.min(4));
                Term::new(item.phrase.infix("%", &Phrase::tight(m)), cost, Type::Number)
            };
            bodies = self.numbers.iter().filter(|&&m| m > 2).map(remainder).collect();
            for (sequence, extreme) in iproduct!(sequence, ["max($)", "min($)"]) {
                let extreme = sequence.fill(extreme);
                tests.push(Term::test(&item.phrase, ["==", "!="], &extreme, item.cost + 2));
                let (remainder, zero) = (item.phrase.infix("%", &extreme), Phrase::tight(0));
                tests.push(Term::test(&remainder, ["==", "!="], &zero, item.cost + 4));
            }
        }
        let mut features = Vec::new();
        for body in bodies.iter().chain(&tests) {
            if body.is_truth() {
                features.push(each.reduce(body, ("all($)", 1), Type::Truth));
                features.push(each.reduce(body, ("any($)", 1), Type::Truth));
                features.push(each.reduce(body, ("sum($)", 2), Type::Number));
            } else {
                let reduced = |&reduction| each.reduce(body, reduction, Type::Number);
                features.extend(OF_EACH.iter().map(reduced));
            }
        }
        features
    }

    /// Other sequences that one gives: all its items' items, its differences, the places of a letter.
    fn loops_from(&self, each: &Loop, sequence: &Phrase, is_whole: bool) -> Vec<Loop> {
        let item = &each.item;
        let numbers = |phrase: Phrase, clauses: &str, extra: u32| Loop {
            item: Term::new(phrase, item.cost + extra, Type::Number),
            clauses: clauses.replace('$', &sequence.fill("$").text),
            is_flattening: false,
        };
        let [a, b, i, n, x, one] = ["a", "b", "i", "n", "x", "1"].map(Phrase::tight);
        let places = |sought: Phrase| {
            let clauses = format!("for i, x in enumerate($) if x == {sought}");
            [numbers(i.clone(), &clauses, 4), numbers(i.infix("+", &one), &clauses, 4)]
        };
        let mut loops = Vec::new();
        if let Type::Sequence(inner) = &item.kind {
            let clauses = format!("{} for x in {}", each.clauses, item.phrase);
            loops.push(Loop {
                item: Term::new(x.clone(), item.cost + 1, (**inner).clone()),
                clauses,
                is_flattening: true,
            });
        } else if is_whole {
            loops.push(numbers(n, "for x, n in runs($)", 4));
            loops.extend(self.quoted_letters().filter(|_| item.is_letter).flat_map(places));
        }
        if item.kind == Type::Number {
            loops.push(numbers(b.infix("-", &a), "for a, b in zip($, $[1:])", 4));
            loops.push(numbers(x.infix("//", &sequence.fill("gcd($)")), "for x in $", 3));
            loops.extend(places(one.clone()).into_iter().filter(|_| is_whole));
        }
        loops
    }

    fn tests_of(&self, number: &Term) -> Vec<Term> {
        let Term { phrase, cost, .. } = number;
        let parity = phrase.infix("%", &Phrase::tight(2));
        let has_parity = |bit| Term::test(&parity, ["==", "!="], &Phrase::tight(bit), cost + 2);
        let compared = |(&constant, operators)| {
            let cost = cost + 1 + cost_of_constant(constant);
            Term::test(phrase, operators, &Phrase::tight(constant), cost)
        };
        let comparisons = iproduct!(&self.numbers, [["==", "!="], [">", "<="]]).map(compared);
        [0, 1].map(has_parity).into_iter().chain(comparisons).collect()
    }

    fn parts_sought_in(&self, kind: &Type) -> Vec<(Phrase, u32)> {
        let words = |length: usize| {
            let words = std::iter::repeat_n(&self.letters, length).multi_cartesian_product();
            words.map(move |word| (quoted(&String::from_iter(word)), 1 + length as u32))
        };
        match kind {
            Type::Text => {
                (1..=if self.letters.len() > 3 { 2 } else { 3 }).flat_map(words).collect()
            }
            _ if kind.item() == Some(Type::Number) => {
                self.numbers.iter().map(|&n| (Phrase::tight(n), 1 + cost_of_constant(n))).collect()
            }
            _ => Vec::new(),
        }
    }

    fn quoted_letters(&self) -> impl Iterator<Item = Phrase> {
        self.letters.iter().map(|letter| quoted(&letter.to_string()))
    }
}
