//! Reads the structure of a game off its runs.

use gainsay_language::symbolic::{
    Kernel, Nest, Operation, Run, Scope, Step, Symbolic, Term, TermKind, Terms,
};
use gainsay_math::order::Order;
use itertools::{Itertools, chain};

use super::line::{Line, Offsets, Splits};
use super::listing::Listing;
use super::ray::Ray;
use super::side::Side;
use super::solver::Solver;
use super::table::{ABSENT, Entry, ODD, Table, ZERO};
use super::{Game, MOST_CELLS};
use crate::fold::Fold;

/// The factors of the cells in a size that is to be an axis.
const MOST_FACTOR: i64 = 4;
/// The positions on which a ray is tried.
const SAMPLES: usize = 64;
/// How far from each its list must still be in use.
const STEPS: i64 = 6;

pub fn plan(game: Game, fold: Fold) -> Option<(Table, Solver)> {
    let Game { mut terms, position, size, options, splits, mut hazards } = game;
    let cells = position.cells().filter(|cells| (1..=MOST_CELLS).contains(&cells.len()))?;
    match fold {
        Fold::NimValue if options.len() == 1 => {}
        Fold::Outcome | Fold::MisereOutcome if !splits => {}
        _ => return None,
    }
    let is_negative = terms.less(size, Term::ZERO);
    hazards.extend((is_negative != Term::FALSE).then(|| vec![Step::Guard(is_negative)]));
    let table = table(&terms, &cells, size);
    let [lane, turn] = [(); 2].map(|()| terms.variable(true));
    let mut planner = Planner { terms, position, cells, lane, turn };

    let (mut sides, mut all) = (Vec::new(), Vec::new());
    for runs in options {
        let mut moves = runs.iter().map(|run| planner.read(run, splits)).collect_vec();
        moves.extend(hazards.drain(..).map(|scope| planner.odd(scope)));
        sides.push(planner.side(&moves));
        all.extend(moves);
    }
    let ascends = sides.iter().any(|side| side.line.is_some())
        || planner.cells.len() == 1 && all.iter().all(|each| planner.takes_a_constant(each));
    let listings = all.iter().map(|each| planner.listing(each)).collect();
    (!planner.terms.has_overflowed()).then(|| (table, Solver::new(fold, sides, listings, ascends)))
}

fn table(terms: &Terms, cells: &[Term], size: Term) -> Table {
    let multiples = terms.linear(size).multiples;
    let factor = |cell: &Term| multiples.iter().find(|each| each.0 == *cell).map_or(0, |n| n.1);
    let factors = cells.iter().map(factor).collect_vec();
    let are_small = factors.iter().all(|factor| (0..=MOST_FACTOR).contains(factor));
    match factors.iter().rposition(|&factor| factor == 1) {
        Some(pivot) if are_small => Table::new(factors, pivot),
        _ => Table::new((0..cells.len()).map(|cell| (cell == 0).into()).collect(), 0),
    }
}

/// A sum of parts for each point of a scope.
struct Move {
    scope: Scope,
    parts: Vec<Part>,
}

/// A position, unless the stand-in is not 0. Then that is its entry.
#[derive(Clone)]
struct Part {
    stand_in: Term,
    cells: Vec<Term>,
}

impl Part {
    fn terms(&self) -> Vec<Term> {
        chain([self.stand_in], self.cells.iter().copied()).collect()
    }
}

/// A move of one loop, whose turns count from 0.
struct Turns {
    /// It may be negative, and `lasts` may end the loop sooner.
    count: Term,
    lasts: Term,
    guard: Term,
    parts: Vec<Part>,
}

struct Planner {
    terms: Terms,
    position: Symbolic,
    cells: Vec<Term>,
    lane: Term,
    turn: Term,
}

impl Planner {
    fn read(&mut self, run: &Run, splits: bool) -> Move {
        let sure = [Run::sure(run.item.clone())];
        let parts = if splits { run.item.runs() } else { Some(&sure[..]) };
        match parts.and_then(|parts| parts.iter().map(|part| self.part(part)).collect()) {
            None => self.odd(run.scope.clone()),
            Some::<Vec<_>>(mut parts) => {
                parts.extend(parts.is_empty().then(|| self.stand_in(ZERO)));
                Move { scope: run.scope.clone(), parts }
            }
        }
    }

