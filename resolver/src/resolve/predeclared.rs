//! The names that WGSL declares for every shader.

use super::{Meaning, Resolver};
use crate::sem::*;

/// A name that becomes a type with a template list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Generator {
    Vector { size: u8 },
    Matrix { columns: u8, rows: u8 },
    Array,
    Atomic,
    Pointer,
    Buffer,
    SampledTexture(Dimension),
    MultisampledTexture,
    StorageTexture(Dimension),
    BindingArray,
    AccelerationStructure,
    RayQuery,
    CooperativeMatrix { size: u8 },
    SubgroupMatrix(MatrixRole),
}

impl Generator {
    /// Whether a constructor can work out the template list from its arguments.
    pub fn can_be_inferred(self) -> bool {
        matches!(self, Generator::Vector { .. } | Generator::Matrix { .. } | Generator::Array)
    }
}

/// The address spaces that the source can name.
pub const ADDRESS_SPACES: &[&str] =
    &["function", "private", "workgroup", "uniform", "storage", "immediate"];

/// The access modes of standard WGSL.
pub(super) const ACCESS_MODES: &[&str] = &["read", "write", "read_write"];

impl Resolver<'_> {
    pub(super) fn predeclared(&mut self, name: &str) -> Meaning {
        let meaning = match name {
            "bool" => Some(Meaning::Type(TypeId::BOOL)),
            "i32" => Some(Meaning::Type(TypeId::I32)),
            "u32" => Some(Meaning::Type(TypeId::U32)),
            "f32" => Some(Meaning::Type(TypeId::F32)),
            "f16" => Some(Meaning::Type(TypeId::F16)),
            "array" => Some(Meaning::Generator(Generator::Array)),
            "atomic" => Some(Meaning::Generator(Generator::Atomic)),
            "ptr" => Some(Meaning::Generator(Generator::Pointer)),
            "buffer" => Some(Meaning::Generator(Generator::Buffer)),
            "texel_buffer" => {
                Some(Meaning::Generator(Generator::StorageTexture(Dimension::Buffer)))
            }
            "sampler" | "sampler_comparison" => {
                let sampler = Type::Sampler { comparison: name != "sampler" };
                Some(Meaning::Type(self.module.types.intern(sampler)))
            }
            _ => numeric_type(name.as_bytes())
                .or_else(|| Builtin::from_name(name).map(Meaning::Builtin))
                .or_else(|| self.texture_type(name.strip_prefix("texture_")?))
                .or_else(|| is_enumerant(name).then_some(Meaning::Enumerant))
                .or_else(|| self.native_name(name)),
        };
        meaning.unwrap_or(Meaning::Undeclared)
    }

    fn texture_type(&mut self, suffix: &str) -> Option<Meaning> {
        use Dimension::*;
        let shape = |name, allowed: &[Dimension]| {
            Dimension::from_name(name).filter(|dimension| allowed.contains(dimension))
        };
        let (dimension, class) = match suffix {
            "external" => (D2, TextureClass::External),
            "depth_multisampled_2d" => (D2, TextureClass::DepthMultisampled),
            "multisampled_2d" => return Some(Meaning::Generator(Generator::MultisampledTexture)),
            _ if let Some(name) = suffix.strip_prefix("depth_") => {
                (shape(name, &[D2, D2Array, Cube, CubeArray])?, TextureClass::Depth)
            }
            _ if let Some(name) = suffix.strip_prefix("storage_") => {
                let dimension = shape(name, &[D1, D2, D2Array, D3])?;
                return Some(Meaning::Generator(Generator::StorageTexture(dimension)));
            }
            _ => {
                let dimension = shape(suffix, &[D1, D2, D2Array, D3, Cube, CubeArray])?;
                return Some(Meaning::Generator(Generator::SampledTexture(dimension)));
            }
        };
        Some(Meaning::Type(self.module.types.intern(Type::Texture(Texture { dimension, class }))))
    }
}

/// `vecN` and `matCxR`, and their aliases such as `vec3f`.
fn numeric_type(name: &[u8]) -> Option<Meaning> {
    let (columns, rows, suffix) = match name {
        [b'v', b'e', b'c', size @ b'2'..=b'4', suffix @ ..] => (1, size - b'0', suffix),
        [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4', suffix @ ..] => {
            (columns - b'0', rows - b'0', suffix)
        }
        _ => return None,
    };
    let scalar = match (suffix, columns) {
        (b"", 1) => return Some(Meaning::Generator(Generator::Vector { size: rows })),
        (b"", _) => return Some(Meaning::Generator(Generator::Matrix { columns, rows })),
        (b"f", _) => Scalar::F32,
        (b"h", _) => Scalar::F16,
        (b"i", 1) => Scalar::I32,
        (b"u", 1) => Scalar::U32,
        _ => return None,
    };
    Some(Meaning::Type(TypeId::matrix(columns.into(), rows.into(), scalar)))
}

fn is_enumerant(name: &str) -> bool {
    ADDRESS_SPACES.contains(&name)
        || ACCESS_MODES.contains(&name)
        || TexelFormat::from_name(name).is_some()
}

/// The predeclared types and generators, for suggestions.
#[rustfmt::skip]
pub const TYPE_NAMES: &[&str] = &[
    "f32", "i32", "u32", "f16", "bool", "array", "atomic", "ptr", "buffer",
    "vec2", "vec3", "vec4", "vec2f", "vec3f", "vec4f", "vec2i", "vec3i", "vec4i",
    "vec2u", "vec3u", "vec4u", "vec2h", "vec3h", "vec4h",
    "mat2x2", "mat2x3", "mat2x4", "mat3x2", "mat3x3", "mat3x4", "mat4x2", "mat4x3", "mat4x4",
    "mat2x2f", "mat2x3f", "mat2x4f", "mat3x2f", "mat3x3f", "mat3x4f", "mat4x2f", "mat4x3f", "mat4x4f",
    "sampler", "sampler_comparison", "texel_buffer", "texture_external", "texture_multisampled_2d",
    "texture_1d", "texture_2d", "texture_2d_array", "texture_3d", "texture_cube", "texture_cube_array",
    "texture_depth_2d", "texture_depth_2d_array", "texture_depth_cube", "texture_depth_cube_array",
    "texture_depth_multisampled_2d",
    "texture_storage_1d", "texture_storage_2d", "texture_storage_2d_array", "texture_storage_3d",
];
