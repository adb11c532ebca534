//! The words that any version of GLSL, or a browser, has a use for.

use crate::c_like::{WordSet, has_double_underscore, is_identifier, word_set};
use crate::names::Word;

const RESERVED_PREFIXES: [&str; 4] = ["gl_", "GL_", "webgl_", "_webgl_"];

pub(super) fn classify(word: &str) -> Word {
    if is_illegal(word) {
        Word::Illegal
    } else if KEYWORDS.contains(word) || is_vector_or_matrix(word) || is_texture_type(word) {
        Word::Keyword
    } else if FUNCTIONS.contains(word) {
        Word::Predeclared
    } else {
        Word::Free
    }
}

fn is_illegal(word: &str) -> bool {
    !is_identifier(word)
        || has_double_underscore(word)
        || RESERVED_PREFIXES.iter().any(|prefix| word.starts_with(prefix))
}

/// Whether a word is such as `ivec3` or `dmat2x4`.
fn is_vector_or_matrix(word: &str) -> bool {
    let scalar = match word.as_bytes() {
        [scalar @ .., b'v', b'e', b'c', b'2'..=b'4']
        | [scalar @ .., b'm', b'a', b't', b'2'..=b'4']
        | [scalar @ .., b'm', b'a', b't', b'2'..=b'4', b'x', b'2'..=b'4'] => &word[..scalar.len()],
        _ => return false,
    };
    matches!(scalar.trim_end_matches(char::is_numeric), "" | "b" | "d" | "f" | "h" | "i" | "u")
}

/// Whether a word is such as `usampler2DArray` or `imageCube`.
fn is_texture_type(word: &str) -> bool {
    let word = word.as_bytes();
    let has_kind_and_shape = |word: &[u8]| {
        let shape = (word.strip_prefix(b"sampler"))
            .or_else(|| word.strip_prefix(b"image"))
            .or_else(|| word.strip_prefix(b"texture"));
        shape.is_some_and(|shape| SHAPES.contains(shape.strip_suffix(b"Shadow").unwrap_or(shape)))
    };
    has_kind_and_shape(word) || matches!(word, [b'i' | b'u', rest @ ..] if has_kind_and_shape(rest))
}

const SHAPES: WordSet = word_set! {
    b"1D", b"1DArray", b"2D", b"2DArray", b"2DMS", b"2DMSArray", b"2DRect", b"3D", b"Buffer",
    b"Cube", b"CubeArray",
};

/// Keywords and reserved words. No member may be called `length`, which is a method of arrays.
const KEYWORDS: WordSet = word_set! {
    b"active", b"asm", b"atomic_uint", b"attribute", b"bool", b"break", b"buffer", b"case", b"cast",
    b"centroid", b"class", b"coherent", b"common", b"const", b"continue", b"default", b"defined",
    b"demote", b"devicecoherent", b"discard", b"do", b"double", b"else", b"enum", b"extern",
    b"external", b"false", b"filter", b"fixed", b"flat", b"float", b"float16_t", b"float32_t",
    b"float64_t", b"for", b"goto", b"half", b"highp", b"if", b"in", b"inline", b"inout", b"input",
    b"int", b"int16_t", b"int32_t", b"int64_t", b"int8_t", b"interface", b"invariant",
    b"isubpassInput", b"isubpassInputMS", b"layout", b"length", b"long", b"lowp", b"main",
    b"mediump", b"namespace", b"noinline", b"nonprivate", b"nontemporal", b"nonuniformEXT",
    b"noperspective", b"out", b"output", b"packed", b"partition", b"patch", b"perprimitiveEXT",
    b"perprimitiveNV", b"pervertexEXT", b"pervertexNV", b"perviewNV", b"precise", b"precision",
    b"public", b"queuefamilycoherent", b"readonly", b"resource", b"restrict", b"return",
    b"row_major", b"sample", b"sampler", b"sampler3DRect", b"samplerExternalOES", b"samplerShadow",
    b"samplerVideoWEBGL", b"shadercallcoherent", b"shared", b"short", b"sizeof", b"smooth",
    b"static", b"struct", b"subgroupcoherent", b"subpassInput", b"subpassInputMS", b"subroutine",
    b"superp", b"switch", b"taskNV", b"template", b"terminateInvocation", b"this", b"true",
    b"typedef", b"uint", b"uint16_t", b"uint32_t", b"uint64_t", b"uint8_t", b"uniform", b"union",
    b"unsigned", b"using", b"usubpassInput", b"usubpassInputMS", b"varying", b"void", b"volatile",
    b"VULKAN", b"while", b"workgroupcoherent", b"writeonly", b"yuvCscStandardEXT",
};

