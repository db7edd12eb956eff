//! The layers of the code, as far as the compiler does not keep them.

mod source;

use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::path::Path;

use itertools::Itertools;
use source::{ItemPath, Source};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const NONE: [&str; 0] = [];

/// A crate may depend on those of the layers before its own, and so may its tests.
const LAYERS: [&[&str]; 4] =
    [&["math"], &["language"], &["domain"], &["dice", "continuous", "endnim", "rules", "engine"]];

const TYPED_PROGRAM: &str = "language::program";
const PLAIN_BACK_END: &str = "language::plain";
const FAST_BACK_ENDS: [&str; 2] = ["language::fast", "language::batch"];

/// All that a plain solver may name beside its own modules, but for the fast back ends.
const OPEN_TO_PLAIN_SOLVERS: &[&str] = &[
    "math::exact",
    "math::fault",
    "math::limits",
    "math::order",
    "math::real",
    "math::work",
    "language",
    "domain::plain",
    "domain::claim::Claim",
    "domain::proof",
    "domain::impartial::plain",
    "domain::settings::Settings",
    "dice::limits",
    "continuous::limits",
    // A way to start a program.
    "domain::smt::complaint",
    "domain::smt::feed",
    // A default, the format of certificates, and the reader of the set that one names.
    "dice::settings::HORIZON",
    "dice::certificate",
    "dice::set",
    // The format of a proof by a period, and the translation of its claim.
    "rules::heap::finite",
    // A game in a file has only one statement of its rules, and there is one arithmetic of games.
    "rules::file::definition",
    "rules::file::rules",
    "rules::file::spelling::read",
    "rules::file::spelling::spell",
    "rules::file::words::takes_sums",
    "math::partizan::Game",
    // What a step of induction says, and the ways to decide it that use no automata.
    "rules::file::induction",
    "math::logic::Formula",
    "math::logic::Undecided",
    "math::logic::Var",
    "math::logic::formula",
    "math::logic::mona",
    "math::logic::plain",
];

fn project() -> Source {
    Source::of_project(Path::new(ROOT))
}

/// A project of these modules, each given by its path and its code.
fn made_up(modules: &[(&str, &str)]) -> Source {
    let code: BTreeMap<_, _> = modules.iter().copied().collect();
    let crates = code.keys().filter(|path| !path.contains("::")).map(|name| name.to_string());
    Source::read(crates, |module| code.get(&*module.join("::")).unwrap_or(&"").to_string())
}

fn upward_dependencies(name: &str, manifest: &str) -> Vec<String> {
    let layer = |name: &str| LAYERS.iter().position(|layer| layer.contains(&name));
    let own = layer(name).unwrap_or_else(|| panic!("give the crate {name} a layer"));
    let words = manifest.split(|c: char| !c.is_alphanumeric() && c != '-');
    let others = words.filter_map(|word| word.strip_prefix("gainsay-"));
    let is_upward = |other: &&str| *other != name && layer(other).is_none_or(|other| other >= own);
    others.filter(is_upward).map(String::from).collect()
}

#[test]
fn a_crate_depends_only_on_lower_layers() {
    for entry in fs::read_dir(Path::new(ROOT).join("crates")).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        let manifest = fs::read_to_string(entry.path().join("Cargo.toml")).unwrap();
        assert_eq!(upward_dependencies(&name, &manifest), NONE, "of {name}");
    }
}

#[test]
fn a_dependency_on_the_same_or_a_higher_layer_is_seen() {
    let manifest = "[dependencies]\ngainsay-math.workspace = true\n\
        [dev-dependencies]\ngainsay-dice = { path = '../dice' }";
    for name in ["domain", "endnim", "engine"] {
        assert_eq!(upward_dependencies(name, manifest), ["dice"]);
    }
}

/// For each top-level module, the others of its crate that it imports, each with one such import.
struct Imports(BTreeMap<String, BTreeMap<String, String>>);

impl Imports {
    fn of(source: &Source) -> Imports {
        // What is in no module is in `lib.rs`.
        let top = |path: &ItemPath| match path.get(..2) {
            Some(top) if source.0.contains_key(top) => top.join("::"),
            _ => path[0].clone(),
        };
        let mut imports = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (module, named) in &source.0 {
            let from = top(module);
            if module.len() == 2 {
                let declaration = format!("{} holds {from}", module[0]);
                imports.entry(module[0].clone()).or_default().insert(from.clone(), declaration);
            }
            let others = named.iter().filter(|path| path[0] == module[0] && top(path) != from);
            let told = |path: &ItemPath| format!("{} names {}", module.join("::"), path.join("::"));
            imports.entry(from.clone()).or_default().extend(others.map(|to| (top(to), told(to))));
        }
        Imports(imports)
    }

    /// A shortest chain of imports that leads from one module to another, or back to itself.
    fn chain(&self, from: &str, to: &str) -> Option<Vec<&str>> {
        assert!(self.0.contains_key(from) && self.0.contains_key(to), "no {from}, or no {to}");
        let mut seen = vec![from];
        let mut chains = VecDeque::from([(from, Vec::new())]);
        while let Some((last, chain)) = chains.pop_front() {
            for (next, import) in &self.0[last] {
                let longer = [&chain[..], &[import.as_str()]].concat();
                if next == to {
                    return Some(longer);
                } else if !seen.contains(&next.as_str()) {
                    seen.push(next);
                    chains.push_back((next, longer));
                }
            }
        }
        None
    }

