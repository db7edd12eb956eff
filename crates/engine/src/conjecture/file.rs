//! A conjecture file, parsed.

use std::ops::Range;
use std::sync::Arc;

use gainsay_domain::input::document::{self, Complaint, Item, Place, Text, VALUE_KEYS};
use gainsay_domain::{ColumnKind, Domain, Object, pairs, registry};
use gainsay_language::suggestion;
use gainsay_math::order::Order;
use itertools::Itertools;

use super::essence::{Essence, RECURRENCE};
use super::game::Origin;
use super::settings::{self, Bounds, RuleValues};

const TABLE_KEYS: [&str; 9] =
    ["game", "given", "rules", "bounds", "profile", "define", "recurrence", "record", "tally"];

/// The verdicts that a file can expect.
pub const EXPECTATIONS: [&str; 3] = ["holds", "refuted", "undecided"];

/// What a file says, whatever the rules.
pub struct Statement {
    pub name: String,
    pub text: String,
    pub title: Option<String>,
    pub source: Option<String>,
    pub notes: Option<String>,
    pub assume: Vec<String>,
    pub claim: String,
    pub expect: &'static str,
    pub expect_smallest: Option<Object>,
    /// The expressions that decide the counts, the game's among them.
    pub essence: String,
    pub tidy_essence: Essence,
    /// The name of the ruleset that changes nothing: the defaults of the rules that are swept.
    pub plain_ruleset: String,
    /// As in `File`.
    pub defines: Vec<(Text, Text)>,
    pub recursive: Range<usize>,
}

pub enum Objects {
    /// A table, with the names of its columns if it has no header.
    Path(Text, Option<Vec<String>>),
    Written(Vec<Text>),
    /// An expression that generates them.
    Each(Text),
}

/// A file whose keys are known and whose values have the right shapes.
pub struct File {
    pub domain: Arc<dyn Domain>,
    title: Option<Text>,
    source: Option<Text>,
    notes: Option<Text>,
    pub assume: Vec<Text>,
    pub claim: Text,
    expect: Option<Text>,
    expect_smallest: Option<Text>,
    pub objects: Option<Objects>,
    pub given: Vec<(Text, ColumnKind)>,
    pub rules: Vec<RuleValues>,
    pub bounds: Bounds,
    pub bounds_place: Option<Place>,
    profiles: Vec<(String, Bounds)>,
    /// The entries of `[define]` and `[recurrence]`, in the order of the file.
    pub defines: Vec<(Text, Text)>,
    /// The places of the latter.
    pub recursive: Range<usize>,
    pub records: Vec<(Text, Text)>,
    pub tallies: Vec<(Text, Text)>,
    pub is_question: bool,
    /// Only a `Question` sets it.
    pub tallies_each_outcome: bool,
    /// The same, where the tallies stand for columns that nothing counts.
    pub tallies_are_columns: bool,
}

fn objects(item: &Item, domain: &dyn Domain, text: &str) -> Result<Objects, Complaint> {
    const KEYS: [&str; 2] = ["path", "columns"];
    if let Some(each) = settings::each(item, text)? {
        return Ok(Objects::Each(each));
    }
    if let Some(items) = item.get_ref().as_array() {
        return items
            .iter()
            .map(|item| Text::of_object(item, &domain.spec().least_object, text))
            .try_collect()
            .map(Objects::Written);
    }
    let Some(table) = item.get_ref().as_table() else {
        return Ok(Objects::Path(Text::of(item, "`objects`, if it is not a list,", text)?, None));
    };
    let entries = document::entries(table, text);
    if let Some((key, _)) = entries.iter().find(|(key, _)| !KEYS.contains(&key.value.as_str())) {
        return Err(unknown_key(key, "objects", &[&KEYS[..], &["each"]].concat()));
    }
    let [path, columns] =
        KEYS.map(|name| entries.iter().find(|(key, _)| key.value == name).map(|(_, item)| *item));
    let path = path.ok_or_else(|| {
        let help = "write objects = { path = \"b002186.txt\", columns = [\"object\", \"g\"] }";
        Complaint::at(item.span(), "`objects` has no `path`").help(help)
    })?;
    let name = |item: &Item| Text::of(item, "the name of a column", text).map(|name| name.value);
    let columns =
        columns.map(|columns| document::one_or_many(columns).into_iter().map(name).try_collect());
    Ok(Objects::Path(Text::of(path, "`path`", text)?, columns.transpose()?))
}

fn expectation(Text { value, place, .. }: &Text) -> Result<&'static str, Complaint> {
    let known = EXPECTATIONS.into_iter().find(|known| known.eq_ignore_ascii_case(value.trim()));
    known.ok_or_else(|| {
        let help = suggestion(value, EXPECTATIONS)
            .unwrap_or("write \"holds\", \"refuted\" or \"undecided\"".into());
        Complaint::at(place.clone(), format!("`{value}` is not a verdict to expect")).help(help)
    })
}

