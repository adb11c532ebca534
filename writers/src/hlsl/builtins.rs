//! Builtin functions: an intrinsic, a pattern of them, or a helper function.
//!
//! In a pattern, `$0` to `$3` are the arguments. `$T` is the type of the result, and `$B` the
//! intrinsic that reinterprets bits as that type. `$A` is the type of the first argument, and `$F`,
//! `$I` and `$U` are its shape in `float`, `int` and `uint`; if it is a matrix, `$C` is a column.
//! A helper's parameters are `a` to `d`.

use std::borrow::Cow;

use smalt_transforms::sem::{Builtin, BuiltinTraits, ExprId, Exprs, Scalar, Symbol, TypeId};

use super::Version;
use super::printer::Printer;

#[derive(Clone, Copy)]
enum Spelling {
    /// An intrinsic with the same arguments.
    Intrinsic(&'static str),
    /// An expression that uses each argument once.
    Pattern(&'static str),
    /// The statements of a function.
    Helper(&'static [&'static str]),
}

use Spelling::{Helper, Intrinsic, Pattern};

fn spelling(builtin: Builtin, scalar: Option<Scalar>, version: Version) -> Spelling {
    use Builtin::*;
    match builtin {
        Select if version == Version::V2018 => Pattern("(($2) ? ($1) : ($0))"),
        Select => Pattern("select($2, $1, $0)"),
        Abs if scalar == Some(Scalar::U32) => Pattern("($0)"),
        Sign => Pattern("$T(sign($0))"),
        Fract => Intrinsic("frac"),
        InverseSqrt => Intrinsic("rsqrt"),
        Fma => Intrinsic("mad"),
        Mix => Intrinsic("lerp"),
        FaceForward => Intrinsic("faceforward"),
        QuantizeToF16 => Pattern("f16tof32(f32tof16($0))"),
        Acosh => Helper(&["return $T(log($F(a) + sqrt($F(a) * $F(a) - 1.0f)));"]),
        Asinh => Helper(&["return $T(sign(a) * log(abs($F(a)) + sqrt($F(a) * $F(a) + 1.0f)));"]),
        Atanh => Helper(&["return $T(0.5f * log((1.0f + $F(a)) / (1.0f - $F(a))));"]),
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

        Dpdx => Intrinsic("ddx"),
        DpdxCoarse => Intrinsic("ddx_coarse"),
        DpdxFine => Intrinsic("ddx_fine"),
        Dpdy => Intrinsic("ddy"),
        DpdyCoarse => Intrinsic("ddy_coarse"),
        DpdyFine => Intrinsic("ddy_fine"),
        FwidthCoarse => Helper(&["return abs(ddx_coarse(a)) + abs(ddy_coarse(a));"]),
        FwidthFine => Helper(&["return abs(ddx_fine(a)) + abs(ddy_fine(a));"]),

        WorkgroupBarrier => Intrinsic("GroupMemoryBarrierWithGroupSync"),
        StorageBarrier | TextureBarrier => Intrinsic("DeviceMemoryBarrierWithGroupSync"),

        _ if builtin.is(BuiltinTraits::SUBGROUP) => subgroup_spelling(builtin, scalar),
        _ => bits_spelling(builtin, scalar).unwrap_or(Intrinsic(builtin.name())),
    }
}

fn bits_spelling(builtin: Builtin, scalar: Option<Scalar>) -> Option<Spelling> {
    use Builtin::*;
    let is_signed = scalar == Some(Scalar::I32);
    Some(match builtin {
        CountOneBits if is_signed => Pattern("asint(countbits(asuint($0)))"),
        CountOneBits => Intrinsic("countbits"),
        ReverseBits if is_signed => Pattern("asint(reversebits(asuint($0)))"),
        ReverseBits => Intrinsic("reversebits"),
        FirstTrailingBit if is_signed => Pattern("asint(firstbitlow(asuint($0)))"),
        FirstTrailingBit => Intrinsic("firstbitlow"),
        FirstLeadingBit if is_signed => {
            Helper(&["return asint(firstbithigh(asuint(a ^ (a >> 31u))));"])
        }
        FirstLeadingBit => Intrinsic("firstbithigh"),
        // A transform has brought the offset and the count into range.
        ExtractBits => Helper(&[
            "$T raised = $T($U(a) << (32u - b - c));",
            "return c == 0u ? ($T)0 : raised >> (32u - c);",
        ]),
        InsertBits => Helper(&[
            "uint mask = d == 0u ? 0u : (0xffffffffu >> (32u - d)) << c;",
            "return $T((($U(b) << c) & mask) | ($U(a) & ~mask));",
        ]),
        Pack4x8snorm => Helper(&[
            "uint4 bytes = asuint(int4(floor(0.5f + 127.0f * clamp(a, -1.0f, 1.0f)))) & 0xffu;",
            "return bytes.x | (bytes.y << 8u) | (bytes.z << 16u) | (bytes.w << 24u);",
        ]),
        Pack4x8unorm => Helper(&[
            "uint4 bytes = uint4(0.5f + 255.0f * saturate(a));",
            "return bytes.x | (bytes.y << 8u) | (bytes.z << 16u) | (bytes.w << 24u);",
        ]),
        Pack2x16snorm => Helper(&[
            "uint2 halves = asuint(int2(floor(0.5f + 32767.0f * clamp(a, -1.0f, 1.0f))));",
            "return (halves.x & 0xffffu) | (halves.y << 16u);",
        ]),
        Pack2x16unorm => Helper(&[
            "uint2 halves = uint2(0.5f + 65535.0f * saturate(a));",
            "return halves.x | (halves.y << 16u);",
        ]),
        Pack2x16float => Helper(&["return f32tof16(a.x) | (f32tof16(a.y) << 16u);"]),
        Unpack4x8snorm => Helper(&[
            "int4 bytes = asint(a << uint4(24u, 16u, 8u, 0u)) >> 24u;",
            "return max(float4(bytes) / 127.0f, -1.0f);",
        ]),
        Unpack4x8unorm => {
            Helper(&["return float4((a >> uint4(0u, 8u, 16u, 24u)) & 0xffu) / 255.0f;"])
        }
        Unpack2x16snorm => Helper(&[
            "int2 halves = asint(uint2(a << 16u, a)) >> 16u;",
            "return max(float2(halves) / 32767.0f, -1.0f);",
        ]),
        Unpack2x16unorm => Helper(&["return float2(uint2(a & 0xffffu, a >> 16u)) / 65535.0f;"]),
        Unpack2x16float => Helper(&["return f16tof32(uint2(a & 0xffffu, a >> 16u));"]),
        _ => return None,
    })
}

fn subgroup_spelling(builtin: Builtin, scalar: Option<Scalar>) -> Spelling {
    use Builtin::*;
    let is_signed = scalar == Some(Scalar::I32);
    match builtin {
        SubgroupAdd => Intrinsic("WaveActiveSum"),
        SubgroupMul => Intrinsic("WaveActiveProduct"),
        SubgroupMax => Intrinsic("WaveActiveMax"),
        SubgroupMin => Intrinsic("WaveActiveMin"),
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
        SubgroupInclusiveAdd if is_signed => Helper(&["return $T(WavePrefixSum($U(a)) + $U(a));"]),
        SubgroupInclusiveAdd => Helper(&["return WavePrefixSum(a) + a;"]),
        SubgroupInclusiveMul if is_signed => {
            Helper(&["return $T(WavePrefixProduct($U(a)) * $U(a));"])
        }
        SubgroupInclusiveMul => Helper(&["return WavePrefixProduct(a) * a;"]),
        QuadBroadcast => Pattern("QuadReadLaneAt($0, uint($1))"),
        QuadSwapX => Intrinsic("QuadReadAcrossX"),
        QuadSwapY => Intrinsic("QuadReadAcrossY"),
        QuadSwapDiagonal => Intrinsic("QuadReadAcrossDiagonal"),
        _ => unreachable!("`{builtin}` is not a subgroup function"),
    }
}

fn bitcast_spelling(from: TypeId, to: TypeId) -> Spelling {
    match (from.scalar(), from.width(), to.scalar()) {
        _ if from == to => Pattern("($0)"),
        (Some(Scalar::F16), Some(2), _) => {
            Helper(&["uint2 bits = asuint16(a);", "return $B(bits.x | (bits.y << 16u));"])
        }
        (Some(Scalar::F16), ..) => {
            Helper(&["uint4 bits = asuint16(a);", "return $B(bits.xz | (bits.yw << 16u));"])
        }
        (_, Some(1), Some(Scalar::F16)) => {
            Helper(&["return asfloat16(uint16_t2(asuint(a) >> uint2(0u, 16u)));"])
        }
        (.., Some(Scalar::F16)) => {
            Helper(&["return asfloat16(uint16_t4(asuint(a).xxyy >> uint4(0u, 16u, 0u, 16u)));"])
        }
        _ => Intrinsic(reinterpreter(to)),
    }
}

/// The intrinsic that reads 32-bit components as those of `ty`.
fn reinterpreter(ty: TypeId) -> &'static str {
    match ty.scalar() {
        Some(Scalar::I32) => "asint",
        Some(Scalar::U32) => "asuint",
        _ => "asfloat",
    }
}

