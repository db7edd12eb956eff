//! Canonical forms against the definitions, on trees that nothing has reduced.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::*;
use crate::limits::{self, with_full_stack};

/// Plain games, each a place in a list of options.
#[derive(Default)]
struct Trees {
    options: Vec<[Vec<usize>; 2]>,
    wins: FxHashMap<(Side, Vec<usize>), bool>,
}

impl Trees {
    fn add(&mut self, options: [Vec<usize>; 2]) -> usize {
        self.options.iter().position(|known| *known == options).unwrap_or_else(|| {
            self.options.push(options);
            self.options.len() - 1
        })
    }

    fn negative(&mut self, tree: usize) -> usize {
        let [left, right] = self.options[tree].clone();
        let options = [right, left].map(|side| side.iter().map(|&x| self.negative(x)).collect());
        self.add(options)
    }

    /// Whether a player who starts in this sum gets the last move.
    fn wins(&mut self, side: Side, sum: &[usize]) -> bool {
        let key = (side, sum.to_vec());
        if let Some(&wins) = self.wins.get(&key) {
            return wins;
        }
        let wins = (0..sum.len()).any(|part| {
            self.options[sum[part]][side].clone().into_iter().any(|option| {
                let mut after = sum.to_vec();
                after[part] = option;
                !self.wins(1 - side, &after)
            })
        });
        self.wins.insert(key, wins);
        wins
    }

    /// By playing the difference.
    fn compare(&mut self, sum: &[usize], other: usize) -> Option<Ordering> {
        let difference = [sum, &[self.negative(other)]].concat();
        match [LEFT, RIGHT].map(|side| self.wins(side, &difference)) {
            [true, true] => None,
            [left, right] => Some(left.cmp(&right)),
        }
    }

    fn of(&mut self, game: &Game) -> usize {
        let options = options(game).map(|side| side.iter().map(|x| self.of(x)).collect());
        self.add(options)
    }

    fn height(&self, tree: usize) -> i64 {
        self.options[tree].iter().flatten().map(|&x| self.height(x) + 1).max().unwrap_or(0)
    }
}

fn options(game: &Game) -> Options {
    [LEFT, RIGHT].map(|side| with_store(|store| store.options(game, side)).unwrap())
}

fn game(text: &str) -> Game {
    Game::read(text).unwrap()
}

fn fault<T: std::fmt::Debug>(result: Eval<T>) -> crate::fault::Fault {
    result.unwrap_err().fault()
}

/// Trees with their values. Each has options among those before it.
fn random_games(seed: u64, trees: &mut Trees) -> Vec<(usize, Game)> {
    let mut random = fastrand::Rng::with_seed(seed);
    let starts =
        ["0", "*", "*2", "*3", "^", "v*", "^2*", "1", "-1", "2", "-3", "1/2", "-3/4", "1*"];
    // With few starts, many games are all small or tepid.
    let count = random.usize(1..6);
    let starts = random.choose_multiple(starts, count).into_iter().map(game);
    let mut games = starts.map(|start| (trees.of(&start), start)).collect_vec();
    for _ in 0..9 {
        let picks = [LEFT, RIGHT].map(|_| {
            let count = [0, 1, 1, 1, 1, 2, 2, 2, 3][random.usize(..9)];
            (0..count).map(|_| games[random.usize(..games.len())].clone()).collect_vec()
        });
        let tree = trees.add(picks.each_ref().map(|side| side.iter().map(|x| x.0).collect()));
        let [left, right] = picks.map(|side| side.into_iter().map(|x| x.1).collect());
        games.push((tree, Game::new(left, right).unwrap()));
    }
    games
}

fn for_random_games(check: impl Fn(&mut Trees, &[(usize, Game)])) {
    let cases = std::env::var("GAINSAY_CASES").map_or(60, |cases| cases.parse().unwrap());
    for seed in 0..cases {
        let mut trees = Trees::default();
        let games = random_games(seed, &mut trees);
        if seed % 3 == 0 {
            with_store(|store| store.clear_unused());
        }
        check(&mut trees, &games);
    }
}

