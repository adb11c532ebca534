//! What a translation needs of the compiler, the device and the host, in one form for every target.

use std::fmt;

use smalt_transforms::sem::{BindingPoint, Scalar, TexelFormat};
use smalt_transforms::{Meaning, VertexFormat};

/// What some output needs. It describes the lowered module, so it cannot disagree with the code.
///
/// It displays as lines of text, which head each output that is text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Requirements {
    /// The language and its version, such as `SPIR-V 1.3` or `HLSL 2021`.
    pub language: &'static str,
    /// The least shader model, for HLSL.
    pub shader_model: Option<ShaderModel>,
    /// What to pass to the language's compiler, one argument to an item.
    pub compiler_flags: Vec<&'static str>,
    /// The optional features that the device must have enabled, by its API's names.
    pub features: Vec<&'static str>,
    /// The capabilities that SPIR-V declares.
    pub capabilities: Vec<&'static str>,
    /// The extensions of the language that the code declares.
    pub extensions: Vec<&'static str>,
    /// What the pipeline and its resources must be like.
    pub pipeline: Vec<PipelineNeed>,
    /// The block of immediate data and of values that the host supplies, if the code reads one.
    pub constants: Option<Constants>,
    /// The overrides that the API sets when it makes the pipeline.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub specialization_constants: Vec<SpecializationConstant>,
    /// Where each resource that the code declares must be bound.
    pub slots: Vec<Slot>,
    /// The entry points and resources whose names the language does not allow.
    pub renamed: Vec<Renamed>,
}

/// Something that the code relies on, and cannot declare.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(tag = "need", rename_all = "snake_case"))]
#[non_exhaustive]
pub enum PipelineNeed {
    /// The stage must be created with this required subgroup size, and with full subgroups.
    #[non_exhaustive]
    SubgroupSize {
        /// Its name in the output.
        entry_point: String,
        /// Its `@subgroup_size`.
        size: u32,
    },
    /// The stage must allow a varying subgroup size, or it sees the device's nominal one.
    #[non_exhaustive]
    VaryingSubgroupSize {
        /// Its name in the output.
        entry_point: String,
    },
    /// Depth clamping must be on if the viewport's depth range is narrower than 0 to 1.
    DepthClamp,
    /// Each view that this sampler reads must have one level and one layer.
    #[non_exhaustive]
    PlainViews {
        /// The sampler, whose coordinates are unnormalized.
        sampler: BindingPoint,
    },
    /// A storage texture must be bound through a view of another format.
    #[non_exhaustive]
    ViewFormat {
        /// The texture.
        texture: BindingPoint,
        /// The format of the view.
        format: TexelFormat,
    },
    /// A 1D texture must be a 2D texture of one row.
    #[non_exhaustive]
    OneRow {
        /// The texture.
        texture: BindingPoint,
    },
    /// The code flips `y`, so OpenGL's front face must be the opposite of WebGPU's.
    ReversedWinding,
    /// A flat varying must come from the first vertex of its primitive, and OpenGL's default is
    /// the last.
    FirstProvokingVertex,
    /// The dispatch must be given the size of a workgroup, which Metal calls a threadgroup.
    #[non_exhaustive]
    Threadgroup {
        /// Its name in the output.
        entry_point: String,
        /// Its `@workgroup_size`.
        size: [u32; 3],
        /// The length in bytes of the threadgroup memory at index 0, if it has that parameter.
        memory: Option<u32>,
    },
    /// Immediate data must be bound as a buffer of its own.
    #[non_exhaustive]
    Immediates {
        /// The buffer's index.
        index: u32,
        /// Its size in bytes.
        size: u32,
    },
    /// A vertex attribute must be declared with another format, which the shader converts.
    #[non_exhaustive]
    AttributeFormat {
        /// The attribute's location.
        location: u32,
        /// The format to declare.
        format: VertexFormat,
    },
    /// The stage links by position, so the other stage must declare the same locations.
    #[non_exhaustive]
    Signature {
        /// Its name in the output.
        entry_point: String,
        /// The locations of its outputs or inputs, in order.
        locations: Vec<u32>,
    },
}

/// The block that holds immediate data, from offset 0, and what the API does not tell a shader.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Constants {
    /// Where it is bound. Push constants have no slot.
    pub slot: Option<Address>,
    /// How many of its bytes the code may read.
    pub size: u32,
    /// What the host must put in it, beside immediate data.
    pub values: Vec<Constant>,
}

/// One value that the host supplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Constant {
    /// What it is.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub meaning: Meaning,
    /// Where it goes, in bytes.
    pub offset: u32,
}

impl Constants {
    /// Where a value goes, if the code reads it.
    pub fn offset_of(&self, meaning: Meaning) -> Option<u32> {
        self.values.iter().find(|value| value.meaning == meaning).map(|value| value.offset)
    }
}

/// An override that is left for `VkSpecializationInfo` to set.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct SpecializationConstant {
    /// Its name in the WGSL.
    pub name: String,
    /// Its `constantID`.
    pub id: u32,
    /// Its type. A `bool` takes four bytes.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub ty: Scalar,
    /// Whether it has no default, so that the host must set it.
    pub is_required: bool,
}

