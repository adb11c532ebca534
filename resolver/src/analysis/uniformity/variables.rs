//! The value that each local has at the current place, and merging those values where paths meet.
//!
//! Copying every variable at each branch would be quadratic. Instead changes are logged, and a
//! [`Join`] looks only at those made since a path last arrived at it.

use rustc_hash::FxHashMap;

use super::graph::{Graph, Label, Node};
use crate::sem::{LocalId, index_of};

/// A variable, and the value that it had before a change.
type Change = (LocalId, Node);

#[derive(Default)]
pub(super) struct Variables {
    values: Vec<Node>,
    /// The changes on the current path, to take back when it ends.
    undo: Vec<Change>,
    /// Every change, those that take one back included.
    journal: Vec<Change>,
    /// For each local, the last join whose part of the journal was found to mention it.
    mentioned_in: Vec<u32>,
    /// The merged value of a variable at a join.
    merged: FxHashMap<(u32, LocalId), Node>,
    joins: u32,
    /// One more than the index of the last local declared.
    declared: usize,
    /// Where `break` and `continue` lead, innermost last.
    pub breaks: Vec<Join>,
    pub continues: Vec<Join>,
}

/// A place where paths meet that all start where it was made.
pub(super) struct Join {
    id: u32,
    undo_length: usize,
    journal_start: usize,
    journal_read: usize,
    /// Locals from this index on are out of scope at the join.
    visible: usize,
    has_arrivals: bool,
    changed: Vec<LocalId>,
}

impl Variables {
    pub fn reset(&mut self, locals: usize) {
        self.values.clear();
        self.values.resize(locals, Node::UNIFORM);
        self.mentioned_in.resize(locals, 0);
        self.undo.clear();
        self.journal.clear();
        self.declared = 0;
    }

    #[inline]
    pub fn get(&self, local: LocalId) -> Node {
        self.values[index_of(local)]
    }

    #[inline]
    pub fn declare(&mut self, local: LocalId, value: Node) {
        self.values[index_of(local)] = value;
        self.declared = index_of(local) + 1;
    }

    pub fn is_declared(&self, local: LocalId) -> bool {
        index_of(local) < self.declared
    }

    #[inline]
    pub fn set(&mut self, local: LocalId, value: Node) {
        let old = std::mem::replace(&mut self.values[index_of(local)], value);
        if old != value {
            self.undo.push((local, old));
            self.journal.push((local, old));
        }
    }

    /// A join after the statement that starts here.
    pub fn join(&mut self) -> Join {
        self.joins += 1;
        Join {
            id: self.joins,
            undo_length: self.undo.len(),
            journal_start: self.journal.len(),
            journal_read: self.journal.len(),
            visible: self.declared,
            has_arrivals: false,
            changed: Vec::new(),
        }
    }

    /// A join at `continuing`, which sees the declarations of the body that starts here.
    pub fn join_within_scope(&mut self) -> Join {
        Join { visible: usize::MAX, ..self.join() }
    }

    /// Brings the current values to `join`.
    pub fn arrive(&mut self, join: &mut Join, graph: &mut Graph) {
        if graph.is_full() {
            return;
        }
        for &(local, old) in &self.journal[join.journal_read..] {
            if index_of(local) >= join.visible {
                continue;
            }
            let merged = *self.merged.entry((join.id, local)).or_insert_with(|| {
                let merged = graph.add(Label::Plain);
                join.changed.push(local);
                // This is its first change, so every earlier arrival brought the old value.
                if join.has_arrivals {
                    graph.link(merged, old);
                }
                merged
            });
            graph.link(merged, self.values[index_of(local)]);
        }
        join.journal_read = self.journal.len();
        join.has_arrivals = true;
    }

    /// Goes back to the values where `join` was made, to follow another path from there.
    pub fn rewind(&mut self, join: &Join) {
        for (local, old) in self.undo.drain(join.undo_length..).rev() {
            let current = std::mem::replace(&mut self.values[index_of(local)], old);
            self.journal.push((local, current));
        }
    }

    /// Goes on from `join`, with the values that arrived there.
    pub fn resume(&mut self, join: Join) {
        self.rewind(&join);
        self.compact_journal(&join);
        for local in join.changed {
            if let Some(merged) = self.merged.remove(&(join.id, local)) {
                self.set(local, merged);
            }
        }
    }

    /// Keeps only each variable's first change since `join` was made. Otherwise every enclosing
    /// statement would read every change again.
    fn compact_journal(&mut self, join: &Join) {
        let mut end = join.journal_start;
        for index in join.journal_start..self.journal.len() {
            let change = self.journal[index];
            if std::mem::replace(&mut self.mentioned_in[index_of(change.0)], join.id) != join.id {
                self.journal[end] = change;
                end += 1;
            }
        }
        self.journal.truncate(end);
        // Only the innermost targets can have been jumped to since.
        for outer in [self.breaks.last_mut(), self.continues.last_mut()].into_iter().flatten() {
            outer.journal_read = outer.journal_read.min(join.journal_start);
        }
    }
}
