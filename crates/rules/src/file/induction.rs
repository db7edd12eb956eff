//! What a proof by induction says, for a game whose positions are a few natural numbers. The search
//! for one is in `proof`, and its recheck in `plain`.
//!
//! A claim *allows* some values at each position. Suppose that play ends, and that the claim allows
//! every value that could be the mex of values that it allows at the options. Then it allows the
//! true values everywhere.

mod translation;

use gainsay_math::logic::{BitOp, Formula, Var};
use itertools::{Itertools, chain, izip};
use serde::{Deserialize, Serialize};

pub use self::translation::{Move, Reading, Translation};

pub const METHOD: &str = "induction";
pub const MOST_BASE_CASES: usize = 600;

/// The choices that a proof makes. All else follows from the claim and the rules.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    /// The least size of which the claim is made.
    pub from: u32,
    pub region: Region,
    /// Every move lowers the first of these that it changes.
    pub measure: Vec<Key>,
    /// Values that are claimed too, and so are proved by the same step.
    pub base: Vec<Case>,
}

/// Where the induction runs. No move may leave it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Region {
    /// What `positions` lists.
    Listed,
    /// Any natural numbers.
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Key {
    Size,
    Sum,
    Number(usize),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub position: Vec<u32>,
    /// One for each reading.
    pub values: Vec<u32>,
}

/// That the variables have these values.
pub fn are(vars: &[Var], values: &[u32]) -> Formula {
    Formula::all(izip!(vars, values).map(|(&var, &value)| Formula::equal([(1, var)], value.into())))
}

fn is_zero(var: Var) -> Formula {
    Formula::equal([(1, var)], 0)
}

fn same(a: Var, b: Var) -> Formula {
    Formula::equal([(1, a), (-1, b)], 0)
}

