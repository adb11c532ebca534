//! Following samplers with unnormalized coordinates to the calls that use them.

use rustc_hash::FxHashMap;

use crate::kit::{Editor, Specializer, TextureCall};
use crate::sem::{
    BinaryOp, Builtin, Coordinates, Dimension, ExprId, ExprKind, FunctionId, GlobalId, LocalId,
    Module, Scalar, Stmt,
};
use crate::{Diagnostic, Result};

/// Checks each use against Vulkan's rules. With `normalize`, also divides its coordinates by the
/// texture's size, in a clone if the sampler comes through a parameter.
pub(super) fn check_and_normalize(module: &mut Module, normalize: bool) -> Result {
    let mut tracer = Tracer { holders: FxHashMap::default(), normalize };
    Specializer::visit_callers_first(module, |clones, module, id| {
        Editor::edit(module, id, |editor| tracer.function(editor, id, clones))
    })?;
    if normalize {
        for state in
            module.globals.iter_mut().filter_map(|(_, global)| global.sampler_state.as_mut())
        {
            state.coordinates = Coordinates::Normalized;
        }
    }
    Ok(())
}

/// Clones are keyed by the positions of the arguments that are unnormalized samplers.
type Clones = Specializer<Vec<usize>>;

struct Tracer {
    /// The parameters and `let`s that may hold an unnormalized sampler, and one that they may hold.
    holders: FxHashMap<(FunctionId, LocalId), GlobalId>,
    normalize: bool,
}

impl Tracer {
    fn function(
        &mut self,
        editor: &mut Editor,
        function: FunctionId,
        clones: &mut Clones,
    ) -> Result {
        for stmt in editor.find_stmts(|_, stmt| matches!(stmt, Stmt::Let { .. })) {
            if let Stmt::Let { local, value } = editor[stmt]
                && let Some(sampler) = self.sampler(editor, function, value)
            {
                self.holders.insert((function, local), sampler);
            }
        }
        let is_call = |kind| matches!(kind, ExprKind::Call { .. } | ExprKind::Builtin { .. });
        for id in editor.find(|editor, id| is_call(editor[id].kind)) {
            if let ExprKind::Call { function: callee, .. } = editor[id].kind {
                self.call(editor, function, id, callee, clones)?;
            } else if let Some(call) = editor.texture_call(id)
                && let Some(sampler) = call.args.sampler
                && let Some(sampler) = self.sampler(editor, function, sampler)
            {
                check(editor, id, call, sampler)?;
                if self.normalize {
                    normalize(editor, call);
                }
            }
        }
        Ok(())
    }

    fn call(
        &mut self,
        editor: &mut Editor,
        caller: FunctionId,
        call: ExprId,
        mut callee: FunctionId,
        clones: &mut Clones,
    ) -> Result {
        let args = editor.operands(call);
        let sampler_at = |at: usize| Some((at, self.sampler(editor, caller, args[at])?));
        let (positions, samplers): (Vec<_>, Vec<_>) =
            (0..args.len()).filter_map(sampler_at).unzip();
        if self.normalize && !positions.is_empty() {
            callee = clones.get(editor.module, callee, &positions, |_, _| Ok(()))?;
            editor.replace_with_call(call, callee, &args[..]);
        }
        for (position, sampler) in positions.into_iter().zip(samplers) {
            let param = editor.module.functions[callee].params[position].local;
            self.holders.insert((callee, param), sampler);
        }
        Ok(())
    }

    /// The unnormalized sampler that an expression may be.
    fn sampler(&self, editor: &Editor, function: FunctionId, id: ExprId) -> Option<GlobalId> {
        match editor[editor.function.exprs.unwrap_load(id)].kind {
            ExprKind::Global(global) => {
                let state = editor.module.globals[global].sampler_state?;
                (state.coordinates == Coordinates::Unnormalized).then_some(global)
            }
            ExprKind::Local(local) => self.holders.get(&(function, local)).copied(),
            _ => None,
        }
    }
}

fn check(editor: &Editor, id: ExprId, call: TextureCall, sampler: GlobalId) -> Result {
    let level = call.args.level.and_then(|level| editor.function.exprs.constant(level));
    let level = level.and_then(|level| editor.module.constants.literal(level));
    let fault = if call.builtin != Builtin::TextureSampleLevel {
        format!("in `{}`", call.builtin)
    } else if !matches!(call.texture.dimension, Dimension::D1 | Dimension::D2) {
        format!("with a `{}`", call.texture)
    } else if call.args.offset.is_some() {
        "with an offset".to_owned()
    } else if level.is_none_or(|level| level.to_f64() != 0.0) {
        "at a level that is not the constant 0".to_owned()
    } else {
        return Ok(());
    };
    let sampler = &editor.module.globals[sampler];
    let name = &editor.module.names[sampler.name];
    let message = format!("a sampler with unnormalized coordinates cannot be used {fault}");
    Err(Diagnostic::error(editor.function.exprs.span(id), message)
        .with_note(sampler.span, format!("`{name}` is unnormalized, and reaches this call"))
        .with_help("use `textureSampleLevel` at level 0 of a 1D or 2D texture, with no offset"))
}

fn normalize(editor: &mut Editor, call: TextureCall) {
    let coords = call.args.coords.expect("sampling takes coordinates");
    editor.wrap(coords, |editor, coords| {
        let texture = editor.copy(call.args.texture);
        let size = editor.builtin(Builtin::TextureDimensions, [texture]);
        let size = editor.convert(size, Scalar::F32);
        editor.binary(coords, BinaryOp::Divide, size)
    });
}
