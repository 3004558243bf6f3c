//! What file managers leave in a folder. xtask's build.rs shares this file.

/// Whether the Finder or Windows Explorer makes files of this name, without being asked.
pub fn is_litter(name: &str) -> bool {
    let known = [".DS_Store", "__MACOSX", "Thumbs.db", "desktop.ini"];
    // macOS keeps a file's attributes in `._NAME`, on a drive that has no other place for them.
    name.starts_with("._") || known.iter().any(|known| known.eq_ignore_ascii_case(name))
}
