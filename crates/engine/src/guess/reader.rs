//! Evaluates expressions on examples, exactly and on many threads.

use std::sync::Arc;

use anyhow::Result;
use gainsay_language::{Evaluator, Expr, Node, Program, Type, Value};
use gainsay_math::order::Order;
use itertools::Itertools;

use super::census::Example;
use crate::background;
use crate::conjecture::Conjecture;

/// Fewer examples are not worth an evaluator of their own.
const SHORTEST_SHARE: usize = 64;

type Take<'a> = dyn FnMut(&Example, &mut dyn Iterator<Item = Option<Value>>) + 'a;

pub struct Reader {
    pub rulesets: Vec<Arc<Conjecture>>,
    threads: rayon_core::ThreadPool,
}

/// An expression that makes no sense here has no node.
struct Compiled {
    program: Program,
    nodes: Vec<Option<Node>>,
}

impl Reader {
    pub fn new(rulesets: Vec<Arc<Conjecture>>, threads: usize) -> Result<Reader> {
        Ok(Reader { rulesets, threads: background::pool(threads)? })
    }

    pub fn threads(&self) -> usize {
        self.threads.current_num_threads()
    }

    /// With the conditions from the command line.
    pub fn assumptions(&self) -> Vec<Expr> {
        self.rulesets[0].statement.assume.iter().flat_map(|text| Expr::written(text)).collect()
    }

    pub fn type_of(&self, expr: &Expr) -> Option<Type> {
        self.rulesets[0].compiler().tree(expr).ok().map(|node| node.type_.widened())
    }

    /// For each example, what `read` makes of each expression's value there, or of its lack of one.
    pub fn read<T: Send>(
        &self,
        exprs: &[&Expr],
        examples: &[&Example],
        read: impl Fn(usize, &Example, Option<Value>) -> T + Sync,
    ) -> Vec<Vec<T>> {
        let order = (0..examples.len()).ordered_by_key(|&place| examples[place].ruleset);
        let in_order = order.clone().map(|place| examples[place]).collect_vec();
        let share = examples.len().div_ceil(self.threads()).max(SHORTEST_SHARE);
        let read_share = |examples: &&[&Example]| {
            let mut rows = Vec::new();
            self.evaluate(exprs, examples, &mut |example, values| {
                rows.push(values.enumerate().map(|(expr, it)| read(expr, example, it)).collect());
            });
            rows
        };
        let read =
            background::map(&self.threads, &in_order.chunks(share).collect_vec(), read_share);
        let mut rows = examples.iter().map(|_| Vec::new()).collect_vec();
        order.zip(read.into_iter().flatten()).for_each(|(place, row)| rows[place] = row);
        rows
    }

    fn evaluate(&self, exprs: &[&Expr], examples: &[&Example], take: &mut Take) {
        let mut last: Option<(Vec<_>, Compiled)> = None;
        for examples in examples.chunk_by(|a, b| a.ruleset == b.ruleset) {
            let ruleset = &self.rulesets[examples[0].ruleset as usize];
            let defines = ruleset.domain.defines(&ruleset.settings.rules);
            last.take_if(|(known, _)| *known != defines);
            let (_, compiled) = last.get_or_insert_with(|| (defines, compile(ruleset, exprs)));
            let mut evaluator = ruleset.domain.evaluator(&compiled.program, &ruleset.settings);
            for example in examples {
                let listed = example.place.map(|place| place as usize);
                let is_loaded = ruleset.load(&mut evaluator, listed, &example.object).is_ok();
                let evaluator: &mut Evaluator = &mut *evaluator;
                let nodes = compiled.nodes.iter().map(|node| node.as_ref().filter(|_| is_loaded));
                take(example, &mut nodes.map(|node| evaluator.value(node?).ok()));
            }
        }
    }
}

fn compile(ruleset: &Conjecture, exprs: &[&Expr]) -> Compiled {
    let mut compiler = ruleset.compiler();
    let nodes = exprs.iter().map(|expr| compiler.tree(expr).ok()).collect();
    Compiled { program: compiler.program, nodes }
}
