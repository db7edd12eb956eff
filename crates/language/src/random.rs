//! Random well-typed expressions for property tests, and a small world to evaluate them in.

use fastrand::Rng;
use gainsay_math::exact::{Enclosure, Number, StandIn, Unreduced};

use super::*;

/// `xs` is the object, `open` is unknown, `near(n)` lists the items within 1 of `n`, and
/// `weight(s)` counts the items of a sequence. `share(n)` is a fraction near 1/2, with stand-ins.
pub struct Sample {
    pub items: Vec<u32>,
    pub has_shortcuts: bool,
}

impl Sample {
    fn near(&self, centre: &Value) -> Eval<Vec<u32>> {
        let centre = centre.whole()?;
        Ok(self.items.iter().copied().filter(|&item| centre.abs_diff(item.into()) <= 1).collect())
    }
}

fn share(place: &Value) -> Eval<Number> {
    let offset = Number::fraction(-1, 3).power(&Number::Small(place.whole()? % 5 * 15 + 1))?;
    Ok(offset.plus(&Number::fraction(1, 2))?)
}

impl World for Sample {
    fn call(&mut self, word: usize, arguments: &[Value]) -> Eval<Value> {
        Ok(match (word, arguments) {
            (1, []) => Value::Truth(Truth::Unknown),
            (2, [centre]) => Value::integers(&self.near(centre)?),
            (3, [Value::Subject]) => Value::integer(self.items.len() as i64),
            (3, [sequence]) => Value::integer(sequence.length()? as i64),
            (4, [place]) => Value::Number(share(place)?),
            _ => panic!("word {word} cannot take {arguments:?}"),
        })
    }

    fn subject(&mut self) -> Value {
        Value::integers(&self.items)
    }

    fn shortcuts(&mut self) -> Option<&mut dyn Shortcuts> {
        if self.has_shortcuts { Some(self) } else { None }
    }
}

impl Shortcuts for Sample {
    fn enclosure(&mut self, _: usize, arguments: &[Value]) -> Eval<Option<Enclosure>> {
        Ok(Enclosure::of(&share(&arguments[0])?))
    }

    fn unreduced(&mut self, _: usize, arguments: &[Value]) -> Eval<Option<Unreduced>> {
        Ok(Unreduced::of(&share(&arguments[0])?))
    }

    fn subject_item(&mut self, index: i64) -> Option<u32> {
        self.items.get(usize::try_from(index).ok()?).copied()
    }

    fn gives_only(&mut self, _: usize, centre: &Value, item: &Value) -> Option<bool> {
        Some(matches!(self.near(centre).ok()?[..], [only] if item.equals(&Value::integer(only))))
    }

    fn run_of_answers(
        &mut self,
        word: usize,
        centres: &[Value],
        item: &Value,
        answer: bool,
    ) -> usize {
        centres
            .iter()
            .take_while(|centre| self.gives_only(word, centre, item) == Some(answer))
            .count()
    }
}

pub fn words() -> Vec<Word> {
    const NUMBERS: Sort = Sort::Numbers("numbers");
    let word = |name, parameters, result, reads| Word {
        name,
        parameters,
        result,
        reads,
        meaning: "",
        trap: None,
        offers: Offers::NOTHING,
    };
    vec![
        word("xs", &[], NUMBERS, Reads::Subject),
        word("open", &[], Sort::Truth, Reads::Proof),
        word("near", &[("n", Sort::Number)], NUMBERS, Reads::Object),
        word("weight", &[("s", NUMBERS)], Sort::Number, Reads::Arguments),
        Word {
            offers: Offers { stand_ins: true, ..Offers::NOTHING },
            ..word("share", &[("n", Sort::Number)], Sort::Number, Reads::Object)
        },
    ]
}

pub fn compiler() -> Compiler {
    let mut compiler = Compiler::new(words(), Vec::new());
    compiler.define("head(s)", "s[0] + weight(s) - len(s)").unwrap();
    compiler.define("gap(n)", "abs(share(n) - 1/2)").unwrap();
    compiler.define("rises", "all(x >= xs[0] for x in xs)").unwrap();
    compiler
}

/// The value as text, with the witness of one that is false.
pub fn outcome(program: &Program, node: &Node, world: Sample) -> Result<String, Fault> {
    outcome_in(&mut Evaluator::new(program, world), program, node)
}

/// The same by the plain interpreter, which must not so much as ask for a shortcut.
pub fn plain_outcome(program: &Program, node: &Node, items: &[u32]) -> Result<String, Fault> {
    let world = Unhurried(Sample { items: items.into(), has_shortcuts: false });
    outcome_in(&mut Evaluator::plain(program, world), program, node)
}

