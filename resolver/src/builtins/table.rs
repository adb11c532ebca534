//! Every builtin function: its name, its traits and its overloads.

use super::BuiltinTraits;
use super::pattern::Class::{self, *};
use super::pattern::Overload;
use super::pattern::Pattern::{self, *};
use crate::keywords::keywords;
use crate::sem::Dimension::{self, *};
use crate::sem::Scalar::{self, AbstractFloat, AbstractInt, F16, F64, I16, I64, U16, U64};
use crate::sem::TypeId;

// What `T` may be, in the order of the specification's conversion ranks.
const NONE: &[Scalar] = &[];
const BOOLEAN: &[Scalar] = &[Scalar::Bool];
const INTEGER: &[Scalar] = &[Scalar::I32, Scalar::U32, I64, U64, I16, U16];
const ATOMIC_INTEGER: &[Scalar] = &[Scalar::I32, Scalar::U32, I64, U64];
const ATOMIC_NUMBER: &[Scalar] = &[Scalar::I32, Scalar::U32, I64, U64, Scalar::F32];
const FLOAT32: &[Scalar] = &[Scalar::F32];
/// No API has the transcendental functions for `f64`.
const NARROW_FLOAT: &[Scalar] = &[AbstractFloat, Scalar::F32, F16];
const FLOAT: &[Scalar] = &[AbstractFloat, Scalar::F32, F16, F64];
const CONCRETE: &[Scalar] = &[Scalar::I32, Scalar::U32, Scalar::F32, F16, I64, U64, F64, I16, U16];
const SIGNED: &[Scalar] =
    &[AbstractInt, Scalar::I32, AbstractFloat, Scalar::F32, F16, I64, F64, I16];
const NUMBER: &[Scalar] = SCALAR.split_at(1).1;
#[rustfmt::skip]
const SCALAR: &[Scalar] = &[
    Scalar::Bool, AbstractInt, Scalar::I32, Scalar::U32, AbstractFloat, Scalar::F32, F16,
    I64, U64, F64, I16, U16,
];

const VOID: Pattern = Is(TypeId::VOID);
const BOOL: Pattern = Is(TypeId::BOOL);
const I32: Pattern = Is(TypeId::I32);
const U32: Pattern = Is(TypeId::U32);
const F32: Pattern = Is(TypeId::F32);
const VEC2F: Pattern = Is(TypeId::vector(2, Scalar::F32));
const VEC4F: Pattern = Is(TypeId::vector(4, Scalar::F32));
const VEC4I: Pattern = Is(TypeId::vector(4, Scalar::I32));
const VEC4U: Pattern = Is(TypeId::vector(4, Scalar::U32));

const QUERY: Pattern = Spelt("ptr<function, ray_query>");
const VERTEX_QUERY: Pattern = Spelt("ptr<function, ray_query<vertex_return>>");
const MAT: Pattern = Spelt("M");
const ELEMENT: Pattern = Spelt("ptr<storage | workgroup, E>");
const ELEMENTS: Pattern = Spelt("ptr<storage | workgroup, array<E>>");
const LEFT: Pattern = Spelt("subgroup_matrix_left<T, K, M>");
const RIGHT: Pattern = Spelt("subgroup_matrix_right<T, N, K>");
const SUM: Pattern = Spelt("subgroup_matrix_result<U, N, M>");

const ANY_CLASS: &[Class] = &[Sampled, Multisampled, Depth, DepthMultisampled, Storage, External];
const MIPMAPPED: &[Class] = &[Sampled, Depth];
const MULTISAMPLED: &[Class] = &[Multisampled, DepthMultisampled];
const LAYERED: &[Dimension] = &[D2Array, CubeArray];

/// Each row is `Variant = "name" [TRAITS] { SCALARS (parameters) -> result; ... }`. No two
/// overloads of a function may accept the same arguments, so the first match is the best.
macro_rules! builtins {
    ($(
        $variant:ident = $name:literal [$($trait:ident)*] {
            $($scalars:ident ($($param:ident: $pattern:expr),*) -> $result:expr;)+
        }
    )*) => {
        keywords! {
            /// A builtin function.
            #[non_exhaustive]
            pub enum Builtin {
                $($variant = $name,)*
            }
        }

        impl Builtin {
            /// Facts about it.
            #[inline]
            pub const fn traits(self) -> BuiltinTraits {
                match self {
                    $(Self::$variant => const {
                        BuiltinTraits::empty()$(.union(BuiltinTraits::$trait))*
                    },)*
                }
            }

            pub(crate) fn overloads(self) -> &'static [Overload] {
                match self {
                    $(Self::$variant => const {
                        &[$(Overload {
                            scalars: $scalars,
                            params: &[$((stringify!($param), $pattern)),*],
                            result: $result,
                        }),+]
                    },)*
                }
            }
        }
    };
}