    /// `None` unless it has the layout of the position.
    fn part(&mut self, run: &Run) -> Option<Part> {
        let number = |item: &Symbolic| item.term().filter(|_| matches!(item, Symbolic::Number(_)));
        let cells: Vec<_> = match (&self.position, &run.item) {
            (Symbolic::Number(_), item) => vec![number(item)?],
            (_, item @ Symbolic::Sequence(_)) => {
                item.items()?.iter().map(number).collect::<Option<_>>()?
            }
            _ => return None,
        };
        let guard = run.guard(&mut self.terms).filter(|_| cells.len() == self.cells.len())?;
        Some(self.guarded(guard, &Part { stand_in: Term::ZERO, cells }, ZERO))
    }

    fn stand_in(&mut self, entry: Entry) -> Part {
        Part { stand_in: self.terms.constant(entry.into()), cells: self.cells.clone() }
    }

    fn odd(&mut self, scope: Scope) -> Move {
        Move { scope, parts: vec![self.stand_in(ODD)] }
    }

    fn guarded(&mut self, guard: Term, part: &Part, otherwise: Entry) -> Part {
        let otherwise = self.terms.constant(otherwise.into());
        Part { stand_in: self.terms.choose(guard, part.stand_in, otherwise), ..part.clone() }
    }

    fn takes_a_constant(&mut self, each: &Move) -> bool {
        let is_smaller = |part: &Part| {
            let taken = self.terms.minus(self.cells[0], part.cells[0]);
            self.terms.as_constant(taken).is_some_and(|taken| taken > 0)
                || self.terms.as_constant(part.stand_in).is_some_and(|entry| entry != 0)
        };
        each.parts.iter().all(is_smaller)
    }

    fn side(&mut self, moves: &[Move]) -> Side {
        let [mut single_columns, mut ray_columns, mut split_columns] = [const { Vec::new() }; 3];
        let (mut places, mut rays, mut listings) = (Vec::new(), Vec::new(), Vec::new());
        let (mut offsets, mut splits) = (Vec::new(), Vec::new());
        for each in moves {
            let ways = [false, true].map(|is_reversed| self.turns(each, is_reversed));
            let ways = || ways.iter().flatten();
            if let (Some(guard), [part]) = (self.terms.guard(&each.scope), &each.parts[..]) {
                single_columns.extend(self.guarded(guard, part, ABSENT).terms());
                places.push(Vec::new());
            } else if let Some((ray, columns)) = ways().find_map(|turns| self.ray(turns)) {
                ray_columns.extend(columns);
                rays.push(ray);
            } else if let Some(found) = ways().find_map(|turns| self.offsets(turns)) {
                offsets.push(found);
            } else if let Some((found, range)) = ways().find_map(|turns| self.splits(turns)) {
                split_columns.extend(range);
                splits.push(found);
            } else {
                listings.push(self.listing(each));
            }
        }
        let columns = [single_columns, ray_columns, split_columns].concat();
        let line = (offsets.len() + splits.len() > 0).then(|| Line::new(offsets, splits));
        let kernel = Kernel::new(&self.terms, &self.cells, &columns);
        Side { kernel, places, rays, listings, line }
    }

    fn listing(&self, each: &Move) -> Listing {
        let inputs = [&[self.lane], &self.cells[..]].concat();
        let outputs = chain([self.lane], each.parts.iter().flat_map(Part::terms)).collect_vec();
        Listing::new(Nest::new(&self.terms, &inputs, &each.scope, &outputs), each.parts.len())
    }

    fn kernel_of_turns(&self, outputs: &[Term]) -> Kernel {
        Kernel::new(&self.terms, &[&[self.turn], &self.cells[..]].concat(), outputs)
    }

