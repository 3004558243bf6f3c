//! Lists the lessons that Cargo.toml depends on, so that each is registered in one place, and packs
//! the course's files for the program to carry.

#[expect(dead_code, reason = "only the program unpacks")]
#[path = "src/tree/listing.rs"]
mod listing;
// As a build dependency, whole-file would be built twice.
#[path = "../crates/whole-file/src/litter.rs"]
mod litter;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use litter::is_litter;

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    list_lessons(&out)?;
    pack_course(&out)
}

fn list_lessons(out: &Path) -> io::Result<()> {
    println!("cargo::rerun-if-changed=Cargo.toml");
    let manifest = fs::read_to_string("Cargo.toml")?;
    let lines = manifest.lines().filter(|line| line.starts_with("lesson-"));
    let names = lines.filter_map(|line| line.split(['.', ' ', '=']).next());
    let mut crates: Vec<_> = names.map(|name| name.replace('-', "_")).collect();
    crates.sort();
    fs::write(out.join("lessons.rs"), format!("each_lesson! {{ {} }}", crates.join(" ")))
}

fn pack_course(out: &Path) -> io::Result<()> {
    let root = Path::new("..");
    // `cargo install` must carry today's files. `cargo xtask` reads them from disk, and must not be
    // rebuilt when one is saved, nor fail to build when one is unreadable.
    let installing = env::var_os("PROFILE").is_some_and(|profile| profile == "release");
    if installing {
        for top in listing::TOP.iter().map(|top| root.join(top)).filter(|top| top.exists()) {
            println!("cargo::rerun-if-changed={}", top.display());
        }
    }
    let files = match listing::read(root) {
        Err(_) if !installing => listing::Files::new(),
        read => read?,
    };
    fs::write(out.join("course.pack"), listing::pack(&files))
}