/// Where the API wants one resource.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Slot {
    /// The resource's group and binding, once the option `bindings` has moved it.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub binding: BindingPoint,
    /// Its place in the API's tables.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub address: Address,
    /// The sampler that is bound with this texture, where the API combines the two.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub sampler: Option<BindingPoint>,
    /// Where the buffer's size in bytes goes among the constants, if the code reads it.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub size_offset: Option<u32>,
}

/// A place in an API's tables of resources.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Address {
    /// The table: a type of descriptor, a register's letter, or the name of one of Metal's.
    pub class: &'static str,
    /// The descriptor set or register space, or the index of one of Metal's argument buffers.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub space: Option<u32>,
    /// The position in the table.
    pub index: u32,
    /// The name to look it up by, where the API binds by name.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub name: Option<String>,
}

/// A declaration that has another name in the output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Renamed {
    /// Its name in the WGSL.
    pub from: String,
    /// Its name in the output.
    pub to: String,
}

/// A shader model. It displays, and is serialised, as in `6.2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ShaderModel {
    /// The 6 of 6.2.
    pub major: u8,
    /// The 2 of 6.2.
    pub minor: u8,
}

impl fmt::Display for Requirements {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.language)?;
        if let Some(model) = self.shader_model {
            write!(f, ", shader model {model} or later")?;
        }
        for (title, items) in [
            ("\nCompile with:", &self.compiler_flags),
            ("\nDevice features:", &self.features),
            ("\nCapabilities:", &self.capabilities),
            ("\nExtensions:", &self.extensions),
        ] {
            f.write_str(if items.is_empty() { "" } else { title })?;
            for item in items {
                f.write_str(" ")?;
                f.write_str(item)?;
            }
        }
        if let Some(constants) = &self.constants {
            write!(f, "\nThe host fills {} bytes of constants", constants.size)?;
            constants.slot.iter().try_for_each(|slot| write!(f, " at {slot}"))?;
            for Constant { meaning, offset } in &constants.values {
                write!(f, "\n    at byte {offset}, {meaning}")?;
            }
        }
        for SpecializationConstant { name, id, ty, .. } in &self.specialization_constants {
            write!(f, "\nSpecialization constant {id} is `{name}: {ty}`")?;
        }
        // A text's own declarations show its signatures.
        let is_unseen = |need: &&PipelineNeed| !matches!(need, PipelineNeed::Signature { .. });
        self.pipeline.iter().filter(is_unseen).try_for_each(|need| write!(f, "\n{need}"))?;
        self.renamed
            .iter()
            .try_for_each(|Renamed { from, to }| write!(f, "\n`{from}` is named `{to}` here"))
    }
}

impl fmt::Display for PipelineNeed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            PipelineNeed::SubgroupSize { entry_point, size } => {
                write!(f, "`{entry_point}` needs full subgroups of {size}")
            }
            PipelineNeed::VaryingSubgroupSize { entry_point } => {
                write!(f, "`{entry_point}` must allow a varying subgroup size")
            }
            PipelineNeed::DepthClamp => {
                f.write_str("Clamp depth if the viewport's range is narrower than 0 to 1")
            }
            PipelineNeed::PlainViews { sampler } => {
                write!(f, "{sampler} may read only views of one level and one layer")
            }
            PipelineNeed::ViewFormat { texture, format } => {
                write!(f, "Bind {texture} through a view of {format}")
            }
            PipelineNeed::OneRow { texture } => {
                write!(f, "Bind {texture} as a 2D texture of one row")
            }
            PipelineNeed::ReversedWinding => {
                f.write_str("Reverse the front face, since y is flipped")
            }
            PipelineNeed::FirstProvokingVertex => {
                f.write_str("Take flat varyings from the first vertex")
            }
            PipelineNeed::Threadgroup { entry_point, size: [x, y, z], memory } => {
                write!(f, "Dispatch `{entry_point}` in threadgroups of {x} by {y} by {z}")?;
                memory.map_or(Ok(()), |bytes| write!(f, ", with {bytes} bytes at threadgroup 0"))
            }
            PipelineNeed::Immediates { index, size } => {
                write!(f, "The host fills {size} bytes of immediate data at buffer {index}")
            }
            PipelineNeed::AttributeFormat { location, format } => {
                write!(f, "Declare the attribute at location {location} as {}", format.name())
            }
            PipelineNeed::Signature { entry_point, locations } => {
                write!(f, "`{entry_point}` links with a stage that has the locations {locations:?}")
            }
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.name, self.space) {
            (Some(name), _) => write!(f, "`{name}`"),
            (None, Some(space)) => write!(f, "{}{}, space{space}", self.class, self.index),
            (None, None) => write!(f, "{} {}", self.class, self.index),
        }
    }
}

impl ShaderModel {
    /// What the compiler's `-T` takes for an entry point of `stage`, such as `ps_6_2`.
    pub fn profile(self, stage: smalt_transforms::sem::Stage) -> String {
        use smalt_transforms::sem::Stage;
        let stage = match stage {
            Stage::Vertex => "vs",
            Stage::Fragment => "ps",
            Stage::Compute => "cs",
            other => unreachable!("HLSL has no `{other}` stage"),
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

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for ShaderModel {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match *String::deserialize(deserializer)?.as_bytes() {
            [major @ b'5'..=b'6', b'.', minor @ b'0'..=b'9'] => {
                Ok(ShaderModel { major: major - b'0', minor: minor - b'0' })
            }
            _ => Err(serde::de::Error::custom("a shader model is written as in \"6.2\"")),
        }
    }
}