    fn turns(&mut self, each: &Move, is_reversed: bool) -> Option<Turns> {
        let place = each.scope.iter().position(|step| matches!(step, Step::Loop { .. }))?;
        let Step::Loop { variable, start, stop, lasts } = each.scope[place] else { return None };
        let (outer, inner) =
            (self.terms.guard(&each.scope[..place])?, self.terms.guard(&each.scope[place + 1..])?);
        if is_reversed && lasts != Term::TRUE {
            return None;
        }
        // Counted from the far end, a term shows what follows from the stop, such as that
        // `min(x, stop)` is `x`. It keeps that when it is turned round again.
        let from_the_end = self.terms.sum(-1, [(stop, 1), (self.turn, -1)]);
        let turned = self.terms.minus(from_the_end, start);
        let count = self.terms.minus(stop, start);
        let count = self.terms.choose(outer, count, Term::ZERO);
        let from_the_start = self.terms.plus(start, self.turn);
        let own_lasts = self.terms.substitute(lasts, &[(variable, from_the_start)]);
        let mut anew = |term| {
            let reversed = self.terms.substitute(term, &[(variable, from_the_end)]);
            if is_reversed { reversed } else { self.at_turn(reversed, turned) }
        };
        let part = |part: &Part| Part {
            stand_in: anew(part.stand_in),
            cells: part.cells.iter().map(|&cell| anew(cell)).collect(),
        };
        let parts = each.parts.iter().map(part).collect();
        Some(Turns { count, lasts: own_lasts, guard: anew(inner), parts })
    }

    fn at_turn(&mut self, term: Term, turn: Term) -> Term {
        self.terms.substitute(term, &[(self.turn, turn)])
    }

    /// With the columns that it needs.
    fn ray(&mut self, turns: &Turns) -> Option<(Ray, Vec<Term>)> {
        let ([part], Term::TRUE) = (&turns.parts[..], turns.lasts) else { return None };
        let option = self.guarded(turns.guard, part, ABSENT).terms();
        let mut keys = self.free_terms(&option);
        let read = self.terms.within(keys.iter().copied());
        let read = self.cells.iter().copied().filter(|cell| read.contains(cell)).collect_vec();
        if read.len() < keys.len() && (read.len() < self.cells.len() || keys.len() > MOST_CELLS) {
            keys = read;
        }
        let last_turn = self.terms.minus(turns.count, Term::ONE);
        let cells = part.cells.iter().map(|&term| self.at_turn(term, last_turn)).collect();
        let last = Part { stand_in: self.at_turn(option[0], last_turn), cells };
        let is_there = self.terms.less(Term::ZERO, turns.count);
        let last = self.guarded(is_there, &last, ABSENT).terms();
        let columns = [&[turns.count], &keys[..], &last].concat();
        if !self.is_shared(&columns, keys.len()) {
            return None;
        }
        let step = |&cell: &Term| Some(self.terms.affine(cell, self.turn)?.0);
        let steps = part.cells.iter().map(step).collect::<Option<_>>();
        let steps = steps.filter(|_| option[0] == Term::ZERO);
        Some((Ray::new(keys.len(), self.kernel_of_turns(&option), steps), columns))
    }

    /// The largest parts that vary, but not with the turn. They and the turn fix these terms.
    fn free_terms(&mut self, roots: &[Term]) -> Vec<Term> {
        let (mut moving, mut free) = (vec![self.turn], roots.to_vec());
        for term in self.terms.within(roots.iter().copied()) {
            let parts = self.terms[term].parts();
            if !parts.iter().any(|part| moving.contains(part)) {
                continue;
            } else if let TermKind::Sum(sum) = self.terms[term].clone() {
                let still = sum.multiples.into_iter().filter(|each| !moving.contains(&each.0));
                free.push(self.terms.sum(0, still));
            } else {
                free.extend(parts);
            }
            moving.push(term);
        }
        free.retain(|term| !moving.contains(term) && self.terms.as_constant(*term).is_none());
        free.into_iter().ordered().dedup().collect()
    }

