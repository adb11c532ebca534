//! The words that HLSL, as DXC reads it, has a use for.

use crate::c_like::{WordSet, word_set};
use crate::names::Word;

pub(super) fn classify(word: &str) -> Word {
    let is_identifier = word.starts_with(|first: char| !first.is_ascii_digit())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if !is_identifier || word.starts_with("__") {
        Word::Illegal
    } else if KEYWORDS.contains(word) || SCALARS.contains(without_shape(word)) {
        Word::Keyword
    } else if INTRINSICS.contains(word) {
        Word::Predeclared
    } else {
        Word::Free
    }
}

/// FXC knows the words of the old effects framework in any case.
pub(super) fn classify_for_fxc(word: &str) -> Word {
    let is_keyword = ANY_CASE.iter().any(|keyword| keyword.eq_ignore_ascii_case(word));
    if is_keyword || FXC_WORDS.contains(word) { Word::Keyword } else { classify(word) }
}

/// FXC's own keywords and macros.
const FXC_WORDS: WordSet = word_set! {
    "CompileShader", "D3D10_COMPILER", "D3DX", "D3DX_VERSION", "DIRECT3D", "HLSL_VERSION",
};

const ANY_CASE: [&str; 22] = [
    "asm",
    "decl",
    "dword",
    "float",
    "matrix",
    "pass",
    "pixelfragment",
    "pixelshader",
    "sampler",
    "sampler1D",
    "sampler2D",
    "sampler3D",
    "samplerCUBE",
    "string",
    "technique",
    "texture",
    "texture1D",
    "texture2D",
    "texture3D",
    "textureCUBE",
    "vector",
    "vertexshader",
];

/// The word without a vector's size or a matrix's shape at its end.
fn without_shape(word: &str) -> &str {
    match word.as_bytes() {
        [rest @ .., b'1'..=b'4', b'x', b'1'..=b'4'] | [rest @ .., b'1'..=b'4'] => {
            &word[..rest.len()]
        }
        _ => word,
    }
}

/// Each may be followed by a shape.
const SCALARS: WordSet = word_set! {
    "bool", "double", "dword", "float", "float16_t", "float32_t", "float64_t", "half", "int",
    "int16_t", "int32_t", "int64_t", "min10float", "min12int", "min16float", "min16int",
    "min16uint", "uint", "uint16_t", "uint32_t", "uint64_t",
};

