//! The table of types: structs, memory layout, and what each type may be used for.

use std::ops::Index;

use bitflags::bitflags;
use indexmap::IndexMap;
use la_arena::{Arena, Idx};
use rustc_hash::FxBuildHasher;

use super::{Count, Io, Scalar, Span, Symbol, Texture, Type, TypeId};

/// Identifies a [`Struct`].
pub type StructId = Idx<Struct>;

/// A structure type.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Struct {
    /// Its name.
    pub name: Symbol,
    /// Its members, in order.
    pub members: Vec<Member>,
    /// Set when it is the result of a builtin function, which WGSL source cannot name.
    pub predeclared: Option<Predeclared>,
    /// Where its name is declared.
    pub span: Span,
}

impl Struct {
    /// A struct for [`Types::add_struct`], which works out the offsets.
    pub fn new(name: Symbol, members: Vec<Member>) -> Struct {
        Struct { name, members, predeclared: None, span: Span::NONE }
    }
}

/// A struct that a builtin function returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Predeclared {
    /// `{ fract, exp }`, for an argument of this type.
    Frexp(TypeId),
    /// `{ fract, whole }`, for an argument of this type.
    Modf(TypeId),
    /// `{ old_value, exchanged }`, for an atomic of this type.
    CompareExchange(Scalar),
}

/// A member of a [`Struct`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Member {
    /// Its name.
    pub name: Symbol,
    /// Its type.
    pub ty: TypeId,
    /// Bytes from the start of the struct.
    pub offset: u32,
    /// Its `@align` attribute.
    pub align: Option<u32>,
    /// Its `@size` attribute.
    pub size: Option<u32>,
    /// Its meaning when the struct is an entry point's input or output.
    pub io: Io,
    /// Where its name is declared.
    pub span: Span,
}

impl Member {
    /// A member without attributes.
    pub fn new(name: Symbol, ty: TypeId) -> Member {
        Member { name, ty, offset: 0, align: None, size: None, io: Io::default(), span: Span::NONE }
    }
}

bitflags! {
    /// Facts about a type, worked out once so that no question walks a deep type.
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
        /// It is a texture or a sampler.
        const HANDLE = 1 << 10;
    }
}

impl Traits {
    const SIZED: Traits = Traits::CREATION_FIXED.union(Traits::FIXED_FOOTPRINT);
    /// What a composite has only if all of its parts do. It has the others if any part does.
    const OF_ALL_PARTS: Traits =
        Traits::SIZED.union(Traits::CONSTRUCTIBLE).union(Traits::HOST_SHAREABLE);

    fn with_part(self, part: Traits) -> Traits {
        (self & part) | (self | part).difference(Traits::OF_ALL_PARTS)
    }
}

#[derive(Clone, Copy, Debug)]
struct Facts {
    size: u32,
    align: u32,
    depth: u32,
    traits: Traits,
}

/// The types of a module. Index it with a [`StructId`] for the struct.
#[derive(Clone, Debug, Default)]
pub struct Types {
    interned: IndexMap<Type, Facts, FxBuildHasher>,
    structs: Arena<Struct>,
}

impl Types {
    /// The id of `ty`.
    #[inline]
    pub fn intern(&mut self, ty: Type) -> TypeId {
        match ty {
            Type::Void => TypeId::VOID,
            Type::Scalar(scalar) => TypeId::of(scalar),
            Type::Vector { size, scalar } => TypeId::vector(size, scalar),
            Type::Matrix { columns, rows, scalar } => TypeId::matrix(columns, rows, scalar),
            Type::Pointer(view) => TypeId::pointer(view),
            Type::Reference(view) => TypeId::reference(view),
            _ => self.intern_in_table(ty),
        }
    }

    #[inline(never)]
    fn intern_in_table(&mut self, ty: Type) -> TypeId {
        self.find(ty)
            .unwrap_or_else(|| TypeId::interned(self.interned.insert_full(ty, self.work_out(ty)).0))
    }

    pub(crate) fn reserve(&mut self, types: usize, structs: usize) {
        self.interned.reserve(types);
        if self.structs.is_empty() {
            self.structs = Arena::with_capacity(structs);
        }
    }

    /// The id of an array, atomic, buffer, sampler or texture type, if the module has named it.
    pub fn find(&self, ty: Type) -> Option<TypeId> {
        self.interned.get_index_of(&ty).map(TypeId::interned)
    }

