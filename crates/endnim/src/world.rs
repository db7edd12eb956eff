//! One row as the claim language sees it, with a note of how much of it was read.

pub mod columns;

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::LazyLock;

use gainsay_domain::impartial::Take;
use gainsay_domain::impartial::words::{self, Classified, Impartial};
use gainsay_domain::{Method, ObjectWorld};
use gainsay_language::{
    Column, ColumnCall, Entry, Eval, Reads, Shortcuts, Sort, Value, Wide, World, refill,
};
use gainsay_math::misere::{Class, Search};
use itertools::Itertools;

use self::columns::Columns;
use super::foresight::Foresight;
use super::row::Row;
use super::solver::{RowRules, Tables};

const ROW: Sort = Sort::Numbers("row");

pub static WORDS: LazyLock<Vec<Entry<RowWorld>>> = LazyLock::new(|| {
    let own: [Entry<RowWorld>; 4] = [
        Entry::new(
            ("row", &[], ROW),
            Reads::Subject,
            "The heights of the stacks, from the left.",
            |world, _| Ok(world.subject()),
        ),
        Entry::new(
            ("boxes", &[], Sort::Number),
            Reads::Object,
            "Their sum, which is the row's size.",
            size,
        ),
        Entry::new(("stacks", &[], Sort::Number), Reads::Object, "Their number.", |world, _| {
            Ok(Value::integer(world.subject_length()?.0 as i64))
        }),
        Entry::new(("size", &[], Sort::Number), Reads::Object, "The same as `boxes`.", size),
    ];
    own.into_iter().chain(words::entries()).collect()
});

fn size(world: &mut RowWorld, _: &[Value]) -> Eval<Value> {
    Ok(Value::integer(world.row.boxes()))
}

/// What was read of a row beyond its size and class. A result holds for every row that agrees on as
/// much.
#[derive(Clone, Copy, Default)]
pub struct Seen {
    pub ends: bool,
    pub stacks: bool,
    pub whole: bool,
}

pub struct RowWorld {
    words: &'static [Entry<RowWorld>],
    row: Row,
    class: Option<Class>,
    pub seen: Seen,
    /// The row as a value, if `is_spelled`; else kept for its storage.
    items: Rc<Vec<Value>>,
    is_spelled: bool,
    tables: Tables,
    foresight: Foresight,
    search: Search<RowRules>,
    method: Method,
    pub columns: Columns,
}

impl RowWorld {
    pub fn new(take: &Take, method: Method) -> RowWorld {
        RowWorld {
            words: &WORDS,
            row: Row::default(),
            class: None,
            seen: Seen::default(),
            items: Rc::default(),
            is_spelled: false,
            tables: Tables::new(take.clone()),
            foresight: Foresight::default(),
            search: Search::new(RowRules(take.clone())),
            method,
            columns: Columns::new(take),
        }
    }

    pub fn row(&self) -> &Row {
        &self.row
    }

    /// Takes up the row that `fill` makes. Its class is the one last given to `know_class`.
    #[inline]
    pub fn enter(&mut self, fill: impl FnOnce(&mut Row)) {
        fill(&mut self.row);
        (self.seen, self.is_spelled) = (Seen::default(), false);
    }

    /// With `None`, the class of each row is worked out if it is asked for.
    pub fn know_class(&mut self, class: Option<&Class>) {
        self.class = class.cloned();
    }

    pub fn turn_round(&mut self) {
        self.row.turn_round();
        self.is_spelled = false;
    }

    fn row_of(&mut self, position: &Value) -> Eval<Cow<'_, Row>> {
        if let Value::Subject = position {
            self.seen.whole = true;
            return Ok(Cow::Borrowed(&self.row));
        }
        Ok(Cow::Owned(Row::checked(position.wholes()?)?))
    }
}

