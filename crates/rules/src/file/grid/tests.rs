//! Holds grids to the definitions, on random rules that have a structure or just miss it.

use std::collections::BTreeSet;

use fastrand::Rng;
use gainsay_domain::{Method, Settings};
use gainsay_language::Value;

use super::*;
use crate::file::FileGame;
use crate::file::rules::Player;

const FOLDS: [Fold; 3] = [Fold::NimValue, Fold::Outcome, Fold::MisereOutcome];

/// The cells are `a`, or `a`, `b` and `c`. There is a list of moves for each player, or one.
fn rules(layout: Layout, size: &str, moves: &[String], splits: bool) -> GameRules {
    let (cells, first) =
        if layout == Layout::Number { ("a", "size") } else { ("a, b, c", "[size, 0, 0]") };
    let keys: &[_] = if moves.len() == 1 { &["moves"] } else { &["left", "right"] };
    let line = |(key, moves)| format!("{key} = '[o for {cells} in [position] for o in {moves}]'");
    let moves = keys.iter().zip(moves).map(line).join("\n");
    let text =
        format!("[game]\npositions = '[{first}]'\nsize = '{size}'\nsplits = {splits}\n{moves}");
    let game = FileGame::new("random", &text).unwrap_or_else(|why| panic!("{text}: {why:?}"));
    GameRules::new(&game.definition, &Settings { method: Method::Single, ..Settings::default() })
}

/// The codes of `FOLDS` by the plain interpreter. `None` if play loops, fails or leaves the layout.
struct Plain(GameRules, Layout, FxHashMap<Vec<i64>, Option<[u32; 3]>>);

impl Plain {
    fn codes(&mut self, position: &Value) -> Option<[u32; 3]> {
        let (layout, cells) = Layout::of(position)?;
        if layout != self.1 || cells.iter().any(|cell| !(0..5_000).contains(cell)) {
            return None;
        } else if let Some(&known) = self.2.get(&cells) {
            return known;
        }
        self.2.insert(cells.clone(), None);
        let mut own = [0; 3];
        for player in [Player::Left, Player::Right] {
            let mut options = Vec::new();
            for parts in self.0.options(position, player).ok()? {
                let parts: Vec<_> =
                    parts.iter().map(|part| self.codes(part)).collect::<Option<_>>()?;
                let sum = parts.iter().fold(0, |sum, part| sum ^ part[0]);
                options.push(match parts[..] {
                    [only] => only,
                    _ => [sum, if sum == 0 { 0 } else { 3 }, 0],
                });
            }
            let bit = 1 << player as u32;
            let wins = |fold: usize| options.iter().any(|option| option[fold] & (3 - bit) == 0);
            own[0] = (0..).find(|value| options.iter().all(|option| option[0] != *value))?;
            own[1] |= bit * u32::from(wins(1));
            own[2] |= bit * u32::from(wins(2) || options.is_empty());
        }
        self.2.insert(cells, Some(own));
        Some(own)
    }
}

