use std::fs;

use gainsay_domain::plain::Checked;

use super::*;
use crate::certificate::DiceCertificate;
use crate::plain::certificates::check;
use crate::plain::game::PlainChances;

fn pair(set: &str, die: &[u32]) -> (DiceSet, Die) {
    (set.parse().unwrap(), Die::new(die.to_vec()))
}

fn assert_accepted(set: &DiceSet, play: Play, proof: Proof, solver: &str) {
    let (certificate, folder) =
        (DiceCertificate::new(set, play, proof), tempfile::tempdir().unwrap());
    if let Some((name, text)) =
        certificate.smt_name().zip(super::super::obligation::of(&certificate))
    {
        fs::write(folder.path().join(name), text).unwrap();
    }
    assert_eq!(check(&certificate, folder.path(), Some(solver)), Ok(Checked::Wholly), "{set}");
}

fn random_set(rng: &mut fastrand::Rng) -> DiceSet {
    let dice = (0..rng.usize(2..=4))
        .map(|_| Die::new((0..rng.usize(2..=4)).map(|_| rng.u32(1..=5)).collect()));
    DiceSet::new(dice.collect()).unwrap()
}

#[test]
fn hopeless_and_oversized_questions_are_unknown_without_a_solver() {
    let limits = Limits { horizon: 0, proof_depth: u32::MAX, invariant_depth: u32::MAX };
    for (set, die) in
        [pair("{(1,2)}", &[1, 2]), pair("{(1,2),(2,3)}", &[2, 3]), pair("{(1,2),(2,3)}", &[7])]
    {
        assert_eq!(prove_never_strictly_best(&set, &die, Play::Normal, limits), Ok(None));
    }
    let huge =
        DiceSet::new((1..=30).map(|first| Die::new((first..=1000).collect())).collect()).unwrap();
    assert_eq!(prove_never_strictly_best(&huge, &huge.dice()[5], Play::Normal, limits), Ok(None));
    assert_eq!(prove_convergence(&huge, Play::Normal, limits), Ok(None));
}

#[test]
fn a_set_that_diverges_has_no_invariant_for_convergence() {
    for set in ["{(1,3)}", "{(1,3,5)}", "{(1,4),(2,5)}", "{(1)}"] {
        assert_eq!(
            prove_convergence(&set.parse().unwrap(), Play::Normal, Limits::default()),
            Ok(None),
            "{set}"
        );
    }
}

#[test]
#[ignore = "needs z3"]
fn theorems_1_and_2_follow_at_depth_3_and_cvc5_agrees() {
    for (set, die) in
        [pair("{(1,2),(1,3),(2,3)}", &[1, 3]), pair("{(1,2),(2,3),(1,2,3)}", &[1, 2, 3])]
    {
        let proof = prove_never_strictly_best(&set, &die, Play::Normal, Limits::default())
            .unwrap()
            .unwrap();
        assert_eq!(proof, Proof::Induction { die: die.to_string(), depth: 3 });
        assert_accepted(&set, Play::Normal, proof, "cvc5");
        let too_shallow = Limits { horizon: 100, proof_depth: 2, invariant_depth: 0 };
        assert_eq!(prove_never_strictly_best(&set, &die, Play::Normal, too_shallow), Ok(None));
    }
}

#[test]
#[ignore = "needs z3"]
fn induction_goes_deeper_when_invariants_are_off() {
    let (set, die) = pair("{(1,2),(4,5),(1,5)}", &[1, 5]);
    let limits = Limits { invariant_depth: 0, ..Limits::default() };
    let proof = prove_never_strictly_best(&set, &die, Play::Normal, limits).unwrap().unwrap();
    assert!(matches!(proof, Proof::Induction { depth, .. } if depth > SHALLOW), "{proof:?}");
    assert_accepted(&set, Play::Normal, proof, "z3");
}

#[test]
#[ignore = "needs z3"]
fn the_two_sets_that_the_sign_rules_leave_open_converge_and_cvc5_agrees() {
    for set in ["{(1,4),(2,5),(4,5)}", "{(2,5),(4,7)}"] {
        let set = set.parse().unwrap();
        let proof = prove_convergence(&set, Play::Normal, Limits::default()).unwrap().unwrap();
        assert_accepted(&set, Play::Normal, proof, "cvc5");
    }
}

#[test]
#[ignore = "needs z3"]
fn a_die_with_a_late_witness_is_proved_idle_at_no_horizon() {
    let late = [
        pair("{(2,3),(1,2,3,4),(2,3,4,5)}", &[1, 2, 3, 4]),
        pair("{(1,4),(2,3,5),(3,4,5)}", &[2, 3, 5]),
    ];
    for ((set, die), horizon) in late.iter().cartesian_product([0, 100, 671, 795]) {
        let limits = Limits { horizon, ..Limits::default() };
        assert_eq!(
            prove_never_strictly_best(set, die, Play::Normal, limits),
            Ok(None),
            "{set} at {horizon}"
        );
    }
}

#[test]
#[ignore = "needs z3"]
fn proofs_hold_against_long_exact_runs() {
    let mut rng = fastrand::Rng::with_seed(5);
    let (mut inductions, mut invariants) = (0, 0);
    for _ in 0..150 {
        let (set, play) =
            (random_set(&mut rng), if rng.bool() { Play::Normal } else { Play::Misere });
        let limits = Limits { horizon: 0, proof_depth: rng.u32(0..=6), invariant_depth: 24 };
        for (place, die) in set.dice().iter().enumerate() {
            let Some(proof) = prove_never_strictly_best(&set, die, play, limits).unwrap() else {
                continue;
            };
            *(if matches!(proof, Proof::Induction { .. }) {
                &mut inductions
            } else {
                &mut invariants
            }) += 1;
            let mut game = Game::new(&set, play);
            assert_eq!(
                (1..=10_000).find(|&pile| game.best(pile) == [place as u32]),
                None,
                "{die} in {set}"
            );
            assert_accepted(&set, play, proof, "z3");
        }
    }
    assert!(
        inductions >= 3 && invariants >= 3,
        "{inductions} inductions and {invariants} invariants"
    );
}

#[test]
#[ignore = "needs z3"]
fn invariants_for_convergence_never_contradict_the_sign_rules() {
    let (mut proved, mut diverging) = (0, 0);
    let pairs = (1..=5).powerset().filter(|faces| (1..=2).contains(&faces.len())).combinations(2);
    for (dice, play) in pairs.cartesian_product([Play::Normal, Play::Misere]) {
        let set = DiceSet::new(dice.iter().cloned().map(Die::new).collect()).unwrap();
        let limits = Limits { invariant_depth: 12, ..Limits::default() };
        let proof = prove_convergence(&set, play, limits).unwrap();
        let diverges =
            PlainChances::classic(dice, play == Play::Misere).converges(0..=200) == Some(false);
        assert!(!(diverges && proof.is_some()), "{set}");
        proved += usize::from(proof.is_some());
        diverging += usize::from(diverges);
    }
    assert!(proved >= 10 && diverging >= 10, "{proved} proved and {diverging} diverging");
}
