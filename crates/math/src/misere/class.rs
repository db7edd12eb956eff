//! A position's class: its genus and whether it is tame. The class of a position follows from those
//! of its options.

use std::fmt::Write;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

/// Term `j` of the genus is the misère value of the position plus `j` copies of *2.
pub type Terms = SmallVec<[u32; 6]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Class {
    pub nim_value: u32,
    /// Through the first pair that repeats for ever.
    terms: Terms,
    /// This is not a function of the genus: it speaks of every follower.
    pub tame: bool,
}

/// The ten elements 1, a, b, b², ab, ab², c, ac, bc, abc, each as a nimber and a number of further
/// copies of *2.
const PATTERN_COLUMNS: [(u32, u64); 10] =
    [(0, 0), (1, 0), (2, 0), (2, 1), (3, 0), (3, 1), (4, 0), (5, 0), (6, 0), (7, 0)];

impl Class {
    /// `terms` must end with a pair that repeats for ever.
    pub fn new(nim_value: u32, mut terms: Terms, tame: bool) -> Class {
        while terms.len() > 2 && terms[terms.len() - 1] == terms[terms.len() - 3] {
            terms.pop();
        }
        Class { nim_value, terms, tame }
    }

    #[inline]
    pub fn term(&self, j: u64) -> u32 {
        self.terms[fold_index(j, self.terms.len())]
    }

    pub fn genus(&self) -> String {
        self.terms.iter().fold(format!("{}^", self.nim_value), |mut text, term| {
            let _ = if *term < 10 { write!(text, "{term}") } else { write!(text, "({term})") };
            text
        })
    }

    /// Its element of the quotient of Nim.
    pub fn phi(&self) -> String {
        match (self.tame, self.nim_value, self.term(0)) {
            (false, ..) => "wild".into(),
            (_, 0, 1) => "1".into(),
            (_, 1, 0) => "a".into(),
            (_, 0, _) => "b^2".into(),
            (_, 1, _) => "ab^2".into(),
            (_, value, _) => ('a'..='z')
                .zip(0..)
                .filter(|(_, bit)| value >> bit & 1 == 1)
                .map(|pair| pair.0)
                .collect(),
        }
    }

    pub fn pattern(&self) -> String {
        PATTERN_COLUMNS
            .iter()
            .map(|&(nimber, twos)| if self.term(twos) == nimber { 'P' } else { 'N' })
            .collect()
    }

    /// Whether the misère sum with these nimbers is a P-position, if the genus can tell.
    ///
    /// In every misère sum, *n + *1 plays as *(n xor 1). So nimbers up to 3 are twos and a parity,
    /// and beside one larger nimber they make *n + j·*2. Adding that gives a P-position exactly
    /// when term `j` is `n`.
    #[inline]
    pub fn is_p_beside(&self, nimbers: &[u64]) -> Option<bool> {
        if nimbers.iter().filter(|&&nimber| nimber > 3).count() > 1 {
            return None;
        }
        let twos = nimbers.iter().filter(|&&nimber| nimber == 2 || nimber == 3).count();
        let rest = nimbers
            .iter()
            .fold(0, |rest, &nimber| rest ^ if nimber > 3 { nimber } else { nimber & 1 });
        Some(u64::from(self.term(twos as u64)) == rest)
    }
}

/// Where entry `j` stands in a list of `stored` entries whose last two repeat.
#[inline]
fn fold_index(j: u64, stored: usize) -> usize {
    let settled = stored as u64 - 2;
    (if j < settled { j } else { settled + (j - settled) % 2 }) as usize
}

pub type ClassId = u32;

/// The classes met so far. Few occur, so tables hold their numbers.
#[derive(Default)]
pub struct Classes(IndexSet<Class, FxBuildHasher>);

impl Classes {
    #[inline]
    pub fn id(&mut self, class: Class) -> ClassId {
        self.0.insert_full(class).0 as ClassId
    }

    /// The class of a position whose options are those of both sets together.
    pub fn above(&mut self, left: &Reach, right: &Reach) -> ClassId {
        let words = left.words().max(right.words());
        // The least value that no option has and that is not in the given pair 2i, 2i + 1.
        let mex = |channel: &dyn Fn(&Reach) -> usize, pair_of: Option<u32>| {
            let (in_left, in_right) = (channel(left), channel(right));
            let mut word = 0;
            loop {
                let mut seen = if word < words {
                    left.word(in_left, word) | right.word(in_right, word)
                } else {
                    0
                };
                if let Some(value) = pair_of.filter(|value| *value as usize / 64 == word) {
                    seen |= 3 << ((value % 64) & !1);
                }
                if seen != u64::MAX {
                    return word as u32 * 64 + seen.trailing_ones();
                }
                word += 1;
            }
        };
        let term =
            |j: usize, before| mex(&|reach: &Reach| 1 + fold_index(j as u64, reach.terms), before);
        let nim_value = mex(&|_| 0, None);
        let first = if words == 0 { 1 } else { term(0, None) };
        // Once the options' terms repeat, one repeat of the position's own terms goes on for ever.
        let (mut terms, stored) = (Terms::from_slice(&[first]), left.terms.max(right.terms));
        while terms.len() <= stored || terms[terms.len() - 1] != terms[terms.len() - 3] {
            terms.push(term(terms.len(), terms.last().copied()));
        }
        let tame = !left.wild && !right.wild && (nim_value == first || nim_value | first == 1);
        self.id(Class::new(nim_value, terms, tame))
    }
}

impl std::ops::Index<ClassId> for Classes {
    type Output = Class;

    #[inline]
    fn index(&self, id: ClassId) -> &Class {
        &self.0[id as usize]
    }
}

/// The values that a set of options has: one bit set for the nim-value, and one for each genus
/// term.
#[derive(Clone)]
pub struct Reach {
    /// Word `w` of bit set `c` is at `w * (terms + 1) + c`.
    bits: Vec<u64>,
    terms: usize,
    wild: bool,
}

impl Default for Reach {
    fn default() -> Reach {
        Reach { bits: Vec::new(), terms: 2, wild: false }
    }
}

impl Reach {
    #[inline]
    pub fn clear(&mut self) {
        self.bits.clear();
        self.wild = false;
    }

    #[inline]
    pub fn add(&mut self, option: &Class) {
        if option.terms.len() > self.terms {
            self.store_terms(option.terms.len());
        }
        let channels = self.terms + 1;
        for channel in 0..channels {
            let value =
                if channel == 0 { option.nim_value } else { option.term(channel as u64 - 1) }
                    as usize;
            if self.bits.len() <= value / 64 * channels {
                self.bits.resize((value / 64 + 1) * channels, 0);
            }
            self.bits[value / 64 * channels + channel] |= 1 << (value % 64);
        }
        self.wild |= !option.tame;
    }

    fn store_terms(&mut self, terms: usize) {
        let source = |channel: usize| {
            if channel == 0 { 0 } else { 1 + fold_index(channel as u64 - 1, self.terms) }
        };
        let words = self.bits.chunks_exact(self.terms + 1);
        self.bits =
            words.flat_map(|word| (0..=terms).map(move |channel| word[source(channel)])).collect();
        self.terms = terms;
    }

    #[inline]
    fn words(&self) -> usize {
        (self.bits.len() as u32 / (self.terms as u32 + 1)) as usize
    }

    #[inline]
    fn word(&self, channel: usize, word: usize) -> u64 {
        self.bits.get(word * (self.terms + 1) + channel).copied().unwrap_or(0)
    }
}
