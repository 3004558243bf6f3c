//! Paths as text with `/` between their parts, as messages, JSON files, links and zips have them.

use std::path::{MAIN_SEPARATOR, Path};

/// Takes the place of `Path::display`.
///
/// Windows accepts both `/` and `\`, so a path that was joined from pieces has a mixture. With `/`
/// alone, output is the same on every system and matches the lessons' pages.
pub trait ShowPath {
    /// The path, with `/` between its parts.
    fn shown(&self) -> String;
}

impl<T: AsRef<Path> + ?Sized> ShowPath for T {
    fn shown(&self) -> String {
        with_slashes(&self.as_ref().to_string_lossy(), MAIN_SEPARATOR)
    }
}

fn with_slashes(path: &str, separator: char) -> String {
    // Elsewhere, `\` is an ordinary letter of a name.
    if separator != '\\' {
        return path.into();
    }
    // `canonicalize` adds these prefixes, and Windows does not accept `/` after them.
    let usual = match path.strip_prefix(r"\\?\UNC\") {
        Some(share) => &format!("//{share}"),
        None => path.strip_prefix(r"\\?\").unwrap_or(path),
    };
    usual.replace('\\', "/")
}

/// Resolves `.` and `..` in a relative path. Gives `None` if it is absolute or climbs out.
pub fn enclosed(path: &str) -> Option<String> {
    let drive = matches!(path.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic());
    if path.starts_with('/') || drive {
        return None;
    }
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            part => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// The [`enclosed`] path that a link in the file `from` leads to.
pub fn link_target(from: &str, link: &str) -> Option<String> {
    let folder = &from[..from.rfind('/').map_or(0, |slash| slash + 1)];
    enclosed(&format!("{folder}{link}")).filter(|_| !link.starts_with('/'))
}

#[cfg(test)]
mod tests {
    use super::{link_target, with_slashes};

    #[test]
    fn a_link_is_followed_from_its_folder_and_never_leads_outside() {
        for (from, link, target) in [
            ("a.md", "./b//c.md", Some("b/c.md")),
            ("a/b/c.md", "../d/", Some("a/d")),
            ("a/b.md", "../../c.md", None),
            ("a/b.md", "/c.md", None),
            ("a.md", "C:/c.md", None),
        ] {
            assert_eq!(link_target(from, link).as_deref(), target, "{from}: {link}");
        }
    }

    #[test]
    fn only_on_windows_a_backslash_becomes_a_slash() {
        for (path, shown) in [
            (r"..\exercises/02-saxpy\saxpy.wgsl", "../exercises/02-saxpy/saxpy.wgsl"),
            (r"\\?\C:\Users\Zoë\out", "C:/Users/Zoë/out"),
            (r"\\?\UNC\server\home\out", "//server/home/out"),
            (r"\\server\home\out", "//server/home/out"),
        ] {
            assert_eq!(with_slashes(path, '\\'), shown);
            assert_eq!(with_slashes(path, '/'), path);
        }
    }
}
