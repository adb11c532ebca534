//! Generating expressions.

use super::arithmetic::{COMPARISONS, FIELD_FUNCTIONS, FUNCTIONS, OPERATORS, Operation};
use super::machine::Expr;
use super::program::TRACE_SLOT;
use super::scope::{Binding, Generator, Kind};
use super::types::{BOOL, Scalar, Type, U32, Value};

/// The meaning of an operation on each component.
pub fn componentwise(operation: Operation, ty: &Type) -> impl Fn(&[Value]) -> Value + use<> {
    let scalar = ty.scalar().unwrap();
    move |values| Value::zip(values, &|words| scalar.wrap(operation(scalar, words)))
}

/// The same integers, but not as a const-expression.
fn opaque(operand: Expr, ty: &Type) -> Expr {
    let scalar = Type::Scalar(ty.scalar().unwrap());
    let text = format!("({} + {scalar}(zero))", operand.text);
    if operand.is_const { Expr::new(text, move |machine| operand.run(machine)) } else { operand }
}

impl Generator {
    pub fn expr(&mut self, ty: &Type, depth: u32) -> Expr {
        let choice = if depth == 0 { self.rng.u8(..4) } else { self.rng.u8(..14) };
        let below = depth.saturating_sub(1);
        let generated = match (choice, ty.scalar()) {
            (0, _) => None,
            (1..=3, _) => self.read(ty, depth),
            (4..=5, _) => self.call_giving(ty, below),
            (6, _) | (_, None) => self.construct(ty, below),
            (7, _) => Some(self.shuffle(ty, below)),
            (8, _) | (_, Some(Scalar::F32 | Scalar::F64)) => Some(self.convert(ty, below)),
            (_, Some(Scalar::Bool)) => Some(self.boolean(ty, below)),
            _ => Some(self.integer(ty, below)),
        };
        generated.unwrap_or_else(|| self.constant(ty))
    }

    fn constant(&mut self, ty: &Type) -> Expr {
        if self.one_in(if ty.scalar_count() > 6 { 2 } else { 12 }) {
            let zero = ty.zero();
            return Expr::call(&ty.to_string(), Vec::new(), move |_| zero.clone());
        }
        let value = ty.random(&mut self.rng);
        Expr::of(ty.spell(&value), Vec::new(), move |_| value.clone())
    }

    fn read(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        let root = self.find(|binding| binding.access.can_read() && binding.ty.contains(ty))?;
        if root.kind == Kind::Value {
            let whole = Expr::new(root.name, move |machine| machine.slots[root.slot].clone());
            return Some(self.part_of(whole, &root.ty, ty, depth));
        }
        Some(self.reference(&root, ty, depth).load())
    }

    fn part_of(&mut self, whole: Expr, outer: &Type, ty: &Type, depth: u32) -> Expr {
        // Memory is read after its indices have run, and they may write it.
        if let Some(reference) = whole.loaded.as_deref() {
            return self.place_in(reference.clone(), outer, ty, depth).load();
        }
        self.steps(outer, ty, depth).into_iter().fold(whole, |base, (suffix, index)| {
            let text = format!("{}{suffix}", base.text);
            Expr::of(text, vec![base, index], |args| args[0].part(args[1].word() as usize).clone())
        })
    }

    fn construct(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        if ty.scalar_count() == 1 || ty.scalar_count() > 9 {
            // A part of a temporary, so that values are indexed as well as memory.
            let outer = self.any_type();
            let is_fit = outer != *ty && outer.contains(ty) && outer.scalar_count() <= 9;
            let whole = is_fit.then(|| self.expr(&outer, depth))?;
            return Some(self.part_of(whole, &outer, ty, depth));
        }
        let parts = ty.parts().iter().map(|part| self.expr(part, depth / 2)).collect();
        Some(Expr::call(&ty.to_string(), parts, |args| Value::Parts(args.to_vec())))
    }

    fn call_giving(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        let fitting: Vec<_> = self
            .functions
            .iter()
            .filter(|function| function.result.contains(ty))
            .cloned()
            .collect();
        if let Some(function) = self.rng.choice(fitting)
            && let Some(call) = self.call(&function, depth)
        {
            return Some(self.part_of(call, &function.result, ty, depth));
        }
        (*ty == U32).then(|| self.trace(depth))
    }

