//! Where the constant buffer and its values go.

use smalt_transforms::sem::{AddressSpace, BindingPoint, Module};

use crate::Options;

/// The places that the options choose for the constants, or else free ones.
#[derive(Clone, Copy, Debug)]
pub struct ConstantsPlan {
    pub(super) binding: BindingPoint,
    pub(super) first_vertex: u32,
    pub(super) first_instance: u32,
    pub(super) num_workgroups: u32,
}

impl ConstantsPlan {
    /// Plans on a module that still has all of its entry points, so that they agree.
    pub fn new(module: &Module, options: &Options) -> ConstantsPlan {
        let hlsl = &options.hlsl;
        let immediates = module.globals.values().filter(|it| it.space == AddressSpace::Immediate);
        let dynamic = hlsl.dynamic_buffers.iter().flat_map(|it| [it.offset, it.size]).flatten();
        let chosen = [
            (hlsl.first_vertex_offset, 4),
            (hlsl.first_instance_offset, 4),
            (hlsl.num_workgroups_offset, 12),
        ];
        let free = (immediates.map(|it| module.types.size_of(it.ty).saturating_add(3) & !3))
            .chain(dynamic.map(|offset| offset.saturating_add(4)))
            .chain(chosen.iter().filter_map(|&(offset, size)| Some(offset?.saturating_add(size))))
            .max()
            .unwrap_or(0);
        ConstantsPlan {
            binding: hlsl.constants.unwrap_or_else(|| free_register(module, options)),
            first_vertex: hlsl.first_vertex_offset.unwrap_or(free),
            first_instance: hlsl.first_instance_offset.unwrap_or(free.saturating_add(4)),
            num_workgroups: hlsl.num_workgroups_offset.unwrap_or(free.saturating_add(8)),
        }
    }
}

fn free_register(module: &Module, options: &Options) -> BindingPoint {
    let after = |group: Option<u32>| group.map_or(0, |group| group.saturating_add(1));
    let declared = module.globals.values().filter_map(|it| it.binding).map(|it| it.group).max();
    let literal_samplers = (module.globals.values().any(|it| it.sampler_state.is_some()))
        .then(|| options.literal_sampler_group.unwrap_or(after(declared)));
    let planes = options.external_textures.iter().flatten().flat_map(|it| [it.plane1, it.params]);
    let added = planes.chain(options.bindings.iter().map(|it| it.to)).map(|it| it.group).max();
    BindingPoint { group: after(declared.max(literal_samplers).max(added)), binding: 0 }
}
