//! Cuts an expression into tokens, with a hint for what people bring from other languages and from
//! papers.

use gainsay_math::exact::Number;

use super::{Mistake, Span};

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    Number(Number),
    Text(String),
    Name(&'a str),
    /// An operator, a bracket or a keyword.
    Symbol(&'static str),
    End,
}

const KEYWORDS: [&str; 11] =
    ["and", "or", "not", "in", "if", "else", "for", "true", "false", "True", "False"];

/// Each spelling with its meaning, or with what to write in its place. Longer spellings come before
/// their starts.
const SYMBOLS: &[(&str, Result<&str, &str>)] = &[
    ("<==>", Err(IFF)),
    ("<-->", Err(IFF)),
    ("<=>", Err(IFF)),
    ("<->", Err(IFF)),
    ("==>", Err(IMPLIES)),
    ("===", Err("write `==`")),
    ("...", Err("write `range(a, b + 1)` for the numbers from a to b")),
    ("**", Ok("**")),
    ("//", Ok("//")),
    ("==", Ok("==")),
    ("!=", Ok("!=")),
    ("<=", Ok("<=")),
    (">=", Ok(">=")),
    ("=>", Err("write `implies(a, b)`, or `>=` for \"at least\"")),
    ("=<", Err("write `<=`")),
    ("->", Err(IMPLIES)),
    ("<>", Err("write `!=`")),
    ("<<", Ok("<<")),
    (">>", Ok(">>")),
    ("&&", Err("write `and`")),
    ("||", Err("write `or`")),
    ("≤", Ok("<=")),
    ("⩽", Ok("<=")),
    ("≥", Ok(">=")),
    ("⩾", Ok(">=")),
    ("≠", Ok("!=")),
    ("−", Ok("-")),
    ("<", Ok("<")),
    (">", Ok(">")),
    ("+", Ok("+")),
    ("-", Ok("-")),
    ("*", Ok("*")),
    ("/", Ok("/")),
    ("%", Ok("%")),
    ("&", Ok("&")),
    ("|", Ok("|")),
    ("(", Ok("(")),
    (")", Ok(")")),
    ("[", Ok("[")),
    ("]", Ok("]")),
    (",", Ok(",")),
    (":", Ok(":")),
    (".", Ok(".")),
];

const IFF: &str = "write `iff(a, b)`";
const IMPLIES: &str = "write `implies(a, b)`";

fn hint(character: char) -> Option<&'static str> {
    Some(match character {
        '=' => "write `==` to compare",
        '^' => {
            "write `a ** b` for a power or `xor(a, b)` for a nim-sum; Python and Sage disagree on `^`"
        }
        '∧' => "write `and`",
        char::REPLACEMENT_CHARACTER => gainsay_math::text::SAVE_AS_UTF_8,
        '∨' => "write `or`",
        '!' | '¬' => "write `not`",
        '~' => "write `not` before a test, or `(-x - 1)` to flip the bits of x",
        '{' | '}' => {
            "write a set as a sequence, such as `[(1, 2), (2, 3)]`; `distinct` drops repeats"
        }
        '“' | '”' | '„' | '‘' | '’' | '`' => {
            "write straight quotes, \" or ', not curly ones"
        }
        '⇒' | '→' | '⟹' => IMPLIES,
        '⇔' | '↔' | '⟺' | '⟷' => IFF,
        '×' | '·' | '⋅' => "write `*`",
        '–' | '—' => "write `-`",
        '⊕' => "write `xor(a, b)`",
        '∈' | '∉' => "write `in` or `not in`",
        '∀' | '∃' => "write `all(... for x in ...)` or `any(... for x in ...)`",
        '½' | '⅓' | '⅔' | '¼' | '¾' => "write a fraction with `/`, as in `1/2`",
        '÷' | '⁄' => "write `/`",
        '²' | '³' => "write `**` for a power",
        _ => return None,
    })
}

