//! Numbers as spreadsheets spell them, rewritten in one exact spelling.

use itertools::Itertools;

use crate::input::object::all_digits;

/// What the plain cases in a file show about its points and commas. It settles a cell like `1,234`,
/// which has no value alone, and may cast doubt on one like `1.234`, but never changes its value.
#[derive(Default)]
pub struct Style {
    point: Use,
    comma: Use,
    /// Semicolons between cells suggest a country where `1.234` is over a thousand.
    semicolons: bool,
}

#[derive(Clone, Copy, Default)]
struct Use {
    decimal: bool,
    thousands: bool,
}

impl Style {
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>, semicolons: bool) -> Style {
        let mut style = Style { semicolons, ..Style::default() };
        for cell in cells {
            let (_, digits, _) = split(cell);
            for (mark, other) in [('.', ','), (',', '.')] {
                if read(digits, mark).is_some() && read(digits, other).is_none() {
                    style.use_of(mark).decimal |= digits.contains(mark);
                    style.use_of(other).thousands |= digits.contains(other);
                }
            }
        }
        style
    }

    fn use_of(&mut self, mark: char) -> &mut Use {
        if mark == '.' { &mut self.point } else { &mut self.comma }
    }

    /// The cell as `-12`, `13/32`, `0.4062` or `1.5e-7`; or the rest of a sentence on why it cannot
    /// be read.
    pub fn clean(&self, cell: &str) -> Result<String, String> {
        let not_a_number =
            || "is not a number; write one like 12, 13/32, 0.4062 or 1.5e-7".to_string();
        let (sign, digits, exponent) = split(cell);
        if let Some((above, below)) = digits.split_once('/') {
            let (above, below) = (above.trim(), below.trim());
            if !all_digits(above) || !all_digits(below) || exponent.is_some() {
                return Err(not_a_number());
            } else if without_leading_zeros(below) == "0" {
                return Err("divides by zero".into());
            }
            return Ok(format!(
                "{sign}{}/{}",
                without_leading_zeros(above),
                without_leading_zeros(below)
            ));
        }
        let digits = match (read(digits, '.'), read(digits, ',')) {
            (None, None) => return Err(not_a_number()),
            (Some(by_point), Some(by_comma)) if by_point != by_comma => {
                self.settle(by_point, by_comma)?
            }
            (Some(only), _) | (_, Some(only)) => only,
        };
        let Some(exponent) = exponent else { return Ok(format!("{sign}{digits}")) };
        match split(exponent) {
            (_, power, None) if all_digits(power) && without_leading_zeros(power).len() > 5 => {
                Err("has an exponent of more than five digits".into())
            }
            (minus, power, None) if all_digits(power) => {
                Ok(format!("{sign}{digits}e{minus}{}", without_leading_zeros(power)))
            }
            _ => Err(not_a_number()),
        }
    }

    /// Chooses between the readings of `1,234` or `1.234` with a decimal point and with a decimal
    /// comma.
    fn settle(&self, by_point: String, by_comma: String) -> Result<String, String> {
        let written_with_point = by_point.contains('.');
        let (own, other, decimal, whole) = match written_with_point {
            true => (self.point, self.comma, by_point, by_comma),
            false => (self.comma, self.point, by_comma, by_point),
        };
        let usual = written_with_point && !self.semicolons;
        if (own.decimal || other.thousands || usual) && !own.thousands && !other.decimal {
            Ok(decimal)
        } else if own.thousands && !own.decimal && !usual {
            Ok(whole)
        } else {
            Err(format!(
                "is ambiguous; write {whole} for the whole number, or {decimal}0 for the decimal"
            ))
        }
    }
}

/// The sign, the digits with their marks, and the exponent.
fn split(cell: &str) -> (&'static str, &str, Option<&str>) {
    let (sign, rest) = match cell.strip_prefix(['-', '−', '–']) {
        Some(rest) => ("-", rest),
        None => ("", cell.strip_prefix('+').unwrap_or(cell)),
    };
    rest.split_once(['e', 'E'])
        .map_or((sign, rest, None), |(digits, exponent)| (sign, digits, Some(exponent)))
}

/// Reads digits whose decimal mark is `mark`. Any other mark must stand between groups of three.
fn read(digits: &str, mark: char) -> Option<String> {
    let (whole, decimals) = digits.split_once(mark).unwrap_or((digits, ""));
    let whole = match whole.chars().find(|c| !c.is_ascii_digit()) {
        None => whole.to_string(),
        Some(separator) if ".,'’".contains(separator) || separator.is_whitespace() => {
            let (first, others) = whole.split_once(separator)?;
            let leads = all_digits(first) && first.len() <= 3 && !first.starts_with('0');
            let grouped =
                leads && others.split(separator).all(|group| all_digits(group) && group.len() == 3);
            grouped.then(|| whole.split(separator).join(""))?
        }
        Some(_) => return None,
    };
    match decimals {
        "" => all_digits(&whole).then(|| without_leading_zeros(&whole).to_string()),
        _ => all_digits(decimals).then(|| format!("{}.{decimals}", without_leading_zeros(&whole))),
    }
}

fn without_leading_zeros(digits: &str) -> &str {
    Some(digits.trim_start_matches('0')).filter(|rest| !rest.is_empty()).unwrap_or("0")
}
