//! Turning variables into arrays of words, for layouts that a target cannot declare.

mod immediates;
mod layouts;
mod words;
mod workgroup;

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::kit::Root;
use crate::sem::{AddressSpace, Count, GlobalId, Module, Traits, Type, Uses};
use crate::{
    Contract, ExpandSwizzleAssignments, Guarantees, Result, ShareBindingIndices,
    SpecializePointerParameters, Transform,
};
pub use immediates::PackImmediates;
use layouts::Layouts;
use words::{Home, Word};
pub use workgroup::DecomposeWorkgroupMemory;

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
#[non_exhaustive]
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
    /// column on a multiple of 16 bytes. It includes [`WithThreeRowMatrices`](Self::WithThreeRowMatrices).
    #[default]
    RefusedByVulkan,
    /// Those that hold a matrix of three rows, which Qualcomm's drivers misread
    /// (<https://crbug.com/tint/2074>).
    WithThreeRowMatrices,
    /// Those that a `cbuffer` or a `std140` block cannot express, even with padding between their
    /// members: Vulkan's rules, and only numbers of 32 bits.
    NotInRows,
    /// Those, and the ones with an array or matrix whose last row is short. DXC's SPIR-V back end
    /// refuses the padding after that.
    NotInFullRows,
    /// All.
    All,
}

impl Transform for DecomposeBuffers {
    type Output = ();

    fn name(&self) -> &'static str {
        "decompose_buffers"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code().needs(Guarantees::CHECKED_VIEWS).leaves(Guarantees::WORD_OFFSETS)
    }

    fn apply(&self, module: &mut Module) -> Result {
        let mut layouts = Layouts::new(self.uniforms);
        let chosen = module.globals.iter().filter(|(_, global)| {
            matches!(module.types.get(global.ty), Type::Buffer(_))
                || (global.space == AddressSpace::Uniform
                    && !layouts.accepts(&module.types, global.ty))
        });
        let chosen: Vec<_> = chosen.map(|(id, _)| id).collect();
        if chosen.is_empty() {
            return Ok(());
        }
        ExpandSwizzleAssignments.apply(module)?;
        SpecializePointerParameters::default().apply(module)?;
        ShareBindingIndices.apply(module)?;

        let needs_halves = OnceCell::new();
        let mut homes = FxHashMap::default();
        for id in chosen {
            let global = module.globals[id];
            let word = match global.space {
                AddressSpace::Uniform => Word::Quad,
                _ if needs_halves.get_or_init(|| stores_half_words(module)).contains(&id) => {
                    Word::Atomic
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
    for function in module
        .functions
        .values()
        .filter(|function| function.uses().intersects(Uses::GLOBAL | Uses::POINTER))
    {
        function.stmts.walk(function.body, &mut |_, stmt| {
            let Some(target) = stmt.target(&function.exprs) else { return };
            let ty = function.exprs.ty(target).store();
            if module.types.traits(ty).intersects(Traits::HAS_16_BITS)
                && !matches!(ty.width(), Some(2 | 4))
                && let Some(Root::Global(global)) = Root::of(&function.exprs, target)
            {
                found.insert(global);
            }
        });
    }
    found
}
