//! Types, as a debugger needs them.

use smalt_transforms::sem::{Scalar, Span, Struct, Type, TypeId};

use super::debugger::{Debug, FLAG_IS_PUBLIC};
use super::section::Id;
use super::writer::Writer;

const TAG_STRUCTURE: u32 = 1;

impl Writer<'_> {
    /// The description of a type. That of a pointer is that of what it points to.
    pub(super) fn describe_type(&mut self, ty: TypeId) -> Id {
        let ty = ty.store();
        if let Some(&id) = self.debugger().types.get(&ty) {
            return id;
        }
        let types = &self.module.types;
        let id = match types.get(ty) {
            Type::Void => self.ty(ty),
            Type::Scalar(scalar) => self.describe_scalar(scalar),
            Type::Atomic(scalar) => self.describe_type(TypeId::of(scalar)),
            Type::Struct(id) => self.describe_struct(ty, &types[id]),
            _ => match types.indexed(ty) {
                Some((part, count)) => self.describe_row(ty, part, count.fixed().unwrap_or(0)),
                None => self.describe_opaque(ty),
            },
        };
        self.debugger().types.insert(ty, id);
        id
    }

    fn describe_scalar(&mut self, scalar: Scalar) -> Id {
        let (encoding, bits) = match scalar {
            Scalar::Bool => (2, 32),
            _ if !TypeId::of(scalar).is_integer() => (3, scalar.bits()),
            _ if scalar.is_signed() => (4, scalar.bits()),
            _ => (6, scalar.bits()),
        };
        let operands =
            [self.string(scalar.name()), self.u32(bits), self.u32(encoding), self.u32(0)];
        self.describe(Debug::TypeBasic, &operands)
    }

    /// A vector, a matrix or an array.
    fn describe_row(&mut self, ty: TypeId, part: TypeId, count: u32) -> Id {
        let (part, count) = (self.describe_type(part), self.u32(count));
        if ty.is_matrix() {
            let is_column_major = self.literal(true.into());
            return self.describe(Debug::TypeMatrix, &[part, count, is_column_major]);
        }
        let kind = if ty.is_vector() { Debug::TypeVector } else { Debug::TypeArray };
        self.describe(kind, &[part, count])
    }

    fn describe_struct(&mut self, ty: TypeId, definition: &Struct) -> Id {
        let (types, flags) = (&self.module.types, self.u32(FLAG_IS_PUBLIC));
        let bits = |bytes: u32| bytes.saturating_mul(8);
        let mut members = Vec::with_capacity(definition.members.len());
        for member in &definition.members {
            let (name, part) = (self.name_string(member.name), self.describe_type(member.ty));
            let [source, line, column] = self.debug_place(member.span);
            let offset = self.u32(bits(member.offset));
            let size = self.u32(bits(types.size_of(member.ty)));
            let operands = [name, part, source, line, column, offset, size, flags];
            members.push(self.describe(Debug::TypeMember, &operands));
        }
        let (name, size) = (self.name_string(definition.name), self.u32(bits(types.size_of(ty))));
        self.describe_composite([name, name], definition.span, size, &members)
    }

    /// A texture or sampler. The set marks such a type with `@`, and gives it no size.
    fn describe_opaque(&mut self, ty: TypeId) -> Id {
        let name = self.module.type_name(ty).to_string();
        let names = [self.string(&name), self.string(&format!("@{name}"))];
        let size = self.describe(Debug::InfoNone, &[]);
        self.describe_composite(names, Span::NONE, size, &[])
    }

    fn describe_composite(
        &mut self,
        [name, linkage_name]: [Id; 2],
        span: Span,
        size: Id,
        members: &[Id],
    ) -> Id {
        let [source, line, column] = self.debug_place(span);
        let (tag, flags) = (self.u32(TAG_STRUCTURE), self.u32(FLAG_IS_PUBLIC));
        let unit = self.debugger().unit;
        let head = [name, tag, source, line, column, unit, linkage_name, size, flags];
        self.describe(Debug::TypeComposite, &[&head, members].concat())
    }
}
