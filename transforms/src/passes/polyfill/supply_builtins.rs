use bitflags::bitflags;

use crate::kit::{Operation, Polyfills};
use crate::sem::{BinaryOp, Builtin, Function, Module, Scalar, TypeId, Uses};
use crate::{Contract, Result, Transform};

/// Writes out, in WGSL, the builtin functions and operators that a target does not have.
///
/// ```wgsl
/// let part = fract(x);
/// // becomes
/// fn fractional(a: f32) -> f32 { return a - floor(a); }
/// let part = fractional(x);
/// ```
///
/// It must follow [`PolyfillBuiltins`](crate::PolyfillBuiltins), which brings the arguments of bit
/// fields into range.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SupplyBuiltins {
    /// What to write out.
    pub missing: Missing,
}

bitflags! {
    /// The builtin functions and operators that a target lacks, or gets wrong.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Missing: u32 {
        /// `acosh`, `asinh` and `atanh`.
        const INVERSE_HYPERBOLICS = 1 << 0;
        /// `fract`. DXC folds `frac` of a negative constant to the fraction of its magnitude.
        const FRACT = 1 << 1;
        /// `trunc`. FXC's fails on large values (crbug.com/tint/1883).
        const TRUNC = 1 << 2;
        /// `fma`.
        const FMA = 1 << 3;
        /// `degrees` and `radians`.
        const ANGLES = 1 << 4;
        /// `length` and `distance` of scalars.
        const SCALAR_GEOMETRY = 1 << 5;
        /// `dot` of integers.
        const INTEGER_DOT = 1 << 6;
        /// `sign` of integers.
        const INTEGER_SIGN = 1 << 7;
        /// `abs` of the least signed integer, which must wrap (crbug.com/426999765).
        const SIGNED_ABS = 1 << 8;
        /// `extractBits` and `insertBits`.
        const BIT_FIELDS = 1 << 9;
        /// `countOneBits`, `reverseBits`, `firstLeadingBit` and `firstTrailingBit`.
        const BIT_SCANS = 1 << 10;
        /// `firstLeadingBit` of signed integers.
        const SIGNED_LEADING_BIT = 1 << 11;
        /// `pack4x8snorm`, `pack4x8unorm` and their inverses.
        const NORM_4X8 = 1 << 12;
        /// `pack2x16snorm`, `pack2x16unorm` and their inverses.
        const NORM_2X16 = 1 << 13;
        /// `fwidthCoarse` and `fwidthFine`.
        const EXACT_FWIDTH = 1 << 14;
        /// `subgroupInclusiveAdd` and `subgroupInclusiveMul`.
        const INCLUSIVE_SCANS = 1 << 15;
        /// `%` of negative integers.
        const SIGNED_REMAINDER = 1 << 16;
        /// `%` of floats.
        const FLOAT_REMAINDER = 1 << 17;
        /// `frexp` and `ldexp` of `f32`.
        const EXPONENTS = 1 << 18;
        /// `pack2x16float` and its inverse.
        const FLOAT_2X16 = 1 << 19;
        /// `quantizeToF16`.
        const QUANTIZE = 1 << 20;
    }
}

impl Transform for SupplyBuiltins {
    type Output = ();

    fn name(&self) -> &'static str {
        "supply_builtins"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let remainders = Missing::SIGNED_REMAINDER | Missing::FLOAT_REMAINDER;
        let mut uses = Uses::BUILTIN;
        uses.set(Uses::DIVISION, self.missing.intersects(remainders));
        let may_need = |function: &Function| {
            function.uses().intersects(uses - Uses::BUILTIN)
                || (CANDIDATES.iter()).any(|&(group, builtin)| {
                    self.missing.intersects(group) && function.may_call(builtin)
                })
        };
        let text = |operation, ty| {
            let (group, text) = match operation {
                Operation::Builtin(builtin) => polyfill(builtin, ty)?,
                Operation::Binary(BinaryOp::Remainder) => remainder(ty)?,
                _ => return None,
            };
            self.missing.intersects(group).then_some(text)
        };
        Polyfills { may_need: &may_need, uses: Some(uses), text: &text, known: &[] }
            .apply(module, true)
    }
}

const LEADING_BIT: Missing = Missing::BIT_SCANS.union(Missing::SIGNED_LEADING_BIT);

