//! `gainsay new` and `gainsay init`. Neither ever replaces a file.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gainsay_engine::conjecture::{domain_named, is_toml, names_a_file};
use gainsay_engine::output::terminal::counted;
use gainsay_rules::file;
use include_dir::{Dir, File, include_dir};

static CONJECTURES: Dir = include_dir!("$CARGO_MANIFEST_DIR/conjectures");
static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts");

#[derive(clap::Args)]
pub struct NewArgs {
    /// The game of a new conjecture, such as dice or a game file; or `game` for a new game
    domain: String,
    /// The file to write, such as conjectures/my-hunch.toml
    file: PathBuf,
}

#[derive(clap::Args)]
pub struct InitArgs {
    /// Where to put the folders `conjectures`, `games` and `scripts`
    #[arg(default_value = ".")]
    dir: PathBuf,
}

pub fn new(args: NewArgs) -> Result<()> {
    let is_game = args.domain.eq_ignore_ascii_case("game");
    let domain = (!is_game).then(|| domain_named(&args.domain)).transpose()?;
    let mut path = args.file;
    ensure!(!path.is_dir(), "{} is a folder; name a file in it", path.display());
    // `run` finds nothing else in a folder.
    if !is_toml(&path) {
        path.as_mut_os_string().push(".toml");
    }
    let shown = path.display();
    let (text, next) = match domain {
        Some(domain) => {
            let name = match names_a_file(&args.domain) {
                true => path_from(&path, Path::new(&args.domain))?,
                false => domain.spec().name.clone(),
            };
            let quoted = toml::Value::from(name).to_string();
            let text = domain.spec().starter.replace("\"DOMAIN\"", &quoted);
            (text, format!("run {shown}"))
        }
        None => {
            (file::STARTER.into(), format!("table {shown} 'outcome(position)' --set max_size=8"))
        }
    };
    ensure!(create(&path, text.as_bytes())?, "{shown} already exists; choose another name");
    say!("wrote {shown}; edit it, then `gainsay {next}`");
    Ok(())
}

/// The way to a game's file from the folder of a conjecture.
fn path_from(conjecture: &Path, game: &Path) -> Result<String> {
    let folder = std::path::absolute(conjecture)?.with_file_name("");
    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let path = pathdiff::diff_paths(game.canonicalize()?, folder.canonicalize()?);
    Ok(path.as_deref().unwrap_or(game).display().to_string())
}

pub fn init(args: InitArgs) -> Result<()> {
    // The benchmark needs the repository.
    let scripts = SCRIPTS.files().filter(|file| file.path() != "benchmark.sh");
    for (name, files, purpose) in [
        ("conjectures", files_under(&CONJECTURES), "; `gainsay run` tests them"),
        ("games", crate::games::FILES.files().collect(), ", to copy for games of your own"),
        ("scripts", scripts.collect(), ", for runs overnight and on clusters"),
    ] {
        let folder = args.dir.join(name);
        let written = unpack(files, &folder)?;
        say!("wrote {} in {}{purpose}", counted(written, "file"), folder.display());
    }
    Ok(())
}

fn files_under<'a>(folder: &Dir<'a>) -> Vec<&'a File<'a>> {
    folder.files().chain(folder.dirs().flat_map(files_under)).collect()
}

/// How many of the files were new.
fn unpack<'a>(files: impl IntoIterator<Item = &'a File<'a>>, folder: &Path) -> Result<usize> {
    let mut written = 0;
    for file in files {
        let path = folder.join(file.path());
        if create(&path, file.contents())? {
            written += 1;
        } else if !fs::read(&path).is_ok_and(|own| own == file.contents()) {
            say!("kept your own {}", path.display());
        }
    }
    Ok(written)
}

/// Whether the file was new. A script is made executable.
pub fn create(path: &Path, contents: &[u8]) -> Result<bool> {
    let failed = || format!("cannot write {}", path.display());
    path.parent().map_or(Ok(()), fs::create_dir_all).with_context(failed)?;
    let mut options = fs::File::options();
    #[cfg(unix)]
    if contents.starts_with(b"#!") {
        // The umask narrows it.
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o777);
    }
    match options.write(true).create_new(true).open(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        file => {
            file.and_then(|mut file| file.write_all(contents)).map(|()| true).with_context(failed)
        }
    }
}
