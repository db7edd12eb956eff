//! The one spelling of each game.

use std::fmt::{self, Debug, Display, Formatter};

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::{Closed, Game, Shape};
use crate::exact::Number;
use crate::limits;

impl Display for Game {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match &self.0.shape {
            Shape::Closed(closed) => closed.fmt(f),
            // A spelling can double with each level. The digest still tells games apart.
            Shape::Braced(_) if self.0.parts > limits::GAME_PARTS_SPELLED => {
                f.write_str("{too long to spell: ")?;
                let digest = digest(self, &mut FxHashMap::default());
                digest[..16].iter().try_for_each(|byte| write!(f, "{byte:02x}"))?;
                f.write_str("}")
            }
            Shape::Braced(options) => {
                for (opening, options) in ["{", "|"].into_iter().zip(options) {
                    for (place, option) in options.iter().enumerate() {
                        f.write_str(if place == 0 { opening } else { "," })?;
                        Display::fmt(option, f)?;
                    }
                }
                f.write_str("}")
            }
        }
    }
}

impl Debug for Game {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl Display for Closed {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if self.number != Number::ZERO || self.as_number().is_some() {
            write!(f, "{}", self.number)?;
        }
        let arrow = if self.ups > 0 { '^' } else { 'v' };
        for (sign, count) in [(arrow, self.ups.unsigned_abs()), ('*', self.star)] {
            match count {
                0 => {}
                1 => write!(f, "{sign}")?,
                _ => write!(f, "{sign}{count}")?,
            }
        }
        Ok(())
    }
}

fn digest(game: &Game, known: &mut FxHashMap<u32, [u8; 32]>) -> [u8; 32] {
    if let Some(digest) = known.get(&game.place()) {
        return *digest;
    }
    let mut hasher = Sha256::new();
    match &game.0.shape {
        Shape::Closed(closed) => hasher.update(closed.to_string()),
        Shape::Braced(options) => {
            for side in options {
                hasher.update(format!("|{}:", side.len()));
                for option in side.iter() {
                    hasher.update(digest(option, known));
                }
            }
        }
    }
    let digest = hasher.finalize().into();
    known.insert(game.place(), digest);
    digest
}
