//! A position of heaps as the claim language sees it.

use std::sync::LazyLock;

use gainsay_domain::impartial::words::{self, Classified, Impartial};
use gainsay_domain::impartial::{Take, take};
use gainsay_domain::{Method, ObjectWorld, Settings};
use gainsay_language::{Entry, Eval, Reads, Sort, Trap, Value, World};
use gainsay_math::misere::{Class, ClassId, Classes, Search};
use itertools::Itertools;

use super::position::Heaps;
use super::rules::HeapRules;
use super::settings::{CODE, game};
use super::sums::Sums;
use super::values::NimValues;

const HEAPS: Sort = Sort::Numbers("heaps");

pub static WORDS: LazyLock<Vec<Entry<HeapWorld>>> = LazyLock::new(|| {
    let largest = |world: &mut HeapWorld, _: &[Value]| Ok(Value::integer(world.heaps.largest()));
    let own: [Entry<HeapWorld>; 4] = [
        Entry::new(
            ("heaps", &[], HEAPS),
            Reads::Subject,
            "The position: the sizes of its heaps, largest first.",
            |world, _| Ok(world.subject()),
        ),
        Entry::new(
            ("heap", &[], Sort::Number),
            Reads::Object,
            "The largest heap, which is the position's size.",
            largest,
        ),
        Entry::new(("size", &[], Sort::Number), Reads::Object, "The same as `heap`.", largest),
        Entry::new(
            ("code", &[], Sort::Text),
            Reads::Settings,
            "The rule of that name, such as \"0.77\".",
            |world, _| Ok(Value::text(world.code.as_ref().ok_or("no `code` is set")?)),
        ),
    ];
    own.into_iter().chain(words::entries()).collect()
});

pub struct HeapWorld {
    pub heaps: Heaps,
    take: Take,
    code: Option<String>,
    search: Search<HeapRules>,
    classes: Classes,
    /// A large position is searched afresh each time, so the last answer is worth keeping.
    last: Option<(Heaps, ClassId)>,
    nim_values: NimValues,
    sums: Sums,
    method: Method,
}

impl HeapWorld {
    pub fn new(settings: &Settings, nim_values: NimValues) -> HeapWorld {
        HeapWorld {
            heaps: Heaps::default(),
            take: take::of(settings),
            code: CODE.of(&settings.rules).map(String::from),
            search: Search::new(game(settings)),
            classes: Classes::default(),
            last: None,
            nim_values,
            sums: Sums::default(),
            method: settings.method,
        }
    }

    fn heaps_of_sum(&self, positions: &[&Value]) -> Eval<Vec<u32>> {
        let parts: Vec<Heaps> =
            positions.iter().map(|position| self.searchable(position)).try_collect()?;
        Ok(parts.iter().flat_map(Heaps::sizes).copied().collect())
    }

    fn searchable(&self, position: &Value) -> Eval<Heaps> {
        Ok(self.heaps_of(position)?.searchable()?)
    }

    fn heaps_of(&self, position: &Value) -> Eval<Heaps> {
        match position {
            Value::Subject => Ok(self.heaps.clone()),
            _ => Ok(Heaps::checked(position.wholes()?)?),
        }
    }
}

impl Classified for HeapWorld {
    const POSITION: &'static [(&'static str, Sort)] = &[("h", HEAPS)];
    const POSITION_AND_TERM: &'static [(&'static str, Sort)] = &[("h", HEAPS), ("j", Sort::Number)];

    fn class(&mut self, position: &Value) -> Eval<&Class> {
        let heaps = self.searchable(position)?;
        let id = match self.last.take() {
            Some((last, id)) if last == heaps => id,
            _ => self.search.class(heaps.sizes(), &mut self.classes)?,
        };
        self.last = Some((heaps, id));
        Ok(&self.classes[id])
    }

    fn nim_value(&mut self, position: &Value) -> Eval<u32> {
        let heaps = self.heaps_of(position)?;
        Ok(self.nim_values.of(&self.search.rules, heaps.sizes())?)
    }
}

impl Impartial for HeapWorld {
    const PARTS: &'static [(&'static str, Sort)] = &[("x", Sort::Parts("heaps or number"))];
    const POSITIONS: Sort = Sort::Lists("positions");
    const NUMBER_TRAP: Option<Trap> = Some(Trap::NumberIsNotObject(
        "`is_p` takes a number for a heap of Nim, not for a heap of this game",
    ));

    fn take(&self) -> &Take {
        &self.take
    }

    fn normal(&mut self, position: &Value) -> Eval<Value> {
        Ok(Value::integers(self.heaps_of(position)?.sizes()))
    }

    fn options(&mut self, position: &Value) -> Eval<Value> {
        let options = self.searchable(position)?.options(&self.search.rules);
        Ok(Value::sequence(options.iter().map(|option| Value::integers(option.sizes()))))
    }

    fn method(&self) -> Method {
        self.method
    }

    fn known_outcome(&mut self, positions: &[&Value], nimbers: &[u64]) -> Eval<Option<bool>> {
        let heaps = self.heaps_of_sum(positions)?;
        Ok(self.sums.is_p(&heaps, nimbers, &mut self.search, &mut self.classes))
    }

    fn search(&mut self, positions: &[&Value], nimbers: &[u64]) -> Eval<bool> {
        Ok(self.search.is_p(&self.heaps_of_sum(positions)?, nimbers)?)
    }
}

impl World for HeapWorld {
    fn call(&mut self, word: usize, arguments: &[Value]) -> Eval<Value> {
        (WORDS[word].code)(self, arguments)
    }

    fn subject(&mut self) -> Value {
        Value::integers(self.heaps.sizes())
    }
}

impl ObjectWorld for HeapWorld {
    fn load(&mut self, text: &str) -> Result<(), String> {
        self.heaps = text.parse()?;
        Ok(())
    }
}
