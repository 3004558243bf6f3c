//! Whether cargo started this program in a checkout, or it was installed.

use std::env;
use std::path::PathBuf;

/// The file that marks the top of a course.
pub const MARKER: &str = "course.toml";

/// The workspace from which cargo is running this program, if it is.
///
/// It is read at run time. A checkout that was copied with its target folder is not built again,
/// so the path at which the program was built may be another one's.
pub fn checkout() -> Option<PathBuf> {
    let manifest_folder = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR")?);
    let is_ours = env::var_os("CARGO_PKG_NAME")? == env!("CARGO_PKG_NAME");
    let root = manifest_folder.parent()?;
    (is_ours && root.join(MARKER).is_file()).then(|| root.to_owned())
}

/// What the student types before a command.
pub fn program() -> &'static str {
    if checkout().is_some() { "cargo xtask" } else { "gpu-course" }
}
