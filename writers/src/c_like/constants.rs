//! Constants.

use smalt_transforms::sem::{ConstId, ConstValue, Literal, Symbol, TypeId};

use super::{Dialect, Printer};

/// A part of more bytes than this is written once and named. Otherwise constants built from one
/// another could double the output with each declaration.
const LARGE: u32 = 256;

impl<'m, D: Dialect<'m>> Printer<'m, D> {
    /// Writes a constant as an expression.
    #[inline(never)]
    pub fn constant(&mut self, id: ConstId, name: Option<Symbol>) {
        if self.is_named(id, name) {
            self.named_constant(id, name);
        } else {
            self.constant_value(id);
        }
    }

    /// Writes the name of a constant, which is declared on first use.
    #[inline(never)]
    pub fn named_constant(&mut self, id: ConstId, name: Option<Symbol>) {
        let key = (id, name.filter(|_| self.module.constants.ty(id).scalar().is_some()));
        let declared = self.constant_names.get(&key).copied().unwrap_or_else(|| {
            let declared = self.declare_constant(id, name);
            self.constant_names.insert(key, declared);
            declared
        });
        self.name(declared);
    }

    /// Whether [`constant`](Self::constant) writes a name.
    pub fn is_named(&self, id: ConstId, name: Option<Symbol>) -> bool {
        let constants = &self.module.constants;
        name.is_some() || (constants.ty(id).scalar().is_none() && !constants.is_zero(id))
    }

    fn declare_constant(&mut self, id: ConstId, hint: Option<Symbol>) -> Symbol {
        let hint = hint.unwrap_or_else(|| self.namer.hint("constant"));
        let name = self.namer.global(hint);
        self.declare(|printer| {
            printer.out.push(D::CONSTANT);
            printer.declarator(printer.module.constants.ty(id), name);
            printer.out.push(" = ");
            printer.constant_value(id);
            printer.out.push(";");
        });
        name
    }

    /// Writes a constant where an initializer list may stand.
    pub fn constant_initializer(&mut self, id: ConstId) {
        if self.module.types.size_of(self.module.constants.ty(id)) > LARGE {
            self.constant(id, None);
        } else {
            self.constant_value(id);
        }
    }

    /// Writes a constant out, and never its name.
    pub fn constant_value(&mut self, id: ConstId) {
        let module = self.module;
        let ty = module.constants.ty(id);
        match module.constants.get(id) {
            ConstValue::Scalar(literal) => self.literal(literal),
            ConstValue::Zero => self.zero(ty),
            ConstValue::Splat(part) if ty.is_vector() => D::splat(self, ty, part),
            ConstValue::Splat(part) => {
                let count = module.types.part_count(ty).unwrap_or(0);
                self.parts(ty, std::iter::repeat_n(part, count as usize));
            }
            ConstValue::Parts(parts) => self.parts(ty, parts.iter().copied()),
        }
    }

    #[inline(never)]
    fn parts(&mut self, ty: TypeId, parts: impl Iterator<Item = ConstId>) {
        let end = D::open_composite(self, ty);
        for (position, part) in parts.enumerate() {
            D::start_part(self, ty, position);
            let constants = &self.module.constants;
            if constants.is_zero(part) && constants.ty(part).scalar().is_none() {
                D::zero_part(self, constants.ty(part));
            } else {
                self.constant_initializer(part);
            }
        }
        self.out.push(end);
    }

    /// Writes the zero value of a type.
    pub fn zero(&mut self, ty: TypeId) {
        match ty.scalar() {
            Some(scalar) if ty.is_scalar() => self.literal(Literal::small(scalar, 0)),
            _ => D::zero(self, ty),
        }
    }

    pub fn literal(&mut self, literal: Literal) {
        D::literal(self, literal);
    }
}
