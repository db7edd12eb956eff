use super::*;
use crate::prover::obligation;

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/certificates-1");

fn fixture_lines() -> Vec<String> {
    let text = fs::read_to_string(Path::new(FIXTURE).join(gainsay_domain::certificate::FILE_NAME))
        .unwrap();
    text.lines().map(String::from).collect()
}

fn fixture(kind: &str) -> DiceCertificate {
    let line = fixture_lines()
        .into_iter()
        .find(|line| line.contains(&format!("\"kind\":\"{kind}\"")))
        .unwrap();
    DiceCertificate::from_line(&line).unwrap()
}

fn edited(kind: &str, from: &str, to: &str) -> DiceCertificate {
    let line = fixture(kind).sealed().line().to_owned();
    assert!(line.contains(from), "{line} lacks {from}");
    DiceCertificate::from_line(&line.replacen(from, to, 1)).unwrap()
}

fn stored_file(kind: &str) -> String {
    fs::read_to_string(Path::new(FIXTURE).join(fixture(kind).smt_name().unwrap())).unwrap()
}

/// Files `text` under the name that the certificate expects, so that the name gives nothing away.
fn check_with(
    certificate: &DiceCertificate,
    text: &str,
    solver: Option<&str>,
) -> Result<Checked, String> {
    let folder = tempfile::tempdir().unwrap();
    if let Some(name) = certificate.smt_name() {
        fs::write(folder.path().join(name), text).unwrap();
    }
    check(certificate, folder.path(), solver)
}

/// As a careful forger would: with the file that the prover writes for the damaged certificate.
fn check_rewritten(certificate: &DiceCertificate, solver: Option<&str>) -> Result<Checked, String> {
    check_with(certificate, &obligation::of(certificate).unwrap_or_default(), solver)
}

#[track_caller]
fn assert_rejected(outcome: Result<Checked, String>, cause: &str) {
    assert!(
        outcome.as_ref().is_err_and(|why| why.contains(cause)),
        "{outcome:?} is not about {cause:?}"
    );
}

const WITH_FILES: [&str; 3] = ["induction", "invariant", "convergence_invariant"];

#[test]
fn stored_certificates_of_every_kind_open_and_say_what_was_not_rechecked() {
    let outcomes = fixture_lines().into_iter().map(|line| {
        let certificate = DiceCertificate::from_line(&line).unwrap();
        assert_eq!(certificate.sealed().line().to_owned(), line);
        check(&certificate, Path::new(FIXTURE), None).unwrap()
    });
    assert_eq!(
        outcomes.collect_vec(),
        [&[Checked::Wholly; 5][..], &[Checked::ExceptBySolver; 3]].concat()
    );
}

#[test]
fn the_files_written_today_state_what_the_checker_expects() {
    for kind in WITH_FILES {
        assert_eq!(check_rewritten(&fixture(kind), None), Ok(Checked::ExceptBySolver));
    }
}

#[test]
fn a_cycle_may_begin_anywhere() {
    assert_eq!(check_rewritten(&edited("diverges", "++-", "+-+"), None), Ok(Checked::Wholly));
}

#[test]
fn a_damaged_certificate_of_each_kind_is_rejected() {
    for (kind, from, to, cause) in [
        ("diverges", "++-", "+--", "lead to the cycle"),
        ("diverges", "++-", "++-++-", "lead to the cycle"),
        ("diverges", "++-", "", "lead to the cycle"),
        ("diverges", "(1,4),(2,5)", "(1,2),(2,3)", "die out"),
        ("signs_die", "(1,2),(2,3)", "(1,3)", "never goes blank"),
        ("signs_die", "(2,3)", "(2,30)", "too many windows"),
        ("signs_die", "(2,3)", "(0,3)", "at least 1"),
        ("zero_window", "\"pile\":8", "\"pile\":7", "not zero"),
        ("zero_window", "\"pile\":8", "\"pile\":4000000000", "past the limit"),
        ("shrinking_window", "\"pile\":5", "\"pile\":6", "smaller multiple"),
        ("shrinking_window", "\"pile\":5", "\"pile\":1", "smaller multiple"),
        ("strictly_best", "796", "795", "not strictly best"),
        ("strictly_best", "796", "0", "not strictly best"),
        ("strictly_best", "normal", "misere", "not strictly best"),
        ("strictly_best", "\"die\":\"(1,2,3,4)", "\"die\":\"(1,2)", "no die of"),
        ("induction", "\"die\":\"(1,3)", "\"die\":\"(2,3)", "base case"),
        ("invariant", "\"die\":\"(1,5)", "\"die\":\"(2,5)", "base case"),
        ("invariant", "\"pile\":3", "\"pile\":2", "base case"),
        ("invariant", "\"next\":[1]", "\"next\":[9]", "not listed"),
        ("invariant", "\"facets\":[\"", "\"facets\":[\"1 ", "not 5 integers"),
        ("convergence_invariant", "\"pile\":8", "\"pile\":7", "base case"),
    ] {
        assert_rejected(check_rewritten(&edited(kind, from, to), None), cause);
    }
}

