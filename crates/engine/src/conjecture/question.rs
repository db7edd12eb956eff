//! A domain or a file, with expressions from the command line added to it. It loads as conjectures,
//! whose assumptions end with the conditions, and whose tallies are the columns.

use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use gainsay_domain::input::document::{Complaint, Document, Place, Text};
use gainsay_domain::{Method, Scope, registry};
use itertools::Itertools;

use super::example::{Answer, read_object};
use super::file::{File, Objects};
use super::game::Origin;
use super::{Loaded, Overrides, from_file, read_text, traps};

#[derive(Default)]
pub struct Question {
    /// The name of a domain, or the path of a file.
    pub source: String,
    pub overrides: Overrides,
    /// More assumptions.
    pub conditions: Vec<String>,
    pub columns: Vec<NamedExpression>,
    pub keeps_records: bool,
    /// Otherwise the claim is `true`. If it is kept, the one column is tallied for each outcome.
    pub keeps_claim: bool,
    /// Whether the columns will be counted by a sweep, to which a row and its mirror are one.
    pub is_tallied: bool,
    /// Whether several columns become one, with `JOINT` between each two, to be counted together.
    pub joins_columns: bool,
}

/// A text that parts the values of joined columns. Unicode gives it no meaning.
pub const JOINT: char = '\u{e01f}';

#[derive(Clone)]
pub struct NamedExpression {
    pub name: String,
    pub expression: String,
}

impl NamedExpression {
    /// One that goes by its own text.
    pub fn of(expression: &str) -> NamedExpression {
        NamedExpression { name: expression.trim().into(), expression: expression.into() }
    }

    /// Reads `EXPR` or `NAME=EXPR`.
    pub fn read(text: &str) -> NamedExpression {
        let is_named = |&(name, rest): &(&str, &str)| {
            let is_in_expression = name.ends_with(['<', '>', '!']) || name.contains(['"', '\'']);
            !is_in_expression && !name.trim().is_empty() && !rest.starts_with('=')
        };
        match text.split_once('=').filter(is_named) {
            Some((name, rest)) => {
                NamedExpression { name: name.trim().into(), expression: rest.into() }
            }
            None => NamedExpression::of(text),
        }
    }
}

/// The source's text, and those from the command line, whose places lie past its end.
struct Texts<'a> {
    source: Document<'a>,
    all: String,
    /// Each with what to call it.
    added: Vec<(&'static str, Place)>,
}

impl Texts<'_> {
    fn add(&mut self, role: &'static str, value: &str) -> Text {
        // In these quotes, `Text::locate` looks for no escapes.
        const QUOTES: &str = "'''\n";
        self.all.push('\n');
        let start = self.all.len();
        self.all.extend([QUOTES, value]);
        self.added.push((role, start + QUOTES.len()..self.all.len()));
        Text::new(value, start..self.all.len(), &self.all)
    }

    /// The document that a complaint is about, and the complaint with its place there.
    fn locate(&self, complaint: Complaint) -> (Document<'_>, Complaint) {
        let start = complaint.place.as_ref().map_or(0, |place| place.start);
        let Some((role, whole)) = self.added.iter().rfind(|(_, whole)| whole.start <= start) else {
            let path = self.source.path.clone();
            return (Document { path, text: self.source.text }, complaint);
        };
        let place = complaint.place.map(|place| start - whole.start..place.end - whole.start);
        let document = Document { path: (*role).into(), text: &self.all[whole.clone()] };
        (document, Complaint { place, ..complaint })
    }
}

impl Question {
    pub fn load(&self) -> Result<Loaded> {
        self.load_with(|_, _| ())
    }

