//! Lowers the operations on cooperative matrices, which [`crate::program::matrix`] describes.

use std::rc::Rc;

use naga::{
    BuiltIn, CooperativeData, CooperativeRole, Expression as E, Handle, ScalarKind, TypeInner,
};

use super::builder::run_of;
use super::half::is_half;
use super::{Data, Frame, Lowerer, Result};
use crate::Space;
use crate::program::check::Operand;
use crate::program::kernel::kernel;
use crate::program::matrix::{Matrix, MatrixAction, Tile};
use crate::program::shape::Form;
use crate::program::{Class, Collective, Fixed, Index, Integer, Op, Place, Reg};

type Uniform = Vec<(&'static str, Operand)>;

/// The arguments of a load or a store.
struct Pointer {
    array: Rc<Place>,
    first: Integer,
    stride: Integer,
    row_major: bool,
    side: u32,
}

fn side_of(ty: &TypeInner) -> Option<u32> {
    if let TypeInner::CooperativeMatrix { rows, .. } = *ty { Some(rows as u32) } else { None }
}

fn operand(Integer { reg, signed }: Integer) -> Operand {
    Operand { scalars: vec![reg], kind: if signed { ScalarKind::Sint } else { ScalarKind::Uint } }
}

fn indices(place: &Place) -> Uniform {
    place.indices.iter().map(|index| ("index", operand(index.value))).collect()
}

impl<'a> Lowerer<'a> {
    /// The registers that each lane has of a matrix.
    pub(super) fn share_of(&self, side: u32) -> usize {
        // A size that no subgroup has is refused when the kernel is dispatched.
        let size =
            self.checks.subgroup_size.unwrap_or_else(|| crate::Options::default().subgroup_size);
        (side * side).div_ceil(size.max(*crate::limits::SUBGROUP_SIZES.start())) as usize
    }

    fn push_matrix(&mut self, side: u32, uniform: Uniform, action: MatrixAction) {
        let program = &mut self.code.program;
        // Like a barrier, it can be missed by an early `return`, whose line is then wanted.
        (program.has_subgroup_ops, program.has_barriers) = (true, true);
        let matrix = Matrix { side, share: self.share_of(side), uniform, action };
        self.code.push(Op::Matrix(Box::new(matrix)));
    }

    /// If a variable's part of the type `ty` is a matrix, the whole subgroup must read or write it.
    pub(super) fn check_matrix_variable(&mut self, ty: &TypeInner, place: &Place) {
        if let Some(side) = side_of(ty) {
            self.push_matrix(side, indices(place), MatrixAction::Check);
        }
    }

    /// The same for a sum of matrices, or for a product of a matrix and a number.
    pub(super) fn check_matrix_operator(&mut self, types: [&TypeInner; 2], values: &[Data; 2]) {
        if let Some(side) = types.into_iter().find_map(side_of) {
            let numbers = types.into_iter().zip(values).filter(|(ty, _)| side_of(ty).is_none());
            let factor = |(_, value): (_, &Data)| {
                ("factor", Operand { scalars: value.to_vec(), kind: ScalarKind::Float })
            };
            self.push_matrix(side, numbers.map(factor).collect(), MatrixAction::Check);
        }
    }

    pub(super) fn matrix_load(
        &mut self,
        frame: &mut Frame<'a>,
        side: u32,
        role: CooperativeRole,
        data: CooperativeData,
    ) -> Result<Data> {
        let pointer = self.tile_pointer(frame, side, data)?;
        let (tile, uniform) = self.tile(&pointer, role, Class::Read)?;
        let share = self.share_of(side);
        let values = run_of(self.code.allocate(share), share);
        self.push_matrix(side, uniform, MatrixAction::Load(tile, values[0]));
        for (place, &value) in self.noted_elements(&pointer)?.iter().zip(&*values) {
            self.note_read(place, &[value]);
        }
        Ok(values)
    }

    pub(super) fn matrix_store(
        &mut self,
        frame: &mut Frame<'a>,
        target: Handle<E>,
        data: CooperativeData,
    ) -> Result<()> {
        let &TypeInner::CooperativeMatrix { rows, role, .. } = self.type_of(frame, target) else {
            return self.refuse("a cooperative store of something that is not a matrix");
        };
        let values = self.data(frame, target)?;
        let pointer = self.tile_pointer(frame, rows as u32, data)?;
        let (tile, uniform) = self.tile(&pointer, role, Class::Write)?;
        if pointer.array.space() == Space::Storage {
            self.watch(frame, target, &values);
        }
        self.push_matrix(pointer.side, uniform, MatrixAction::Store(tile, values[..].into()));
        for (place, &value) in self.noted_elements(&pointer)?.iter().zip(&*values) {
            self.note_store(place, &[value]);
        }
        Ok(())
    }

    pub(super) fn multiply_add(
        &mut self,
        frame: &mut Frame<'a>,
        operands: [Handle<E>; 3],
    ) -> Result<Data> {
        let types = operands.map(|operand| self.type_of(frame, operand));
        let sides = types.map(side_of);
        let Some(side) = sides[0].filter(|_| sides == [sides[0]; 3]) else {
            return self.refuse("a product of cooperative matrices of different sizes");
        };
        let [a, b, c] = operands.map(|it| self.data(frame, it).map(|data| data[..].into()));
        let (share, is_half) = (self.share_of(side), is_half(types[2]));
        let (operands, out) = ([a?, b?, c?], self.code.allocate(share));
        self.code.program.can_overflow = true;
        self.push_matrix(side, Vec::new(), MatrixAction::MultiplyAdd { operands, out, is_half });
        let values = run_of(out, share);
        // A ballot, too, takes an operand from every lane.
        self.note_received(Collective::Ballot, types[2], &values)?;
        Ok(values)
    }

    fn tile_pointer(
        &mut self,
        frame: &mut Frame<'a>,
        side: u32,
        CooperativeData { pointer, stride, row_major }: CooperativeData,
    ) -> Result<Pointer> {
        let (base, first) = match frame.function.expressions[pointer] {
            E::Access { base, index } => (base, self.integer(frame, index)?),
            E::AccessIndex { base, index } => {
                (base, Integer { reg: self.code.constant(index), signed: false })
            }
            _ => return self.refuse("a cooperative matrix that is not in an array"),
        };
        let (array, stride) = (self.place(frame, base)?, self.integer(frame, stride)?);
        if !matches!(array.space(), Space::Storage | Space::Workgroup) {
            return self.refuse("a cooperative matrix outside storage and workgroup memory");
        }
        Ok(Pointer { array, first, stride, row_major, side })
    }

    fn tile(
        &mut self,
        pointer: &Pointer,
        role: CooperativeRole,
        class: Class,
    ) -> Result<(Tile, Uniform)> {
        let &Pointer { ref array, first, stride, row_major, .. } = pointer;
        let Form::Array { element, stride: step, vector: false, .. } = &array.shape.form else {
            return self.refuse("a cooperative matrix that is not in an array");
        };
        let leaves = element.leaves();
        let (_, number) = leaves[0];
        if number.size * element.scalars != *step || element.scalars > 4 {
            return self.refuse("a cooperative matrix in an array that has padding");
        }
        // Even a constant index is kept, since the end of the tile is checked against the length.
        let (length, offset, depth) = (self.length(array)?, array.offset, array.depth);
        let mut place = Place { shape: element.clone(), depth: depth + 1, ..Place::clone(array) };
        place.indices.push(Index { value: first, length, stride: *step, offset, depth });
        let touch = self.touch(&place, class);
        // It is counted as if each lane moved 16 bytes at a time.
        let counted = &mut self.code.program.touches[touch];
        (counted.words, counted.span) = (4, 4);
        let tile = Tile {
            touch,
            stride: stride.reg,
            row_major,
            encoding: number.encoding(),
            number_size: number.size,
            pattern: 2 * role as u16 + u16::from(row_major),
        };
        let mut uniform = indices(&place);
        uniform.push(("stride", operand(stride)));
        Ok((tile, uniform))
    }

    /// For a trace: where in memory the element in each of a lane's registers lies.
    fn noted_elements(&mut self, pointer: &Pointer) -> Result<Vec<Place>> {
        let &Pointer { ref array, first, stride, row_major, side } = pointer;
        let (true, Form::Array { element, .. }) = (self.notes_steps(), &array.shape.form) else {
            return Ok(Vec::new());
        };
        let multiply_add = kernel!(|a: u32, b: u32, c: u32| a.wrapping_mul(b).wrapping_add(c));
        let quotient = kernel!(|a: u32, b: u32| a.checked_div(b).unwrap_or(0));
        let remainder = kernel!(|a: u32, b: u32| a.checked_rem(b).unwrap_or(0));
        let [lane, size] = [BuiltIn::SubgroupInvocationId, BuiltIn::SubgroupSize]
            .map(|input| self.code.fixed(Fixed::Input(input, 0)));
        let [one, width, all, in_element] =
            [1, side, side * side, element.scalars].map(|number| self.code.constant(number));
        let unsigned = |reg: Reg| Integer { reg, signed: false };
        let mut places = Vec::new();
        for register in 0..self.share_of(side) as u32 {
            let code = &mut self.code;
            let register = code.constant(register);
            let number = code.map(multiply_add, &[register, size, lane]);
            let number = code.map(remainder, &[number, all]);
            let [row, column] = [quotient, remainder].map(|it| code.map(it, &[number, width]));
            let (line, along) = if row_major { (row, column) } else { (column, row) };
            let [ahead, component] =
                [quotient, remainder].map(|it| code.map(it, &[along, in_element]));
            let start = code.map(multiply_add, &[line, stride.reg, first.reg]);
            let index = code.map(multiply_add, &[ahead, one, start]);
            let place = self.step(array, unsigned(index))?;
            places.push(match element.scalars {
                1 => place,
                _ => self.step(&place, unsigned(component))?,
            });
        }
        Ok(places)
    }
}
