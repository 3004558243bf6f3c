//! Puts the ways in which a host program can fail into words.

use host_harness::protocol::{Cause, Failure};
use sandbox::End;

use super::{AnswerText, Stage, wgpu_errors};
use crate::{Code, Finding, Mistake};

const MESSAGE_CHARS: usize = 1500;

/// The finding for a case that ended in an error or a panic.
pub(super) fn describe(failure: &Failure, answer: &AnswerText) -> Finding {
    let mut text: String = failure.message.chars().take(MESSAGE_CHARS).collect();
    // wgpu lists the calls that were in progress, a line each, before the cause.
    if let Some((_, causes)) = text.split_once("Caused by:") {
        let causes: Vec<_> =
            causes.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        text = format!("wgpu rejected a call. {}", causes.join(": "));
    }
    let named = |code, name, fix| Finding::new(code, &text, "").caused_by(Mistake { name, fix });
    let finding = match &failure.cause {
        Cause::NotSubmitted => named(
            Code::HostFailed,
            "the commands were never submitted",
            "Recording commands runs nothing. Submit them, wait, and then read.",
        ),
        Cause::NotFinished => named(
            Code::HostFailed,
            "it reads without waiting",
            "`submit` returns before the device has done the work. Call `gpu.wait()` to wait for \
             it. Sleeping, or waiting for some frames, is not enough.",
        ),
        Cause::StoppedEarly => named(
            Code::HostFailed,
            "the clock stops before the device is done",
            "Uploads and submits return immediately, so this measures only the time to request the \
             work.",
        ),
        Cause::TooManyGroups => named(
            Code::Validation,
            "it asks for more groups than the data needs",
            "A dispatch counts workgroups, not invocations: pass `n.div_ceil(workgroup_size)`.",
        ),
        Cause::Rejected => {
            let help = "Fix that call, or the buffer or layout that it is given.";
            Finding::new(Code::Validation, text, help)
        }
        Cause::Panic if text.starts_with("not yet implemented") => {
            let help = "Replace it with your own code.";
            Finding::new(Code::HostFailed, "the program reached a `todo!()`", help)
        }
        Cause::Panic => Finding::new(
            Code::HostFailed,
            format!("the program panicked: {text}"),
            "Fix the cause. Where a call can fail, pass its error on with `?`.",
        ),
        Cause::Returned => Finding::new(
            Code::HostFailed,
            format!("the function returned an error: {text}"),
            "This case is a valid one, and should give a result.",
        ),
        Cause::Mistake { fix } => {
            Finding { mistake: Some(text.clone()), ..Finding::new(Code::HostFailed, text, fix) }
        }
        Cause::Machine => machine(&text),
    };
    // The other causes have their own words, which are not wgpu's.
    let is_from_wgpu = matches!(failure.cause, Cause::Rejected | Cause::Panic | Cause::Returned);
    let finding = match wgpu_errors::mistake(&failure.message).filter(|_| is_from_wgpu) {
        Some(mistake) => finding.caused_by(mistake),
        None => finding,
    };
    finding.at(failure.line.and_then(|line| answer.line(line)), "")
}

fn machine(message: &str) -> Finding {
    let help = "The problem is in the device, not in your answer. `--device sim` does not use that \
                device.";
    Finding::new(Code::NotJudged, message, help)
}

/// The finding for a program that stopped in the middle of a case.
pub(super) fn stopped(end: End, printed: &str, stage: Stage, answer: &AnswerText) -> Finding {
    if end.is_bad_access() && stage == Stage::Drive {
        return machine(&format!("the driver crashed: the program {end}"));
    }
    // Safe Rust makes a bad access only when its stack overflows.
    let is_safe = !answer.text.contains("unsafe");
    let help = match end {
        End::Time(_) => {
            "Look for a loop that never ends, or a wait for something that was never started. A \
             mapping's callback runs only when the device is polled."
        }
        End::Memory(_) => {
            "Look for a vector that grows in a loop, or a size that is far too large."
        }
        End::Tasks(_) => "The task needs no threads or processes of its own.",
        End::Output(_) => "Print less. A few values are usually enough.",
        // In the sandbox, Rust cannot find where the main stack ends, and so does not say this.
        _ if printed.contains("overflowed its stack") || (end.is_bad_access() && is_safe) => {
            "Its stack overflowed. Look for a function that calls itself, or a huge local array."
        }
        End::Exited(_) if printed.contains("memory allocation of") => {
            "It ran out of memory. Look for a size that is far too large."
        }
        _ if end.is_bad_access() => {
            "It used memory that is not its own. The task needs no `unsafe` code. Without any, look \
             for a function that calls itself, or a huge local array."
        }
        End::Exited(_) => "Return from the function, and do not end the process yourself.",
    };
    Finding::new(Code::HostFailed, format!("the program {end} before it gave a result"), help)
}
