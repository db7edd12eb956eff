//! Writes a new conjecture about the same game and objects as a loaded one.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use gainsay_domain::Form;
use gainsay_language::Expr;
use itertools::{Itertools, chain};
use toml::{Table, Value};

use super::{Conjecture, Question, names_a_file};

/// The tables that give expressions their meaning. Their order matters to defines.
const INHERITED_TABLES: [&str; 5] = ["game", "given", "rules", "define", "recurrence"];

/// What is new in it.
#[derive(Clone)]
pub struct Derived {
    pub title: String,
    pub notes: String,
    /// They follow the source's own.
    pub assumptions: Vec<Expr>,
    pub claim: Expr,
    pub bounds: BTreeMap<&'static str, u32>,
}

impl Derived {
    /// The text of a file in `folder`. `source` is any ruleset that `question` loaded.
    pub fn text(&self, question: &Question, source: &Conjecture, folder: &Path) -> Result<String> {
        let mut old: Table = source.statement.text.parse()?;
        let from = Path::new(&question.source).parent().unwrap_or(Path::new(""));
        for path in paths(&mut old) {
            *path = moved(path, from, folder)?;
        }
        let mut new = Table::new();
        new.insert("title".into(), self.title.as_str().into());
        new.insert("notes".into(), self.notes.as_str().into());
        if old.is_empty() {
            // The question named a domain, and no file.
            old.insert("domain".into(), source.domain.spec().name.to_string().into());
        }
        for key in ["domain", "objects"] {
            new.extend(old.get(key).map(|value| (key.to_string(), value.clone())));
        }
        let own = self.assumptions.iter().map(Expr::to_string);
        let assumptions = chain(source.statement.assume.clone(), own).collect_vec();
        if !assumptions.is_empty() {
            new.insert("assume".into(), assumptions.into());
        }
        new.insert("claim".into(), self.claim.to_string().into());
        if !self.bounds.is_empty() {
            new.insert("bounds".into(), self.bounds.clone().into());
        }
        new.extend(old.into_iter().filter(|(key, _)| INHERITED_TABLES.contains(&key.as_str())));
        set_rules(&mut new, question, source);
        Ok(new.to_string())
    }
}

/// Those of its game and its list of objects.
fn paths(file: &mut Table) -> impl Iterator<Item = &mut String> {
    file.iter_mut().filter_map(|(key, value)| match (key.as_str(), value) {
        ("domain", Value::String(name)) => Some(name).filter(|name| names_a_file(name)),
        ("objects", Value::String(path)) => Some(path),
        ("objects", Value::Table(table)) => match table.get_mut("path")? {
            Value::String(path) => Some(path),
            _ => None,
        },
        _ => None,
    })
}

/// A path from one folder, as it is written in another. Both exist.
fn moved(path: &str, from: &Path, to: &Path) -> Result<String> {
    if Path::new(path).is_absolute() {
        return Ok(path.into());
    }
    let whole = from.join(path).canonicalize()?;
    let relative = pathdiff::diff_paths(&whole, to.canonicalize()?);
    Ok(relative.unwrap_or(whole).to_string_lossy().into())
}

/// Writes in the rules that came from `--set`.
fn set_rules(file: &mut Table, question: &Question, source: &Conjecture) {
    let mut rules = file.get("rules").and_then(Value::as_table).cloned().unwrap_or_default();
    for setting in &question.overrides.settings {
        let Some(rule) = source.domain.spec().rule(&setting.key) else { continue };
        let value = |spelled: &str| match rule.form {
            Form::Single(_) => Value::from(spelled),
            Form::Numbers(_) => {
                spelled.split(',').filter_map(|n| n.parse::<u32>().ok()).collect_vec().into()
            }
        };
        match source.settings.rules.get(&setting.key) {
            Some(spelled) => rules.insert(setting.key.clone(), value(spelled)),
            None => rules.remove(&setting.key),
        };
    }
    match rules.is_empty() {
        true => file.remove("rules"),
        false => file.insert("rules".into(), rules.into()),
    };
}
