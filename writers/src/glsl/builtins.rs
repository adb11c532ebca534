//! Builtin functions.

use smalt_transforms::sem::{
    Builtin, BuiltinTraits, ExprId, ExprKind, Exprs, Function, LocalId, Scalar, TypeId,
};

use super::dialect::Printer;
use super::{Feature, Version};
use crate::c_like::Spelling::{self, Helper, Intrinsic, Pattern};

/// The arguments of an expression that calls `atomicCompareExchangeWeak`.
#[inline]
pub(super) fn exchange(exprs: &Exprs, id: ExprId) -> Option<[ExprId; 3]> {
    match exprs[id].kind {
        ExprKind::Builtin { builtin: Builtin::AtomicCompareExchangeWeak, args } => {
            exprs[args].try_into().ok()
        }
        _ => None,
    }
}

impl Printer<'_> {
    #[inline(never)]
    pub(super) fn builtin(
        &mut self,
        exprs: &Exprs,
        builtin: Builtin,
        args: &[ExprId],
        result: TypeId,
    ) {
        let (version, mut purpose) = (self.dialect.version, builtin.name());
        let first = args.first().map_or(TypeId::VOID, |&first| exprs.ty(first));
        let spelling = match builtin {
            _ if builtin.is(BuiltinTraits::TEXTURE) => {
                return self.texture_builtin(exprs, builtin, args, result);
            }
            _ if builtin.is(BuiltinTraits::ATOMIC) => atomic_spelling(builtin),
            _ if builtin.is(BuiltinTraits::DERIVATIVE) => derivative_spelling(builtin, version),
            Builtin::Select => {
                let is_each = exprs.ty(args[2]).is_vector();
                purpose = if is_each { "select_each" } else { "select" };
                select_spelling(first, is_each, version)
            }
            Builtin::Bitcast => {
                if first != result && first.scalar() == Some(Scalar::F64) {
                    self.dialect.require_extension(super::types::INT64);
                }
                bitcast_spelling(first, result)
            }
            _ => spelling(builtin, first),
        };
        self.spell(exprs, (purpose, spelling), args, result);
    }

    /// Writes `let local = atomicCompareExchangeWeak(...)`. GLSL gives only the old value.
    pub(super) fn compare_exchange(
        &mut self,
        function: &Function,
        local: LocalId,
        [atomic, comparand, value]: [ExprId; 3],
    ) {
        let exprs = &function.exprs;
        let [expected, old] = ["expected", "old_value"].map(|hint| self.new_local_name(hint));
        self.declarator(exprs.ty(value), expected);
        self.out.push(" = ");
        self.expr(exprs, comparand);
        self.out.push(";");
        self.out.line();
        self.declarator(exprs.ty(value), old);
        self.out.push(" = atomicCompSwap(");
        self.expr(exprs, atomic);
        write!(self.out, ", {}, ", &self.namer[expected]);
        self.expr(exprs, value);
        self.out.push(");");
        self.out.line();
        self.declare_local(function, local);
        self.out.push(" = ");
        self.ty(function.locals[local].ty);
        write!(self.out, "({0}, {0} == {1})", &self.namer[old], &self.namer[expected]);
    }
}

fn spelling(builtin: Builtin, first: TypeId) -> Spelling {
    use Builtin::*;
    match builtin {
        Abs if matches!(first.scalar(), Some(Scalar::U32 | Scalar::U64)) => Pattern("($0)"),
        All | Any if first.is_scalar() => Pattern("($0)"),
        ArrayLength => Pattern("uint($0.length())"),
        Atan2 => Intrinsic("atan"),
        FaceForward => Intrinsic("faceforward"),
        InverseSqrt => Intrinsic("inversesqrt"),
        Round => Intrinsic("roundEven"),
        Saturate => Pattern("clamp($0, 0.0, 1.0)"),
        Frexp => Helper(&[
            "$I exponent;",
            "$A fraction = frexp(a, exponent);",
            "return $T(fraction, exponent);",
        ]),
        Modf => Helper(&["return $T(a - trunc(a), trunc(a));"]),
        ExtractBits => Pattern("bitfieldExtract($0, int($1), int($2))"),
        InsertBits => Pattern("bitfieldInsert($0, $1, int($2), int($3))"),
        ReverseBits => Intrinsic("bitfieldReverse"),
        // In ES these give `lowp` or `mediump`, and so would arithmetic on their results.
        CountOneBits => Helper(&["$I count = bitCount(a);", "return $T(count);"]),
        FirstLeadingBit => Helper(&["$I position = findMSB(a);", "return $T(position);"]),
        FirstTrailingBit => Helper(&["$I position = findLSB(a);", "return $T(position);"]),
        Unpack2x16float => Helper(&["$T halves = unpackHalf2x16(a);", "return halves;"]),
        Pack2x16float => Intrinsic("packHalf2x16"),
        Pack2x16snorm => Intrinsic("packSnorm2x16"),
        Pack2x16unorm => Intrinsic("packUnorm2x16"),
        Pack4x8snorm => Intrinsic("packSnorm4x8"),
        Pack4x8unorm => Intrinsic("packUnorm4x8"),
        Unpack2x16snorm => Intrinsic("unpackSnorm2x16"),
        Unpack2x16unorm => Intrinsic("unpackUnorm2x16"),
        Unpack4x8snorm => Intrinsic("unpackSnorm4x8"),
        Unpack4x8unorm => Intrinsic("unpackUnorm4x8"),
        WorkgroupBarrier => Helper(&["memoryBarrierShared();", "barrier();"]),
        StorageBarrier => Helper(&["memoryBarrierBuffer();", "barrier();"]),
        TextureBarrier => Helper(&["memoryBarrierImage();", "barrier();"]),
        Abs | Acos | Acosh | All | Any | Asin | Asinh | Atan | Atanh | Ceil | Clamp | Cos
        | Cosh | Cross | Degrees | Determinant | Distance | Dot | Exp | Exp2 | Floor | Fma
        | Fract | Ldexp | Length | Log | Log2 | Max | Min | Mix | Normalize | Pow | Radians
        | Reflect | Refract | Sign | Sin | Sinh | Smoothstep | Sqrt | Step | Tan | Tanh
        | Transpose | Trunc => Intrinsic(builtin.name()),
        _ => unreachable!("GLSL has no `{builtin}`"),
    }
}

