//! The table of a middle from its two lines, with the heights folded and a set of classes in each
//! cell.

use std::rc::Rc;

use gainsay_domain::impartial::Take;
use indexmap::IndexSet;
use itertools::{Itertools, iproduct};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::plain::certificate::{Class, Context, EXISTS, MOST_HEIGHTS, Scheme, WILD, bit};

/// A set of classes, or of unions of classes.
pub type Set = u32;
pub type Line = Vec<Set>;

const EMPTY: Set = 0;
/// The one union of no options.
const NO_OPTIONS: Set = 1;
/// Of one column, counting their beginnings.
const MOST_CASES: usize = 10_000;
const MOST_PAIRS: usize = 250_000;
const MOST_REMEMBERED: usize = 300_000;

/// Gives a row's class from the union of its options' classes.
#[derive(Default)]
struct Classifier {
    /// For each context, the bits of its options, and whether it wins when nobody can move.
    contexts: Vec<(Class, bool)>,
    /// The bits of the values 0 and 1 in each kind of play, if tameness is kept.
    small_values: Option<[Class; 2]>,
}

impl Classifier {
    fn new(scheme: &Scheme) -> Classifier {
        let bit_of = |context: Context| {
            scheme.contexts.iter().position(|other| *other == context).map_or(0, bit)
        };
        let describe = |Context { misere, heaps }: &Context| {
            let mut options = 0;
            for (place, &heap) in heaps.iter().enumerate() {
                let mut lowered = heaps.clone();
                for left in 0..heap {
                    lowered[place] = left;
                    options |= bit_of(Context::new(*misere, lowered.clone()));
                }
            }
            (options, *misere && heaps.is_empty())
        };
        let small = |misere| bit_of(Context::new(misere, [])) | bit_of(Context::new(misere, [1]));
        Classifier {
            contexts: scheme.contexts.iter().map(describe).collect(),
            small_values: scheme.tame.then(|| [false, true].map(small)),
        }
    }

    fn above(&self, union: Class) -> Class {
        let mut class = EXISTS | union & WILD;
        for (place, &(options, wins_at_the_end)) in self.contexts.iter().enumerate() {
            if union & bit(place) == 0 && class & options == 0 && !(wins_at_the_end && union == 0) {
                class |= bit(place);
            }
        }
        match self.small_values {
            Some([normal, misere]) if (class & normal == 0) != (class & misere == 0) => {
                class | WILD
            }
            _ => class,
        }
    }

    fn lone_stacks(&self, take: &Take, heights: usize) -> Vec<Class> {
        let mut classes = Vec::new();
        for height in 0..heights {
            let options = (0..height).filter(|left| take.allows((height - left) as u32));
            classes.push(self.above(options.fold(0, |union, left| union | classes[left])));
        }
        classes
    }

    /// The classes of the sums *2 + *n.
    fn firm_classes(&self) -> Vec<Class> {
        let (mut classes, mut beside_less) = (Vec::new(), [0; MOST_HEIGHTS]);
        for _ in 0..=2 {
            classes.clear();
            for union in &mut beside_less {
                let class = self.above(classes.iter().fold(*union, |union, class| union | class));
                *union |= class;
                classes.push(class);
            }
        }
        classes
    }
}

/// The exact heights, no fewer than the scheme's, and the period that make the shortest lines in
/// which the lone stacks seem to repeat. No proof rests on that.
pub fn folding(scheme: &Scheme, take: &Take) -> Option<(usize, usize)> {
    let Some(amounts) = take.listed() else {
        // A row is P beside a context at one height at most, so the classes need not repeat yet.
        let exact = scheme.exact.max(1);
        return (exact + 2 <= MOST_HEIGHTS).then_some((exact, 1));
    };
    let classes = Classifier::new(scheme).lone_stacks(take, 4 * MOST_HEIGHTS);
    let lengths = (2..=MOST_HEIGHTS).filter(|_| amounts.iter().all(|&amount| amount < 128));
    let choices = lengths.flat_map(|heights| {
        (scheme.exact..heights - 1).map(move |exact| (exact, heights - 1 - exact))
    });
    choices.into_iter().find(|&(exact, period)| {
        classes[exact + 1..].iter().zip(&classes[exact + 1 + period..]).all(|(a, b)| a == b)
    })
}