/// Each with the structure that it has by itself. `K` and `M` are small random numbers.
const ONE_HEAP: &[(&str, &str)] = &[
    ("[a - k for k in [K, M + 3] if k <= a]", ""),
    ("[a // 2 for k in [0] if a > K]", ""),
    ("[x for x in range(K, a)]", "ray"),
    ("[a - k for k in range(1, a + 1)]", "ray"),
    ("[x for x in range(a) if x % 3 == K % 3]", "ray"),
    ("[a - k * k for k in range(1, a + 1) if k * k <= a]", "offsets"),
    ("[a - k * k - M for k in range(a) if k * k + M + K <= a]", "offsets"),
    ("[a - 2 ** k for k in range(a) if 2 ** k <= a if k % 4 != K]", "offsets"),
    ("[x for x in range(a) if (a - x) % 7 == K]", "offsets"),
    ("[a - k for k in range(K, a // 2)]", "offsets"),
    ("[a - k * k for k in range(1, a + 1) if k * k <= a if (a + k) % 3 > 0]", "listing"),
    ("[a // k for k in range(2, a + 1) if a % k == 0]", "listing"),
    ("[x * y for x in range(a // 40) for y in range(x)]", "listing"),
];
const ONE_HEAP_FAULTS: &[&str] = &[
    "[a - k * k for k in range(1, a + 1) if k * k <= a + 1 if a > 50]",
    "[a - k * k for k in range(a // 70)]",
    "[a + 1 for k in [0] if a == 60 + K]",
    "[a // (a - 90) * 0 for k in [0] if a > 0]",
    "[a ** 11 % a for k in [0] if a > 0]",
    "[a - 100 for k in [0] if a == 80]",
];
const SPLITS: &[(&str, &str)] = &[
    ("[[x, a - x] for x in range(1, (a + 1) // 2)]", "splits"),
    ("[[x, a - x] for x in range(1, a) if x != a - x]", "splits"),
    ("[[x, a - x - K] for x in range(a - K + 1)]", "splits"),
    ("[[a - x - M, x] for x in range(K, a - M)]", "splits"),
    ("[[x, a - x - K] for x in range(a // 3, a - K - M)]", "splits"),
    ("[[x, a - x - K] for x in range(1, a // 4 - K)]", "splits"),
    ("[sorted([x, a - x - K]) for x in range(1, a - K)]", "splits"),
    ("[[p for p in [x, a - x - K] if p > 0] for x in range(a - K + 1)]", "splits"),
    ("[[x, a - x - K] for x in range(1, a - K) if x != M]", "listing"),
    ("[[p for p in [x, a - x - K] if p > 1] for x in range(a - K + 1)]", "listing"),
    ("[[x, a - 2 * x] for x in range(1, a // 2)]", "listing"),
    ("[[x, x, a - x - K] for x in range(1, a - K)]", "listing"),
    ("[[a - k] for k in [K] if a >= k]", ""),
    ("[[x] for x in range(a)]", "ray"),
    ("[[a - k * k] for k in range(1, a) if k * k <= a]", "offsets"),
];
const SPLIT_FAULTS: &[&str] = &[
    "[[x, a - x] for x in range(a) if a > 70]",
    "[[x, a - x - K] for x in range(1, a + 1) if a == 77]",
    "[[a ** 11 % a] for k in [0] if a > 0]",
];
const THREE_HEAPS: &[(&str, &str)] = &[
    ("[p for p in [[a - K, b - 1, c], [a, b - 1, c - M]] if min(p) >= 0]", ""),
    ("[[a - 1, b + 1, c] for k in [0] if a > 0]", ""),
    ("[[x, b, c] for x in range(a)]", "ray"),
    ("[[a, b - k, c] for k in range(K, b + 1)]", "ray"),
    ("[[a, b, x] for x in range(c - 1, -1, -1)]", "ray"),
    ("[[a - k, b - k, c] for k in range(1, min(a, b) + 1)]", "ray"),
    ("[[a - k, b, c - 2 * k] for k in range(1, a + 1) if 2 * k <= c]", "ray"),
    ("[[a - k, b + k, c] for k in range(1, a + 1)]", "ray"),
    ("[[x, min(b, x), min(c, x)] for x in range(1, a)]", "ray"),
    ("[[min(a, x), min(b, x), min(c, x)] for x in range(a) if x > 0]", "ray"),
    ("[[a, y, min(c, y)] for y in range(b) if y != c]", "ray"),
    ("[sorted([x, b, c]) for x in range(a) if a <= b if b <= c]", "ray"),
    ("[[a, b, c - k] for k in range(1, min(c, K) + 1)]", "listing"),
    ("[[x, b, c] for x in range(a) if (a * x + b) % 3 > 0]", "listing"),
    ("[[a, y, z] for y in range(b) for z in range(c)]", "listing"),
];
const THREE_HEAP_FAULTS: &[&str] = &[
    "[[x, b, c] for x in range(a + 1) if b == 5]",
    "[[a, b - k, c] for k in range(1, a) if c == 4]",
    "[[a, c, b] for k in [0] if b + c == 9]",
    "[[a, b] for k in [0] if a + c == 11]",
    "[[0, b // (c - 6) * 0, c] for k in [0] if a > 0]",
    "[[a ** 25 % a, b, c] for k in [0] if a > 0]",
];

/// A layout, whether moves split, the sound moves, and the faulty ones.
type Kind<'a> = (Layout, bool, &'a [(&'a str, &'a str)], &'a [&'a str]);

const KINDS: [Kind; 3] = [
    (Layout::Number, false, ONE_HEAP, ONE_HEAP_FAULTS),
    (Layout::Number, true, SPLITS, SPLIT_FAULTS),
    (Layout::Numbers(3), false, THREE_HEAPS, THREE_HEAP_FAULTS),
];

fn filled(moves: &str, random: &mut Rng) -> String {
    moves.replace('K', &random.u8(1..4).to_string()).replace('M', &random.u8(1..4).to_string())
}

