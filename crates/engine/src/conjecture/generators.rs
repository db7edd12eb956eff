//! The expressions of `each`, which generate objects or the values of a rule.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use gainsay_domain::input::document::{Complaint, Text};
use gainsay_domain::{GeneratedSpace, Generator, Rule, Rules, Settings};
use gainsay_language::{Brackets, Fault, Given, Mistake, Reads, Span};
use gainsay_math::limits;
use gainsay_math::text::excerpt;

use super::compile::{Sources, uncovered_word, with_defines};
use super::file::File;
use super::settings;

/// A flaw among the first objects is refused when the file is loaded. A later one ends the sweep.
const PREVIEWED_OBJECTS: usize = 4_000;
const PREVIEW_TIME: Duration = Duration::from_millis(500);

fn located(file: &File, each: &Text, span: Span, message: String) -> Complaint {
    Sources::of_defines(file).with([each]).complaint(span, message)
}

fn refusal(file: &File, each: &Text, generator: &Generator, fault: Fault) -> Complaint {
    located(file, each, fault.span.unwrap_or(generator.node.span), fault.message)
}

/// Its words may read only what is `known`.
fn compile(
    file: &File,
    rules: &Rules,
    columns: &[Given],
    each: &Text,
    known: &[Reads],
    why: &str,
) -> Result<Generator, Complaint> {
    let mut compiler = with_defines(file, rules, columns)?;
    let node =
        compiler.expression(&each.value).map_err(|Mistake { span, message, help, .. }| {
            Complaint { help, ..located(file, each, span, message) }
        })?;
    let words = file.domain.words();
    let used = &compiler.program.words;
    if let Some(&(word, span)) = used.iter().find(|(word, _)| !known.contains(&words[*word].reads))
    {
        let message = format!("`each` cannot use `{}`, since {why}", words[word].name);
        return Err(located(file, each, span, message));
    }
    if let Some((span, message)) = uncovered_word(&*file.domain, &compiler.program, rules) {
        return Err(located(file, each, span, message));
    }
    Ok(Generator { program: compiler.program, node })
}

pub fn of_objects(file: &File, rules: &Rules, each: &Text) -> Result<Generator, Complaint> {
    compile(file, rules, &[], each, &[Reads::Settings, Reads::Arguments], "there is no object yet")
}

pub fn preview(file: &File, each: &Text, space: &GeneratedSpace) -> Result<(), Complaint> {
    let mut seen = 0;
    let scanned = space.scan(Instant::now() + PREVIEW_TIME, |_| {
        seen += 1;
        if seen < PREVIEWED_OBJECTS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    scanned.map(drop).map_err(|mut flaw| {
        flaw.fault.message = format!("on {}: {}", flaw.item(), flaw.fault.message);
        refusal(file, each, &space.generator, flaw.fault)
    })
}

/// Spelled as for `--set`. The file's defines may read `columns`.
pub fn rule_values(
    file: &File,
    columns: &[Given],
    rule: &Rule,
    each: &Text,
) -> Result<Vec<String>, Complaint> {
    let generator =
        compile(file, &Rules::new(), columns, each, &[], "the rules are not yet chosen")?;
    let mut values = Vec::new();
    let mut refused = None;
    let generated = generator.for_each(&*file.domain, &Settings::default(), &mut |value| {
        let text = value.spelled(Brackets::Square);
        match rule.spell(&text) {
            Ok(value) => values.push(value),
            Err(cause) => {
                let (place, text) = (limits::grouped(values.len() + 1), excerpt(&text));
                refused = Some(format!("item {place}, `{text}`, is no `{}`: {cause}", rule.name));
            }
        }
        match refused.is_some() || values.len() > limits::RULESETS {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    });
    generated.map_err(|stop| refusal(file, each, &generator, stop.fault()))?;
    if let Some(message) = refused {
        return Err(Complaint::at(each.place.clone(), message));
    }
    settings::admit_count(values.len(), &each.place)?;
    Ok(values)
}
