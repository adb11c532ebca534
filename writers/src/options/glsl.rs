//! The options that only GLSL has.

use std::fmt;

use smalt_transforms::sem::BindingPoint;

/// What the host wants of the GLSL. Every binding here is a final one, after the option `bindings`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Options {
    /// The version of the language. A shader that needs a later one is an error.
    pub version: Version,
    /// Negates a vertex's `y`, so that row 0 of a target is its top, as in WebGPU. On by default.
    /// It reverses the winding of triangles.
    pub flip_y: bool,
    /// Maps a vertex's `z` from WebGPU's 0 to 1 onto OpenGL's -1 to 1. On by default; a host that
    /// calls `glClipControl` can turn it off.
    pub map_depth: bool,
    /// Makes vertex shaders write a point size of 1. On by default; a host that draws no points
    /// can turn it off.
    pub point_size: bool,
    /// Adds a draw's first instance, from the constants, to `instance_index`. On by default; a host
    /// whose draws all start at instance 0 can turn it off.
    pub add_first_instance: bool,
    /// Reads the sizes of storage buffers from the constants, for drivers whose `.length()` is
    /// wrong.
    pub pass_buffer_sizes: bool,
    /// The index of each block, sampler uniform and image. All that the shader uses must be in the
    /// list. With no list, Smalt chooses.
    pub slots: Option<Vec<ResourceSlot>>,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            version: Version::default(),
            flip_y: true,
            map_depth: true,
            point_size: true,
            add_first_instance: true,
            pass_buffer_sizes: false,
            slots: None,
        }
    }
}

/// A resource's index among the uniform blocks, storage blocks, texture units or image units,
/// whichever its type needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct ResourceSlot {
    /// The resource.
    pub binding: BindingPoint,
    /// For a texture, the sampler that shares its unit.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub sampler: Option<BindingPoint>,
    /// Its index.
    pub index: u32,
}

impl ResourceSlot {
    /// Puts the resource at `binding`, with its `sampler` if it has one, at `index`.
    pub fn new(binding: BindingPoint, sampler: Option<BindingPoint>, index: u32) -> Self {
        ResourceSlot { binding, sampler, index }
    }
}

/// A version of GLSL. It displays, and is serialised, as `#version` spells it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Spelling", into = "&str"))]
#[non_exhaustive]
pub enum Version {
    /// `300 es`, for WebGL 2 and OpenGL ES 3.0.
    Es300,
    /// `310 es`, for OpenGL ES 3.1.
    #[default]
    Es310,
    /// `330`, for OpenGL 3.3.
    V330,
    /// `430`, for OpenGL 4.3.
    V430,
    /// `450`, for OpenGL 4.5.
    V450,
}

impl Version {
    /// Every version: those of OpenGL ES first, and the older of each kind before the newer.
    pub const ALL: &[Version] =
        &[Version::Es300, Version::Es310, Version::V330, Version::V430, Version::V450];

    /// Whether it is for OpenGL ES or WebGL.
    pub fn is_es(self) -> bool {
        matches!(self, Version::Es300 | Version::Es310)
    }

    /// Its name in [`Requirements`](crate::Requirements).
    pub(crate) fn language(self) -> &'static str {
        match self {
            Version::Es300 => "GLSL 300 es",
            Version::Es310 => "GLSL 310 es",
            Version::V330 => "GLSL 330",
            Version::V430 => "GLSL 430",
            Version::V450 => "GLSL 450",
        }
    }
}

impl From<Version> for &'static str {
    fn from(version: Version) -> &'static str {
        &version.language()["GLSL ".len()..]
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str((*self).into())
    }
}

/// The space before `es` may be left out, which spares quotes in a shell.
impl std::str::FromStr for Version {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Version, Self::Err> {
        match text {
            "300 es" | "300es" => Ok(Version::Es300),
            "310 es" | "310es" => Ok(Version::Es310),
            "330" => Ok(Version::V330),
            "430" => Ok(Version::V430),
            "450" => Ok(Version::V450),
            _ => Err(r#"the GLSL version must be "300 es", "310 es", "330", "430" or "450""#),
        }
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
#[serde(untagged, expecting = "a GLSL version, such as \"310 es\"")]
enum Spelling {
    Number(u32),
    Text(String),
}

#[cfg(feature = "serde")]
impl TryFrom<Spelling> for Version {
    type Error = &'static str;

    fn try_from(spelling: Spelling) -> Result<Version, Self::Error> {
        match spelling {
            Spelling::Number(number) => number.to_string().parse(),
            Spelling::Text(text) => text.parse(),
        }
    }
}
