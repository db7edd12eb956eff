//! Warns of the traps in a file's expressions, and refuses text that was damaged where it could
//! decide a result.

mod mirrors;

use std::path::Path;

pub use self::mirrors::refuse_one_sided_tallies;

use gainsay_domain::claim::Claim;
use gainsay_domain::input::document::Complaint;
use gainsay_domain::{Domain, Listed, Rules};
use gainsay_language::{Node, Program, TrapFinder, Warning};
use gainsay_math::text::SAVE_AS_UTF_8;
use itertools::chain;

use super::compile::Sources;
use super::file::File;

fn applies(warning: &Warning, rules: &Rules) -> bool {
    !warning.is_harmless_under_plain_rules || !rules.is_empty()
}

pub fn in_file(
    file: &File,
    claim: &Claim,
    listed: Option<&Listed>,
    objects_path: Option<&Path>,
    rulesets: &[&Rules],
) -> Result<Vec<Complaint>, Complaint> {
    let words = file.domain.words();
    let cells = |column| listed.map_or(Vec::new(), |listed| listed.column(column));
    let mut finder = TrapFinder::new(&claim.program, &words, super::columns(listed), &cells);
    let records = claim.records.iter().map(|(_, node)| node);
    chain!(&claim.assumptions, [&claim.statement], records).for_each(|node| finder.search(node));
    claim.tallies.iter().for_each(|(_, node)| finder.search_counted(node));

    let sources = Sources::of_claim(file);
    if let Some(damage) = finder.deciding_damage {
        let place = match damage.line.zip(objects_path) {
            Some((line, path)) => format!("{}: on line {line}, this column", path.display()),
            None => "this text".into(),
        };
        let message = format!(
            "{place} has bytes that are not UTF-8 text, and the result could depend on them"
        );
        return Err(sources.complaint(damage.span, message).help(SAVE_AS_UTF_8));
    }
    if let Some(refusal) = finder.warnings.iter().find(|warning| warning.is_refusal) {
        return Err(sources.complaint(refusal.span, refusal.message.clone()).help(&refusal.help));
    }
    let matters = |warning: &Warning| rulesets.iter().any(|rules| applies(warning, rules));
    let located =
        |warning: Warning| sources.complaint(warning.span, warning.message).help(warning.help);
    Ok(finder.warnings.into_iter().filter(matters).map(located).collect())
}

/// The traps in an expression that stands alone.
pub fn in_expression(
    domain: &dyn Domain,
    rules: &Rules,
    program: &Program,
    node: &Node,
) -> Vec<Complaint> {
    let words = domain.words();
    let mut finder = TrapFinder::new(program, &words, &[], &|_| Vec::new());
    finder.search(node);
    let located = |it: Warning| Complaint::at(it.span.range(), it.message).help(it.help);
    let is_own = |warning: &Warning| warning.span.source == node.span.source;
    let own = finder.warnings.into_iter().filter(is_own);
    own.filter(|warning| applies(warning, rules)).map(located).collect()
}
