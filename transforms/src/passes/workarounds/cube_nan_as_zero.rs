use crate::kit::{Editor, Helpers};
use crate::sem::{BuiltinTraits, ExprId, Function, Module, Uses};
use crate::{Contract, Result, Transform};

/// Replaces each NaN in the direction of a cube lookup with zero, since GPUs differ in the face that
/// they pick for it. wgpu does the same on every device.
///
/// ```wgsl
/// let sky = textureSample(cube, s, direction);
/// // becomes
/// let sky = textureSample(cube, s, without_nan(direction));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct CubeNanAsZero;

impl Transform for CubeNanAsZero {
    type Output = ();

    fn name(&self) -> &'static str {
        "cube_nan_as_zero"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let mut helpers = Helpers::default();
        let may_sample =
            |_: &Module, function: &Function| function.may_call_any(BuiltinTraits::TEXTURE);
        Editor::edit_each(module, may_sample, |editor| {
            let lookups = editor
                .find_using(Uses::TEXTURE_CALL, |editor, id| direction_of(editor, id).is_some());
            for lookup in lookups {
                let Some(direction) = direction_of(editor, lookup) else { continue };
                let helper = helpers.get(editor.module, (), |_| WITHOUT_NAN.to_owned())?;
                editor.wrap(direction, |editor, direction| editor.call(helper, [direction]));
            }
            Ok(())
        })
    }
}

/// It tests the bits, because a driver may assume that a float equals itself.
const WITHOUT_NAN: &str = "fn without_nan(direction: vec3f) -> vec3f {
    let magnitude = bitcast<vec3u>(direction) & vec3(0x7fffffff);
    return select(direction, vec3f(), magnitude > vec3(0x7f800000));
}";

fn direction_of(editor: &Editor, id: ExprId) -> Option<ExprId> {
    editor.texture_call(id).filter(|call| call.texture.dimension.is_cube())?.args.coords
}
