//! Games in files with loops, with chance, and with both.

use dashu_ratio::RBig;
use fastrand::Rng;
use itertools::Itertools;

use crate::common::{Desk, Ran, rounds};

/// A game of numbers with these further lines.
fn heap_game(lines: &str) -> Desk {
    let desk = Desk::new();
    desk.write("game.toml", format!("[game]\npositions = '[size]'\nsize = 'position'\n{lines}"));
    desk
}

fn eval(desk: &Desk, object: &str, expression: &str) -> Ran {
    desk.run(&["eval", "--file", "game.toml", object, expression])
}

/// The values of some expressions for the positions from 0 to the last.
fn table(desk: &Desk, last: usize, columns: &[&str]) -> Vec<Vec<String>> {
    let bound = format!("max_size={last}");
    let start = ["table", "game.toml", "--set", "min_size=0", "--set", &bound];
    let ran = desk.run(&[&start[..], columns].concat()).exits(0);
    let mut reader = csv::Reader::from_reader(ran.stdout.as_bytes());
    reader.deserialize::<Vec<String>>().map(|row| row.unwrap().split_off(2)).collect()
}

/// Both methods and any threads give the same files, and the plain solver agrees.
#[track_caller]
fn assert_is_verified(desk: &Desk, claim: &str, last: usize, tables: &str) {
    let file =
        format!("domain = 'game.toml'\nclaim = {claim:?}\nbounds.max_size = {last}\n{tables}");
    desk.write("a.toml", format!("expect = 'refuted'\n{file}"));
    desk.line("run a.toml --out fast --threads 2").exits(0);
    desk.line("run a.toml --out single --method single --threads 1").exits(0);
    assert_eq!(desk.csvs("fast/a"), desk.csvs("single/a"));
    let verified = desk.line("verify fast --recount 1000").exits(0);
    assert!(!verified.stdout.contains("not rechecked"), "{}", verified.stdout);
}

const DICE: &str = "chance = true
moves = '[[(1, max(position - face, 0), false) for face in d] for d in dice if position > 0]'";

#[test]
fn the_dice_game_as_a_file_has_the_chances_of_the_built_in_one() {
    let mut random = Rng::with_seed(25);
    for _ in 0..rounds(16) {
        let mut die = || (0..random.usize(1..5)).map(|_| random.u8(1..9)).sorted().collect_vec();
        let dice = (0..3).map(|_| die()).unique().collect_vec();
        let desk = heap_game(&format!("{DICE}\ndefine.dice = '{dice:?}'"));
        for (word, play) in [("win_chance", "play=normal"), ("misere_win_chance", "play=misere")] {
            let ours = eval(&desk, "1", &format!("[{word}(k) for k in range(40)]")).exits(0);
            let set = format!("{dice:?}");
            let theirs =
                ["eval", &set, "[p(k) for k in range(40)]", "--domain", "dice", "--set", play];
            let theirs = desk.run(&theirs).exits(0).stdout.replace('(', "[").replace(')', "]");
            assert_eq!(ours.stdout, theirs, "{set}");
        }
    }
}

#[test]
fn weights_and_further_moves_count_and_are_verified() {
    let desk = heap_game(
        "chance = true\nmoves = '''[[(1 / 2, position - 1, true), (3 / 2, position // 2, false)], \
         [(position, position - 1, false)]] if position > 0 else []'''",
    );
    eval(&desk, "1", "move_chances(position)").exits(0).prints("[3/4,1]");
    eval(&desk, "2", "[win_chance(2), misere_win_chance(1)]").exits(0).prints("[1/4,1/4]");
    eval(&desk, "5", "options(position)").exits(0).prints("[2,4]");
    let records = "record.m = 'move_chances(position)'\nrecord.w = 'misere_win_chance(position)'";
    assert_is_verified(&desk, "win_chance(position) > 2 / 3", 30, records);
    desk.line("show 1 --domain game.toml").exits(0).prints("1/2 × 0 again").prints("* normal");
    desk.line("show 1 --domain game.toml --csv").exits(0).prints("1 × 0,1,0,move,true,false");
}

