//! What printed HLSL needs of its compiler and of Direct3D.

use smalt_transforms::VertexFormat;
use smalt_transforms::kit::{inputs, outputs};
use smalt_transforms::lowering::ConstantsBlock;
use smalt_transforms::sem::{Global, GlobalId, Stage, Uses, index_of};

use super::Version;
use super::dialect::Printer;
use super::native::needs_of;
use crate::Requirements;
use crate::requirements::{Constants, PipelineNeed, ShaderModel, Slot};

impl Printer<'_> {
    pub(super) fn requirements(&self, block: Option<&ConstantsBlock>) -> Requirements {
        let constants =
            block.map(|block| Constants::of(block, self.address_of(block.variables[0])));
        let has_heap = self.dialect.options.sampler_heap.is_some();
        let is_resource = |&(id, global): &(GlobalId, &Global)| {
            // A sampler in a heap has no declaration.
            (self.is_used(id) || (has_heap && self.register_class(global) == "s"))
                && block.is_none_or(|block| !block.variables.contains(&id))
        };
        let slots: Vec<_> = (self.module.globals.iter().filter(is_resource))
            .filter_map(|(id, global)| {
                Some(Slot::new(global.binding?, self.address_of(id)?, constants.as_ref()))
            })
            .collect();
        let native: Vec<_> = self
            .module
            .native_features()
            .into_iter()
            .map(|(feature, _)| needs_of(feature))
            .collect();
        let shader_model =
            self.shader_model(native.iter().map(|&(minor, _)| minor).max().unwrap_or(0));
        let mut features = self.features();
        for name in native.into_iter().filter_map(|(_, name)| name) {
            if !features.contains(&name) {
                features.push(name);
            }
        }
        Requirements {
            language: match self.dialect.options.version {
                _ if self.dialect.is_for_fxc => "HLSL 2016",
                Version::V2018 => "HLSL 2018",
                Version::V2021 => "HLSL 2021",
            },
            shader_model: Some(shader_model),
            compiler_flags: self.compiler_flags(shader_model, slots.len()),
            features,
            pipeline: self.signatures().into_iter().chain(self.vertex_formats()).collect(),
            constants,
            slots,
            renamed: self.renamed(),
            ..Requirements::default()
        }
    }

    fn shader_model(&self, for_native_features: u8) -> ShaderModel {
        if self.dialect.is_for_fxc {
            return self.dialect.options.shader_model.unwrap_or(ShaderModel { major: 5, minor: 1 });
        }
        let for_types = if self.dialect.uses_16_bits { 2 } else { 0 };
        ShaderModel {
            major: 6,
            minor: self.dialect.least_minor_model.max(for_types).max(for_native_features),
        }
    }

    fn compiler_flags(&self, model: ShaderModel, resources: usize) -> Vec<&'static str> {
        if self.dialect.is_for_fxc {
            // It is `D3DCOMPILE_IEEE_STRICTNESS`, for the reason below.
            let mut flags = vec!["/Gis"];
            let is_unbounded = |global: &Global| {
                global.array.is_some_and(|array| self.module.types.part_count(array).is_none())
            };
            if self.module.globals.values().any(is_unbounded) {
                flags.push("/enable_unbounded_descriptor_tables");
            }
            return flags;
        }
        let mut flags = Vec::with_capacity(8);
        let is_2018 = self.dialect.options.version == Version::V2018;
        flags.extend(["-HV", if is_2018 { "2018" } else { "2021" }]);
        // Without this, DXC assumes that no float is infinite or NaN (https://crbug.com/tint/976).
        flags.push("-Gis");
        if self.dialect.uses_16_bits {
            flags.push("-enable-16bit-types");
        }
        if self.module.functions.values().any(|function| function.uses().contains(Uses::LOOP)) {
            // This pass miscompiles some loops (https://crbug.com/346595893).
            flags.extend(["-opt-disable", "structurize-loop-exits-for-unroll"]);
            // From shader model 6.6, DXC's own markers make it refuse some arrays inside loops.
            flags.push("-disable-lifetime-markers");
            // Below shader model 6.6, this pass may merge two resources' handles across a loop, and
            // DXC then refuses its own work: "Resource handle should returned by createHandle".
            if model.minor < 6 && resources > 1 {
                flags.extend(["-opt-disable", "gvn"]);
            }
        }
        flags
    }

    /// By their names in `D3D12_FEATURE_DATA_D3D12_OPTIONS` and its successors.
    fn features(&self) -> Vec<&'static str> {
        let dialect = &self.dialect;
        let needs = [
            (dialect.uses_16_bits, "Native16BitShaderOpsSupported"),
            (dialect.uses_waves, "WaveOps"),
            (dialect.has_wide_shared_atomics, "AtomicInt64OnGroupSharedSupported"),
            (dialect.loads_other_formats, "TypedUAVLoadAdditionalFormats"),
        ];
        needs.into_iter().filter_map(|(is_needed, name)| is_needed.then_some(name)).collect()
    }

    fn vertex_formats(&self) -> impl Iterator<Item = PipelineNeed> {
        let module = self.module;
        let vertex_shaders =
            module.entry_points().filter(|(_, function)| function.stage() == Some(Stage::Vertex));
        (vertex_shaders.flat_map(|(_, function)| inputs(module, function)))
            .filter_map(|(.., io)| io.location)
            .filter(|location| self.dialect.options.snorm10_10_10_2_inputs.contains(location))
            .map(|location| PipelineNeed::AttributeFormat {
                location,
                format: VertexFormat::Unorm10_10_10_2,
            })
    }

    fn signatures(&self) -> Vec<PipelineNeed> {
        let module = self.module;
        let mut needs = Vec::new();
        for (id, function) in module.entry_points() {
            let locations = match function.stage() {
                Some(Stage::Vertex) => {
                    outputs(module, function).filter_map(|(.., io)| io.location).collect()
                }
                Some(Stage::Fragment) => {
                    inputs(module, function).filter_map(|(.., io)| io.location).collect()
                }
                _ => continue,
            };
            let entry_point = self.text_of(self.function_names[index_of(id)]).to_owned();
            needs.push(PipelineNeed::Signature { entry_point, locations });
        }
        needs
    }
}
