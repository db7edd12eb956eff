//! Kernels, groups and bands must give the totals of `Method::Single`.

use std::time::{Duration, Instant};

use fastrand::Rng;
use gainsay_domain::totals::{List, Totals};
use gainsay_domain::{Cutoffs, Domain, Method};
use itertools::Itertools;

use super::*;
use crate::file::FileGame;
use crate::file::unfolded::Layout;

const HEAP: &str = "positions = '[size]'\nsize = 'position'\n\
                    moves = '[position - k for k in [1, 3, 4] if k <= position]'";
const QUEEN: &str = "positions = '[[a, size - a] for a in range(size + 1)]'\nsize = 'sum(position)'
moves = '[[x, position[1]] for x in range(position[0])] + [[position[0], y] for y in range(position[1])] \
+ [[position[0] - k, position[1] - k] for k in range(1, min(position) + 1)]'";
const STRIP: &str = r#"positions = 'words("TF.", size)'
size = 'len(position)'
left = '[position[:i] + ".T" + position[i + 2:] for i in range(len(position)) if position[i:i + 2] == "T."]'
right = '[position[:i] + "F." + position[i + 2:] for i in range(len(position)) if position[i:i + 2] == ".F"]'"#;

/// `expressions` are an assumption, a claim and a tally.
fn space(game: &str, expressions: [&str; 3], largest: u32, method: Method) -> FileSpace {
    let game =
        FileGame::new("game", &format!("[game]\n{game}")).unwrap_or_else(|_| panic!("{game}"));
    let mut compiler = game.compiler(Vec::new());
    let [assumption, statement, tally] =
        expressions.map(|text| compiler.expression(text).unwrap_or_else(|_| panic!("{text}")));
    let claim = Claim {
        program: compiler.program,
        brackets: game.spec.brackets,
        assumptions: vec![assumption],
        statement,
        tallies: vec![("tally".into(), tally)],
        tallies_each_outcome: false,
        records: Vec::new(),
    };
    let bounds = [(MAX_SIZE.name, largest)].into();
    let settings = Settings { bounds, method, ..Settings::default() };
    FileSpace::new(&game.worlds, &settings, &Arc::new(claim)).unwrap()
}

/// Sweeps all sizes as one band. With `chaos`, turns end early and tasks are taken in any order.
fn sweep(space: &FileSpace, mut chaos: Option<&mut Rng>) -> (Totals, FileWorker) {
    let (mut worker, mut totals) = (space.file_worker(), Totals::new(5));
    let mut tasks = vec![StoredTask::new(&Positions::of_sizes(1..space.largest_size() + 1))];
    while !tasks.is_empty() {
        let (place, is_due) = chaos
            .as_mut()
            .map_or((0, false), |random| (random.usize(..tasks.len()), random.bool()));
        let deadline = Instant::now() + Duration::from_secs(if is_due { 0 } else { 3_600 });
        let mut sink = Sink::new(5, Cutoffs::of(&totals), deadline);
        let task = tasks.swap_remove(place);
        tasks.extend(worker.run(&task, &mut sink).unwrap());
        totals.merge(sink.totals);
    }
    (totals, worker)
}

/// Gives whether the sweep met an error.
fn compare(game: &str, expressions: [&str; 3], largest: u32, random: &mut Rng) -> bool {
    let shown = |method, chaos| {
        let (mut totals, _) = sweep(&space(game, expressions, largest, method), chaos);
        let end = totals.failure.as_ref().map_or(u32::MAX, |failure| failure.key[0]);
        totals.sizes.retain(|&size, _| size < end);
        let failed = totals.list(List::Failed).iter().filter(|listing| listing.size() < end);
        (failed.map(|listing| listing.object.clone()).collect_vec(), totals.sizes, totals.failure)
    };
    let plain = shown(Method::Single, None);
    assert_eq!(shown(Method::Auto, None), plain, "{game}\n{expressions:?}");
    assert_eq!(shown(Method::Auto, Some(random)), plain, "{game}\n{expressions:?}");
    plain.2.is_some()
}

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn random_listing(random: &mut Rng) -> String {
    let mut part = || {
        let cells =
            ["a", "b", "-a", "a % 3", "b - a", "a * b", "7 // (a - 6)", "a ** 30", "a << 29"];
        let [x, y] = [(); 2].map(|()| pick(random, &cells));
        let size = pick(random, &["size", "size", "size", "size + (1 if a == 7 else 0)"]);
        let outer = pick(random, &["range(size)", "range(size, -1, -2)", "[3, 0, 1]"]);
        let inner = pick(random, &["range(a)", "range(-2, size - a)", "[1, 0]"]);
        let filter =
            pick(random, &["true", "a * a <= size + b", "(a + b) % 3 != 1", "size % 2 == 0"]);
        format!("[[{x}, {y}, {size}] for a in {outer} for b in {inner} if {filter}]")
    };
    let positions = format!("[[0, 0, size]] + {} + {}", part(), part());
    format!("positions = '{positions}'\nsize = 'position[2]'\nmoves = '[]'")
}

