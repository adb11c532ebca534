//! The words that MSL and its standard library have a use for.

use crate::c_like::{WordSet, word_set};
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
    matches!(word.as_bytes(), [] | [b'0'..=b'9', ..] | [b'_', b'A'..=b'Z', ..])
        || !word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        || word.as_bytes().windows(2).any(|pair| pair == b"__")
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
    "bfloat", "bool", "char", "double", "float", "half", "int", "llong", "long", "short", "uchar",
    "uint", "ullong", "ulong", "ushort",
};

const FLOAT_LIMITS: WordSet = word_set! {
    "DECIMAL_DIG", "DENORM_MIN", "DIG", "EPSILON", "MANT_DIG", "MAX", "MAX_10_EXP", "MAX_EXP",
    "MIN", "MIN_10_EXP", "MIN_EXP", "RADIX", "TRUE_MIN",
};

const NUMBERS: WordSet = word_set! {
    "1_PI", "2_PI", "2_SQRTPI", "E", "LN10", "LN2", "LOG10E", "LOG2E", "PI", "PI_2", "PI_4",
    "SQRT1_2", "SQRT2",
};

const LANE_FUNCTIONS: WordSet = word_set! {
    "active_threads_mask", "all", "and", "any", "ballot", "broadcast", "broadcast_first",
    "is_first", "is_helper_thread", "max", "min", "or", "prefix_exclusive_product",
    "prefix_exclusive_sum", "prefix_inclusive_product", "prefix_inclusive_sum", "product",
    "shuffle", "shuffle_and_fill_down", "shuffle_and_fill_up", "shuffle_down",
    "shuffle_rotate_down", "shuffle_rotate_up", "shuffle_up", "shuffle_xor", "sum", "xor",
};

/// Keywords and macros, and the types that a member must not hide.
const KEYWORDS: WordSet = word_set! {
    "ATOMIC_FLAG_INIT", "ATOMIC_VAR_INIT", "CHAR_BIT", "CHAR_MAX", "CHAR_MIN", "FP_ILOGB0",
    "FP_ILOGBNAN", "HUGE_VAL", "HUGE_VALBF", "HUGE_VALF", "HUGE_VALH", "INFINITY", "INT_MAX",
    "INT_MIN", "LLONG_MAX", "LLONG_MIN", "LONG_MAX", "LONG_MIN", "MAXBFLOAT", "MAXDOUBLE",
    "MAXFLOAT", "MAXHALF", "NAN", "NULL", "SCHAR_MAX", "SCHAR_MIN", "SHRT_MAX", "SHRT_MIN",
    "UCHAR_MAX", "UINT_MAX", "ULLONG_MAX", "ULONG_MAX", "USHRT_MAX", "alignas", "alignof", "and",
    "and_eq", "array", "as_type", "asm", "assert", "atomic_int", "atomic_uint", "auto", "bitand",
    "bitor", "break", "case", "catch", "char16_t", "char32_t", "char8_t", "class", "co_await",
    "co_return", "co_yield", "coherent", "compl", "compute", "concept", "const", "const_cast",
    "constant", "consteval", "constexpr", "constinit", "continue", "decltype", "default", "defined",
    "delete", "depth2d", "depth2d_array", "depth2d_ms", "depthcube", "depthcube_array", "device",
    "do", "dynamic_cast", "else", "enum", "explicit", "export", "extern", "false", "for",
    "fragment", "friend", "goto", "if", "inline", "int16_t", "int32_t", "int64_t", "int8_t",
    "intptr_t", "kernel", "mutable", "namespace", "new", "noexcept", "not", "not_eq", "nullptr",
    "object_data", "operator", "or", "or_eq", "private", "protected", "ptrdiff_t", "public",
    "ray_data", "register", "reinterpret_cast", "requires", "restrict", "return", "sampler",
    "signed", "size_t", "sizeof", "stage_in", "static", "static_assert", "static_cast", "struct",
    "switch", "template", "texture1d", "texture2d", "texture2d_array", "texture2d_ms", "texture3d",
    "texture_buffer", "texturecube", "texturecube_array", "this", "thread", "thread_local",
    "threadgroup", "threadgroup_imageblock", "throw", "true", "try", "typedef", "typeid",
    "typename", "typeof", "uint16_t", "uint32_t", "uint64_t", "uint8_t", "uintptr_t", "union",
    "unsigned", "using", "vertex", "virtual", "void", "volatile", "wchar_t", "wgsl_point_size",
    "while", "xor", "xor_eq",
};

