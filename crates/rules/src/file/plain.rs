//! A game in a file from its definitions, for `gainsay verify`.

mod followers;
mod graph;
mod proof;
mod sums;

use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::Arc;

use gainsay_domain::Settings;
use gainsay_domain::claim::Claim;
use gainsay_domain::impartial::plain::PlainSolver;
use gainsay_domain::plain::{Deadline, PlainGame, range};
use gainsay_domain::proof::{Rechecked, Watch};
use gainsay_language::{Eval, Value, Word};
use itertools::Itertools;

use self::followers::Followers;
use self::graph::{Graph, Impartial};
use self::sums::{PlainSum, Sums};
use super::definition::Definition;
use super::induction::METHOD;
use super::rules::{GameRules, Player};
use super::spelling::{read, spell};
use super::words::takes_sums;

pub fn of(definition: &Arc<Definition>, settings: &Settings) -> Box<dyn PlainGame> {
    let graph = Rc::new(RefCell::new(Graph::default()));
    Box::new(PlainFile {
        rules: RefCell::new(GameRules::new(definition, settings)),
        settings: settings.clone(),
        sizes: range(settings, "size", 1..=u32::MAX),
        position: Value::sequence([]),
        classes: PlainSolver::new(Impartial(graph.clone())),
        sums: Sums::default(),
        followers: Followers::default(),
        graph,
    })
}

struct PlainFile {
    rules: RefCell<GameRules>,
    settings: Settings,
    sizes: RangeInclusive<u32>,
    position: Value,
    graph: Rc<RefCell<Graph>>,
    sums: Sums,
    followers: Followers,
    classes: PlainSolver,
}

impl PlainFile {
    /// Stored results may list an object with any letters, and must still be checked.
    fn admit(&mut self, position: &Value) -> Eval<()> {
        let letters = &self.rules.get_mut().letters;
        if letters.admit(&self.position).is_ok() {
            letters.admit(position)?;
        }
        Ok(())
    }

    fn options(&mut self, position: &Value, player: Player) -> Eval<Value> {
        self.admit(position)?;
        let rules = self.rules.get_mut();
        let sums = rules.options(position, player)?.into_iter();
        let options = sums.map(|sum| match rules.definition.splits {
            true => Value::sequence(sum.into_iter().sorted_by(Value::order)),
            false => sum[0].clone(),
        });
        Ok(Value::sequence(options.sorted_by(Value::order).dedup_by(Value::equals)))
    }

    /// The sum that these arguments of a word stand for, with all its followers in the graph.
    fn sum(&mut self, word: &Word, arguments: &[Value], deadline: Deadline) -> Eval<PlainSum> {
        let mut positions = Vec::new();
        let mut nimbers = Vec::new();
        for argument in arguments {
            match argument {
                Value::Nimber(counters) => nimbers.push(*counters),
                sum if takes_sums(word) => positions.extend_from_slice(&sum.items()?),
                position => positions.push(position.clone()),
            }
        }
        positions.iter().try_for_each(|position| self.admit(position))?;
        let parts =
            self.graph.borrow_mut().explore(self.rules.get_mut(), &positions, 0, deadline)?;
        Ok(PlainSum { parts, nimbers })
    }

    fn of_sum(&mut self, name: &str, sum: &PlainSum, deadline: Deadline) -> Eval<Value> {
        let graph = self.graph.borrow();
        Ok(match name {
            "value" => Value::Game(self.sums.value(&graph, sum, deadline)?),
            "outcome" if self.rules.get_mut().is_impartial() => {
                let own = u64::from(graph.nim_value(&sum.parts));
                let nim_sum = sum.nimbers.iter().fold(own, |all, nimber| all ^ nimber);
                Value::text(if nim_sum == 0 { "P" } else { "N" })
            }
            _ => Value::text(self.sums.outcome(&graph, sum, name == "misere_outcome", deadline)?),
        })
    }
}

impl PlainGame for PlainFile {
    fn is_within_bounds(&self, object: &str) -> bool {
        let mut rules = self.rules.borrow_mut();
        let Ok(position) = read(&rules.definition, object) else { return false };
        rules.size(&position).is_ok_and(|size| self.sizes.contains(&size))
    }

    /// A size that cannot be listed has no objects, and so disagrees with any that were counted.
    fn objects(&self, size: u32, most: usize) -> Vec<Vec<String>> {
        if !self.sizes.contains(&size) {
            return Vec::new();
        }
        let positions = self.rules.borrow_mut().positions(size).unwrap_or_default();
        positions.iter().take(most.saturating_add(1)).map(|x| vec![spell(x)]).collect()
    }

    fn load(&mut self, object: &str) -> Result<Value, String> {
        self.position = read(&self.rules.get_mut().definition, object)?;
        if self.graph.borrow().is_half_full() {
            self.graph.take();
            self.sums = Sums::default();
            self.classes = PlainSolver::new(Impartial(self.graph.clone()));
        }
        self.sums.make_room();
        self.classes.make_room();
        Ok(self.position.clone())
    }

    fn method_of_proof(&self) -> Option<&'static str> {
        Some(METHOD)
    }

    fn recheck_proof(
        &mut self,
        claim: &Claim,
        certificate: &serde_json::Value,
        watch: &Watch,
    ) -> Result<Rechecked, String> {
        proof::recheck(self, claim, certificate, watch)
    }

    fn word(&mut self, word: &Word, arguments: &[Value], deadline: Deadline) -> Eval<Value> {
        match (word.name, arguments) {
            ("position", _) => Ok(self.position.clone()),
            ("size", _) => self.rules.get_mut().size(&self.position).map(Value::integer),
            ("positions", [size]) => {
                let size = size.whole()?.try_into().map_err(|_| "that is not a size")?;
                self.rules.get_mut().positions(size).map(Value::sequence)
            }
            ("options" | "left_options", [x]) => self.options(x, Player::Left),
            ("right_options", [x]) => self.options(x, Player::Right),
            (name, [x]) if self.rules.get_mut().definition.special_key().is_some() => {
                self.admit(x)?;
                self.followers.word(self.rules.get_mut(), name, x, deadline)
            }
            ("value" | "outcome" | "misere_outcome", _) => {
                let sum = self.sum(word, arguments, deadline)?;
                self.of_sum(word.name, &sum, deadline)
            }
            (name, _) => {
                let (position, rest) = arguments.split_at(arguments.len().min(1));
                let parts = self.sum(word, position, deadline)?.parts;
                if name == "nim_value" {
                    return Ok(Value::integer(self.graph.borrow().nim_value(&parts)));
                }
                self.graph.borrow().admit_search(&parts, &[])?;
                self.classes.deadline = deadline;
                self.classes.word(name, &[&[Value::integers(&parts)], rest].concat())
            }
        }
    }
}
