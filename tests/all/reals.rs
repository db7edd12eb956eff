//! Enclosures hold their numbers, and nothing is concluded that they do not prove.

use fastrand::Rng;
use gainsay_language::{Brackets, Comparison, Compiler, Eval, Evaluator, Truth, Value, World};
use gainsay_math::exact::Number;
use gainsay_math::real::Real;

use crate::common::{Desk, rounds};

fn number(text: &str) -> Number {
    text.parse().unwrap()
}

struct NoWords;

impl World for NoWords {
    fn call(&mut self, _: usize, _: &[Value]) -> Eval<Value> {
        unreachable!()
    }

    fn subject(&mut self) -> Value {
        unreachable!()
    }
}

/// The value or the complaint, on which the fast forms and the plain interpreter must agree.
fn run(text: &str) -> String {
    let mut compiler = Compiler::new(Vec::new(), Vec::new());
    compiler.define("nested(n)", "1 if n == 0 else sqrt(1 + nested(n - 1))").unwrap();
    compiler.define("twice(x)", "x + x").unwrap();
    compiler.allow_recursion(0..2);
    compiler.define("two", "sqrt(2) ** 2").unwrap();
    compiler.check_defines().unwrap();
    let node = match compiler.expression(text) {
        Ok(node) => node,
        Err(mistake) => return format!("mistake: {}; {:?}", mistake.message, mistake.help),
    };
    let [fast, plain] =
        [Evaluator::new, Evaluator::plain].map(|make| match (&mut make(&compiler.program, NoWords)
            as &mut Evaluator)
            .value(&node)
        {
            Ok(value) => value.spelled(Brackets::Square),
            Err(stop) => format!("fault: {}", stop.fault().message),
        });
    assert_eq!(fast, plain, "{text}");
    fast
}

fn random_number(random: &mut Rng) -> Number {
    let scale = number(random.choice(["1", "1", "1", "1e-3", "1e-70", "1e65", "7/9"]).unwrap());
    Number::fraction(random.i64(-9..10), random.u64(1..8)).times(&scale).unwrap()
}

/// An enclosure of the number, which may touch it or be a point.
fn around(exact: &Number, random: &mut Rng) -> Real {
    let mut margin = || number(random.choice(["0", "0", "1e-80", "1e-9", "1/3"]).unwrap());
    Real::between(exact.minus(&margin()).unwrap(), exact.plus(&margin()).unwrap())
}

/// A random calculation, done both ways.
fn calculation(depth: u32, random: &mut Rng) -> Option<(Number, Real)> {
    if depth == 0 {
        let exact = random_number(random);
        return Some((exact.clone(), around(&exact, random)));
    }
    let (a, x) = calculation(depth - 1, random)?;
    let (b, y) = calculation(random.u32(..depth), random)?;
    let exponent = Number::Small(random.i64(-3..6));
    let (exact, real) = match random.u8(..9) {
        0 => (a.plus(&b), x.plus(&y)),
        1 => (a.minus(&b), x.minus(&y)),
        2 => (a.times(&b), x.times(&y)),
        3 => (a.over(&b), x.over(&y)),
        4 => (Ok(a.abs()), Ok(x.abs())),
        5 => (Ok(a.max(b)), Ok(x.greatest(&y))),
        6 => (Ok(a.min(b)), Ok(x.least(&y))),
        7 => (Ok(a.abs()), x.power(&Number::Small(2)).and_then(|square| square.sqrt())),
        _ => (a.power(&exponent), x.power(&exponent)),
    };
    let real = real.ok()?;
    Some((exact.expect("an enclosure hides no error"), real))
}

#[test]
fn enclosures_and_their_spellings_hold_the_exact_value() {
    let mut random = Rng::with_seed(1);
    let cases = (0..rounds(8_000)).filter_map(|case| calculation(case as u32 % 4, &mut random));
    let tried = cases.inspect(|(exact, real)| {
        assert!(real.contains(exact), "{exact} is not in {real:?}");
        let spelled: Real = real.to_string().parse().unwrap();
        assert!(spelled.contains(real.lower()) && spelled.contains(real.upper()), "{real}");
    });
    assert!(tried.count() as u64 > rounds(6_000));
}

