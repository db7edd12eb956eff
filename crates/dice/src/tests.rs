//! Holds the fast solver to the plain one, and both to known figures.

use dashu_ratio::RBig;
use fastrand::Rng;
use gainsay_domain::Settings;
use gainsay_domain::smt::{self, Answer};
use itertools::Itertools;

use crate::certificate::Proof;
use crate::plain::game::PlainChances;
use crate::prover::convergence;
use crate::prover::obligation;
use crate::set::{DiceSet, Die, Play};
use crate::settings::{Limits, proof_limits};
use crate::solver::Game;

impl Default for Limits {
    fn default() -> Limits {
        proof_limits(&Settings::default())
    }
}

fn random_set(random: &mut Rng, largest_face: u32, most_sides: usize) -> DiceSet {
    let die = |random: &mut Rng| {
        Die::new((0..random.usize(1..=most_sides)).map(|_| random.u32(1..=largest_face)).collect())
    };
    DiceSet::new((0..random.usize(1..=4)).map(|_| die(random)).collect()).unwrap()
}

fn both_games(set: &DiceSet, is_misere: bool) -> (Game, PlainChances) {
    let faces = set.dice().iter().map(|die| die.faces().to_vec()).collect();
    (
        Game::new(set, if is_misere { Play::Misere } else { Play::Normal }),
        PlainChances::classic(faces, is_misere),
    )
}

fn game(set: &str) -> Game {
    Game::new(&set.parse().unwrap(), Play::Normal)
}

#[test]
fn the_fast_dice_solver_agrees_with_the_plain_one_far_past_a_machine_word() {
    let mut random = Rng::with_seed(1);
    for case in 0..120 {
        let (faces, sides, piles) =
            [(3, 3, 300), (8, 6, 300), (40, 7, 200), (5, 1000, 30), (5, 2, 700)][case % 5];
        let mut set = random_set(&mut random, faces, sides);
        // Dice without repeated faces take a path of their own.
        if case % 2 == 0 {
            set = DiceSet::new(
                set.dice()
                    .iter()
                    .map(|die| Die::new(die.faces().iter().copied().dedup().collect()))
                    .collect(),
            )
            .unwrap();
        }
        let (mut fast, mut plain) = both_games(&set, random.bool());
        for pile in 1..=piles {
            let best = fast.best(pile as usize).iter().map(|&die| die as usize).collect_vec();
            assert_eq!(best, plain.best(pile), "{set} at {pile}");
            assert_eq!(
                fast.orbit.sign(pile),
                (plain.p(pile) * RBig::from(2)).cmp(&RBig::ONE) as i8,
                "{set} at {pile}"
            );
        }
        // In any order, so that values are replayed from checkpoints.
        for pile in (0..40).map(|_| random.i64(-2..=piles)) {
            assert_eq!(fast.p(pile), plain.p(pile), "{set} at {pile}");
        }
    }
}

#[test]
fn convergence_agrees_with_the_plain_rules_and_every_rule_fires() {
    let mut random = Rng::with_seed(2);
    let mut seen = Vec::new();
    for case in 0..1500 {
        let set = random_set(&mut random, if case % 50 == 0 { 24 } else { 7 }, 2 + case % 2);
        let (horizon, (mut fast, mut plain)) = (random.u32(1..70), both_games(&set, random.bool()));
        if (13..=20).contains(&set.largest_face()) {
            continue;
        }
        let convergence = convergence::decide(&fast.rack, &mut fast.orbit, horizon);
        assert_eq!(
            convergence.as_ref().map(|proof| !matches!(proof, Proof::Diverges { .. })),
            plain.converges(0..=horizon.into()),
            "{set} by {horizon}"
        );
        seen.push(convergence.as_ref().map(std::mem::discriminant));
    }
    assert_eq!(seen.into_iter().unique().count(), 5);
}

#[test]
fn the_known_sets_converge_diverge_or_stay_unknown() {
    let decide = |set| {
        let mut game = game(set);
        convergence::decide(&game.rack, &mut game.orbit, 100)
    };
    for (set, period) in [("{(1,3,5)}", 2), ("{(1,3)}", 2), ("{(1,4),(2,5)}", 3)] {
        assert!(
            matches!(decide(set), Some(Proof::Diverges { cycle, .. }) if cycle.len() == period),
            "{set}"
        );
    }
    for set in ["{(1,4),(2,5),(4,5)}", "{(2,5),(4,7)}", "{(1),(5),(1,4)}"] {
        assert_eq!(decide(set), None, "{set}");
    }
    assert!(!matches!(decide("{(1),(5),(1,4),(1,3,4)}"), None | Some(Proof::Diverges { .. })));
}

fn first_strictly_best(set: &str, die: u32, piles: usize) -> Option<usize> {
    let mut game = game(set);
    (1..=piles).find(|&pile| game.best(pile) == [die])
}

#[test]
fn a_die_can_wait_hundreds_of_piles_to_be_best() {
    assert_eq!(first_strictly_best("{(2,3),(1,2,3,4),(2,3,4,5)}", 1, 1000), Some(796));
    assert_eq!(first_strictly_best("{(1,4),(2,3,5),(3,4,5)}", 1, 1000), Some(672));
}

#[test]
fn there_is_no_false_witness_where_floats_give_one() {
    assert_eq!(first_strictly_best("{(1,3),(2,3,5),(3,4,5)}", 1, 20_000), None);
    let mut game = game("{(1,2),(1,3),(2,3)}");
    let x = (game.p(200) - RBig::ONE / RBig::from(2)).to_f64().value();
    assert_eq!(format!("{x:.2e}"), "-2.83e-24");
    assert_eq!(
        (1..=13).filter(|&pile| game.best(pile).contains(&1)).collect_vec(),
        [1, 3, 4, 7, 8, 12, 13]
    );
}

#[test]
#[ignore = "needs z3"]
fn running_out_of_steps_is_neither_an_answer_nor_an_error() {
    smt::require().unwrap();
    let set = "{(1,3),(2,3,5),(3,4,5)}".parse().unwrap();
    let problem =
        obligation::text(&set, &Proof::Induction { die: "(2,3,5)".into(), depth: 40 }).unwrap();
    for steps in [10, 1_000, 5_000, 20_000] {
        assert_eq!(smt::ask_within(steps, &problem), Ok(Answer::OutOfSteps));
    }
}
