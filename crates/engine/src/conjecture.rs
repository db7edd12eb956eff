//! A conjecture file, loaded and checked. Everything that can be refused is refused here, before
//! any sweep.

mod choice;
mod compile;
mod derived;
mod essence;
mod example;
mod file;
mod game;
mod generators;
mod objects;
mod overrides;
mod question;
mod settings;
mod traps;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use gainsay_math::order::Order;
use itertools::Itertools;

use self::choice::Choice;
pub use self::derived::Derived;
pub use self::example::{Example, read_object};
use self::file::File;
pub use self::file::Statement;
use self::game::Origin;
pub use self::game::{domain_named, is_game_file, is_toml, names_a_file, stored as stored_game};
pub use self::overrides::{Overrides, Setting, stored_settings};
pub use self::question::{JOINT, NamedExpression, Question};

use gainsay_domain::claim::Claim;

use gainsay_domain::input::document::{self, Complaint, Document};
pub use gainsay_domain::pairs;
use gainsay_domain::{
    Domain, GeneratedSpace, Listed, ListedSpace, Method, ObjectEvaluator, Rules, Scope, Settings,
    Space,
};
use gainsay_language::{Compiler, Given, Reads, Value};
use gainsay_math::limits;

use crate::durable::digest;

/// The limit of the common file systems on the name of a folder, in bytes.
const LONGEST_NAME: usize = 255;

/// One file under one ruleset.
pub struct Conjecture {
    pub statement: Arc<Statement>,
    pub domain: Arc<dyn Domain>,
    pub settings: Settings,
    pub claim: Arc<Claim>,
    pub listed: Option<Arc<Listed>>,
    /// The same as `space`, if the file generates its objects.
    pub generated: Option<GeneratedSpace>,
    pub space: Box<dyn Space>,
    /// Whether the file sweeps over rules.
    pub is_one_of_many: bool,
}

pub struct Loaded {
    /// One for each ruleset; never none.
    pub conjectures: Vec<Arc<Conjecture>>,
    /// Rulesets that the assumptions rule out.
    pub left_out: usize,
    pub warnings: Vec<String>,
    pub has_profile: bool,
    /// The CSV that lists its objects.
    pub objects_path: Option<PathBuf>,
}

/// A sweep as its results describe it, so that it can be taken up without its files.
pub struct Stored<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub domain: &'a str,
    /// The text of its game, unless that is built in.
    pub game: Option<&'a str>,
    pub bounds: &'a BTreeMap<String, u64>,
    pub rules: &'a BTreeMap<String, String>,
    pub listed: Option<&'a [Vec<String>]>,
    pub is_one_of_many: bool,
}

pub fn load(path: &Path, overrides: &Overrides, method: Method) -> Result<Loaded> {
    from_text(path, &read_text(path)?, overrides, method)
}

fn read_text(path: &Path) -> Result<String> {
    let shown = path.display();
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path)
        .and_then(|file| file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot read {shown}"))?;
    let text = gainsay_math::text::decode(&bytes).map_err(|cause| anyhow!("{shown}: {cause}"));
    ensure!(
        !text.as_ref().is_ok_and(|text| is_another_kind_of_file(path, text)),
        "{shown} is not a conjecture or a game, since it is not TOML; a file that lists objects is \
         named in a conjecture, as in objects = {:?}",
        path.file_name().unwrap_or_default()
    );
    ensure!(
        bytes.len() <= limits::FILE_BYTES,
        "{shown} is past the limit of 1 MB for a conjecture file"
    );
    text
}

/// Whether neither its name nor any line suggests a conjecture that only has a mistake in it.
fn is_another_kind_of_file(path: &Path, text: &str) -> bool {
    let is_own = |line: &str| {
        let key = line.split(['=', ':', '.', ']']).next().unwrap_or_default();
        ["domain", "claim", "game", "[game"].contains(&key.trim())
    };
    !is_toml(path) && !text.lines().any(is_own) && document::parse(text).is_err()
}

/// Loads `text` as if it were the file at `path`.
pub fn from_text(path: &Path, text: &str, overrides: &Overrides, method: Method) -> Result<Loaded> {
    from_text_if(traps::refuse_one_sided_tallies, path, text, overrides, method)
}

/// For tests of the engine, since a stored sweep may have tallies that a file is refused for.
pub fn with_any_tallies(text: &str, method: Method) -> Result<Loaded> {
    from_text_if(|_, _| Ok(()), Path::new("test.toml"), text, &Overrides::default(), method)
}

