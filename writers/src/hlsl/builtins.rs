//! Builtin functions.

use smalt_transforms::sem::{Builtin, BuiltinTraits, ExprId, Exprs, Scalar, TypeId};

use super::dialect::Printer;
use super::native;
use crate::c_like::Spelling::{self, Helper, Intrinsic, Pattern};

impl Printer<'_> {
    #[inline(never)]
    pub(super) fn builtin(
        &mut self,
        exprs: &Exprs,
        builtin: Builtin,
        args: &[ExprId],
        result: TypeId,
    ) {
        let first = args.first().map_or(TypeId::VOID, |&first| exprs.ty(first));
        let spelling = match builtin {
            Builtin::ArrayLength => return self.array_length(exprs, args[0]),
            _ if builtin.is(BuiltinTraits::TEXTURE) => {
                return self.texture_builtin(exprs, builtin, args, result);
            }
            _ if builtin.is(BuiltinTraits::NATIVE) => native::spelling(builtin),
            _ if builtin.is(BuiltinTraits::SUBGROUP) => {
                self.dialect.uses_waves = true;
                subgroup_spelling(builtin, first.scalar())
            }
            _ if builtin.is(BuiltinTraits::PACKED_4X8) => {
                let (spelling, minor) = packed_spelling(builtin);
                self.dialect.least_minor_model = self.dialect.least_minor_model.max(minor);
                spelling
            }
            Builtin::Select if self.dialect.is_for_fxc => {
                return self.spell(exprs, select_for_fxc(exprs.ty(args[2])), args, result);
            }
            Builtin::Bitcast => bitcast_spelling(first, result),
            _ => spelling(builtin, first.scalar(), self.dialect.is_legacy()),
        };
        self.spell(exprs, (builtin.name(), spelling), args, result);
    }
}

fn spelling(builtin: Builtin, scalar: Option<Scalar>, is_legacy: bool) -> Spelling {
    use Builtin::*;
    // DXC's bit intrinsics are missing or faulty for signed integers (crbug.com/tint/1550).
    let is_signed = scalar == Some(Scalar::I32);
    match builtin {
        Select if is_legacy => Pattern("(($2) ? ($1) : ($0))"),
        Select => Pattern("select($2, $1, $0)"),
        Abs if scalar.is_some_and(|scalar| !scalar.is_signed()) => Pattern("($0)"),
        // DXC's SPIR-V for `sign` is invalid at these widths.
        Sign if matches!(scalar, Some(Scalar::I64 | Scalar::I16)) => {
            Pattern("clamp($0, ($T)-1, ($T)1)")
        }
        Sign => Pattern("$T(sign($0))"),
        InverseSqrt => Intrinsic("rsqrt"),
        Fma => Intrinsic("mad"),
        Mix => Intrinsic("lerp"),
        FaceForward => Intrinsic("faceforward"),
        QuantizeToF16 => Pattern("f16tof32(f32tof16($0))"),
        // The whole power of two may be out of range where the result is not.
        Ldexp => Helper(&[
            "precise $F partial = $F(a) * exp2($F(b >> 1));",
            "return $T(partial * exp2($F(b - (b >> 1))));",
        ]),
        Frexp => Helper(&[
            "$F exponent;",
            "$F fraction = abs(frexp($F(a), exponent)) * $F(sign(a));",
            "$T result = {$A(fraction), $I(exponent)};",
            "return result;",
        ]),
        Modf => Helper(&["$T result = {a - trunc(a), trunc(a)};", "return result;"]),
        CountOneBits if is_signed => Pattern("asint(countbits(asuint($0)))"),
        CountOneBits => Intrinsic("countbits"),
        ReverseBits if is_signed => Pattern("asint(reversebits(asuint($0)))"),
        ReverseBits => Intrinsic("reversebits"),
        FirstTrailingBit if is_signed => Pattern("asint(firstbitlow(asuint($0)))"),
        FirstTrailingBit => Intrinsic("firstbitlow"),
        FirstLeadingBit if !is_signed => Intrinsic("firstbithigh"),
        Pack2x16float => Helper(&["return f32tof16(a.x) | (f32tof16(a.y) << 16u);"]),
        Unpack2x16float => Helper(&["return f16tof32(uint2(a & 0xffffu, a >> 16u));"]),
        Dpdx => Intrinsic("ddx"),
        DpdxCoarse => Intrinsic("ddx_coarse"),
        DpdxFine => Intrinsic("ddx_fine"),
        Dpdy => Intrinsic("ddy"),
        DpdyCoarse => Intrinsic("ddy_coarse"),
        DpdyFine => Intrinsic("ddy_fine"),
        WorkgroupBarrier => Intrinsic("GroupMemoryBarrierWithGroupSync"),
        StorageBarrier | TextureBarrier => Intrinsic("DeviceMemoryBarrierWithGroupSync"),
        Abs | Acos | All | Any | Asin | Atan | Atan2 | Ceil | Clamp | Cos | Cosh | Cross
        | Degrees | Determinant | Distance | Dot | Exp | Exp2 | Floor | Fwidth | Length | Log
        | Log2 | Max | Min | Normalize | Pow | Radians | Reflect | Refract | Round | Saturate
        | Sin | Sinh | Smoothstep | Sqrt | Step | Tan | Tanh | Transpose | Trunc => {
            Intrinsic(builtin.name())
        }
        _ => unreachable!("HLSL has no `{builtin}`"),
    }
}

