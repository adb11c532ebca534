//! What MSL and Metal lack.

use smalt_transforms::lowering::{ConstantsForm, ConstantsPlan, Lacks, Profile};
use smalt_transforms::sem::{BindingPoint, Builtin, Function};
use smalt_transforms::{
    DynamicBuffer, FlattenInputs, MaskSamples, Missing, Pipeline, PullVertices, Result,
    TextureChecks, Uniforms,
};

use crate::options::msl::{BufferSize, Version};
use crate::{Api, Options, Prepared};

/// What the options and the module decide, and a [`Profile`] borrows.
pub(super) struct Settings<'a> {
    options: &'a Options,
    /// Whether the shader calls `workgroupUniformLoad`, of which lowering leaves no trace.
    pub has_uniform_loads: bool,
    /// Whether a function takes a pointer to a `vec3`, which could be a packed member.
    takes_packed_vectors: bool,
    vertex_buffer_group: u32,
    /// The pulled vertex buffers, whose reads have their own checks.
    vertex_buffers: Vec<BindingPoint>,
    sized_buffers: Vec<DynamicBuffer>,
}

impl<'a> Settings<'a> {
    pub fn new(prepared: &Prepared, options: &'a Options) -> Self {
        let (functions, msl) = (&prepared.pipeline.module().functions, &options.msl);
        let group = msl.vertex_buffer_group.unwrap_or(prepared.occupied().free_point().group);
        let vertex_buffers = msl.vertex_pulling.as_ref().map_or(0, Vec::len) as u32;
        let sized = |size: &BufferSize| DynamicBuffer::new(size.binding, None, Some(size.offset));
        Settings {
            options,
            has_uniform_loads: (functions.values())
                .any(|function| function.may_call(Builtin::WorkgroupUniformLoad)),
            takes_packed_vectors: functions.values().any(takes_pointer_to_vec3),
            vertex_buffer_group: group,
            vertex_buffers: (0..vertex_buffers)
                .map(|binding| BindingPoint { group, binding })
                .collect(),
            sized_buffers: msl.buffer_sizes.iter().map(sized).collect(),
        }
    }

    /// Moves into the shader the state that Metal's pipelines lack, and makes each input a
    /// parameter.
    pub fn apply_pipeline_state(&self, pipeline: &mut Pipeline) -> Result {
        let msl = &self.options.msl;
        pipeline.run(&FlattenInputs)?;
        if let Some(buffers) = &msl.vertex_pulling {
            pipeline.run(&PullVertices::new(buffers, self.vertex_buffer_group))?;
        }
        match msl.fixed_sample_mask {
            Some(mask) => pipeline.run(&MaskSamples::new(mask)),
            None => Ok(()),
        }
    }

    pub fn profile(&self) -> Profile<'_> {
        let msl = &self.options.msl;
        let mut lacks = Lacks::LANE_CHECKS
            | Lacks::PACKED_DOT
            | Lacks::BYTE_PACKING
            | Lacks::WORKGROUP_ZEROING
            | Lacks::DEPTH_CLAMP
            | Lacks::BUFFER_SIZES
            | Lacks::STORES_AROUND_PADDING
            | Lacks::STRUCTURED_SYNTAX;
        lacks.set(Lacks::HELPER_INVOCATIONS, msl.emulate_discard || msl.version < Version::V2_3);
        lacks.set(Lacks::POINTERS_TO_PARTS, self.takes_packed_vectors);
        Profile {
            language: "MSL",
            safety: self.options.safety,
            workarounds: self.options.workarounds_for(Api::Metal),
            lacks,
            missing: Missing::ANGLES
                | Missing::SCALAR_GEOMETRY
                | Missing::INTEGER_DOT
                | Missing::INTEGER_SIGN
                | Missing::SIGNED_ABS
                | Missing::SIGNED_LEADING_BIT
                | Missing::SIGNED_REMAINDER,
            texture_checks: TextureChecks::all(),
            checked_buffers: &self.vertex_buffers,
            uniforms: Uniforms::None,
            copies_whole_values: true,
            constants: ConstantsPlan {
                form: ConstantsForm::SeparateBuffer,
                depth_range: msl.depth_range_offsets,
                dynamic_buffers: &self.sized_buffers,
                ..ConstantsPlan::default()
            },
            ..Profile::default()
        }
    }
}

fn takes_pointer_to_vec3(function: &Function) -> bool {
    let mut types = function.params.iter().map(|param| function.locals[param.local].ty);
    types.any(|ty| ty.is_pointer() && ty.store().width() == Some(3))
}
