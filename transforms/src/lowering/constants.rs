//! Giving each value that the host supplies its place, for every target.

use std::collections::BTreeSet;

use super::{Lacks, Profile};
use crate::kit::Root;
use crate::sem::{
    AddressSpace, BindingPoint, Builtin, ExprKind, GlobalId, Module, Traits, index_of,
};
use crate::{
    Diagnostic, DynamicBuffer, HostValue, LoadImmediatesWhole, PackImmediates, Pipeline,
    ReadDrawValues, Result,
};

/// How a target gets immediate data and the host's values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ConstantsForm {
    /// One block of push constants. It keeps its type unless the host's values must join it.
    #[default]
    PushConstants,
    /// One uniform buffer at this point, as a struct of `vec4u`s, which suits root constants.
    RootConstants(BindingPoint),
    /// One uniform at this point, as an array of `vec4u`.
    UniformArray(BindingPoint),
    /// An immediate array of `u32` for the host's values alone. Immediate data keeps its variable.
    SeparateBuffer,
}

/// The places that the host has chosen, as offsets in bytes. The other values go after them.
#[derive(Clone, Copy, Debug, Default)]
pub struct ConstantsPlan<'a> {
    /// What the block is.
    pub form: ConstantsForm,
    /// The size of the largest immediate data among all the entry points that must agree.
    pub immediate_bytes: u32,
    /// The size that the block must have, at least.
    pub least_size: u32,
    /// The first vertex.
    pub first_vertex: Option<u32>,
    /// The first instance.
    pub first_instance: Option<u32>,
    /// The three workgroup counts.
    pub num_workgroups: Option<u32>,
    /// The least and the greatest depth, if `frag_depth` is to be clamped to them.
    pub depth_range: Option<[u32; 2]>,
    /// The offsets and sizes of storage buffers.
    pub dynamic_buffers: &'a [DynamicBuffer],
}

/// The block that a lowered module reads.
#[derive(Clone, Debug)]
pub struct ConstantsBlock {
    /// Its size in bytes.
    pub size: u32,
    /// The host's values in it.
    pub values: Vec<HostValue>,
    /// The variables that it is: one, or one for each `var<immediate>` that it stands for.
    pub variables: Vec<GlobalId>,
}

/// The values that transforms have asked for so far.
pub(super) struct HostValues<'a> {
    plan: ConstantsPlan<'a>,
    lacks: Lacks,
    /// Where the values of a draw start. Each has its place whether or not a stage reads it.
    draw_start: u32,
    first_free: u32,
    values: Vec<HostValue>,
}

impl<'a> HostValues<'a> {
    pub(super) fn new(profile: &Profile<'a>) -> Self {
        let plan = profile.constants;
        let user_data = match plan.form {
            ConstantsForm::SeparateBuffer => 0,
            _ => plan.immediate_bytes.saturating_add(3) & !3,
        };
        let buffers = plan.dynamic_buffers.iter().flat_map(|buffer| [buffer.offset, buffer.size]);
        let words = (buffers.chain([plan.first_vertex, plan.first_instance]).flatten())
            .chain(plan.depth_range.into_iter().flatten());
        let draw_start = (words.map(|offset| offset.saturating_add(4)))
            .chain(plan.num_workgroups.map(|offset| offset.saturating_add(12)))
            .fold(user_data, u32::max);
        let draw_bytes = match profile.lacks & Lacks::DRAW_VALUES {
            lacks if lacks.contains(Lacks::NUM_WORKGROUPS) => 20,
            lacks if lacks.is_empty() => 0,
            _ => 8,
        };
        let first_free = draw_start.saturating_add(draw_bytes);
        HostValues { plan, lacks: profile.lacks, draw_start, first_free, values: Vec::new() }
    }

    pub(super) fn first_free(&self) -> u32 {
        self.first_free
    }

    pub(super) fn add(&mut self, values: impl IntoIterator<Item = HostValue>) {
        self.values.extend(values);
    }

    pub(super) fn draw_values(&self) -> ReadDrawValues {
        let place = |lack, chosen: Option<u32>, usual| {
            self.lacks
                .contains(lack)
                .then(|| chosen.unwrap_or(self.draw_start.saturating_add(usual)))
        };
        ReadDrawValues {
            first_vertex: place(Lacks::FIRST_VERTEX, self.plan.first_vertex, 0),
            first_instance: place(Lacks::FIRST_INSTANCE, self.plan.first_instance, 4),
            num_workgroups: place(Lacks::NUM_WORKGROUPS, self.plan.num_workgroups, 8),
        }
    }

