//! What a game tells the engine about itself and its objects.

use std::ops::Range;
use std::sync::Arc;

use gainsay_language::{
    Brackets, Choices, Compiler, Evaluator, Given, Input, Program, Value, Word, World,
};
use gainsay_math::misere::quotient::AtomSource;

use crate::certificate::{Certificate, SmtFile};
use crate::claim::Claim;
use crate::plain::PlainGame;
use crate::proof::Prover;
use crate::sheet::{Sheet, Style};
use crate::totals::Key;
use crate::{Bound, ColumnKind, InvalidSettings, Rule, Rules, Settings, Space};

pub struct Spec {
    pub name: String,
    pub brackets: Brackets,
    pub bounds: &'static [Bound],
    /// The bound on size. Raising it leaves the smaller sizes as they were, so saved progress stays
    /// good.
    pub size_bound: &'static str,
    /// What the size counts, for the axes of charts.
    pub size_name: &'static str,
    pub rules: Vec<Rule>,
    /// An object that is quick to solve.
    pub least_object: String,
    /// What `gainsay new` writes. `DOMAIN` stands for the name by which the game was asked for.
    pub starter: &'static str,
    /// Whether a picture needs half the report's page.
    pub has_wide_pictures: bool,
    /// A kind of `[given]` column that holds objects of this game, if `numbers` cannot.
    pub column: Option<ColumnKind>,
}

impl Spec {
    pub fn bound(&self, name: &str) -> Option<&'static Bound> {
        self.bounds.iter().find(|bound| bound.name == name)
    }

    pub fn rule(&self, name: &str) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.name == name)
    }

    /// The names of its bounds and rules.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        let rules = self.rules.iter().map(|rule| &*rule.name);
        self.bounds.iter().map(|bound| bound.name).chain(rules)
    }
}

/// An object that someone wrote, in the domain's spelling.
#[derive(Clone, Debug)]
pub struct Object {
    pub text: String,
    /// No object's key begins with another's.
    pub key: Key,
}

const FORMULA_USAGE: &str =
    "give a dice set, an octal code such as 0.77, or --set take=1,3,4 alone";

/// A formula with its proof, or else what was seen.
pub struct ClosedForm {
    pub is_proved: bool,
    pub facts: Vec<(&'static str, String)>,
    pub json: serde_json::Value,
}

/// The file that defines a game.
pub struct GameText {
    pub whole: String,
    /// What in it decides the game.
    pub essence: String,
}

/// Why an object that was given without a domain may be this game's, the weakest reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clue {
    Default,
    Spelling,
    Rule,
}

/// The names and values that a counterexample's witness binds.
pub type Witness<'a> = [(&'a str, &'a str)];

/// A game. Where a method takes an object as text, it is in the spelling that `read` gives.
pub trait Domain: Send + Sync {
    fn spec(&self) -> &Spec;

    fn words(&self) -> Vec<Word>;

    /// A compiler that knows its words and their types.
    fn compiler(&self, columns: Vec<Given>) -> Compiler {
        Compiler::new(self.words(), columns)
    }

    /// The signatures and bodies of the defines that it gives to a user's expressions.
    fn defines(&self, _rules: &Rules) -> Vec<(String, Input)> {
        Vec::new()
    }

    /// The places among `defines` of those that may call themselves and each other.
    fn recurrences(&self) -> Range<usize> {
        0..0
    }

    /// `None` if it is built in.
    fn text(&self) -> Option<&GameText> {
        None
    }

    fn read(&self, text: &str) -> Result<Object, String>;

    /// Refuses an object that reads well, but is none of the game under these rules. Objects in
    /// stored results are not asked about.
    fn admit_object(&self, _object: &str, _rules: &Rules) -> Result<(), String> {
        Ok(())
    }

    /// A value that stands for an object, as text for `read`.
    fn write(&self, object: &Value) -> String {
        object.spelled(self.spec().brackets)
    }

    /// `keys` are the bounds and rules that were set along with the object.
    fn recognise(&self, _text: &str, _keys: &[&str]) -> Option<Clue> {
        None
    }

    /// The other spelling of the object, if a sweep tries both and counts them as one.
    fn mirror(&self, _object: &str) -> Option<String> {
        None
    }

    /// Once every rule is set: drops those that the others imply, and refuses those that are each
    /// valid but make no game together.
    fn settle(&self, _rules: &mut Rules) -> Result<(), String> {
        Ok(())
    }

