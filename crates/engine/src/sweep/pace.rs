//! What a sweep's tasks cost, and so whether it should share a pass. Times are in seconds.

/// Tasks are forgotten over about so much work, since a claim may be slow at only some sizes.
const MEMORY: f64 = 2.0;
/// Less solving than this is not worth sharing, and says too little of how slow the claim is.
const LEAST_SAVING: f64 = 0.005;

/// One sweep's part in a turn.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    /// Its own work, and an equal share of the solving. These add up to the whole turn.
    pub paid: f64,
    /// How much longer it would have taken alone.
    pub spared: f64,
    /// The work that could serve other sweeps too, whether or not it did.
    pub solving: f64,
}

/// The sum of a sweep's recent costs.
#[derive(Default)]
pub struct Pace(Cost);

impl Pace {
    pub fn add(&mut self, cost: Cost) {
        let kept = (-(cost.paid + cost.spared) / MEMORY).exp();
        self.0 = Cost {
            paid: self.0.paid * kept + cost.paid,
            spared: self.0.spared * kept + cost.spared,
            solving: self.0.solving * kept + cost.solving,
        };
    }

    fn alone(&self) -> f64 {
        self.0.paid + self.0.spared
    }

    /// Whether the claim costs less than the solving. A pass of such claims is at most as many
    /// times slower as it has members, and gets all their turns, so none of them loses by it.
    pub fn suits_sharing(&self) -> bool {
        let judging = self.alone() - self.0.solving;
        self.0.solving >= judging + LEAST_SAVING
    }

    /// What it now pays for work that would take so long alone.
    pub fn price(&self, alone: f64) -> f64 {
        if self.0.spared > 0.0 { alone * self.0.paid / self.alone() } else { alone }
    }
}
