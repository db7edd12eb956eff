//! The letters that a position may hold. A game's moves pass over any other, so a mistyped position
//! would be judged without a word.

use gainsay_domain::Rules;
use gainsay_language::{Value, texts_in};
use gainsay_math::graph::BLANK;
use gainsay_math::order::Order;
use gainsay_math::text::excerpt;
use itertools::{Itertools, chain};

use super::source::Source;
use super::spelling::spell;

pub struct Letters(Vec<char>);

impl Letters {
    /// Those of the key `letters`, and of the texts in the game's expressions and parameters, both
    /// by default and under these rules.
    pub fn of(source: &Source, rules: &Rules) -> Letters {
        let own = source.expressions().map(|text| text.value.clone());
        let defaults =
            source.defines_under(&Rules::new()).map(|(_, body)| body.to_string()).collect_vec();
        let set = source.parameters.iter().map(|parameter| parameter.value(rules).to_string());
        let expressions = chain!(own, defaults, set).collect_vec();
        let texts = expressions.iter().flat_map(|expression| texts_in(expression));
        let all: String = texts.chain(source.letters.clone()).collect();
        Letters(all.chars().ordered().dedup().collect())
    }

    /// In order.
    pub fn all(&self) -> &[char] {
        &self.0
    }

    pub fn has(&self, letter: char) -> bool {
        self.0.contains(&letter)
    }

    pub fn admit(&self, position: &Value) -> Result<(), String> {
        let Some(foreign) = self.first_foreign(position) else { return Ok(()) };
        Err(format!(
            "{} holds {foreign:?}, but the game's letters are {:?}; `letters` under [game] adds \
             others",
            excerpt(&spell(position)),
            String::from_iter(&self.0)
        ))
    }

    fn first_foreign(&self, value: &Value) -> Option<char> {
        match value {
            Value::Text(text) => text.chars().find(|&letter| !self.has(letter)),
            Value::Sequence(items) => items.iter().find_map(|item| self.first_foreign(item)),
            Value::Graph(graph) => {
                let set = graph.labels().iter().filter(|&&label| label != BLANK);
                set.map(|&label| label.into()).find(|&letter| !self.has(letter))
            }
            _ => None,
        }
    }
}
