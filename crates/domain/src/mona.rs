//! Runs the `mona` program on a sentence.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};
use std::{io, thread};

use crate::smt::{complaint, shelter};

const TIME_LIMIT: Duration = Duration::from_secs(600);

#[derive(Debug, thiserror::Error)]
pub enum MonaError {
    #[error("mona was stopped")]
    Stopped,
    #[error("mona passed the limit of 10 minutes")]
    OutOfTime,
    #[error("mona failed: {0}")]
    Failed(String),
    #[error("mona could not be run: {0}")]
    Io(#[from] io::Error),
}

/// Whether a text without free variables is valid, or `None` if MONA is not on PATH.
pub fn is_valid(text: &str, stop: &dyn Fn() -> bool) -> Result<Option<bool>, MonaError> {
    ask(Command::new("mona").arg("-q"), text, TIME_LIMIT, stop)
}

fn ask(
    program: &mut Command,
    text: &str,
    limit: Duration,
    stop: &dyn Fn() -> bool,
) -> Result<Option<bool>, MonaError> {
    let folder = tempfile::tempdir()?;
    let [question, answer] = ["step.mona", "answer"].map(|name| folder.path().join(name));
    fs::write(&question, text)?;
    let said = File::create(&answer)?;
    shelter(program.arg(question).stdin(Stdio::null()).stderr(said.try_clone()?).stdout(said));
    let mut child = match program.spawn() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        child => child?,
    };
    let start = Instant::now();
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        let is_late = start.elapsed() > limit;
        if is_late || stop() {
            child.kill()?;
            child.wait()?;
            return Err(if is_late { MonaError::OutOfTime } else { MonaError::Stopped });
        }
        thread::sleep(Duration::from_millis(5));
    };
    let output = Output { status, stdout: fs::read(answer)?, stderr: Vec::new() };
    match String::from_utf8_lossy(&output.stdout).lines().next() {
        Some("Formula is valid") if status.success() => Ok(Some(true)),
        Some("Formula is unsatisfiable") if status.success() => Ok(Some(false)),
        _ => Err(MonaError::Failed(complaint(&output))),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn ask_script(script: &str, limit: Duration, stop: bool) -> Result<Option<bool>, MonaError> {
        ask(Command::new("sh").args(["-c", script]), "", limit, &|| stop)
    }

    #[test]
    fn only_a_clean_answer_counts() {
        let said = |script| ask_script(script, TIME_LIMIT, false);
        assert_eq!(said("echo Formula is valid").unwrap(), Some(true));
        assert_eq!(said("echo Formula is unsatisfiable").unwrap(), Some(false));
        for script in ["true", "echo Formula is valid; exit 1", "echo Error; echo Formula is valid"]
        {
            assert!(matches!(said(script), Err(MonaError::Failed(_))), "{script}");
        }
        let missing = ask(&mut Command::new("/nonexistent/mona"), "", TIME_LIMIT, &|| false);
        assert_eq!(missing.unwrap(), None);
    }

    #[test]
    fn it_ends_on_request_and_at_the_limit() {
        let endless = "exec sleep 100";
        assert!(matches!(ask_script(endless, TIME_LIMIT, true), Err(MonaError::Stopped)));
        assert!(matches!(ask_script(endless, Duration::ZERO, false), Err(MonaError::OutOfTime)));
    }

    #[test]
    #[ignore = "needs mona"]
    fn the_real_program_is_understood() {
        let said = |text| is_valid(text, &|| false);
        assert_eq!(said("ws1s; all1 p: ex1 q: q > p;").unwrap(), Some(true));
        assert_eq!(said("ws1s; all1 p: ex1 q: q < p;").unwrap(), Some(false));
        assert!(said("ws1s; all1;").is_err());
    }
}
