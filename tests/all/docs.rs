//! The manual shows what the program does.
//!
//! Each page is followed from an empty folder. A `toml` or `csv` block that opens with `# NAME` is
//! saved under that name. A `console` block is run by `trycmd`, and `...` in it stands for any
//! lines. Under `console exit=N`, the first command must exit with N instead of 0.

use std::fs;
use std::path::Path;

use crate::common::{Desk, PROGRAM, shipped};
use itertools::Itertools;

const FENCE: &str = "```";
const ANY_LINES: &str = "...";

/// `trycmd` runs `NAME.md` in the folder `NAME.in`.
const CASE: &str = "page.md";
const WORKING_FOLDER: &str = "page.in";

/// Returns how many blocks it ran. They go to `trycmd` one at a time, because a page may rewrite a
/// file between two of them.
fn follow(page: &str) -> usize {
    let desk = Desk::new();
    fs::create_dir(desk.path(WORKING_FOLDER)).unwrap();
    let mut sessions = 0;
    for block in page.split(FENCE).skip(1).step_by(2) {
        let (info, body) = block.split_once('\n').unwrap();
        if let ("toml" | "csv", Some(named)) = (info, body.strip_prefix("# ")) {
            let name = named.lines().next().unwrap();
            desk.write(format!("{WORKING_FOLDER}/{name}"), body);
        } else if let Some(attribute) = info.strip_prefix("console") {
            let status = attribute.strip_prefix(" exit=").unwrap_or("0");
            desk.write(CASE, trycmd_case(body, status));
            trycmd::TestCases::new()
                .register_bin("gainsay", Path::new(PROGRAM))
                .register_bin("cat", Path::new("/bin/cat"))
                .case(desk.path(CASE))
                .run();
            sessions += 1;
        }
    }
    sessions
}

/// Adds the marks of `trycmd` that readers are spared: the status, the wildcards, and a blank line
/// for each output's last line break.
fn trycmd_case(session: &str, first_status: &str) -> String {
    let mut case = format!("{FENCE}console\n");
    for (place, step) in session.strip_prefix("$ ").unwrap().split("\n$ ").enumerate() {
        let mut lines = step.lines();
        let command = lines.next().unwrap();
        // `trycmd` would skip any other program, and pass.
        assert!(command.starts_with("gainsay ") || command.starts_with("cat "), "{command}");
        let status = if place == 0 { first_status } else { "0" };
        let progress =
            ["gainsay run", "gainsay guess"].iter().any(|long| command.starts_with(long));
        let progress = progress.then(|| ANY_LINES.to_owned());
        let output = progress.into_iter().chain(lines.map(steady)).coalesce(|line, next| {
            if line == ANY_LINES && next == ANY_LINES { Ok(line) } else { Err((line, next)) }
        });
        case += &format!("$ {command}\n? {status}\n{}\n\n", output.format("\n"));
    }
    case + FENCE + "\n"
}

/// Puts a wildcard for what depends on the clock, or on which thread is first.
fn steady(line: &str) -> String {
    match line.split_once(';') {
        Some((time, rest)) if time.starts_with("finished in") => format!("finished in [..];{rest}"),
        _ if line.contains(": found the") => ANY_LINES.to_owned(),
        // `trycmd` reads every backslash in the output as a slash, for the sake of Windows paths.
        _ => line.replace('\\', "/"),
    }
}

#[test]
fn every_page_shows_real_output() {
    let docs = fs::read_dir(shipped("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let mut sessions = 0;
    for path in pages.chain([shipped("README.md").into()]) {
        println!("following {}", path.display());
        sessions += follow(&fs::read_to_string(&path).unwrap());
    }
    assert!(sessions > 0);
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
