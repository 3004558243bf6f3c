//! Matches what a shader declares with what a case supplies, by name.

use gpu_core::TextureShape;
use gpu_core::wgpu::TextureViewDimension;
use gpu_probe::value::channel_kind;
use gpu_probe::{Binding, list, nearest};
use gpu_shader::naga::ImageClass;
use gpu_shader::{Kernel, Resource, ResourceKind, Shader};

use super::{Fallible, layout, mismatch, params};
use crate::case::{Form, Role, Slot};
use crate::{Case, Exercise, Finding, Step};

/// Checks what the task fixes for the shader as a whole.
pub(super) fn check(exercise: &Exercise, shader: &Shader, case: &Case) -> Fallible<()> {
    let declared = || shader.kernels.iter().flat_map(|kernel| &kernel.resources);
    let needed = |slot: &&Slot| slot.role != Role::Scratch && !is_sampler(slot);
    for slot in case.slots.iter().filter(needed) {
        if !declared().any(|resource| slot.names().any(|name| resource.is_named(name))) {
            let mut strays = declared().filter(|resource| {
                slot_of(resource, case).is_none() && !params::is_block(resource, case)
            });
            let likely = nearest(slot.name, strays.clone().map(|stray| stray.name.as_str()));
            let stray = strays.find(|stray| likely.is_none_or(|name| stray.name == name));
            let finding = mismatch(
                format!("the shader declares no {} called `{}`", noun(slot), slot.name),
                names_help(case, TASK_HAS),
            );
            let location = stray.and_then(|stray| stray.location.clone());
            return Err(finding.at(location, format!("should this be `{}`?", slot.name)).into());
        }
    }
    for step in &case.steps {
        let kernel = entry(shader, step)?;
        if let Some(size) = exercise.workgroup_size.filter(|&size| size != kernel.workgroup_size) {
            let [has, needs] = [kernel.workgroup_size, size].map(gpu_probe::size);
            let finding = mismatch(
                format!("the workgroup size is {has}, but this task needs {needs}"),
                format!("Set the workgroup size to {needs}."),
            );
            return Err(finding.at(kernel.location.clone(), "").into());
        }
    }
    if exercise.needs_subgroups && !shader.kernels.iter().any(Kernel::uses_subgroups) {
        let help = "This task needs subgroup operations. The lesson's page shows which to use.";
        return Err(mismatch("the shader uses no subgroup operation", help).into());
    }
    Ok(())
}

/// The kernel that a step runs.
pub(super) fn entry<'a>(shader: &'a Shader, step: &Step) -> Fallible<&'a Kernel> {
    let names = || list(shader.kernels.iter().map(|kernel| kernel.name.as_str()));
    let found = match (step.entry, shader.kernels.as_slice()) {
        (Some(name), _) => shader.kernel(name).ok_or_else(|| {
            mismatch(
                format!("the shader has no entry point called `{name}`, only {}", names()),
                "The checker runs this task's entry points by name: keep the names from the \
                 starter.",
            )
        }),
        (None, [only]) => Ok(only),
        (None, _) => shader.kernel("main").or(shader.kernel("CSMain")).ok_or_else(|| {
            mismatch(
                format!("the task has one kernel, but the shader has {}", names()),
                "Keep one entry point, or call the one to run `main`.",
            )
        }),
    };
    Ok(found?)
}

/// `kernel` with the case's format for each texture whose text has none, as in HLSL.
pub(super) fn with_formats(kernel: &Kernel, case: &Case) -> Kernel {
    let mut chosen = kernel.clone();
    for resource in &kernel.resources {
        if let Some(Form::Texture(shape)) =
            slot_of(resource, case).map(|index| case.slots[index].form)
            && let Some(format) = wgpu_naga_bridge::map_storage_format_to_naga(shape.format)
        {
            chosen.set_texture_format(&resource.name, format);
        }
    }
    chosen
}

