//! Turns a lesson's case into one for a tuned kernel: its inputs and results, other dispatches.

use checker::case::{Role, Slot};
use checker::own::keep;
use checker::{Case, Step};
use gpu_core::Gpu;
use gpu_probe::formula;
use gpu_probe::value::array_in;
use gpu_shader::naga::ScalarKind;
use gpu_shader::{Layout, Shader};

use crate::plan::Stage;
use crate::{Plan, PlanError};

/// A compiled tuned kernel, or a step towards one.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// `tuned`, or the step's number and name.
    pub name: String,
    /// Its entry points.
    pub shader: Shader,
    pub(crate) stage: Stage,
    pub(crate) plan: Plan,
}

impl Recipe {
    /// The lesson's case as this kernel runs it, with at most `most_groups` along an axis.
    pub fn adapt(&self, lesson: &Case, most_groups: u32) -> Result<Case, PlanError> {
        let value = |text: &str| {
            let param = |name: &str| {
                let (_, value) = lesson.params.iter().find(|(param, _)| *param == name)?;
                value.numbers(0).next().map(|number| formula::Number::whole(number as u32))
            };
            formula::count(text, param).map_err(|problem| self.plan.error(problem))
        };
        let mut case = self.shared_with(lesson);
        for (name, words) in &self.stage.scratch {
            let scalars = self.element(name).map(Layout::scalars).unwrap_or_default();
            case = match scalars.first().map(|(_, scalar)| scalar.kind) {
                Some(ScalarKind::Float) => case.scratch::<f32>(keep(name), value(words)?),
                _ => case.scratch::<u32>(keep(name), value(words)?),
            };
        }
        for dispatch in &self.stage.dispatches {
            let groups = value(&dispatch.groups)?.clamp(1, dispatch.at_most.unwrap_or(!0).max(1));
            // The last row may have a few groups to spare, which a kernel's guard turns away.
            let rows = groups.div_ceil(most_groups);
            let step = Step::groups([groups.div_ceil(rows), rows]);
            case = case.step(step.entry(keep(&dispatch.entry)));
        }
        Ok(case)
    }

    /// Why `gpu` cannot run it, if its subgroups or its workgroup memory are the reason.
    pub fn unmet_need(&self, gpu: &Gpu) -> Option<String> {
        let info = gpu.adapter().get_info();
        let (smallest, largest) = match gpu.simulator_handle() {
            Some(_) => [gpu_sim::Options::default().subgroup_size; 2].into(),
            None => (info.subgroup_min_size, info.subgroup_max_size),
        };
        let sizes = |low: u32, high: u32| match low == high {
            true => low.to_string(),
            false => format!("{low} to {high}"),
        };
        if let Some([low, high]) = self.plan.subgroup_sizes
            && (smallest < low || largest > high)
        {
            let (needed, offered) = (sizes(low, high), sizes(smallest, largest));
            return Some(format!("it needs subgroups of {needed}, and this device has {offered}"));
        }
        let memory = self.shader.kernels.iter().filter_map(gpu_probe::workgroup_memory);
        let bytes = memory.map(|(bytes, _)| bytes).max()?;
        let limit = gpu.device().limits().max_compute_workgroup_storage_size;
        (bytes > limit.into()).then(|| {
            format!("it needs {bytes} bytes of workgroup memory, and this device allows {limit}")
        })
    }

    /// The lesson's parameters, inputs and results. Every result starts poisoned.
    fn shared_with(&self, lesson: &Case) -> Case {
        let mut case = Case { params: lesson.params.clone(), ..Case::new() };
        for slot in &lesson.slots {
            let is_total = self.plan.total_of.as_deref() == Some(slot.name);
            let name = if is_total { "total" } else { slot.name };
            let (Some(data), Some(element)) = (slot.wanted(), self.element(name)) else { continue };
            let mut data = if is_total { data.total() } else { data.clone() };
            if self.plan.as_f32.iter().any(|name| name == slot.name) {
                data = data.into_f32();
            }
            let padded = data.bytes.len().next_multiple_of(element.size() as usize) / data.stride;
            case.slots.push(match slot.role {
                Role::Input => Slot::new(name, Role::Input, data, None),
                _ => Slot::new(name, Role::Output, data.with_bytes(Vec::new()), Some(data)),
            });
            case = case.capacity(padded as u32);
        }
        case
    }

    /// The element type of the buffer that the shader calls `name`.
    fn element(&self, name: &str) -> Option<&Layout> {
        let layout = self.shader.kernels.first()?.resource(name)?.layout()?;
        Some(array_in(layout).map_or(layout, |(_, element, _)| element))
    }
}
