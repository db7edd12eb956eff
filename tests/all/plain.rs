//! `verify` and `--method single` are a check on the fast forms, so they must meet none.
//!
//! With `GAINSAY_ASSERT_PLAIN` set, a debug build panics where it would make a fast form or a batch.
#![cfg(debug_assertions)]

use crate::common::Desk;

const FILES: [(&str, &str); 6] = [
    ("dice", "domain = 'dice'\nclaim = 'len(dice) < 3'\n[bounds]\nmax_face = 3"),
    ("rows", "domain = 'endnim'\nclaim = 'row[0] < 5'\n[bounds]\nmax_boxes = 9"),
    (
        "heaps",
        "domain = 'heap'\nclaim = 'nim_value(heaps) < 3'\n[bounds]\nmax_heap = 9\n[rules]\ncode = '0.77'",
    ),
    ("listed", "domain = 'endnim'\nclaim = 'row[0] < 5'\nobjects = ['(1,2)', '(5,6)']"),
    (
        "generated",
        "domain = 'endnim'\nclaim = 'row[0] < 5'\nobjects = { each = '[[n, 7] for n in range(1, 7)]' }",
    ),
    (
        "rules",
        "claim = 'nim_value(position) < 2'\n[bounds]\nmax_size = 9\n[game]\npositions = '[size]'\n\
         size = 'position'\nmoves = '[position - k for k in [1, 2] if k <= position]'",
    ),
];

#[test]
fn verify_and_the_single_method_meet_no_fast_form() {
    for (name, text) in FILES {
        let desk = Desk::new();
        desk.write("c.toml", text);
        let run = |line: &str| {
            let mut command = desk.command(&line.split(' ').collect::<Vec<_>>());
            let output = command.env("GAINSAY_ASSERT_PLAIN", "1").output().unwrap();
            let said =
                String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).to_string();
            (output.status.code(), said)
        };
        for (line, code) in [("run c.toml --method single --out one", 1), ("verify one", 0)] {
            let (found, said) = run(line);
            assert!(found == Some(code) && !said.contains("was asked for"), "{name}: {said}");
        }
        let (_, said) = run("run c.toml --out many");
        assert!(said.contains("a fast form was asked for"), "{name}: {said}");
    }
}
