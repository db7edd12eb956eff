//! Decides whether a certificate of tiles proves a claim for every row.
//!
//! A row's *class* follows from the union of its options' classes. That holds of its wildness too:
//! if all options are tame, their two sets of values agree from 2 on, so the row is tame unless just
//! one of its own two values is below 2.
//!
//! The rows (a, M, b) with a, b > 0 form the *table* of M, and their options lie in it or on its
//! edges, the *lines* (x, M) and (M, x). Given sets that hold the classes on the edges, `table` makes
//! sets that hold those within, by induction on a + b. Each column (x, M, b) is the left line of Mb.
//!
//! Give the empty middle a listed line that holds the lone stacks, and Mb one that holds its column
//! in the table of M. Give M as its right line the left line of its mirror. By induction on length,
//! every M then has a listed summary, and the right line of Mb is in the fan of M at b: for M = aN
//! that line comes from the table of the mirror of Nb, and `check_edges` finds it in the fan of aN.
//!
//! So each row of two or more stacks is in a cell of a listed table, and the claim is read in every
//! cell. That reading is held to the plain interpreter on a sample of rows.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use gainsay_domain::proof::Watch;
use gainsay_language::{Evaluator, NoValue, Truth, Value};
use indexmap::IndexSet;
use itertools::{Itertools, iproduct};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::PlainEndNim;
use super::certificate::{
    Class, Context, EXISTS, MOST_CONTEXTS, MOST_HEIGHTS, Scheme, Summary, Tiles, WILD, bit,
};
use super::reading::{Outline, Reading, options};

/// A set of classes or of their unions, by its place in `Verifier::sets`.
type Set = usize;
type Line = Vec<Set>;
/// The cases of a column, and for each height what the options within the column may unite to.
type Column = Rc<(Vec<Line>, Line)>;
type Checked<T = ()> = Result<T, String>;

const MOST_CASES: usize = 100_000;
const MOST_PAIRS: usize = 4_000_000;
const MOST_REMEMBERED: usize = 500_000;

fn require(condition: bool, complaint: &str) -> Checked {
    if condition { Ok(()) } else { Err(complaint.into()) }
}

pub fn verify(tiles: &Tiles, reading: &Reading, game: PlainEndNim, watch: &Watch) -> Checked {
    let scheme = &tiles.scheme;
    check_form(tiles, reading)?;
    let mut verifier = Verifier::new(tiles, reading, watch);
    let empty = verifier.set(&[verifier.class(0)]);
    let no_options = vec![verifier.set(&[0]); scheme.heights() - 1];
    let lone = verifier.column([vec![empty], no_options].concat())?;
    let [lone] = &lone.0[..] else { return Err("the lone stacks have no one line".into()) };
    verifier.check_cell(empty, Outline::Empty)?;
    (1..lone.len())
        .try_for_each(|height| verifier.check_cell(lone[height], Outline::Lone(height)))?;
    let start = Summary { lines: [verifier.listed(lone)?; 2], ..Summary::default() };

    let mut columns = Vec::new();
    for (done, (summary, _)) in tiles.summaries.iter().enumerate() {
        watch.report(format!("{done} of {} tables", tiles.summaries.len()));
        columns.push(verifier.check_table(summary)?);
    }
    verifier.check_edges(start, &columns)?;
    verifier.check_limits()?;
    check_reading(scheme, reading, game)
}