/// What else the namespace `metal` holds, and `main`.
const LIBRARY: WordSet = word_set! {
    "abs", "absdiff", "access", "acos", "acosh", "address", "address_space", "addsat", "aligned",
    "all", "any", "array_ref", "asin", "asinh", "atan", "atan2", "atanh", "atomic", "atomic_bool",
    "atomic_compare_exchange_weak_explicit", "atomic_exchange_explicit",
    "atomic_fetch_add_explicit", "atomic_fetch_and_explicit", "atomic_fetch_max_explicit",
    "atomic_fetch_min_explicit", "atomic_fetch_or_explicit", "atomic_fetch_sub_explicit",
    "atomic_fetch_xor_explicit", "atomic_flag", "atomic_float", "atomic_load_explicit",
    "atomic_long", "atomic_max_explicit", "atomic_min_explicit", "atomic_store_explicit",
    "atomic_thread_fence", "atomic_ulong", "bias", "bool_constant", "border_color", "ceil", "clamp",
    "clz", "command_buffer", "compare_func", "component", "compute_command",
    "compute_pipeline_state", "conditional", "coord", "copysign", "cos", "cosh", "cospi", "cross",
    "ctz", "cull_mode", "declval", "depth2d_ms_array", "depth_clip_mode", "depth_stencil_state",
    "determinant", "dfdx", "dfdy", "discard_fragment", "distance", "distance_squared", "divide",
    "dot", "enable_if", "enable_if_t", "exp", "exp10", "exp2", "extract_bits", "fabs",
    "faceforward", "false_type", "fast", "fdim", "filter", "floor", "fma", "fmax", "fmax3",
    "fmedian3", "fmin", "fmin3", "fmod", "fract", "frexp", "fwidth", "get_num_samples",
    "get_sample_position", "gradient2d", "gradient3d", "gradientcube", "hadd", "ilogb",
    "imageblock", "imageblock_layout_explicit", "imageblock_layout_implicit", "imageblock_slice",
    "initializer_list", "insert_bits", "integral_constant", "interpolant", "interpolation",
    "is_function_constant_defined", "is_null_sampler", "is_null_texture", "is_same", "isfinite",
    "isinf", "isnan", "isnormal", "isordered", "isunordered", "ldexp", "length", "length_squared",
    "level", "lod_clamp", "lod_options", "log", "log10", "log2", "mad24", "madhi", "madsat",
    "mag_filter", "main", "make_uniform", "matrix", "max", "max3", "max_anisotropy", "median3",
    "mem_flags", "memory_order", "memory_order_relaxed", "memory_order_seq_cst", "memory_scope",
    "mesh", "mesh_grid_properties", "metal", "min", "min3", "min_filter", "min_lod_clamp",
    "mip_filter", "mix", "modf", "mul24", "mulhi", "nextafter", "normalize", "nullptr_t",
    "numeric_limits", "os_log", "pack_float_to_snorm2x16", "pack_float_to_snorm4x8",
    "pack_float_to_srgb_unorm4x8", "pack_float_to_unorm10a2", "pack_float_to_unorm2x16",
    "pack_float_to_unorm4x8", "pack_float_to_unorm565", "pack_half_to_snorm2x16",
    "pack_half_to_snorm4x8", "pack_half_to_srgb_unorm4x8", "pack_half_to_unorm10a2",
    "pack_half_to_unorm2x16", "pack_half_to_unorm4x8", "pack_half_to_unorm565", "packed_vec",
    "patch_control_point", "popcount", "pow", "powr", "precise", "primitive_type", "quad_vote",
    "r16snorm", "r16unorm", "r8snorm", "r8unorm", "r_address", "rasterization_rate_map_data",
    "rasterization_rate_map_decoder", "raytracing", "reduction", "reflect", "refract",
    "render_command", "render_pipeline_state", "reverse_bits", "rg11b10f", "rg16snorm", "rg16unorm",
    "rg8snorm", "rg8unorm", "rgb10a2", "rgb9e5", "rgba16snorm", "rgba16unorm", "rgba8snorm",
    "rgba8unorm", "rhadd", "rint", "rotate", "round", "rsqrt", "s_address", "saturate", "select",
    "sign", "signbit", "simd", "simd_vote", "simdgroup_barrier", "simdgroup_bfloat8x8",
    "simdgroup_float8x8", "simdgroup_half8x8", "simdgroup_load", "simdgroup_matrix",
    "simdgroup_multiply", "simdgroup_multiply_accumulate", "simdgroup_store", "sin", "sincos",
    "sinh", "sinpi", "smoothstep", "sparse_color", "sqrt", "srgba8unorm", "std", "step", "subsat",
    "t_address", "tan", "tanh", "tanpi", "texture1d_array", "texture2d_ms_array", "thread_scope",
    "threadgroup_barrier", "topology", "transpose", "triangle_fill_mode", "true_type", "trunc",
    "uniform", "unpack_snorm2x16_to_float", "unpack_snorm2x16_to_half", "unpack_snorm4x8_to_float",
    "unpack_snorm4x8_to_half", "unpack_unorm10a2_to_float", "unpack_unorm10a2_to_half",
    "unpack_unorm2x16_to_float", "unpack_unorm2x16_to_half", "unpack_unorm4x8_srgb_to_float",
    "unpack_unorm4x8_srgb_to_half", "unpack_unorm4x8_to_float", "unpack_unorm4x8_to_half",
    "unpack_unorm565_to_float", "unpack_unorm565_to_half", "vec", "visible_function_table",
    "winding",
};
