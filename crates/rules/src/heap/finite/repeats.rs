//! Shows that a claim's truth repeats in one gap, whatever the other gaps are.
//!
//! For a period on trial, each term gets a [`Course`] from those of its parts. If the whole does not
//! repeat, some part tells how to mend the period, and the next is tried.

use dashu_base::Gcd;
use gainsay_domain::proof::{Unproved, Watch};
use gainsay_language::symbolic::{Operation, Term, TermKind};
use itertools::{Itertools, chain};
use rustc_hash::FxHashMap;

use super::{MOST_POSITIONS, Period, Question, Reading, Table, too_many_positions};

const MOST_TRIALS: usize = 10_000;

/// What may make a term regular, the cheapest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    /// A start that is so much later.
    Later(i64),
    /// A period that is so many times as long.
    Longer(i64),
    Never,
}

/// How a term goes on from the start of the period.
#[derive(Clone, Copy)]
struct Course {
    /// What it always gains when the gap grows by the period.
    rise: Result<i64, Need>,
    /// Its least and greatest value, if known: in the first round if it has a rise, and else ever.
    low: Option<i64>,
    high: Option<i64>,
}

impl Course {
    fn new(rise: Result<i64, Need>, low: Option<i64>, high: Option<i64>) -> Course {
        Course { rise: if low.is_some() && low == high { rise.or(Ok(0)) } else { rise }, low, high }
    }

    fn constant(value: i64) -> Course {
        Course::new(Ok(0), Some(value), Some(value))
    }

    fn truth(rise: Result<i64, Need>) -> Course {
        Course::new(rise, Some(0), Some(1))
    }

    fn as_constant(self) -> Option<i64> {
        self.low.filter(|_| self.rise == Ok(0) && self.low == self.high)
    }

    /// Its least and greatest value in all rounds.
    fn ever(self) -> (Option<i64>, Option<i64>) {
        let rise = self.rise.unwrap_or(0);
        (self.low.filter(|_| rise >= 0), self.high.filter(|_| rise <= 0))
    }

    /// The bounds that a whole with this rise may rely on.
    fn within(self, whole: Result<i64, Need>) -> (Option<i64>, Option<i64>) {
        if whole.is_ok() { (self.low, self.high) } else { self.ever() }
    }

    /// Its rise, if that is a multiple of this positive number.
    fn rise_in_steps_of(self, step: i64) -> Result<i64, Need> {
        match self.rise? {
            rise if rise % step == 0 => Ok(rise),
            rise => Err(Need::Longer(step / rise.unsigned_abs().gcd(step as u64) as i64)),
        }
    }

    /// `Ok(0)` if it repeats.
    fn steady(self) -> Result<i64, Need> {
        if self.rise? == 0 { Ok(0) } else { Err(Need::Never) }
    }
}

/// The first rise, unless one has a need.
fn provided(rises: impl IntoIterator<Item = Result<i64, Need>>) -> Result<i64, Need> {
    let rises = Vec::from_iter(rises);
    let need = rises.iter().filter_map(|rise| rise.err()).min();
    need.map_or(rises.first().copied().unwrap_or(Ok(0)), Err)
}

fn sum(constant: i64, parts: &[(Course, i64)]) -> Course {
    let add = |total: Option<i64>, part: Option<i64>, factor| {
        total?.checked_add(part?.checked_mul(factor)?)
    };
    let rise = provided(parts.iter().map(|(part, _)| part.rise)).and_then(|_| {
        let rises = parts.iter().try_fold(0, |all, (part, n)| add(Some(all), part.rise.ok(), *n));
        rises.ok_or(Need::Never)
    });
    let (mut low, mut high) = (Some(constant), Some(constant));
    for &(part, factor) in parts {
        let (least, most) = part.within(rise);
        let (least, most) = if factor < 0 { (most, least) } else { (least, most) };
        (low, high) = (add(low, least, factor), add(high, most, factor));
    }
    Course::new(rise, low, high)
}

fn choose(test: Course, then: Course, otherwise: Course) -> Course {
    if let Some(truth) = test.as_constant() {
        return if truth != 0 { then } else { otherwise };
    }
    let agree = if then.rise == otherwise.rise { Ok(0) } else { Err(Need::Never) };
    let rise = provided([then.rise, otherwise.rise, test.steady(), agree]);
    let (a, b) = (then.within(rise), otherwise.within(rise));
    Course::new(rise, a.0.zip(b.0).map(|(a, b)| a.min(b)), a.1.zip(b.1).map(|(a, b)| a.max(b)))
}

