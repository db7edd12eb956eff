//! `gainsay new` and `gainsay init`. Neither ever replaces a file.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};
use include_dir::{Dir, include_dir};

use crate::domains;
use crate::output::terminal::counted;

static SHIPPED: Dir = include_dir!("$CARGO_MANIFEST_DIR/conjectures");

#[derive(clap::Args)]
pub struct NewArgs {
    /// dice, endnim or heap
    domain: String,
    /// The file to write, such as conjectures/my-hunch.toml
    file: PathBuf,
}

#[derive(clap::Args)]
pub struct InitArgs {
    /// Where to put the folder `conjectures`
    #[arg(default_value = ".")]
    dir: PathBuf,
}

pub fn new(args: NewArgs) -> Result<ExitCode> {
    let domain = domains::named(&args.domain).map_err(|help| anyhow!("unknown domain `{}`; {help}", args.domain))?;
    let mut path = args.file;
    ensure!(!path.is_dir(), "{} is a folder; name a file in it", path.display());
    // `run` finds nothing else in a folder.
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        path.as_mut_os_string().push(".toml");
    }
    ensure!(
        create(&path, domain.facts().starter.as_bytes())?,
        "{} already exists; choose another name",
        path.display()
    );
    say!("wrote {0}; edit it, then `gainsay run {0}`", path.display());
    Ok(ExitCode::SUCCESS)
}

pub fn init(args: InitArgs) -> Result<ExitCode> {
    let (root, mut folders, mut written) = (args.dir.join("conjectures"), vec![&SHIPPED], 0);
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        for file in folder.files() {
            let path = root.join(file.path());
            if create(&path, file.contents())? {
                written += 1;
            } else if !fs::read(&path).is_ok_and(|own| own == file.contents()) {
                say!("kept your own {}", path.display());
            }
        }
    }
    say!("wrote {} in {}; `gainsay run` tests them", counted(written, "file"), root.display());
    Ok(ExitCode::SUCCESS)
}

/// Whether the file was new.
fn create(path: &Path, contents: &[u8]) -> Result<bool> {
    let failed = || format!("cannot write {}", path.display());
    path.parent().map_or(Ok(()), fs::create_dir_all).with_context(failed)?;
    match fs::File::create_new(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        file => file.and_then(|mut file| file.write_all(contents)).map(|()| true).with_context(failed),
    }
}
