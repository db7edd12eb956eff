//! Holds the outcomes of sums, and genera, to plain search on random games.

use std::collections::HashMap;

use fastrand::Rng;
use itertools::Itertools;

use super::{heap_game, table};

const POSITIONS: usize = 9;
/// The Nim heap n is the position `POSITIONS + n`.
const NIM_HEAPS: usize = 5;

type Sum = Vec<usize>;

struct Plain {
    /// For Left and for Right, by position.
    options: [Vec<Vec<Sum>>; 2],
    wins: HashMap<(Sum, usize, bool), bool>,
}

impl Plain {
    fn random(random: &mut Rng, is_impartial: bool, splits: bool) -> Plain {
        let mut options = [(); 2].map(|()| {
            let of_position = |position: usize| {
                // Without *2 to start from, hardly any game is wild.
                if is_impartial && position <= 3 {
                    return (position / 3 * 2..position).map(|less| vec![less]).collect();
                }
                let count = random.usize(..=position.min(4));
                let option = |_| {
                    let parts = if splits { random.usize(..=2) } else { 1 };
                    // The second part is small, so that sums stay short.
                    (1..=parts).map(|part| random.usize(..position.div_ceil(part))).collect()
                };
                (0..count).map(option).collect()
            };
            let heap = |heap| (0..heap).map(|less| vec![POSITIONS + less]).collect();
            (0..POSITIONS).map(of_position).chain((0..NIM_HEAPS).map(heap)).collect_vec()
        });
        if is_impartial {
            options[1] = options[0].clone();
        }
        Plain { options, wins: HashMap::new() }
    }

    fn wins(&mut self, mut sum: Sum, player: usize, is_misere: bool) -> bool {
        sum.sort_unstable();
        if let Some(&known) = self.wins.get(&(sum.clone(), player, is_misere)) {
            return known;
        }
        let mut options = Vec::new();
        for (place, &part) in sum.iter().enumerate() {
            let replaced = |by: &Sum| [&sum[..place], by, &sum[place + 1..]].concat();
            options.extend(self.options[player][part].iter().map(replaced));
        }
        let wins = is_misere && options.is_empty()
            || options.into_iter().any(|option| !self.wins(option, 1 - player, is_misere));
        self.wins.insert((sum, player, is_misere), wins);
        wins
    }

    fn outcome(&mut self, sum: &[usize], is_misere: bool) -> &'static str {
        let [left, right] = [0, 1].map(|player| self.wins(sum.to_vec(), player, is_misere));
        [["P", "R"], ["L", "N"]][usize::from(left)][usize::from(right)]
    }

    fn moves(&self, player: usize, splits: bool) -> String {
        let lists = format!("{:?}[position]", &self.options[player][..POSITIONS]);
        if splits { lists } else { format!("[sum[0] for sum in {lists}]") }
    }
}

fn spelled(part: usize) -> String {
    part.checked_sub(POSITIONS).map_or(part.to_string(), |heap| format!("nim({heap})"))
}

#[test]
fn outcomes_of_sums_agree_with_plain_search() {
    let mut random = Rng::with_seed(14);
    let mut seen = HashMap::<&str, usize>::new();
    let mut wild = 0;
    for case in 0..48 {
        let is_impartial = case % 2 == 0;
        let splits = case % 4 < 2;
        let mut plain = Plain::random(&mut random, is_impartial, splits);
        let moves = match is_impartial {
            true => format!("moves = '{}'", plain.moves(0, splits)),
            false => {
                format!("left = '{}'\nright = '{}'", plain.moves(0, splits), plain.moves(1, splits))
            }
        };
        let desk = heap_game(&format!("{moves}\nsplits = {splits}"));
        let addend =
            |parts| (0..parts % 4).map(|_| random.usize(..POSITIONS + NIM_HEAPS)).collect();
        let addends: Vec<Sum> = (0..8).map(addend).unique().collect();
        let questions = addends.iter().cartesian_product([false, true]).collect_vec();
        let column = |&(addend, is_misere): &(&Sum, bool)| {
            let word = if is_misere { "misere_outcome" } else { "outcome" };
            let parts = addend.iter().map(|&part| format!(", {}", spelled(part))).join("");
            format!("{word}(position{parts})")
        };
        let mut columns = questions.iter().map(column).collect_vec();
        columns.extend(is_impartial.then(|| "(pattern(position), tame(position))".into()));
        let flags =
            format!("game.toml --threads 1 --set min_size=0 --set max_size={}", POSITIONS - 1);
        let rows = table(&desk, &flags, &columns.iter().map(String::as_str).collect_vec());
        assert_eq!(rows.len(), POSITIONS);
        for (position, row) in rows.iter().enumerate() {
            for (&(addend, is_misere), found) in questions.iter().zip(&row[2..]) {
                let wanted = plain.outcome(&[&[position], &addend[..]].concat(), is_misere);
                assert_eq!(found, wanted, "{moves}: {position} + {addend:?}, misère {is_misere}");
                *seen.entry(wanted).or_default() += 1;
            }
            if is_impartial {
                let beside: [&[usize]; 7] = [&[], &[1], &[2], &[2, 2], &[3], &[3, 2], &[4]];
                let outcome = |heaps: &[usize]| {
                    let sum = heaps.iter().map(|heap| POSITIONS + heap).chain([position]);
                    plain.outcome(&sum.collect_vec(), true)
                };
                let cell = row.last().unwrap();
                assert_eq!(cell[1..8], beside.map(outcome).concat(), "{moves}: {position}");
                wild += usize::from(cell.contains("false"));
            }
        }
    }
    assert!(seen.len() == 4 && seen.values().all(|&count| count > 100), "{seen:?}");
    assert!(wild > 2, "{wild}");
}
