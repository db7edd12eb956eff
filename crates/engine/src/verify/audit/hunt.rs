//! Rechecks `hunted.csv` on the plain side. It needs no sweep.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use gainsay_domain::Method;
use gainsay_domain::plain::Deadline;
use gainsay_domain::totals::Outcome;
use gainsay_language::Evaluator;
use gainsay_math::{limits, work};

use super::books::{Row, listed_rows};
use super::{Effort, Ledger, PlainWorld, Stage, check_row, recount};
use crate::conjecture::{self, Conjecture};
use crate::output::terminal::counted;
use crate::store::annex::Annex;
use crate::store::hunted::{FILE, LIST, StoredHunt};
use crate::store::results::list_header;

/// The work of listing the positions of one size.
const STEPS_TO_LIST: u64 = 1 << 27;

pub fn audit_hunt(folder: &Path, effort: &Effort, ledger: &Ledger) {
    ledger.open().is_of_hunt = true;
    if let Err(error) = check(folder, effort, ledger) {
        ledger.disagree(format!("{}: {error:#}", folder.display()));
    }
    ledger.open().stage = Stage::Done;
}

fn check(folder: &Path, effort: &Effort, ledger: &Ledger) -> Result<()> {
    let hunt = StoredHunt::read(folder)?.with_context(|| format!("{FILE} is missing"))?;
    let conjecture = conjecture::restore(&hunt.stored("the hunt"), Method::Single)?;
    ensure!(hunt.is_of(&conjecture), "the theorem in {FILE} is not that of its text");
    let mut world = PlainWorld::new(&conjecture);
    world.game = conjecture.domain.plain(&conjecture.for_every_size());
    let deadline = Instant::now() + recount::time_for(effort.objects);
    world.deadline = Deadline(Some(deadline));
    let mut evaluator = Evaluator::plain(&conjecture.claim.program, world);
    let (mut too_large, mut unplaced) = (0, 0);
    for row in listed_rows(folder, LIST, &list_header(&conjecture.claim))? {
        let checked = place(&conjecture, &evaluator.world, &row, deadline).and_then(|is_placed| {
            unplaced += usize::from(!is_placed);
            check_row(&conjecture, &mut evaluator, &row, None, Outcome::Failed, true)
        });
        match checked {
            Ok(true) => ledger.open().rows += 1,
            Ok(false) => too_large += 1,
            Err(why) => ledger.disagree(format!("{}: {}: {why}", row.place, row.cells[0])),
        }
    }
    let gaps = [
        (too_large, "", "which the plain solver cannot settle within --recount"),
        (unplaced, "that the file lists ", "among too many to list"),
    ];
    for (count, start, end) in gaps.into_iter().filter(|gap| gap.0 > 0) {
        ledger.open().not_rechecked.push(format!("{start}{}, {end}", counted(count, "object")));
    }
    Ok(())
}

/// Whether the object is sure to be one of the claim's. An `Err` says why it is not.
fn place(
    conjecture: &Conjecture,
    world: &PlainWorld,
    row: &Row,
    deadline: Instant,
) -> Result<bool, String> {
    let (text, object) = (&row.cells[0], row.object(conjecture)?);
    let is_listed = match &conjecture.generated {
        Some(space) => {
            let mut is_met = false;
            let scan = space.scan(deadline, |generated| {
                is_met = generated.text == *text;
                if is_met { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            (is_met || scan.is_ok_and(|is_whole| is_whole)).then_some(is_met)
        }
        None if !world.game.is_within_bounds(text) => Some(false),
        None if conjecture.domain.text().is_none() => Some(true),
        // A game in a file can solve positions that its `positions` leaves out.
        None => work::metered(STEPS_TO_LIST, || world.game.objects(object.key[0], limits::ITEMS))
            .0
            .filter(|all| !all.is_empty())
            .map(|all| all.iter().any(|each| each.contains(text))),
    };
    match is_listed {
        Some(false) => Err("it is not one of the claim's objects".into()),
        sure => Ok(sure.is_some()),
    }
}
