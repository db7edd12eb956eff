//! The bytes of a text file, in the encodings that editors and spreadsheets write.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The first bytes of files that people mistake for text.
const NOT_TEXT: [(&[u8], &str); 6] = [
    (b"PK\x03\x04", "this is a spreadsheet (.xlsx or .ods) or a zip archive, not text; save it as CSV"),
    (b"\xD0\xCF\x11\xE0", "this is a spreadsheet (.xls) or an Office document, not text; save it as CSV"),
    (b"\x1F\x8B", "this file is compressed with gzip; unpack it first"),
    (b"{\\rtf", "this is rich text (RTF); save it as plain text"),
    (b"\xFF\xFE\0\0", "this file is UTF-32; save it as UTF-8"),
    (b"\0\0\xFE\xFF", "this file is UTF-32; save it as UTF-8"),
];

/// Reads UTF-8, UTF-16 or Windows-1252. The result has no byte order mark, and its lines end in `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    if let Some((_, message)) = NOT_TEXT.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(message.to_string());
    }
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess_encoding(bytes), 0));
    let (text, damaged) = encoding.decode_without_bom_handling(&bytes[mark_length..]);
    // Old DOS programs end a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches('\x1A').replace("\r\n", "\n").replace('\r', "\n");
    let line_of = |offset: usize| text[..offset].matches('\n').count() + 1;

    if let Some((offset, found)) = text.char_indices().find(|(_, c)| c.is_control() && !c.is_ascii_whitespace()) {
        let (line, code) = (line_of(offset), u32::from(found));
        return Err(format!("this looks like a binary file, not text: line {line} has the control code {code:#04x}"));
    }
    if damaged {
        let (line, name) = (line_of(text.find('\u{FFFD}').unwrap_or(0)), encoding.name());
        return Err(format!("line {line} is not {name} like the rest of the file; save the file again as UTF-8"));
    }
    Ok(text)
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    // Our files are mostly ASCII, so in UTF-16 most pairs of bytes have a zero on the same side.
    let mostly_zero = |side: usize| bytes.chunks_exact(2).filter(|pair| pair[side] == 0).count() * 4 > bytes.len();
    if mostly_zero(1) {
        UTF_16LE
    } else if mostly_zero(0) {
        UTF_16BE
    } else if bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii()) || bytes.is_ascii() {
        // Windows-1252 hardly ever forms a UTF-8 sequence by chance, so one such sequence settles it.
        UTF_8
    } else {
        WINDOWS_1252
    }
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
    fn every_encoding_gives_the_same_text() {
        for text in [TEXT.to_string(), format!("\u{FEFF}{TEXT}")] {
            let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes(), &little, &big] {
                assert_eq!(decode(bytes).unwrap(), TEXT);
            }
        }
        assert_eq!(decode(b"play = \"mis\xE8re\"\n# 5 \x80\n").unwrap(), TEXT);
        assert_eq!(decode(b"").unwrap(), "");
    }

    #[test]
    fn every_line_ending_becomes_a_line_feed() {
        assert_eq!(decode(b"a\r\nb\rc\n\r\nd\x1A").unwrap(), "a\nb\nc\n\nd");
    }

    #[test]
    fn what_is_not_text_is_named() {
        let cases: [(&[u8], &str); 7] = [
            (b"PK\x03\x04\x14\0", "spreadsheet (.xlsx"),
            (b"\xD0\xCF\x11\xE0\xA1\xB1", "spreadsheet (.xls)"),
            (b"\x7FELF\x02\x01\x01\0", "binary file"),
            (b"\0\0\0\0\0\0", "binary file"),
            (b"\xFF\xFE\0\0a\0\0\0", "UTF-32"),
            (b"\xFF\xFEa\0\n\0b", "line 2 is not UTF-16LE"),
            (b"mis\xC3\xA8re\nmis\xE8re\n", "line 2 is not UTF-8"),
        ];
        for (bytes, cause) in cases {
            let message = decode(bytes).unwrap_err();
            assert!(message.contains(cause), "{message}");
        }
    }
}
