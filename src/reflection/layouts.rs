//! The layout in memory of structs and immediate data.

use smalt_lang::Diagnostic;
use smalt_resolver::sem::{self, Global, Type};
use smalt_transforms::limits::IMMEDIATE_BYTES;
use smalt_transforms::{Budget, Result};

use super::sets::keep_distinct;
use super::{Immediates, Member, Shape, Struct, cost};

pub(super) fn immediates(
    module: &sem::Module,
    global: &Global,
    budget: &mut Budget,
) -> Result<Immediates> {
    let types = &module.types;
    let (name, size) = (&module.names[global.name], types.size_of(global.ty));
    if size > IMMEDIATE_BYTES {
        let message = format!(
            "this immediate data has {size} bytes, and the limit is {IMMEDIATE_BYTES} bytes"
        );
        return Err(Diagnostic::error(global.span, message));
    }
    let mut slots = Vec::new();
    let mut pending = vec![(global.ty, 0)];
    while let Some((ty, offset)) = pending.pop() {
        budget.spend(1)?;
        if let Some(definition) = types.as_struct(ty) {
            let members = definition.members.iter();
            pending.extend(members.map(|member| (member.ty, offset + member.offset)));
        } else if let Some((element, count)) = types.indexed(ty) {
            let (count, stride) = (count.fixed().unwrap_or(0), types.stride_of(element));
            pending.extend((0..count).map(|index| (element, offset + index * stride)));
        } else {
            slots.extend(offset / 4..(offset + types.size_of(ty)).div_ceil(4));
        }
    }
    keep_distinct(&mut slots);
    let ty = module.type_name(global.ty).to_string();
    budget.spend(cost::of_text(name) + cost::of_text(&ty))?;
    let shape = Shape::of(module, global.ty, budget)?;
    Ok(Immediates { name: name.to_owned(), ty, shape, size, slots })
}

/// The structs in buffers and immediates.
pub(super) fn structs(module: &sem::Module, budget: &mut Budget) -> Result<Vec<Struct>> {
    let types = &module.types;
    let mut is_shared = vec![false; types.bound()];
    let buffers = module.globals.values().filter(|global| global.space.is_host_shared());
    let mut pending: Vec<_> = buffers.map(|global| global.ty).collect();
    while let Some(ty) = pending.pop() {
        if !std::mem::replace(&mut is_shared[ty.index()], true) {
            match types.get(ty) {
                Type::Struct(id) => pending.extend(types[id].members.iter().map(|part| part.ty)),
                Type::Array { element, .. } => pending.push(element),
                _ => {}
            }
        }
    }

    let mut structs = Vec::new();
    for (ty, definition) in types.structs().filter(|(ty, _)| is_shared[ty.index()]) {
        let members = definition.members.iter().map(|part| member(module, part, budget));
        structs.push(Struct {
            name: module.names[definition.name].to_owned(),
            size: types.size_of(ty),
            align: types.align_of(ty),
            members: members.collect::<Result<_>>()?,
        });
    }
    Ok(structs)
}

fn member(module: &sem::Module, member: &sem::Member, budget: &mut Budget) -> Result<Member> {
    let types = &module.types;
    let ty = module.type_name(member.ty).to_string();
    budget.spend(cost::of_text(&ty))?;
    Ok(Member {
        name: module.names[member.name].to_owned(),
        ty,
        shape: Shape::of(module, member.ty, budget)?.expect("a member is plain data"),
        offset: member.offset,
        size: types.size_of(member.ty),
        stride: (types.indexed(member.ty).filter(|_| !member.ty.is_vector()))
            .map(|(element, _)| types.stride_of(element)),
    })
}
