//! Work for a browser's GPU, and the verdict on what comes back.
//!
//! WebGPU only gives results later, and the executor waits for its device. So each job is written
//! out as a plan in WebGPU's own words, in which every name and swap is resolved already.

use std::sync::Arc;

use course_core::Status;
use course_core::kernel::Jobs;
use gpu_core::wgpu::{AddressMode, FilterMode, TextureViewDimension as View};
use gpu_probe::{Binding, Form, Groups, Job, NamedResource, Run};
use gpu_shader::{Kernel, ResourceKind};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{AddressSpace, ImageClass, ResourceBinding};
use serde_json::{Value, json};

use crate::bytes::{Bytes, Span};
use crate::check::Checked;
use crate::{Error, WriteWgsl};

/// The plan for all cases, or why there can be none. It is null for an answer that has not passed.
pub(crate) fn of(checked: &Checked, write: WriteWgsl, bytes: &mut Bytes) -> Value {
    let Some(jobs) = jobs(checked) else { return Value::Null };
    let mut kernels = Vec::new();
    let jobs: Vec<_> = jobs.iter().map(|job| job_plan(job, &mut kernels, bytes)).collect();
    match kernels.iter().map(|kernel| shader(kernel, write)).collect::<Result<Vec<_>, _>>() {
        Ok(kernels) => json!({ "kernels": kernels, "jobs": jobs }),
        Err(why) => json!({ "refusal": why.to_string() }),
    }
}

/// `runs` has, for each job, what its plan's `frame`s and then its `results` read from `given`.
pub(crate) fn judge(
    checked: &Checked,
    device: &str,
    runs: &[Vec<Span>],
    given: &[u8],
) -> Result<Checked, Error> {
    let run = |(job, spans): (&Job, &Vec<Span>)| {
        let mut spans = spans.iter();
        let mut next = |resource: &NamedResource| {
            let &(offset, _) = spans.next().filter(|it| it.1 == resource.contents.len())?;
            Some(given.get(offset..)?.get(..resource.contents.len())?.to_vec())
        };
        let frames = job.passes.iter().filter_map(|pass| pass.frame);
        let frames = frames.map(|at| Some((at, next(&job.resources[at])?)));
        let frames = frames.collect::<Option<_>>()?;
        let results = job.resources.iter();
        let results = results.map(|it| if it.is_result { next(it).map(Some) } else { Some(None) });
        Some(Run::elsewhere(device.into(), results.collect::<Option<_>>()?, frames))
    };
    let jobs = jobs(checked).filter(|jobs| jobs.len() == runs.len()).ok_or(Error::Mismatch)?;
    let runs = jobs.iter().zip(runs).map(run).collect::<Option<_>>().ok_or(Error::Mismatch)?;
    let (_, cases) = checked.ran.as_ref().ok_or(Error::Mismatch)?;
    let mut judged = checked.clone();
    judged.assessment.add_runs(&checked.exercise, cases, runs);
    Ok(judged)
}

pub(crate) fn refused(checked: &Checked, device: &str, why: &str) -> Checked {
    let mut checked = checked.clone();
    checked.assessment.did_not_run_on(device, why);
    checked
}

/// Only an answer that the simulator has seen end may reach a driver.
fn jobs(checked: &Checked) -> Option<Vec<Job<'_>>> {
    let passed = checked.assessment.verdict.status == Status::Pass;
    let (shader, cases) = checked.ran.as_ref().filter(|_| passed)?;
    let mut jobs = Jobs::new(shader);
    cases.iter().map(|case| jobs.job(case).ok()).collect()
}