/// Each function that has a polyfill, with the groups that it may be in.
const CANDIDATES: &[(Missing, Builtin)] = &[
    (Missing::INVERSE_HYPERBOLICS, Builtin::Acosh),
    (Missing::INVERSE_HYPERBOLICS, Builtin::Asinh),
    (Missing::INVERSE_HYPERBOLICS, Builtin::Atanh),
    (Missing::FRACT, Builtin::Fract),
    (Missing::TRUNC, Builtin::Trunc),
    (Missing::FMA, Builtin::Fma),
    (Missing::ANGLES, Builtin::Degrees),
    (Missing::ANGLES, Builtin::Radians),
    (Missing::SCALAR_GEOMETRY, Builtin::Length),
    (Missing::SCALAR_GEOMETRY, Builtin::Distance),
    (Missing::INTEGER_DOT, Builtin::Dot),
    (Missing::INTEGER_SIGN, Builtin::Sign),
    (Missing::SIGNED_ABS, Builtin::Abs),
    (Missing::BIT_FIELDS, Builtin::ExtractBits),
    (Missing::BIT_FIELDS, Builtin::InsertBits),
    (Missing::BIT_SCANS, Builtin::CountOneBits),
    (Missing::BIT_SCANS, Builtin::ReverseBits),
    (Missing::BIT_SCANS, Builtin::FirstTrailingBit),
    (LEADING_BIT, Builtin::FirstLeadingBit),
    (Missing::NORM_4X8, Builtin::Pack4x8snorm),
    (Missing::NORM_4X8, Builtin::Pack4x8unorm),
    (Missing::NORM_4X8, Builtin::Unpack4x8snorm),
    (Missing::NORM_4X8, Builtin::Unpack4x8unorm),
    (Missing::NORM_2X16, Builtin::Pack2x16snorm),
    (Missing::NORM_2X16, Builtin::Pack2x16unorm),
    (Missing::NORM_2X16, Builtin::Unpack2x16snorm),
    (Missing::NORM_2X16, Builtin::Unpack2x16unorm),
    (Missing::FLOAT_2X16, Builtin::Pack2x16float),
    (Missing::FLOAT_2X16, Builtin::Unpack2x16float),
    (Missing::QUANTIZE, Builtin::QuantizeToF16),
    (Missing::EXPONENTS, Builtin::Frexp),
    (Missing::EXPONENTS, Builtin::Ldexp),
    (Missing::EXACT_FWIDTH, Builtin::FwidthCoarse),
    (Missing::EXACT_FWIDTH, Builtin::FwidthFine),
    (Missing::INCLUSIVE_SCANS, Builtin::SubgroupInclusiveAdd),
    (Missing::INCLUSIVE_SCANS, Builtin::SubgroupInclusiveMul),
];

fn remainder(ty: TypeId) -> Option<(Missing, &'static str)> {
    if ty.is_float() {
        let text = "fn remainder(a: T, b: B) -> R { return a - trunc(a / b) * b; }";
        return Some((Missing::FLOAT_REMAINDER, text));
    }
    let text = "fn remainder(a: T, b: B) -> R { return a - a / b * b; }";
    ty.scalar()?.is_signed().then_some((Missing::SIGNED_REMAINDER, text))
}

/// The WGSL for a call whose first argument has the type `ty`, and the groups that call for it.
fn polyfill(builtin: Builtin, ty: TypeId) -> Option<(Missing, &'static str)> {
    let text = (arithmetic(builtin, ty).or_else(|| bits(builtin, ty)))
        .or_else(|| packing(builtin))
        .or_else(|| float_formats(builtin, ty))?;
    let &(group, _) = CANDIDATES.iter().find(|&&(_, candidate)| candidate == builtin)?;
    let is_unsigned_scan = builtin == Builtin::FirstLeadingBit && !ty.scalar()?.is_signed();
    Some((if is_unsigned_scan { Missing::BIT_SCANS } else { group }, text))
}

