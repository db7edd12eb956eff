//! What a claim says of all the rows that have one class and one outline.

use std::ops::RangeInclusive;
use std::rc::Rc;

use gainsay_domain::Settings;
use gainsay_domain::claim::Claim;
use gainsay_domain::impartial::plain::PlainTake;
use gainsay_domain::plain::range;
use gainsay_language::partial::{Linear, Partial, PartialWorld, Reader, unreadable};
use gainsay_language::{Atom, Eval, Fault, Value, Word};
use itertools::Itertools;

use super::certificate::{Class, Context, Scheme, WILD, bit};

const MOST_PATHS: usize = 4_096;
/// Beside the row in one sum.
const MOST_HEAPS: usize = 4;
const MOST_COUNTERS: i64 = 40;

// The unknowns of a row, before those of its values.
const LEFT: Atom = 0;
const RIGHT: Atom = 1;
const MORE_STACKS: Atom = 2;
const MORE_BOXES: Atom = 3;
const FIRST_VALUE: Atom = 4;

/// A row's folded heights at the ends, and the stacks between them as far as they are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outline {
    Empty,
    Lone(usize),
    Ends { left: usize, stacks: usize, right: usize },
}

/// What a scheme lacked, so that a guess was made.
#[derive(Clone, Debug, PartialEq)]
pub enum Want {
    Context(Context),
    Tame,
    Stacks,
    Heights,
}

/// One way in which the evaluation may go.
pub struct Path {
    /// `None` if the assumptions are false.
    pub claimed: Result<Option<bool>, Fault>,
    pub wants: Vec<Want>,
}

pub struct Reading<'a> {
    pub claim: &'a Claim,
    words: &'a [Word],
    pub take: PlainTake,
    pub least_boxes: u32,
    pub stacks: RangeInclusive<u32>,
}

impl<'a> Reading<'a> {
    pub fn new(claim: &'a Claim, words: &'a [Word], settings: &Settings) -> Reading<'a> {
        let least_boxes = *range(settings, "boxes", 1..=u32::MAX).start();
        let stacks = range(settings, "stacks", 0..=u32::MAX);
        Reading { claim, words, take: PlainTake::of(settings), least_boxes, stacks }
    }

    /// A path on which the claim is false or has no value, unless no such row is within the bounds.
    pub fn objection(&self, scheme: &Scheme, class: Class, outline: Outline) -> Option<Path> {
        let is_exact = |height: usize| height <= scheme.exact;
        let (stacks, may_be_more, boxes) = match outline {
            Outline::Empty => (0, false, Some(0)),
            Outline::Lone(height) => (1, false, is_exact(height).then_some(height)),
            Outline::Ends { left, stacks, right } => {
                let may_be_more = stacks >= scheme.stacks;
                let is_known = stacks == 0 && !may_be_more && is_exact(left) && is_exact(right);
                (stacks + 2, may_be_more, is_known.then_some(left + right))
            }
        };
        let is_outside = stacks > *self.stacks.end() as usize
            || stacks < *self.stacks.start() as usize && !may_be_more
            || boxes.is_some_and(|boxes| boxes < self.least_boxes as usize);
        let objects = |path: &Path| !matches!(path.claimed, Ok(None | Some(true)));
        if is_outside { None } else { self.paths(scheme, class, outline).find(objects) }
    }

    /// Every sequence of guesses, with false before true.
    pub fn paths(
        &self,
        scheme: &Scheme,
        class: Class,
        outline: Outline,
    ) -> impl Iterator<Item = Path> {
        let mut next = Some(Vec::new());
        (0..=MOST_PATHS).map_while(move |count| {
            let facts = scheme.contexts.iter().enumerate();
            let mut cell = Cell {
                reading: self,
                scheme,
                class,
                outline,
                facts: facts.map(|(i, context)| (context.clone(), class & bit(i) != 0)).collect(),
                values: Vec::new(),
                guesses: next.take()?,
                asked: 0,
                wants: Vec::new(),
            };
            let mut reader = Reader::new(&self.claim.program, &mut cell);
            let claimed = reader.all(&self.claim.assumptions).and_then(|is_assumed| {
                is_assumed.then(|| reader.truth(&self.claim.statement)).transpose()
            });
            let last_false = cell.guesses.iter().rposition(|guess| !guess);
            next = last_false.map(|last| [&cell.guesses[..last], &[true]].concat());
            let claimed = match count {
                MOST_PATHS => Err("it has too many cases".into()),
                _ => claimed.map_err(|error| error.fault()),
            };
            Some(Path { claimed, wants: cell.wants })
        })
    }
}

