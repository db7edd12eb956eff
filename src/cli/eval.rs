//! `gainsay eval`

use std::process::ExitCode;

use anyhow::Result;
use gainsay_domain::{Bound, Domain, Scope, Settings};
use gainsay_engine::conjecture::{NamedExpression, Overrides, Question};
use gainsay_engine::output::extent::advice_on_unknown;

use super::{object, warn};

const UNKNOWN: &str = "unknown";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    object: object::Args,
    /// An expression, such as "p(10)" or "genus(row)"
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
    /// Use this conjecture file's game, rules and defines
    #[arg(long, conflicts_with = "domain")]
    file: Option<String>,
    /// Print the value with its type, as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let answer = match args.file {
        Some(source) => {
            let question = Question {
                source,
                overrides: Overrides { profile: None, settings: args.object.settings },
                columns: vec![NamedExpression::of(&args.expression)],
                ..Question::default()
            };
            let answer = question.answer(&args.object.object, warn)?;
            if answer.value == UNKNOWN
                && let Ok(loaded) = question.load()
            {
                advise(&*loaded.conjectures[0].domain, &loaded.conjectures[0].settings);
            }
            answer
        }
        None => {
            let example = args.object.example()?;
            let expression = example.compile(&args.expression)?;
            expression.warnings.iter().for_each(|warning| warn(warning));
            let answer = example.answer(&expression)?;
            if answer.value == UNKNOWN {
                advise(&*example.domain, &example.settings);
            }
            answer
        }
    };
    let text = if args.json { serde_json::to_string(&answer)? } else { answer.value };
    print_result!("{text}")?;
    Ok(ExitCode::SUCCESS)
}

fn advise(domain: &dyn Domain, settings: &Settings) {
    let value_of = |bound: &Bound| settings.get(bound).filter(|_| bound.scope == Scope::Words);
    advice_on_unknown(domain, |bound| value_of(bound).map(u64::from))
        .inspect(|advice| say!("note: {advice}"));
}
