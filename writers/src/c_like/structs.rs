//! The declarations of structs.

use smalt_transforms::sem::{Symbol, Type, TypeId};

use super::{Dialect, Printer};

impl<'m, D: Dialect<'m>> Printer<'m, D> {
    /// Writes the name of a struct, which is declared on first use.
    pub fn struct_name(&mut self, ty: TypeId) {
        if !self.is_declared[ty.index()] {
            self.struct_declaration(ty);
        }
        self.name(self.type_names[ty.index()]);
    }

    /// The name of a struct's member.
    #[inline]
    pub fn member_name(&mut self, ty: TypeId, index: u32) -> Symbol {
        let first = self.first_member[ty.index()].unwrap_or_else(|| self.name_struct(ty));
        self.member_names[(first + index) as usize]
    }

    /// A name for another declaration of a struct, with the layout that it has in a buffer. Once
    /// the functions have been printed, a struct that none of them names gives up its own.
    pub fn twin_name(&mut self, ty: TypeId) -> Symbol {
        self.member_name(ty, 0);
        let own = self.own_name(ty);
        if self.has_printed_functions && !self.is_declared[ty.index()] {
            self.type_names[ty.index()] = None;
            return own;
        }
        let hint = self.namer.hint(&[&self.namer[own], "_layout"].concat());
        let name = self.namer.global(hint);
        self.namer.forbid(name);
        name
    }

    /// The type inside any number of arrays.
    pub fn innermost(&self, mut ty: TypeId) -> TypeId {
        while let Type::Array { element, .. } = self.module.types.get(ty) {
            ty = element;
        }
        ty
    }

    /// Names a struct and its members, and returns where the members' names start.
    #[inline(never)]
    fn name_struct(&mut self, ty: TypeId) -> u32 {
        let definition = self.module.types.as_struct(ty).expect("the type is a struct");
        // The structs inside come first, so that no member gets a name which hides one of them.
        for member in definition.members.iter().filter(|member| member.ty.scalar().is_none()) {
            let inner = self.innermost(member.ty);
            if self.module.types.as_struct(inner).is_some() {
                self.member_name(inner, 0);
            }
        }
        let name = self.own_name(ty);
        self.namer.forbid(name);
        let first = self.member_names.len() as u32;
        self.namer.members(&definition.members, &mut self.member_names);
        self.first_member[ty.index()] = Some(first);
        first
    }

    fn own_name(&mut self, ty: TypeId) -> Symbol {
        let hint = self.module.types.as_struct(ty).expect("the type is a struct").name;
        *self.type_names[ty.index()].get_or_insert_with(|| self.namer.global(hint))
    }

    #[inline(never)]
    fn struct_declaration(&mut self, ty: TypeId) {
        let definition = self.module.types.as_struct(ty).expect("the type is a struct");
        self.is_declared[ty.index()] = true;
        let name = self.own_name(ty);
        self.declare(|printer| {
            printer.out.push("struct ");
            printer.name(name);
            printer.out.push(" ");
            printer.out.open();
            for (member, index) in definition.members.iter().zip(0..) {
                let name = printer.member_name(ty, index);
                printer.out.line();
                D::member_declaration(printer, ty, member, name);
                printer.out.push(";");
            }
            printer.out.close();
            printer.out.push(";");
        });
    }
}