/// A helper means the same in every version of HLSL. `?:` does not: HLSL 2021 skips one side of it,
/// and refuses a vector as its condition.
fn select_for_fxc(condition: TypeId) -> (&'static str, Spelling) {
    let body: &[&str] = match condition.width() {
        Some(2) => &["return $T(c.x ? b.x : a.x, c.y ? b.y : a.y);"],
        Some(3) => &["return $T(c.x ? b.x : a.x, c.y ? b.y : a.y, c.z ? b.z : a.z);"],
        Some(4) => {
            &["return $T(c.x ? b.x : a.x, c.y ? b.y : a.y, c.z ? b.z : a.z, c.w ? b.w : a.w);"]
        }
        _ => return ("select", Helper(&["return c ? b : a;"])),
    };
    ("select_each", Helper(body))
}

/// A function on four bytes, and the `n` of the shader model 6.n that has it.
fn packed_spelling(builtin: Builtin) -> (Spelling, u8) {
    use Builtin::*;
    match builtin {
        // DXC wants the accumulator of these in a variable.
        Dot4I8Packed => (Helper(&["int sum = 0;", "return dot4add_i8packed(a, b, sum);"]), 4),
        Dot4U8Packed => (Helper(&["uint sum = 0u;", "return dot4add_u8packed(a, b, sum);"]), 4),
        Pack4xI8 => (Pattern("uint(pack_s8($0))"), 6),
        Pack4xI8Clamp => (Pattern("uint(pack_clamp_s8($0))"), 6),
        Pack4xU8 => (Pattern("uint(pack_u8($0))"), 6),
        Unpack4xI8 => (Pattern("unpack_s8s32(int8_t4_packed($0))"), 6),
        Unpack4xU8 => (Pattern("unpack_u8u32(uint8_t4_packed($0))"), 6),
        _ => unreachable!("HLSL has no `{builtin}`"),
    }
}

