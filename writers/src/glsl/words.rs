//! The words that any version of GLSL, or a browser, has a use for.

use crate::c_like::{WordSet, word_set};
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
    let mut previous = 0;
    let is_allowed = |byte: u8| {
        let follows_underscore = std::mem::replace(&mut previous, byte) == b'_';
        byte.is_ascii_alphanumeric() || (byte == b'_' && !follows_underscore)
    };
    matches!(word.as_bytes(), [] | [b'0'..=b'9', ..])
        || !word.bytes().all(is_allowed)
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
    let unsigned_or_signed = word.strip_prefix(['i', 'u']);
    [Some(word), unsigned_or_signed].into_iter().flatten().any(|word| {
        let mut shapes =
            ["sampler", "image", "texture"].iter().filter_map(|kind| word.strip_prefix(kind));
        shapes.any(|shape| SHAPES.contains(&shape.strip_suffix("Shadow").unwrap_or(shape)))
    })
}

const SHAPES: [&str; 11] = [
    "1D",
    "1DArray",
    "2D",
    "2DArray",
    "2DMS",
    "2DMSArray",
    "2DRect",
    "3D",
    "Buffer",
    "Cube",
    "CubeArray",
];

/// Keywords and reserved words. No member may be called `length`, which is a method of arrays.
const KEYWORDS: WordSet = word_set! {
    "active", "asm", "atomic_uint", "attribute", "bool", "break", "buffer", "case", "cast",
    "centroid", "class", "coherent", "common", "const", "continue", "default", "defined", "demote",
    "devicecoherent", "discard", "do", "double", "else", "enum", "extern", "external", "false",
    "filter", "fixed", "flat", "float", "float16_t", "float32_t", "float64_t", "for", "goto",
    "half", "highp", "if", "in", "inline", "inout", "input", "int", "int16_t", "int32_t", "int64_t",
    "int8_t", "interface", "invariant", "isubpassInput", "isubpassInputMS", "layout", "length",
    "long", "lowp", "main", "mediump", "namespace", "noinline", "nonprivate", "nontemporal",
    "nonuniformEXT", "noperspective", "out", "output", "packed", "partition", "patch",
    "perprimitiveEXT", "perprimitiveNV", "pervertexEXT", "pervertexNV", "perviewNV", "precise",
    "precision", "public", "queuefamilycoherent", "readonly", "resource", "restrict", "return",
    "row_major", "sample", "sampler", "sampler3DRect", "samplerExternalOES", "samplerShadow",
    "samplerVideoWEBGL", "shadercallcoherent", "shared", "short", "sizeof", "smooth", "static",
    "struct", "subgroupcoherent", "subpassInput", "subpassInputMS", "subroutine", "superp",
    "switch", "taskNV", "template", "terminateInvocation", "this", "true", "typedef", "uint",
    "uint16_t", "uint32_t", "uint64_t", "uint8_t", "uniform", "union", "unsigned", "using",
    "usubpassInput", "usubpassInputMS", "varying", "void", "volatile", "VULKAN", "while",
    "workgroupcoherent", "writeonly", "yuvCscStandardEXT",
};

/// Builtin functions, which ES lets nothing redefine.
const FUNCTIONS: WordSet = word_set! {
    "abs", "acos", "acosh", "all", "allInvocations", "allInvocationsEqual", "any", "anyInvocation",
    "asin", "asinh", "atan", "atanh", "atomicAdd", "atomicAnd", "atomicCompSwap", "atomicCounter",
    "atomicCounterAdd", "atomicCounterAnd", "atomicCounterCompSwap", "atomicCounterDecrement",
    "atomicCounterExchange", "atomicCounterIncrement", "atomicCounterMax", "atomicCounterMin",
    "atomicCounterOr", "atomicCounterSubtract", "atomicCounterXor", "atomicExchange", "atomicLoad",
    "atomicMax", "atomicMin", "atomicOr", "atomicStore", "atomicXor", "barrier", "bitCount",
    "bitfieldExtract", "bitfieldInsert", "bitfieldReverse", "ceil", "clamp", "controlBarrier",
    "cos", "cosh", "cross", "degrees", "determinant", "dFdx", "dFdxCoarse", "dFdxFine", "dFdy",
    "dFdyCoarse", "dFdyFine", "distance", "dot", "EmitStreamVertex", "EmitVertex", "EndPrimitive",
    "EndStreamPrimitive", "equal", "exp", "exp2", "faceforward", "findLSB", "findMSB",
    "floatBitsToInt", "floatBitsToUint", "floor", "fma", "fract", "frexp", "ftransform", "fwidth",
    "fwidthCoarse", "fwidthFine", "greaterThan", "greaterThanEqual", "groupMemoryBarrier",
    "imageAtomicAdd", "imageAtomicAnd", "imageAtomicCompSwap", "imageAtomicExchange",
    "imageAtomicMax", "imageAtomicMin", "imageAtomicOr", "imageAtomicXor", "imageLoad",
    "imageSamples", "imageSize", "imageStore", "imulExtended", "intBitsToFloat",
    "interpolateAtCentroid", "interpolateAtOffset", "interpolateAtSample", "inverse", "inversesqrt",
    "isinf", "isnan", "ldexp", "lessThan", "lessThanEqual", "log", "log2", "matrixCompMult", "max",
    "memoryBarrier", "memoryBarrierAtomicCounter", "memoryBarrierBuffer", "memoryBarrierImage",
    "memoryBarrierShared", "min", "mix", "mod", "modf", "noise1", "noise2", "noise3", "noise4",
    "normalize", "not", "notEqual", "outerProduct", "packDouble2x32", "packHalf2x16",
    "packSnorm2x16", "packSnorm4x8", "packUnorm2x16", "packUnorm4x8", "pow", "radians", "reflect",
    "refract", "round", "roundEven", "shadow1D", "shadow1DLod", "shadow1DProj", "shadow1DProjLod",
    "shadow2D", "shadow2DLod", "shadow2DProj", "shadow2DProjLod", "shadow2DRect",
    "shadow2DRectProj", "sign", "sin", "sinh", "smoothstep", "sqrt", "step", "subpassLoad", "tan",
    "tanh", "texelFetch", "texelFetchOffset", "texture", "texture1DLod", "texture1DProj",
    "texture1DProjLod", "texture2DLod", "texture2DProj", "texture2DProjLod", "texture2DRectProj",
    "texture3DLod", "texture3DProj", "texture3DProjLod", "textureCubeLod", "textureGather",
    "textureGatherOffset", "textureGatherOffsets", "textureGrad", "textureGradOffset", "textureLod",
    "textureLodOffset", "textureOffset", "textureProj", "textureProjGrad", "textureProjGradOffset",
    "textureProjLod", "textureProjLodOffset", "textureProjOffset", "textureQueryLevels",
    "textureQueryLod", "textureSamples", "textureSize", "transpose", "trunc", "uaddCarry",
    "uintBitsToFloat", "umulExtended", "unpackDouble2x32", "unpackHalf2x16", "unpackSnorm2x16",
    "unpackSnorm4x8", "unpackUnorm2x16", "unpackUnorm4x8", "usubBorrow",
};
