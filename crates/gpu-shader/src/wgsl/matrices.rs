//! Repairs what naga makes of cooperative matrices, and applies the rules that it leaves to a driver.

use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{
    AddressSpace, Block, CooperativeData, CooperativeRole, Expression as E, Function, Handle,
    Module, Scalar, ScalarKind, Statement, TypeInner, VectorSize,
};

use crate::source_map::SourceMap;
use crate::validate::{each_block, functions, functions_mut, infos, statements};
use crate::{Error, Location, MatrixNeed, Needs, Warning};

/// Every GPU that has such matrices has subgroups of this many invocations, or of twice as many.
const SUBGROUP: u32 = 32;

/// The message and the help of an error.
type Refusal = (&'static str, &'static str);

/// naga puts a `coopStore` ahead of the statement that computes its arguments. Its SPIR-V writer
/// then panics on a call such as `coopStoreT(sums, &c[row * n], n)`.
pub(super) fn order_stores(module: &mut Module) {
    functions_mut(module).for_each(|function| each_block(&mut function.body, &mut order_in));
}

fn order_in(block: &mut Block) {
    let mut all: Vec<_> = std::mem::take(block).span_into_iter().collect();
    for at in 1..all.len() {
        if let (Statement::CooperativeStore { target, data }, Statement::Emit(computed)) =
            (&all[at - 1].0, &all[at].0)
            && computed.clone().any(|it| [*target, data.pointer, data.stride].contains(&it))
        {
            all.swap(at - 1, at);
        }
    }
    all.into_iter().for_each(|(statement, span)| block.push(statement, span));
}

/// Adds the module's matrices to `needs`, and refuses a use of them that no driver takes.
pub(super) fn check(
    module: &Module,
    info: &ModuleInfo,
    map: &SourceMap,
    needs: &mut Needs,
) -> Result<(), Error> {
    for (function, info) in functions(module).zip(infos(module, info)) {
        let mut reader = Reader { module, function, info, needs };
        let at =
            |span| move |(message, help)| Error::invalid(message, help).at(map.locate(span), "");
        for (handle, _) in function.expressions.iter() {
            reader.expression(handle).map_err(at(function.expressions.get_span(handle)))?;
        }
        for (statement, span) in statements(function) {
            if let Statement::CooperativeStore { data, .. } = *statement {
                reader.tile(data).map_err(at(span))?;
            }
        }
    }
    // A type that is only declared is still written out for the driver.
    module.types.iter().filter_map(|(_, ty)| need_of(&ty.inner)).for_each(|it| add(needs, it));
    needs.matrices.sort_by_key(|need| need.inputs.and(need.sums).is_none());
    Ok(())
}

/// The warning for a workgroup whose rows are not made of whole subgroups. If the whole workgroup
/// is not, the simulator reports that as an error.
pub(super) fn narrow_workgroup(size: [u32; 3], at: Option<Location>) -> Option<Warning> {
    let (width, all) = (size[0], size.into_iter().map(u64::from).product::<u64>());
    (!width.is_multiple_of(SUBGROUP) && all.is_multiple_of(SUBGROUP.into())).then(|| {
        let message = format!(
            "a workgroup with cooperative matrices must be whole subgroups wide, and this is {width} wide"
        );
        let help = format!("Put all its invocations along x: `@workgroup_size({all})`.");
        Warning::refused_by("Vulkan", message, help).at(at, "")
    })
}

fn need_of(ty: &TypeInner) -> Option<MatrixNeed> {
    let &TypeInner::CooperativeMatrix { rows, scalar, role, .. } = ty else { return None };
    let is_sum = role == CooperativeRole::C;
    let (inputs, sums) = ((!is_sum).then_some(scalar), is_sum.then_some(scalar));
    Some(MatrixNeed { side: rows as u32, inputs, sums })
}

fn add(needs: &mut Needs, need: MatrixNeed) {
    if !needs.matrices.contains(&need) {
        needs.matrices.push(need);
    }
}

struct Reader<'a> {
    module: &'a Module,
    function: &'a Function,
    info: &'a FunctionInfo,
    needs: &'a mut Needs,
}

impl<'a> Reader<'a> {
    fn type_of(&self, expression: Handle<E>) -> &'a TypeInner {
        self.info[expression].ty.inner_with(&self.module.types)
    }

    fn expression(&mut self, handle: Handle<E>) -> Result<(), Refusal> {
        let need = match self.function.expressions[handle] {
            E::CooperativeLoad { data, .. } => {
                self.tile(data)?;
                // naga takes the type from the array, and not from between the `<` and the `>`.
                need_of(self.type_of(handle))
            }
            E::CooperativeMultiplyAdd { a, b, c } => {
                match [a, b, c].map(|operand| need_of(self.type_of(operand))) {
                    [Some(a), Some(b), Some(c)] => Some(product(a, b, c)?),
                    _ => None,
                }
            }
            _ => None,
        };
        need.into_iter().for_each(|need| add(self.needs, need));
        Ok(())
    }

    fn tile(
        &mut self,
        CooperativeData { pointer, stride, .. }: CooperativeData,
    ) -> Result<(), Refusal> {
        let is_whole = |kind| matches!(kind, ScalarKind::Uint | ScalarKind::Sint);
        if !matches!(self.type_of(stride), TypeInner::Scalar(it) if is_whole(it.kind)) {
            let help =
                "The stride is a `u32`: the array elements from one row or column to the next.";
            return Err(("the stride of this tile is not one whole number", help));
        }
        let space = self.type_of(pointer).pointer_space();
        if !matches!(space, Some(AddressSpace::Storage { .. } | AddressSpace::WorkGroup)) {
            let help = "A subgroup moves a tile together, so its invocations must share the array.";
            return Err(("this tile is not in a storage buffer or in workgroup memory", help));
        }
        let types = &self.module.types;
        let array = match self.function.expressions[pointer] {
            E::Access { base, .. } | E::AccessIndex { base, .. } => match *self.type_of(base) {
                TypeInner::Pointer { base, .. } => Some(&types[base].inner),
                _ => None,
            },
            _ => None,
        };
        let element = match array {
            Some(&TypeInner::Array { base, .. }) => Some(&types[base].inner),
            _ => None,
        };
        match element {
            Some(&TypeInner::Scalar(Scalar::F16 | Scalar::F32)) => {}
            Some(&TypeInner::Vector {
                size: VectorSize::Bi | VectorSize::Quad,
                scalar: Scalar::F16 | Scalar::F32,
            }) => self.needs.matrices_in_vectors = true,
            _ => {
                let help = "Point into an array of `f16` or `f32`, as in `&a[row * k]`. Vulkan also \
                            takes an array of their vectors of two or four.";
                return Err(("this tile does not start at an element of an array of floats", help));
            }
        }
        Ok(())
    }
}

fn product(a: MatrixNeed, b: MatrixNeed, c: MatrixNeed) -> Result<MatrixNeed, Refusal> {
    if a.side != b.side || a.side != c.side {
        let help = "Give all three the same size, such as `coop_mat16x16`.";
        return Err(("the matrices of this product have different sizes", help));
    }
    if a.inputs != b.inputs || (a.inputs, c.sums) == (Some(Scalar::F32), Some(Scalar::F16)) {
        let help = "Multiply two matrices of `f16` into sums of `f32` or `f16`, or two of `f32` into \
                    sums of `f32`. A matrix has the type of the array that it is loaded from.";
        return Err(("no GPU multiplies matrices of these types", help));
    }
    Ok(MatrixNeed { sums: c.sums, ..a })
}
