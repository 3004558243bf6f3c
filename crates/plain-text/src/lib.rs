//! Decodes a text file in any usual encoding. Every file that a user writes is read through here.
//! It also decides how a path and a count are written as text, and where such a path leads.

mod path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
pub use encoding_rs::{self, Encoding};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
pub use path::{ShowPath, enclosed, link_target};

/// The bytes are not text. The message completes the sentence "The file is ...".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NotText(&'static str);

/// The text in `bytes`, with no byte-order mark and with `\n` at the end of each line.
pub fn decode(bytes: &[u8]) -> Result<String, NotText> {
    decode_as(encoding_of(bytes), bytes)
}

/// The encoding that `bytes` are most likely in.
///
/// A legacy code page is a guess. A short text can be valid in two related ones, such as
/// Windows-1250 and ISO 8859-2, and then a few letters outside ASCII may be wrong.
pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    // chardetng does not detect UTF-16. Code and numbers are mostly ASCII, so in UTF-16 every
    // other byte is mostly zero.
    let is_utf16 = |letter: usize| {
        let is_ascii = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
        let units = bytes.chunks_exact(2);
        let ascii = units.filter(|unit| is_ascii(unit[letter]) && unit[1 - letter] == 0);
        ascii.count() * 4 > bytes.len()
    };
    match Encoding::for_bom(bytes) {
        // Some editors keep the mark of UTF-8 when they save in a code page.
        Some((marked, _)) if marked != UTF_8 => marked,
        _ if is_utf16(0) => UTF_16LE,
        _ if is_utf16(1) => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(without_mark(bytes), true);
            detector.guess(None, Utf8Detection::Deny)
        }
    }
}

/// As [`decode`], when the encoding is known.
pub fn decode_as(encoding: &'static Encoding, bytes: &[u8]) -> Result<String, NotText> {
    const SIGNATURES: [(&[u8], &str); 7] = [
        (b"\xff\xfe\0\0", "saved as UTF-32"),
        (b"\0\0\xfe\xff", "saved as UTF-32"),
        (b"{\\rtf", "a rich text (RTF) document, not plain text"),
        (b"%PDF-", "a PDF document, not plain text"),
        (b"PK\x03\x04", "a binary file (a zip or a Word document), not text"),
        (b"\x03\x02\x23\x07", "a binary file (compiled SPIR-V), not text"),
        (b"version https://git-lfs", "a Git LFS pointer, not the file itself"),
    ];
    if let Some((_, what)) = SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(NotText(what));
    }
    let (text, _) = encoding.decode_without_bom_handling(without_mark(bytes));
    // Old tools end a file with Ctrl-Z, and some exporters with NUL.
    let body = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    let controls = body.chars().filter(|c| c.is_ascii_control() && !c.is_whitespace()).count();
    let only_zeros = body.is_empty() && text.contains('\0');
    if only_zeros || body.contains('\0') || controls > 2 + body.len() / 50 {
        return Err(NotText("a binary file, not text"));
    }
    Ok(unix_line_ends(body))
}

/// `text` with `\n` at the end of each line.
pub fn unix_line_ends(text: &str) -> String {
    // Converting a file to CRLF twice gives CR CR LF.
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

fn without_mark(bytes: &[u8]) -> &[u8] {
    &bytes[Encoding::for_bom(bytes).map_or(0, |(_, length)| length)..]
}

/// A count with its noun, whose plural must end in a plain `s`: `1 step`, `2 steps`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

    use super::decode;

    #[test]
    fn a_sentence_in_a_legacy_code_page_keeps_its_letters() {
        for (encoding, comment) in [
            (WINDOWS_1252, "calcule le résultat de chaque élément"),
            (WINDOWS_1250, "każdy wątek dodaje dwie liczby i zapisuje wartość sumy"),
            (WINDOWS_1251, "каждый поток складывает два числа"),
            (SHIFT_JIS, "各スレッドが二つの数を足します"),
            (GBK, "每个线程把两个数字相加"),
            (BIG5, "每個執行緒把兩個數字相加"),
            (EUC_KR, "각 스레드는 두 숫자를 더합니다"),
        ] {
            let text = format!("// {comment}\nfn main() {{}}\n");
            assert_eq!(decode(&encoding.encode(&text).0), Ok(text), "{}", encoding.name());
        }
    }

    #[test]
    fn utf16_needs_no_byte_order_mark() {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            for mark in ["", "\u{feff}"] {
                let text = format!("{mark}let é = 1;\r\n");
                let bytes: Vec<u8> = text.encode_utf16().flat_map(order).collect();
                assert_eq!(decode(&bytes).as_deref(), Ok("let é = 1;\n"));
            }
        }
    }
}
