//! A genus, an element of the tame quotient and a pattern as books print them, respelled as gainsay
//! gives them.

use itertools::Itertools;

use super::Class;
use crate::text::excerpt;

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
/// One letter for each bit that a nim-value can have.
const GENERATORS: std::ops::RangeInclusive<char> = 'a'..='n';

/// Without spaces or the marks of TeX, and with `^` before any superscripts.
fn plain(text: &str) -> String {
    let mut plain = String::new();
    let mut is_raised = false;
    for character in text.chars().filter(|c| !c.is_whitespace() && !"${}".contains(*c)) {
        let digit = SUPERSCRIPTS
            .chars()
            .zip('0'..='9')
            .find(|(raised, _)| *raised == character)
            .map(|pair| pair.1);
        if digit.is_some() && !is_raised && !plain.ends_with('^') {
            plain.push('^');
        }
        is_raised = digit.is_some();
        plain.push(digit.unwrap_or(character));
    }
    plain
}

/// Reads `2`, `2^2`, `4^{146}` or `4¹⁴⁶`.
pub fn genus(text: &str) -> Result<String, String> {
    let class = read_class(&plain(text)).ok_or_else(|| {
        let form =
            "write the nim-value, `^`, and the terms through their repeating pair, as in \"4^146\" or \"8^8(10)\"";
        format!("\"{}\" is not a genus; {form}", excerpt(text))
    })?;
    Ok(class.genus())
}

fn read_class(text: &str) -> Option<Class> {
    let (base, raised) =
        text.split_once('^').map_or((text, None), |(base, raised)| (base, Some(raised)));
    let nim_value: u32 = base.parse().ok()?;
    let mut terms = match (nim_value, raised) {
        (0, None | Some("1")) => vec![1, 2, 0],
        (1, None | Some("0")) => vec![0, 3, 1],
        _ if raised.is_none_or(|raised| raised == base) => vec![nim_value],
        _ => read_terms(raised?)?,
    };
    // In the end a term and its nim-sum with 2 alternate, so books may leave out the second of
    // them.
    match terms[..] {
        [.., before, last] if before ^ last == 2 => {}
        [last] if last == nim_value => terms.push(last ^ 2),
        [.., _, last] if last | 2 == nim_value | 2 => terms.push(last ^ 2),
        _ => return None,
    }
    Some(Class::new(nim_value, terms.into(), false))
}

/// A term is one digit, or more in brackets.
fn read_terms(text: &str) -> Option<Vec<u32>> {
    let mut terms = Vec::new();
    let mut rest = text.trim_end_matches(['.', '…']);
    while !rest.is_empty() {
        let (term, after) = match rest.strip_prefix(['(', '[']) {
            Some(inside) => inside.split_once([')', ']'])?,
            None => rest.split_at_checked(1)?,
        };
        terms.push(term.parse().ok()?);
        rest = after;
    }
    Some(terms)
}

/// Reads `ab²`, `b^{2}a` or `Wild`.
pub fn phi(text: &str) -> Result<String, String> {
    let text = plain(&text.to_lowercase()).replace(['*', '·', '^'], "");
    if text == "wild" || text == "1" {
        return Ok(text);
    }
    let refusal = || {
        "it gives \"1\", \"a\", \"b^2\", \"ab^2\", \"b\", \"ab\", \"c\", \"ac\", ... or \"wild\""
            .to_string()
    };
    let mut nim_value = 0;
    let mut has_large_nimber = false;
    let mut characters = text.chars().peekable();
    characters.peek().ok_or_else(refusal)?;
    while let Some(letter) = characters.next() {
        let bit =
            GENERATORS.clone().position(|generator| generator == letter).ok_or_else(refusal)?;
        let digits: String = characters.peeking_take_while(char::is_ascii_digit).collect();
        let power: u32 =
            if digits.is_empty() { 1 } else { digits.parse().map_err(|_| refusal())? };
        nim_value ^= (power % 2) << bit;
        has_large_nimber |= bit > 0 && power > 0;
    }
    let misere_value = if has_large_nimber { nim_value } else { nim_value ^ 1 };
    Ok(Class::new(nim_value, [misere_value, misere_value ^ 2][..].into(), true).phi())
}

/// Reads ten outcomes in any letter case, with anything but letters between them.
pub fn pattern(text: &str) -> Result<String, String> {
    let letters: String = text.to_uppercase().chars().filter(|c| c.is_alphanumeric()).collect();
    let is_pattern = letters.len() == 10 && letters.chars().all(|letter| "PN".contains(letter));
    is_pattern
        .then_some(letters)
        .ok_or_else(|| "it gives ten letters P or N, such as \"NPNNNNNNNN\"".into())
}