/// For a period of this length.
fn is_negative(number: Course, length: i64) -> Course {
    let later = |shortfall: Option<i64>, rise: i64| {
        let wait = shortfall.and_then(|shortfall| shortfall.checked_mul(length));
        Err(wait.map_or(Need::Never, |wait| Need::Later((wait / rise.saturating_abs()).max(1))))
    };
    match (number.ever(), number.rise) {
        ((_, Some(..0)), _) => Course::constant(1),
        ((Some(0..), _), _) => Course::constant(0),
        (_, Ok(rise @ 1..)) => Course::truth(later(number.low.and_then(i64::checked_neg), rise)),
        (_, Ok(rise @ ..=-1)) => {
            Course::truth(later(number.high.map(|it| it.saturating_add(1)), rise))
        }
        (_, rise) => Course::truth(rise),
    }
}

fn all(tests: &[Course]) -> Course {
    match tests.iter().map(|test| test.as_constant()).collect_vec() {
        truths if truths.contains(&Some(0)) => Course::constant(0),
        truths if truths.iter().all(|&truth| truth == Some(1)) => Course::constant(1),
        _ => Course::truth(provided(tests.iter().map(|test| test.steady()))),
    }
}

fn is_zero(number: Course, length: i64) -> Course {
    let is_not_negative = |sign: i64| is_negative(sum(-1, &[(number, -sign)]), length);
    all(&[is_not_negative(1), is_not_negative(-1)])
}

fn apply(operation: Operation, a: Course, b: Course, length: i64) -> Course {
    use Operation::*;
    // A power of two above a number that stays natural.
    let ceiling = |number: Course| match number.ever() {
        (Some(0..), Some(high @ 0..0x1_0000_0000)) => {
            Some((high as u64 + 1).next_power_of_two() as i64)
        }
        _ => None,
    };
    match (operation, a.as_constant(), b.as_constant()) {
        (_, Some(a), Some(b)) if let Some(value) = operation.apply(a, b) => Course::constant(value),
        (Times, Some(factor), _) => sum(0, &[(b, factor)]),
        (Times, _, Some(factor)) => sum(0, &[(a, factor)]),
        (Min, ..) => choose(is_negative(sum(0, &[(a, 1), (b, -1)]), length), a, b),
        (Max, ..) => choose(is_negative(sum(0, &[(a, 1), (b, -1)]), length), b, a),
        (ShiftRight, _, Some(bits @ 0..62)) => {
            apply(FloorOver, a, Course::constant(1 << bits), length)
        }
        (FloorOver, _, Some(divisor @ 1..)) => {
            let rise = a.rise_in_steps_of(divisor).map(|rise| rise / divisor);
            let ((low, high), over) = (a.within(rise), |end: i64| end.div_euclid(divisor));
            Course::new(rise, low.map(over), high.map(over))
        }
        (Modulo, _, Some(divisor @ 1..)) => {
            Course::new(a.rise_in_steps_of(divisor).map(|_| 0), Some(0), Some(divisor - 1))
        }
        // These change or keep only the bits of `a` that lie below the ceiling.
        (BitAnd | BitOr | Xor, ..) if let Some(ceiling) = ceiling(b) => {
            let rise = provided([a.rise_in_steps_of(ceiling), b.steady()]);
            let ((low, high), bits) = (a.within(rise), ceiling - 1);
            match operation {
                BitAnd => Course::new(rise.map(|_| 0), Some(0), Some(bits)),
                _ => Course::new(rise, low.map(|low| low & !bits), high.map(|high| high | bits)),
            }
        }
        (BitAnd | BitOr | Xor, ..) if ceiling(a).is_some() => apply(operation, b, a, length),
        _ => Course::new(provided([a.steady(), b.steady()]), None, None),
    }
}