/// What to give to one of the resources of `kernel`.
pub(super) fn binding(
    shader: &Shader,
    kernel: &Kernel,
    resource: &Resource,
    case: &Case,
    step: &Step,
) -> Fallible<Binding> {
    let here = |finding: Finding| Box::new(finding.at(resource.location.clone(), ""));
    let Some(index) = slot_of(resource, case) else {
        if params::is_block(resource, case) {
            let block = params::pack(shader.language, kernel, resource, case, step);
            return block.map(Binding::Parameters).map_err(|finding| here(*finding));
        }
        // Where a task has several kernels, another case may have this resource for another of them.
        let (message, owner) = match (step.entry, &resource.name) {
            (Some(entry), name) => (
                format!("`{entry}` uses `{name}`, but is given nothing of that name"),
                format!("here `{entry}` gets"),
            ),
            (None, name) => {
                (format!("this task supplies nothing called `{name}`"), TASK_HAS.into())
            }
        };
        return Err(here(mismatch(message, names_help(case, &owner))));
    };
    let slot = &case.slots[index];
    let checked = match (&resource.kind, slot.form) {
        (ResourceKind::Storage { .. }, Form::Buffer) if kernel.is_byte_buffer(resource) => Ok(()),
        (ResourceKind::Storage { layout, .. }, Form::Buffer) => {
            layout::check(shader.language, layout, slot)
        }
        (&ResourceKind::Texture { dimension, arrayed, class }, Form::Texture(shape)) => {
            check_texture(slot, shape, TextureShape::dimension_of(dimension, arrayed), class)
        }
        (ResourceKind::Sampler { comparison: false }, Form::Sampler(..)) => Ok(()),
        _ => Err(Box::new(mismatch(
            format!("`{}` is a {} in this task", slot.name, noun(slot)),
            "Declare it as the lesson's page does.",
        ))),
    };
    checked.map(|()| Binding::Resource(index)).map_err(|finding| here(*finding))
}

fn slot_of(resource: &Resource, case: &Case) -> Option<usize> {
    let find = |test: &dyn Fn(&Slot) -> bool| case.slots.iter().position(test);
    let own_name = find(&|slot| slot.names().any(|name| name == resource.name));
    let named = own_name.or_else(|| find(&|slot| slot.names().any(|name| resource.is_named(name))));
    // Engines name a sampler after its texture, so a task's only sampler answers to any name.
    let only_sampler = matches!(resource.kind, ResourceKind::Sampler { .. })
        && case.slots.iter().filter(|slot| is_sampler(slot)).count() == 1;
    if only_sampler { find(&is_sampler) } else { named }
}

fn is_sampler(slot: &Slot) -> bool {
    matches!(slot.form, Form::Sampler(..))
}

fn noun(slot: &Slot) -> &'static str {
    match slot.form {
        Form::Buffer => "storage buffer",
        Form::Texture(_) => "texture",
        Form::Sampler(..) => "sampler",
    }
}

const TASK_HAS: &str = "this task has";

fn names_help(case: &Case, owner: &str) -> String {
    let names = list(case.slots.iter().map(|slot| slot.name).filter(|name| !name.contains(' ')));
    format!("The checker binds by name, and {owner} {names}. Binding numbers are your choice.")
}

fn check_texture(
    slot: &Slot,
    shape: TextureShape,
    dimension: TextureViewDimension,
    class: ImageClass,
) -> Fallible<()> {
    let fits = match class {
        ImageClass::Storage { format, .. } => {
            wgpu_naga_bridge::map_storage_format_from_naga(format) == shape.format
        }
        ImageClass::Sampled { kind, multi: false } => kind == channel_kind(shape.format),
        _ => false,
    };
    if fits && dimension == shape.dimension {
        return Ok(());
    }
    let format = shape.format_name();
    let declared = match class {
        ImageClass::Storage { format, .. } if !fits => {
            format!("with the format {format:?}").to_lowercase()
        }
        ImageClass::Sampled { kind, multi: false } if !fits => {
            format!("with {kind:?} texels").to_lowercase()
        }
        _ => "as another kind of texture".to_owned(),
    };
    Err(Box::new(mismatch(
        format!("`{}` is declared {declared}, but the task's is {format}", slot.name),
        format!(
            "Declare it as the lesson's page does: its dimension is {:?} and its format {format}.",
            shape.dimension
        ),
    )))
}
