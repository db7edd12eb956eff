//! What is wrong with the text of an expression.

use crate::Span;

/// A mistake in an expression, found before anything runs.
#[derive(Clone, Debug)]
pub struct Mistake {
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
    /// The name that means nothing here, so that the caller can say where it does.
    pub(crate) unknown_name: Option<Box<str>>,
}

impl Mistake {
    pub(crate) fn new(span: Span, message: impl Into<String>) -> Mistake {
        Mistake { span, message: message.into(), help: None, unknown_name: None }
    }

    pub(crate) fn unknown_name(span: Span, name: &str) -> Mistake {
        let mistake = Mistake::new(span, format!("unknown name `{name}`"));
        Mistake { unknown_name: Some(name.into()), ..mistake }
    }

    pub fn is_unknown_name(&self, name: &str) -> bool {
        self.unknown_name.as_deref() == Some(name)
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Mistake {
        Mistake { help: Some(help.into()), ..self }
    }
}

/// "did you mean `x`?" for the known name nearest to a wrong one, if any is near.
pub fn suggestion<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let wrong: String = wrong.to_lowercase().chars().take(100).collect();
    let distance = |name: &'a str| (strsim::osa_distance(&wrong, &name.to_lowercase()), name);
    let (distance, name) = known.into_iter().map(distance).min()?;
    (distance <= wrong.len().div_ceil(3) && distance < name.len())
        .then(|| format!("did you mean `{name}`?"))
}