    fn circles(&self) -> Vec<String> {
        let circles = self.0.keys().filter_map(|module| self.chain(module, module));
        circles.map(|circle| circle.iter().sorted().join(", ")).unique().collect()
    }
}

#[test]
fn no_circle_of_imports_joins_two_modules() {
    let circles = Imports::of(&project()).circles();
    assert!(circles.is_empty(), "\n{}", circles.join("\n"));
}

#[test]
fn a_circle_is_seen_however_it_is_written() {
    let circles = |code: &str| {
        let lib = "mod a; mod b; mod c; pub use a::{A as Renamed}; pub struct Own;";
        let (a, b) = ("use crate::b::B;", "mod inner;");
        let modules = [("x", lib), ("x::a", a), ("x::b", b), ("x::b::inner", code)];
        Imports::of(&made_up(&modules)).circles()
    };
    for code in [
        "use crate::a::A;",
        "use super::super::{c::{C, D}, a::{self}};",
        "use crate::Renamed;",
        "use crate::Own;",
        "use crate::*;",
        "mod deeper { use super::super::super::a; }",
        "fn f<'a>(x: &'a u8) { g('\"', '\\'', \"\\\"//\", r#\"\"\"#, crate::a::h::<u8>(x)) }",
        "#[cfg(test)] fn f() {} use crate::a;",
    ] {
        assert_ne!(circles(code), NONE, "{code}");
    }
    for code in [
        "pub(crate) use crate::c::C; use super::B;",
        "// crate::a\nconst A: &str = \"crate::a\";",
        "#[cfg(test)] mod tests { fn f() {} use crate::a; }",
    ] {
        assert_eq!(circles(code), NONE, "{code}");
    }
}

fn imported_back_ends(source: &Source) -> Vec<String> {
    let imports = Imports::of(source);
    let pairs = [TYPED_PROGRAM, PLAIN_BACK_END].into_iter().cartesian_product(FAST_BACK_ENDS);
    let pairs = pairs.chain([(TYPED_PROGRAM, PLAIN_BACK_END)]);
    let chains = pairs.filter_map(|(module, back_end)| imports.chain(module, back_end));
    chains.map(|chain| chain.join(", ")).collect()
}

#[test]
fn the_typed_program_imports_no_back_end_and_the_plain_one_no_fast_one() {
    assert_eq!(imported_back_ends(&project()), NONE);
}

#[test]
fn a_back_end_that_is_imported_through_another_module_is_seen() {
    let source = made_up(&[
        ("language", "mod batch; mod fast; mod plain; mod program; mod types;"),
        ("language::plain", "use crate::batch::Batch;"),
        ("language::program", "use crate::types::Type;"),
        ("language::types", "use crate::fast::Form;"),
    ]);
    let chain = "language::program names language::types::Type, \
        language::types names language::fast::Form";
    assert_eq!(
        imported_back_ends(&source),
        [chain, "language::plain names language::batch::Batch"]
    );
}

/// What the plain solvers name and may not, and how many files they have.
fn borrowings(source: &Source) -> (Vec<String>, usize) {
    let (mut borrowed, mut files) = (Vec::new(), 0);
    for (module, named) in source.0.iter().filter(|(module, _)| module[0] != "language") {
        let Some(place) = module.iter().position(|name| name == "plain") else { continue };
        files += 1;
        for path in named.iter().filter(|path| !path.starts_with(&module[..=place])) {
            let path = path.join("::");
            let holds_it = |outer: &&str| format!("{path}::").starts_with(&format!("{outer}::"));
            if !OPEN_TO_PLAIN_SOLVERS.iter().any(holds_it) || FAST_BACK_ENDS.iter().any(holds_it) {
                borrowed.push(format!("{} names {path}", module.join("::")));
            }
        }
    }
    (borrowed, files)
}

#[test]
fn no_plain_solver_imports_from_a_fast_one() {
    let (borrowed, files) = borrowings(&project());
    assert_eq!(borrowed, NONE);
    assert!(files >= 10, "only {files} plain files were found");
}

#[test]
fn an_import_from_a_fast_solver_is_seen_however_it_is_written() {
    for (code, path) in [
        ("use super::solver::Tables;", "endnim::solver::Tables"),
        ("use gainsay_rules::heap::plain;", "rules::heap::plain"),
        ("use gainsay_math::{exact,\n misere::Class};", "math::misere::Class"),
        ("use gainsay_language::Batch;", "language::batch::Batch"),
        ("let row = crate::row::Row::new(x);", "endnim::row::Row::new"),
    ] {
        let language = ("language", "mod batch; pub use batch::Batch;");
        let source = made_up(&[language, ("endnim", "mod plain;"), ("endnim::plain", code)]);
        assert_eq!(borrowings(&source).0, [format!("endnim::plain names {path}")]);
    }
}
