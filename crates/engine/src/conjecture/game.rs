//! Finds the game that a file or the command line names.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use gainsay_domain::input::document::{self, Complaint, Document, Text};
use gainsay_domain::{Domain, ListedObject, registry};

use super::file::{File, Objects};
use super::{Conjecture, Loaded, read_text};

/// What may stand beside `[game]` in a file that has no claim. A conjecture that names the file
/// takes only its game, so anything else would be ignored in silence.
const BESIDE_A_GAME: [&str; 6] = ["game", "title", "source", "notes", "bounds", "profile"];

/// Where a conjecture's text came from, which says where its game is.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    File(&'a Path),
    /// Results, with the name of their game and its text if it has one.
    Results(&'a str, Option<&'a str>),
}

impl Origin<'_> {
    /// The game of the conjecture's own `[game]`.
    pub fn own_game(self, text: &str) -> Result<Arc<dyn Domain>, Complaint> {
        let name = match self {
            Origin::File(path) => &stem(path),
            Origin::Results(name, _) => name,
        };
        registry::read(name, text)
    }

    /// The game of `domain = ...`.
    pub fn named_game(self, name: &Text) -> Result<Arc<dyn Domain>, Complaint> {
        let folder = match self {
            Origin::Results(name, Some(text)) => return stored(name, text),
            Origin::Results(_, None) => Path::new(""),
            Origin::File(path) => path.parent().unwrap_or(Path::new("")),
        };
        find(&name.value, folder).map_err(|complaint| match complaint.is_rendered {
            true => complaint,
            false => Complaint { place: Some(name.place.clone()), ..complaint },
        })
    }
}

/// The game whose text is in `run.json`.
pub fn stored(name: &str, text: &str) -> Result<Arc<dyn Domain>, Complaint> {
    let document = Document { path: format!("the text of {name} in run.json"), text };
    registry::read(name, text).map_err(|complaint| document.pass_on(complaint))
}

/// A domain by its name, or a game file by its path from the current folder.
pub fn domain_named(name: &str) -> Result<Arc<dyn Domain>> {
    find(name, Path::new("")).map_err(|Complaint { message, help, .. }| match help {
        Some(help) => anyhow!("{message}; {help}"),
        None => anyhow!(message),
    })
}

/// Refuses a listed object that is none of the game under some ruleset.
pub fn admit_listed(file: &File, loaded: &Loaded) -> Result<(), Complaint> {
    for Conjecture { listed, settings, .. } in loaded.conjectures.iter().map(|each| &**each) {
        for ListedObject { object, line, .. } in listed.iter().flat_map(|listed| &listed.objects) {
            file.domain.admit_object(&object.text, &settings.rules).map_err(|cause| match &file
                .objects
            {
                Some(Objects::Path(path, _)) => {
                    let message = format!("{}, line {line}: {cause}", path.value);
                    Complaint::at(path.place.clone(), message)
                }
                _ => Complaint::at(None, format!("in `objects`: {cause}")),
            })?;
        }
    }
    Ok(())
}

pub fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
}

pub fn names_a_file(name: &str) -> bool {
    is_toml(Path::new(name)) || name.contains('/')
}

/// Whether the file has `[game]` and no claim, not even a misplaced or misspelled one.
pub fn is_game_file(path: &Path) -> bool {
    let Ok(text) = read_text(path) else { return false };
    let is_claim = |line: &str| line.split('=').next().is_some_and(|key| key.trim() == "claim");
    let has_only_a_game = document::parse(&text).is_ok_and(|root| {
        let is_near_claim = |key: &str| gainsay_language::suggestion(key, ["claim"]).is_some();
        root.contains_key("game") && !root.keys().any(|key| is_near_claim(key.get_ref()))
    });
    has_only_a_game && !text.lines().any(is_claim)
}

fn find(name: &str, folder: &Path) -> Result<Arc<dyn Domain>, Complaint> {
    let path = folder.join(name);
    if !names_a_file(name) {
        return registry::named(name).map_err(|help| {
            let is_file = path.with_added_extension("toml").is_file();
            let help = if is_file { format!("did you mean `{name}.toml`?") } else { help };
            Complaint::at(None, format!("unknown domain `{name}`")).help(help)
        });
    }
    let text = read_text(&path).map_err(|error| Complaint {
        help: registry::named(&stem(&path)).ok().map(|known| {
            format!("the game that comes with gainsay is `{}`, without .toml", known.spec().name)
        }),
        ..Complaint::at(None, format!("{error:#}"))
    })?;
    let document = Document { path: path.display().to_string(), text: &text };
    let game = Origin::File(&path).own_game(&text);
    game.and_then(|game| refuse_stray_keys(&text).map(|()| game))
        .map_err(|complaint| document.pass_on(complaint))
}

fn refuse_stray_keys(text: &str) -> Result<(), Complaint> {
    let root = document::parse(text)?;
    let mut keys = document::entries(&root, text).into_iter().map(|(key, _)| key);
    let stray = keys.find(|key| !BESIDE_A_GAME.contains(&&*key.value));
    let Some(Text { value: name, place, .. }) = stray.filter(|_| !root.contains_key("claim"))
    else {
        return Ok(());
    };
    let help = match name.as_str() {
        "define" | "recurrence" | "rules" => {
            format!("write [game.{name}], or move it to the conjecture")
        }
        _ => "move it under [game], or to the conjecture".into(),
    };
    Err(Complaint::at(place, format!("`{name}` has no effect in a game's file")).help(help))
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}