#[test]
fn a_form_equals_its_tree_and_has_no_dominated_or_reversible_option() {
    for_random_games(|trees, games| {
        for (tree, value) in games {
            let form = trees.of(value);
            assert_eq!(trees.compare(&[*tree], form), Some(Ordering::Equal), "{value}");
            assert_eq!(*value.birthday(), Number::Small(trees.height(form)), "{value}");
            assert_eq!(game(&value.to_string()), *value);
            for (side, better) in [(LEFT, Ordering::Greater), (RIGHT, Ordering::Less)] {
                let options = trees.options[form][side].clone();
                for (place, &option) in options.iter().enumerate() {
                    assert!(
                        options[..place].iter().all(|&x| trees.compare(&[x], option).is_none())
                    );
                    for reply in trees.options[option][1 - side].clone() {
                        assert!(trees.compare(&[reply], form).is_none_or(|order| order == better));
                    }
                }
            }
        }
    });
}

#[test]
fn comparisons_sums_and_negatives_agree_with_play() {
    for_random_games(|trees, games| {
        for ((one, g), (other, h)) in games.iter().cartesian_product(games) {
            assert_eq!(g.compare(h).unwrap(), trees.compare(&[*one], *other), "{g} and {h}");
            assert_eq!(g.listing_order(h), h.listing_order(g).reverse());
            assert_eq!(g.listing_order(h).is_eq(), g == h);
        }
        for ((one, g), (other, h)) in games.iter().zip(games.iter().cycle().skip(3)) {
            let sum = g.plus(h).unwrap();
            let tree = trees.of(&sum);
            assert_eq!(trees.compare(&[*one, *other], tree), Some(Ordering::Equal), "{g} + {h}");
            assert_eq!(sum.minus(h).unwrap(), *g);
            assert_eq!(g.times(&Number::Small(-2)).unwrap().plus(g).unwrap(), g.negated().unwrap());
        }
    });
}

/// The stops of the game cooled by `t`, without a thermograph. All is counted in steps of 1/512,
/// which are fine enough for such small games.
fn cooled_stops(game: &Game, t: i64, known: &mut FxHashMap<(u32, i64), [i64; 2]>) -> [i64; 2] {
    if let Some(number) = game.as_number() {
        return [in_steps(number); 2];
    }
    if let Some(&stops) = known.get(&(game.place(), t)) {
        return stops;
    }
    let before = (t > 0).then(|| cooled_stops(game, t - 1, known));
    let stops = before.filter(|[left, right]| left == right).unwrap_or_else(|| {
        let [left, right] = options(game);
        let left = left.iter().map(|x| cooled_stops(x, t, known)[RIGHT] - t).max();
        let right = right.iter().map(|x| cooled_stops(x, t, known)[LEFT] + t).min();
        [left.unwrap(), right.unwrap()]
    });
    known.insert((game.place(), t), stops);
    stops
}

fn in_steps(number: &Number) -> i64 {
    number.times(&Number::Small(512)).unwrap().clamped().unwrap()
}

#[test]
fn stops_means_and_temperatures_agree_with_cooling_step_by_step() {
    for_random_games(|_, games| {
        let known = &mut FxHashMap::default();
        for (_, value) in games.iter().filter(|(_, value)| value.as_number().is_none()) {
            let stops = [value.left_stop(), value.right_stop()];
            assert_eq!(cooled_stops(value, 0, known), stops.map(in_steps), "{value}");
            let mut cooled = (0..).map(|t| (t, cooled_stops(value, t, known)));
            let frozen = cooled.find(|(_, [left, right])| left <= right).unwrap();
            let mean = in_steps(&value.mean_value().unwrap());
            assert_eq!(frozen, (in_steps(&value.temperature().unwrap()), [mean; 2]), "{value}");
        }
    });
}

#[test]
fn twenty_two_games_are_born_by_day_two() {
    let next = |born: Vec<Game>| {
        let sets = born.into_iter().powerset().collect_vec();
        let pairs = sets.iter().cloned().cartesian_product(sets.clone());
        pairs.map(|(left, right)| Game::new(left, right).unwrap()).unique().collect_vec()
    };
    assert_eq!(next(next(vec![Game::zero()])).len(), 22);
}

