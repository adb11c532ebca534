//! Types, and the declarations of structs.
//!
//! `matCxR` is `floatCxR`: HLSL's rows are WGSL's columns, so indices and constructors carry over,
//! and a product swaps its operands.

use smalt_transforms::sem::{Scalar, Symbol, Type, TypeId};

use super::printer::Printer;

impl Printer<'_> {
    /// Writes a type as a cast spells it.
    pub fn ty(&mut self, ty: TypeId) {
        self.innermost_type(ty);
        self.dimensions(ty);
    }

    /// Writes `T name`, or `T name[N]` for an array.
    pub fn declarator(&mut self, ty: TypeId, name: Symbol) {
        self.innermost_type(ty);
        self.out.push(" ");
        self.name(Some(name));
        self.dimensions(ty);
    }

    /// Writes the type of a function's result, where an array needs a name.
    pub fn result_type(&mut self, ty: TypeId) {
        if !matches!(self.module.types.get(ty), Type::Array { .. }) {
            return self.ty(ty);
        }
        if self.type_names[ty.index()].is_none() {
            let hint = self.namer.hint("ArrayResult");
            let name = self.namer.global(hint);
            self.type_names[ty.index()] = Some(name);
            self.declare(|this| {
                this.out.push("typedef ");
                this.declarator(ty, name);
                this.out.push(";");
            });
        }
        self.name(self.type_names[ty.index()]);
    }

    pub fn member_name(&mut self, ty: TypeId, index: u32) -> Symbol {
        let first = self.declare_struct(ty);
        self.member_names[first + index as usize]
    }

    /// Whether only an initializer list can build a value of this type.
    pub fn is_aggregate(&self, ty: TypeId) -> bool {
        ty.scalar().is_none()
    }

    fn innermost_type(&mut self, ty: TypeId) {
        let Some(scalar) = ty.scalar() else { return self.other_type(ty) };
        self.scalar(scalar);
        if let Some((columns, rows)) = ty.matrix_shape() {
            self.out.integer(columns);
            self.out.push("x");
            self.out.integer(rows);
        } else if let Some(size @ 2..) = ty.width() {
            self.out.integer(size);
        }
    }

    #[inline(never)]
    fn other_type(&mut self, mut ty: TypeId) {
        while let Type::Array { element, .. } = self.module.types.get(ty) {
            ty = element;
        }
        match self.module.types.get(ty) {
            Type::Scalar(_) | Type::Vector { .. } | Type::Matrix { .. } => self.innermost_type(ty),
            Type::Atomic(scalar) => self.scalar(scalar),
            Type::Struct(_) => {
                self.declare_struct(ty);
                self.name(self.type_names[ty.index()]);
            }
            Type::Sampler { comparison: false } => self.out.push("SamplerState"),
            Type::Sampler { comparison: true } => self.out.push("SamplerComparisonState"),
            Type::Texture(texture) => self.texture_type(texture),
            Type::Void => self.out.push("void"),
            other => unreachable!("no value has the type {other:?}"),
        }
    }

    #[inline]
    fn dimensions(&mut self, mut ty: TypeId) {
        while ty.scalar().is_none()
            && let Type::Array { element, count } = self.module.types.get(ty)
        {
            self.out.push("[");
            self.out.integer(count.fixed().expect("only a buffer has no fixed size"));
            self.out.push("]");
            ty = element;
        }
    }

    #[inline]
    fn scalar(&mut self, scalar: Scalar) {
        match scalar {
            Scalar::Bool => self.out.push("bool"),
            Scalar::I32 | Scalar::AbstractInt => self.out.push("int"),
            Scalar::U32 => self.out.push("uint"),
            Scalar::F32 | Scalar::AbstractFloat => self.out.push("float"),
            Scalar::F16 => {
                // Without `-enable-16bit-types`, `half` would silently be `float`.
                self.uses_f16 = true;
                self.out.push("float16_t");
            }
        }
    }

    /// Declares a struct unless that is done, and returns where its members' names start.
    #[inline]
    fn declare_struct(&mut self, ty: TypeId) -> usize {
        self.first_member[ty.index()].map_or_else(|| self.struct_declaration(ty), |it| it as usize)
    }

    #[inline(never)]
    fn struct_declaration(&mut self, ty: TypeId) -> usize {
        let definition = self.module.types.as_struct(ty).expect("the type is a struct");
        // A member that had the name of another member's type would hide that type.
        for member in definition.members.iter().filter(|it| it.ty.scalar().is_none()) {
            let mut inner = member.ty;
            while let Type::Array { element, .. } = self.module.types.get(inner) {
                inner = element;
            }
            if self.module.types.as_struct(inner).is_some() {
                self.declare_struct(inner);
            }
        }
        let name = self.namer.global(definition.name);
        self.namer.forbid(name);
        self.type_names[ty.index()] = Some(name);
        let first = self.member_names.len();
        self.namer.members(&definition.members, &mut self.member_names);
        self.first_member[ty.index()] = Some(first as u32);

        let stage = self.output_structs.get(&ty).copied();
        self.declare(|this| {
            this.out.push("struct ");
            this.name(Some(name));
            this.out.push(" ");
            this.out.open();
            for (member, index) in definition.members.iter().zip(first..) {
                this.out.line();
                match stage {
                    Some(stage) => this.output_member(member, this.member_names[index], stage),
                    None => this.declarator(member.ty, this.member_names[index]),
                }
                this.out.push(";");
            }
            this.out.close();
            this.out.push(";");
        });
        first
    }
}
