//! The room that a pipeline's own resources and immediate data take, and what comes after it.

use smalt_lang::sort;
use smalt_transforms::Meaning;
use smalt_transforms::lowering::ConstantsBlock;
use smalt_transforms::sem::{AddressSpace, BindingPoint, Module};

use crate::Options;
use crate::requirements::{Address, Constant, Constants, Slot};

/// What the stages of a pipeline use already. The block of constants goes clear of it, so stages
/// that are translated apart agree on that block.
#[derive(Clone, Copy, Debug, Default)]
pub struct Occupied {
    highest_group: Option<u32>,
    /// The size of the largest immediate data.
    pub immediate_bytes: u32,
}

impl Occupied {
    /// Adds what a module declares.
    pub(crate) fn with(mut self, module: &Module) -> Occupied {
        for global in module.globals.values() {
            self.highest_group = self.highest_group.max(global.binding.map(|point| point.group));
            if global.space == AddressSpace::Immediate {
                self.immediate_bytes = self.immediate_bytes.max(module.types.size_of(global.ty));
            }
        }
        self
    }

    /// Adds a module as its source has it, with the groups that the options will add to it.
    pub(crate) fn with_source(self, module: &Module, options: &Options) -> Occupied {
        let own = Occupied::default().with(module);
        let literal_samplers =
            (module.globals.values().any(|global| global.sampler_state.is_some()))
                .then(|| options.literal_sampler_group.unwrap_or(own.free_point().group));
        let textures = options.external_textures.iter().flatten();
        let added = (textures
            .flat_map(|texture| [texture.plane1, texture.sampler, Some(texture.params)])
            .flatten())
        .chain(options.bindings.iter().map(|binding| binding.to))
        .map(|point| point.group);
        let groups = [self.highest_group, own.highest_group, literal_samplers, added.max()];
        Occupied {
            highest_group: groups.into_iter().flatten().max(),
            immediate_bytes: self.immediate_bytes.max(own.immediate_bytes),
        }
    }

    /// Binding 0 of the group after the highest.
    pub fn free_point(self) -> BindingPoint {
        BindingPoint {
            group: self.highest_group.map_or(0, |group| group.saturating_add(1)),
            binding: 0,
        }
    }
}

impl Constants {
    /// Describes the block that lowering has made.
    pub(crate) fn of(block: &ConstantsBlock, slot: Option<Address>) -> Constants {
        let mut values: Vec<_> = (block.values.iter())
            .filter_map(|value| Some(Constant { meaning: value.meaning?, offset: value.offset }))
            .collect();
        sort::by_key(&mut values, |value| value.offset);
        Constants { slot, size: block.size, values }
    }
}

impl Slot {
    /// The slot of the resource at `binding`, which finds its size's offset in `constants`.
    pub(crate) fn new(
        binding: BindingPoint,
        address: Address,
        constants: Option<&Constants>,
    ) -> Slot {
        let size_offset = constants.and_then(|block| block.offset_of(Meaning::BufferSize(binding)));
        Slot { binding, address, sampler: None, size_offset }
    }
}

impl Address {
    /// A place in an API whose sets or spaces are WGSL's groups.
    pub(crate) fn in_space(class: &'static str, point: BindingPoint) -> Address {
        Address { class, space: Some(point.group), index: point.binding, name: None }
    }
}
