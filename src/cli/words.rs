//! `gainsay words`

use std::collections::HashSet;

use anyhow::Result;
use gainsay_domain::{Domain, Rules, registry, terminal};
use gainsay_engine::conjecture::domain_named;
use gainsay_language::{Function, Input, Word};
use itertools::Itertools;

#[derive(clap::Args)]
pub struct Args {
    /// A game, such as dice, endnim or a game file [default: all]
    domain: Option<String>,
    /// Print Markdown, as in the manual
    #[arg(long)]
    markdown: bool,
}

pub fn run(args: Args) -> Result<()> {
    let chosen = match &args.domain {
        Some(name) => vec![domain_named(name)?],
        None => [registry::all(), &[registry::specimen()]].concat(),
    };
    let table = |header: &[&str], rows: Vec<Vec<String>>| {
        if args.markdown { markdown(header, &rows) } else { terminal::table(header, &[], rows) }
    };
    let heading =
        |name: &str| if args.markdown { format!("## {name}") } else { name.to_uppercase() };
    let mut parts =
        Vec::from_iter(args.markdown.then(|| {
            "# Words\n\nThis page is the output of `gainsay words --markdown`.".to_string()
        }));
    let mut explained = HashSet::new();
    for domain in chosen {
        // The manual explains once a word that several domains share.
        let (own, shared): (Vec<_>, Vec<_>) = domain
            .words()
            .into_iter()
            .partition(|word| explained.insert((word.name, word.meaning)) || !args.markdown);
        let row = |word: &Word| vec![word.usage(), word.result.name().into(), word.meaning.into()];
        parts.push(heading(&domain.spec().name));
        if !own.is_empty() {
            parts.push(table(&["word", "type", "meaning"], own.iter().map(row).collect()));
        }
        if !shared.is_empty() {
            let names = shared.iter().map(|word| format!("`{}`", word.name));
            parts.push(format!("As above: {}.", names.format(", ")));
        }
        parts.push(table(&["key", "under", "meaning"], keys(&*domain)));
        let define = |(name, body): (String, Input)| {
            vec![name, body.to_string().split_whitespace().join(" ")]
        };
        let defines = domain.defines(&Rules::new()).into_iter().map(define).collect_vec();
        parts.extend((!defines.is_empty()).then(|| table(&["name", "by default"], defines)));
    }
    let functions = Function::ALL
        .iter()
        .map(|function| vec![function.usage().to_string(), function.meaning().to_string()])
        .collect();
    parts.extend([heading("every domain"), table(&["function", "meaning"], functions)]);
    parts.push("A function of `xs` takes one sequence, or two or more values.".into());
    print_result!("{}", parts.join("\n\n"))
}

fn keys(domain: &dyn Domain) -> Vec<Vec<String>> {
    let bounds = domain.spec().bounds.iter().map(|bound| {
        let default = bound.default.map_or(String::new(), |default| format!(" Default {default}."));
        vec![bound.name.into(), "[bounds]".into(), format!("{}{default}", bound.meaning)]
    });
    let rules = domain.spec().rules.iter();
    let rules =
        rules.map(|rule| vec![rule.name.to_string(), "[rules]".into(), rule.meaning.into()]);
    bounds.chain(rules).collect()
}

fn markdown(header: &[&str], rows: &[Vec<String>]) -> String {
    let head =
        [format!("| {} |", header.join(" | ")), format!("|{}", " --- |".repeat(header.len()))];
    head.into_iter()
        .chain(rows.iter().map(|row| format!("| `{}` | {} |", row[0], row[1..].join(" | "))))
        .join("\n")
}
