//! The HLSL, and what a host must know to compile and run it.

use smalt_transforms::Meaning;
use smalt_transforms::sem::BindingPoint;

use crate::requirements::ShaderModel;

/// A shader in HLSL.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hlsl {
    /// The source for DXC or FXC.
    pub text: String,
    /// What it needs of the compiler and the host.
    pub requirements: Requirements,
}

/// What a Direct3D host needs most often, in a form that is `Copy`. The output's
/// [`Requirements`](crate::Requirements) have the rest.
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

impl Requirements {
    pub(super) fn of(all: &crate::Requirements) -> Requirements {
        Requirements {
            shader_model: all.shader_model.expect("HLSL has a shader model"),
            uses_16bit_types: all.compiler_flags.contains(&"-enable-16bit-types"),
            constants: all.constants.as_ref().map(|block| Constants {
                binding: block.slot.as_ref().map_or_else(BindingPoint::default, |register| {
                    BindingPoint { group: register.space.unwrap_or(0), binding: register.index }
                }),
                size: block.size,
                first_vertex: block.offset_of(Meaning::FirstVertex),
                first_instance: block.offset_of(Meaning::FirstInstance),
                num_workgroups: block.offset_of(Meaning::NumWorkgroups),
            }),
        }
    }
}
