use crate::kit::{Editor, inputs};
use crate::sem::{
    BinaryOp, BuiltinValue, FunctionId, Interpolation, InterpolationKind, Io, Module, Stage, TypeId,
};
use crate::{Diagnostic, Result, Transform};

/// Turns builtin inputs of fragment shaders into ordinary varyings, at the given locations.
///
/// ```wgsl
/// @fragment fn main(@builtin(front_facing) front: bool) {}
/// // becomes
/// @fragment fn main(@location(3) @interpolate(flat) front_1: u32) { let front = front_1 != 0; }
/// ```
///
/// A struct parameter is taken apart, so the struct can still be a vertex shader's output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct BuiltinsToVaryings {
    /// The location of `position`, a `vec4f` without perspective correction.
    pub position: Option<u32>,
    /// The location of `front_facing`, a flat `u32` that is zero for a back face.
    pub front_facing: Option<u32>,
    /// The location of `point_coord`, a `vec2f`.
    pub point_coord: Option<u32>,
}

/// A builtin value that the stage before a fragment shader must now supply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ConvertedBuiltin {
    /// The fragment shader.
    pub entry_point: FunctionId,
    /// What the input means.
    pub builtin: BuiltinValue,
    /// Where it is now.
    pub location: u32,
}

impl BuiltinsToVaryings {
    /// The location that a builtin input gets, if it gets one.
    pub fn location_of(&self, builtin: BuiltinValue) -> Option<u32> {
        match builtin {
            BuiltinValue::Position => self.position,
            BuiltinValue::FrontFacing => self.front_facing,
            BuiltinValue::PointCoord => self.point_coord,
            _ => None,
        }
    }
}

impl Transform for BuiltinsToVaryings {
    type Output = Vec<ConvertedBuiltin>;

    fn name(&self) -> &'static str {
        "builtins_to_varyings"
    }

    fn apply(&self, module: &mut Module) -> Result<Self::Output> {
        let wanted = [BuiltinValue::Position, BuiltinValue::FrontFacing, BuiltinValue::PointCoord];
        let fragments =
            module.entry_points().filter(|(_, function)| function.stage() == Some(Stage::Fragment));
        let mut converted = Vec::new();
        for entry_point in fragments.map(|(id, _)| id).collect::<Vec<_>>() {
            for builtin in wanted {
                if let Some(location) = self.location_of(builtin)
                    && Editor::edit(module, entry_point, |editor| {
                        convert(editor, builtin, location)
                    })?
                {
                    converted.push(ConvertedBuiltin { entry_point, builtin, location });
                }
            }
        }
        Ok(converted)
    }
}

/// Converts one input, and says whether the entry point has it.
fn convert(editor: &mut Editor, builtin: BuiltinValue, location: u32) -> Result<bool> {
    let Some(param) = editor.find_input(builtin) else { return Ok(false) };
    let local = editor.function.locals[param];
    let is_in_the_way = |(.., io): &(_, _, Io)| io.location == Some(location);
    if let Some((other, ..)) = inputs(editor.module, &editor.function).find(is_in_the_way) {
        let message = format!(
            "`builtins_to_varyings` puts `{builtin}` at location {location}, which `{}` already has",
            &editor.module.names[other]
        );
        return Err(Diagnostic::error(local.span, message));
    }

    let (ty, kind) = match builtin {
        BuiltinValue::Position => (local.ty, Some(InterpolationKind::Linear)),
        BuiltinValue::FrontFacing => (TypeId::U32, Some(InterpolationKind::Flat)),
        _ => (local.ty, None),
    };
    let mut io = Io::location(location);
    io.interpolation = kind.map(|kind| Interpolation { kind, sampling: None });
    if ty == local.ty {
        editor
            .function
            .params
            .iter_mut()
            .filter(|declared| declared.local == param)
            .for_each(|declared| declared.io = io);
    } else {
        editor
            .map_input(param, (ty, io), |editor, raw| editor.binary(raw, BinaryOp::NotEqual, 0u32));
    }
    Ok(true)
}
