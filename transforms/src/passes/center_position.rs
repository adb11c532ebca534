use crate::kit::{Editor, inputs};
use crate::sem::{
    BinaryOp, Builtin, BuiltinValue, ExprId, Function, Io, LocalId, Module, Sampling, Stage,
};
use crate::{Result, Transform};

/// Moves a fragment's `position` back to the pixel's centre in a shader that runs for each sample,
/// where Vulkan gives the sample's own. All four components are linear on the screen, so their
/// derivatives say how far each must move.
///
/// ```wgsl
/// @fragment fn main(@builtin(position) at: vec4f, @builtin(sample_index) n: u32) {}
/// // becomes, in effect
/// @fragment fn main(@builtin(position) raw: vec4f, @builtin(sample_index) n: u32) {
///     let shift = floor(raw.xy) + 0.5 - raw.xy;
///     let at = vec4(floor(raw.xy) + 0.5, raw.zw + dpdx(raw.zw) * shift.x + dpdy(raw.zw) * shift.y);
/// }
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct CenterPosition;

impl Transform for CenterPosition {
    type Output = ();

    fn name(&self) -> &'static str {
        "center_position"
    }

    fn apply(&self, module: &mut Module) -> Result {
        Editor::edit_each(module, runs_for_each_sample, |editor| {
            if let Some(position) = editor.find_input(BuiltinValue::Position) {
                let input =
                    (editor.function.locals[position].ty, Io::builtin(BuiltinValue::Position));
                editor.map_input(position, input, centered);
            }
            Ok(())
        })
    }
}

fn runs_for_each_sample(module: &Module, function: &Function) -> bool {
    let is_of_a_sample = |io: Io| {
        io.builtin == Some(BuiltinValue::SampleIndex)
            || io.interpolation.is_some_and(|it| it.sampling == Some(Sampling::Sample))
    };
    function.stage() == Some(Stage::Fragment)
        && inputs(module, function).any(|(.., io)| is_of_a_sample(io))
}

fn centered(editor: &mut Editor, raw: LocalId) -> ExprId {
    let xy = editor.swizzle(raw, &[0, 1]);
    let corner = editor.builtin(Builtin::Floor, [xy]);
    let center = editor.binary(corner, BinaryOp::Add, 0.5);
    let center = editor.declare_let("center", center);

    let mut zw = editor.swizzle(raw, &[2, 3]);
    for (axis, derivative) in [(0, Builtin::Dpdx), (1, Builtin::Dpdy)] {
        let (to, from) = (editor.member(center, axis), editor.member(raw, axis));
        let shift = editor.binary(to, BinaryOp::Subtract, from);
        let raw_zw = editor.swizzle(raw, &[2, 3]);
        let slope = editor.builtin(derivative, [raw_zw]);
        let change = editor.binary(slope, BinaryOp::Multiply, shift);
        zw = editor.binary(zw, BinaryOp::Add, change);
    }
    editor.construct(editor.function.locals[raw].ty, (center, zw))
}
