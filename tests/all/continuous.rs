//! Continuous dice, and dice that are typed with weights.

use dashu_ratio::RBig;
use gainsay_continuous::ContinuousDice;
use gainsay_domain::plain::Deadline;
use gainsay_domain::{Domain, Settings};
use gainsay_language::Value;
use gainsay_math::exact::Number;
use gainsay_math::real::Real;
use itertools::Itertools;

use crate::common::{Desk, rounds};

fn eval(set: &str, expression: &str, settings: &[&str]) -> String {
    gainsay::evaluate("continuous-dice", set, expression, settings).unwrap()
}

fn number(text: &str) -> Number {
    text.parse().unwrap()
}

/// The values of expressions, which one solver gives in this order.
fn enclosures(set: &str, expressions: &[String], settings: &[&str]) -> Vec<Real> {
    let list = format!("[[lower(r), upper(r)] for r in [{}]]", expressions.join(", "));
    let ends = eval(set, &list, settings).replace(['[', ']'], "");
    ends.split(',').map(number).tuples().map(|(low, high)| Real::between(low, high)).collect()
}

fn is_narrower(real: &Real, digits: u32) -> bool {
    real.upper().minus(real.lower()).unwrap() < number(&format!("1e-{digits}"))
}

fn random_die(random: &mut fastrand::Rng, least: u32) -> [u32; 2] {
    let b = random.u32(least + 1..=6);
    [random.u32(least..b), b]
}

fn random_pile(random: &mut fastrand::Rng, most: i64) -> Number {
    let parts = [1, 2, 7, 1_000_003][random.usize(..4)];
    Number::fraction(random.i64(-parts..=most * parts), parts as u64)
}

#[test]
fn known_chances_are_enclosed() {
    for (set, chances) in [
        ("{[0,1]}", ["exp(-1)", "0.492597", "0.499818", "0.500000"]),
        ("{[1,2]}", ["1", "1/8", "5/24", "0.665275"]),
        ("{[0,1],[1,2]}", ["1", "0.553824", "0.504172", "0.499981"]),
        ("{[1,2],[2,3]}", ["1", "1/2", "5/6", "0.734722"]),
    ] {
        for (x, chance) in ["1", "5/2", "5", "10"].into_iter().zip(chances) {
            let margin = if chance.contains('.') { "6e-7" } else { "1e-15" };
            let claim = format!("abs(p({x}) - {chance}) < {}", number(margin));
            assert_eq!(eval(set, &claim, &["digits=15"]), "true", "{set}: {claim}");
        }
    }
    assert_eq!(eval("{[0,1]}", "p(1)", &[]), "0.367879..0.367880");
}

#[test]
fn sure_wins_and_losses_are_exact_and_a_tie_is_unknown() {
    let chances = "[p(x) for x in [-3, 0, 1/3, 4, 5, 13/2, 8]]";
    assert_eq!(eval("{[4,5]}", chances, &[]), "[0,0,1,1,0,0,0]");
    assert_eq!(eval("{[4,5]}", chances, &["play=misere"]), "[1,1,0,0,1,1,1]");
    assert_eq!(eval("{[4,5]}", "all(0 <= p(k / 64) <= 1 for k in range(2000))", &[]), "true");
    assert_eq!(eval("{[0,1]}", "p([0,1], 3) == p(3)", &[]), "unknown");
}

/// p for one die with a ≥ 1, exactly: on each unit its integral is a polynomial.
fn exact_chance([a, b]: [u32; 2], is_misere: bool, x: &RBig) -> RBig {
    let empty = RBig::from(u8::from(is_misere));
    // The first `b` units are those below 0.
    let below = |unit: i64| vec![&empty * RBig::from(unit), empty.clone()];
    let mut integrals = (-i64::from(b)..0).map(below).collect_vec();
    let (mut t, mut chance) = (x.clone(), empty.clone());
    while t > RBig::ZERO {
        let term = |back: u32, power: usize| {
            integrals[integrals.len() - back as usize].get(power).cloned().unwrap_or_default()
        };
        let last = &integrals[integrals.len() - 1];
        let p = (0..last.len() + 1).map(|power| {
            RBig::from(u8::from(power == 0)) - (term(a, power) - term(b, power)) / RBig::from(b - a)
        });
        let p = p.collect_vec();
        chance = p.iter().rfold(RBig::ZERO, |higher, own| higher * &t + own);
        let start = last.iter().fold(RBig::ZERO, |sum, own| sum + own);
        let raised = p.iter().zip(1u32..).map(|(own, power)| own / RBig::from(power));
        integrals.push([start].into_iter().chain(raised).collect());
        t -= RBig::ONE;
    }
    chance
}

#[test]
fn an_enclosure_holds_the_exact_chance_of_one_die() {
    for seed in 0..rounds(200) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (die, is_misere, digits) = (random_die(random, 1), random.bool(), random.u32(1..=15));
        let piles = (0..4).map(|_| random_pile(random, 30)).collect_vec();
        let play = if is_misere { "play=misere" } else { "play=normal" };
        let asked = piles.iter().map(|x| format!("p({x})")).collect_vec();
        let found = enclosures(&format!("{die:?}"), &asked, &[play, &format!("digits={digits}")]);
        for (x, real) in piles.iter().zip_eq(found) {
            let exact = exact_chance(die, is_misere, &x.ratio()).into();
            assert!(real.contains(&exact) && is_narrower(&real, digits), "{die:?} {play} {x}");
        }
    }
}

