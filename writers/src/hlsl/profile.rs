//! What HLSL and Direct3D lack.

use std::borrow::Cow;

use smalt_transforms::kit::inputs;
use smalt_transforms::lowering::{ConstantsForm, ConstantsPlan, Lacks, Profile};
use smalt_transforms::sem::{BindingPoint, Io, Module, Stage};
use smalt_transforms::{Diagnostic, Missing, Result, TextureChecks, Uniforms};

use super::Version;
use crate::requirements::ShaderModel;
use crate::{Api, Device, Options, Prepared, Request};

/// What the request and the module decide, and a [`Profile`] borrows.
pub(super) struct Settings<'a> {
    options: &'a Options,
    /// The register of the constants.
    pub constants: BindingPoint,
    immediate_bytes: u32,
    checked_buffers: Vec<BindingPoint>,
    vertex_outputs: Option<Cow<'a, [u32]>>,
}

impl<'a> Settings<'a> {
    pub fn new(prepared: &Prepared, request: &Request<'a>) -> Result<Self> {
        super::native::check(prepared.pipeline.module(), &request.options.hlsl)?;
        if request.options.hlsl.is_for_fxc() {
            super::fxc::check(prepared.pipeline.module(), &request.options.hlsl)?;
        }
        check_subgroup_sizes(prepared.pipeline.module())?;
        let (options, occupied) = (request.options, prepared.occupied());
        let hlsl = &options.hlsl;
        // Direct3D checks all that is bound, and a dynamic buffer is only a part of that.
        let is_whole = |point: &BindingPoint| {
            hlsl.dynamic_buffers.iter().all(|buffer| buffer.binding != *point)
        };
        Ok(Settings {
            options,
            constants: hlsl.constants.unwrap_or(occupied.free_point()),
            immediate_bytes: occupied.immediate_bytes,
            checked_buffers: hlsl.unclamped_buffers.iter().copied().filter(is_whole).collect(),
            vertex_outputs: (hlsl.vertex_outputs.as_deref().map(Cow::Borrowed))
                .or_else(|| fragment_locations(request).map(Cow::Owned)),
        })
    }

    pub fn profile(&self) -> Profile<'_> {
        let hlsl = &self.options.hlsl;
        let mut lacks = Lacks::WORKGROUP_ZEROING
            | Lacks::SUBGROUP_IDS
            | Lacks::NUM_WORKGROUPS
            | Lacks::LINKING_BY_LOCATION
            | Lacks::SINGLE_ELEMENT_INDICES
            | Lacks::NESTED_CALLS
            | Lacks::DOUBLE_FUNCTIONS
            | Lacks::STRUCTURED_SYNTAX;
        let (api, missing) = if hlsl.is_for_fxc() {
            // FXC may take `discard` for the end of the invocation (https://crbug.com/42250787).
            lacks |= Lacks::HELPER_INVOCATIONS
                | Lacks::LONG_CHAINS
                | Lacks::POINTERS_TO_PARTS
                | Lacks::DYNAMIC_STORES
                | Lacks::QUICK_ARRAY_COPIES
                | Lacks::BOOL_UPDATES
                | Lacks::LONG_RUNS_OF_STORES
                | Lacks::ORDERED_STORES
                | Lacks::RETURNS_FROM_LOOPS
                | Lacks::SOUND_CONTINUES
                | Lacks::DYNAMIC_COMPONENTS
                | Lacks::GENERAL_SWITCHES;
            (Api::Direct3dWithFxc, Missing::TRUNC | Missing::SIGNED_ABS)
        } else {
            lacks |= Lacks::SOUND_COPIES;
            (Api::Direct3d, Missing::empty())
        };
        lacks.set(Lacks::FIRST_VERTEX | Lacks::FIRST_INSTANCE, hlsl.add_first_indices);
        let has_model = |minor| hlsl.shader_model >= Some(ShaderModel { major: 6, minor });
        let avoids_6_6 =
            self.options.device.as_ref().is_some_and(Device::may_fail_shader_model_6_6);
        lacks.set(Lacks::PACKED_DOT, !has_model(4));
        lacks.set(Lacks::BYTE_PACKING, !has_model(6) || avoids_6_6);
        lacks.set(Lacks::SHORT_CIRCUITS, hlsl.version == Version::V2018 || hlsl.is_for_fxc());
        Profile {
            language: "HLSL",
            safety: self.options.safety,
            workarounds: self.options.workarounds_for(api),
            lacks,
            missing: missing
                | Missing::INVERSE_HYPERBOLICS
                | Missing::FRACT
                | Missing::BIT_FIELDS
                | Missing::SIGNED_LEADING_BIT
                | Missing::NORM_4X8
                | Missing::NORM_2X16
                | Missing::EXACT_FWIDTH
                | Missing::INCLUSIVE_SCANS
                | Missing::SIGNED_REMAINDER
                | Missing::FLOAT_REMAINDER,
            // Direct3D checks everything else about a texel's address.
            texture_checks: TextureChecks::SAMPLE_INDICES,
            checked_buffers: &self.checked_buffers,
            uniforms: if hlsl.vulkan_attributes {
                Uniforms::NotInFullRows
            } else {
                Uniforms::NotInRows
            },
            vertex_outputs: self.vertex_outputs.as_deref(),
            snorm10_10_10_2_inputs: &hlsl.snorm10_10_10_2_inputs,
            constants: ConstantsPlan {
                form: ConstantsForm::RootConstants(self.constants),
                immediate_bytes: self.immediate_bytes,
                first_vertex: hlsl.first_vertex_offset,
                first_instance: hlsl.first_instance_offset,
                num_workgroups: hlsl.num_workgroups_offset,
                dynamic_buffers: &hlsl.dynamic_buffers,
                ..ConstantsPlan::default()
            },
            ..Profile::default()
        }
    }
}

/// The locations that the request's other stage reads, if that is a fragment shader.
fn fragment_locations(request: &Request) -> Option<Vec<u32>> {
    let (module, id) = request.other_stage?;
    let function = &module.functions[id];
    let converted = request.options.builtins_to_varyings;
    let location_of =
        |(.., io): (_, _, Io)| io.location.or_else(|| converted.location_of(io.builtin?));
    (function.stage() == Some(Stage::Fragment))
        .then(|| inputs(module, function).filter_map(location_of).collect())
}

fn check_subgroup_sizes(module: &Module) -> Result {
    for (_, function) in module.entry_points() {
        let size = function.entry_point.and_then(|entry_point| entry_point.subgroup_size?.fixed());
        if let Some(size) = size.filter(|size| !(4..=128).contains(size)) {
            let message = format!("Direct3D has subgroups of 4 to 128 invocations, not {size}");
            return Err(Diagnostic::error(function.span, message));
        }
    }
    Ok(())
}