    /// Whether a ray pays: a position often shares its list with one that is some steps
    /// away, along a cell or from last option to last option.
    /// Every loop is a ray, so a sample can decide without risk to the values.
    fn is_shared(&self, columns: &[Term], keys: usize) -> bool {
        let mut kernel = Kernel::new(&self.terms, &self.cells, columns);
        let mut at = |cells: &[i64]| kernel.at(cells).map(Vec::from_iter).ok();
        let mut random = fastrand::Rng::with_seed(0);
        let (mut long, mut shared) = (0, 0);
        for _ in 0..SAMPLES {
            let cell = |_| if random.u8(..4) == 0 { random.i64(0..3) } else { random.i64(20..500) };
            let cells = self.cells.iter().map(cell).collect_vec();
            let Some(own) = at(&cells).filter(|own| own[0] > STEPS) else { continue };
            let far =
                |cell| (0..cells.len()).map(|n| cells[n] + STEPS * i64::from(n == cell)).collect();
            let later =
                (0..STEPS).try_fold(cells.clone(), |from, _| Some(at(&from)?.split_off(keys + 2)));
            let others = chain((0..cells.len()).map(far), later);
            let mut others = others.filter(|other| other != &cells).filter_map(|other| at(&other));
            long += 1;
            shared += usize::from(others.any(|other| other[1..=keys] == own[1..=keys]));
        }
        4 * shared > long
    }

    fn offsets(&mut self, turns: &Turns) -> Option<Offsets> {
        let (&[heap], [part]) = (&self.cells[..], &turns.parts[..]) else { return None };
        let amount = self.terms.minus(heap, part.cells[0]);
        let first = self.at_turn(amount, Term::ZERO);
        if part.stand_in != Term::ZERO
            || self.terms.within([amount, turns.guard]).contains(&heap)
            || self.terms.as_constant(first)? < 0
        {
            return None;
        }
        let better = if turns.lasts == Term::TRUE {
            self.terms.apply(Operation::Max, turns.count, Term::ZERO)
        } else {
            let is_within = self.terms.less(self.turn, turns.count);
            let goes_on = self.terms.all([is_within, turns.lasts]);
            let previous = self.terms.minus(self.turn, Term::ONE);
            let reasons =
                [self.at_turn(goes_on, previous), self.terms.equal(self.turn, Term::ZERO)];
            let is_reached = self.terms.any(reasons);
            let onwards = self.terms.plus(self.turn, goes_on);
            self.terms.choose(is_reached, onwards, previous)
        };
        let amount = Kernel::new(&self.terms, &[self.turn], &[turns.guard, amount]);
        Some(Offsets::new(amount, self.kernel_of_turns(&[better])))
    }

    /// With the least and the greatest of the part that rises.
    fn splits(&mut self, turns: &Turns) -> Option<(Splits, [Term; 2])> {
        let (&[heap], [one, other], Term::TRUE) = (&self.cells[..], &turns.parts[..], turns.lasts)
        else {
            return None;
        };
        let (a, b) = match (&self.terms[one.cells[0]], &self.terms[other.cells[0]]) {
            (&TermKind::Apply(Operation::Min, a, b), &TermKind::Apply(Operation::Max, c, d))
            | (&TermKind::Apply(Operation::Max, a, b), &TermKind::Apply(Operation::Min, c, d))
                if (a, b) == (c, d) =>
            {
                (a, b)
            }
            _ => (one.cells[0], other.cells[0]),
        };
        let taken = self.terms.sum(0, [(heap, 1), (a, -1), (b, -1)]);
        let taken = self.terms.as_constant(taken)?.try_into().ok()?;
        let rising = [a, b].map(|part| self.terms.affine(part, self.turn));
        let (_, least) = rising.into_iter().flatten().find(|&(factor, _)| factor == 1)?;
        let are_equal = self.terms.equal(a, b);
        let are_unequal = turns.guard != Term::TRUE;
        let is_plain = !are_unequal || turns.guard == self.terms.not(are_equal);
        let drop_zero = one.stand_in != Term::ZERO || other.stand_in != Term::ZERO;
        let range = [least, self.terms.sum(-1, [(least, 1), (turns.count, 1)])];
        (is_plain && self.is_there_unless_empty(one) && self.is_there_unless_empty(other))
            .then(|| (Splits { taken, are_unequal, drop_zero, ranges: Vec::new() }, range))
    }

    fn is_there_unless_empty(&mut self, part: &Part) -> bool {
        let is_empty = self.terms.equal(part.cells[0], Term::ZERO);
        let guards =
            [Term::TRUE, self.terms.not(is_empty), self.terms.less(Term::ZERO, part.cells[0])];
        let sure = Part { stand_in: Term::ZERO, cells: Vec::new() };
        guards.into_iter().any(|guard| self.guarded(guard, &sure, ZERO).stand_in == part.stand_in)
    }
}