#[test]
fn identities_hold_their_value_narrowly() {
    let mut random = Rng::with_seed(2);
    for _ in 0..rounds(800) {
        let exact = random_number(&mut random).abs();
        let x = Real::from(exact.clone());
        let mut results = vec![x.sqrt().and_then(|root| root.times(&root))];
        if exact > Number::ZERO {
            results.push(x.log().and_then(|log| log.exp()));
        }
        if (number("1e-5")..number("100")).contains(&exact) {
            results.push(x.negated().exp().and_then(|exp| exp.log()).map(|log| log.negated()));
        }
        for real in results.into_iter().map(Result::unwrap) {
            let width = real.upper().minus(real.lower()).unwrap();
            assert!(real.contains(&exact), "{exact} is not in {real:?}");
            assert!(width <= exact.times(&number("1e-45")).unwrap(), "{real:?}");
        }
    }
}

/// The digits are from Python's `decimal`.
#[test]
fn constants_are_right_to_fifty_digits() {
    for (text, digits) in [
        ("sqrt(2)", "1.4142135623730950488016887242096980785696718753769"),
        ("exp(1)", "2.7182818284590452353602874713526624977572470937000"),
        ("exp(-1)", "0.36787944117144232159552377016146086744581113103177"),
        ("exp(100)", "26881171418161354484126255515800135873611118.773742"),
        ("exp(-100000)", "3.5629495653093731210711744187486523686087662221826e-43430"),
        ("log(2)", "0.69314718055994530941723212145817656807550013436026"),
        ("log(10)", "2.3025850929940456840179914546843642076011014886288"),
        ("log(1/3)", "-1.0986122886681096913952452369225257046474905578227"),
    ] {
        assert_eq!(run(&format!("decimal({text}, 50)")), digits);
    }
}

#[test]
fn no_comparison_contradicts_the_exact_one() {
    let mut random = Rng::with_seed(3);
    let mut answers = Vec::new();
    for _ in 0..rounds(8_000) {
        let operator = random.choice(Comparison::ALL).unwrap();
        let depth = random.u32(..2);
        let (a, x) = nested(depth, &mut random);
        let (b, y) = nested(depth + u32::from(operator.is_membership()), &mut random);
        let answer = operator.apply(&x, &y).unwrap();
        let exact = operator.apply(&a, &b).unwrap();
        assert!(
            exact != Truth::Unknown && [exact, Truth::Unknown].contains(&answer),
            "{x:?} {y:?}"
        );
        answers.push(answer);
    }
    for answer in [Truth::False, Truth::True, Truth::Unknown] {
        assert!(answers.iter().filter(|&&found| found == answer).count() > answers.len() / 20);
    }
}

/// A number or a sequence, exactly and in enclosures.
fn nested(depth: u32, random: &mut Rng) -> (Value, Value) {
    if depth == 0 {
        let exact = Number::fraction(random.i64(0..3), 3);
        return (Value::Number(exact.clone()), around(&exact, random).into());
    }
    let length = random.usize(..3);
    let (exact, reals): (Vec<_>, Vec<_>) = (0..length).map(|_| nested(depth - 1, random)).unzip();
    (Value::sequence(exact), Value::sequence(reals))
}

#[test]
fn the_language_by_example() {
    for (text, value) in [
        ("[sqrt(4), sqrt(4/9), exp(0), log(1), 0 * sqrt(2), max(sqrt(2), 2)]", "[2,2/3,1,0,0,2]"),
        ("[-sqrt(2), exp(-20)]", "[-1.414214..-1.414213,0.00000000206115..0.00000000206116]"),
        ("exp(100)", "2.688117e43..2.688118e43"),
        ("mean(sqrt(k) for k in range(3))", "0.804737..0.804738"),
        ("abs(min(1, -log(2) if true else 0)) + sum([sqrt(2), 1])", "3.107360..3.107361"),
        ("[floor(sqrt(99)), ceil(sqrt(99)), sign(log(1/2))]", "[9,10,-1]"),
        ("lower(two) < 2 < upper(two) and upper(1/3) == 1/3", "true"),
        ("abs(nested(200) - (1 + sqrt(5)) / 2) < 1e-50", "true"),
        ("1.414 < sqrt(2) < 1.415 and sqrt(2) != sqrt(3) and abs(two - 2) >= 0", "true"),
        ("[two, 1] == [two, 2] or [1, two] > [2, two] or two in [1, 3] or 3 < two < 2", "false"),
        ("two in [two, 2] or 2 in [two, 2]", "true"),
        ("sqrt(1/2) ** 10 ** 15 < 1e-9", "true"),
    ] {
        assert_eq!(run(text), value, "{text}");
    }
    for text in [
        "two == 2",
        "two != two",
        "1 < two <= two",
        "two not in [1, two]",
        "[two] == [two]",
        "all([x] == [x] for x in [two])",
        "all(s == s for s in [[two, two]])",
        "[two, 1] < [2, 2]",
        "twice(two) == twice(two)",
        "exp(log(3)) >= 3",
    ] {
        assert_eq!(run(text), "unknown", "{text}");
    }
}

