//! The limits that the manual states. Past one of these comes a refusal that names it.

pub const FILE_BYTES: usize = 1 << 20;
pub const NESTING: usize = 200;
/// Nesting with every define written out in place.
pub const NESTING_THROUGH_DEFINES: usize = 2_000;
/// The boxes or counters of one position.
pub const BOXES: u32 = 10_000;
/// The counters of a single heap, for its nim-value and outcome.
pub const HEAP: u32 = 30_000_000;
/// The box that holds the positions of a game of a few numbers. Past it, they go into a table.
pub const GRID_POSITIONS: i64 = 1 << 28;
pub const SIDES: usize = 1_000;
pub const STATES: usize = 10_000_000;
/// The moves of one play of a game in a file.
pub const LONGEST_PLAY: usize = 1_000_000;
/// The tables of all the games in files of one run, on all its threads, by default.
pub const RUN_BYTES: usize = 800 << 20;
/// The positions and moves below one misère sum or quotient of such a game.
pub const TABLE_BYTES: usize = 512 << 20;
/// The work of one misère search in such a game.
pub const SEARCH_STEPS: usize = 30_000_000;
pub const ITEMS: usize = 10_000_000;
/// The values of recurrences for one object.
pub const REMEMBERED: usize = 1_000_000;
pub const BITS: usize = 10_000_000;
/// The bits of a real before its point.
pub const BITS_OF_REAL: usize = 200_000;
/// The size of the argument of `exp`.
pub const EXP: i64 = 100_000;
/// The significant digits of `decimal`.
pub const DIGITS: usize = 10_000;
/// The braces of a canonical form.
pub const GAME_NESTING: usize = 10_000;
/// The work of one sum, comparison or reduction of canonical forms.
pub const GAME_STEPS: usize = 100_000_000;
/// The games within one that is spelled out, with repeats.
pub const GAME_PARTS_SPELLED: usize = 1_000_000;
pub const VERTICES: usize = 64;
/// The `n` of `graphs(n)`, which makes 12 million, and of `trees(n)`.
pub const VERTICES_OF_ALL_GRAPHS: usize = 10;
pub const VERTICES_OF_ALL_TREES: usize = 20;
/// The sizes of a run, which keeps counts for each.
pub const SIZES: u32 = 1_000_000;
/// The cells that `regions` takes, and how far from 0 their rows and columns may be.
pub const BOARD_CELLS: usize = 1_024;
pub const BOARD_REACH: u64 = 1_000_000_000;
pub const KEEP: usize = 1_000_000;
pub const TALLY_VALUES: usize = 100_000;
/// The lines of one `tally.csv`.
pub const TALLY_LINES: usize = 10_000_000;
/// The witnesses and records of one list.
pub const RECORD_BYTES: usize = 1_000_000_000;
pub const RULESETS: usize = 4_095;
pub const THREADS: usize = 4_096;
pub const SHARDS: u32 = 10_000;
pub const EFFORT: usize = 1_000;

/// Enough for the deepest expression and the longest row. Pages that are never touched cost
/// nothing.
pub const STACK_BYTES: usize = 64 << 20;

/// `1234567` as `1,234,567`.
pub fn grouped(number: impl ToString) -> String {
    thousands::Separable::separate_with_commas(number.to_string().as_str())
}

/// Runs on a thread with `STACK_BYTES` of stack. `None` means that it could not start, or panicked.
pub fn with_full_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Option<T> {
    let mut result = None;
    on_full_stack(Box::new(|| result = Some(work())))?;
    result
}

/// The work is boxed, so that the thread is compiled only once.
fn on_full_stack(work: Box<dyn FnOnce() + Send + '_>) -> Option<()> {
    let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
    std::thread::scope(|scope| builder.spawn_scoped(scope, work).ok()?.join().ok())
}
