//! Dice sets as people type them.

use gainsay_domain::input::object::{Item, TOO_DEEP, only_numbers, parse};
use gainsay_language::weighted_faces;
use gainsay_math::text::excerpt;
use itertools::Itertools;

/// The dice of a set, as written: `{(3),(1,2)}`, `(1,2) (2,3)` or `[[1,2],[2,3]]`.
pub fn groups(text: &str) -> Result<Vec<Vec<u32>>, String> {
    let not_a_set = |cause: &str| format!("`{}` is not a dice set: {cause}", excerpt(text.trim()));
    let items =
        unweighted(text).and_then(|text| parse(&text)).map_err(|cause| not_a_set(&cause))?;
    let dice = match items.as_slice() {
        [] => return Err("no dice set is written here; write one like `{(1,2),(2,3)}`".into()),
        [Item::List('(', inner)] if only_numbers(inner).is_some() => &items,
        [Item::List(_, inner)] => inner,
        _ => &items,
    };
    match only_numbers(dice) {
        Some(faces) if faces.len() > 1 => Err(format!(
            "`{}` is ambiguous: write `{}` for one die, or `{}` for dice of one side each",
            excerpt(text.trim()),
            excerpt(&format!("{{({})}}", faces.iter().join(","))),
            excerpt(&format!("{{({})}}", faces.iter().join("),("))),
        )),
        // With a single number the two readings agree.
        Some(faces) => Ok(faces.into_iter().map(|face| vec![face]).collect()),
        None => dice.iter().map(faces).collect::<Result<_, _>>().map_err(|cause| not_a_set(&cause)),
    }
}

/// The text with each die that has weights written out face by face.
fn unweighted(text: &str) -> Result<String, String> {
    let mut plain = String::new();
    for piece in text.split_inclusive([')', ']', '}']) {
        match piece.strip_suffix([')', ']', '}']).and_then(|open| open.rsplit_once(['(', '[', '{']))
        {
            Some((before, inside)) if inside.contains(':') => {
                plain += &format!("{before}({})", weighted_faces(inside)?.iter().format(","));
            }
            _ => plain += piece,
        }
    }
    Ok(plain)
}

/// For commands that are given no domain: a row has at most one pair of square brackets, and no
/// others.
pub fn looks_like_dice(text: &str) -> bool {
    text.contains(['{', '(']) || text.matches('[').count() > 1
}

fn faces(die: &Item) -> Result<Vec<u32>, String> {
    match die {
        Item::Number(face) => {
            Err(format!("{face} stands outside any die; a die of one side is written `({face})`"))
        }
        Item::List(_, inner) => only_numbers(inner).ok_or_else(|| TOO_DEEP.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dice_set_reads_the_same_however_it_is_typed() {
        for text in [
            "{(3),(2,1)}",
            "{(3,), (2, 1),}",
            "(3) (2,1)",
            "(3)(2 1)",
            "[[3],[2,1]]",
            "{{3};{2,1}}",
            "((3,),(2,1))",
        ] {
            assert_eq!(groups(text), Ok(vec![vec![3], vec![2, 1]]), "{text}");
        }
        assert_eq!(groups("(1,2)"), Ok(vec![vec![1, 2]]));
        assert_eq!(groups("{3}"), Ok(vec![vec![3]]));
        assert_eq!(groups("{}"), Ok(vec![]));
        assert_eq!(groups("{()}"), Ok(vec![vec![]]));
    }

    #[test]
    fn a_flat_list_of_faces_gets_both_spellings() {
        for text in ["{1,2}", "[1,2]", "1 2"] {
            let message = groups(text).unwrap_err();
            assert!(message.contains("`{(1,2)}`") && message.contains("`{(1),(2)}`"), "{message}");
        }
    }

    #[test]
    fn brackets_tell_dice_from_rows() {
        assert!(["{(1,2)}", "(1,2)", "[[1,2],[2,3]]", "{1,2}"].into_iter().all(looks_like_dice));
        assert!(!["[1,2]", "1 2", "5", "[]"].into_iter().any(looks_like_dice));
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (text, cause) in [
            ("{(1,2),3}", "written `(3)`"),
            ("{(1,2)} {(2,3)}", "nested too deeply"),
            ("", "no dice set"),
        ] {
            assert!(groups(text).unwrap_err().contains(cause), "{text}");
        }
    }

    #[test]
    fn whatever_is_accepted_keeps_every_face_in_order() {
        let mut random = fastrand::Rng::with_seed(0);
        let mut some_of = |letters: &str, most: usize| -> String {
            let count = random.usize(..=most);
            (0..count).filter_map(|_| random.choice(letters.bytes()).map(char::from)).collect()
        };
        for _ in 0..2_000 {
            let text = some_of("[({", 2) + &some_of("0123, ()[]-", 6) + &some_of("])}", 2);
            let written: Vec<u32> =
                text.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).collect();
            if let Ok(read) = groups(&text) {
                assert!(read.concat() == written && !text.contains('-'), "{text}");
            }
        }
    }
}