#[test]
fn kernels_list_what_the_interpreter_lists() {
    let of_length =
        |positions| format!("positions = '{positions}'\nsize = 'len(position)'\nmoves = '[]'");
    let of_each_size = [
        r#"words("bca", size)"#,
        r#"words("cba", size)"#,
        r#"[w for w in words("10", size) if not "11" in w] + ["1" * size]"#,
        r#"words("ab", size) + words("ab", size // 5)[1:]"#,
        "tuples([1000000000, -1000000000, 3], size)",
        "[t for t in tuples([2, 1], size) if sum(t) % 2 == 0]",
    ];
    let random = &mut Rng::with_seed(1);
    let games = (0..60).map(|_| (random_listing(random), 9)).collect_vec();
    let mut errors = 0;
    for (game, largest) in games.into_iter().chain(of_each_size.map(|each| (of_length(each), 6))) {
        let space = space(&game, ["true"; 3], largest, Method::Auto);
        let mut rules = space.rules();
        for size in 0..=largest {
            let listing = Lister::new(&rules, Method::Auto).one_size(&mut rules, size);
            let listed = listing
                .map(|all| (0..all.count()).map(|at| spell(&all.position(at))).collect_vec());
            let plain = rules.positions(size).map(|all| all.iter().map(spell).collect_vec());
            assert_eq!(listed.ok(), plain.ok(), "{game}\nat {size}");
        }
        errors += usize::from(compare(&game, ["true", "size < 3", "position"], largest, random));
    }
    assert!((5..55).contains(&errors), "{errors} errors");
}

fn random_number(random: &mut Rng, leaves: &[&str], depth: u32) -> String {
    if depth == 0 || random.usize(..4) == 0 {
        return pick(random, leaves).into();
    }
    let [a, b] = [(); 2].map(|()| random_number(random, leaves, depth - 1));
    match random.usize(..8) {
        0 => format!("({a} if {} else {b})", random_test(random, leaves, depth - 1)),
        1 => format!("sum(k % 3 for k in range(min({a}, 9)) if k != {b})"),
        2 => format!("({a} * 2 ** 61 * {b} % 5)"),
        _ => format!("({a} {} {b})", pick(random, &["+", "-", "*", "+", "-", "//"])),
    }
}

fn random_test(random: &mut Rng, leaves: &[&str], depth: u32) -> String {
    if depth == 0 || random.bool() {
        let [a, b] = [(); 2].map(|()| random_number(random, leaves, depth));
        return format!("{a} {} {b}", pick(random, &["<", "==", "!=", ">="]));
    }
    let [a, b] = [(); 2].map(|()| random_test(random, leaves, depth - 1));
    match pick(random, &["and", "or", "implies"]) {
        "implies" => format!("implies({a}, {b})"),
        connective => format!("({a} {connective} {b})"),
    }
}

