//! A domain or a file on the command line, with the settings and conditions to read it under.

use anyhow::Result;
use gainsay_engine::conjecture::{Loaded, Overrides, Question, Setting};

use super::inputs::remark_on;
use super::warn;
use crate::api::require_solver;

#[derive(clap::Args)]
#[group(id = "question")]
pub struct Args {
    /// A domain such as endnim, a game file, or a conjecture file
    source: String,
    /// Set a bound or a rule, such as max_boxes=12, take=2,3 or play=misere
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<Setting>,
    /// Use the file's bounds under [profile.NAME]
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Keep only the objects of which this is true; it may be repeated
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    conditions: Vec<String>,
}

impl Args {
    /// It has no columns yet.
    pub fn question(self) -> Question {
        Question {
            source: self.source,
            overrides: Overrides { profile: self.profile, settings: self.settings },
            conditions: self.conditions,
            ..Question::default()
        }
    }
}

/// Loads a question, and gives its warnings.
pub fn load(question: &Question) -> Result<Loaded> {
    let loaded = question.load()?;
    let source = &question.source;
    if let Some(profile) = question.overrides.profile.as_ref().filter(|_| !loaded.has_profile) {
        warn(&format!("{source} has no [profile.{profile}], so it keeps its own bounds"));
    }
    remark_on(&loaded, source);
    require_solver(std::slice::from_ref(&loaded))?;
    Ok(loaded)
}