#[test]
fn a_window_that_repeats_without_shrinking_proves_nothing() {
    let proof = Proof::ShrinkingWindow { earlier: 0, pile: 2 };
    assert_rejected(
        check_rewritten(
            &DiceCertificate::new(&"{(1)}".parse().unwrap(), Play::Normal, proof),
            None,
        ),
        "smaller",
    );
}

#[test]
fn a_changed_certificate_no_longer_fits_its_file() {
    for (kind, from, to) in [
        ("induction", "\"depth\":3", "\"depth\":4"),
        ("induction", "\"depth\":3", "\"depth\":2"),
        ("induction", "(2,3)}", "(2,3),(1,2,3)}"),
        ("invariant", "\"next\":[1]", "\"next\":[0,1]"),
        ("invariant", "\"facets\":[", "\"facets\":[\"0 0 0 0 0\","),
        ("convergence_invariant", "(3,5)}", "(3,5),(1,3)}"),
    ] {
        assert_rejected(
            check_with(&edited(kind, from, to), &stored_file(kind), None),
            "does not state",
        );
    }
    let about = |die: &str| {
        let set = "{(1,2),(1,3),(2,3),(1,2,3)}".parse().unwrap();
        DiceCertificate::new(&set, Play::Normal, Proof::Induction { die: die.into(), depth: 3 })
    };
    assert_rejected(
        check_with(&about("(1,3)"), &obligation::of(&about("(1,2,3)")).unwrap(), None),
        "does not state",
    );
}

#[test]
fn a_file_that_asks_anything_else_is_rejected() {
    for kind in WITH_FILES {
        let (certificate, text) = (fixture(kind), stored_file(kind));
        let before_the_check =
            |command: &str| text.replacen("(check-sat)", &format!("{command}(check-sat)"), 1);
        for (forged, cause) in [
            ("(set-logic QF_LRA)(assert false)(check-sat)".into(), "does not state"),
            (before_the_check("(assert false)"), "does not state"),
            (before_the_check("(assert (> x1 x1))"), "does not state"),
            (text.replacen("(/ (- 1) 2)", "(/ (- 1) 3)", 1), "does not state"),
            (text.replacen("(>= x", "(> x", 1), "does not state"),
            (before_the_check("(echo \"unsat\")(exit)"), "not one that"),
            (before_the_check("(declare-fun x01 () Real)"), "not one that"),
            (before_the_check("(define-fun true () Bool false)"), "not one that"),
            (before_the_check("(assert (= x1 (/ 1 0)))"), "not one that"),
            (before_the_check(";\r(assert false)\n"), "unexpected character"),
            (text[..text.len() - 3].into(), "brackets"),
            ("(".repeat(100_000), "nested"),
            (String::new(), "not a whole problem"),
        ] {
            assert_rejected(check_with(&certificate, &forged, None), cause);
        }
        assert_rejected(check(&certificate, Path::new("/nonexistent"), None), "cannot read");
    }
    let text = stored_file("invariant");
    assert_rejected(
        check_with(&fixture("invariant"), text.split_once("(reset)").unwrap().1, None),
        "does not state",
    );
}

#[test]
#[cfg(unix)]
fn a_solver_that_is_absent_or_silent_accepts_nothing() {
    let run = |solver| check(&fixture("induction"), Path::new(FIXTURE), Some(solver));
    assert_rejected(run("/nonexistent/z3"), "cannot run");
    assert_rejected(run("true"), "did not answer unsat");
}

#[test]
#[ignore = "needs z3"]
fn both_solvers_accept_the_stored_certificates() {
    for (kind, solver) in WITH_FILES.into_iter().cartesian_product(["z3", "cvc5"]) {
        assert_eq!(check(&fixture(kind), Path::new(FIXTURE), Some(solver)), Ok(Checked::Wholly));
    }
}

#[test]
#[ignore = "needs z3"]
fn a_false_step_in_a_faithful_file_is_caught_by_the_solver() {
    let everything = vec![Region { facets: Vec::new(), next: vec![0] }];
    let Proof::Invariant { pile, cones, .. } = fixture("invariant").proof else {
        panic!("not an invariant")
    };
    let about = |set: &str, proof| DiceCertificate::new(&set.parse().unwrap(), Play::Normal, proof);
    let late = "{(2,3),(1,2,3,4),(2,3,4,5)}";
    let forgeries = [
        edited("induction", "\"depth\":3", "\"depth\":2"),
        edited("invariant", "\"next\":[1]", "\"next\":[2]"),
        edited("convergence_invariant", "\"next\":[0]", "\"next\":[]"),
        about(late, Proof::Induction { die: "(1,2,3,4)".into(), depth: 8 }),
        about(
            late,
            Proof::Invariant { die: "(1,2,3,4)".into(), pile: 9, cones: everything.clone() },
        ),
        about("{(1,3)}", Proof::ConvergenceInvariant { pile: 0, cones: everything }),
        // A true invariant, of a set that diverges.
        about("{(1,4),(2,5)}", Proof::ConvergenceInvariant { pile, cones }),
    ];
    for (forged, solver) in forgeries.iter().cartesian_product(["z3", "cvc5"]) {
        assert_eq!(check_rewritten(forged, None), Ok(Checked::ExceptBySolver));
        assert_rejected(check_rewritten(forged, Some(solver)), "did not answer unsat");
    }
}