fn subgroup_spelling(builtin: Builtin, scalar: Option<Scalar>) -> Spelling {
    use Builtin::*;
    let is_signed = scalar == Some(Scalar::I32);
    let is_short = matches!(scalar, Some(Scalar::I16 | Scalar::U16));
    let is_native = scalar.is_some_and(Scalar::is_native);
    match builtin {
        SubgroupAdd => Intrinsic("WaveActiveSum"),
        SubgroupMul => Intrinsic("WaveActiveProduct"),
        SubgroupMax => Intrinsic("WaveActiveMax"),
        SubgroupMin => Intrinsic("WaveActiveMin"),
        // These take only unsigned integers of 32 and 64 bits.
        SubgroupAnd if is_short => Pattern("$T(WaveActiveBitAnd($U($0)))"),
        SubgroupOr if is_short => Pattern("$T(WaveActiveBitOr($U($0)))"),
        SubgroupXor if is_short => Pattern("$T(WaveActiveBitXor($U($0)))"),
        SubgroupAnd if is_native => Pattern("$T(WaveActiveBitAnd($W($0)))"),
        SubgroupOr if is_native => Pattern("$T(WaveActiveBitOr($W($0)))"),
        SubgroupXor if is_native => Pattern("$T(WaveActiveBitXor($W($0)))"),
        SubgroupAnd if is_signed => Pattern("asint(WaveActiveBitAnd(asuint($0)))"),
        SubgroupAnd => Intrinsic("WaveActiveBitAnd"),
        SubgroupOr if is_signed => Pattern("asint(WaveActiveBitOr(asuint($0)))"),
        SubgroupOr => Intrinsic("WaveActiveBitOr"),
        SubgroupXor if is_signed => Pattern("asint(WaveActiveBitXor(asuint($0)))"),
        SubgroupXor => Intrinsic("WaveActiveBitXor"),
        SubgroupAll => Intrinsic("WaveActiveAllTrue"),
        SubgroupAny => Intrinsic("WaveActiveAnyTrue"),
        SubgroupBallot => Intrinsic("WaveActiveBallot"),
        SubgroupElect => Intrinsic("WaveIsFirstLane"),
        SubgroupBroadcastFirst => Intrinsic("WaveReadLaneFirst"),
        SubgroupBroadcast | SubgroupShuffle => Pattern("WaveReadLaneAt($0, uint($1))"),
        SubgroupShuffleXor => Pattern("WaveReadLaneAt($0, WaveGetLaneIndex() ^ ($1))"),
        SubgroupShuffleUp => Pattern("WaveReadLaneAt($0, WaveGetLaneIndex() - ($1))"),
        SubgroupShuffleDown => Pattern("WaveReadLaneAt($0, WaveGetLaneIndex() + ($1))"),
        SubgroupExclusiveAdd => Intrinsic("WavePrefixSum"),
        SubgroupExclusiveMul => Intrinsic("WavePrefixProduct"),
        QuadBroadcast => Pattern("QuadReadLaneAt($0, uint($1))"),
        QuadSwapX => Intrinsic("QuadReadAcrossX"),
        QuadSwapY => Intrinsic("QuadReadAcrossY"),
        QuadSwapDiagonal => Intrinsic("QuadReadAcrossDiagonal"),
        _ => unreachable!("HLSL has no `{builtin}`"),
    }
}

fn bitcast_spelling(from: TypeId, to: TypeId) -> Spelling {
    use Scalar::{F16, F32, I32, U32};
    let scalars = from.scalar().zip(to.scalar()).expect("a bitcast is between numbers");
    match (scalars, from.width() == Some(4) || to.width() == Some(4)) {
        _ if from == to => Pattern("($0)"),
        ((source, target), _) if source.is_native() || target.is_native() => {
            native::bitcast_spelling(source, target, from.is_vector())
        }
        ((F16, F32), false) => Helper(&[TWO_HALVES, "return asfloat(bits.x | (bits.y << 16u));"]),
        ((F16, F32), true) => Helper(&[FOUR_HALVES, "return asfloat(bits.xz | (bits.yw << 16u));"]),
        ((F16, _), false) => Helper(&[TWO_HALVES, "return $T(bits.x | (bits.y << 16u));"]),
        ((F16, _), true) => Helper(&[FOUR_HALVES, "return $T(bits.xz | (bits.yw << 16u));"]),
        ((_, F16), false) => Helper(&["return asfloat16(uint16_t2(asuint(a) >> uint2(0u, 16u)));"]),
        ((_, F16), true) => {
            Helper(&["return asfloat16(uint16_t4(asuint(a).xxyy >> uint4(0u, 16u, 0u, 16u)));"])
        }
        ((_, I32), _) => Intrinsic("asint"),
        ((_, U32), _) => Intrinsic("asuint"),
        ((_, F32), _) => Intrinsic("asfloat"),
        ((_, other), _) => unreachable!("HLSL has no bitcast to `{other}`"),
    }
}

const TWO_HALVES: &str = "uint2 bits = asuint16(a);";
const FOUR_HALVES: &str = "uint4 bits = asuint16(a);";