/// For an `=` after these tokens, if they end in one of Python's keyword arguments.
fn keyword_hint(before: &[(Token, Span)]) -> Option<&'static str> {
    let [.., (Token::Symbol(","), _), (Token::Name(keyword), _)] = before else { return None };
    Some(match *keyword {
        "key" => {
            "there is no `key=` or `lambda`; put the key first in a pair, as in `max((f(x), x) for x in xs)[1]`"
        }
        "default" => "there is no `default=`; write `max(xs) if len(xs) > 0 else 0`",
        "reverse" => "there is no `reverse=`; write `reversed(sorted(xs))`",
        "start" => {
            "there is no `start=`; add it to the result, as in `[(i + 1, x) for i, x in enumerate(xs)]`"
        }
        _ => return None,
    })
}

/// Adds the text's tokens, as far as the first mistake.
pub fn read<'a>(
    text: &'a str,
    source: u32,
    tokens: &mut Vec<(Token<'a>, Span)>,
) -> Result<(), Mistake> {
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let span =
            |length: usize| Span { source, start: start as u32, end: (start + length) as u32 };
        let (token, length) = if first.is_whitespace() || matches!(first, '\u{feff}' | '\u{200b}') {
            (None, first.len_utf8())
        } else if first == '#' {
            (None, rest.find('\n').unwrap_or(rest.len()))
        } else if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
            let length = number_length(rest);
            let number = rest[..length]
                .replace('_', "")
                .parse()
                .map_err(|cause| Mistake::new(span(length), cause))?;
            (Some(Token::Number(number)), length)
        } else if first.is_alphabetic() || first == '_' {
            let name =
                rest.split(|c: char| !(c.is_alphabetic() || c.is_ascii_digit() || c == '_')).next();
            let name = name.unwrap_or(rest);
            let keyword = KEYWORDS.iter().find(|&&keyword| keyword == name);
            (Some(keyword.map_or(Token::Name(name), |keyword| Token::Symbol(keyword))), name.len())
        } else if first == '"' || first == '\'' {
            let (content, length) =
                quoted(rest, first).map_err(|cause| Mistake::new(span(1), cause))?;
            (Some(Token::Text(content)), length)
        } else {
            let stray = |length: usize, help: Option<&str>| Mistake {
                help: help.map(String::from),
                ..Mistake::new(
                    span(length),
                    format!("`{}` is not in the language", rest[..length].escape_debug()),
                )
            };
            match SYMBOLS.iter().find(|(spelling, _)| rest.starts_with(spelling)) {
                Some((spelling, Ok(symbol))) => (Some(Token::Symbol(symbol)), spelling.len()),
                Some((spelling, Err(help))) => return Err(stray(spelling.len(), Some(help))),
                None if first == '=' => {
                    return Err(stray(1, keyword_hint(tokens).or(hint(first))));
                }
                None => return Err(stray(first.len_utf8(), hint(first))),
            }
        };
        tokens.extend(token.map(|token| (token, span(length))));
        start += length;
    }
    let end = tokens.last().map_or(0, |(_, span)| span.end);
    tokens.push((Token::End, Span { source, start: end, end }));
    Ok(())
}

/// The quoted texts in an expression that has been checked.
pub fn texts_in(expression: &str) -> impl Iterator<Item = String> {
    let mut tokens = Vec::new();
    drop(read(expression, 0, &mut tokens));
    tokens.into_iter().filter_map(|(token, _)| match token {
        Token::Text(text) => Some(text),
        _ => None,
    })
}

fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let digits = |from: usize| {
        from + bytes[from..].iter().take_while(|&&b| b.is_ascii_digit() || b == b'_').count()
    };
    let mut end = digits(0);
    if bytes.get(end) == Some(&b'.') {
        end = digits(end + 1);
    }
    match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] => digits(end + 1),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits(end + 2),
        _ => end,
    }
}

fn quoted(text: &str, quote: char) -> Result<(String, usize), &'static str> {
    let mut content = String::new();
    let mut characters = text.char_indices().skip(1);
    while let Some((index, character)) = characters.next() {
        content.push(match character {
            '\n' => break,
            '\\' => match characters.next() {
                Some((_, 'n')) => '\n',
                Some((_, 't')) => '\t',
                Some((_, 'r')) => '\r',
                Some((_, escaped @ ('\\' | '"' | '\''))) => escaped,
                _ => {
                    return Err(
                        "in text, a backslash must be followed by n, t, r, a quote or a backslash",
                    );
                }
            },
            _ if character == quote => return Ok((content, index + 1)),
            _ => character,
        });
    }
    Err("this quote is never closed")
}