builtins! {
    // Reinterpretation, logic and arrays
    Bitcast = "bitcast" [CONST TEMPLATED] { NUMBER (e: AnyT) -> Template; }
    All = "all" [CONST] { BOOLEAN (e: AnyT) -> BOOL; }
    Any = "any" [CONST] { BOOLEAN (e: AnyT) -> BOOL; }
    Select = "select" [CONST] {
        SCALAR (f: AnyT, t: AnyT, cond: BOOL) -> AnyT;
        SCALAR (f: VecT, t: VecT, cond: VecBool) -> VecT;
    }
    ArrayLength = "arrayLength" [] { NONE (p: ArrayPointer) -> U32; }

    // Numbers
    Abs = "abs" [CONST] { NUMBER (e: AnyT) -> AnyT; }
    Sign = "sign" [CONST] { SIGNED (e: AnyT) -> AnyT; }
    Min = "min" [CONST] { NUMBER (e1: AnyT, e2: AnyT) -> AnyT; }
    Max = "max" [CONST] { NUMBER (e1: AnyT, e2: AnyT) -> AnyT; }
    Clamp = "clamp" [CONST] { NUMBER (e: AnyT, low: AnyT, high: AnyT) -> AnyT; }
    Acos = "acos" [CONST] { NARROW_FLOAT (e: AnyT) -> AnyT; }
    Acosh = "acosh" [CONST] { NARROW_FLOAT (e: AnyT) -> AnyT; }
    Asin = "asin" [CONST] { NARROW_FLOAT (e: AnyT) -> AnyT; }
    Asinh = "asinh" [CONST] { NARROW_FLOAT (e: AnyT) -> AnyT; }
    Atan = "atan" [CONST] { NARROW_FLOAT (e: AnyT) -> AnyT; }
    Atanh = "atanh" [CONST] { NARROW_FLOAT (e: AnyT) -> AnyT; }
    Ceil = "ceil" [CONST] { FLOAT (e: AnyT) -> AnyT; }
    Cos = "cos" [CONST] { NARROW_FLOAT (e: AnyT) -> AnyT; }
    Cosh = "cosh" [CONST] { NARROW_FLOAT (e: AnyT) -> AnyT; }
    Degrees = "degrees" [CONST] { NARROW_FLOAT (e: AnyT) -> AnyT; }
    Exp = "exp" [CONST] { NARROW_FLOAT (e: AnyT) -> AnyT; }
    Exp2 = "exp2" [CONST] { NARROW_FLOAT (e: AnyT) -> AnyT; }
    Floor = "floor" [CONST] { FLOAT (e: AnyT) -> AnyT; }
    Fract = "fract" [CONST] { FLOAT (e: AnyT) -> AnyT; }
    InverseSqrt = "inverseSqrt" [CONST] { FLOAT (e: AnyT) -> AnyT; }
    Log = "log" [CONST] { NARROW_FLOAT (e: AnyT) -> AnyT; }
    Log2 = "log2" [CONST] { NARROW_FLOAT (e: AnyT) -> AnyT; }
    Radians = "radians" [CONST] { NARROW_FLOAT (e: AnyT) -> AnyT; }
    Round = "round" [CONST] { FLOAT (e: AnyT) -> AnyT; }
    Saturate = "saturate" [CONST] { FLOAT (e: AnyT) -> AnyT; }
    Sin = "sin" [CONST] { NARROW_FLOAT (e: AnyT) -> AnyT; }
    Sinh = "sinh" [CONST] { NARROW_FLOAT (e: AnyT) -> AnyT; }
    Sqrt = "sqrt" [CONST] { FLOAT (e: AnyT) -> AnyT; }
    Tan = "tan" [CONST] { NARROW_FLOAT (e: AnyT) -> AnyT; }
    Tanh = "tanh" [CONST] { NARROW_FLOAT (e: AnyT) -> AnyT; }
    Trunc = "trunc" [CONST] { FLOAT (e: AnyT) -> AnyT; }
    Atan2 = "atan2" [CONST] { NARROW_FLOAT (y: AnyT, x: AnyT) -> AnyT; }
    Pow = "pow" [CONST] { NARROW_FLOAT (e1: AnyT, e2: AnyT) -> AnyT; }
    Step = "step" [CONST] { FLOAT (edge: AnyT, x: AnyT) -> AnyT; }
    Smoothstep = "smoothstep" [CONST] { FLOAT (edge0: AnyT, edge1: AnyT, x: AnyT) -> AnyT; }
    Fma = "fma" [CONST] { FLOAT (e1: AnyT, e2: AnyT, e3: AnyT) -> AnyT; }
    Mix = "mix" [CONST] {
        FLOAT (e1: AnyT, e2: AnyT, e3: AnyT) -> AnyT;
        FLOAT (e1: VecT, e2: VecT, e3: OneT) -> VecT;
    }
    Frexp = "frexp" [CONST] { FLOAT (e: AnyT) -> FrexpResult; }
    Modf = "modf" [CONST] { FLOAT (e: AnyT) -> ModfResult; }
    Ldexp = "ldexp" [CONST] { FLOAT (e1: AnyT, e2: Exponent) -> AnyT; }
    QuantizeToF16 = "quantizeToF16" [CONST] { FLOAT32 (e: AnyT) -> AnyT; }

    // Vectors and matrices
    Cross = "cross" [CONST] { FLOAT (a: Vec3T, b: Vec3T) -> Vec3T; }
    Dot = "dot" [CONST] { NUMBER (e1: VecT, e2: VecT) -> OneT; }
    Length = "length" [CONST] { FLOAT (e: AnyT) -> OneT; }
    Distance = "distance" [CONST] { FLOAT (e1: AnyT, e2: AnyT) -> OneT; }
    Normalize = "normalize" [CONST] { FLOAT (e: VecT) -> VecT; }
    FaceForward = "faceForward" [CONST] { FLOAT (e1: VecT, e2: VecT, e3: VecT) -> VecT; }
    Reflect = "reflect" [CONST] { FLOAT (e1: VecT, e2: VecT) -> VecT; }
    Refract = "refract" [CONST] { FLOAT (e1: VecT, e2: VecT, e3: OneT) -> VecT; }
    Determinant = "determinant" [CONST] { FLOAT (e: SquareT) -> OneT; }
    Transpose = "transpose" [CONST] { FLOAT (e: MatT) -> Transposed; }

    // Bits
    CountLeadingZeros = "countLeadingZeros" [CONST] { INTEGER (e: AnyT) -> AnyT; }
    CountOneBits = "countOneBits" [CONST] { INTEGER (e: AnyT) -> AnyT; }
    CountTrailingZeros = "countTrailingZeros" [CONST] { INTEGER (e: AnyT) -> AnyT; }
    FirstLeadingBit = "firstLeadingBit" [CONST] { INTEGER (e: AnyT) -> AnyT; }
    FirstTrailingBit = "firstTrailingBit" [CONST] { INTEGER (e: AnyT) -> AnyT; }
    ReverseBits = "reverseBits" [CONST] { INTEGER (e: AnyT) -> AnyT; }
    ExtractBits = "extractBits" [CONST] { INTEGER (e: AnyT, offset: U32, count: U32) -> AnyT; }
    InsertBits = "insertBits" [CONST] { INTEGER (e: AnyT, newbits: AnyT, offset: U32, count: U32) -> AnyT; }

    // Packing
    Pack4x8snorm = "pack4x8snorm" [CONST] { NONE (e: VEC4F) -> U32; }
    Pack4x8unorm = "pack4x8unorm" [CONST] { NONE (e: VEC4F) -> U32; }
    Pack2x16snorm = "pack2x16snorm" [CONST] { NONE (e: VEC2F) -> U32; }
    Pack2x16unorm = "pack2x16unorm" [CONST] { NONE (e: VEC2F) -> U32; }
    Pack2x16float = "pack2x16float" [CONST] { NONE (e: VEC2F) -> U32; }
    Unpack4x8snorm = "unpack4x8snorm" [CONST] { NONE (e: U32) -> VEC4F; }
    Unpack4x8unorm = "unpack4x8unorm" [CONST] { NONE (e: U32) -> VEC4F; }
    Unpack2x16snorm = "unpack2x16snorm" [CONST] { NONE (e: U32) -> VEC2F; }
    Unpack2x16unorm = "unpack2x16unorm" [CONST] { NONE (e: U32) -> VEC2F; }
    Unpack2x16float = "unpack2x16float" [CONST] { NONE (e: U32) -> VEC2F; }
    Pack4xI8 = "pack4xI8" [CONST PACKED_4X8] { NONE (e: VEC4I) -> U32; }
    Pack4xI8Clamp = "pack4xI8Clamp" [CONST PACKED_4X8] { NONE (e: VEC4I) -> U32; }
    Pack4xU8 = "pack4xU8" [CONST PACKED_4X8] { NONE (e: VEC4U) -> U32; }
    Pack4xU8Clamp = "pack4xU8Clamp" [CONST PACKED_4X8] { NONE (e: VEC4U) -> U32; }
    Unpack4xI8 = "unpack4xI8" [CONST PACKED_4X8] { NONE (e: U32) -> VEC4I; }
    Unpack4xU8 = "unpack4xU8" [CONST PACKED_4X8] { NONE (e: U32) -> VEC4U; }
    Dot4I8Packed = "dot4I8Packed" [CONST PACKED_4X8] { NONE (e1: U32, e2: U32) -> I32; }
    Dot4U8Packed = "dot4U8Packed" [CONST PACKED_4X8] { NONE (e1: U32, e2: U32) -> U32; }

    // Derivatives
    Dpdx = "dpdx" [DERIVATIVE] { FLOAT32 (e: AnyT) -> AnyT; }
    DpdxCoarse = "dpdxCoarse" [DERIVATIVE] { FLOAT32 (e: AnyT) -> AnyT; }
    DpdxFine = "dpdxFine" [DERIVATIVE] { FLOAT32 (e: AnyT) -> AnyT; }
    Dpdy = "dpdy" [DERIVATIVE] { FLOAT32 (e: AnyT) -> AnyT; }
    DpdyCoarse = "dpdyCoarse" [DERIVATIVE] { FLOAT32 (e: AnyT) -> AnyT; }
    DpdyFine = "dpdyFine" [DERIVATIVE] { FLOAT32 (e: AnyT) -> AnyT; }
    Fwidth = "fwidth" [DERIVATIVE] { FLOAT32 (e: AnyT) -> AnyT; }
    FwidthCoarse = "fwidthCoarse" [DERIVATIVE] { FLOAT32 (e: AnyT) -> AnyT; }
    FwidthFine = "fwidthFine" [DERIVATIVE] { FLOAT32 (e: AnyT) -> AnyT; }

    // Textures
    TextureDimensions = "textureDimensions" [TEXTURE] {
        NONE (t: Tex(ANY_CLASS, Dimension::ALL)) -> Extent;
        NONE (t: Tex(MIPMAPPED, Dimension::ALL), level: Integer) -> Extent;
    }
    TextureNumLayers = "textureNumLayers" [TEXTURE] { NONE (t: Tex(&[Sampled, Depth, Storage], LAYERED)) -> U32; }
    TextureNumLevels = "textureNumLevels" [TEXTURE] { NONE (t: Tex(MIPMAPPED, Dimension::ALL)) -> U32; }
    TextureNumSamples = "textureNumSamples" [TEXTURE] { NONE (t: Tex(MULTISAMPLED, &[D2])) -> U32; }
    TextureLoad = "textureLoad" [TEXTURE] {
        NONE (t: Tex(MIPMAPPED, &[D1, D2, D3]), coords: Address, level: Integer) -> Texel;
        NONE (t: Tex(MIPMAPPED, &[D2Array]), coords: Address, array_index: Integer, level: Integer) -> Texel;
        NONE (t: Tex(MULTISAMPLED, &[D2]), coords: Address, sample_index: Integer) -> Texel;
        NONE (t: Tex(&[Readable, External], &[D1, D2, D3, Buffer]), coords: Address) -> Texel;
        NONE (t: Tex(&[Readable], &[D2Array]), coords: Address, array_index: Integer) -> Texel;
    }
    TextureStore = "textureStore" [TEXTURE EFFECT] {
        NONE (t: Tex(&[Writable], &[D1, D2, D3, Buffer]), coords: Address, value: Texel) -> VOID;
        NONE (t: Tex(&[Writable], &[D2Array]), coords: Address, array_index: Integer, value: Texel) -> VOID;
    }
    TextureSample = "textureSample" [TEXTURE DERIVATIVE] {
        NONE (t: Tex(&[Float, Depth], &[D1, D2, D3, Cube]), s: Sampler, coords: Position) -> Texel;
        NONE (t: Tex(&[Float, Depth], &[D2, D3]), s: Sampler, coords: Position, offset: Offset) -> Texel;
        NONE (t: Tex(&[Float, Depth], LAYERED), s: Sampler, coords: Position, array_index: Integer) -> Texel;
        NONE (t: Tex(&[Float, Depth], &[D2Array]), s: Sampler, coords: Position, array_index: Integer, offset: Offset) -> Texel;
    }
    TextureSampleBias = "textureSampleBias" [TEXTURE DERIVATIVE] {
        NONE (t: Tex(&[Float], &[D2, D3, Cube]), s: Sampler, coords: Position, bias: F32) -> Texel;
        NONE (t: Tex(&[Float], &[D2, D3]), s: Sampler, coords: Position, bias: F32, offset: Offset) -> Texel;
        NONE (t: Tex(&[Float], LAYERED), s: Sampler, coords: Position, array_index: Integer, bias: F32) -> Texel;
        NONE (t: Tex(&[Float], &[D2Array]), s: Sampler, coords: Position, array_index: Integer, bias: F32, offset: Offset) -> Texel;
    }
    TextureSampleGrad = "textureSampleGrad" [TEXTURE] {
        NONE (t: Tex(&[Float], &[D2, D3, Cube]), s: Sampler, coords: Position, ddx: Position, ddy: Position) -> Texel;
        NONE (t: Tex(&[Float], &[D2, D3]), s: Sampler, coords: Position, ddx: Position, ddy: Position, offset: Offset) -> Texel;
        NONE (t: Tex(&[Float], LAYERED), s: Sampler, coords: Position, array_index: Integer, ddx: Position, ddy: Position) -> Texel;
        NONE (t: Tex(&[Float], &[D2Array]), s: Sampler, coords: Position, array_index: Integer, ddx: Position, ddy: Position, offset: Offset) -> Texel;
    }
    TextureSampleLevel = "textureSampleLevel" [TEXTURE] {
        NONE (t: Tex(&[Float], &[D1, D2, D3, Cube]), s: Sampler, coords: Position, level: F32) -> Texel;
        NONE (t: Tex(&[Float], &[D2, D3]), s: Sampler, coords: Position, level: F32, offset: Offset) -> Texel;
        NONE (t: Tex(&[Float], LAYERED), s: Sampler, coords: Position, array_index: Integer, level: F32) -> Texel;
        NONE (t: Tex(&[Float], &[D2Array]), s: Sampler, coords: Position, array_index: Integer, level: F32, offset: Offset) -> Texel;
        NONE (t: Tex(&[Depth], &[D2, Cube]), s: Sampler, coords: Position, level: Integer) -> Texel;
        NONE (t: Tex(&[Depth], &[D2]), s: Sampler, coords: Position, level: Integer, offset: Offset) -> Texel;
        NONE (t: Tex(&[Depth], LAYERED), s: Sampler, coords: Position, array_index: Integer, level: Integer) -> Texel;
        NONE (t: Tex(&[Depth], &[D2Array]), s: Sampler, coords: Position, array_index: Integer, level: Integer, offset: Offset) -> Texel;
    }
    TextureSampleCompare = "textureSampleCompare" [TEXTURE DERIVATIVE] {
        NONE (t: Tex(&[Depth], &[D2, Cube]), s: Comparison, coords: Position, depth_ref: F32) -> Texel;
        NONE (t: Tex(&[Depth], &[D2]), s: Comparison, coords: Position, depth_ref: F32, offset: Offset) -> Texel;
        NONE (t: Tex(&[Depth], LAYERED), s: Comparison, coords: Position, array_index: Integer, depth_ref: F32) -> Texel;
        NONE (t: Tex(&[Depth], &[D2Array]), s: Comparison, coords: Position, array_index: Integer, depth_ref: F32, offset: Offset) -> Texel;
    }
    TextureSampleCompareLevel = "textureSampleCompareLevel" [TEXTURE] {
        NONE (t: Tex(&[Depth], &[D2, Cube]), s: Comparison, coords: Position, depth_ref: F32) -> Texel;
        NONE (t: Tex(&[Depth], &[D2]), s: Comparison, coords: Position, depth_ref: F32, offset: Offset) -> Texel;
        NONE (t: Tex(&[Depth], LAYERED), s: Comparison, coords: Position, array_index: Integer, depth_ref: F32) -> Texel;
        NONE (t: Tex(&[Depth], &[D2Array]), s: Comparison, coords: Position, array_index: Integer, depth_ref: F32, offset: Offset) -> Texel;
    }
    TextureSampleBaseClampToEdge = "textureSampleBaseClampToEdge" [TEXTURE] { NONE (t: Tex(&[Float, External], &[D2]), s: Sampler, coords: Position) -> Texel; }
    TextureGather = "textureGather" [TEXTURE] {
        NONE (component: Integer, t: Tex(&[Sampled], &[D2, Cube]), s: Sampler, coords: Position) -> Channels;
        NONE (component: Integer, t: Tex(&[Sampled], &[D2]), s: Sampler, coords: Position, offset: Offset) -> Channels;
        NONE (component: Integer, t: Tex(&[Sampled], LAYERED), s: Sampler, coords: Position, array_index: Integer) -> Channels;
        NONE (component: Integer, t: Tex(&[Sampled], &[D2Array]), s: Sampler, coords: Position, array_index: Integer, offset: Offset) -> Channels;
        NONE (t: Tex(&[Depth], &[D2, Cube]), s: Sampler, coords: Position) -> Channels;
        NONE (t: Tex(&[Depth], &[D2]), s: Sampler, coords: Position, offset: Offset) -> Channels;
        NONE (t: Tex(&[Depth], LAYERED), s: Sampler, coords: Position, array_index: Integer) -> Channels;
        NONE (t: Tex(&[Depth], &[D2Array]), s: Sampler, coords: Position, array_index: Integer, offset: Offset) -> Channels;
    }
    TextureGatherCompare = "textureGatherCompare" [TEXTURE] {
        NONE (t: Tex(&[Depth], &[D2, Cube]), s: Comparison, coords: Position, depth_ref: F32) -> Channels;
        NONE (t: Tex(&[Depth], &[D2]), s: Comparison, coords: Position, depth_ref: F32, offset: Offset) -> Channels;
        NONE (t: Tex(&[Depth], LAYERED), s: Comparison, coords: Position, array_index: Integer, depth_ref: F32) -> Channels;
        NONE (t: Tex(&[Depth], &[D2Array]), s: Comparison, coords: Position, array_index: Integer, depth_ref: F32, offset: Offset) -> Channels;
    }

    // Atomics
    AtomicLoad = "atomicLoad" [ATOMIC EFFECT] { ATOMIC_NUMBER (atomic_ptr: AtomicPointer) -> OneT; }
    AtomicStore = "atomicStore" [ATOMIC EFFECT] { ATOMIC_NUMBER (atomic_ptr: AtomicPointer, v: OneT) -> VOID; }
    AtomicAdd = "atomicAdd" [ATOMIC EFFECT] { ATOMIC_NUMBER (atomic_ptr: AtomicPointer, v: OneT) -> OneT; }
    AtomicSub = "atomicSub" [ATOMIC EFFECT] { ATOMIC_NUMBER (atomic_ptr: AtomicPointer, v: OneT) -> OneT; }
    AtomicMax = "atomicMax" [ATOMIC EFFECT] { ATOMIC_INTEGER (atomic_ptr: AtomicPointer, v: OneT) -> OneT; }
    AtomicMin = "atomicMin" [ATOMIC EFFECT] { ATOMIC_INTEGER (atomic_ptr: AtomicPointer, v: OneT) -> OneT; }
    AtomicAnd = "atomicAnd" [ATOMIC EFFECT] { ATOMIC_INTEGER (atomic_ptr: AtomicPointer, v: OneT) -> OneT; }
    AtomicOr = "atomicOr" [ATOMIC EFFECT] { ATOMIC_INTEGER (atomic_ptr: AtomicPointer, v: OneT) -> OneT; }
    AtomicXor = "atomicXor" [ATOMIC EFFECT] { ATOMIC_INTEGER (atomic_ptr: AtomicPointer, v: OneT) -> OneT; }
    AtomicExchange = "atomicExchange" [ATOMIC EFFECT] { ATOMIC_NUMBER (atomic_ptr: AtomicPointer, v: OneT) -> OneT; }
    AtomicCompareExchangeWeak = "atomicCompareExchangeWeak" [ATOMIC EFFECT] { ATOMIC_INTEGER (atomic_ptr: AtomicPointer, cmp: OneT, v: OneT) -> ExchangeResult; }

    // Synchronisation
    StorageBarrier = "storageBarrier" [BARRIER EFFECT] { NONE () -> VOID; }
    TextureBarrier = "textureBarrier" [BARRIER EFFECT] { NONE () -> VOID; }
    WorkgroupBarrier = "workgroupBarrier" [BARRIER EFFECT] { NONE () -> VOID; }
    WorkgroupUniformLoad = "workgroupUniformLoad" [BARRIER EFFECT] { NONE (p: WorkgroupPointer) -> Pointee; }

    // Subgroups and quads
    SubgroupAdd = "subgroupAdd" [SUBGROUP SUBGROUP_UNIFORM] { CONCRETE (e: AnyT) -> AnyT; }
    SubgroupMul = "subgroupMul" [SUBGROUP SUBGROUP_UNIFORM] { CONCRETE (e: AnyT) -> AnyT; }
    SubgroupMax = "subgroupMax" [SUBGROUP SUBGROUP_UNIFORM] { CONCRETE (e: AnyT) -> AnyT; }
    SubgroupMin = "subgroupMin" [SUBGROUP SUBGROUP_UNIFORM] { CONCRETE (e: AnyT) -> AnyT; }
    SubgroupBroadcastFirst = "subgroupBroadcastFirst" [SUBGROUP SUBGROUP_UNIFORM] { CONCRETE (e: AnyT) -> AnyT; }
    SubgroupAnd = "subgroupAnd" [SUBGROUP SUBGROUP_UNIFORM] { INTEGER (e: AnyT) -> AnyT; }
    SubgroupOr = "subgroupOr" [SUBGROUP SUBGROUP_UNIFORM] { INTEGER (e: AnyT) -> AnyT; }
    SubgroupXor = "subgroupXor" [SUBGROUP SUBGROUP_UNIFORM] { INTEGER (e: AnyT) -> AnyT; }
    SubgroupAll = "subgroupAll" [SUBGROUP SUBGROUP_UNIFORM] { NONE (e: BOOL) -> BOOL; }
    SubgroupAny = "subgroupAny" [SUBGROUP SUBGROUP_UNIFORM] { NONE (e: BOOL) -> BOOL; }
    SubgroupBallot = "subgroupBallot" [SUBGROUP SUBGROUP_UNIFORM] { NONE (pred: BOOL) -> VEC4U; }
    SubgroupBroadcast = "subgroupBroadcast" [SUBGROUP SUBGROUP_UNIFORM] { CONCRETE (e: AnyT, id: Integer) -> AnyT; }
    SubgroupElect = "subgroupElect" [SUBGROUP] { NONE () -> BOOL; }
    SubgroupExclusiveAdd = "subgroupExclusiveAdd" [SUBGROUP] { CONCRETE (e: AnyT) -> AnyT; }
    SubgroupExclusiveMul = "subgroupExclusiveMul" [SUBGROUP] { CONCRETE (e: AnyT) -> AnyT; }
    SubgroupInclusiveAdd = "subgroupInclusiveAdd" [SUBGROUP] { CONCRETE (e: AnyT) -> AnyT; }
    SubgroupInclusiveMul = "subgroupInclusiveMul" [SUBGROUP] { CONCRETE (e: AnyT) -> AnyT; }
    QuadSwapDiagonal = "quadSwapDiagonal" [SUBGROUP] { CONCRETE (e: AnyT) -> AnyT; }
    QuadSwapX = "quadSwapX" [SUBGROUP] { CONCRETE (e: AnyT) -> AnyT; }
    QuadSwapY = "quadSwapY" [SUBGROUP] { CONCRETE (e: AnyT) -> AnyT; }
    SubgroupShuffle = "subgroupShuffle" [SUBGROUP] { CONCRETE (e: AnyT, id: Integer) -> AnyT; }
    QuadBroadcast = "quadBroadcast" [SUBGROUP] { CONCRETE (e: AnyT, id: Integer) -> AnyT; }
    SubgroupShuffleDown = "subgroupShuffleDown" [SUBGROUP] { CONCRETE (e: AnyT, delta: U32) -> AnyT; }
    SubgroupShuffleUp = "subgroupShuffleUp" [SUBGROUP] { CONCRETE (e: AnyT, delta: U32) -> AnyT; }
    SubgroupShuffleXor = "subgroupShuffleXor" [SUBGROUP] { CONCRETE (e: AnyT, mask: U32) -> AnyT; }

    // Buffer views
    BufferView = "bufferView" [BUFFER TEMPLATED] { NONE (p: BufferPointer, offset: Integer) -> TemplatePointer; }
    BufferArrayView = "bufferArrayView" [BUFFER TEMPLATED] { NONE (p: BufferPointer, offset: Integer, size: Integer) -> TemplatePointer; }
    BufferLength = "bufferLength" [BUFFER] { NONE (p: BufferPointer) -> U32; }

    // Atomics on textures
    TextureAtomicAdd = "textureAtomicAdd" [NATIVE TEXTURE EFFECT] {
        NONE (t: Tex(&[Atomic32], &[D1, D2, D3]), coords: Address, value: Channel) -> VOID;
        NONE (t: Tex(&[Atomic32], &[D2Array]), coords: Address, array_index: Integer, value: Channel) -> VOID;
    }
    TextureAtomicAnd = "textureAtomicAnd" [NATIVE TEXTURE EFFECT] {
        NONE (t: Tex(&[Atomic32], &[D1, D2, D3]), coords: Address, value: Channel) -> VOID;
        NONE (t: Tex(&[Atomic32], &[D2Array]), coords: Address, array_index: Integer, value: Channel) -> VOID;
    }
    TextureAtomicOr = "textureAtomicOr" [NATIVE TEXTURE EFFECT] {
        NONE (t: Tex(&[Atomic32], &[D1, D2, D3]), coords: Address, value: Channel) -> VOID;
        NONE (t: Tex(&[Atomic32], &[D2Array]), coords: Address, array_index: Integer, value: Channel) -> VOID;
    }
    TextureAtomicXor = "textureAtomicXor" [NATIVE TEXTURE EFFECT] {
        NONE (t: Tex(&[Atomic32], &[D1, D2, D3]), coords: Address, value: Channel) -> VOID;
        NONE (t: Tex(&[Atomic32], &[D2Array]), coords: Address, array_index: Integer, value: Channel) -> VOID;
    }
    TextureAtomicMin = "textureAtomicMin" [NATIVE TEXTURE EFFECT] {
        NONE (t: Tex(&[Atomic], &[D1, D2, D3]), coords: Address, value: Channel) -> VOID;
        NONE (t: Tex(&[Atomic], &[D2Array]), coords: Address, array_index: Integer, value: Channel) -> VOID;
    }
    TextureAtomicMax = "textureAtomicMax" [NATIVE TEXTURE EFFECT] {
        NONE (t: Tex(&[Atomic], &[D1, D2, D3]), coords: Address, value: Channel) -> VOID;
        NONE (t: Tex(&[Atomic], &[D2Array]), coords: Address, array_index: Integer, value: Channel) -> VOID;
    }

    // The signatures of the rest are in `native.rs`, and these rows only describe them.
    SubgroupBarrier = "subgroupBarrier" [NATIVE SUBGROUP EFFECT] { NONE () -> VOID; }
    DebugPrintf = "debugPrintf" [NATIVE EFFECT] { NONE (format: Spelt("string"), values: Spelt("scalar...")) -> VOID; }

    // Ray queries
    RayQueryInitialize = "rayQueryInitialize" [NATIVE RAY_QUERY EFFECT] { NONE (q: QUERY, scene: Spelt("acceleration_structure"), ray: Spelt("RayDesc")) -> VOID; }
    RayQueryProceed = "rayQueryProceed" [NATIVE RAY_QUERY EFFECT] { NONE (q: QUERY) -> BOOL; }
    RayQueryConfirmIntersection = "rayQueryConfirmIntersection" [NATIVE RAY_QUERY EFFECT] { NONE (q: QUERY) -> VOID; }
    RayQueryGenerateIntersection = "rayQueryGenerateIntersection" [NATIVE RAY_QUERY EFFECT] { NONE (q: QUERY, t: F32) -> VOID; }
    RayQueryTerminate = "rayQueryTerminate" [NATIVE RAY_QUERY EFFECT] { NONE (q: QUERY) -> VOID; }
    RayQueryGetCandidateIntersection = "rayQueryGetCandidateIntersection" [NATIVE RAY_QUERY EFFECT] { NONE (q: QUERY) -> Spelt("RayIntersection"); }
    RayQueryGetCommittedIntersection = "rayQueryGetCommittedIntersection" [NATIVE RAY_QUERY EFFECT] { NONE (q: QUERY) -> Spelt("RayIntersection"); }
    GetCandidateHitVertexPositions = "getCandidateHitVertexPositions" [NATIVE RAY_QUERY EFFECT] { NONE (q: VERTEX_QUERY) -> Spelt("array<vec3f, 3>"); }
    GetCommittedHitVertexPositions = "getCommittedHitVertexPositions" [NATIVE RAY_QUERY EFFECT] { NONE (q: VERTEX_QUERY) -> Spelt("array<vec3f, 3>"); }

    // wgpu's subgroup matrices. A module's calls always have the stride.
    CoopLoad = "coopLoad" [NATIVE SUBGROUP_MATRIX TEMPLATED] { NONE (p: ELEMENT, stride: U32) -> Template; }
    CoopLoadT = "coopLoadT" [NATIVE SUBGROUP_MATRIX TEMPLATED] { NONE (p: ELEMENT, stride: U32) -> Template; }
    CoopStore = "coopStore" [NATIVE SUBGROUP_MATRIX EFFECT] { NONE (m: MAT, p: ELEMENT, stride: U32) -> VOID; }
    CoopStoreT = "coopStoreT" [NATIVE SUBGROUP_MATRIX EFFECT] { NONE (m: MAT, p: ELEMENT, stride: U32) -> VOID; }
    CoopMultiplyAdd = "coopMultiplyAdd" [NATIVE SUBGROUP_MATRIX] {
        NONE (a: Spelt("coop_matNxN<T, A>"), b: Spelt("coop_matNxN<T, B>"), c: Spelt("coop_matNxN<U, C>")) -> Spelt("coop_matNxN<U, C>");
    }
    CoopAdd = "+" [NATIVE SUBGROUP_MATRIX NAMELESS] { NONE (a: MAT, b: MAT) -> MAT; }
    CoopSubtract = "-" [NATIVE SUBGROUP_MATRIX NAMELESS] { NONE (a: MAT, b: MAT) -> MAT; }
    CoopScale = "*" [NATIVE SUBGROUP_MATRIX NAMELESS] {
        NONE (m: MAT, s: Spelt("T")) -> MAT;
        NONE (s: Spelt("T"), m: MAT) -> MAT;
    }

    // Chromium's. A module's loads and stores have a constant `col_major`, and count elements of the array.
    SubgroupMatrixFill = "a subgroup matrix" [NATIVE SUBGROUP_MATRIX NAMELESS TEMPLATED] { NONE (value: Spelt("S")) -> Template; }
    SubgroupMatrixLoad = "subgroupMatrixLoad" [NATIVE SUBGROUP_MATRIX TEMPLATED] { NONE (p: ELEMENTS, offset: Integer, col_major: BOOL, stride: Integer) -> Template; }
    SubgroupMatrixStore = "subgroupMatrixStore" [NATIVE SUBGROUP_MATRIX EFFECT] { NONE (p: ELEMENTS, offset: Integer, m: MAT, col_major: BOOL, stride: Integer) -> VOID; }
    SubgroupMatrixMultiply = "subgroupMatrixMultiply" [NATIVE SUBGROUP_MATRIX TEMPLATED] { NONE (left: LEFT, right: RIGHT) -> SUM; }
    SubgroupMatrixMultiplyAccumulate = "subgroupMatrixMultiplyAccumulate" [NATIVE SUBGROUP_MATRIX] { NONE (left: LEFT, right: RIGHT, sum: SUM) -> SUM; }
    SubgroupMatrixScalarAdd = "subgroupMatrixScalarAdd" [NATIVE SUBGROUP_MATRIX] { NONE (m: MAT, s: Spelt("S")) -> MAT; }
    SubgroupMatrixScalarSubtract = "subgroupMatrixScalarSubtract" [NATIVE SUBGROUP_MATRIX] { NONE (m: MAT, s: Spelt("S")) -> MAT; }
    SubgroupMatrixScalarMultiply = "subgroupMatrixScalarMultiply" [NATIVE SUBGROUP_MATRIX] { NONE (m: MAT, s: Spelt("S")) -> MAT; }
}
