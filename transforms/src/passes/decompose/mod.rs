//! Turning variables into arrays of words, for layouts that a target cannot declare.

mod immediates;
mod words;

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::kit::Root;
use crate::sem::{AddressSpace, Count, GlobalId, Module, Traits, Type, TypeId, Types, Uses};
use crate::{ExpandSwizzleAssignments, Result, SpecializePointerParameters, Transform};
pub use immediates::{HostValue, PackImmediates};
use words::{Home, Word};

/// Declares each `buffer`, and each chosen uniform buffer, as an array of words, and puts values
/// together from those.
///
/// ```wgsl
/// @group(0) @binding(0) var<uniform> m: mat2x2f;
/// let column = m[1];
/// // becomes
/// @group(0) @binding(0) var<uniform> m: array<vec4u, 1>;
/// let column = bitcast<vec2f>(m[0].zw);
/// ```
///
/// It must follow [`CheckBufferViews`](crate::CheckBufferViews) and any clamping of indices.
#[derive(Clone, Copy, Debug, Default)]
pub struct DecomposeBuffers {
    /// The uniform buffers to rewrite.
    pub uniforms: Uniforms,
}

/// A choice of uniform buffers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Uniforms {
    /// None.
    None,
    /// Those whose layout Vulkan 1.1 refuses: it wants every struct, array element and matrix
    /// column on a multiple of 16 bytes.
    #[default]
    RefusedByVulkan,
    /// All.
    All,
}

impl Transform for DecomposeBuffers {
    type Output = ();

    fn name(&self) -> &'static str {
        "decompose_buffers"
    }

    fn apply(&self, module: &mut Module) -> Result {
        let mut layouts = VulkanLayouts::default();
        let chosen = module.globals.iter().filter(|(_, global)| match self.uniforms {
            _ if matches!(module.types.get(global.ty), Type::Buffer(_)) => true,
            _ if global.space != AddressSpace::Uniform => false,
            Uniforms::None => false,
            Uniforms::RefusedByVulkan => !layouts.accepts(&module.types, global.ty),
            Uniforms::All => true,
        });
        let chosen: Vec<_> = chosen.map(|(id, _)| id).collect();
        if chosen.is_empty() {
            return Ok(());
        }
        ExpandSwizzleAssignments.apply(module)?;
        SpecializePointerParameters::default().apply(module)?;

        let needs_halves = OnceCell::new();
        let mut homes = FxHashMap::default();
        for id in chosen {
            let global = module.globals[id];
            let word = match global.space {
                AddressSpace::Uniform => Word::Quad,
                _ if needs_halves.get_or_init(|| stores_half_words(module)).contains(&id) => {
                    Word::Half
                }
                _ => Word::Whole,
            };
            let is_sized = module.types.get(global.ty) != Type::Buffer(Count::Runtime);
            let size = is_sized.then(|| module.types.size_of(global.ty));
            homes.insert(id, Home::declare(module, id, word, size));
        }
        words::rewrite(module, &homes)
    }
}

/// The buffers that a store may change half of a 32-bit word in.
fn stores_half_words(module: &Module) -> FxHashSet<GlobalId> {
    let mut found = FxHashSet::default();
    for function in module.functions.values().filter(|it| it.uses().contains(Uses::POINTER)) {
        function.stmts.walk(function.body, &mut |_, stmt| {
            let Some(target) = stmt.target(&function.exprs) else { return };
            let ty = function.exprs.ty(target).store();
            if module.types.has(ty, Traits::HAS_F16)
                && !matches!(ty.width(), Some(2 | 4))
                && let Some(Root::Global(global)) = Root::of(&function.exprs, target)
            {
                found.insert(global);
            }
        });
    }
    found
}

/// Vulkan's rules for uniform buffers without `uniformBufferStandardLayout`.
#[derive(Default)]
struct VulkanLayouts {
    /// A struct is looked at once, however many times it is nested.
    accepted: FxHashSet<TypeId>,
}

impl VulkanLayouts {
    fn accepts(&mut self, types: &Types, ty: TypeId) -> bool {
        match types.get(ty) {
            Type::Array { .. } | Type::Matrix { .. } => types.part(ty, 0).is_some_and(|element| {
                types.stride_of(element).is_multiple_of(16) && self.accepts(types, element)
            }),
            Type::Struct(id) if !self.accepted.contains(&ty) => {
                let mut free_from = 0;
                for member in &types[id].members {
                    let is_extended = member.ty.width().is_none();
                    if member.offset < free_from
                        || (is_extended && !member.offset.is_multiple_of(16))
                        || !self.accepts(types, member.ty)
                    {
                        return false;
                    }
                    if is_extended {
                        free_from = (member.offset + types.size_of(member.ty)).next_multiple_of(16);
                    }
                }
                self.accepted.insert(ty);
                true
            }
            _ => true,
        }
    }
}