fn job_plan(job: &Job, kernels: &mut Vec<Arc<Kernel>>, bytes: &mut Bytes) -> Value {
    let mut memory: Vec<_> = job.resources.iter().map(|it| resource(it, bytes)).collect();
    // Which of `memory` each resource names now.
    let mut names = Vec::from_iter(0..memory.len());
    let mut passes = Vec::new();
    for pass in &job.passes {
        let kernel = kernels.iter().position(|known| Arc::ptr_eq(known, &pass.kernel));
        let kernel = kernel.unwrap_or_else(|| {
            kernels.push(Arc::clone(&pass.kernel));
            kernels.len() - 1
        });
        let mut bindings = Vec::new();
        for (declared, binding) in &pass.bindings {
            let declared = &pass.kernel.resources[*declared];
            let bound = match binding {
                Binding::Resource(index) if declared.used => names[*index],
                Binding::Parameters(block) if declared.used => {
                    let contents = bytes.add(block);
                    memory.push(
                        json!({ "kind": "buffer", "contents": contents, "isParameters": true }),
                    );
                    memory.len() - 1
                }
                _ => continue,
            };
            // Some formats can only be sampled, so a texture gets this usage only if it needs it.
            if let ResourceKind::Texture { class: ImageClass::Storage { .. }, .. } = declared.kind {
                memory[bound]["isStorage"] = true.into();
            }
            let at = declared.binding.unwrap_or_else(|| spare_binding(&pass.kernel));
            bindings.push(json!({ "group": at.group, "binding": at.binding, "memory": bound }));
        }
        let groups = match pass.groups {
            Groups::Direct(groups) => json!(groups),
            Groups::Indirect(index) => json!(names[index]),
            _ => Value::Null,
        };
        pass.swaps.iter().for_each(|&(a, b)| names.swap(a, b));
        let frame = pass.frame.map(|index| names[index]);
        passes.push(
            json!({ "kernel": kernel, "bindings": bindings, "groups": groups, "frame": frame }),
        );
    }
    let results = names.iter().zip(&job.resources).filter(|(_, it)| it.is_result).map(|it| it.0);
    json!({ "memory": memory, "passes": passes, "results": Vec::from_iter(results) })
}

fn resource(resource: &NamedResource, bytes: &mut Bytes) -> Value {
    match resource.form {
        Form::Buffer => json!({ "kind": "buffer", "contents": bytes.add(resource.contents) }),
        Form::Texture(shape) => {
            let (dimension, view) = match shape.dimension {
                View::D1 => ("1d", "1d"),
                View::D2 => ("2d", "2d"),
                View::D2Array => ("2d", "2d-array"),
                View::Cube => ("2d", "cube"),
                View::CubeArray => ("2d", "cube-array"),
                View::D3 => ("3d", "3d"),
            };
            json!({
                "kind": "texture",
                "contents": bytes.add(resource.contents),
                "size": shape.size,
                "rowBytes": shape.row_bytes(),
                "dimension": dimension,
                "view": view,
                // This is WebGPU's name for each format that a case can hold.
                "format": shape.format_name(),
            })
        }
        Form::Sampler(filter, edges) => json!({
            "kind": "sampler",
            "filter": if filter == FilterMode::Linear { "linear" } else { "nearest" },
            "edges": match edges {
                AddressMode::Repeat => "repeat",
                AddressMode::MirrorRepeat => "mirror-repeat",
                AddressMode::ClampToEdge | AddressMode::ClampToBorder => "clamp-to-edge",
            },
        }),
    }
}

/// Where immediates go as a uniform buffer: the first binding of group 0 that is free.
fn spare_binding(kernel: &Kernel) -> ResourceBinding {
    let mut spare = ResourceBinding { group: 0, binding: 0 };
    while kernel.module.global_variables.iter().any(|(_, it)| it.binding == Some(spare)) {
        spare.binding += 1;
    }
    spare
}

/// The module that the simulator ran, which has no prints, as WGSL. Most browsers lack immediates,
/// so all of them get a uniform buffer.
fn shader(kernel: &Kernel, write: WriteWgsl) -> Result<Value, Error> {
    if kernel.uses_matrices() {
        return Err(Error::NotForBrowser("WebGPU has no cooperative matrices.".into()));
    }
    let mut module = naga::Module::clone(&kernel.module);
    module.entry_points.retain(|entry| entry.name == kernel.entry_point);
    for (_, global) in module.global_variables.iter_mut() {
        if global.space == AddressSpace::Immediate {
            (global.space, global.binding) = (AddressSpace::Uniform, Some(spare_binding(kernel)));
        }
    }
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
    let info = info.map_err(|why| Error::NotForBrowser(why.to_string()))?;
    let mut code = write(&module, &info).map_err(Error::NotForBrowser)?;
    let mut features = Vec::new();
    for (is_used, feature, line) in [
        (kernel.uses_subgroups(), "subgroups", "enable subgroups;\n"),
        (kernel.needs().f16, "shader-f16", "enable f16;\n"),
    ] {
        features.extend(is_used.then_some(feature));
        if is_used && !code.contains(line.trim_end()) {
            code.insert_str(0, line);
        }
    }
    Ok(json!({ "code": code, "features": features }))
}
