//! A position of a game in a file, as the claim language sees it.

use std::sync::{Arc, Mutex, Weak};

use gainsay_domain::impartial::words::{Classified, Summands};
use gainsay_domain::{Method, ObjectWorld, Rules, Settings, locked};
use gainsay_language::{Entry, Eval, Sort, Value, World};
use gainsay_math::misere::Class;
use rustc_hash::FxHashMap;

use super::definition::Definition;
use super::rules::GameRules;
use super::solver::{SharedValues, Solver};
use super::{spelling, words};

/// Claims often list the same small sizes for every object.
const MOST_KEPT_POSITIONS: usize = 100_000;

/// Makes a game's worlds. Those of one ruleset share what they solve, for as long as any is left.
pub struct Worlds {
    pub definition: Arc<Definition>,
    shared: Mutex<Vec<(Rules, Method, Weak<SharedValues>)>>,
}

impl Worlds {
    pub fn new(definition: &Arc<Definition>) -> Worlds {
        Worlds { definition: definition.clone(), shared: Mutex::default() }
    }

    pub fn world(&self, settings: &Settings) -> FileWorld {
        let rules = GameRules::new(&self.definition, settings);
        FileWorld {
            position: Value::sequence([]),
            solver: Solver::new(rules, settings.method, self.values(settings)),
            size: None,
            words: words::entries(&self.definition),
            is_given_sums: false,
            listed: FxHashMap::default(),
            listed_positions: 0,
        }
    }

    fn values(&self, Settings { rules, method, .. }: &Settings) -> Arc<SharedValues> {
        let mut shared = locked(&self.shared);
        shared.retain(|(.., values)| values.strong_count() > 0);
        let mut fitting = shared.iter().filter(|own| own.0 == *rules && own.1 == *method);
        fitting.find_map(|(.., values)| values.upgrade()).unwrap_or_else(|| {
            let values = Arc::default();
            shared.push((rules.clone(), *method, Arc::downgrade(&values)));
            values
        })
    }
}

pub struct FileWorld {
    pub position: Value,
    pub solver: Solver,
    /// The position's, if it is known.
    size: Option<u32>,
    words: Vec<Entry<FileWorld>>,
    /// Whether the word being called has a sequence of positions in place of each position.
    is_given_sums: bool,
    listed: FxHashMap<u32, Value>,
    listed_positions: usize,
}

impl FileWorld {
    pub fn enter(&mut self, position: Value, size: Option<u32>) {
        self.position = position;
        self.size = size;
    }

    pub fn size(&mut self) -> Eval<u32> {
        let size = self.size.map_or_else(|| self.solver.rules.size(&self.position), Ok)?;
        Ok(*self.size.insert(size))
    }

    pub fn positions(&mut self, size: u32) -> Eval<Value> {
        if let Some(known) = self.listed.get(&size) {
            return Ok(known.clone());
        }
        if self.listed_positions > MOST_KEPT_POSITIONS {
            self.listed.clear();
            self.listed_positions = 0;
        }
        let positions = self.solver.rules.positions(size)?;
        self.listed_positions += positions.len() + 1;
        Ok(self.listed.entry(size).or_insert(Value::Sequence(positions.into())).clone())
    }

    /// The sum that these arguments of the word being called stand for.
    pub fn sum<'a>(&self, arguments: &'a [Value]) -> Eval<Summands<'a>> {
        let mut sum = Summands::default();
        for argument in arguments {
            match argument {
                Value::Nimber(_) => sum.add(argument),
                Value::Sequence(parts) if self.is_given_sums => sum.positions.extend(parts.iter()),
                _ if self.is_given_sums => return Err("a sequence is needed here".into()),
                position => sum.add(position),
            }
        }
        Ok(sum)
    }

    pub fn require_impartial(&self) -> Eval<()> {
        match self.solver.rules.is_impartial() {
            true => Ok(()),
            false => Err("this game is partizan, unless the rule `impartial` is set".into()),
        }
    }
}

impl Classified for FileWorld {
    const POSITION: &'static [(&'static str, Sort)] = words::OF_POSITION;
    const POSITION_AND_TERM: &'static [(&'static str, Sort)] = words::OF_POSITION_AND_TERM;

    fn class(&mut self, position: &Value) -> Eval<&Class> {
        self.require_impartial()?;
        self.solver.class(&self.sum(std::slice::from_ref(position))?)
    }

    fn nim_value(&mut self, position: &Value) -> Eval<u32> {
        self.require_impartial()?;
        // With no Nim heaps in it, this is an xor of values that each fit.
        Ok(self.solver.nim_value(&self.sum(std::slice::from_ref(position))?)? as u32)
    }
}

impl World for FileWorld {
    fn call(&mut self, word: usize, arguments: &[Value]) -> Eval<Value> {
        let Entry { word, code } = &self.words[word];
        self.is_given_sums = words::takes_sums(word);
        code(self, arguments)
    }

    fn subject(&mut self) -> Value {
        self.position.clone()
    }
}

impl ObjectWorld for FileWorld {
    fn load(&mut self, text: &str) -> Result<(), String> {
        self.enter(spelling::read(&self.solver.rules.definition, text)?, None);
        Ok(())
    }
}
