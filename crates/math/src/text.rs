//! The bytes of a text file.

use encoding_rs::UTF_8;

/// The first bytes of files that people mistake for text.
const NOT_TEXT: [(&[u8], &str); 4] = [
    (
        b"PK\x03\x04",
        "this is a spreadsheet (.xlsx or .ods) or a zip archive, not text; save it as CSV",
    ),
    (
        b"\xD0\xCF\x11\xE0",
        "this is a spreadsheet (.xls) or an Office document, not text; save it as CSV",
    ),
    (b"\x1F\x8B", "this file is compressed with gzip; unpack it first"),
    (b"{\\rtf", "this is rich text (RTF); save it as plain text"),
];

/// Reads UTF-8, or UTF-16 after its byte order mark. Other bytes become U+FFFD, and lines end in
/// `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    if let Some((_, message)) = NOT_TEXT.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(message.to_string());
    }
    let (text, ..) = UTF_8.decode(bytes);
    // Old DOS programs end a file with Ctrl-Z.
    let text = text
        .trim_start_matches('\u{FEFF}')
        .trim_end_matches('\x1A')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    if let Some((offset, found)) =
        text.char_indices().find(|(_, c)| c.is_control() && !c.is_ascii_whitespace())
    {
        let line = text[..offset].matches('\n').count() + 1;
        let code = u32::from(found);
        return Err(format!(
            "line {line} has the control code {code:#04x}, as in a binary file; {SAVE_AS_UTF_8}"
        ));
    }
    Ok(text)
}

pub const SAVE_AS_UTF_8: &str = "save the file as UTF-8";

/// Whether bytes were lost when the text was decoded.
pub fn is_damaged(text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER)
}

/// Says where bytes were lost, if any were.
pub fn damage(text: &str) -> Option<String> {
    let mut lines =
        (1..).zip(text.lines()).filter(|(_, line)| is_damaged(line)).map(|(number, _)| number);
    let first: usize = lines.next()?;
    let others = match lines.count() {
        0 => String::new(),
        more => format!(" (and {more} more)"),
    };
    Some(format!("line {first}{others} has bytes that are not UTF-8 text; {SAVE_AS_UTF_8}"))
}

/// The start of a user's text, short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    let mut characters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = characters.by_ref().take(60).collect();
    if characters.next().is_some() { start + "..." } else { start }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "play = \"misère\"\n# 5 €\n";

    #[test]
    fn a_byte_order_mark_is_honoured() {
        let marked = format!("\u{FEFF}{TEXT}");
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [TEXT.as_bytes(), marked.as_bytes(), &little, &big] {
            assert_eq!(decode(bytes).unwrap(), TEXT);
        }
        assert_eq!(decode(b"").unwrap(), "");
    }

    #[test]
    fn no_code_page_is_guessed() {
        let text = decode(b"mis\xC3\xA8re\nErd\xF5s\n").unwrap();
        assert_eq!(text, "misère\nErd\u{FFFD}s\n");
        assert!(damage(&text).unwrap().starts_with("line 2 has"));
        assert_eq!(damage(TEXT), None);
    }

    #[test]
    fn every_line_ending_becomes_a_line_feed() {
        assert_eq!(decode(b"a\r\nb\rc\n\r\nd\x1A").unwrap(), "a\nb\nc\n\nd");
    }

    #[test]
    fn what_is_not_text_is_named() {
        let cases: [(&[u8], &str); 5] = [
            (b"PK\x03\x04\x14\0", "spreadsheet (.xlsx"),
            (b"\xD0\xCF\x11\xE0\xA1\xB1", "spreadsheet (.xls)"),
            (b"\x7FELF\x02\x01\x01\0", "binary file"),
            (b"\0\0\0\0\0\0", "binary file"),
            (b"\xFF\xFE\0\0a\0\0\0", "save the file as UTF-8"),
        ];
        for (bytes, cause) in cases {
            let message = decode(bytes).unwrap_err();
            assert!(message.contains(cause), "{message}");
        }
    }
}
