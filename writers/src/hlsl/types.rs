//! Types.
//!
//! `matCxR` is `floatCxR`: HLSL's rows are WGSL's columns, so indices and constructors carry over,
//! and a product swaps its operands.

use smalt_transforms::sem::{Scalar, Type, TypeId};

use super::dialect::Printer;

/// Arrays that are nested deeper than this get a `typedef`, so that each use stays short.
const DEEPEST_SPELT_ARRAY: usize = 4;

impl Printer<'_> {
    /// Writes the type of a function's result, where an array needs a name.
    pub(super) fn result_type(&mut self, ty: TypeId) {
        match self.module.types.get(ty) {
            Type::Array { .. } => self.array_name(ty, "ArrayResult"),
            _ => self.ty(ty),
        }
    }

    /// Writes the part of a type that comes before the name in a declaration.
    pub(super) fn element_type(&mut self, ty: TypeId) {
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

    /// Writes the part of a type that comes after the name.
    #[inline]
    pub(super) fn dimensions(&mut self, ty: TypeId) {
        self.first_dimensions(ty, DEEPEST_SPELT_ARRAY);
    }

    /// Writes the sizes of all the arrays that a type is, however many.
    pub(super) fn all_dimensions(&mut self, ty: TypeId) {
        self.first_dimensions(ty, usize::MAX);
    }

    #[inline]
    fn first_dimensions(&mut self, mut ty: TypeId, most: usize) {
        for _ in 0..most {
            let Type::Array { element, count } = self.module.types.get(ty) else { return };
            self.out.push("[");
            self.out.integer(count.fixed().expect("only a buffer has no fixed size"));
            self.out.push("]");
            ty = element;
        }
    }

    #[inline(never)]
    fn other_type(&mut self, mut ty: TypeId) {
        for _ in 0..DEEPEST_SPELT_ARRAY {
            if let Type::Array { element, .. } = self.module.types.get(ty) {
                ty = element;
            }
        }
        match self.module.types.get(ty) {
            Type::Scalar(_) | Type::Vector { .. } | Type::Matrix { .. } => self.element_type(ty),
            Type::Array { .. } => self.array_name(ty, "InnerArray"),
            // HLSL's atomic functions take only the bits of a float.
            Type::Atomic(Scalar::F32) => self.scalar(Scalar::U32),
            Type::Atomic(scalar) => self.scalar(scalar),
            Type::AccelerationStructure { .. } => self.out.push("RaytracingAccelerationStructure"),
            Type::RayQuery { .. } => self.out.push("RayQuery<RAY_FLAG_NONE>"),
            // Only a helper's parameter is written with its pointer type.
            Type::Pointer(view) => {
                self.out.push("inout ");
                self.ty(view.store);
            }
            Type::Struct(_) => self.struct_name(ty),
            Type::Sampler { comparison: false } => self.out.push("SamplerState"),
            Type::Sampler { comparison: true } => self.out.push("SamplerComparisonState"),
            Type::Texture(texture) => self.texture_type(texture),
            Type::Void => self.out.push("void"),
            other => unreachable!("HLSL has no {other:?}"),
        }
    }

    /// Writes the name of a `typedef` for an array, which is declared on first use.
    fn array_name(&mut self, ty: TypeId, hint: &str) {
        if self.type_names[ty.index()].is_none() {
            let hint = self.namer.hint(hint);
            let name = self.namer.global(hint);
            self.namer.forbid(name);
            self.type_names[ty.index()] = Some(name);
            self.declare(|printer| {
                printer.out.push("typedef ");
                printer.declarator(ty, name);
                printer.out.push(";");
            });
        }
        self.name(self.type_names[ty.index()]);
    }

    #[inline]
    fn scalar(&mut self, scalar: Scalar) {
        match scalar {
            Scalar::Bool => self.out.push("bool"),
            Scalar::I32 => self.out.push("int"),
            Scalar::U32 => self.out.push("uint"),
            Scalar::F32 => self.out.push("float"),
            Scalar::F16 => {
                // Without `-enable-16bit-types`, `half` would silently be `float`.
                self.dialect.uses_16_bits = true;
                self.out.push("float16_t");
            }
            Scalar::I16 | Scalar::U16 => {
                self.dialect.uses_16_bits = true;
                self.out.push(if scalar.is_signed() { "int16_t" } else { "uint16_t" });
            }
            Scalar::I64 => self.out.push("int64_t"),
            Scalar::U64 => self.out.push("uint64_t"),
            Scalar::F64 => self.out.push("double"),
            other => unreachable!("HLSL has no `{other}`"),
        }
    }
}