fn from_text_if(
    admit: fn(&File, &Loaded) -> Result<(), Complaint>,
    path: &Path,
    text: &str,
    overrides: &Overrides,
    method: Method,
) -> Result<Loaded> {
    let name = name_of(path)?;
    let document = Document { path: path.display().to_string(), text };
    let warning = |complaint| document.warning(&complaint);
    File::parse(text, Origin::File(path))
        .and_then(|file| {
            let loaded = from_file(path, &name, &document, &file, overrides, method, &warning)?;
            admit(&file, &loaded).map(|()| loaded)
        })
        .map_err(|complaint| anyhow!(document.refusal(complaint)))
}

/// `warning` renders a trap in one of the file's expressions.
fn from_file(
    path: &Path,
    name: &str,
    document: &Document,
    file: &File,
    overrides: &Overrides,
    method: Method,
    warning: &dyn Fn(Complaint) -> String,
) -> Result<Loaded, Complaint> {
    let read =
        |rulesets: &[Rules]| objects::read(file, path.parent().unwrap_or(Path::new("")), rulesets);
    // The rules say which marks in a list are letters. They need its columns only to check defines.
    let choice = choice::choose(file, &[], overrides)
        .or_else(|_| choice::choose(file, columns(read(&[])?.listed.as_ref()), overrides))?;
    let source = read(&choice.rulesets)?;
    let mut loaded = assemble(name, document, file, source.listed, choice, method)?;
    loaded.objects_path = source.path;
    game::admit_listed(file, &loaded)?;
    loaded.has_profile = file.profile(overrides.profile.as_deref()).is_some();
    let damage = gainsay_math::text::damage(document.text)
        .map(|damage| format!("{}: {damage}", document.path));
    let Conjecture { claim, listed, generated, .. } = &*loaded.conjectures[0];
    if let Some((each, space)) = file.each().zip(generated.as_ref()) {
        generators::preview(file, each, space)?;
    }
    let rulesets = loaded.conjectures.iter().map(|each| &each.settings.rules).collect_vec();
    let traps =
        traps::in_file(file, claim, listed.as_deref(), loaded.objects_path.as_deref(), &rulesets)?;
    let traps = traps.into_iter().map(warning);
    loaded.warnings.splice(..0, damage.into_iter().chain(source.warning).chain(traps));
    Ok(loaded)
}

fn columns(listed: Option<&Listed>) -> &[Given] {
    listed.map_or(&[], |listed| &listed.columns)
}

pub fn restore(stored: &Stored, method: Method) -> Result<Arc<Conjecture>> {
    Ok(restore_under(stored, &[stored.rules], method)?.swap_remove(0))
}

/// The same under each of these rulesets, of which there is at least one.
pub fn restore_under(
    stored: &Stored,
    rulesets: &[&Rules],
    method: Method,
) -> Result<Vec<Arc<Conjecture>>> {
    restore_as_chosen(stored, method, |file, _| {
        let settings = |rules: &&Rules| stored_settings(&*file.domain, stored.bounds, rules);
        let all: Result<Vec<Settings>, _> = rulesets.iter().map(settings).collect();
        let all = all.map_err(|cause| Complaint::at(None, cause))?;
        let rulesets = all.iter().map(|settings| settings.rules.clone()).collect();
        Ok(Choice::of(all[0].bounds.clone(), rulesets, stored.is_one_of_many))
    })
}

/// The rulesets of a stored file, with the stored rules taken as `--set`.
pub fn rulesets_of(stored: &Stored) -> Result<Vec<Rules>> {
    let settings = overrides::as_settings(stored.bounds, stored.rules);
    let overrides = Overrides { profile: None, settings };
    let choose = |file: &File, columns: &[Given]| choice::choose(file, columns, &overrides);
    Ok(restore_as_chosen(stored, Method::Auto, choose)?.iter().map(|each| each.rules()).collect())
}

fn restore_as_chosen(
    stored: &Stored,
    method: Method,
    choose: impl FnOnce(&File, &[Given]) -> Result<Choice, Complaint>,
) -> Result<Vec<Arc<Conjecture>>> {
    let document =
        Document { path: format!("the text of {} in run.json", stored.name), text: stored.text };
    let attempt = || {
        let file = File::parse(stored.text, Origin::Results(stored.domain, stored.game))?;
        let listed = stored.listed.map(|table| objects::from_stored(&file, table)).transpose()?;
        let choice = choose(&file, columns(listed.as_ref()))?;
        assemble(stored.name, &document, &file, listed, choice, method)
    };
    Ok(attempt().map_err(|complaint| anyhow!(document.error(&complaint)))?.conjectures)
}