    /// The buffers that the host chose, and those whose size the target cannot ask for.
    pub(super) fn dynamic_buffers(&mut self, module: &Module) -> Vec<DynamicBuffer> {
        let mut buffers = self.plan.dynamic_buffers.to_vec();
        if self.lacks.contains(Lacks::BUFFER_SIZES) {
            let mut measured = measured_buffers(module);
            for chosen in buffers.iter().filter(|buffer| buffer.size.is_some()) {
                measured.remove(&chosen.binding);
            }
            for binding in measured {
                buffers.push(DynamicBuffer::new(binding, None, Some(self.first_free)));
                self.first_free = self.first_free.saturating_add(4);
            }
        }
        buffers
    }

    /// Puts the values into their block.
    pub(super) fn pack(self, pipeline: &mut Pipeline) -> Result<Option<ConstantsBlock>> {
        let module = pipeline.module();
        let immediates =
            module.globals.iter().filter(|(_, global)| global.space == AddressSpace::Immediate);
        let variables: Vec<_> = immediates.map(|(id, _)| id).collect();
        if variables.is_empty() {
            return Ok(None);
        }
        let ConstantsPlan { form, least_size, .. } = self.plan;
        let mut pack =
            PackImmediates { host_values: &self.values, least_size, ..Default::default() };
        match form {
            ConstantsForm::PushConstants => {
                // Few devices have 16-bit push constants.
                let types = variables.iter().map(|&id| module.globals[id].ty);
                let has_f16 = types.clone().any(|ty| module.types.has(ty, Traits::HAS_F16));
                let sizes = types.map(|ty| module.types.size_of(ty));
                if self.values.is_empty()
                    && !has_f16
                    && sizes.clone().all(|size| size >= least_size)
                {
                    let size = sizes.max().unwrap_or(0);
                    pipeline.run(&LoadImmediatesWhole)?;
                    return Ok(Some(ConstantsBlock { size, values: Vec::new(), variables }));
                }
            }
            ConstantsForm::RootConstants(point) | ConstantsForm::UniformArray(point) => {
                check_register(module, point)?;
                pack.uniform = Some(point);
                pack.avoids_arrays = matches!(form, ConstantsForm::RootConstants(_));
            }
            ConstantsForm::SeparateBuffer if self.values.is_empty() => return Ok(None),
            ConstantsForm::SeparateBuffer => pack.keeps_user_data = true,
        }
        let first_new = module.globals.bound();
        let size = pipeline.run(&pack)?;
        let added = pipeline.module().globals.all_ids().filter(|&id| index_of(id) >= first_new);
        Ok(Some(ConstantsBlock { size, variables: added.collect(), values: self.values }))
    }
}

/// The bindings of the buffers that `arrayLength` is asked about.
fn measured_buffers(module: &Module) -> BTreeSet<BindingPoint> {
    let mut measured = BTreeSet::new();
    for function in
        module.functions.values().filter(|function| function.may_call(Builtin::ArrayLength))
    {
        // This is quicker than a walk. At worst a dead node asks for a size that nothing reads.
        for (_, expr) in function.exprs.iter() {
            if let ExprKind::Builtin { builtin: Builtin::ArrayLength, args } = expr.kind
                && let Some(Root::Global(buffer)) =
                    Root::of(&function.exprs, function.exprs[args][0])
            {
                measured.extend(module.globals.get(buffer).and_then(|global| global.binding));
            }
        }
    }
    measured
}

/// Refuses a uniform buffer at the point of the constants. Only a host can choose such a point.
fn check_register(module: &Module, point: BindingPoint) -> Result {
    let mut uniforms =
        module.globals.values().filter(|global| global.space == AddressSpace::Uniform);
    let Some(other) = uniforms.find(|global| global.binding == Some(point)) else { return Ok(()) };
    let name = &module.names[other.name];
    let message = format!("`{name}` has the register that `hlsl.constants` asks for");
    Err(Diagnostic::error(other.span, message))
}
