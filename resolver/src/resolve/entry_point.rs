//! Entry points: their attributes, inputs and outputs.

use super::attributes::{Attr, Attributes, Given};
use super::operand::Operands;
use super::{Fallible, Resolver};
use crate::sem::*;

pub(crate) fn check_subgroup_size(size: u32) -> Result<(), String> {
    if size.is_power_of_two() {
        Ok(())
    } else {
        Err(format!("a subgroup size must be a power of two, but it is {size}"))
    }
}

impl Resolver<'_> {
    /// What a function's attributes say about it as an entry point.
    pub(super) fn entry_point(
        &mut self,
        attributes: &Attributes<'_>,
    ) -> Fallible<Option<EntryPoint>> {
        let attribute_of = |stage| match stage {
            Stage::Vertex => Attr::Vertex,
            Stage::Fragment => Attr::Fragment,
            Stage::Compute => Attr::Compute,
        };
        let mut stages = Stage::ALL
            .iter()
            .filter_map(|&stage| Some((attributes.get(attribute_of(stage))?, stage)));
        let first = stages.next();
        if let (Some((first, _)), Some((second, _))) = (first, stages.next()) {
            return Err(self.clash(second.span, first.span, "a function can have only one stage"));
        }

        let stage = first.map(|(_, stage)| stage);
        let early_depth_test = (attributes.get(Attr::EarlyDepthTest))
            .map(|given| self.early_depth_test(given, stage))
            .transpose()?;
        let workgroup_size = attributes.get(Attr::WorkgroupSize);
        let subgroup_size = attributes.get(Attr::SubgroupSize);
        let Some((compute, Stage::Compute)) = first else {
            if let Some(Given { name, span, .. }) = workgroup_size.or(subgroup_size) {
                return Err(self.error(span, format!("`@{name}` needs `@compute` beside it")));
            }
            return Ok(stage.map(|stage| EntryPoint { early_depth_test, ..EntryPoint::new(stage) }));
        };
        let Some(workgroup_size) = workgroup_size else {
            return Err(self.error(compute.span, "`@compute` needs `@workgroup_size` beside it"));
        };
        let mut entry_point = EntryPoint::new(Stage::Compute);
        entry_point.workgroup_size = self.workgroup_size(workgroup_size)?;
        entry_point.subgroup_size =
            subgroup_size.map(|given| self.subgroup_size(given)).transpose()?;
        Ok(Some(entry_point))
    }

    #[cold]
    fn early_depth_test(
        &mut self,
        given: Given<'_>,
        stage: Option<Stage>,
    ) -> Fallible<EarlyDepthTest> {
        self.require_dialect(given.span, "`@early_depth_test`");
        if stage != Some(Stage::Fragment) {
            return Err(self.error(given.span, "`@early_depth_test` needs `@fragment` beside it"));
        }
        self.word(given.args[0], "kind of depth test")
    }

    fn workgroup_size(&mut self, given: Given<'_>) -> Fallible<[Count; 3]> {
        let mut operands = Operands::new();
        self.values(given.args, &mut operands)?;
        let ty = self.common_type(&operands, "the workgroup's dimensions")?;
        let ty = self.concrete_type(ty);
        let mut size = [Count::Fixed(1); 3];
        for (count, &operand) in size.iter_mut().zip(&operands) {
            let operand = self.convert(operand, ty)?;
            *count = self.count_of(operand, "a workgroup size")?;
        }
        Ok(size)
    }

    fn subgroup_size(&mut self, given: Given<'_>) -> Fallible<Count> {
        self.require(Extension::SubgroupSizeControl, given.span, "`@subgroup_size`");
        let operand = self.concrete_value(given.args[0])?;
        let size = self.count_of(operand, "a subgroup size")?;
        if let Count::Fixed(size) = size {
            check_subgroup_size(size).map_err(|message| self.error(operand.span, message))?;
        }
        Ok(size)
    }
}
