//! From a conjecture file to its results, for any game. It names none: the program hands them in
//! through `gainsay_domain::registry`.
//!
//! A [`conjecture`] is loaded and checked. A [`sweep`] judges its objects on every core, and what
//! it has shown so far are its [`findings`]. A [`run`] watches sweeps, stops them, and saves them in
//! the [`store`], from which [`output`] shows them and [`verify`] rechecks them. [`table`] lists
//! values in place of verdicts, [`plot`] draws them, and [`guess`] proposes conjectures from them.
//! [`prove`] takes one that holds to every size, and [`hunt`] looks there for a counterexample.
//!
//! ```no_run
//! use gainsay_engine::conjecture::{self, Overrides};
//! use gainsay_engine::run::{Cancel, Runner};
//! use gainsay_engine::sweep::Plan;
//!
//! let file = conjecture::load("hunch.toml".as_ref(), &Overrides::default(), Default::default())?;
//! let runner = Runner { threads: 2, cancel: Cancel::default() };
//! let plan = Plan::keeping(10);
//! for sweep in runner.in_memory(&file.conjectures, plan, &mut |_| {})?.sweeps {
//!     println!("{}", sweep.findings.verdict());
//! }
//! # anyhow::Ok(())
//! ```
//!
//! That needs a game. The way in which results are kept safe does not:
//!
//! ```
//! use gainsay_engine::durable;
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("summary.csv");
//! durable::write(path.clone(), durable::text("holds"))?;
//!
//! // A write that fails half way leaves the old file whole.
//! let half: durable::Contents = Box::new(|out| {
//!     out.write_all(b"refu")?;
//!     Err(std::io::ErrorKind::StorageFull.into())
//! });
//! assert!(durable::write(path.clone(), half).is_err());
//! assert_eq!(std::fs::read_to_string(path)?, "holds");
//! # anyhow::Ok(())
//! ```

pub mod background;
pub mod conjecture;
pub mod durable;
pub mod findings;
pub mod guess;
pub mod hunt;
pub mod output;
pub mod plot;
pub mod prove;
pub mod run;
pub mod store;
pub mod sweep;
pub mod table;
pub mod vacuity;
pub mod verify;