/// `?:` at the call would skip an arm, and derivatives in it would be undefined.
fn select_spelling(ty: TypeId, is_each: bool, version: Version) -> Spelling {
    let has_mix = ty.is_float() || version.has(Feature::IntegerMix);
    match (ty.width(), is_each) {
        (Some(1), _) | (_, true) if has_mix => Intrinsic("mix"),
        (_, false) => Helper(&["return c ? b : a;"]),
        (Some(2), true) => Helper(&["return $T(c.x ? b.x : a.x, c.y ? b.y : a.y);"]),
        (Some(3), true) => {
            Helper(&["return $T(c.x ? b.x : a.x, c.y ? b.y : a.y, c.z ? b.z : a.z);"])
        }
        (_, true) => Helper(&[
            "return $T(c.x ? b.x : a.x, c.y ? b.y : a.y, c.z ? b.z : a.z, c.w ? b.w : a.w);",
        ]),
    }
}

/// Any derivative will do for a coarse one.
fn derivative_spelling(builtin: Builtin, version: Version) -> Spelling {
    use Builtin::*;
    let has_control = version.has(Feature::FineDerivatives);
    Intrinsic(match builtin {
        DpdxCoarse if has_control => "dFdxCoarse",
        DpdyCoarse if has_control => "dFdyCoarse",
        FwidthCoarse if has_control => "fwidthCoarse",
        Dpdx | DpdxCoarse => "dFdx",
        Dpdy | DpdyCoarse => "dFdy",
        Fwidth | FwidthCoarse => "fwidth",
        DpdxFine => "dFdxFine",
        DpdyFine => "dFdyFine",
        FwidthFine => "fwidthFine",
        _ => unreachable!("GLSL has no `{builtin}`"),
    })
}

fn atomic_spelling(builtin: Builtin) -> Spelling {
    use Builtin::*;
    match builtin {
        AtomicLoad => Pattern("atomicOr($0, $T(0))"),
        AtomicStore => Intrinsic("atomicExchange"),
        AtomicSub => Pattern("atomicAdd($0, -($1))"),
        // This is a call whose result is dropped.
        AtomicCompareExchangeWeak => Intrinsic("atomicCompSwap"),
        AtomicAdd | AtomicMax | AtomicMin | AtomicAnd | AtomicOr | AtomicXor | AtomicExchange => {
            Intrinsic(builtin.name())
        }
        _ => unreachable!("GLSL has no `{builtin}`"),
    }
}

fn bitcast_spelling(from: TypeId, to: TypeId) -> Spelling {
    use Scalar::{F32, F64, I32, I64, U32, U64};
    match from.scalar().zip(to.scalar()).expect("a bitcast is between numbers") {
        _ if from == to => Pattern("($0)"),
        (F32, I32) => Intrinsic("floatBitsToInt"),
        (F32, U32) => Intrinsic("floatBitsToUint"),
        (I32, F32) => Intrinsic("intBitsToFloat"),
        (U32, F32) => Intrinsic("uintBitsToFloat"),
        (F64, I64) => Intrinsic("doubleBitsToInt64"),
        (F64, U64) => Intrinsic("doubleBitsToUint64"),
        (I64, F64) => Intrinsic("int64BitsToDouble"),
        (U64, F64) => Intrinsic("uint64BitsToDouble"),
        (I32, U32) | (U32, I32) | (I64, U64) | (U64, I64) => Pattern("$T($0)"),
        (from, to) => unreachable!("GLSL has no bitcast from `{from}` to `{to}`"),
    }
}
