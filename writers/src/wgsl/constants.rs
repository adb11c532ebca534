//! Constants.
//!
//! An `i32` or `f32` literal has no suffix: an abstract number becomes one of those unless its
//! context asks for another type, and the context is printed with the types that it had.

use half::f16;
use smalt_resolver::sem::{
    ConstId, ConstValue, Literal, Predeclared, Scalar, Symbol, Type, TypeId,
};

use super::printer::Printer;

/// A constant of more bytes than this is written once and named. Otherwise constants built from
/// one another could double the output with each declaration.
const LARGE: u32 = 256;

impl Printer<'_> {
    /// Writes a constant: by name if the source gave it one or if it is large.
    pub fn constant(&mut self, id: ConstId, name: Option<Symbol>) {
        let constants = &self.module.constants;
        let is_large =
            self.module.types.size_of(constants.ty(id)) > LARGE && !constants.is_zero(id);
        if name.is_none() && !is_large {
            return self.constant_value(id);
        }
        let key = (id, name.filter(|_| !is_large));
        let declared = self.constant_names.get(&key).copied().unwrap_or_else(|| {
            self.large_constants += usize::from(is_large);
            let declared = self.declare_constant(id, name);
            self.constant_names.insert(key, declared);
            declared
        });
        self.name(Some(declared));
    }

    /// Writes a constant in a place that gives a number its type. Terse text has a bare integer
    /// there, for a whole number that every such type holds exactly.
    pub fn typed_constant(&mut self, id: ConstId) {
        const EXACT: f64 = 2048.0;
        let literal = self.module.constants.literal(id).filter(|_| self.is_terse);
        let number = literal.filter(|literal| !matches!(literal, Literal::Bool(_)));
        match number.map(Literal::to_f64) {
            Some(value)
                if value.abs() <= EXACT && f64::from(value as i32).to_bits() == value.to_bits() =>
            {
                self.out.integer(value as i32);
            }
            _ => self.constant(id, None),
        }
    }

    fn declare_constant(&mut self, id: ConstId, hint: Option<Symbol>) -> Symbol {
        let hint =
            hint.unwrap_or_else(|| self.namer.hint(&format!("constant{}", self.large_constants)));
        let name = self.namer.global(hint);
        let value = self.aside(|this| this.constant_value(id));
        writeln!(self.constant_section, "const {} = {};", &self.namer[name], value.as_str());
        name
    }

    fn constant_value(&mut self, id: ConstId) {
        let module = self.module;
        let ty = module.constants.ty(id);
        match module.constants.get(id) {
            ConstValue::Scalar(literal) => self.literal(literal),
            ConstValue::Zero => self.zero(ty),
            ConstValue::Splat(part) => {
                let count = if ty.is_vector() { Some(1) } else { module.types.part_count(ty) };
                self.composite(ty, count.unwrap_or(0) as usize, |this, _| {
                    this.typed_constant(part)
                });
            }
            ConstValue::Parts(parts) => {
                match module.types.as_struct(ty).and_then(|definition| definition.predeclared) {
                    Some(which @ (Predeclared::Frexp(_) | Predeclared::Modf(_))) => {
                        let components =
                            |part| module.constants.components(part).map(Literal::to_f64);
                        self.builtin_result(which, components(parts[0]).zip(components(parts[1])));
                    }
                    _ => self.composite(ty, parts.len(), |this, at| this.typed_constant(parts[at])),
                }
            }
        }
    }

    pub fn zero(&mut self, ty: TypeId) {
        let types = &self.module.types;
        match (types.get(ty), types.as_struct(ty).and_then(|definition| definition.predeclared)) {
            (_, Some(which @ (Predeclared::Frexp(of) | Predeclared::Modf(of)))) => {
                self.builtin_result(which, (0..of.width().unwrap_or(1)).map(|_| (0.0, 0.0)));
            }
            (Type::Array { element, count }, _) if !self.is_spellable(ty) => {
                self.composite(ty, count.fixed().unwrap_or(0) as usize, |this, _| {
                    this.zero(element)
                });
            }
            _ => self.composite(ty, 0, |_, _| {}),
        }
    }

    /// Writes the start of a constructor call, up to its parenthesis.
    pub fn constructor(&mut self, ty: TypeId) {
        match self.module.types.get(ty) {
            Type::Array { .. } if !self.is_spellable(ty) => self.out.push("array"),
            _ => self.ty(ty),
        }
    }

    fn composite(&mut self, ty: TypeId, count: usize, mut part: impl FnMut(&mut Self, usize)) {
        self.constructor(ty);
        self.out.push("(");
        for position in 0..count {
            self.out.separate(position);
            part(self, position);
        }
        self.out.push(")");
    }

    /// What `frexp` and `modf` return has no constructor, so it is written as the call that gives
    /// it. `members` pairs the components of its two members.
    fn builtin_result(&mut self, which: Predeclared, members: impl Iterator<Item = (f64, f64)>) {
        let (name, ty, arguments): (_, _, Vec<_>) = match which {
            Predeclared::Frexp(ty) => (
                "frexp",
                ty,
                members.map(|(fract, exp)| fract * 2.0 * (exp - 1.0).exp2()).collect(),
            ),
            Predeclared::Modf(ty) => ("modf", ty, members.map(|(a, b)| a + b).collect()),
            unknown => return self.refuse(unknown),
        };
        // A result that was computed from abstract floats may have no argument of its own type.
        let is_f16 = ty.scalar() == Some(Scalar::F16)
            && arguments.iter().all(|&value| f16::from_f64(value).to_f64() == value);
        write!(self.out, "{name}(");
        if ty.is_vector() {
            write!(self.out, "vec{}(", arguments.len());
        }
        for (position, &value) in arguments.iter().enumerate() {
            self.out.separate(position);
            self.out.float(value);
            self.out.push(if is_f16 { "h" } else { "" });
            self.out.push(if ty.scalar() == Some(Scalar::F64) { "lf" } else { "" });
        }
        self.out.push(if ty.is_vector() { "))" } else { ")" });
    }

    pub fn literal(&mut self, literal: Literal) {
        match literal {
            _ if !literal.to_f64().is_finite() => self.refuse(literal),
            Literal::Bool(value) => self.out.push(if value { "true" } else { "false" }),
            Literal::AbstractInt(value) => self.out.integer(value),
            Literal::AbstractFloat(value) => self.out.float(value),
            Literal::I32(value) => self.out.integer(value),
            Literal::U32(value) => {
                self.out.integer(value);
                self.out.push("u");
            }
            // Read as an abstract float, the shortest form of the first is out of range, and that
            // of the second rounds to its neighbour.
            Literal::F32(value) if [f32::MAX, 7.038531e-26].contains(&value.abs()) => {
                self.out.float(f64::from(value));
            }
            Literal::F32(value) => self.out.float(value),
            Literal::F16(value) => {
                self.out.float(value.to_f32());
                self.out.push("h");
            }
            // Its magnitude is no `i64`.
            Literal::I64(i64::MIN) => self.out.push("(-9223372036854775807li - 1)"),
            Literal::I64(value) => write!(self.out, "{value}li"),
            Literal::U64(value) => write!(self.out, "{value}lu"),
            Literal::F64(value) => {
                self.out.float(value);
                self.out.push("lf");
            }
            Literal::I16(_) | Literal::U16(_) => {
                write!(self.out, "{}({literal})", literal.scalar())
            }
            other => unreachable!("WGSL output has no `{}`", other.scalar()),
        }
    }
}
