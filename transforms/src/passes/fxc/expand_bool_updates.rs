use crate::kit::Editor;
use crate::sem::{Function, Module, Scalar, Stmt, Uses};
use crate::{Contract, Result, Transform};

/// Writes out each compound assignment to a `bool`, which FXC refuses with error X3020.
///
/// ```wgsl
/// inside &= x < 1;
/// // becomes
/// inside = inside & (x < 1);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct ExpandBoolUpdates;

impl Transform for ExpandBoolUpdates {
    type Output = ();

    fn name(&self) -> &'static str {
        "expand_bool_updates"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let may_update = |_: &Module, function: &Function| function.uses().contains(Uses::UPDATE);
        Editor::edit_each(module, may_update, |editor| {
            let updates = editor.find_stmts(|editor, stmt| match stmt {
                Stmt::Update { current, .. } => editor.ty(current).scalar() == Some(Scalar::Bool),
                _ => false,
            });
            updates.into_iter().for_each(|update| editor.expand_update(update));
            Ok(())
        })
    }
}