#[test]
fn every_notation_is_read_and_given_the_one_spelling() {
    for (text, spelled) in [
        ("{|}", "0"),
        ("{ 1/2 | 1 }", "3/4"),
        ("{-5|-1*}", "-1"),
        ("−0.75 ∗", "-3/4*"),
        ("{0,*|*,0}", "*2"),
        ("'-1*", "-1*"),
        ("{0|*}", "^"),
        ("{0|0,*}", "v*"),
        ("{0|^*2}", "^2*3"),
        ("^^*", "^2*"),
        ("1⇓", "1v2"),
        ("{1|{0|-1}, 0}", "{1|0,{0|-1}}"),
        ("{3||2|1}", "{3|{2|1}}"),
        ("{5|4||3|||0}", "{{{5|4}|3}|0}"),
        ("+-1", "{1|-1}"),
        ("2±1/2", "{5/2|3/2}"),
        ("+-(0,*)", "*2"),
        ("+-{2|1}", "{{2|1}|{-1|-2}}"),
    ] {
        assert_eq!(game(text).to_string(), spelled);
    }
    for text in ["", "{}", "{1}", "{1|", "{1,|}", "{3|2|1}", "1 2", "1/3", "1/0", "+2", "^v", "*^"]
    {
        assert!(!fault(Game::read(text)).is_limit(), "{text}");
    }
}

#[test]
fn sums_and_what_cgsuite_prints_are_read() {
    for (text, plain) in [
        ("+-1+-2", "{{3|1}|{-1|-3}}"),
        ("±1 ± 2", "{{3|1}|{-1|-3}}"),
        ("+-1+-2+-3+-4", "+-{10|8||6|4|||4|2||0|-2}"),
        ("3 - 2 +- 6 - 7 +- 8 + 4", "{12|0||-4|-16}"),
        ("{+-1+-2|-9}", "{3|1||-1|-3|||-9}"),
        ("+-1+2", "{3|1}"),
        ("1 + -2", "-1"),
        ("2+*", "2*"),
        ("-(1^) - {1|0}", "{-1v|-2v}"),
        ("-1^", "{-1|-1*}"),
        ("-^*", "v*"),
        ("+-1*", "{1*|-1*}"),
        ("+-(1^)", "{1^|-1v}"),
        ("+-{1,1*}", "{1,1*|-1,-1*}"),
        ("+-{|}", "*"),
        ("Tiny(1/2)", "{0||0|-1/2}"),
        ("Tiny({2|1})", "{0|||0||-1|-2}"),
        ("2Tiny(2)", "{2||2|0}"),
        ("-1/2Miny(1)", "{1/2|-1/2||-1/2}"),
        ("Miny(2)", "{2|0||0}"),
        ("{Tiny(2)|Miny(2)}", "{0||0|-2|||2|0||0}"),
        ("^<2>", "{0|v*}"),
        ("^<2>*", "{0,*|v}"),
        ("v<2>", "{^*|0}"),
        ("^[2]", "{^|*}"),
        ("^[2]*", "{0,^*|0}"),
        ("1v[3]", "{1*|{1*|1v}}"),
    ] {
        assert_eq!(game(text), game(plain), "{text}");
    }
}

#[test]
fn each_power_of_up_is_infinitely_smaller_than_the_last() {
    let mut sum = Game::zero();
    for n in 1..7 {
        let power = game(&format!("^<{n}>"));
        sum = sum.plus(&power).unwrap();
        assert_eq!(game(&format!("^[{n}]")), sum);
        let many = game(&format!("^<{}>", n + 1)).times(&Number::Small(5)).unwrap();
        assert_eq!(many.outcome().unwrap(), 'L');
        assert_eq!(power.compare(&many).unwrap(), Some(Ordering::Greater));
    }
}

