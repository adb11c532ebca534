use super::center_sample_position::{moved_to, pixel_center, runs_for_each_sample};
use crate::kit::{Editor, inputs, outputs};
use crate::sem::{
    BinaryOp, BuiltinValue, ExprId, Function, Io, LocalId, Module, Stage, Symbol, TypeId,
};
use crate::{Contract, Diagnostic, Guarantees, Result, Transform};

/// As [`CenterSamplePosition`](crate::CenterSamplePosition), for a driver that takes `w` at neither
/// the sample nor the centre (<https://crbug.com/493615953>). Every vertex shader passes on its `w`,
/// and the SPIR-V writer interpolates that varying at the pixel's centre.
///
/// ```wgsl
/// @fragment fn main(@builtin(position) at: vec4f, @builtin(sample_index) n: u32) {}
/// // becomes, in effect
/// @fragment fn main(@builtin(position) raw: vec4f, @location(7) clip_w: f32, ...) {
///     let center = floor(raw.xy) + 0.5;
///     let depth = raw.z + dot(vec2(dpdx(raw.z), dpdy(raw.z)), center - raw.xy);
///     let at = vec4(center, depth, 1 / clip_w);
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct CenterPosition {
    /// A location that both stages have free.
    pub location: u32,
}

impl Transform for CenterPosition {
    type Output = ();

    fn name(&self) -> &'static str {
        "center_position"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code().and_precedes(Guarantees::ARRANGED_IO)
    }

    fn apply(&self, module: &mut Module) -> Result {
        let is_vertex = |_: &Module, function: &Function| function.stage() == Some(Stage::Vertex);
        Editor::edit_each(module, is_vertex, |editor| self.pass_w(editor))?;
        Editor::edit_each(module, runs_for_each_sample, |editor| self.center(editor))
    }
}

impl CenterPosition {
    fn pass_w(&self, editor: &mut Editor) -> Result {
        self.check_location(editor, outputs(editor.module, &editor.function))?;
        let position = outputs(editor.module, &editor.function)
            .position(|(.., io)| io.builtin == Some(BuiltinValue::Position))
            .expect("a vertex shader has a position");
        editor.add_output(
            "clip_w",
            (TypeId::F32, Io::location(self.location)),
            |editor, outputs| {
                let position = editor.copy(outputs[position]);
                editor.member(position, 3)
            },
        );
        Ok(())
    }

    fn center(&self, editor: &mut Editor) -> Result {
        let Some(position) = editor.find_input(BuiltinValue::Position) else { return Ok(()) };
        self.check_location(editor, inputs(editor.module, &editor.function))?;
        let name = editor.module.names.intern("clip_w");
        let clip_w = editor.function.add_param(name, TypeId::F32, Io::location(self.location));
        let input = (editor.function.locals[position].ty, Io::builtin(BuiltinValue::Position));
        editor.map_input(position, input, |editor, raw| centered(editor, raw, clip_w));
        Ok(())
    }

    fn check_location(
        &self,
        editor: &Editor,
        mut varyings: impl Iterator<Item = (Symbol, TypeId, Io)>,
    ) -> Result {
        let Some((name, ..)) = varyings.find(|(.., io)| io.location == Some(self.location)) else {
            return Ok(());
        };
        let name = &editor.module.names[name];
        let message = format!(
            "`center_position` needs location {}, which `{name}` already has",
            self.location
        );
        Err(Diagnostic::error(editor.function.span, message))
    }
}

fn centered(editor: &mut Editor, raw: LocalId, clip_w: LocalId) -> ExprId {
    let center = pixel_center(editor, raw);
    let depth = moved_to(editor, center, raw, &[2]);
    let w = editor.binary(1.0, BinaryOp::Divide, clip_w);
    editor.construct(editor.function.locals[raw].ty, (center, depth, w))
}
