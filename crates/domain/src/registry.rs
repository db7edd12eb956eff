//! The games that the engine can find by name. The program hands them over before it loads a file.

use std::sync::{Arc, LazyLock, OnceLock};

use gainsay_language::suggestion;
use itertools::Itertools;

use crate::input::document::Complaint;
use crate::{ColumnKind, Domain};

type Game = Arc<dyn Domain>;

pub struct Registry {
    pub built_in: Vec<Game>,
    /// The names and texts of the game files that come with the program.
    pub shipped: Vec<(&'static str, &'static str)>,
    /// Makes a game of its name and a text that has a `[game]` table.
    pub read: fn(&str, &str) -> Result<Game, Complaint>,
    /// A game with every word that a game in a file can have.
    pub specimen: fn() -> Game,
}

static REGISTRY: OnceLock<Registry> = OnceLock::new();

/// Only the first call has an effect.
pub fn install(registry: fn() -> Registry) {
    REGISTRY.get_or_init(registry);
}

fn registry() -> &'static Registry {
    REGISTRY.get().expect("the program installs its games first")
}

pub fn read(name: &str, text: &str) -> Result<Game, Complaint> {
    (registry().read)(name, text)
}

pub fn specimen() -> Game {
    (registry().specimen)()
}

/// Each is read when it is first asked for.
fn shipped(place: usize) -> Game {
    static READ: LazyLock<Vec<OnceLock<Game>>> =
        LazyLock::new(|| vec![OnceLock::new(); registry().shipped.len()]);
    let (name, text) = registry().shipped[place];
    READ[place].get_or_init(|| read(name, text).expect("a shipped game has no mistake")).clone()
}

/// Those that are built in.
pub fn all() -> &'static [Game] {
    &registry().built_in
}

/// A game that is built in or shipped, by its name in any letter case. The error is a hint.
pub fn named(name: &str) -> Result<Game, String> {
    let plain = |name: &str| name.trim().to_lowercase().replace(['-', '_', ' '], "");
    let is_meant = |known: &str| plain(known) == plain(name);
    let built_in = all().iter().find(|domain| is_meant(&domain.spec().name)).cloned();
    let shipped_names = || registry().shipped.iter().map(|(name, _)| *name);
    built_in.or_else(|| shipped_names().position(is_meant).map(shipped)).ok_or_else(|| {
        let built_in = all().iter().map(|domain| domain.spec().name.as_str());
        let names = built_in.chain(shipped_names()).collect_vec();
        suggestion(name, names.iter().copied())
            .unwrap_or(format!("the domains are {}, and game files (*.toml)", names.join(", ")))
    })
}

/// The names of the games that pass a test, as "a and b", if there are any.
pub fn those_where(test: impl Fn(&dyn Domain) -> bool) -> Option<String> {
    let passing = all().iter().filter(|domain| test(&***domain));
    let names = passing.map(|domain| &domain.spec().name).join(" and ");
    let in_files = || Some(specimen()).filter(|game| test(&**game));
    Some(names).filter(|names| !names.is_empty()).or_else(|| Some(in_files()?.spec().name.clone()))
}

/// All that `[given]` can declare a column to be, whatever the file's own game.
pub fn column_kinds() -> impl Iterator<Item = ColumnKind> {
    ColumnKind::COMMON.into_iter().chain(all().iter().filter_map(|domain| domain.spec().column))
}
