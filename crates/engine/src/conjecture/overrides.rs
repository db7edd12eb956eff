//! What the command line changes in a file's bounds and rules.

use std::collections::BTreeMap;
use std::str::FromStr;

use gainsay_domain::{Domain, Form, Rule, Settings, registry};
use gainsay_language::suggestion;
use gainsay_math::text::excerpt;
use itertools::Itertools;
use toml::de::DeValue;

#[derive(Default)]
pub struct Overrides {
    pub profile: Option<String>,
    pub settings: Vec<Setting>,
}

/// `--set KEY=VALUE`.
#[derive(Clone, Debug)]
pub struct Setting {
    pub key: String,
    value: String,
}

impl FromStr for Setting {
    type Err = String;

    fn from_str(text: &str) -> Result<Setting, String> {
        let (key, value) = text.split_once('=').ok_or("write KEY=VALUE, such as horizon=500")?;
        // Spaces may be part of a text, unless they stand on both sides of the `=`.
        let value = if key.ends_with(' ') { value.trim() } else { value };
        Ok(Setting { key: key.trim().into(), value: value.into() })
    }
}

impl Setting {
    /// Refuses a key that neither these domains nor the built-in ones have.
    pub fn refuse_unknown_key(&self, domains: &[&dyn Domain]) -> anyhow::Result<()> {
        let key = self.key.as_str();
        let own = domains.iter().flat_map(|domain| domain.spec().keys()).unique().collect_vec();
        if own.contains(&key) || registry::those_where(|domain| self.fits(domain)).is_some() {
            return Ok(());
        }
        let help = suggestion(key, own.iter().copied())
            .unwrap_or(format!("the keys are {}", own.join(", ")));
        anyhow::bail!("--set: no bound or rule is named `{}`; {help}", excerpt(key))
    }

    pub fn fits(&self, domain: &dyn Domain) -> bool {
        domain.spec().keys().any(|key| key == self.key)
    }

    /// The values to sweep over, if it lists several of a rule as a file does: `take=[[2,3],[3,4]]`.
    pub fn alternatives(&self, rule: &Rule) -> Option<Result<Vec<String>, String>> {
        rule.spell(&self.value).err()?;
        let list = DeValue::parse(&self.value).ok()?;
        let items = list.get_ref().as_array()?;
        let is_one_of_many =
            matches!(rule.form, Form::Single(_)) || items.first()?.get_ref().is_array();
        let values = items.iter().map(|item| rule.read(item));
        is_one_of_many.then(|| values.map(|value| value.map_err(|wrong| wrong.message)).collect())
    }

    /// Applies it, if the domain has its key. The rules must be settled afterwards.
    pub fn apply(&self, domain: &dyn Domain, settings: &mut Settings) -> Result<(), String> {
        let Setting { key, value } = self;
        let refusal = |cause| format!("--set {key}={}: {cause}", excerpt(value));
        if let Some(bound) = domain.spec().bound(key) {
            settings.bounds.insert(bound.name, bound.read(value).map_err(refusal)?);
        } else if let Some(rule) = domain.spec().rule(key) {
            rule.set(&mut settings.rules, value).map_err(refusal)?;
        }
        Ok(())
    }
}

pub fn as_settings(
    bounds: &BTreeMap<String, u64>,
    rules: &BTreeMap<String, String>,
) -> Vec<Setting> {
    let bounds = bounds.iter().map(|(key, value)| (key.clone(), value.to_string()));
    bounds.chain(rules.clone()).map(|(key, value)| Setting { key, value }).collect()
}

/// The settings that results state.
pub fn stored_settings(
    domain: &dyn Domain,
    bounds: &BTreeMap<String, u64>,
    rules: &BTreeMap<String, String>,
) -> Result<Settings, String> {
    let mut settings = Settings::default();
    for setting in as_settings(bounds, rules) {
        setting.apply(domain, &mut settings)?;
    }
    domain.settle(&mut settings.rules)?;
    Ok(settings)
}
