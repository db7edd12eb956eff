//! Where a sweep and a plain solver may differ and both be right, as each has its own enclosure of
//! a real. They must still overlap, and what one proves the other must not refute.

use gainsay_domain::claim::Claim;
use gainsay_domain::spreadsheet::guarded;
use gainsay_domain::totals::Outcome;
use gainsay_language::{Leeway, Node};
use gainsay_math::real::Real;
use itertools::{Itertools, chain};

use super::books::Columns;

pub const UNKNOWN: &str = "unknown";
const SEPARATORS: [char; 8] = ['[', ']', '(', ')', ',', ';', '=', ' '];

pub fn of_outcome(claim: &Claim) -> Leeway {
    claim.program.leeway(chain(&claim.assumptions, [&claim.statement]))
}

/// Whether the two may differ in which objects they skip.
fn may_skip_others(claim: &Claim) -> bool {
    claim.program.leeway(&claim.assumptions) != Leeway::None
}

/// For two outcomes of one object that differ.
pub fn allows_outcomes(claim: &Claim, outcomes: [Outcome; 2]) -> bool {
    match of_outcome(claim) {
        Leeway::None => false,
        _ if outcomes.contains(&Outcome::Skipped) && !may_skip_others(claim) => false,
        Leeway::Enclosures => outcomes.contains(&Outcome::Undecided),
        Leeway::Ends => true,
    }
}

/// For two spellings of a record, or without one of the witness, that differ. It says whether the
/// one bears out the other, and gives `None` if they cannot both be right.
pub fn bears_out(claim: &Claim, record: Option<&Node>, cells: [&str; 2]) -> Option<bool> {
    match claim.program.leeway([record.unwrap_or(&claim.statement)]) {
        Leeway::None => None,
        _ if overlap(cells) => Some(true),
        Leeway::Enclosures if record.is_some() => None,
        // A narrower enclosure may refute an earlier case, and so give another witness.
        _ => Some(false),
    }
}

fn overlap(cells: [&str; 2]) -> bool {
    let [one, other] = cells.map(|cell| cell.trim_start_matches('\''));
    let is_truth = |part: &str| [UNKNOWN, "true", "false"].contains(&part);
    let parts_overlap = |(one, other): (&str, &str)| match (one.parse::<Real>(), other.parse()) {
        (Ok(one), Ok(other)) => one.overlaps(&other),
        _ => one == other || [one, other].contains(&UNKNOWN) && is_truth(one) && is_truth(other),
    };
    one.matches(SEPARATORS).eq(other.matches(SEPARATORS))
        && one.split(SEPARATORS).zip(other.split(SEPARATORS)).all(parts_overlap)
}

/// Whether two counts could be of the same objects, if each leaves so many more in doubt.
fn may_agree([one, other]: [u128; 2], in_doubt: [u128; 2]) -> bool {
    one <= other.saturating_add(in_doubt[1]) && other <= one.saturating_add(in_doubt[0])
}

/// For two counts of one size that differ.
pub fn allows_counts(claim: &Claim, counts: [Columns; 2]) -> bool {
    let [objects, checked, _, failed, undecided] =
        std::array::from_fn(|column| counts.map(|counts| counts[column]));
    let are_of_same_objects =
        objects.iter().all_equal() && (checked.iter().all_equal() || may_skip_others(claim));
    match of_outcome(claim) {
        Leeway::None => false,
        Leeway::Enclosures => are_of_same_objects && may_agree(failed, undecided),
        Leeway::Ends => are_of_same_objects,
    }
}

/// For two counts of a tally's value that differ, and the counts of `unknown` beside them.
pub fn allows_tally(
    claim: &Claim,
    (tally, value): &(String, String),
    counts: [u128; 2],
    unknown: [u128; 2],
) -> bool {
    let Some((_, node)) = claim.tallies.iter().find(|(name, _)| guarded(name) == *tally) else {
        return false;
    };
    match claim.program.leeway([node]) {
        _ if may_skip_others(claim) => true,
        Leeway::None => false,
        Leeway::Enclosures => value == UNKNOWN || may_agree(counts, unknown),
        Leeway::Ends => true,
    }
}
