//! Which layouts a target can declare for a uniform buffer.

use rustc_hash::FxHashSet;

use super::Uniforms;
use crate::sem::{Struct, Type, TypeId, Types};

pub(super) struct Layouts {
    refused: Uniforms,
    /// A struct is looked at once, however many times it is nested.
    accepted: FxHashSet<TypeId>,
}

impl Layouts {
    pub(super) fn new(refused: Uniforms) -> Layouts {
        Layouts { refused, accepted: FxHashSet::default() }
    }

    pub(super) fn accepts(&mut self, types: &Types, ty: TypeId) -> bool {
        // Every struct, array element and matrix column starts a row of 16 bytes.
        let wants_rows = match self.refused {
            Uniforms::None => return true,
            Uniforms::All => return false,
            Uniforms::WithThreeRowMatrices => false,
            Uniforms::RefusedByVulkan | Uniforms::NotInRows | Uniforms::NotInFullRows => true,
        };
        let is_for_vulkan = !matches!(self.refused, Uniforms::NotInRows | Uniforms::NotInFullRows);
        match types.get(ty) {
            Type::Matrix { rows: 3, .. } if is_for_vulkan => false,
            Type::Array { .. } | Type::Matrix { .. } => types.part(ty, 0).is_some_and(|element| {
                (!wants_rows || types.stride_of(element).is_multiple_of(16))
                    && (self.refused != Uniforms::NotInFullRows
                        || types.size_of(element).is_multiple_of(16))
                    && self.accepts(types, element)
            }),
            Type::Struct(id) if !self.accepted.contains(&ty) => {
                let definition = &types[id];
                let is_accepted = (!wants_rows || composites_have_own_rows(types, definition))
                    && definition.members.iter().all(|member| self.accepts(types, member.ty));
                if is_accepted {
                    self.accepted.insert(ty);
                }
                is_accepted
            }
            _ => is_for_vulkan || ty.scalar().is_none_or(|scalar| scalar.size() == 4),
        }
    }
}

/// Whether each struct, array and matrix among the members starts a row, and shares none.
fn composites_have_own_rows(types: &Types, definition: &Struct) -> bool {
    let mut free_from = 0;
    definition.members.iter().all(|member| {
        let is_clear = member.offset >= free_from;
        if member.ty.width().is_some() {
            return is_clear;
        }
        free_from = (member.offset + types.size_of(member.ty)).next_multiple_of(16);
        is_clear && member.offset.is_multiple_of(16)
    })
}
