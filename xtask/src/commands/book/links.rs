//! Follows every link of the built site, and repairs those that only made sense in the repository.

use std::collections::BTreeSet;

use crate::tree::listing::Files;

/// mdBook's copies of other pages, whose links are reported where they were written.
const COPIES: [&str; 2] = ["index.html", "print.html"];

/// What to do with a link.
enum Verdict {
    Keep,
    Replace(String),
    /// It leads to a part of the course that the book leaves out, so only its text stays.
    Drop,
    Broken,
}

/// Repairs the pages of `site`, and describes each link that leads nowhere.
pub(super) fn repair(site: &mut Files, sources: &Files) -> BTreeSet<String> {
    let mut broken = BTreeSet::new();
    let pages: Vec<_> = site.keys().filter(|path| path.ends_with(".html")).cloned().collect();
    for page in pages {
        let mut html = String::from_utf8_lossy(&site[&page]).into_owned();
        for (attribute, link) in links(&html) {
            let old = format!(" {attribute}=\"{link}\"");
            match judge(&page, &link, site, sources) {
                Verdict::Keep => {}
                Verdict::Replace(new) => {
                    html = html.replace(&old, &format!(" {attribute}=\"{new}\""))
                }
                Verdict::Drop => html = html.replace(&old, ""),
                Verdict::Broken if COPIES.contains(&page.as_str()) => {}
                Verdict::Broken => {
                    let [page, link] = [&page, &link].map(|it| it.replace(".html", ".md"));
                    broken.insert(format!("{page} links to {link}, which is not there"));
                }
            }
        }
        site.insert(page, html.into());
    }
    broken
}

/// Each `href` and `src` in a page's tags. A `<` in its text is written `&lt;`, and opens no tag.
fn links(html: &str) -> BTreeSet<(&'static str, String)> {
    let tags = html.split('<').filter_map(|rest| rest.split('>').next());
    let of = |tag: &str| {
        ["href", "src"].map(|attribute| {
            let (_, rest) = tag.split_once(&format!(" {attribute}=\""))?;
            Some((attribute, rest.split('"').next()?.to_owned()))
        })
    };
    tags.flat_map(of).flatten().collect()
}

fn judge(page: &str, link: &str, site: &Files, sources: &Files) -> Verdict {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    if file.contains(':') || file.starts_with("//") {
        return Verdict::Keep;
    }
    let target = if file.is_empty() { Some(page.to_owned()) } else { resolve(page, file) };
    let Some(target) = target else { return Verdict::Broken };
    if let Some(bytes) = site.get(&target) {
        let id = format!(" id=\"{}\"", unescape(anchor));
        let found = anchor.is_empty() || String::from_utf8_lossy(bytes).contains(&id);
        return if found { Verdict::Keep } else { Verdict::Broken };
    }
    // A source file has a page of its own, and a folder is shown by its README.
    let has_page = |end: &&str| site.contains_key(&format!("{target}{end}"));
    if let Some(end) = [".html", "/README.html"].into_iter().find(has_page) {
        return Verdict::Replace(format!("{}{end}", file.trim_end_matches('/')));
    }
    let (markdown, folder) = (target.replace(".html", ".md"), format!("{target}/"));
    let is_it = |path: &String| *path == target || *path == markdown || path.starts_with(&folder);
    // A handout has no solutions, which is no fault of a page that links to one.
    let is_withheld =
        target.starts_with("solutions") && !sources.keys().any(|it| it.starts_with("solutions/"));
    match sources.keys().any(is_it) || is_withheld || target.starts_with("exercises") {
        true => Verdict::Drop,
        false => Verdict::Broken,
    }
}

/// The path from the top that `link` on `page` leads to, unless it leaves the course.
pub(super) fn resolve(page: &str, link: &str) -> Option<String> {
    plain_text::link_target(page, &unescape(link))
}

/// Turns each `%20` and its like back into a character.
fn unescape(link: &str) -> String {
    let mut pieces = link.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([&[byte], &piece.as_bytes()[2..]].concat()),
            None => bytes.extend([b"%", piece.as_bytes()].concat()),
        }
    }
    String::from_utf8_lossy(&bytes).into()
}