/// Keywords, object types and namespaces, with those that DXC inherits from C++ and from the old
/// effects framework.
const KEYWORDS: WordSet = word_set! {
    "AppendStructuredBuffer", "BlendState", "Buffer", "BuiltInTriangleIntersectionAttributes",
    "ByteAddressBuffer", "ComputeShader", "ConstantBuffer", "ConsumeStructuredBuffer",
    "DepthStencilState", "DepthStencilView", "DispatchNodeInputRecord", "DomainShader",
    "EmptyNodeInput", "EmptyNodeOutput", "EmptyNodeOutputArray", "FeedbackTexture2D",
    "FeedbackTexture2DArray", "GeometryShader", "GlobalRootSignature", "GroupNodeInputRecords",
    "GroupNodeOutputRecords", "HullShader", "InputPatch", "LineStream", "Literal",
    "LocalRootSignature", "NULL", "NodeOutput", "NodeOutputArray", "OutputPatch", "PixelShader", "PointStream",
    "ProceduralPrimitiveHitGroup", "RWBuffer", "RWByteAddressBuffer", "RWDispatchNodeInputRecord",
    "RWGroupNodeInputRecords", "RWStructuredBuffer", "RWTexture1D", "RWTexture1DArray",
    "RWTexture2D", "RWTexture2DArray", "RWTexture2DMS", "RWTexture2DMSArray", "RWTexture3D",
    "RWTextureCube", "RWTextureCubeArray", "RWThreadNodeInputRecord", "RasterizerOrderedBuffer",
    "RasterizerOrderedByteAddressBuffer", "RasterizerOrderedStructuredBuffer",
    "RasterizerOrderedTexture1D", "RasterizerOrderedTexture1DArray", "RasterizerOrderedTexture2D",
    "RasterizerOrderedTexture2DArray", "RasterizerOrderedTexture3D", "RasterizerState", "RayDesc",
    "RayQuery", "RaytracingAccelerationStructure", "RaytracingPipelineConfig",
    "RaytracingPipelineConfig1", "RaytracingShaderConfig", "RenderTargetView", "Sampler",
    "SamplerComparisonState", "SamplerState", "SpirvOpaqueType", "SpirvType", "StateObjectConfig",
    "StructuredBuffer", "SubobjectToExportsAssociation", "SubpassInput", "SubpassInputMS",
    "Technique", "Texture", "Texture1D", "Texture1DArray", "Texture2D", "Texture2DArray",
    "Texture2DMS", "Texture2DMSArray", "Texture3D", "TextureBuffer", "TextureCube",
    "TextureCubeArray", "ThreadNodeInputRecord", "ThreadNodeOutputRecords", "TriangleHitGroup",
    "TriangleStream", "VertexShader", "WaveMatrixAccumulator", "WaveMatrixLeft",
    "WaveMatrixLeftColAcc", "WaveMatrixRight", "WaveMatrixRightRowAcc", "_Alignas", "_Alignof",
    "_Atomic", "_Bool", "_Complex", "_Decimal128", "_Decimal32", "_Decimal64", "_Generic",
    "_Imaginary", "_Nonnull", "_Noreturn", "_Null_unspecified", "_Nullable", "_Pragma",
    "_Static_assert", "_Thread_local", "_alignof", "_asm", "_cdecl", "_declspec", "_fastcall",
    "_inline", "_int16", "_int32", "_int64", "_int8", "_pascal", "_stdcall", "_thiscall", "_uuidof",
    "_vectorcall", "alignas", "alignof", "asm", "asm_fragment", "auto", "break", "case", "catch",
    "cbuffer", "center", "centroid", "char", "char16_t", "char32_t", "class", "column_major",
    "compile", "compile_fragment", "const", "const_cast", "constexpr", "continue", "decltype",
    "default", "defined", "delete", "discard", "do", "dx", "dynamic_cast", "else", "enum",
    "explicit", "export", "ext_result_id", "ext_type", "extern", "false", "for", "friend",
    "fxgroup", "globallycoherent", "goto", "groupshared", "hlsl", "if", "in", "indices", "inline",
    "inout", "int8_t4_packed", "integral_constant", "interface", "line", "lineadj", "linear",
    "long", "matrix", "mutable", "namespace", "new", "noexcept", "nointerpolation", "noperspective",
    "nullptr", "operator", "out", "packoffset", "pass", "payload", "pixelfragment", "pixelshader",
    "point", "precise", "primitives", "private", "protected", "public", "register",
    "reinterpret_cast", "reordercoherent", "restrict", "return", "row_major", "sample", "sampler",
    "sampler1D", "sampler2D", "sampler3D", "samplerCUBE", "sampler_state", "shared", "short",
    "signed", "size_t", "sizeof", "snorm", "stateblock", "stateblock_state", "static",
    "static_assert", "static_cast", "std", "string", "struct", "switch", "tbuffer", "technique",
    "technique10", "technique11", "template", "texture", "texture1D", "texture2D", "texture3D",
    "textureCUBE", "this", "thread_local", "throw", "triangle", "triangleadj", "true", "try",
    "typedef", "typeid", "typename", "typeof", "uint8_t4_packed", "uniform", "union", "unorm",
    "unsigned", "using", "vector", "vertexfragment", "vertexshader", "vertices", "virtual", "vk",
    "void", "volatile", "wchar_t", "while",
};

