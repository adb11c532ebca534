//! Sets that are made of each other, as a function's uses are made of its callees'.
//!
//! Copying each set into those that include it is quadratic for a long chain of calls. Keeping only
//! links is quadratic for many entry points above one chain. So a set keeps links until following
//! them costs much more than it finds, and is then flattened.

use smalt_lang::sort;
use smalt_transforms::{Budget, Result};

/// The steps that flattening may take for each item and link that is added.
const FLATTENING_STEPS: isize = 8;

/// The steps that a search may waste before flattening is worth it.
const SLACK: usize = 32;

/// Identifies a set within its [`Sets`]. The default is the empty set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SetId(usize);

impl SetId {
    pub const EMPTY: SetId = SetId(0);
}

pub(super) struct Sets<T> {
    sets: Vec<Set<T>>,
    /// Keeps all flattening together linear in what has been added.
    flattening_steps_left: isize,
    searches: usize,
}

struct Set<T> {
    items: Vec<T>,
    subsets: Vec<SetId>,
    /// Listing the set takes at most so many steps.
    most_steps: usize,
    /// The set has at least so many items.
    fewest_items: usize,
    last_search: usize,
}

impl<T> Set<T> {
    fn flat(items: Vec<T>) -> Self {
        let count = items.len();
        Set { items, subsets: Vec::new(), most_steps: count, fewest_items: count, last_search: 0 }
    }
}

impl<T: Copy + Ord> Sets<T> {
    pub fn new() -> Self {
        Sets { sets: vec![Set::flat(Vec::new())], flattening_steps_left: 0, searches: 0 }
    }

    /// The union of `items` and `subsets`.
    pub fn add(&mut self, mut items: Vec<T>, mut subsets: Vec<SetId>) -> SetId {
        subsets.retain(|&subset| subset != SetId::EMPTY);
        keep_distinct(&mut items);
        keep_distinct(&mut subsets);
        if items.is_empty() && subsets.len() <= 1 {
            return subsets.pop().unwrap_or_default();
        }
        self.flattening_steps_left += FLATTENING_STEPS * (items.len() + subsets.len()) as isize;

        let mut set = Set { subsets, ..Set::flat(items) };
        for subset in set.subsets.iter().map(|&SetId(index)| &self.sets[index]) {
            set.most_steps = set.most_steps.saturating_add(subset.most_steps).saturating_add(1);
            set.fewest_items = set.fewest_items.max(subset.fewest_items);
        }
        let is_wasteful = set.most_steps > 2 * set.fewest_items + SLACK;
        let id = SetId(self.sets.len());
        self.sets.push(set);
        if is_wasteful && self.flattening_steps_left > 0 {
            let (items, steps) = self.search(vec![id]);
            self.flattening_steps_left -= steps as isize;
            self.sets[id.0] = Set::flat(items);
        }
        id
    }

    /// The items that are in any of `sets`, in order.
    pub fn list(&mut self, sets: Vec<SetId>, budget: &mut Budget) -> Result<Vec<T>> {
        let (items, steps) = self.search(sets);
        budget.spend(steps)?;
        Ok(items)
    }

    /// Gives the items, and the steps that it took to find them.
    fn search(&mut self, mut pending: Vec<SetId>) -> (Vec<T>, usize) {
        self.searches += 1;
        let (mut items, mut steps) = (Vec::new(), 0);
        while let Some(SetId(index)) = pending.pop() {
            let set = &mut self.sets[index];
            if std::mem::replace(&mut set.last_search, self.searches) != self.searches {
                steps += set.items.len() + set.subsets.len();
                items.extend_from_slice(&set.items);
                pending.extend_from_slice(&set.subsets);
            }
        }
        keep_distinct(&mut items);
        (items, steps)
    }
}

/// Sorts `items`, and leaves one of each.
pub(super) fn keep_distinct<T: Ord>(items: &mut Vec<T>) {
    sort::ascending(items);
    items.dedup();
}
