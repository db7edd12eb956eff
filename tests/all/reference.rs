//! Conjecture files that between them use the whole language, against the CSVs that an independent
//! implementation in Python, `tests/reference/sweep.py`, wrote for them with `--keep 40`.

use crate::common::{Desk, shipped};

#[test]
fn every_method_gives_the_csvs_of_the_reference() {
    let (desk, expected) = (Desk::new(), shipped("tests/fixtures/reference/expected"));
    for method in ["auto", "bulk", "single"] {
        let files = shipped("tests/fixtures/reference/conjectures");
        desk.run(&["run", &files, "--keep", "40", "--method", method, "--out", method]).exits(0);
        assert_eq!(
            desk.csvs(method).keys().collect::<Vec<_>>(),
            desk.csvs(&expected).keys().collect::<Vec<_>>()
        );
        for name in desk.csvs(&expected).keys() {
            let (own, theirs) =
                (desk.rows(format!("{method}/{name}")), desk.rows(format!("{expected}/{name}")));
            assert_eq!(own.len(), theirs.len(), "{name}");
            for (own, theirs) in own.iter().zip(&theirs) {
                // The reference has fewer columns in its summary, and gives a witness only in the
                // plainest cases.
                for (column, value) in theirs
                    .iter()
                    .filter(|(column, value)| *column != "witness" || !value.is_empty())
                {
                    assert_eq!(own[column], *value, "{column} in {name}, by {method}");
                }
            }
        }
    }
}
