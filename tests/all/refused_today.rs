//! Runs that an earlier release stored, whose files would now be refused for a trap.

use crate::common::{Desk, shipped};

#[test]
fn they_come_back_with_resume_and_verify() {
    for (fixture, name) in [("one-sided-tally-1", "mirror-tally"), ("unmeant-chain-1", "chain")] {
        let desk = Desk::new();
        desk.copy(shipped(&format!("tests/fixtures/{fixture}")), "results");
        let stored = desk.csvs("results");
        let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
        let record = json(&desk.read(format!("results/{name}/run.json")));
        let id = json(&desk.line("status --all --json").exits(0).stdout)[0]["id"].clone();
        let file = format!("{name}.toml");
        desk.write(&file, record["text"].as_str().unwrap()).run(&["check", &file]).exits(2);

        desk.write(&file, "domain = 'endnim'\nclaim = 'true'\nbounds.max_boxes = 2");
        desk.run(&["run", &file]).exits(0);
        assert_ne!(desk.csvs("results"), stored);
        desk.run(&["resume", id.as_str().unwrap()]).exits(0);
        assert_eq!(desk.csvs("results"), stored);
        desk.line("verify results").exits(0).prints("agrees");
    }
}
