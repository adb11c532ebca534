//! Types.
//!
//! A version without arrays of arrays gets `struct Row { T items[N]; }` for each array type that is
//! an element of another, wherever that type occurs.

use rustc_hash::FxHashSet;
use smalt_transforms::sem::{Count, Scalar, Symbol, Type, TypeId, Types};

use super::dialect::Printer;

pub(super) const INT64: &str = "GL_ARB_gpu_shader_int64";

/// The arrays that are elements of other arrays.
pub(super) fn inner_arrays(types: &Types) -> FxHashSet<TypeId> {
    let is_array = |&ty: &TypeId| matches!(types.get(ty), Type::Array { .. });
    types.array_elements().filter(is_array).collect()
}

impl Printer<'_> {
    /// Writes the part of a type that comes before the name in a declaration.
    #[inline]
    pub(super) fn element_type(&mut self, ty: TypeId) {
        match ty.scalar() {
            Some(scalar) => self.numeric_type(ty, scalar),
            None => self.other_type(ty),
        }
    }

    /// Writes the part of a type that comes after the name.
    #[inline]
    pub(super) fn dimensions(&mut self, mut ty: TypeId) {
        while ty.scalar().is_none()
            && let Some((element, count)) = self.as_bare_array(ty)
        {
            self.dimension(count);
            ty = element;
        }
    }

    /// Starts a constructor, and returns what ends it.
    pub(super) fn open_constructor(&mut self, ty: TypeId) -> &'static str {
        self.ty(ty);
        self.out.push("(");
        match self.as_wrapped_array(ty) {
            Some((element, count)) => {
                self.element_type(element);
                self.dimension(count);
                self.out.push("(");
                "))"
            }
            None => ")",
        }
    }

    /// The element and count of an array that is declared as one.
    pub(super) fn as_bare_array(&self, ty: TypeId) -> Option<(TypeId, Count)> {
        match self.module.types.get(ty) {
            Type::Array { element, count } if !self.dialect.wrapped_arrays.contains(&ty) => {
                Some((element, count))
            }
            _ => None,
        }
    }

    /// The element and count of an array that is declared as a struct.
    #[inline]
    pub(super) fn as_wrapped_array(&self, ty: TypeId) -> Option<(TypeId, Count)> {
        self.dialect.wrapped_arrays.get(&ty).and_then(|&ty| self.module.types.indexed(ty))
    }

    pub(super) fn dimension(&mut self, count: Count) {
        self.out.push("[");
        if let Some(count) = count.fixed() {
            self.out.integer(count);
        }
        self.out.push("]");
    }

    fn numeric_type(&mut self, ty: TypeId, scalar: Scalar) {
        let (name, vector) = match scalar {
            Scalar::F32 => ("float", "vec"),
            Scalar::I32 => ("int", "ivec"),
            Scalar::U32 => ("uint", "uvec"),
            Scalar::Bool => ("bool", "bvec"),
            Scalar::F64 => ("double", "dvec"),
            Scalar::I64 | Scalar::U64 => {
                self.dialect.require_extension(INT64);
                if scalar == Scalar::I64 { ("int64_t", "i64vec") } else { ("uint64_t", "u64vec") }
            }
            other => unreachable!("GLSL has no `{other}`"),
        };
        if let Some((columns, rows)) = ty.matrix_shape() {
            self.out.push(if scalar == Scalar::F64 { "dmat" } else { "mat" });
            self.out.integer(columns);
            if rows != columns {
                self.out.push("x");
                self.out.integer(rows);
            }
        } else if let Some(size @ 2..) = ty.width() {
            self.out.push_short(vector);
            self.out.integer(size);
        } else {
            self.out.push_short(name);
        }
    }

    #[inline(never)]
    fn other_type(&mut self, mut ty: TypeId) {
        while let Some((element, _)) = self.as_bare_array(ty) {
            ty = element;
        }
        match self.module.types.get(ty) {
            Type::Scalar(_) | Type::Vector { .. } | Type::Matrix { .. } => self.element_type(ty),
            Type::Atomic(scalar) => self.element_type(TypeId::of(scalar)),
            Type::Array { element, count } => self.wrapper_name(ty, element, count),
            Type::Struct(_) => self.struct_name(ty),
            Type::Void => self.out.push("void"),
            other => unreachable!("GLSL has no values of {other:?}"),
        }
    }

    /// Writes the name of the struct around an array, which is declared on first use.
    fn wrapper_name(&mut self, ty: TypeId, element: TypeId, count: Count) {
        if self.type_names[ty.index()].is_none() {
            let name = self.new_type_name(&self.row_hint(element, count));
            self.type_names[ty.index()] = Some(name);
            self.declare(|printer| {
                printer.out.push("struct ");
                printer.name(name);
                printer.out.push(" { ");
                printer.element_type(element);
                printer.out.push(" items");
                printer.dimension(count);
                printer.out.push("; };");
            });
        }
        self.name(self.type_names[ty.index()]);
    }

    /// A name that does not depend on the order of use, so that two stages declare a block alike.
    fn row_hint(&self, element: TypeId, count: Count) -> String {
        let innermost = self.innermost(element);
        let noun = match self.module.types.as_struct(innermost) {
            Some(definition) => &self.module.names[definition.name],
            None => innermost.scalar().map_or("", Scalar::name),
        };
        format!("Row{}_{noun}", count.fixed().unwrap_or(0))
    }

    /// A name for a struct that the module does not have.
    pub(super) fn new_type_name(&mut self, hint: &str) -> Symbol {
        let name = self.new_global_name(hint);
        self.namer.forbid(name);
        name
    }

    pub(super) fn new_global_name(&mut self, hint: &str) -> Symbol {
        let hint = self.namer.hint(hint);
        self.namer.global(hint)
    }

    pub(super) fn new_local_name(&mut self, hint: &str) -> Symbol {
        let hint = self.namer.hint(hint);
        self.namer.local(hint)
    }
}
