//! The words that a declaration in printed WGSL must not hide.

use smalt_resolver::sem::{Access, AddressSpace, Module, TexelFormat};

use crate::names::Word;

/// Builtin functions are not among these: the printer reserves those that the module calls.
pub(super) fn classify(word: &str) -> Word {
    if word.is_empty() || word == "_" || word.starts_with("__") {
        Word::Illegal
    } else if smalt_lang::is_keyword(word) || smalt_lang::is_reserved(word) {
        Word::Keyword
    } else if is_type(word) || is_enumerant(word) || matches!(word, "frexp" | "modf") {
        Word::Predeclared
    } else {
        Word::Free
    }
}

/// The classifier for a module, which may also need the words of the native extensions.
pub(super) fn classifier(module: &Module) -> fn(&str) -> Word {
    if module.may_be_native { classify_native } else { classify }
}

#[rustfmt::skip]
fn classify_native(word: &str) -> Word {
    match word {
        "i64" | "u64" | "f64" | "i16" | "u16" | "i8" | "u8" | "binding_array" | "A" | "B" | "C"
        | "acceleration_structure" | "ray_query" | "vertex_return" | "RayDesc" | "RayIntersection"
        | "coop_mat8x8" | "coop_mat16x16" | "row_major" | "col_major" | "subgroup_matrix_left"
        | "subgroup_matrix_right" | "subgroup_matrix_result" | "mat2x2" | "mat2x3" | "mat2x4"
        | "mat3x2" | "mat3x3" | "mat3x4" | "mat4x2" | "mat4x3" | "mat4x4" => Word::Predeclared,
        _ => classify(word),
    }
}

fn is_enumerant(word: &str) -> bool {
    AddressSpace::from_name(word).is_some_and(|space| space != AddressSpace::Handle)
        || Access::from_name(word).is_some()
        || TexelFormat::from_name(word).is_some()
}

#[rustfmt::skip]
pub(super) fn is_type(word: &str) -> bool {
    if let Some(shape) = word.strip_prefix("texture_") {
        let shape = shape.trim_start_matches("depth_").trim_start_matches("storage_");
        return matches!(
            shape,
            "1d" | "2d" | "2d_array" | "3d" | "cube" | "cube_array" | "multisampled_2d" | "external"
        );
    }
    matches!(
        word.as_bytes(),
        b"bool" | b"i32" | b"u32" | b"f32" | b"f16" | b"array" | b"atomic" | b"ptr" | b"buffer"
        | b"sampler" | b"sampler_comparison" | b"texel_buffer"
        | [b'v', b'e', b'c', b'2'..=b'4']
        | [b'v', b'e', b'c', b'2'..=b'4', b'i' | b'u' | b'f' | b'h']
        | [b'm', b'a', b't', b'2'..=b'4', b'x', b'2'..=b'4', b'f' | b'h']
    )
}
