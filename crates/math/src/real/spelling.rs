//! A real as `0.367879..0.367880`, rounded outwards. A point is spelled as the number that it is.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use dashu_ratio::RBig;

use super::{Real, magnitude};
use crate::exact::{Number, to_decimal};

/// The powers of ten that a first digit may have in a spelling without an exponent.
const PLAIN: Range<isize> = -12..21;

fn ten_to(exponent: isize) -> RBig {
    RBig::from(10).pow(exponent)
}

/// The power of ten of a positive number's first digit.
fn first_place(size: &RBig) -> isize {
    let mut place = (magnitude(size) * 30_103).div_euclid(100_000) - 1;
    while ten_to(place + 1) <= *size {
        place += 1;
    }
    place
}

impl fmt::Display for Real {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_point() {
            return write!(f, "{}", self.lower);
        }
        let first = first_place(&self.abs().upper.ratio());
        let (exponent, zeros) =
            if PLAIN.contains(&first) { (0, (-first - 1).max(0)) } else { (first, 0) };
        let places = self.digits as isize + zeros;
        let scale = ten_to(places - exponent);
        let [lower, upper] = [&self.lower, &self.upper].map(|end| &*end.ratio() * &scale);
        let [lower, upper] = [lower.floor(), upper.ceil()]
            .map(|units| to_decimal(&(RBig::from(units) / ten_to(places)), places as usize));
        match exponent {
            0 => write!(f, "{lower}..{upper}"),
            _ => write!(f, "{lower}e{exponent}..{upper}e{exponent}"),
        }
    }
}

impl FromStr for Real {
    type Err = String;

    fn from_str(text: &str) -> Result<Real, String> {
        let (lower, upper) = text.split_once("..").unwrap_or((text, text));
        let (lower, upper): (Number, Number) = (lower.parse()?, upper.parse()?);
        if lower > upper {
            return Err(format!("the ends of `{text}` are out of order"));
        }
        Ok(Real::between(lower, upper))
    }
}