/// The contexts one move away.
pub fn options(context: &Context) -> Vec<Context> {
    let heaps = &context.heaps;
    let moves = heaps.iter().enumerate().flat_map(|(i, &heap)| (0..heap).map(move |to| (i, to)));
    let after = |(i, to)| [&heaps[..i], &[to], &heaps[i + 1..]].concat();
    moves.map(|lowered| Context::new(context.misere, after(lowered))).collect()
}

struct Cell<'a> {
    reading: &'a Reading<'a>,
    scheme: &'a Scheme,
    class: Class,
    outline: Outline,
    /// Whether the row is P beside each context: those of the scheme, and then those guessed.
    facts: Vec<(Context, bool)>,
    /// From `FIRST_VALUE` on: the term of the genus, if it is one, and the first context not known.
    values: Vec<(Option<usize>, Context)>,
    guesses: Vec<bool>,
    asked: usize,
    wants: Vec<Want>,
}

impl Cell<'_> {
    fn guess_for(&mut self, wants: impl IntoIterator<Item = Want>) -> bool {
        self.wants.extend(wants);
        if self.asked == self.guesses.len() {
            self.guesses.push(false);
        }
        self.asked += 1;
        self.guesses[self.asked - 1]
    }

    /// If the row is known to be tame, whether it is firm: whether its two Grundy values are equal.
    fn firmness(&self) -> Option<bool> {
        let is_p = |misere, heap| self.facts.contains(&(Context::new(misere, [heap]), true));
        let is_fickle = is_p(false, 0) && is_p(true, 1) || is_p(false, 1) && is_p(true, 0);
        (self.scheme.tame && self.class & WILD == 0).then_some(!is_fickle)
    }

    /// Whether the row is P beside the heaps by the first so many facts, or else the context that
    /// would tell.
    fn fact(&self, misere: bool, heaps: &[u32], facts: usize) -> Result<bool, Context> {
        let sum = heaps.iter().fold(0, |sum, heap| sum ^ heap);
        let context = match self.firmness() {
            _ if !misere => Context::new(false, [sum]),
            // Conway's rule: a tame sum plays as in normal play, unless every part is fickle.
            Some(is_firm) if is_firm || heaps.iter().any(|&heap| heap > 1) => {
                Context::new(false, [sum])
            }
            Some(_) => Context::new(false, [sum ^ 1]),
            None => Context::new(true, heaps.iter().copied()),
        };
        let facts = &self.facts[..facts];
        let is_beside_p = |(other, is_p): &(Context, bool)| {
            *is_p && (options(other).contains(&context) || options(&context).contains(other))
        };
        let known = facts.iter().find(|(other, _)| *other == context).map(|(_, is_p)| *is_p);
        known.or_else(|| facts.iter().any(is_beside_p).then_some(false)).ok_or(context)
    }

    fn is_p(&mut self, misere: bool, heaps: &[u32]) -> bool {
        self.fact(misere, heaps, self.facts.len()).unwrap_or_else(|context| {
            let is_p = self.guess_for([Want::Context(context.clone())]);
            self.facts.push((context, is_p));
            is_p
        })
    }

    fn is_tame(&mut self) -> bool {
        if self.scheme.tame { self.class & WILD == 0 } else { self.guess_for([Want::Tame]) }
    }

    /// The nim-value or a term of the genus, which is the one heap that makes a sum P. It has an
    /// unknown if it is only known to be at least so much.
    fn value(&mut self, term: Option<usize>) -> (u32, Option<Atom>) {
        let term = term.filter(|term| term % 2 == 1 || self.firmness() != Some(true));
        let mut heap = 0;
        loop {
            let heaps = [vec![2; term.unwrap_or(0)], vec![heap]].concat();
            match self.fact(term.is_some(), &heaps, self.scheme.contexts.len()) {
                Ok(false) => heap += 1,
                Ok(true) => return (heap, None),
                Err(context) => {
                    self.values.push((term, context));
                    let first = self.values.iter().position(|value| value.0 == term);
                    return (heap, first.map(|first| FIRST_VALUE + first as Atom));
                }
            }
        }
    }

    fn number(&mut self, term: Option<usize>) -> Partial {
        let (least, unknown) = self.value(term);
        Linear::new(least, unknown.is_some().into(), unknown.unwrap_or(0)).into()
    }

    /// `phi` or `genus`, which the nim-value spells if the row is tame.
    fn text(&mut self, spell: fn(u32, bool) -> String, read: fn(&str) -> u32) -> Eval<Partial> {
        let Some(is_firm) = self.firmness() else {
            self.guess_for((!self.scheme.tame).then_some(Want::Tame));
            return Err("it is read only of tame rows".into());
        };
        Ok(match self.value(None) {
            (value, None) => Partial::Known(Value::text(spell(value, is_firm))),
            (least, Some(unknown)) => {
                let may_be =
                    move |text: &str| read(text) >= least && spell(read(text), true) == text;
                Partial::Text(unknown, Rc::new(may_be))
            }
        })
    }

    fn height(&self, height: usize, unknown: Atom) -> Linear {
        let step = if height > self.scheme.exact { self.scheme.period } else { 0 };
        Linear::new(height as u32, step as u32, unknown)
    }

    /// The stacks between the ends, and so many more.
    fn count(&self, stacks: usize, more: usize) -> Linear {
        Linear::new((stacks + more) as u32, (stacks >= self.scheme.stacks).into(), MORE_STACKS)
    }

    fn boxes(&self) -> Eval<Linear> {
        match self.outline {
            Outline::Empty => Ok(self.height(0, LEFT)),
            Outline::Lone(height) => Ok(self.height(height, LEFT)),
            Outline::Ends { left, stacks, right } => {
                let has_middle = stacks > 0 || self.scheme.stacks == 0;
                let more = Linear::new(0, has_middle.into(), MORE_BOXES);
                let ends = self.height(left, LEFT).plus(&self.height(right, RIGHT))?;
                ends.plus(&self.count(stacks, 0))?.plus(&more)
            }
        }
    }
}

