//! Takes one random item of a sequence without making the others: each loop takes one item.

use gainsay_math::graph::Graph;
use gainsay_math::order::{self, Order};
use gainsay_math::work;
use itertools::Itertools;

use crate::extent::within_item_limit;
use crate::functions::Function;
use crate::program::{Kind, Node, Supply};
use crate::{Choices, Eval, Evaluator, Value};

impl Evaluator {
    /// An item that the sequence has. `None` if it is empty, or its filters let no attempt pass.
    pub fn draw(&mut self, node: &Node, choices: &mut Choices) -> Eval<Option<Value>> {
        work::spend(10)?;
        match &node.kind {
            _ if node.traits.supply == Supply::Whole => {
                Ok(one_of(&self.known(node)?.items()?, choices).cloned())
            }
            Kind::Function(function, arguments) => self.generate(*function, arguments, choices),
            Kind::Comprehension(each) => {
                for clause in &each.clauses {
                    let passed = choices.retry(|choices| {
                        let Some(item) = self.draw(&clause.source, choices)? else {
                            return Ok(None);
                        };
                        self.bind(&clause.target, &item)?;
                        self.passes(&clause.filters).map(|passes| passes.then_some(()))
                    })?;
                    let Some(()) = passed else { return Ok(None) };
                }
                self.known(&each.body).map(Some)
            }
            Kind::Arithmetic(..) => one_of(&node.kind.parts(), choices)
                .map_or(Ok(None), |part| self.draw(part, choices)),
            Kind::If(parts) => self.branch(parts).and_then(|branch| self.draw(branch, choices)),
            Kind::Call { first_slot, body, arguments } => {
                self.pass(*first_slot, arguments)?;
                self.draw(body, choices)
            }
            Kind::Cached { body, .. } => self.draw(body, choices),
            _ => Ok(one_of(&self.known(node)?.items()?, choices).cloned()),
        }
    }

    fn generate(
        &mut self,
        generator: Function,
        arguments: &[Node],
        choices: &mut Choices,
    ) -> Eval<Option<Value>> {
        let items: Option<Vec<Value>> = match generator {
            Function::Range => return in_range(&self.known_all(arguments)?, choices),
            Function::Product => {
                arguments.iter().map(|factor| self.draw(factor, choices)).try_collect()?
            }
            Function::Tuples | Function::Words => {
                let length = self.count_of(&arguments[1])?;
                (0..length).map(|_| self.draw(&arguments[0], choices)).try_collect()?
            }
            Function::Combinations | Function::Subsets => {
                let items = self.known(&arguments[0])?.items()?;
                let count = match arguments.get(1) {
                    Some(count) => self.count_of(count)?,
                    None => choices.number(0..=items.len() as u32),
                };
                work::spend(items.len() * (1 + count as usize / 64))?;
                let mut left = (0..items.len()).collect_vec();
                let take = |_| {
                    let last = (left.len() as u32).checked_sub(1)?;
                    Some(left.remove(choices.number(0..=last) as usize))
                };
                let places: Option<Vec<usize>> = (0..count).map(take).collect();
                places.map(|all| all.into_iter().ordered().map(|at| items[at].clone()).collect())
            }
            Function::Compositions | Function::Partitions => {
                let total = self.count_of(&arguments[0])?;
                let (mut parts, mut left) = (Vec::new(), total);
                while left > 0 {
                    parts.push(choices.part(total, left));
                    left -= parts[parts.len() - 1];
                }
                if generator == Function::Partitions {
                    order::sort_by(&mut parts, |a, b| b.cmp(a));
                }
                return Ok(Some(Value::integers(&parts)));
            }
            Function::Graphs | Function::Trees => {
                let vertices = self.count_of(&arguments[0])?;
                let is_tree = generator == Function::Trees;
                // Counted first, so that a hunt finds sizes past the limit dear and leaves them.
                work::spend((vertices as usize).saturating_pow(3))?;
                Graph::new(vertices as usize, [])?;
                let graph = Graph::new(vertices as usize, choices.edges(vertices, is_tree))?;
                return Ok((vertices > 0 || !is_tree).then(|| graph.as_listed().into()));
            }
            _ => {
                let whole = generator.apply(&self.known_all(arguments)?)?;
                return Ok(one_of(&whole.items()?, choices).cloned());
            }
        };
        let Some(items) = items else { return Ok(None) };
        Ok(Some(match generator {
            Function::Words => {
                Value::text(items.iter().map(Value::as_text).collect::<Eval<String>>()?)
            }
            _ => Value::sequence(items),
        }))
    }

    fn count_of(&mut self, node: &Node) -> Eval<u32> {
        let count = u32::try_from(self.known(node)?.whole()?).map_err(|_| "it is no count")?;
        within_item_limit(count as usize).map(|()| count)
    }
}

fn one_of<'a, T>(items: &'a [T], choices: &mut Choices) -> Option<&'a T> {
    match items.len() {
        0 | 1 => items.first(),
        count => items.get(choices.number(0..=count as u32 - 1) as usize),
    }
}

fn in_range(arguments: &[Value], choices: &mut Choices) -> Eval<Option<Value>> {
    let (start, step, count) = crate::functions::progression(arguments)?;
    let Some(last) = (count as u32).checked_sub(1) else { return Ok(None) };
    let place = Value::integer(choices.number(0..=last));
    Ok(Some(Value::Number(start.plus(&step.times(place.number()?)?)?)))
}
