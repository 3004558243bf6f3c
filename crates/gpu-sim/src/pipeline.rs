//! A compute pipeline: one entry point with its overrides resolved.

use naga::back::PipelineConstants;
use naga::back::pipeline_constants::{PipelineConstantError, process_overrides};
use wgpu::hal::NagaShader;

use crate::resource::Bindings;
use crate::{Fault, Finding, Options, Report};

#[derive(Debug)]
pub struct Pipeline {
    entry_point: String,
    label: String,
    workgroup_size: [u32; 3],
}

impl Pipeline {
    pub fn new(
        shader: &NagaShader,
        entry_point: &str,
        constants: &PipelineConstants,
        label: &str,
    ) -> Result<Self, PipelineConstantError> {
        let entry = Some((naga::ShaderStage::Compute, entry_point));
        let (module, _) = process_overrides(&shader.module, &shader.info, entry, constants)?;
        Ok(Self {
            entry_point: entry_point.into(),
            label: label.into(),
            workgroup_size: module.entry_points[0].workgroup_size,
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

    pub fn dispatch(&self, _: &Bindings, groups: [u32; 3], _: &Options) -> Report {
        let fault = Fault::Unsupported {
            what: "running a kernel".into(),
            site: None,
        };
        Report {
            findings: vec![Finding { fault, count: 1 }],
            ..self.blank_report(groups)
        }
    }
}
