//! Compiles a file's expressions, and leads a mistake in one back to its place in the file.

use std::iter::repeat_n;
use std::ops::Range;
use std::sync::Arc;

use gainsay_domain::claim::Claim;
use gainsay_domain::input::document::{Complaint, Text};
use gainsay_domain::{Domain, ObjectEvaluator, Rules, Settings, registry};
use gainsay_language::{
    Compiler, Eval, Evaluator, Given, Mistake, NoValue, Node, Program, Reads, Span, Truth, Value,
    Word, World,
};
use itertools::Itertools;

use super::file::File;

const FIXED_COLUMNS: [&str; 3] = ["object", "size", "witness"];

/// The texts behind a program's sources, in the order in which they go to the compiler.
pub struct Sources<'a>(Vec<Option<&'a Text>>);

impl<'a> Sources<'a> {
    /// Those of the defines. The game's own come first, and have no place in this file.
    pub fn of_defines(file: &'a File) -> Sources<'a> {
        let of_game = repeat_n(None, 2 * file.domain.defines(&Rules::new()).len());
        let own = file.defines.iter().flat_map(|(signature, body)| [Some(signature), Some(body)]);
        Sources(of_game.chain(own).collect())
    }

    pub fn of_claim(file: &'a File) -> Sources<'a> {
        let named = file.tallies.iter().chain(&file.records).map(|(_, text)| text);
        Sources::of_defines(file).with(file.assume.iter().chain([&file.claim]).chain(named))
    }

    pub fn with(mut self, texts: impl IntoIterator<Item = &'a Text>) -> Sources<'a> {
        self.0.extend(texts.into_iter().map(Some));
        self
    }

    pub fn complaint(&self, span: Span, message: String) -> Complaint {
        match self.0[span.source as usize] {
            Some(text) => Complaint::at(text.locate(span.range()), message),
            None => Complaint::at(None, format!("in the game's defines: {message}")),
        }
    }
}

/// Why this game lacks a word that other games in files have, if it says why.
pub fn why_lacking(own: &dyn Domain, mistake: &Mistake) -> Option<String> {
    let words = registry::specimen().words();
    let name = words.iter().find(|word| mistake.is_unknown_name(word.name))?.name;
    let cause = own.admit_word(name, &Rules::new()).err()?;
    Some(format!("`{name}` has no meaning here: {cause}"))
}

/// The domains that know a name which this one does not.
pub fn other_domains(own: &dyn Domain, mistake: &Mistake) -> Option<String> {
    let knows =
        |domain: &dyn Domain| domain.words().iter().any(|word| mistake.is_unknown_name(word.name));
    match own.text().is_some() && knows(&*registry::specimen()) {
        // The specimen's words that a file lacks for no other reason are those of the players.
        true => Some("partizan games".into()),
        false => registry::those_where(knows),
    }
}

fn refusal(file: &File, mistake: Mistake) -> Complaint {
    let help = other_domains(&*file.domain, &mistake).map(|names| {
        format!("that is a word of {names}, but this file's domain is {}", file.domain.spec().name)
    });
    Complaint {
        help: why_lacking(&*file.domain, &mistake).or(help).or(mistake.help),
        ..Sources::of_claim(file).complaint(mistake.span, mistake.message)
    }
}

/// A compiler that knows what the game defines under these rules, and these defines after that.
/// Those at the places `recursive` among the latter may call themselves.
pub fn compiler(
    domain: &dyn Domain,
    rules: &Rules,
    columns: &[Given],
    defines: &[(Text, Text)],
    recursive: &Range<usize>,
) -> Result<Compiler, Mistake> {
    let mut compiler = domain.compiler(columns.to_vec());
    let of_game = domain.defines(rules);
    let own =
        defines.iter().map(|(signature, body)| (signature.value.clone(), (&body.value).into()));
    for (signature, body) in of_game.iter().cloned().chain(own) {
        compiler.define(&signature, body)?;
    }
    compiler.allow_recursion(domain.recurrences());
    compiler.allow_recursion(of_game.len() + recursive.start..of_game.len() + recursive.end);
    compiler.check_defines()?;
    Ok(compiler)
}

/// A compiler that knows what the file and its game define.
pub fn with_defines(file: &File, rules: &Rules, columns: &[Given]) -> Result<Compiler, Complaint> {
    let name = |signature: &str| signature.split('(').next().unwrap_or_default().trim().to_string();
    let of_game = file.domain.defines(rules).iter().map(|(key, _)| name(key)).collect_vec();
    if let Some((key, _)) = file.defines.iter().find(|(key, _)| of_game.contains(&name(&key.value)))
    {
        let message = format!("the game already defines `{}`", name(&key.value));
        return Err(Complaint::at(key.place.clone(), message)
            .help("choose another name, or set a parameter of the game under [rules]"));
    }
    compiler(&*file.domain, rules, columns, &file.defines, &file.recursive)
        .map_err(|mistake| refusal(file, mistake))
}

pub fn compile(file: &File, rules: &Rules, columns: &[Given]) -> Result<Arc<Claim>, Complaint> {
    if let Some((name, _)) = file
        .records
        .iter()
        .find(|(name, _)| FIXED_COLUMNS.contains(&name.value.trim().to_lowercase().as_str()))
    {
        let message =
            format!("a record cannot be named `{}`, since every list has that column", name.value);
        return Err(Complaint::at(name.place.clone(), message).help("give it another name"));
    }
    let mut compiler = with_defines(file, rules, columns)?;
    let attempt = || {
        let assumptions =
            file.assume.iter().map(|text| compiler.condition(&text.value)).try_collect()?;
        let statement = compiler.condition(&file.claim.value)?;
        let mut named = |entries: &[(Text, Text)]| -> Result<Vec<_>, Mistake> {
            entries
                .iter()
                .map(|(name, text)| Ok((name.value.clone(), compiler.expression(&text.value)?)))
                .collect()
        };
        let (tallies, records) = (named(&file.tallies)?, named(&file.records)?);
        Ok(Claim {
            program: compiler.program,
            brackets: file.domain.spec().brackets,
            assumptions,
            statement,
            tallies,
            tallies_each_outcome: file.tallies_each_outcome,
            records,
        })
    };
    let claim = attempt().map_err(|mistake| refusal(file, mistake))?;
    let real = claim.tallies.iter().find(|(_, node)| node.type_.has_real());
    if let Some((_, node)) = real.filter(|_| !file.tallies_are_columns) {
        let message = "reals cannot be counted by value, as enclosures do not tell which are equal";
        return Err(Sources::of_claim(file)
            .complaint(node.span, message.into())
            .help("count a comparison such as `x > 1/2`, or record the real"));
    }
    Ok(Arc::new(claim))
}

/// The first word of a program that the rules give no meaning: where it is, and why.
pub fn uncovered_word(
    domain: &dyn Domain,
    program: &Program,
    rules: &Rules,
) -> Option<(Span, String)> {
    let words = domain.words();
    program.words.iter().find_map(|&(index, span)| {
        let name = words[index].name;
        let cause = domain.admit_word(name, rules).err()?;
        Some((span, format!("`{name}` has no meaning here: {cause}")))
    })
}

pub fn refuse_words(file: &File, program: &Program, rules: &Rules) -> Result<(), Complaint> {
    uncovered_word(&*file.domain, program, rules)
        .map_or(Ok(()), |(span, message)| Err(Sources::of_claim(file).complaint(span, message)))
}

/// Tries the parts that have no loops or variables, on the domain's least object.
pub fn refuse_constants_past_limits(
    file: &File,
    claim: &Claim,
    settings: &Settings,
) -> Result<(), Complaint> {
    let mut evaluator = file.domain.evaluator(&claim.program, settings);
    let least = &file.domain.spec().least_object;
    evaluator.change().load(least).map_err(|cause| Complaint::at(None, cause))?;
    for constant in &claim.program.constants {
        let evaluator: &mut Evaluator = &mut *evaluator;
        let fault = evaluator.value(constant).err().map(NoValue::fault);
        if let Some(fault) = fault.filter(|fault| fault.is_limit()) {
            let span = fault.span.unwrap_or(constant.span);
            return Err(Sources::of_claim(file).complaint(span, fault.message));
        }
    }
    Ok(())
}

/// A world that has rules and bounds, but no object.
struct NoObject {
    words: Vec<Word>,
    evaluator: ObjectEvaluator,
    was_asked: bool,
}

impl World for NoObject {
    fn call(&mut self, word: usize, arguments: &[Value]) -> Eval<Value> {
        let is_about_object = arguments.iter().any(|argument| matches!(argument, Value::Subject));
        match self.words[word].reads {
            Reads::Settings | Reads::Arguments if !is_about_object => {
                self.evaluator.world.call(word, arguments)
            }
            _ => Err(NoValue::need(0)),
        }
    }

    fn subject(&mut self) -> Value {
        self.was_asked = true;
        Value::sequence([])
    }
}

/// Whether some assumption is false under the rules alone, whatever the object.
pub fn rules_out(claim: &Claim, domain: &dyn Domain, settings: &Settings) -> bool {
    let world = NoObject {
        words: domain.words(),
        evaluator: domain.evaluator(&claim.program, settings),
        was_asked: false,
    };
    let mut evaluator = Evaluator::plain(&claim.program, world);
    claim.assumptions.iter().flat_map(Node::conjuncts).any(|assumption| {
        evaluator.change().was_asked = false;
        let is_false =
            matches!((&mut evaluator as &mut Evaluator).truth(assumption), Ok(Truth::False));
        is_false && !evaluator.world.was_asked
    })
}
