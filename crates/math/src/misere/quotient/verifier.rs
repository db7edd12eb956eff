//! Decides whether a proposed quotient gives the right outcome for every sum, and finds the least
//! sum where not.
//!
//! By induction on play a proposal is right exactly when the empty sum is N, no move leads from P
//! to P, and every other N sum has a move to P. The second is a finite check, since the rest of a
//! sum matters only by its image.
//!
//! For the third, call `z` a *gap* of a sum X if `z·φ(X)` is N and no move in X, with `z` beside
//! it, reaches P. Then X fails when 1 is a gap, and `z` is a gap of X + Y when `z·φ(Y)` is a gap of
//! X and `z·φ(X)` is a gap of Y. So a sum is *covered* by a lesser one with the same image and all
//! of its gaps: any failure that contains it has a lesser failure below it. Only finitely many sums
//! are not covered, and the verifier lists them in order.

use fixedbitset::FixedBitSet;

use super::atoms::{Atoms, ZERO};
use super::budget::{Budget, Limit, MAX_KEPT_SUMS};
use super::{Element, Monoid, Quotient};

/// Atoms from last to first, so that sums compare as vectors do.
pub type WrongSum = Vec<u32>;

pub enum Verification {
    Verified(Proof),
    /// The least sum to which the proposal gives the wrong outcome.
    Wrong(WrongSum),
}

/// What verifying leaves behind: enough to admit most further atoms at a glance.
pub struct Proof {
    /// For each element, the elements that make P with it.
    partners: Vec<FixedBitSet>,
    kept: Vec<KeptSum>,
    kept_by_image: Vec<Vec<usize>>,
}

struct KeptSum {
    image: Element,
    gaps: FixedBitSet,
    /// Its last atom and the kept sum of the rest; none for the empty sum.
    split: Option<(u32, usize)>,
}

pub fn verify(atoms: &Atoms, proposal: &Quotient, budget: &Budget) -> Result<Verification, Limit> {
    assert_eq!(
        proposal.images.len(),
        atoms.count() as usize,
        "a proposal has an image for every atom"
    );
    assert_eq!(
        proposal.images[ZERO as usize],
        Monoid::IDENTITY,
        "sums leave out the atom without a move"
    );
    if proposal.bipartite.is_p[Monoid::IDENTITY as usize] {
        return Ok(Verification::Wrong(Vec::new()));
    }
    let mut proof = Proof::of_the_empty_sum(proposal, budget)?;
    let mut least: Option<WrongSum> = None;
    for atom in ZERO + 1..atoms.count() {
        budget.check()?;
        if least.as_ref().is_some_and(|failure| failure[0] < atom) {
            break;
        }
        let image = proposal.images[atom as usize];
        let winning = proof.winning_contexts(atoms, proposal, atom);
        if let Some(context) = winning.intersection(&proof.partners[image as usize]).next() {
            let mut p_to_p = proposal.least_sum(context as Element);
            p_to_p.insert(p_to_p.partition_point(|&other| other > atom), atom);
            least = least.into_iter().chain([p_to_p]).min();
        }
        let gaps = proof.gaps(image, &winning);
        let stuck = proof.add_sums_ending_in(atom, image, &gaps, proposal.monoid(), budget)?;
        least = least.into_iter().chain(stuck).min();
    }
    Ok(least.map_or(Verification::Verified(proof), Verification::Wrong))
}

impl Proof {
    fn of_the_empty_sum(proposal: &Quotient, budget: &Budget) -> Result<Proof, Limit> {
        let monoid = proposal.monoid();
        let is_p = &proposal.bipartite.is_p;
        let mut partners = Vec::with_capacity(monoid.order());
        for element in monoid.elements() {
            budget.check()?;
            let multiples = monoid.multiples(element);
            partners.push(set_where(monoid, |other| is_p[multiples[other] as usize]));
        }
        let mut proof =
            Proof { partners, kept: Vec::new(), kept_by_image: vec![Vec::new(); monoid.order()] };
        proof.keep(KeptSum {
            image: Monoid::IDENTITY,
            gaps: set_where(monoid, |z| !is_p[z]),
            split: None,
        });
        Ok(proof)
    }

    /// An image for one more atom under which the proof still stands as it is, if there is one.
    pub fn admit(&self, atoms: &Atoms, verified: &Quotient, atom: u32) -> Option<Element> {
        let winning = self.winning_contexts(atoms, verified, atom);
        verified.monoid().elements().find(|&image| {
            self.partners[image as usize].is_disjoint(&winning) && {
                let gaps = self.gaps(image, &winning);
                !fails(&gaps) && self.covers(image, &gaps)
            }
        })
    }

    /// The elements beside which the atom has a move to P.
    fn winning_contexts(&self, atoms: &Atoms, proposal: &Quotient, atom: u32) -> FixedBitSet {
        let mut contexts = FixedBitSet::with_capacity(self.partners.len());
        for option in atoms.options(atom) {
            contexts.union_with(&self.partners[proposal.image_of_sum(option) as usize]);
        }
        contexts
    }

    fn gaps(&self, image: Element, winning: &FixedBitSet) -> FixedBitSet {
        let mut gaps = winning.clone();
        gaps.union_with(&self.partners[image as usize]);
        gaps.toggle_range(..);
        gaps
    }

    fn covers(&self, image: Element, gaps: &FixedBitSet) -> bool {
        gaps.is_clear()
            || self.kept_by_image[image as usize]
                .iter()
                .any(|&sum| gaps.is_subset(&self.kept[sum].gaps))
    }

    fn keep(&mut self, sum: KeptSum) {
        self.kept_by_image[sum.image as usize].push(self.kept.len());
        self.kept.push(sum);
    }

    /// Keeps every uncovered sum whose last atom is this one, or returns the least that is N with
    /// no move to P.
    fn add_sums_ending_in(
        &mut self,
        atom: u32,
        atom_image: Element,
        atom_gaps: &FixedBitSet,
        monoid: &Monoid,
        budget: &Budget,
    ) -> Result<Option<WrongSum>, Limit> {
        if !fails(atom_gaps) && self.covers(atom_image, atom_gaps) {
            return Ok(None);
        }
        let times_atom = monoid.multiples(atom_image);
        let mut next = 0;
        while let Some(rest) = self.kept.get(next) {
            budget.check()?;
            let times_rest = monoid.multiples(rest.image);
            let image = times_atom[rest.image as usize];
            let gaps = set_where(monoid, |z| {
                rest.gaps[times_atom[z] as usize] & atom_gaps[times_rest[z] as usize]
            });
            if fails(&gaps) {
                let splits =
                    std::iter::successors(Some((atom, next)), |&(_, rest)| self.kept[rest].split);
                return Ok(Some(splits.map(|(atom, _)| atom).collect()));
            }
            if !self.covers(image, &gaps) {
                if self.kept.len() == MAX_KEPT_SUMS {
                    return Err(Limit::KeptSums);
                }
                self.keep(KeptSum { image, gaps, split: Some((atom, next)) });
            }
            next += 1;
        }
        Ok(None)
    }
}

fn fails(gaps: &FixedBitSet) -> bool {
    gaps[Monoid::IDENTITY as usize]
}

fn set_where(monoid: &Monoid, is_member: impl Fn(usize) -> bool) -> FixedBitSet {
    let order = monoid.order();
    let width = usize::BITS as usize;
    let block = |start: usize| {
        (start..order.min(start + width)).map(|z| usize::from(is_member(z)) << (z - start)).sum()
    };
    FixedBitSet::with_capacity_and_blocks(order, (0..order).step_by(width).map(block))
}
