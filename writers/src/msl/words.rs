//! The words that MSL and its standard library have a use for.

use crate::c_like::{WordSet, has_double_underscore, is_identifier, word_set};
use crate::names::Word;

/// What the name of each member that is padding starts with.
pub(super) const PADDING: &str = "wgsl_padding_";

/// The name of the output that holds the point size.
pub(super) const POINT_SIZE: &str = "wgsl_point_size";

pub(super) fn classify(word: &str) -> Word {
    if is_illegal(word) {
        Word::Illegal
    } else if KEYWORDS.contains(word) || is_number_type(word) || is_float_macro(word) {
        Word::Keyword
    } else if LIBRARY.contains(word) || is_lane_function(word) {
        Word::Predeclared
    } else {
        Word::Free
    }
}

/// C++ keeps for itself the names that hold `__`, or start with `_` and a capital.
fn is_illegal(word: &str) -> bool {
    !is_identifier(word)
        || has_double_underscore(word)
        || matches!(word.as_bytes(), [b'_', b'A'..=b'Z', ..])
        || word.starts_with("METAL_")
        || word.starts_with(PADDING)
}

/// Whether it is a scalar, a vector or a matrix, packed or not. Wider vectors are reserved.
fn is_number_type(word: &str) -> bool {
    let word = word.strip_prefix("packed_").unwrap_or(word);
    let scalar = match word.as_bytes() {
        [rest @ .., b'2'..=b'4', b'x', b'2'..=b'4']
        | [rest @ .., b'2'..=b'4' | b'8']
        | [rest @ .., b'1', b'6'] => &word[..rest.len()],
        _ => word,
    };
    SCALARS.contains(scalar)
}

/// Whether it is a macro such as `FLT_MAX` or `M_PI_F`.
fn is_float_macro(word: &str) -> bool {
    if !word.starts_with(['B', 'D', 'F', 'H', 'M']) {
        return false;
    }
    match word.split_once('_') {
        Some(("FLT" | "HALF" | "DBL" | "BFLT" | "BFLOAT", limit)) => FLOAT_LIMITS.contains(limit),
        Some(("M", number)) => NUMBERS.contains(match number.rsplit_once('_') {
            Some((number, "F" | "H" | "BF")) => number,
            _ => number,
        }),
        _ => false,
    }
}

fn is_lane_function(word: &str) -> bool {
    let function = word.strip_prefix("simd_").or_else(|| word.strip_prefix("quad_"));
    function.is_some_and(|function| LANE_FUNCTIONS.contains(function))
}

const SCALARS: WordSet = word_set! {
    b"bfloat", b"bool", b"char", b"double", b"float", b"half", b"int", b"llong", b"long", b"short",
    b"uchar", b"uint", b"ullong", b"ulong", b"ushort",
};

const FLOAT_LIMITS: WordSet = word_set! {
    b"DECIMAL_DIG", b"DENORM_MIN", b"DIG", b"EPSILON", b"MANT_DIG", b"MAX", b"MAX_10_EXP",
    b"MAX_EXP", b"MIN", b"MIN_10_EXP", b"MIN_EXP", b"RADIX", b"TRUE_MIN",
};

const NUMBERS: WordSet = word_set! {
    b"1_PI", b"2_PI", b"2_SQRTPI", b"E", b"LN10", b"LN2", b"LOG10E", b"LOG2E", b"PI", b"PI_2",
    b"PI_4", b"SQRT1_2", b"SQRT2",
};

const LANE_FUNCTIONS: WordSet = word_set! {
    b"active_threads_mask", b"all", b"and", b"any", b"ballot", b"broadcast", b"broadcast_first",
    b"is_first", b"is_helper_thread", b"max", b"min", b"or", b"prefix_exclusive_product",
    b"prefix_exclusive_sum", b"prefix_inclusive_product", b"prefix_inclusive_sum", b"product",
    b"shuffle", b"shuffle_and_fill_down", b"shuffle_and_fill_up", b"shuffle_down",
    b"shuffle_rotate_down", b"shuffle_rotate_up", b"shuffle_up", b"shuffle_xor", b"sum", b"xor",
};

