//! Rows, as the engine sees them.

use std::sync::Arc;

use gainsay_domain::claim::Claim;
use gainsay_domain::impartial::take;
use gainsay_domain::options::{self, Moves};
use gainsay_domain::picture::columns;
use gainsay_domain::plain::PlainGame;
use gainsay_domain::proof::Prover;
use gainsay_domain::sheet::{Sheet, Style};
use gainsay_domain::{
    Bound, Clue, Domain, Drawer, InvalidSettings, Object, ObjectEvaluator, Settings, Space, Spec,
    Witness,
};
use gainsay_language::{Brackets, Program, Word};
use gainsay_math::misere::quotient::AtomSource;

use crate::row::Row;
use crate::sweep::shape::{MAX_BOXES, MAX_HEIGHT, MAX_STACKS, MIN_BOXES, MIN_STACKS};
use crate::world::RowWorld;
use crate::{atoms, plain, sweep, tiles, world};

pub struct EndNim(Spec);

impl Default for EndNim {
    fn default() -> EndNim {
        EndNim(Spec {
            name: "endnim".into(),
            brackets: Brackets::Square,
            bounds: &[MIN_BOXES, MAX_BOXES, MIN_STACKS, MAX_STACKS, MAX_HEIGHT],
            size_bound: MAX_BOXES.name,
            size_name: "boxes",
            rules: vec![take::TAKE],
            least_object: "[]".into(),
            starter: include_str!("starter.toml"),
            has_wide_pictures: false,
            column: None,
        })
    }
}

impl Domain for EndNim {
    fn spec(&self) -> &Spec {
        &self.0
    }

    fn words(&self) -> Vec<Word> {
        world::WORDS.iter().map(|entry| entry.word).collect()
    }

    fn read(&self, text: &str) -> Result<Object, String> {
        let (key, text) = text.parse::<Row>()?.identify();
        Ok(Object { text, key })
    }

    fn recognise(&self, _: &str, _: &[&str]) -> Option<Clue> {
        Some(Clue::Default)
    }

    fn mirror(&self, object: &str) -> Option<String> {
        let mut row: Row = object.parse().ok()?;
        row.turn_round();
        Some(row.to_string())
    }

    fn evaluator(&self, program: &Program, settings: &Settings) -> ObjectEvaluator {
        let world = RowWorld::new(&take::of(settings), settings.method);
        Box::new(settings.method.evaluator(program, world))
    }

    fn drawer(&self, settings: &Settings) -> Drawer {
        let stacks = settings.allowed(&MIN_STACKS, &MAX_STACKS);
        Box::new(move |choices| {
            let heights =
                (0..choices.count(stacks.clone())).map(|_| choices.size(1..=MAX_HEIGHT.most));
            Some(Row::new(heights.collect()).normal().to_string())
        })
    }

    fn bounds_on_parts(&self) -> &'static [Bound] {
        &[MAX_STACKS]
    }

    fn space(
        &self,
        settings: &Settings,
        claim: &Arc<Claim>,
    ) -> Result<Box<dyn Space>, InvalidSettings> {
        Ok(Box::new(sweep::RowSpace::new(settings, claim)?))
    }

    fn sheet(&self, settings: &Settings, object: &str, style: Style) -> anyhow::Result<Sheet> {
        options::sheet(self, settings, object, style, Moves::default())
    }

    fn picture(&self, _: &Settings, object: &str, _: Option<&Witness>) -> Option<String> {
        Some(columns::row(object.parse::<Row>().ok()?.stacks()))
    }

    fn plain(&self, settings: &Settings) -> Box<dyn PlainGame> {
        Box::new(plain::PlainEndNim::new(settings, self.words()))
    }

    fn prover<'a>(
        &'a self,
        settings: &'a Settings,
        claim: &'a Claim,
    ) -> Result<Prover<'a>, String> {
        tiles::prover(settings, claim, self.words())
    }

    fn atoms(&self, settings: &Settings) -> Result<Box<dyn AtomSource>, String> {
        Ok(Box::new(atoms::RowAtoms::new(take::of(settings))))
    }
}
