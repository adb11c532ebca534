//! WGSL that naga, wgpu's compiler, accepts. Each step runs only for a shader that needs it, so
//! most come out as they would have.

use rustc_hash::FxHashSet;
use smalt_resolver::sem::{AddressSpace, Extension, Function, Module, Traits, Type, TypeId, Types};
use smalt_transforms::{
    CheckBufferViews, ComputeLinearIndices, DecomposeBuffers, EndWithReturn,
    ExpandSwizzleAssignments, InlinePointerLets, Pipeline, Result, SimplifySubgroupCalls,
    SpecializePointerParameters, Uniforms,
};

use super::unreached::RemoveUnreached;

pub(super) fn lower(pipeline: &mut Pipeline) -> Result {
    let module = pipeline.module();
    let has_views = (module.globals.values())
        .any(|global| matches!(module.types.get(global.ty), Type::Buffer(_)));
    let has_loose_uniforms = has_loose_uniforms(module);
    let passes_shared_memory = module.functions.values().any(takes_shared_memory);
    let has_handles = module.functions.values().any(|function| {
        function.locals.values().any(|local| module.types.has(local.ty, Traits::HANDLE))
    });

    pipeline.run(&ExpandSwizzleAssignments)?;
    pipeline.run(&ComputeLinearIndices)?;
    if has_views {
        pipeline.run(&CheckBufferViews::default())?;
    }
    if passes_shared_memory {
        // Only a function that is called can be specialized.
        pipeline.run(&RemoveUnreached)?;
        pipeline.run(&SpecializePointerParameters::default())?;
        pipeline.run(&RemoveUnreached)?;
    } else if has_handles {
        pipeline.run(&InlinePointerLets)?;
    }
    if has_views || has_loose_uniforms {
        let mut decompose = DecomposeBuffers::default();
        decompose.uniforms =
            if has_loose_uniforms { Uniforms::RefusedByVulkan } else { Uniforms::None };
        pipeline.run(&decompose)?;
    }
    pipeline.run(&SimplifySubgroupCalls)?;
    pipeline.run(&EndWithReturn)
}

/// Whether a uniform buffer needs `uniform_buffer_standard_layout`, which naga lacks.
pub fn has_loose_uniforms(module: &Module) -> bool {
    let mut uniforms =
        module.globals.values().filter(|global| global.space == AddressSpace::Uniform);
    let mut checked = FxHashSet::default();
    !uniforms.all(|global| is_strict(&module.types, global.ty, &mut checked))
}

fn takes_shared_memory(function: &Function) -> bool {
    let mut spaces =
        function.params.iter().filter_map(|param| function.locals[param.local].ty.space());
    spaces.any(|space| !matches!(space, AddressSpace::Function | AddressSpace::Private))
}

/// Whether a uniform buffer may hold `ty` without `uniform_buffer_standard_layout`.
fn is_strict(types: &Types, ty: TypeId, checked: &mut FxHashSet<TypeId>) -> bool {
    match types.get(ty) {
        _ if !checked.insert(ty) => true,
        Type::Array { element, .. } => {
            types.stride_of(element).is_multiple_of(16) && is_strict(types, element, checked)
        }
        Type::Struct(id) => {
            let mut next_free = 0;
            types[id].members.iter().all(|member| {
                let is_clear = member.offset >= next_free;
                let is_aggregate = member.ty.scalar().is_none();
                if is_aggregate {
                    next_free = member.offset.saturating_add(types.size_of(member.ty));
                    next_free = next_free.checked_next_multiple_of(16).unwrap_or(u32::MAX);
                }
                let is_aligned = !is_aggregate || member.offset.is_multiple_of(16);
                is_clear && is_aligned && is_strict(types, member.ty, checked)
            })
        }
        _ => true,
    }
}

/// Whether naga takes the directive for an extension. It has subgroups without one
/// (<https://github.com/gfx-rs/wgpu/issues/5555>), and needs no `requires`.
pub(super) fn takes_directive(extension: Extension) -> bool {
    extension.needs_enable() && extension != Extension::Subgroups
}