#[test]
fn grids_agree_with_the_definitions_and_decline_only_what_is_odd() {
    let (mut random, mut counts) = (Rng::with_seed(21), [0; 2]);
    for (case, &(layout, splits, sound, faults)) in KINDS.iter().cycle().take(240).enumerate() {
        let fault = random.choice(faults).filter(|_| random.u8(..3) == 0);
        let side = |_| {
            let more = (0..random.u8(..3)).map(|_| sound[random.usize(..sound.len())].0);
            let moves =
                more.chain([sound[case / 3 % sound.len()].0]).chain(fault.copied()).join(" + ");
            filled(&moves, &mut random)
        };
        let moves = (0..if case % 4 == 0 && !splits { 2 } else { 1 }).map(side).collect_vec();
        let (size, most) = match layout {
            Layout::Number => ("position", if case % 5 == 0 { 300 } else { 120 }),
            _ => (["sum(position)", "position[0]", "max(position)"][random.usize(..3)], 7),
        };
        let mut plain = Plain(rules(layout, size, &moves, splits), layout, FxHashMap::default());
        let mut positions =
            (0..layout.cells()).map(|_| 0..most).multi_cartesian_product().collect_vec();
        let wanted = |cells: &Vec<i64>| plain.codes(&layout.position(cells.iter().copied()));
        let wanted: FxHashMap<_, _> =
            positions.iter().cloned().zip(positions.iter().map(wanted)).collect();
        match random.u8(..3) {
            0 => random.shuffle(&mut positions),
            1 => positions.reverse(),
            _ => positions.sort_by_key(|cells| cells.iter().sum::<i64>()),
        }
        let shared = Arc::<SharedGrids>::default();
        let mut threads = [(); 2].map(|()| Grids::new(shared.clone()));
        let folds = usize::from(moves.len() == 2)..if splits { 2 } else { 3 };
        for (batch, fold) in positions.chunks(random.usize(1..40)).cartesian_product(folds) {
            let column = |cell| batch.iter().map(|cells| cells[cell]).collect_vec();
            let columns = (0..layout.cells()).map(column).collect_vec();
            let (columns, mut codes) = (columns.iter().map(Vec::as_slice).collect_vec(), vec![9]);
            let grids = &mut threads[random.usize(..2)];
            let answers = grids.codes(&plain.0, FOLDS[fold], layout, &columns, &mut codes);
            if answers || fault.is_none() {
                let wanted = batch.iter().map(|cells| Some(wanted[cells]?[fold])).collect();
                assert_eq!(answers.then_some(codes), wanted, "{moves:?} {fold} at {batch:?}");
            }
            counts[usize::from(answers)] += 1;
        }
    }
    assert!(counts[0] > 1_000 && counts[1] > 10_000, "{counts:?}");
}

fn reader(layout: Layout, moves: String, splits: bool) -> GridReader {
    let size = if layout == Layout::Number { "position" } else { "sum(position)" };
    let game = unfold(&rules(layout, size, &[moves], splits), layout).unwrap();
    GridReader::new(Arc::new(Grid::new(game, Fold::NimValue).unwrap()))
}

#[test]
fn each_structure_is_found_where_it_is_and_nowhere_else() {
    let mut mistaken = BTreeSet::new();
    for (layout, splits, sound, _) in KINDS {
        for &(moves, structure) in sound {
            let found = reader(layout, filled(moves, &mut Rng::with_seed(1)), splits).structures();
            mistaken.extend((found != structure).then_some((moves, found)));
        }
    }
    assert_eq!(mistaken, BTreeSet::new());
}

#[test]
fn grundys_game_has_a_sparse_space() {
    let mut grundy = reader(Layout::Number, SPLITS[0].0.into(), true);
    let zeros = (0..3_000).filter(|&heap| grundy.code(heap) == Some(0)).collect_vec();
    assert_eq!((zeros.len(), zeros.last()), (42, Some(&1_222)));
    assert_eq!(grundy.structures(), "splits mask");
}

#[test]
fn a_far_position_of_nim_has_the_xor_of_its_heaps() {
    let moves = "[[x, b, c] for x in range(a)] + [[a, x, c] for x in range(b)] + [[a, b, x] for x in range(c)]";
    let (mut nim, mut codes) = (reader(Layout::Numbers(3), moves.into(), false), Vec::new());
    assert!(nim.codes(&[&[700, 5, 90], &[9, 100, 30], &[6, 3, 80]], &mut codes));
    assert_eq!(codes, [700 ^ 9 ^ 6, 5 ^ 100 ^ 3, 90 ^ 30 ^ 80]);
}

#[test]
fn a_far_position_is_solved_down_a_long_chain_and_an_endless_one_is_declined() {
    let mut chain = reader(Layout::Number, "[a - 1 - a % 2 for k in [0] if a > 1]".into(), false);
    assert_eq!(chain.code(200_001), Some(0));
    assert_eq!(chain.code(200_003), Some(1));
    let mut endless = reader(Layout::Number, "[2 * a + 1]".into(), false);
    assert_eq!([0, -1, i64::MAX].map(|heap| endless.code(heap)), [None; 3]);
}