fn check_form(Tiles { scheme, lines, fans, summaries }: &Tiles, reading: &Reading) -> Checked {
    let Scheme { contexts, exact, period, .. } = scheme;
    let fits = *exact.max(period) < MOST_HEIGHTS && scheme.heights() <= MOST_HEIGHTS;
    require(fits && contexts.len() <= MOST_CONTEXTS, "the scheme is too large")?;
    require(*period == 1 || *period > 1 && reading.take.0.is_some(), "the period is wrong")?;
    for (place, context) in contexts.iter().enumerate() {
        let (before, heaps) = (&contexts[..place], &context.heaps);
        let is_small = heaps.len() <= place && heaps.iter().all(|&heap| heap as usize <= place);
        let is_closed = is_small && options(context).iter().all(|option| before.contains(option));
        let is_spelled = *context == Context::new(context.misere, heaps.iter().copied());
        require(is_closed && is_spelled, "a context does not come after its options")?;
    }
    let has_ones = [false, true].iter().all(|&play| contexts.contains(&Context::new(play, [1])));
    require(has_ones || !scheme.tame, "the contexts cannot tell tameness")?;
    let is_well_formed = lines.iter().all(|line| line.len() == scheme.heights())
        && fans.iter().flatten().all(|&line| line < lines.len())
        && summaries.iter().all(|(summary, edges)| {
            summary.lines.iter().all(|&line| line < lines.len())
                && summary.stacks <= scheme.stacks.min(MOST_HEIGHTS)
                && edges.len() + 1 == scheme.heights()
                && edges.iter().all(|&fan| fan < fans.len())
        });
    require(is_well_formed, "a line, a fan or a summary is malformed")
}

fn fold(scheme: &Scheme, height: u32) -> usize {
    let tall = scheme.exact + 1;
    (height as usize).checked_sub(tall).map_or(height as usize, |over| tall + over % scheme.period)
}

struct Verifier<'a> {
    tiles: &'a Tiles,
    reading: &'a Reading<'a>,
    watch: &'a Watch,
    /// For each folded height, every list of folded heights that its moves may leave.
    moves: Rc<Vec<Vec<Vec<usize>>>>,
    lines: Vec<Line>,
    /// Each ascends.
    sets: IndexSet<Vec<Class>, FxBuildHasher>,
    /// Two sets were too large to be combined, which refuses the certificate.
    is_too_large: bool,
    // What has been worked out.
    combined: FxHashMap<(Operation, Set, Set), Set>,
    columns: FxHashMap<Line, Column>,
    listed: FxHashMap<Line, usize>,
    cells: FxHashSet<(Set, Outline)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operation {
    Either,
    /// The unions of one member of each.
    Both,
    /// The classes of the rows whose options have those unions.
    Above,
}