#[test]
fn a_spelling_with_two_readings_is_refused() {
    for (text, cause) in [
        ("2.↑", "multiples"),
        ("{0|3. ^*}", "multiples"),
        ("2.*", "multiples"),
        ("2·↑", "multiples"),
        ("+-1^", "write `(1^)`"),
        ("2-1Tiny(1)", "write `(1Tiny(1))`"),
        ("^<0>", "from 1 up"),
        ("^[on]", "from 1 up"),
        ("⇑[2]", "expected the end"),
        ("+-{}", "expected"),
        ("^[99999999]", "limit"),
    ] {
        assert!(fault(Game::read(text)).message.contains(cause), "{text}");
    }
}

#[test]
fn large_closed_forms_are_exact() {
    let nimbers = (0..10_000).map(|star| Game::nimber(star).unwrap()).collect_vec();
    assert_eq!(Game::new(nimbers.clone(), nimbers).unwrap(), game("*10000"));
    assert_eq!(game("{0|*1000000000}"), game("^*1000000001"));
    assert_eq!(game("{0|^1000000000}"), game("^1000000001*"));
    assert_eq!(game("{99999999999999999999|}"), game("100000000000000000000"));
    let mut small = game("1");
    for _ in 0..200 {
        small = Game::new(vec![Game::zero()], vec![small]).unwrap();
    }
    assert_eq!(*small.birthday(), Number::Small(201));
    let switch = Game::new(vec![small.clone()], vec![Game::zero()]).unwrap();
    assert_eq!(switch.compare(&small).unwrap(), None);
    assert_eq!(switch.compare(&small.plus(&small).unwrap()).unwrap(), Some(Ordering::Less));
}

#[test]
fn depth_is_a_limit_and_never_overflows_the_stack() {
    let nested = |levels| format!("{}-1{}", "{0|".repeat(levels), "}".repeat(levels));
    let check = || {
        let deepest = game(&nested(limits::GAME_NESTING));
        assert_eq!(deepest.to_string(), nested(limits::GAME_NESTING));
        assert_eq!(deepest.negated().unwrap().outcome().unwrap(), 'R');
        assert_eq!(deepest.temperature().unwrap(), Number::ZERO);
        assert_eq!(deepest.plus(&game("1")).unwrap().mean_value().unwrap(), Number::ONE);
        assert!(fault(Game::new(vec![Game::zero()], vec![deepest])).is_limit());
        assert!(fault(Game::read(&nested(1_000_000))).is_limit());
        assert!(fault(Game::read(&"+-".repeat(1_000_000))).is_limit());
        assert!(fault(game("+-1").plus(&game("^1000000000"))).is_limit());
        assert!(fault(game("^9223372036854775807").plus(&game("^"))).is_limit());
    };
    with_full_stack(check).unwrap();
}

#[test]
fn work_is_a_limit() {
    assert!(fault(game("+-1").plus(&game("*1000000000000"))).message.contains("steps"));
    assert_eq!(game("+-1").plus(&game("*")).unwrap(), game("{1*|-1*}"));
}

#[test]
fn a_game_too_long_to_spell_is_named_alike_on_every_thread() {
    // Toppling dominoes: a blue one after a row of grey ones.
    let spelled = |greys: u64| {
        let mut rows = vec![game("1")];
        for length in 1..=greys {
            let nimbers = |count| (0..count).map(|star| Game::nimber(star).unwrap());
            let left = rows.iter().cloned().chain(nimbers(length + 1)).collect();
            let right = rows.iter().cloned().chain(nimbers(length)).collect();
            rows.push(Game::new(left, right).unwrap());
        }
        rows[greys as usize].to_string()
    };
    let here = [spelled(41), spelled(40)];
    assert!(here[0].starts_with("{too long to spell: ") && here[0] != here[1]);
    assert_eq!(with_full_stack(|| spelled(40)).unwrap(), here[1]);
}

#[test]
fn the_store_keeps_only_what_is_held() {
    let held = game("{3||2|1}");
    for number in 0..1_000 {
        held.plus(&game(&number.to_string())).unwrap();
    }
    with_store(|store| store.clear_unused());
    assert_eq!(with_store(|store| store.forms()), 5);
    assert_eq!(game("{3|{2|1}}"), held);
}