    /// A call whose effect shows when, and how often, it ran.
    pub fn trace(&mut self, depth: u32) -> Expr {
        let value = self.expr(&U32, depth);
        Expr::new(format!("note({})", value.text), move |machine| {
            let (word, before) = (value.run(machine).word(), machine.slots[TRACE_SLOT].word());
            machine.slots[TRACE_SLOT] = Value::Word(Scalar::U32.wrap(before * 31 + word) ^ 1);
            Value::Word(before)
        })
    }

    /// A pointer to a part of `root`, unless the part chosen is a vector's component.
    pub fn address(&mut self, root: &Binding, ty: &Type, depth: u32) -> Option<Expr> {
        let in_vector = |size| root.ty.contains(&Type::Vector(size, ty.scalar().unwrap()));
        if matches!(ty, Type::Scalar(_)) && (2..=4).any(in_vector) {
            return None;
        }
        Some(self.reference(root, ty, depth).pointer())
    }

    /// `select`, or a swizzle.
    fn shuffle(&mut self, ty: &Type, depth: u32) -> Expr {
        if let (&Type::Vector(size, scalar), true) = (ty, self.rng.bool()) {
            let source_size = self.rng.usize(2..=4);
            let source = self.expr(&Type::Vector(source_size, scalar), depth);
            let picks: Vec<_> = (0..size).map(|_| self.rng.usize(..source_size)).collect();
            let letters: String = picks.iter().map(|&pick| &"xyzw"[pick..=pick]).collect();
            return Expr::of(format!("{}.{letters}", source.text), vec![source], move |args| {
                Value::Parts(picks.iter().map(|&pick| args[0].part(pick).clone()).collect())
            });
        }
        let condition = if self.rng.bool() { BOOL } else { ty.with_scalar(Scalar::Bool) };
        let args = vec![self.expr(ty, depth), self.expr(ty, depth), self.expr(&condition, depth)];
        Expr::call("select", args, componentwise(|_, args| args[args[2] as usize], ty))
    }

    fn convert(&mut self, ty: &Type, depth: u32) -> Expr {
        let target = ty.scalar().unwrap();
        let standard = [Scalar::Bool, Scalar::I32, Scalar::U32, Scalar::F32];
        let sources = [&standard[..], &self.native_scalars].concat();
        let source = self.pick(&sources);
        let source_type = ty.with_scalar(source);
        let operand = self.expr(&source_type, depth);
        let is_masked = source_type.is_integer() && target.is_float();
        let text = match (source, target) {
            _ if is_masked => format!("{ty}({} & {source_type}(255))", operand.text),
            (Scalar::I32, Scalar::U32)
            | (Scalar::U64, Scalar::I64)
            | (Scalar::I16, Scalar::U16)
                if self.rng.bool() =>
            {
                format!("bitcast<{ty}>({})", operand.text)
            }
            _ => format!("{ty}({})", operand.text),
        };
        let mask = if is_masked { 255 } else { u64::MAX };
        Expr::of(text, vec![operand], move |args| {
            Value::zip(args, &|words| target.word(source.number(words[0] & mask)))
        })
    }

    fn boolean(&mut self, ty: &Type, depth: u32) -> Expr {
        match self.rng.u8(..8) {
            0..=2 if *ty == BOOL => {
                let (left, right, stops_on) =
                    (self.expr(ty, depth), self.expr(ty, depth), self.rng.bool());
                let text = format!(
                    "({} {} {})",
                    left.text,
                    if stops_on { "||" } else { "&&" },
                    right.text
                );
                let is_const = left.is_const && right.is_const;
                let mut result = Expr::new(text, move |machine| {
                    let value = if left.is_true(machine) == stops_on {
                        stops_on
                    } else {
                        right.is_true(machine)
                    };
                    Value::Word(value.into())
                });
                result.is_const = is_const;
                result
            }
            3 if *ty == BOOL => {
                let vector = Type::Vector(self.rng.usize(2..=4), Scalar::Bool);
                let (operand, is_all) = (self.expr(&vector, depth), self.rng.bool());
                Expr::call(if is_all { "all" } else { "any" }, vec![operand], move |args| {
                    Value::Word((args[0].words().contains(&u64::from(!is_all)) != is_all).into())
                })
            }
            4 => {
                let operands = vec![self.expr(ty, depth), self.expr(ty, depth)];
                let text = format!("(!{} | {})", operands[0].text, operands[1].text);
                Expr::of(text, operands, componentwise(|_, args| (args[0] ^ 1) | args[1], ty))
            }
            _ => {
                let (symbol, operation) = self.pick(COMPARISONS);
                let compared = ty.with_scalar(self.pick(&self.integers()));
                let operands = vec![self.expr(&compared, depth), self.expr(&compared, depth)];
                let text = format!("({} {symbol} {})", operands[0].text, operands[1].text);
                Expr::of(text, operands, componentwise(operation, &compared))
            }
        }
    }

