//! Conway's rule for a misère sum of tame games. It is applied only to parts that have been
//! computed tame, never to parts that are thought to be.

use smallvec::smallvec;

use super::{Class, mex};

/// A sum of tame games, by all that its outcome depends on. The default is the empty sum.
#[derive(Clone, Copy, Default)]
pub struct TameSum {
    nim_value: u64,
    /// Whether some part has equal normal and misère values, as the nimbers from *2 up do.
    has_firm_part: bool,
}

impl TameSum {
    #[inline]
    pub fn of(class: &Class) -> Option<TameSum> {
        let has_firm_part = class.nim_value == class.term(0);
        class.tame.then_some(TameSum { nim_value: class.nim_value.into(), has_firm_part })
    }

    #[inline]
    pub fn of_nimbers(nimbers: &[u64]) -> TameSum {
        let part = |&nimber: &u64| TameSum { nim_value: nimber, has_firm_part: nimber > 1 };
        nimbers.iter().map(part).fold(TameSum::default(), TameSum::plus)
    }

    #[inline]
    pub fn plus(self, other: TameSum) -> TameSum {
        TameSum {
            nim_value: self.nim_value ^ other.nim_value,
            has_firm_part: self.has_firm_part || other.has_firm_part,
        }
    }

    /// The game with these options, if it is tame too.
    pub fn above(options: &[TameSum]) -> Option<TameSum> {
        let normal = mex(options.iter().map(|option| option.nim_value));
        let misere = match options {
            [] => 1,
            _ => mex(options.iter().map(|option| option.misere_value())),
        };
        let has_firm_part = normal == misere;
        (has_firm_part || normal | misere == 1)
            .then_some(TameSum { nim_value: normal.into(), has_firm_part })
    }

    #[inline]
    fn misere_value(self) -> u64 {
        self.nim_value ^ u64::from(!self.has_firm_part)
    }

    #[inline]
    pub fn is_p(self) -> bool {
        self.misere_value() == 0
    }

    /// Of a sum without large Nim heaps. Beside *2 any tame game is firm, which gives the terms.
    pub fn class(self) -> Class {
        let value = self.nim_value as u32;
        Class::new(value, smallvec![self.misere_value() as u32, value ^ 2, value, value ^ 2], true)
    }
}
