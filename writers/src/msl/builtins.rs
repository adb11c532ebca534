//! Builtin functions.

use smalt_transforms::sem::{Builtin, BuiltinTraits, ExprId, Exprs, Scalar, TypeId};

use super::dialect::Printer;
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
        // Metal's functions take no scalar beside vectors.
        let ends_in_scalar = || first.is_vector() && exprs.ty(args[2]).is_scalar();
        let spelling = match builtin {
            _ if builtin.is(BuiltinTraits::TEXTURE) => {
                return self.texture_builtin(exprs, builtin, args, result);
            }
            _ if builtin.is(BuiltinTraits::NATIVE) => {
                return self.native_builtin(exprs, builtin, args, result);
            }
            Builtin::AtomicMin if result.scalar() == Some(Scalar::U64) => {
                Pattern("atomic_min_explicit(&$0, $1, memory_order_relaxed)")
            }
            Builtin::AtomicMax if result.scalar() == Some(Scalar::U64) => {
                Pattern("atomic_max_explicit(&$0, $1, memory_order_relaxed)")
            }
            _ if builtin.is(BuiltinTraits::SUBGROUP) => subgroup_spelling(builtin),
            _ if builtin.is(BuiltinTraits::ATOMIC) => atomic_spelling(builtin),
            Builtin::Select if ends_in_scalar() => Pattern("select($0, $1, $B($2))"),
            Builtin::Mix if ends_in_scalar() => Pattern("mix($0, $1, $T($2))"),
            Builtin::Bitcast | Builtin::All | Builtin::Any if first == result => Pattern("($0)"),
            _ => spelling(builtin, first.scalar()),
        };
        self.spell(exprs, (builtin.name(), spelling), args, result);
    }
}

fn spelling(builtin: Builtin, scalar: Option<Scalar>) -> Spelling {
    use Builtin::*;
    match builtin {
        Bitcast => Pattern("as_type<$T>($0)"),
        Round => Intrinsic("rint"),
        InverseSqrt => Intrinsic("rsqrt"),
        FaceForward => Intrinsic("faceforward"),
        // With fast maths, the plain one gives NaN for a large argument.
        Tanh if scalar == Some(Scalar::F32) => Intrinsic("precise::tanh"),
        Tanh => Pattern("$T(precise::tanh($F($0)))"),
        QuantizeToF16 => Pattern("$T($H($0))"),
        Frexp => Helper(&[
            "$I exponent;",
            "$A fraction = frexp(a, exponent);",
            "return {fraction, exponent};",
        ]),
        Modf => {
            Helper(&["$A whole;", "$A fraction = modf(a, whole);", "return {fraction, whole};"])
        }
        CountOneBits => Intrinsic("popcount"),
        ReverseBits => Intrinsic("reverse_bits"),
        ExtractBits => Intrinsic("extract_bits"),
        InsertBits => Intrinsic("insert_bits"),
        FirstLeadingBit if scalar == Some(Scalar::U32) => Pattern("(31u - clz($0))"),
        FirstTrailingBit => Helper(&["return select(ctz(a), ~$T(0), a == $T(0));"]),
        Pack4x8snorm => Intrinsic("pack_float_to_snorm4x8"),
        Pack4x8unorm => Intrinsic("pack_float_to_unorm4x8"),
        Pack2x16snorm => Intrinsic("pack_float_to_snorm2x16"),
        Pack2x16unorm => Intrinsic("pack_float_to_unorm2x16"),
        Pack2x16float => Pattern("as_type<uint>(half2($0))"),
        Unpack4x8snorm => Intrinsic("unpack_snorm4x8_to_float"),
        Unpack4x8unorm => Intrinsic("unpack_unorm4x8_to_float"),
        Unpack2x16snorm => Intrinsic("unpack_snorm2x16_to_float"),
        Unpack2x16unorm => Intrinsic("unpack_unorm2x16_to_float"),
        Unpack2x16float => Pattern("float2(as_type<half2>($0))"),
        // Metal has one kind of derivative.
        Dpdx | DpdxCoarse | DpdxFine => Intrinsic("dfdx"),
        Dpdy | DpdyCoarse | DpdyFine => Intrinsic("dfdy"),
        Fwidth | FwidthCoarse | FwidthFine => Intrinsic("fwidth"),
        WorkgroupBarrier => Pattern("threadgroup_barrier(mem_flags::mem_threadgroup)"),
        StorageBarrier => Pattern("threadgroup_barrier(mem_flags::mem_device)"),
        TextureBarrier => Pattern("threadgroup_barrier(mem_flags::mem_texture)"),
        Abs | Acos | Acosh | All | Any | Asin | Asinh | Atan | Atan2 | Atanh | Ceil | Clamp
        | Cos | Cosh | Cross | Determinant | Distance | Dot | Exp | Exp2 | Floor | Fma | Fract
        | Ldexp | Length | Log | Log2 | Max | Min | Mix | Normalize | Pow | Reflect | Refract
        | Saturate | Select | Sign | Sin | Sinh | Smoothstep | Sqrt | Step | Tan | Transpose
        | Trunc => Intrinsic(builtin.name()),
        _ => unreachable!("MSL has no `{builtin}`"),
    }
}

