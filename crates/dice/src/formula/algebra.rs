//! Polynomials over the integers, and linear dependence.

use dashu_base::{BitTest, DivRem, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};

/// The first linear relation among vectors of one length: a weight for each vector up to the first
/// that depends on those before it. Bareiss's elimination, in which every division is exact.
pub fn first_relation(vectors: &mut dyn Iterator<Item = Vec<IBig>>) -> Option<Vec<IBig>> {
    let mut pivots: Vec<(usize, Vec<IBig>)> = Vec::new();
    for mut row in vectors {
        // After its own entries, a row says how it is made of the vectors.
        let length = row.len();
        row.resize(length + pivots.len(), IBig::ZERO);
        row.push(IBig::ONE);
        let mut divisor = &IBig::ONE;
        for (column, pivot) in &pivots {
            let factor = row[*column].clone();
            for (place, entry) in row.iter_mut().enumerate() {
                let taken = pivot.get(place).map_or(IBig::ZERO, |other| other * &factor);
                *entry = (&*entry * &pivot[*column] - taken) / divisor;
            }
            divisor = &pivot[*column];
        }
        match row[..length].iter().position(|entry| !entry.is_zero()) {
            Some(column) => pivots.push((column, row)),
            None => return Some(row.split_off(length)),
        }
    }
    None
}

/// The greatest common divisor, which is 0 if all are.
pub fn content<'a>(numbers: impl IntoIterator<Item = &'a IBig>) -> IBig {
    let nonzero = numbers.into_iter().filter(|number| !number.is_zero());
    nonzero.fold(IBig::ZERO, |common, number| (&common).gcd(number).into())
}

/// Coefficients, constant first. The last is not zero.
#[derive(Clone, Debug, PartialEq)]
pub struct Polynomial(Vec<IBig>);

impl FromIterator<IBig> for Polynomial {
    fn from_iter<I: IntoIterator<Item = IBig>>(coefficients: I) -> Polynomial {
        let mut coefficients = Vec::from_iter(coefficients);
        while coefficients.pop_if(|last| last.is_zero()).is_some() {}
        Polynomial(coefficients)
    }
}

impl Polynomial {
    /// z^`degree` − `constant`, for a degree of at least 1.
    pub fn binomial(degree: usize, constant: IBig) -> Polynomial {
        let zeros = std::iter::repeat_n(IBig::ZERO, degree - 1);
        [-constant].into_iter().chain(zeros).chain([IBig::ONE]).collect()
    }

    pub fn coefficients(&self) -> &[IBig] {
        &self.0
    }

    pub fn degree(&self) -> usize {
        self.0.len().saturating_sub(1)
    }

    /// The bits of the largest coefficient.
    pub fn height(&self) -> usize {
        self.0.iter().map(|c| c.unsigned_abs().bit_len()).max().unwrap_or(0)
    }

    pub fn at(&self, z: &IBig) -> IBig {
        self.0.iter().rev().fold(IBig::ZERO, |sum, c| sum * z + c)
    }

    /// With no common factor, and a positive last coefficient.
    pub fn primitive(&self) -> Polynomial {
        let common = content(self.0.iter().rev()) * self.0.last().map_or(IBig::ONE, IBig::signum);
        self.0.iter().map(|c| c / &common).collect()
    }

    /// It is quickest if `self` is the sparser.
    pub fn times(&self, other: &Polynomial) -> Polynomial {
        let mut product = vec![IBig::ZERO; self.0.len() + other.0.len()];
        for (power, a) in self.0.iter().enumerate().filter(|(_, a)| !a.is_zero()) {
            product[power..].iter_mut().zip(&other.0).for_each(|(sum, b)| *sum += a * b);
        }
        product.into_iter().collect()
    }

    /// The quotient and remainder, if the quotient is whole.
    pub fn divide(&self, divisor: &Polynomial) -> Option<(Polynomial, Polynomial)> {
        let leading = divisor.0.last()?;
        let mut rest = self.0.clone();
        let mut quotient = vec![IBig::ZERO; rest.len().saturating_sub(divisor.degree())];
        for (power, digit) in quotient.iter_mut().enumerate().rev() {
            let (whole, left) = (&rest[power + divisor.degree()]).div_rem(leading);
            if !left.is_zero() {
                return None;
            }
            rest[power..].iter_mut().zip(&divisor.0).for_each(|(c, d)| *c -= &whole * d);
            *digit = whole;
        }
        Some((quotient.into_iter().collect(), rest.into_iter().collect()))
    }

    /// The quotient, if nothing remains.
    pub fn over(&self, divisor: &Polynomial) -> Option<Polynomial> {
        self.divide(divisor).filter(|(_, rest)| rest.0.is_empty()).map(|(quotient, _)| quotient)
    }

