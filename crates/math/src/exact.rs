//! Integers and fractions of any size. Those that fit a machine word need no allocation.

mod enclosure;
mod interval;
mod stand_in;
mod unreduced;
mod whole;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use dashu_base::{BitTest, DivRem, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::limits;
pub use enclosure::Enclosure;
pub use interval::Interval;
pub use stand_in::StandIn;
pub use unreduced::Unreduced;
pub use whole::is_prime;

/// Each value has one form: `Big` never holds an integer that fits `Small`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Number {
    Small(i64),
    Big(Arc<RBig>),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ArithmeticError {
    #[error("division by zero")]
    DivisionByZero,
    #[error("{} is not a whole number", .0.abridged())]
    NotWhole(Number),
    #[error("the result is past the limit of {} bits in a number", limits::grouped(limits::BITS))]
    TooLarge,
    #[error("{0} cannot be negative")]
    Negative(&'static str),
    #[error("this is past the limit of 64 bits in a number that is tested for being prime")]
    TooLargeToTest,
}

type Exact = Result<Number, ArithmeticError>;

impl Number {
    pub const ZERO: Number = Number::Small(0);
    pub const ONE: Number = Number::Small(1);

    /// The denominator must not be zero.
    pub fn fraction(numerator: i64, denominator: u64) -> Number {
        RBig::from_parts(numerator.into(), denominator.into()).into()
    }

    pub fn ratio(&self) -> Cow<'_, RBig> {
        match self {
            Number::Small(value) => Cow::Owned(RBig::from(*value)),
            Number::Big(value) => Cow::Borrowed(value),
        }
    }

    #[inline]
    pub fn whole(&self) -> Result<IBig, ArithmeticError> {
        match self {
            Number::Small(value) => Ok(IBig::from(*value)),
            Number::Big(value) if value.is_int() => Ok(value.numerator().clone()),
            Number::Big(_) => Err(ArithmeticError::NotWhole(self.clone())),
        }
    }

    /// The whole number, or the nearest `i64` to it: right for indices and counts, whose limits are
    /// far smaller.
    #[inline]
    pub fn clamped(&self) -> Result<i64, ArithmeticError> {
        match self {
            Number::Small(value) => Ok(*value),
            Number::Big(_) => Ok(if self.whole()? < IBig::ZERO { i64::MIN } else { i64::MAX }),
        }
    }

    #[inline(always)]
    fn combine(
        &self,
        other: &Number,
        small: fn(i64, i64) -> Option<i64>,
        big: fn(&RBig, &RBig) -> RBig,
    ) -> Exact {
        if let (Number::Small(left), Number::Small(right)) = (self, other)
            && let Some(result) = small(*left, *right)
        {
            return Ok(Number::Small(result));
        }
        self.combine_ratios(other, big)
    }

    #[inline(never)]
    fn combine_ratios(&self, other: &Number, big: fn(&RBig, &RBig) -> RBig) -> Exact {
        within_limit(big(&self.ratio(), &other.ratio()))
    }

    #[inline]
    fn nonzero(&self) -> Result<&Number, ArithmeticError> {
        if *self == Number::ZERO { Err(ArithmeticError::DivisionByZero) } else { Ok(self) }
    }

    #[inline]
    pub fn plus(&self, other: &Number) -> Exact {
        self.combine(other, i64::checked_add, |a, b| a + b)
    }

    #[inline]
    pub fn minus(&self, other: &Number) -> Exact {
        self.combine(other, i64::checked_sub, |a, b| a - b)
    }

    #[inline]
    pub fn times(&self, other: &Number) -> Exact {
        self.combine(other, i64::checked_mul, |a, b| a * b)
    }

    #[inline]
    pub fn over(&self, other: &Number) -> Exact {
        self.combine(other.nonzero()?, |a, b| (a.checked_rem(b)? == 0).then(|| a / b), |a, b| a / b)
    }

    /// Python's `//`, which rounds down.
    #[inline]
    pub fn floor_over(&self, other: &Number) -> Exact {
        self.combine(
            other.nonzero()?,
            |a, b| (b > 0).then(|| a.div_euclid(b)),
            |a, b| (a / b).floor().into(),
        )
    }

    /// Python's `%`, which takes the divisor's sign.
    #[inline]
    pub fn modulo(&self, other: &Number) -> Exact {
        let big = |a: &RBig, b: &RBig| a - b * RBig::from((a / b).floor());
        self.combine(other.nonzero()?, |a, b| (b > 0).then(|| a.rem_euclid(b)), big)
    }

    pub fn power(&self, exponent: &Number) -> Exact {
        let times = exponent.clamped()?;
        if let (Number::Small(base), Ok(times)) = (self, u32::try_from(times))
            && let Some(result) = base.checked_pow(times)
        {
            return Ok(Number::Small(result));
        }
        let base = if times < 0 { Number::ONE.over(self)? } else { self.clone() };
        match base {
            Number::Small(0 | 1) => return Ok(base),
            Number::Small(-1) => {
                return Ok(if exponent.whole()?.bit(0) { base } else { Number::ONE });
            }
            _ => {}
        }
        let base = base.ratio();
        let times = usize::try_from(times.unsigned_abs()).unwrap_or(usize::MAX);
        if (bits(&base) - 1).saturating_mul(times) >= limits::BITS {
            return Err(ArithmeticError::TooLarge);
        }
        within_limit(base.pow(times as _))
    }

    #[inline]
    pub fn negated(&self) -> Number {
        match self {
            Number::Small(value) if *value != i64::MIN => Number::Small(-value),
            _ => Number::from(-self.ratio().into_owned()),
        }
    }

    #[inline]
    pub fn abs(&self) -> Number {
        if *self < Number::ZERO { self.negated() } else { self.clone() }
    }

    pub fn gcd(&self, other: &Number) -> Exact {
        let left = self.whole()?;
        let right = other.whole()?;
        Ok(if left.is_zero() { other.abs() } else { RBig::from(left.gcd(right)).into() })
    }

    pub fn lcm(&self, other: &Number) -> Exact {
        match self.gcd(other)? {
            Number::Small(0) => Ok(Number::ZERO),
            common => Ok(self.over(&common)?.times(other)?.abs()),
        }
    }

    /// The memory that its digits take, in whole words.
    #[inline]
    pub fn stored_bits(&self) -> usize {
        match self {
            Number::Small(_) => 64,
            Number::Big(value) => {
                let words = value.numerator().as_sign_words().1.len()
                    + value.denominator().as_words().len();
                words * dashu_int::Word::BITS as usize
            }
        }
    }

    /// For messages, where a million digits would hide the point.
    pub fn abridged(&self) -> String {
        match bits(&self.ratio()) {
            0..=200 => self.to_string(),
            bits => format!("a number of {} bits", limits::grouped(bits)),
        }
    }
}

fn bits(value: &RBig) -> usize {
    value.numerator().unsigned_abs().bit_len().max(value.denominator().bit_len())
}

fn within_limit(value: RBig) -> Exact {
    let words = value.numerator().as_sign_words().1.len().max(value.denominator().as_words().len());
    if words * 64 > limits::BITS && bits(&value) > limits::BITS {
        Err(ArithmeticError::TooLarge)
    } else {
        Ok(value.into())
    }
}

impl From<RBig> for Number {
    fn from(value: RBig) -> Number {
        match value.is_int().then(|| i64::try_from(value.numerator())) {
            Some(Ok(small)) => Number::Small(small),
            _ => Number::Big(Arc::new(value)),
        }
    }
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Number) -> Ordering {
        match (self, other) {
            (Number::Small(left), Number::Small(right)) => left.cmp(right),
            _ => order_ratios(self, other),
        }
    }
}

