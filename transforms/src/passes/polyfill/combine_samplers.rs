use rustc_hash::FxHashMap;

use crate::kit::Editor;
use crate::sem::{
    Builtin, BuiltinTraits, ExprId, ExprKind, Function, Global, GlobalId, Module, TextureClass,
    Uses,
};
use crate::{Result, Transform};

/// Gives a texture a variable for each sampler that it is used with, and one for its loads, for a
/// target where a texture and its sampler are one object. The variables share the texture's binding.
///
/// ```wgsl
/// let color = textureSample(albedo, linear, uv) + textureLoad(albedo, xy, 0);
/// // becomes
/// let color = textureSample(albedo_linear, linear, uv) + textureLoad(albedo, xy, 0);
/// ```
///
/// A query of a size or a count takes whichever variable there is, since texture units are few.
/// Storage textures stay as they are, and so does a texture or sampler that is a parameter:
/// [`SpecializeHandleParameters`](crate::SpecializeHandleParameters) should come first.
#[derive(Clone, Copy, Debug, Default)]
pub struct CombineSamplers;

/// A variable that [`CombineSamplers`] has left in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CombinedSampler {
    /// The variable. With no sampler, it is the texture's own.
    pub variable: GlobalId,
    /// The texture.
    pub texture: GlobalId,
    /// The sampler that every call passes with it.
    pub sampler: Option<GlobalId>,
}

impl Transform for CombineSamplers {
    type Output = Vec<CombinedSampler>;

    fn name(&self) -> &'static str {
        "combine_samplers"
    }

    fn apply(&self, module: &mut Module) -> Result<Vec<CombinedSampler>> {
        let mut pairs = Pairs::default();
        let mut queries = Vec::new();
        let may_call = |function: &Function| function.may_call_any(BuiltinTraits::TEXTURE);
        for id in module.functions.all_ids() {
            if module.functions.get(id).is_some_and(may_call) {
                queries.push((id, Editor::edit(module, id, |editor| pairs.combine(editor))));
            }
        }
        for (id, queried) in queries {
            Editor::edit(module, id, |editor| {
                for (argument, texture) in queried {
                    let known = pairs.of_texture.get(&texture).copied();
                    let variable = known.unwrap_or_else(|| pairs.get(editor.module, texture, None));
                    name(editor, argument, variable);
                }
            });
        }
        Ok(pairs.all)
    }
}

#[derive(Default)]
struct Pairs {
    all: Vec<CombinedSampler>,
    variables: FxHashMap<(GlobalId, Option<GlobalId>), GlobalId>,
    /// The first variable of each texture.
    of_texture: FxHashMap<GlobalId, GlobalId>,
}

impl Pairs {
    /// Rewrites the calls that read texels, and returns the texture argument of each query.
    fn combine(&mut self, editor: &mut Editor) -> Vec<(ExprId, GlobalId)> {
        let mut queries = Vec::new();
        let is_call = |editor: &Editor, id| {
            editor.called_builtin(id).is_some_and(|builtin| builtin.is(BuiltinTraits::TEXTURE))
        };
        for id in editor.find_using(Uses::TEXTURE_CALL, is_call) {
            let call = editor.texture_call(id).expect("the call takes a texture");
            let texture = variable_of(editor, call.args.texture);
            let sampler = call.args.sampler.map(|sampler| variable_of(editor, sampler));
            match (texture, sampler) {
                _ if matches!(call.texture.class, TextureClass::Storage(..)) => {}
                (None, _) | (_, Some(None)) => {}
                (Some(texture), None) if call.builtin != Builtin::TextureLoad => {
                    queries.push((call.args.texture, texture));
                }
                (Some(texture), sampler) => {
                    let variable = self.get(editor.module, texture, sampler.flatten());
                    name(editor, call.args.texture, variable);
                }
            }
        }
        queries
    }

    fn get(
        &mut self,
        module: &mut Module,
        texture: GlobalId,
        sampler: Option<GlobalId>,
    ) -> GlobalId {
        *self.variables.entry((texture, sampler)).or_insert_with(|| {
            let variable = sampler.map_or(texture, |sampler| {
                let [first, second] =
                    [texture, sampler].map(|id| &module.names[module.globals[id].name]);
                let name = [first, "_", second].concat();
                let mut copy: Global = module.globals[texture];
                copy.name = module.names.intern(&name);
                module.globals.add(copy)
            });
            self.all.push(CombinedSampler { variable, texture, sampler });
            self.of_texture.entry(texture).or_insert(variable);
            variable
        })
    }
}

fn variable_of(editor: &Editor, argument: ExprId) -> Option<GlobalId> {
    match editor[editor.function.exprs.unwrap_load(argument)].kind {
        ExprKind::Global(id) => Some(id),
        _ => None,
    }
}

/// Makes an argument load `variable`.
fn name(editor: &mut Editor, argument: ExprId, variable: GlobalId) {
    let value = editor.value(variable);
    editor.replace(argument, value);
}