    /// The value of the first column on an object, whatever the bounds and assumptions say of it.
    pub fn answer(&self, object: &str, warn: fn(&str)) -> Result<Answer> {
        let loaded = self.load_with(|file, texts| {
            let domain = file.domain.clone();
            let scope = |name: &str| domain.spec().bound(name).map(|bound| bound.scope);
            file.bounds.retain(|(name, ..)| scope(name) != Some(Scope::Objects));
            file.assume.clear();
            // A CSV stays, for its columns.
            if !matches!(file.objects, Some(Objects::Path(..))) {
                let least = texts.add("the object", &domain.spec().least_object);
                file.objects = Some(Objects::Written(vec![least]));
            }
        })?;
        loaded.warnings.iter().for_each(|warning| warn(warning));
        let [conjecture] = &loaded.conjectures[..] else {
            let rules = loaded.conjectures.iter().rev().flat_map(|each| &each.settings.rules);
            let example = rules.map(|(key, value)| format!(", such as {key}={value}")).next();
            let example = example.unwrap_or_default();
            bail!("{} sweeps over rules; choose them with --set{example}", self.source);
        };
        let object = read_object(&*conjecture.domain, object)?.text;
        let mut evaluator = conjecture.evaluator();
        let mut listed = conjecture.listed.iter().flat_map(|listed| &listed.objects);
        evaluator.given = conjecture.given(listed.position(|each| each.object.text == object));
        let claim = &conjecture.claim;
        let node = &claim.tallies[0].1;
        Answer::of(&mut evaluator, &object, &claim.program, node, claim.brackets)
    }

    fn load_with(&self, adjust: impl FnOnce(&mut File, &mut Texts)) -> Result<Loaded> {
        let path = Path::new(&self.source);
        let named = registry::named(&self.source);
        let text = match &named {
            Ok(_) => String::new(),
            Err(help) if !path.exists() && path.extension().is_none() => {
                let with_ending = path.with_extension("toml");
                let near = format!("did you mean {}?", with_ending.display());
                let help = if with_ending.exists() { &near } else { help };
                bail!("`{}` is neither a domain nor a file; {help}", self.source)
            }
            Err(_) => read_text(path)?,
        };
        let document = Document { path: self.source.clone(), text: &text };
        let mut file = File::read(&text, Origin::File(path), true, named.ok())
            .map_err(|complaint| anyhow!(document.refusal(complaint)))?;
        for setting in &self.overrides.settings {
            setting.refuse_unknown_key(&[&*file.domain])?;
            let domain = &file.domain.spec().name;
            ensure!(setting.fits(&*file.domain), "--set {} is not a key of {domain}", setting.key);
        }
        let mut texts = Texts { source: document, all: text.clone(), added: Vec::new() };
        self.add_to(&mut file, &mut texts);
        adjust(&mut file, &mut texts);
        let joined = self.joined(&mut texts);
        let warning = |complaint| {
            let (document, complaint) = texts.locate(complaint);
            document.warning(&complaint)
        };
        let Question { source, overrides, .. } = self;
        let load = |file: &File| {
            from_file(path, source, &texts.source, file, overrides, Method::Auto, &warning)
        };
        let loaded = load(&file).and_then(|loaded| match self.is_tallied {
            true => traps::refuse_one_sided_tallies(&file, &loaded).map(|()| loaded),
            false => Ok(loaded),
        });
        // The columns were loaded apart first, so that messages show what the user wrote.
        let loaded = loaded.and_then(|apart| {
            let Some(joined) = joined else { return Ok(apart) };
            file.tallies = vec![joined];
            Ok(Loaded { conjectures: load(&file)?.conjectures, ..apart })
        });
        loaded.map_err(|complaint| {
            let (document, complaint) = texts.locate(complaint);
            anyhow!(document.refusal(complaint))
        })
    }

    /// The name and the expression of the one column that several become.
    fn joined(&self, texts: &mut Texts) -> Option<(Text, Text)> {
        (self.joins_columns && self.columns.len() > 1).then(|| {
            let name = self.columns.iter().map(|column| &column.name).join(", ");
            // An expression may end in a comment.
            let mut parts = self.columns.iter().map(|column| format!("({}\n)", column.expression));
            let tuple = format!("({})", parts.join(&format!(", '{JOINT}', ")));
            (texts.add("the name", &name), texts.add("the expression", &tuple))
        })
    }

    fn add_to(&self, file: &mut File, texts: &mut Texts) {
        file.tallies_each_outcome = self.keeps_claim && file.has_claim();
        file.tallies_are_columns = !self.joins_columns;
        if !self.keeps_claim {
            file.claim = texts.add("the claim", "true");
        }
        if !self.keeps_records {
            file.records.clear();
        }
        file.assume.extend(self.conditions.iter().map(|condition| texts.add("--where", condition)));
        let column = |column: &NamedExpression| {
            (texts.add("the name", &column.name), texts.add("the expression", &column.expression))
        };
        file.tallies = self.columns.iter().map(column).collect();
    }
}