impl<'a> Verifier<'a> {
    fn new(tiles: &'a Tiles, reading: &'a Reading<'a>, watch: &'a Watch) -> Verifier<'a> {
        let mut moves = vec![Vec::new(); tiles.scheme.heights()];
        // A height past these leaves the same folded heights as the one a period below. Without
        // `take` it leaves any number of tall stacks too, which `united` adds.
        let greatest = reading.take.0.iter().flatten().max().copied().unwrap_or(0);
        for height in 1..moves.len() as u32 + greatest {
            let left = reading.take.remainders(height).into_iter();
            let left = left.map(|left| fold(&tiles.scheme, left)).collect_vec();
            let known = &mut moves[fold(&tiles.scheme, height)];
            if !known.contains(&left) {
                known.push(left);
            }
        }
        let mut verifier = Verifier {
            tiles,
            reading,
            watch,
            moves: Rc::new(moves),
            lines: Vec::new(),
            sets: IndexSet::default(),
            is_too_large: false,
            combined: FxHashMap::default(),
            columns: FxHashMap::default(),
            listed: FxHashMap::default(),
            cells: FxHashSet::default(),
        };
        for line in &tiles.lines {
            let line = line.iter().map(|classes| verifier.set(classes)).collect();
            verifier.lines.push(line);
        }
        verifier
    }

    fn check_limits(&self) -> Checked {
        require(!self.is_too_large, "a set of classes is too large")?;
        self.watch.check().map_err(|stopped| stopped.reason)
    }

    fn set(&mut self, members: &[Class]) -> Set {
        self.sets.insert_full(members.iter().copied().sorted_unstable().dedup().collect()).0
    }

    fn has(&self, set: Set, class: &Class) -> bool {
        self.sets[set].binary_search(class).is_ok()
    }

    /// The class of a row whose options have this union.
    fn class(&self, union: Class) -> Class {
        let Scheme { contexts, tame, .. } = &self.tiles.scheme;
        let (mut class, mut p_beside) = (EXISTS, Vec::new());
        for (place, context) in contexts.iter().enumerate() {
            let options = options(context);
            let has_move_to_p =
                union & bit(place) != 0 || options.iter().any(|option| p_beside.contains(&option));
            let has_won = context.misere && union == 0 && options.is_empty();
            if !has_move_to_p && !has_won {
                class |= bit(place);
                p_beside.push(context);
            }
        }
        let is_below_2 =
            |misere| [0, 1].iter().any(|&heap| p_beside.contains(&&Context::new(misere, [heap])));
        let is_wild = union & WILD != 0 || is_below_2(false) != is_below_2(true);
        if *tame && is_wild { class | WILD } else { class }
    }

    fn combine(&mut self, operation: Operation, a: Set, b: Set) -> Set {
        if let Some(&known) = self.combined.get(&(operation, a, b)) {
            return known;
        }
        self.is_too_large |= self.sets[a].len() * self.sets[b].len() > MOST_PAIRS;
        if self.is_too_large {
            return a;
        }
        let unions = iproduct!(&self.sets[a], &self.sets[b]).map(|(a, b)| a | b);
        let members = match operation {
            Operation::Either => [&self.sets[a][..], &self.sets[b]].concat(),
            Operation::Both => unions.collect(),
            Operation::Above => {
                unions.sorted_unstable().dedup().map(|union| self.class(union)).collect()
            }
        };
        let set = self.set(&members);
        *self.combined.entry((operation, a, b)).or_insert(set)
    }

    /// What the options of one height within a line may unite to.
    fn united(&mut self, line: &[Set], height: usize, [none, zero]: [Set; 2]) -> Set {
        let mut all = none;
        for left in &self.moves.clone()[height] {
            let union =
                left.iter().fold(zero, |set, &at| self.combine(Operation::Both, set, line[at]));
            all = self.combine(Operation::Either, all, union);
        }
        while self.reading.take.0.is_none() && height > self.tiles.scheme.exact {
            let with_one_more = self.combine(Operation::Both, all, line[height]);
            let before = all;
            all = self.combine(Operation::Either, all, with_one_more);
            if all == before {
                break;
            }
        }
        all
    }

    /// `given` has the classes at height 0, and for each other height what the options at the other
    /// end may unite to.
    fn column(&mut self, given: Line) -> Checked<Column> {
        if let Some(known) = self.columns.get(&given) {
            return Ok(known.clone());
        }
        let (scheme, bases) = (&self.tiles.scheme, [self.set(&[]), self.set(&[0])]);
        let blank = vec![bases[0]; given.len()];
        let (mut cases, mut within) = (vec![blank.clone()], blank);
        let mut classes = |this: &mut Self, line: &[Set], height: usize| {
            if height == 0 {
                return given[0];
            }
            let unions = this.united(line, height, bases);
            within[height] = this.combine(Operation::Either, within[height], unions);
            this.combine(Operation::Above, unions, given[height])
        };
        let split = if scheme.split { scheme.exact + 1 } else { 0 };
        for height in 0..split {
            for mut case in std::mem::take(&mut cases) {
                let possible = classes(self, &case, height);
                for class in self.sets[possible].clone() {
                    case[height] = self.set(&[class]);
                    cases.push(case.clone());
                }
            }
            require(cases.len() <= MOST_CASES, "a column has too many cases")?;
        }
        for case in &mut cases {
            let mut before = Vec::new();
            while before != *case {
                self.check_limits()?;
                before.clone_from(case);
                (split..case.len()).for_each(|height| case[height] = classes(self, case, height));
            }
        }
        if self.columns.len() > MOST_REMEMBERED {
            self.columns.clear();
        }
        Ok(self.columns.entry(given).or_insert(Rc::new((cases, within))).clone())
    }

    /// The columns of a middle with these lines, and those of its mirror, each from height 1.
    fn table(&mut self, lines: [usize; 2]) -> Checked<[Vec<Column>; 2]> {
        let heights = self.tiles.scheme.heights();
        let blank: Column = Rc::new((Vec::new(), vec![self.set(&[]); heights]));
        let mut table = [vec![blank.clone(); heights - 1], vec![blank; heights - 1]];
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            self.check_limits()?;
            for (height, side) in iproduct!(1..heights, 0..2) {
                let across = table[1 - side].iter().map(|column| column.1[height]);
                let edge = self.lines[lines[1 - side]][height];
                let column = self.column([edge].into_iter().chain(across).collect())?;
                has_grown |= column.1 != table[side][height - 1].1;
                table[side][height - 1] = column;
            }
        }
        Ok(table)
    }

    /// The line itself if it is listed, and otherwise the first that holds it.
    fn listed(&mut self, line: &Line) -> Checked<usize> {
        if let Some(&known) = self.listed.get(line) {
            return Ok(known);
        }
        let is_subset = |(&part, &whole): (&Set, &Set)| {
            self.sets[part].iter().all(|class| self.has(whole, class))
        };
        let holds = |other: &Line| line.iter().zip(other).all(is_subset);
        let place = self.lines.iter().position(|other| other == line);
        let place =
            place.or_else(|| self.lines.iter().position(holds)).ok_or("a line is missing")?;
        Ok(*self.listed.entry(line.clone()).or_insert(place))
    }

    fn check_cell(&mut self, classes: Set, outline: Outline) -> Checked {
        let holds =
            |&class: &Class| self.reading.objection(&self.tiles.scheme, class, outline).is_none();
        let is_known = !self.cells.insert((classes, outline));
        require(is_known || self.sets[classes].iter().all(holds), "the claim may fail in a cell")
    }

    /// Gives for each height b from 1 the left lines that Mb may have.
    fn check_table(&mut self, summary: &Summary) -> Checked<Vec<Vec<usize>>> {
        let [columns, rows] = self.table(summary.lines)?;
        for (left, right) in iproduct!(1..=rows.len(), 1..=rows.len()) {
            let (down, across) = (columns[right - 1].1[left], rows[left - 1].1[right]);
            let classes = self.combine(Operation::Above, down, across);
            self.check_cell(classes, Outline::Ends { left, stacks: summary.stacks, right })?;
        }
        let listed = |column: &Column| column.0.iter().map(|case| self.listed(case)).collect();
        columns.iter().map(listed).collect()
    }

    fn check_edges(&self, start: Summary, columns: &[Vec<Vec<usize>>]) -> Checked {
        let Tiles { scheme, fans, summaries, .. } = self.tiles;
        let places: FxHashMap<Summary, usize> =
            summaries.iter().enumerate().map(|(place, entry)| (entry.0, place)).collect();
        let find = |summary: Summary| places.get(&summary).copied().ok_or("a summary is missing");
        let mirror = |(Summary { lines, ends, stacks }, _): &(Summary, _)| {
            find(Summary { lines: [lines[1], lines[0]], ends: [ends[1], ends[0]], stacks: *stacks })
        };
        let mirrors: Vec<usize> = summaries.iter().map(mirror).try_collect()?;
        let fan_sets =
            fans.iter().map(|fan| fan.iter().copied().collect::<FixedBitSet>()).collect_vec();
        let has_all = |place: usize, b: usize, lines: &FixedBitSet| {
            require(lines.is_subset(&fan_sets[summaries[place].1[b]]), "an edge is missing")
        };
        // The mirrors of the summaries of Mb for each b, unless its rows have too many stacks.
        let turned = |place: usize| -> Checked<Vec<Vec<usize>>> {
            let (Summary { ends, stacks, .. }, edges) = &summaries[place];
            let mut found = vec![Vec::new(); edges.len()];
            for b in (0..edges.len()).filter(|_| stacks + 3 <= *self.reading.stacks.end() as usize)
            {
                let last = if scheme.ends { b + 1 } else { 0 };
                let ends = [if ends[0] == 0 { last } else { ends[0] }, last];
                let stacks = scheme.stacks.min(stacks + 1);
                for (&left, &right) in iproduct!(&columns[place][b], &fans[edges[b]]) {
                    // Both lines start with Mb itself.
                    let [one, other] = [left, right].map(|line| self.lines[line][0]);
                    if self.sets[one].iter().any(|class| self.has(other, class)) {
                        let summary = Summary { lines: [left, right], ends, stacks };
                        found[b].push(mirrors[find(summary)?]);
                    }
                }
            }
            Ok(found)
        };
        let start = find(start)?;
        for (b, lines) in columns[start].iter().enumerate() {
            has_all(start, b, &lines.iter().copied().collect())?;
        }
        let mut lines = FixedBitSet::with_capacity(self.lines.len());
        for (n, &mirror) in mirrors.iter().enumerate() {
            self.check_limits()?;
            let (an, bn_mirrored) = (turned(mirror)?, turned(n)?);
            for (a, b) in iproduct!(0..an.len(), 0..an.len()) {
                lines.clear();
                lines.extend(bn_mirrored[b].iter().flat_map(|&place| &columns[place][a]).copied());
                an[a].iter().try_for_each(|&place| has_all(place, b, &lines))?;
            }
        }
        Ok(())
    }
}

