//! Everything that can go wrong, as a value.

use std::fmt;
use std::ops::Range;
use std::panic::Location;

/// The result of any call in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// The line of the program that made a call.
pub type Caller = &'static Location<'static>;

/// Why a call failed, and what to do about it.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No adapter fits. The text says which were found.
    #[error("{0}")]
    NoAdapter(String),

    /// The adapter would not open a device.
    #[error("the device could not be opened: {0}")]
    Open(#[from] wgpu::RequestDeviceError),

    /// The shader could not be read or compiled.
    #[error("{}", describe_shader_error(.0))]
    Shader(#[from] gpu_shader::Error),

    /// The shader has no such entry point, or has several and none was named.
    #[error("name one of the shader's entry points: {}", .0.join(", "))]
    EntryPoint(Vec<String>),

    /// A buffer is larger than the device allows.
    #[error("a buffer of {bytes} bytes is past this device's limit of {limit}; split the data")]
    BufferTooLarge {
        /// The size asked for.
        bytes: u64,
        /// The largest storage buffer.
        limit: u64,
    },

    /// A ranged read or write leaves the buffer.
    #[error("elements {range:?} are not all inside a buffer of {len}")]
    OutOfRange {
        /// The elements asked for.
        range: Range<usize>,
        /// The buffer's length.
        len: usize,
    },

    /// The slice given to `read_into` has another length than the result.
    #[error("the result has {len} elements, but the slice to read it into has {given}")]
    ReadbackLength {
        /// The slice's length.
        given: usize,
        /// The result's length.
        len: usize,
    },

    /// The texels given do not fill the texture.
    #[error("this texture holds {expected} bytes, but {given} were given")]
    TextureSize {
        /// The bytes given.
        given: usize,
        /// The bytes that its size and format need.
        expected: usize,
    },

    /// The kernel declares a binding that was given nothing.
    #[error("nothing was given for `{name}`; add binding {binding} to the list passed to `bind`")]
    Unbound {
        /// The variable in the shader.
        name: String,
        /// Its binding number.
        binding: u32,
        /// The call.
        caller: Caller,
    },

    /// The push constants have another size than the kernel's struct.
    #[error(
        "the kernel takes {expected} bytes of push constants, but {given} were given; \
         give the Rust struct the same fields as the shader's"
    )]
    PushConstants {
        /// The bytes given.
        given: usize,
        /// The size of the kernel's struct.
        expected: usize,
        /// The call.
        caller: Caller,
    },

    /// A dispatch asks for more workgroups than the device allows.
    #[error(
        "{groups:?} workgroups is past this device's limit of {limit} along each axis; \
         pass groups rather than invocations, use larger groups, or let each invocation loop"
    )]
    TooManyGroups {
        /// The groups asked for.
        groups: [u32; 3],
        /// The most along one axis.
        limit: u32,
        /// The call.
        caller: Caller,
    },

    /// A result was read, but its commands never reached the device.
    #[error("the commands were never submitted; call `gpu.submit(commands)` before reading")]
    NotSubmitted(Caller),

    /// A result was read while the device was still at work.
    #[error("the device has not finished; call `gpu.wait()` between submitting and reading")]
    NotFinished(Caller),

    /// The stopwatch was stopped while the device was still at work.
    #[error("the device has not finished; call `gpu.wait()` before stopping the stopwatch")]
    StoppedEarly(Caller),

    /// wgpu rejected a call. The text is wgpu's own.
    #[error("wgpu rejected a call: {0}")]
    Validation(String),

    /// The device ran out of memory.
    #[error("the device is out of memory; use smaller buffers")]
    OutOfMemory,

    /// The device stopped answering, as after a driver timeout.
    #[error("the device was lost ({0}); run again, with less work in each dispatch")]
    Lost(String),
}

impl Error {
    /// The line that made the failing call, where that is known.
    pub fn caller(&self) -> Option<Caller> {
        match *self {
            Self::NotSubmitted(caller)
            | Self::NotFinished(caller)
            | Self::StoppedEarly(caller)
            | Self::Unbound { caller, .. }
            | Self::PushConstants { caller, .. }
            | Self::TooManyGroups { caller, .. } => Some(caller),
            _ => None,
        }
    }
}

/// A `main` that returns an error prints it with `Debug`, and a beginner needs the sentence.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl From<wgpu::Error> for Error {
    fn from(error: wgpu::Error) -> Self {
        match error {
            wgpu::Error::OutOfMemory { .. } => Self::OutOfMemory,
            other => Self::Validation(one_line(&other.to_string())),
        }
    }
}

/// wgpu's tree of causes as one sentence, with usage flags as a program spells them.
fn one_line(report: &str) -> String {
    let causes = report.lines().map(str::trim);
    let causes = causes.filter(|line| !["", "Validation Error", "Caused by:"].contains(line));
    let sentence = causes.collect::<Vec<_>>().join(": ");
    sentence
        .replace("BufferUsages { buffer_usages_webgpu: BufferUsagesWebGPU(", "(")
        .replace(", buffer_usages_wgpu: BufferUsagesWGPU(0x0) }", "")
}

fn describe_shader_error(error: &gpu_shader::Error) -> String {
    let place = error.labels.first().map(|(at, _)| {
        let (file, line, text) = (at.file.display(), at.line, at.text.trim());
        format!("\n  {file}:{line}: {text}")
    });
    format!("{error}{}\n  help: {}", place.unwrap_or_default(), error.help)
}
