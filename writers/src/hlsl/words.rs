//! The words that HLSL, as DXC reads it, has a use for.

use crate::c_like::{WordSet, is_identifier, word_set};
use crate::names::Word;

pub(super) fn classify(word: &str) -> Word {
    if !is_identifier(word) || word.starts_with("__") {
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
    b"CompileShader", b"D3D10_COMPILER", b"D3DX", b"D3DX_VERSION", b"DIRECT3D", b"HLSL_VERSION",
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
    b"bool", b"double", b"dword", b"float", b"float16_t", b"float32_t", b"float64_t", b"half",
    b"int", b"int16_t", b"int32_t", b"int64_t", b"min10float", b"min12int", b"min16float",
    b"min16int", b"min16uint", b"uint", b"uint16_t", b"uint32_t", b"uint64_t",
};

/// Keywords, object types and namespaces, with those that DXC inherits from C++ and from the old
/// effects framework.
const KEYWORDS: WordSet = word_set! {
    b"AppendStructuredBuffer", b"BlendState", b"Buffer", b"BuiltInTriangleIntersectionAttributes",
    b"ByteAddressBuffer", b"ComputeShader", b"ConstantBuffer", b"ConsumeStructuredBuffer",
    b"DepthStencilState", b"DepthStencilView", b"DispatchNodeInputRecord", b"DomainShader",
    b"EmptyNodeInput", b"EmptyNodeOutput", b"EmptyNodeOutputArray", b"FeedbackTexture2D",
    b"FeedbackTexture2DArray", b"GeometryShader", b"GlobalRootSignature", b"GroupNodeInputRecords",
    b"GroupNodeOutputRecords", b"HullShader", b"InputPatch", b"LineStream", b"Literal",
    b"LocalRootSignature", b"NULL", b"NodeOutput", b"NodeOutputArray", b"OutputPatch",
    b"PixelShader", b"PointStream", b"ProceduralPrimitiveHitGroup", b"RWBuffer",
    b"RWByteAddressBuffer", b"RWDispatchNodeInputRecord", b"RWGroupNodeInputRecords",
    b"RWStructuredBuffer", b"RWTexture1D", b"RWTexture1DArray", b"RWTexture2D", b"RWTexture2DArray",
    b"RWTexture2DMS", b"RWTexture2DMSArray", b"RWTexture3D", b"RWTextureCube",
    b"RWTextureCubeArray", b"RWThreadNodeInputRecord", b"RasterizerOrderedBuffer",
    b"RasterizerOrderedByteAddressBuffer", b"RasterizerOrderedStructuredBuffer",
    b"RasterizerOrderedTexture1D", b"RasterizerOrderedTexture1DArray",
    b"RasterizerOrderedTexture2D", b"RasterizerOrderedTexture2DArray",
    b"RasterizerOrderedTexture3D", b"RasterizerState", b"RayDesc", b"RayQuery",
    b"RaytracingAccelerationStructure", b"RaytracingPipelineConfig", b"RaytracingPipelineConfig1",
    b"RaytracingShaderConfig", b"RenderTargetView", b"Sampler", b"SamplerComparisonState",
    b"SamplerState", b"SpirvOpaqueType", b"SpirvType", b"StateObjectConfig", b"StructuredBuffer",
    b"SubobjectToExportsAssociation", b"SubpassInput", b"SubpassInputMS", b"Technique", b"Texture",
    b"Texture1D", b"Texture1DArray", b"Texture2D", b"Texture2DArray", b"Texture2DMS",
    b"Texture2DMSArray", b"Texture3D", b"TextureBuffer", b"TextureCube", b"TextureCubeArray",
    b"ThreadNodeInputRecord", b"ThreadNodeOutputRecords", b"TriangleHitGroup", b"TriangleStream",
    b"VertexShader", b"WaveMatrixAccumulator", b"WaveMatrixLeft", b"WaveMatrixLeftColAcc",
    b"WaveMatrixRight", b"WaveMatrixRightRowAcc", b"_Alignas", b"_Alignof", b"_Atomic", b"_Bool",
    b"_Complex", b"_Decimal128", b"_Decimal32", b"_Decimal64", b"_Generic", b"_Imaginary",
    b"_Nonnull", b"_Noreturn", b"_Null_unspecified", b"_Nullable", b"_Pragma", b"_Static_assert",
    b"_Thread_local", b"_alignof", b"_asm", b"_cdecl", b"_declspec", b"_fastcall", b"_inline",
    b"_int16", b"_int32", b"_int64", b"_int8", b"_pascal", b"_stdcall", b"_thiscall", b"_uuidof",
    b"_vectorcall", b"alignas", b"alignof", b"asm", b"asm_fragment", b"auto", b"break", b"case",
    b"catch", b"cbuffer", b"center", b"centroid", b"char", b"char16_t", b"char32_t", b"class",
    b"column_major", b"compile", b"compile_fragment", b"const", b"const_cast", b"constexpr",
    b"continue", b"decltype", b"default", b"defined", b"delete", b"discard", b"do", b"dx",
    b"dynamic_cast", b"else", b"enum", b"explicit", b"export", b"ext_result_id", b"ext_type",
    b"extern", b"false", b"for", b"friend", b"fxgroup", b"globallycoherent", b"goto",
    b"groupshared", b"hlsl", b"if", b"in", b"indices", b"inline", b"inout", b"int8_t4_packed",
    b"integral_constant", b"interface", b"line", b"lineadj", b"linear", b"long", b"matrix",
    b"mutable", b"namespace", b"new", b"noexcept", b"nointerpolation", b"noperspective", b"nullptr",
    b"operator", b"out", b"packoffset", b"pass", b"payload", b"pixelfragment", b"pixelshader",
    b"point", b"precise", b"primitives", b"private", b"protected", b"public", b"register",
    b"reinterpret_cast", b"reordercoherent", b"restrict", b"return", b"row_major", b"sample",
    b"sampler", b"sampler1D", b"sampler2D", b"sampler3D", b"samplerCUBE", b"sampler_state",
    b"shared", b"short", b"signed", b"size_t", b"sizeof", b"snorm", b"stateblock",
    b"stateblock_state", b"static", b"static_assert", b"static_cast", b"std", b"string", b"struct",
    b"switch", b"tbuffer", b"technique", b"technique10", b"technique11", b"template", b"texture",
    b"texture1D", b"texture2D", b"texture3D", b"textureCUBE", b"this", b"thread_local", b"throw",
    b"triangle", b"triangleadj", b"true", b"try", b"typedef", b"typeid", b"typename", b"typeof",
    b"uint8_t4_packed", b"uniform", b"union", b"unorm", b"unsigned", b"using", b"vector",
    b"vertexfragment", b"vertexshader", b"vertices", b"virtual", b"vk", b"void", b"volatile",
    b"wchar_t", b"while",
};

/// Intrinsic functions and predeclared constants.
const INTRINSICS: WordSet = word_set! {
    b"ALL_MEMORY", b"AcceptHitAndEndSearch", b"AddUint64", b"AllMemoryBarrier",
    b"AllMemoryBarrierWithGroupSync", b"AllocateRayQuery", b"BARRIER_SEMANTIC_FLAG", b"Barrier",
    b"CANDIDATE_NON_OPAQUE_TRIANGLE", b"CANDIDATE_PROCEDURAL_PRIMITIVE", b"CANDIDATE_TYPE",
    b"COMMITTED_NOTHING", b"COMMITTED_PROCEDURAL_PRIMITIVE_HIT", b"COMMITTED_STATUS",
    b"COMMITTED_TRIANGLE_HIT", b"CallShader", b"CheckAccessFullyMapped", b"CreateResourceFromHeap",
    b"D3DCOLORtoUBYTE4", b"DEVICE_SCOPE", b"DeviceMemoryBarrier",
    b"DeviceMemoryBarrierWithGroupSync", b"DispatchMesh", b"DispatchRaysDimensions",
    b"DispatchRaysIndex", b"EvaluateAttributeAtSample", b"EvaluateAttributeCentroid",
    b"EvaluateAttributeSnapped", b"GROUP_SCOPE", b"GROUP_SHARED_MEMORY", b"GROUP_SYNC",
    b"GeometryIndex", b"GetAttributeAtVertex", b"GetRemainingRecursionLevels",
    b"GetRenderTargetSampleCount", b"GetRenderTargetSamplePosition", b"GroupMemoryBarrier",
    b"GroupMemoryBarrierWithGroupSync", b"HIT_KIND_NONE", b"HIT_KIND_TRIANGLE_BACK_FACE",
    b"HIT_KIND_TRIANGLE_FRONT_FACE", b"HitKind", b"IgnoreHit", b"InstanceID", b"InstanceIndex",
    b"InterlockedAdd", b"InterlockedAnd", b"InterlockedCompareExchange",
    b"InterlockedCompareExchangeFloatBitwise", b"InterlockedCompareStore",
    b"InterlockedCompareStoreFloatBitwise", b"InterlockedExchange", b"InterlockedMax",
    b"InterlockedMin", b"InterlockedOr", b"InterlockedXor", b"IsHelperLane", b"MEMORY_TYPE_FLAG",
    b"NODE_INPUT_MEMORY", b"NODE_OUTPUT_MEMORY", b"NonUniformResourceIndex", b"ObjectRayDirection",
    b"ObjectRayOrigin", b"ObjectToWorld", b"ObjectToWorld3x4", b"ObjectToWorld4x3",
    b"PrimitiveIndex", b"Process2DQuadTessFactorsAvg", b"Process2DQuadTessFactorsMax",
    b"Process2DQuadTessFactorsMin", b"ProcessIsolineTessFactors", b"ProcessQuadTessFactorsAvg",
    b"ProcessQuadTessFactorsMax", b"ProcessQuadTessFactorsMin", b"ProcessTriTessFactorsAvg",
    b"ProcessTriTessFactorsMax", b"ProcessTriTessFactorsMin", b"QuadAll", b"QuadAny",
    b"QuadReadAcrossDiagonal", b"QuadReadAcrossX", b"QuadReadAcrossY", b"QuadReadLaneAt",
    b"RAYTRACING_PIPELINE_FLAG_NONE", b"RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES",
    b"RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES", b"RAY_FLAG",
    b"RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", b"RAY_FLAG_CULL_BACK_FACING_TRIANGLES",
    b"RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", b"RAY_FLAG_CULL_NON_OPAQUE", b"RAY_FLAG_CULL_OPAQUE",
    b"RAY_FLAG_FORCE_NON_OPAQUE", b"RAY_FLAG_FORCE_OPAQUE", b"RAY_FLAG_NONE",
    b"RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", b"RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES",
    b"RAY_FLAG_SKIP_TRIANGLES", b"RayFlags", b"RayTCurrent", b"RayTMin", b"ReportHit",
    b"ResourceDescriptorHeap", b"SAMPLER_FEEDBACK_MIN_MIP", b"SAMPLER_FEEDBACK_MIP_REGION_USED",
    b"STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS",
    b"STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", b"SamplerDescriptorHeap",
    b"SetMeshOutputCounts", b"TraceRay", b"UAV_MEMORY", b"WaveActiveAllEqual", b"WaveActiveAllTrue",
    b"WaveActiveAnyTrue", b"WaveActiveBallot", b"WaveActiveBitAnd", b"WaveActiveBitOr",
    b"WaveActiveBitXor", b"WaveActiveCountBits", b"WaveActiveMax", b"WaveActiveMin",
    b"WaveActiveProduct", b"WaveActiveSum", b"WaveGetLaneCount", b"WaveGetLaneIndex",
    b"WaveIsFirstLane", b"WaveMatch", b"WaveMultiPrefixBitAnd", b"WaveMultiPrefixBitOr",
    b"WaveMultiPrefixBitXor", b"WaveMultiPrefixCountBits", b"WaveMultiPrefixProduct",
    b"WaveMultiPrefixSum", b"WavePrefixCountBits", b"WavePrefixProduct", b"WavePrefixSum",
    b"WaveReadLaneAt", b"WaveReadLaneFirst", b"WorldRayDirection", b"WorldRayOrigin",
    b"WorldToObject", b"WorldToObject3x4", b"WorldToObject4x3", b"abort", b"abs", b"acos", b"all",
    b"and", b"any", b"asdouble", b"asfloat", b"asfloat16", b"asin", b"asint", b"asint16", b"asuint",
    b"asuint16", b"atan", b"atan2", b"ceil", b"clamp", b"clip", b"cos", b"cosh", b"countbits",
    b"cross", b"ddx", b"ddx_coarse", b"ddx_fine", b"ddy", b"ddy_coarse", b"ddy_fine", b"degrees",
    b"determinant", b"distance", b"dot", b"dot2add", b"dot4add_i8packed", b"dot4add_u8packed",
    b"dst", b"errorf", b"exp", b"exp2", b"f16tof32", b"f32tof16", b"faceforward", b"firstbithigh",
    b"firstbitlow", b"floor", b"fma", b"fmod", b"frac", b"frexp", b"fwidth", b"isfinite", b"isinf",
    b"isnan", b"isnormal", b"ldexp", b"length", b"lerp", b"lit", b"log", b"log10", b"log2", b"mad",
    b"max", b"min", b"modf", b"msad4", b"mul", b"noise", b"normalize", b"or", b"pack_clamp_s8",
    b"pack_clamp_u8", b"pack_s8", b"pack_u8", b"pow", b"printf", b"radians", b"rcp", b"reflect",
    b"refract", b"reversebits", b"round", b"rsqrt", b"saturate", b"select", b"sign", b"sin",
    b"sincos", b"sinh", b"smoothstep", b"source_mark", b"sqrt", b"step", b"tan", b"tanh", b"tex1D",
    b"tex1Dbias", b"tex1Dgrad", b"tex1Dlod", b"tex1Dproj", b"tex2D", b"tex2Dbias", b"tex2Dgrad",
    b"tex2Dlod", b"tex2Dproj", b"tex3D", b"tex3Dbias", b"tex3Dgrad", b"tex3Dlod", b"tex3Dproj",
    b"texCUBE", b"texCUBEbias", b"texCUBEgrad", b"texCUBElod", b"texCUBEproj", b"transpose",
    b"trunc", b"unpack_s8s16", b"unpack_s8s32", b"unpack_u8u16", b"unpack_u8u32",
};
