//! Lists `positions` by kernels where it unfolds, and otherwise by the plain interpreter.

use std::ops::{ControlFlow, Range};

use gainsay_domain::Method;
use gainsay_language::symbolic::{Nest, Scope, Step, Term, Terms, Unfit};
use gainsay_language::{Eval, Type};
use gainsay_math::limits;
use itertools::{Itertools, chain};

use super::MOST_TERMS;
use super::listing::Listing;
use crate::file::rules::GameRules;
use crate::file::unfolded::{Layout, Unfolded};

/// A longer list that is written out is made sooner by the plain interpreter.
const MOST_RUNS: usize = 256;
const MOST_STEPS: usize = 128;
/// Unfolding for one size takes about as long as listing so many positions plainly.
const WORTH_UNFOLDING: usize = 200;
/// A longer position may count as several items of a sequence.
const CELLS_IN_AN_ITEM: usize = 16;

pub struct Lister {
    of_any_size: Option<Nests>,
    /// How many positions the last size had.
    last_count: usize,
    /// It doubles when unfolding fails, so that little time is lost.
    worth_unfolding: usize,
}

impl Lister {
    pub fn new(rules: &GameRules, method: Method) -> Lister {
        let is_plain = method == Method::Single || rules.definition.position_type == Type::Graph;
        Lister {
            of_any_size: if is_plain { None } else { Nests::new(rules, None).ok() },
            last_count: WORTH_UNFOLDING,
            worth_unfolding: if is_plain { usize::MAX } else { WORTH_UNFOLDING },
        }
    }

    pub fn lists_bands(&self) -> bool {
        self.of_any_size.is_some()
    }

    /// `None` if they have more than `most` positions, or if one needs the plain interpreter.
    pub fn band(&mut self, sizes: Range<u32>, most: usize) -> Option<Listing> {
        self.of_any_size.as_mut()?.list(sizes, most)
    }

    pub fn one_size(&mut self, rules: &mut GameRules, size: u32) -> Eval<Listing> {
        let listing = match self.by_kernels(rules, size) {
            Some(listing) => listing,
            None => Listing::of_values(size, &rules.positions(size)?)?,
        };
        self.last_count = listing.count();
        Ok(listing)
    }

    pub fn by_kernels(&mut self, rules: &GameRules, size: u32) -> Option<Listing> {
        if self.lists_bands() {
            return self.band(size..size + 1, limits::ITEMS);
        } else if self.last_count < self.worth_unfolding {
            return None;
        }
        let nests = Nests::new(rules, Some(size)).ok();
        let listing = nests.and_then(|mut nests| nests.list(size..size + 1, limits::ITEMS));
        if listing.is_none() {
            self.worth_unfolding = 2 * self.last_count;
        }
        listing
    }
}

/// Their one input is the size.
pub struct Nests {
    layout: Layout,
    /// Each gives a size and cells.
    runs: Vec<Nest>,
    /// A position that is listed under a size not its own is one too.
    hazards: Vec<Nest>,
}

impl Nests {
    /// For one size, or for any.
    pub fn new(rules: &GameRules, only_size: Option<u32>) -> Result<Nests, Unfit> {
        let unfit = |cause| Unfit { span: rules.expressions.positions.span, cause };
        let terms = &mut Terms::default();
        let input = terms.variable(true);
        let size = only_size.map_or(input, |size| terms.constant(size.into()));
        let Unfolded { value: runs, mut hazards } = rules.unfold_positions(terms, size)?;
        let too_long = || unfit("is too long to write out");
        if runs.len() > MOST_RUNS {
            return Err(too_long());
        }
        let items: Option<Vec<_>> = runs.iter().map(|run| Layout::of_symbolic(&run.item)).collect();
        let unlike = || unfit("lists what are not all a number, or lists or texts of one length");
        let items = items.ok_or_else(unlike)?;
        let layout = items.iter().map(|item| item.0).all_equal_value().map_err(|_| unlike())?;
        for run in &runs {
            let own = rules.unfold_size(terms, &run.item)?;
            let is_right = terms.equal(own.value, size);
            let wrong = (is_right != Term::TRUE).then(|| vec![Step::Guard(terms.not(is_right))]);
            let within_run = |inner: Scope| [run.scope.clone(), inner].concat();
            hazards.extend(chain(own.hazards, wrong).map(within_run));
        }
        if terms.has_overflowed() {
            return Err(unfit("has a number that is past a machine word"));
        }
        let mut room = MOST_TERMS;
        let mut nest = |scope: &Scope, outputs: &[Term]| {
            let of_step = |step: &Step| match *step {
                Step::Guard(test) => [test; 3],
                Step::Loop { start, stop, lasts, .. } => [start, stop, lasts],
            };
            let roots = scope.iter().flat_map(of_step).chain(outputs.iter().copied());
            room = room.checked_sub(terms.within(roots).len())?;
            (scope.len() <= MOST_STEPS).then(|| Nest::new(terms, &[input], scope, outputs))
        };
        let runs = runs.iter().zip(items);
        let runs = runs.map(|(run, (_, cells))| nest(&run.scope, &[vec![input], cells].concat()));
        let runs = runs.collect::<Option<_>>().ok_or_else(too_long)?;
        let hazards = hazards.iter().map(|scope| nest(scope, &[])).collect::<Option<_>>();
        Ok(Nests { layout, runs, hazards: hazards.ok_or_else(too_long)? })
    }

    fn list(&mut self, sizes: Range<u32>, most: usize) -> Option<Listing> {
        let sizes = sizes.map(i64::from).collect_vec();
        let most = match self.layout {
            Layout::Numbers(cells) if cells > CELLS_IN_AN_ITEM => most / cells,
            Layout::Text(cells) => most / cells.div_ceil(2 * CELLS_IN_AN_ITEM).max(1),
            _ => most,
        };
        let mut columns = vec![Vec::new(); 1 + self.layout.cells()];
        for run in &mut self.runs {
            let flow = run.run(&[&sizes], sizes.len(), &mut |cells, _| {
                let mut lost_bits = 0;
                for (column, cells) in columns.iter_mut().zip(cells) {
                    column.extend(cells.iter().map(|&cell| cell as i32));
                    let high = |cell: &i64| cell.wrapping_add(1 << 31).cast_unsigned() >> 32;
                    lost_bits |= cells.iter().fold(0, |bits, cell| bits | high(cell));
                }
                match lost_bits == 0 && columns[0].len() <= most {
                    true => ControlFlow::Continue(()),
                    false => ControlFlow::Break(()),
                }
            });
            flow.ok()?.continue_value()?;
        }
        for hazard in &mut self.hazards {
            let flow = hazard.run(&[&sizes], sizes.len(), &mut |_, _| ControlFlow::Break(()));
            flow.ok()?.continue_value()?;
        }
        Some(Listing::sorted(self.layout, columns))
    }
}
