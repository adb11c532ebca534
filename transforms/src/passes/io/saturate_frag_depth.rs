use super::clamp_frag_depth::writes_depth;
use crate::kit::Editor;
use crate::sem::{Builtin, BuiltinValue, Module};
use crate::{Contract, Result, Transform};

/// Keeps `frag_depth` between 0 and 1, outside which Vulkan leaves it undefined.
///
/// ```wgsl
/// @fragment fn main() -> @builtin(frag_depth) f32 { return d; }
/// // becomes
/// @fragment fn main() -> @builtin(frag_depth) f32 { return saturate(d); }
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct SaturateFragDepth;

impl Transform for SaturateFragDepth {
    type Output = ();

    fn name(&self) -> &'static str {
        "saturate_frag_depth"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        Editor::edit_each(module, writes_depth, |editor| {
            editor.map_output(BuiltinValue::FragDepth, |editor, depth| {
                editor.builtin(Builtin::Saturate, [depth])
            });
            Ok(())
        })
    }
}
