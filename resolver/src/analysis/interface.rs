//! Variables that one entry point may not use together: two at one binding, or two immediates.

use rustc_hash::{FxHashMap, FxHashSet};
use smalt_lang::Diagnostic;

use super::Analysis;
use crate::sem::*;

/// What a variable occupies in a pipeline's layout.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Slot {
    Binding(BindingPoint),
    Immediates,
}

fn slot_of(global: &Global) -> Option<Slot> {
    let immediates = (global.space == AddressSpace::Immediate).then_some(Slot::Immediates);
    global.binding.map(Slot::Binding).or(immediates)
}

impl Analysis<'_> {
    pub(super) fn check_interfaces(&mut self) {
        let module = self.module;
        let mut slots: Vec<Slot> = module.globals.values().filter_map(slot_of).collect();
        slots.sort_unstable();
        let shared: FxHashSet<Slot> = slots
            .array_windows()
            .filter(|[first, second]| first == second)
            .map(|it| it[0])
            .collect();
        if shared.is_empty() {
            return;
        }

        let contested =
            |id: GlobalId| slot_of(&module.globals[id]).filter(|it| shared.contains(it));
        let mut leads_to_contest = vec![false; self.order.len()];
        for &id in &self.order {
            leads_to_contest[index_of(id)] =
                self.facts.resources(id).iter().any(|&(global, _)| contested(global).is_some())
                    || self.facts.calls(id).iter().any(|it| leads_to_contest[index_of(it.callee)]);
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
                stack.extend(self.facts.calls(id).iter().map(|call| call.callee));
                for &(global, span) in self.facts.resources(id) {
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
            Slot::Binding(point) => format!("are both at `{point}`"),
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
