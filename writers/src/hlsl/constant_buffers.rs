//! Uniform buffers, whose structs need padding to have WGSL's offsets in a `cbuffer`.
//!
//! Lowering has split every load of a whole struct or array from a buffer, so a struct may have a
//! second declaration there, with the same members and padding between them.

use smalt_transforms::sem::{Scalar, Symbol, Traits, Type, TypeId};

use super::dialect::Printer;
use crate::requirements::Address;

const ROW: u32 = 16;

impl Printer<'_> {
    pub(super) fn constant_buffer(&mut self, ty: TypeId, name: Symbol, register: &Address) {
        let hint = self.namer.hint(&[&self.namer[name], "_buffer"].concat());
        let block = self.namer.global(hint);
        self.out.push("cbuffer ");
        self.name(block);
        self.register(register);
        self.out.push(" { ");
        self.packed_declarator(ty, name, false);
        self.out.push("; }\n");
    }

    /// Starts the declaration of a binding array of the struct `ty`.
    pub(super) fn constant_buffer_array(&mut self, ty: TypeId, name: Symbol) {
        self.out.push("ConstantBuffer<");
        if self.is_packed_alike(ty, false) {
            self.ty(ty);
        } else {
            let twin = self.padded_struct(ty, false);
            self.name(twin);
        }
        self.out.push("> ");
        self.name(name);
    }

    /// Declares a value in a `cbuffer`. A struct that `is_followed` by more data fills its last row,
    /// because FXC and DXC disagree on what may share that.
    fn packed_declarator(&mut self, ty: TypeId, name: Symbol, is_followed: bool) {
        let inner = self.innermost(ty);
        if inner.is_matrix() {
            // The host's packing flags then do not matter.
            self.out.push("row_major ");
        }
        let is_followed = is_followed || inner != ty;
        if self.module.types.as_struct(inner).is_none() || self.is_packed_alike(inner, is_followed)
        {
            return self.declarator(ty, name);
        }
        let twin = self.padded_struct(inner, is_followed);
        self.name(twin);
        self.out.push(" ");
        self.name(name);
        self.all_dimensions(ty);
    }

    /// Whether a struct's own declaration has WGSL's layout in a `cbuffer`.
    fn is_packed_alike(&self, ty: TypeId, is_followed: bool) -> bool {
        let (types, traits) = (&self.module.types, self.module.types.traits(ty));
        let members = &types.as_struct(ty).expect("the type is a struct").members;
        let is_flat = members.iter().all(|member| self.innermost(member.ty).width().is_some());
        is_flat
            && !traits.contains(Traits::HAS_PADDING)
            && (!is_followed || types.size_of(ty).is_multiple_of(ROW))
    }

    fn padded_struct(&mut self, ty: TypeId, is_followed: bool) -> Symbol {
        if let Some(&name) = self.dialect.padded_structs.get(&(ty, is_followed)) {
            return name;
        }
        let members = &self.module.types.as_struct(ty).expect("the type is a struct").members;
        let name = self.twin_name(ty);
        self.dialect.padded_structs.insert((ty, is_followed), name);
        self.declare(|printer| {
            printer.out.push("struct ");
            printer.name(name);
            printer.out.push(" ");
            printer.out.open();
            let mut end = 0;
            for (member, index) in members.iter().zip(0..) {
                printer.padding(end, member.offset);
                let name = printer.member_name(ty, index);
                printer.out.line();
                printer.packed_declarator(member.ty, name, true);
                printer.out.push(";");
                end = member.offset + printer.packed_size(member.ty);
            }
            if is_followed {
                printer.padding(end, printer.module.types.size_of(ty).next_multiple_of(ROW));
            }
            printer.out.close();
            printer.out.push(";");
        });
        name
    }

    /// The bytes that a member takes in a `cbuffer`, where the last row of an array or matrix is
    /// only as long as what it holds.
    fn packed_size(&self, ty: TypeId) -> u32 {
        let types = &self.module.types;
        match types.get(ty) {
            Type::Struct(_) => types.size_of(ty).next_multiple_of(ROW),
            Type::Array { .. } | Type::Matrix { .. } => {
                let element = types.part(ty, 0).expect("the type has elements");
                types.size_of(ty) - types.stride_of(element) + self.packed_size(element)
            }
            _ => types.size_of(ty),
        }
    }

    /// Declares members that fill the bytes from `start` to `end`. A name with two underscores is
    /// never the user's.
    fn padding(&mut self, mut start: u32, end: u32) {
        while start < end {
            let bytes = (end - start).min(ROW - start % ROW);
            let rows = if bytes == ROW { (end - start) / ROW } else { 1 };
            self.out.line();
            self.ty(TypeId::vector(bytes / 4, Scalar::U32));
            write!(self.out, " __pad{start}");
            if rows > 1 {
                write!(self.out, "[{rows}]");
            }
            self.out.push(";");
            start += bytes * rows;
        }
    }
}
