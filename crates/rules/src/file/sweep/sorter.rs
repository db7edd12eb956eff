//! Sorts a batch of positions into groups that a claim cannot tell apart, by the claim's keys.

use std::cell::RefCell;

use gainsay_domain::claim::Claim;

use gainsay_language::symbolic::{Kernel, Operation, Symbolic, Term, Terms, Unfit, Unfolder};
use itertools::{Itertools, chain, izip};
use rustc_hash::FxHashMap;

use super::MOST_TERMS;
use crate::file::rules::GameRules;
use crate::file::solver::Solver;
use crate::file::unfolded::Layout;
use crate::file::words;
use crate::fold::{Fold, LETTERS};

/// The group of the positions that the keys say nothing of.
pub const ALONE: u32 = 0;

/// The inputs of each kernel are the size, the cells, and the answers to the questions before it.
pub struct Sorter {
    questions: Vec<Question>,
    /// Gives the hazard, and then the keys.
    keys: Kernel,
    splits: Vec<Split>,
    inputs: Vec<Vec<i64>>,
    codes: Vec<u32>,
    pub obstacle: Option<Unfit>,
}

/// The group that each value of a key makes of each group by the earlier keys.
#[derive(Clone, Default)]
struct Split {
    all: FxHashMap<(u32, i64), u32>,
    /// The same by value, for small values in the first group, or else 0.
    of_first: Vec<u32>,
}

impl Split {
    const SMALL: usize = 1 << 16;

    #[inline]
    fn of(&mut self, group: u32, value: i64) -> u32 {
        match self.of_first.get(value as usize) {
            Some(&known @ 1..) if group == 1 => known,
            _ => self.look_up(group, value),
        }
    }

    fn look_up(&mut self, group: u32, value: i64) -> u32 {
        let next = self.all.len() as u32 + 1;
        let found = *self.all.entry((group, value)).or_insert(next);
        if let (1, Ok(value @ ..Split::SMALL)) = (group, usize::try_from(value)) {
            self.of_first.resize(self.of_first.len().max(value + 1), 0);
            self.of_first[value] = found;
        }
        found
    }
}

/// A fold of the position, or of one that the claim makes of it.
struct Question {
    fold: Fold,
    layout: Layout,
    /// Gives whether it is asked, and then the cells.
    kernel: Kernel,
}

impl Sorter {
    pub fn new(claim: &Claim, rules: &GameRules, layout: Layout) -> Option<Sorter> {
        let vocabulary = words::of(&rules.definition);
        let terms = &mut Terms::default();
        let is_natural = |input| input == 0 || matches!(layout, Layout::Text(_));
        let mut inputs =
            (0..=layout.cells()).map(|at| terms.variable(is_natural(at))).collect_vec();
        let (size, position) = (Symbolic::Number(inputs[0]), layout.symbolic(&inputs[1..]));
        let asked = RefCell::new(Vec::new());
        let ask = |terms: &mut Terms, word: usize, arguments: usize, position: &Symbolic| {
            let fold = words::fold_of(&vocabulary[word], arguments, rules.is_impartial())?;
            let (layout, cells) =
                Layout::of_symbolic(position).filter(|(_, cells)| !cells.is_empty())?;
            let answer = terms.variable(true);
            asked.borrow_mut().push((answer, fold, layout, cells));
            Some(answer)
        };
        let mut words = |terms: &mut Terms, word: usize, arguments: &[Symbolic]| match (
            vocabulary[word].name,
            arguments,
        ) {
            ("size", _) => Some(size.clone()),
            ("position", _) => Some(position.clone()),
            ("nim_value", [position]) => ask(terms, word, 1, position).map(Symbolic::Number),
            ("outcome" | "misere_outcome", [position]) => {
                let winners = ask(terms, word, 1, position)?;
                Some(Symbolic::text([outcome_letter(terms, winners)]))
            }
            _ => None,
        };
        let judged = chain([&claim.statement], claim.tallies.iter().map(|(_, node)| node));
        let unfolder = Unfolder::new(&claim.program, terms, &mut words);
        let keys = unfolder.keys(&claim.assumptions, judged, &mut &ask)?;

        let mut room = MOST_TERMS;
        let mut kernel = |inputs: &[Term], first: Term, rest: Vec<Term>| {
            let outputs = chain([first], rest).collect_vec();
            room = room.checked_sub(inputs.len() + terms.within(outputs.iter().copied()).len())?;
            Some(Kernel::new(terms, inputs, &outputs))
        };
        let (mut questions, mut asked) = (Vec::new(), asked.into_inner().into_iter());
        for (is_asked, given) in keys.calls {
            // Those that are passed over belong to parts that did not unfold.
            let (answer, fold, layout, cells) = asked.find(|each| terms.reads(given[0], each.0))?;
            questions.push(Question { fold, layout, kernel: kernel(&inputs, is_asked, cells)? });
            inputs.push(answer);
        }
        Some(Sorter {
            questions,
            splits: vec![Split::default(); keys.terms.len()],
            keys: kernel(&inputs, keys.hazard, keys.terms)?,
            inputs: vec![Vec::new(); inputs.len()],
            codes: Vec::new(),
            obstacle: keys.obstacle,
        })
    }

