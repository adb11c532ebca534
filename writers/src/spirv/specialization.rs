//! Overrides as specialization constants.

use smalt_transforms::sem::{GlobalId, Literal};
use spirv::{Decoration, Op};

use super::constants::words_of;
use super::writer::Writer;
use crate::requirements::SpecializationConstant;

impl Writer<'_> {
    /// The number of the specialization constant that stands for a variable, if one does. The
    /// variable's id is then a value, and no pointer.
    #[inline]
    pub(super) fn specialization_of(&self, variable: GlobalId) -> Option<u32> {
        let found = self.deferred.binary_search_by_key(&variable, |deferred| deferred.variable);
        found.ok().map(|position| self.deferred[position].number)
    }

    pub(super) fn declare_specialization(&mut self, variable: GlobalId, number: u32) {
        let (module, global) = (self.module, self.module.globals[variable]);
        let scalar = global.ty.scalar().expect("an override is a scalar");
        let default = (global.initializer)
            .and_then(|value| module.constants.literal(module.exprs.constant(value)?));
        let (ty, id) = (self.ty(global.ty), self.global_id(variable));
        match default.unwrap_or(Literal::small(scalar, 0)) {
            Literal::Bool(true) => self.declarations.push(Op::SpecConstantTrue, [ty, id]),
            Literal::Bool(false) => self.declarations.push(Op::SpecConstantFalse, [ty, id]),
            value => self.declarations.push_list(Op::SpecConstant, [ty, id], &words_of(value)),
        }
        self.decorate(id, Decoration::SpecId, &[number]);
        self.name(id, global.name);
        self.needs.specialization_constants.push(SpecializationConstant {
            name: module.names[global.name].to_owned(),
            id: number,
            ty: scalar,
            is_required: default.is_none(),
        });
    }
}