/// The rows (x, M, b) for one folded height b.
pub struct Column {
    /// Each real column lies within one of these.
    pub cases: Vec<Line>,
    /// For each x, the unions that the options at that end may have.
    reach: Line,
}

/// By side and height. The columns of side 1 are those of the mirror. Height 0 is unused.
pub type Table = [Vec<Rc<Column>>; 2];

#[derive(Default)]
pub struct Tiler {
    classifier: Classifier,
    /// For each folded height, the lists of folded heights that its moves may leave.
    moves: Rc<Vec<Vec<Vec<usize>>>>,
    /// The height, if any, that has any number of options of its own folded height.
    tall: Option<usize>,
    split: usize,
    /// The classes that most rows have.
    pub firm: Set,
    sets: IndexSet<Vec<Class>, FxBuildHasher>,
    unions: FxHashMap<(Set, Set), Set>,
    joins: FxHashMap<(Set, Set), Set>,
    classes: FxHashMap<Set, Set>,
    columns: FxHashMap<Line, Rc<Column>>,
    cases_left: usize,
    pub steps: u64,
    /// Two sets had too many pairs to be joined, so nothing since means anything.
    pub has_overflowed: bool,
}

impl Tiler {
    pub fn new(scheme: &Scheme, take: &Take) -> Tiler {
        let heights = scheme.heights();
        let unfolded =
            heights + take.listed().and_then(<[u32]>::last).map_or(0, |&last| last as usize);
        let folded = (0..=scheme.exact).chain((scheme.exact + 1..heights).cycle());
        let folded = folded.take(unfolded).collect_vec();
        let mut moves = vec![Vec::new(); heights];
        for height in 1..unfolded {
            let left = (0..height).filter(|left| take.allows((height - left) as u32));
            let left = left.map(|left| folded[left]).collect_vec();
            if !moves[folded[height]].contains(&left) {
                moves[folded[height]].push(left);
            }
        }
        let mut tiler = Tiler {
            classifier: Classifier::new(scheme),
            moves: Rc::new(moves),
            tall: take.listed().is_none().then_some(scheme.exact + 1),
            split: if scheme.split { scheme.exact + 1 } else { 0 },
            sets: [vec![], vec![0]].into_iter().collect(),
            ..Tiler::default()
        };
        tiler.firm = tiler.set(tiler.classifier.firm_classes());
        tiler
    }

    pub fn members(&self, set: Set) -> &[Class] {
        &self.sets[set as usize]
    }

    fn set(&mut self, mut members: Vec<Class>) -> Set {
        // This also bounds the memory of the sets.
        self.steps += 1_000 + 20 * members.len() as u64;
        members.sort_unstable();
        members.dedup();
        members.shrink_to_fit();
        self.sets.insert_full(members).0 as Set
    }

    pub fn union(&mut self, a: Set, b: Set) -> Set {
        self.steps += 1;
        if a == b || a == EMPTY {
            return b;
        }
        self.unions.get(&(a, b)).copied().unwrap_or_else(|| {
            let union = self.set([self.members(a), self.members(b)].concat());
            *self.unions.entry((a, b)).or_insert(union)
        })
    }

    /// The unions of a member of one with a member of the other.
    fn join(&mut self, a: Set, b: Set) -> Set {
        self.steps += 1;
        if a == NO_OPTIONS || b == EMPTY {
            return b;
        }
        self.joins.get(&(a, b)).copied().unwrap_or_else(|| {
            self.has_overflowed |= self.members(a).len() * self.members(b).len() > MOST_PAIRS;
            if self.has_overflowed {
                return EMPTY;
            }
            let join = iproduct!(self.members(a), self.members(b)).map(|(a, b)| a | b).collect();
            let join = self.set(join);
            *self.joins.entry((a, b)).or_insert(join)
        })
    }

    /// The classes of a row, from the unions that the options at each end may have.
    fn above(&mut self, one_end: Set, other_end: Set) -> Set {
        let unions = self.join(one_end, other_end);
        self.classes.get(&unions).copied().unwrap_or_else(|| {
            let classes = self.members(unions).iter().map(|&union| self.classifier.above(union));
            let classes = self.set(classes.collect());
            *self.classes.entry(unions).or_insert(classes)
        })
    }

