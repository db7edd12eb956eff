//! Lists of numbers as people type them. The limits of each game are checked by the game.

use std::iter::Peekable;
use std::str::Chars;

use gainsay_math::exact::Number;
use itertools::Itertools;

use gainsay_math::text::excerpt;

/// The numbers of a row, zeros included: `[2,3,1]`, `(2, 3, 1,)`, `{2, 3, 1}`, `2,3,1` or `2 3 1`.
pub fn numbers(text: &str) -> Result<Vec<u32>, String> {
    if let Some(numbers) = plainly_spelled(text) {
        return Ok(numbers);
    }
    let not_a_row = |cause: &str| format!("`{}` is not a row: {cause}", excerpt(text.trim()));
    let items = parse(text).map_err(|cause| not_a_row(&cause))?;
    match items.as_slice() {
        [] => Err("no row is written here; the empty row is `[]`".into()),
        [Item::List(_, inner)] => {
            only_numbers(inner).ok_or_else(|| not_a_row("it has brackets inside brackets"))
        }
        bare => only_numbers(bare)
            .ok_or_else(|| not_a_row("a row is one list of numbers, like `[2,3,1]`")),
    }
}

/// A quick way through gainsay's own spelling, in which rows come by the million.
fn plainly_spelled(text: &str) -> Option<Vec<u32>> {
    let number = |word: &[u8]| match word {
        [b'1'..=b'9', ..] => word.iter().try_fold(0u32, |number, &digit| {
            number.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?)
        }),
        _ => None,
    };
    let inner = text.strip_prefix('[')?.strip_suffix(']')?;
    let mut numbers = Vec::with_capacity(text.len() / 2);
    for word in inner.as_bytes().split(|&byte| byte == b',') {
        numbers.push(number(word)?);
    }
    Some(numbers)
}

pub enum Item {
    Number(u32),
    /// The opening bracket, and what it encloses.
    List(char, Vec<Item>),
}

pub fn only_numbers(items: &[Item]) -> Option<Vec<u32>> {
    items
        .iter()
        .map(|item| if let Item::Number(number) = item { Some(*number) } else { None })
        .collect()
}

pub const TOO_DEEP: &str = "its brackets are nested too deeply";
const OPENING: &str = "([{";
const CLOSING: &str = ")]}";
const SEPARATORS: &str = ",;";

pub fn parse(text: &str) -> Result<Vec<Item>, String> {
    list(&mut text.chars().peekable(), None, 0)
}

/// Reads items up to the partner of the bracket `opened`, or to the end if there is none.
fn list(
    rest: &mut Peekable<Chars>,
    opened: Option<char>,
    depth: usize,
) -> Result<Vec<Item>, String> {
    let mut items = Vec::new();
    let mut since_last_item = None;
    let mut between_numbers = None;
    while let Some(next) = rest.next() {
        if next.is_whitespace() {
            continue;
        } else if SEPARATORS.contains(next) {
            if items.is_empty() || since_last_item.replace(next).is_some() {
                return Err(format!("nothing stands before a `{next}`"));
            }
        } else if CLOSING.contains(next) {
            return match opened {
                Some(open) if OPENING.find(open) == CLOSING.find(next) => Ok(items),
                Some(open) => Err(format!("a `{open}` is closed by `{next}`")),
                None => Err(format!("a `{next}` closes nothing")),
            };
        } else if OPENING.contains(next) {
            if depth == 2 {
                return Err(TOO_DEEP.into());
            }
            items.push(Item::List(next, list(rest, Some(next), depth + 1)?));
            since_last_item = None;
        } else {
            let in_word = |c: &char| {
                !c.is_whitespace() && ![OPENING, CLOSING, SEPARATORS].iter().any(|s| s.contains(*c))
            };
            let word: String =
                std::iter::once(next).chain(rest.peeking_take_while(in_word)).collect();
            let number = whole_number(&word)?;
            // `1,5 2,5` may be two decimals, and `1,2 3` may be a slip for `1,23`.
            let separator = since_last_item.take().unwrap_or(' ');
            if matches!(items.last(), Some(Item::Number(_)))
                && *between_numbers.get_or_insert(separator) != separator
            {
                return Err(format!(
                    "the separator changes before {number}; put a comma between all numbers"
                ));
            }
            items.push(Item::Number(number));
        }
    }
    opened.map_or(Ok(items), |open| Err(format!("a `{open}` is never closed")))
}

