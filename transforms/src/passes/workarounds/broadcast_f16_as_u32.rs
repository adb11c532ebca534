use crate::kit::{Editor, calls_any};
use crate::sem::{Builtin, ExprId, Module, Scalar, TypeId, Uses};
use crate::{Contract, Result, Transform};

/// Broadcasts the bits of `f16`s as `u32`s. Intel Gen9 GPUs get a broadcast of `f16` wrong
/// (<https://crbug.com/42251286>).
///
/// ```wgsl
/// let first = subgroupBroadcast(pair, 0);
/// // becomes
/// let first = bitcast<vec2h>(subgroupBroadcast(bitcast<u32>(pair), 0));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct BroadcastF16AsU32;

impl Transform for BroadcastF16AsU32 {
    type Output = ();

    fn name(&self) -> &'static str {
        "broadcast_f16_as_u32"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        Editor::edit_each(
            module,
            |_, function| calls_any(&BROADCASTS)(function),
            |editor| {
                let calls = editor.find_using(Uses::BUILTIN, |editor, id| {
                    editor.called_builtin(id).is_some_and(|builtin| BROADCASTS.contains(&builtin))
                        && editor.ty(id).scalar() == Some(Scalar::F16)
                });
                calls.into_iter().for_each(|call| broadcast_bits(editor, call));
                Ok(())
            },
        )
    }
}

const BROADCASTS: [Builtin; 2] = [Builtin::SubgroupBroadcast, Builtin::SubgroupBroadcastFirst];

fn broadcast_bits(editor: &mut Editor, call: ExprId) {
    let (Some(builtin), Some(width)) = (editor.called_builtin(call), editor.ty(call).width())
    else {
        return;
    };
    let words = width.div_ceil(2);
    let halves = TypeId::vector(2 * words, Scalar::F16);
    let is_padded = halves != editor.ty(call);
    let mut args = editor.operands(call);
    if is_padded {
        let zero = editor.zero(TypeId::F16);
        args[0] = editor.construct(halves, [args[0], zero]);
    }
    args[0] = editor.bitcast(args[0], TypeId::vector(words, Scalar::U32));
    let bits = editor.builtin(builtin, &args[..]);
    let mut value = editor.bitcast(bits, halves);
    if is_padded {
        value = editor.swizzle(value, &[0, 1, 2][..width as usize]);
    }
    editor.replace(call, value);
}
