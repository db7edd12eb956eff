//! Evaluates expressions on examples, exactly and on many threads.

use std::sync::Arc;

use anyhow::Result;
use gainsay_language::{Evaluator, Expr, Node, Program, Type, Value};
use itertools::Itertools;
use rayon::prelude::*;

use super::census::Example;
use crate::background;
use crate::conjecture::Conjecture;

/// Fewer examples are not worth an evaluator of their own.
const SHORTEST_SHARE: usize = 64;

pub struct Reader {
    pub rulesets: Vec<Arc<Conjecture>>,
    threads: rayon::ThreadPool,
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
        let by_ruleset = |&place: &usize| examples[place].ruleset;
        let order = (0..examples.len()).sorted_by_key(by_ruleset).collect_vec();
        let share = examples.len().div_ceil(self.threads()).max(SHORTEST_SHARE);
        let read_share = |places: &[usize]| {
            let mut rows = Vec::new();
            let mut last: Option<(Vec<_>, Compiled)> = None;
            for places in places.chunk_by(|a, b| by_ruleset(a) == by_ruleset(b)) {
                let ruleset = &self.rulesets[by_ruleset(&places[0]) as usize];
                let defines = ruleset.domain.defines(&ruleset.settings.rules);
                last.take_if(|(known, _)| *known != defines);
                let (_, compiled) = last.get_or_insert_with(|| (defines, compile(ruleset, exprs)));
                let mut evaluator = ruleset.domain.evaluator(&compiled.program, &ruleset.settings);
                for &place in places {
                    let example = examples[place];
                    let listed = example.place.map(|place| place as usize);
                    let is_loaded = ruleset.load(&mut evaluator, listed, &example.object).is_ok();
                    let evaluator: &mut Evaluator = &mut *evaluator;
                    let row = compiled.nodes.iter().enumerate().map(|(expr, node)| {
                        let node = node.as_ref().filter(|_| is_loaded);
                        read(expr, example, node.and_then(|node| evaluator.value(node).ok()))
                    });
                    rows.push((place, row.collect_vec()));
                }
            }
            rows
        };
        let mut rows: Vec<_> =
            self.threads.install(|| order.par_chunks(share).flat_map_iter(read_share).collect());
        rows.sort_by_key(|&(place, _)| place);
        rows.into_iter().map(|(_, row)| row).collect()
    }
}

fn compile(ruleset: &Conjecture, exprs: &[&Expr]) -> Compiled {
    let mut compiler = ruleset.compiler();
    let nodes = exprs.iter().map(|expr| compiler.tree(expr).ok()).collect();
    Compiled { program: compiler.program, nodes }
}
