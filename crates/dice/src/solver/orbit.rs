//! The best dice pile after pile, for one set or for a whole family that plays one game.
//!
//! The best die is the one that lands on the least mean of x. If at every pile some required die is
//! best, the free dice change no value, so one orbit serves every member of a family.
//!
//! Under a variant a `VariantChances` solves the piles, and there are no families and no signs.

use std::hint::select_unpredictable;
use std::ops::Range;

use gainsay_math::exact::Interval;

use super::chance::Chance;
use super::chances::Chances;
use super::family::{Family, indices};
use super::rack::{Rack, SmallDie};
use super::variant::VariantChances;
use super::window::{SCORED_SIDES, Window};
use crate::set::Play;
use crate::variants::Variant;

#[derive(Clone, Copy, Debug, Default)]
struct Pile {
    /// Where its best dice stand in `Orbit::best`.
    best: (u32, u32),
    sign: i8,
    /// As `Window::newest_lead` gave them.
    lead: i64,
    shift: u32,
}

/// The piles solved so far. Every method takes the rack that it was started with.
#[derive(Clone, Debug, Default)]
pub struct Orbit {
    play: Play,
    window: Window,
    piles: Vec<Pile>,
    best: Vec<u32>,
    chances: Chances,
    /// Absent under the classic rules.
    table: Option<Box<VariantChances>>,
}

impl Orbit {
    pub fn new(rack: &Rack, variant: Variant) -> Orbit {
        let mut orbit = Orbit::default();
        orbit.restart(rack, variant);
        orbit
    }

    pub fn restart(&mut self, rack: &Rack, variant: Variant) {
        self.play = variant.play;
        self.piles.clear();
        if variant.is_classic() {
            self.window.restart(rack.largest_face(), variant.play);
            self.chances.restart(rack.largest_face(), variant.play);
            self.table = None;
        } else {
            self.best.clear();
            self.table.get_or_insert_default().restart(rack, variant);
        }
    }

    pub fn play(&self) -> Play {
        self.play
    }

    /// Solves the piles up to `pile` with every die of the rack.
    #[inline]
    pub fn extend(&mut self, rack: &Rack, pile: usize) {
        if let new @ 1.. = pile.saturating_sub(self.piles.len()) {
            let terms = 4 * rack.len() + rack.largest_face() / 4;
            gainsay_math::work::count(new * terms * (2 + pile / 64));
        }
        while self.piles.len() < pile {
            match self.table {
                None => self.solve_next(rack),
                Some(_) => self.extend_table(rack, pile),
            }
        }
    }

    #[inline(never)]
    fn extend_table(&mut self, rack: &Rack, pile: usize) {
        while let Some(table) = &mut self.table
            && self.piles.len() < pile
        {
            let start = self.best.len() as u32;
            self.best.extend(table.solve_next(rack));
            self.piles.push(Pile { best: (start, self.best.len() as u32), ..Pile::default() });
        }
    }

    fn solve_next(&mut self, rack: &Rack) {
        let (best, leader) = self.find_best(rack, 0..rack.len());
        self.commit(rack, best, leader);
    }

    /// The same, but given a family it solves them for every member, or names the free die on which
    /// they differ.
    #[inline(always)]
    pub fn extend_in(
        &mut self,
        rack: &Rack,
        family: Option<&Family>,
        pile: usize,
    ) -> Result<(), usize> {
        match family {
            None => self.extend(rack, pile),
            Some(family) => {
                while self.piles.len() < pile {
                    self.solve_next_for(rack, family)?;
                }
            }
        }
        Ok(())
    }

    fn solve_next_for(&mut self, rack: &Rack, family: &Family) -> Result<(), usize> {
        let (best, leader) = self.find_best(rack, indices(family.possible()));
        if !self.best[best.clone()].iter().any(|&die| family.required >> die & 1 == 1) {
            return Err(self.best[best.start] as usize);
        }
        self.commit(rack, best, leader);
        Ok(())
    }

    /// Appends the best of these dice to `best`. Returns their places there, and the landing and
    /// the number of sides of the first.
    #[inline(always)]
    fn find_best(
        &mut self,
        rack: &Rack,
        dice: impl Iterator<Item = usize>,
    ) -> (Range<usize>, (i64, usize)) {
        if rack.small.len() == rack.len() {
            let landings = self.window.landings();
            self.find_least(rack, dice, true, |_, die| {
                let SmallDie { faces, sides, weight } = rack.small[die];
                (landings.of(faces), sides.into(), weight.into())
            })
        } else {
            let is_scored = rack.most_sides <= SCORED_SIDES;
            self.find_least(rack, dice, is_scored, |window, die| {
                let faces = rack.die(die);
                let weight = if is_scored { Window::weight(faces.len()) } else { 0 };
                (window.landing(faces), faces.len(), weight)
            })
        }
    }

