//! An object on the command line, with the settings to read it under.

use anyhow::Result;
use gainsay_engine::conjecture::{Example, Setting};

#[derive(clap::Args)]
#[group(id = "chosen")]
pub struct Args {
    /// A dice set such as "{(1,2),(2,3)}", or a row such as "[2,3,1]"
    #[arg(allow_hyphen_values = true)]
    pub object: String,
    /// Set a bound or a rule, such as horizon=500, take=2,3, play=misere or code=0.77
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub settings: Vec<Setting>,
    /// The game, such as heap, toppling or a game file [default: as the object and the rules suggest]
    #[arg(long)]
    domain: Option<String>,
}

impl Args {
    pub fn example(&self) -> Result<Example> {
        Example::new(&self.object, self.domain.as_deref(), &self.settings)
    }
}