#[inline(never)]
fn order_ratios(left: &Number, right: &Number) -> Ordering {
    left.ratio().cmp(&right.ratio())
}

impl PartialOrd for Number {
    #[inline]
    fn partial_cmp(&self, other: &Number) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Number::Small(value) => write!(f, "{value}"),
            Number::Big(value) if value.is_int() => write!(f, "{}", value.numerator()),
            Number::Big(value) => write!(f, "{}/{}", value.numerator(), value.denominator()),
        }
    }
}

/// Reads `-12`, `13/32`, `0.4062` and `1.5e-7`, exactly.
impl FromStr for Number {
    type Err = String;

    fn from_str(text: &str) -> Result<Number, String> {
        let parsed = match text.split_once('/') {
            Some((top, bottom)) => {
                decimal(top.trim()).zip(decimal(bottom.trim())).map(|(a, b)| a?.over(&b?))
            }
            None => decimal(text.trim()),
        };
        parsed
            .ok_or_else(|| format!("`{text}` is not a number"))?
            .map_err(|error| error.to_string())
    }
}

fn decimal(text: &str) -> Option<Exact> {
    let (mantissa, exponent) = match text.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, exponent.parse::<i64>().ok()?),
        None => (text, 0),
    };
    let unsigned = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa);
    let (whole, places) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let digits = format!("{whole}{places}");
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let magnitude = Number::from(RBig::from(UBig::from_str(&digits).ok()?));
    let signed = if mantissa.starts_with('-') { magnitude.negated() } else { magnitude };
    let scale =
        Number::Small(10).power(&Number::Small(exponent.saturating_sub(places.len() as i64)));
    Some(scale.and_then(|scale| signed.times(&scale)))
}

