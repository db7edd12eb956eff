//! Sets of intervals, as the engine sees them.

use std::sync::Arc;

use gainsay_domain::claim::Claim;
use gainsay_domain::plain::PlainGame;
use gainsay_domain::sheet::{Sheet, Style};
use gainsay_domain::{
    Bound, Clue, Domain, Drawer, InvalidSettings, Object, ObjectEvaluator, PLAY, Settings, Space,
    Spec, Witness,
};
use gainsay_language::{Brackets, Choices, Program, Word};

use crate::set::{DiceSet, Die};
use crate::settings::{DIGITS, HORIZON, MAX_DICE, MAX_FACE, MIN_DICE};
use crate::world::{IntervalWorld, WORDS};
use crate::{plain, show, sweep};

pub struct ContinuousDice(Spec);

impl Default for ContinuousDice {
    fn default() -> ContinuousDice {
        ContinuousDice(Spec {
            name: "continuous-dice".into(),
            brackets: Brackets::Square,
            bounds: &[MAX_FACE, MIN_DICE, MAX_DICE, HORIZON, DIGITS],
            size_bound: MAX_FACE.name,
            size_name: "largest end",
            rules: vec![PLAY],
            least_object: "{[0,1]}".into(),
            starter: include_str!("starter.toml"),
            has_wide_pictures: true,
            column: None,
        })
    }
}

impl Domain for ContinuousDice {
    fn spec(&self) -> &Spec {
        &self.0
    }

    fn words(&self) -> Vec<Word> {
        WORDS.iter().map(|entry| entry.word).collect()
    }

    fn read(&self, text: &str) -> Result<Object, String> {
        let (key, text) = text.parse::<DiceSet>()?.identify();
        Ok(Object { text, key })
    }

    fn recognise(&self, text: &str, _: &[&str]) -> Option<Clue> {
        let opening = text.chars().filter(|c| !c.is_whitespace()).take(2);
        opening.eq(['{', '[']).then_some(Clue::Spelling)
    }

    fn evaluator(&self, program: &Program, settings: &Settings) -> ObjectEvaluator {
        Box::new(settings.method.evaluator(program, IntervalWorld::new(settings)))
    }

    fn drawer(&self, settings: &Settings) -> Drawer {
        let counts = settings.allowed(&MIN_DICE, &MAX_DICE);
        let die = |choices: &mut Choices| {
            let b = choices.size(1..=MAX_FACE.most);
            Die { a: b - choices.number(1..=b), b }
        };
        Box::new(move |choices| {
            let dice = (0..choices.count(counts.clone())).map(|_| die(choices));
            Some(DiceSet::new(dice.collect()).to_string())
        })
    }

    fn bounds_on_parts(&self) -> &'static [Bound] {
        &[MAX_DICE]
    }

    fn space(
        &self,
        settings: &Settings,
        claim: &Arc<Claim>,
    ) -> Result<Box<dyn Space>, InvalidSettings> {
        Ok(Box::new(sweep::IntervalSpace::new(settings, claim)?))
    }

    fn sheet(&self, settings: &Settings, object: &str, style: Style) -> anyhow::Result<Sheet> {
        let set = object.parse().map_err(anyhow::Error::msg::<String>)?;
        Ok(show::sheet(set, settings, style).map_err(|stop| stop.fault())?)
    }

    fn picture(
        &self,
        settings: &Settings,
        object: &str,
        witness: Option<&Witness>,
    ) -> Option<String> {
        show::picture(object.parse().ok()?, settings, witness.unwrap_or_default()).ok()
    }

    fn plain(&self, settings: &Settings) -> Box<dyn PlainGame> {
        Box::new(plain::PlainIntervals::new(settings))
    }
}