#[test]
fn groups_are_judged_as_their_positions_are_one_by_one() {
    let common = [
        "2",
        "size",
        "birthday(value(position))",
        "birthday(value(position, position))",
        r#"(1 if outcome(position) == "P" else 0)"#,
        r#"(1 if misere_outcome(position) < "O" else 3)"#,
    ];
    let impartial =
        ["nim_value(position)", "len(genus(position))", "genus_term(position, size % 2)"];
    let of_heap = ["position % 7", "nim_value(position // 2)", "len(options(position))"];
    let of_queen = [
        "position[0]",
        "nim_value([position[1], 2])",
        "(nim_value([position[0] - 1, position[1]]) if position[0] > 0 else 0)",
        "(misere_value([position[0] - 1, 1]) if position[0] > 0 else 0)",
        "nim_value([nim_value(position) % 4, 1])",
        "nim_value([9 - position[0], 1])",
    ];
    let of_strip = [
        r#"(1 if outcome(position[::-1]) == "L" else 0)"#,
        r#"len([c for c in position if c == "T"])"#,
        r#"birthday(value("T" + position))"#,
    ];
    let games = [
        (HEAP, 60, [&common[..], &impartial, &of_heap].concat()),
        (QUEEN, 12, [&common[..], &impartial, &of_queen].concat()),
        (STRIP, 4, [&common[..], &of_strip].concat()),
    ];
    let mut errors = 0;
    for seed in 0..150 {
        let (random, (game, largest, leaves)) =
            (&mut Rng::with_seed(seed), &games[seed as usize % 3]);
        let assumption = if random.bool() { "true".into() } else { random_test(random, leaves, 1) };
        let [claim, tally] = [random_test(random, leaves, 2), random_number(random, leaves, 1)];
        errors += usize::from(compare(game, [&assumption, &claim, &tally], *largest, random));
    }
    assert!((5..100).contains(&errors), "{errors} errors");
}

#[test]
fn a_few_positions_are_judged_for_all() {
    for (game, tally, largest, positions, most_judged) in [
        (HEAP, "nim_value(position)", 1_000, 1_000, 4),
        (HEAP, "genus(position)", 1_000, 1_000, 20),
        (QUEEN, "outcome([position[0] - 1, 3]) if position[0] > 0 else \"P\"", 30, 495, 2),
        (STRIP, "birthday(value(position))", 6, 1_089, 100),
    ] {
        let (_, worker) = sweep(&space(game, ["true", "true", tally], largest, Method::Auto), None);
        assert_eq!(worker.judge.sorted, positions, "{tally}");
        assert!((1..=most_judged).contains(&worker.judge.judged), "{tally}");
    }
}

#[test]
fn kernels_list_bands_or_single_sizes() {
    let rules = |game| space(game, ["true"; 3], 9, Method::Auto).rules();
    let lister = |game| Lister::new(&rules(game), Method::Auto);
    assert_eq!(lister(QUEEN).band(1..10, 54).map(|listing| listing.count()), Some(54));
    assert!(lister(QUEEN).band(1..10, 53).is_none());
    assert_eq!(lister(STRIP).by_kernels(&rules(STRIP), 5).map(|all| all.count()), Some(243));
    assert!(!Lister::new(&rules(QUEEN), Method::Single).lists_bands());
}

#[test]
fn a_thread_waits_only_for_one_that_is_behind_it() {
    let (fronts, layout) = (Fronts::default(), Layout::Numbers(2));
    std::thread::scope(|scope| drop(scope.spawn(|| fronts.advance(layout, 100.5))));
    let may_go = |layout, stretch| fronts.wait(layout, stretch, || true);
    assert!(may_go(layout, 101.3..101.4) && may_go(layout, 100.8..100.9));
    assert!(!may_go(layout, 101.4..101.5) && !may_go(layout, 102.0..102.1));
    assert!(may_go(Layout::Text(2), 102.0..102.1));
}

#[test]
fn a_task_for_one_size_is_stored_as_it_always_was() {
    let space = space(HEAP, ["true"; 3], 2_000, Method::Auto);
    let first = space.first_task(1_600).unwrap();
    assert_eq!(first.json, r#"{"size":1600,"places":null}"#);
    assert_eq!(space.widened(first).0.json, r#"{"sizes":{"start":1600,"end":1701}}"#);
}

#[test]
fn advice_names_the_part_that_stops_a_kernel() {
    let advice = |game| space(game, ["true"; 3], 9, Method::Auto).advice();
    assert!(advice(QUEEN).iter().all(|line| line.ends_with("run as kernels")));
    let moves = "'[position - sum(range(position)) % 2 - 1] if position > 1 else []'";
    let lines = advice(&format!("positions = '[size]'\nsize = 'position'\nmoves = {moves}"));
    assert!(lines[1].contains("interpreted, which is slower: `sum(range(position))`"), "{lines:?}");
}
