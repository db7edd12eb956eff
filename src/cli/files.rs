//! Finds and loads the conjecture files that a command is given.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use gainsay_domain::Method;
use gainsay_engine::conjecture::{self, Conjecture, Loaded, Overrides, Setting};
use gainsay_math::order::Order;
use itertools::Itertools;

use super::inputs::{self, remark_on};
use crate::api::{refuse_stray_settings, refuse_too_many_sizes, require_solver};

const DEFAULT_FOLDER: &str = "conjectures";
const NO_FILES: &str = "`gainsay init` writes the ones that come with gainsay, \
    and `gainsay new` starts one of your own";

#[derive(clap::Args)]
pub struct Changes {
    /// Set a bound or a rule, such as horizon=500, take=2,3 or play=misere
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<Setting>,
    /// Use the bounds under [profile.NAME], in the files that have it
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
}

#[derive(clap::Args)]
pub struct Files {
    /// Conjecture files, or folders of them [default: conjectures]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    changes: Changes,
    /// How to go through the objects; the results are the same
    #[arg(long, value_enum, default_value_t)]
    method: Method,
}

impl Files {
    /// `out` is where the results of a run will go.
    pub fn load(&self, out: Option<&Path>) -> Result<Vec<Arc<Conjecture>>> {
        let default = [PathBuf::from(DEFAULT_FOLDER)];
        ensure!(
            !self.paths.is_empty() || default[0].is_dir(),
            "there are no conjectures here, as there is no folder `{DEFAULT_FOLDER}`; {NO_FILES}"
        );
        let paths = if self.paths.is_empty() { &default } else { &self.paths[..] };
        let files: Vec<PathBuf> =
            paths.iter().map(|path| files_at(path)).flatten_ok().try_collect()?;
        let loaded = self.changes.load(&files, self.method)?;
        if let Some(out) = out {
            inputs::protect(&loaded, out)?.iter().for_each(|warning| say!("warning: {warning}"));
        }
        Ok(loaded.into_iter().flat_map(|file| file.conjectures).collect())
    }
}

impl Changes {
    /// Loads every file, and reports the mistakes of them all at once.
    pub fn load(&self, files: &[PathBuf], method: Method) -> Result<Vec<Loaded>> {
        let overrides =
            Overrides { profile: self.profile.clone(), settings: self.settings.clone() };
        let (loaded, errors): (Vec<Loaded>, Vec<_>) =
            files.iter().map(|path| conjecture::load(path, &overrides, method)).partition_result();
        if !errors.is_empty() {
            bail!("{}", errors.iter().map(|error| format!("{error:#}")).join("\n\nerror: "));
        }
        // Some file systems would give two names that differ only in case one folder.
        let by_name = files
            .iter()
            .zip(&loaded)
            .into_group_map_by(|(_, file)| file.conjectures[0].statement.name.to_lowercase());
        if let Some(twins) = by_name.values().find(|files| files.len() > 1) {
            let name = &twins[0].1.conjectures[0].statement.name;
            bail!(
                "two conjectures are named `{name}`: {} and {}; rename one",
                twins[0].0.display(),
                twins[1].0.display()
            );
        }
        refuse_stray_settings(&self.settings, &loaded)?;
        if let Some(profile) =
            self.profile.as_ref().filter(|_| !loaded.iter().any(|file| file.has_profile))
        {
            say!("warning: no file has [profile.{profile}], so all keep their own bounds");
        }
        for file in &loaded {
            remark_on(file, &file.conjectures[0].statement.name);
        }
        refuse_too_many_sizes(&loaded)?;
        require_solver(&loaded)?;
        Ok(loaded)
    }
}

/// A file, or the conjecture files directly in a folder.
fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        let with_ending = PathBuf::from(format!("{}.toml", path.display()));
        let near = [
            Path::new(DEFAULT_FOLDER).join(path),
            Path::new(DEFAULT_FOLDER).join(&with_ending),
            with_ending,
        ];
        if let Some(near) = near.iter().find(|near| !path.exists() && near.exists()) {
            bail!("there is no {}; did you mean {}?", path.display(), near.display());
        }
        return Ok(vec![path.into()]);
    }
    let (files, folders) = contents(path)?;
    let more = folders
        .iter()
        .filter(|folder| contents(folder).is_ok_and(|(files, _)| !files.is_empty()))
        .map(|folder| folder.display())
        .join(", ");
    match (files.is_empty(), more.is_empty()) {
        (true, true) => bail!("{} holds no conjecture files (*.toml); {NO_FILES}", path.display()),
        (true, false) => {
            bail!(
                "{} itself holds no conjecture files (*.toml), but there are some in {more}",
                path.display()
            )
        }
        (false, false) => {
            say!("note: not running the conjectures in {more}; name a subfolder to run it")
        }
        (false, true) => {}
    }
    Ok(files)
}

fn contents(folder: &Path) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let entries = std::fs::read_dir(folder)
        .with_context(|| format!("cannot read the folder {}", folder.display()))?;
    let visible =
        entries.flatten().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let (folders, mut files): (Vec<PathBuf>, Vec<PathBuf>) =
        visible.map(|entry| entry.path()).ordered().partition(|path| path.is_dir());
    files.retain(|path| conjecture::is_toml(path) && !conjecture::is_game_file(path));
    Ok((files, folders))
}
