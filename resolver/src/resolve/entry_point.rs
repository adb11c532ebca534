//! Entry points: their attributes, inputs and outputs.

use smallvec::SmallVec;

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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Input,
    Output,
}

/// One input or output: a parameter, a result, or a member of either.
#[derive(Clone, Copy)]
struct Port {
    io: Io,
    ty: TypeId,
    span: Span,
}

type Ports = SmallVec<[Port; 16]>;

impl Resolver<'_> {
    /// What a function's attributes say about it as an entry point.
    pub(super) fn entry_point(
        &mut self,
        attributes: &Attributes<'_>,
    ) -> Fallible<Option<EntryPoint>> {
        let names = [Attr::Vertex, Attr::Fragment, Attr::Compute];
        let mut stages = names
            .iter()
            .zip(Stage::ALL)
            .filter_map(|(&it, &stage)| Some((attributes.get(it)?, stage)));
        let first = stages.next();
        if let (Some((first, _)), Some((second, _))) = (first, stages.next()) {
            return Err(self.clash(second.span, first.span, "a function can have only one stage"));
        }

        let workgroup_size = attributes.get(Attr::WorkgroupSize);
        let subgroup_size = attributes.get(Attr::SubgroupSize);
        let Some((compute, Stage::Compute)) = first else {
            if let Some(Given { name, span, .. }) = workgroup_size.or(subgroup_size) {
                return Err(self.error(span, format!("`@{name}` needs `@compute` beside it")));
            }
            return Ok(first.map(|(_, stage)| EntryPoint::new(stage)));
        };
        let Some(workgroup_size) = workgroup_size else {
            return Err(self.error(compute.span, "`@compute` needs `@workgroup_size` beside it"));
        };
        let mut entry_point = EntryPoint::new(Stage::Compute);
        entry_point.workgroup_size = self.workgroup_size(workgroup_size)?;
        entry_point.subgroup_size = subgroup_size.map(|it| self.subgroup_size(it)).transpose()?;
        Ok(Some(entry_point))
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

    /// Checks an entry point's parameters and its result, which is written at `result_span`.
    pub(super) fn check_interface(
        &mut self,
        function: &Function,
        stage: Stage,
        result_span: Span,
    ) -> Fallible<()> {
        let mut ports = Ports::new();
        for param in &function.params {
            let Local { ty, span, .. } = function.locals[param.local];
            self.flatten(Port { io: param.io, ty, span }, &mut ports)?;
        }
        self.check_ports(&ports, stage, Direction::Input)?;
        self.check_distinct_locations(ports.iter().map(|port| (port.io, port.span)))?;

        ports.clear();
        if function.result != TypeId::VOID {
            let result = Port { io: function.result_io, ty: function.result, span: result_span };
            self.flatten(result, &mut ports)?;
        }
        self.check_ports(&ports, stage, Direction::Output)?;
        let has_position = ports.iter().any(|it| it.io.builtin == Some(BuiltinValue::Position));
        if stage == Stage::Vertex && !has_position {
            let message = "a vertex shader must return `@builtin(position)`";
            return Err(self.error(function.span, message));
        }
        Ok(())
    }

    fn flatten(&mut self, port: Port, ports: &mut Ports) -> Fallible<()> {
        match self.module.types.as_struct(port.ty) {
            Some(definition) => {
                let members = definition.members.iter();
                ports.extend(members.map(|it| Port { io: it.io, ty: it.ty, span: it.span }));
            }
            None if port.io.blend_src.is_some() => {
                return Err(self.error(port.span, "`@blend_src` belongs on a struct's member"));
            }
            None => ports.push(port),
        }
        Ok(())
    }

    fn check_ports(&mut self, ports: &[Port], stage: Stage, direction: Direction) -> Fallible<()> {
        let role = if direction == Direction::Input { "an input" } else { "an output" };
        let is_varying = matches!(
            (stage, direction),
            (Stage::Vertex, Direction::Output) | (Stage::Fragment, Direction::Input)
        );
        let mut builtins = [None; BuiltinValue::ALL.len()];
        for &Port { io, ty, span } in ports {
            let is_flat = io.interpolation.is_some_and(|it| it.kind == InterpolationKind::Flat);
            let message = match (io.builtin, io.location) {
                (Some(value), _) if !is_available(value, stage, direction) => {
                    format!("`{value}` is not {role} of a {stage} shader")
                }
                (Some(value), _) => match builtins[value as usize].replace(span) {
                    Some(first) => {
                        return Err(self.clash(span, first, format!("`{value}` is used twice")));
                    }
                    None => continue,
                },
                (None, None) if self.module.types.as_struct(ty).is_some() => {
                    "an entry point's structs cannot be nested".to_owned()
                }
                (None, None) => format!("{role} of an entry point needs `@location` or `@builtin`"),
                _ if stage == Stage::Compute => {
                    "a compute shader cannot use `@location`".to_owned()
                }
                _ if io.blend_src.is_some() && (stage != Stage::Fragment || is_varying) => {
                    "only a fragment shader's output can have `@blend_src`".to_owned()
                }
                _ if is_varying && ty.is_integer() && !is_flat => {
                    "an integer passed between stages needs `@interpolate(flat)`".to_owned()
                }
                _ => continue,
            };
            return Err(self.error(span, message));
        }
        Ok(())
    }
}

fn is_available(value: BuiltinValue, stage: Stage, direction: Direction) -> bool {
    use {BuiltinValue::*, Direction::*, Stage::*};
    let places: &[(Stage, Direction)] = match value {
        Position => &[(Vertex, Output), (Fragment, Input)],
        VertexIndex | InstanceIndex => &[(Vertex, Input)],
        ClipDistances => &[(Vertex, Output)],
        FrontFacing | SampleIndex | PrimitiveIndex | PointCoord => &[(Fragment, Input)],
        FragDepth => &[(Fragment, Output)],
        SampleMask => &[(Fragment, Input), (Fragment, Output)],
        SubgroupInvocationId | SubgroupSize => &[(Compute, Input), (Fragment, Input)],
        LocalInvocationId
        | LocalInvocationIndex
        | GlobalInvocationId
        | GlobalInvocationIndex
        | WorkgroupId
        | WorkgroupIndex
        | NumWorkgroups
        | SubgroupId
        | NumSubgroups => &[(Compute, Input)],
    };
    places.contains(&(stage, direction))
}
