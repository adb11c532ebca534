use rustc_hash::FxHashMap;

use crate::kit::{Arguments, Editor, TextureCall};
use crate::sem::{BinaryOp, Builtin, ExprId, Function, Module, Scalar, Uses};
use crate::{Result, Transform};

/// Keeps the level, coordinates, layer and sample of `textureLoad` in range, and the level of
/// `textureDimensions`. A store out of range is dropped by every target, and needs no check.
///
/// ```wgsl
/// let texel = textureLoad(t, xy, level);
/// // becomes
/// let tmp = min(u32(level), textureNumLevels(t) - 1);
/// let texel = textureLoad(t, min(vec2u(xy), textureDimensions(t, tmp) - 1), tmp);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct ClampTextureAccesses;

impl Transform for ClampTextureAccesses {
    type Output = ();

    fn name(&self) -> &'static str {
        "clamp_texture_accesses"
    }

    fn apply(&self, module: &mut Module) -> Result {
        let may_access = |_: &Module, function: &Function| {
            function.may_call(Builtin::TextureLoad) || function.may_call(Builtin::TextureDimensions)
        };
        Editor::edit_each(module, may_access, |editor| {
            let is_access = |editor: &Editor, id| {
                let builtin = editor.called_builtin(id);
                matches!(builtin, Some(Builtin::TextureLoad | Builtin::TextureDimensions))
            };
            // The size depends on the level, which runs after the coordinates.
            let loads_at_a_level = editor.hoist_using(Uses::TEXTURE_CALL, |editor, id| {
                editor.called_builtin(id) == Some(Builtin::TextureLoad)
                    && call_at(editor, id).args.level.is_some_and(|it| !is_zero(editor, it))
            });
            let statements: FxHashMap<_, _> =
                loads_at_a_level.iter().map(|it| (it.expr, it.stmt)).collect();
            for id in editor.find_using(Uses::TEXTURE_CALL, is_access) {
                let call = call_at(editor, id);
                clamp_counted_arguments(editor, call);
                if let Some(&stmt) = statements.get(&id) {
                    editor.move_before(stmt);
                    editor.operands(id).into_iter().for_each(|arg| editor.share(arg));
                }
                clamp_coordinates(editor, call);
            }
            Ok(())
        })
    }
}

fn call_at(editor: &Editor, id: ExprId) -> TextureCall {
    editor.texture_call(id).expect("the call takes a texture")
}

fn is_zero(editor: &Editor, id: ExprId) -> bool {
    editor.function.exprs.constant(id).is_some_and(|it| editor.module.constants.is_zero(it))
}

fn clamp_counted_arguments(editor: &mut Editor, TextureCall { args, .. }: TextureCall) {
    let counted = [
        (args.layer, Builtin::TextureNumLayers),
        (args.level, Builtin::TextureNumLevels),
        (args.sample, Builtin::TextureNumSamples),
    ];
    for (arg, query) in counted {
        if let Some(arg) = arg {
            clamp(editor, arg, query, &[args.texture]);
        }
    }
}

fn clamp_coordinates(editor: &mut Editor, TextureCall { args, .. }: TextureCall) {
    if let Some(coords) = args.coords {
        match args.level {
            Some(level) => {
                clamp(editor, coords, Builtin::TextureDimensions, &[args.texture, level])
            }
            None => clamp(editor, coords, Builtin::TextureDimensions, &[args.texture]),
        }
    }
}

/// Keeps `arg` below what `query` gives for copies of `query_args`.
fn clamp(editor: &mut Editor, arg: ExprId, query: Builtin, query_args: &[ExprId]) {
    if is_zero(editor, arg) {
        return;
    }
    let copies: Arguments = query_args.iter().map(|&it| editor.copy(it)).collect();
    let count = editor.builtin(query, &copies[..]);
    let last = editor.binary(count, BinaryOp::Subtract, 1u32);
    editor.wrap(arg, |editor, arg| {
        let arg = editor.convert(arg, Scalar::U32);
        editor.builtin(Builtin::Min, [arg, last])
    });
}