    /// Both over their greatest common divisor; `other` is not zero.
    pub fn cancel(&self, other: &Polynomial) -> (Polynomial, Polynomial) {
        // Either kind of guess is the greatest common divisor if it divides both.
        let heights = (0..).map(|doublings| (other.height() + 8) << doublings);
        let by_digits = heights.map(|bits| gcd_by_digits(self, other, bits));
        let mut guesses = gcd_modulo_a_prime(self, other).into_iter().chain(by_digits);
        let reduced = guesses.find_map(|common| self.over(&common).zip(other.over(&common)));
        reduced.expect("the guesses do not run out")
    }

    /// Roughly, log2 of the largest absolute value of a root. It must be monic, with a root that is
    /// not 0. The powers of z, modulo the polynomial, grow at that rate.
    pub fn log_radius(&self) -> f64 {
        const SQUARINGS: i32 = 40;
        let precision = 256 + 2 * self.degree() * self.height();
        let mut power = Polynomial(vec![IBig::ZERO, IBig::ONE]);
        let mut dropped = 0.0;
        for _ in 0..SQUARINGS {
            let (_, square) = power.times(&power).divide(self).expect("it is monic");
            let excess = square.height().saturating_sub(precision);
            power = square.0.iter().map(|c| c >> excess).collect();
            dropped = 2.0 * dropped + excess as f64;
        }
        (dropped + power.height() as f64) / 2f64.powi(SQUARINGS)
    }
}

/// A polynomial whose degree is at least that of the gcd. It is the gcd if that is monic and has
/// small coefficients, as it usually is, and it is far quicker to find.
fn gcd_modulo_a_prime(a: &Polynomial, b: &Polynomial) -> Option<Polynomial> {
    const PRIME: i64 = (1 << 31) - 1;
    let residues = |polynomial: &Polynomial| -> Vec<i64> {
        polynomial.0.iter().map(|c| (c % PRIME).rem_euclid(PRIME)).collect()
    };
    let inverse = |residue: i64| {
        let bits = (0..31).rev().map(|bit| (PRIME - 2) >> bit & 1);
        bits.fold(1, |power, bit| power * power % PRIME * residue.pow(bit as u32) % PRIME)
    };
    let mut rest = residues(a);
    let mut divisor = Some(residues(b)).filter(|b| b.last() != Some(&0))?;
    while let Some(&leading) = divisor.last() {
        let factor = inverse(leading);
        divisor.iter_mut().for_each(|c| *c = *c * factor % PRIME);
        while let Some(power) = rest.len().checked_sub(divisor.len()) {
            let digit = PRIME - rest.pop()?;
            rest[power..].iter_mut().zip(&divisor).for_each(|(c, d)| *c = (*c + digit * d) % PRIME);
        }
        while rest.pop_if(|last| *last == 0).is_some() {}
        std::mem::swap(&mut rest, &mut divisor);
    }
    Some(rest.into_iter().map(|c| IBig::from(if c > PRIME / 2 { c - PRIME } else { c })).collect())
}

/// The guess of Char, Geddes and Gonnet: the digits of the gcd of the values at 2^`bits`, which is
/// well past twice the coefficients of `b`.
fn gcd_by_digits(a: &Polynomial, b: &Polynomial, bits: usize) -> Polynomial {
    unpacked(content([&packed(&a.0, bits), &packed(&b.0, bits)]), bits).primitive()
}

/// The value at 2^`bits`.
fn packed(coefficients: &[IBig], bits: usize) -> IBig {
    match coefficients {
        [] => IBig::ZERO,
        [constant] => constant.clone(),
        _ => {
            let (low, high) = coefficients.split_at(coefficients.len() / 2);
            packed(low, bits) + (packed(high, bits) << (bits * low.len()))
        }
    }
}

/// The polynomial with that value at 2^`bits` whose coefficients are nearest to 0.
fn unpacked(mut value: IBig, bits: usize) -> Polynomial {
    let half = IBig::from(UBig::ONE << (bits - 1));
    let digit = || {
        (!value.is_zero()).then(|| {
            let higher = (&value + &half) >> bits;
            let digit = &value - (&higher << bits);
            value = higher;
            digit
        })
    };
    std::iter::from_fn(digit).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn polynomial(coefficients: &[i64]) -> Polynomial {
        coefficients.iter().map(|&c| IBig::from(c)).collect()
    }

    #[test]
    fn common_factors_cancel_whether_small_or_large() {
        let a = polynomial(&[3, 0, -5, 2]);
        let b = polynomial(&[-7, 4, 6]);
        for common in [&[1][..], &[-1, 0, 1], &[5, -3, 1 << 40], &[1, (1 << 31) - 1]] {
            let common = polynomial(common);
            assert_eq!(a.times(&common).cancel(&b.times(&common)), (a.clone(), b.clone()));
        }
    }

    #[test]
    fn the_radius_is_that_of_the_largest_root() {
        // The roots are 2, and 3 ± 4i twice.
        let pair = polynomial(&[25, -6, 1]);
        let radius = pair.times(&pair).times(&polynomial(&[-2, 1])).log_radius().exp2();
        assert!((radius - 5.0).abs() < 1e-8, "{radius}");
    }
}
