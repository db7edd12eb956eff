//! The public library: thin, opaque covers over the types that the command line uses.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use gainsay_domain::Method;
use gainsay_domain::totals::List;
use gainsay_engine::background::BROKEN;
use gainsay_engine::conjecture::{self, Example, Loaded, Overrides, Setting, pairs};
use gainsay_engine::findings::{self, Verdict};
use gainsay_engine::run;
use gainsay_engine::sweep::Plan;
use gainsay_math::limits;
use itertools::Itertools;

/// Why something could not be loaded, run or evaluated. It displays as `gainsay` would print it.
#[derive(Clone, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// The message as it is, since it may point into a file over several lines.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Error {
    fn of(error: anyhow::Error) -> Error {
        Error(format!("{error:#}"))
    }
}

/// Deep expressions need more stack than the caller's thread may have.
fn with_full_stack<T: Send>(work: impl FnOnce() -> anyhow::Result<T> + Send) -> Result<T, Error> {
    crate::games::install();
    let done = limits::with_full_stack(work).context(BROKEN);
    done.flatten().map_err(Error::of)
}

fn read_settings(settings: &[&str]) -> anyhow::Result<Vec<Setting>> {
    let read = |text: &&str| text.parse().map_err(|cause| anyhow!("`{text}`: {cause}"));
    settings.iter().map(read).collect()
}

/// The value of an expression on one object of a domain, spelled as `gainsay eval` prints it.
/// The domain may be the path of a game file. Each of the `settings` is `KEY=VALUE`, as for
/// `--set`.
pub fn evaluate(
    domain: &str,
    object: &str,
    expression: &str,
    settings: &[&str],
) -> Result<String, Error> {
    with_full_stack(|| {
        let example = Example::new(object, Some(domain), &read_settings(settings)?)?;
        Ok(example.answer(&example.compile(expression)?)?.value)
    })
}

/// A conjecture file, checked and ready to run.
pub struct Conjecture(Loaded);

impl Conjecture {
    /// Reads a file. Each of the `settings` is `KEY=VALUE`, as for `--set`.
    pub fn load(path: impl AsRef<Path>, settings: &[&str]) -> Result<Conjecture, Error> {
        let path = path.as_ref();
        Conjecture::with(settings, |overrides| conjecture::load(path, overrides, Method::Auto))
    }

    /// Reads the text of a file, as if it were `conjecture.toml` in the current folder.
    pub fn parse(text: &str, settings: &[&str]) -> Result<Conjecture, Error> {
        Conjecture::with(settings, |overrides| {
            ensure!(text.len() <= limits::FILE_BYTES, "the text is past the limit of 1 MB");
            conjecture::from_text(Path::new("conjecture.toml"), text, overrides, Method::Auto)
        })
    }

    fn with(
        settings: &[&str],
        load: impl FnOnce(&Overrides) -> anyhow::Result<Loaded> + Send,
    ) -> Result<Conjecture, Error> {
        with_full_stack(|| {
            let overrides = Overrides { profile: None, settings: read_settings(settings)? };
            let files = [load(&overrides)?];
            refuse_stray_settings(&overrides.settings, &files)?;
            refuse_too_many_sizes(&files)?;
            require_solver(&files)?;
            let [file] = files;
            Ok(Conjecture(file))
        })
    }

    /// What is allowed in the file, but is probably a mistake.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.0.warnings.iter().map(String::as_str)
    }
}

impl fmt::Debug for Conjecture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Conjecture").field(&self.0.conjectures[0].statement.name).finish()
    }
}

/// A setting that no file has a use for would otherwise be ignored in silence.
pub fn refuse_stray_settings(settings: &[Setting], files: &[Loaded]) -> anyhow::Result<()> {
    let domains = files.iter().map(|file| &*file.conjectures[0].domain).collect_vec();
    for setting in settings {
        setting.refuse_unknown_key(&domains)?;
        ensure!(
            domains.iter().any(|&domain| setting.fits(domain)),
            "--set {0} reaches no file: `{0}` is not a key of {1}",
            setting.key,
            domains.iter().map(|domain| &domain.spec().name).unique().join(" or ")
        );
    }
    Ok(())
}

/// A run keeps counts for each size, which `table --by` does not.
pub fn refuse_too_many_sizes(files: &[Loaded]) -> anyhow::Result<()> {
    for first in files.iter().map(|file| &file.conjectures[0]).filter(|first| !first.is_listed()) {
        ensure!(
            first.space.largest_size() <= limits::SIZES
                || first.space.objects().is_some_and(|objects| objects <= limits::SIZES.into()),
            "{}: a run is limited to {} sizes; lower `{}`, or count with `gainsay table --by`",
            first.statement.name,
            limits::grouped(limits::SIZES),
            first.domain.spec().size_bound
        );
    }
    Ok(())
}

/// Finds out before any time is spent whether the solver works, if a file needs it.
pub fn require_solver(files: &[Loaded]) -> anyhow::Result<()> {
    match files.iter().map(|file| &file.conjectures[0]).find(|first| first.needs_solver()) {
        Some(first) => gainsay_domain::smt::require().with_context(|| first.statement.name.clone()),
        None => Ok(()),
    }
}

/// How to run a conjecture. By default it uses every core, and is never cancelled.
#[derive(Clone, Debug)]
#[must_use]
pub struct Runner {
    threads: usize,
    plan: Plan,
    cancel: Cancel,
}

