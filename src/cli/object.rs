//! `gainsay show`, `eval` and `formula`: the commands about one object.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use gainsay_domain::sheet::{LEFT_OUT, Sheet, Style};
use gainsay_domain::{Bound, Domain, Scope, Settings};
use gainsay_engine::conjecture::{
    Example, NamedExpression, Overrides, Question, Setting, domain_named,
};
use gainsay_engine::output::terminal::advice_on_unknown;
use gainsay_math::limits::grouped;

use super::stop::Pauses;
use super::{UNEXPECTED, warn};

#[derive(clap::Args)]
struct Chosen {
    /// A dice set such as "{(1,2),(2,3)}", or a row such as "[2,3,1]"
    #[arg(allow_hyphen_values = true)]
    object: String,
    /// Set a bound or a rule, such as horizon=500, take=2,3, play=misere or code=0.77
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<Setting>,
    /// The game, such as heap, toppling or a game file [default: as the object and the rules suggest]
    #[arg(long)]
    domain: Option<String>,
}

impl Chosen {
    fn example(&self) -> Result<Example> {
        Example::new(&self.object, self.domain.as_deref(), &self.settings)
    }
}

const OTHER_PICTURES: [&str; 5] = ["png", "pdf", "eps", "jpg", "jpeg"];

#[derive(clap::Args)]
pub struct ShowArgs {
    #[command(flatten)]
    object: Chosen,
    /// Print the table as CSV, with exact values. For dice, --set horizon=N gives N piles
    #[arg(long)]
    csv: bool,
    /// Also write a picture to this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub fn show(args: ShowArgs) -> Result<()> {
    let Example { domain, settings, object } = args.object.example()?;
    let ending =
        args.svg.as_ref().and_then(|path| path.extension()?.to_str()).unwrap_or("").to_lowercase();
    ensure!(
        !OTHER_PICTURES.contains(&ending.as_str()),
        "--svg writes SVG, so end the name in .svg; rsvg-convert makes other formats from it"
    );
    let style = if args.csv { Style::Csv } else { Style::Table };
    let sheet = domain.sheet(&settings, &object, style)?;
    if let Some(path) = &args.svg {
        let picture = domain.picture(&settings, &object, None);
        let lack = || format!("{} has no picture of {object}", domain.spec().name);
        std::fs::write(path, picture.with_context(lack)?)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    for (name, what) in sheet.facts.iter().filter(|(name, _)| args.csv && *name == LEFT_OUT) {
        say!("note: {name}: {what}");
    }
    if args.csv { super::print_bytes(&sheet.csv()?) } else { print_result!("{}", sheet.text()) }
}

const UNKNOWN: &str = "unknown";

#[derive(clap::Args)]
pub struct EvalArgs {
    #[command(flatten)]
    object: Chosen,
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

pub fn eval(args: EvalArgs) -> Result<()> {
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
    print_result!("{text}")
}

fn advise(domain: &dyn Domain, settings: &Settings) {
    let value_of = |bound: &Bound| settings.get(bound).filter(|_| bound.scope == Scope::Words);
    advice_on_unknown(domain, &|bound| value_of(bound).map(u64::from))
        .inspect(|advice| say!("note: {advice}"));
}

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 with a proof; 1 without one; 2 bad input or an error.")]
pub struct FormulaArgs {
    /// A dice set such as "{(1,2),(2,3)}", or an octal code such as 0.77
    #[arg(allow_hyphen_values = true, required_unless_present_any = ["settings", "domain"])]
    object: Option<String>,
    /// Set a bound or a rule, such as horizon=500, play=misere, take=1,3,4 or max_heap=100000
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<Setting>,
    /// The game [default: as the object suggests, or heap without one]
    #[arg(long)]
    domain: Option<String>,
    /// Print JSON, with every coefficient and the certificate, or every value of the period
    #[arg(long)]
    json: bool,
}

pub fn formula(args: FormulaArgs) -> Result<ExitCode> {
    let form = match args.object.as_deref() {
        Some(object) if !object.contains('.') || !object.starts_with(is_in_code) => {
            let example = Example::new(object, args.domain.as_deref(), &args.settings)?;
            example.domain.closed_form(&example.settings, &example.object)
        }
        code => {
            let domain = domain_named(args.domain.as_deref().unwrap_or("heap"))?;
            let mut settings = Settings::default();
            for setting in &args.settings {
                setting.refuse_unknown_key(&[&*domain])?;
                let (key, name) = (&setting.key, &domain.spec().name);
                ensure!(setting.fits(&*domain), "--set {key} does not apply to {name}");
                ensure!(code.is_none() || key != "code", "the code is given twice");
                setting.apply(&*domain, &mut settings).map_err(anyhow::Error::msg)?;
            }
            if let Some(code) = code {
                let rules =
                    domain.ruleset_named(code).context("only `heap` takes an octal code")?;
                settings.rules.extend(rules.map_err(anyhow::Error::msg)?);
            }
            domain.settle(&mut settings.rules).map_err(anyhow::Error::msg)?;
            let mut pauses = Pauses::seconds(2, 2);
            domain.period(&settings, &mut |heap| {
                if pauses.ended().is_some() {
                    say!("no period proved yet, at heap {}", grouped(heap));
                }
            })
        }
    };
    let form = form.map_err(anyhow::Error::msg)?;
    let sheet = Sheet { facts: form.facts, header: Vec::new(), rows: Vec::new(), legend: "" };
    print_result!("{}", if args.json { form.json.to_string() } else { sheet.text() })?;
    Ok(if form.is_proved { ExitCode::SUCCESS } else { UNEXPECTED.into() })
}

fn is_in_code(letter: char) -> bool {
    letter == '.' || letter.is_ascii_digit()
}