fn arithmetic(builtin: Builtin, ty: TypeId) -> Option<&'static str> {
    use Builtin::*;
    Some(match builtin {
        // The squares would overflow an `f16`.
        Acosh => "fn arc_cosh(a: T) -> T { let x = F(a); return T(log(x + sqrt(x * x - 1))); }",
        Asinh => {
            "fn arc_sinh(a: T) -> T {
                let x = F(a);
                return T(sign(x) * log(abs(x) + sqrt(x * x + 1)));
            }"
        }
        Atanh => "fn arc_tanh(a: T) -> T { let x = F(a); return T(0.5 * log((1 + x) / (1 - x))); }",
        Fract => "fn fractional(a: T) -> T { return a - floor(a); }",
        Trunc => "fn truncate(a: T) -> T { return select(floor(a), ceil(a), a < T()); }",
        Fma => "fn multiply_add(a: T, b: T, c: T) -> T { return a * b + c; }",
        Degrees => "fn to_degrees(a: T) -> T { return a * 57.295779513082322865; }",
        Radians => "fn to_radians(a: T) -> T { return a * 0.017453292519943295474; }",
        Length if ty.is_scalar() => "fn magnitude(a: T) -> T { return abs(a); }",
        Distance if ty.is_scalar() => "fn gap(a: T, b: T) -> T { return abs(a - b); }",
        Dot if ty.is_integer() => match ty.width()? {
            2 => "fn integer_dot(a: T, b: T) -> R { let p = a * b; return p.x + p.y; }",
            3 => "fn integer_dot(a: T, b: T) -> R { let p = a * b; return p.x + p.y + p.z; }",
            _ => "fn integer_dot(a: T, b: T) -> R { let p = a * b; return p.x + p.y + p.z + p.w; }",
        },
        Sign if ty.is_integer() => "fn integer_sign(a: T) -> T { return clamp(a, T(-1), T(1)); }",
        Abs if ty.is_integer() && ty.scalar()?.is_signed() => {
            "fn wrapping_abs(a: T) -> T { return max(a, T(W() - W(a))); }"
        }
        FwidthCoarse => {
            "fn coarse_width(a: T) -> T { return abs(dpdxCoarse(a)) + abs(dpdyCoarse(a)); }"
        }
        FwidthFine => "fn fine_width(a: T) -> T { return abs(dpdxFine(a)) + abs(dpdyFine(a)); }",
        SubgroupInclusiveAdd => "fn running_sum(a: T) -> T { return subgroupExclusiveAdd(a) + a; }",
        SubgroupInclusiveMul => {
            "fn running_product(a: T) -> T { return subgroupExclusiveMul(a) * a; }"
        }
        _ => return None,
    })
}

/// These run after shifts have been masked, so each keeps its own counts below 32.
fn bits(builtin: Builtin, ty: TypeId) -> Option<&'static str> {
    use Builtin::*;
    Some(match builtin {
        ExtractBits => {
            "fn extract_field(e: T, offset: u32, count: u32) -> T {
                let raised = T(U(e) << U((32 - offset - count) & 31));
                return select(raised >> U((32 - count) & 31), T(), count == 0);
            }"
        }
        InsertBits => {
            "fn insert_field(e: T, bits: T, offset: u32, count: u32) -> T {
                let ones = select(0xffffffffu >> ((32 - count) & 31), 0, count == 0);
                let mask = U(ones << (offset & 31));
                return T(((U(bits) << U(offset & 31)) & mask) | (U(e) & ~mask));
            }"
        }
        CountOneBits => {
            "fn count_ones(a: T) -> T {
                let pairs = U(a) - ((U(a) >> U(1)) & U(0x55555555));
                let nibbles = (pairs & U(0x33333333)) + ((pairs >> U(2)) & U(0x33333333));
                let bytes = (nibbles + (nibbles >> U(4))) & U(0x0f0f0f0f);
                return T((bytes * 0x01010101) >> U(24));
            }"
        }
        ReverseBits => {
            "fn reverse_bits(a: T) -> T {
                var x = U(a);
                x = ((x >> U(1)) & U(0x55555555)) | ((x & U(0x55555555)) << U(1));
                x = ((x >> U(2)) & U(0x33333333)) | ((x & U(0x33333333)) << U(2));
                x = ((x >> U(4)) & U(0x0f0f0f0f)) | ((x & U(0x0f0f0f0f)) << U(4));
                x = ((x >> U(8)) & U(0x00ff00ff)) | ((x & U(0x00ff00ff)) << U(8));
                return T((x >> U(16)) | (x << U(16)));
            }"
        }
        FirstLeadingBit if ty.scalar()?.is_signed() => {
            "fn first_unlike_sign(a: T) -> T { return T(firstLeadingBit(U(a ^ (a >> U(31))))); }"
        }
        FirstLeadingBit => {
            "fn highest_one(a: T) -> T {
                var x = a | (a >> U(1));
                x |= x >> U(2);
                x |= x >> U(4);
                x |= x >> U(8);
                return countOneBits(x | (x >> U(16))) - 1;
            }"
        }
        FirstTrailingBit => {
            "fn lowest_one(a: T) -> T {
                let below = ~U(a) & (U(a) - 1);
                return T(select(countOneBits(below), U(0xffffffff), a == T()));
            }"
        }
        _ => return None,
    })
}

