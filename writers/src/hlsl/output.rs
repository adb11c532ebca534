//! The HLSL, and what a host must know to compile and run it.

use std::fmt;

use smalt_transforms::sem::{BindingPoint, Stage};

/// A shader in HLSL.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hlsl {
    /// The source for DXC.
    pub text: String,
    /// What it needs of the compiler and the host.
    pub requirements: Requirements,
}

/// What some HLSL needs of the compiler and the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Requirements {
    /// The least shader model.
    pub shader_model: ShaderModel,
    /// Whether DXC needs `-enable-16bit-types`.
    pub uses_16bit_types: bool,
    /// The constant buffer that the host must fill, if the shader reads it.
    pub constants: Option<Constants>,
}

/// The constant buffer that holds immediate data and what Direct3D does not tell a shader. Each
/// offset is in bytes, and is there only if the shader reads that value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Constants {
    /// Its space (`group`) and `b` register (`binding`).
    pub binding: BindingPoint,
    /// How many of its bytes the shader may read.
    pub size: u32,
    /// Where the draw's first vertex goes; in an indexed draw, its base vertex.
    pub first_vertex: Option<u32>,
    /// Where the draw's first instance goes.
    pub first_instance: Option<u32>,
    /// Where the dispatch's three workgroup counts go.
    pub num_workgroups: Option<u32>,
}

/// A shader model. It displays, and is serialised, as in `6.2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ShaderModel {
    /// The 6 of 6.2.
    pub major: u8,
    /// The 2 of 6.2.
    pub minor: u8,
}

impl ShaderModel {
    /// What DXC's `-T` takes for an entry point of `stage`, such as `ps_6_2`.
    pub fn profile(self, stage: Stage) -> String {
        let stage = match stage {
            Stage::Vertex => "vs",
            Stage::Fragment => "ps",
            Stage::Compute => "cs",
        };
        format!("{stage}_{}_{}", self.major, self.minor)
    }
}

impl fmt::Display for ShaderModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for ShaderModel {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
