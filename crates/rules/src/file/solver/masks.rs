//! Moves as masks and shifts on a packed position whose cells take few values.
//!
//! A move is taken apart into *cases*: the cells that it tests or computes with are given each of
//! their digits in turn, until its guard is true and each cell of its option is a constant or a
//! cell of the position. So it does not matter how the rules word a test.

use gainsay_language::symbolic::{Operation, Run, Step, Symbolic, Term, TermKind, Terms};
use itertools::{Itertools, chain};

use super::kernels::{Move, Moves, Part};
use super::keys::{Key, Keys, Kind, MORE, NOTHING, Packing};
use crate::file::rules::{GameRules, Player};
use crate::file::unfolded::Layout;

const MOST_DIGITS: usize = 16;
/// With more cases than this to a move, a kernel is quicker.
const MOST_CASES: usize = 32;

/// Some cells, and their digits.
#[derive(Clone, Copy, Default)]
struct Case {
    mask: Key,
    pattern: Key,
}

impl Case {
    #[inline(always)]
    fn holds(self, key: Key) -> bool {
        key & self.mask == self.pattern
    }
}

/// One part of an option, but for the cells that change their places.
#[derive(Clone, Copy)]
struct Rewrite {
    case: Case,
    kept: Key,
    set: Key,
}

/// The bits of some cells, and how far they turn to the left.
type Shift = (Key, u32);

#[derive(Default)]
struct Side {
    rewrites: Vec<Rewrite>,
    /// Those of each rewrite.
    shifts: Vec<Vec<Shift>>,
    has_shifts: bool,
}

pub struct Masks {
    sides: [Side; 2],
    hazards: Vec<Case>,
    /// Whether all play from here is shown to end, and to meet no error.
    pub is_safe: bool,
}

impl Masks {
    pub fn new(rules: &GameRules, keys: &Keys, packing: Packing) -> Option<Masks> {
        if rules.definition.has_chance {
            return None;
        }
        let alphabet = Some(keys.alphabet(packing)).filter(|it| it.len() <= MOST_DIGITS)?.collect();
        let mut terms = Terms::default();
        let cells = (0..packing.cells).map(|_| terms.variable(!packing.is_signed())).collect_vec();
        let layout = if packing.kind == Kind::Text { Layout::Text } else { Layout::Numbers };
        let flat = |cells: &[Term]| layout(cells.len()).symbolic(cells);
        let position = match (packing.kind, packing.row) {
            (_, Some(row)) => Symbolic::sequence(cells.chunks(row as usize).map(flat)),
            (Kind::Subset, _) => {
                let run = |(number, &is_there)| Run {
                    scope: vec![Step::Guard(is_there)],
                    item: Symbolic::Number(terms.constant(number)),
                };
                Symbolic::Sequence((0..).zip(&cells).map(run).collect())
            }
            _ => flat(&cells),
        };
        let moves = Moves::unfold(rules, &mut terms, &position).ok()?;
        let mut maker = Maker { terms, cells, alphabet, keys, packing };
        let mut hazards = Vec::new();
        for scope in moves.hazards {
            hazards.extend(maker.cases(&Move { scope, parts: Vec::new() })?.iter().map(|it| it.0));
        }
        let [left, right] = moves.sides.map(|moves| maker.side(&moves));
        let sides = [left?, right?];
        let is_safe = hazards.is_empty() && !rules.definition.splits && maker.descends(&sides);
        (!maker.terms.has_overflowed()).then_some(Masks { sides, hazards, is_safe })
    }

    #[inline(always)]
    pub fn has_hazard(&self, key: Key) -> bool {
        self.hazards.iter().any(|case| case.holds(key))
    }

    /// Adds a player's options to `out`.
    #[inline]
    pub fn list(&self, key: Key, player: Player, out: &mut Vec<Key>) {
        let Side { rewrites, shifts, has_shifts } = &self.sides[player as usize];
        for (chunk, rewrites) in rewrites.chunks(64).enumerate() {
            // Testing all the cases first saves a branch for each, which could not be foreseen.
            let add = |all: u64, rewrite: &Rewrite| all << 1 | u64::from(rewrite.case.holds(key));
            let mut holding = rewrites.iter().rfold(0, add);
            while holding != 0 {
                let place = holding.trailing_zeros() as usize;
                let mut option = key & rewrites[place].kept | rewrites[place].set;
                if *has_shifts {
                    for &(bits, turn) in &shifts[64 * chunk + place] {
                        option |= (key & bits).rotate_left(turn);
                    }
                }
                out.push(option);
                holding &= holding - 1;
            }
        }
    }
}

