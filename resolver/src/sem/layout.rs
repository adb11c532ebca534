//! Memory layout, and what each type may be used for.

use bitflags::bitflags;

use super::{Count, Member, Scalar, Struct, Type, TypeId, Types};

bitflags! {
    /// Properties of a type, worked out once so that no question walks a deep type.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Traits: u16 {
        /// Values of it can be made, loaded, stored, passed and returned.
        const CONSTRUCTIBLE = 1 << 0;
        /// It can be in a buffer.
        const HOST_SHAREABLE = 1 << 1;
        /// Its size is known without overrides.
        const CREATION_FIXED = 1 << 2;
        /// Its size is known once overrides have values.
        const FIXED_FOOTPRINT = 1 << 3;
        /// It is or holds an atomic.
        const HAS_ATOMIC = 1 << 4;
        /// It is or holds an array.
        const HAS_ARRAY = 1 << 5;
        /// It is or holds a matrix.
        const HAS_MATRIX = 1 << 6;
        /// It is or holds an `f16`.
        const HAS_F16 = 1 << 7;
        /// It is or holds an abstract number.
        const HAS_ABSTRACT = 1 << 8;
        /// Some bytes within its size belong to no scalar.
        const HAS_PADDING = 1 << 9;
        /// It is a texture, a sampler or an acceleration structure.
        const HANDLE = 1 << 10;
        /// It is or holds an `i64` or a `u64`.
        const HAS_INT64 = 1 << 11;
        /// It is or holds an `f64`.
        const HAS_F64 = 1 << 12;
        /// It is or holds an `i16` or a `u16`.
        const HAS_INT16 = 1 << 13;
        /// It is or holds a subgroup matrix, in either spelling.
        const HAS_SUBGROUP_MATRIX = 1 << 14;
        /// It is or holds one in Chromium's spelling, which has stricter rules.
        const HAS_CHROMIUM_MATRIX = 1 << 15;
    }
}

impl Traits {
    /// A type has one of these if it is or holds a number of 16 bits.
    pub const HAS_16_BITS: Traits = Traits::HAS_F16.union(Traits::HAS_INT16);
    /// A type has one of these if it is or holds a concrete number of 64 bits.
    pub const HAS_64_BITS: Traits = Traits::HAS_INT64.union(Traits::HAS_F64);

    const SIZED: Traits = Traits::CREATION_FIXED.union(Traits::FIXED_FOOTPRINT);
    /// What a composite has only if all of its parts do. It has the others if any part does.
    const OF_ALL_PARTS: Traits =
        Traits::SIZED.union(Traits::CONSTRUCTIBLE).union(Traits::HOST_SHAREABLE);

    fn with_part(self, part: Traits) -> Traits {
        (self & part) | (self | part).difference(Traits::OF_ALL_PARTS)
    }
}

/// What is worked out once for each type in the table.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    size: u32,
    align: u32,
    depth: u32,
    traits: Traits,
}

impl Types {
    /// The size in bytes, or `u32::MAX` if it is larger. An array of unknown length counts one
    /// element, and a buffer of unknown size none.
    #[inline]
    pub fn size_of(&self, ty: TypeId) -> u32 {
        self.layout(ty).size
    }

    /// The alignment in bytes.
    #[inline]
    pub fn align_of(&self, ty: TypeId) -> u32 {
        self.layout(ty).align
    }

    /// The bytes from one value of type `element` to the next, in an array or a matrix.
    #[inline]
    pub fn stride_of(&self, element: TypeId) -> u32 {
        let layout = self.layout(element);
        round_up(layout.size, layout.align)
    }

    /// The fewest bytes that a view of type `ty` spans: the specification's MinTypeSize.
    pub fn least_size_of(&self, ty: TypeId) -> u32 {
        match self.runtime_array(ty) {
            Some((start, element)) => start.saturating_add(self.stride_of(element)),
            None => self.size_of(ty),
        }
    }

    /// The offset and element type of the runtime-sized array that `ty` is or ends with.
    pub fn runtime_array(&self, ty: TypeId) -> Option<(u32, TypeId)> {
        let last = self.as_struct(ty).and_then(|definition| definition.members.last());
        let (offset, ty) = last.map_or((0, ty), |member| (member.offset, member.ty));
        match self.get(ty) {
            Type::Array { element, count: Count::Runtime } => Some((offset, element)),
            _ => None,
        }
    }

    /// The properties of a type. A reference or pointer has none.
    #[inline]
    pub fn traits(&self, ty: TypeId) -> Traits {
        self.layout(ty).traits
    }

    /// Whether `ty` has all of `traits`.
    #[inline]
    pub fn has(&self, ty: TypeId, traits: Traits) -> bool {
        self.traits(ty).contains(traits)
    }

    /// The alignment in a uniform buffer, without `uniform_buffer_standard_layout`.
    pub(crate) fn uniform_align(&self, ty: TypeId) -> u32 {
        match self.get(ty) {
            Type::Array { .. } | Type::Struct(_) => self.align_of(ty).max(16),
            _ => self.align_of(ty),
        }
    }

    pub(crate) fn depth_of(&self, ty: TypeId) -> u32 {
        self.layout(ty).depth
    }

    pub(super) fn set_offsets(&self, members: &mut [Member]) {
        let mut end = 0u32;
        for member in members {
            member.offset = round_up(end, self.member_align(member));
            end = member.offset.saturating_add(self.member_size(member));
        }
    }

