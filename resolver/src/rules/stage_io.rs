//! The inputs and outputs that an entry point of each stage may have.

use smallvec::SmallVec;
use smalt_lang::{Diagnostic, sort};

use crate::sem::*;
use crate::wording::clash;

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

/// Checks an entry point's parameters and its result, which is written at `result_span`.
pub(crate) fn check_stage_io(
    module: &Module,
    function: &Function,
    result_span: Span,
) -> Result<(), Diagnostic> {
    let Some(stage) = function.stage() else { return Ok(()) };
    let mut ports = Ports::new();
    for param in &function.params {
        let Local { ty, span, .. } = function.locals[param.local];
        flatten(module, Port { io: param.io, ty, span }, &mut ports)?;
    }
    check_ports(module, &ports, stage, Direction::Input)?;

    ports.clear();
    if function.result != TypeId::VOID {
        let result = Port { io: function.result_io, ty: function.result, span: result_span };
        flatten(module, result, &mut ports)?;
    }
    check_ports(module, &ports, stage, Direction::Output)?;
    let has_position = ports.iter().any(|port| port.io.builtin == Some(BuiltinValue::Position));
    if stage == Stage::Vertex && !has_position {
        let message = "a vertex shader must return `@builtin(position)`";
        return Err(Diagnostic::error(function.span, message));
    }
    Ok(())
}

/// Two items may share a location only as the two sources of blending.
pub(crate) fn check_distinct_locations(
    items: impl Iterator<Item = (Io, Span)>,
) -> Result<(), Diagnostic> {
    let mut locations: SmallVec<[_; 16]> =
        items.filter_map(|(io, span)| Some(((io.location?, io.blend_src), span))).collect();
    sort::ascending(&mut locations);
    match locations.array_windows().find(|[first, second]| first.0 == second.0) {
        Some(&[((location, _), first), (_, second)]) => {
            Err(clash(second, first, format!("`@location({location})` is used twice")))
        }
        None => Ok(()),
    }
}

fn flatten(module: &Module, port: Port, ports: &mut Ports) -> Result<(), Diagnostic> {
    match module.types.as_struct(port.ty) {
        Some(definition) => {
            let members = definition.members.iter();
            ports.extend(members.map(|&Member { io, ty, span, .. }| Port { io, ty, span }));
        }
        None if port.io.blend_src.is_some() => {
            return Err(Diagnostic::error(port.span, "`@blend_src` belongs on a struct's member"));
        }
        None => ports.push(port),
    }
    Ok(())
}

fn check_ports(
    module: &Module,
    ports: &[Port],
    stage: Stage,
    direction: Direction,
) -> Result<(), Diagnostic> {
    let role = if direction == Direction::Input { "an input" } else { "an output" };
    let (has_locations, is_varying) = match stage {
        Stage::Vertex => (true, direction == Direction::Output),
        Stage::Fragment => (true, direction == Direction::Input),
        Stage::Compute => (false, false),
    };
    let may_blend = (stage, direction) == (Stage::Fragment, Direction::Output);
    let mut builtins = [None; BuiltinValue::ALL.len()];
    for &Port { io, ty, span } in ports {
        let is_flat = io.interpolation.is_some_and(|given| given.kind == InterpolationKind::Flat);
        let message = match (io.builtin, io.location) {
            (Some(value), _) if !is_available(value, stage, direction) => {
                format!("`{value}` is not {role} of a {stage} shader")
            }
            (Some(value), _) => match builtins[value as usize].replace(span) {
                Some(first) => return Err(clash(span, first, format!("`{value}` is used twice"))),
                None => continue,
            },
            (None, None) if module.types.as_struct(ty).is_some() => {
                "an entry point's structs cannot be nested".to_owned()
            }
            (None, None) => format!("{role} of an entry point needs `@location` or `@builtin`"),
            _ if !has_locations => format!("a {stage} shader cannot use `@location`"),
            _ if io.blend_src.is_some() && !may_blend => {
                "only a fragment shader's output can have `@blend_src`".to_owned()
            }
            _ if io.is_per_vertex()
                && (stage, direction) != (Stage::Fragment, Direction::Input) =>
            {
                "only a fragment shader's input can be `per_vertex`".to_owned()
            }
            _ if is_varying && ty.is_integer() && !is_flat => {
                "an integer passed between stages needs `@interpolate(flat)`".to_owned()
            }
            _ => continue,
        };
        return Err(Diagnostic::error(span, message));
    }
    if let (Some(first), Some(second)) = (
        builtins[BuiltinValue::Barycentric as usize],
        builtins[BuiltinValue::BarycentricNoPerspective as usize],
    ) {
        return Err(clash(second, first, "a shader can have only one kind of `barycentric`"));
    }
    check_distinct_locations(ports.iter().map(|port| (port.io, port.span)))
}

fn is_available(value: BuiltinValue, stage: Stage, direction: Direction) -> bool {
    use {BuiltinValue::*, Direction::*, Stage::*};
    let places: &[(Stage, Direction)] = match value {
        Position => &[(Vertex, Output), (Fragment, Input)],
        VertexIndex | InstanceIndex | DrawIndex => &[(Vertex, Input)],
        ViewIndex => &[(Vertex, Input), (Fragment, Input)],
        Barycentric | BarycentricNoPerspective => &[(Fragment, Input)],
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
