use crate::kit::{Editor, calls_any};
use crate::sem::{Builtin, Dimension, ExprId, Module, Uses};
use crate::{Contract, Result, Transform};

/// Samples a depth cube array with comparison by averaging a gather. That is approximate, and reads
/// only level 0. Qualcomm's 32-bit drivers cannot compile the sampling
/// (<https://crbug.com/465179684>).
///
/// ```wgsl
/// let lit = textureSampleCompare(t, s, direction, layer, depth);
/// // becomes
/// let lit = dot(textureGatherCompare(t, s, direction, layer, depth), vec4(0.25));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct GatherCubeArrayCompare;

impl Transform for GatherCubeArrayCompare {
    type Output = ();

    fn name(&self) -> &'static str {
        "gather_cube_array_compare"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        Editor::edit_each(
            module,
            |_, function| calls_any(&COMPARISONS)(function),
            |editor| {
                let is_wanted = |editor: &Editor, id| {
                    compared_dimension(editor, id) == Some(Dimension::CubeArray)
                };
                for call in editor.find_using(Uses::TEXTURE_CALL, is_wanted) {
                    let args = editor.operands(call);
                    let texels = editor.builtin(Builtin::TextureGatherCompare, &args[..]);
                    let weights = editor.splat(editor.ty(texels), 0.25);
                    editor.replace_with_builtin(call, Builtin::Dot, [texels, weights]);
                }
                Ok(())
            },
        )
    }
}

pub(super) const COMPARISONS: [Builtin; 2] =
    [Builtin::TextureSampleCompare, Builtin::TextureSampleCompareLevel];

/// The shape of the texture that a call samples with comparison.
pub(super) fn compared_dimension(editor: &Editor, id: ExprId) -> Option<Dimension> {
    let call = editor.texture_call(id).filter(|call| COMPARISONS.contains(&call.builtin))?;
    Some(call.texture.dimension)
}
