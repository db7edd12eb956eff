//! A row's nim-value and what misère play makes of it, in a byte.

use gainsay_math::misere::{Class, ClassId, Classes};

/// A nim-value below 64, with two flags.
///
/// A row is tame if, for it and each follower, the normal and misère values are equal or are 0 and
/// 1 in some order. It is enough that the two are always both below 2 or both not: from there up
/// they are the same mex of the same values. So solvers need only the misère values 0 and 1.
#[derive(Clone, Copy)]
pub struct Mark(pub u8);

impl Mark {
    pub const NIM_VALUE: u8 = 63;
    /// The row is tame, and its misère value is not its nim-value.
    pub const SWAPPED: u8 = 64;
    pub const WILD: u8 = 128;
    pub const EMPTY_ROW: Mark = Mark(Mark::SWAPPED);

    #[inline]
    pub fn nim_value(self) -> u8 {
        self.0 & Mark::NIM_VALUE
    }
}

/// The class of a row that has been computed tame. Its genus is that of a position of Nim.
pub fn tame_class(nim_value: u32, is_swapped: bool) -> Class {
    let misere_value = nim_value ^ u32::from(is_swapped);
    Class::new(nim_value, [misere_value, nim_value ^ 2, nim_value][..].into(), true)
}

/// The numbers of the tame classes, so that a solver need not look each one up.
#[derive(Default)]
pub struct TameClasses(Vec<ClassId>);

impl TameClasses {
    /// The two classes whose values are swapped come first.
    #[inline(always)]
    pub fn place(nim_value: usize, is_swapped: bool) -> usize {
        if is_swapped { nim_value } else { nim_value + 2 }
    }

    /// Those of every nim-value below `values`, by `place`.
    #[inline]
    pub fn below(&mut self, values: usize, classes: &mut Classes) -> &[ClassId] {
        for place in self.0.len() as u32..values as u32 + 2 {
            let nim_value = place.checked_sub(2).unwrap_or(place);
            self.0.push(classes.id(tame_class(nim_value, place < 2)));
        }
        &self.0
    }
}
