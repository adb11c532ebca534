use super::gather_cube_array_compare::{COMPARISONS, compared_dimension};
use crate::kit::{Editor, Hoisted, calls_any};
use crate::sem::{BinaryOp, Builtin, Dimension, Module, Scalar, Uses};
use crate::{Contract, Result, Transform};

/// Samples a 2D depth texture or array with comparison by blending a gather. That always filters, and
/// reads only level 0. Qualcomm GPUs get the sampling wrong (<https://crbug.com/469328925>).
///
/// ```wgsl
/// let lit = textureSampleCompare(t, s, uv, depth);
/// // becomes
/// let blend = fract(uv * vec2f(textureDimensions(t)) - 0.5);
/// let texels = textureGatherCompare(t, s, uv, depth);
/// let rows = mix(texels.wx, texels.zy, blend.x);
/// let lit = mix(rows.x, rows.y, blend.y);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Gather2dCompare;

impl Transform for Gather2dCompare {
    type Output = ();

    fn name(&self) -> &'static str {
        "gather_2d_compare"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        Editor::edit_each(
            module,
            |_, function| calls_any(&COMPARISONS)(function),
            |editor| {
                let calls = editor.hoist_using(Uses::TEXTURE_CALL, |editor, id| {
                    matches!(
                        compared_dimension(editor, id),
                        Some(Dimension::D2 | Dimension::D2Array)
                    )
                });
                calls.into_iter().for_each(|call| blend_gather(editor, call));
                Ok(())
            },
        )
    }
}

fn blend_gather(editor: &mut Editor, Hoisted { stmt, expr }: Hoisted) {
    let args = editor.operands(expr);
    editor.move_before(stmt);
    args.iter().for_each(|&arg| editor.share(arg));
    let (texture, coords) = (editor.copy(args[0]), editor.copy(args[2]));
    let size = editor.builtin(Builtin::TextureDimensions, [texture]);
    let size = editor.convert(size, Scalar::F32);
    let in_texels = editor.binary(coords, BinaryOp::Multiply, size);
    let from_centers = editor.binary(in_texels, BinaryOp::Subtract, 0.5);
    let blend = editor.builtin(Builtin::Fract, [from_centers]);
    let blend = editor.declare_let("blend", blend);
    let texels = editor.builtin(Builtin::TextureGatherCompare, &args[..]);
    let texels = editor.declare_let("texels", texels);

    let (left, right) = (editor.swizzle(texels, &[3, 0]), editor.swizzle(texels, &[2, 1]));
    let along_x = editor.member(blend, 0);
    let rows = editor.builtin(Builtin::Mix, [left, right, along_x]);
    let rows = editor.declare_let("rows", rows);
    let last = [editor.member(rows, 0), editor.member(rows, 1), editor.member(blend, 1)];
    editor.replace_with_builtin(expr, Builtin::Mix, last);
}
