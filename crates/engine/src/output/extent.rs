//! What limits an answer: the part of the bounds that its counts cover, and the bounds on proofs.

use std::collections::BTreeMap;

use gainsay_domain::{Bound, Domain, Scope};

use super::record::{RunRecord, SummaryRow};
use crate::conjecture::{self, pairs};

impl RunRecord {
    /// Whether the counts are of every object within the bounds, or in the shard. A stop, an error
    /// and `--first` each leave some out.
    pub fn is_whole(&self) -> bool {
        let may_end_early = self.error.is_some() || self.first && self.summary.verdict == "refuted";
        self.finished && (self.shard.is_some() || !may_end_early || self.met_every_object())
    }

    fn met_every_object(&self) -> bool {
        self.summary.complete_through.parse().is_ok_and(|size: u32| {
            conjecture::restore(&self.stored())
                .is_ok_and(|conjecture| size >= conjecture.space.largest_size())
        })
    }

    /// Whether the counts of this size are known to be of all its objects.
    pub fn completed(&self, size: u32) -> bool {
        self.finished && self.shard.is_none()
            || self.summary.complete_through.parse().is_ok_and(|through: u32| size <= through)
    }
}

/// What goes before the bounds. The results of a list do not show whether `--first` left any out.
pub fn part_of(row: &SummaryRow, is_whole: bool) -> &'static str {
    match is_whole {
        true => "",
        false if row.verdict == "refuted" && row.complete_through.is_empty() => "all or part of ",
        false => "part of ",
    }
}

/// What to say of an unknown: the bounds on the search for a proof, of those that have a value.
pub fn advice_on_unknown(
    domain: &dyn Domain,
    value_of: impl Fn(&Bound) -> Option<u64>,
) -> Option<String> {
    let on_proofs = domain.spec().bounds.iter().filter(|bound| bound.scope != Scope::Objects);
    let values: BTreeMap<_, _> =
        on_proofs.filter_map(|bound| Some((bound.name, value_of(bound)?))).collect();
    let (example, _) = values.first_key_value()?;
    Some(format!(
        "no proof either way was found within {}; a higher --set {example}=N may find one",
        pairs(&values).replace("; ", ", ")
    ))
}