pub(crate) fn all_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn whole_number(word: &str) -> Result<u32, String> {
    let cause = if all_digits(word) && word.len() > 1 && word.starts_with('0') {
        "starts with a zero; write numbers without leading zeros or thousands separators"
    } else if all_digits(word) {
        match word.parse() {
            Ok(number) => return Ok(number),
            Err(_) => "is too large",
        }
    } else if let Some(number) = whole_float(word) {
        return Ok(number);
    } else if word.strip_prefix(['-', '−', '–']).is_some_and(all_digits) {
        "is negative"
    } else if word.contains("..") || word.contains('…') {
        "stands for numbers that must be written out"
    } else if word.split_once(['.', '/']).is_some_and(|(_, after)| all_digits(after)) {
        "is not written as a whole number"
    } else {
        "is not a number"
    };
    Err(format!("`{}` {cause}", excerpt(word)))
}

/// A whole number as pandas and numpy write it: `4.0` or `4.00e+00`, but not `4.000`, which may be
/// four thousand.
fn whole_float(word: &str) -> Option<u32> {
    let (whole, decimals) = word.split_once('.')?;
    let is_plain = whole.starts_with(|c: char| c.is_ascii_digit())
        && decimals.starts_with(|c: char| c.is_ascii_digit());
    match (is_plain && decimals != "000").then(|| word.parse())? {
        Ok(Number::Small(number)) => number.try_into().ok(),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_reads_the_same_however_it_is_typed() {
        for text in [
            "[2,3,1]",
            "(2, 3, 1,)",
            "2,3,1",
            " 2 3\t1 ",
            "[2 3 1]",
            "2;3;1",
            "{2, 3, 1}",
            "[2.0, 3.00, 1.0e+00]",
            "[2,\u{A0}3 ,1],",
        ] {
            assert_eq!(numbers(text), Ok(vec![2, 3, 1]), "{text}");
        }
        assert_eq!(numbers("5"), Ok(vec![5]));
        assert_eq!(numbers("[0]"), Ok(vec![0]));
        assert_eq!(numbers("[]"), Ok(vec![]));
    }

    #[test]
    fn a_refusal_names_its_cause() {
        let deep = "[".repeat(100_000);
        let cases = [
            (numbers("[1,-2]").err(), "`-2` is negative"),
            (numbers("[1,−2]").err(), "`−2` is negative"),
            (numbers("[1.5]").err(), "`1.5` is not written as a whole number"),
            (numbers("1/2").err(), "`1/2` is not written as a whole number"),
            (numbers("[4294967296]").err(), "too large"),
            (numbers("[1,000]").err(), "thousands separators"),
            (numbers("1,5 2,5").err(), "separator changes before 2"),
            (numbers("[1,,2]").err(), "nothing stands before a `,`"),
            (numbers("[1,2").err(), "`[` is never closed"),
            (numbers("1,2]").err(), "`]` closes nothing"),
            (numbers("[1,2)").err(), "`[` is closed by `)`"),
            (numbers("[1,2] wild").err(), "`wild` is not a number"),
            (numbers("[1,...,5]").err(), "must be written out"),
            (numbers("[1,2] 3").err(), "one list of numbers"),
            (numbers("[[1,2]]").err(), "brackets inside brackets"),
            (numbers("4.000").err(), "not written as a whole number"),
            (numbers(" ").err(), "the empty row is `[]`"),
            (numbers(&deep).err(), "nested too deeply"),
        ];
        for (message, cause) in cases {
            assert!(
                message.as_ref().is_some_and(|text| text.contains(cause) && text.len() < 200),
                "{message:?}: {cause}"
            );
        }
    }

    #[test]
    fn whatever_is_accepted_keeps_every_number_in_order() {
        let mut random = fastrand::Rng::with_seed(0);
        let mut some_of = |letters: &str, most: usize| -> String {
            let count = random.usize(..=most);
            (0..count).filter_map(|_| random.choice(letters.bytes()).map(char::from)).collect()
        };
        for _ in 0..2_000 {
            let text = some_of("[({", 2) + &some_of("0123, ()[]-", 6) + &some_of("])}", 2);
            let written: Vec<u32> =
                text.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).collect();
            if let Ok(read) = numbers(&text) {
                assert!(read == written && !text.contains('-'), "{text}");
            }
        }
    }
}
