//! Builtin functions on numbers.

use smallvec::SmallVec;
use smalt_transforms::kit::{Root, binding_index};
use smalt_transforms::sem::{Builtin, BuiltinTraits, ExprId, ExprList, Scalar, TypeId};
use spirv::{Capability, GlslStd450Op as Glsl, Op, PackedVectorFormat, StorageClass};

use super::function::FunctionWriter;
use super::operators::{Value, by_scalar};
use super::section::Id;
use super::types::Layout;
use super::writer::Words;

/// An argument with its value.
#[derive(Clone, Copy)]
pub(super) struct Argument {
    pub(super) expr: ExprId,
    pub(super) value: Value,
}

impl FunctionWriter<'_, '_> {
    #[inline(never)]
    pub(super) fn builtin(&mut self, builtin: Builtin, args: ExprList, ty: TypeId) -> Id {
        if builtin == Builtin::ArrayLength {
            return self.array_length(self.function.exprs[args][0]);
        }
        if builtin.is(BuiltinTraits::NATIVE) {
            return self.native_builtin(builtin, &self.function.exprs[args], ty);
        }
        let start = self.gather(args);
        self.call_builtin(builtin, args, start, ty)
    }

    /// Kept apart from [`builtin`](Self::builtin), whose frame is on the stack while arguments
    /// nest.
    #[inline(never)]
    fn call_builtin(&mut self, builtin: Builtin, list: ExprList, start: usize, ty: TypeId) -> Id {
        let exprs = &self.function.exprs;
        let ids: Words = self.scratch.operands.drain(start..).collect();
        let argument = |(&expr, &id): (&ExprId, &Id)| {
            let value =
                Value { id, ty: exprs.ty(expr), is_constant: exprs.constant(expr).is_some() };
            Argument { expr, value }
        };
        let args: SmallVec<[Argument; 8]> = exprs[list].iter().zip(&ids).map(argument).collect();
        if builtin.is(BuiltinTraits::TEXTURE) {
            self.texture_function(builtin, &args, ty)
        } else if builtin.is(BuiltinTraits::ATOMIC) {
            self.atomic(builtin, &args, ty)
        } else if builtin.is(BuiltinTraits::BARRIER) {
            self.barrier(builtin)
        } else if builtin.is(BuiltinTraits::SUBGROUP) {
            self.subgroup_operation(builtin, &args, ty)
        } else if let Some(op) = glsl_op(builtin, args[0].value.scalar()) {
            self.glsl(op, ty, &ids)
        } else if let Some((op, capability)) = core_op(builtin, args[0].value.ty, ty) {
            self.writer.require(capability);
            self.op(op, ty, &ids)
        } else {
            self.composed_builtin(builtin, &args, ty)
        }
    }

    /// The functions that are not one instruction with the same operands.
    fn composed_builtin(&mut self, builtin: Builtin, args: &[Argument], ty: TypeId) -> Id {
        let arg = |position: usize| args[position].value;
        match builtin {
            // `SAbs` would let a driver assume that the result is not negative.
            Builtin::Abs if arg(0).scalar().is_signed() => {
                let bits = self.as_unsigned(arg(0));
                let negated = self.negated(bits);
                let negated = self.convert(negated, ty);
                self.glsl(Glsl::SMax, ty, &[arg(0).id, negated])
            }
            Builtin::Abs | Builtin::All | Builtin::Any | Builtin::Bitcast => arg(0).id,
            Builtin::Select => {
                let condition = self.splat(arg(2), ty);
                self.op(Op::Select, ty, &[condition, arg(1).id, arg(0).id])
            }
            Builtin::Mix => {
                let blend = self.splat(arg(2), ty);
                self.glsl(Glsl::FMix, ty, &[arg(0).id, arg(1).id, blend])
            }
            Builtin::Saturate => {
                let (zero, one) = (self.writer.zero(ty), self.writer.small(ty, 1));
                self.glsl(Glsl::NClamp, ty, &[arg(0).id, zero, one])
            }
            // Some drivers get this wrong for a vector (https://crbug.com/tint/1741).
            Builtin::QuantizeToF16 => self.by_column(Op::QuantizeToF16, &[arg(0)], ty),
            Builtin::Dot => {
                let (left, right) = (self.as_unsigned(arg(0)), self.as_unsigned(arg(1)));
                let products =
                    Value::new(self.op(Op::IMul, left.ty, &[left.id, right.id]), left.ty);
                let (first, bits) = (self.extract(products, 0), TypeId::of(left.scalar()));
                let sum = (1..left.ty.width().unwrap_or(1)).fold(first, |sum, index| {
                    let product = self.extract(products, index);
                    self.op(Op::IAdd, bits, &[sum, product])
                });
                self.convert(Value::new(sum, bits), ty)
            }
            Builtin::Dot4I8Packed | Builtin::Dot4U8Packed => {
                self.writer.require(Capability::DotProduct);
                self.writer.require(Capability::DotProductInput4x8BitPacked);
                let op = if ty == TypeId::I32 { Op::SDot } else { Op::UDot };
                let format = PackedVectorFormat::PackedVectorFormat4x8Bit as u32;
                self.op(op, ty, &[arg(0).id, arg(1).id, format])
            }
            _ => unreachable!("lowering leaves no `{builtin}`"),
        }
    }