/// Keywords and macros, and the types that a member must not hide.
const KEYWORDS: WordSet = word_set! {
    b"ATOMIC_FLAG_INIT", b"ATOMIC_VAR_INIT", b"CHAR_BIT", b"CHAR_MAX", b"CHAR_MIN", b"FP_ILOGB0",
    b"FP_ILOGBNAN", b"HUGE_VAL", b"HUGE_VALBF", b"HUGE_VALF", b"HUGE_VALH", b"INFINITY", b"INT_MAX",
    b"INT_MIN", b"LLONG_MAX", b"LLONG_MIN", b"LONG_MAX", b"LONG_MIN", b"MAXBFLOAT", b"MAXDOUBLE",
    b"MAXFLOAT", b"MAXHALF", b"NAN", b"NULL", b"SCHAR_MAX", b"SCHAR_MIN", b"SHRT_MAX", b"SHRT_MIN",
    b"UCHAR_MAX", b"UINT_MAX", b"ULLONG_MAX", b"ULONG_MAX", b"USHRT_MAX", b"alignas", b"alignof",
    b"and", b"and_eq", b"array", b"as_type", b"asm", b"assert", b"atomic_int", b"atomic_uint",
    b"auto", b"bitand", b"bitor", b"break", b"case", b"catch", b"char16_t", b"char32_t", b"char8_t",
    b"class", b"co_await", b"co_return", b"co_yield", b"coherent", b"compl", b"compute", b"concept",
    b"const", b"const_cast", b"constant", b"consteval", b"constexpr", b"constinit", b"continue",
    b"decltype", b"default", b"defined", b"delete", b"depth2d", b"depth2d_array", b"depth2d_ms",
    b"depthcube", b"depthcube_array", b"device", b"do", b"dynamic_cast", b"else", b"enum",
    b"explicit", b"export", b"extern", b"false", b"for", b"fragment", b"friend", b"goto", b"if",
    b"inline", b"int16_t", b"int32_t", b"int64_t", b"int8_t", b"intptr_t", b"kernel", b"mutable",
    b"namespace", b"new", b"noexcept", b"not", b"not_eq", b"nullptr", b"object_data", b"operator",
    b"or", b"or_eq", b"private", b"protected", b"ptrdiff_t", b"public", b"ray_data", b"register",
    b"reinterpret_cast", b"requires", b"restrict", b"return", b"sampler", b"signed", b"size_t",
    b"sizeof", b"stage_in", b"static", b"static_assert", b"static_cast", b"struct", b"switch",
    b"template", b"texture1d", b"texture2d", b"texture2d_array", b"texture2d_ms", b"texture3d",
    b"texture_buffer", b"texturecube", b"texturecube_array", b"this", b"thread", b"thread_local",
    b"threadgroup", b"threadgroup_imageblock", b"throw", b"true", b"try", b"typedef", b"typeid",
    b"typename", b"typeof", b"uint16_t", b"uint32_t", b"uint64_t", b"uint8_t", b"uintptr_t",
    b"union", b"unsigned", b"using", b"vertex", b"virtual", b"void", b"volatile", b"wchar_t",
    b"wgsl_point_size", b"while", b"xor", b"xor_eq",
};

