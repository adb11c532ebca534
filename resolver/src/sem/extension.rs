//! Extensions to WGSL, and sets of them.

use std::fmt;

use crate::keywords::keywords;

keywords! {
    /// An enable-extension or a language extension.
    #[non_exhaustive]
    pub enum Extension {
        F16 = "f16",
        ClipDistances = "clip_distances",
        DualSourceBlending = "dual_source_blending",
        Subgroups = "subgroups",
        SubgroupSizeControl = "subgroup_size_control",
        PrimitiveIndex = "primitive_index",
        SmaltLiteralSamplers = "smalt_literal_samplers",
        SmaltPointCoord = "smalt_point_coord",
        ReadonlyAndReadwriteStorageTextures = "readonly_and_readwrite_storage_textures",
        Packed4x8IntegerDotProduct = "packed_4x8_integer_dot_product",
        UnrestrictedPointerParameters = "unrestricted_pointer_parameters",
        PointerCompositeAccess = "pointer_composite_access",
        UniformBufferStandardLayout = "uniform_buffer_standard_layout",
        SubgroupId = "subgroup_id",
        SubgroupUniformity = "subgroup_uniformity",
        TextureAndSamplerLet = "texture_and_sampler_let",
        TextureFormatsTier1 = "texture_formats_tier1",
        LinearIndexing = "linear_indexing",
        ImmediateAddressSpace = "immediate_address_space",
        FragmentDepth = "fragment_depth",
        BufferView = "buffer_view",
        SwizzleAssignment = "swizzle_assignment",
        TexelBuffers = "texel_buffers",
        SizedBindingArray = "sized_binding_array",
        DrawIndex = "draw_index",
        WgpuBindingArray = "wgpu_binding_array",
        WgpuF64 = "wgpu_f64",
        WgpuInt16 = "wgpu_int16",
        WgpuRayQuery = "wgpu_ray_query",
        WgpuRayQueryVertexReturn = "wgpu_ray_query_vertex_return",
        WgpuPerVertex = "wgpu_per_vertex",
        WgpuDebugPrintf = "wgpu_debug_printf",
        WgpuCooperativeMatrix = "wgpu_cooperative_matrix",
        ChromiumSubgroupMatrix = "chromium_experimental_subgroup_matrix",
    }
}

impl Extension {
    /// Whether a shader asks for it with `enable`, as opposed to `requires`.
    pub fn needs_enable(self) -> bool {
        use Extension::*;
        matches!(
            self,
            F16 | ClipDistances
                | DualSourceBlending
                | Subgroups
                | SubgroupSizeControl
                | PrimitiveIndex
                | SmaltLiteralSamplers
                | SmaltPointCoord
                | DrawIndex
                | WgpuBindingArray
                | WgpuF64
                | WgpuInt16
                | WgpuRayQuery
                | WgpuRayQueryVertexReturn
                | WgpuPerVertex
                | WgpuDebugPrintf
                | WgpuCooperativeMatrix
                | ChromiumSubgroupMatrix
        )
    }
}

/// A set of extensions, serialised as a list of names.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "Vec<Extension>", into = "Vec<Extension>"))]
pub struct Extensions(u64);

impl Extensions {
    /// No extension.
    pub const NONE: Extensions = Extensions(0);
    /// Every extension that Smalt knows.
    pub const ALL: Extensions = Extensions((1 << Extension::ALL.len()) - 1);

    /// Whether `extension` is in the set.
    #[inline]
    pub fn contains(self, extension: Extension) -> bool {
        self.0 >> extension as u32 & 1 != 0
    }

    /// Adds `extension`.
    pub fn insert(&mut self, extension: Extension) {
        self.0 |= 1 << extension as u32;
    }

    /// Removes `extension`.
    pub fn remove(&mut self, extension: Extension) {
        self.0 &= !(1 << extension as u32);
    }

    /// The extensions in the set, in a fixed order.
    pub fn iter(self) -> impl Iterator<Item = Extension> {
        Extension::ALL.iter().copied().filter(move |&extension| self.contains(extension))
    }
}

impl FromIterator<Extension> for Extensions {
    fn from_iter<I: IntoIterator<Item = Extension>>(extensions: I) -> Self {
        let mut set = Extensions::NONE;
        extensions.into_iter().for_each(|extension| set.insert(extension));
        set
    }
}

impl From<Vec<Extension>> for Extensions {
    fn from(extensions: Vec<Extension>) -> Self {
        extensions.into_iter().collect()
    }
}

impl From<Extensions> for Vec<Extension> {
    fn from(extensions: Extensions) -> Self {
        extensions.iter().collect()
    }
}

impl fmt::Debug for Extensions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
