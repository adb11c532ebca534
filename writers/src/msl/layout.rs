//! Where Metal's memory layout differs from WGSL's.
//!
//! Scalars, matrices and arrays agree. A `float3` takes 16 bytes where WGSL's `vec3f` takes 12, a
//! `bool` takes 1 where WGSL's takes 4, and a struct knows nothing of `@align` and `@size`. So a
//! struct in a buffer or in workgroup memory is *laid out*: it has packed vectors, and padding.

use smalt_transforms::sem::{AddressSpace, Count, Module, Scalar, Type, TypeId, Types};

/// For each [`TypeId::index`], whether the type is in a buffer or in workgroup memory.
pub(super) fn laid_out_types(module: &Module) -> Vec<bool> {
    let types = &module.types;
    let mut is_laid_out = vec![false; types.bound()];
    let is_shared =
        |space: AddressSpace| space.is_host_shared() || space == AddressSpace::Workgroup;
    let shared = module.globals.values().filter(|global| is_shared(global.space));
    let mut pending: Vec<_> = shared.map(|global| global.ty).collect();
    while let Some(ty) = pending.pop() {
        if ty.scalar().is_some() || std::mem::replace(&mut is_laid_out[ty.index()], true) {
            continue;
        }
        match types.get(ty) {
            Type::Array { element, .. } => pending.push(element),
            Type::Struct(id) => pending.extend(types[id].members.iter().map(|member| member.ty)),
            _ => {}
        }
    }
    is_laid_out
}

/// Whether a member of a laid-out struct, or a buffer, of this type is declared as packed.
#[inline]
pub(super) fn is_packable(ty: TypeId) -> bool {
    ty.width() == Some(3) && ty.scalar() != Some(Scalar::Bool)
}

/// The bytes of padding that follow a member of a laid-out struct.
pub(super) fn padding_after(types: &Types, owner: TypeId, index: usize) -> u32 {
    let members = &types.as_struct(owner).expect("the type is a struct").members;
    let end = match members.get(index + 1) {
        Some(next) => next.offset,
        None if types.runtime_array(owner).is_some() => return 0,
        None => types.size_of(owner),
    };
    let member = members[index];
    end.saturating_sub(member.offset).saturating_sub(member_size(types, member.ty))
}

/// The size that Metal gives a member of a laid-out struct.
fn member_size(types: &Types, ty: TypeId) -> u32 {
    match types.get(ty) {
        Type::Scalar(Scalar::Bool) => 1,
        Type::Vector { size, scalar: Scalar::Bool } => size.next_power_of_two(),
        Type::Array { element, count: Count::Fixed(count) } if !is_packable(element) => {
            member_size(types, element).saturating_mul(count)
        }
        _ => types.size_of(ty),
    }
}
