//! Pictures of the smallest counterexamples.

use gainsay_domain::picture::canvas::abridged;
use itertools::Itertools;

use crate::conjecture::stored_settings;
use crate::store::record::RunRecord;

#[derive(Default)]
pub struct Gallery {
    pub figures: Vec<Figure>,
    pub is_wide: bool,
}

pub struct Figure {
    pub svg: String,
    pub object: String,
    /// The witness, or else the rules that tell this sweep from the others of its file.
    pub remark: String,
}

impl Gallery {
    /// Takes counterexamples as their sweep, object and witness, and draws as many as have room.
    pub fn draw<'a>(found: impl Iterator<Item = (&'a RunRecord, &'a str, &'a str)>) -> Gallery {
        let mut found = found.peekable();
        let domain = found.peek().and_then(|(record, ..)| record.domain());
        let is_wide = domain.is_some_and(|domain| domain.spec().has_wide_pictures);
        let room = if is_wide { 2 } else { 6 };
        Gallery { figures: found.take(room).filter_map(figure).collect(), is_wide }
    }
}

fn figure((record, object, witness): (&RunRecord, &str, &str)) -> Option<Figure> {
    let domain = record.domain()?;
    let settings = stored_settings(&*domain, &record.bounds, &record.rules).ok()?;
    let bindings = witness.split("; ").filter_map(|binding| binding.split_once('=')).collect_vec();
    let svg = domain.picture(&settings, object, Some(&bindings))?;
    let remark = if witness.is_empty() && record.one_of_many_rules {
        &record.summary.rules
    } else {
        witness
    };
    Some(Figure { svg, object: abridged(object, 56), remark: abridged(remark, 120) })
}
