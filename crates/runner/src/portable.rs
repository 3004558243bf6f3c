//! `run` has a desktop GPU's limits. This warns of a job past those that every GPU meets.

use gpu_core::Limits;
use gpu_probe::{
    Code, Diagnosis, DiagnosisKind, Finding, Form, Job, Pass, Severity, workgroup_memory,
};
use gpu_shader::naga::ImageClass;
use gpu_shader::{Location, Resource, ResourceKind};

/// Something that is counted against a limit.
struct Demand {
    what: &'static str,
    amount: u64,
    limit: u64,
    at: Option<Location>,
    help: &'static str,
}

pub(crate) fn warnings(job: &Job) -> Vec<Diagnosis> {
    let mut found = Vec::new();
    for Demand { what, amount, limit, at, help } in
        job.passes.iter().flat_map(|it| demands(job, it))
    {
        if amount <= limit {
            continue;
        }
        let message =
            format!("this needs {amount} {what}, and not every GPU has more than {limit}");
        let finding = Finding::new(Code::Validation, message, help).at(at, "").note(
            "This shader runs here, but a smaller GPU refuses it. So does a browser or a wgpu \
             program, unless it asks for higher limits.",
        );
        let finding = Finding { severity: Severity::Warning, ..finding };
        let warning = Diagnosis::new(DiagnosisKind::NotPortable, finding);
        if !found.contains(&warning) {
            found.push(warning);
        }
    }
    found
}

fn demands(job: &Job, pass: &Pass) -> Vec<Demand> {
    let (kernel, limits) = (&*pass.kernel, Limits::portable());
    let demand = |what, amount: u64, limit: u32, at: Option<&Location>, help| Demand {
        what,
        amount,
        limit: limit.into(),
        at: at.or(kernel.location.as_ref()).cloned(),
        help,
    };
    let sides = kernel.workgroup_size.map(u64::from);
    let (bytes, largest) = workgroup_memory(kernel).unwrap_or_default();
    let mut all = vec![
        demand(
            "invocations in a workgroup",
            sides.iter().product(),
            limits.max_compute_invocations_per_workgroup,
            None,
            "Use a smaller workgroup, and more of them.",
        ),
        demand(
            "bytes of workgroup memory",
            bytes,
            limits.max_compute_workgroup_storage_size,
            largest.as_ref(),
            "Use a smaller tile, and go round a loop for the rest.",
        ),
    ];

    let used = || kernel.resources.iter().filter(|resource| resource.used);
    for (kind, limit) in [
        ("storage buffers", limits.max_storage_buffers_per_shader_stage),
        ("uniform buffers", limits.max_uniform_buffers_per_shader_stage),
        ("storage textures", limits.max_storage_textures_per_shader_stage),
        ("sampled textures", limits.max_sampled_textures_per_shader_stage),
        ("samplers", limits.max_samplers_per_shader_stage),
    ] {
        let own: Vec<_> = used().filter(|resource| plural(resource) == kind).collect();
        let at = own.get(limit as usize).and_then(|resource| resource.location.as_ref());
        all.push(demand(kind, own.len() as u64, limit, at, "Join some of them into one."));
    }
    for resource in used() {
        let at = resource.location.as_ref();
        let groups = resource.binding.map_or(0, |binding| u64::from(binding.group) + 1);
        all.push(demand("bind groups", groups, limits.max_bind_groups, at, "Use a lower group."));
        if let ResourceKind::Immediate { layout } = &resource.kind {
            let help = "Move some of them to a uniform buffer.";
            all.push(demand(
                "bytes of push constants",
                layout.size().into(),
                limits.max_immediate_size,
                at,
                help,
            ));
        }
    }
    for (declared, index) in pass.bound().filter(|&(_, it)| job.resources[it].form == Form::Buffer)
    {
        all.push(Demand {
            what: "bytes in one buffer",
            amount: job.resources[index].contents.len() as u64,
            limit: limits.max_storage_buffer_binding_size,
            at: declared.location.clone(),
            help: "Work on the data in parts.",
        });
    }
    all
}

fn plural(resource: &Resource) -> &'static str {
    match resource.kind {
        ResourceKind::Storage { .. } => "storage buffers",
        ResourceKind::Uniform { .. } => "uniform buffers",
        ResourceKind::Immediate { .. } => "push constants",
        ResourceKind::Texture { class: ImageClass::Storage { .. }, .. } => "storage textures",
        ResourceKind::Texture { .. } => "sampled textures",
        ResourceKind::Sampler { .. } => "samplers",
    }
}