    /// A runtime-sized array is always the last member of its variable's block.
    fn array_length(&mut self, pointer: ExprId) -> Id {
        let Some(Root::Global(global)) = Root::of(&self.function.exprs, pointer) else {
            unreachable!("every access to a buffer names its variable");
        };
        let block = self.module.types.as_struct(self.module.globals[global].ty);
        let member = block.map_or(0, |block| block.members.len() as u32 - 1);
        let mut buffer = self.writer.global_id(global);
        if let Some(index) = binding_index(self.module, &self.function.exprs, pointer) {
            let block = self.writer.type_with_layout(self.module.globals[global].ty, Layout::Block);
            let ty = self
                .writer
                .unique_type(Op::TypePointer, &[StorageClass::StorageBuffer as u32, block]);
            let index = self.value(index);
            buffer = self.op_of_type(Op::AccessChain, ty, &[buffer, index]);
            self.mark_if_non_uniform(pointer, buffer);
        }
        self.op(Op::ArrayLength, TypeId::U32, &[buffer, member])
    }
}

/// The instruction of `GLSL.std.450` for a function whose first argument is made of `scalar`.
fn glsl_op(builtin: Builtin, scalar: Scalar) -> Option<Glsl> {
    use Builtin::*;
    Some(match builtin {
        Abs if scalar.is_float() => Glsl::FAbs,
        Sign => by_scalar(scalar, Glsl::FSign, Glsl::SSign, Glsl::SSign),
        Min => by_scalar(scalar, Glsl::NMin, Glsl::SMin, Glsl::UMin),
        Max => by_scalar(scalar, Glsl::NMax, Glsl::SMax, Glsl::UMax),
        Clamp => by_scalar(scalar, Glsl::NClamp, Glsl::SClamp, Glsl::UClamp),
        FirstLeadingBit if scalar == Scalar::I32 => Glsl::FindSMsb,
        FirstLeadingBit => Glsl::FindUMsb,
        FirstTrailingBit => Glsl::FindILsb,
        Acos => Glsl::Acos,
        Acosh => Glsl::Acosh,
        Asin => Glsl::Asin,
        Asinh => Glsl::Asinh,
        Atan => Glsl::Atan,
        Atan2 => Glsl::Atan2,
        Atanh => Glsl::Atanh,
        Ceil => Glsl::Ceil,
        Cos => Glsl::Cos,
        Cosh => Glsl::Cosh,
        Cross => Glsl::Cross,
        Degrees => Glsl::Degrees,
        Determinant => Glsl::Determinant,
        Distance => Glsl::Distance,
        Exp => Glsl::Exp,
        Exp2 => Glsl::Exp2,
        FaceForward => Glsl::FaceForward,
        Floor => Glsl::Floor,
        Fma => Glsl::Fma,
        Fract => Glsl::Fract,
        Frexp => Glsl::FrexpStruct,
        InverseSqrt => Glsl::InverseSqrt,
        Ldexp => Glsl::Ldexp,
        Length => Glsl::Length,
        Log => Glsl::Log,
        Log2 => Glsl::Log2,
        Modf => Glsl::ModfStruct,
        Normalize => Glsl::Normalize,
        Pow => Glsl::Pow,
        Radians => Glsl::Radians,
        Reflect => Glsl::Reflect,
        Refract => Glsl::Refract,
        Round => Glsl::RoundEven,
        Sin => Glsl::Sin,
        Sinh => Glsl::Sinh,
        Smoothstep => Glsl::SmoothStep,
        Sqrt => Glsl::Sqrt,
        Step => Glsl::Step,
        Tan => Glsl::Tan,
        Tanh => Glsl::Tanh,
        Trunc => Glsl::Trunc,
        Pack4x8snorm => Glsl::PackSnorm4x8,
        Pack4x8unorm => Glsl::PackUnorm4x8,
        Pack2x16snorm => Glsl::PackSnorm2x16,
        Pack2x16unorm => Glsl::PackUnorm2x16,
        Pack2x16float => Glsl::PackHalf2x16,
        Unpack4x8snorm => Glsl::UnpackSnorm4x8,
        Unpack4x8unorm => Glsl::UnpackUnorm4x8,
        Unpack2x16snorm => Glsl::UnpackSnorm2x16,
        Unpack2x16unorm => Glsl::UnpackUnorm2x16,
        Unpack2x16float => Glsl::UnpackHalf2x16,
        _ => return None,
    })
}

/// The core instruction for a function from `first` to `result`, and the capability that it needs.
fn core_op(builtin: Builtin, first: TypeId, result: TypeId) -> Option<(Op, Capability)> {
    use Builtin::*;
    let controlled = |op| Some((op, Capability::DerivativeControl));
    let op = match builtin {
        All if first.is_vector() => Op::All,
        Any if first.is_vector() => Op::Any,
        Bitcast if first != result => Op::Bitcast,
        Dot if first.is_float() => Op::Dot,
        QuantizeToF16 if first.is_scalar() => Op::QuantizeToF16,
        Transpose => Op::Transpose,
        CountOneBits => Op::BitCount,
        ReverseBits => Op::BitReverse,
        ExtractBits if first.scalar() == Some(Scalar::I32) => Op::BitFieldSExtract,
        ExtractBits => Op::BitFieldUExtract,
        InsertBits => Op::BitFieldInsert,
        Dpdx => Op::DPdx,
        Dpdy => Op::DPdy,
        Fwidth => Op::Fwidth,
        DpdxCoarse => return controlled(Op::DPdxCoarse),
        DpdxFine => return controlled(Op::DPdxFine),
        DpdyCoarse => return controlled(Op::DPdyCoarse),
        DpdyFine => return controlled(Op::DPdyFine),
        FwidthCoarse => return controlled(Op::FwidthCoarse),
        FwidthFine => return controlled(Op::FwidthFine),
        _ => return None,
    };
    Some((op, Capability::Shader))
}
