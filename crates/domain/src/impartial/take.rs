//! The rule `take`.

use std::borrow::Cow;

use gainsay_math::limits;
use gainsay_math::order::Order;
use itertools::Itertools;

use crate::{Bound, Form, Rule, Settings};

pub const TAKE: Rule = Rule {
    name: Cow::Borrowed("take"),
    meaning: "The amounts that a move may take, such as [2, 3].",
    form: Form::Numbers(accept),
    default: None,
};

fn accept(amounts: Vec<i128>) -> Result<Vec<u32>, String> {
    if amounts.is_empty() {
        return Err(
            "`take` is empty, so no move could be made; leave it out to allow every amount".into(),
        );
    }
    let bound = Bound::sweep("an amount in `take`", 1, limits::BOXES, None, "");
    amounts.into_iter().ordered().dedup().map(|amount| bound.accept(amount)).collect()
}

pub fn of(settings: &Settings) -> Take {
    let amounts = |spelled: &str| Take::amounts(spelled.split(',').flat_map(str::parse).collect());
    TAKE.of(&settings.rules).map_or(Take::any(), amounts)
}

/// The amounts that a move may take.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Take(Option<Vec<u32>>);

impl Take {
    pub fn any() -> Take {
        Take(None)
    }

    pub fn amounts(mut amounts: Vec<u32>) -> Take {
        amounts.sort_unstable();
        amounts.dedup();
        Take(Some(amounts))
    }

    /// The amounts in ascending order, or `None` if every amount is allowed.
    pub fn listed(&self) -> Option<&[u32]> {
        self.0.as_deref()
    }

    #[inline]
    pub fn allows(&self, amount: u32) -> bool {
        self.listed().is_none_or(|amounts| amounts.binary_search(&amount).is_ok())
    }
}
