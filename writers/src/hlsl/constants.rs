//! Constants.

use smalt_transforms::sem::{ConstId, ConstValue, Literal, Symbol, TypeId};

use super::printer::Printer;

/// A part of more bytes than this is written once and named. Otherwise constants built from one
/// another could double the output with each declaration.
const LARGE: u32 = 256;

impl Printer<'_> {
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
        let key = (id, name.filter(|_| !self.is_aggregate(self.module.constants.ty(id))));
        let declared = self.constant_names.get(&key).copied().unwrap_or_else(|| {
            let declared = self.declare_constant(id, name);
            self.constant_names.insert(key, declared);
            declared
        });
        self.name(Some(declared));
    }

    /// Whether [`constant`](Self::constant) writes a name.
    pub fn is_named(&self, id: ConstId, name: Option<Symbol>) -> bool {
        let constants = &self.module.constants;
        name.is_some() || (self.is_aggregate(constants.ty(id)) && !constants.is_zero(id))
    }

    fn declare_constant(&mut self, id: ConstId, hint: Option<Symbol>) -> Symbol {
        let hint = hint.unwrap_or_else(|| self.namer.hint("constant"));
        let name = self.namer.global(hint);
        self.declare(|this| {
            this.out.push("static const ");
            this.declarator(this.module.constants.ty(id), name);
            this.out.push(" = ");
            this.constant_value(id);
            this.out.push(";");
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

    fn constant_value(&mut self, id: ConstId) {
        let module = self.module;
        let ty = module.constants.ty(id);
        match module.constants.get(id) {
            ConstValue::Scalar(literal) => self.literal(literal),
            ConstValue::Zero => self.zero(ty),
            ConstValue::Splat(part) if ty.is_vector() => {
                self.cast(ty);
                self.constant_value(part);
            }
            ConstValue::Splat(part) => {
                let count = module.types.part_count(ty).unwrap_or(0);
                self.parts(ty, std::iter::repeat_n(part, count as usize));
            }
            ConstValue::Parts(parts) => self.parts(ty, parts.iter().copied()),
        }
    }

    #[inline(never)]
    fn parts(&mut self, ty: TypeId, parts: impl Iterator<Item = ConstId>) {
        let end = self.open_composite(ty);
        for (position, part) in parts.enumerate() {
            self.out.separate(position);
            self.constant_initializer(part);
        }
        self.out.push(end);
    }

    /// Starts a constructor call or an initializer list, and returns what ends it.
    pub fn open_composite(&mut self, ty: TypeId) -> &'static str {
        if self.is_aggregate(ty) {
            self.out.push("{");
            return "}";
        }
        self.ty(ty);
        self.out.push("(");
        ")"
    }

    pub fn cast(&mut self, ty: TypeId) {
        self.out.push("(");
        self.ty(ty);
        self.out.push(")");
    }

    pub fn zero(&mut self, ty: TypeId) {
        match ty.scalar() {
            Some(scalar) if ty.is_scalar() => self.literal(Literal::small(scalar, 0)),
            _ => {
                self.cast(ty);
                self.out.push("0");
            }
        }
    }

    /// An `int` literal has no type of its own; see [`typed`](Self::typed).
    pub fn literal(&mut self, literal: Literal) {
        match literal {
            Literal::Bool(value) => self.out.push(if value { "true" } else { "false" }),
            Literal::I32(value) => self.out.integer(value),
            Literal::U32(value) => {
                self.out.integer(value);
                self.out.push("u");
            }
            Literal::F32(value) => {
                self.out.float(value);
                self.out.push("f");
            }
            Literal::F16(value) => {
                self.uses_f16 = true;
                self.out.float(value.to_f32());
                self.out.push("h");
            }
            Literal::AbstractInt(_) | Literal::AbstractFloat(_) => {
                unreachable!("a module has no abstract number")
            }
        }
    }
}
