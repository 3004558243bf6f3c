//! Turns a case into a job for one shader.

use std::collections::HashMap;
use std::sync::Arc;

use gpu_probe::{Binding, Groups, Job, NamedResource, Pass};
use gpu_shader::{Kernel, Language, Shader};

use super::reference::CpuResults;
use super::{Fallible, interface};
use crate::case::Grid;
use crate::{Case, Step};

/// The job that runs `shader` on `case`, with the CPU's results as its reference.
pub fn job<'a>(shader: &Shader, case: &'a Arc<Case>) -> Fallible<Job<'a>> {
    Jobs::new(shader).job(case)
}

/// Makes the jobs of one exercise's cases. They share their kernels, and so their pipelines.
pub struct Jobs<'a> {
    shader: &'a Shader,
    kernels: HashMap<&'a str, Arc<Kernel>>,
}

impl<'a> Jobs<'a> {
    /// Prepares to make jobs for `shader`.
    pub fn new(shader: &'a Shader) -> Self {
        Self { shader, kernels: HashMap::new() }
    }

    /// As [`job()`].
    pub fn job<'c>(&mut self, case: &'c Arc<Case>) -> Fallible<Job<'c>> {
        let resources = case.slots.iter().map(|slot| {
            let mut resource = NamedResource::new(slot.name, slot.form, &slot.initial.bytes);
            resource.is_result = slot.wanted().is_some();
            (resource.stride, resource.width) = (slot.initial.stride, slot.width);
            resource
        });
        let passes = case.steps.iter().map(|step| self.pass(case, step));
        let mut job = Job::new(resources.collect(), passes.collect::<Fallible<_>>()?);
        job.reference = Some(Box::new(CpuResults(case)));
        Ok(job)
    }

    fn pass(&mut self, case: &Case, step: &Step) -> Fallible<Pass> {
        let index = |name: &str| {
            case.index_of(name)
                .unwrap_or_else(|| panic!("a step names `{name}`, which its case lacks"))
        };
        let declared = interface::entry(self.shader, step)?;
        let with_formats = || Arc::new(interface::with_formats(declared, case));
        let kernel = &*self.kernels.entry(&declared.name).or_insert_with(with_formats);
        let groups = match step.grid {
            Grid::Indirect(name) => Groups::Indirect(index(name)),
            _ => Groups::Direct(step.grid.groups(kernel.workgroup_size)),
        };
        // HLSL has no built-in for the number of groups, so its host sends it.
        let has_groups = case.params.iter().any(|(name, _)| *name == "groups");
        let supplied = match groups {
            Groups::Direct(count) if kernel.language() == Language::Hlsl && !has_groups => {
                &step.clone().param("groups", count)
            }
            _ => step,
        };
        let mut pass = Pass::new(Arc::clone(kernel), groups);
        for (at, resource) in kernel.resources.iter().enumerate() {
            let binding = match interface::binding(self.shader, kernel, resource, case, supplied) {
                Ok(Binding::Resource(slot)) => {
                    let other = step.binds.iter().find(|(name, _)| *name == case.slots[slot].name);
                    Binding::Resource(other.map_or(slot, |(_, to)| index(to)))
                }
                Ok(parameters) => parameters,
                Err(finding) if resource.used => return Err(finding),
                Err(_) => continue,
            };
            pass.bindings.push((at, binding));
        }
        pass.swaps = step.swaps.iter().map(|(a, b)| (index(a), index(b))).collect();
        pass.frame = step.frame.map(index);
        let own = step.params.iter().map(|(name, value)| format!("{name} = {}", value.describe(0)));
        pass.about = own.collect::<Vec<_>>().join(", ");
        Ok(pass)
    }
}
