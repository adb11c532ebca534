//! Variables that one entry point may not use together: two at one binding, or two immediates.

use rustc_hash::{FxHashMap, FxHashSet};
use smalt_lang::{Diagnostic, sort};

use super::Rules;
use crate::sem::*;

/// What a variable occupies in a pipeline's layout.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Slot {
    /// A binding, and the class of resources that it counts in.
    Binding(BindingPoint, u32),
    Immediates,
}

impl Rules<'_> {
    pub(super) fn check_bindings(&mut self, class_of: &dyn Fn(&Global) -> u32) {
        let module = self.module;
        let slot_of = |global: &Global| match global.binding {
            Some(point) => Some(Slot::Binding(point, class_of(global))),
            None => (global.space == AddressSpace::Immediate).then_some(Slot::Immediates),
        };
        let mut slots: Vec<Slot> = module.globals.values().filter_map(slot_of).collect();
        sort::ascending(&mut slots);
        let shared: FxHashSet<Slot> = slots
            .array_windows()
            .filter(|[first, second]| first == second)
            .map(|pair| pair[0])
            .collect();
        if shared.is_empty() {
            return;
        }

        let contested =
            |id: GlobalId| slot_of(&module.globals[id]).filter(|slot| shared.contains(slot));
        let mut leads_to_contest = vec![false; self.order.len()];
        for &id in &self.order {
            leads_to_contest[index_of(id)] = self
                .footprints
                .resources(id)
                .iter()
                .any(|&(global, _)| contested(global).is_some())
                || self
                    .footprints
                    .calls(id)
                    .iter()
                    .any(|call| leads_to_contest[index_of(call.callee)]);
        }

        let mut visited_for = vec![None; self.order.len()];
        for (entry_point, _) in module.entry_points() {
            let mut occupants = FxHashMap::default();
            let mut stack = vec![entry_point];
            'search: while let Some(id) = stack.pop() {
                if !leads_to_contest[index_of(id)]
                    || visited_for[index_of(id)].replace(entry_point) == Some(entry_point)
                {
                    continue;
                }
                stack.extend(self.footprints.calls(id).iter().map(|call| call.callee));
                for &(global, span) in self.footprints.resources(id) {
                    let Some(slot) = contested(global) else { continue };
                    let first = *occupants.entry(slot).or_insert((global, span));
                    if first.0 != global {
                        self.report_contest(entry_point, slot, [first, (global, span)]);
                        break 'search;
                    }
                }
            }
        }
    }

    fn report_contest(&mut self, entry_point: FunctionId, slot: Slot, uses: [(GlobalId, Span); 2]) {
        let [first, second] = uses.map(|(id, _)| &self.module.names[self.module.globals[id].name]);
        let reason = match slot {
            Slot::Binding(point, _) => format!("are both at `{point}`"),
            Slot::Immediates => "are both immediate data".to_owned(),
        };
        let message =
            format!("`{}` uses `{first}` and `{second}`, which {reason}", self.name(entry_point));
        let error = Diagnostic::error(self.module.globals[uses[1].0].span, message)
            .with_note(uses[0].1, format!("`{first}` is used here"))
            .with_note(uses[1].1, format!("`{second}` is used here"));
        self.diagnostics.push(error);
    }
}