fn atomic_spelling(builtin: Builtin) -> Spelling {
    use Builtin::*;
    Pattern(match builtin {
        AtomicLoad => "atomic_load_explicit(&$0, memory_order_relaxed)",
        AtomicStore => "atomic_store_explicit(&$0, $1, memory_order_relaxed)",
        AtomicAdd => "atomic_fetch_add_explicit(&$0, $1, memory_order_relaxed)",
        AtomicSub => "atomic_fetch_sub_explicit(&$0, $1, memory_order_relaxed)",
        AtomicMax => "atomic_fetch_max_explicit(&$0, $1, memory_order_relaxed)",
        AtomicMin => "atomic_fetch_min_explicit(&$0, $1, memory_order_relaxed)",
        AtomicAnd => "atomic_fetch_and_explicit(&$0, $1, memory_order_relaxed)",
        AtomicOr => "atomic_fetch_or_explicit(&$0, $1, memory_order_relaxed)",
        AtomicXor => "atomic_fetch_xor_explicit(&$0, $1, memory_order_relaxed)",
        AtomicExchange => "atomic_exchange_explicit(&$0, $1, memory_order_relaxed)",
        // Whether or not the exchange happens, `b` ends up as the old value.
        AtomicCompareExchangeWeak => {
            return Helper(&[
                "bool exchanged = atomic_compare_exchange_weak_explicit(",
                "    &a, &b, c, memory_order_relaxed, memory_order_relaxed);",
                "return {b, exchanged};",
            ]);
        }
        _ => unreachable!("MSL has no `{builtin}`"),
    })
}

fn subgroup_spelling(builtin: Builtin) -> Spelling {
    use Builtin::*;
    match builtin {
        SubgroupAdd => Intrinsic("simd_sum"),
        SubgroupMul => Intrinsic("simd_product"),
        SubgroupMax => Intrinsic("simd_max"),
        SubgroupMin => Intrinsic("simd_min"),
        SubgroupAnd => Intrinsic("simd_and"),
        SubgroupOr => Intrinsic("simd_or"),
        SubgroupXor => Intrinsic("simd_xor"),
        SubgroupAll => Intrinsic("simd_all"),
        SubgroupAny => Intrinsic("simd_any"),
        // A vote has 64 bits, and no SIMD-group is larger.
        SubgroupBallot => {
            Pattern("uint4(as_type<uint2>(simd_vote::vote_t(simd_ballot($0))), 0u, 0u)")
        }
        SubgroupElect => Intrinsic("simd_is_first"),
        SubgroupBroadcastFirst => Intrinsic("simd_broadcast_first"),
        SubgroupBroadcast => Pattern("simd_broadcast($0, ushort($1))"),
        SubgroupShuffle => Pattern("simd_shuffle($0, ushort($1))"),
        SubgroupShuffleXor => Pattern("simd_shuffle_xor($0, ushort($1))"),
        SubgroupShuffleUp => Pattern("simd_shuffle_up($0, ushort($1))"),
        SubgroupShuffleDown => Pattern("simd_shuffle_down($0, ushort($1))"),
        SubgroupExclusiveAdd => Intrinsic("simd_prefix_exclusive_sum"),
        SubgroupExclusiveMul => Intrinsic("simd_prefix_exclusive_product"),
        SubgroupInclusiveAdd => Intrinsic("simd_prefix_inclusive_sum"),
        SubgroupInclusiveMul => Intrinsic("simd_prefix_inclusive_product"),
        QuadBroadcast => Pattern("quad_broadcast($0, ushort($1))"),
        QuadSwapX => Pattern("quad_shuffle_xor($0, 1)"),
        QuadSwapY => Pattern("quad_shuffle_xor($0, 2)"),
        QuadSwapDiagonal => Pattern("quad_shuffle_xor($0, 3)"),
        _ => unreachable!("MSL has no `{builtin}`"),
    }
}