/// Builtin functions, which ES lets nothing redefine.
const FUNCTIONS: WordSet = word_set! {
    b"abs", b"acos", b"acosh", b"all", b"allInvocations", b"allInvocationsEqual", b"any",
    b"anyInvocation", b"asin", b"asinh", b"atan", b"atanh", b"atomicAdd", b"atomicAnd",
    b"atomicCompSwap", b"atomicCounter", b"atomicCounterAdd", b"atomicCounterAnd",
    b"atomicCounterCompSwap", b"atomicCounterDecrement", b"atomicCounterExchange",
    b"atomicCounterIncrement", b"atomicCounterMax", b"atomicCounterMin", b"atomicCounterOr",
    b"atomicCounterSubtract", b"atomicCounterXor", b"atomicExchange", b"atomicLoad", b"atomicMax",
    b"atomicMin", b"atomicOr", b"atomicStore", b"atomicXor", b"barrier", b"bitCount",
    b"bitfieldExtract", b"bitfieldInsert", b"bitfieldReverse", b"ceil", b"clamp", b"controlBarrier",
    b"cos", b"cosh", b"cross", b"degrees", b"determinant", b"dFdx", b"dFdxCoarse", b"dFdxFine",
    b"dFdy", b"dFdyCoarse", b"dFdyFine", b"distance", b"dot", b"EmitStreamVertex", b"EmitVertex",
    b"EndPrimitive", b"EndStreamPrimitive", b"equal", b"exp", b"exp2", b"faceforward", b"findLSB",
    b"findMSB", b"floatBitsToInt", b"floatBitsToUint", b"floor", b"fma", b"fract", b"frexp",
    b"ftransform", b"fwidth", b"fwidthCoarse", b"fwidthFine", b"greaterThan", b"greaterThanEqual",
    b"groupMemoryBarrier", b"imageAtomicAdd", b"imageAtomicAnd", b"imageAtomicCompSwap",
    b"imageAtomicExchange", b"imageAtomicMax", b"imageAtomicMin", b"imageAtomicOr",
    b"imageAtomicXor", b"imageLoad", b"imageSamples", b"imageSize", b"imageStore", b"imulExtended",
    b"intBitsToFloat", b"interpolateAtCentroid", b"interpolateAtOffset", b"interpolateAtSample",
    b"inverse", b"inversesqrt", b"isinf", b"isnan", b"ldexp", b"lessThan", b"lessThanEqual", b"log",
    b"log2", b"matrixCompMult", b"max", b"memoryBarrier", b"memoryBarrierAtomicCounter",
    b"memoryBarrierBuffer", b"memoryBarrierImage", b"memoryBarrierShared", b"min", b"mix", b"mod",
    b"modf", b"noise1", b"noise2", b"noise3", b"noise4", b"normalize", b"not", b"notEqual",
    b"outerProduct", b"packDouble2x32", b"packHalf2x16", b"packSnorm2x16", b"packSnorm4x8",
    b"packUnorm2x16", b"packUnorm4x8", b"pow", b"radians", b"reflect", b"refract", b"round",
    b"roundEven", b"shadow1D", b"shadow1DLod", b"shadow1DProj", b"shadow1DProjLod", b"shadow2D",
    b"shadow2DLod", b"shadow2DProj", b"shadow2DProjLod", b"shadow2DRect", b"shadow2DRectProj",
    b"sign", b"sin", b"sinh", b"smoothstep", b"sqrt", b"step", b"subpassLoad", b"tan", b"tanh",
    b"texelFetch", b"texelFetchOffset", b"texture", b"texture1DLod", b"texture1DProj",
    b"texture1DProjLod", b"texture2DLod", b"texture2DProj", b"texture2DProjLod",
    b"texture2DRectProj", b"texture3DLod", b"texture3DProj", b"texture3DProjLod", b"textureCubeLod",
    b"textureGather", b"textureGatherOffset", b"textureGatherOffsets", b"textureGrad",
    b"textureGradOffset", b"textureLod", b"textureLodOffset", b"textureOffset", b"textureProj",
    b"textureProjGrad", b"textureProjGradOffset", b"textureProjLod", b"textureProjLodOffset",
    b"textureProjOffset", b"textureQueryLevels", b"textureQueryLod", b"textureSamples",
    b"textureSize", b"transpose", b"trunc", b"uaddCarry", b"uintBitsToFloat", b"umulExtended",
    b"unpackDouble2x32", b"unpackHalf2x16", b"unpackSnorm2x16", b"unpackSnorm4x8",
    b"unpackUnorm2x16", b"unpackUnorm4x8", b"usubBorrow",
    // Those of 64-bit integers.
    b"doubleBitsToInt64", b"doubleBitsToUint64", b"int64BitsToDouble", b"packInt2x32",
    b"packUint2x32", b"uint64BitsToDouble", b"unpackInt2x32", b"unpackUint2x32",
};
