//! The domain of heap games: Nim, subtraction games and octal games.

mod finite;
mod formula;
mod period;
mod plain;
mod position;
mod prover;
mod rules;
mod settings;
mod sums;
mod sweep;
#[cfg(test)]
mod tests;
mod values;
mod world;

use std::sync::Arc;

use gainsay_domain::claim::Claim;
use gainsay_domain::impartial::take::TAKE;
use gainsay_domain::options::{self, Moves};
use gainsay_domain::picture::columns;
use gainsay_domain::plain::PlainGame;
use gainsay_domain::proof::Prover;
use gainsay_domain::sheet::{Sheet, Style};
use gainsay_domain::{
    Bound, ClosedForm, Clue, Domain, Drawer, InvalidSettings, Object, ObjectEvaluator, Rules,
    Settings, Space, Spec, Witness,
};
use gainsay_language::{Brackets, Program, Word};
use gainsay_math::misere::quotient::AtomSource;

use self::position::Heaps;
use self::settings::{CODE, MAX_HEAP, MAX_HEAPS, MIN_HEAP, MIN_HEAPS};
use self::values::NimValues;
use self::world::HeapWorld;

pub struct Heap(Spec);

impl Default for Heap {
    fn default() -> Heap {
        Heap(Spec {
            name: "heap".into(),
            brackets: Brackets::Square,
            bounds: &[MIN_HEAP, MAX_HEAP, MIN_HEAPS, MAX_HEAPS],
            size_bound: MAX_HEAP.name,
            size_name: "size",
            rules: vec![TAKE, CODE],
            least_object: "[]".into(),
            starter: include_str!("heap/starter.toml"),
            has_wide_pictures: false,
            column: None,
        })
    }
}

impl Domain for Heap {
    fn spec(&self) -> &Spec {
        &self.0
    }

    fn words(&self) -> Vec<Word> {
        world::WORDS.iter().map(|entry| entry.word).collect()
    }

    fn read(&self, text: &str) -> Result<Object, String> {
        let (key, text) = text.parse::<Heaps>()?.identify();
        Ok(Object { text, key })
    }

    fn recognise(&self, _: &str, keys: &[&str]) -> Option<Clue> {
        keys.contains(&&*CODE.name).then_some(Clue::Rule)
    }

    fn settle(&self, rules: &mut Rules) -> Result<(), String> {
        match CODE.of(rules).and(TAKE.of(rules)) {
            Some(_) => Err("`code` and `take` each name a game, so only one can be set".into()),
            None => Ok(()),
        }
    }

    fn evaluator(&self, program: &Program, settings: &Settings) -> ObjectEvaluator {
        let nim_values = NimValues::source(&settings::game(settings), settings.method)();
        Box::new(settings.method.evaluator(program, HeapWorld::new(settings, nim_values)))
    }

    fn drawer(&self, settings: &Settings) -> Drawer {
        let counts = settings.allowed(&MIN_HEAPS, &MAX_HEAPS);
        let sizes = settings.allowed(&MIN_HEAP, &MAX_HEAP);
        Box::new(move |choices| {
            let (count, largest) = (choices.count(counts.clone()), choices.size(sizes.clone()));
            let others = (1..count).map(|_| choices.number(1..=largest.max(1)));
            Some(Heaps::new(others.chain([largest]).collect()).to_string())
        })
    }

    fn bounds_on_parts(&self) -> &'static [Bound] {
        &[MAX_HEAPS]
    }

    fn space(
        &self,
        settings: &Settings,
        claim: &Arc<Claim>,
    ) -> Result<Box<dyn Space>, InvalidSettings> {
        Ok(Box::new(sweep::HeapSpace::new(settings, claim)?))
    }

    fn sheet(&self, settings: &Settings, object: &str, style: Style) -> anyhow::Result<Sheet> {
        options::sheet(self, settings, object, style, Moves::default())
    }

    fn picture(&self, _: &Settings, object: &str, _: Option<&Witness>) -> Option<String> {
        Some(columns::heaps(object.parse::<Heaps>().ok()?.sizes()))
    }

    fn plain(&self, settings: &Settings) -> Box<dyn PlainGame> {
        Box::new(plain::PlainHeaps::new(settings, self.words()))
    }

    fn prover<'a>(
        &'a self,
        settings: &'a Settings,
        claim: &'a Claim,
    ) -> Result<Prover<'a>, String> {
        let questions = finite::questions(claim, &self.words(), settings)?;
        Ok(Box::new(move |watch| prover::prove(&settings::game(settings), &questions, watch)))
    }

    fn period(
        &self,
        settings: &Settings,
        progress: &mut dyn FnMut(u32),
    ) -> Result<ClosedForm, String> {
        formula::report(settings, progress)
    }

    fn ruleset_named(&self, name: &str) -> Option<Result<Rules, String>> {
        let mut rules = Rules::new();
        if name.starts_with(|first: char| first == '.' || first.is_ascii_digit()) {
            return Some(CODE.set(&mut rules, name).map(|()| rules));
        }
        (name == "nim").then_some(Ok(rules))
    }

    fn atoms(&self, settings: &Settings) -> Result<Box<dyn AtomSource>, String> {
        match (CODE.of(&settings.rules), TAKE.of(&settings.rules)) {
            (Some(code), Some(_)) => {
                Err(format!("`take` does not apply: the code {code} already fixes its moves"))
            }
            _ => Ok(Box::new(settings::game(settings))),
        }
    }
}
