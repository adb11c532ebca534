//! Indexing binding arrays. A driver may take an index to be the same throughout a draw, unless all
//! that comes from it is marked.

use smalt_transforms::ResourceClass;
use smalt_transforms::kit::{Root, binding_index};
use smalt_transforms::sem::ExprId;
use spirv::{Capability, Decoration};

use super::function::FunctionWriter;
use super::section::Id;

impl FunctionWriter<'_, '_> {
    /// Declares what `result` needs, if it comes from a reference into a binding array.
    #[inline]
    pub(super) fn mark_if_non_uniform(&mut self, reference: ExprId, result: Id) {
        if self.uniform_values.is_some() && self.note_index(reference) {
            self.writer.decorate(result, Decoration::NonUniform, &[]);
        }
    }

    /// Requires the capabilities for a reference's index into a binding array, if it has one, and
    /// says whether that may differ between invocations.
    #[cold]
    pub(super) fn note_index(&mut self, reference: ExprId) -> bool {
        let (module, exprs) = (self.module, &self.function.exprs);
        let (Some(uniform_values), Some(index), Some(Root::Global(array))) = (
            &self.uniform_values,
            binding_index(module, exprs, reference)
                .filter(|&index| exprs.constant(index).is_none()),
            Root::of(exprs, reference),
        ) else {
            return false;
        };
        let is_non_uniform = !uniform_values.contains(exprs, index);
        if is_non_uniform {
            self.writer.require(Capability::ShaderNonUniform);
        }
        let class = ResourceClass::of(module, &module.globals[array]);
        if let Some([dynamic, non_uniform]) = class.and_then(indexing_capabilities) {
            self.writer.require(dynamic);
            self.writer.require(if is_non_uniform { non_uniform } else { dynamic });
        }
        is_non_uniform
    }
}

fn indexing_capabilities(class: ResourceClass) -> Option<[Capability; 2]> {
    use Capability::*;
    Some(match class {
        ResourceClass::Uniform => {
            [UniformBufferArrayDynamicIndexing, UniformBufferArrayNonUniformIndexing]
        }
        ResourceClass::Storage => {
            [StorageBufferArrayDynamicIndexing, StorageBufferArrayNonUniformIndexing]
        }
        ResourceClass::Texture | ResourceClass::Sampler => {
            [SampledImageArrayDynamicIndexing, SampledImageArrayNonUniformIndexing]
        }
        ResourceClass::StorageTexture => {
            [StorageImageArrayDynamicIndexing, StorageImageArrayNonUniformIndexing]
        }
        ResourceClass::TexelBuffer => {
            [StorageTexelBufferArrayDynamicIndexing, StorageTexelBufferArrayNonUniformIndexing]
        }
        _ => return None,
    })
}
