//! Holds masks, kernels and the skipping of options to the plain interpreter.

use fastrand::Rng;
use gainsay_domain::Settings;
use itertools::Itertools;

use super::*;
use crate::file::FileGame;
use crate::file::rules::Player;

fn solver(lines: &str, method: Method, shared: &Arc<SharedValues>) -> Solver {
    let game = FileGame::new("game", &format!("[game]\n{lines}"));
    let game = game.unwrap_or_else(|complaint| panic!("{lines}: {}", complaint.message));
    let settings = Settings { method, ..Settings::default() };
    Solver::new(GameRules::new(&game.definition, &settings), method, shared.clone())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Way {
    SafeMasks,
    Masks,
    Kernels,
    Plain,
}

fn way(solver: &mut Solver, position: &Value) -> Way {
    let Solver { rules, options, .. } = solver;
    let key = match Layout::of(position) {
        Some((layout, cells)) => options.key(rules, layout, &cells).unwrap(),
        None => options.keys.of(position).unwrap(),
    };
    match options.masks(rules, key).map(|masks| masks.is_safe) {
        Some(true) => Way::SafeMasks,
        Some(false) => Way::Masks,
        None => (options.by_kernels(rules, key, &[Player::Left], &mut Vec::new()))
            .map_or(Way::Plain, |_| Way::Kernels),
    }
}

/// Every fold, with the errors.
fn answers(solver: &mut Solver, position: &Value) -> Vec<Result<String, String>> {
    let mut sum = Summands::default();
    sum.add(position);
    let mut answers = vec![solver.outcome(&sum).map(String::from)];
    answers.push(solver.value(&sum).and_then(|value| {
        Ok(format!("{:?}", (value.birthday(), value.left_stop(), value.outcome()?)))
    }));
    if !solver.rules.definition.splits {
        answers.push(solver.misere_outcome(&sum).map(String::from));
        if solver.rules.is_impartial() {
            answers.push(solver.class(&sum).map(|class| format!("{class:?}")));
        }
    }
    answers.into_iter().map(|answer| answer.map_err(|stop| stop.fault().message)).collect()
}

/// The sums that a player can move to, in order.
fn listed(solver: &mut Solver, key: Key, player: Player) -> Option<Vec<String>> {
    let mut out = Vec::new();
    match solver.is_plain {
        true => {
            solver.options.by_plain(&mut solver.rules, key, &[player], &mut out, Some(&|_| true))
        }
        false => solver.options.list(&mut solver.rules, key, &[player], &mut out),
    }
    .ok()?;
    let spelled = |key: &Key| match key & !keys::MORE {
        keys::NOTHING => String::new(),
        key => crate::file::spelling::spell(&solver.options.keys.position(key)),
    };
    let sums = out.split_inclusive(|key| key & keys::MORE == 0);
    Some(sums.map(|sum| sum.iter().map(spelled).join(" + ")).sorted().collect())
}

/// Says in what ways the positions of these sizes were solved, and whether any was an error.
fn compare(lines: &str, sizes: impl Iterator<Item = u32>) -> (Vec<Way>, bool) {
    let shared = Arc::default();
    let mut fast = [(); 2].map(|()| solver(lines, Method::Auto, &shared));
    let mut plain = solver(lines, Method::Single, &Arc::default());
    let positions = sizes.flat_map(|size| plain.rules.positions(size).unwrap()).collect_vec();
    let (mut ways, mut has_error) = (Vec::new(), false);
    for (place, position) in positions.iter().enumerate() {
        let fast = &mut fast[place % 2];
        let wanted = answers(&mut plain, position);
        assert_eq!(answers(fast, position), wanted, "{lines}\n{position:?}");
        has_error |= wanted[0].is_err();
        ways.push(way(fast, position));
        let Some((layout, cells)) = Layout::of(position).filter(|it| !it.1.is_empty()) else {
            continue;
        };
        let (columns, mut codes) = (cells.chunks(1).collect_vec(), Vec::new());
        let is_solved = fast.codes(Fold::Outcome, layout, &columns, &mut codes);
        assert_eq!(is_solved.then(|| letter(codes[0]).to_string()), wanted[0].clone().ok());
        for &player in plain.rules.players().iter().filter(|_| is_solved) {
            let key = fast.options.key(&mut fast.rules, layout, &cells).unwrap();
            let own = plain.options.keys.of(position).unwrap();
            let wanted = listed(&mut plain, own, player);
            assert_eq!(listed(fast, key, player), wanted, "{lines}\n{position:?}");
        }
        let sum = Summands { positions: [position][..].into(), ..Summands::default() };
        assert!(fast.value(&sum).ok() == plain.value(&sum).ok(), "{lines}\n{position:?}");
    }
    (ways, has_error)
}

const WORDS: &str = "positions = 'words(\"abc\", size)'\nsize = 'len(position)'";
const BITS: &str = "positions = 'tuples([0, 1], size)'\nsize = 'len(position)'";
const SIGNS: &str = "positions = 'tuples([-1, 0, 1], size)'\nsize = 'len(position)'";
const SETS: &str = "positions = '[range(size), range(1, 2 * size, 2)]'\nsize = 'len(position)'";
const BOARDS: &str = "positions = 'tuples(tuples([0, 1], 2), size)'\nsize = 'len(position)'";
const LINES: &str = "positions = 'tuples([\"ab\", \"bc\"], size)'\nsize = 'len(position)'";
const ROWS: &str = "positions = 'compositions(size)'\nsize = 'sum(position)'";

/// In a move, `P` is the position and `EACH` is a loop over its places.
fn game(kind: &str, moves: &[String], splits: bool) -> String {
    let keys = if moves.len() == 1 { &["moves"][..] } else { &["left", "right"] };
    let moves = keys.iter().zip(moves).map(|(key, moves)| format!("{key} = '{moves}'")).join("\n");
    let moves = moves.replace("EACH", "for i in range(len(P))").replace('P', "position");
    format!("{kind}\n{moves}\nsplits = {splits}")
}

#[test]
fn each_way_is_taken() {
    let hop = r#"[P[:i] + "ba" + P[i + 2:] EACH if P[i:i + 2] == "ab"]"#;
    let back = r#"[P[:i] + "ab" + P[i + 2:] EACH if P[i:i + 2] == "ba"]"#;
    for (kind, moves, wanted) in [
        (WORDS, hop, Way::SafeMasks),
        (WORDS, &format!("{hop} + {back}"), Way::Masks),
        (WORDS, r#"[P[i + 1:] EACH if P[i] != "a"]"#, Way::Masks),
        (BITS, "[P[:i] + [1 - P[i]] + P[i + 1:] EACH if P[i] > 0]", Way::SafeMasks),
        (BOARDS, "[P[:i] + [[0, P[i][1]]] + P[i + 1:] EACH if P[i][0] == 1]", Way::SafeMasks),
        (LINES, "[[row[1:] for row in P]] if len(P[0]) > 1 else []", Way::Masks),
        (SETS, "[[u for u in P if abs(u - v) > 1] for v in P]", Way::SafeMasks),
        (ROWS, "[P[:i] + [k] + P[i + 1:] EACH for k in range(P[i])]", Way::Kernels),
        (ROWS, "[P[k:] for k in range(1, min(P + [len(P)]) + 1)]", Way::Plain),
    ] {
        let (ways, _) = compare(&game(kind, &[moves.into()], false), 4..=4);
        assert_eq!(ways.last(), Some(&wanted), "{moves}");
    }
}

fn random_move(random: &mut Rng, kind: &str) -> String {
    let forms: &[&str] = match kind {
        WORDS => &[
            r#"P[:i] + "XY" + P[i + 2:] EACH if P[i:i + 2] == "YZ""#,
            r#"P[:i] + "X" + P[i + 1:] EACH if P[i] > "X""#,
            r#"P[:i] + "X" + P[i + 1:] EACH if P[i] == "Y" and P[i - N] != "Z""#,
            r#"P[:i] + P[i + 1] + P[i] + P[i + 2:] EACH if P[i] == "X" and P[i + 1] < "X""#,
            r#"P[:i] + P[i + 1:] EACH if P[i] in "XY""#,
            r#"P[i + 1:] + P[:i] EACH if "X" not in P[:i]"#,
            r#"P[:i] + "XY" + P[i + 2:] EACH if P[i:i + 2] == "ZZ" and i % 2 < N"#,
        ],
        SETS => &[
            "[u for u in P if abs(u - v) > N] for v in P",
            "[u for u in P if u % v != 0] for v in P",
            "[u for u in P if u < v] for v in P if v + N not in P",
            "[u for u in P if u != v or u == N] for v in P",
            "[u for u in P if u > v] + [u for u in P if u < v] for v in P",
            "[u - 1 for u in P if u != v] for v in P if len(P) % 2 == N",
        ],
        BOARDS => &[
            "P[:i] + [[0, 0]] + P[i + 1:] EACH if sum(P[i]) == N",
            "P[:i] + [reversed(P[i])] + P[i + 1:] EACH if P[i][0] > P[i - N][-1]",
            "[row[1:] for row in P] EACH if P[i][:1] == [1]",
            "P[:i] + [P[i][:N]] + P[i + 1:] EACH if len(P[i]) > N and i == 0",
            "[[x for x in row if x > 0] for row in P[1:]] EACH if i == N",
        ],
        ROWS => &[
            "[x for x in P[:i] + [k] + P[i + 1:] if x > 0] EACH for k in range(P[i] % 8)",
            "P[:i] + [P[i] - N - 1] + P[i + 1:] EACH if 0 < P[i] < 8",
            "P[:i] + P[i + 1:] EACH if 6 // (P[i] - N) > 1",
            "sorted(P[1:]) for x in P[:1] if (x * 2**61) * (N + 2) > 2**62",
            "[x * 2**40 for x in P[1:]] EACH if P[i] % 2 == 1",
        ],
        _ => &[
            "P[:i] + [0] + P[i + 1:] EACH if P[i] != 0",
            "P[:i] + [0, 0] + P[i + 2:] EACH if i + 1 < len(P) and P[i] + P[i + 1] == N",
            "P[:i] + [0] + [1 - abs(x) for x in P[i + 1:i + 1 + N]] + P[i + 1 + N:] EACH if P[i] == 1",
            "P[:i] + [P[i] - 1] + P[i + 1:] EACH if 0 < P[i] + N < 4",
            "P[:i] + [-P[i]] + P[i + 1:] EACH if -2 < P[i] < min(2, P[i - N])",
            "reversed(P[:i]) EACH if P[i + N] == 1",
        ],
    };
    let form = forms[random.usize(..forms.len())].replace('N', &random.u8(..3).to_string());
    let mut letter = |form: String, name| form.replace(name, &random.char('a'..='c').to_string());
    format!("[{}]", ['X', 'Y', 'Z'].into_iter().fold(form, &mut letter))
}

#[test]
fn random_rules_are_solved_as_by_the_plain_interpreter() {
    let mut random = Rng::with_seed(21);
    let (mut ways, mut errors) = (Vec::new(), 0);
    for case in 0..180 {
        let kind = [WORDS, BITS, SIGNS, SETS, ROWS, BOARDS][case % 6];
        let splits = random.u8(..5) == 0;
        let sides = random.usize(1..=2);
        let side = |_| {
            let moves = (0..random.u8(1..=2)).map(|_| random_move(&mut random, kind)).join(" + ");
            // An option is cut in two, or leaves nothing.
            let cut =
                format!("[[part for part in (o[:1], o[1:]) if len(part) > 0] for o in {moves}]");
            if splits { cut } else { moves }
        };
        let lines = game(kind, &(0..sides).map(side).collect_vec(), splits);
        let (own, has_error) = compare(&lines, [if kind == BOARDS { 3 } else { 4 }, 2].into_iter());
        ways.extend(own.into_iter().unique());
        errors += usize::from(has_error);
    }
    let counts = ways.into_iter().counts();
    assert!(counts.len() == 4 && counts.values().all(|&count| count > 10), "{counts:?}");
    assert!((30..200).contains(&errors), "{errors}");
}

#[test]
fn a_position_of_negative_size_may_be_asked_about_but_not_moved_to() {
    let lines = "positions = '[size]'\nsize = 'position'\nmoves = '[-1] if position == 0 else []'";
    for method in [Method::Auto, Method::Single] {
        let mut solver = solver(lines, method, &Arc::default());
        assert_eq!(solver.code(Fold::NimValue, &Value::integer(-1)).unwrap(), 0);
        let refusal = solver.code(Fold::NimValue, &Value::integer(0)).unwrap_err().fault();
        assert!(refusal.message.contains("0 -> -1 leads to the negative size"));
    }
}

#[test]
fn threads_that_share_a_growing_table_agree_with_one_alone() {
    let hop = |new, old| format!(r#"[P[:i] + "{new}" + P[i + 2:] EACH if P[i:i + 2] == "{old}"]"#);
    let lines = game(WORDS, &[hop("ba", "ab"), hop("cb", "bc") + " + " + &hop("bb", "ac")], false);
    let all = |method, shared: &Arc<SharedValues>| {
        let mut solver = solver(&lines, method, shared);
        let positions = solver.rules.positions(8).unwrap();
        positions.iter().map(|position| answers(&mut solver, position)).collect_vec()
    };
    let (wanted, shared) = (all(Method::Single, &Arc::default()), Arc::default());
    assert!(wanted.iter().flatten().all(Result::is_ok));
    std::thread::scope(|scope| {
        (0..3).for_each(|_| _ = scope.spawn(|| assert!(all(Method::Auto, &shared) == wanted)));
    });
}