#[test]
fn fair_shares_and_varied_pairs_has_the_known_draws() {
    let game = r#"[game]
positions = "[sorted(p) for p in partitions(size)]"
size = "sum(position)"
loops = true
normal = "sorted(position)"
moves = """[position[:i] + [h // n] * n + position[i + 1:]
            for i, h in enumerate(position) for n in range(2, h + 1) if h % n == 0]
  + [position[:i] + position[i + 1:j] + position[j + 1:] + [position[i] + position[j]]
     for j in range(len(position)) for i in range(j) if position[i] != position[j]]""""#;
    let sorting = game.replace(
        "normal = \"sorted(position)\"\nmoves = \"\"\"",
        "moves = \"\"\"[sorted(x) for x in ",
    );
    for game in [game.into(), format!("{}]\"\"\"", sorting.trim_end_matches('"'))] {
        let desk = Desk::new();
        desk.write("game.toml", game);
        let counts =
            "[[sum(outcome(x) == o for x in positions(n)) for o in 'PND'] for n in (10, 11)]";
        eval(&desk, "[1]", counts).exits(0).prints("[[12,30,0],[1,10,45]]");
        desk.line("show [5,6] --domain game.toml").exits(0).prints("neither can force");
    }
}

/// By the definition: a win is one within some number of moves.
fn plain_outcomes(moves: &[Vec<usize>], is_misere: bool) -> Vec<&'static str> {
    (0..=moves.len()).fold(vec!["D"; moves.len()], |known, _| {
        let outcome = |options: &Vec<usize>| match options.iter().map(|&x| known[x]).collect_vec() {
            next if next.contains(&"P") || next.is_empty() && is_misere => "N",
            next if next.contains(&"D") => "D",
            _ => "P",
        };
        moves.iter().map(outcome).collect()
    })
}

#[test]
fn draws_agree_with_a_plain_solver_on_random_graphs() {
    const SIDE: usize = 12;
    let mut random = Rng::with_seed(26);
    let mut seen = Vec::new();
    for _ in 0..rounds(16) {
        // Each graph may lead to the one before it.
        let mut options = |from: usize| {
            let end = (from / SIDE + 1) * SIDE;
            (0..random.usize(0..4))
                .map(|_| random.usize(end.saturating_sub(SIDE + 2)..end))
                .collect()
        };
        let moves: Vec<Vec<usize>> = (0..7 * SIDE).map(&mut options).collect();
        let desk = heap_game(&format!("loops = true\nmoves = '{moves:?}[position]'"));
        let rows =
            table(&desk, moves.len() - 1, &["outcome(position)", "misere_outcome(position)"]);
        for (play, is_misere) in [false, true].into_iter().enumerate() {
            let wanted = plain_outcomes(&moves, is_misere);
            seen.extend_from_slice(&wanted);
            assert_eq!(rows.iter().map(|row| &row[play]).collect_vec(), wanted, "{moves:?}");
        }
        let tally = "tally.both = 'outcome(position) + misere_outcome(position)'";
        assert_is_verified(&desk, "outcome(position) == 'D'", moves.len() - 1, tally);
    }
    assert_eq!(seen.iter().unique().count(), 3);
}

#[test]
fn draws_come_out_alike_by_kernels() {
    let moves =
        "[x for x in (position - 3, position - 4, position + 1 - 5 * (position % 2)) if x >= 0]";
    let moves = format!("{moves} + [position for _ in [0] if position % 11 == 0 and position > 0]");
    let desk = heap_game(&format!("loops = true\nmoves = '{moves}'"));
    let tally = "tally.both = 'outcome(position) + misere_outcome(position)'";
    assert_is_verified(&desk, "outcome(position) != 'D'", 300, tally);
}

type Moves = Vec<Vec<(u32, usize, bool)>>;

