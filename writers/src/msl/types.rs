//! Types, and the members of structs.

use smalt_transforms::sem::{AddressSpace, Count, Member, Scalar, Symbol, Type, TypeId, View};

use super::dialect::Printer;
use super::layout::{is_packable, padding_after};
use super::ray_queries;
use super::words::PADDING;

/// Arrays that are nested this deep get a name, so that each use stays short.
const DEEPEST_SPELT_ARRAY: usize = 4;

impl Printer<'_> {
    #[inline]
    pub(super) fn type_name(&mut self, ty: TypeId) {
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

    /// Writes the type of memory that must have WGSL's size.
    pub(super) fn packed_type(&mut self, ty: TypeId) {
        self.out.push(if is_packable(ty) { "packed_" } else { "" });
        self.ty(ty);
    }

    /// Writes the address space of a pointer or reference, and a blank.
    pub(super) fn address_space(&mut self, view: View) {
        self.out.push(match view.space {
            AddressSpace::Function | AddressSpace::Private => "thread ",
            AddressSpace::Workgroup => "threadgroup ",
            AddressSpace::Uniform | AddressSpace::Immediate => "constant ",
            AddressSpace::Storage if view.access.can_write() => "device ",
            AddressSpace::Storage => "const device ",
            other => unreachable!("MSL has no pointer to `{other}`"),
        });
    }

    /// Declares a member of a laid-out struct, and the padding after it.
    pub(super) fn laid_out_member(&mut self, owner: TypeId, member: &Member, name: Symbol) {
        let types = &self.module.types;
        // C++ has no array of unknown size, and Clang takes a last member of one element for that.
        if let Type::Array { element, count: Count::Runtime } = types.get(member.ty) {
            self.declarator(element, name);
            return self.out.push("[1]");
        }
        self.packed_type(member.ty);
        self.out.push(" ");
        self.name(name);
        let members = &types.as_struct(owner).expect("the type is a struct").members;
        let index = members.partition_point(|earlier| earlier.offset < member.offset);
        if let bytes @ 1.. = padding_after(types, owner, index) {
            self.out.push(";");
            self.out.line();
            write!(self.out, "char {PADDING}{index}[{bytes}]");
        }
    }

    /// Writes a value for the padding, if there is any before the part at `position` of `ty`.
    pub(super) fn skip_padding(&mut self, ty: TypeId, position: usize) {
        let types = &self.module.types;
        if position > 0
            && self.dialect.is_laid_out[ty.index()]
            && types.as_struct(ty).is_some()
            && padding_after(types, ty, position - 1) > 0
        {
            self.out.push("{}, ");
        }
    }

    /// Declares a struct that the module does not have. `members` writes its lines.
    pub(super) fn own_struct(&mut self, hint: &str, members: impl FnOnce(&mut Self)) -> Symbol {
        let hint = self.namer.hint(hint);
        let name = self.namer.global(hint);
        self.namer.forbid(name);
        self.declare(|printer| {
            printer.out.push("struct ");
            printer.name(name);
            printer.out.push(" ");
            printer.out.open();
            members(printer);
            printer.out.close();
            printer.out.push(";");
        });
        name
    }

    #[inline(never)]
    fn other_type(&mut self, ty: TypeId) {
        match self.module.types.get(ty) {
            Type::Struct(_) => self.struct_name(ty),
            Type::Array { .. } if self.is_deep_array(ty) => self.array_name(ty),
            Type::Array { .. } => self.array_type(ty),
            Type::Atomic(scalar) => {
                self.out.push("atomic_");
                self.scalar(scalar);
            }
            Type::Sampler { .. } => self.out.push("sampler"),
            Type::Texture(texture) => self.texture_type(texture),
            Type::AccelerationStructure { .. } => self.out.push(ray_queries::SCENE),
            Type::RayQuery { .. } => self.out.push(ray_queries::QUERY),
            Type::SubgroupMatrix(matrix) => {
                self.out.push("simdgroup_");
                self.scalar(matrix.element.scalar());
                self.out.push("8x8");
            }
            Type::Pointer(view) => {
                self.address_space(view);
                self.ty(view.store);
                self.out.push("&");
            }
            Type::Void => self.out.push("void"),
            other => unreachable!("MSL has no {other:?}"),
        }
    }

    fn array_type(&mut self, ty: TypeId) {
        let (element, count) = self.module.types.indexed(ty).expect("the type is an array");
        self.out.push("array<");
        self.ty(element);
        self.out.push(", ");
        self.out.integer(count.fixed().expect("only a buffer has no fixed size"));
        self.out.push(">");
    }

    fn is_deep_array(&self, ty: TypeId) -> bool {
        let element_of = |ty, _| match self.module.types.get(ty) {
            Type::Array { element, .. } => Some(element),
            _ => None,
        };
        (0..DEEPEST_SPELT_ARRAY).try_fold(ty, element_of).is_some()
    }

    /// Writes an alias of an array, which is declared on first use.
    fn array_name(&mut self, ty: TypeId) {
        if self.type_names[ty.index()].is_none() {
            let hint = self.namer.hint("NestedArray");
            let name = self.namer.global(hint);
            self.namer.forbid(name);
            self.type_names[ty.index()] = Some(name);
            self.declare(|printer| {
                printer.out.push("using ");
                printer.name(name);
                printer.out.push(" = ");
                printer.array_type(ty);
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
            Scalar::F16 => self.out.push("half"),
            Scalar::I64 => self.out.push("long"),
            Scalar::U64 => self.out.push("ulong"),
            Scalar::I16 => self.out.push("short"),
            Scalar::U16 => self.out.push("ushort"),
            other => unreachable!("MSL has no `{other}`"),
        }
    }
}
