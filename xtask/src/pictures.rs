//! Pictures in the terminal.

use std::env;

use anstream::{AutoStream, ColorChoice};
use picture::Ink;

/// Coloured blocks where standard output takes both colour and UTF-8, and otherwise ASCII.
pub(crate) fn ink() -> Ink {
    let mut locales = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().flat_map(env::var);
    let locale = locales.find(|locale| !locale.is_empty()).unwrap_or_default();
    // Windows has no such variables, and Rust writes Unicode to its console.
    let unicode = cfg!(windows) || locale.to_lowercase().replace('-', "").contains("utf8");
    let colour = AutoStream::choice(&std::io::stdout()) != ColorChoice::Never;
    if unicode && colour { Ink::Colour } else { Ink::Ascii }
}