impl Default for Runner {
    fn default() -> Runner {
        let plan = Plan::keeping(run::USUAL_KEEP);
        Runner { threads: run::cores(), plan, cancel: Cancel::new() }
    }
}

impl Runner {
    /// A runner with the defaults of `gainsay run`.
    pub fn new() -> Runner {
        Runner::default()
    }

    /// Uses this many threads. The findings do not depend on it.
    pub fn threads(self, threads: usize) -> Runner {
        Runner { threads, ..self }
    }

    /// Lists this many counterexamples, rather than 1,000. The counts are exact regardless.
    pub fn keep(self, keep: usize) -> Runner {
        Runner { plan: Plan { keep, ..self.plan }, ..self }
    }

    /// Whether to finish the least size that has a counterexample, and report no larger one.
    pub fn first(self, first: bool) -> Runner {
        Runner { plan: Plan { first, ..self.plan }, ..self }
    }

    /// Stops once this token is cancelled.
    pub fn cancelled_by(self, cancel: &Cancel) -> Runner {
        Runner { cancel: cancel.clone(), ..self }
    }

    /// Sweeps a conjecture in memory, and gives findings for each of its rulesets. Unless the file
    /// sweeps over rules, that is one.
    ///
    /// A cancelled run is no error: it gives what was found so far. Nor does it wait for a slow
    /// object, on which a thread may go on working in the background.
    pub fn run(
        &self,
        conjecture: &Conjecture,
        mut on_event: impl FnMut(Event<'_>),
    ) -> Result<Vec<Findings>, Error> {
        let mut pass_on = |event: run::Event| match event {
            run::Event::Progress(now) => on_event(Event::Progress(&Progress {
                objects: now.objects,
                time_left: now.time_left(),
            })),
            run::Event::Counterexample { sweep, object } => {
                on_event(Event::Counterexample { sweep, object })
            }
        };
        let runner = run::Runner { threads: self.threads, cancel: self.cancel.0.clone() };
        let run = runner.in_memory(&conjecture.0.conjectures, self.plan, &mut pass_on);
        let sweeps = run.map_err(Error::of)?.sweeps.into_iter();
        Ok(sweeps.map(|sweep| Findings { all: sweep.findings, keep: sweep.plan.keep }).collect())
    }
}

/// A token that stops a run. Cancelling one of its clones, on any thread, cancels them all.
#[derive(Clone, Debug, Default)]
pub struct Cancel(run::Cancel);

impl Cancel {
    /// A token that waits to be cancelled.
    pub fn new() -> Cancel {
        Cancel::default()
    }

    /// A token that also cancels itself, so long from now.
    pub fn after(time_limit: Duration) -> Cancel {
        Cancel(run::Cancel::after(time_limit))
    }

    /// Stops every run that has this token, now or later.
    pub fn cancel(&self) {
        self.0.cancel();
    }
}

/// News of a run. It arrives on the thread that began the run.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Comes about ten times a second, and at the end.
    Progress(&'a Progress),
    /// A sweep has met its first counterexample. A smaller one may yet be found.
    #[non_exhaustive]
    Counterexample {
        /// The sweep's place among the findings of the run.
        sweep: usize,
        /// As the results spell it.
        object: &'a str,
    },
}

/// How far a run has come.
#[derive(Debug)]
pub struct Progress {
    objects: u128,
    time_left: Option<Duration>,
}

impl Progress {
    /// How many objects have been judged so far, under all rulesets.
    pub fn objects(&self) -> u128 {
        self.objects
    }

    /// A rough estimate, once a second or so of work has made one possible.
    pub fn time_left(&self) -> Option<Duration> {
        self.time_left
    }
}

/// What a run has shown of a conjecture under one ruleset. The counts are exact.
pub struct Findings {
    all: findings::Findings,
    keep: usize,
}

impl Findings {
    /// The rules that were set, as `KEY=VALUE` pairs between semicolons.
    pub fn rules(&self) -> String {
        pairs(&self.all.conjecture.rules())
    }

    /// The verdict within the bounds.
    pub fn verdict(&self) -> Verdict {
        self.all.verdict()
    }

    /// What went wrong, and on which object, if the verdict is [`Verdict::Error`].
    pub fn error(&self) -> Option<&str> {
        self.all.error.as_deref()
    }

    /// False if the run stopped early, so that the counts are of only some of the objects.
    pub fn is_finished(&self) -> bool {
        self.all.is_finished
    }

    /// How many objects were judged, whether or not they met the assumptions.
    pub fn objects(&self) -> u128 {
        self.all.counts().objects()
    }

    /// How many met the assumptions and the claim.
    pub fn passed(&self) -> u128 {
        self.all.counts().passed
    }

    /// How many met the assumptions but not the claim.
    pub fn failed(&self) -> u128 {
        self.all.counts().failed
    }

    /// How many could not be decided within the bounds.
    pub fn undecided(&self) -> u128 {
        self.all.counts().undecided
    }

    /// The smallest counterexample, once every object of its size or less has been judged.
    pub fn smallest_counterexample(&self) -> Option<&str> {
        self.all.smallest_counterexample()
    }

    /// The smallest counterexamples that were found, in order, and at most [`Runner::keep`].
    pub fn counterexamples(&self) -> impl Iterator<Item = &str> {
        self.all.list(List::Failed).iter().take(self.keep).map(|found| &*found.listing.object)
    }
}

impl fmt::Debug for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Findings")
            .field("rules", &self.rules())
            .field("verdict", &self.verdict())
            .field("counts", &self.all.counts())
            .finish_non_exhaustive()
    }
}
