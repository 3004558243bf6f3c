//! The launcher and the real cargo, in a small workspace that has the course's layout.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

const MAIN: &str = r#"fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [name, folder] = ["CARGO_PKG_NAME", "CARGO_MANIFEST_DIR"].map(|it| std::env::var(it).unwrap());
    assert!(name == "xtask" && folder.ends_with("xtask"));
    print!("{} {}", lesson::WORD, arguments.join("+"));
    std::process::exit(7);
}"#;
const XTASK: &str = "[package]\nname = 'xtask'\nedition = '2024'\n\
    [[bin]]\nname = 'gpu-course'\npath = 'src/main.rs'\n[dependencies]\nlesson.path = '../lesson'";
const LESSON: &str = "[package]\nname = 'lesson'\nedition = '2024'\n[features]\nloud = []\n";
const WORDS: &str = r#"pub const WORD: &str = if cfg!(feature = "loud") { "ONE" } else { "one" };"#;

struct Checkout(PathBuf);

impl Checkout {
    fn new(root: PathBuf) -> Self {
        let checkout = Self(root);
        checkout.write("Cargo.toml", "[workspace]\nresolver = '3'\nmembers = ['xtask']");
        checkout.write("xtask/Cargo.toml", XTASK);
        checkout.write("xtask/src/main.rs", MAIN);
        checkout.write("lesson/Cargo.toml", LESSON);
        checkout.write("lesson/src/lib.rs", WORDS);
        fs::create_dir_all(checkout.0.join("target/debug")).unwrap();
        fs::copy(env!("CARGO_BIN_EXE_launcher"), checkout.launcher()).unwrap();
        checkout
    }

    fn launcher(&self) -> PathBuf {
        self.0.join("target/debug/launcher").with_extension(env::consts::EXE_EXTENSION)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.0.join(name).parent().unwrap()).unwrap();
        fs::write(self.0.join(name), text).unwrap();
    }

    /// Starts it in a subfolder, as cargo would.
    fn start(&self, cargo: &str) -> Output {
        let mut command = Command::new(self.launcher());
        command.args(["check", "a b"]).current_dir(self.0.join("lesson/src"));
        command.env("CARGO", cargo).env("CARGO_TARGET_DIR", self.0.join("target"));
        command.env("CARGO_MANIFEST_DIR", self.0.join("crates/launcher")).output().unwrap()
    }

    fn needs_cargo(&self) -> bool {
        self.start("no-such-cargo").status.code() == Some(2)
    }

    /// Asserts what the program says, and that it soon starts without cargo.
    #[track_caller]
    fn says(&self, word: &str) {
        for _ in 0..20 {
            let output = self.start(env!("CARGO"));
            assert_eq!(output.status.code(), Some(7), "{output:?}");
            assert_eq!(String::from_utf8_lossy(&output.stdout), format!("{word} check+a b"));
            if !self.needs_cargo() {
                return;
            }
        }
        panic!("cargo is asked at every start");
    }
}

fn touch(file: &Path) {
    let file = fs::File::options().append(true).open(file).unwrap();
    file.set_modified(std::time::SystemTime::now()).unwrap();
}

#[test]
fn cargo_is_asked_only_after_an_input_changes() {
    let scratch = tempfile::tempdir().unwrap();
    let mut checkout = Checkout::new(scratch.path().join("my course"));
    checkout.says("one");
    checkout.write("lesson/src/kernel.wgsl", "");
    assert!(!checkout.needs_cargo());

    checkout.write("lesson/src/lib.rs", &WORDS.replace("one", "two"));
    checkout.says("two");
    checkout.write("lesson/Cargo.toml", &format!("{LESSON}default = ['loud']"));
    checkout.says("ONE");

    checkout.write(".cargo/config.toml", "");
    assert!(checkout.needs_cargo());
    checkout.says("ONE");
    for file in [checkout.0.join("Cargo.toml"), checkout.0.join("Cargo.lock"), checkout.launcher()]
    {
        touch(&file);
        assert!(checkout.needs_cargo(), "{}", file.display());
        checkout.says("ONE");
    }
    fs::remove_file(checkout.launcher().with_file_name("gpu-course.d")).unwrap();
    checkout.says("ONE");

    // A copy has the record of the original, which still matches the original's files.
    let copy = Checkout::new(scratch.path().join("copy"));
    for name in
        ["launcher.inputs", "gpu-course.d", &format!("gpu-course{}", env::consts::EXE_SUFFIX)]
    {
        fs::copy(checkout.launcher().with_file_name(name), copy.launcher().with_file_name(name))
            .unwrap();
    }
    checkout = copy;
    checkout.says("one");
}

#[test]
#[cfg(unix)]
fn only_a_terminal_is_shown_the_progress_of_a_build() {
    use std::io::Read;

    let scratch = tempfile::tempdir().unwrap();
    let checkout = Checkout::new(scratch.path().into());
    assert_eq!(String::from_utf8_lossy(&checkout.start(env!("CARGO")).stderr), "");

    checkout.write("lesson/src/lib.rs", "pub const WORD: &str = \"two\";");
    let (mut pty, pts) = pty_process::blocking::open().unwrap();
    let command = pty_process::blocking::Command::new(checkout.launcher()).current_dir(&checkout.0);
    let command = command.env("CARGO", env!("CARGO"));
    let command = command.env("CARGO_TARGET_DIR", checkout.0.join("target"));
    let command = command.env("CARGO_MANIFEST_DIR", checkout.0.join("crates/launcher"));
    let (mut child, mut shown) = (command.spawn(pts).unwrap(), Vec::new());
    // Linux ends a terminal's output with an error.
    pty.read_to_end(&mut shown).ok();
    assert_eq!(child.wait().unwrap().code(), Some(7));
    assert!(String::from_utf8_lossy(&shown).contains("Finished"));
}

#[test]
fn an_old_program_is_not_run_when_the_build_fails() {
    let scratch = tempfile::tempdir().unwrap();
    let checkout = Checkout::new(scratch.path().into());
    checkout.says("one");
    checkout.write("lesson/src/lib.rs", "not Rust");
    for _ in 0..2 {
        let output = checkout.start(env!("CARGO"));
        assert_eq!((output.status.code(), output.stdout.len()), (Some(101), 0));
        assert!(String::from_utf8_lossy(&output.stderr).contains("not Rust"));
    }
}

#[test]
fn a_file_that_is_saved_during_the_build_is_not_taken_as_built() {
    let scratch = tempfile::tempdir().unwrap();
    let checkout = Checkout::new(scratch.path().into());
    checkout.says("one");
    // Such a file is newer than the start of the build, as this one is for an hour.
    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(3600);
    let lock = fs::File::options().append(true).open(checkout.0.join("Cargo.lock")).unwrap();
    lock.set_modified(later).unwrap();
    for _ in 0..2 {
        assert_eq!(checkout.start(env!("CARGO")).status.code(), Some(7));
        assert!(checkout.needs_cargo());
    }
}