/// The chances under the one choice of moves that nobody can better, by solving the equations of each.
fn exact_chances(game: &[Moves], is_misere: bool) -> Vec<RBig> {
    let count = game.len();
    // A move's chance, as a multiple of each position's and a constant.
    let equation = |results: &Vec<(u32, usize, bool)>| {
        let (mut row, total) =
            (vec![RBig::ZERO; count + 1], results.iter().map(|it| it.0).sum::<u32>());
        for &(weight, to, again) in results {
            let share = RBig::from(weight) / RBig::from(total);
            row[count] += if again { RBig::ZERO } else { share.clone() };
            row[to] += if again { share } else { -share };
        }
        row
    };
    let choices = game.iter().map(|moves| 0..moves.len().max(1)).multi_cartesian_product();
    let mut solutions = choices.map(|choice| {
        let ended = [vec![RBig::ZERO; count], vec![RBig::from(u8::from(is_misere))]].concat();
        let chosen = |x: usize| game[x].get(choice[x]).map_or(ended.clone(), equation);
        let mut rows = (0..count).map(chosen).collect_vec();
        for x in 0..count {
            let rest = RBig::ONE - std::mem::take(&mut rows[x][x]);
            let own = rows[x].iter().map(|term| term / &rest).collect_vec();
            for row in &mut rows {
                let factor = std::mem::take(&mut row[x]);
                row.iter_mut().zip(&own).for_each(|(term, own)| *term += &factor * own);
            }
            rows[x] = own;
        }
        rows.into_iter().map(|row| row[count].clone()).collect_vec()
    });
    let is_best = |chances: &Vec<RBig>| {
        let value = |row: Vec<RBig>| {
            row.iter()
                .zip(chances)
                .fold(row[count].clone(), |sum, (term, chance)| sum + term * chance)
        };
        game.iter()
            .zip(chances)
            .all(|(moves, own)| moves.iter().all(|it| value(equation(it)) <= *own))
    };
    solutions.find(is_best).expect("such a game has best moves")
}

#[test]
fn enclosures_hold_the_exact_chances_of_random_games() {
    const SIDE: usize = 5;
    let mut random = Rng::with_seed(27);
    for _ in 0..rounds(8) {
        // Each move may lead to a lower position, so play ends.
        let mut moves = |from: usize| -> Moves {
            let count = if from == 0 { 0 } else { random.usize(1..3) };
            let mut one = || {
                let ends = [from, SIDE, SIDE, SIDE].into_iter().take(random.usize(1..5));
                ends.map(|end| (random.u32(1..12), random.usize(..end), random.bool())).collect()
            };
            (0..count).map(|_| one()).collect()
        };
        let games = (0..12).map(|_| (0..SIDE).map(&mut moves).collect_vec()).collect_vec();
        let desk = heap_game(&format!(
            "chance = true\nloops = true\ndefine.games = '{games:?}'\nmoves = '''[[(w, position // 5 \
             * 5 + to, again) for w, to, again in m] for m in games[position // 5][position % 5]]'''"
        ));
        let ends = ["lower(@)", "upper(@)"];
        let words = ["win_chance(position)", "misere_win_chance(position)"];
        let columns = words.map(|word| ends.map(|end| end.replace('@', word)));
        let columns = columns.iter().flatten().map(String::as_str).collect_vec();
        let rows = table(&desk, games.len() * SIDE - 1, &columns);
        for (play, is_misere) in [(0, false), (2, true)] {
            let exact = games.iter().flat_map(|game| exact_chances(game, is_misere));
            for (row, exact) in rows.iter().zip_eq(exact) {
                let [lower, upper] = [play, play + 1].map(|end| row[end].parse::<RBig>().unwrap());
                assert!(lower <= exact && exact <= upper, "{exact} in {row:?} of {games:?}");
                assert!((upper - lower) * RBig::from(1u64 << 40) < RBig::ONE, "{row:?}");
            }
        }
        let records =
            "record.m = 'move_chances(position)'\nrecord.w = 'lower(win_chance(position))'";
        assert_is_verified(&desk, "win_chance(position) > 0.6001", games.len() * SIDE - 1, records);
    }
}

#[test]
fn pig_has_the_known_chances_in_whatever_order_it_is_asked() {
    let desk = Desk::new();
    let pig = |goal: &str, expression: &str| {
        desk.run(&["eval", "[0,0,0]", expression, "--domain", "pig", "--set", goal]).exits(0)
    };
    for (goal, chance) in [("goal=10", "0.709424"), ("goal=20", "0.615559")] {
        pig(goal, &format!("abs(win_chance(position) - {chance}) < 0.0000005")).prints("true");
    }
    let ends = "lower(win_chance(position)), upper(win_chance(position))";
    let after_others =
        format!("[upper(win_chance([4,0,3])), upper(win_chance([0,0,5])), {ends}][2:]");
    assert_eq!(pig("goal=10", &format!("[{ends}]")).stdout, pig("goal=10", &after_others).stdout);
    desk.line("show [2,3,4] --domain pig --set goal=10").exits(0).prints("1 × [3,6,0]");
}

