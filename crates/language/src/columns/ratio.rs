//! A column of fractions with one denominator, which is what means and halves give. `None` is a
//! result too large.

use gainsay_math::exact::Number;

use super::Column;

#[derive(Clone)]
pub struct Ratio {
    pub numerators: Column,
    /// Always positive.
    pub denominator: i32,
}

impl From<Column> for Ratio {
    fn from(numerators: Column) -> Ratio {
        Ratio { numerators, denominator: 1 }
    }
}

impl Ratio {
    pub fn same(number: &Number) -> Option<Ratio> {
        match number {
            Number::Small(value) => Column::same(*value).map(Ratio::from),
            Number::Big(value) => Some(Ratio {
                numerators: Column::same(value.numerator().try_into().ok()?)?,
                denominator: value.denominator().try_into().ok()?,
            }),
        }
    }

    pub fn whole(self) -> Option<Column> {
        (self.denominator == 1).then_some(self.numerators)
    }

    /// Its exponent, if it is one power of two for all objects.
    pub fn power_of_two(&self) -> Option<u32> {
        let Column::Same(value @ 1..) = self.clone().whole()? else { return None };
        (value.count_ones() == 1).then(|| value.ilog2())
    }

    /// The numerators of both over a common denominator, and that denominator.
    pub fn aligned(&self, other: &Ratio) -> Option<(Column, Column, i32)> {
        let (own, others) = (self.denominator, other.denominator);
        let common = if own % others == 0 || others % own == 0 {
            own.max(others)
        } else {
            own.checked_mul(others)?
        };
        let scaled =
            |ratio: &Ratio| ratio.numerators.times(&Column::Same(common / ratio.denominator));
        Some((scaled(self)?, scaled(other)?, common))
    }

    /// For an operation that commutes with scaling, as sums and choices do.
    pub fn combine(
        &self,
        other: &Ratio,
        combine: impl Fn(&Column, &Column) -> Option<Column>,
    ) -> Option<Ratio> {
        let (own, others, denominator) = self.aligned(other)?;
        Some(Ratio { numerators: combine(&own, &others)?, denominator })
    }

    pub fn times(&self, other: &Ratio) -> Option<Ratio> {
        let denominator = self.denominator.checked_mul(other.denominator)?;
        Some(Ratio { numerators: self.numerators.times(&other.numerators)?, denominator })
    }

    /// Also `None` unless the divisor is the same for all objects, and not zero.
    pub fn over(&self, divisor: &Ratio) -> Option<Ratio> {
        let Column::Same(numerator @ (..=-1 | 1..)) = divisor.numerators else { return None };
        let numerators = Column::Same(numerator.signum() * divisor.denominator);
        self.times(&Ratio { numerators, denominator: numerator.abs() })
    }
}
