//! The options of all positions of one layout, as terms and as the kernels that evaluate them.

use std::ops::ControlFlow;

use gainsay_language::symbolic::{Kernel, Nest, Run, Scope, Step, Symbolic, Term, Terms, Unfit};
use itertools::{Itertools, chain};

use super::keys::{Key, Keys, MORE, NOTHING};
use crate::file::rules::{GameRules, Player};
use crate::file::unfolded::{Layout, Unfolded};

/// One position of an option. Each term comes with a test of whether it is there.
#[derive(Clone)]
pub struct Part {
    pub is_there: Term,
    /// With all the cells, there or not. For a board, that of one row.
    pub layout: Layout,
    pub is_board: bool,
    pub cells: Vec<(Term, Term)>,
    /// For a result of a move of chance: twice its weight, and 1 more if the player moves again.
    stake: Option<Term>,
}

impl Part {
    fn of(run: &Run, terms: &mut Terms) -> Option<Part> {
        if let Symbolic::Sequence(rows) = &run.item
            && rows.iter().any(|row| row.item.runs().is_some())
        {
            let is_sure = |row: &Part| {
                !row.is_board
                    && row.layout != Layout::Number
                    && row.outputs().count() == row.cells.len()
            };
            let rows = rows.iter().map(|row| Part::of(row, terms).filter(is_sure));
            let rows: Vec<Part> = rows.collect::<Option<_>>()?;
            let layout = rows.iter().map(|row| row.layout).all_equal_value().ok()?;
            let cells = rows.into_iter().flat_map(|row| row.cells).collect();
            let is_there = run.guard(terms)?;
            return Some(Part { is_there, layout, is_board: true, cells, stake: None });
        }
        let cell = |run: &Run| match run.item {
            Symbolic::Number(cell) => Some((run.guard(terms)?, cell)),
            _ => None,
        };
        let (layout, runs) = match &run.item {
            Symbolic::Text(runs) => (Layout::Text(runs.len()), &runs[..]),
            Symbolic::Sequence(runs) => (Layout::Numbers(runs.len()), &runs[..]),
            item => (Layout::Number, &[Run::sure(item.clone())][..]),
        };
        let cells = runs.iter().map(cell).collect::<Option<_>>()?;
        Some(Part { is_there: run.guard(terms)?, layout, is_board: false, cells, stake: None })
    }

    fn of_result(run: &Run, terms: &mut Terms) -> Option<Part> {
        let [weight, item, again]: [Symbolic; 3] = run.item.items()?.try_into().ok()?;
        let stake = Some(terms.sum(0, [(weight.term()?, 2), (again.term()?, 1)]));
        Some(Part { stake, ..Part::of(&Run { scope: run.scope.clone(), item }, terms)? })
    }

    pub fn map(&self, mut new: impl FnMut(Term) -> Term) -> Part {
        let cells = self.cells.iter().map(|&(test, cell)| (new(test), new(cell))).collect();
        Part { is_there: new(self.is_there), cells, ..*self }
    }

    /// A test that is always true is left out.
    fn outputs(&self) -> impl Iterator<Item = Term> {
        let own = |test: Term| Some(test).filter(|&test| test != Term::TRUE);
        let cells = self.cells.iter().flat_map(move |&(test, cell)| chain(own(test), [cell]));
        chain!(own(self.is_there), self.stake, cells)
    }
}

/// An option for each point of a scope.
pub struct Move {
    pub scope: Scope,
    pub parts: Vec<Part>,
}

/// All that decides the options of a position.
pub struct Moves {
    /// Left's and Right's. An impartial game has only Left's.
    pub sides: [Vec<Move>; 2],
    /// A negative size is one.
    pub hazards: Vec<Scope>,
}

impl Moves {
    pub fn unfold(
        rules: &GameRules,
        terms: &mut Terms,
        position: &Symbolic,
    ) -> Result<Moves, Unfit> {
        let Unfolded { value: size, mut hazards } = rules.unfold_size(terms, position)?;
        hazards.push(vec![Step::Guard(terms.less(size, Term::ZERO))]);
        let mut sides = [Vec::new(), Vec::new()];
        for &player in rules.players() {
            let options = rules.unfold_options(terms, position, player)?;
            hazards.extend(options.hazards);
            let mut of_run = |Run { scope, item }| {
                let whole = [Run::sure(item)];
                let (splits, has_chance) = (rules.definition.splits, rules.definition.has_chance);
                let parts = if splits || has_chance { whole[0].item.runs()? } else { &whole };
                let of = if has_chance { Part::of_result } else { Part::of };
                let parts = parts.iter().map(|part| of(part, terms)).collect::<Option<_>>()?;
                Some(Move { scope, parts })
            };
            let moves: Option<_> = options.value.into_iter().map(&mut of_run).collect();
            sides[player as usize] = moves.ok_or(Unfit {
                span: rules.expressions.moves[player as usize].span,
                cause: match rules.definition.has_chance {
                    true => {
                        "gives no bounded number of results with whole weights and flat positions"
                    }
                    false => {
                        "gives options that are not whole numbers, texts, or flat lists of a \
                        bounded length"
                    }
                },
            })?;
        }
        hazards.retain(|scope| !scope.contains(&Step::Guard(Term::FALSE)));
        match terms.has_overflowed() {
            true => Err(Unfit { span: rules.expressions.size.span, cause: "is too large" }),
            false => Ok(Moves { sides, hazards }),
        }
    }
}

