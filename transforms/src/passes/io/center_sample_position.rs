use crate::kit::{Editor, inputs};
use crate::sem::{
    BinaryOp, Builtin, BuiltinValue, ExprId, Function, Io, LocalId, Module, Sampling, Stage,
};
use crate::{Contract, Guarantees, Result, Transform};

/// Moves a fragment's `position` back to the pixel's centre in a shader that runs for each sample,
/// where Vulkan and OpenGL give the sample's own.
///
/// ```wgsl
/// @fragment fn main(@builtin(position) at: vec4f, @builtin(sample_index) n: u32) {}
/// // becomes, in effect
/// @fragment fn main(@builtin(position) raw: vec4f, @builtin(sample_index) n: u32) {
///     let center = floor(raw.xy) + 0.5;
///     let shift = center - raw.xy;
///     let at = vec4(center, raw.zw + dpdx(raw.zw) * shift.x + dpdy(raw.zw) * shift.y);
/// }
/// ```
///
/// [`CenterPosition`](crate::CenterPosition) also suits a driver that takes `w` somewhere else.
#[derive(Clone, Copy, Debug, Default)]
pub struct CenterSamplePosition;

impl Transform for CenterSamplePosition {
    type Output = ();

    fn name(&self) -> &'static str {
        "center_sample_position"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code().and_precedes(Guarantees::ARRANGED_IO)
    }

    fn apply(&self, module: &mut Module) -> Result {
        Editor::edit_each(module, runs_for_each_sample, |editor| {
            if let Some(position) = editor.find_input(BuiltinValue::Position) {
                editor.correct_input(position, "sample_position", |editor, raw| {
                    let center = pixel_center(editor, raw);
                    let rest = moved_to(editor, center, raw, &[2, 3]);
                    editor.construct(editor.function.locals[raw].ty, (center, rest))
                });
            }
            Ok(())
        })
    }
}

pub(super) fn runs_for_each_sample(module: &Module, function: &Function) -> bool {
    let is_of_a_sample = |io: Io| {
        io.builtin == Some(BuiltinValue::SampleIndex)
            || io.interpolation.is_some_and(|chosen| chosen.sampling == Some(Sampling::Sample))
    };
    function.stage() == Some(Stage::Fragment)
        && inputs(module, function).any(|(.., io)| is_of_a_sample(io))
}

/// Declares the centre of the pixel that the position `raw` is in.
pub(super) fn pixel_center(editor: &mut Editor, raw: LocalId) -> LocalId {
    let xy = editor.swizzle(raw, &[0, 1]);
    let corner = editor.builtin(Builtin::Floor, [xy]);
    let center = editor.binary(corner, BinaryOp::Add, 0.5);
    editor.declare_let("center", center)
}

/// Some `components` of the position `raw` as they are at `center`. Depth and `w` are linear on the
/// screen, so their derivatives say how far they must move.
pub(super) fn moved_to(
    editor: &mut Editor,
    center: LocalId,
    raw: LocalId,
    components: &[u8],
) -> ExprId {
    let mut value = editor.swizzle(raw, components);
    for (axis, derivative) in [(0, Builtin::Dpdx), (1, Builtin::Dpdy)] {
        let (to, from) = (editor.member(center, axis), editor.member(raw, axis));
        let shift = editor.binary(to, BinaryOp::Subtract, from);
        let at_sample = editor.swizzle(raw, components);
        let slope = editor.builtin(derivative, [at_sample]);
        let change = editor.binary(slope, BinaryOp::Multiply, shift);
        value = editor.binary(value, BinaryOp::Add, change);
    }
    value
}
