//! Declaring constants.

use smalt_transforms::sem::{ConstId, ConstValue, Literal, TypeId};
use spirv::Op;

use super::section::Id;
use super::writer::{Words, Writer};

impl Writer<'_> {
    #[inline]
    pub(super) fn constant(&mut self, constant: ConstId) -> Id {
        match self.constants[constant.index()] {
            0 => self.declare_constant(constant),
            id => id,
        }
    }

    #[inline]
    pub(super) fn u32(&mut self, value: u32) -> Id {
        if let Some(id @ 1..) = self.small_indices.get(value as usize).copied() {
            return id;
        }
        let id = self.literal(Literal::U32(value));
        if let Some(known) = self.small_indices.get_mut(value as usize) {
            *known = id;
        }
        id
    }

    pub(super) fn literal(&mut self, literal: Literal) -> Id {
        let bits = match literal {
            Literal::I64(_) | Literal::U64(_) | Literal::F64(_) => {
                let ty = TypeId::of(literal.scalar());
                return self.unique_constant(Op::Constant, ty, &words_of(literal));
            }
            Literal::I16(_) => words_of(literal)[0],
            _ => literal.bits() as u32,
        };
        let ty = self.ty(TypeId::of(literal.scalar()));
        if let Some(&id) = self.scalars.get(&(ty, bits)) {
            return id;
        }
        let id = self.new_id();
        match literal {
            Literal::Bool(true) => self.declarations.push(Op::ConstantTrue, [ty, id]),
            Literal::Bool(false) => self.declarations.push(Op::ConstantFalse, [ty, id]),
            _ => self.declarations.push(Op::Constant, [ty, id, bits]),
        }
        self.scalars.insert((ty, bits), id);
        id
    }

    /// A scalar or vector with a small whole number in every component.
    pub(super) fn small(&mut self, ty: TypeId, value: i16) -> Id {
        let component = self.literal(Literal::small(ty.scalar().expect("it is numeric"), value));
        self.splat_constant(ty, component)
    }

    /// A scalar or vector with the constant `component` throughout.
    pub(super) fn splat_constant(&mut self, ty: TypeId, component: Id) -> Id {
        match ty.width() {
            Some(width @ 2..) => {
                self.unique_constant(Op::ConstantComposite, ty, &[component; 4][..width as usize])
            }
            _ => component,
        }
    }

    /// The zero value of a type, which is one short instruction however large the type.
    pub(super) fn zero(&mut self, ty: TypeId) -> Id {
        if ty.is_scalar() { self.small(ty, 0) } else { self.null(ty) }
    }

    /// Zero as `OpConstantNull`, the only initializer that workgroup memory may have.
    pub(super) fn null(&mut self, ty: TypeId) -> Id {
        self.unique_constant(Op::ConstantNull, ty, &[])
    }

    fn unique_constant(&mut self, op: Op, ty: TypeId, parts: &[Id]) -> Id {
        let ty = self.ty(ty);
        let key = (op, [ty].iter().chain(parts).copied().collect());
        if let Some(&id) = self.unique.get(&key) {
            return id;
        }
        let id = self.new_id();
        self.declarations.push_list(op, [ty, id], parts);
        self.unique.insert(key, id);
        id
    }

    fn declare_constant(&mut self, constant: ConstId) -> Id {
        let module = self.module;
        let ty = module.constants.ty(constant);
        let id = match module.constants.get(constant) {
            ConstValue::Scalar(literal) => self.literal(literal),
            ConstValue::Zero => self.zero(ty),
            ConstValue::Splat(part) if ty.is_vector() => {
                let component = self.constant(part);
                self.splat_constant(ty, component)
            }
            ConstValue::Splat(part) => {
                let count = module.types.part_count(ty).expect("a constant has a size");
                let parts = Words::from_elem(self.constant(part), count as usize);
                self.composite(ty, &parts)
            }
            ConstValue::Parts(parts) => {
                let parts: Words = parts.iter().map(|&part| self.constant(part)).collect();
                self.composite(ty, &parts)
            }
        };
        self.constants[constant.index()] = id;
        id
    }

    fn composite(&mut self, ty: TypeId, parts: &[Id]) -> Id {
        let (ty, id) = (self.ty(ty), self.new_id());
        self.declarations.push_list(Op::ConstantComposite, [ty, id], parts);
        id
    }
}

/// A number as SPIR-V has it in an instruction.
pub(super) fn words_of(literal: Literal) -> Words {
    let bits = literal.bits();
    match literal {
        Literal::I16(value) => Words::from_slice(&[i32::from(value).cast_unsigned()]),
        _ if literal.scalar().size() == 8 => Words::from_slice(&[bits as u32, (bits >> 32) as u32]),
        _ => Words::from_slice(&[bits as u32]),
    }
}
