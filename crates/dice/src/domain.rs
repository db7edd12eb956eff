//! Dice sets, as the engine sees them.

use std::sync::Arc;

use gainsay_domain::certificate::{Certificate, SmtFile};
use gainsay_domain::claim::Claim;
use gainsay_domain::plain::PlainGame;
use gainsay_domain::sheet::{Sheet, Style};
use gainsay_domain::{
    Bound, ClosedForm, Clue, ColumnKind, Domain, Drawer, InvalidSettings, Object, ObjectEvaluator,
    Rules, Settings, Space, Spec, Witness,
};
use gainsay_language::{Brackets, Choices, Program, Reads, Sort, Value, Word};

use crate::set::{DiceSet, Die};
use crate::settings::{
    BLOCKS, HORIZON, INVARIANT_DEPTH, MAX_DICE, MAX_FACE, MAX_REPEATS, MAX_ROLLS, MAX_SIDES,
    MIN_DICE, MIN_ROLLS, MIN_SIDES, PLAY, PLAYERS, PROOF_DEPTH,
};
use crate::world::DiceWorld;
use crate::{formula, picture, plain, prover, settings, sheet, spelling, sweep, variants, words};

const MOST_DRAWN_DICE: u32 = 10_000;

pub struct Dice(Spec);

impl Default for Dice {
    fn default() -> Dice {
        Dice(Spec {
            name: "dice".into(),
            brackets: Brackets::Round,
            bounds: &[
                MAX_FACE,
                MIN_SIDES,
                MAX_SIDES,
                MAX_REPEATS,
                MIN_DICE,
                MAX_DICE,
                HORIZON,
                PROOF_DEPTH,
                INVARIANT_DEPTH,
            ],
            size_bound: MAX_FACE.name,
            size_name: "largest face",
            rules: vec![PLAY, MIN_ROLLS, MAX_ROLLS, BLOCKS, PLAYERS],
            least_object: "{(1)}".into(),
            starter: include_str!("starter.toml"),
            has_wide_pictures: true,
            column: Some(ColumnKind { sort: Sort::Lists("dice"), read: read_cell }),
        })
    }
}

impl Domain for Dice {
    fn spec(&self) -> &Spec {
        &self.0
    }

    fn words(&self) -> Vec<Word> {
        words::WORDS.iter().map(|entry| entry.word).collect()
    }

    fn read(&self, text: &str) -> Result<Object, String> {
        let (key, text) = text.parse::<DiceSet>()?.identify();
        Ok(Object { text, key })
    }

    fn recognise(&self, text: &str, _: &[&str]) -> Option<Clue> {
        spelling::looks_like_dice(text).then_some(Clue::Spelling)
    }

    fn settle(&self, rules: &mut Rules) -> Result<(), String> {
        variants::settle(rules)
    }

    fn admit_word(&self, word: &str, rules: &Rules) -> Result<(), String> {
        let is_by_proof = |known: Word| {
            known.name == word
                && matches!(known.reads, Reads::Proof | Reads::Search | Reads::Solver)
        };
        match words::WORDS.iter().any(|entry| is_by_proof(entry.word)) {
            true => variants::admit_proof(rules),
            false => Ok(()),
        }
    }

    fn evaluator(&self, program: &Program, settings: &Settings) -> ObjectEvaluator {
        Box::new(settings.method.evaluator(program, DiceWorld::new(settings)))
    }

    fn drawer(&self, settings: &Settings) -> Drawer {
        let dice = settings.allowed(&MIN_DICE, &MAX_DICE);
        let sides = settings.allowed(&MIN_SIDES, &MAX_SIDES);
        let repeats = settings.value(&MAX_REPEATS) as usize;
        let die = move |choices: &mut Choices| {
            let faces = (0..choices.count(sides.clone())).map(|_| choices.size(1..=MAX_FACE.most));
            let drawn = Die::new(faces.collect());
            let runs = drawn.faces().chunk_by(u32::eq);
            Die::new(runs.flat_map(|run| run.iter().take(repeats)).copied().collect())
        };
        Box::new(move |choices| {
            let count = choices.count(dice.clone()).min(MOST_DRAWN_DICE);
            Some(DiceSet::new((0..count).map(|_| die(choices)).collect()).ok()?.to_string())
        })
    }

    fn bounds_on_parts(&self) -> &'static [Bound] {
        &[MAX_DICE, MAX_SIDES]
    }

    fn space(
        &self,
        settings: &Settings,
        claim: &Arc<Claim>,
    ) -> Result<Box<dyn Space>, InvalidSettings> {
        Ok(Box::new(sweep::DiceSpace::new(settings, claim)?))
    }

    fn sheet(&self, settings: &Settings, object: &str, style: Style) -> anyhow::Result<Sheet> {
        let set = object.parse().map_err(anyhow::Error::msg::<String>)?;
        Ok(sheet::sheet(&set, settings, style))
    }

    fn picture(
        &self,
        settings: &Settings,
        object: &str,
        witness: Option<&Witness>,
    ) -> Option<String> {
        let set = object.parse().ok()?;
        Some(picture::dice(&set, settings, picture::piles(&set, settings, witness)))
    }

    fn plain(&self, settings: &Settings) -> Box<dyn PlainGame> {
        Box::new(plain::PlainDice::new(settings))
    }

    fn closed_form(&self, settings: &Settings, object: &str) -> Result<ClosedForm, String> {
        variants::admit_proof(&settings.rules)
            .map_err(|why| format!("there is no formula: {why}"))?;
        formula::closed_form(&object.parse()?, settings::play(settings), settings.value(&HORIZON))
    }

    fn smt_file(&self, certificate: &Certificate) -> Option<SmtFile> {
        prover::obligation::file(certificate)
    }
}

fn read_cell(cell: &str) -> Result<Value, String> {
    let set: DiceSet = cell.parse()?;
    Ok(Value::sequence(set.dice().iter().map(|die| Value::integers(die.faces()))))
}
