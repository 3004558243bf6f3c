//! What a kernel's code uses: features, fields and kinds of statement.

use gpu_core::Gpu;
use gpu_shader::naga::back::pipeline_constants::process_overrides;
use gpu_shader::naga::valid::{Capabilities, GlobalUse, ValidationFlags, Validator};
use gpu_shader::naga::{
    AddressSpace, Expression, Function, GlobalVariable, Handle, ShaderStage, Statement,
};
pub(crate) use gpu_shader::statements;
use gpu_shader::{Kernel, Location, Override, Resource, Shader};
use gpu_sim::Site;

/// What the shader needs and `gpu` lacks, by name.
pub fn missing_feature(gpu: &Gpu, shader: &Shader) -> Option<&'static str> {
    shader.kernels.iter().find_map(|kernel| gpu.lacks(kernel))
}

/// Whether `site` is that of a load or a store of a cooperative matrix.
pub(crate) fn is_matrix_access(kernel: &Kernel, site: Site) -> bool {
    let loads = |function: &Function| {
        function.expressions.iter().any(|(handle, expression)| {
            matches!(expression, Expression::CooperativeLoad { .. })
                && site == function.expressions.get_span(handle).into()
        })
    };
    let stores = |it: &Statement| matches!(it, Statement::CooperativeStore { .. });
    kernel.uses_matrices() && (functions(kernel).any(loads) || has_statement(kernel, site, stores))
}

/// Whether `site` is that of a barrier, where a whole workgroup must meet.
pub(crate) fn is_barrier(kernel: &Kernel, site: Site) -> bool {
    has_statement(kernel, site, |it| {
        matches!(it, Statement::ControlBarrier(_) | Statement::WorkGroupUniformLoad { .. })
    })
}

fn has_statement(kernel: &Kernel, site: Site, test: fn(&Statement) -> bool) -> bool {
    functions(kernel).flat_map(statements).any(|(it, span)| test(it) && site == span.into())
}

/// Whether the shader reads one field of a block. Unknown when it copies the block whole.
pub fn is_read(kernel: &Kernel, block: &Resource, field: u32) -> Option<bool> {
    let mut read = Some(false);
    for function in functions(kernel) {
        let is_block = |at| function.expressions[at] == Expression::GlobalVariable(block.variable);
        for (_, expression) in function.expressions.iter() {
            match *expression {
                Expression::AccessIndex { base, index } if index == field && is_block(base) => {
                    return Some(true);
                }
                Expression::Load { pointer } if is_block(pointer) => read = None,
                _ => {}
            }
        }
    }
    read
}

/// The kernel's resources that its code may change. Engines often declare an input as writable.
pub fn written(kernel: &Kernel) -> Vec<&Resource> {
    let mut validator = Validator::new(ValidationFlags::empty(), Capabilities::all());
    let entry = kernel.module.entry_points.iter().position(|it| it.name == kernel.entry_point);
    let known = validator.validate(&kernel.module).ok().zip(entry);
    let is_written = |resource: &&Resource| {
        let uses = known.as_ref().map(|(info, at)| info.get_entry_point(*at)[resource.variable]);
        uses.is_none_or(|uses| uses.intersects(GlobalUse::WRITE | GlobalUse::ATOMIC))
    };
    kernel.resources.iter().filter(|it| it.used && it.is_writable()).filter(is_written).collect()
}

/// The kernel's entry point, and the functions that it may call.
pub(crate) fn functions(kernel: &Kernel) -> impl Iterator<Item = &Function> {
    let module = &kernel.module;
    let entries = module.entry_points.iter().filter(|entry| entry.name == kernel.entry_point);
    let helpers = module.functions.iter().map(|(_, function)| function);
    helpers.chain(entries.map(|entry| &entry.function))
}

/// The bytes of workgroup memory that the kernel uses, with the line of its largest variable.
pub fn workgroup_memory(kernel: &Kernel) -> Option<(u64, Option<Location>)> {
    let is_shared = |variable: &GlobalVariable| variable.space == AddressSpace::WorkGroup;
    kernel.module.global_variables.iter().find(|(_, variable)| is_shared(variable))?;
    // An override may give an array its length.
    let constants = kernel.overrides.iter().filter_map(Override::constant);
    let constants = constants.map(|(key, value)| (key.to_owned(), value)).collect();
    let mut validator = Validator::new(ValidationFlags::empty(), Capabilities::all());
    let info = validator.validate(&kernel.module).ok()?;
    let entry = Some((ShaderStage::Compute, kernel.entry_point.as_str()));
    let (module, info) = process_overrides(&kernel.module, &info, entry, &constants).ok()?;
    let index = module.entry_points.iter().position(|it| it.name == kernel.entry_point)?;
    let used = module.global_variables.iter().filter(|&(handle, variable)| {
        is_shared(variable) && !info.get_entry_point(index)[handle].is_empty()
    });
    // WebGPU counts each variable in whole blocks of 16 bytes.
    let size = |variable: &GlobalVariable| {
        u64::from(module.types[variable.ty].inner.size(module.to_ctx())).next_multiple_of(16)
    };
    let sizes: Vec<_> = used.map(|(handle, variable)| (size(variable), handle)).collect();
    let &(_, largest) = sizes.iter().max_by_key(|(size, _)| size)?;
    let at = kernel.locate(module.global_variables.get_span(largest));
    Some((sizes.iter().map(|(size, _)| size).sum(), at))
}

/// The global variable that a pointer leads into, if any.
pub(crate) fn root(
    function: &Function,
    mut pointer: Handle<Expression>,
) -> Option<Handle<GlobalVariable>> {
    loop {
        match function.expressions[pointer] {
            Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => {
                pointer = base
            }
            Expression::GlobalVariable(global) => return Some(global),
            _ => return None,
        }
    }
}
