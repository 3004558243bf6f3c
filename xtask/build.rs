//! Lists the lessons that Cargo.toml depends on, so that each is registered in one place.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    println!("cargo::rerun-if-changed=Cargo.toml");
    let manifest = fs::read_to_string("Cargo.toml")?;
    let lines = manifest.lines().filter(|line| line.starts_with("lesson-"));
    let names = lines.filter_map(|line| line.split(['.', ' ', '=']).next());
    let mut crates: Vec<_> = names.map(|name| name.replace('-', "_")).collect();
    crates.sort();
    fs::write(out.join("lessons.rs"), format!("each_lesson! {{ {} }}", crates.join(" ")))
}