impl Question {
    /// For each gap, a period of the claim's truth. There is a table if anything is read.
    pub fn periods(&self, table: Option<&Table>, watch: &Watch) -> Result<Vec<Period>, Unproved> {
        let heaps = self.lookups.keys().map(|&(_, heap)| heap);
        let terms = self.terms.within(chain(heaps, [self.failure]));
        let extremes = table.map(|table| table.columns.iter().map(|it| extremes(it, table.period)));
        let trial = Trial {
            question: self,
            terms,
            table,
            extremes: extremes.into_iter().flatten().collect(),
        };
        self.gaps.iter().map(|&gap| trial.period(gap, watch)).collect()
    }
}

/// The least and the greatest value of all heaps, and of those within the period.
fn extremes(values: &[u32], period: Period) -> [(Option<i64>, Option<i64>); 2] {
    [0, period.from as usize].map(|from| {
        let values = || values[from..period.end() as usize].iter().map(|&value| i64::from(value));
        (values().min(), values().max())
    })
}

struct Trial<'a> {
    question: &'a Question,
    /// Each after its parts.
    terms: Vec<Term>,
    table: Option<&'a Table>,
    extremes: Vec<[(Option<i64>, Option<i64>); 2]>,
}

impl Trial<'_> {
    fn period(&self, gap: Term, watch: &Watch) -> Result<Period, Unproved> {
        let (mut from, mut length) = (0i64, 1i64);
        for _ in 0..MOST_TRIALS {
            watch.check()?;
            match self.failure(gap, from, length).steady() {
                Ok(_) => return Ok(Period { from: from as u32, length: length as u32 }),
                Err(Need::Later(wait)) => from = from.saturating_add(wait),
                Err(Need::Longer(times)) => length = length.saturating_mul(times),
                Err(Need::Never) => break,
            }
            if from.saturating_add(length) as u64 > MOST_POSITIONS {
                return Err(too_many_positions());
            }
        }
        Err("the claim is not seen to repeat as the heaps grow".into())
    }

    fn failure(&self, gap: Term, from: i64, length: i64) -> Course {
        let Question { terms, lookups, failure, .. } = self.question;
        let read: FxHashMap<_, _> = lookups.iter().map(|(&what, &term)| (term, what)).collect();
        let mut courses = FxHashMap::<Term, Course>::default();
        for &term in &self.terms {
            let of = |part: &Term| courses[part];
            let mut course = match &terms[term] {
                _ if term == gap => Course::new(Ok(length), Some(from), Some(from + length - 1)),
                _ if let Some((reading, heap)) = read.get(&term) => {
                    self.look_up(*reading, of(heap), length)
                }
                TermKind::Variable(_) => Course::new(Ok(0), Some(0), None),
                TermKind::Sum(linear) => {
                    let parts = linear.multiples.iter().map(|(part, factor)| (of(part), *factor));
                    sum(linear.constant, &parts.collect_vec())
                }
                TermKind::Apply(operation, a, b) => apply(*operation, of(a), of(b), length),
                TermKind::IsZero(number) | TermKind::Not(number) => is_zero(of(number), length),
                TermKind::IsNegative(number) => is_negative(of(number), length),
                TermKind::All(tests) => all(&tests.iter().map(of).collect_vec()),
                TermKind::If(test, a, b) => choose(of(test), of(a), of(b)),
                TermKind::Exists(_) => Course::truth(Err(Need::Never)),
            };
            if terms.is_natural(term) {
                course.low = course.low.max(Some(0));
            }
            courses.insert(term, course);
        }
        courses[failure]
    }

    fn look_up(&self, reading: Reading, heap: Course, length: i64) -> Course {
        let table = self.table.expect("what is read has a table");
        if let Some(heap) = heap.as_constant() {
            return Course::constant(table.at(reading, heap));
        }
        let is_early = is_negative(sum(-i64::from(table.period.from), &[(heap, 1)]), length);
        let is_late = is_early.as_constant() == Some(0);
        let rise = match heap.rise {
            Ok(1..) if is_late => heap.rise_in_steps_of(table.period.length.into()).map(|_| 0),
            Ok(1..) => is_early.rise.and(Err(Need::Never)),
            // A heap that falls is read as an empty one in the end.
            Ok(..=-1) => is_negative(heap, length).rise,
            rise => rise,
        };
        let (low, high) = self.extremes[reading as usize][usize::from(is_late)];
        Course::new(rise, low, high)
    }
}
