//! Lists the points of a scope, for many inputs and many turns of its loops at a time.

use std::ops::ControlFlow;

use gainsay_math::limits;
use itertools::{Itertools, chain};

use super::kernel::{Kernel, Overflow};
use super::scope::Step;
use super::term::{Term, Terms};

/// The registers of a kernel still fit the nearest cache.
const LANES: usize = 512;

type Flow = Result<ControlFlow<()>, Overflow>;
type Visit<'a> = dyn FnMut(&[&[i64]], usize) -> ControlFlow<()> + 'a;

/// A scope with the terms that are wanted at each of its points.
#[derive(Clone)]
pub struct Nest {
    stages: Vec<Stage>,
    outputs: Kernel,
}

/// A guard is a loop of no turn or one, without a variable.
#[derive(Clone)]
struct Stage {
    /// Gives the start and the stop.
    range: Kernel,
    lasts: Option<Kernel>,
    /// The inputs, and the variables of the loops so far.
    columns: Vec<Vec<i64>>,
}

impl Nest {
    pub fn new(terms: &Terms, inputs: &[Term], scope: &[Step], outputs: &[Term]) -> Nest {
        let mut variables = inputs.to_vec();
        let stage = |step: &Step| {
            let (variable, range, lasts) = match *step {
                Step::Guard(guard) => (None, [Term::ZERO, guard], Term::TRUE),
                Step::Loop { variable, start, stop, lasts } => {
                    (Some(variable), [start, stop], lasts)
                }
            };
            let range = Kernel::new(terms, &variables, &range);
            variables.extend(variable);
            let lasts = (lasts != Term::TRUE).then(|| Kernel::new(terms, &variables, &[lasts]));
            Stage { range, lasts, columns: vec![Vec::new(); variables.len()] }
        };
        let stages = scope.iter().map(stage).collect();
        Nest { stages, outputs: Kernel::new(terms, &variables, outputs) }
    }

    /// Takes a column of `width` lanes for each input. `visit` gets a column for each output, and
    /// their width, until it breaks. The points come in the order of the lanes and then of the
    /// loops; to tell the lanes apart, give their numbers as an input and ask for it as an output.
    pub fn run(&mut self, inputs: &[&[i64]], width: usize, visit: &mut Visit) -> Flow {
        descend(&mut self.stages, &mut self.outputs, inputs, width, visit)
    }
}

fn descend(
    stages: &mut [Stage],
    outputs: &mut Kernel,
    inputs: &[&[i64]],
    width: usize,
    visit: &mut Visit,
) -> Flow {
    let Some((Stage { range, lasts, columns }, inner)) = stages.split_first_mut() else {
        return Ok(visit(&outputs.over(inputs, width)?, width));
    };
    let range = range.over(inputs, width)?;
    let ends = lasts.as_mut().map(|lasts| ends(lasts, inputs, range[0], range[1])).transpose()?;
    let (starts, stops) = (range[0], ends.as_deref().unwrap_or(range[1]));
    let (mut lane, mut next) = (0, starts.first().copied().unwrap_or(0));
    loop {
        columns.iter_mut().for_each(Vec::clear);
        let mut filled = 0;
        while lane < width && filled < LANES {
            let count = match stops[lane].saturating_sub(next) {
                // The plain interpreter refuses so long a range.
                left if left > limits::ITEMS as i64 => return Err(Overflow),
                left => left.clamp(0, (LANES - filled) as i64),
            };
            filled += count as usize;
            for (column, input) in columns.iter_mut().zip(inputs) {
                column.resize(filled, input[lane]);
            }
            if let Some(variable) = columns.get_mut(inputs.len()) {
                variable.extend(next..next + count);
            }
            next += count;
            if next >= stops[lane] {
                lane += 1;
                next = starts.get(lane).copied().unwrap_or(0);
            }
        }
        gainsay_math::work::count(filled);
        let columns = columns.iter().map(Vec::as_slice).collect_vec();
        if filled == 0 {
            return Ok(ControlFlow::Continue(()));
        } else if descend(inner, outputs, &columns, filled, visit)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
}

/// Where each lane's loop ends. Its strides double before they halve, since a far value of the
/// variable may overflow.
fn ends(
    lasts: &mut Kernel,
    inputs: &[&[i64]],
    starts: &[i64],
    stops: &[i64],
) -> Result<Vec<i64>, Overflow> {
    let (mut lows, mut highs) = (starts.to_vec(), stops.to_vec());
    let mut stride = 1i64;
    while lows.iter().zip(&highs).any(|(low, high)| low < high) {
        let probe = |(&low, &high): (&i64, &i64)| {
            low.midpoint(high.saturating_sub(1).max(low)).min(low.saturating_add(stride))
        };
        let probes = lows.iter().zip(&highs).map(probe).collect_vec();
        let inputs = chain(inputs.iter().copied(), [&probes[..]]).collect_vec();
        let goes_on = lasts.over(&inputs, probes.len())?[0];
        for (lane, &probe) in probes.iter().enumerate() {
            match goes_on[lane] {
                _ if lows[lane] >= highs[lane] => {}
                0 => highs[lane] = probe,
                _ => lows[lane] = probe + 1,
            }
        }
        stride = (stride * 2).min(1 << 40);
    }
    Ok(lows)
}