#[test]
fn normal_forms_and_isomorphism_change_no_chance() {
    let heaps = "positions = '[[a, size - a] for a in range(size + 1)]'
size = 'sum(position)'
moves = '''[[(1, [a - 1, b], false), (2, [a // 2, b], true), (1, [b, a], false)][:COUNT]
    for a, b in [position, position[::-1]] if a > 0]'''
normal = 'sorted(position)'";
    let graphs = "positions = 'graphs(size)'\nsize = 'len(vertices(position))'
moves = '''[[(1, remove(position, v), true), (2, remove(position, neighbours(position, v) + [v]), false),
    (1, position, false)][:COUNT] for v in vertices(position)]'''";
    for (game, (loops, count)) in
        [heaps, graphs].into_iter().cartesian_product([(false, "2"), (true, "3")])
    {
        let desk = Desk::new();
        let game = game.replace("COUNT", count);
        desk.write("game.toml", format!("[game]\nchance = true\nloops = {loops}\n{game}"));
        // The plain solver keeps every spelling apart.
        assert_is_verified(
            &desk,
            "win_chance(position) > 0.99",
            4,
            "record.m = 'move_chances(position)'",
        );
    }
}

#[test]
fn bad_games_of_chance_name_their_cause() {
    for (lines, cause) in [
        ("moves = '[[(position - 3, 0, false)]] if position > 0 else []'", "result 0 has 0"),
        ("moves = '[[(-1 / 2, 0, false)]] if position > 0 else []'", "must be positive"),
        ("moves = '[[(1, 0, true) for _ in [0] if position > 5]]'", "a move has no result"),
        ("moves = '[[(1, position - 2, true)]]'", "1 -> -1 leads to the negative size"),
        ("moves = '[[(1, position % 2 + 1, true)]]'", "2 -> 1 -> 2; if it may, add loops = true"),
        ("moves = '[position - 1]'", "(weight, position, again)"),
        ("moves = '[]'\nsplits = true", "cannot have `splits`"),
        ("left = '[]'\nright = '[]'", "needs `moves`"),
        (
            "loops = true\nmoves = '[[(1, 0, true)], [(1, 1, true), (1, 2, false)]] if position > 0 else []'",
            "play need not end: from 1,",
        ),
        (
            "loops = true\nmoves = '[[(1, 0, true), (10 ** 9, 3, true)]] if position > 0 else []'",
            "limit of 1,000,000 rounds",
        ),
        (
            "normal = 'min(position, 1)'\n\
             moves = '[[(position, 0, true), (1, 0, false)]] if position > 0 else []'",
            "`normal` takes 2 for 1",
        ),
    ] {
        eval(&heap_game(&format!("chance = true\n{lines}")), "3", "win_chance(3)")
            .exits(2)
            .says(cause);
    }
    let forgotten = heap_game("moves = '[[(1, 0, true)]]'");
    eval(&forgotten, "3", "size").exits(2).says("add chance = true");
}

#[test]
fn what_needs_play_to_end_or_no_chance_is_refused_by_name() {
    let dice = heap_game(&format!("{DICE}\ndefine.dice = '[[1, 2]]'"));
    let drawn = heap_game("loops = true\nmoves = 'range(position + 1)'");
    let ordinary = heap_game("moves = 'range(position)'");
    eval(&dice, "3", "outcome(3)").exits(2).says("`outcome`").says("chance = true");
    eval(&drawn, "3", "nim_value(3)").exits(2).says("`nim_value`").says("needs play to end");
    eval(&drawn, "3", "outcome(3, 3)").exits(2).says("`outcome` cannot take");
    eval(&drawn, "3", "move_chances(3)").exits(2).says("chance = true");
    eval(&ordinary, "3", "win_chance(3)").exits(2).says("chance = true");
    eval(&ordinary, "3", "outcome(3) == 'D'").says("an outcome is");
    assert_eq!(eval(&drawn, "3", "outcome(3) == 'D'").prints("true").stderr, "");
    for (desk, claim, key) in
        [(dice, "size >= 0", "chance"), (drawn, "outcome(position) != 'P'", "loops")]
    {
        desk.write(
            "a.toml",
            format!("domain = 'game.toml'\nclaim = {claim:?}\nbounds.max_size = 5"),
        );
        desk.line("quotient game.toml --max 3").exits(2).says(&format!("{key} = true"));
        let ran = desk.line("prove a.toml");
        assert!((ran.stdout + &ran.stderr).contains(&format!("{key} = true")));
        assert_ne!(ran.code, Some(0));
    }
}
