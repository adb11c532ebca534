//! The types and values of generated programs, with a memory layout worked out independently.

use std::fmt;
use std::rc::Rc;

use fastrand::Rng;

/// An `f32` only ever holds a small whole number, so every target must give it exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    I32,
    U32,
    F32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Scalar(Scalar),
    Vector(usize, Scalar),
    Matrix { columns: usize, rows: usize },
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
    Word(u32),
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
        matches!(self.scalar(), Some(Scalar::I32 | Scalar::U32))
    }

    pub fn is_aggregate(&self) -> bool {
        matches!(self, Type::Array(..) | Type::Struct(_))
    }

    pub fn parts(&self) -> Vec<Type> {
        match self {
            Type::Scalar(_) => Vec::new(),
            &Type::Vector(size, scalar) => vec![Type::Scalar(scalar); size],
            &Type::Matrix { columns, rows } => vec![Type::Vector(rows, Scalar::F32); columns],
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
            Type::Scalar(_) => 4,
            Type::Vector(2, _) | Type::Matrix { rows: 2, .. } => 8,
            Type::Vector(..) | Type::Matrix { .. } => 16,
            Type::Array(element, _) => element.align(),
            Type::Struct(definition) => {
                definition.members.iter().map(|member| member.align).max().unwrap()
            }
        }
    }

    pub fn size(&self) -> usize {
        match self {
            Type::Scalar(_) => 4,
            Type::Vector(size, _) => 4 * size,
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
    pub fn store(&self, value: &Value, memory: &mut [u32]) {
        match value {
            Value::Parts(parts) => {
                for ((ty, part), offset) in self.parts().iter().zip(parts).zip(self.offsets().0) {
                    ty.store(part, &mut memory[offset / 4..]);
                }
            }
            _ => memory[0] = value.word(),
        }
    }

    pub fn fill(&self, word: &mut impl FnMut(Scalar) -> u32) -> Value {
        match self {
            Type::Scalar(scalar) => Value::Word(word(*scalar)),
            _ => Value::Parts(self.parts().iter().map(|part| part.fill(word)).collect()),
        }
    }

    pub fn zero(&self) -> Value {
        self.fill(&mut |_| 0)
    }

    pub fn random(&self, rng: &mut Rng) -> Value {
        const EDGES: [u32; 6] = [0, 1, 32, 0x7fff_ffff, 0x8000_0000, u32::MAX];
        self.fill(&mut |scalar| match (scalar, rng.u8(..4)) {
            (Scalar::Bool, _) => rng.bool().into(),
            (Scalar::F32, _) => f32::from(rng.u8(..)).to_bits(),
            (_, 0) => EDGES[rng.usize(..EDGES.len())],
            (_, 1) => rng.u32(..),
            (_, _) => rng.i32(-9..40).cast_unsigned(),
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
            (Type::Scalar(Scalar::Bool), _) => (value.word() != 0).to_string(),
            (Type::Scalar(Scalar::I32), _) => format!("i32({})", value.word().cast_signed()),
            (Type::Scalar(Scalar::F32), _) => format!("{}f", f32::from_bits(value.word())),
            _ => format!("{}u", value.word()),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Scalar(scalar) => f.write_str(&format!("{scalar:?}").to_lowercase()),
            Type::Vector(size, scalar) => write!(f, "vec{size}<{}>", Type::Scalar(*scalar)),
            Type::Matrix { columns, rows } => write!(f, "mat{columns}x{rows}f"),
            Type::Array(element, count) => write!(f, "array<{element}, {count}>"),
            Type::Struct(definition) => f.write_str(&definition.name),
        }
    }
}

impl Value {
    pub fn word(&self) -> u32 {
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
    pub fn zip(values: &[Value], function: &dyn Fn(&[u32]) -> u32) -> Value {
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
    pub fn words(&self) -> Vec<u32> {
        match self {
            Value::Parts(parts) => parts.iter().flat_map(Value::words).collect(),
            _ => vec![self.word()],
        }
    }
}
