//! One run as its folder remembers it: all that was asked, and how far each ruleset has come.
//!
//! Its file is JSON lines: the run, and then each of its rulesets.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anyhow::{Context, Result, ensure};
use gainsay_domain::Rules;
use gainsay_math::order::Order;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::record::RunRecord;
use super::results::Reach;
use crate::conjecture::{Conjecture, Stored};
use crate::durable::digest;
use crate::findings::Verdict;
use crate::sweep::Plan;

pub const FORMAT: u32 = 1;

/// The header and rows of listed objects.
pub type ListedRows = Vec<Vec<String>>;

/// What the rulesets of a run have in common. The fields are as in `run.json`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Inquiry {
    pub conjecture: String,
    pub domain: String,
    pub claim: String,
    text: String,
    game: Option<String>,
    /// A digest. The table has a file of its own, which runs share.
    pub listed: Option<String>,
    pub bounds: BTreeMap<String, u64>,
    pub one_of_many_rules: bool,
    pub keep: usize,
    pub first: bool,
    pub shard: Option<String>,
}

pub fn digest_of(value: &impl Serialize) -> String {
    digest(serde_json::to_vec(value).expect("its keys are text"))[..32].into()
}

impl Inquiry {
    pub fn asked(conjecture: &Conjecture, plan: Plan, listed: Option<&ListedRows>) -> Inquiry {
        Inquiry {
            conjecture: conjecture.statement.name.clone(),
            domain: conjecture.domain.spec().name.clone(),
            claim: conjecture.statement.claim.clone(),
            text: conjecture.statement.text.clone(),
            game: conjecture.domain.text().map(|game| game.whole.clone()),
            listed: listed.map(digest_of),
            bounds: conjecture.bounds(),
            one_of_many_rules: conjecture.is_one_of_many,
            keep: plan.keep,
            first: plan.first,
            shard: plan.shard.map(|shard| shard.to_string()),
        }
    }

    pub fn answered(record: &RunRecord) -> Inquiry {
        Inquiry {
            conjecture: record.summary.conjecture.clone(),
            domain: record.summary.domain.clone(),
            claim: record.claim.clone(),
            text: record.text.clone(),
            game: record.game.clone(),
            listed: record.listed.as_ref().map(digest_of),
            bounds: record.bounds.clone(),
            one_of_many_rules: record.one_of_many_rules,
            keep: record.keep,
            first: record.first,
            shard: record.shard.clone(),
        }
    }

    pub fn plan(&self) -> Result<Plan> {
        let shard = self.shard.as_deref().map(str::parse).transpose();
        let shard = shard.map_err(anyhow::Error::msg)?;
        Ok(Plan { first: self.first, shard, ..Plan::keeping(self.keep) })
    }

    pub fn stored<'a>(&'a self, rules: &'a Rules, listed: Option<&'a ListedRows>) -> Stored<'a> {
        Stored {
            name: &self.conjecture,
            text: &self.text,
            domain: &self.domain,
            game: self.game.as_deref(),
            bounds: &self.bounds,
            rules,
            listed: listed.map(Vec::as_slice),
            is_one_of_many: self.one_of_many_rules,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct KeptRun {
    format: u32,
    /// It stands for the question and the rulesets, so a repeat has the same one.
    pub id: String,
    /// When it was last begun, in UTC. Later dates sort after earlier ones.
    pub date: String,
    /// Unknown if it was run before runs were kept.
    pub command: Option<String>,
    /// As for `--method`, which decides how a shard is cut.
    pub method: Option<String>,
    pub question: Inquiry,
    /// Each with the furthest that its results have come.
    #[serde(skip)]
    pub rulesets: BTreeMap<Rules, Option<Reach>>,
}

impl KeptRun {
    pub fn new(question: Inquiry, rulesets: impl IntoIterator<Item = Rules>) -> KeptRun {
        let rulesets = rulesets.into_iter().map(|rules| (rules, None)).into_map();
        let (id, date) = Default::default();
        let run =
            KeptRun { format: FORMAT, id, date, command: None, method: None, question, rulesets };
        KeptRun { id: run.due_id(), ..run }
    }

    fn due_id(&self) -> String {
        digest_of(&(&self.question, self.rulesets.keys().collect_vec()))[..12].into()
    }

    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "{}", serde_json::to_string(self)?)?;
        self.rulesets.iter().try_for_each(|each| writeln!(out, "{}", serde_json::to_string(&each)?))
    }

    pub fn decode(text: &str) -> Result<KeptRun> {
        let mut lines = text.lines();
        let mut run: KeptRun = serde_json::from_str(lines.next().context("it is empty")?)?;
        run.rulesets = lines.map(serde_json::from_str).process_results(|all| all.into_map())?;
        ensure!(run.format <= FORMAT && run.id == run.due_id(), "it does not match its id");
        Ok(run)
    }

    /// Takes in results of a ruleset, unless it has had better ones. Says whether it did.
    pub fn advance(&mut self, rules: &Rules, reach: &Reach) -> bool {
        let Some(known) = self.rulesets.get_mut(rules) else { return false };
        let is_better = known.as_ref().is_none_or(|known| {
            !known.finished && (reach.finished || reach.objects > known.objects)
        });
        if is_better {
            *known = Some(reach.clone());
        }
        is_better
    }

    pub fn total(&self, count: fn(&Reach) -> u128) -> u128 {
        self.rulesets.values().flatten().map(count).fold(0, u128::saturating_add)
    }

    pub fn is_finished(&self) -> bool {
        self.rulesets.values().all(|reach| reach.as_ref().is_some_and(|reach| reach.finished))
    }

    pub fn complete_through(&self) -> Option<u32> {
        self.rulesets.values().map(|reach| reach.as_ref()?.complete_through).min()?
    }

    /// That of its rulesets which takes precedence.
    pub fn verdict(&self) -> Verdict {
        use Verdict::*;
        let verdict = |reach: &Option<Reach>| {
            let spelled = &reach.as_ref()?.verdict;
            let mut all = [Error, Refuted, Vacuous, Undecided, Holds].into_iter();
            all.find(|verdict| verdict.to_string() == *spelled)
        };
        let verdicts = self.rulesets.values().map(|reach| verdict(reach).unwrap_or(Incomplete));
        verdicts.min().unwrap_or(Incomplete)
    }

    pub fn went_further_than(&self, other: &KeptRun) -> bool {
        // Such as `horizon`, which changes no count of objects.
        let is_higher = |(name, own): (&String, &u64)| {
            !name.starts_with("min_") && other.question.bounds.get(name).is_some_and(|it| it < own)
        };
        let objects = |run: &KeptRun| run.total(|reach| reach.objects);
        let begun = |run: &KeptRun| run.rulesets.values().flatten().count();
        let sizes = self.complete_through().zip(other.complete_through());
        objects(self) > objects(other)
            || begun(self) > begun(other)
            || sizes.is_some_and(|(own, others)| own > others)
            || self.is_finished() && self.question.bounds.iter().any(is_higher)
    }
}
