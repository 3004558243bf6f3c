//! Bytes in any usual encoding to a string with `\n` line ends.

use std::borrow::Cow;
use std::path::Path;

use encoding_rs::{
    BIG5, Encoding, GBK, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1251, WINDOWS_1252,
};

use crate::Error;

/// Decodes UTF-8, UTF-16 or a legacy code page, drops any byte-order mark, and ends lines with
/// `\n`. Binary files are refused. `path` is only for the message.
pub fn decode_text(path: &Path, bytes: &[u8]) -> Result<String, Error> {
    let refuse = |what: &str| {
        Error::invalid(
            format!("{} is {what}", path.display()),
            "Save your code as plain text, in UTF-8, from a code editor.",
        )
    };
    if let Some(what) = known_format(bytes) {
        return Err(refuse(what));
    }
    let text = match Encoding::for_bom(bytes) {
        Some((encoding, mark)) if encoding == UTF_8 => eight_bit(&bytes[mark..]),
        Some((encoding, mark)) => encoding.decode_without_bom_handling(&bytes[mark..]).0,
        None => match unmarked_utf16(bytes) {
            Some(encoding) => encoding.decode_without_bom_handling(bytes).0,
            None => eight_bit(bytes),
        },
    };
    // Old tools end a file with Ctrl-Z, and some exporters with NUL.
    let body = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    let controls = body.chars().filter(|c| c.is_ascii_control() && !c.is_whitespace()).count();
    let only_zeros = body.is_empty() && text.contains('\0');
    if only_zeros || body.contains('\0') || controls > 2 + body.len() / 50 {
        return Err(refuse("a binary file, not text"));
    }
    Ok(unix_line_ends(body))
}

pub(super) fn unix_line_ends(text: &str) -> String {
    // Converting a file to CRLF twice gives CR CR LF.
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

fn known_format(bytes: &[u8]) -> Option<&'static str> {
    const SIGNATURES: [(&[u8], &str); 7] = [
        (b"\xff\xfe\0\0", "saved as UTF-32"),
        (b"\0\0\xfe\xff", "saved as UTF-32"),
        (b"{\\rtf", "a rich text (RTF) document, not plain text"),
        (b"%PDF-", "a PDF document, not plain text"),
        (b"PK\x03\x04", "a binary file (a zip or a Word document), not text"),
        (b"\x03\x02\x23\x07", "a binary file (compiled SPIR-V), not text"),
        (b"version https://git-lfs", "a Git LFS pointer, not the file itself"),
    ];
    SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)).map(|&(_, what)| what)
}

/// Code is mostly ASCII, so in UTF-16 every other byte is mostly zero.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let ascii = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let mostly = |letter: usize| {
        let units =
            bytes.chunks_exact(2).filter(|unit| ascii(unit[letter]) && unit[1 - letter] == 0);
        units.count() * 4 > bytes.len()
    };
    [UTF_16LE, UTF_16BE].into_iter().enumerate().find(|&(i, _)| mostly(i)).map(|(_, found)| found)
}

/// UTF-8, or else the likeliest code page. A wrong guess only garbles comments. What matters is
/// that the second byte of a two-byte letter never becomes a backslash, which would join two lines.
fn eight_bit(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = std::str::from_utf8(bytes) {
        return text.into();
    }
    let whole_words = bytes.windows(4).any(|run| run.iter().all(|byte| !byte.is_ascii()));
    let false_backslash = bytes.windows(2).any(|pair| !pair[0].is_ascii() && pair[1] == b'\\');
    if whole_words || false_backslash {
        // Other encodings often pass for Shift-JIS, as its rarely used half-width letters.
        let plausible =
            |text: &Cow<'_, str>| !text.contains(|c| ('\u{ff61}'..='\u{ff9f}').contains(&c));
        let two_byte = [SHIFT_JIS, GBK, BIG5].into_iter().find_map(|encoding| {
            encoding.decode_without_bom_handling_and_without_replacement(bytes).filter(plausible)
        });
        if let Some(text) = two_byte {
            return text;
        }
    }
    let encoding = match (false_backslash, whole_words) {
        (true, _) => SHIFT_JIS,
        (false, true) => WINDOWS_1251,
        (false, false) => WINDOWS_1252,
    };
    encoding.decode_without_bom_handling(bytes).0
}