/// Checks that on some path the reading of a row's class gives what the plain interpreter does.
pub fn check_reading(scheme: &Scheme, reading: &Reading, game: PlainEndNim) -> Checked {
    let claim = reading.claim;
    let mut evaluator = Evaluator::plain(&claim.program, game);
    let tallest = (2 * scheme.heights() as u32).min(16);
    let short =
        (1..=3).flat_map(|stacks| vec![1..=3; stacks].into_iter().multi_cartesian_product());
    let scattered =
        (1..=12).map(|i| (0..=i % 5).map(|j| 1 + (i * 7 + j * j * i) % tallest).collect());
    for row in short.chain(scattered) {
        let game = evaluator.change();
        let class = plain_class(scheme, game, &row).map_err(|error| error.fault().message)?;
        game.row.clone_from(&row);
        let evaluator: &mut Evaluator = &mut evaluator;
        let claimed = claim.assumed(evaluator).and_then(|assumed| match assumed {
            Truth::False => Ok(None),
            _ => claim.claimed(evaluator)?.known().map(Some),
        });
        let (left, right) = (fold(scheme, row[0]), fold(scheme, row[row.len() - 1]));
        let outline = match row.len() {
            1 => Outline::Lone(left),
            stacks => Outline::Ends { left, stacks: scheme.stacks.min(stacks - 2), right },
        };
        let claimed = claimed.ok();
        let mut paths = reading.paths(scheme, class, outline);
        let agrees = paths.any(|path| path.claimed.is_err() || path.claimed.ok() == claimed);
        require(agrees, &format!("the claim is misread at {row:?}"))?;
    }
    Ok(())
}

fn plain_class(scheme: &Scheme, game: &mut PlainEndNim, row: &[u32]) -> Result<Class, NoValue> {
    let row = Value::integers(row);
    let is_tame = game.solver.word("tame", std::slice::from_ref(&row))?.equals(&Value::truth(true));
    let mut class = if scheme.tame && !is_tame { EXISTS | WILD } else { EXISTS };
    for (place, Context { misere, heaps }) in scheme.contexts.iter().enumerate() {
        let heaps = heaps.iter().map(|&heap| Value::Nimber(heap.into()));
        let word = if *misere { "misere_outcome" } else { "outcome" };
        if game.solver.word(word, &heaps.chain([row.clone()]).collect_vec())?.as_text()? == "P" {
            class |= bit(place);
        }
    }
    Ok(class)
}
