//! `gainsay quotient` as a user runs it, against published quotients and plain game-tree search.

use std::collections::HashMap;

use crate::common::{Desk, Ran};
use itertools::Itertools;
use serde_json::{Value, json};

/// A row of stacks. A heap is a row of one.
type Position = Vec<u32>;
type Moves = fn(&Position) -> Vec<Vec<Position>>;

fn run(arguments: &str, status: i32) -> Ran {
    Desk::new().line(&format!("quotient {arguments}")).exits(status)
}

fn report(arguments: &str, status: i32) -> Value {
    serde_json::from_str(&run(&format!("{arguments} --json"), status).stdout).unwrap()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[test]
fn published_quotients_have_their_orders_and_p_elements() {
    let published = [
        ("0.75", 40, 8, 2),
        ("0.123", 40, 20, 5),
        ("0.77", 5, 12, 3),
        ("0.77", 9, 18, 6),
        ("0.77", 12, 24, 8),
        ("0.77", 25, 32, 9),
        ("0.77", 27, 40, 9),
        ("0.07", 10, 12, 3),
        ("0.07", 14, 24, 5),
        ("0.07", 25, 144, 23),
    ];
    for (code, max, order, p_elements) in published {
        let found = report(&format!("{code} --max {max}"), 0);
        let name = (code == "0.75").then_some("R_8");
        let figures =
            json!([found["verified"], found["order"], found["p_elements"], found["name"]]);
        assert_eq!(figures, json!([true, order, p_elements, name]), "{code} to {max}");
    }
}

#[test]
fn endnim_and_nim_reach_the_next_tame_quotient_at_each_power_of_two() {
    let steps = [
        (1, 2, 1, "T_1"),
        (2, 6, 2, "T_2"),
        (4, 10, 2, "T_3"),
        (8, 18, 2, "T_4"),
        (16, 34, 2, "T_5"),
    ];
    let steps =
        steps.map(|(from, order, p, name)| json!({"from": from, "order": order, "p_elements": p, "name": name}));
    for game in ["endnim", "nim"] {
        assert_eq!(report(&format!("{game} --max 16"), 0)["growth"], json!(steps), "{game}");
    }
}

#[test]
fn endnim_taking_two_or_three_is_tame_until_nine_boxes() {
    assert_eq!(report("endnim --set take=2,3 --max 8", 0)["name"], "T_2");
    let wild = report("endnim --set take=2,3 --max 9", 0);
    assert_eq!(json!([wild["order"], wild["name"]]), json!([14, null]));
}

#[test]
fn the_text_has_the_presentation_and_both_tables() {
    let printed = run("endnim --max 7", 0).stdout;
    let lines = printed.lines().map(|line| line.split_whitespace().join(" ")).collect_vec();
    for line in [
        "order 10 (T_3)",
        "relations a^2 = 1, b^3 = b, b^2c = c, c^2 = b^2",
        "P (2) a, b^2",
        "c N 4 [4] [5,1] [4,1,1] [4,2,1]",
        "c c ac bc abc c ac b^2 ab^2 b ab",
        "b^2 P N N N P N N N N N",
    ] {
        assert!(lines.iter().any(|printed| printed == line), "no line `{line}` in\n{printed}");
    }
}

fn heaps_left(heap: u32, taken: u32) -> Vec<Vec<Position>> {
    let Some(left) = heap.checked_sub(taken) else { return Vec::new() };
    (0..=left / 2)
        .map(|part| [part, left - part].into_iter().filter(|&n| n > 0).map(|n| vec![n]).collect())
        .collect()
}

fn rows_left(row: &Position, amounts: &[u32]) -> Vec<Vec<Position>> {
    let ends = [0, row.len().saturating_sub(1)].into_iter().cartesian_product(amounts);
    ends.filter(|&(end, amount)| row.get(end) >= Some(amount))
        .map(|(end, amount)| {
            let mut left = row.clone();
            left[end] -= amount;
            left.retain(|&height| height > 0);
            vec![left]
        })
        .collect()
}

fn is_p_by_search(
    mut sum: Vec<Position>,
    moves: Moves,
    known: &mut HashMap<Vec<Position>, bool>,
) -> bool {
    sum.sort();
    if let Some(&is_p) = known.get(&sum) {
        return is_p;
    }
    let mut options = Vec::new();
    for (index, part) in sum.iter().enumerate() {
        options.extend(
            moves(part).iter().map(|left| [&sum[..index], left, &sum[index + 1..]].concat()),
        );
    }
    let is_p = !options.is_empty()
        && !options.into_iter().any(|option| is_p_by_search(option, moves, known));
    known.insert(sum, is_p);
    is_p
}

#[test]
#[ignore = "searches 2,000 sums, which takes seconds"]
fn outcomes_read_from_a_quotient_agree_with_tree_search_on_random_sums() {
    let games: [(&str, u32, Moves); 5] = [
        ("0.77 --max 14", 26, |heap| [heaps_left(heap[0], 1), heaps_left(heap[0], 2)].concat()),
        ("0.07 --max 25", 38, |heap| heaps_left(heap[0], 2)),
        ("nim --set take=1,3,4 --max 20", 40, |heap| rows_left(heap, &[1, 3, 4])),
        ("endnim --max 6", 16, |row| rows_left(row, &[1, 2, 3, 4, 5, 6])),
        ("endnim --set take=2,3 --max 10", 40, |row| rows_left(row, &[2, 3])),
    ];
    let mut rng = fastrand::Rng::with_seed(2);
    for (arguments, most_counters, moves) in games {
        let quotient = &report(arguments, 0)["largest_verified"];
        let elements = items(&quotient["elements"]);
        let (mut known, mut p_sums) = (HashMap::new(), 0);
        for _ in 0..400 {
            let (mut sum, mut product) = (Vec::new(), 0);
            for _ in 0..rng.usize(1..=8) {
                // Drawing the element first keeps the few wild positions from being drowned.
                let with_positions =
                    elements.iter().enumerate().filter(|(_, element)| element["positions"] != 0);
                let (factor, element) = rng.choice(with_positions.collect_vec()).unwrap();
                let positions =
                    items(&quotient["map"]).iter().filter(|entry| entry[1] == element["name"]);
                let position =
                    text(&rng.choice(positions.collect_vec()).unwrap()[0]).trim_matches(['[', ']']);
                let position: Position =
                    position.split(',').map(|height| height.parse().unwrap()).collect();
                if sum.iter().chain([&position]).flatten().sum::<u32>() > most_counters {
                    continue;
                }
                sum.push(position);
                product = quotient["multiplication"][product][factor].as_u64().unwrap() as usize;
            }
            let is_p = is_p_by_search(sum.clone(), moves, &mut known);
            assert_eq!(elements[product]["outcome"] == "P", is_p, "{sum:?} in {arguments}");
            p_sums += usize::from(is_p);
        }
        assert!(p_sums >= 20, "only {p_sums} sums of {arguments} were P");
    }
}

/// `ab^2` as `[1, 2, 0, ...]`.
fn exponents(word: &str) -> [u32; 26] {
    let mut exponents = [0; 26];
    for (index, letter) in word.char_indices().filter(|(_, letter)| letter.is_ascii_lowercase()) {
        let power = word[index + 1..].split(char::is_alphabetic).next().unwrap().strip_prefix('^');
        exponents[letter as usize - 'a' as usize] = power.map_or(1, |power| power.parse().unwrap());
    }
    exponents
}

#[test]
fn the_relations_alone_give_the_multiplication_table() {
    for arguments in ["0.77 --max 27", "0.123 --max 12", "0.07 --max 25"] {
        let quotient = &report(arguments, 0)["largest_verified"];
        let words = items(&quotient["elements"])
            .iter()
            .map(|element| exponents(text(&element["name"])))
            .collect_vec();
        let relations = items(&quotient["relations"])
            .iter()
            .map(|sides| [0, 1].map(|i| exponents(text(&sides[i]))));
        let relations = relations.collect_vec();
        for (x, y) in (0..words.len()).cartesian_product(0..words.len()) {
            let mut word: [u32; 26] = std::array::from_fn(|i| words[x][i] + words[y][i]);
            while let Some([left, right]) =
                relations.iter().find(|[left, _]| (0..26).all(|i| left[i] <= word[i]))
            {
                word = std::array::from_fn(|i| word[i] - left[i] + right[i]);
            }
            assert_eq!(
                word,
                words[quotient["multiplication"][x][y].as_u64().unwrap() as usize],
                "{arguments}"
            );
        }
    }
}

#[test]
fn a_search_past_the_element_limit_gives_the_largest_verified_quotient_apart() {
    let stopped = report("0.6 --max 40", 1);
    assert_eq!(
        json!([stopped["verified"], stopped["order"], stopped["p_elements"]]),
        json!([false, null, null])
    );
    assert_eq!(stopped["stopped"]["limit"], "elements");
    let reached = report(&format!("0.6 --max {}", stopped["verified_through"]), 0);
    assert_eq!(stopped["largest_verified"], reached["largest_verified"]);
}

#[test]
fn a_search_out_of_time_says_so_and_exits_3() {
    let stopped = report("0.77 --max 27 --time-limit 0s", 3);
    assert_eq!(
        json!([stopped["stopped"]["limit"], stopped["verified_through"], stopped["order"]]),
        json!(["time", 0, null])
    );
    assert!(
        run("endnim --max 9 --time-limit 0s", 3)
            .stdout
            .starts_with("NOT VERIFIED: endnim to 9 boxes")
    );
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    for (arguments, cause) in [
        ("dice --max 5", "`dice` is not an impartial game"),
        ("kayles --max 5", "unknown game `kayles`"),
        ("0.78 --max 5", "`8` is not a digit"),
        ("77 --max 5", "no point"),
        ("nim --max 0", "--max"),
        ("nim --max -3", "--max"),
        ("nim --max 5 --time-limit soon", "--time-limit"),
        ("0.77 --max 5 --set take=1", "already fixes its moves"),
        ("endnim --max 5 --set take=", "--set take=: "),
        ("nim --max 5 --set take=10001", "past the limit of 10,000"),
        ("endnim --max 5 --set take=0,1", "must be at least 1, not 0"),
        ("endnim --max 5 --set take", "KEY=VALUE"),
        ("endnim --max 5 --set max_boxes=4", "only rule"),
        ("endnim --max 5 --set take=1 --set take=2", "given 2 times"),
    ] {
        assert_eq!(run(arguments, 2).says(cause).stdout, "", "{arguments}");
    }
}