/// The file's name without `.toml`. It also names the folder of results.
fn name_of(path: &Path) -> Result<String> {
    let file_name = path.file_name().unwrap_or_default();
    let file_name = file_name
        .to_str()
        .with_context(|| format!("the name of {} is not valid Unicode", path.display()))?;
    let cut = file_name.len().saturating_sub(".toml".len());
    let name = file_name
        .split_at_checked(cut)
        .filter(|(_, end)| end.eq_ignore_ascii_case(".toml"))
        .map_or(file_name, |parts| parts.0);
    if name.is_empty() || name.starts_with('.') || ["summary.csv", "report.html"].contains(&name) {
        bail!(
            "{} cannot name a conjecture, since its results would clash with gainsay's own files; rename it",
            path.display()
        );
    }
    Ok(name.into())
}

fn assemble(
    name: &str,
    document: &Document,
    file: &File,
    listed: Option<Listed>,
    choice: Choice,
    method: Method,
) -> Result<Loaded, Complaint> {
    let domain = &file.domain;
    let listed = listed.map(Arc::new);
    let columns = columns(listed.as_deref());
    let statement = Arc::new(file.statement(name, document.text)?);
    let mut last: Option<(Vec<_>, Arc<Claim>, Option<_>)> = None;
    let mut conjectures = Vec::new();
    for rules in &choice.rulesets {
        // Rulesets share what is compiled, unless the game's defines depend on them.
        let defines = domain.defines(rules);
        let compiled = match last.take_if(|(known, ..)| *known == defines) {
            Some(compiled) => compiled,
            None => {
                let claim = compile::compile(file, rules, columns)?;
                let generator = file.each().map(|each| generators::of_objects(file, rules, each));
                (defines, claim, generator.transpose()?.map(Arc::new))
            }
        };
        let (_, claim, generator) = last.insert(compiled);
        let claim = claim.clone();
        let mut settings = Settings { bounds: choice.bounds.clone(), rules: rules.clone(), method };
        if file.objects.is_some() {
            let scope = |name: &str| domain.spec().bound(name).map(|bound| bound.scope);
            settings.bounds.retain(|name, _| scope(name) != Some(Scope::Objects));
        }
        let generated = generator.clone().map(|generator| {
            GeneratedSpace::new(domain.clone(), settings.clone(), claim.clone(), generator)
        });
        let space: Box<dyn Space> = match (&listed, &generated) {
            (Some(listed), _) => Box::new(ListedSpace {
                domain: domain.clone(),
                settings: settings.clone(),
                claim: claim.clone(),
                listed: listed.clone(),
            }),
            (None, Some(generated)) => Box::new(generated.clone()),
            (None, None) => {
                domain.space(&settings, &claim).map_err(|invalid| choice.complain(file, invalid))?
            }
        };
        conjectures.push(Arc::new(Conjecture {
            statement: statement.clone(),
            domain: domain.clone(),
            settings,
            claim,
            listed: listed.clone(),
            generated,
            space,
            is_one_of_many: choice.is_sweep,
        }));
    }
    let (kept, ruled_out): (Vec<_>, Vec<_>) = conjectures.into_iter().partition(|each| {
        !choice.is_sweep || !compile::rules_out(&each.claim, &**domain, &each.settings)
    });
    // If nothing is left, the sweep is run after all, and says that it is vacuous.
    let (conjectures, left_out) =
        if kept.is_empty() { (ruled_out, 0) } else { (kept, ruled_out.len()) };
    for each in &conjectures {
        compile::refuse_words(file, &each.claim.program, &each.settings.rules)?;
    }
    compile::refuse_constants_past_limits(file, &conjectures[0].claim, &conjectures[0].settings)?;
    let is_unused = |name: &str| {
        choice.bounds.contains_key(name) && !conjectures[0].settings.bounds.contains_key(name)
    };
    let unused = file.bounds.iter().filter(|(name, ..)| is_unused(name));
    let warnings = unused.map(|(name, _, place)| {
        let message = format!("`{name}` has no effect, since every object in `objects` is tried");
        document.warning(&Complaint::at(place.clone(), message))
    });
    let warnings = warnings.collect();
    Ok(Loaded { conjectures, left_out, warnings, has_profile: false, objects_path: None })
}

