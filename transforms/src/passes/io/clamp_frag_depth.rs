use crate::kit::{Editor, outputs};
use crate::sem::{Builtin, BuiltinValue, Function, Module, TypeId};
use crate::{Contract, Guarantees, HostValue, Meaning, Result, Transform};

/// Clamps `frag_depth` to the viewport's depth range, which Vulkan does not do for a shader.
///
/// ```wgsl
/// @fragment fn main() -> @builtin(frag_depth) f32 { return d; }
/// // becomes
/// @fragment fn main() -> @builtin(frag_depth) f32 { return clamp(d, min_depth, max_depth); }
/// ```
///
/// It returns the immediate values that it added, for [`PackImmediates`](crate::PackImmediates).
#[derive(Clone, Copy, Debug)]
pub struct ClampFragDepth {
    /// The byte offset of the least depth among the immediates.
    pub min_offset: u32,
    /// The byte offset of the greatest depth.
    pub max_offset: u32,
}

impl Transform for ClampFragDepth {
    type Output = Vec<HostValue>;

    fn name(&self) -> &'static str {
        "clamp_frag_depth"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code().and_precedes(Guarantees::PACKED_IMMEDIATES)
    }

    fn apply(&self, module: &mut Module) -> Result<Self::Output> {
        if !module.functions.values().any(|function| writes_depth(module, function)) {
            return Ok(Vec::new());
        }
        let min = HostValue::declare(module, "min_depth", TypeId::F32, self.min_offset);
        let max = HostValue::declare(module, "max_depth", TypeId::F32, self.max_offset);
        Editor::edit_each(module, writes_depth, |editor| {
            editor.map_output(BuiltinValue::FragDepth, |editor, depth| {
                editor.builtin(Builtin::Clamp, (depth, min.variable, max.variable))
            });
            Ok(())
        })?;
        Ok(vec![min.meaning(Meaning::MinDepth), max.meaning(Meaning::MaxDepth)])
    }
}

pub(super) fn writes_depth(module: &Module, function: &Function) -> bool {
    function.entry_point.is_some()
        && outputs(module, function).any(|(.., io)| io.builtin == Some(BuiltinValue::FragDepth))
}
