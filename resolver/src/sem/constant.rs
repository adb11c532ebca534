//! Interned constant values.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{Literal, Type, TypeId, Types};

/// A constant. Two constants have the same type and bits exactly when their ids are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ConstId(u32);

impl ConstId {
    /// A number below [`Constants::bound`], to index side tables with.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A constant taken apart. Each value has one form, the most compact that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ConstValue<'a> {
    /// A scalar.
    Scalar(Literal),
    /// A composite with every bit zero.
    Zero,
    /// A vector, matrix or array whose parts are all this one.
    Splat(ConstId),
    /// Any other composite: its components, columns, elements or members.
    Parts(&'a [ConstId]),
}

#[derive(Clone, Copy, Debug)]
enum Stored {
    Scalar(Literal),
    Zero,
    Splat(ConstId),
    Parts { start: u32, end: u32 },
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    ty: TypeId,
    /// A scalar's bits, or a composite's hash.
    key: u64,
    value: Stored,
}

/// The constants of a module.
#[derive(Clone, Debug, Default)]
pub struct Constants {
    entries: Vec<Entry>,
    parts: Vec<ConstId>,
    table: HashTable<ConstId>,
}

impl Constants {
    /// A scalar constant.
    #[inline]
    pub fn scalar(&mut self, literal: impl Into<Literal>) -> ConstId {
        let literal = literal.into();
        let (ty, key) = (TypeId::of(literal.scalar()), literal.bits());
        self.find_scalar(ty, key)
            .unwrap_or_else(|| self.insert(ty, key, ConstValue::Scalar(literal)))
    }

    /// The zero value of a constructible type.
    pub fn zero(&mut self, ty: TypeId) -> ConstId {
        match ty.scalar() {
            Some(scalar) if ty.is_scalar() => self.scalar(Literal::small(scalar, 0)),
            _ => self.intern(ty, ConstValue::Zero),
        }
    }

    /// A vector, matrix or array whose parts are all `part`; for a scalar type, `part` itself.
    pub fn splat(&mut self, ty: TypeId, part: ConstId) -> ConstId {
        if ty.is_scalar() {
            part
        } else if self.is_zero(part) {
            self.intern(ty, ConstValue::Zero)
        } else {
            self.intern(ty, ConstValue::Splat(part))
        }
    }

    /// A composite made of its components, columns, elements or members.
    pub fn composite(&mut self, types: &Types, ty: TypeId, parts: &[ConstId]) -> ConstId {
        if !matches!(types.get(ty), Type::Struct(_)) && parts.iter().all(|&part| part == parts[0]) {
            self.splat(ty, parts[0])
        } else if parts.iter().all(|&part| self.is_zero(part)) {
            self.intern(ty, ConstValue::Zero)
        } else {
            self.intern(ty, ConstValue::Parts(parts))
        }
    }

    /// The type of a constant.
    #[inline]
    pub fn ty(&self, id: ConstId) -> TypeId {
        self.entries[id.index()].ty
    }

    /// The value of a constant.
    #[inline]
    pub fn get(&self, id: ConstId) -> ConstValue<'_> {
        match self.entries[id.index()].value {
            Stored::Scalar(literal) => ConstValue::Scalar(literal),
            Stored::Zero => ConstValue::Zero,
            Stored::Splat(part) => ConstValue::Splat(part),
            Stored::Parts { start, end } => {
                ConstValue::Parts(&self.parts[start as usize..end as usize])
            }
        }
    }

    /// The value of a scalar constant.
    #[inline]
    pub fn literal(&self, id: ConstId) -> Option<Literal> {
        match self.get(id) {
            ConstValue::Scalar(literal) => Some(literal),
            _ => None,
        }
    }

    /// The value of an integer constant.
    #[inline]
    pub fn integer(&self, id: ConstId) -> Option<i64> {
        self.literal(id)?.as_integer()
    }

