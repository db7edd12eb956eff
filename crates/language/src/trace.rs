//! Why an expression has its value on one object: briefly as a witness, or in full as a tree.

use itertools::Itertools;

use super::program::{Clause, Kind, Loop, Node, Program};
use super::{Brackets, Eval, Evaluator, NoValue, Truth, Value};

/// A part of an expression with its value, and the parts that decided it.
#[derive(Default)]
pub struct Trace {
    pub text: String,
    /// The value, or the error.
    pub value: String,
    /// The loop variables or the evidence behind the value.
    pub bindings: Vec<(String, String)>,
    pub remark: Option<String>,
    /// For a word of the domain, its place in the vocabulary and its arguments' values. A variable
    /// has none here, as it is among the bindings.
    pub call: Option<(usize, Vec<Option<Value>>)>,
    pub parts: Vec<Trace>,
}

/// Each level evaluates its parts again, so a tree is cut off here.
const DEEPEST_TRACE: usize = 40;

struct Tracer<'a> {
    evaluator: &'a mut Evaluator,
    program: &'a Program,
    brackets: Brackets,
}

impl Evaluator {
    /// The first bindings that make a false claim false.
    pub fn witness(
        &mut self,
        program: &Program,
        brackets: Brackets,
        claim: &Node,
    ) -> Eval<Vec<(String, String)>> {
        let mut bindings = Vec::new();
        let mut tracer = Tracer { evaluator: self, program, brackets };
        tracer.witness(claim, Truth::False, &mut bindings)?;
        Ok(bindings)
    }

    pub fn trace(&mut self, program: &Program, brackets: Brackets, node: &Node) -> Trace {
        Tracer { evaluator: self, program, brackets }.trace(node, 0)
    }
}