/// How many units of the last of so many decimal places a value is from 0, with halves to even.
pub fn nearest_units(value: &RBig, places: i64) -> UBig {
    let power = |exponent: i64| UBig::from(10u8).pow(exponent.max(0) as usize);
    let divisor = value.denominator() * power(-places);
    let (below, rest) = (value.numerator().unsigned_abs() * power(places)).div_rem(&divisor);
    let twice = rest << 1;
    let is_up = twice > divisor || twice == divisor && below.bit(0);
    below + UBig::from(is_up)
}

/// The value rounded to so many decimal places, halves to even.
pub fn to_decimal(value: &RBig, places: usize) -> String {
    let units = nearest_units(value, places as i64);
    let sign = if *value.numerator() < IBig::ZERO && !units.is_zero() { "-" } else { "" };
    let digits = format!("{:0>width$}", units.to_string(), width = places + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places);
    format!("{sign}{whole}.{fraction}")
}

/// The ways to choose some of at least as many things, or `None` if that is past 2^128.
pub fn binomial(things: u64, chosen: u64) -> Option<u128> {
    let chosen = u128::from(chosen.min(things - chosen));
    let things = u128::from(things);
    // Dividing first keeps the product from overflowing before the result does.
    (1..=chosen).try_fold(1u128, |ways, step| {
        let factor = things - step + 1;
        (ways / step).checked_mul(factor)?.checked_add(ways % step * factor / step)
    })
}

/// The same as a float, for weighing tasks.
pub fn rough_binomial(things: u64, chosen: u64) -> f64 {
    if chosen > things { 0.0 } else { binomial(things, chosen).map_or(1e39, |ways| ways as f64) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number(text: &str) -> Number {
        text.parse().unwrap()
    }

    #[test]
    fn decimals_are_read_exactly() {
        for (text, exact) in
            [("0.1", "1/10"), ("-.5", "-1/2"), ("1.5e-3", "3/2000"), ("6/4", "3/2"), ("2.", "2")]
        {
            assert_eq!(number(text).to_string(), exact);
        }
        for text in ["", ".", "1/0", "1e", "--1", "1_0", "1e99999999", "nan"] {
            assert!(text.parse::<Number>().is_err(), "{text}");
        }
    }

    #[test]
    fn division_rounds_as_in_python() {
        let cases = [("-7", "2", "-4", "1"), ("7", "-2", "-4", "-1"), ("7/2", "2/3", "5", "1/6")];
        for (left, right, quotient, rest) in cases {
            assert_eq!(number(left).floor_over(&number(right)), Ok(number(quotient)));
            assert_eq!(number(left).modulo(&number(right)), Ok(number(rest)));
        }
    }

    #[test]
    fn a_machine_word_overflows_into_a_big_number_and_back() {
        let least = Number::Small(i64::MIN);
        assert_eq!(least.over(&Number::Small(-1)).unwrap().to_string(), "9223372036854775808");
        assert_eq!(least.negated().negated(), least);
        assert_eq!(least.minus(&Number::ONE).unwrap().plus(&Number::ONE), Ok(least));
    }

    #[test]
    fn powers_stop_at_the_limit_and_not_before() {
        assert!(number("2").power(&number("9999999")).is_ok());
        assert_eq!(number("2").power(&number("10000000")), Err(ArithmeticError::TooLarge));
        assert_eq!(number("-1").power(&number("1e30")), Ok(Number::ONE));
        assert_eq!(number("-1").power(&number("-3")), Ok(number("-1")));
        assert_eq!(number("2/3").power(&number("-2")), Ok(number("9/4")));
        assert_eq!(number("0").power(&number("-1")), Err(ArithmeticError::DivisionByZero));
    }

    #[test]
    fn halves_round_to_even() {
        let rounded = |text| to_decimal(&number(text).ratio(), 4);
        assert_eq!(
            [rounded("13/32"), rounded("15/32"), rounded("-1/3")],
            ["0.4062", "0.4688", "-0.3333"]
        );
    }
}