    fn integer(&mut self, ty: &Type, depth: u32) -> Expr {
        match self.rng.u8(..12) {
            0 => {
                let operand = self.expr(ty, depth);
                let negates = ty.scalar().is_some_and(Scalar::is_signed) && self.rng.bool();
                let operation: Operation =
                    if negates { |_, args| args[0].wrapping_neg() } else { |_, args| !args[0] };
                let text = format!("({}{})", if negates { "-" } else { "~" }, operand.text);
                Expr::of(text, vec![operand], componentwise(operation, ty))
            }
            1..=2 => {
                let (name, count, operation) = self.pick(FUNCTIONS);
                let mut args: Vec<_> = (0..count).map(|_| self.expr(ty, depth)).collect();
                if name == "clamp" {
                    args[1] = opaque(args[1].clone(), ty);
                }
                Expr::call(name, args, componentwise(operation, ty))
            }
            3 => {
                let (name, count, operation) = self.pick(FIELD_FUNCTIONS);
                let mut args: Vec<_> = (0..count).map(|_| self.expr(ty, depth)).collect();
                let half = ty.scalar().unwrap().bits() as u32 / 2;
                args.extend([(); 2].map(|()| self.limited(&U32, 0..half + 1, depth)));
                Expr::call(name, args, componentwise(operation, ty))
            }
            4 if let &Type::Scalar(scalar) = ty => {
                let vector = Type::Vector(self.rng.usize(2..=4), scalar);
                Expr::call(
                    "dot",
                    vec![self.expr(&vector, depth), self.expr(&vector, depth)],
                    move |args| {
                        let products = args[0]
                            .words()
                            .into_iter()
                            .zip(args[1].words())
                            .map(|(a, b)| a.wrapping_mul(b));
                        Value::Word(scalar.wrap(products.fold(0, u64::wrapping_add)))
                    },
                )
            }
            _ => {
                let left = self.expr(ty, depth);
                let (symbol, operation, right) = self.operator(ty, depth);
                // A constant may not lose bits to the left.
                let left = if symbol == "<<" { opaque(left, ty) } else { left };
                let text = format!("({} {symbol} {})", left.text, right.text);
                Expr::of(text, vec![left, right], componentwise(operation, ty))
            }
        }
    }

    /// An operator on integers of type `ty`, and a right operand for it.
    pub fn operator(&mut self, ty: &Type, depth: u32) -> (&'static str, Operation, Expr) {
        let (symbol, operation) = self.pick(OPERATORS);
        let mixed = if self.one_in(3) { Type::Scalar(ty.scalar().unwrap()) } else { ty.clone() };
        let bits = ty.scalar().unwrap().bits() as u32;
        let right = match symbol {
            "/" | "%" => self.limited(&mixed, 1..40, depth),
            "<<" | ">>" => self.limited(&ty.with_scalar(Scalar::U32), 0..bits, depth),
            "+" | "-" | "*" => self.expr(&mixed, depth),
            _ => self.expr(ty, depth),
        };
        (symbol, operation, right)
    }

    /// Any value at run time, or a constant in `range`.
    fn limited(&mut self, ty: &Type, range: std::ops::Range<u32>, depth: u32) -> Expr {
        if self.rng.bool() {
            return opaque(self.expr(ty, depth), ty);
        }
        let value = ty.fill(&mut |_| self.rng.u32(range.clone()).into());
        Expr::of(ty.spell(&value), Vec::new(), move |_| value.clone())
    }
}