    pub fn cell(&mut self, table: &Table, left: usize, right: usize) -> Set {
        self.above(table[0][right].reach[left], table[1][left].reach[right])
    }

    pub fn lone_stacks(&mut self) -> Option<Line> {
        let mut given = vec![NO_OPTIONS; self.moves.len()];
        given[0] = self.above(NO_OPTIONS, NO_OPTIONS);
        self.column(&given)?.cases.first().cloned()
    }

    /// `None` if it is too large, or if `may_go_on` refuses the steps so far.
    pub fn table(&mut self, lines: [&Line; 2], may_go_on: impl Fn(u64) -> bool) -> Option<Table> {
        let heights = self.moves.len();
        let blank = Rc::new(Column { cases: Vec::new(), reach: vec![EMPTY; heights] });
        let mut table = [vec![blank.clone(); heights], vec![blank; heights]];
        let mut is_stale = [vec![true; heights], vec![true; heights]];
        let mut given = vec![EMPTY; heights];
        while is_stale.iter().any(|side| side[1..].contains(&true)) {
            for (height, side) in iproduct!(1..heights, 0..2) {
                if !std::mem::take(&mut is_stale[side][height]) {
                    continue;
                }
                given[0] = lines[1 - side][height];
                (1..heights).for_each(|x| given[x] = table[1 - side][x].reach[height]);
                let column = self.column(&given).filter(|_| may_go_on(self.steps))?;
                for (x, is_stale) in is_stale[1 - side].iter_mut().enumerate() {
                    *is_stale |= column.reach[x] != table[side][height].reach[x];
                }
                table[side][height] = column;
            }
        }
        Some(table)
    }

    /// From the classes at height 0, and at each other the unions of the options at the far end.
    fn column(&mut self, given: &[Set]) -> Option<Rc<Column>> {
        self.steps += given.len() as u64;
        if let Some(known) = self.columns.get(given) {
            return Some(known.clone());
        }
        let mut column = Column { cases: Vec::new(), reach: vec![EMPTY; given.len()] };
        self.cases_left = MOST_CASES;
        self.complete(given, column.reach.clone(), 0, &mut column)
            .filter(|()| !self.has_overflowed)?;
        if self.columns.len() > MOST_REMEMBERED {
            self.columns.clear();
        }
        Some(self.columns.entry(given.to_vec()).or_insert(Rc::new(column)).clone())
    }

    /// Adds the cases that start as `line` does below this height.
    fn complete(
        &mut self,
        given: &[Set],
        mut line: Line,
        from: usize,
        into: &mut Column,
    ) -> Option<()> {
        self.cases_left = self.cases_left.checked_sub(1)?;
        if from < self.split {
            let classes = self.entry(given, &line, from, into);
            for place in 0..self.members(classes).len() {
                line[from] = self.only(classes, place);
                self.complete(given, line.clone(), from + 1, into)?;
            }
            return Some(());
        }
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) && !self.has_overflowed {
            for height in from..line.len() {
                let classes = self.entry(given, &line, height, into);
                has_grown |= std::mem::replace(&mut line[height], classes) != classes;
            }
        }
        into.cases.push(line);
        Some(())
    }

    fn only(&mut self, set: Set, place: usize) -> Set {
        let member = &self.members(set)[place..=place];
        let known = self.sets.get_index_of(member).map(|known| known as Set);
        known.unwrap_or_else(|| self.set(vec![self.members(set)[place]]))
    }

    fn entry(&mut self, given: &[Set], line: &[Set], height: usize, into: &mut Column) -> Set {
        if height == 0 {
            return given[0];
        }
        let mut reach = EMPTY;
        for left in &self.moves.clone()[height] {
            let unions =
                left.iter().fold(NO_OPTIONS, |unions, &left| self.join(unions, line[left]));
            reach = self.union(reach, unions);
        }
        if self.tall == Some(height) {
            for _ in 0..self.members(line[height]).len() {
                let with_another = self.join(reach, line[height]);
                reach = self.union(reach, with_another);
            }
        }
        into.reach[height] = self.union(into.reach[height], reach);
        self.above(reach, given[height])
    }
}
