//! Games played on heaps of counters: Nim, subtraction games and octal games.

use smallvec::{SmallVec, smallvec};

/// What a move may do to one heap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HeapRules {
    /// Take any number of counters.
    Nim,
    /// Take one of these amounts.
    Subtraction(Vec<u32>),
    /// Digit `k` governs taking `k` counters: its bits 1, 2 and 4 allow leaving no heap, one heap
    /// and two heaps. The first digit is the one before the point.
    Octal(Vec<u8>),
}

impl HeapRules {
    /// Reads a code such as `0.77`, `.77` or `4.7`.
    pub fn octal(text: &str) -> Result<HeapRules, String> {
        let refuse = |why: &str| Err(format!("`{text}` is not an octal code such as 0.77: {why}"));
        let Some((before, after)) = text.trim().split_once('.') else {
            return refuse("it has no point");
        };
        if let Some(stray) = before.chars().chain(after.chars()).find(|digit| !digit.is_digit(8)) {
            return refuse(&format!("`{stray}` is not a digit from 0 to 7"));
        }
        let split_without_taking = match before {
            "" | "0" => 0,
            "4" => 4,
            _ => {
                return refuse(
                    "only 0 or 4 may stand before the point, as a move that takes nothing must split",
                );
            }
        };
        if after.is_empty() && split_without_taking == 0 {
            return refuse("it has no digit after the point");
        }
        let digits =
            std::iter::once(split_without_taking).chain(after.bytes().map(|digit| digit - b'0'));
        Ok(HeapRules::Octal(digits.collect()))
    }

    /// No move takes more. Nim has no such number.
    pub fn most_taken(&self) -> Option<usize> {
        match self {
            HeapRules::Nim => None,
            HeapRules::Subtraction(amounts) => {
                Some(amounts.iter().max().map_or(0, |&n| n as usize))
            }
            HeapRules::Octal(digits) => {
                Some(digits.iter().rposition(|&digit| digit != 0).unwrap_or(0))
            }
        }
    }

    pub fn splits(&self) -> bool {
        matches!(self, HeapRules::Octal(digits) if digits.iter().any(|digit| digit & 4 != 0))
    }

    /// What each move leaves of `heap`: up to two heaps, none of them empty, the larger first.
    pub fn moves(&self, heap: u32) -> Vec<SmallVec<[u32; 2]>> {
        let one_heap = |left: u32| if left == 0 { smallvec![] } else { smallvec![left] };
        match self {
            HeapRules::Nim => (0..heap).rev().map(one_heap).collect(),
            HeapRules::Subtraction(amounts) => amounts
                .iter()
                .filter(|&&amount| (1..=heap).contains(&amount))
                .map(|n| one_heap(heap - n))
                .collect(),
            HeapRules::Octal(digits) => {
                let mut moves = Vec::new();
                for (taken, digit) in (0..=heap).zip(digits) {
                    let left = heap - taken;
                    if taken > 0 && digit & (if left == 0 { 1 } else { 2 }) != 0 {
                        moves.push(one_heap(left));
                    }
                    if digit & 4 != 0 {
                        moves.extend(
                            (1..=left / 2).map(|smaller| smallvec![left - smaller, smaller]),
                        );
                    }
                }
                moves
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moves(rules: &HeapRules, heap: u32) -> Vec<Vec<u32>> {
        rules.moves(heap).into_iter().map(SmallVec::into_vec).collect()
    }

    #[test]
    fn kayles_takes_one_or_two_and_may_split() {
        let kayles = HeapRules::octal("0.77").unwrap();
        assert_eq!(kayles, HeapRules::octal(".77").unwrap());
        assert_eq!(moves(&kayles, 2), [vec![1], vec![]]);
        assert_eq!(moves(&kayles, 5), [vec![4], vec![3, 1], vec![2, 2], vec![3], vec![2, 1]]);
    }

    #[test]
    fn each_bit_of_a_digit_allows_its_own_number_of_heaps() {
        let rules = HeapRules::octal("4.12").unwrap();
        assert_eq!(moves(&rules, 1), [Vec::<u32>::new()]);
        assert_eq!(moves(&rules, 2), [vec![1, 1]]);
        assert_eq!(moves(&rules, 3), [vec![2, 1], vec![1]]);
    }

    #[test]
    fn nim_and_subtraction_games_leave_at_most_one_heap() {
        assert_eq!(moves(&HeapRules::Nim, 3), [vec![2], vec![1], vec![]]);
        assert_eq!(moves(&HeapRules::Subtraction(vec![1, 3, 4]), 3), [vec![2], vec![]]);
        assert!(moves(&HeapRules::Nim, 0).is_empty());
    }

    #[test]
    fn a_bad_code_is_refused_with_its_cause() {
        for (code, cause) in [
            ("77", "no point"),
            ("0.78", "`8`"),
            ("0.7.7", "`.`"),
            ("1.7", "0 or 4"),
            ("0.", "no digit"),
            ("0.é", "`é`"),
        ] {
            assert!(HeapRules::octal(code).unwrap_err().contains(cause), "{code}");
        }
    }
}
