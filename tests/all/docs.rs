//! The manual shows what the program does.
//!
//! Each page is followed from an empty folder. A `toml` or `csv` block that opens with `# NAME` is
//! saved under that name. The commands of a `console` block are run by the shell, and `...` in it
//! stands for any lines. Under `console exit=N`, the first command must exit with N instead of 0.

use std::fs;
use std::path::Path;
use std::process::Command;

use itertools::Itertools;

use crate::common::{Desk, PROGRAM, Ran, shipped};

const TUTORIAL: &str = "docs/tutorial.md";
const FENCE: &str = "```";
const ANY_LINES: &str = "...";

/// Returns how many commands it ran.
fn follow(page: &str) -> usize {
    let desk = Desk::new();
    let mut commands = 0;
    for block in page.split(FENCE).skip(1).step_by(2) {
        let (info, body) = block.split_once('\n').unwrap();
        if let ("toml" | "csv", Some(named)) = (info, body.strip_prefix("# ")) {
            desk.write(named.lines().next().unwrap(), body);
        } else if let Some(attribute) = info.strip_prefix("console") {
            let mut status = attribute.strip_prefix(" exit=").unwrap_or("0").parse().unwrap();
            for step in body.strip_prefix("$ ").unwrap().split("\n$ ") {
                check(&desk, step, std::mem::take(&mut status));
                commands += 1;
            }
        }
    }
    commands
}

/// A step is a command and the lines that it prints.
fn check(desk: &Desk, step: &str, status: i32) {
    let mut lines = step.lines();
    let command = lines.next().unwrap();
    assert!(command.starts_with("gainsay ") || command.starts_with("cat "), "{command}");
    println!("$ {command}");
    let script = format!("exec 2>&1; gainsay() {{ \"$PROGRAM\" \"$@\"; }}; {command}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script]).env("PROGRAM", PROGRAM).current_dir(desk.path(""));
    let printed = Ran::from(shell.output().unwrap()).exits(status).stdout;

    let is_long = ["gainsay run", "gainsay guess", "gainsay prove"]
        .iter()
        .any(|long| command.starts_with(long));
    let progress = is_long.then(|| ANY_LINES.to_owned());
    let shown = progress.into_iter().chain(lines.map(steady));
    let shown = shown.dedup_by(|line, next| line == ANY_LINES && next == ANY_LINES);
    let shown: String = shown.map(|line| line + "\n").collect();
    snapbox::Assert::new().normalize_paths(false).eq(printed, shown);
}

/// Puts a wildcard for what depends on the clock, or on which thread is first.
fn steady(line: &str) -> String {
    if line.contains(": found the") {
        return ANY_LINES.to_owned();
    }
    // On a slow machine `guess` stops at a smaller size.
    let mut parts = line.split("; ").map(|part| {
        let timed = ["finished in", "holds within"].iter().find(|start| part.starts_with(**start));
        timed.map_or(part.to_owned(), |start| format!("{start} [..]"))
    });
    parts.join("; ")
}

fn follow_file(path: &Path) -> usize {
    println!("following {}", path.display());
    follow(&fs::read_to_string(path).unwrap())
}

#[test]
#[ignore = "guesses at the usual effort"]
fn the_tutorial_shows_real_output() {
    assert!(follow_file(shipped(TUTORIAL).as_ref()) > 0);
}

#[test]
fn every_other_page_shows_real_output() {
    let docs = fs::read_dir(shipped("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let pages = pages.filter(|path| !path.ends_with(TUTORIAL)).chain([shipped("README.md").into()]);
    assert!(pages.map(|path| follow_file(&path)).sum::<usize>() > 0);
}

#[test]
fn the_page_of_words_is_current() {
    let words = Desk::new().line("words --markdown").exits(0).stdout;
    assert_eq!(
        fs::read_to_string(shipped("docs/words.md")).unwrap(),
        words,
        "write it anew: see docs/contributing.md"
    );
}

#[test]
fn a_changed_missing_or_extra_line_or_a_wrong_status_is_noticed() {
    let is_true = |attribute: &str, shown: &str| {
        let page = format!("```csv\n# a\nb\n```\n```console{attribute}\n$ cat a\n{shown}```\n");
        std::panic::catch_unwind(|| follow(&page)).is_ok()
    };
    assert!(is_true("", "# a\nb\n"));
    assert!(is_true("", "...\nb\n"));
    assert!(!is_true(" exit=1", "# a\nb\n"));
    for shown in ["# a\nx\n", "# a\n", "# a\nb\nc\n"] {
        assert!(!is_true("", shown), "{shown}");
    }
}
