//! SPIR-V's types and constants, and naga's for the same values.

use std::num::NonZeroU32;
use std::rc::Rc;

use naga::{
    ArraySize, Expression, Handle, Literal, Scalar, ScalarKind, Span, StructMember, Type,
    TypeInner, VectorSize,
};
use spirv::Op;

use super::Lowering;
use super::builder::Expr;
use super::program::{Id, Instruction};
use crate::{Error, limits};

#[derive(Clone, Debug)]
pub(super) enum Ty {
    Void,
    Number(Shape),
    Matrix {
        column: Shape,
        columns: u32,
    },
    Array {
        element: Rc<Ty>,
        count: Option<u32>,
        stride: u32,
    },
    Struct {
        id: Id,
        name: String,
        members: Vec<Member>,
    },
    Pointer(Rc<Ty>),
    Image(Image),
    Sampler,
    /// Something that is not supported, by name. It is an error only once it is used.
    Other(String),
}

/// A scalar, of size 1, or a vector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shape {
    pub scalar: Scalar,
    pub size: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Member {
    pub name: String,
    pub ty: Rc<Ty>,
    pub offset: u32,
    pub matrix_stride: u32,
    pub row_major: bool,
    pub read_only: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Image {
    pub kind: ScalarKind,
    pub dimension: naga::ImageDimension,
    pub arrayed: bool,
    pub multisampled: bool,
    pub storage: bool,
    pub format: spirv::ImageFormat,
    /// Whether it is GLSL's texture and sampler in one.
    pub has_sampler: bool,
}

impl Ty {
    pub fn shape(&self) -> Option<Shape> {
        if let Self::Number(shape) = *self { Some(shape) } else { None }
    }

    pub fn is_opaque(&self) -> bool {
        matches!(self, Self::Image(_) | Self::Sampler)
    }

    /// The type of a member, element, column or component.
    pub fn part(&self, index: u32) -> Rc<Ty> {
        match self {
            Self::Struct { members, .. } => members[index as usize].ty.clone(),
            Self::Array { element, .. } => element.clone(),
            Self::Matrix { column, .. } => Rc::new(Self::Number(*column)),
            Self::Number(shape) => Rc::new(Self::Number(Shape::scalar(shape.scalar))),
            other => Rc::new(other.clone()),
        }
    }

    /// How many parts it has.
    pub fn parts(&self) -> u32 {
        match self {
            Self::Struct { members, .. } => members.len() as u32,
            Self::Array { count, .. } => count.unwrap_or(0),
            Self::Matrix { columns, .. } => *columns,
            Self::Number(shape) => shape.size,
            _ => 0,
        }
    }
}

impl Shape {
    pub fn scalar(scalar: Scalar) -> Self {
        Self { scalar, size: 1 }
    }

    pub fn is_integer(self) -> bool {
        matches!(self.scalar.kind, ScalarKind::Sint | ScalarKind::Uint)
    }

    pub fn inner(self) -> TypeInner {
        match self.size {
            1 => TypeInner::Scalar(self.scalar),
            size => TypeInner::Vector { size: vector_size(size), scalar: self.scalar },
        }
    }
}

pub(super) fn vector_size(size: u32) -> VectorSize {
    match size {
        2 => VectorSize::Bi,
        3 => VectorSize::Tri,
        _ => VectorSize::Quad,
    }
}

pub(super) fn array_size(count: Option<u32>) -> ArraySize {
    count.and_then(NonZeroU32::new).map_or(ArraySize::Dynamic, ArraySize::Constant)
}

impl Lowering<'_> {
    pub(super) fn intern(&mut self, inner: TypeInner) -> Handle<Type> {
        self.module.types.insert(Type { name: None, inner }, Span::UNDEFINED)
    }

    pub(super) fn intern_struct(
        &mut self,
        name: &str,
        members: Vec<StructMember>,
        span: u32,
    ) -> Handle<Type> {
        let ty = Type { name: Some(name.into()), inner: TypeInner::Struct { members, span } };
        self.module.types.insert(ty, Span::UNDEFINED)
    }

    pub(super) fn measure(&mut self, ty: Handle<Type>) -> Result<naga::proc::TypeLayout, Error> {
        let measured = self.layouter.update(self.module.to_ctx()).ok().map(|()| self.layouter[ty]);
        measured
            .filter(|layout| layout.size <= limits::BUFFER_BYTES)
            .ok_or_else(|| self.too_large())
    }

    pub(super) fn too_large(&self) -> Error {
        self.unsupported(format!("a type past the limit of {} MiB", limits::BUFFER_BYTES >> 20))
    }

    /// The type of a value of `ty`, laid out as WGSL would.
    pub(super) fn value_type(&mut self, ty: &Ty) -> Result<Handle<Type>, Error> {
        let inner = match *ty {
            Ty::Number(shape) => shape.inner(),
            Ty::Matrix { column, columns } => TypeInner::Matrix {
                columns: vector_size(columns),
                rows: vector_size(column.size),
                scalar: column.scalar,
            },
            Ty::Array { ref element, count, .. } => {
                if element.is_opaque() {
                    return Err(self.unsupported("an array of textures or samplers"));
                }
                let base = self.value_type(element)?;
                let stride = self.measure(base)?.to_stride();
                if count.unwrap_or(1).saturating_mul(stride) > limits::BUFFER_BYTES {
                    return Err(self.too_large());
                }
                TypeInner::Array { base, size: array_size(count), stride }
            }
            Ty::Struct { id, ref name, ref members } => return self.struct_type(id, name, members),
            Ty::Image(_) | Ty::Sampler => {
                return Err(
                    self.unsupported("a texture or sampler inside a struct, or as a result,")
                );
            }
            Ty::Void | Ty::Pointer(_) => return Err(self.unsupported("a buffer used as a value")),
            Ty::Other(ref what) => return Err(self.unsupported(what)),
        };
        Ok(self.intern(inner))
    }

    fn struct_type(
        &mut self,
        id: Id,
        name: &str,
        members: &[Member],
    ) -> Result<Handle<Type>, Error> {
        if let Some(&known) = self.structs.get(&id) {
            return Ok(known);
        }
        let (mut fields, mut end, mut alignment) = (Vec::new(), 0, naga::proc::Alignment::ONE);
        for member in members {
            let ty = self.value_type(&member.ty)?;
            let layout = self.measure(ty)?;
            let offset = layout.alignment.round_up(end);
            (end, alignment) = (offset + layout.size, alignment.max(layout.alignment));
            if end > limits::BUFFER_BYTES {
                return Err(self.too_large());
            }
            fields.push(StructMember {
                name: Some(member.name.clone()),
                ty,
                binding: None,
                offset,
            });
        }
        if fields.is_empty() {
            return Err(self.unsupported("an empty struct"));
        }
        let ty = self.intern_struct(name, fields, alignment.round_up(end));
        self.structs.insert(id, ty);
        Ok(ty)
    }

    /// A constant, as an expression of the present function.
    pub(super) fn constant(&mut self, constant: &Instruction) -> Result<Expr, Error> {
        let ty = self.program.ty(constant.operands[0]);
        if let Some(literal) = literal(constant, &ty) {
            return Ok(self.literal(literal));
        }
        if let Some(named) = self.module_constant(constant.operands[1])? {
            return Ok(self.emit(Expression::Constant(named)));
        }
        let parts =
            constant.operands[2..].iter().map(|&part| self.expr(part)).collect::<Result<_, _>>()?;
        self.compose(&ty, parts)
    }

    /// A constant of the module, so that a table is not built anew at each use. naga has no such
    /// constant for an infinity or a NaN.
    fn module_constant(&mut self, id: Id) -> Result<Option<Handle<naga::Constant>>, Error> {
        if let Some(&known) = self.constants.get(&id) {
            return Ok(known);
        }
        let constant = self
            .program
            .constants
            .get(&id)
            .ok_or_else(|| self.unsupported("this constant expression"))?;
        let source_type = self.program.ty(constant.operands[0]);
        let ty = self.value_type(&source_type)?;
        let expression = match (literal(constant, &source_type), constant.op) {
            (Some(literal), _) => is_finite(literal).then_some(Expression::Literal(literal)),
            (None, Op::ConstantNull | Op::Undef) => Some(Expression::ZeroValue(ty)),
            (None, _) => {
                let parts = constant.operands[2..].iter().map(|&part| self.module_constant(part));
                let parts = parts.collect::<Result<Option<Vec<_>>, _>>()?;
                let init = |&part: &Handle<naga::Constant>| self.module.constants[part].init;
                parts.map(|parts| Expression::Compose {
                    ty,
                    components: parts.iter().map(init).collect(),
                })
            }
        };
        let named = expression.map(|expression| {
            let init = self.module.global_expressions.append(expression, Span::UNDEFINED);
            self.module.constants.append(naga::Constant { name: None, ty, init }, Span::UNDEFINED)
        });
        self.constants.insert(id, named);
        Ok(named)
    }
}

pub(super) fn is_finite(literal: Literal) -> bool {
    match literal {
        Literal::F32(value) => value.is_finite(),
        Literal::F64(value) => value.is_finite(),
        _ => true,
    }
}

fn literal(constant: &Instruction, ty: &Ty) -> Option<Literal> {
    let bits = match (constant.op, &constant.operands[2..]) {
        (Op::ConstantTrue | Op::SpecConstantTrue, _) => return Some(Literal::Bool(true)),
        (Op::ConstantFalse | Op::SpecConstantFalse, _) => return Some(Literal::Bool(false)),
        (Op::Constant | Op::SpecConstant, &[word]) => u64::from(word),
        (Op::Constant | Op::SpecConstant, &[low, high]) => u64::from(high) << 32 | u64::from(low),
        _ => return None,
    };
    Some(match ty.shape()?.scalar {
        Scalar::F32 => Literal::F32(f32::from_bits(bits as u32)),
        Scalar::I32 => Literal::I32(bits as i32),
        Scalar::U32 => Literal::U32(bits as u32),
        Scalar::F64 => Literal::F64(f64::from_bits(bits)),
        Scalar::I64 => Literal::I64(bits as i64),
        _ => Literal::U64(bits),
    })
}
