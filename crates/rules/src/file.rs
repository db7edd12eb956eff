//! The domain of a game that a `[game]` table defines.

mod atoms;
mod budget;
mod definition;
mod graph;
mod grid;
mod induction;
mod key;
mod letters;
mod normal;
mod packed;
mod parameter;
mod picture;
mod plain;
mod proof;
mod rules;
mod sheet;
mod solver;
mod source;
mod spelling;
mod sweep;
mod unfolded;
mod words;
mod world;

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use gainsay_domain::claim::Claim;
use gainsay_domain::input::document::Complaint;
use gainsay_domain::options::{self, Moves};
use gainsay_domain::plain::PlainGame;
use gainsay_domain::proof::Prover;
use gainsay_domain::sheet::{Sheet, Style};
use gainsay_domain::{
    Bound, Domain, Drawer, GameText, InvalidSettings, Object, ObjectEvaluator, Rules, Settings,
    Space, Spec, Witness,
};
use gainsay_language::{Brackets, Compiler, Given, Input, NoValue, Program, Type, Value, Word};
use gainsay_math::misere::quotient::AtomSource;
use itertools::Itertools;

use self::definition::Definition;
use self::rules::GameRules;
use self::source::Source;
use self::world::Worlds;

const LARGEST_SIZE: u32 = 1_000_000;

pub const MIN_SIZE: Bound =
    Bound::sweep("min_size", 0, LARGEST_SIZE, Some(1), "The least size of a position.");
pub const MAX_SIZE: Bound =
    Bound::on_size("max_size", 0, LARGEST_SIZE, "The largest size. A sweep needs it.");

/// What `gainsay new game` writes.
pub const STARTER: &str = include_str!("file/starter.toml");

pub struct FileGame {
    spec: Spec,
    words: Vec<Word>,
    definition: Arc<Definition>,
    worlds: Arc<Worlds>,
    text: GameText,
}

impl FileGame {
    /// The game in the `[game]` table of this text.
    pub fn new(name: &str, text: &str) -> Result<FileGame, Complaint> {
        let source = Source::parse(text)?;
        let text = GameText { whole: text.into(), essence: source.essence() };
        let rules = source.parameters.iter().map(|parameter| parameter.rule.clone()).collect();
        let definition = Arc::new(Definition::new(name, source)?);
        refuse_wrong_normal_forms(&definition)?;
        let spec = Spec {
            name: name.into(),
            brackets: Brackets::Square,
            bounds: &[MIN_SIZE, MAX_SIZE],
            size_bound: MAX_SIZE.name,
            size_name: "size",
            rules,
            least_object: spelling::spell(&rules::first_position(&definition)?),
            starter: match definition.has_chance {
                true => include_str!("file/chance-conjecture.toml"),
                false => include_str!("file/conjecture.toml"),
            },
            has_wide_pictures: false,
            column: None,
        };
        let (words, worlds) = (words::of(&definition), Arc::new(Worlds::new(&definition)));
        Ok(FileGame { spec, words, worlds, definition, text })
    }

    /// A game that has every word that a game in a file can have, for lists of them.
    pub fn specimen() -> FileGame {
        let text = "game = { positions = '[size]', size = 'position', left = '[]', right = '[]' }";
        let mut game = FileGame::new("games in files", text).expect("the specimen is a game");
        game.words.extend(words::special());
        game
    }

    fn with_rules<T>(&self, rules: &Rules, work: impl FnOnce(&mut GameRules) -> T) -> T {
        thread_local! {
            /// Objects are read by the million, nearly always of one game: by its default rules,
            /// and by one other ruleset.
            static LAST: RefCell<[Option<(Rules, GameRules)>; 2]> = const { RefCell::new([None, None]) };
        }
        LAST.with_borrow_mut(|last| {
            let last = &mut last[usize::from(!rules.is_empty())];
            last.take_if(|(own, game)| {
                own != rules || !Arc::ptr_eq(&game.definition, &self.definition)
            });
            // `verify` reads objects too, and must meet no fast form.
            let new = || (rules.clone(), GameRules::plain(&self.definition, rules));
            work(&mut last.get_or_insert_with(new).1)
        })
    }
}

fn refuse_wrong_normal_forms(definition: &Arc<Definition>) -> Result<(), Complaint> {
    let test = || normal::among_small_positions(&mut GameRules::plain(definition, &Rules::new()));
    let Source { normal, moves, .. } = &definition.source;
    let place = normal.as_ref().unwrap_or(&moves[0].1).place.clone();
    let difference = definition.has_normal_forms.then(test).flatten();
    difference.map_or(Ok(()), |difference| Err(Complaint::at(place, difference)))
}