    /// Takes columns of sizes and of cells, and gives each position's group. The groups are numbered
    /// from 1, as they first appear.
    pub fn sort<'a>(
        &mut self,
        columns: impl Iterator<Item = &'a [i32]>,
        solver: &mut Solver,
        groups: &mut Vec<u32>,
    ) -> Option<()> {
        for (input, column) in self.inputs.iter_mut().zip(columns) {
            input.clear();
            input.extend(column.iter().map(|&cell| i64::from(cell)));
        }
        let width = self.inputs[0].len();
        let first_answer = self.inputs.len() - self.questions.len();
        for (place, question) in (first_answer..).zip(&mut self.questions) {
            let (inputs, answers) = self.inputs.split_at_mut(place);
            question.ask(&slices(inputs), solver, &mut self.codes, &mut answers[0])?;
        }
        let outputs = self.keys.over(&slices(&self.inputs), width).ok()?;
        groups.clear();
        groups.resize(width, 1);
        for (split, keys) in self.splits.iter_mut().zip(&outputs[1..]) {
            for (group, &key) in groups.iter_mut().zip(*keys) {
                *group = split.of(*group, key);
            }
        }
        for (group, &hazard) in groups.iter_mut().zip(outputs[0]) {
            *group = if hazard == 0 { *group } else { ALONE };
        }
        Some(())
    }

    pub fn solves(&self) -> bool {
        !self.questions.is_empty()
    }

    /// At least as many as there are groups.
    pub fn entries(&self) -> usize {
        self.splits.iter().map(|split| split.all.len()).sum::<usize>().max(1)
    }

    pub fn forget_groups(&mut self) {
        self.splits.fill(Split::default());
    }
}

impl Question {
    /// The answer is 0 where it is not asked.
    fn ask(
        &mut self,
        inputs: &[&[i64]],
        solver: &mut Solver,
        codes: &mut Vec<u32>,
        answers: &mut Vec<i64>,
    ) -> Option<()> {
        let outputs = self.kernel.over(inputs, inputs[0].len()).ok()?;
        let (is_asked, cells) = outputs.split_first()?;
        codes.clear();
        answers.clear();
        let count = is_asked.iter().sum::<i64>() as usize;
        if count == is_asked.len() {
            solver.codes(self.fold, self.layout, cells, codes).then_some(())?;
            answers.extend(codes.iter().map(|&code| i64::from(code)));
            return Some(());
        }
        answers.resize(is_asked.len(), 0);
        let lanes = is_asked.iter().positions(|&is_asked| is_asked == 1).collect_vec();
        let picked = |column: &&[i64]| lanes.iter().map(|&lane| column[lane]).collect_vec();
        let cells = cells.iter().map(picked).collect_vec();
        (count == 0 || solver.codes(self.fold, self.layout, &slices(&cells), codes))
            .then_some(())?;
        izip!(lanes, codes).for_each(|(lane, code)| answers[lane] = (*code).into());
        Some(())
    }
}

fn slices(columns: &[Vec<i64>]) -> Vec<&[i64]> {
    columns.iter().map(Vec::as_slice).collect()
}

fn outcome_letter(terms: &mut Terms, winners: Term) -> Term {
    let letters = terms.constant(LETTERS.iter().rfold(0, |all, &it| all << 8 | i64::from(it)));
    let (shift, byte) = (terms.sum(0, [(winners, 8)]), terms.constant(0xff));
    let shifted = terms.apply(Operation::ShiftRight, letters, shift);
    terms.apply(Operation::BitAnd, shifted, byte)
}
