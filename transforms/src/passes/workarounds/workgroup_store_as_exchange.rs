use crate::kit::Editor;
use crate::sem::{AddressSpace, Builtin, Function, Module, Uses};
use crate::{Contract, Result, Transform};

/// Stores to an atomic in workgroup memory by an exchange. Samsung Xclipse GPUs get `atomicStore`
/// wrong there (<https://crbug.com/487773864>).
///
/// ```wgsl
/// atomicStore(&count, 0);
/// // becomes
/// atomicExchange(&count, 0);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct WorkgroupStoreAsExchange;

impl Transform for WorkgroupStoreAsExchange {
    type Output = ();

    fn name(&self) -> &'static str {
        "workgroup_store_as_exchange"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let may_store = |_: &Module, function: &Function| function.may_call(Builtin::AtomicStore);
        Editor::edit_each(module, may_store, |editor| {
            let stores = editor.find_using(Uses::EFFECT, |editor, id| {
                editor.called_builtin(id) == Some(Builtin::AtomicStore)
                    && editor.ty(editor.operands(id)[0]).space() == Some(AddressSpace::Workgroup)
            });
            for store in stores {
                let args = editor.operands(store);
                editor.replace_with_builtin(store, Builtin::AtomicExchange, &args[..]);
            }
            Ok(())
        })
    }
}