/// Each of these formulas gives the *exceptions* to one part of the proof, which must have none.
impl Translation {
    /// The certificate must have the shape of the translation.
    pub fn exceptions(&self, certificate: &Certificate) -> [(&'static str, Formula); 5] {
        let Certificate { from, region, ref measure, .. } = *certificate;
        [
            ("`positions` is sound", self.misprints(from)),
            ("the rules raise no error", self.faults(region)),
            ("play stays in the region", self.escapes(region)),
            ("play ends", self.rises(region, measure)),
            ("the step holds", self.failures(certificate)),
        ]
    }

    /// The sizes at which `positions` may fail, or lists a position of another size.
    pub fn misprints(&self, from: u32) -> Formula {
        let is_wrong = self.listed.clone().and(!self.sized.clone());
        self.is_from(from).and(self.listing_fails.clone().or(is_wrong))
    }

    pub fn faults(&self, region: Region) -> Formula {
        self.within(region).and(self.size_fails.clone().or(self.moves_fail.clone()))
    }

    pub fn escapes(&self, region: Region) -> Formula {
        let within = self.within(region);
        within.clone().and(self.some_part(|part| !within.apply(&self.cells, part)))
    }

    pub fn rises(&self, region: Region, measure: &[Key]) -> Formula {
        self.within(region).and(self.some_part(|part| !self.is_lower(part, measure)))
    }

    /// The positions, with values that their options leave possible and the claim does not allow.
    pub fn failures(&self, certificate: &Certificate) -> Formula {
        let is_claimed = self.listed.clone().and(self.is_from(certificate.from));
        let is_claimed = Formula::exists([self.size], is_claimed);
        let holds = self.claim.clone().and(!self.claim_fails.clone());
        let case =
            |case: &Case| are(&self.cells, &case.position).implies(are(&self.values, &case.values));
        let base = Formula::all(certificate.base.iter().map(case));
        let allowed = is_claimed.implies(holds).and(base);
        let possible = (0..self.readings.len()).map(|place| self.could_be_mex(place, &allowed));
        Formula::all(chain!([self.within(certificate.region), !allowed.clone()], possible))
    }

    fn is_from(&self, from: u32) -> Formula {
        Formula::at_most([(-1, self.size)], -i64::from(from))
    }

    fn within(&self, region: Region) -> Formula {
        match region {
            Region::Listed => Formula::exists([self.size], self.listed.clone()),
            Region::All => Formula::constant(true),
        }
    }

    fn some_part(&self, test: impl Fn(&[Var]) -> Formula) -> Formula {
        let any = |one: &Move| one.exists(Formula::any(one.parts.iter().map(|part| test(part))));
        Formula::any(self.moves.iter().map(any))
    }

    fn is_lower(&self, part: &[Var], measure: &[Key]) -> Formula {
        measure.iter().rfold(Formula::constant(false), |by_the_rest, key| {
            let falls_by = |least: i64| {
                let compare = |new: &[Var], old: &[Var]| {
                    let change = izip!(new, old).flat_map(|(&new, &old)| [(1, new), (-1, old)]);
                    Formula::at_most(change, -least)
                };
                match *key {
                    Key::Sum => compare(part, &self.cells),
                    Key::Number(at) => compare(&part[at..=at], &self.cells[at..=at]),
                    Key::Size => {
                        let new = self.spare[0];
                        let is_new =
                            self.sized.apply(&self.cells, part).apply(&[self.size], &[new]);
                        let falls =
                            Formula::exists([new], is_new.and(compare(&[new], &[self.size])));
                        Formula::exists([self.size], self.sized.clone().and(falls))
                    }
                }
            };
            falls_by(1).or(falls_by(0).and(by_the_rest))
        })
    }

    /// What is true of a reading's value if the true values of all options are allowed.
    fn could_be_mex(&self, place: usize, allowed: &Formula) -> Formula {
        let (reading, value) = (self.readings[place], self.values[place]);
        let (theirs, below) = (self.spare[0], self.spare[1]);
        // An option is read from the side of the player who then moves.
        let reply = |other: &Reading| other.is_misere == reading.is_misere && *other != reading;
        let read = self.values[self.readings.iter().position(reply).unwrap_or(place)];
        let others = self.values.iter().copied().filter(|&other| other != read);
        let allows = Formula::exists(others, allowed.clone()).apply(&[read], &[theirs]);

        let moves = self.moves.iter().filter(|one| one.player == reading.player);
        let moves = moves.map(|one| (one, self.sum_allows(&one.parts, &allows))).collect_vec();
        let some_option = |test: &dyn Fn(&Formula) -> Formula| {
            Formula::any(moves.iter().map(|(one, allows)| one.exists(test(allows))))
        };
        let can =
            |allows: &Formula, test: Formula| Formula::exists([theirs], allows.clone().and(test));
        let is_one = Formula::equal([(1, value)], 1);
        let mex = if reading.is_capped {
            let is_won = some_option(&|allows| can(allows, is_zero(theirs)));
            let is_surely_won = some_option(&|allows| !can(allows, !is_zero(theirs)));
            is_one.clone().and(is_won).or(is_zero(value).and(!is_surely_won))
        } else {
            let is_taken = some_option(&|allows| !can(allows, !same(theirs, value)));
            let is_met = some_option(&|allows| allows.apply(&[theirs], &[below]));
            let is_below = Formula::at_most([(1, below), (-1, value)], -1);
            (!is_taken).and(Formula::forall([below], is_below.implies(is_met)))
        };
        if !reading.is_misere {
            return mex;
        }
        let can_move = some_option(&|_| Formula::constant(true));
        can_move.clone().and(mex).or((!can_move).and(is_one))
    }

    /// A sum allows the xors of what its parts allow. The value is the first spare variable.
    fn sum_allows(&self, parts: &[Vec<Var>], allows: &Formula) -> Formula {
        let [value, a, b] = self.spare;
        let parts = parts.iter().map(|part| allows.apply(&self.cells, part));
        let add = |sum: Formula, part: Formula| {
            let rest = part.apply(&[value], &[b]).and(Formula::bits(BitOp::Xor, a, b, value));
            Formula::exists([a], sum.apply(&[value], &[a]).and(Formula::exists([b], rest)))
        };
        parts.reduce(add).unwrap_or_else(|| is_zero(value))
    }
}
