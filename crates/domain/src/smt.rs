//! Runs the `z3` program.

use std::io::{self, Write};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;
use std::thread;

/// z3's own count of steps, which unlike the clock is the same on every run.
const RESOURCE_LIMIT: u64 = 5_000_000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SolverError {
    #[error(
        "proofs for all piles need the z3 program, which is not on PATH; \
         install it with `sudo apt install z3` (Debian, Ubuntu) or `brew install z3` (macOS)"
    )]
    Missing,
    #[error("z3 failed: {0}")]
    Failed(String),
}

/// From the best news for a proof to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Answer {
    Unsat,
    OutOfSteps,
    Sat,
}

/// Checks that z3 is on PATH and can answer.
pub fn require() -> Result<(), SolverError> {
    match ask("(assert false)\n(check-sat)\n")? {
        Answer::Unsat => Ok(()),
        _ => Err(SolverError::Failed("it did not refute `false`".into())),
    }
}

/// Such as `Z3 version 4.8.12 - 64 bit`. What is proved within the limit on steps can depend on it.
pub fn version() -> Option<String> {
    static VERSION: LazyLock<Option<String>> = LazyLock::new(|| {
        let output = feed(Command::new("z3").arg("--version"), "").ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
    });
    VERSION.clone()
}

/// Solves the problems of an SMT-LIB text, and gives the worst of the answers.
pub fn ask(problems: &str) -> Result<Answer, SolverError> {
    ask_within(RESOURCE_LIMIT, problems)
}

pub fn ask_within(steps: u64, problems: &str) -> Result<Answer, SolverError> {
    ask_program(Command::new("z3").args(["-smt2", "-in", &format!("rlimit={steps}")]), problems)
}

fn ask_program(program: &mut Command, problems: &str) -> Result<Answer, SolverError> {
    let output = feed(program, problems).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => SolverError::Missing,
        _ => SolverError::Failed(error.to_string()),
    })?;
    let answer = |line: &str| match line {
        "unsat" => Some(Answer::Unsat),
        "unknown" => Some(Answer::OutOfSteps),
        "sat" => Some(Answer::Sat),
        _ => None,
    };
    let answers: Option<Vec<_>> =
        String::from_utf8_lossy(&output.stdout).lines().map(answer).collect();
    let complete = answers.filter(|answers| {
        output.status.success() && answers.len() == problems.matches("(check-sat)").count()
    });
    complete
        .and_then(|answers| answers.into_iter().max())
        .ok_or_else(|| SolverError::Failed(complaint(&output)))
}

/// How a solver ended and the start of what it said beyond `unsat`, on one line.
pub fn complaint(output: &Output) -> String {
    let said = String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat())
        .replace("unsat\n", "");
    format!(
        "it ended with {} and said {:?}",
        output.status,
        said.trim().chars().take(200).collect::<String>()
    )
}

/// Runs a program to its end on `input`, sheltered from the signals that ask gainsay to stop.
pub fn feed(program: &mut Command, input: &str) -> io::Result<Output> {
    shelter(program);
    let mut child =
        program.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let mut stdin = child.stdin.take().expect("stdin is piped");
    thread::scope(|scope| {
        // A second thread, lest both sides wait on a full pipe.
        let writer = scope.spawn(move || stdin.write_all(input.as_bytes()));
        let output = child.wait_with_output()?;
        let written = writer.join().expect("writing does not panic");
        // A program that failed explains more than the broken pipe does.
        if output.status.success() { written.map(|()| output) } else { Ok(output) }
    })
}

/// Ctrl-C reaches a whole process group and a scheduler's SIGTERM a whole job. If either killed the
/// solver, an orderly stop would be saved as an error. So the solver hears neither, and on Linux
/// dies with gainsay instead. Elsewhere it ends at its step limit.
#[cfg(unix)]
pub(crate) fn shelter(program: &mut Command) {
    use std::os::unix::process::CommandExt;

    program.process_group(0);
    #[cfg(target_os = "linux")]
    {
        let parent = std::process::id();
        // SAFETY: between fork and exec the closure makes only async-signal-safe calls and does not
        // allocate.
        unsafe {
            program.pre_exec(move || {
                let mut signals = std::mem::zeroed();
                libc::sigemptyset(&mut signals);
                libc::sigaddset(&mut signals, libc::SIGINT);
                libc::sigaddset(&mut signals, libc::SIGTERM);
                libc::sigaddset(&mut signals, libc::SIGHUP);
                libc::sigprocmask(libc::SIG_BLOCK, &signals, std::ptr::null_mut());
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
                if libc::getppid() as u32 != parent {
                    libc::_exit(1);
                }
                Ok(())
            });
        }
    }
}

#[cfg(not(unix))]
pub(crate) fn shelter(_: &mut Command) {}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn ask_script(script: &str) -> Result<Answer, SolverError> {
        ask_program(
            Command::new("sh").args(["-c", &format!("cat >/dev/null; {script}")]),
            "(check-sat)",
        )
    }

    #[test]
    fn a_missing_solver_is_an_error_that_says_how_to_install_it() {
        let error = ask_program(&mut Command::new("/nonexistent/z3"), "").unwrap_err();
        assert!(error.to_string().contains("apt install z3"), "{error}");
    }

    #[test]
    fn a_crashed_or_garbled_solver_is_an_error() {
        assert_eq!(ask_script("echo unsat"), Ok(Answer::Unsat));
        for script in [
            "true",
            "echo unsat; echo unsat",
            "echo unsat; exit 1",
            "echo unsat; kill -KILL $$",
            "echo '(error)'; echo unsat",
        ] {
            assert!(matches!(ask_script(script), Err(SolverError::Failed(_))), "{script}");
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn the_solver_does_not_hear_requests_to_stop() {
        let output = feed(Command::new("grep").args(["SigBlk", "/proc/self/status"]), "").unwrap();
        let mask = u64::from_str_radix(
            String::from_utf8_lossy(&output.stdout)["SigBlk:".len()..].trim(),
            16,
        )
        .unwrap();
        assert!([libc::SIGINT, libc::SIGTERM].iter().all(|signal| mask >> (signal - 1) & 1 == 1));
    }
}
