//! What judges dice sets, one at a time or by families.

use std::collections::BTreeSet;
use std::sync::Arc;

use gainsay_domain::claim::Claim;
use gainsay_language::{Evaluator, Span};

use crate::world::DiceWorld;

pub struct DiceJudge {
    pub claim: Arc<Claim>,
    pub evaluator: Evaluator<DiceWorld>,
    /// The expressions seen so far to need every die of a family decided.
    pub forcing: BTreeSet<Span>,
}
