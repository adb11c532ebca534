mod unnormalized;

use rustc_hash::FxHashMap;
use smalt_lang::sort;

use crate::kit::Editor;
use crate::sem::{
    AddressMode, BindingPoint, Coordinates, ExprKind, Global, GlobalId, Module, SamplerState, Span,
    Uses,
};
use crate::{Diagnostic, Result, Transform};

/// Gives literal samplers their bindings. Samplers with equal states become one.
///
/// ```wgsl
/// @sampler_state(normalized, repeat, linear) var smooth: sampler;
/// // becomes, with its state kept for reflection
/// @group(1) @binding(0) var smooth: sampler;
/// ```
///
/// It is an error to use unnormalized coordinates in a way that Vulkan forbids.
#[derive(Clone, Debug)]
pub struct BindLiteralSamplers {
    group: u32,
    states: Vec<SamplerState>,
    /// The bindings that the shader itself declares in `group`, with their places.
    declared: FxHashMap<u32, Span>,
    normalize: bool,
}

impl BindLiteralSamplers {
    /// Plans the bindings. Give it the whole `module`, so that all of its entry points agree.
    ///
    /// A state's binding is its place in `map`; with no map, states go in order of first use.
    /// The default `group` is the one after the highest that the module declares.
    pub fn new(module: &Module, map: Option<&[SamplerState]>, group: Option<u32>) -> Self {
        let bound =
            || module.globals.values().filter_map(|global| Some((global.binding?, global.span)));
        let next_group = || bound().map(|(point, _)| point.group.saturating_add(1)).max();
        let group = group.or_else(next_group).unwrap_or(0);
        let in_group = bound().filter(|(point, _)| point.group == group);
        BindLiteralSamplers {
            group,
            states: map.map_or_else(|| states_by_first_use(module), <[_]>::to_vec),
            declared: in_group.map(|(point, span)| (point.binding, span)).collect(),
            normalize: false,
        }
    }

    /// For a target without unnormalized samplers: divides their coordinates by the texture's
    /// size, and makes their states normalized.
    #[must_use]
    pub fn normalizing_coordinates(self, normalize: bool) -> Self {
        BindLiteralSamplers { normalize, ..self }
    }

    fn binding(&self, module: &Module, global: &Global, state: SamplerState) -> Result<u32> {
        let name = &module.names[global.name];
        let SamplerState { coordinates, address, filter, .. } = state;
        let error = |message: String| Diagnostic::error(global.span, message);
        if coordinates == Coordinates::Unnormalized && address != AddressMode::ClampToEdge {
            return Err(error(format!(
                "`{name}` has unnormalized coordinates, so it needs `clamp_to_edge`, not `{address}`"
            )));
        }
        let Some(binding) = self.states.iter().position(|&known| known == state) else {
            return Err(error(format!(
                "the state of `{name}` ({coordinates}, {address}, {filter}) is not in `sampler_map`"
            )));
        };
        let point = BindingPoint { group: self.group, binding: binding as u32 };
        match self.declared.get(&point.binding) {
            Some(&other) => {
                Err(error(format!("`{name}` would be bound at {point}, which is taken"))
                    .with_note(other, "this resource is bound there")
                    .with_help("choose another `literal_sampler_group`"))
            }
            None => Ok(point.binding),
        }
    }
}

impl Transform for BindLiteralSamplers {
    type Output = ();

    fn name(&self) -> &'static str {
        "bind_literal_samplers"
    }

    fn apply(&self, module: &mut Module) -> Result {
        let mut first_with_state = FxHashMap::default();
        let mut merged = FxHashMap::default();
        for id in module.globals.all_ids() {
            let Some(global) = module.globals.get(id).filter(|global| global.binding.is_none())
            else {
                continue;
            };
            let Some(state) = global.sampler_state else { continue };
            let binding = self.binding(module, global, state)?;
            module.globals[id].binding = Some(BindingPoint { group: self.group, binding });
            let first = *first_with_state.entry(state).or_insert(id);
            if first != id {
                merged.insert(id, first);
            }
        }
        if first_with_state.keys().any(|state| state.coordinates == Coordinates::Unnormalized) {
            unnormalized::check_and_normalize(module, self.normalize)?;
        }
        if merged.is_empty() { Ok(()) } else { merge(module, &merged) }
    }
}

/// The states of the module's literal samplers in the order that the source first uses them.
fn states_by_first_use(module: &Module) -> Vec<SamplerState> {
    let mut uses = Vec::new();
    for function in module.functions.values() {
        function.walk_exprs(|id, expr| {
            if let ExprKind::Global(global) = expr.kind {
                let state = module.globals[global].sampler_state;
                uses.extend(state.map(|state| (function.exprs.span(id), state)));
            }
        });
    }
    sort::by_key(&mut uses, |&(span, _)| span);
    let declared = module.globals.values().filter_map(|global| global.sampler_state);
    let mut states = Vec::new();
    for state in uses.into_iter().map(|(_, state)| state).chain(declared) {
        if !states.contains(&state) {
            states.push(state);
        }
    }
    states
}

fn merge(module: &mut Module, merged: &FxHashMap<GlobalId, GlobalId>) -> Result {
    Editor::edit_each(
        module,
        |_, function| function.uses().contains(Uses::GLOBAL),
        |editor| {
            for id in editor.find(|editor, id| matches!(editor[id].kind, ExprKind::Global(_))) {
                if let ExprKind::Global(global) = editor[id].kind
                    && let Some(&first) = merged.get(&global)
                {
                    let name = editor.expr(first);
                    editor.replace(id, name);
                }
            }
            Ok(())
        },
    )?;
    module.globals.retain(|id, _| !merged.contains_key(&id));
    Ok(())
}