impl Tracer<'_> {
    fn witness(
        &mut self,
        node: &Node,
        value: Truth,
        found: &mut Vec<(String, String)>,
    ) -> Eval<()> {
        match &node.kind {
            Kind::Quantifier(is_all, tests) if value == Truth::from(!is_all) => {
                let decides = |truth: Eval<Truth>| truth.is_ok_and(|truth| truth == value);
                if self.find(&tests.clauses, &tests.body, &decides, &mut 0)? {
                    found.extend(self.bindings(tests.slots()));
                    self.witness(&tests.body, value, found)?;
                }
            }
            Kind::Connective(is_and, operands) if value == Truth::from(!is_and) => {
                for operand in operands.iter() {
                    if self.evaluator.truth(operand)? == value {
                        return self.witness(operand, value, found);
                    }
                }
            }
            // Every operand has this value; the first that has something to show speaks for them.
            Kind::Connective(_, operands) => {
                let before = found.len();
                for operand in operands.iter() {
                    if found.len() == before {
                        self.witness(operand, value, found)?;
                    }
                }
            }
            Kind::Implies(parts) if value == Truth::False => {
                self.witness(&parts[1], value, found)?
            }
            Kind::Not(operand) => self.witness(operand, !value, found)?,
            Kind::Cached { body, .. } => self.witness(body, value, found)?,
            Kind::Call { first_slot, body, arguments } => {
                self.evaluator.pass(*first_slot, arguments)?;
                self.witness(body, value, found)?;
            }
            Kind::If(parts) => {
                let branch = self.evaluator.branch(parts)?;
                self.witness(branch, value, found)?;
            }
            Kind::Word { .. } if value == Truth::False => found.extend(self.evidence(node)),
            _ => {}
        }
        Ok(())
    }

    fn evidence(&mut self, word: &Node) -> Vec<(String, String)> {
        self.evaluator.world.evidence();
        let _ = self.evaluator.value(word);
        self.evaluator.world.evidence()
    }

    /// Leaves the variables at the first binding whose body is `wanted`, counting those tried.
    fn find(
        &mut self,
        clauses: &[Clause],
        body: &Node,
        wanted: &dyn Fn(Eval<Truth>) -> bool,
        tried: &mut u64,
    ) -> Eval<bool> {
        let Some((clause, inner)) = clauses.split_first() else {
            *tried += 1;
            return Ok(wanted(self.evaluator.truth(body)));
        };
        let (program, brackets) = (self.program, self.brackets);
        self.evaluator.each_passing(clause, &mut |evaluator| {
            Tracer { evaluator, program, brackets }.find(inner, body, wanted, tried)
        })
    }

    fn bindings(&mut self, slots: Vec<usize>) -> Vec<(String, String)> {
        let binding = |slot: usize| {
            let value = self.evaluator.opened(self.evaluator.slots[slot].clone());
            (self.program.variables[slot].clone(), value.spelled(self.brackets))
        };
        slots.into_iter().map(binding).collect()
    }

    fn trace(&mut self, node: &Node, depth: usize) -> Trace {
        let node = node.uncached();
        let result = self.evaluator.value(node).map_err(NoValue::fault);
        let value = result.as_ref().map_or_else(
            |fault| format!("error: {}", fault.message),
            |value| value.spelled(self.brackets),
        );
        let text = self.program.quote(node.span);
        let mut trace = Trace { text, value, ..Trace::default() };
        if depth == DEEPEST_TRACE {
            return trace;
        }
        let truth = if let Ok(Value::Truth(truth)) = result { Some(truth) } else { None };
        let parts = match &node.kind {
            Kind::Quantifier(is_all, tests) => {
                self.deciding_case(*is_all, tests, truth, &mut trace)
            }
            Kind::Connective(is_and, operands) => {
                self.deciding_operands(operands, Truth::from(!is_and), truth)
            }
            Kind::Implies(parts)
                if matches!(self.evaluator.truth(&parts[0]), Ok(Truth::False) | Err(_)) =>
            {
                vec![&parts[0]]
            }
            Kind::If(parts) => match self.evaluator.branch(parts) {
                Ok(branch) => vec![&parts[0], branch],
                Err(_) => vec![&parts[0]],
            },
            Kind::Slice(part, _) => vec![&**part],
            Kind::Cached { body, .. } => vec![&**body],
            Kind::Call { first_slot, body, arguments }
                if self.evaluator.pass(*first_slot, arguments).is_ok() =>
            {
                trace.bindings = self.bindings((*first_slot..).take(arguments.len()).collect());
                vec![&**body]
            }
            Kind::Word { index, arguments, .. } => {
                let value = |part: &Node| {
                    (!part.is_lazy() && !matches!(part.kind, Kind::Variable(_)))
                        .then(|| self.evaluator.value(part).ok())?
                };
                trace.call = Some((*index, arguments.iter().map(value).collect()));
                trace.bindings = self.evidence(node);
                arguments.iter().collect()
            }
            Kind::Comprehension(_) => Vec::new(),
            other => other.parts(),
        };
        // A lazy part may never have been made whole.
        let says_something = |part: &&Node| match part.kind {
            Kind::Truth(_) | Kind::Number(_) | Kind::Text(_) | Kind::Variable(_) => false,
            _ => !part.is_lazy(),
        };
        let parts = parts.into_iter().filter(says_something);
        trace.parts = parts.map(|part| self.trace(part, depth + 1)).collect();
        let spells_itself = |part: &Trace| part.text.replace(' ', "") == part.value;
        // A chained comparison that ended early never read its later operands, so their errors
        // decided nothing.
        trace.parts.retain(|part| {
            !spells_itself(part) && (truth.is_none() || !part.value.starts_with("error: "))
        });
        trace
    }

    /// The body of `all` or `any` with the variables at the case that decided it, if a single case
    /// did.
    fn deciding_case<'n>(
        &mut self,
        is_all: bool,
        tests: &'n Loop,
        value: Option<Truth>,
        trace: &mut Trace,
    ) -> Vec<&'n Node> {
        let mut tried = 0;
        let neutral = Truth::from(is_all);
        let decides = |truth: Eval<Truth>| value != Some(neutral) && truth.ok() == value;
        match self.find(&tests.clauses, &tests.body, &decides, &mut tried) {
            Ok(true) => {
                trace.bindings = self.bindings(tests.slots());
                return vec![&tests.body];
            }
            Ok(false) if tried == 0 => trace.remark = Some("there is no case to try".into()),
            Ok(false) => {
                // An `any` that fails has no single case to blame, so the first stands for them
                // all.
                let shows_first = (tried == 1 || !is_all)
                    && self.find(&tests.clauses, &tests.body, &|_| true, &mut 0).unwrap_or(false);
                let cases =
                    if tried == 1 { "its one case".into() } else { format!("all {tried} cases") };
                trace.remark = Some(format!("in {cases}"));
                if shows_first {
                    let first = self.bindings(tests.slots());
                    let first =
                        first.iter().map(|(name, value)| format!("{name}={value}")).join("; ");
                    let link = if tried == 1 { "," } else { ", such as" };
                    trace.remark = Some(format!("in {cases}{link} {first}"));
                    return vec![&tests.body];
                }
            }
            Err(_) => {}
        }
        Vec::new()
    }

    fn deciding_operands<'n>(
        &mut self,
        operands: &'n [Node],
        decisive: Truth,
        value: Option<Truth>,
    ) -> Vec<&'n Node> {
        if value.is_some_and(|value| value != decisive) {
            return operands.iter().collect();
        }
        Vec::from_iter(operands.iter().find(|operand| self.evaluator.truth(operand).ok() == value))
    }
}
