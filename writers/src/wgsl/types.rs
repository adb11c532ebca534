//! Types, and the declarations of structs and aliases.

use smalt_resolver::sem::{
    Access, AddressSpace, Count, ExprKind, Predeclared, Scalar, Struct, Symbol, Type, TypeId,
};

use super::printer::Printer;

/// Nested arrays get an alias at every so many levels, so that no use of a type is long.
const ARRAYS_PER_ALIAS: usize = 4;

impl Printer<'_> {
    pub fn ty(&mut self, ty: TypeId) {
        match self.module.types.get(ty) {
            Type::Scalar(scalar) => self.out.push(scalar.name()),
            Type::Vector { size, scalar } => {
                self.out.push(["vec2", "vec3", "vec4"][size as usize - 2]);
                self.out.push(short_name(scalar));
            }
            Type::Matrix { columns, rows, scalar } => {
                write!(self.out, "mat{columns}x{rows}{}", short_name(scalar));
            }
            Type::Array { count, .. } | Type::Buffer(count) => match self.type_names[ty.index()] {
                Some(alias) => self.name(Some(alias)),
                // Each spelling of a size that is an override-expression is a type of its own.
                None if self.is_expression(count) => self.declare_alias(ty, "Sized"),
                None if self.is_deeply_nested(ty) => self.declare_alias(ty, "Nested"),
                None => self.sized_type(ty),
            },
            Type::Struct(_) => {
                self.declare_struct(ty);
                self.name(self.type_names[ty.index()]);
            }
            Type::BindingArray { element, count } => {
                self.out.push("binding_array<");
                self.ty(element);
                if count != Count::Runtime {
                    self.out.push(", ");
                    self.count(count);
                }
                self.out.push(">");
            }
            Type::Pointer(view) => {
                write!(self.out, "ptr<{}, ", view.space);
                self.ty(view.store);
                let is_explicit =
                    view.space == AddressSpace::Storage && view.access != Access::Read;
                self.out.push(if is_explicit { ", read_write>" } else { ">" });
            }
            _ => write!(self.out, "{}", self.module.type_name(ty)),
        }
    }

    /// Whether source text can spell the type. It cannot spell what builtins return.
    pub fn is_spellable(&self, mut ty: TypeId) -> bool {
        let types = &self.module.types;
        while let Type::Array { element, .. } = types.get(ty) {
            ty = element;
        }
        types
            .as_struct(ty)
            .and_then(|definition| definition.predeclared)
            .is_none_or(Predeclared::has_name)
    }

    /// Writes a number where either integer type will do. Without a suffix it would be an `i32`.
    pub fn unsigned(&mut self, number: u32) {
        self.out.integer(number);
        if i32::try_from(number).is_err() {
            self.out.push("u");
        }
    }

    pub fn count(&mut self, count: Count) {
        let exprs = &self.module.exprs;
        match count {
            Count::Fixed(count) => self.unsigned(count),
            Count::Override(id) => {
                let declaration = self.module.overrides[id];
                match declaration.initializer.filter(|_| declaration.name.is_none()) {
                    Some(value) => {
                        // In a template list, `>>` would end it.
                        let is_shift = matches!(exprs[value].kind, ExprKind::Binary { op, .. } if op.is_shift());
                        self.operand(exprs, value, is_shift);
                    }
                    None => self.name(declaration.name),
                }
            }
            Count::Runtime => {}
            other => unreachable!("WGSL output has no {other:?}"),
        }
    }

    pub fn member_name(&mut self, ty: TypeId, index: u32) -> Symbol {
        let first = self.declare_struct(ty);
        self.member_names[first + index as usize]
    }

    fn is_expression(&self, count: Count) -> bool {
        matches!(count, Count::Override(id) if self.module.overrides[id].name.is_none())
    }

    fn is_deeply_nested(&self, mut ty: TypeId) -> bool {
        let mut levels = 0;
        while let Type::Array { element, .. } = self.module.types.get(ty) {
            (ty, levels) = (element, levels + 1);
        }
        levels > 0 && levels % ARRAYS_PER_ALIAS == 0
    }

    fn sized_type(&mut self, ty: TypeId) {
        match self.module.types.get(ty) {
            Type::Array { element, count } => {
                self.out.push("array<");
                self.ty(element);
                if count != Count::Runtime {
                    self.out.push(", ");
                    self.count(count);
                }
                self.out.push(">");
            }
            Type::Buffer(size) if size != Count::Runtime => {
                self.out.push("buffer<");
                self.count(size);
                self.out.push(">");
            }
            _ => self.out.push("buffer"),
        }
    }

    /// Declares an alias for a type, and writes its name.
    fn declare_alias(&mut self, ty: TypeId, stem: &str) {
        self.aliases += 1;
        let hint = self.namer.hint(&format!("{stem}{}", self.aliases));
        let name = self.namer.global(hint);
        self.type_names[ty.index()] = Some(name);
        let text = self.aside(|this| this.sized_type(ty));
        writeln!(self.alias_section, "alias {} = {};", &self.namer[name], text.as_str());
        self.name(Some(name));
    }

    /// Declares a struct unless that is done, and returns where its members' names start.
    fn declare_struct(&mut self, ty: TypeId) -> usize {
        if let Some(&first) = self.first_member.get(&ty) {
            return first;
        }
        let definition = self.module.types.as_struct(ty).expect("the type is a struct");
        let first = self.member_names.len();
        self.namer.members(&definition.members, &mut self.member_names);
        self.first_member.insert(ty, first);
        if definition.predeclared.is_none() {
            let text = self.aside(|this| this.struct_declaration(ty, definition, first));
            self.type_section.push(text.as_str());
        }
        first
    }

    fn struct_declaration(&mut self, ty: TypeId, definition: &Struct, first: usize) {
        self.out.push("struct ");
        self.name(self.type_names[ty.index()]);
        self.out.push(" ");
        self.out.open();
        for (index, member) in definition.members.iter().enumerate() {
            self.out.line();
            if let Some(align) = member.align {
                self.number_attribute("align", align);
            }
            if let Some(size) = member.size {
                self.number_attribute("size", size);
            }
            self.io_attributes(member.io);
            self.name(Some(self.member_names[first + index]));
            self.out.push(": ");
            self.ty(member.ty);
            self.out.push(",");
        }
        self.out.close();
        self.out.paragraph();
    }
}

/// What follows `vec3` or `mat2x2` to give it this component type.
fn short_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "<bool>",
        Scalar::I32 | Scalar::AbstractInt => "i",
        Scalar::U32 => "u",
        Scalar::F32 | Scalar::AbstractFloat => "f",
        Scalar::F16 => "h",
        Scalar::I64 => "<i64>",
        Scalar::U64 => "<u64>",
        Scalar::F64 => "<f64>",
        Scalar::I16 => "<i16>",
        Scalar::U16 => "<u16>",
        other => unreachable!("WGSL output has no `{other}`"),
    }
}
