//! `inspect`: what a shader asks of its host, and whether it can run.

mod text;
mod wire;

use std::path::PathBuf;

use anyhow::Result;
use checker::{Diagnosis, Finding};
use gpu_shader::{Overrides, Source};
use runner::Advice;

use crate::macro_args::MacroArgs;
use crate::output::{print, println};
use crate::{Exit, report, tools};

/// Show a shader's kernels, bindings and memory layouts, and whether it can run
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask inspect Boids.compute")]
pub(crate) struct Args {
    /// The shader: .wgsl, .glsl, .comp, .compute or .hlsl
    file: PathBuf,
    #[command(flatten)]
    macros: MacroArgs,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    // A host must choose an override that has no default, and any value shows whether it can run.
    let overrides = Overrides { fallback: Some(1.0), ..Overrides::default() };
    let compiler = tools::shader_compiler().overrides(overrides);
    let compiler = args.macros.extras().compiler(compiler, &args.file)?;
    let source = Source::read(&args.file).map_err(|error| Box::new(Finding::from(error)));
    let compiled = source.and_then(|source| runner::compile(&compiler, &source, Advice::Flags));
    let mut findings: Vec<Finding> = match &compiled {
        Ok(shader) => {
            shader.kernels.iter().filter_map(|kernel| runner::obstacle(shader, kernel)).collect()
        }
        Err(error) => vec![Finding::clone(error)],
    };
    findings.dedup();
    for finding in &mut findings {
        finding.file.get_or_insert_with(|| args.file.clone());
    }
    let shader = compiled.ok();
    let mut all: Vec<Diagnosis> = findings.iter().cloned().map(Into::into).collect();
    all.extend(Diagnosis::of_kernels(shader.iter().flat_map(|shader| &shader.kernels)));
    if args.json {
        println!("{}", serde_json::to_string(&wire::Inspection::new(shader.as_ref(), &all))?);
    } else {
        print!("{}", text::report(shader.as_ref(), &all, report::width()));
    }
    Ok(match findings.as_slice() {
        [] => Exit::Success,
        all if all.iter().any(|finding| finding.code.blames_answer()) => Exit::Failed,
        _ => Exit::NotJudged,
    })
}
