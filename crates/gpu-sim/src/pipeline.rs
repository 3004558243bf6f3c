//! A compute pipeline: one entry point, with its overrides resolved, lowered once.

use std::panic::{AssertUnwindSafe, catch_unwind};

use naga::back::PipelineConstants;
use naga::back::pipeline_constants::{PipelineConstantError, process_overrides};
use wgpu::hal::NagaShader;

use crate::lower::{Refusal, lower};
use crate::program::Program;
use crate::resource::Bindings;
use crate::{Fault, Finding, Options, Report, exec};

#[derive(Debug)]
pub struct Pipeline {
    entry_point: String,
    label: String,
    workgroup_size: [u32; 3],
    /// A kernel that cannot run is still a valid pipeline: each dispatch reports the reason.
    program: Result<Program, Refusal>,
}

impl Pipeline {
    pub fn new(
        shader: &NagaShader,
        entry_point: &str,
        constants: &PipelineConstants,
        label: &str,
    ) -> Result<Self, PipelineConstantError> {
        let stage = naga::ShaderStage::Compute;
        let entry = Some((stage, entry_point));
        let (module, info) = process_overrides(&shader.module, &shader.info, entry, constants)?;
        // Only the chosen entry point is left.
        let workgroup_size = module.entry_points[0].workgroup_size;
        let indices = original_indices(&shader.module, &module);
        Ok(Self {
            entry_point: entry_point.into(),
            label: label.into(),
            workgroup_size,
            program: contained(|| lower(&module, &info, 0, &indices)),
        })
    }

    /// The report of a dispatch that has done nothing.
    pub fn blank_report(&self, groups: [u32; 3]) -> Report {
        Report {
            entry_point: self.entry_point.clone(),
            label: self.label.clone(),
            groups,
            workgroup_size: self.workgroup_size,
            ..Report::default()
        }
    }

    pub fn dispatch(&self, bindings: &Bindings, groups: [u32; 3], options: &Options) -> Report {
        let mut report = self.blank_report(groups);
        let outcome = match &self.program {
            Ok(program) => contained(|| exec::dispatch(program, bindings, options, &mut report)),
            Err(refusal) => Err(refusal.clone()),
        };
        if let Err(Refusal { what, site }) = outcome {
            let fault = Fault::Unsupported { what, site };
            report.findings.push(Finding { fault, count: 1 });
        }
        report
    }
}

/// Resolving overrides drops unused variables. Reports number them as the caller's module does.
fn original_indices(original: &naga::Module, resolved: &naga::Module) -> Vec<u32> {
    let (before, after) = (&original.global_variables, &resolved.global_variables);
    let mut candidates = before.iter();
    let find = |(handle, kept): (_, &naga::GlobalVariable)| {
        let found = candidates.find(|&(old, variable)| {
            (&variable.name, variable.binding, variable.space, before.get_span(old))
                == (&kept.name, kept.binding, kept.space, after.get_span(handle))
        });
        found.map_or(handle, |(old, _)| old).index() as u32
    };
    after.iter().map(find).collect()
}

/// A fault of the simulator's own must not unwind through wgpu, or end a run over many answers.
fn contained<T>(work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(format!("this kernel, through a fault in the simulator ({text})").into())
    })
}