#[test]
fn what_enclosures_do_not_settle_is_refused_with_the_cause() {
    for (text, cause) in [
        ("floor(two)", "1.999999..2.000001 does not settle this, as its ends give 1 and 2"),
        ("decimal(two + 1/2, 1)", "its ends give 2 and 3"),
        ("1 / (two - 2)", "so it may be 0"),
        ("sqrt(2) / 0", "division by zero"),
        ("sqrt(two - 2)", "all that is known"),
        ("sqrt(-1)", "takes no negative number, but this is -1"),
        ("log(0)", "takes only positive numbers, but this is 0"),
        ("exp(10 ** 9)", "past the limit of ±100,000"),
        ("sqrt(2) ** 10 ** 9", "past the limit of 200,000 bits"),
        ("sqrt(2) ** (1/2)", "1/2 is not a whole number"),
        ("1 if two > 2 else 0", "the value is unknown"),
        ("2 ** sqrt(2)", "exp(y * log(x))"),
        ("sqrt(2) % 1", "`floor(x)`"),
        ("range(sqrt(4))", "`floor(x)`"),
        ("[1, 2][sqrt(1)]", "a number is needed here, but this is a real"),
        ("game(1) + sqrt(2)", "cannot take a game and a real"),
        ("max((sqrt(k), k) for k in range(3))", "order of two reals"),
        ("count([two], 2) + index([2], two)", "order of two reals"),
    ] {
        assert!(run(text).contains(cause), "{text}: {}", run(text));
    }
    for function in ["sorted", "distinct", "runs", "period", "preperiod", "mex", "gcd"] {
        assert!(run(&format!("{function}([1, two])")).starts_with("mistake"), "{function}");
    }
}

#[test]
fn every_kind_of_sweep_leaves_undecided_what_is_unknown() {
    for (start, n) in [
        ("domain = 'endnim'\nbounds.max_boxes = 8", "row[0] + row[-1]"),
        ("domain = 'dice'\nbounds = { max_face = 3, max_sides = 2 }", "len(dice) + 1"),
        ("domain = 'heap'\nbounds.max_heap = 9", "sum(heaps)"),
        ("domain = 'wythoff'\nbounds.max_size = 9", "sum(position)"),
    ] {
        let desk = Desk::new();
        for (name, claim) in [
            ("a", format!("sqrt({n}) ** 2 in [{n}]")),
            ("b", format!("{n} % 2 == 0 or sqrt(2) ** 2 != 2")),
        ] {
            let rest = "expect = 'undecided'\nrecord.root = '-sqrt(2)'";
            desk.write(format!("c/{name}.toml"), format!("{start}\nclaim = '{claim}'\n{rest}"));
        }
        desk.line("run c --threads 1").exits(0);
        desk.line("run c --threads 1 --method single --out single").exits(0);
        for file in ["a/statistics.csv", "b/statistics.csv", "a/undecided.csv"] {
            assert_eq!(desk.read(format!("results/{file}")), desk.read(format!("single/{file}")));
        }
        assert_eq!(desk.column("results/a/undecided.csv", "root")[0], "'-1.414214..-1.414213");
        desk.line("verify").exits(0);
    }
}

#[test]
fn a_batch_takes_no_unknown_for_false() {
    let desk = Desk::new();
    let claim = "not any([sqrt(2) ** 2 == 2] * 2 + [false for h in row])";
    desk.write("c.toml", format!("domain = 'endnim'\nbounds.max_boxes = 9\nclaim = '{claim}'"));
    desk.line("run c.toml --threads 1").exits(2);
    let claim = "boxes < 9 or not any([sqrt(2) ** 2 == 2 for h in row[:1]] + [boxes < 0])";
    desk.write("c.toml", format!("domain = 'endnim'\nbounds.max_boxes = 9\nclaim = '{claim}'"));
    desk.line("run c.toml --threads 1").exits(2);
}

