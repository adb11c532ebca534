//! What SPIR-V needs of the Vulkan device and of the pipeline.

use smalt_transforms::ResourceClass;
use smalt_transforms::kit::{inputs, outputs};
use smalt_transforms::lowering::Lowered;
use smalt_transforms::sem::{
    AddressSpace, BuiltinValue, Coordinates, Global, Module, Stage, TexelFormat, Texture,
    TextureClass,
};

use super::writer::Writer;
use super::{Reconvergence, Version};
use crate::Requirements;
use crate::options::capabilities::{Implications, implications};
use crate::requirements::{Address, Constants, PipelineNeed, Slot};

impl Writer<'_> {
    /// Notes a feature that no capability stands for.
    pub(super) fn require_feature(&mut self, feature: &'static str) {
        if !self.needs.features.contains(&feature) {
            self.needs.features.push(feature);
        }
    }

    /// All that the module needs, once its functions have been written.
    pub(super) fn requirements(&mut self, lowered: &Lowered) -> Requirements {
        for capability in self.capabilities.clone() {
            let Implications { name, feature, extension, since } = implications(capability);
            self.needs.capabilities.push(name);
            feature.into_iter().for_each(|feature| self.require_feature(feature));
            let is_built_in = since.is_some_and(|since| self.device.version >= since);
            let is_new = |name: &&str| !is_built_in && !self.needs.extensions.contains(name);
            self.needs.extensions.extend(extension.filter(is_new));
        }
        let is_non_semantic = self.debugger.is_some() || self.printf_set.is_some();
        if is_non_semantic && self.device.version < Version::V1_6 {
            self.needs.extensions.push("SPV_KHR_non_semantic_info");
        }
        self.note_options();
        self.note_entry_points();
        self.note_resources();
        Requirements {
            language: match self.device.version {
                Version::V1_3 => "SPIR-V 1.3",
                Version::V1_4 => "SPIR-V 1.4",
                Version::V1_5 => "SPIR-V 1.5",
                Version::V1_6 => "SPIR-V 1.6",
            },
            constants: lowered.constants.as_ref().map(|block| Constants::of(block, None)),
            ..std::mem::take(&mut self.needs)
        }
    }

    /// The features that the host has promised, and the code therefore relies on.
    fn note_options(&mut self) {
        let device = self.device;
        for (is_promised, feature) in [
            (device.native_workgroup_zeroing, "shaderZeroInitializeWorkgroupMemory"),
            (device.uniform_buffer_standard_layout, "uniformBufferStandardLayout"),
            (device.robust_buffer_access, "robustBufferAccess2"),
            (device.robust_image_access, "robustImageAccess2"),
        ] {
            if is_promised {
                self.require_feature(feature);
            }
        }
        let (feature, extension) = match device.reconvergence {
            Reconvergence::Default => return,
            Reconvergence::Subgroup => {
                ("shaderSubgroupUniformControlFlow", "SPV_KHR_subgroup_uniform_control_flow")
            }
            Reconvergence::Maximal => {
                ("shaderMaximalReconvergence", "SPV_KHR_maximal_reconvergence")
            }
        };
        self.require_feature(feature);
        self.needs.extensions.push(extension);
    }

    fn note_entry_points(&mut self) {
        let module = self.module;
        let mut writes_depth = false;
        for (_, function) in module.entry_points() {
            let entry_point = || module.names[function.name].to_owned();
            let reads_size = || {
                inputs(module, function)
                    .any(|(.., io)| io.builtin == Some(BuiltinValue::SubgroupSize))
            };
            if let Some(size) = function.entry_point.and_then(|stage| stage.subgroup_size?.fixed())
            {
                self.needs
                    .pipeline
                    .push(PipelineNeed::SubgroupSize { entry_point: entry_point(), size });
                self.require_feature("subgroupSizeControl");
                self.require_feature("computeFullSubgroups");
            } else if self.device.version < Version::V1_6 && reads_size() {
                self.needs
                    .pipeline
                    .push(PipelineNeed::VaryingSubgroupSize { entry_point: entry_point() });
                self.require_feature("subgroupSizeControl");
            }
            for (.., io) in outputs(module, function) {
                writes_depth |= io.builtin == Some(BuiltinValue::FragDepth);
                if io.blend_src.is_some() {
                    self.require_feature("dualSrcBlend");
                }
            }
        }
        if writes_depth && self.device.clamp_frag_depth.is_none() {
            self.needs.pipeline.push(PipelineNeed::DepthClamp);
        }
        if can_write(module, Stage::Fragment) {
            self.require_feature("fragmentStoresAndAtomics");
        }
        if module.allows_vertex_writes && can_write(module, Stage::Vertex) {
            self.require_feature("vertexPipelineStoresAndAtomics");
        }
    }

    fn note_resources(&mut self) {
        let module = self.module;
        self.needs.slots.reserve(module.globals.bound());
        for global in module.globals.values() {
            let Some((point, class)) = global.binding.zip(ResourceClass::of(module, global)) else {
                continue;
            };
            self.needs.slots.push(Slot::new(
                point,
                Address::in_space(descriptor_type(class), point),
                None,
            ));
            if global
                .sampler_state
                .is_some_and(|state| state.coordinates == Coordinates::Unnormalized)
            {
                self.needs.pipeline.push(PipelineNeed::PlainViews { sampler: point });
            }
            let class = module.types.as_texture(global.ty).map(|texture| texture.class);
            if matches!(class, Some(TextureClass::Storage(TexelFormat::Bgra8Unorm, _)))
                && self.declares_formats()
            {
                let format = TexelFormat::Rgba8Unorm;
                self.needs.pipeline.push(PipelineNeed::ViewFormat { texture: point, format });
            }
        }
    }
}

/// Whether a shader of `stage` uses a buffer or texture that is not declared read-only.
fn can_write(module: &Module, stage: Stage) -> bool {
    let is_writable = |global: &Global| {
        (global.space == AddressSpace::Storage && global.access.can_write())
            || module.types.as_texture(global.ty).is_some_and(Texture::is_writable)
    };
    let shaders = module.entry_points().filter(|(_, function)| function.stage() == Some(stage));
    let shaders: Vec<_> = shaders.map(|(id, _)| id).collect();
    if shaders.is_empty() || !module.globals.values().any(is_writable) {
        return false;
    }
    if module.entry_points().count() == shaders.len() {
        return true;
    }
    module.reachable(shaders).globals.iter().any(|&id| is_writable(&module.globals[id]))
}

fn descriptor_type(class: ResourceClass) -> &'static str {
    match class {
        ResourceClass::Uniform => "uniform_buffer",
        ResourceClass::Storage => "storage_buffer",
        ResourceClass::Texture => "sampled_image",
        ResourceClass::StorageTexture => "storage_image",
        ResourceClass::TexelBuffer => "storage_texel_buffer",
        ResourceClass::Sampler => "sampler",
        ResourceClass::AccelerationStructure => "acceleration_structure",
        other => unreachable!("Vulkan has no descriptor for {other:?}"),
    }
}
