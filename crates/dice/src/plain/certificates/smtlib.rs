//! Reads the small part of SMT-LIB that certificates use. All else is refused, lest a solver read
//! it differently.

use std::collections::HashMap;

use dashu_int::IBig;
use dashu_ratio::RBig;
use itertools::Itertools;

use super::formula::{Formula, Linear, Relation};

const DEEPEST_NESTING: usize = 32;

/// What each problem of the file asserts. `(reset)` stands between problems.
pub fn read(text: &str) -> Result<Vec<Formula>, String> {
    if let Some(odd) = text.chars().find(|&c| c != '\n' && !(' '..='~').contains(&c)) {
        return Err(format!("unexpected character {odd:?}"));
    }
    let code = text.lines().filter_map(|line| line.split(';').next()).join(" ");
    let code = code.replace('(', " ( ").replace(')', " ) ");
    trees(&code)?.split(|command| *command == List(vec![Word("reset")])).map(read_problem).collect()
}

fn read_problem(commands: &[Tree]) -> Result<Formula, String> {
    let [first, middle @ .., last] = commands else {
        return Err("it is not a whole problem".into());
    };
    if *first != List(vec![Word("set-logic"), Word("QF_LRA")])
        || *last != List(vec![Word("check-sat")])
    {
        return Err("a problem must begin with (set-logic QF_LRA) and end with (check-sat)".into());
    }
    let mut problem = Problem::default();
    for (number, command) in (2..).zip(middle) {
        problem.obey(command).ok_or_else(|| {
            format!("command {number} of a problem is not one that a certificate may have")
        })?;
    }
    Ok(Formula::all(problem.assertions))
}

#[derive(PartialEq)]
enum Tree<'a> {
    Word(&'a str),
    List(Vec<Tree<'a>>),
}
use Tree::{List, Word};

fn trees(code: &str) -> Result<Vec<Tree<'_>>, String> {
    let unbalanced = "its brackets do not match";
    let mut outer = Vec::new();
    let mut items = Vec::new();
    for token in code.split_whitespace() {
        match token {
            "(" if outer.len() == DEEPEST_NESTING => return Err("it is nested too deeply".into()),
            "(" => outer.push(std::mem::take(&mut items)),
            ")" => {
                let list = std::mem::replace(&mut items, outer.pop().ok_or(unbalanced)?);
                items.push(List(list));
            }
            word => items.push(Word(word)),
        }
    }
    if outer.is_empty() { Ok(items) } else { Err(unbalanced.into()) }
}

/// No definition may use another of its own sort, so none can grow by doubling.
#[derive(Default)]
struct Problem<'a> {
    terms: HashMap<&'a str, Linear>,
    formulas: HashMap<&'a str, Formula>,
    assertions: Vec<Formula>,
}

impl<'a> Problem<'a> {
    fn obey(&mut self, command: &Tree<'a>) -> Option<()> {
        let List(parts) = command else { return None };
        match &parts[..] {
            [Word("declare-fun"), Word(name), List(none), Word("Real")]
                if none.is_empty() && self.is_new(name) =>
            {
                let index = numeral(name.strip_prefix('x')?)?.try_into().ok()?;
                self.terms.insert(name, Linear::variable(index));
            }
            [Word("define-fun"), Word(name), List(none), Word(sort), body]
                if none.is_empty() && self.is_new(name) =>
            {
                match *sort {
                    "Real" if name.starts_with("roll_") => {
                        drop(self.terms.insert(name, self.term(body, false)?))
                    }
                    "Bool" => drop(self.formulas.insert(name, self.formula(body, false)?)),
                    _ => return None,
                }
            }
            [Word("assert"), body] => self.assertions.push(self.formula(body, true)?),
            _ => return None,
        }
        Some(())
    }

    fn is_new(&self, name: &str) -> bool {
        let plain = name.starts_with(|c: char| c.is_ascii_lowercase())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let taken = self.terms.contains_key(name) || self.formulas.contains_key(name);
        plain && !taken && !["true", "false", "and", "or", "not"].contains(&name)
    }

    fn formula(&self, tree: &Tree, with_names: bool) -> Option<Formula> {
        let each = |trees: &[Tree]| {
            trees.iter().map(|tree| self.formula(tree, with_names)).collect::<Option<Vec<_>>>()
        };
        let compare =
            |a, relation, b| Some(self.term(a, true)?.versus(relation, &self.term(b, true)?));
        match tree {
            Word("true") => Some(Formula::all([])),
            Word("false") => Some(Formula::any([])),
            Word(name) => self.formulas.get(name).filter(|_| with_names).cloned(),
            List(parts) => match &parts[..] {
                [Word("and"), rest @ ..] if rest.len() > 1 => each(rest).map(Formula::all),
                [Word("or"), rest @ ..] if rest.len() > 1 => each(rest).map(Formula::any),
                [Word("not"), inner] => self.formula(inner, with_names).map(Formula::negated),
                [Word("="), a, b] => compare(a, Relation::Equal, b),
                [Word(">="), a, b] => compare(a, Relation::AtLeast, b),
                [Word(">"), a, b] => compare(a, Relation::Above, b),
                _ => None,
            },
        }
    }

    fn term(&self, tree: &Tree, with_rolls: bool) -> Option<Linear> {
        let term = |tree| self.term(tree, with_rolls);
        match tree {
            Word(name) if name.starts_with("roll_") && !with_rolls => None,
            Word(word) => {
                numeral(word).map(Linear::constant).or_else(|| self.terms.get(word).cloned())
            }
            List(parts) => match &parts[..] {
                [Word("+"), rest @ ..] if rest.len() > 1 => {
                    rest.iter().map(term).collect::<Option<Vec<_>>>().map(Linear::sum)
                }
                [Word("-"), a] => Some(term(a)?.times(&RBig::NEG_ONE)),
                [Word("*"), a, b] => Some(term(b)?.times(&term(a)?.as_constant()?)),
                [Word("/"), a, b] => {
                    let divisor = term(b)?.as_constant().filter(|divisor| !divisor.is_zero())?;
                    Some(term(a)?.times(&(RBig::ONE / divisor)))
                }
                _ => None,
            },
        }
    }
}

/// Digits with no leading zero, so that no number has two spellings.
fn numeral(word: &str) -> Option<IBig> {
    let canonical =
        word.bytes().all(|byte| byte.is_ascii_digit()) && (word == "0" || !word.starts_with('0'));
    word.parse().ok().filter(|_| canonical)
}
