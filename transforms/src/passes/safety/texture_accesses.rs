use bitflags::bitflags;
use rustc_hash::FxHashMap;

use crate::kit::{Arguments, Editor, TextureCall, calls_any};
use crate::sem::{BinaryOp, Builtin, Dimension, ExprId, Module, Scalar, Stmt, StmtId, Uses};
use crate::{Contract, Result, ShareBindingIndices, Transform};

/// Keeps the level, coordinates, layer and sample of `textureLoad` in range, and the level of
/// `textureDimensions`.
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

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        CheckTextureAccesses { checks: TextureChecks::LOADS }.apply(module)
    }
}

/// Makes just the checks that a device lacks: it clamps loads as [`ClampTextureAccesses`] does, and
/// skips a store that is out of range.
///
/// ```wgsl
/// textureStore(t, at, texel);
/// // becomes
/// if u32(at) < textureDimensions(t) { textureStore(t, at, texel); }
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct CheckTextureAccesses {
    /// The accesses to check.
    pub checks: TextureChecks,
}

bitflags! {
    /// Kinds of access to a texture.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct TextureChecks: u8 {
        /// The level, coordinates and layer of a load from an image, and the level of a query.
        const IMAGE_LOADS = 1 << 0;
        /// The sample index of a load.
        const SAMPLE_INDICES = 1 << 1;
        /// A load from a texel buffer.
        const TEXEL_BUFFER_LOADS = 1 << 2;
        /// A store to an image.
        const IMAGE_STORES = 1 << 3;
        /// A store to a texel buffer.
        const TEXEL_BUFFER_STORES = 1 << 4;
        /// An atomic function on an image.
        const IMAGE_ATOMICS = 1 << 5;
        /// Every load.
        const LOADS =
            Self::IMAGE_LOADS.bits() | Self::SAMPLE_INDICES.bits() | Self::TEXEL_BUFFER_LOADS.bits();
    }
}

/// `textureStore`, and then the native functions that write a texel.
const TEXEL_WRITES: &[Builtin] = &[
    Builtin::TextureStore,
    Builtin::TextureAtomicAdd,
    Builtin::TextureAtomicAnd,
    Builtin::TextureAtomicOr,
    Builtin::TextureAtomicXor,
    Builtin::TextureAtomicMin,
    Builtin::TextureAtomicMax,
];

impl Transform for CheckTextureAccesses {
    type Output = ();

    fn name(&self) -> &'static str {
        "check_texture_accesses"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let may_load = calls_any(&[Builtin::TextureLoad, Builtin::TextureDimensions]);
        let may_write =
            calls_any(if module.may_be_native { TEXEL_WRITES } else { &TEXEL_WRITES[..1] });
        ShareBindingIndices.apply(module)?;
        Editor::edit_each(
            module,
            |_, function| may_load(function) || may_write(function),
            |editor| {
                if may_load(&editor.function) {
                    self.clamp_loads(editor);
                }
                if may_write(&editor.function) {
                    self.guard_stores(editor);
                }
                Ok(())
            },
        )
    }
}

impl CheckTextureAccesses {
    fn clamp_loads(&self, editor: &mut Editor) {
        let is_access = |editor: &Editor, id| {
            matches!(
                editor.called_builtin(id),
                Some(Builtin::TextureLoad | Builtin::TextureDimensions)
            )
        };
        // The size depends on the level, which runs after the coordinates.
        let mut statements = FxHashMap::default();
        if self.checks.contains(TextureChecks::IMAGE_LOADS) {
            let loads_at_a_level = editor.hoist_using(Uses::TEXTURE_CALL, |editor, id| {
                editor.called_builtin(id) == Some(Builtin::TextureLoad)
                    && call_at(editor, id).args.level.is_some_and(|level| !editor.is_zero(level))
            });
            statements.extend(loads_at_a_level.iter().map(|load| (load.expr, load.stmt)));
        }
        for id in editor.find_using(Uses::TEXTURE_CALL, is_access) {
            let call = call_at(editor, id);
            let TextureCall { args, .. } = call;
            if let Some(sample) =
                args.sample.filter(|_| self.checks.contains(TextureChecks::SAMPLE_INDICES))
            {
                clamp(editor, sample, Builtin::TextureNumSamples, &[args.texture]);
            }
            if self.checks(call, TextureChecks::IMAGE_LOADS, TextureChecks::TEXEL_BUFFER_LOADS) {
                clamp_counted_arguments(editor, call);
                if let Some(&stmt) = statements.get(&id) {
                    editor.move_before(stmt);
                    editor.operands(id).into_iter().for_each(|arg| editor.share(arg));
                }
                clamp_coordinates(editor, call);
            }
        }
    }

    fn guard_stores(&self, editor: &mut Editor) {
        let stores = editor.find_stmts(|editor, stmt| {
            let Stmt::Evaluate(value) = stmt else { return false };
            editor.texture_call(value).is_some_and(|call| {
                let of_image = match call.builtin {
                    Builtin::TextureStore => TextureChecks::IMAGE_STORES,
                    _ => TextureChecks::IMAGE_ATOMICS,
                };
                call.builtin.writes_texel()
                    && self.checks(call, of_image, TextureChecks::TEXEL_BUFFER_STORES)
            })
        });
        stores.into_iter().for_each(|store| guard(editor, store));
    }

    fn checks(&self, call: TextureCall, of_image: TextureChecks, of_buffer: TextureChecks) -> bool {
        self.checks.contains(if call.texture.dimension == Dimension::Buffer {
            of_buffer
        } else {
            of_image
        })
    }
}

fn guard(editor: &mut Editor, stmt: StmtId) {
    let Stmt::Evaluate(store) = editor[stmt] else { return };
    editor.move_before(stmt);
    editor.operands(store).into_iter().for_each(|arg| editor.share(arg));
    let args = call_at(editor, store).args;
    let mut is_below = |index: ExprId, query| {
        let (index, texture) = (editor.copy(index), editor.copy(args.texture));
        let (index, count) = (editor.convert(index, Scalar::U32), editor.builtin(query, [texture]));
        let fits = editor.binary(index, BinaryOp::Less, count);
        if editor.ty(fits).is_vector() { editor.builtin(Builtin::All, [fits]) } else { fits }
    };
    let mut fits =
        is_below(args.coords.expect("a store has coordinates"), Builtin::TextureDimensions);
    if let Some(layer_fits) = args.layer.map(|layer| is_below(layer, Builtin::TextureNumLayers)) {
        fits = editor.binary(fits, BinaryOp::And, layer_fits);
    }
    editor.if_then(fits, |editor| editor.emit(Stmt::Evaluate(store)));
    editor.remove(stmt);
}

fn call_at(editor: &Editor, id: ExprId) -> TextureCall {
    editor.texture_call(id).expect("the call takes a texture")
}

fn clamp_counted_arguments(editor: &mut Editor, TextureCall { args, .. }: TextureCall) {
    let counted =
        [(args.layer, Builtin::TextureNumLayers), (args.level, Builtin::TextureNumLevels)];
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
    if editor.is_zero(arg) {
        return;
    }
    let copies: Arguments = query_args.iter().map(|&arg| editor.copy(arg)).collect();
    let count = editor.builtin(query, &copies[..]);
    let last = editor.binary(count, BinaryOp::Subtract, 1u32);
    editor.wrap(arg, |editor, arg| {
        let arg = editor.convert(arg, Scalar::U32);
        editor.builtin(Builtin::Min, [arg, last])
    });
}
