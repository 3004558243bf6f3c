//! How long a student waits for a verdict, beside rustlings, which must be on the PATH.
//!
//! Run it with `cargo bench -p xtask --profile dev`. It works in temporary folders.

#[cfg(not(unix))]
fn main() {
    eprintln!("This benchmark needs a Unix pseudo-terminal.");
}

#[cfg(unix)]
fn main() -> anyhow::Result<()> {
    unix::main()
}

#[cfg(unix)]
mod unix {
    use std::fs;
    use std::io::Read;
    use std::path::Path;
    use std::process::Command;
    use std::time::{Duration, Instant};

    use anyhow::{Context, Result, ensure};
    use checker::Kind;

    const ROUNDS: usize = 21;
    const PROGRAM: &str = env!("CARGO_BIN_EXE_gpu-course");

    pub fn main() -> Result<()> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let scratch = tempfile::tempdir()?;
        let (course, rustlings) = (scratch.path().join("course"), scratch.path().join("rustlings"));
        run(Command::new(PROGRAM).arg("handout").arg(&course).current_dir(&root))?;
        run(Command::new("rustlings").arg("init").current_dir(&scratch))
            .context("install it with `cargo install rustlings@6.5.0`")?;

        let solved = fs::read_to_string(root.join("solutions/02-saxpy/saxpy.wgsl"))?;
        let answer = course.join("exercises/02-saxpy/saxpy.wgsl");
        // Taken by turns, so that a machine whose speed drifts treats all three alike.
        let mut times = [const { Vec::new() }; 3];
        for round in 0..=ROUNDS {
            let program = format!("fn main() {{ println!(\"{round}\"); }}\n");
            fs::write(rustlings.join("exercises/00_intro/intro2.rs"), program)?;
            fs::write(&answer, format!("{solved}// {round}\n"))?;
            let check = |command: &mut Command| {
                let command = command.args(["check", "saxpy", "--device", "sim", "--file"]);
                timed(command.arg(&answer).current_dir(&root))
            };
            times[0].push(timed(
                Command::new("rustlings").args(["run", "intro2"]).current_dir(&rustlings),
            )?);
            times[1].push(check(Command::new(env!("CARGO")).arg("xtask"))?);
            times[2].push(check(&mut Command::new(PROGRAM))?);
        }
        let theirs = median("rustlings run", None, |round| Ok(times[0][round]))?;
        median("cargo xtask check", Some(theirs), |round| Ok(times[1][round]))?;
        median("gpu-course check", Some(theirs), |round| Ok(times[2][round]))?;
        watch(&course, &answer, &solved, theirs)?;

        let lessons = xtask::lessons();
        let exercises = lessons.iter().flat_map(|lesson| &lesson.exercises);
        let ids: Vec<_> = exercises.filter(|e| e.kind() == Kind::Kernel).map(|e| e.id).collect();
        median(&format!("{} kernel solutions", ids.len()), None, |_| {
            let flags = ["check", "--solutions", "--device", "sim"];
            timed(Command::new(PROGRAM).args(flags).args(&ids).current_dir(&root))
        })?;
        Ok(())
    }

    /// From a save to its verdict on the terminal. The saves are wrong in two ways by turns, so
    /// that each verdict is new, and every case runs for each.
    fn watch(course: &Path, answer: &Path, solved: &str, theirs: Duration) -> Result<()> {
        fs::write(answer, solved.replace("+ params.b", "- params.b"))?;
        let (mut pty, pts) = pty_process::blocking::open()?;
        pty.resize(pty_process::Size::new(60, 100))?;
        let command = pty_process::blocking::Command::new(PROGRAM).env("TERM", "xterm");
        let command = command.args(["watch", "saxpy", "--device", "sim"]).current_dir(course);
        let mut child = command.spawn(pts)?;
        let mut terminal = vt100::Parser::new(60, 100, 0);
        let mut wait_for = |text: &str| -> Result<()> {
            let mut bytes = [0; 1 << 16];
            while !terminal.screen().contents().contains(text) {
                let count = pty.read(&mut bytes)?;
                ensure!(count > 0, "watch ended");
                terminal.process(&bytes[..count]);
            }
            Ok(())
        };
        wait_for("wrong-output")?;
        let edits = [("+ params.b", "", "b is left out"), (">=", ">", "out-of-bounds")];
        let measured = median("watch, save to verdict", Some(theirs), |round| {
            let (from, to, verdict) = edits[round % 2];
            // A student's saves do not keep step with the watcher's polling.
            std::thread::sleep(Duration::from_millis(50 + round as u64));
            let start = Instant::now();
            fs::write(answer, solved.replace(from, to))?;
            wait_for(verdict).map(|()| start.elapsed())
        });
        child.kill()?;
        child.wait()?;
        measured.map(drop)
    }

    /// Prints the median of the rounds after the first, which warms up.
    fn median(
        name: &str,
        theirs: Option<Duration>,
        round: impl FnMut(usize) -> Result<Duration>,
    ) -> Result<Duration> {
        let mut times = (0..=ROUNDS).map(round).collect::<Result<Vec<_>>>()?.split_off(1);
        times.sort();
        let [least, middle, most] = [0, ROUNDS / 2, ROUNDS - 1].map(|at| times[at]);
        let share =
            theirs.map(|theirs| format!(", {:.2} of rustlings", middle.div_duration_f64(theirs)));
        let [least, ms, most] = [least, middle, most].map(|time| time.as_millis());
        println!("{name:<24} {ms:>5} ms ({least} to {most}){}", share.unwrap_or_default());
        Ok(middle)
    }

    fn timed(command: &mut Command) -> Result<Duration> {
        let start = Instant::now();
        run(command).map(|()| start.elapsed())
    }

    fn run(command: &mut Command) -> Result<()> {
        let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
        ensure!(
            output.status.success(),
            "{command:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(())
    }
}
