//! Boards, which are sequences of (row, column) pairs.

use gainsay_math::{limits, work};
use smallvec::SmallVec;

use crate::{Eval, Fault, Value};

type Cell = (i64, i64);
type PerCell<T> = SmallVec<[T; 64]>;

/// The pairs of a board up to this wide are shared, since moves make so many.
const SHARED_SIDE: i64 = 16;

thread_local! {
    static PAIRS: Vec<Value> =
        (0..SHARED_SIDE.pow(2)).map(|at| pair((at / SHARED_SIDE, at % SHARED_SIDE))).collect();
}

/// They are in the order of their first cells.
pub fn regions(arguments: &[Value]) -> Eval<Value> {
    let cells = cells(&arguments[0].items()?)?;
    work::spend(20 + 6 * cells.len())?;
    let firsts = firsts(&cells);
    let region = |first: usize, shared: &[Value]| {
        let own = || (first..cells.len()).filter(|&at| firsts[at] == first).map(|at| cells[at]);
        let (count, left) = own().fold((0, i64::MAX), |all, cell| (all.0 + 1, all.1.min(cell.1)));
        let mut pairs = Vec::with_capacity(count);
        pairs.extend(own().map(|cell| match (cell.0 - cells[first].0, cell.1 - left) {
            (row @ ..SHARED_SIDE, column @ ..SHARED_SIDE) => {
                shared[(row * SHARED_SIDE + column) as usize].clone()
            }
            far => pair(far),
        }));
        Value::Sequence(pairs.into())
    };
    let starts = (0..cells.len()).filter(|&at| firsts[at] == at);
    Ok(PAIRS.with(|shared| Value::sequence(starts.map(|first| region(first, shared)))))
}

/// In order and without repeats.
fn cells(board: &[Value]) -> Eval<PerCell<Cell>> {
    if board.len() > limits::BOARD_CELLS {
        let limit = limits::grouped(limits::BOARD_CELLS);
        return Err(Fault::limit(format!("this board is past the limit of {limit} cells")).into());
    }
    let mut cells = PerCell::new();
    for cell in board {
        let cell = match cell {
            Value::Sequence(both) if both.len() == 2 => (both[0].whole()?, both[1].whole()?),
            _ => return Err("a cell is a pair of a row and a column".into()),
        };
        if cell.0.unsigned_abs().max(cell.1.unsigned_abs()) > limits::BOARD_REACH {
            let limit = limits::grouped(limits::BOARD_REACH);
            let message = format!("a row or a column is past the limit of {limit}");
            return Err(Fault::limit(message).into());
        }
        cells.push(cell);
    }
    if !cells.is_sorted_by(|one, next| one < next) {
        cells.sort_unstable();
        cells.dedup();
    }
    Ok(cells)
}

/// For each of the sorted cells, the place of the first cell of its region.
fn firsts(cells: &[Cell]) -> PerCell<usize> {
    // Each links to an earlier cell of its region, or to itself.
    let mut all: PerCell<usize> = (0..cells.len()).collect();
    let (links, mut above) = (&mut all[..], 0);
    for (at, &(row, column)) in cells.iter().enumerate() {
        while cells[above] < (row - 1, column) {
            above += 1;
        }
        if at > 0 && cells[at - 1] == (row, column - 1) {
            links[at] = links[at - 1];
        }
        if cells[above] == (row - 1, column) {
            let (one, other) = (end_of(links, above), end_of(links, at));
            links[one.max(other)] = one.min(other);
        }
    }
    (0..cells.len()).for_each(|at| links[at] = links[links[at]]);
    all
}

fn end_of(links: &[usize], mut at: usize) -> usize {
    while links[at] != at {
        at = links[at];
    }
    at
}

fn pair((row, column): Cell) -> Value {
    Value::sequence([Value::integer(row), Value::integer(column)])
}
