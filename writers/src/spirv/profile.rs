//! What SPIR-V, Vulkan and the device lack.

use smalt_transforms::lowering::{ConstantsPlan, Lacks, Profile};
use smalt_transforms::{TextureChecks, Uniforms};

use super::Options;
use crate::Api;

pub(super) fn profile(options: &crate::Options, device: &Options) -> Profile<'static> {
    let mut lacks = Lacks::LANE_CHECKS
        | Lacks::BYTE_PACKING
        | Lacks::PIXEL_CENTERS
        | Lacks::DEPTH_CLAMP
        | Lacks::RECONVERGENCE
        | Lacks::RELIABLE_HANDLE_PARAMETERS
        | Lacks::POINTERS_TO_PARTS
        | Lacks::STORES_AROUND_PADDING
        | Lacks::INDEXING_OF_VALUES;
    lacks.set(Lacks::PACKED_DOT, !device.integer_dot_product);
    lacks.set(Lacks::WORKGROUP_ZEROING, !device.native_workgroup_zeroing);
    lacks.set(Lacks::HELPER_INVOCATIONS, !device.demote_to_helper);

    // Vulkan drops a stray store to an image, and counts a texel buffer among the buffers.
    let mut texture_checks = TextureChecks::empty();
    texture_checks.set(
        TextureChecks::IMAGE_LOADS | TextureChecks::SAMPLE_INDICES | TextureChecks::IMAGE_ATOMICS,
        !device.robust_image_access,
    );
    texture_checks.set(
        TextureChecks::TEXEL_BUFFER_LOADS | TextureChecks::TEXEL_BUFFER_STORES,
        !device.robust_buffer_access,
    );
    Profile {
        language: "SPIR-V",
        safety: options.safety,
        workarounds: options.workarounds_for(Api::Vulkan),
        lacks,
        texture_checks,
        checks_runtime_arrays: device.robust_buffer_access,
        uniforms: match device {
            Options { decompose_uniforms: true, .. } => Uniforms::All,
            Options { uniform_buffer_standard_layout: true, .. } => Uniforms::WithThreeRowMatrices,
            _ => Uniforms::RefusedByVulkan,
        },
        center_position: device.center_position,
        constants: ConstantsPlan {
            depth_range: device.clamp_frag_depth.map(|offsets| [offsets.min, offsets.max]),
            least_size: device.immediate_size,
            ..ConstantsPlan::default()
        },
        ..Profile::default()
    }
}
