//! Grows a verified quotient one position at a time.

use super::atoms::{Atoms, Sum};
use super::budget::{Budget, Limit, MAX_MOVES, MAX_POSITIONS, MAX_PROPOSALS};
use super::proposal::mend;
use super::verifier::{Proof, Verification, verify};
use super::{Bipartite, Monoid, Quotient};

/// Positions are numbered from 0 as they are added. Those with the same game tree share an atom.
pub struct QuotientBuilder {
    pub budget: Budget,
    atoms: Atoms,
    atom_of_position: Vec<u32>,
    moves: usize,
    /// Always verified, for the atoms that it has images of.
    current: Quotient,
    proof: Proof,
    committed_positions: usize,
    /// The quotient at the last commit, once `current` has another monoid.
    superseded: Option<Quotient>,
}

impl QuotientBuilder {
    pub fn new(budget: Budget) -> QuotientBuilder {
        let atoms = Atoms::new();
        // In misère play the player who cannot move wins, so the empty sum is not P.
        let trivial = Bipartite { monoid: Monoid::trivial(), is_p: vec![false] };
        let current = Quotient { bipartite: trivial.into(), images: vec![Monoid::IDENTITY] };
        let Ok(Verification::Verified(proof)) = verify(&atoms, &current, &Budget::default()) else {
            unreachable!("the trivial monoid is the quotient of a game without moves");
        };
        let atom_of_position = Vec::new();
        QuotientBuilder {
            budget,
            atoms,
            atom_of_position,
            moves: 0,
            current,
            proof,
            committed_positions: 0,
            superseded: None,
        }
    }

    /// Fails if this many more positions would pass the limit, so that a caller need not list them
    /// to find out.
    pub fn check_room(&self, positions: usize) -> Result<(), Limit> {
        if self.atom_of_position.len() + positions > MAX_POSITIONS {
            Err(Limit::Positions)
        } else {
            Ok(())
        }
    }

    /// Adds a position whose options are these sums of earlier positions. After an error no
    /// more can be added, but what was verified before it stands.
    pub fn add<S: IntoIterator<Item = u32>>(
        &mut self,
        options: impl IntoIterator<Item = S>,
    ) -> Result<(), Limit> {
        self.budget.check()?;
        self.check_room(1)?;
        let as_atoms = |sum: S| {
            sum.into_iter().map(|position| self.atom_of_position[position as usize]).collect()
        };
        let options: Vec<Sum> = options.into_iter().map(as_atoms).collect();
        self.moves += options.len();
        if self.moves > MAX_MOVES {
            return Err(Limit::Moves);
        }
        let atom = self.atoms.intern(options);
        if atom as usize == self.current.images.len() {
            match self.proof.admit(&self.atoms, &self.current, atom) {
                Some(image) => self.current.images.push(image),
                None => self.propose_until_verified()?,
            }
        }
        self.atom_of_position.push(atom);
        Ok(())
    }

    fn propose_until_verified(&mut self) -> Result<(), Limit> {
        let mut proposal = self.current.clone();
        // Any first guess will do, since mending does not depend on it being close.
        proposal.images.push(Monoid::IDENTITY);
        for _ in 0..MAX_PROPOSALS {
            match verify(&self.atoms, &proposal, &self.budget)? {
                Verification::Wrong(failure) => {
                    proposal = mend(&self.atoms, &proposal, &failure, &self.budget)?
                }
                Verification::Verified(proof) => {
                    self.proof = proof;
                    self.superseded.get_or_insert(std::mem::replace(&mut self.current, proposal));
                    return Ok(());
                }
            }
        }
        Err(Limit::Proposals)
    }

    /// Whether the sum of these positions is a P-position.
    pub fn is_p(&self, sum: impl Iterator<Item = u32>) -> bool {
        let atoms: Vec<u32> =
            sum.map(|position| self.atom_of_position[position as usize]).collect();
        self.current.bipartite.is_p[self.current.image_of_sum(&atoms) as usize]
    }

    /// Marks the positions so far as a whole to fall back on, and returns their quotient.
    pub fn commit(&mut self) -> &Bipartite {
        self.committed_positions = self.atom_of_position.len();
        self.superseded = None;
        &self.current.bipartite
    }

    /// The verified quotient at the last commit, with the image of each position.
    pub fn into_committed(self) -> Quotient {
        let Quotient { bipartite, images } = self.superseded.unwrap_or(self.current);
        let committed = &self.atom_of_position[..self.committed_positions];
        Quotient {
            bipartite,
            images: committed.iter().map(|&atom| images[atom as usize]).collect(),
        }
    }
}
