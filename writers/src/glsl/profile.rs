//! What GLSL and OpenGL lack.

use smalt_transforms::lowering::{ConstantsForm, ConstantsPlan, Lacks, Profile};
use smalt_transforms::sem::{FunctionId, Stage};
use smalt_transforms::{Missing, TextureChecks, Uniforms};

use super::{Feature, Version};
use crate::{Options, Prepared};

pub(super) fn of(
    prepared: &Prepared,
    options: &Options,
    entry_point: FunctionId,
) -> Profile<'static> {
    let (glsl, occupied) = (&options.glsl, prepared.occupied());
    let is_vertex =
        prepared.pipeline.module().functions[entry_point].stage() == Some(Stage::Vertex);
    let mut lacks = Lacks::PACKED_DOT
        | Lacks::BYTE_PACKING
        | Lacks::WORKGROUP_ZEROING
        | Lacks::PIXEL_CENTERS
        | Lacks::HELPER_INVOCATIONS
        | Lacks::HANDLE_PARAMETERS
        | Lacks::STORES_AROUND_PADDING
        | Lacks::NESTED_CONTINUES
        | Lacks::STRUCTURED_SYNTAX;
    lacks.set(Lacks::FIRST_INSTANCE, is_vertex && glsl.add_first_instance);
    lacks.set(Lacks::BUFFER_SIZES, glsl.pass_buffer_sizes);
    lacks.set(Lacks::TEXTURE_COUNTS, !glsl.version.has(Feature::TextureCounts));
    let mut workarounds = options.workarounds;
    workarounds.gather_2d_compare &= glsl.version.has(Feature::Gathers);
    Profile {
        language: "GLSL",
        safety: options.safety,
        workarounds,
        lacks,
        missing: missing(glsl.version),
        // OpenGL drops a store outside an image.
        texture_checks: TextureChecks::LOADS,
        uniforms: Uniforms::NotInRows,
        constants: ConstantsPlan {
            form: ConstantsForm::UniformArray(occupied.free_point()),
            immediate_bytes: occupied.immediate_bytes,
            ..ConstantsPlan::default()
        },
        ..Profile::default()
    }
}

fn missing(version: Version) -> Missing {
    let by_feature = [
        (Feature::BitFunctions, Missing::BIT_FIELDS | Missing::BIT_SCANS | Missing::EXPONENTS),
        (Feature::Fma, Missing::FMA),
        (Feature::Packing2x16, Missing::NORM_2X16 | Missing::FLOAT_2X16),
        (Feature::Packing4x8, Missing::NORM_4X8),
    ];
    let always = Missing::INTEGER_DOT
        | Missing::SIGNED_ABS
        | Missing::QUANTIZE
        | Missing::SIGNED_REMAINDER
        | Missing::FLOAT_REMAINDER;
    let lacking = by_feature.into_iter().filter(|&(feature, _)| !version.has(feature));
    lacking.fold(always, |all, (_, missing)| all | missing)
}
