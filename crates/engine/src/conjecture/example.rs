//! One object under one ruleset, without a file.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use gainsay_domain::input::document::{Complaint, Document};
use gainsay_domain::{Domain, Object, ObjectEvaluator, Settings, registry};
use gainsay_language::{Brackets, Evaluator, Node, Program, TypeName};
use gainsay_math::text::excerpt;
use itertools::Itertools;
use serde::Serialize;

use super::compile::{compiler, other_domains, uncovered_word, why_lacking};
use super::game::domain_named;
use super::overrides::Setting;
use super::traps;

pub struct Example {
    pub domain: Arc<dyn Domain>,
    pub settings: Settings,
    /// In the domain's spelling.
    pub object: String,
}

pub struct Expression {
    program: Program,
    node: Node,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct Answer {
    #[serde(rename = "type")]
    kind: TypeName,
    pub value: String,
}

pub fn read_object(domain: &dyn Domain, text: &str) -> Result<Object> {
    domain.read(text).map_err(|cause| {
        anyhow!("cannot read `{}` as an object of {}: {cause}", excerpt(text), domain.spec().name)
    })
}

fn recognise(object: &str, settings: &[Setting]) -> Result<Arc<dyn Domain>> {
    let keys = settings.iter().map(|setting| setting.key.as_str()).collect_vec();
    let clues = registry::all()
        .iter()
        .filter_map(|domain| Some((domain.recognise(object, &keys)?, domain)));
    let (_, domain) = clues.max_by_key(|(clue, _)| *clue).context("name the game with --domain")?;
    Ok(domain.clone())
}

impl Example {
    /// Without a domain, it is the game that the object and the settings suggest.
    pub fn new(object: &str, domain: Option<&str>, changes: &[Setting]) -> Result<Example> {
        let hint = if domain.is_some() { "" } else { "; --domain names another game" };
        let domain = domain.map_or_else(|| recognise(object, changes), domain_named)?;
        let object = read_object(&*domain, object).map_err(|error| anyhow!("{error}{hint}"))?.text;
        let mut settings = Settings::default();
        for setting in changes {
            setting.refuse_unknown_key(&[&*domain])?;
            ensure!(
                setting.fits(&*domain),
                "--set {} does not apply to {object}, which is read as an object of {}",
                setting.key,
                domain.spec().name
            );
            setting.apply(&*domain, &mut settings).map_err(anyhow::Error::msg)?;
        }
        domain.settle(&mut settings.rules).map_err(|cause| anyhow!("--set: {cause}"))?;
        domain.admit_object(&object, &settings.rules).map_err(anyhow::Error::msg)?;
        Ok(Example { domain, settings, object })
    }

    pub fn compile(&self, text: &str) -> Result<Expression> {
        let document = Document { path: "the expression".into(), text };
        let rules = &self.settings.rules;
        let mut compiler = compiler(&*self.domain, rules, &[], &[], &(0..0))
            .map_err(|mistake| anyhow!("in [game.define]: {}", mistake.message))?;
        let node = compiler.expression(text).map_err(|mistake| {
            let help = other_domains(&*self.domain, &mistake).map(|names| {
                format!(
                    "that is a word of {names}, but the object is read as one of {}; \
                     --domain changes that",
                    self.domain.spec().name
                )
            });
            let help = why_lacking(&*self.domain, &mistake).or(help);
            let complaint = Complaint::at(mistake.span.range(), mistake.message);
            anyhow!(document.error(&Complaint { help: help.or(mistake.help), ..complaint }))
        })?;
        let program = compiler.program;
        if let Some((span, message)) = uncovered_word(&*self.domain, &program, rules) {
            return Err(anyhow!(document.error(&Complaint::at(span.range(), message))));
        }
        let traps = traps::in_expression(&*self.domain, rules, &program, &node);
        let warnings = traps.iter().map(|trap| document.warning(trap)).collect();
        Ok(Expression { program, node, warnings })
    }

    pub fn answer(&self, Expression { program, node, .. }: &Expression) -> Result<Answer> {
        let mut evaluator = self.domain.evaluator(program, &self.settings);
        Answer::of(&mut evaluator, &self.object, program, node, self.domain.spec().brackets)
    }
}

impl Answer {
    pub(super) fn of(
        evaluator: &mut ObjectEvaluator,
        object: &str,
        program: &Program,
        node: &Node,
        brackets: Brackets,
    ) -> Result<Answer> {
        evaluator.change().load(object).map_err(anyhow::Error::msg)?;
        let evaluator: &mut Evaluator = &mut **evaluator;
        let value = evaluator
            .value(node)
            .map_err(|stop| anyhow!("on {object}: {}", program.describe(&stop.fault())))?;
        Ok(Answer { kind: node.type_name(), value: value.spelled(brackets) })
    }
}
