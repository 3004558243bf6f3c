//! Runs glslang for gpu-shader, in a process that may crash or be killed without harm.
//!
//! It answers requests on standard input until that closes, and never opens a file. A request is
//! four fields: the step (`preprocess` or `compile`), the dialect (`vulkan`, `opengl` or `hlsl`),
//! the entry point and the text. A reply is two: glslang's log, and the preprocessed text or the
//! SPIR-V, which is empty on failure. A field is a little-endian `u32` length and that many bytes.

mod glslang;

use std::ffi::CString;
use std::io::{self, Read, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// The parent stops a translation sooner. This ends one whose parent has died.
const ORPHAN_TIME: Duration = Duration::from_secs(30);
const STACK_BYTES: usize = 64 << 20;

fn main() -> io::Result<()> {
    limit_memory();
    let (request_sender, requests) = mpsc::channel();
    let (reply_sender, replies) = mpsc::channel();
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        glslang::initialize();
        for request in requests {
            drop(reply_sender.send(glslang::run(&request)));
        }
    })?;
    while let Ok(request) = read_request(&mut io::stdin().lock()) {
        request_sender.send(request).map_err(io::Error::other)?;
        let reply = match replies.recv_timeout(ORPHAN_TIME) {
            Ok(reply) => reply,
            Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => {
                std::process::abort()
            }
        };
        let mut out = io::stdout().lock();
        for field in [reply.log, reply.output] {
            out.write_all(&(field.len() as u32).to_le_bytes())?;
            out.write_all(&field)?;
        }
        out.flush()?;
    }
    Ok(())
}

fn read_request(input: &mut impl Read) -> io::Result<glslang::Request> {
    let mut field = || -> io::Result<CString> {
        let mut length = [0; 4];
        input.read_exact(&mut length)?;
        let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
        input.read_exact(&mut bytes)?;
        Ok(CString::new(bytes)?)
    };
    Ok(glslang::Request {
        preprocess: field()?.as_bytes() == b"preprocess",
        dialect: field()?,
        entry: field()?,
        text: field()?,
    })
}

/// A kilobyte of doubling macros can ask for all the memory there is.
#[cfg(unix)]
fn limit_memory() {
    for (resource, bytes) in [(libc::RLIMIT_AS, 1 << 30), (libc::RLIMIT_CORE, 0)] {
        let limit = libc::rlimit { rlim_cur: bytes, rlim_max: bytes };
        // SAFETY: `limit` outlives the call. Where it is refused, the time limit still holds.
        unsafe { libc::setrlimit(resource, &limit) };
    }
}

#[cfg(not(unix))]
fn limit_memory() {}
