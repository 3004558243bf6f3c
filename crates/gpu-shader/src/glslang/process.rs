//! Talks to helper processes, which are kept for reuse: glslang is slow to start.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Mutex, PoisonError};

use super::Dialect;
use crate::limits;

/// What to do with a text.
#[derive(Clone, Copy)]
pub(crate) enum Step<'a> {
    /// Expand its macros, keeping each token on its line.
    Preprocess,
    /// Make SPIR-V of this entry point.
    Compile(&'a str),
}

/// Why glslang gave no output.
pub(crate) enum Failure {
    /// It refused the text, with this log.
    Refused(String),
    Crashed,
    /// It ran out of time or memory, or its output is too long.
    TooLarge,
    CannotStart(io::Error),
}

/// glslang leaks a little with each request, which must never add up to the limit on memory.
const REQUESTS_PER_PROCESS: u32 = 500;
const REPLY_BYTES: u32 = 16 << 20;

/// With these words in its log, glslang admits that its SPIR-V is wrong.
pub(crate) const MISSING: &str = "Missing functionality: ";

static IDLE: Mutex<Vec<Process>> = Mutex::new(Vec::new());

pub(crate) fn ask(
    helper: &Path,
    step: Step<'_>,
    dialect: Dialect,
    text: &str,
) -> Result<Vec<u8>, Failure> {
    let (step, entry) = match step {
        Step::Preprocess => ("preprocess", ""),
        Step::Compile(entry) => ("compile", entry),
    };
    let dialect = match dialect {
        Dialect::Vulkan => "vulkan",
        Dialect::OpenGl => "opengl",
        Dialect::Hlsl => "hlsl",
    };
    let mut request = Vec::new();
    for field in [step, dialect, entry, text] {
        request.extend((field.len() as u32).to_le_bytes());
        request.extend(field.as_bytes());
    }
    let idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner).pop();
    // One shader must not be blamed for the state in which another left a process.
    match idle.map(|process| process.ask(request.clone())) {
        None | Some(Err(Failure::Crashed)) => {
            Process::start(helper).map_err(Failure::CannotStart)?.ask(request)
        }
        Some(result) => result,
    }
}

struct Process {
    child: Child,
    requests: Sender<Vec<u8>>,
    replies: Receiver<io::Result<[Vec<u8>; 2]>>,
    served: u32,
}

impl Process {
    fn start(helper: &Path) -> io::Result<Self> {
        let mut child = Command::new(helper)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let (Some(mut input), Some(mut output)) = (child.stdin.take(), child.stdout.take()) else {
            return Err(io::Error::other("it has no pipes"));
        };
        let (requests, queue) = mpsc::channel::<Vec<u8>>();
        let (sender, replies) = mpsc::channel();
        // Pipes have no time limit, so a thread waits on them.
        std::thread::Builder::new().spawn(move || {
            for request in queue {
                let reply = input
                    .write_all(&request)
                    .and_then(|()| Ok([field(&mut output)?, field(&mut output)?]));
                drop(sender.send(reply));
            }
        })?;
        Ok(Self { child, requests, replies, served: 0 })
    }

    fn ask(mut self, request: Vec<u8>) -> Result<Vec<u8>, Failure> {
        drop(self.requests.send(request));
        let [log, output] = match self.replies.recv_timeout(limits::TIME) {
            Ok(Ok(reply)) => reply,
            Err(RecvTimeoutError::Timeout) => return Err(Failure::TooLarge),
            Ok(Err(error)) if error.kind() == io::ErrorKind::FileTooLarge => {
                return Err(Failure::TooLarge);
            }
            Ok(Err(_)) | Err(RecvTimeoutError::Disconnected) => return Err(self.cause_of_death()),
        };
        self.served += 1;
        if self.served < REQUESTS_PER_PROCESS {
            IDLE.lock().unwrap_or_else(PoisonError::into_inner).push(self);
        }
        let log = String::from_utf8_lossy(&log).into_owned();
        if output.is_empty() || log.contains(MISSING) {
            Err(Failure::Refused(log))
        } else {
            Ok(output)
        }
    }

    fn cause_of_death(mut self) -> Failure {
        drop(self.child.kill());
        let mut last_words = String::new();
        if let Some(errors) = self.child.stderr.take() {
            drop(errors.take(limits::MESSAGE_BYTES as u64).read_to_string(&mut last_words));
        }
        if last_words.contains("bad_alloc") || last_words.contains("memory allocation") {
            Failure::TooLarge
        } else if last_words.contains("error while loading") || last_words.contains("' not found") {
            // The system's loader speaks, of a helper that was built for another machine.
            Failure::CannotStart(io::Error::other(last_words.trim().to_owned()))
        } else {
            Failure::Crashed
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.child.kill());
        drop(self.child.wait());
    }
}

fn field(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 4];
    input.read_exact(&mut length)?;
    let length = u32::from_le_bytes(length);
    if length > REPLY_BYTES {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let mut bytes = vec![0; length as usize];
    input.read_exact(&mut bytes)?;
    Ok(bytes)
}