/// A name that is too long for a folder gives way to its start and a digest. It keeps an `=`, by
/// which the folders of rulesets are known.
fn shortened(name: String) -> String {
    if name.len() <= LONGEST_NAME {
        return name;
    }
    format!("{}...={}", &name[..name.floor_char_boundary(100)], &digest(&name)[..16])
}

impl Conjecture {
    pub fn rules(&self) -> BTreeMap<String, String> {
        self.settings.rules.clone()
    }

    /// The bounds that were given, and the defaults that give the claim its meaning.
    pub fn bounds(&self) -> BTreeMap<String, u64> {
        let matters =
            |scope| scope == Scope::Words || scope == Scope::Solver && self.needs_solver();
        let shown = self.domain.spec().bounds.iter().filter_map(|bound| {
            let default = bound.default.filter(|_| matters(bound.scope));
            let value = self.settings.bounds.get(bound.name).copied().or(default)?;
            Some((bound.name.into(), value.into()))
        });
        shown.into_map()
    }

    /// What tells it from the other rulesets of its file.
    pub fn ruleset(&self) -> String {
        match self.settings.rules.is_empty() {
            // It is `--set` that sweeps, and not the file.
            true if self.statement.plain_ruleset.is_empty() => "rules=default".into(),
            true => self.statement.plain_ruleset.clone(),
            false => pairs(&self.settings.rules),
        }
    }

    /// Its name, with the rules if they tell it from the others of its file.
    pub fn label(&self) -> String {
        match self.is_one_of_many {
            true => format!("{} ({})", self.statement.name, self.ruleset()),
            false => self.statement.name.clone(),
        }
    }

    /// Where its results go, within the results folder.
    pub fn folder(&self) -> PathBuf {
        let mut folder = PathBuf::from(&self.statement.name);
        // The text of a rule may hold anything, but must name just one folder.
        let escaped = |c: char| match c {
            '/' | '\\' | '%' => format!("%{:X}", u32::from(c)),
            _ => c.into(),
        };
        let rules = || shortened(self.ruleset().chars().map(escaped).collect());
        folder.extend(self.is_one_of_many.then(rules));
        folder
    }

    /// Whether the file names its objects, in a list or by `each`. They are tried as written.
    pub fn is_listed(&self) -> bool {
        self.listed.is_some() || self.generated.is_some()
    }

    pub fn needs_solver(&self) -> bool {
        let words = self.domain.words();
        self.claim.program.words.iter().any(|&(index, _)| words[index].reads == Reads::Solver)
    }

    /// The settings of its theorem, which `prove` and `hunt` keep to.
    pub fn for_every_size(&self) -> Settings {
        self.settings.for_every_size(self.domain.spec().bounds)
    }

    /// The same file under other bounds, if they make sense. It must not name its objects.
    pub fn within(&self, bounds: BTreeMap<&'static str, u32>) -> Option<Conjecture> {
        let settings = Settings { bounds, ..self.settings.clone() };
        Some(Conjecture {
            space: self.domain.space(&settings, &self.claim).ok()?,
            statement: self.statement.clone(),
            domain: self.domain.clone(),
            settings,
            claim: self.claim.clone(),
            listed: None,
            generated: None,
            is_one_of_many: self.is_one_of_many,
        })
    }

    /// A compiler for more expressions, which knows the file's defines and columns.
    pub fn compiler(&self) -> Compiler {
        let columns = columns(self.listed.as_deref());
        let Statement { defines, recursive, .. } = &*self.statement;
        compile::compiler(&*self.domain, &self.settings.rules, columns, defines, recursive)
            .expect("the defines were checked when the file was loaded")
    }

    pub fn evaluator(&self) -> ObjectEvaluator {
        self.domain.evaluator(&self.claim.program, &self.settings)
    }

    /// The `given` columns of the object at this place in the list. Other objects have none.
    pub fn given(&self, place: Option<usize>) -> Vec<Value> {
        self.listed.as_ref().zip(place).map_or(Vec::new(), |(listed, place)| listed.given(place))
    }

    /// Puts an object in an evaluator, with its columns if it has a place in the list.
    pub fn load(
        &self,
        evaluator: &mut ObjectEvaluator,
        place: Option<usize>,
        object: &str,
    ) -> Result<(), String> {
        evaluator.given = self.given(place);
        evaluator.change().load(object)
    }
}
