//! Runs the `gainsay` program in a temporary folder.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_gainsay");

/// A path within this repository.
pub fn shipped(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// How many random cases to try: all with `--include-ignored`, as in CI, and otherwise a quarter.
pub fn rounds(all: u64) -> u64 {
    if std::env::args().any(|flag| flag == "--include-ignored") { all } else { all.div_ceil(4) }
}

/// The seeds of a property test. `GAINSAY_CASES` asks for more than `cargo test` has time for.
pub fn cases(all: u64) -> Range<u64> {
    0..std::env::var("GAINSAY_CASES").map_or(rounds(all), |cases| cases.parse().unwrap())
}

/// An empty working folder, removed when dropped. All paths are relative to it, unless they are
/// absolute.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Desk {
        Desk(TempDir::new().unwrap())
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(path)
    }

    /// Writes a file, and the folders that lead to it.
    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> &Desk {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        let path = self.path(path);
        fs::read_to_string(&path)
            .unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()))
    }

    /// Copies a folder with all that is in it.
    pub fn copy(&self, from: impl AsRef<Path>, to: impl AsRef<Path>) -> &Desk {
        for file in self.files(&from) {
            self.write(to.as_ref().join(&file), fs::read(self.path(&from).join(&file)).unwrap());
        }
        self
    }

    /// The program with these arguments, not yet started.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(args).current_dir(self.0.path());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        self.command(args).output().unwrap().into()
    }

    /// The same for arguments that hold no spaces: `desk.line("run a.toml --keep 5")`.
    pub fn line(&self, args: &str) -> Ran {
        self.run(&args.split_whitespace().collect::<Vec<_>>())
    }

    /// Every file under a folder, by its path within it, in order.
    pub fn files(&self, folder: impl AsRef<Path>) -> Vec<String> {
        let mut files = Vec::new();
        for entry in fs::read_dir(self.path(folder)).unwrap().map(Result::unwrap) {
            let name = entry.file_name().into_string().unwrap();
            match entry.path().is_dir() {
                true => files
                    .extend(self.files(entry.path()).iter().map(|file| format!("{name}/{file}"))),
                false => files.push(name),
            }
        }
        files.sort();
        files
    }

    /// The text of every CSV under a folder, by its path within it.
    pub fn csvs(&self, folder: impl AsRef<Path>) -> BTreeMap<String, String> {
        let names = self.files(&folder).into_iter().filter(|name| name.ends_with(".csv"));
        names.map(|name| (name.clone(), self.read(folder.as_ref().join(name)))).collect()
    }

    /// The rows of one CSV, each by column name.
    pub fn rows(&self, path: impl AsRef<Path>) -> Vec<BTreeMap<String, String>> {
        csv::Reader::from_reader(self.read(path).as_bytes())
            .deserialize()
            .map(Result::unwrap)
            .collect()
    }

    pub fn column(&self, path: impl AsRef<Path>, name: &str) -> Vec<String> {
        self.rows(path).iter().map(|row| row[name].clone()).collect()
    }
}

/// How a command ended. The checks chain: `desk.line("run").exits(2).says("no conjectures")`.
#[derive(Debug)]
pub struct Ran {
    /// `None` if a signal killed it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Ran {
        assert_eq!(self.code, Some(code), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Standard output holds this text.
    #[track_caller]
    pub fn prints(self, text: &str) -> Ran {
        assert!(
            self.stdout.contains(text),
            "no {text:?} in stdout:\n{}\nstderr:\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// Standard error holds this text.
    #[track_caller]
    pub fn says(self, text: &str) -> Ran {
        assert!(self.stderr.contains(text), "no {text:?} in stderr:\n{}", self.stderr);
        self
    }
}
