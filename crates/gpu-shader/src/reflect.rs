//! Reads a validated module's interface: its resources, their layouts and the features it needs.

use naga::valid::FunctionInfo;
use naga::{
    AddressSpace, ArraySize, Binding, Block, BuiltIn, Handle, Module, Statement, Type, TypeInner,
};

use crate::source_map::SourceMap;
use crate::validate::{blocks, functions};
use crate::{Error, Field, Layout, Resource, ResourceKind, limits};

/// Every resource in `module`. `uses` describes the entry point.
pub(crate) fn resources(
    module: &Module,
    uses: &FunctionInfo,
    map: &SourceMap,
) -> Result<Vec<Resource>, Error> {
    let mut resources = Vec::new();
    for (handle, variable) in module.global_variables.iter() {
        let name = variable.name.clone().unwrap_or_default();
        let used = !uses[handle].is_empty();
        let location = map.locate(module.global_variables.get_span(handle));
        match kind(module, variable) {
            Ok(Some(kind)) => resources.push(Resource {
                name,
                aliases: Vec::new(),
                binding: variable.binding,
                declared_binding: variable.binding,
                kind,
                used,
                location,
                variable: handle,
            }),
            Err(why) if used => {
                let help = "Use single buffers, textures and samplers, of plain numbers, arrays and structs.";
                return Err(Error::unsupported(format!("`{name}` {why}"), help).at(location, ""));
            }
            Ok(None) | Err(_) => {}
        }
    }
    Ok(resources)
}

fn kind(module: &Module, variable: &naga::GlobalVariable) -> Result<Option<ResourceKind>, String> {
    let layout = || {
        let layout = layout(module, variable.ty, 0, &mut 0)?;
        if layout.size() > limits::BUFFER_BYTES {
            return Err(format!("is larger than the limit of {} MiB", limits::BUFFER_BYTES >> 20));
        }
        Ok(layout)
    };
    Ok(Some(match (variable.space, &module.types[variable.ty].inner) {
        (AddressSpace::Storage { access }, _) => ResourceKind::Storage {
            layout: layout()?,
            writable: access.contains(naga::StorageAccess::STORE),
        },
        (AddressSpace::Uniform, _) => ResourceKind::Uniform { layout: layout()? },
        (AddressSpace::Immediate, _) => ResourceKind::Immediate { layout: layout()? },
        (_, &TypeInner::Image { dim, arrayed, class }) => {
            ResourceKind::Texture { dimension: dim, arrayed, class }
        }
        (_, &TypeInner::Sampler { comparison }) => ResourceKind::Sampler { comparison },
        (AddressSpace::Handle, other) => return Err(unsupported_type(other)),
        _ => return Ok(None),
    }))
}

fn unsupported_type(inner: &TypeInner) -> String {
    let what = match inner {
        TypeInner::BindingArray { .. } => "an array of resources",
        TypeInner::AccelerationStructure { .. } => "a ray-tracing acceleration structure",
        _ => "of a type with no layout in memory",
    };
    format!("is {what}, which is not supported")
}

/// `visited` counts types, since structs that each hold the last one twice make a tree of billions.
pub(crate) fn layout(
    module: &Module,
    ty: Handle<Type>,
    depth: usize,
    visited: &mut u64,
) -> Result<Layout, String> {
    *visited += 1;
    if depth > limits::TYPE_NESTING || *visited > limits::VALUES {
        return Err(format!(
            "is past the limit of {} levels of types and {} fields",
            limits::TYPE_NESTING,
            limits::VALUES
        ));
    }
    Ok(match module.types[ty].inner {
        TypeInner::Scalar(scalar) => Layout::Scalar { scalar, atomic: false },
        TypeInner::Atomic(scalar) => Layout::Scalar { scalar, atomic: true },
        TypeInner::Vector { size, scalar } => Layout::Vector { scalar, size: size as u32 },
        TypeInner::Matrix { columns, rows, scalar } => Layout::Matrix {
            scalar,
            columns: columns as u32,
            rows: rows as u32,
            stride: (rows as u32).next_power_of_two() * u32::from(scalar.width),
        },
        TypeInner::Array { base, size, stride } => Layout::Array {
            element: Box::new(layout(module, base, depth + 1, visited)?),
            count: match size {
                ArraySize::Constant(count) => Some(count.get()),
                ArraySize::Pending(_) | ArraySize::Dynamic => None,
            },
            stride,
        },
        TypeInner::Struct { ref members, span } => {
            let field = |member: &naga::StructMember| {
                Ok(Field {
                    name: member.name.clone().unwrap_or_default(),
                    offset: member.offset,
                    layout: layout(module, member.ty, depth + 1, visited)?,
                })
            };
            Layout::Struct {
                name: module.types[ty].name.clone().unwrap_or_default(),
                fields: members.iter().map(field).collect::<Result<_, String>>()?,
                size: span,
            }
        }
        ref other => return Err(unsupported_type(other)),
    })
}

pub(crate) fn uses_subgroups(module: &Module) -> bool {
    let built_in = |binding: &Option<Binding>| {
        matches!(
            binding,
            Some(Binding::BuiltIn(
                BuiltIn::SubgroupSize
                    | BuiltIn::SubgroupInvocationId
                    | BuiltIn::SubgroupId
                    | BuiltIn::NumSubgroups
            ))
        )
    };
    let argument = |argument: &naga::FunctionArgument| match &module.types[argument.ty].inner {
        TypeInner::Struct { members, .. } => members.iter().any(|member| built_in(&member.binding)),
        _ => built_in(&argument.binding),
    };
    functions(module).any(|function| {
        function.arguments.iter().any(argument) || has_subgroup_statement(&function.body)
    })
}

fn has_subgroup_statement(block: &Block) -> bool {
    block.iter().any(|statement| match statement {
        Statement::SubgroupBallot { .. }
        | Statement::SubgroupBallotFindBit { .. }
        | Statement::SubgroupGather { .. }
        | Statement::SubgroupCollectiveOperation { .. } => true,
        Statement::ControlBarrier(barrier) | Statement::MemoryBarrier(barrier) => {
            barrier.contains(naga::Barrier::SUB_GROUP)
        }
        _ => blocks(statement).into_iter().any(has_subgroup_statement),
    })
}