#[test]
fn a_finer_enclosure_overlaps_a_coarser_one_and_the_plain_solvers() {
    let domain = ContinuousDice::default();
    let p = domain.words().into_iter().find(|word| word.name == "p").unwrap();
    for seed in 0..rounds(200) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let dice = (0..random.u32(1..=4)).map(|_| random_die(random, 0)).collect_vec();
        let set = domain.read(&format!("{dice:?}")).unwrap().text;
        let mut settings = Settings::default();
        let play = if random.bool() { "misere" } else { "normal" };
        gainsay_domain::PLAY.set(&mut settings.rules, play).unwrap();
        let mut plain = domain.plain(&settings);
        plain.load(&set).unwrap();
        let (mut asked, mut expected) = (Vec::new(), Vec::new());
        for place in 0..12 {
            let (die, x) = (random_die(random, 0), random_pile(random, 20));
            let arguments = &[Value::integers(&die), Value::Number(x.clone())][place % 2..];
            expected.push(plain.word(&p, arguments, Deadline(None)).unwrap().real().unwrap());
            asked.push([format!("p({die:?}, {x})"), format!("p({x})")][place % 2].clone());
        }
        let solved = |asked: &[String], digits: u32| {
            enclosures(&set, asked, &[&format!("play={play}"), &format!("digits={digits}")])
        };
        let digits = random.u32(1..15);
        let (coarse, fine) = (solved(&asked, digits), solved(&asked, 15));
        for (place, plain) in expected.iter().enumerate() {
            let (coarse, fine, case) = (&coarse[place], &fine[place], (&set, play, &asked[place]));
            assert!(fine.overlaps(coarse) && fine.overlaps(plain), "{case:?}");
            assert!(is_narrower(coarse, digits) && is_narrower(fine, 15), "{case:?}");
            assert!(is_narrower(plain, 5), "{case:?}");
        }
        let alone = &solved(&asked[11..], digits)[0];
        assert_eq!((alone.lower(), alone.upper()), (coarse[11].lower(), coarse[11].upper()));
    }
}

#[test]
fn a_sweep_is_the_same_on_threads_and_in_shards_and_is_verified() {
    let desk = Desk::new();
    desk.write(
        "c.toml",
        "domain = 'continuous-dice'\nclaim = 'all(p(x) > 0.01 for x in piles)'\nexpect = 'refuted'\n\
         bounds = { max_face = 5, max_dice = 3 }\nrecord.last = 'p(horizon)'",
    );
    desk.line("run c.toml --threads 1").exits(0);
    let summary = &desk.rows("results/summary.csv")[0];
    assert_eq!((&*summary["checked"], &*summary["undecided"]), ("575", "0"));
    assert_eq!(desk.column("results/c/counterexamples.csv", "object")[0], "{[1,2]}");
    desk.line("run c.toml --threads 3 --method single --out threads").exits(0);
    assert!(desk.csvs("threads") == desk.csvs("results"));
    for shard in 0..2 {
        desk.line(&format!("run c.toml --shard {shard}/2 --out s{shard}")).exits(0);
    }
    desk.line("merge s0 s1 --out merged").exits(0);
    assert!(desk.csvs("merged") == desk.csvs("results"));
    desk.line("verify --recount 50").exits(0);
    desk.line("explain c.toml {[1,2]}").exits(0).prints("p([1,2],x)");
    desk.line("show {[1,2],[0,1]} --svg p.svg").exits(0).prints("0.5538");
    assert!(desk.read("p.svg").contains("Chances and best dice in {[0,1],[1,2]}"));
}

#[test]
fn bad_input_names_its_cause() {
    let desk = Desk::new();
    for (arguments, cause) in [
        ("{[2,2]} p(1)", "[2,2] needs its first end below its second"),
        ("{[-1,2]} p(1)", "`-1` is negative"),
        ("{[0,1.5]} p(1)", "not written as a whole number"),
        ("{[0,1,2]} p(1)", "two ends"),
        ("{[0,101]} p(1)", "limit of 100"),
        ("{[0,1]} p([-1,1],1)", "the end -1 is negative"),
        ("{[0,1]} p([0,1/2],1)", "not a whole number"),
        ("{[0,1]} p(10001)", "limit of 10,000"),
        ("{[0,1]} p(1) --set digits=16", "limit of 15"),
        ("{[0,1]} best(1)", "a word of dice"),
        ("(1:0,2:1) dice", "the weight in `1:0` is not positive"),
        ("(1,2) p((1:1,2:-1/2),3)", "the weight in `2:-1/2` is not positive"),
        ("(1:1/2,2) dice", "`2` has no weight"),
        ("(1:0.3333,2:0.6667) dice", "limit of 1,000 sides"),
    ] {
        desk.line(&format!("eval {arguments}")).exits(2).says(cause);
    }
}

#[test]
fn weights_are_another_way_to_type_a_die() {
    for set in ["{(1:1/3, 2:2/3), (3)}", "(2:4, 1:2) (3:0.5)", "[{1: 0.2, 2: 0.4}, [3]]"] {
        assert_eq!(gainsay::evaluate("dice", set, "dice", &[]).unwrap(), "[(3),(1,2,2)]");
    }
    let claim = "(2:2/3, 1:1/3) in dice and p((1:1, 2:2), 2) == 2/3";
    assert_eq!(gainsay::evaluate("dice", "(1,2,2)", claim, &[]).unwrap(), "true");
}
