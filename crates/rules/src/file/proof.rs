//! The search for a proof by induction: automata decide each part, and what fails tells what to try.

use gainsay_domain::Settings;
use gainsay_domain::claim::Claim;
use gainsay_domain::plain::range;
use gainsay_domain::proof::{Proof, Prover, Unproved, Watch};
use gainsay_language::World;
use gainsay_math::logic::{Formula, Var, automata, mona};
use gainsay_math::order::Order;
use indexmap::IndexSet;
use itertools::{Itertools, chain};

use super::induction::{Case, Certificate, Key, METHOD, MOST_BASE_CASES, Region, Translation};
use super::spelling::spell;
use super::world::{FileWorld, Worlds};

/// How often a step that fails is tried again with more base cases.
const MOST_RETRIES: usize = 6;
/// Sizes may be empty, so the limit on base cases alone would not end their listing.
const MOST_BASE_SIZES: u32 = 10_000;

pub fn prover<'a>(
    worlds: &'a Worlds,
    settings: &'a Settings,
    claim: &'a Claim,
) -> Result<Prover<'a>, String> {
    let game = Translation::new(&worlds.definition, settings, claim)?;
    Ok(Box::new(move |watch| {
        let least_size = *range(settings, "size", 1..=u32::MAX).start();
        Search { game, world: worlds.world(settings), watch }.prove(least_size)
    }))
}

struct Search<'a> {
    game: Translation,
    world: FileWorld,
    watch: &'a Watch,
}

