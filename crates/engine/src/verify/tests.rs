//! Reads the source, to see that no plain solver leans on a fast one.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

/// All that plain code may name in this crate. `GAME` is its own game's module.
const SHARED: [&str; 18] = [
    "domain::plain",
    "domain::Settings",
    "misere::plain",
    "language",
    "exact",
    "limits",
    "GAME::limits",
    // A way to start a program.
    "smt::complaint",
    "smt::feed",
    // A default, the format of certificates, and the reader of the set that one names.
    "GAME::settings::HORIZON",
    "GAME::certificate",
    "GAME::set",
    // A game in a file has only one statement of its rules, and there is one arithmetic of games.
    "games::file::definition",
    "games::file::rules",
    "games::file::spelling::read",
    "games::file::spelling::spell",
    "games::file::words::takes_sums",
    "partizan::Game",
];

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// Each path in the code that starts at `crate` or `super`, from the root of the crate.
fn named_paths(module: &[&str], code: &str) -> Vec<String> {
    let code = code.split_whitespace().join(" ");
    let is_in_path = |c: char| c.is_alphanumeric() || "_:".contains(c);
    let mut paths = Vec::new();
    for (start, _) in code.match_indices("crate::").chain(code.match_indices("super::")) {
        if code[..start].ends_with(is_in_path) {
            continue;
        }
        let rest = code[start..].trim_start_matches(is_in_path);
        let written = &code[start..code.len() - rest.len()];
        let steps_up = written.matches("super::").count();
        let stem = match written.strip_prefix("crate::") {
            Some(stem) => stem.to_owned(),
            None => {
                let parents = module[..module.len() - steps_up].iter().copied();
                parents.chain([written.trim_start_matches("super::")]).join("::")
            }
        };
        let list = rest.strip_prefix('{').and_then(|list| list.split(';').next());
        let leaves = list.unwrap_or("").trim_end_matches(['}', ' ', ',']).split(',');
        paths.extend(leaves.map(|leaf| format!("{stem}{}", leaf.trim())));
    }
    paths
}

fn forbidden_paths(module: &[&str], code: &str) -> Vec<String> {
    let game = module[..2].join("::");
    let is_allowed = |path: &String| {
        SHARED.iter().chain(&["GAME::plain"]).any(|shared| {
            format!("{path}::").starts_with(&format!("{}::", shared.replace("GAME", &game)))
        })
    };
    named_paths(module, code).into_iter().filter(|path| !is_allowed(path)).collect()
}

#[test]
fn no_plain_solver_imports_from_a_fast_one() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut checked = 0;
    for file in files_under(&source) {
        let name = file.strip_prefix(&source).unwrap().with_extension("");
        let module = name.iter().map(|part| part.to_str().unwrap()).collect_vec();
        let is_solver = matches!(module[0], "games" | "misere" | "domain");
        if is_solver && module.contains(&"plain") && !module.contains(&"tests") {
            let text = fs::read_to_string(&file).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            assert_eq!(forbidden_paths(&module, code), [""; 0], "in {}", file.display());
            checked += 1;
        }
    }
    assert!(checked >= 10, "only {checked} plain files were found");
}

#[test]
fn an_import_from_a_fast_solver_is_seen_however_it_is_written() {
    let module = ["games", "endnim", "plain"];
    for (code, path) in [
        ("use super::solver::Tables;", "games::endnim::solver::Tables"),
        ("use super::super::heap::plain;", "games::heap::plain"),
        ("use crate::misere::{plain,\n Class};", "misere::Class"),
        ("let row = crate::games::endnim::row::Row::new(x);", "games::endnim::row::Row::new"),
    ] {
        assert_eq!(forbidden_paths(&module, code), [path]);
    }
}
