//! The supervisor's limits on time, memory, processes and output.

use std::process::Command;
use std::time::Duration;

use sandbox::{End, Limits, supervise};

use crate::subject::{ROOMY, attempt};

fn shell(script: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", script]);
    command
}

#[test]
fn a_modest_process_gets_its_input_and_gives_its_output() {
    let finished = supervise(shell("cat; echo oh >&2; exit 3"), b"hello", &ROOMY).unwrap();
    assert!(matches!(finished.end, End::Exited(status) if status.code() == Some(3)));
    assert_eq!((&*finished.stdout, &*finished.stderr), (&b"hello"[..], &b"oh\n"[..]));
}

#[test]
fn time_is_limited_even_with_the_streams_closed() {
    let time = Duration::from_millis(200);
    for script in ["sleep 100", "exec sleep 100 >&- 2>&-"] {
        let finished = supervise(shell(script), b"", &Limits { time, ..ROOMY }).unwrap();
        assert_eq!(finished.end, End::Time(time));
    }
}

#[test]
fn memory_is_limited() {
    let limits = Limits { memory: 32 << 20, ..ROOMY };
    for deed in ["hold", "supervise"] {
        let finished = supervise(attempt(deed, "64"), b"", &limits).unwrap();
        assert_eq!(finished.end, End::Memory(32 << 20));
    }
}

#[test]
fn processes_and_threads_are_limited() {
    let limits = Limits { tasks: 5, ..ROOMY };
    for command in
        [shell("for i in 1 2 3 4 5 6; do sleep 100 & done; wait"), attempt("threads", "6")]
    {
        assert_eq!(supervise(command, b"", &limits).unwrap().end, End::Tasks(5));
    }
}

#[test]
fn output_is_limited() {
    let finished = supervise(attempt("flood", ""), b"", &ROOMY).unwrap();
    assert_eq!(finished.end, End::Output(ROOMY.output));
    assert_eq!(finished.stdout.len(), ROOMY.output);
}

#[test]
fn nothing_outlives_the_process() {
    // The output ends only when every process that holds it has ended.
    let finished = supervise(shell("(sleep 20; echo alive) &"), b"", &ROOMY).unwrap();
    assert!(matches!(finished.end, End::Exited(status) if status.success()));
    assert_eq!(finished.stdout, b"");
}