struct Maker<'a> {
    terms: Terms,
    /// A variable for each, in ascending order.
    cells: Vec<Term>,
    alphabet: Vec<i64>,
    keys: &'a Keys,
    packing: Packing,
}

impl Maker<'_> {
    fn side(&mut self, moves: &[Move]) -> Option<Side> {
        let mut side = Side::default();
        for each in moves {
            for (case, parts) in self.cases(each)? {
                let parts = parts.iter().filter(|part| part.is_there == Term::TRUE).collect_vec();
                for (place, part) in parts.iter().enumerate() {
                    let (mut rewrite, shifts) = self.rewrite(case, part)?;
                    rewrite.set |= if place + 1 < parts.len() { MORE } else { 0 };
                    side.has_shifts |= !shifts.is_empty();
                    side.rewrites.push(rewrite);
                    side.shifts.push(shifts);
                }
                if parts.is_empty() {
                    side.rewrites.push(Rewrite { case, kept: 0, set: NOTHING });
                    side.shifts.push(Vec::new());
                }
            }
        }
        Some(side)
    }

    /// They have no position in common.
    fn cases(&mut self, each: &Move) -> Option<Vec<(Case, Vec<Part>)>> {
        let guard = self.terms.guard(&each.scope)?;
        let mut pending = vec![(Case::default(), guard, each.parts.clone())];
        let mut cases = Vec::new();
        for _ in 0..MOST_CASES * 2 + self.cells.len() {
            let Some((case, guard, parts)) = pending.pop() else { break };
            if self.bounds(guard)[1] == 0 {
                continue;
            }
            let open = self.terms.within(chain([guard], self.unsettled(&parts)));
            let Some(cell) = open.iter().find_map(|term| self.cells.binary_search(term).ok())
            else {
                let settled = guard == Term::TRUE && self.unsettled(&parts).next().is_none();
                cases.push(settled.then_some((case, parts))?);
                continue;
            };
            for (digit, &value) in (0..).zip(&self.alphabet) {
                let values = [(self.cells[cell], self.terms.constant(value))];
                let mut given = |term| match self.terms[term] {
                    TermKind::Variable(_) if term != values[0].0 => term,
                    _ if term == Term::TRUE => term,
                    _ => self.terms.substitute(term, &values),
                };
                let guard = given(guard);
                if guard != Term::FALSE {
                    let mask = case.mask | self.packing.field(cell);
                    let pattern = case.pattern | digit << (cell as u32 * self.packing.width);
                    let parts = parts.iter().map(|part| part.map(&mut given)).collect();
                    pending.push((Case { mask, pattern }, guard, parts));
                }
            }
        }
        (pending.is_empty() && cases.len() <= MOST_CASES).then_some(cases)
    }

    /// The terms that no mask or shift can stand for.
    fn unsettled(&self, parts: &[Part]) -> impl Iterator<Item = Term> {
        let is_subset = self.packing.kind == Kind::Subset;
        let own = parts.iter().filter(|part| part.is_there != Term::FALSE).flat_map(move |part| {
            let cells = part.cells.iter().filter(|(test, _)| *test != Term::FALSE);
            let terms = cells.flat_map(move |&(test, cell)| {
                let [fixed, movable] = if is_subset { [cell, test] } else { [test, cell] };
                chain([fixed], self.cells.binary_search(&movable).is_err().then_some(movable))
            });
            chain([part.is_there], terms)
        });
        own.filter(|&term| self.terms.as_constant(term).is_none())
    }

    /// The least and the greatest value that a term may have, or wider bounds.
    fn bounds(&self, root: Term) -> [i128; 2] {
        const ANY: [i128; 2] = [-(1 << 40), 1 << 40];
        let mut known = rustc_hash::FxHashMap::<Term, Option<[i128; 2]>>::default();
        for term in self.terms.within([root]) {
            let of = |term: &Term| known[term];
            let bounds = match &self.terms[term] {
                TermKind::Variable(_) => (self.alphabet.first().zip(self.alphabet.last()))
                    .map(|(&least, &most)| [least.into(), most.into()]),
                TermKind::Sum(sum) => {
                    sum.multiples.iter().try_fold([sum.constant.into(); 2], |all, (atom, n)| {
                        let [a, b] = of(atom)?.map(|end| end * i128::from(*n));
                        Some([all[0] + a.min(b), all[1] + a.max(b)])
                    })
                }
                TermKind::Apply(Operation::FloorOver, a, b) => (self.terms.as_constant(*b))
                    .filter(|&divisor| divisor > 0)
                    .and_then(|divisor| Some(of(a)?.map(|end| end.div_euclid(divisor.into())))),
                TermKind::Apply(..) => None,
                TermKind::If(_, a, b) => {
                    of(a).zip(of(b)).map(|(a, b)| [a[0].min(b[0]), a[1].max(b[1])])
                }
                TermKind::IsNegative(a) if of(a).is_some_and(|a| a[0] >= 0) => Some([0, 0]),
                TermKind::All(tests) if tests.iter().any(|it| of(it) == Some([0, 0])) => {
                    Some([0, 0])
                }
                _ => Some([0, 1]),
            };
            known.insert(term, bounds.filter(|it| ANY[0] < it[0] && it[1] < ANY[1]));
        }
        known[&root].unwrap_or(ANY)
    }

    /// The part must have no unsettled term.
    fn rewrite(&self, case: Case, part: &Part) -> Option<(Rewrite, Vec<Shift>)> {
        let there = part.cells.iter().filter(|(test, _)| *test != Term::FALSE);
        let Packing { kind, width, .. } = self.packing;
        let placed: Vec<(u32, Term)> = match (kind, part.layout) {
            (Kind::Subset, Layout::Numbers(_)) if !part.is_board => {
                let number = |term| self.terms.as_constant(term)?.try_into().ok();
                there.map(|&(test, cell)| Some((number(cell)?, test))).collect::<Option<_>>()?
            }
            (Kind::Text, Layout::Text(_)) | (Kind::Row | Kind::SignedRow, Layout::Numbers(_)) => {
                (0..).zip(there.map(|&(_, cell)| cell)).collect()
            }
            _ => return None,
        };
        let cells = placed.last().map_or(0, |(place, _)| place.saturating_add(1));
        let row = part.is_board.then_some(part.layout.cells() as u32);
        let blank = Packing { cells, row, ..self.packing }.blank();
        let mut set = blank.filter(|_| placed.is_sorted_by(|a, b| a.0 < b.0))?;
        let mut turned = [0; 64];
        for (place, term) in placed {
            match self.cells.binary_search(&term) {
                Ok(from) => {
                    let turn = (place * width).wrapping_sub(from as u32 * width) % 64;
                    turned[turn as usize] |= self.packing.field(from);
                }
                Err(_) => {
                    let digit = self.keys.digit(self.packing, self.terms.as_constant(term)?)?;
                    set |= digit << (place * width);
                }
            }
        }
        let shifts = turned.into_iter().zip(0..).skip(1).filter(|(bits, _)| *bits != 0);
        Some((Rewrite { case, kept: turned[0], set }, shifts.collect()))
    }

    /// Whether every move keeps the packing, and makes the position come earlier in a dictionary
    /// that has some order of the digits and reads from one end.
    fn descends(&self, sides: &[Side; 2]) -> bool {
        let packing = self.packing;
        let cells = 0..self.cells.len();
        let body = cells.clone().fold(0, |body, cell| body | packing.field(cell));
        let rewrites = || sides.iter().flat_map(|side| &side.rewrites);
        let in_order = |cells: Vec<usize>| {
            // Bit `a` of entry `b` says that the digit `a` must come before `b`.
            let mut earlier = vec![0u32; self.alphabet.len()];
            let lowers = |rewrite: &Rewrite| {
                let mut written = cells.iter().filter(|&&it| rewrite.kept & packing.field(it) == 0);
                written.any(|&cell| {
                    let new = packing.digit_at(rewrite.set, cell) as usize;
                    let old = (rewrite.case.mask & packing.field(cell) != 0)
                        .then(|| packing.digit_at(rewrite.case.pattern, cell) as usize);
                    for (digit, earlier) in earlier.iter_mut().enumerate() {
                        if digit != new && old.is_none_or(|old| old == digit) {
                            *earlier |= 1 << new;
                        }
                    }
                    old.is_some_and(|old| old != new)
                })
            };
            rewrites().all(lowers) && has_order(&earlier)
        };
        sides.iter().all(|side| !side.has_shifts)
            && rewrites().all(|rewrite| Some(rewrite.set & !body) == packing.blank())
            && (in_order(cells.clone().collect()) || in_order(cells.rev().collect()))
    }
}

/// Whether the digits can be put in an order that has each after those that must be earlier.
fn has_order(earlier: &[u32]) -> bool {
    let next = |placed: u32| {
        (0..earlier.len()).find(|&it| placed >> it & 1 == 0 && earlier[it] & !placed == 0)
    };
    earlier.iter().try_fold(0, |placed, _| Some(placed | 1 << next(placed)?)).is_some()
}