    #[inline(always)]
    fn find_least(
        &mut self,
        rack: &Rack,
        dice: impl Iterator<Item = usize>,
        is_scored: bool,
        landing_sides_and_weight: impl Fn(&Window, usize) -> (i64, usize, i64),
    ) -> (Range<usize>, (i64, usize)) {
        let start = self.piles.last().map_or(0, |pile| pile.best.1 as usize);
        if self.best.len() <= start + rack.len() {
            self.best.resize(start + 2 * rack.len() + 16, 0);
        }
        let found = &mut self.best[start..];
        let slack = self.window.slack();
        // Half the range, so that adding the slack cannot overflow.
        let mut least = i64::MAX / 2;
        let mut leader = (0, 0);
        let mut count = 0;
        // Which die leads cannot be predicted, so this loop has no branch on it.
        for index in dice {
            let (landing, sides, weight) = landing_sides_and_weight(&self.window, index);
            let score = landing * weight;
            let leads = score < least - slack;
            count = select_unpredictable(leads, 0, count);
            leader = (
                select_unpredictable(leads, landing, leader.0),
                select_unpredictable(leads, sides, leader.1),
            );
            least = least.min(score);
            found[count] = index as u32;
            count += usize::from(score <= least + slack);
        }
        if (slack > 0 || !is_scored) && count > 1 {
            count = keep_best(&self.window, rack, &mut found[..count]);
            let (landing, sides, _) = landing_sides_and_weight(&self.window, found[0] as usize);
            leader = (landing, sides);
        }
        (start..start + count, leader)
    }

    #[inline(always)]
    fn commit(&mut self, rack: &Rack, best: Range<usize>, (landing, sides): (i64, usize)) {
        // Tied dice give the same value, and the first has the fewest sides, which keeps the
        // numbers short.
        self.window.advance_from(landing, sides, || rack.die(self.best[best.start] as usize));
        let (lead, shift) = self.window.newest_lead();
        let best = (best.start as u32, best.end as u32);
        self.piles.push(Pile { best, sign: self.window.newest_sign(), lead, shift });
    }

    /// The dice that attain p at a solved pile. In a family, some may have been ruled out since.
    #[inline]
    pub fn best(&self, pile: usize) -> &[u32] {
        let (start, end) = self.piles[pile - 1].best;
        &self.best[start as usize..end as usize]
    }

    /// The faces that moved the window on at a solved pile.
    pub fn rolled<'a>(&self, rack: &'a Rack, pile: usize) -> &'a [u32] {
        rack.die(self.best(pile)[0] as usize)
    }

    /// The sign of p - 1/2 at a solved pile, or at one below 1.
    pub fn sign(&self, pile: i64) -> i8 {
        if pile < 1 { self.play.final_sign() } else { self.piles[pile as usize - 1].sign }
    }

    /// p at a solved pile, or at one below 1.
    pub fn chance<N: Chance>(&mut self, rack: &Rack, pile: i64) -> N {
        match (&mut self.table, pile) {
            (Some(table), _) => table.seat(rack, 0, pile),
            (None, 1..) => N::at(self, rack, pile as usize),
            (None, _) => N::certain(self.play == Play::Misere),
        }
    }

    /// The same for the player so many places after the mover, fewer than there are players.
    pub fn seat<N: Chance>(&mut self, rack: &Rack, seat: usize, pile: i64) -> N {
        match (&mut self.table, seat) {
            (Some(table), _) => table.seat(rack, seat, pile),
            (None, 0) => self.chance(rack, pile),
            (None, _) => self.chance::<N>(rack, pile).complement(),
        }
    }

    /// 1 less the chance of a player whose first roll has left this pile.
    pub fn loss_after_roll<N: Chance>(&mut self, rack: &Rack, pile: i64) -> N {
        match &mut self.table {
            Some(table) => table.landing::<N>(rack, pile).complement(),
            None => self.chance(rack, pile),
        }
    }

    /// It holds the numerator of x at a solved pile.
    #[inline]
    pub(super) fn numerator(&self, pile: usize) -> Interval {
        let Pile { sign, lead, shift, .. } = self.piles[pile - 1];
        let lost = i64::from(shift > 0 && sign != 0);
        Interval::new(lead.into(), (lead + lost).into(), shift.into())
    }

    /// The store of values, and the faces that were rolled at each pile.
    pub(super) fn history<'a>(
        &'a mut self,
        rack: &'a Rack,
    ) -> (&'a mut Chances, impl Fn(usize) -> &'a [u32]) {
        let Orbit { piles, best, chances, .. } = self;
        (chances, |pile: usize| rack.die(best[piles[pile - 1].best.0 as usize] as usize))
    }
}

/// Moves the truly best of some close dice to the front, and counts them.
fn keep_best(window: &Window, rack: &Rack, dice: &mut [u32]) -> usize {
    let mut count = 1;
    for place in 1..dice.len() {
        let order = window.compare(rack.die(dice[place] as usize), rack.die(dice[0] as usize));
        if order.is_le() {
            count = if order.is_lt() { 1 } else { count + 1 };
            dice[count - 1] = dice[place];
        }
    }
    count
}
