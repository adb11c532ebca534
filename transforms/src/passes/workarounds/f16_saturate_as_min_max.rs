use crate::kit::{Operation, Polyfills, calls_any};
use crate::sem::{Builtin, Module, Scalar, TypeId, Uses};
use crate::{Contract, Result, Transform};

/// Writes `saturate` of an `f16` vector as `min` and then `max`, an order that the driver does not
/// fuse. On Intel GPUs, Mesa saturates such a vector from a uniform wrongly
/// (<https://crbug.com/448873316>).
///
/// ```wgsl
/// let c = saturate(tint);
/// // becomes, in effect
/// let c = max(min(tint, vec4h(1)), vec4h());
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct F16SaturateAsMinMax;

impl Transform for F16SaturateAsMinMax {
    type Output = ();

    fn name(&self) -> &'static str {
        "f16_saturate_as_min_max"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let text = |operation, ty: TypeId| {
            let is_wanted = operation == Operation::Builtin(Builtin::Saturate)
                && ty.is_vector()
                && ty.scalar() == Some(Scalar::F16);
            is_wanted.then_some("fn to_unit_range(a: T) -> T { return max(min(a, T(1)), T()); }")
        };
        let may_need = calls_any(&[Builtin::Saturate]);
        Polyfills { may_need: &may_need, uses: Some(Uses::BUILTIN), text: &text, known: &[] }
            .apply(module, false)
    }
}