/// The functions that take a float's bits apart, or put them together.
fn float_formats(builtin: Builtin, ty: TypeId) -> Option<&'static str> {
    use Builtin::*;
    let is_f32 = ty.scalar() == Some(Scalar::F32);
    Some(match builtin {
        Frexp if is_f32 => {
            "fn split_float(a: T) -> R {
                let bits = bitcast<U>(a);
                let biased = I((bits >> U(23)) & U(0xff));
                let fraction = bitcast<T>((bits & U(0x807fffff)) | U(0x3f000000));
                let is_zero = biased == I();
                return R(select(fraction, T(), is_zero), select(biased - 126, I(), is_zero));
            }"
        }
        // The whole power of two may be out of range where the result is not.
        Ldexp if is_f32 => {
            "fn scale_float(a: T, b: I) -> T {
                let exponent = clamp(b, I(-252), I(254));
                let first = exponent >> U(1);
                let scaled = a * bitcast<T>((first + 127) << U(23));
                return scaled * bitcast<T>((exponent - first + 127) << U(23));
            }"
        }
        Pack2x16float => {
            "fn pack_halves(a: vec2f) -> u32 {
                let bits = bitcast<U>(a);
                let size = bits & U(0x7fffffff);
                let to_even = 0xfff + ((size >> U(13)) & U(1));
                let normal = min((size - 0x38000000 + to_even) >> U(13), U(0x7c00));
                let subnormal = U(round(min(abs(a), T(1)) * 0x1p24));
                let number = select(normal, subnormal, size < U(0x38800000));
                let halves = select(number, U(0x7e00), size > U(0x7f800000)) | ((bits ^ size) >> U(16));
                return halves.x | (halves.y << 16);
            }"
        }
        Unpack2x16float => {
            "fn unpack_halves(a: u32) -> vec2f {
                let halves = vec2(a & 0xffff, a >> 16);
                let size = halves & vec2(0x7fff);
                let bias = select(vec2u(0x38000000), vec2u(0x70000000), size >= vec2(0x7c00));
                let subnormal = bitcast<vec2u>(vec2f(size) * 0x1p-24);
                let bits = select((size << vec2(13)) + bias, subnormal, size < vec2(0x400));
                return bitcast<vec2f>(bits | ((halves ^ size) << vec2(16)));
            }"
        }
        QuantizeToF16 => match ty.width()? {
            1 => "fn quantize(a: T) -> T { return quantizeToF16(vec2(a)).x; }",
            2 => "fn quantize(a: T) -> T { return unpack2x16float(pack2x16float(a)); }",
            3 => "fn quantize(a: T) -> T { return T(quantizeToF16(a.xy), quantizeToF16(a.zz).x); }",
            _ => "fn quantize(a: T) -> T { return T(quantizeToF16(a.xy), quantizeToF16(a.zw)); }",
        },
        _ => return None,
    })
}

fn packing(builtin: Builtin) -> Option<&'static str> {
    use Builtin::*;
    Some(match builtin {
        Pack4x8snorm => {
            "fn pack_snorm8(a: vec4f) -> u32 {
                let scaled = vec4i(floor(0.5 + 127 * clamp(a, vec4(-1), vec4(1))));
                let bytes = (vec4u(scaled) & vec4(0xff)) << vec4(0u, 8, 16, 24);
                return bytes.x | bytes.y | bytes.z | bytes.w;
            }"
        }
        Pack4x8unorm => {
            "fn pack_unorm8(a: vec4f) -> u32 {
                let bytes = vec4u(0.5 + 255 * saturate(a)) << vec4(0u, 8, 16, 24);
                return bytes.x | bytes.y | bytes.z | bytes.w;
            }"
        }
        Pack2x16snorm => {
            "fn pack_snorm16(a: vec2f) -> u32 {
                let halves = vec2u(vec2i(floor(0.5 + 32767 * clamp(a, vec2(-1), vec2(1)))));
                return (halves.x & 0xffff) | (halves.y << 16);
            }"
        }
        Pack2x16unorm => {
            "fn pack_unorm16(a: vec2f) -> u32 {
                let halves = vec2u(0.5 + 65535 * saturate(a));
                return halves.x | (halves.y << 16);
            }"
        }
        Unpack4x8snorm => {
            "fn unpack_snorm8(a: u32) -> vec4f {
                let bytes = vec4i(vec4(a) << vec4(24u, 16, 8, 0)) >> vec4(24u);
                return max(vec4f(bytes) / 127, vec4(-1));
            }"
        }
        Unpack4x8unorm => {
            "fn unpack_unorm8(a: u32) -> vec4f {
                return vec4f((vec4(a) >> vec4(0u, 8, 16, 24)) & vec4(0xff)) / 255;
            }"
        }
        Unpack2x16snorm => {
            "fn unpack_snorm16(a: u32) -> vec2f {
                let halves = vec2i(vec2(a << 16, a)) >> vec2(16u);
                return max(vec2f(halves) / 32767, vec2(-1));
            }"
        }
        Unpack2x16unorm => {
            "fn unpack_unorm16(a: u32) -> vec2f { return vec2f(vec2(a & 0xffff, a >> 16)) / 65535; }"
        }
        _ => return None,
    })
}
