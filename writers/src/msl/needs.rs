//! What printed MSL needs of its compiler and of Metal.

use smalt_transforms::kit::outputs;
use smalt_transforms::lowering::ConstantsBlock;
use smalt_transforms::sem::{Builtin, Stage, index_of};

use super::dialect::Printer;
use super::slots::{Place, Table};
use crate::Requirements;
use crate::options::msl::Version;
use crate::requirements::{Address, Constants, PipelineNeed, Slot};

impl Printer<'_> {
    pub(super) fn requirements(&self, block: Option<&ConstantsBlock>) -> Requirements {
        let slots = &self.dialect.slots;
        let constants = block.zip(slots.constants).map(|(block, index)| {
            Constants::of(block, Some(address(Place::direct(Table::Buffer, index))))
        });
        let slot = |(point, place)| Slot::new(point, address(place), constants.as_ref());
        Requirements {
            language: self.dialect.options.version.name(),
            compiler_flags: self.compiler_flags(),
            pipeline: self.pipeline_needs(),
            slots: slots.resources().map(slot).collect(),
            constants,
            renamed: self.renamed(),
            ..Requirements::default()
        }
    }

    fn compiler_flags(&self) -> Vec<&'static str> {
        // By default Metal assumes that no float is infinite or NaN.
        let mut flags = vec!["-fno-fast-math"];
        let is_invariant = (self.module.entry_points())
            .any(|(_, function)| outputs(self.module, function).any(|(.., io)| io.invariant));
        if is_invariant && self.dialect.options.version >= Version::V2_3 {
            flags.push("-fpreserve-invariance");
        }
        if self.module.functions.values().any(|function| function.may_call(Builtin::DebugPrintf)) {
            flags.push("-fmetal-enable-logging");
        }
        flags
    }

    fn pipeline_needs(&self) -> Vec<PipelineNeed> {
        let immediates = self.dialect.slots.immediates;
        let mut needs = Vec::from_iter(
            immediates
                .map(|block| PipelineNeed::Immediates { index: block.index, size: block.size }),
        );
        for (id, function) in self.module.entry_points() {
            let Some(kernel) = function.entry_point.filter(|entry| entry.stage == Stage::Compute)
            else {
                continue;
            };
            let name = || self.text_of(self.function_names[index_of(id)]).to_owned();
            needs.push(PipelineNeed::Threadgroup {
                entry_point: name(),
                size: kernel.fixed_workgroup_size().expect("overrides have values"),
                memory: self.threadgroup_bytes(id),
            });
            if let Some(size) = kernel.subgroup_size.and_then(|count| count.fixed()) {
                needs.push(PipelineNeed::SubgroupSize { entry_point: name(), size });
            }
        }
        needs
    }
}

fn address(place: Place) -> Address {
    let space = place.argument_buffer.map(|buffer| buffer.index);
    Address { class: place.table.name(), space, index: place.index, name: None }
}