    /// Refuses a word that these rules give no meaning, with the reason.
    fn admit_word(&self, _word: &str, _rules: &Rules) -> Result<(), String> {
        Ok(())
    }

    /// An evaluator for objects that are given one at a time.
    fn evaluator(&self, program: &Program, settings: &Settings) -> ObjectEvaluator;

    /// The same, but it shares no table with another, so its work depends only on what it is asked.
    fn solitary_evaluator(&self, program: &Program, settings: &Settings) -> ObjectEvaluator {
        self.evaluator(program, settings)
    }

    /// Makes random objects for a hunt, which drops any that are not within the settings.
    fn drawer(&self, settings: &Settings) -> Drawer;

    /// The bounds on how many parts an object has. A hunt lowers them to sweep near what it found.
    fn bounds_on_parts(&self) -> &'static [Bound] {
        &[]
    }

    /// All the objects within the bounds.
    fn space(
        &self,
        settings: &Settings,
        claim: &Arc<Claim>,
    ) -> Result<Box<dyn Space>, InvalidSettings>;

    fn sheet(&self, settings: &Settings, object: &str, style: Style) -> anyhow::Result<Sheet>;

    /// The object as SVG. With a witness it is a counterexample, and the picture shows where.
    fn picture(
        &self,
        settings: &Settings,
        object: &str,
        witness: Option<&Witness>,
    ) -> Option<String>;

    /// The same game with none of its fast code, for `gainsay verify`.
    fn plain(&self, settings: &Settings) -> Box<dyn PlainGame>;

    /// A way to prove the claim for every size, or else the part of the claim or the rules that no
    /// method reads. Every run that holds asks, so the work is left to the prover.
    fn prover<'a>(
        &'a self,
        _settings: &'a Settings,
        _claim: &'a Claim,
    ) -> Result<Prover<'a>, String> {
        Err(format!("no method proves claims about `{}` for every size", self.spec().name))
    }

    /// The file that belongs beside one of this game's certificates, if any does.
    fn smt_file(&self, _certificate: &Certificate) -> Option<SmtFile> {
        None
    }

    /// The rules that a name on the command line stands for, if it is one of this game's.
    fn ruleset_named(&self, name: &str) -> Option<Result<Rules, String>> {
        (name == self.spec().name).then(|| Ok(Rules::new()))
    }

    /// The object's values in closed form, for `gainsay formula`.
    fn closed_form(&self, _settings: &Settings, object: &str) -> Result<ClosedForm, String> {
        let name = &self.spec().name;
        Err(format!(
            "{object} is read as an object of `{name}`, which has no formulas; {FORMULA_USAGE}"
        ))
    }

    /// The period of the values under these rules, for `gainsay formula` without an object.
    /// `progress` is told the size in hand.
    fn period(
        &self,
        _settings: &Settings,
        _progress: &mut dyn FnMut(u32),
    ) -> Result<ClosedForm, String> {
        Err(format!("`{}` has no formula for its rules alone; {FORMULA_USAGE}", self.spec().name))
    }

    /// Its positions, for `gainsay quotient`.
    fn atoms(&self, _settings: &Settings) -> Result<Box<dyn AtomSource>, String> {
        Err(format!(
            "`{}` is not an impartial game, so it has no misère quotient",
            self.spec().name
        ))
    }
}

/// Makes an object in normal form from some choices, as text for `Domain::read`. Fewer and lower
/// choices should make a smaller one.
pub type Drawer = Box<dyn FnMut(&mut Choices) -> Option<String>>;

pub type ObjectEvaluator = Box<Evaluator<dyn ObjectWorld>>;

/// How many objects a world is told of at once.
pub const FORESIGHT: usize = 1_024;

/// A world that holds one whole object.
pub trait ObjectWorld: World {
    fn load(&mut self, text: &str) -> Result<(), String>;

    /// Prepares for a `Batch` of so many objects, of the loaded one's size and length, and says
    /// whether its words can answer for one.
    fn start_batch(&mut self, _width: usize) -> bool {
        false
    }

    /// Names the objects that come next, in case they are cheaper to solve together. No result
    /// depends on it.
    fn foresee(&mut self, _objects: &mut dyn Iterator<Item = &str>) {}

    /// The proofs that were used since the object was loaded.
    fn certificates(&mut self) -> Vec<Certificate> {
        Vec::new()
    }
}
