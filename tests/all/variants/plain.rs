//! Holds each fast variant to plain expectiminimax, through sweeps and `verify`.

use fastrand::Rng;
use itertools::Itertools;

use crate::common::Desk;

/// Every word that a variant changes, at the pile `K`.
const EVERYTHING: &str = "(p(K), q(K), [p(d, K) for d in dice], q((1, 1, 4), K), best(K), \
    [p_seat(i, k) for i in range(players) for k in (-1, 0, K)], p(0), p((2,), 0), \
    p_in(dice + [(2, 3)], K), best_in(dice + [(1,)], K), min_rolls, max_rolls, blocks)";

/// Some read little of a set, and so invite a sweep by families.
const CLAIMS: [&str; 8] = [
    "p(K) > p(K - 1)",
    "len(best(K)) == 1",
    "any((1, 2) in best(k) for k in piles[3:])",
    "all(any(best(k) == [d] for k in piles) for d in dice)",
    "all(any(len(d) == 2 for d in best(k)) for k in piles)",
    "p((1, 3), K) <= p(K)",
    "p_seat(1, K) < p(K)",
    "p_in(dice + [(2, 3)], K) >= p(K)",
];

/// Runs a check on random cases of each variant and allowed combination, given as `[rules]`.
fn for_each_variant(rounds: u64, check: impl Fn(&mut Rng, &str)) {
    let rounds = crate::common::rounds(rounds);
    let rounds = std::env::var("GAINSAY_CASES").map_or(rounds, |n| n.parse::<u64>().unwrap() / 25);
    for seed in 0..rounds {
        let random = &mut Rng::with_seed(seed);
        let least = random.u32(2..=3);
        let most = least + random.u32(1..=2);
        let blocks = random.u32(1..=3);
        let variants = [
            String::new(),
            format!("min_rolls = {least}"),
            format!("max_rolls = {least}"),
            format!("min_rolls = {least}\nmax_rolls = {most}"),
            format!("blocks = {blocks}"),
            format!("blocks = 1\nmin_rolls = {}\nmax_rolls = {least}", random.u32(1..=2)),
            "players = 3".into(),
            format!("players = {}", most + 1),
        ];
        for (place, rules) in (seed..).zip(variants) {
            let play = if place % 2 == 0 { "normal" } else { "misere" };
            check(random, &format!("[rules]\nplay = '{play}'\n{rules}\n"));
        }
    }
}

#[track_caller]
fn assert_verified_wholly(desk: &Desk, folder: &str) {
    let ran = desk.run(&["verify", folder, "--recount", "100000"]);
    let is_whole = ran.stdout.contains("agrees") && !ran.stdout.contains("not rechecked");
    assert!(ran.code == Some(0) && is_whole, "{}\n{ran:?}", desk.read("c.toml"));
}

fn random_set(random: &mut Rng) -> String {
    let largest = random.u32(2..=12);
    let die = |random: &mut Rng| {
        format!("({})", (0..random.u32(1..=7)).map(|_| random.u32(1..=largest)).join(","))
    };
    format!("{{{}}}", (0..random.u32(1..=5)).map(|_| die(random)).join(","))
}

#[test]
fn every_word_of_a_variant_has_its_plain_value_far_past_a_machine_word() {
    for_each_variant(2, |random, rules| {
        let objects = (0..6).map(|_| random_set(random)).collect_vec();
        let values = format!("[{} for n in (1, 2, 5, 13, 70)]", EVERYTHING.replace('K', "n"));
        let desk = Desk::new();
        let head = "domain = 'dice'\nclaim = 'p(1) < 0'\nexpect = 'refuted'";
        let file = format!("{head}\nobjects = {objects:?}\nrecord.values = '{values}'\n{rules}");
        desk.write("c.toml", file).line("run c.toml").exits(0);
        assert_eq!(desk.rows("results/c/counterexamples.csv").len(), objects.len());
        assert_verified_wholly(&desk, "results");
    });
}

#[test]
fn every_method_sweeps_a_variant_as_the_plain_solver_does() {
    let spaces = [
        "max_face = 3",
        "max_face = 4\nmin_sides = 2\nmax_sides = 3\nmax_dice = 3",
        "max_face = 2\nmax_repeats = 3\nmax_dice = 3",
        "max_face = 3\nmax_repeats = 2\nmin_sides = 3\nmax_sides = 4\nmax_dice = 2",
    ];
    for_each_variant(4, |random, rules| {
        let horizon = random.u32(6..=20);
        let pile = random.u32(2..=horizon).to_string();
        let claim = random.choice(CLAIMS).unwrap().replace('K', &pile);
        let space = random.choice(spaces).unwrap();
        let file = format!(
            "domain = 'dice'\nclaim = '{claim}'\ntally.chance = 'p({pile})'\n\
             {rules}[bounds]\nhorizon = {horizon}\n{space}"
        );
        let desk = Desk::new();
        desk.write("c.toml", &file);
        for method in ["single", "bulk", "auto"] {
            let ran = desk.run(&["run", "c.toml", "--method", method, "--out", method]);
            assert!(matches!(ran.code, Some(0 | 1)), "{file}\n{ran:?}");
            assert_eq!(desk.csvs(method), desk.csvs("single"), "{file}");
        }
        assert_verified_wholly(&desk, "bulk");
    });
}

/// Both solvers rank the dice, and neither tries what the opponent might forbid.
#[test]
fn blocking_gives_the_worst_of_all_that_the_opponent_may_forbid() {
    let file = r#"
domain = "dice"
claim = "all(p(k) == wins(k, 0) for k in piles)"
rules = { blocks = 2, max_rolls = 2 }
bounds = { max_face = 3, max_dice = 4, horizon = 12 }
define.offers = "[s for s in subsets(dice) if len(s) >= max(1, len(dice) - 2)]"
[recurrence]
"after(d, k, rolled)" = "mean([wins(k - f, rolled + 1) for f in d])"
"wins(k, rolled)" = """1 if k <= 0 else 1 - wins(k, 0) if rolled == 2 else
    min(max([after(d, k, rolled) for d in s] + ([1 - wins(k, 0)] if rolled == 1 else []))
        for s in offers)"""
"#;
    let desk = Desk::new();
    desk.write("c.toml", file).line("run c.toml").exits(0).prints("holds");
    desk.line("run c.toml --set blocks=1").exits(1);
}

#[test]
fn verify_names_a_chance_of_the_classic_game_among_those_of_a_variant() {
    for (rule, chance) in [
        ("min_rolls = 2", "27/32"),
        ("max_rolls = 2", "19/32"),
        ("blocks = 1", "33/64"),
        ("players = 3", "21/128"),
    ] {
        let desk = Desk::new();
        let head = "domain = 'dice'\nclaim = 'p(1) < 0'\nobjects = ['(1,2) (1,3) (2,3)']";
        desk.write("c.toml", format!("{head}\nrecord.chance = 'p(10)'\nrules.{rule}"));
        desk.line("run c.toml").exits(1);
        let list = "results/c/counterexamples.csv";
        desk.write(list, desk.read(list).replace(chance, "69/128"));
        desk.line("verify").exits(1).prints(&format!("its chance is `{chance}`, not `69/128`"));
    }
}