    /// Whether every bit is zero.
    #[inline]
    pub fn is_zero(&self, id: ConstId) -> bool {
        match self.get(id) {
            ConstValue::Scalar(literal) => literal.bits() == 0,
            value => matches!(value, ConstValue::Zero),
        }
    }

    /// One component, column, element or member of a composite.
    ///
    /// # Panics
    ///
    /// If the constant has no such part.
    pub fn part(&mut self, types: &Types, id: ConstId, index: u32) -> ConstId {
        match self.get(id) {
            ConstValue::Splat(part) => part,
            ConstValue::Parts(parts) => parts[index as usize],
            _ => self.zero(types.part(self.ty(id), index).expect("the constant has this part")),
        }
    }

    /// The components of a scalar, vector or matrix, column by column. Other types give none.
    pub fn components(&self, id: ConstId) -> impl Iterator<Item = Literal> + '_ {
        let (columns, rows) = self.ty(id).shape().unwrap_or((0, 0));
        (0..columns * rows).map(move |index| self.component(id, index))
    }

    /// One of [`components`](Self::components); a scalar answers for any `index`.
    pub(crate) fn component(&self, id: ConstId, index: u32) -> Literal {
        let ty = self.ty(id);
        let per_part = ty.matrix_shape().map_or(1, |(_, rows)| rows);
        match self.get(id) {
            ConstValue::Scalar(literal) => literal,
            ConstValue::Zero => Literal::small(ty.scalar().expect("the type is numeric"), 0),
            ConstValue::Splat(part) => self.component(part, index % per_part),
            ConstValue::Parts(parts) => {
                self.component(parts[(index / per_part) as usize], index % per_part)
            }
        }
    }

    /// One more than the highest [`ConstId::index`].
    pub fn bound(&self) -> usize {
        self.entries.len()
    }

    /// Every constant, each after its parts.
    pub(crate) fn ids(&self) -> impl Iterator<Item = ConstId> + use<> {
        (0..self.entries.len() as u32).map(ConstId)
    }

    pub(crate) fn reserve(&mut self, additional: usize) {
        self.entries.reserve(additional);
        self.parts.reserve(additional);
        self.table.reserve(additional, |id| self.entries[id.index()].hash());
    }

    #[inline(never)]
    fn find_scalar(&self, ty: TypeId, key: u64) -> Option<ConstId> {
        let is_same = |id: &ConstId| {
            let entry = &self.entries[id.index()];
            entry.key == key && entry.ty == ty
        };
        self.table.find(hash(ty, key), is_same).copied()
    }

    fn intern(&mut self, ty: TypeId, composite: ConstValue<'_>) -> ConstId {
        let key = FxBuildHasher.hash_one(composite);
        let is_same = |&id: &ConstId| self.ty(id) == ty && self.get(id) == composite;
        match self.table.find(hash(ty, key), is_same) {
            Some(&id) => id,
            None => self.insert(ty, key, composite),
        }
    }

    fn insert(&mut self, ty: TypeId, key: u64, value: ConstValue<'_>) -> ConstId {
        let value = match value {
            ConstValue::Scalar(literal) => Stored::Scalar(literal),
            ConstValue::Zero => Stored::Zero,
            ConstValue::Splat(part) => Stored::Splat(part),
            ConstValue::Parts(parts) => {
                let start = self.parts.len() as u32;
                self.parts.extend_from_slice(parts);
                Stored::Parts { start, end: self.parts.len() as u32 }
            }
        };
        let id = ConstId(self.entries.len() as u32);
        self.entries.push(Entry { ty, key, value });
        self.table.insert_unique(hash(ty, key), id, |id| self.entries[id.index()].hash());
        id
    }
}

impl Entry {
    fn hash(&self) -> u64 {
        hash(self.ty, self.key)
    }
}

/// Floats such as 1.0 and 2.0 differ only in their high bits, which the hasher would mostly drop,
/// so those are folded into the low ones.
#[inline]
fn hash(ty: TypeId, key: u64) -> u64 {
    FxBuildHasher.hash_one((key ^ key >> 32, ty))
}
