//! A file's tables of bounds and rules.

use gainsay_domain::input::document::{self, Complaint, Item, Place, Text};
use gainsay_domain::{Bound, Domain, Form, Rule};
use gainsay_math::limits;
use itertools::Itertools;
use toml::de::DeValue;

use super::file::unknown_key;

/// Each with its value and its place, in the order of the file.
pub type Bounds = Vec<(&'static str, u32, Place)>;

pub fn bounds(domain: &dyn Domain, entries: Vec<(Text, &Item)>) -> Result<Bounds, Complaint> {
    let known = domain.spec().bounds.iter().map(|bound| bound.name).collect_vec();
    let read = |(key, item): (Text, &Item)| {
        let bound = domain.spec().bound(&key.value);
        let bound = bound.ok_or_else(|| unknown_key(&key, "bounds", &known))?;
        let value = bound
            .accept(document::integer(item, bound.name)?)
            .map_err(|cause| Complaint::at(item.span(), cause))?;
        Ok((bound.name, value, key.place.start..item.span().end))
    };
    entries.into_iter().map(read).collect()
}

/// What a file says of one rule.
pub struct RuleValues {
    pub rule: Rule,
    pub values: Values,
    pub is_sweep: bool,
    pub place: Place,
}

pub enum Values {
    /// Spelled as for `--set`.
    Written(Vec<String>),
    Each(Text),
}

pub fn rules(
    domain: &dyn Domain,
    entries: Vec<(Text, &Item)>,
    text: &str,
) -> Result<Vec<RuleValues>, Complaint> {
    let spec = domain.spec();
    let read = |(key, item): (Text, &Item)| {
        let known = spec.rules.iter().map(|rule| &*rule.name).collect_vec();
        let rule = spec.rule(&key.value).ok_or_else(|| unknown_key(&key, "rules", &known))?.clone();
        let place = item.span();
        if let Some(each) = each(item, text)? {
            return Ok(RuleValues { rule, values: Values::Each(each), is_sweep: true, place });
        }
        let one = |item: &Item| rule.read(item);
        let (values, is_sweep): (Vec<String>, bool) = match (rule.form, item.get_ref()) {
            (_, DeValue::Table(table)) => (subsets(&rule, item, table)?, true),
            (Form::Numbers(_), DeValue::Array(items))
                if !items.iter().any(|item| item.get_ref().is_array()) =>
            {
                (vec![one(item)?], false)
            }
            (_, DeValue::Array(items)) => (items.iter().map(one).try_collect()?, true),
            _ => (vec![one(item)?], false),
        };
        admit_count(values.len(), &place)?;
        Ok(RuleValues { rule, values: Values::Written(values), is_sweep, place })
    };
    entries.into_iter().map(read).collect()
}

/// The expression in `{ each = "..." }`, if the item is such a table.
pub fn each(item: &Item, text: &str) -> Result<Option<Text>, Complaint> {
    let Some(table) = item.get_ref().as_table() else { return Ok(None) };
    let Some(each) = table.get("each") else { return Ok(None) };
    if table.len() > 1 {
        return Err(Complaint::at(item.span(), "`each` goes with no other key"));
    }
    Text::of(each, "the expression of `each`", text).map(Some)
}

pub fn admit_count<'a>(
    rulesets: usize,
    place: impl Into<Option<&'a Place>>,
) -> Result<(), Complaint> {
    let message = match rulesets {
        0 => "this list of rules is empty".into(),
        1..=limits::RULESETS => return Ok(()),
        _ => format!("this is past the limit of {} rulesets", limits::grouped(limits::RULESETS)),
    };
    Err(Complaint::at(place.into().cloned(), message))
}

fn subsets(rule: &Rule, item: &Item, table: &toml::de::DeTable) -> Result<Vec<String>, Complaint> {
    let takes_numbers = matches!(rule.form, Form::Numbers(_));
    let largest = table.get("subsets_of").filter(|_| takes_numbers && table.len() == 1);
    let largest = largest.ok_or_else(|| {
        let or_subsets = if takes_numbers { "{ subsets_of = 6 } or " } else { "" };
        Complaint::at(item.span(), format!("unknown way to sweep `{}`", rule.name))
            .help(format!("write {} = {or_subsets}{{ each = \"EXPRESSION\" }}", rule.name))
    })?;
    let bound = Bound::sweep("subsets_of", 1, (limits::RULESETS + 1).ilog2(), None, "");
    let amounts = bound
        .accept(document::integer(largest, bound.name)?)
        .map_err(|cause| Complaint::at(largest.span(), cause))?;
    Ok((1..=amounts).powerset().skip(1).map(|amounts| amounts.iter().join(",")).collect())
}