impl Domain for FileGame {
    fn spec(&self) -> &Spec {
        &self.spec
    }

    fn words(&self) -> Vec<Word> {
        self.words.clone()
    }

    fn compiler(&self, columns: Vec<Given>) -> Compiler {
        let mut compiler = Compiler::new(self.words(), columns);
        compiler.named_types = self.definition.named_types();
        compiler
    }

    fn defines(&self, rules: &Rules) -> Vec<(String, Input)> {
        self.definition.source.defines_under(rules).collect_vec()
    }

    fn recurrences(&self) -> Range<usize> {
        self.definition.source.recursive.clone()
    }

    fn text(&self) -> Option<&GameText> {
        Some(&self.text)
    }

    fn read(&self, text: &str) -> Result<Object, String> {
        let position = spelling::read(&self.definition, text)?;
        let size = self.with_rules(&Rules::new(), |game| game.size(&position));
        let key = spelling::key(size.map_err(NoValue::fault)?, &position);
        Ok(Object { text: spelling::spell(&position), key })
    }

    fn admit_object(&self, object: &str, rules: &Rules) -> Result<(), String> {
        let position = spelling::read(&self.definition, object)?;
        self.with_rules(rules, |game| game.letters.admit(&position))
    }

    fn write(&self, object: &Value) -> String {
        match object {
            Value::Text(spelled) if self.definition.position_type != Type::Text => {
                spelled.to_string()
            }
            position => spelling::spell(position),
        }
    }

    fn admit_word(&self, word: &str, rules: &Rules) -> Result<(), String> {
        if let Some(cause) = words::why_lacking(&self.definition, word) {
            return Err(cause.into());
        }
        if words::needs_impartial(word) && !self.definition.is_impartial_under(rules) {
            let help = "the rule impartial = true gives both players every move";
            return Err(format!("the game is partizan; {help}"));
        }
        Ok(())
    }

    fn evaluator(&self, program: &Program, settings: &Settings) -> ObjectEvaluator {
        Box::new(settings.method.evaluator(program, self.worlds.world(settings)))
    }

    fn solitary_evaluator(&self, program: &Program, settings: &Settings) -> ObjectEvaluator {
        Box::new(settings.method.evaluator(program, Worlds::new(&self.definition).world(settings)))
    }

    fn drawer(&self, settings: &Settings) -> Drawer {
        let mut rules = GameRules::new(&self.definition, settings);
        let sizes = settings.allowed(&MIN_SIZE, &MAX_SIZE);
        Box::new(move |choices| {
            Some(spelling::spell(&rules.draw(choices.size(sizes.clone()), choices)?))
        })
    }

    fn space(
        &self,
        settings: &Settings,
        claim: &Arc<Claim>,
    ) -> Result<Box<dyn Space>, InvalidSettings> {
        Ok(Box::new(sweep::FileSpace::new(&self.worlds, settings, claim)?))
    }

    fn sheet(&self, settings: &Settings, object: &str, style: Style) -> anyhow::Result<Sheet> {
        if self.definition.special_key().is_some() {
            let position = spelling::read(&self.definition, object).map_err(anyhow::Error::msg)?;
            let (mut world, for_csv) = (self.worlds.world(settings), matches!(style, Style::Csv));
            let sheet = sheet::of(&mut world, &position, &settings.rules, for_csv);
            return sheet.map_err(|stop| anyhow::anyhow!("{object}: {}", stop.fault()));
        }
        let are_partizan = !self.definition.is_impartial_under(&settings.rules);
        let moves = Moves { are_partizan, split: self.definition.splits };
        options::sheet(self, settings, object, style, moves)
    }

    fn picture(&self, _: &Settings, object: &str, _: Option<&Witness>) -> Option<String> {
        picture::draw(&self.definition, &spelling::read(&self.definition, object).ok()?)
    }

    fn plain(&self, settings: &Settings) -> Box<dyn PlainGame> {
        plain::of(&self.definition, settings)
    }

    fn prover<'a>(
        &'a self,
        settings: &'a Settings,
        claim: &'a Claim,
    ) -> Result<Prover<'a>, String> {
        proof::prover(&self.worlds, settings, claim)
    }

    fn atoms(&self, settings: &Settings) -> Result<Box<dyn AtomSource>, String> {
        atoms::of(&self.definition, settings)
    }
}
