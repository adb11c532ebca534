//! An arena whose items can be removed without disturbing the ids of the others.

use std::ops::{Index, IndexMut};

use la_arena::{Idx, RawIdx};

use super::index_of;

/// The declarations of one kind in a module. An id means the same declaration in the module, in
/// its copies and after any transform, until that declaration is removed.
///
/// Indexing with the id of a removed item panics.
#[derive(Clone, Debug)]
pub struct Table<T> {
    slots: Vec<Option<T>>,
}

impl<T> Table<T> {
    /// Adds an item.
    pub fn add(&mut self, item: T) -> Idx<T> {
        self.slots.push(Some(item));
        id_at(self.slots.len() - 1)
    }

    /// Takes an item out, for good or until [`restore`](Self::restore).
    pub fn remove(&mut self, id: Idx<T>) -> Option<T> {
        self.slots[index_of(id)].take()
    }

    /// Puts an item back under the id that it was removed from.
    pub fn restore(&mut self, id: Idx<T>, item: T) {
        self.slots[index_of(id)] = Some(item);
    }

    /// Removes the items that `keep` refuses.
    pub fn retain(&mut self, mut keep: impl FnMut(Idx<T>, &T) -> bool) {
        for (index, slot) in self.slots.iter_mut().enumerate() {
            slot.take_if(|item| !keep(id_at(index), item));
        }
    }

    /// The item, unless it has been removed.
    #[inline]
    pub fn get(&self, id: Idx<T>) -> Option<&T> {
        self.slots.get(index_of(id))?.as_ref()
    }

    /// The items with their ids.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Idx<T>, &T)> {
        let slots = self.slots.iter().enumerate();
        slots.filter_map(|(index, slot)| Some((id_at(index), slot.as_ref()?)))
    }

    /// The items with their ids, to edit.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Idx<T>, &mut T)> {
        let slots = self.slots.iter_mut().enumerate();
        slots.filter_map(|(index, slot)| Some((id_at(index), slot.as_mut()?)))
    }

    /// The items.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.slots.iter().flatten()
    }

    /// Every id given out so far, those of removed items too. It does not borrow the table.
    pub fn all_ids(&self) -> impl DoubleEndedIterator<Item = Idx<T>> + use<T> {
        (0..self.slots.len()).map(id_at)
    }

    /// One more than the highest [`index_of`] an id, to size side tables with.
    pub fn bound(&self) -> usize {
        self.slots.len()
    }

    /// Whether there is no item.
    pub fn is_empty(&self) -> bool {
        self.values().next().is_none()
    }

    /// The items that were added since [`bound`](Self::bound) gave `first`.
    pub(crate) fn values_from(&mut self, first: usize) -> impl Iterator<Item = &mut T> {
        self.slots[first..].iter_mut().flatten()
    }

    pub(crate) fn reserve(&mut self, additional: usize) {
        self.slots.reserve(additional);
    }

    /// A copy that has only the items in `ids`.
    pub(crate) fn subset(&self, ids: &[Idx<T>]) -> Self
    where
        T: Clone,
    {
        let mut slots = vec![None; self.slots.len()];
        for &id in ids {
            slots[index_of(id)].clone_from(&self.slots[index_of(id)]);
        }
        Table { slots }
    }
}

const MISSING: &str = "the declaration was removed, or is the function that an `Editor` has open: use `editor.function`, or ask before the edit";

fn id_at<T>(index: usize) -> Idx<T> {
    Idx::from_raw(RawIdx::from_u32(index as u32))
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Table { slots: Vec::new() }
    }
}

impl<T> Index<Idx<T>> for Table<T> {
    type Output = T;

    #[inline]
    #[track_caller]
    fn index(&self, id: Idx<T>) -> &T {
        self.get(id).expect(MISSING)
    }
}

impl<T> IndexMut<Idx<T>> for Table<T> {
    #[inline]
    fn index_mut(&mut self, id: Idx<T>) -> &mut T {
        self.slots[index_of(id)].as_mut().expect(MISSING)
    }
}
