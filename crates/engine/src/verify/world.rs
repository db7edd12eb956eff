//! A plain game as the claim language sees it.

use gainsay_domain::plain::{Deadline, PlainGame};
use gainsay_language::{Eval, Reads, Truth, Value, Word, World};
use itertools::Itertools;

use crate::conjecture::Conjecture;

pub struct PlainWorld {
    pub game: Box<dyn PlainGame>,
    pub deadline: Deadline,
    /// Whether something was left unknown that a certificate could have settled.
    pub lacked_certificate: bool,
    words: Vec<Word>,
    object: Value,
}

impl PlainWorld {
    pub fn new(conjecture: &Conjecture) -> PlainWorld {
        PlainWorld {
            game: conjecture.domain.plain(&conjecture.settings),
            deadline: Deadline::default(),
            lacked_certificate: false,
            words: conjecture.domain.words(),
            object: Value::sequence([]),
        }
    }

    pub fn load(&mut self, object: &str) -> Result<(), String> {
        self.lacked_certificate = false;
        self.object = self.game.load(object)?;
        Ok(())
    }
}

impl World for PlainWorld {
    fn call(&mut self, word: usize, arguments: &[Value]) -> Eval<Value> {
        let word = &self.words[word];
        let opened = |argument: &Value| match argument {
            Value::Subject => self.object.clone(),
            other => other.clone(),
        };
        let arguments = arguments.iter().map(opened).collect_vec();
        let value = self.game.word(word, &arguments, self.deadline);
        self.lacked_certificate |= matches!(word.reads, Reads::Search | Reads::Solver)
            && matches!(value, Ok(Value::Truth(Truth::Unknown)));
        // A late word may have cut its search short, so its value must not be used.
        self.deadline.check().and(value)
    }

    fn subject(&mut self) -> Value {
        self.object.clone()
    }
}