/// A key that does not belong in its table, with the likeliest fix.
pub fn unknown_key(key: &Text, table: &str, known: &[&str]) -> Complaint {
    let name = key.value.as_str();
    let as_bound = registry::those_where(|domain| domain.spec().bound(name).is_some());
    let as_rule = registry::those_where(|domain| domain.spec().rule(name).is_some());
    let help = match (table, as_bound, as_rule) {
        _ if !table.is_empty() && VALUE_KEYS.contains(&name) => {
            format!("move `{name}` above the first [table] of the file")
        }
        ("" | "rules", Some(_), _) => format!("`{name}` belongs under [bounds]"),
        (_, Some(games), _) => format!("`{name}` is a bound of {games}"),
        ("rules", _, Some(games)) => format!("`{name}` is a rule of {games}"),
        (_, _, Some(_)) => format!("`{name}` belongs under [rules]"),
        _ => suggestion(name, known.iter().copied())
            .unwrap_or_else(|| format!("the keys here are {}", known.join(", "))),
    };
    Complaint::at(key.place.clone(), format!("unknown key `{}`", gainsay_math::text::excerpt(name)))
        .help(help)
}

impl File {
    pub fn parse(text: &str, origin: Origin) -> Result<File, Complaint> {
        File::read(text, origin, false, None)
    }

    pub fn has_claim(&self) -> bool {
        !self.claim.place.is_empty()
    }

    /// In a `Question` a missing claim is `true`. If that has `named` a domain, the text is empty.
    pub fn read(
        text: &str,
        origin: Origin,
        is_question: bool,
        named: Option<Arc<dyn Domain>>,
    ) -> Result<File, Complaint> {
        let root = document::parse(text)?;
        let entries = document::entries(&root, text);
        let known = [&VALUE_KEYS[..], &TABLE_KEYS].concat();
        if let Some((key, _)) = entries.iter().find(|(key, _)| !known.contains(&key.value.as_str()))
        {
            return Err(unknown_key(key, "", &known));
        }
        let entry = |name: &str| entries.iter().find(|(key, _)| key.value == name);
        let item = |name: &str| entry(name).map(|(_, item)| *item);
        let string = |name: &str| {
            item(name).map(|item| Text::of(item, &format!("`{name}`"), text)).transpose()
        };
        let table = |name: &str| {
            item(name).map_or(Ok(Vec::new()), |item| document::table(item, name, text))
        };
        let strings = |item: &Item, what: &str| {
            document::one_or_many(item)
                .into_iter()
                .map(|item| Text::of(item, what, text))
                .try_collect()
        };
        let expressions = |name: &str| -> Result<Vec<(Text, Text)>, Complaint> {
            let expression = |(key, value): (Text, &Item)| match key.value.as_str() {
                // TOML files a key under the last header above it, and the sweep would silently go
                // without this one.
                stray @ ("assume" | "expect" | "expect_smallest") if item(stray).is_none() => {
                    Err(unknown_key(&key, name, &[]))
                }
                _ => Ok((key, Text::of(value, "an expression", text)?)),
            };
            table(name)?.into_iter().map(expression).collect()
        };
        let misplaced = |name: &str| {
            let mut keys = TABLE_KEYS.iter().flat_map(|under| table(under).unwrap_or_default());
            keys.find(|(key, _)| key.value == name)
        };
        let required = |name: &str, example: &str| {
            string(name)?.ok_or_else(|| match misplaced(name) {
                Some((key, _)) => unknown_key(&key, "any", &[]),
                None if item("game").is_some() => Complaint::at(None, "this game has no `claim`")
                    .help("add one above [game], or name the file as a conjecture's `domain`"),
                None => Complaint::at(None, format!("the key `{name}` is missing"))
                    .help(format!("add a line such as {name} = \"{example}\"")),
            })
        };

        if let Some(claims) = item("claim").filter(|item| item.get_ref().is_array()) {
            return Err(Complaint::at(claims.span(), "a file has one claim")
                .help("join its parts with `and`"));
        }
        let domain = match (item("game"), item("domain")) {
            _ if let Some(domain) = named => domain,
            (Some(game), _) if game.get_ref().is_str() => {
                return Err(Complaint::at(game.span(), "`game` is a table, headed [game]")
                    .help("to name a game, write domain = ..."));
            }
            (Some(_), Some(name)) => {
                return Err(Complaint::at(name.span(), "a file has `domain` or [game], not both"));
            }
            (Some(_), None) => origin.own_game(text)?,
            (None, _) => {
                origin.named_game(&required("domain", &registry::all()[0].spec().name)?)?
            }
        };
        let objects = item("objects").map(|item| objects(item, &*domain, text));
        let column = |(key, item): (Text, &Item)| {
            let declared = item.get_ref().as_str().unwrap_or_default();
            let kind = registry::column_kinds()
                .find(|kind| kind.sort.name().eq_ignore_ascii_case(declared));
            kind.map(|kind| (key, kind)).ok_or_else(|| {
                let names = registry::column_kinds()
                    .map(|kind| format!("\"{}\"", kind.sort.name()))
                    .join(", ");
                Complaint::at(item.span(), format!("a column is one of {names}"))
            })
        };
        let profile = |(key, item): (Text, &Item)| -> Result<_, Complaint> {
            let entries = document::table(item, &format!("profile.{}", key.value), text).map_err(
                |complaint| complaint.help("a profile has a name, as in [profile.overnight]"),
            )?;
            Ok((key.value, settings::bounds(&*domain, entries)?))
        };
        let mut defines = expressions("define")?;
        let recurrences = expressions("recurrence")?;
        let start = |entries: &[(Text, Text)]| entries.first().map(|(key, _)| key.place.start);
        let first = if start(&recurrences) < start(&defines) { 0 } else { defines.len() };
        let recursive = first..first + recurrences.len();
        defines.splice(first..first, recurrences);
        Ok(File {
            domain: domain.clone(),
            title: string("title")?,
            source: string("source")?,
            notes: string("notes")?,
            assume: item("assume").map_or(Ok(Vec::new()), |item| strings(item, "an assumption"))?,
            claim: match !is_question || item("claim").is_some() || misplaced("claim").is_some() {
                true => required("claim", "true")?,
                false => Text::new("true", 0..0, text),
            },
            expect: string("expect")?,
            expect_smallest: item("expect_smallest")
                .map(|item| Text::of_object(item, &domain.spec().least_object, text))
                .transpose()?,
            objects: objects.transpose()?,
            given: table("given")?.into_iter().map(column).try_collect()?,
            rules: settings::rules(&*domain, table("rules")?, text)?,
            bounds: settings::bounds(&*domain, table("bounds")?)?,
            bounds_place: entry("bounds").map(|(key, _)| key.place.clone()),
            profiles: table("profile")?.into_iter().map(profile).try_collect()?,
            defines,
            recursive,
            records: expressions("record")?,
            tallies: expressions("tally")?,
            is_question,
            tallies_each_outcome: false,
            tallies_are_columns: false,
        })
    }

