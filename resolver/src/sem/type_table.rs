//! The table of a module's types.

use std::ops::Index;

use indexmap::IndexMap;
use la_arena::Arena;
use rustc_hash::FxBuildHasher;

use super::layout::Layout;
use super::{Count, Span, Struct, StructId, SubgroupMatrix, Symbol, Texture, Type, TypeId};

/// The types of a module. Index it with a [`StructId`] for the struct.
#[derive(Clone, Debug, Default)]
pub struct Types {
    pub(super) interned: IndexMap<Type, Layout, FxBuildHasher>,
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
            Type::Atomic(_)
            | Type::Array { .. }
            | Type::Struct(_)
            | Type::Buffer(_)
            | Type::Sampler { .. }
            | Type::Texture(_)
            | Type::BindingArray { .. }
            | Type::AccelerationStructure { .. }
            | Type::RayQuery { .. }
            | Type::SubgroupMatrix(_) => self.intern_in_table(ty),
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
        self.set_offsets(&mut definition.members);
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

    /// The subgroup matrix that `ty` is, if it is one.
    pub fn as_subgroup_matrix(&self, ty: TypeId) -> Option<SubgroupMatrix> {
        match self.in_table(ty)? {
            Type::SubgroupMatrix(matrix) => Some(matrix),
            _ => None,
        }
    }

    /// Whether `ty` is a `binding_array`.
    #[inline]
    pub fn is_binding_array(&self, ty: TypeId) -> bool {
        matches!(self.in_table(ty), Some(Type::BindingArray { .. }))
    }

    /// Every subgroup matrix that the module has named.
    pub fn subgroup_matrices(&self) -> impl Iterator<Item = SubgroupMatrix> {
        self.interned.keys().filter_map(|ty| match *ty {
            Type::SubgroupMatrix(matrix) => Some(matrix),
            _ => None,
        })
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

    /// The element type of each array type.
    pub fn array_elements(&self) -> impl Iterator<Item = TypeId> {
        self.interned.keys().filter_map(|ty| match *ty {
            Type::Array { element, .. } => Some(element),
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
            Type::Array { element, count } | Type::BindingArray { element, count } => {
                Some((element, count))
            }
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
}

impl Index<StructId> for Types {
    type Output = Struct;

    #[inline]
    fn index(&self, id: StructId) -> &Struct {
        &self.structs[id]
    }
}