impl Search<'_> {
    fn prove(mut self, least_size: u32) -> Result<Proof, Unproved> {
        // With too many positions below the least size, the claim is made of those too.
        let (from, base) = match self.base(least_size) {
            Some(base) => (least_size, base),
            None => (least_size.min(1), self.base(least_size.min(1)).unwrap_or_default()),
        };
        self.watch.report("that play ends".into());
        if let Some(size) = self.least(&self.game.misprints(from), &[self.game.size])? {
            return Err(format!(
                "at size {}, `positions` may fail, or list a negative number or a position of \
                 another size",
                size[0]
            )
            .into());
        }
        let (region, measure) = self.ending()?;
        let certificate = self.step(Certificate { from, region, measure, base })?;
        let exceptions = self.game.exceptions(&certificate).map(|(_, formula)| formula);
        let count = certificate.base.len();
        Ok(Proof {
            method: METHOD,
            extent: format!("one step and {count} base case{}", if count == 1 { "" } else { "s" }),
            mona: Some(mona::text(&!Formula::any(exceptions)).map_err(|why| why.to_string())?),
            certificate: serde_json::to_value(certificate).expect("a certificate is plain data"),
        })
    }

    fn least(&self, formula: &Formula, order: &[Var]) -> Result<Option<Vec<u64>>, Unproved> {
        let least = automata::least_solution(formula, order, &|| self.watch.is_over());
        self.watch.check()?;
        least.map_err(|why| why.to_string().into())
    }

    fn spelled(&self, cells: &[u64]) -> String {
        let numbers = cells.iter().join(",");
        let is_list = spell(&self.game.position(&[0])).starts_with('[');
        if is_list { format!("[{numbers}]") } else { numbers }
    }

    fn first_position(&self, formula: &Formula) -> Result<Option<String>, Unproved> {
        Ok(self.least(formula, &self.game.cells)?.map(|cells| self.spelled(&cells)))
    }

    /// A region that play never leaves and that has no error, and a measure that falls in it.
    fn ending(&self) -> Result<(Region, Vec<Key>), Unproved> {
        let (mut region, mut hint) = (Region::Listed, String::new());
        if let Some(edge) = self.first_position(&self.game.escapes(region))? {
            region = Region::All;
            hint =
                format!("; any natural numbers count, since a move from {edge} leaves `positions`");
        }
        if let Some(position) = self.first_position(&self.game.faults(region))? {
            let reason = "the size or the moves may fail, or give a negative number";
            return Err(format!("at {position}, {reason}{hint}").into());
        }
        let cells = (0..self.game.cells.len()).map(Key::Number);
        let orders = [Vec::new(), cells.clone().collect(), cells.rev().collect()];
        let firsts: [&[Key]; 3] = [&[Key::Sum], &[Key::Size], &[]];
        let mut by_size = String::new();
        for (order, first) in orders.iter().cartesian_product(firsts) {
            let measure = [first, order].concat();
            match self.first_position(&self.game.rises(region, &measure))? {
                None => return Ok((region, measure)),
                Some(position) if measure == [Key::Size] => by_size = position,
                Some(_) => {}
            }
        }
        Err(format!(
            "play may never end: a move from {by_size} does not lower `size`, and not every move \
             lowers the sum of the numbers or their order{hint}"
        )
        .into())
    }

    /// The certificate with as many base cases as the step needs.
    fn step(&mut self, mut certificate: Certificate) -> Result<Certificate, Unproved> {
        let order = chain([self.game.size], self.game.cells.clone()).collect_vec();
        let (mut suspects, mut below) = (Vec::new(), certificate.from);
        let mut may_raise = false;
        for _ in 0..=MOST_RETRIES {
            self.watch.report(format!("the step, with {} base cases", certificate.base.len()));
            // Every position of the region has a size, so this hides none.
            let failures = self.game.failures(&certificate).and(self.game.sized.clone());
            let least = match self.least(&failures, &order) {
                Ok(None) => return Ok(certificate),
                Ok(Some(least)) => least,
                Err(unproved) if suspects.is_empty() => return Err(unproved),
                Err(_) => break,
            };
            if suspects.is_empty() {
                let errors = failures.and(self.game.claim_fails.clone());
                may_raise = self.least(&errors, &order).is_ok_and(|it| it.as_ref() == Some(&least));
            }
            suspects.push(self.spelled(&least[1..]));
            let next = u32::try_from(least[0]).unwrap_or(u32::MAX).saturating_add(1);
            let larger = [next.max(below.saturating_mul(2)), next].into_iter().dedup();
            let is_worth_it = next > below && !self.game.readings.is_empty();
            let more =
                larger.filter(|_| is_worth_it).find_map(|size| Some((size, self.base(size)?)));
            let Some(more) = more else { break };
            (below, certificate.base) = more;
        }
        let cause = if may_raise {
            "the claim or an assumption may raise an error there"
        } else {
            "what the claim says of its options does not settle it there; add a lemma about them \
             to the claim, with `and`"
        };
        let reason = format!("the induction fails at {}: {cause}", suspects[0]);
        Err(Unproved { reason, suspects: suspects.into_iter().unique().collect() })
    }

    /// The positions below a size and all their followers, if they are few and can be solved.
    fn base(&mut self, below: u32) -> Option<Vec<Case>> {
        let Search { game, world, watch } = self;
        let goes_on = |count: usize| (count <= MOST_BASE_CASES && !watch.is_over()).then_some(());
        let rules = &mut world.solver.rules;
        let mut positions = IndexSet::new();
        for size in (0..below).filter(|_| !game.readings.is_empty()) {
            goes_on(positions.len()).filter(|()| size < MOST_BASE_SIZES)?;
            let listed = rules.positions(size).unwrap_or_default();
            positions.extend(listed.iter().filter_map(|position| game.cells_of(position)));
        }
        let mut done = 0;
        while let Some(position) = positions.get_index(done).map(|cells| game.position(cells)) {
            goes_on(positions.len())?;
            for &player in rules.players() {
                for part in rules.options(&position, player).ok()?.iter().flatten() {
                    positions.insert(game.cells_of(part)?);
                }
            }
            done += 1;
        }
        let case = |cells: Vec<u32>| {
            let values = game.solve(&mut |word| world.call(word, &[game.position(&cells)]))?;
            Some(Case { values, position: cells })
        };
        positions.into_iter().ordered().map(case).collect()
    }
}
