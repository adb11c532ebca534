//! The types and values of generated programs, with a memory layout worked out independently.

use std::fmt;
use std::rc::Rc;

use fastrand::Rng;

/// A float only ever holds a small whole number, so every target must give it exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    I32,
    U32,
    F32,
    I64,
    U64,
    F64,
    I16,
    U16,
}

impl Scalar {
    pub fn bits(self) -> u64 {
        match self {
            Scalar::I64 | Scalar::U64 | Scalar::F64 => 64,
            Scalar::I16 | Scalar::U16 => 16,
            _ => 32,
        }
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Scalar::I16 | Scalar::I32 | Scalar::I64)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Scalar::F32 | Scalar::F64)
    }

    /// The low bits that it has room for.
    pub fn wrap(self, word: u64) -> u64 {
        word & u64::MAX >> (64 - self.bits())
    }

    /// The number that some bits stand for.
    pub fn number(self, word: u64) -> i128 {
        match self {
            Scalar::F32 => f32::from_bits(word as u32) as i128,
            Scalar::F64 => f64::from_bits(word) as i128,
            _ if self.is_signed() && word >> (self.bits() - 1) == 1 => {
                i128::from(word) - (1 << self.bits())
            }
            _ => word.into(),
        }
    }

    /// The bits of a number converted to this type.
    pub fn word(self, number: i128) -> u64 {
        match self {
            Scalar::Bool => (number != 0).into(),
            Scalar::F32 => (number as f32).to_bits().into(),
            Scalar::F64 => (number as f64).to_bits(),
            _ => self.wrap(number as u64),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Scalar(Scalar),
    Vector(usize, Scalar),
    Matrix { columns: usize, rows: usize, scalar: Scalar },
    Array(Rc<Type>, usize),
    Struct(Rc<Struct>),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Struct {
    pub name: String,
    pub members: Vec<Member>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Member {
    pub ty: Type,
    /// What `@align` and `@size` say, or would say.
    pub align: usize,
    pub size: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// The bits of a scalar.
    Word(u64),
    Parts(Vec<Value>),
    Pointer(Address),
}

/// A variable's slot, and the way down to a part of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub slot: usize,
    pub path: Vec<usize>,
}

pub const BOOL: Type = Type::Scalar(Scalar::Bool);
pub const U32: Type = Type::Scalar(Scalar::U32);

impl Type {
    /// The component type of a scalar or a vector.
    pub fn scalar(&self) -> Option<Scalar> {
        match *self {
            Type::Scalar(scalar) | Type::Vector(_, scalar) => Some(scalar),
            _ => None,
        }
    }

    pub fn with_scalar(&self, scalar: Scalar) -> Type {
        match *self {
            Type::Vector(size, _) => Type::Vector(size, scalar),
            _ => Type::Scalar(scalar),
        }
    }

    pub fn is_integer(&self) -> bool {
        self.scalar().is_some_and(|scalar| scalar != Scalar::Bool && !scalar.is_float())
    }

    pub fn is_aggregate(&self) -> bool {
        matches!(self, Type::Array(..) | Type::Struct(_))
    }

    pub fn parts(&self) -> Vec<Type> {
        match self {
            Type::Scalar(_) => Vec::new(),
            &Type::Vector(size, scalar) => vec![Type::Scalar(scalar); size],
            &Type::Matrix { columns, rows, scalar } => vec![Type::Vector(rows, scalar); columns],
            Type::Array(element, count) => vec![Type::clone(element); *count],
            Type::Struct(definition) => {
                definition.members.iter().map(|member| member.ty.clone()).collect()
            }
        }
    }

    /// Whether `wanted` is this type, or a part of it at any depth.
    pub fn contains(&self, wanted: &Type) -> bool {
        self == wanted || self.parts().iter().any(|part| part.contains(wanted))
    }

    pub fn scalar_count(&self) -> usize {
        self.parts().iter().map(Type::scalar_count).sum::<usize>().max(1)
    }

    pub fn align(&self) -> usize {
        match self {
            Type::Scalar(_) | Type::Vector(..) => self.size().next_power_of_two(),
            &Type::Matrix { rows, scalar, .. } => Type::Vector(rows, scalar).align(),
            Type::Array(element, _) => element.align(),
            Type::Struct(definition) => {
                definition.members.iter().map(|member| member.align).max().unwrap()
            }
        }
    }

    pub fn size(&self) -> usize {
        match self {
            Type::Scalar(scalar) => scalar.bits() as usize / 8,
            Type::Vector(size, scalar) => scalar.bits() as usize / 8 * size,
            _ => self.offsets().1.next_multiple_of(self.align()),
        }
    }

    /// Where each part starts, and where the last ends.
    fn offsets(&self) -> (Vec<usize>, usize) {
        let slots: Vec<_> = match self {
            Type::Struct(definition) => {
                definition.members.iter().map(|member| (member.align, member.size)).collect()
            }
            _ => self.parts().iter().map(|part| (part.align(), part.size())).collect(),
        };
        let (mut offsets, mut end) = (Vec::new(), 0usize);
        for (align, size) in slots {
            offsets.push(end.next_multiple_of(align));
            end = end.next_multiple_of(align) + size;
        }
        (offsets, end)
    }

    /// Writes a value to the start of `memory`, and leaves its padding alone.
    pub fn store(&self, value: &Value, memory: &mut [u8]) {
        match value {
            Value::Parts(parts) => {
                for ((ty, part), offset) in self.parts().iter().zip(parts).zip(self.offsets().0) {
                    ty.store(part, &mut memory[offset..]);
                }
            }
            _ => memory[..self.size()].copy_from_slice(&value.word().to_le_bytes()[..self.size()]),
        }
    }

    pub fn fill(&self, word: &mut impl FnMut(Scalar) -> u64) -> Value {
        match self {
            Type::Scalar(scalar) => Value::Word(word(*scalar)),
            _ => Value::Parts(self.parts().iter().map(|part| part.fill(word)).collect()),
        }
    }

    pub fn zero(&self) -> Value {
        self.fill(&mut |_| 0)
    }

    pub fn random(&self, rng: &mut Rng) -> Value {
        let edges = |bits: u64| [0, 1, 32, (1 << (bits - 1)) - 1, 1 << (bits - 1), u64::MAX];
        self.fill(&mut |scalar| match (scalar, rng.u8(..4)) {
            (Scalar::Bool, _) => rng.bool().into(),
            (Scalar::F32 | Scalar::F64, _) => scalar.word(rng.u8(..).into()),
            (_, 0) => scalar.wrap(edges(scalar.bits())[rng.usize(..6)]),
            (Scalar::I64 | Scalar::U64, 1) => rng.u64(..),
            (_, 1) => scalar.word(rng.u32(..).into()),
            (_, _) => scalar.word(rng.i32(-9..40).into()),
        })
    }

    /// A value as a const-expression of this type.
    pub fn spell(&self, value: &Value) -> String {
        match (self, value) {
            (_, Value::Parts(parts)) => {
                let parts: Vec<_> =
                    self.parts().iter().zip(parts).map(|(ty, part)| ty.spell(part)).collect();
                format!("{self}({})", parts.join(", "))
            }
            (&Type::Scalar(scalar), _) => {
                let number = scalar.number(value.word());
                match scalar {
                    Scalar::Bool => (number != 0).to_string(),
                    Scalar::U32 => format!("{number}u"),
                    Scalar::F32 => format!("{number}f"),
                    Scalar::U64 => format!("{number}lu"),
                    Scalar::F64 => format!("{number}lf"),
                    Scalar::I64 if number == i64::MIN.into() => format!("i64({}lu)", -number),
                    _ => format!("{self}({number})"),
                }
            }
            _ => panic!("{value:?} is no {self}"),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Scalar(scalar) => f.write_str(&format!("{scalar:?}").to_lowercase()),
            Type::Vector(size, scalar) => write!(f, "vec{size}<{}>", Type::Scalar(*scalar)),
            Type::Matrix { columns, rows, scalar: Scalar::F32 } => {
                write!(f, "mat{columns}x{rows}f")
            }
            Type::Matrix { columns, rows, .. } => write!(f, "mat{columns}x{rows}<f64>"),
            Type::Array(element, count) => write!(f, "array<{element}, {count}>"),
            Type::Struct(definition) => f.write_str(&definition.name),
        }
    }
}

impl Value {
    pub fn word(&self) -> u64 {
        match self {
            Value::Word(word) => *word,
            _ => panic!("{self:?} is not a scalar"),
        }
    }

    /// One part of a composite. A scalar stands for each component of a vector.
    pub fn part(&self, index: usize) -> &Value {
        match self {
            Value::Parts(parts) => &parts[index],
            _ => self,
        }
    }

    /// Applies `function` to each component of some vectors and scalars.
    pub fn zip(values: &[Value], function: &dyn Fn(&[u64]) -> u64) -> Value {
        let at = |index| {
            Value::Word(function(
                &values.iter().map(|value| value.part(index).word()).collect::<Vec<_>>(),
            ))
        };
        let size = values.iter().find_map(|value| match value {
            Value::Parts(parts) => Some(parts.len()),
            _ => None,
        });
        size.map_or_else(|| at(0), |size| Value::Parts((0..size).map(at).collect()))
    }

    /// The components of a vector, or the scalar itself.
    pub fn words(&self) -> Vec<u64> {
        match self {
            Value::Parts(parts) => parts.iter().flat_map(Value::words).collect(),
            _ => vec![self.word()],
        }
    }
}
