//! Keeps students' names and messages as plain text in pages, spreadsheets, terminals and paths.

use std::borrow::Cow;
use std::fmt::{self, Write};

pub use checker::digest;

/// Shows text in HTML or XML, in an element or a quoted attribute.
pub struct Markup<'a>(pub &'a str);

impl fmt::Display for Markup<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        printable(self.0).chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\'' => f.write_str("&#39;"),
            c => f.write_char(c),
        })
    }
}

/// Drops colour codes, and replaces what a terminal would obey or XML forbids.
pub fn printable(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\x1b' if chars.next_if_eq(&'[').is_some() => {
                while chars.next_if(|c| c.is_ascii_digit() || *c == ';').is_some() {}
                chars.next_if(char::is_ascii_alphabetic);
            }
            '\r' => {}
            '\n' | '\t' => clean.push(c),
            '\u{fffe}' | '\u{ffff}' | '\u{202a}'..='\u{202e}' => clean.push('\u{fffd}'),
            c if c.is_control() => clean.push('\u{fffd}'),
            c => clean.push(c),
        }
    }
    clean
}

/// One CSV field, which a spreadsheet will not take for a formula.
pub fn csv_field(text: &str) -> Cow<'_, str> {
    let formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    if !formula && !text.contains(|c: char| matches!(c, ',' | ';' | '"') || c.is_control()) {
        return text.into();
    }
    let guard = if formula { "'" } else { "" };
    format!("\"{guard}{}\"", printable(text).replace('"', "\"\"")).into()
}

/// A file name that is legal on every system. It is `id` itself when that is.
pub fn file_name(id: &str) -> String {
    let legal = |c: char| !c.is_control() && !r#"<>:"/\|?*"#.contains(c);
    let stem = id.split('.').next().unwrap_or(id).to_ascii_lowercase();
    let device = matches!(&*stem, "con" | "prn" | "aux" | "nul")
        || matches!(stem.as_bytes(), [b'c', b'o', b'm', n] | [b'l', b'p', b't', n] if n.is_ascii_digit());
    let bad_ends = id.is_empty() || id.starts_with('.') || id.ends_with(['.', ' ']);
    if id.chars().all(legal) && id.len() <= 200 && !device && !bad_ends {
        id.into()
    } else {
        distinct_file_name(id)
    }
}

/// A legal file name that no other id shares, even where case is ignored.
pub fn distinct_file_name(id: &str) -> String {
    let plain = |c: char| if c.is_alphanumeric() { c } else { '_' };
    let start: String = id.chars().take(40).map(plain).collect();
    format!("{start}-{}", &digest([id.as_bytes()])[..8])
}

/// A count with its noun: "1 student", "2 students".
pub fn count(number: usize, noun: &str) -> String {
    plain_text::counted(number as u64, noun)
}

/// The first few of some names, and how many more there are.
pub fn some_of<T: AsRef<str>>(names: &[T]) -> String {
    const SHOWN: usize = 8;
    let shown: Vec<&str> = names.iter().take(SHOWN).map(T::as_ref).collect();
    match names.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