/// The Nim heaps of a sum whose one other part is the row.
fn heaps_beside(parts: &[Partial]) -> Eval<Vec<u32>> {
    let size = |part: &Partial| match part {
        Partial::Known(Value::Nimber(size)) => i64::try_from(*size).ok(),
        Partial::Known(size @ Value::Number(_)) => size.whole().ok(),
        _ => None,
    };
    let heaps = parts.iter().filter_map(size).filter(|size| (0..=MOST_COUNTERS).contains(size));
    let heaps = heaps.collect_vec();
    let has_row = parts.iter().any(|part| matches!(part, Partial::Subject));
    let is_small = heaps.len() <= MOST_HEAPS && heaps.iter().sum::<i64>() <= MOST_COUNTERS;
    if !has_row || heaps.len() + 1 != parts.len() || !is_small {
        return Err(unreadable(&format!(
            "it is not the row beside up to {MOST_HEAPS} fixed Nim heaps of {MOST_COUNTERS} \
             counters in all"
        )));
    }
    Ok(heaps.into_iter().map(|heap| heap as u32).collect())
}

fn spell_phi(value: u32, is_firm: bool) -> String {
    match value {
        0 | 1 => [["1", "a"], ["b^2", "ab^2"]][usize::from(is_firm)][value as usize].into(),
        _ => ('a'..='z').zip(0..).filter(|(_, i)| value >> i & 1 == 1).map(|pair| pair.0).collect(),
    }
}

