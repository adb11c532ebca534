use std::num::NonZeroU32;

use rustc_hash::FxHashMap;

use crate::kit::{CallGraph, Editor};
use crate::sem::{
    AddressSpace, BindingPoint, Count, Dimension, ExprKind, Function, Global, GlobalId, Module,
    Span, Texture, TextureClass, Type, Uses,
};
use crate::{Diagnostic, Result, Transform};

/// Moves resources to other bindings. All the moves happen at once, so two can swap.
///
/// ```wgsl
/// @group(0) @binding(1) var<uniform> scale: f32;
/// // becomes
/// @group(2) @binding(0) var<uniform> scale: f32;
/// ```
///
/// It is an error if two resources of one entry point end up in the same place.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct RemapBindings<'a> {
    /// The moves. A resource takes the first that fits it, and two that fit alike must agree.
    pub moves: &'a [BindingMove],
    /// Whether, as in Direct3D, only resources of one register class can clash.
    pub has_register_classes: bool,
    /// Each texture and sampler that are one descriptor, and so may share a binding.
    pub combined: &'a [[GlobalId; 2]],
}

/// Where a resource moves to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct BindingMove {
    /// Its binding in WGSL.
    pub from: BindingPoint,
    /// Its binding in the output.
    pub to: BindingPoint,
    /// The only class of resource that moves.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub class: Option<ResourceClass>,
    /// How many resources it has, if it is a binding array that leaves that open.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub count: Option<NonZeroU32>,
}

impl BindingMove {
    /// Moves whatever is bound at `from`.
    pub fn new(from: BindingPoint, to: BindingPoint) -> BindingMove {
        BindingMove { from, to, class: None, count: None }
    }
}

/// What kind of descriptor a resource needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum ResourceClass {
    /// A uniform buffer.
    Uniform,
    /// A storage buffer.
    Storage,
    /// A sampled, depth, multisampled or external texture.
    Texture,
    /// A storage texture.
    StorageTexture,
    /// A texel buffer.
    TexelBuffer,
    /// A sampler.
    Sampler,
    /// An acceleration structure.
    AccelerationStructure,
}

impl ResourceClass {
    /// The class of a variable, if it is a resource.
    pub fn of(module: &Module, global: &Global) -> Option<ResourceClass> {
        Some(match (global.space, module.types.get(global.ty)) {
            (AddressSpace::Uniform, _) => ResourceClass::Uniform,
            (AddressSpace::Storage, _) => ResourceClass::Storage,
            (_, Type::Sampler { .. }) => ResourceClass::Sampler,
            (_, Type::Texture(Texture { dimension: Dimension::Buffer, .. })) => {
                ResourceClass::TexelBuffer
            }
            (_, Type::Texture(Texture { class: TextureClass::Storage(..), .. })) => {
                ResourceClass::StorageTexture
            }
            (_, Type::Texture(_)) => ResourceClass::Texture,
            (_, Type::AccelerationStructure { .. }) => ResourceClass::AccelerationStructure,
            _ => return None,
        })
    }
}

impl Transform for RemapBindings<'_> {
    type Output = ();

    fn name(&self) -> &'static str {
        "remap_bindings"
    }

    fn apply(&self, module: &mut Module) -> Result {
        let mut moves = FxHashMap::default();
        for (position, &BindingMove { from, to, class, .. }) in self.moves.iter().enumerate() {
            let (_, first) = *moves.entry((from, class)).or_insert((position, to));
            if first != to {
                let message = format!("`bindings` moves {from} both to {first} and to {to}");
                return Err(Diagnostic::error(Span::NONE, message));
            }
        }
        for id in module.globals.all_ids() {
            let Some(global) = module.globals.get(id) else { continue };
            let Some(from) = global.binding else { continue };
            let classes = [ResourceClass::of(module, global), None];
            let first = classes.iter().filter_map(|&class| moves.get(&(from, class))).min();
            module.globals[id].binding = Some(first.map_or(from, |&(_, to)| to));
            if let Some(count) = first.and_then(|&(position, _)| self.moves[position].count) {
                set_count(module, id, count.get())?;
            }
        }
        self.check_clashes(module)
    }
}

/// Gives a binding array that has no count this one.
fn set_count(module: &mut Module, id: GlobalId, count: u32) -> Result {
    let Global { ty: element, array, name, .. } = module.globals[id];
    if array.and_then(|ty| module.types.indexed(ty)) != Some((element, Count::Runtime)) {
        return Ok(());
    }
    let array = Type::BindingArray { element, count: Count::Fixed(count) };
    module.globals[id].array = Some(module.types.intern(array));
    let may_name = |_: &Module, function: &Function| function.uses().contains(Uses::GLOBAL);
    Editor::edit_each(module, may_name, |editor| {
        for access in editor.find_using(Uses::GLOBAL, |_, _| true) {
            let ExprKind::Index { base, index } = editor[access].kind else { continue };
            if editor[base].kind != ExprKind::Global(id) {
                continue;
            }
            if let Some(index) = editor.integer(index).filter(|&index| index >= count.into()) {
                let name = &editor.module.names[name];
                let message = format!(
                    "index {index} is out of bounds: `bindings` gives `{name}` a count of {count}"
                );
                return Err(Diagnostic::error(editor.function.exprs.span(access), message));
            }
            let sized = editor.expr(id);
            editor.replace(base, sized);
        }
        Ok(())
    })
}

impl RemapBindings<'_> {
    fn check_clashes(&self, module: &Module) -> Result {
        // Resources that no entry point uses together may share a binding.
        if self.clash(module, module.globals.iter().map(|(id, _)| id)).is_none() {
            return Ok(());
        }
        let mut graph = CallGraph::new(module);
        for (id, entry_point) in module.entry_points() {
            if let Some((point, pair)) = self.clash(module, graph.globals_reached(id)) {
                let [first, second] = pair.map(|id| &module.globals[id]);
                let names = &module.names;
                let message = format!(
                    "the options put both `{}` and `{}` at {point}, and `{}` uses both",
                    &names[first.name], &names[second.name], &names[entry_point.name]
                );
                let note = format!("`{}` is declared here", &names[first.name]);
                return Err(Diagnostic::error(second.span, message).with_note(first.span, note));
            }
        }
        Ok(())
    }

    fn clash(
        &self,
        module: &Module,
        globals: impl IntoIterator<Item = GlobalId>,
    ) -> Option<(BindingPoint, [GlobalId; 2])> {
        let mut taken = FxHashMap::default();
        globals.into_iter().find_map(|id| {
            let global = &module.globals[id];
            let class = self.has_register_classes.then(|| register_class(module, global));
            let point = global.binding?;
            let pair = [taken.insert((point, class), id)?, id];
            (!self.combined.contains(&pair)).then_some((point, pair))
        })
    }
}

/// Checks WGSL's rules for stages, bindings and constants. With `has_register_classes`, only
/// resources of one class can clash.
pub(crate) fn check_rules(module: &Module, has_register_classes: bool) -> Result {
    smalt_resolver::check_with_binding_classes(module, &|global| {
        if has_register_classes { register_class(module, global) as u32 } else { 0 }
    })
}

/// The letter of the Direct3D register that a resource takes.
fn register_class(module: &Module, global: &Global) -> char {
    let is_writable =
        module.types.as_texture(global.ty).map_or(global.access.can_write(), Texture::is_writable);
    match ResourceClass::of(module, global) {
        Some(ResourceClass::Uniform) => 'b',
        Some(ResourceClass::Sampler) => 's',
        _ if is_writable => 'u',
        _ => 't',
    }
}
