use crate::kit::{Editor, calls_any};
use crate::sem::{BinaryOp, Builtin, Module, Scalar, TypeId, Uses};
use crate::{Contract, Result, Transform};

/// Gives each lane as a `u32`, and elects one by counting, for a compiler that has no other way.
///
/// ```wgsl
/// if subgroupElect() { total = subgroupShuffle(value, lane); }
/// // becomes
/// if subgroupExclusiveAdd(1u) == 0u { total = subgroupShuffle(value, u32(lane)); }
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct SimplifySubgroupCalls;

const CALLS: [Builtin; 4] = [
    Builtin::SubgroupElect,
    Builtin::SubgroupBroadcast,
    Builtin::SubgroupShuffle,
    Builtin::QuadBroadcast,
];

impl Transform for SimplifySubgroupCalls {
    type Output = ();

    fn name(&self) -> &'static str {
        "simplify_subgroup_calls"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        Editor::edit_each(
            module,
            |_, function| calls_any(&CALLS)(function),
            |editor| {
                let calls = editor.find_using(Uses::BUILTIN, |editor, id| {
                    editor.called_builtin(id).is_some_and(|builtin| CALLS.contains(&builtin))
                });
                for call in calls {
                    match editor.operands(call)[..] {
                        [_, lane] if editor.ty(lane) == TypeId::U32 => {}
                        [_, lane] => {
                            editor.wrap(lane, |editor, lane| editor.convert(lane, Scalar::U32));
                        }
                        _ => {
                            let one = editor.expr(1u32);
                            let before = editor.builtin(Builtin::SubgroupExclusiveAdd, [one]);
                            let is_first = editor.binary(before, BinaryOp::Equal, 0u32);
                            editor.replace(call, is_first);
                        }
                    }
                }
                Ok(())
            },
        )
    }
}