struct Unhurried(Sample);

impl World for Unhurried {
    fn call(&mut self, word: usize, arguments: &[Value]) -> Eval<Value> {
        self.0.call(word, arguments)
    }

    fn subject(&mut self) -> Value {
        self.0.subject()
    }

    fn shortcuts(&mut self) -> Option<&mut dyn Shortcuts> {
        panic!("the plain interpreter asked for shortcuts")
    }
}

fn outcome_in(evaluator: &mut Evaluator, program: &Program, node: &Node) -> Result<String, Fault> {
    Ok(match evaluator.value(node).map_err(NoValue::fault)? {
        Value::Truth(Truth::False) => {
            format!("false {:?}", evaluator.witness(program, Brackets::Square, node).unwrap())
        }
        value => value.spelled(Brackets::Square),
    })
}

/// A grammar in which `N` is a number, `S` a sequence, `B` a boolean and `C` a comparison sign.
/// The first three choices of each end the expression. The variables `x` and `y` are always bound.
const NUMBER: &[&str] = &[
    "x",
    "y",
    "2",
    "0",
    "-1",
    "0.5",
    "9223372036854775807",
    "xs[N]",
    "S[N]",
    "xs[-1]",
    "N + N - N",
    "N * N",
    "N / N",
    "N // N % N",
    "-N",
    "0 - N",
    "N ** 2",
    "N & N | N",
    "N << x >> N",
    "isqrt(N) + golden_floor(N)",
    "popcount(N) - bit_length(ceil(F))",
    "count(S, N)",
    "len(S)",
    "len(edges(components(remove(grid(2, 3), S))[N]))",
    "abs(N)",
    "max(S)",
    "head(S)",
    "weight(S)",
    "sum(N C N for x in S)",
    "sum(B for y in S)",
    "N if B else N",
    "F",
];
/// A number that a stand-in may reach.
const FRACTION: &[&str] = &[
    "share(x)",
    "share(y)",
    "0.9 ** x",
    "share(N)",
    "gap(N)",
    "N",
    "1/2",
    "F + F - F",
    "F * F",
    "F / F",
    "F ** (x - 2)",
    "abs(F)",
    "min(F, F)",
    "F if B else F",
    "max(F for x in S)",
    "min(F for y in S if B)",
    "sum(F for x in S for y in S)",
    "mean([F for y in S])",
];
const SEQUENCE: &[&str] = &[
    "xs",
    "near(x)",
    "[y]",
    "[]",
    "[N, N]",
    "S + S",
    "S[N:]",
    "S[::-1]",
    "sorted(S)",
    "near(N)",
    "range(len(S))",
    "[N for x in S]",
    "[N for y in S if B]",
    "S if B else S",
];
const BOOLEAN: &[&str] = &[
    "near(x) == [y]",
    "x < y",
    "rises",
    "open",
    "near(y) != [x]",
    "N C N",
    "N C N C N",
    "F C F",
    "F C F",
    "F C F C F",
    "S C S",
    "len(S) C N",
    "len(S) in S",
    "N not in S",
    "is_prime(N)",
    "S == [N]",
    "S != [N]",
    "[B] == [B]",
    "B == B",
    "not B",
    "B and B",
    "B or B",
    "implies(B, B)",
    "iff(B, B)",
    "all(B for x in S)",
    "any(B for y in S)",
    "any(near(x) == [y] for x in S)",
    "all(near(x) != [y] for x in S)",
    "all(near(x) == [y] for x in S)",
    "any(near(x) == [x] for x in S)",
    "all(B for x, y in enumerate(S) if B)",
];

/// Every part of it stands in brackets.
pub fn expression(random: &mut Rng) -> String {
    let shapes = ["all(B for x in xs for y in [1, 3])", "[N for x in xs for y in [2]]"];
    let shape = random.choice(shapes).unwrap();
    expand(shape, 3, random)
}

fn expand(shape: &str, depth: usize, random: &mut Rng) -> String {
    let part = |letter| {
        let choices = match letter {
            'N' => NUMBER,
            'F' => FRACTION,
            'S' => SEQUENCE,
            'B' => BOOLEAN,
            'C' => return random.choice(["==", "!=", "<", "<=", ">", ">="]).unwrap().into(),
            _ => return letter.to_string(),
        };
        let shape = choices[random.usize(..if depth == 0 { 3 } else { choices.len() })];
        format!("({})", expand(shape, depth.saturating_sub(1), random))
    };
    shape.chars().map(part).collect()
}
