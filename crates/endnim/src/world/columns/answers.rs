//! Saves calls of the solver, which costs as much for one row as for hundreds.
//!
//! A claim asks again for the rows that it has just asked for, not least when it is read the other
//! way round. And few rows have a given option, so all the options are solved in one call.

use gainsay_language::{Cells, Column, Packed};

const MOST_COLUMNS: usize = 256;

/// Adds the answer for each packed row to an empty list.
pub type Solve<'a> = &'a mut dyn FnMut(&[u64], &mut Vec<u32>);

/// Rows in normal form, of which only the live ones matter.
#[derive(Clone)]
pub struct Asked {
    pub rows: Packed,
    pub live: Column,
}

impl Asked {
    pub fn covers(&self, other: &Asked) -> bool {
        self.rows == other.rows && other.live.without(&self.live).is_empty()
    }
}

/// One number for each row: its nim-value, or its class.
#[derive(Default)]
pub struct Answers {
    columns: Vec<(Asked, Column)>,
}

impl Answers {
    pub fn forget_columns(&mut self) {
        self.columns.clear();
    }

    fn known(&self, asked: &Asked) -> Option<&Column> {
        self.columns.iter().rfind(|(known, _)| known.covers(asked)).map(|(_, answers)| answers)
    }

    /// The answers for the live rows. If they are in a group of siblings, it is solved as a whole.
    pub fn of(&mut self, asked: &Asked, siblings: &[Vec<Asked>], solve: Solve) -> Column {
        if let Some(answers) = self.known(asked) {
            return answers.clone();
        }
        if self.columns.len() > MOST_COLUMNS {
            self.forget_columns();
        }
        let has_asked = |group: &&Vec<Asked>| group.iter().any(|other| other.rows == asked.rows);
        if let Some(group) = siblings.iter().rfind(has_asked) {
            self.answer(group, solve);
        }
        self.answer(std::slice::from_ref(asked), solve);
        self.known(asked).expect("it has just been answered").clone()
    }

    fn answer(&mut self, group: &[Asked], solve: Solve) {
        let mut unsolved = Vec::new();
        let mut columns = Vec::new();
        for Asked { rows, live } in group.iter().filter(|asked| self.known(asked).is_none()) {
            let words = rows.words();
            let mut answers = Cells::to_fill(words.len());
            let known = match self.columns.iter().rfind(|(known, _)| known.rows == *rows) {
                Some((known, old)) => {
                    answers.copy_from_slice(&old.cells(words.len()));
                    &known.live
                }
                None => {
                    answers.fill(0);
                    &Column::NONE
                }
            };
            let places = live.without(known).places(words.len());
            unsolved.extend(places.iter().map(|&place| words[place]));
            columns.push((Asked { rows: rows.clone(), live: live.or(known) }, answers, places));
        }
        let mut solved = Vec::with_capacity(unsolved.len());
        if !unsolved.is_empty() {
            solve(&unsolved, &mut solved);
        }
        let mut solved = &solved[..];
        for (asked, mut answers, places) in columns {
            let cells = &mut answers[..];
            for (&place, &answer) in places.iter().zip(solved) {
                cells[place] = answer as i32;
            }
            solved = &solved[places.len()..];
            let bound = answers.iter().fold(0, |all, answer| all | answer);
            self.columns.push((asked, Column::new(answers, bound)));
        }
    }
}