    fn member_align(&self, member: &Member) -> u32 {
        member.align.unwrap_or_else(|| self.align_of(member.ty))
    }

    fn member_size(&self, member: &Member) -> u32 {
        member.size.unwrap_or_else(|| self.size_of(member.ty))
    }

    // It is inlined so that each caller works out only the field that it reads.
    #[inline(always)]
    fn layout(&self, ty: TypeId) -> Layout {
        if let (Some(scalar), Some((columns, rows))) = (ty.scalar(), ty.shape()) {
            return numeric_layout(scalar, columns, rows);
        }
        match ty.slot() {
            Some(slot) if ty.view().is_none() => self.interned[slot],
            _ => opaque_layout(Traits::empty()),
        }
    }

    pub(super) fn work_out(&self, ty: Type) -> Layout {
        match ty {
            Type::Atomic(scalar) => {
                let traits = Traits::SIZED | Traits::HAS_ATOMIC | scalar_traits(scalar);
                Layout { size: scalar.size(), align: scalar.size(), depth: 0, traits }
            }
            Type::Array { element, count } => {
                let (part, stride) = (self.layout(element), self.stride_of(element));
                let mut traits = (counted_traits(count) | Traits::HAS_ARRAY).with_part(part.traits);
                if stride != part.size {
                    traits |= Traits::HAS_PADDING;
                }
                let size = stride.saturating_mul(count.fixed().unwrap_or(1));
                Layout { size, align: part.align, depth: part.depth + 1, traits }
            }
            Type::Buffer(size) => Layout {
                size: size.fixed().unwrap_or(0),
                ..opaque_layout(counted_traits(size) - Traits::CONSTRUCTIBLE)
            },
            Type::Struct(id) => self.struct_layout(&self[id]),
            Type::Sampler { .. } | Type::Texture(_) | Type::AccelerationStructure { .. } => {
                opaque_layout(Traits::HANDLE)
            }
            Type::BindingArray { .. } | Type::RayQuery { .. } => opaque_layout(Traits::empty()),
            Type::SubgroupMatrix(matrix) => {
                let mut traits =
                    Traits::SIZED | Traits::CONSTRUCTIBLE | Traits::HAS_SUBGROUP_MATRIX;
                traits.set(Traits::HAS_CHROMIUM_MATRIX, !matrix.is_cooperative);
                // Only the driver knows its size. This one counts towards the limit on values.
                Layout { size: 16, align: 4, depth: 0, traits }
            }
            Type::Void
            | Type::Scalar(_)
            | Type::Vector { .. }
            | Type::Matrix { .. }
            | Type::Pointer(_)
            | Type::Reference(_) => unreachable!("the id of {ty:?} spells it out"),
        }
    }

    fn struct_layout(&self, definition: &Struct) -> Layout {
        let mut layout = Layout { size: 0, align: 1, depth: 1, traits: Traits::OF_ALL_PARTS };
        let mut occupied = 0u32;
        for member in &definition.members {
            let part = self.layout(member.ty);
            layout.size = member.offset.saturating_add(self.member_size(member));
            layout.align = layout.align.max(self.member_align(member));
            layout.depth = layout.depth.max(part.depth + 1);
            layout.traits = layout.traits.with_part(part.traits);
            occupied = occupied.saturating_add(part.size);
        }
        layout.size = round_up(layout.size, layout.align);
        if occupied != layout.size {
            layout.traits |= Traits::HAS_PADDING;
        }
        layout
    }
}

#[inline(always)]
fn numeric_layout(scalar: Scalar, columns: u32, rows: u32) -> Layout {
    let is_matrix = columns > 1;
    let mut traits = Traits::SIZED | Traits::CONSTRUCTIBLE | scalar_traits(scalar);
    traits.set(Traits::HAS_MATRIX, is_matrix);
    traits.set(Traits::HAS_PADDING, is_matrix && rows == 3);
    let align = scalar.size() * rows.next_power_of_two();
    let size = if is_matrix { align * columns } else { scalar.size() * rows };
    Layout { size, align, depth: u32::from(is_matrix) + u32::from(rows > 1), traits }
}

#[inline(always)]
fn scalar_traits(scalar: Scalar) -> Traits {
    use Scalar::*;
    match scalar {
        Bool => Traits::empty(),
        AbstractInt | AbstractFloat => Traits::HAS_ABSTRACT,
        I32 | U32 | F32 => Traits::HOST_SHAREABLE,
        F16 => Traits::HOST_SHAREABLE | Traits::HAS_F16,
        I64 | U64 => Traits::HOST_SHAREABLE | Traits::HAS_INT64,
        F64 => Traits::HOST_SHAREABLE | Traits::HAS_F64,
        I16 | U16 => Traits::HOST_SHAREABLE | Traits::HAS_INT16,
    }
}

fn opaque_layout(traits: Traits) -> Layout {
    Layout { size: 0, align: 1, depth: 0, traits }
}

fn counted_traits(count: Count) -> Traits {
    match count {
        Count::Fixed(_) => Traits::OF_ALL_PARTS,
        Count::Override(_) => Traits::FIXED_FOOTPRINT,
        Count::Runtime => Traits::HOST_SHAREABLE,
    }
}

#[inline]
fn round_up(size: u32, align: u32) -> u32 {
    debug_assert!(align.is_power_of_two());
    size.checked_add(align - 1).map_or(u32::MAX, |past| past & !(align - 1))
}