    /// The expression that generates its objects.
    pub fn each(&self) -> Option<&Text> {
        if let Some(Objects::Each(each)) = &self.objects { Some(each) } else { None }
    }

    pub fn profile(&self, name: Option<&str>) -> Option<&Bounds> {
        let (_, bounds) = self.profiles.iter().find(|(known, _)| Some(known.as_str()) == name)?;
        Some(bounds)
    }

    pub fn statement(&self, name: &str, text: &str) -> Result<Statement, Complaint> {
        let expect = self.expect.as_ref().map_or(Ok(EXPECTATIONS[0]), expectation)?;
        let smallest = |Text { value, place, .. }: &Text| {
            let refusal = |cause: String| Complaint::at(place.clone(), cause);
            if expect != "refuted" {
                let cause = "only a refuted conjecture has a smallest counterexample";
                return Err(refusal(cause.into()).help("add expect = \"refuted\""));
            }
            self.domain.read(value).map_err(refusal)
        };
        let value = |text: &Text| text.value.clone();
        let named = |entries: &[(Text, Text)]| {
            entries.iter().map(|(key, text)| [value(key), value(text)]).collect_vec()
        };
        let assume = self.assume.iter().map(value).collect_vec();
        let mut defines = named(&self.defines);
        for [signature, _] in &mut defines[self.recursive.clone()] {
            signature.insert_str(0, RECURRENCE);
        }
        let essence = Essence {
            defines: serde_json::json!(defines),
            assume: assume.clone().into(),
            claim: value(&self.claim).into(),
            tallies: serde_json::json!(named(&self.tallies)),
            game: self.domain.text().map_or(String::new(), |game| game.essence.clone()),
        };
        let swept = self.rules.iter().filter(|written| written.is_sweep);
        let defaults = swept.map(|RuleValues { rule, .. }| {
            (rule.name.to_string(), rule.default.as_deref().unwrap_or("default").to_string())
        });
        Ok(Statement {
            plain_ruleset: pairs(&defaults.into_map()),
            defines: self.defines.clone(),
            recursive: self.recursive.clone(),
            name: name.into(),
            text: text.into(),
            title: self.title.as_ref().map(value),
            source: self.source.as_ref().map(value),
            notes: self.notes.as_ref().map(value),
            claim: value(&self.claim),
            expect,
            expect_smallest: self.expect_smallest.as_ref().map(smallest).transpose()?,
            essence: essence.joined(),
            tidy_essence: essence.tidied(),
            assume,
        })
    }
}
