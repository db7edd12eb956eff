//! Misère outcomes of sums of heaps without a search of the sum: by Conway's rule where each heap has
//! been computed tame, and otherwise from a verified quotient.

use gainsay_math::misere::quotient::{Budget, QuotientBuilder};
use gainsay_math::misere::{Classes, Ruleset, Search, TameSum};
use rustc_hash::FxHashMap;

use super::rules::HeapRules;

/// A search of so few positions is quicker than finding a quotient. It is above the limit on a heap,
/// so that every single heap of a game that does not split heaps is this cheap.
const FEW_POSITIONS: f64 = 20_000.0;
/// Many quotients are infinite. This gives up on one within about a second.
const QUOTIENT_STEPS: u64 = 500_000;
/// Each further bit of a nimber doubles the quotient.
const LARGEST_NIMBER: u64 = 15;

#[derive(Default)]
pub struct Sums {
    /// `None` for a heap that is wild.
    tame_heaps: FxHashMap<u32, Option<TameSum>>,
    /// By the largest nimber that they cover.
    quotients: FxHashMap<u32, HeapQuotient>,
}

impl Sums {
    /// Whether it answers does not depend on earlier questions. Every call must pass the same
    /// `search` and `classes`.
    pub fn is_p(
        &mut self,
        heaps: &[u32],
        nimbers: &[u64],
        search: &mut Search<HeapRules>,
        classes: &mut Classes,
    ) -> Option<bool> {
        let tame = heaps.iter().try_fold(TameSum::of_nimbers(nimbers), |sum, &heap| {
            let part = self.tame_heaps.entry(heap).or_insert_with(|| {
                let is_cheap = search.rules.extent(&[heap]).positions <= FEW_POSITIONS;
                let class = is_cheap.then(|| search.class(&[heap], classes).ok())??;
                TameSum::of(&classes[class])
            });
            Some(sum.plus((*part)?))
        });
        tame.map(TameSum::is_p).or_else(|| self.by_quotient(heaps, nimbers, &search.rules))
    }

    fn by_quotient(&mut self, heaps: &[u32], nimbers: &[u64], rules: &HeapRules) -> Option<bool> {
        let largest = nimbers.iter().copied().max().unwrap_or(0);
        if largest > LARGEST_NIMBER {
            return None;
        }
        // A small sum has the same outcome by search, so for it the past may choose the way.
        let is_at_hand = self.quotients.contains_key(&(largest as u32));
        if !is_at_hand && rules.extent(heaps).positions <= FEW_POSITIONS {
            return None;
        }
        let quotient = self
            .quotients
            .entry(largest as u32)
            .or_insert_with(|| HeapQuotient::beside(largest as u32));
        quotient.is_p(heaps, nimbers, rules)
    }
}

/// The quotient of the nimbers from *0 and then the heaps from 1, grown as far as it is asked.
struct HeapQuotient {
    builder: QuotientBuilder,
    /// Heap `n` is the position `largest_nimber + n`.
    largest_nimber: u32,
    largest_heap: u32,
    can_grow: bool,
}

impl HeapQuotient {
    fn beside(largest_nimber: u32) -> HeapQuotient {
        let mut builder = QuotientBuilder::new(Budget::of_steps(QUOTIENT_STEPS));
        let can_grow =
            (0..=largest_nimber).all(|nimber| builder.add((0..nimber).map(|less| [less])).is_ok());
        HeapQuotient { builder, largest_nimber, largest_heap: 0, can_grow }
    }

    fn is_p(&mut self, heaps: &[u32], nimbers: &[u64], rules: &HeapRules) -> Option<bool> {
        let offset = self.largest_nimber;
        let wanted = heaps.iter().copied().max()?;
        while self.can_grow && self.largest_heap < wanted {
            let options = rules.moves(self.largest_heap + 1).into_iter();
            let options = options.map(|option| option.into_iter().map(|heap| offset + heap));
            self.can_grow = self.builder.add(options).is_ok();
            self.largest_heap += u32::from(self.can_grow);
        }
        let positions = heaps
            .iter()
            .map(|heap| offset + heap)
            .chain(nimbers.iter().map(|&nimber| nimber as u32));
        (wanted <= self.largest_heap).then(|| self.builder.is_p(positions))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_rules(random: &mut fastrand::Rng) -> HeapRules {
        match random.u8(0..4) {
            0 => HeapRules::Nim,
            1 => HeapRules::Subtraction(vec![random.u32(1..4), random.u32(4..8)]),
            _ => HeapRules::Octal(vec![0, random.u8(0..8), random.u8(0..8), random.u8(0..8)]),
        }
    }

    #[test]
    fn conways_rule_and_the_quotient_agree_with_search() {
        let mut random = fastrand::Rng::with_seed(12);
        let mut answers = [0, 0];
        for _ in 0..40 {
            let rules = random_rules(&mut random);
            let mut search = Search::new(rules.clone());
            let mut classes = Classes::default();
            let mut sums = Sums::default();
            let largest_nimber = random.u32(0..5);
            let mut quotient = HeapQuotient::beside(largest_nimber);
            for _ in 0..20 {
                let heaps: Vec<u32> = (0..random.u8(1..4)).map(|_| random.u32(1..9)).collect();
                let nimbers: Vec<u64> =
                    (0..random.u8(0..3)).map(|_| random.u64(0..=largest_nimber.into())).collect();
                let found = [
                    sums.is_p(&heaps, &nimbers, &mut search, &mut classes),
                    quotient.is_p(&heaps, &nimbers, &rules),
                ];
                let wanted = search.is_p(&heaps, &nimbers).unwrap();
                for (found, answers) in found.into_iter().zip(&mut answers) {
                    assert_ne!(found, Some(!wanted), "{rules:?}: {heaps:?} and {nimbers:?}");
                    *answers += u32::from(found.is_some());
                }
            }
        }
        assert!(answers.iter().all(|&answers| answers > 300), "{answers:?}");
    }

    #[test]
    fn a_quotient_that_is_too_large_leaves_the_smaller_heaps_covered() {
        let rules = HeapRules::octal("0.07").unwrap();
        let mut quotient = HeapQuotient::beside(0);
        assert_eq!(quotient.is_p(&[60], &[], &rules), None);
        let wanted = Search::new(rules.clone()).is_p(&[12, 9], &[]).ok();
        assert_eq!(quotient.is_p(&[12, 9], &[], &rules), wanted);
    }
}
