//! Values that a shader needs from its host.

use std::fmt;

use crate::sem::{AddressSpace, BindingPoint, Global, GlobalId, Module, TypeId};

/// A value that the host supplies among the immediates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HostValue {
    /// The variable that stands for it until [`PackImmediates`](crate::PackImmediates).
    pub variable: GlobalId,
    /// Where the host puts it, in bytes. It need only be a multiple of 4, even for a vector.
    pub offset: u32,
    /// What it is, if one of Smalt's own transforms asks for it.
    pub meaning: Option<Meaning>,
}

impl HostValue {
    /// Declares a variable for a 32-bit scalar or vector.
    pub fn declare(module: &mut Module, name: &str, ty: TypeId, offset: u32) -> HostValue {
        let global = Global::new(module.names.intern(name), AddressSpace::Immediate, ty);
        HostValue { variable: module.globals.add(global), offset, meaning: None }
    }

    pub(crate) fn meaning(self, meaning: Meaning) -> HostValue {
        HostValue { meaning: Some(meaning), ..self }
    }
}

/// What the host must put in a [`HostValue`]. Each is a `u32` unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(tag = "value", rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Meaning {
    /// The draw's first vertex; in an indexed draw, its base vertex.
    FirstVertex,
    /// The draw's first instance.
    FirstInstance,
    /// The dispatch's three workgroup counts.
    NumWorkgroups,
    /// The viewport's least depth, an `f32`.
    MinDepth,
    /// The viewport's greatest depth, an `f32`.
    MaxDepth,
    /// The byte at which the shader's part of a storage buffer starts.
    BufferOffset(BindingPoint),
    /// The size in bytes of the shader's part of a storage buffer.
    BufferSize(BindingPoint),
    /// The number of mip levels in a texture's view.
    TextureLevels(BindingPoint),
    /// The number of samples in each texel of a texture.
    TextureSamples(BindingPoint),
}

impl fmt::Display for Meaning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Meaning::FirstVertex => f.write_str("the first vertex"),
            Meaning::FirstInstance => f.write_str("the first instance"),
            Meaning::NumWorkgroups => f.write_str("the three workgroup counts"),
            Meaning::MinDepth => f.write_str("the viewport's least depth"),
            Meaning::MaxDepth => f.write_str("the viewport's greatest depth"),
            Meaning::BufferOffset(point) => write!(f, "the offset of {point}"),
            Meaning::BufferSize(point) => write!(f, "the size of {point}"),
            Meaning::TextureLevels(point) => write!(f, "the number of levels of {point}"),
            Meaning::TextureSamples(point) => write!(f, "the number of samples of {point}"),
        }
    }
}
