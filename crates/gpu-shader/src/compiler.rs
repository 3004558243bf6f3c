//! The way in: refuses what no parser should see, and contains a parser that fails.

use std::path::PathBuf;
use std::sync::{Arc, Once, mpsc};

use crate::source_map::File;
use crate::{Error, Language, Shader, Source, engine, glslang, limits, source, text, wgsl};

/// Compiles shaders. Cheap to make, and safe to share between threads.
#[derive(Clone, Default)]
pub struct Compiler {
    pub(crate) include_root: Option<PathBuf>,
    pub(crate) overrides: crate::Overrides,
    on_build: Option<Arc<Say>>,
}

type Say = dyn Fn(&str) + Send + Sync;

impl Compiler {
    /// Has `say` show a line when the first GLSL or HLSL shader must wait for glslang to be built.
    pub fn on_build(mut self, say: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.on_build = Some(Arc::new(say));
        self
    }

    /// Gives values to WGSL's overrides and GLSL's specialisation constants.
    pub fn overrides(self, overrides: crate::Overrides) -> Self {
        Self { overrides, ..self }
    }

    /// Refuses any `#include` whose real path is outside `folder`.
    pub fn confine_includes(mut self, folder: impl Into<PathBuf>) -> Self {
        self.include_root = Some(folder.into());
        self
    }

    /// The program that reads GLSL and HLSL: the one that [`HELPER_VARIABLE`](crate::HELPER_VARIABLE)
    /// names, or the one beside the running program, or else one built into the user's cache folder.
    pub fn helper(&self) -> Result<PathBuf, Error> {
        glslang::find_or_build(&|line| self.on_build.iter().for_each(|say| say(line)))
    }

    /// As [`helper`](Self::helper), but `None` where that would build it.
    pub fn built_helper(&self) -> Result<Option<PathBuf>, Error> {
        Ok(Some(glslang::place()?).filter(|path| path.is_file()))
    }

    /// Compiles every kernel in `source`.
    pub fn compile(&self, source: &Source) -> Result<Shader, Error> {
        if source.text.len() > limits::SOURCE_BYTES {
            return Err(source::too_long(&source.path));
        }
        let file = File::new(source.path.clone(), &source.text, source.language);
        check_text(&file)?;
        let kernels = match source.language {
            Language::Wgsl => {
                let overrides = self.overrides.clone();
                contained(move || wgsl::compile(file, &overrides))?
            }
            language => engine::compile(self, file, language)?,
        };
        Ok(Shader { language: source.language, kernels })
    }
}

fn check_text(file: &File) -> Result<(), Error> {
    if file.code.trim().is_empty() {
        let what = if file.text.trim().is_empty() { "is empty" } else { "holds only comments" };
        return Err(Error::invalid(
            format!("{} {what}", file.path.display()),
            "Write the shader in this file, and check that your editor has saved it.",
        ));
    }
    if let Some((at, control)) =
        file.code.char_indices().find(|(_, c)| c.is_ascii_control() && !c.is_whitespace())
    {
        return Err(Error::invalid(
  format!("the code holds the invisible character U+{:04X}", u32::from(control)),
  "It is probably part of a terminal's colour code. Delete it, or copy the code again from the file itself.",
 ).at(file.locate(at..at + 1), ""));
    }
    let mut depth = 0_usize;
    for token in text::tokens(&file.code) {
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > limits::NESTING {
            return Err(crate::validate::too_deep().at(file.locate(token.range()), ""));
        }
    }
    if let Some(at) = file
        .code
        .find("\n<<<<<<< ")
        .map(|at| at + 1)
        .or(file.code.starts_with("<<<<<<< ").then_some(0))
    {
        return Err(Error::invalid(
            "the file holds an unfinished Git merge",
            "Keep one of the two versions, and delete the lines of <<<<<<<, ======= and >>>>>>>.",
        )
        .at(file.locate(at..at + 7), ""));
    }
    Ok(())
}

const THREAD: &str = "shader-front-end";

/// naga recurses once for each term of a sum, so the longest source needs a deep stack. Only the
/// pages that are touched cost memory.
const STACK_BYTES: usize = 256 << 20;

/// Runs naga on a thread of its own, where a panic or a hang becomes an error.
pub(crate) fn contained<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    static QUIET_PANICS: Once = Once::new();
    QUIET_PANICS.call_once(|| {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if std::thread::current().name() != Some(THREAD) {
                report(panic);
            }
        }));
    });
    let (sender, receiver) = mpsc::channel();
    let thread = std::thread::Builder::new()
        .name(THREAD.into())
        .stack_size(STACK_BYTES)
        .spawn(move || drop(sender.send(work())))
        .map_err(|error| {
            Error::environment(
                format!("cannot start a thread: {error}"),
                "Close some programs and try again.",
            )
        })?;
    match receiver.recv_timeout(limits::TIME) {
        Ok(result) => {
            // Until it has ended, its stack counts against a sandbox's limit on memory.
            let _ = thread.join();
            result
        }
        Err(mpsc::RecvTimeoutError::Timeout) => Err(too_slow()),
        Err(mpsc::RecvTimeoutError::Disconnected) => {
            let panic = thread.join().err();
            let cause = panic.as_ref().and_then(|panic| {
                panic
                    .downcast_ref::<String>()
                    .map(String::as_str)
                    .or(panic.downcast_ref::<&str>().copied())
            });
            Err(Error::unsupported(
                format!(
                    "the translator failed on this shader: {}",
                    cause.unwrap_or("no cause given")
                ),
                "Undo your last change, and write it another way.",
            ))
        }
    }
}

pub(crate) fn too_slow() -> Error {
    Error::unsupported(
        format!("translation is past the limit of {} s and 1 GiB", limits::TIME.as_secs()),
        "Look for a macro or constant that doubles at each step, or a very large array with an initial value. If the machine is very busy, try again.",
    )
}
