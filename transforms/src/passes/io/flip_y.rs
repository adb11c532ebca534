use crate::kit::Editor;
use crate::sem::{BinaryOp, BuiltinValue, Module, Scalar, Stage, TypeId};
use crate::{Result, Transform};

/// Turns the picture upside down, for a host that cannot flip its viewport.
///
/// ```wgsl
/// @vertex fn main() -> @builtin(position) vec4f { return p; }
/// // becomes
/// @vertex fn main() -> @builtin(position) vec4f { return p * vec4f(1, -1, 1, 1); }
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct FlipY;

impl Transform for FlipY {
    type Output = ();

    fn name(&self) -> &'static str {
        "flip_y"
    }

    fn apply(&self, module: &mut Module) -> Result {
        let signs = [1.0f32, -1.0, 1.0, 1.0].map(|sign| module.constants.scalar(sign));
        let signs =
            module.constants.composite(&module.types, TypeId::vector(4, Scalar::F32), &signs);
        Editor::edit_each(
            module,
            |_, function| function.stage() == Some(Stage::Vertex),
            |editor| {
                editor.map_output(BuiltinValue::Position, |editor, position| {
                    editor.binary(position, BinaryOp::Multiply, signs)
                });
                Ok(())
            },
        )
    }
}
