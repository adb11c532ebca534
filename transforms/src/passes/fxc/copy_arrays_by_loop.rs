use crate::kit::Editor;
use crate::passes::memory::Splitter;
use crate::sem::{AddressSpace, ExprId, Function, Module, Traits, TypeId, Uses};
use crate::{Contract, Result, Transform};

/// Loads and stores a large array in workgroup memory by a loop. FXC writes out a whole copy element
/// by element, which takes it minutes (<https://github.com/gfx-rs/wgpu/issues/7443>).
///
/// ```wgsl
/// cached = palette;
/// // becomes
/// let tmp = palette;
/// for (var i = 0u; i < 512; i++) { cached[i] = tmp[i]; }
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct CopyArraysByLoop;

/// A value of more bytes than this is worth a loop.
const LARGEST_WHOLE: u32 = 64;

impl Transform for CopyArraysByLoop {
    type Output = ();

    fn name(&self) -> &'static str {
        "copy_arrays_by_loop"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let is_large = |module: &Module, ty: TypeId| {
            module.types.has(ty, Traits::HAS_ARRAY) && module.types.size_of(ty) > LARGEST_WHOLE
        };
        let is_shared = |editor: &Editor, reference: ExprId| {
            editor.ty(reference).space() == Some(AddressSpace::Workgroup)
        };
        let may_copy = |_: &Module, function: &Function| function.uses().contains(Uses::GLOBAL);
        let mut splitter = Splitter::new(module, is_large);
        Editor::edit_each(module, may_copy, |editor| {
            splitter.stores(editor, is_shared)?;
            splitter.loads(editor, is_shared)
        })
    }
}
