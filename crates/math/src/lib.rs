//! The mathematics that every layer shares, with its faults and limits: `exact` numbers, the
//! `real`, canonical forms of `partizan` games, the genus, sums and quotients of `misere` play, and
//! the `graph`. It knows no particular game, and nothing of the claim language.
//!
//! ```
//! use gainsay_math::partizan::Game;
//!
//! let star = Game::new(vec![Game::zero()], vec![Game::zero()]).unwrap();
//! assert_eq!(star.outcome().unwrap(), 'N');
//! assert_eq!(star.plus(&star).unwrap().outcome().unwrap(), 'P');
//! ```

pub mod exact;
pub mod fault;
pub mod graph;
pub mod limits;
pub mod logic;
pub mod misere;
pub mod order;
pub mod partizan;
pub mod real;
pub mod text;
pub mod work;
