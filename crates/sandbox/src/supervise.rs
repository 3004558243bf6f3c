//! Runs a process, and ends it with all that it started when it passes a limit.

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use crate::platform::Family;

/// How often memory and processes are counted.
const PATROL: Duration = Duration::from_millis(100);

/// Limits on a process and its descendants together.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Time on the clock.
    pub time: Duration,
    /// Bytes of memory in use.
    pub memory: u64,
    /// Processes and threads alive at once. On Windows, only processes are counted.
    pub tasks: u64,
    /// Bytes written to standard output, and again to standard error.
    pub output: usize,
}

/// Why a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// It ended by itself, well or badly.
    Exited(ExitStatus),
    /// It passed this limit on time.
    Time(Duration),
    /// It passed this limit on memory.
    Memory(u64),
    /// It passed this limit on processes and threads.
    Tasks(u64),
    /// It passed this limit on output.
    Output(usize),
}

impl End {
    /// Whether it ended by itself, and well.
    pub fn is_success(self) -> bool {
        matches!(self, End::Exited(status) if status.success())
    }

    /// Whether the system ended it for using memory that is not its own.
    pub fn is_bad_access(self) -> bool {
        let End::Exited(status) = self else { return false };
        #[cfg(unix)]
        return std::os::unix::process::ExitStatusExt::signal(&status) == Some(libc::SIGSEGV);
        // Windows calls this STATUS_ACCESS_VIOLATION.
        #[cfg(not(unix))]
        return status.code() == Some(0xC000_0005_u32.cast_signed());
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            End::Exited(status) => write!(f, "ended with {status}"),
            End::Time(time) => write!(f, "ran for more than {} s", time.as_secs()),
            End::Memory(bytes) => write!(f, "used more than {} MiB of memory", bytes >> 20),
            End::Tasks(tasks) => write!(f, "started more than {tasks} processes and threads"),
            End::Output(bytes) => write!(f, "printed more than {} KiB", bytes >> 10),
        }
    }
}

/// A process that has ended.
#[derive(Debug)]
pub struct Finished {
    /// Why it ended.
    pub end: End,
    /// Its standard output, up to the limit.
    pub stdout: Vec<u8>,
    /// Its standard error, up to the limit.
    pub stderr: Vec<u8>,
}

/// What a process and its descendants hold at one moment.
#[derive(Default)]
pub struct Usage {
    pub memory: u64,
    pub tasks: u64,
}

/// Runs `command` with `input` on its standard input, until it ends or passes a limit.
///
/// It also ends if the calling process does, even when that one is killed.
pub fn supervise(mut command: Command, input: &[u8], limits: &Limits) -> io::Result<Finished> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (family, mut child) = Family::start(&mut command)?;
    let (Some(mut stdin), Some(stdout), Some(stderr)) =
        (child.stdin.take(), child.stdout.take(), child.stderr.take())
    else {
        unreachable!("all three streams are piped");
    };

    thread::scope(|scope| {
        let (flooded, floods) = mpsc::channel();
        let flooded_too = flooded.clone();
        // A child need not read its input, so a closed pipe is no failure.
        scope.spawn(move || stdin.write_all(input).ok());
        let stdout = scope.spawn(|| collect(stdout, limits.output, flooded));
        let stderr = scope.spawn(|| collect(stderr, limits.output, flooded_too));

        let end = watch(&family, &mut child, limits, &floods);
        drop(family);
        // It may have left its family. This fails only when it has ended already.
        let _ = child.kill();
        child.wait()?;
        let [stdout, stderr] = [stdout, stderr].map(|reader| reader.join().unwrap_or_default());
        let end = match floods.try_recv() {
            Ok(()) => End::Output(limits.output),
            Err(_) => end?,
        };
        Ok(Finished { end, stdout, stderr })
    })
}

/// Reads a stream to its end, or to the limit.
fn collect(stream: impl Read, limit: usize, flooded: Sender<()>) -> Vec<u8> {
    let mut bytes = Vec::new();
    // After an error, what was read so far is still the best account of the child.
    let _ = stream.take(limit as u64 + 1).read_to_end(&mut bytes);
    if bytes.len() > limit {
        bytes.truncate(limit);
        let _ = flooded.send(());
    }
    bytes
}

fn watch(
    family: &Family,
    child: &mut Child,
    limits: &Limits,
    floods: &mpsc::Receiver<()>,
) -> io::Result<End> {
    let start = Instant::now();
    let mut next_patrol = PATROL;
    loop {
        match floods.recv_timeout(PATROL) {
            Ok(()) => return Ok(End::Output(limits.output)),
            // Both streams have closed, so the child is most likely about to exit.
            Err(RecvTimeoutError::Disconnected) => thread::sleep(Duration::from_micros(300)),
            Err(RecvTimeoutError::Timeout) => {}
        }
        if let Some(status) = child.try_wait()? {
            return Ok(End::Exited(status));
        }
        let elapsed = start.elapsed();
        if elapsed > limits.time {
            return Ok(End::Time(limits.time));
        }
        if elapsed >= next_patrol {
            next_patrol = elapsed + PATROL;
            let usage = family.usage();
            if usage.memory > limits.memory {
                return Ok(End::Memory(limits.memory));
            }
            if usage.tasks > limits.tasks {
                return Ok(End::Tasks(limits.tasks));
            }
        }
    }
}