    /// `array<element, count>`
    pub fn array(&mut self, element: TypeId, count: Count) -> TypeId {
        self.intern(Type::Array { element, count })
    }

    /// Lays out a new struct. It is a different type from every other, whatever its members.
    pub fn add_struct(&mut self, mut definition: Struct) -> TypeId {
        let mut end = 0u32;
        for member in &mut definition.members {
            member.offset = round_up(end, self.member_align(member));
            end = member.offset.saturating_add(self.member_size(member));
        }
        let id = self.structs.alloc(definition);
        self.intern(Type::Struct(id))
    }

    /// Replaces every struct's and member's name with what `rename` gives for it.
    pub fn rename_structs(&mut self, mut rename: impl FnMut(Symbol) -> Symbol) {
        for definition in
            self.structs.values_mut().filter(|definition| definition.predeclared.is_none())
        {
            definition.name = rename(definition.name);
            for member in &mut definition.members {
                member.name = rename(member.name);
            }
        }
    }

    pub(crate) fn struct_count(&self) -> usize {
        self.structs.len()
    }

    /// Takes away the places of the structs from the `first` on, and of their members.
    pub(crate) fn forget_spans(&mut self, first: usize) {
        for definition in self.structs.values_mut().skip(first) {
            definition.span = Span::NONE;
            definition.members.iter_mut().for_each(|member| member.span = Span::NONE);
        }
    }

    /// The type behind an id.
    #[inline]
    pub fn get(&self, ty: TypeId) -> Type {
        self.in_table(ty)
            .or_else(|| ty.decode())
            .expect("an id spells out what is not in the table")
    }

    /// The struct that `ty` is, if it is one.
    #[inline]
    pub fn as_struct(&self, ty: TypeId) -> Option<&Struct> {
        match self.in_table(ty)? {
            Type::Struct(id) => Some(&self.structs[id]),
            _ => None,
        }
    }

    /// The texture type that `ty` is, if it is one.
    #[inline]
    pub fn as_texture(&self, ty: TypeId) -> Option<Texture> {
        match self.in_table(ty)? {
            Type::Texture(texture) => Some(texture),
            _ => None,
        }
    }

    /// The type behind an id that does not spell it out.
    #[inline]
    fn in_table(&self, ty: TypeId) -> Option<Type> {
        let slot = ty.slot().filter(|_| ty == ty.store())?;
        Some(*self.interned.get_index(slot).expect("the type belongs to another module").0)
    }

    /// Every struct with its type. Each comes after the structs that it holds.
    pub fn structs(&self) -> impl Iterator<Item = (TypeId, &Struct)> {
        self.interned.keys().enumerate().filter_map(|(slot, ty)| match ty {
            Type::Struct(id) => Some((TypeId::interned(slot), &self.structs[*id])),
            _ => None,
        })
    }

    /// One more than the highest [`TypeId::index`].
    pub fn bound(&self) -> usize {
        TypeId::interned(self.interned.len()).index()
    }

    /// What indexing a vector, matrix or array gives, and how many of those there are.
    #[inline]
    pub fn indexed(&self, ty: TypeId) -> Option<(TypeId, Count)> {
        match self.get(ty) {
            Type::Vector { size, scalar } => Some((TypeId::of(scalar), Count::Fixed(size))),
            Type::Matrix { columns, rows, scalar } => {
                Some((TypeId::vector(rows, scalar), Count::Fixed(columns)))
            }
            Type::Array { element, count } => Some((element, count)),
            _ => None,
        }
    }

    /// How many members, elements, columns or components a composite of known size has.
    pub fn part_count(&self, ty: TypeId) -> Option<u32> {
        match self.as_struct(ty) {
            Some(definition) => Some(definition.members.len() as u32),
            None => self.indexed(ty)?.1.fixed(),
        }
    }

    /// The type of a composite's member, element, column or component.
    #[inline]
    pub fn part(&self, ty: TypeId, index: u32) -> Option<TypeId> {
        match self.as_struct(ty) {
            Some(definition) => definition.members.get(index as usize).map(|member| member.ty),
            None => self.indexed(ty).map(|(element, _)| element),
        }
    }

    /// The size in bytes, or `u32::MAX` if it is larger. An array of unknown length counts one
    /// element, and a buffer of unknown size none.
    #[inline]
    pub fn size_of(&self, ty: TypeId) -> u32 {
        self.facts(ty).size
    }

