use rustc_hash::FxHashMap;

use crate::kit::{Editor, calls_any};
use crate::sem::{Builtin, ExprKind, Module, TypeId, Uses};
use crate::{Contract, Diagnostic, Guarantees, HostValue, Meaning, Result, Transform};

/// Reads the numbers of levels and samples from the immediates, for a target that cannot ask a
/// texture for them.
///
/// ```wgsl
/// let last = textureNumLevels(albedo) - 1;
/// // becomes
/// let last = albedo_levels - 1;
/// ```
///
/// Each texture must be named, as after
/// [`SpecializeHandleParameters`](crate::SpecializeHandleParameters). It returns the values that it
/// added, for [`PackImmediates`](crate::PackImmediates).
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ReadTextureCounts {
    /// Where the first count goes, in bytes. The others follow it.
    pub first_offset: u32,
}

const QUERIES: [Builtin; 2] = [Builtin::TextureNumLevels, Builtin::TextureNumSamples];

impl Transform for ReadTextureCounts {
    type Output = Vec<HostValue>;

    fn name(&self) -> &'static str {
        "read_texture_counts"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code().and_precedes(Guarantees::PACKED_IMMEDIATES)
    }

    fn apply(&self, module: &mut Module) -> Result<Vec<HostValue>> {
        let (mut values, mut counts) = (Vec::new(), FxHashMap::default());
        let is_query = |editor: &Editor, id| {
            editor.called_builtin(id).is_some_and(|builtin| QUERIES.contains(&builtin))
        };
        let edit = |editor: &mut Editor| {
            for call in editor.find_using(Uses::TEXTURE_CALL, is_query) {
                let texture = editor.function.exprs.unwrap_load(editor.operands(call)[0]);
                let ExprKind::Global(texture) = editor[texture].kind else {
                    let message = "`read_texture_counts` cannot tell which texture this is";
                    return Err(Diagnostic::error(editor.function.exprs.span(call), message)
                        .with_help("apply `specialize_handle_parameters` first"));
                };
                let global = editor.module.globals[texture];
                let point = global.binding.unwrap_or_default();
                // A texture has levels or samples, and never both.
                let (suffix, meaning) = match editor.called_builtin(call) {
                    Some(Builtin::TextureNumLevels) => ("levels", Meaning::TextureLevels(point)),
                    _ => ("samples", Meaning::TextureSamples(point)),
                };
                let count = *counts.entry(texture).or_insert_with(|| {
                    let name = format!("{}_{suffix}", &editor.module.names[global.name]);
                    let offset = self.first_offset.saturating_add(4 * values.len() as u32);
                    let value = HostValue::declare(editor.module, &name, TypeId::U32, offset);
                    values.push(value.meaning(meaning));
                    value.variable
                });
                let count = editor.value(count);
                editor.replace(call, count);
            }
            Ok(())
        };
        Editor::edit_each(module, |_, function| calls_any(&QUERIES)(function), edit)?;
        Ok(values)
    }
}