impl Classified for RowWorld {
    const POSITION: &'static [(&'static str, Sort)] = &[("r", ROW)];
    const POSITION_AND_TERM: &'static [(&'static str, Sort)] = &[("r", ROW), ("j", Sort::Number)];

    #[inline]
    fn class(&mut self, position: &Value) -> Eval<&Class> {
        let id = match (position, &self.class) {
            (Value::Subject, Some(class)) => return Ok(class),
            (Value::Subject, None) => match self.foresight.class(&self.row, &self.search.rules.0) {
                Some(class) => return Ok(class),
                None => self.tables.class(self.row.stacks())?,
            },
            _ => self.tables.class(Row::checked(position.wholes()?)?.stacks())?,
        };
        Ok(&self.tables.classes[id])
    }
}

impl Impartial for RowWorld {
    const PARTS: &'static [(&'static str, Sort)] = &[("x", Sort::Parts("row or number"))];
    const POSITIONS: Sort = Sort::Lists("rows");

    fn take(&self) -> &Take {
        &self.search.rules.0
    }

    fn normal(&mut self, position: &Value) -> Eval<Value> {
        Ok(Value::integers(self.row_of(position)?.normal().stacks()))
    }

    fn options(&mut self, position: &Value) -> Eval<Value> {
        let row = self.row_of(position)?.into_owned();
        Ok(Value::sequence(
            row.options(self.take()).iter().map(|option| Value::integers(option.stacks())),
        ))
    }

    fn method(&self) -> Method {
        self.method
    }

    fn search(&mut self, positions: &[&Value], heaps: &[u64]) -> Eval<bool> {
        let normal = |position: &&Value| self.row_of(position).map(|row| row.normal());
        let rows: Vec<Row> = positions.iter().map(normal).try_collect()?;
        Ok(self.search.is_p(&rows, heaps)?)
    }
}

impl World for RowWorld {
    fn call(&mut self, word: usize, arguments: &[Value]) -> Eval<Value> {
        (self.words[word].code)(self, arguments)
    }

    fn subject(&mut self) -> Value {
        self.seen.whole = true;
        if !self.is_spelled {
            refill(&mut self.items, self.row.stacks().iter().map(|&height| Value::integer(height)));
            self.is_spelled = true;
        }
        Value::Sequence(self.items.clone())
    }

    fn shortcuts(&mut self) -> Option<&mut dyn Shortcuts> {
        Some(self)
    }
}

impl Shortcuts for RowWorld {
    fn subject_length(&mut self) -> Eval<(usize, usize)> {
        self.seen.stacks = true;
        Ok((self.row.stacks().len(), self.row.stacks().len()))
    }

    fn subject_item(&mut self, index: i64) -> Option<u32> {
        self.seen.ends = true;
        self.seen.whole |= !matches!(index, 0 | -1);
        let stacks = self.row.stacks();
        let place =
            usize::try_from(if index < 0 { index + stacks.len() as i64 } else { index }).ok()?;
        stacks.get(place).copied()
    }

    /// The rows of a batch share their number of stacks, and their size unless it has a column.
    fn call_for_batch(&mut self, word: usize, arguments: &[Value]) -> Option<Value> {
        self.seen = Seen::default();
        self.call(word, arguments).ok().filter(|_| !self.seen.whole && !self.seen.ends)
    }

    fn column_of_word(&self, word: usize) -> Option<Column> {
        let is_size = matches!(self.words[word].word.name, "boxes" | "size");
        self.columns.sizes.as_ref().filter(|_| is_size).cloned()
    }

    fn call_in_columns(&mut self, word: usize, call: &mut ColumnCall) -> Option<Wide> {
        columns::form(self.words[word].word.name)?(self, call)
    }
}

impl ObjectWorld for RowWorld {
    fn foresee(&mut self, rows: &mut dyn Iterator<Item = &str>) {
        if self.method != Method::Single {
            self.foresight.expect(rows);
        }
    }

    fn load(&mut self, text: &str) -> Result<(), String> {
        let loaded = text.parse()?;
        self.enter(|row| *row = loaded);
        Ok(())
    }

    fn start_batch(&mut self, width: usize) -> bool {
        self.columns.start_batch(width, None);
        true
    }
}
