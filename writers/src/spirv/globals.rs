//! Declaring module-scope variables.

use smalt_transforms::sem::{
    Access, AddressSpace, Builtin, Global, GlobalId, Member, Module, TextureClass, Traits,
};
use spirv::{Capability, Decoration, Op};

use super::section::Id;
use super::types::{Layout, storage_class};
use super::writer::Writer;

/// Whether a variable is the one member of a struct, because a buffer has to be a struct.
#[inline]
pub(super) fn is_wrapped(module: &Module, global: &Global) -> bool {
    global.space.is_host_shared() && module.types.as_struct(global.ty).is_none()
}

impl Writer<'_> {
    pub(super) fn declare_globals(&mut self) {
        let module = self.module;
        let calls = |builtin| module.functions.values().any(|function| function.may_call(builtin));
        // Only a barrier lets an invocation see another's plain writes, and coherence has a cost.
        let has_barrier = calls(Builtin::StorageBarrier) || calls(Builtin::TextureBarrier);
        for (variable, global) in module.globals.iter() {
            if let Some(number) = self.specialization_of(variable) {
                self.declare_specialization(variable, number);
                continue;
            }
            let id = self.global_id(variable);
            let pointer = self.variable_type(global);
            let initializer = self.initializer(global);
            let operands = [pointer, id, storage_class(global.space) as u32];
            self.declarations.push_list(Op::Variable, operands, initializer.as_slice());
            self.name(id, global.name);
            self.describe_global(id, global);
            if self.is_relaxed(variable) {
                self.decorate(id, Decoration::RelaxedPrecision, &[]);
            }
            if let Some(point) = global.binding {
                self.decorate(id, Decoration::DescriptorSet, &[point.group]);
                self.decorate(id, Decoration::Binding, &[point.binding]);
            }
            let access = self.storage_access(global);
            match access {
                Some(Access::Read) => self.decorate(id, Decoration::NonWritable, &[]),
                Some(Access::Write) => self.decorate(id, Decoration::NonReadable, &[]),
                _ => {}
            }
            self.has_coherent_buffer |= global.is_coherent;
            self.has_volatile_buffer |= global.is_volatile;
            // In Vulkan's memory model, each access says these.
            if !self.device.vulkan_memory_model {
                let is_shared = matches!(access, Some(Access::ReadWrite | Access::Atomic));
                if global.is_coherent || (has_barrier && is_shared) {
                    self.decorate(id, Decoration::Coherent, &[]);
                }
                if global.is_volatile {
                    self.decorate(id, Decoration::Volatile, &[]);
                }
            }
        }
    }

    pub(super) fn is_relaxed(&self, image: GlobalId) -> bool {
        self.relaxed_images.binary_search(&image).is_ok()
    }

    fn variable_type(&mut self, global: &Global) -> Id {
        if !global.space.is_host_shared() {
            return self.pointer_type(global.space, global.declared_type());
        }
        if self.module.types.traits(global.ty).intersects(Traits::HAS_16_BITS) {
            self.require(match global.space {
                AddressSpace::Uniform => Capability::UniformAndStorageBuffer16BitAccess,
                _ => Capability::StorageBuffer16BitAccess,
            });
        }
        let block = if let Some(array) = global.array {
            self.type_with_layout(array, Layout::Block)
        } else if is_wrapped(self.module, global) {
            self.members_type(&[Member::new(global.name, global.ty)], Layout::Block)
        } else {
            self.type_with_layout(global.ty, Layout::Block)
        };
        self.new_type(Op::TypePointer, &[storage_class(global.space) as u32, block])
    }

    fn initializer(&mut self, global: &Global) -> Option<Id> {
        let is_zeroed = match global.space {
            AddressSpace::Workgroup => {
                self.device.native_workgroup_zeroing && self.options.safety.zero_workgroup_memory
            }
            space => space == AddressSpace::Private,
        };
        match global.initializer {
            Some(value) => {
                let value = self.module.exprs.constant(value);
                Some(self.constant(value.expect("overrides have been substituted")))
            }
            None => is_zeroed.then(|| self.null(global.ty)),
        }
    }

    /// The access mode of a storage buffer or storage texture.
    fn storage_access(&self, global: &Global) -> Option<Access> {
        match self.module.types.as_texture(global.ty).map(|texture| texture.class) {
            Some(TextureClass::Storage(_, access)) => Some(access),
            _ => (global.space == AddressSpace::Storage).then_some(global.access),
        }
    }
}
