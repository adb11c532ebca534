//! Rewriting the functions that use external textures.

use rustc_hash::FxHashMap;
use smalt_resolver::{Item, import};

use super::{ExternalTexturePlanes, is_external, plane_type};
use crate::kit::{Arguments, Editor};
use crate::limits::check_parameter_count;
use crate::passes::inline_lets;
use crate::sem::{
    BinaryOp, Builtin, ExprId, ExprKind, FunctionId, GlobalId, Io, LocalId, Module, Scalar, Type,
    TypeId,
};
use crate::{Budget, Diagnostic, Result};

/// The position of `last_texel` in `params.wgsl`.
const LAST_TEXEL: u32 = 12;

/// The plane 1 and the parameter block that go with each parameter.
type Companions = FxHashMap<LocalId, [LocalId; 2]>;

#[derive(Default)]
pub(super) struct Rewriter {
    pub(super) globals: FxHashMap<GlobalId, ExternalTexturePlanes>,
    /// What has been imported so far. Each text sees those before it.
    imported: Vec<(&'static str, Item)>,
}

impl Rewriter {
    pub(super) fn function(&mut self, editor: &mut Editor, budget: &mut Budget) -> Result {
        inline_lets(editor, budget, &is_external)?;
        let companions = self.expand_parameters(editor)?;
        let is_texture = |editor: &Editor, id| is_external(editor.module, editor.ty(id));
        let calls = editor.find(|editor, id| {
            matches!(editor[id].kind, ExprKind::Call { .. } | ExprKind::Builtin { .. })
                && editor.operands(id).iter().any(|&arg| is_texture(editor, arg))
        });
        for call in calls {
            let mut args = Arguments::new();
            for arg in editor.operands(call) {
                args.push(arg);
                if is_texture(editor, arg) {
                    args.extend(self.companions(editor, &companions, arg));
                }
            }
            self.rewrite_call(editor, call, args)?;
        }

        let plane = plane_type(editor.module);
        let module = &*editor.module;
        let retype =
            |ty: TypeId| if is_external(module, ty.store()) { ty.with_store(plane) } else { ty };
        editor.function.exprs.map_types(retype);
        editor.function.locals.values_mut().for_each(|local| local.ty = retype(local.ty));
        Ok(())
    }

    fn expand_parameters(&mut self, editor: &mut Editor) -> Result<Companions> {
        let mut companions = Companions::default();
        for param in std::mem::take(&mut editor.function.params) {
            editor.function.params.push(param);
            let local = editor.function.locals[param.local];
            if is_external(editor.module, local.ty) {
                let plane1 = ("plane1", plane_type(editor.module));
                let params = ("params", self.params_type(editor.module)?);
                let added = [plane1, params].map(|(suffix, ty)| {
                    let name = format!("{}_{suffix}", &editor.module.names[local.name]);
                    editor.function.add_param(editor.module.names.intern(&name), ty, Io::default())
                });
                companions.insert(param.local, added);
            }
        }
        check_parameter_count(editor.module, &editor.function)?;
        Ok(companions)
    }

    /// The plane 1 and the parameter block of an argument.
    fn companions(&self, editor: &mut Editor, params: &Companions, texture: ExprId) -> [ExprId; 2] {
        match editor[editor.function.exprs.unwrap_load(texture)].kind {
            ExprKind::Global(global) => {
                let planes = self.globals[&global];
                [planes.plane1, planes.params].map(|global| editor.value(global))
            }
            ExprKind::Local(param) => params[&param].map(|local| editor.value(local)),
            _ => unreachable!("a texture is a variable or a parameter"),
        }
    }

    fn rewrite_call(&mut self, editor: &mut Editor, call: ExprId, mut args: Arguments) -> Result {
        let is_ycbcr = matches!(editor.module.types.get(editor.ty(args[1])), Type::Sampler { .. });
        let function = match editor[call].kind {
            ExprKind::Call { function, .. } => function,
            ExprKind::Builtin { builtin: Builtin::TextureDimensions, .. } => {
                let params = editor.function.exprs.unwrap_load(args[2]);
                let last_texel = editor.member(params, LAST_TEXEL);
                let size = editor.binary(last_texel, BinaryOp::Add, 1u32);
                editor.replace(call, size);
                return Ok(());
            }
            ExprKind::Builtin { builtin: Builtin::TextureLoad, .. } => {
                args[3] = editor.convert(args[3], Scalar::U32);
                if is_ycbcr {
                    self.helper(editor.module, "ycbcr_load", include_str!("ycbcr_load.wgsl"))?
                } else {
                    self.helper(editor.module, "external_load", include_str!("load.wgsl"))?
                }
            }
            _ if is_ycbcr => {
                // The fixed sampler takes the place of the shader's.
                args.remove(3);
                self.helper(editor.module, "ycbcr_sample", include_str!("ycbcr_sample.wgsl"))?
            }
            _ => self.helper(editor.module, "external_sample", include_str!("sample.wgsl"))?,
        };
        editor.replace_with_call(call, function, &args[..]);
        Ok(())
    }

    pub(super) fn params_type(&mut self, module: &mut Module) -> Result<TypeId> {
        let names = ["ExternalTransfer", "ExternalParams"];
        match self.item(module, &names, include_str!("params.wgsl"))? {
            Item::Type(ty) => Ok(ty),
            _ => Err(Diagnostic::internal("the external texture block is not a type")),
        }
    }

    fn helper(
        &mut self,
        module: &mut Module,
        name: &'static str,
        text: &str,
    ) -> Result<FunctionId> {
        self.params_type(module)?;
        self.item(module, &["external_convert"], include_str!("color.wgsl"))?;
        match self.item(module, &[name], text)? {
            Item::Function(function) => Ok(function),
            _ => Err(Diagnostic::internal("an external texture helper is not a function")),
        }
    }

    /// Imports `text` unless it has been, and gives its last declaration. `names` are those of its
    /// last declarations, which later texts can use.
    fn item(&mut self, module: &mut Module, names: &[&'static str], text: &str) -> Result<Item> {
        if let Some(&(_, item)) = self.imported.iter().find(|(name, _)| Some(name) == names.last())
        {
            return Ok(item);
        }
        let items = import(module, text, &self.imported)?;
        self.imported.extend(names.iter().copied().rev().zip(items.iter().copied().rev()));
        items.last().copied().ok_or_else(|| Diagnostic::internal("a helper's text is empty"))
    }
}
