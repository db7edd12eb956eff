//! What a file and the command line together make of the bounds and rules.

use std::collections::BTreeMap;

use gainsay_domain::input::document::Complaint;
use gainsay_domain::{InvalidSettings, Rules, Settings};
use gainsay_language::Given;
use gainsay_math::order::Order;
use itertools::Itertools;

use super::file::File;
use super::generators;
use super::overrides::Overrides;
use super::settings::{Bounds, Values, admit_count};

/// The bounds and the rulesets of one run of a file.
pub struct Choice {
    pub bounds: BTreeMap<&'static str, u32>,
    pub rulesets: Vec<Rules>,
    pub is_sweep: bool,
    /// Where the file gives the bounds that were not replaced by `--set`.
    written: Bounds,
}

impl Choice {
    pub fn of(bounds: BTreeMap<&'static str, u32>, rulesets: Vec<Rules>, is_sweep: bool) -> Choice {
        Choice { bounds, rulesets, is_sweep, written: Vec::new() }
    }

    pub fn complain(
        &self,
        file: &File,
        InvalidSettings { keys, message, lack }: InvalidSettings,
    ) -> Complaint {
        let place_of = |key: &&str| self.written.iter().rfind(|it| it.0 == *key).map(|it| &it.2);
        let was_set =
            keys.iter().find(|key| self.bounds.contains_key(*key) && place_of(key).is_none());
        let place = keys.iter().find_map(place_of).or(file.bounds_place.as_ref());
        if let Some(lack) = lack.filter(|_| file.is_question) {
            let help = format!("add --set {}=N", file.domain.spec().size_bound);
            return Complaint::at(place.cloned(), format!("this needs {lack}")).help(help);
        }
        Complaint {
            help: was_set.map(|key| format!("{key} comes from --set")),
            ..Complaint::at(place.cloned(), message)
        }
    }
}

pub fn choose(file: &File, columns: &[Given], overrides: &Overrides) -> Result<Choice, Complaint> {
    let is_set = |key: &str| overrides.settings.iter().any(|setting| setting.key == key);
    let mut written = file.bounds.clone();
    written.extend(file.profile(overrides.profile.as_deref()).cloned().unwrap_or_default());
    written.retain(|(name, ..)| !is_set(name));
    let bounds = written.iter().map(|&(name, value, _)| (name, value)).into_map();
    let mut settings = Settings { bounds, ..Settings::default() };
    // Each rule with its values, and where the file gives them.
    let mut varied = Vec::new();
    for setting in &overrides.settings {
        let rule = file.domain.spec().rule(&setting.key);
        let refusal = |cause| Complaint::at(None, format!("--set {}: {cause}", setting.key));
        match rule.and_then(|rule| Some((rule, setting.alternatives(rule)?))) {
            Some((rule, values)) => varied.push((rule, values.map_err(refusal)?, None)),
            None => setting
                .apply(&*file.domain, &mut settings)
                .map_err(|cause| Complaint::at(None, cause))?,
        }
    }
    let mut is_sweep = !varied.is_empty();
    for written in file.rules.iter().filter(|written| !is_set(&written.rule.name)) {
        let values = match &written.values {
            Values::Written(values) => values.clone(),
            Values::Each(each) => generators::rule_values(file, columns, &written.rule, each)?,
        };
        varied.push((&written.rule, values, Some(written.place.clone())));
        is_sweep |= written.is_sweep;
    }
    let mut rulesets = vec![settings.rules];
    for (rule, values, place) in varied {
        admit_count(rulesets.len() * values.len(), &place)?;
        let with = |(rules, value): (&Rules, &String)| {
            let mut rules = rules.clone();
            rule.set(&mut rules, value).map(|()| rules)
        };
        let varied: Result<Vec<Rules>, String> =
            rulesets.iter().cartesian_product(&values).map(with).collect();
        rulesets =
            varied.map_err(|cause| Complaint::at(place, cause))?.into_iter().unique().collect();
    }
    for rules in &mut rulesets {
        file.domain.settle(rules).map_err(|cause| clash(file, overrides, cause))?;
    }
    let rulesets = rulesets.into_iter().unique().collect();
    Ok(Choice { bounds: settings.bounds, rulesets, is_sweep, written })
}

/// Points at the rules that a refusal names.
fn clash(file: &File, overrides: &Overrides, cause: String) -> Complaint {
    let set = overrides.settings.iter().map(|setting| setting.key.as_str());
    let set = set.filter(|key| cause.contains(key)).collect_vec();
    let is_at_fault = |name: &str| cause.contains(name) && !set.contains(&name);
    match file.rules.iter().rfind(|written| is_at_fault(&written.rule.name)) {
        Some(written) => Complaint {
            help: set.first().map(|key| format!("{key} comes from --set")),
            ..Complaint::at(written.place.clone(), cause)
        },
        None => Complaint::at(None, format!("--set: {cause}")),
    }
}