impl Printer<'_> {
    #[inline(never)]
    pub fn builtin(&mut self, exprs: &Exprs, builtin: Builtin, args: &[ExprId], result: TypeId) {
        let first = args.first().map_or(TypeId::VOID, |&first| exprs.ty(first));
        let spelling = match builtin {
            Builtin::ArrayLength => return self.array_length(exprs, args[0]),
            _ if builtin.is(BuiltinTraits::TEXTURE) => {
                return self.texture_builtin(exprs, builtin, args, result);
            }
            Builtin::Bitcast => bitcast_spelling(first, result),
            _ => spelling(builtin, first.scalar(), self.options.version),
        };
        match spelling {
            Intrinsic(name) => self.out.push(name),
            Pattern(pattern) => {
                let argument = |this: &mut Self, index: usize| this.typed(exprs, args[index]);
                return self.expand(pattern, (first, result), argument);
            }
            Helper(body) => {
                let params = args.iter().map(|&arg| exprs.ty(arg));
                self.pattern_helper((builtin.name(), first, result), params, body);
            }
        }
        self.typed_arguments(exprs, args);
    }

    /// `left % right` on signed integers or floats. A scalar operand widens in the call.
    pub fn remainder(&mut self, exprs: &Exprs, operands: [ExprId; 2], ty: TypeId) {
        let body: &[_] = match ty.is_float() {
            true => &["return a - trunc(a / b) * b;"],
            false => &["return a - (a / b) * b;"],
        };
        self.pattern_helper(("remainder", ty, ty), [ty, ty].into_iter(), body);
        self.typed_arguments(exprs, &operands);
    }

    /// Writes the name of a function that converts. Given casts alone, DXC's SPIR-V back end cuts
    /// the integer to 16 bits first.
    pub fn integer_to_f16(&mut self, from: TypeId, to: TypeId) {
        let body = &["$F wide = $F(a);", "return $T(wide);"];
        self.pattern_helper(("to_f16", from, to), [from].into_iter(), body);
    }

    /// Writes the name of a helper whose statements are patterns.
    #[inline(never)]
    fn pattern_helper(
        &mut self,
        key: (&'static str, TypeId, TypeId),
        params: impl Iterator<Item = TypeId>,
        body: &'static [&'static str],
    ) {
        let name = self.helper(key, |this| {
            for (position, (ty, name)) in params.zip([" a", " b", " c", " d"]).enumerate() {
                this.out.separate(position);
                this.ty(ty);
                this.out.push(name);
            }
            body.iter().map(|&line| line.into()).collect()
        });
        self.name(Some(name));
    }

    /// The name of the helper for `key`, which is declared on first use: `describe` then writes its
    /// parameters, and returns the patterns of its statements.
    pub fn helper(
        &mut self,
        key: (&'static str, TypeId, TypeId),
        describe: impl FnOnce(&mut Self) -> Vec<Cow<'static, str>>,
    ) -> Symbol {
        if let Some(&name) = self.helper_names.get(&key) {
            return name;
        }
        let (purpose, first, result) = key;
        let hint = self.namer.hint(&["wgsl_", purpose].concat());
        let name = self.namer.global(hint);
        self.helper_names.insert(key, name);
        self.declare(|this| {
            this.declarator(result, name);
            this.out.push("(");
            let body = describe(this);
            this.out.push(") ");
            this.out.open();
            for statement in body {
                this.out.line();
                this.expand(&statement, (first, result), |_, _| {});
            }
            this.out.close();
        });
        name
    }

    fn expand(
        &mut self,
        pattern: &str,
        (first, result): (TypeId, TypeId),
        mut argument: impl FnMut(&mut Self, usize),
    ) {
        // On text this short, a set of one is quicker than the search for a lone character.
        let mut pieces = pattern.split(['$']);
        self.out.push(pieces.next().unwrap_or_default());
        for piece in pieces {
            match piece.as_bytes()[0] {
                b'T' => self.ty(result),
                b'A' => self.ty(first),
                b'C' => self.ty(self.module.types.indexed(first).expect("it is a matrix").0),
                b'F' => self.ty(first.with_scalar(Scalar::F32)),
                b'I' => self.ty(first.with_scalar(Scalar::I32)),
                b'U' => self.ty(first.with_scalar(Scalar::U32)),
                b'B' => self.out.push(reinterpreter(result)),
                digit => argument(self, usize::from(digit - b'0')),
            }
            self.out.push(&piece[1..]);
        }
    }
}
