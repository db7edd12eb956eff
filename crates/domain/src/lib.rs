//! What the engine asks of a game, and what games share. Neither side imports the other.
//!
//! A game is a [`Domain`]: it reads objects, and has bounds, rules and words. Its [`Space`] cuts all
//! the objects within the bounds into tasks. A [`worker::Worker`] judges those of one task by a
//! [`claim::Claim`], and counts them in a [`Sink`].
//!
//! ```
//! use gainsay_domain::impartial::take::TAKE;
//! use gainsay_domain::{Bound, Settings, pairs};
//!
//! const MAX_HEAP: Bound = Bound::sweep("max_heap", 1, 100, None, "The largest heap.");
//! assert!(MAX_HEAP.read("101").is_err());
//!
//! let mut settings = Settings::default();
//! TAKE.set(&mut settings.rules, "3, 2").unwrap();
//! assert_eq!(pairs(&settings.rules), "take=2,3");
//! ```

pub mod batch;
pub mod certificate;
pub mod claim;
mod column;
mod domain;
mod generated;
pub mod impartial;
pub mod input;
mod listed;
mod lock;
pub mod mona;
pub mod options;
pub mod picture;
pub mod plain;
pub mod proof;
pub mod registry;
mod rules;
mod settings;
pub mod sheet;
mod sink;
pub mod smt;
mod space;
pub mod spreadsheet;
pub mod terminal;
pub mod totals;
pub mod worker;

pub use column::ColumnKind;
use domain::FORESIGHT;
pub use domain::{
    ClosedForm, Clue, Domain, Drawer, GameText, Object, ObjectEvaluator, ObjectWorld, Spec, Witness,
};
pub use generated::{GeneratedSpace, Generator};
pub use listed::{Listed, ListedObject, ListedSpace};
pub use lock::locked;
pub use rules::{Form, PLAY, Rule, Rules, spell_play};
pub use settings::{Bound, InvalidSettings, Method, Scope, Settings, pairs};
pub use sink::{Cutoffs, Sink};
pub use space::{Item, Space, Visit};
pub use worker::{AnyWorker, Effort, Sample, StoredTask, sampling};