#[test]
fn a_real_is_a_column_but_no_tally() {
    let desk = Desk::new();
    let table = "table endnim --set max_boxes=2 --threads 1";
    desk.line(&format!("{table} x=sqrt(boxes)")).exits(0).prints("2,1.414213..1.414214\n");
    for by in ["sqrt(boxes)", "boxes --by [log(2)]", "exp(1) --ordered"] {
        desk.line(&format!("{table} --by {by}")).exits(2).says("reals cannot be counted");
    }
    desk.write("c.toml", "domain = 'endnim'\nclaim = 'true'\ntally.t = 'log(boxes)'");
    desk.line("run c.toml --set max_boxes=2").exits(2).says("c.toml:3").says("cannot be counted");
    let plot = "plot endnim --set max_boxes=3 --x boxes --y log(boxes) --out p.svg";
    desk.line(plot).exits(0);
    assert!(!desk.read("p.svg").contains("0.693147.."));
}

#[test]
fn a_file_keeps_its_own_names() {
    let text = "domain = 'endnim'\nbounds.max_boxes = 3\n\
                claim = 'all(exp + log == sqrt(upper) for upper, exp in [(1, 2)])'\n\
                define = { log = '5', 'sqrt(lower)' = 'lower + 6' }";
    Desk::new().write("c.toml", text).line("run c.toml").exits(0);
}

/// The chances at 1 to 5 are 2/3, 4/9, 14/27, 40/81 and 122/243.
const COIN: &str = "claim = 'win_chance(position) >= 14/27'\nexpect = 'refuted'\nbounds.max_size = 5\n\
    record.chance = '[win_chance(position)]'\ntally.above = 'win_chance(position) > 4/9'\n\
    [game]\npositions = '[size]'\nsize = 'position'\nchance = true\nloops = true\n\
    moves = '[[(1, position, false), (1, position - 1, false)]] if position > 0 else []'";

#[test]
fn verify_takes_other_enclosures_but_no_contradiction() {
    let desk = Desk::new();
    desk.write("c.toml", COIN).line("run c.toml --threads 1 --out true").exits(0);
    let verify = |changes: &[(&str, &str, &str)]| {
        desk.copy("true", "results");
        for (file, from, to) in changes {
            let path = format!("results/c/{file}.csv");
            assert!(desk.read(&path).contains(from), "{file} has no {from}");
            desk.write(&path, desk.read(&path).replacen(from, to, 1));
        }
        desk.line("verify")
    };
    let record = |to| verify(&[("counterexamples", "0.444444..0.444445", to)]);
    record("0.4..0.5").exits(0).prints("4 listed rows");
    record("4/9").exits(0);
    record("0.444446..0.5").exits(1).prints("its chance is");
    record("0.4..0.5] [1").exits(1).prints("its chance is");

    verify(&[("tally", "2,unknown", "2,false")]).exits(0).prints("neither confirm nor contradict");
    verify(&[("tally", "1,true", "1,unknown")]).exits(0);
    verify(&[("tally", "1,true", "1,false")]).exits(1).prints("`above` is false for 0 objects");

    // Other enclosures might have refuted it at 3, as far as these can tell, and left 4 open.
    let [three, four] = ["3,3,,[0.518518..0.518519]", "4,4,,[0.493827..0.493828]"];
    verify(&[
        ("counterexamples", four, three),
        ("undecided", three, four),
        ("statistics", "3,1,1,0,0,1", "3,1,1,0,1,0"),
        ("statistics", "4,1,1,0,1,0", "4,1,1,0,0,1"),
    ])
    .exits(0)
    .prints("not rechecked: 1 of the listed rows");
    verify(&[("counterexamples", "2,2,", "1,1,")]).exits(1).prints("plain solver it is passed");
    verify(&[("statistics", "4,1,1,0,1,0", "4,1,1,1,0,0")])
        .exits(1)
        .prints("size 4 has 1 objects, 1 checked, 0 passed, 1 failed");
}
