//! Which register each resource takes.

use rustc_hash::FxHashSet;
use smalt_lang::sort;
use smalt_transforms::kit::outputs;
use smalt_transforms::sem::{
    AddressSpace, BindingPoint, Global, GlobalId, Stage, Symbol, Type, index_of,
};
use smalt_transforms::{Diagnostic, Result};

use super::dialect::Printer;
use crate::requirements::Address;

/// The most samplers that a shader-visible heap holds.
const HEAP_SAMPLERS: u32 = 2048;

/// Each resource of a binding array takes a register, so an array gets a space of its own:
/// `space2003` for `@group(1) @binding(3)`.
const SPACES_PER_GROUP: u32 = 1000;

/// A table that samplers are reached through, if they come from a heap.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum HeapPart {
    Samplers { comparison: bool },
    Indices { group: u32 },
}

impl Printer<'_> {
    pub(super) fn register_class(&self, global: &Global) -> &'static str {
        match self.module.types.get(global.ty) {
            _ if global.space == AddressSpace::Uniform => "b",
            Type::Sampler { .. } => "s",
            Type::Texture(texture) if self.is_unordered(texture) => "u",
            _ if global.access.can_write() => "u",
            _ => "t",
        }
    }

    /// The register of a resource, or its index among a heap's samplers.
    pub(super) fn address_of(&self, id: GlobalId) -> Option<Address> {
        let global = &self.module.globals[id];
        let (class, point) = (self.register_class(global), global.binding?);
        Some(match self.dialect.flat_registers.get(index_of(id)) {
            Some(&index) => Address { class, space: None, index, name: None },
            None if class == "s" && self.dialect.options.sampler_heap.is_some() => {
                Address::in_space("sampler_index", point)
            }
            None if global.array.is_some() && !self.is_placed(point) => {
                let space = point.group.saturating_add(1).saturating_mul(SPACES_PER_GROUP);
                let group = space.saturating_add(point.binding);
                Address::in_space(class, BindingPoint { group, binding: 0 })
            }
            None => Address::in_space(class, point),
        })
    }

    /// Whether the host has chosen the register for a binding, or takes it for a Vulkan descriptor.
    fn is_placed(&self, point: BindingPoint) -> bool {
        self.dialect.options.vulkan_attributes
            || self.dialect.moves.iter().any(|placed| placed.to == point)
    }

    pub(super) fn register(&mut self, address: &Address) {
        self.out.push(" : register(");
        self.out.push(address.class);
        self.out.integer(address.index);
        if let Some(space) = address.space {
            self.out.push(", space");
            self.out.integer(space);
        }
        self.out.push(")");
    }

    /// Gives every resource a register that has no space, for shader model 5.0. One in group 0 keeps
    /// its binding if Direct3D 11 allows that, and the others take the lowest that are free.
    pub(super) fn flatten_registers(&mut self) -> Result {
        let module = self.module;
        let mut resources: Vec<_> =
            module.globals.iter().filter_map(|(id, global)| Some((global.binding?, id))).collect();
        sort::ascending(&mut resources);
        // Render targets and unordered views share their registers.
        let fragments =
            module.entry_points().filter(|(_, function)| function.stage() == Some(Stage::Fragment));
        let targets = fragments.flat_map(|(_, function)| outputs(module, function));
        let first_view = (targets
            .filter_map(|(.., io)| io.blend_src.map(u32::from).or(io.location)))
        .max()
        .map_or(0, |last| last + 1);
        let allowed = |class| match class {
            "b" => 0..14,
            "s" => 0..16,
            "t" => 0..128,
            _ => first_view..64,
        };

        let mut registers = vec![0; module.globals.bound()];
        let mut taken = FxHashSet::default();
        resources.retain(|&(point, id)| {
            let class = self.register_class(&module.globals[id]);
            let keeps_binding = point.group == 0 && allowed(class).contains(&point.binding);
            if keeps_binding {
                taken.insert((class, point.binding));
                registers[index_of(id)] = point.binding;
            }
            !keeps_binding
        });
        for (_, id) in resources {
            let global = &module.globals[id];
            let class = self.register_class(global);
            registers[index_of(id)] =
                allowed(class).find(|&index| taken.insert((class, index))).ok_or_else(|| {
                    let name = &module.names[global.name];
                    let message =
                        format!("shader model 5.0 has no `{class}` register left for `{name}`");
                    Diagnostic::error(global.span, message)
                })?;
        }
        self.dialect.flat_registers = registers;
        Ok(())
    }

    /// Refuses a sampler whose group has no buffer of indices.
    pub(super) fn check_sampler_heap(&self) -> Result {
        let Some(heap) = &self.dialect.options.sampler_heap else { return Ok(()) };
        for global in self.module.globals.values() {
            if let Some(BindingPoint { group, .. }) = global.binding
                && self.register_class(global) == "s"
                && group as usize >= heap.index_buffers.len()
            {
                let message = format!("`hlsl.sampler_heap` has no index buffer for group {group}");
                return Err(Diagnostic::error(global.span, message));
            }
        }
        Ok(())
    }

    /// Writes a variable's name, or for a sampler in a heap, the way to it.
    #[inline]
    pub(super) fn variable(&mut self, id: GlobalId) {
        if self.dialect.options.sampler_heap.is_some()
            && let Global { ty, binding: Some(point), .. } = self.module.globals[id]
            && let Type::Sampler { comparison } = self.module.types.get(ty)
        {
            let samplers = self.heap_part(HeapPart::Samplers { comparison });
            let indices = self.heap_part(HeapPart::Indices { group: point.group });
            let (samplers, indices) = (&self.namer[samplers], &self.namer[indices]);
            return write!(self.out, "{samplers}[{indices}[{}]]", point.binding);
        }
        self.global(id);
    }

    /// The name of a table, which is declared on first use.
    pub(super) fn heap_part(&mut self, part: HeapPart) -> Symbol {
        if let Some(&name) = self.dialect.heap_parts.get(&part) {
            return name;
        }
        let heap = self.dialect.options.sampler_heap.as_ref().expect("there is a heap");
        let (ty, hint, address) = match part {
            HeapPart::Samplers { comparison: false } => {
                ("SamplerState", "sampler_heap", Address::in_space("s", heap.samplers))
            }
            HeapPart::Samplers { comparison: true } => {
                let address = Address::in_space("s", heap.comparison_samplers);
                ("SamplerComparisonState", "comparison_sampler_heap", address)
            }
            HeapPart::Indices { group } => {
                let address = Address::in_space("t", heap.index_buffers[group as usize]);
                ("StructuredBuffer<uint>", "sampler_indices", address)
            }
        };
        let hint = self.namer.hint(hint);
        let name = self.namer.global(hint);
        self.dialect.heap_parts.insert(part, name);
        self.declare(|printer| {
            if printer.dialect.options.vulkan_attributes {
                let (binding, set) = (address.index, address.space.unwrap_or(0));
                write!(printer.out, "[[vk::binding({binding}, {set})]] ");
            }
            write!(printer.out, "{ty} {}", &printer.namer[name]);
            if address.class == "s" {
                write!(printer.out, "[{HEAP_SAMPLERS}]");
            }
            printer.register(&address);
            printer.out.push(";");
        });
        name
    }
}