/// Intrinsic functions and predeclared constants.
const INTRINSICS: WordSet = word_set! {
    "ALL_MEMORY", "AcceptHitAndEndSearch", "AddUint64", "AllMemoryBarrier",
    "AllMemoryBarrierWithGroupSync", "AllocateRayQuery", "BARRIER_SEMANTIC_FLAG", "Barrier",
    "CANDIDATE_NON_OPAQUE_TRIANGLE", "CANDIDATE_PROCEDURAL_PRIMITIVE", "CANDIDATE_TYPE",
    "COMMITTED_NOTHING", "COMMITTED_PROCEDURAL_PRIMITIVE_HIT", "COMMITTED_STATUS",
    "COMMITTED_TRIANGLE_HIT", "CallShader", "CheckAccessFullyMapped", "CreateResourceFromHeap",
    "D3DCOLORtoUBYTE4", "DEVICE_SCOPE", "DeviceMemoryBarrier", "DeviceMemoryBarrierWithGroupSync",
    "DispatchMesh", "DispatchRaysDimensions", "DispatchRaysIndex", "EvaluateAttributeAtSample",
    "EvaluateAttributeCentroid", "EvaluateAttributeSnapped", "GROUP_SCOPE", "GROUP_SHARED_MEMORY",
    "GROUP_SYNC", "GeometryIndex", "GetAttributeAtVertex", "GetRemainingRecursionLevels",
    "GetRenderTargetSampleCount", "GetRenderTargetSamplePosition", "GroupMemoryBarrier",
    "GroupMemoryBarrierWithGroupSync", "HIT_KIND_NONE", "HIT_KIND_TRIANGLE_BACK_FACE",
    "HIT_KIND_TRIANGLE_FRONT_FACE", "HitKind", "IgnoreHit", "InstanceID", "InstanceIndex",
    "InterlockedAdd", "InterlockedAnd", "InterlockedCompareExchange",
    "InterlockedCompareExchangeFloatBitwise", "InterlockedCompareStore",
    "InterlockedCompareStoreFloatBitwise", "InterlockedExchange", "InterlockedMax",
    "InterlockedMin", "InterlockedOr", "InterlockedXor", "IsHelperLane", "MEMORY_TYPE_FLAG",
    "NODE_INPUT_MEMORY", "NODE_OUTPUT_MEMORY", "NonUniformResourceIndex", "ObjectRayDirection",
    "ObjectRayOrigin", "ObjectToWorld", "ObjectToWorld3x4", "ObjectToWorld4x3", "PrimitiveIndex",
    "Process2DQuadTessFactorsAvg", "Process2DQuadTessFactorsMax", "Process2DQuadTessFactorsMin",
    "ProcessIsolineTessFactors", "ProcessQuadTessFactorsAvg", "ProcessQuadTessFactorsMax",
    "ProcessQuadTessFactorsMin", "ProcessTriTessFactorsAvg", "ProcessTriTessFactorsMax",
    "ProcessTriTessFactorsMin", "QuadAll", "QuadAny", "QuadReadAcrossDiagonal", "QuadReadAcrossX",
    "QuadReadAcrossY", "QuadReadLaneAt", "RAYTRACING_PIPELINE_FLAG_NONE",
    "RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES",
    "RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES", "RAY_FLAG",
    "RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", "RAY_FLAG_CULL_BACK_FACING_TRIANGLES",
    "RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", "RAY_FLAG_CULL_NON_OPAQUE", "RAY_FLAG_CULL_OPAQUE",
    "RAY_FLAG_FORCE_NON_OPAQUE", "RAY_FLAG_FORCE_OPAQUE", "RAY_FLAG_NONE",
    "RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", "RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES",
    "RAY_FLAG_SKIP_TRIANGLES", "RayFlags", "RayTCurrent", "RayTMin", "ReportHit",
    "ResourceDescriptorHeap", "SAMPLER_FEEDBACK_MIN_MIP", "SAMPLER_FEEDBACK_MIP_REGION_USED",
    "STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS",
    "STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", "SamplerDescriptorHeap",
    "SetMeshOutputCounts", "TraceRay", "UAV_MEMORY", "WaveActiveAllEqual", "WaveActiveAllTrue",
    "WaveActiveAnyTrue", "WaveActiveBallot", "WaveActiveBitAnd", "WaveActiveBitOr",
    "WaveActiveBitXor", "WaveActiveCountBits", "WaveActiveMax", "WaveActiveMin",
    "WaveActiveProduct", "WaveActiveSum", "WaveGetLaneCount", "WaveGetLaneIndex", "WaveIsFirstLane",
    "WaveMatch", "WaveMultiPrefixBitAnd", "WaveMultiPrefixBitOr", "WaveMultiPrefixBitXor",
    "WaveMultiPrefixCountBits", "WaveMultiPrefixProduct", "WaveMultiPrefixSum",
    "WavePrefixCountBits", "WavePrefixProduct", "WavePrefixSum", "WaveReadLaneAt",
    "WaveReadLaneFirst", "WorldRayDirection", "WorldRayOrigin", "WorldToObject", "WorldToObject3x4",
    "WorldToObject4x3", "abort", "abs", "acos", "all", "and", "any", "asdouble", "asfloat",
    "asfloat16", "asin", "asint", "asint16", "asuint", "asuint16", "atan", "atan2", "ceil", "clamp",
    "clip", "cos", "cosh", "countbits", "cross", "ddx", "ddx_coarse", "ddx_fine", "ddy",
    "ddy_coarse", "ddy_fine", "degrees", "determinant", "distance", "dot", "dot2add",
    "dot4add_i8packed", "dot4add_u8packed", "dst", "errorf", "exp", "exp2", "f16tof32", "f32tof16",
    "faceforward", "firstbithigh", "firstbitlow", "floor", "fma", "fmod", "frac", "frexp", "fwidth",
    "isfinite", "isinf", "isnan", "isnormal", "ldexp", "length", "lerp", "lit", "log", "log10",
    "log2", "mad", "max", "min", "modf", "msad4", "mul", "noise", "normalize", "or",
    "pack_clamp_s8", "pack_clamp_u8", "pack_s8", "pack_u8", "pow", "printf", "radians", "rcp",
    "reflect", "refract", "reversebits", "round", "rsqrt", "saturate", "select", "sign", "sin",
    "sincos", "sinh", "smoothstep", "source_mark", "sqrt", "step", "tan", "tanh", "tex1D",
    "tex1Dbias", "tex1Dgrad", "tex1Dlod", "tex1Dproj", "tex2D", "tex2Dbias", "tex2Dgrad",
    "tex2Dlod", "tex2Dproj", "tex3D", "tex3Dbias", "tex3Dgrad", "tex3Dlod", "tex3Dproj", "texCUBE",
    "texCUBEbias", "texCUBEgrad", "texCUBElod", "texCUBEproj", "transpose", "trunc", "unpack_s8s16",
    "unpack_s8s32", "unpack_u8u16", "unpack_u8u32",
};
