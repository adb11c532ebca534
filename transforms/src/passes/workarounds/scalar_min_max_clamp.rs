use crate::kit::{Operation, Polyfills, calls_any};
use crate::sem::{Builtin, Module, TypeId, Uses};
use crate::{Contract, Result, Transform};

/// Takes `min`, `max`, `clamp` and `saturate` of vectors one component at a time. On Qualcomm GPUs
/// a NaN in one component spoils the others (<https://crbug.com/407109052>).
///
/// ```wgsl
/// let low = min(a, b);
/// // becomes, in effect
/// let low = vec2(min(a.x, b.x), min(a.y, b.y));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct ScalarMinMaxClamp;

impl Transform for ScalarMinMaxClamp {
    type Output = ();

    fn name(&self) -> &'static str {
        "scalar_min_max_clamp"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let may_need = calls_any(&[Builtin::Min, Builtin::Max, Builtin::Clamp, Builtin::Saturate]);
        Polyfills { may_need: &may_need, uses: Some(Uses::BUILTIN), text: &text, known: &[] }
            .apply(module, false)
    }
}

/// The texts for vectors of 2, 3 and 4 components.
macro_rules! by_component {
    ($builtin:literal, $first:literal $(, $other:literal)*) => {{
        macro_rules! call {
            ($axis:literal) => {
                concat!($builtin, "(", $first, $axis, $(", ", $other, $axis,)* "),")
            };
        }
        macro_rules! start {
            () => {
                concat!("fn scalar_", $builtin, "(", $first, ": T", $(", ", $other, ": T",)* ") -> T { return T(")
            };
        }
        [
            concat!(start!(), call!(".x"), call!(".y"), "); }"),
            concat!(start!(), call!(".x"), call!(".y"), call!(".z"), "); }"),
            concat!(start!(), call!(".x"), call!(".y"), call!(".z"), call!(".w"), "); }"),
        ]
    }};
}

fn text(operation: Operation, ty: TypeId) -> Option<&'static str> {
    let texts = match operation {
        Operation::Builtin(Builtin::Min) => by_component!("min", "a", "b"),
        Operation::Builtin(Builtin::Max) => by_component!("max", "a", "b"),
        Operation::Builtin(Builtin::Clamp) => by_component!("clamp", "e", "low", "high"),
        Operation::Builtin(Builtin::Saturate) => by_component!("saturate", "e"),
        _ => return None,
    };
    Some(texts[ty.width()?.checked_sub(2)? as usize])
}