fn read_phi(text: &str) -> u32 {
    ('a'..='z').zip(0..).filter(|(letter, _)| text.contains(*letter)).map(|(_, i)| 1 << i).sum()
}

fn spell_genus(value: u32, is_firm: bool) -> String {
    let terms = if is_firm { vec![value, value ^ 2] } else { vec![value ^ 1, value ^ 2, value] };
    let term = |term: u32| if term > 9 { format!("({term})") } else { term.to_string() };
    format!("{value}^{}", terms.into_iter().map(term).join(""))
}

fn read_genus(text: &str) -> u32 {
    text.split('^').next().and_then(|value| value.parse().ok()).unwrap_or(0)
}

impl PartialWorld for Cell<'_> {
    fn call(&mut self, word: usize, arguments: &[Partial]) -> Eval<Partial> {
        const PATTERN: [&[u32]; 10] =
            [&[], &[1], &[2], &[2, 2], &[3], &[3, 2], &[4], &[5], &[6], &[7]];
        let letter = |is_p| if is_p { "P" } else { "N" };
        let text = |text: &str| Partial::Known(Value::text(text));
        Ok(match (self.reading.words[word].name, arguments) {
            ("take", []) => Partial::Known(self.reading.take.value()?),
            ("stacks", []) => self.length()?,
            ("boxes" | "size", []) => self.boxes()?.into(),
            ("is_p", parts) => self.is_p(true, &heaps_beside(parts)?).into(),
            ("misere_outcome", parts) => text(letter(self.is_p(true, &heaps_beside(parts)?))),
            ("outcome", parts) => text(letter(self.is_p(false, &heaps_beside(parts)?))),
            ("tame", [Partial::Subject]) => self.is_tame().into(),
            ("nim_value", [Partial::Subject]) => self.number(None),
            ("misere_value", [Partial::Subject]) => self.number(Some(0)),
            ("genus_term", [Partial::Subject, Partial::Known(term)])
                if (0..=MOST_HEAPS as i64).contains(&term.whole()?) =>
            {
                self.number(Some(term.whole()? as usize))
            }
            ("pattern", [Partial::Subject]) => {
                text(&PATTERN.map(|heaps| letter(self.is_p(true, heaps))).concat())
            }
            ("phi", [Partial::Subject]) if self.scheme.tame && !self.is_tame() => text("wild"),
            ("phi", [Partial::Subject]) => self.text(spell_phi, read_phi)?,
            ("genus", [Partial::Subject]) => self.text(spell_genus, read_genus)?,
            _ => return Err(unreadable("it is not a value of the row itself")),
        })
    }

    fn item(&mut self, index: i64) -> Eval<Partial> {
        Ok(match (self.outline, index) {
            (Outline::Empty, _) => return Err("the empty row has no stacks".into()),
            (Outline::Lone(left), 0 | -1) | (Outline::Ends { left, .. }, 0) => {
                self.height(left, LEFT).into()
            }
            (Outline::Ends { right, .. }, -1) => self.height(right, RIGHT).into(),
            _ => return Err(unreadable("only `row[0]` and `row[-1]` are read")),
        })
    }

    fn length(&mut self) -> Eval<Partial> {
        Ok(match self.outline {
            Outline::Empty => Partial::Known(Value::integer(0)),
            Outline::Lone(_) => Partial::Known(Value::integer(1)),
            Outline::Ends { stacks, .. } => self.count(stacks, 2).into(),
        })
    }

    fn guess(&mut self, unknowns: &[Atom]) -> bool {
        let want = |&unknown: &Atom| match unknown {
            LEFT | RIGHT => Some(Want::Heights),
            MORE_STACKS => Some(Want::Stacks),
            MORE_BOXES => None,
            value => Some(Want::Context(self.values[(value - FIRST_VALUE) as usize].1.clone())),
        };
        let wants = unknowns.iter().filter_map(want).collect_vec();
        self.guess_for(wants)
    }
}