/// One player's moves.
struct Side {
    /// Those without loops, each with the place of its guard among the outputs of `kernel`. The
    /// outputs of its parts follow that.
    simple: Vec<(usize, Vec<Part>)>,
    kernel: Kernel,
    looping: Vec<(Nest, Vec<Part>)>,
}

pub struct Kernels {
    sides: [Side; 2],
    /// Whether a hazard without loops is met, and those with loops.
    hazards: (Kernel, Vec<Nest>),
    outputs: Vec<i64>,
    cells: Vec<i64>,
}

impl Kernels {
    pub fn new(rules: &GameRules, layout: Layout, is_signed: bool) -> Result<Kernels, Unfit> {
        let terms = &mut Terms::default();
        let inputs = (0..layout.cells()).map(|_| terms.variable(!is_signed)).collect_vec();
        let Moves { sides, hazards } = Moves::unfold(rules, terms, &layout.symbolic(&inputs))?;
        let sides = sides.map(|moves| {
            let (mut simple, mut looping, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
            for Move { scope, parts } in moves {
                let own = parts.iter().flat_map(Part::outputs).collect_vec();
                if let Some(guard) = terms.guard(&scope) {
                    simple.push((outputs.len(), parts));
                    outputs.extend(chain([guard], own));
                } else {
                    looping.push((Nest::new(terms, &inputs, &scope, &own), parts));
                }
            }
            Side { simple, kernel: Kernel::new(terms, &inputs, &outputs), looping }
        });
        let (mut tests, mut nests) = (Vec::new(), Vec::new());
        for scope in &hazards {
            match terms.guard(scope) {
                Some(test) => tests.push(test),
                None => nests.push(Nest::new(terms, &inputs, scope, &[])),
            }
        }
        let hazards = (Kernel::new(terms, &inputs, &tests), nests);
        Ok(Kernels { sides, hazards, outputs: Vec::new(), cells: Vec::new() })
    }

    /// Adds a player's options to `out`. `None` leaves the position to the plain interpreter.
    /// The key of a result follows its stake.
    pub fn list(
        &mut self,
        position: &[i64],
        player: Player,
        keys: &mut Keys,
        out: &mut Vec<Key>,
    ) -> Option<()> {
        let Kernels { sides, hazards, outputs, cells } = self;
        let columns: smallvec::SmallVec<[&[i64]; 8]> = position.chunks(1).collect();
        let mut stop = |_: &[&[i64]], _| ControlFlow::Break(());
        if hazards.0.at(position).ok()?.any(|is_met| is_met != 0)
            || hazards.1.iter_mut().any(|it| it.run(&columns, 1, &mut stop) != Ok(GO_ON))
        {
            return None;
        }
        let side = &mut sides[player as usize];
        outputs.clear();
        outputs.extend(side.kernel.at(position).ok()?);
        for (place, parts) in side.simple.iter().filter(|(place, _)| outputs[*place] != 0) {
            add_option(parts, outputs[place + 1..].iter().copied(), cells, keys, out)?;
        }
        let most = out.len() + gainsay_math::limits::ITEMS;
        for (nest, parts) in &mut side.looping {
            let mut visit = |outputs: &[&[i64]], width| {
                let add = |lane: usize| {
                    add_option(parts, outputs.iter().map(|column| column[lane]), cells, keys, out)
                };
                match (0..width).try_for_each(add) {
                    Some(()) if out.len() <= most => GO_ON,
                    _ => ControlFlow::Break(()),
                }
            };
            nest.run(&columns, 1, &mut visit).ok()?.continue_value()?;
        }
        Some(())
    }
}

const GO_ON: ControlFlow<()> = ControlFlow::Continue(());

/// `outputs` are the values of those of the parts.
#[inline]
fn add_option(
    parts: &[Part],
    mut outputs: impl Iterator<Item = i64>,
    cells: &mut Vec<i64>,
    keys: &mut Keys,
    out: &mut Vec<Key>,
) -> Option<()> {
    let start = out.len();
    for part in parts {
        if part.is_board {
            return None;
        }
        let is_there = part.is_there == Term::TRUE || outputs.next()? != 0;
        if part.stake.is_some() {
            let stake = outputs.next()?;
            if is_there {
                out.push(Key::try_from(stake).ok().filter(|&stake| stake >= 2)?);
            }
        }
        cells.clear();
        for &(test, _) in &part.cells {
            let is_there = test == Term::TRUE || outputs.next()? != 0;
            cells.extend(Some(outputs.next()?).filter(|_| is_there));
        }
        if is_there {
            out.push(keys.of_cells(part.layout.with_cells(cells.len()), cells).ok()? | MORE);
        }
    }
    end_option(out, start);
    Some(())
}

/// Its parts, each marked with `MORE`, are those from `start` on.
#[inline]
pub fn end_option(out: &mut Vec<Key>, start: usize) {
    match out[start..].last_mut() {
        Some(last) => *last &= !MORE,
        None => out.push(NOTHING),
    }
}
