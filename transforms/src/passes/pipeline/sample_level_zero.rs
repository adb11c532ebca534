use smalt_lang::sort;
use smalt_resolver::ImplicitLod;

use crate::kit::{Editor, specialize_by_stage};
use crate::sem::{Builtin, ExprId, Function, Module, Stage, TextureArgs, TypeId};
use crate::{Result, Transform};

/// Makes vertex and compute shaders sample level 0 where a fragment shader would take derivatives.
///
/// ```wgsl
/// fn height(uv: vec2f) -> f32 { return textureSample(t, s, uv).r; }
/// // gets a copy, which the vertex shader calls instead
/// fn height_vertex(uv: vec2f) -> f32 { return textureSampleLevel(t, s, uv, 0.0).r; }
/// ```
///
/// The bias of `textureSampleBias` is evaluated and then ignored.
#[derive(Clone, Copy, Debug, Default)]
pub struct SampleLevelZero;

const IMPLICIT: [Builtin; 3] =
    [Builtin::TextureSample, Builtin::TextureSampleBias, Builtin::TextureSampleCompare];

impl Transform for SampleLevelZero {
    type Output = ();

    fn name(&self) -> &'static str {
        "sample_level_zero"
    }

    fn apply(&self, module: &mut Module) -> Result {
        let samples =
            |function: &Function| IMPLICIT.iter().any(|&builtin| function.may_call(builtin));
        for (id, stage) in specialize_by_stage(module, samples)? {
            if stage != Stage::Fragment {
                Editor::edit(module, id, make_explicit);
            }
        }
        module.implicit_lod = ImplicitLod::Error;
        Ok(())
    }
}

fn make_explicit(editor: &mut Editor) {
    let calls = editor.find(is_implicit);
    let mut biases: Vec<_> =
        calls.iter().filter_map(|&call| arguments(editor, call).bias).collect();
    biases.retain(|&bias| editor.function.exprs.constant(bias).is_none());
    sort::ascending(&mut biases);
    editor.hoist(|_, id| biases.binary_search(&id).is_ok());

    // Hoisting has moved the calls that are themselves a bias.
    for call in editor.find(is_implicit) {
        let TextureArgs { texture, sampler, coords, layer, depth_ref, offset, .. } =
            arguments(editor, call);
        let (builtin, level_or_depth) = match depth_ref {
            Some(depth) => (Builtin::TextureSampleCompareLevel, depth),
            None if editor.ty(call) == TypeId::F32 => (Builtin::TextureSampleLevel, editor.expr(0)),
            None => (Builtin::TextureSampleLevel, editor.expr(0.0)),
        };
        let args = [Some(texture), sampler, coords, layer, Some(level_or_depth), offset];
        let args: Vec<_> = args.into_iter().flatten().collect();
        editor.replace_with_builtin(call, builtin, &args[..]);
    }
}

fn is_implicit(editor: &Editor, id: ExprId) -> bool {
    editor.called_builtin(id).is_some_and(|builtin| IMPLICIT.contains(&builtin))
}

fn arguments(editor: &Editor, call: ExprId) -> TextureArgs<ExprId> {
    editor.texture_call(call).expect("the call samples a texture").args
}
