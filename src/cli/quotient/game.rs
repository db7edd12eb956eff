//! Finds the game that the command line names.

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use gainsay_domain::impartial::take::{self, TAKE};
use gainsay_domain::{Domain, Rules, Settings, registry};
use gainsay_engine::conjecture::{Setting, domain_named, names_a_file};
use gainsay_math::misere::quotient::AtomSource;
use itertools::Itertools;

const HELP: &str = "use endnim, nim, an octal code such as 0.77 (Kayles), or a game file";

pub struct Game {
    pub name: String,
    pub take: Option<Vec<u32>>,
    /// Those that `--set` gave.
    pub rules: Rules,
    pub atoms: Box<dyn AtomSource>,
}

impl Game {
    pub fn parse(name: &str, changes: &[Setting]) -> Result<Game> {
        let name = if names_a_file(name) { name.into() } else { name.trim().to_lowercase() };
        let (domain, rules) = find(&name)?;
        let is_built_in = domain.text().is_none();
        let known = domain.spec().rules.iter().map(|rule| &*rule.name);
        let known = known.filter(|rule| !is_built_in || *rule == TAKE.name).collect_vec();
        let mut settings = Settings::default();
        for change in changes {
            let key = change.key.as_str();
            let times = changes.iter().filter(|other| other.key == key).count();
            ensure!(times == 1, "--set {key} is given {times} times");
            let rules = match known[..] {
                [] => "this game has no rules to set".into(),
                [only] => format!("`{only}` is the only rule here"),
                _ => format!("the rules here are {}", known.join(", ")),
            };
            ensure!(known.contains(&key), "--set {key}: {rules}; --max sets the size");
            change.apply(&*domain, &mut settings).map_err(anyhow::Error::msg)?;
        }
        let take = take::of(&settings).listed().filter(|_| is_built_in).map(<[u32]>::to_vec);
        let set = settings.rules.clone();
        settings.rules.extend(rules);
        let atoms = domain.atoms(&settings).map_err(anyhow::Error::msg)?;
        Ok(Game { name, take, rules: set, atoms })
    }
}

/// The domain, with the rules that the name stands for.
fn find(name: &str) -> Result<(Arc<dyn Domain>, Rules)> {
    if names_a_file(name) {
        return Ok((domain_named(name)?, Rules::new()));
    }
    match registry::all().iter().find_map(|domain| Some((domain, domain.ruleset_named(name)?))) {
        Some((domain, rules)) => Ok((domain.clone(), rules.map_err(anyhow::Error::msg)?)),
        None => {
            let shipped = registry::named(name).ok().filter(|domain| domain.text().is_some());
            Ok((shipped.ok_or_else(|| anyhow!("unknown game `{name}`: {HELP}"))?, Rules::new()))
        }
    }
}
