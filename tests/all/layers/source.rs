//! Reads which items each file of the project names. Comments, texts and tests are passed over.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

/// From the name of a crate down, such as `["dice", "solver", "Rack"]`. The program is `gainsay`.
pub type ItemPath = Vec<String>;

/// What each module that has a file names, with whatever a `lib.rs` imports traced to its home.
pub struct Source(pub BTreeMap<ItemPath, Vec<ItemPath>>);

impl Source {
    pub fn of_project(root: &Path) -> Source {
        let read = |module: &[String]| {
            let folder = match module[0].as_str() {
                "gainsay" => root.join("src"),
                name => root.join("crates").join(name).join("src"),
            };
            let name = if module.len() == 1 { "lib".into() } else { module[1..].join("/") };
            let file = folder.join(name + ".rs");
            fs::read_to_string(&file).unwrap_or_else(|error| panic!("{}: {error}", file.display()))
        };
        let crates = fs::read_dir(root.join("crates")).unwrap();
        let names = crates.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        Source::read(names.chain(["gainsay".into()]), read)
    }

    /// Follows the `mod` lines from the root of each crate.
    pub fn read(
        crates: impl IntoIterator<Item = String>,
        code_of: impl Fn(&[String]) -> String,
    ) -> Source {
        let mut unread: Vec<ItemPath> = crates.into_iter().map(|name| vec![name]).collect();
        let mut files = BTreeMap::new();
        while let Some(module) = unread.pop() {
            let file = File::read(&module, &code_of(&module));
            unread.extend(file.children.iter().cloned());
            files.insert(module, file);
        }
        let home = |path: &ItemPath| {
            let mut path = path.clone();
            while let Some((root, name)) = files.get(&path[..1]).zip(path.get(1))
                && let Some(import) = root.imports.get(name)
                && import[..] != path[..2]
            {
                path.splice(..2, import.iter().cloned());
            }
            path
        };
        let traced = |file: &File| file.named.iter().map(home).collect();
        Source(files.iter().map(|(module, file)| (module.clone(), traced(file))).collect())
    }
}

#[derive(Default)]
struct File {
    children: Vec<ItemPath>,
    named: Vec<ItemPath>,
    /// By the name that a `use` gives them.
    imports: BTreeMap<String, ItemPath>,
}

impl File {
    fn read(module: &[String], code: &str) -> File {
        let mut file = File::default();
        file.read_module(module, &tokens(code));
        file
    }

    fn read_module<'a>(&mut self, module: &[String], mut rest: &'a [&'a str]) {
        let child = |name: &str| [module, &[name.into()]].concat();
        loop {
            rest = match rest {
                [] => return,
                ["#", "[", "cfg", "(", "test", ")", "]", item @ ..] => &item[item_length(item)..],
                ["(", "crate" | "super", ")", rest @ ..] => rest,
                ["mod", name, ";", rest @ ..] => {
                    self.children.push(child(name));
                    rest
                }
                ["mod", name, body @ ..] => {
                    let (body, rest) = body.split_at(item_length(body));
                    self.read_module(&child(name), body);
                    rest
                }
                ["use", tree @ ..] if tree[0] != "<" => self.read_tree(module, &[], tree, true),
                [_, "::", ..] => self.read_tree(module, &[], rest, false),
                [_, rest @ ..] => rest,
            };
        }
    }

    /// Reads a path, or `a::{b, c::{d, e}}`, and returns what follows it.
    fn read_tree<'a>(
        &mut self,
        module: &[String],
        stem: &[&'a str],
        tree: &'a [&'a str],
        is_use: bool,
    ) -> &'a [&'a str] {
        if let ["{", list @ ..] = tree {
            let mut rest = list;
            while rest[0] != "}" {
                rest = self.read_tree(module, stem, rest, is_use);
                rest = rest.strip_prefix(&[","]).unwrap_or(rest);
            }
            return &rest[1..];
        }
        let written = [stem, &tree[..1]].concat();
        let (alias, rest) = match &tree[1..] {
            ["::", rest @ ..] if rest[0] != "<" => {
                return self.read_tree(module, &written, rest, is_use);
            }
            ["as", alias, rest @ ..] if is_use => (Some(alias.to_string()), rest),
            rest => (None, rest),
        };
        if let Some(path) = self.resolve(module, &written) {
            if is_use {
                self.imports.insert(alias.unwrap_or(path[path.len() - 1].clone()), path.clone());
            }
            self.named.push(path);
        }
        rest
    }

    /// `None` for a path that starts at a library or at a name in scope.
    fn resolve(&self, module: &[String], written: &[&str]) -> Option<ItemPath> {
        let is_child = self.children.iter().any(|child| child[child.len() - 1] == written[0]);
        let (mut path, steps) = match written[0] {
            "crate" => (module[..1].to_vec(), &written[1..]),
            first if is_child || matches!(first, "self" | "super") => (module.to_vec(), written),
            first => (vec![first.strip_prefix("gainsay_")?.into()], &written[1..]),
        };
        for &step in steps {
            match step {
                "self" => {}
                "super" => path.truncate(path.len() - 1),
                name => path.push(name.into()),
            }
        }
        Some(path)
    }
}

/// How many tokens the first item, field or statement has.
fn item_length(tokens: &[&str]) -> usize {
    let mut depth = 0;
    for (place, &token) in tokens.iter().enumerate() {
        depth += i32::from(matches!(token, "(" | "[" | "{"));
        depth -= i32::from(matches!(token, ")" | "]" | "}"));
        match (depth, token) {
            (0, ";" | "}") => return place + 1,
            (-1, _) => return place,
            _ => {}
        }
    }
    tokens.len()
}

/// Words, `::` and single marks.
fn tokens(mut code: &str) -> Vec<&str> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut tokens = Vec::new();
    while let Some(first) = code.chars().next() {
        code = after_prose(code).unwrap_or_else(|| {
            let length = match code.len() - code.trim_start_matches(is_in_word).len() {
                0 if code.starts_with("::") => 2,
                0 => first.len_utf8(),
                word => word,
            };
            tokens.push(&code[..length]);
            &code[length..]
        });
    }
    tokens
}

/// What follows the space, comment, text or character with which the code starts, if it does.
fn after_prose(code: &str) -> Option<&str> {
    let mut chars = code.chars();
    match (chars.next()?, chars.next(), chars.next()) {
        (first, ..) if first.is_whitespace() => Some(code.trim_start()),
        ('/', Some('/'), _) => Some(code.split_once('\n').map_or("", |(_, rest)| rest)),
        ('/', Some('*'), _) => Some(code.split_once("*/")?.1),
        ('\'', Some('\\'), _) => Some(chars.as_str().split_once('\'')?.1),
        ('\'', _, Some('\'')) => Some(chars.as_str()),
        ('"', ..) => {
            let mut text = code[1..].chars();
            loop {
                match text.next()? {
                    '"' => return Some(text.as_str()),
                    '\\' => _ = text.next(),
                    _ => {}
                }
            }
        }
        ('r' | 'b', ..) => {
            let raw = code.trim_start_matches('b').strip_prefix('r')?;
            let (hashes, text) = raw.split_at(raw.find(|c| c != '#')?);
            Some(text.strip_prefix('"')?.split_once(&format!("\"{hashes}"))?.1)
        }
        _ => None,
    }
}
