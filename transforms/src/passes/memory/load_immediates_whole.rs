use crate::kit::Editor;
use crate::sem::{AddressSpace, ExprId, ExprKind, Function, Global, Module, Uses};
use crate::{Contract, Result, SpecializePointerParameters, Transform};

/// Loads a matrix or vector of immediate data before it gets a dynamic index. Vulkan's drivers take
/// every index into push constants for uniform (Mesa issue 15891), and Direct3D's root constants
/// cannot be indexed.
///
/// ```wgsl
/// let column = camera[i];
/// // becomes, in effect
/// let whole = camera;
/// let column = whole[i];
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct LoadImmediatesWhole;

impl Transform for LoadImmediatesWhole {
    type Output = ();

    fn name(&self) -> &'static str {
        "load_immediates_whole"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        if immediates(module).next().is_none() {
            return Ok(());
        }
        SpecializePointerParameters::default().apply(module)?;
        if immediates(module).all(|global| global.ty.is_scalar()) {
            return Ok(());
        }
        let may_index = |_: &Module, function: &Function| {
            function.uses().contains(Uses::DYNAMIC_INDEX | Uses::GLOBAL)
        };
        let is_immediate = |editor: &Editor, id: ExprId| match editor[id].kind {
            ExprKind::Load(from) => editor.ty(from).space() == Some(AddressSpace::Immediate),
            _ => false,
        };
        Editor::edit_each(module, may_index, |editor| {
            for load in editor.find_using(Uses::DYNAMIC_INDEX, is_immediate) {
                let reference = editor.function.exprs.unwrap_load(load);
                if let Some(value) = indexed_value(editor, reference) {
                    editor.replace(load, value);
                }
            }
            Ok(())
        })
    }
}

fn immediates(module: &Module) -> impl Iterator<Item = &Global> {
    module.globals.values().filter(|global| global.space == AddressSpace::Immediate)
}

/// The value behind a reference that has a dynamic index, with the load inside that index.
fn indexed_value(editor: &mut Editor, reference: ExprId) -> Option<ExprId> {
    match editor[reference].kind {
        ExprKind::Member { base, index } => {
            let base = indexed_value(editor, base)?;
            Some(editor.member(base, index))
        }
        ExprKind::Index { base, index } => {
            let is_dynamic = editor.integer(index).is_none();
            let base =
                indexed_value(editor, base).or_else(|| is_dynamic.then(|| editor.value(base)))?;
            Some(editor.element(base, index))
        }
        _ => None,
    }
}
