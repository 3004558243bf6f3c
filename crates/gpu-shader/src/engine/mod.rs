//! GLSL and HLSL as the engines read them: includes, variants, then glslang, then SPIR-V.

mod advice;
mod code;
mod godot;
mod listing;
mod mend;
mod respell;
mod typos;
mod unity;

use std::path::Path;
use std::sync::Arc;

pub(crate) use code::Code;
pub(crate) use listing::Listing;
pub(crate) use mend::GIVEN;

use crate::compiler::{contained, too_slow};
use crate::glslang::{self, Dialect, Failure, Step};
use crate::source_map::File;
use crate::{Compiler, Error, Kernel, Language, limits, spirv};

/// One kernel of a file: a `#pragma kernel` or a Godot version, with its defines in the listing.
struct Variant {
    name: String,
    /// The function to run.
    entry: String,
    dialect: Dialect,
    listing: Listing,
}

pub(crate) fn compile(
    compiler: &Compiler,
    file: File,
    language: Language,
) -> Result<Vec<Kernel>, Error> {
    advice::check_kind_of_file(&file, language)?;
    let needs_pragma =
        file.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("compute"));
    let listing = Listing::new(file, language, compiler.include_root.as_deref())?;
    let variants = match language {
        Language::Hlsl => unity::variants(listing, needs_pragma)?,
        _ => godot::variants(listing)?,
    };
    let helper = compiler.helper()?;
    variants.into_iter().map(|variant| kernel(&helper, variant, &compiler.overrides)).collect()
}

fn check_count(kernels: usize) -> Result<(), Error> {
    if kernels > limits::KERNELS {
        let message = format!("the file has more kernels than the limit of {}", limits::KERNELS);
        return Err(Error::unsupported(message, "Split it into several files."));
    }
    Ok(())
}

fn kernel(helper: &Path, variant: Variant, given: &crate::Overrides) -> Result<Kernel, Error> {
    let Variant { name, entry, dialect, listing } = variant;
    let listing = Arc::new(listing);
    let explain = |failure, text: &str| match failure {
        Failure::Refused(log) => advice::on_log(&log, &Code::new(text), &listing, dialect),
        Failure::Crashed => advice::on_crash(&Code::new(text), &listing),
        Failure::TooLarge => too_slow(),
        Failure::CannotStart(error) => Error::environment(
            format!("cannot start {}: {error}", helper.display()),
            "Delete that file to have it built again, or install the course again.",
        ),
    };
    let (text, started) = (listing.text(), std::time::Instant::now());
    let expanded = glslang::ask(helper, Step::Preprocess, dialect, &text)
        .map_err(|failure| explain(failure, &text))?;
    let expanded = String::from_utf8_lossy(&expanded).into_owned();
    if expanded.len() > limits::INCLUDED_BYTES {
        let message =
            format!("the macros expand past the limit of {} KiB", limits::INCLUDED_BYTES >> 10);
        return Err(Error::unsupported(message, "Look for a macro that doubles at each step."));
    }
    let code = Code::new(&expanded);
    typos::check_brackets(&code, &listing)?;
    let (mut edits, overrides) = match dialect {
        Dialect::Hlsl => {
            typos::check_hlsl(&code, &listing, &entry)?;
            (respell::edits(&code), Vec::new())
        }
        Dialect::Vulkan | Dialect::OpenGl => godot::edits(&code, given),
    };
    loop {
        let text = code.edited(edits.clone());
        let (error, log) = match glslang::ask(helper, Step::Compile(&entry), dialect, &text) {
            Ok(binary) => {
                let (name, entry, expanded, listing) =
                    (name.clone(), entry.clone(), expanded.clone(), listing.clone());
                let lowered = contained(move || {
                    let code = Code::new(&expanded);
                    spirv::kernel(&binary, &spirv::Origin { name, entry, dialect, code, listing })
                });
                match lowered {
                    Ok(kernel) => return Ok(Kernel { overrides, ..kernel }),
                    Err(error) => (error, String::new()),
                }
            }
            Err(Failure::Refused(log)) => (explain(Failure::Refused(log.clone()), &text), log),
            Err(failure) => return Err(explain(failure, &text)),
        };
        let mut mends =
            if dialect == Dialect::Hlsl { mend::mends(&code, &error, &log) } else { Vec::new() };
        mends.retain(|mend| !edits.contains(mend));
        if mends.is_empty() || started.elapsed() > limits::TIME {
            return Err(error);
        }
        edits.extend(mends);
    }
}
