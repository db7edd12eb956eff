//! Finds the assumption that makes a sweep vacuous, by sweeping under ever more of its assumptions.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use gainsay_domain::{Cutoffs, Sink};
use gainsay_language::{Node, Span};
use gainsay_math::limits;
use itertools::Itertools;

use crate::conjecture::{self, Conjecture, Stored};

/// How long a task runs before its objects are looked at.
const TURN: Duration = Duration::from_millis(5);

/// Says which assumption, or operand of an `and` in one, is the first that no object meets together
/// with those before it. If that takes longer than `budget`, it says only what was shown.
pub fn cause(conjecture: &Arc<Conjecture>, budget: Duration) -> String {
    let claim = &conjecture.claim;
    let spans =
        claim.assumptions.iter().flat_map(Node::conjuncts).map(|node| node.span).collect_vec();
    let deadline = Instant::now() + budget;
    let answers = try_prefixes(conjecture.clone(), spans.clone(), deadline);
    for (place, &span) in spans.iter().enumerate() {
        let is_met = match place + 1 == spans.len() {
            true => Ok(false),
            false => answers.recv_timeout(deadline.saturating_duration_since(Instant::now())),
        };
        let assumption = claim.program.quote(span);
        match (is_met, place) {
            (Ok(true), _) => {}
            (Ok(false), 0) => return format!("none meets `{assumption}`"),
            (Ok(false), _) => {
                return format!("none meets `{assumption}` together with those before it");
            }
            (Err(_), _) => {
                return format!(
                    "a brief search narrows the cause only to `{assumption}` or one after it"
                );
            }
        }
    }
    "the file has none".into()
}

/// Answers, for the first assumption, then the first two and so on, whether some object meets them.
/// The thread is never waited for, since one object may take any time.
fn try_prefixes(
    conjecture: Arc<Conjecture>,
    spans: Vec<Span>,
    deadline: Instant,
) -> mpsc::Receiver<bool> {
    let (sender, answers) = mpsc::channel();
    let search = move || -> Result<()> {
        for length in (1..spans.len()).take_while(|_| Instant::now() < deadline) {
            sender.send(is_met(&*assuming(&conjecture, &spans[..length])?, deadline)?)?;
        }
        Ok(())
    };
    // Any failure shows as a missing answer.
    let _ = std::thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(search);
    answers
}

/// The same objects under just these assumptions, with nothing else to work out.
fn assuming(conjecture: &Conjecture, spans: &[Span]) -> Result<Arc<Conjecture>> {
    let sources = &conjecture.claim.program.sources;
    // The brackets let an operand run over several lines, as it may have in its own.
    let source = |span: &Span| {
        format!("({}\n)", &sources[span.source as usize][span.start as usize..span.end as usize])
    };
    let mut file: toml::Table = conjecture.statement.text.parse()?;
    file.insert("assume".into(), spans.iter().map(source).collect_vec().into());
    file.insert("claim".into(), "true".into());
    file.remove("tally");
    file.remove("record");
    conjecture::restore(&Stored {
        name: &conjecture.statement.name,
        text: &file.to_string(),
        domain: &conjecture.domain.spec().name,
        game: conjecture.domain.text().map(|game| &*game.whole),
        bounds: &conjecture.bounds(),
        rules: &conjecture.rules(),
        listed: conjecture.listed.as_ref().map(|listed| listed.table()).as_deref(),
        is_one_of_many: false,
    })
}

fn is_met(conjecture: &Conjecture, deadline: Instant) -> Result<bool> {
    let mut worker = conjecture.space.worker();
    let mut tasks = conjecture.space.tasks(0);
    tasks.reverse();
    while let Some(task) = tasks.pop() {
        ensure!(Instant::now() < deadline, "out of time");
        let mut sink = Sink::new(1, Cutoffs::closed(), Instant::now() + TURN);
        tasks.extend(worker.run(&task, &mut sink)?);
        if sink.totals.sizes.values().any(|totals| totals.counts.checked() > 0) {
            return Ok(true);
        }
        ensure!(
            sink.totals.failure.is_none() && sink.breakdown.is_none(),
            "some object could not be judged"
        );
    }
    Ok(false)
}