    /// The alignment in bytes.
    #[inline]
    pub fn align_of(&self, ty: TypeId) -> u32 {
        self.facts(ty).align
    }

    /// The bytes from one value of type `element` to the next, in an array or a matrix.
    #[inline]
    pub fn stride_of(&self, element: TypeId) -> u32 {
        let facts = self.facts(element);
        round_up(facts.size, facts.align)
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

    /// Facts about a type. A reference or pointer has none.
    #[inline]
    pub fn traits(&self, ty: TypeId) -> Traits {
        self.facts(ty).traits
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
        self.facts(ty).depth
    }

    fn member_align(&self, member: &Member) -> u32 {
        member.align.unwrap_or_else(|| self.align_of(member.ty))
    }

    fn member_size(&self, member: &Member) -> u32 {
        member.size.unwrap_or_else(|| self.size_of(member.ty))
    }

    // Inlined, each caller works out only the fact that it asks for.
    #[inline(always)]
    fn facts(&self, ty: TypeId) -> Facts {
        if let (Some(scalar), Some((columns, rows))) = (ty.scalar(), ty.shape()) {
            return numeric_facts(scalar, columns, rows);
        }
        match ty.slot() {
            Some(slot) if ty.view().is_none() => self.interned[slot],
            _ => opaque_facts(Traits::empty()),
        }
    }

    fn work_out(&self, ty: Type) -> Facts {
        match ty {
            Type::Atomic(_) => {
                let traits = Traits::SIZED | Traits::HOST_SHAREABLE | Traits::HAS_ATOMIC;
                Facts { size: 4, align: 4, depth: 0, traits }
            }
            Type::Array { element, count } => {
                let (part, stride) = (self.facts(element), self.stride_of(element));
                let mut traits = (counted_traits(count) | Traits::HAS_ARRAY).with_part(part.traits);
                if stride != part.size {
                    traits |= Traits::HAS_PADDING;
                }
                let size = stride.saturating_mul(count.fixed().unwrap_or(1));
                Facts { size, align: part.align, depth: part.depth + 1, traits }
            }
            Type::Buffer(size) => Facts {
                size: size.fixed().unwrap_or(0),
                ..opaque_facts(counted_traits(size) - Traits::CONSTRUCTIBLE)
            },
            Type::Struct(id) => self.struct_facts(&self.structs[id]),
            _ => opaque_facts(Traits::HANDLE),
        }
    }

    fn struct_facts(&self, definition: &Struct) -> Facts {
        let mut facts = Facts { size: 0, align: 1, depth: 1, traits: Traits::OF_ALL_PARTS };
        let mut occupied = 0u32;
        for member in &definition.members {
            let part = self.facts(member.ty);
            facts.size = member.offset.saturating_add(self.member_size(member));
            facts.align = facts.align.max(self.member_align(member));
            facts.depth = facts.depth.max(part.depth + 1);
            facts.traits = facts.traits.with_part(part.traits);
            occupied = occupied.saturating_add(part.size);
        }
        facts.size = round_up(facts.size, facts.align);
        if occupied != facts.size {
            facts.traits |= Traits::HAS_PADDING;
        }
        facts
    }
}

impl Index<StructId> for Types {
    type Output = Struct;

    #[inline]
    fn index(&self, id: StructId) -> &Struct {
        &self.structs[id]
    }
}

#[inline(always)]
fn numeric_facts(scalar: Scalar, columns: u32, rows: u32) -> Facts {
    let is_matrix = columns > 1;
    let mut traits = Traits::SIZED | Traits::CONSTRUCTIBLE;
    traits.set(Traits::HOST_SHAREABLE, scalar != Scalar::Bool && !scalar.is_abstract());
    traits.set(Traits::HAS_ABSTRACT, scalar.is_abstract());
    traits.set(Traits::HAS_F16, scalar == Scalar::F16);
    traits.set(Traits::HAS_MATRIX, is_matrix);
    traits.set(Traits::HAS_PADDING, is_matrix && rows == 3);
    let align = scalar.size() * rows.next_power_of_two();
    let size = if is_matrix { align * columns } else { scalar.size() * rows };
    Facts { size, align, depth: u32::from(is_matrix) + u32::from(rows > 1), traits }
}

fn opaque_facts(traits: Traits) -> Facts {
    Facts { size: 0, align: 1, depth: 0, traits }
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
