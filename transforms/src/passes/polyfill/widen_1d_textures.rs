use rustc_hash::FxHashMap;

use crate::kit::{Editor, TextureCall};
use crate::sem::{
    Builtin, BuiltinTraits, Dimension, Expr, ExprId, GlobalId, Literal, Module, Scalar, Texture,
    Type, TypeId, Uses,
};
use crate::{Contract, Result, Transform};

/// Turns each 1D texture into a 2D texture of one row, for a target that has no other.
///
/// ```wgsl
/// @group(0) @binding(0) var ramp: texture_1d<f32>;
/// let color = textureSample(ramp, s, x);
/// // becomes
/// @group(0) @binding(0) var ramp: texture_2d<f32>;
/// let color = textureSample(ramp, s, vec2(x, 0.5));
/// ```
///
/// It returns the variables that it changed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Widen1dTextures;

impl Transform for Widen1dTextures {
    type Output = Vec<GlobalId>;

    fn name(&self) -> &'static str {
        "widen_1d_textures"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result<Vec<GlobalId>> {
        let wider = wider_types(module);
        if wider.is_empty() {
            return Ok(Vec::new());
        }
        let widen = |ty: TypeId| wider.get(&ty.store()).map_or(ty, |&wide| ty.with_store(wide));
        let is_1d_call = |editor: &Editor, id| {
            editor.called_builtin(id).is_some_and(|builtin| builtin.is(BuiltinTraits::TEXTURE))
                && editor
                    .texture_call(id)
                    .is_some_and(|call| call.texture.dimension == Dimension::D1)
        };
        Editor::edit_each(
            module,
            |_, _| true,
            |editor| {
                let calls = editor.find_using(Uses::TEXTURE_CALL, is_1d_call);
                editor.function.exprs.map_types(widen);
                editor.function.locals.values_mut().for_each(|local| local.ty = widen(local.ty));
                calls.into_iter().for_each(|call| widen_call(editor, call));
                Ok(())
            },
        )?;
        let mut changed = Vec::new();
        for (id, global) in module.globals.iter_mut() {
            if let Some(&wide) = wider.get(&global.ty) {
                global.ty = wide;
                changed.push(id);
            }
        }
        Ok(changed)
    }
}

/// The 2D type for each 1D type that a variable or a parameter has.
fn wider_types(module: &mut Module) -> FxHashMap<TypeId, TypeId> {
    let parameters = module
        .functions
        .values()
        .flat_map(|function| function.params.iter().map(|param| function.locals[param.local].ty));
    let narrow: Vec<_> = (module.globals.values().map(|global| global.ty).chain(parameters))
        .filter_map(|ty| Some((ty, module.types.as_texture(ty)?)))
        .filter(|(_, texture)| texture.dimension == Dimension::D1)
        .collect();
    let widen = |(ty, texture)| {
        (ty, module.types.intern(Type::Texture(Texture { dimension: Dimension::D2, ..texture })))
    };
    narrow.into_iter().map(widen).collect()
}

/// Mends a call whose texture has become 2D.
fn widen_call(editor: &mut Editor, id: ExprId) {
    let TextureCall { builtin, args, .. } = editor.texture_call(id).expect("it takes a texture");
    if let Some(coords) = args.coords {
        let scalar = editor.ty(coords).scalar().expect("a coordinate is a number");
        let row = if scalar.is_float() { Literal::F32(0.5) } else { Literal::small(scalar, 0) };
        editor.wrap(coords, |editor, x| editor.construct(TypeId::vector(2, scalar), (x, row)));
    } else if builtin == Builtin::TextureDimensions {
        let Expr { kind, .. } = editor[id];
        let size = editor.add(kind, TypeId::vector(2, Scalar::U32));
        let width = editor.member(size, 0);
        editor.replace(id, width);
    }
}