/// What else the namespace `metal` holds, and `main`.
const LIBRARY: WordSet = word_set! {
    b"abs", b"absdiff", b"access", b"acos", b"acosh", b"address", b"address_space", b"addsat",
    b"aligned", b"all", b"any", b"array_ref", b"asin", b"asinh", b"atan", b"atan2", b"atanh",
    b"atomic", b"atomic_bool", b"atomic_compare_exchange_weak_explicit",
    b"atomic_exchange_explicit", b"atomic_fetch_add_explicit", b"atomic_fetch_and_explicit",
    b"atomic_fetch_max_explicit", b"atomic_fetch_min_explicit", b"atomic_fetch_or_explicit",
    b"atomic_fetch_sub_explicit", b"atomic_fetch_xor_explicit", b"atomic_flag", b"atomic_float",
    b"atomic_load_explicit", b"atomic_long", b"atomic_max_explicit", b"atomic_min_explicit",
    b"atomic_store_explicit", b"atomic_thread_fence", b"atomic_ulong", b"bias", b"bool_constant",
    b"border_color", b"ceil", b"clamp", b"clz", b"command_buffer", b"compare_func", b"component",
    b"compute_command", b"compute_pipeline_state", b"conditional", b"coord", b"copysign", b"cos",
    b"cosh", b"cospi", b"cross", b"ctz", b"cull_mode", b"declval", b"depth2d_ms_array",
    b"depth_clip_mode", b"depth_stencil_state", b"determinant", b"dfdx", b"dfdy",
    b"discard_fragment", b"distance", b"distance_squared", b"divide", b"dot", b"enable_if",
    b"enable_if_t", b"exp", b"exp10", b"exp2", b"extract_bits", b"fabs", b"faceforward",
    b"false_type", b"fast", b"fdim", b"filter", b"floor", b"fma", b"fmax", b"fmax3", b"fmedian3",
    b"fmin", b"fmin3", b"fmod", b"fract", b"frexp", b"fwidth", b"get_num_samples",
    b"get_sample_position", b"gradient2d", b"gradient3d", b"gradientcube", b"hadd", b"ilogb",
    b"imageblock", b"imageblock_layout_explicit", b"imageblock_layout_implicit",
    b"imageblock_slice", b"initializer_list", b"insert_bits", b"integral_constant", b"interpolant",
    b"interpolation", b"is_function_constant_defined", b"is_null_sampler", b"is_null_texture",
    b"is_same", b"isfinite", b"isinf", b"isnan", b"isnormal", b"isordered", b"isunordered",
    b"ldexp", b"length", b"length_squared", b"level", b"lod_clamp", b"lod_options", b"log",
    b"log10", b"log2", b"mad24", b"madhi", b"madsat", b"mag_filter", b"main",
    b"make_filled_simdgroup_matrix", b"make_uniform",
    b"matrix", b"max", b"max3", b"max_anisotropy", b"median3", b"mem_flags", b"memory_order",
    b"memory_order_relaxed", b"memory_order_seq_cst", b"memory_scope", b"mesh",
    b"mesh_grid_properties", b"metal", b"min", b"min3", b"min_filter", b"min_lod_clamp",
    b"mip_filter", b"mix", b"modf", b"mul24", b"mulhi", b"nextafter", b"normalize", b"nullptr_t",
    b"numeric_limits", b"os_log", b"pack_float_to_snorm2x16", b"pack_float_to_snorm4x8",
    b"pack_float_to_srgb_unorm4x8", b"pack_float_to_unorm10a2", b"pack_float_to_unorm2x16",
    b"pack_float_to_unorm4x8", b"pack_float_to_unorm565", b"pack_half_to_snorm2x16",
    b"pack_half_to_snorm4x8", b"pack_half_to_srgb_unorm4x8", b"pack_half_to_unorm10a2",
    b"pack_half_to_unorm2x16", b"pack_half_to_unorm4x8", b"pack_half_to_unorm565", b"packed_vec",
    b"patch_control_point", b"popcount", b"pow", b"powr", b"precise", b"primitive_type",
    b"quad_vote", b"r16snorm", b"r16unorm", b"r8snorm", b"r8unorm", b"r_address",
    b"rasterization_rate_map_data", b"rasterization_rate_map_decoder", b"raytracing", b"reduction",
    b"reflect", b"refract", b"render_command", b"render_pipeline_state", b"reverse_bits",
    b"rg11b10f", b"rg16snorm", b"rg16unorm", b"rg8snorm", b"rg8unorm", b"rgb10a2", b"rgb9e5",
    b"rgba16snorm", b"rgba16unorm", b"rgba8snorm", b"rgba8unorm", b"rhadd", b"rint", b"rotate",
    b"round", b"rsqrt", b"s_address", b"saturate", b"select", b"sign", b"signbit", b"simd",
    b"simd_vote", b"simdgroup_barrier", b"simdgroup_bfloat8x8", b"simdgroup_float8x8",
    b"simdgroup_half8x8", b"simdgroup_load", b"simdgroup_matrix", b"simdgroup_multiply",
    b"simdgroup_multiply_accumulate", b"simdgroup_store", b"sin", b"sincos", b"sinh", b"sinpi",
    b"smoothstep", b"sparse_color", b"sqrt", b"srgba8unorm", b"std", b"step", b"subsat",
    b"t_address", b"tan", b"tanh", b"tanpi", b"texture1d_array", b"texture2d_ms_array",
    b"thread_scope", b"threadgroup_barrier", b"topology", b"transpose", b"triangle_fill_mode",
    b"true_type", b"trunc", b"uniform", b"unpack_snorm2x16_to_float", b"unpack_snorm2x16_to_half",
    b"unpack_snorm4x8_to_float", b"unpack_snorm4x8_to_half", b"unpack_unorm10a2_to_float",
    b"unpack_unorm10a2_to_half", b"unpack_unorm2x16_to_float", b"unpack_unorm2x16_to_half",
    b"unpack_unorm4x8_srgb_to_float", b"unpack_unorm4x8_srgb_to_half", b"unpack_unorm4x8_to_float",
    b"unpack_unorm4x8_to_half", b"unpack_unorm565_to_float", b"unpack_unorm565_to_half", b"vec",
    b"visible_function_table", b"winding",
};
