use crate::kit::{Operation, Polyfills, calls_any};
use crate::sem::{Builtin, Module, Scalar, TypeId, Uses};
use crate::{Contract, Result, Transform};

/// Takes `abs` of a float by clearing its sign bit. Mesa before 25.3 misfolds `abs` on AMD GPUs
/// (<https://crbug.com/448294721>).
///
/// ```wgsl
/// let y = abs(x);
/// // becomes, in effect
/// let y = bitcast<f32>(bitcast<u32>(x) & 0x7fffffff);
/// ```
///
/// The driver makes `abs` of a scalar `length` or `distance`, so
/// [`SupplyBuiltins`](crate::SupplyBuiltins) should write those out first.
#[derive(Clone, Copy, Debug, Default)]
pub struct BitwiseFloatAbs;

impl Transform for BitwiseFloatAbs {
    type Output = ();

    fn name(&self) -> &'static str {
        "bitwise_float_abs"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let may_need = calls_any(&[Builtin::Abs]);
        Polyfills { may_need: &may_need, uses: Some(Uses::BUILTIN), text: &text, known: &[] }
            .apply(module, false)
    }
}

fn text(operation: Operation, ty: TypeId) -> Option<&'static str> {
    if operation != Operation::Builtin(Builtin::Abs) {
        return None;
    }
    Some(match (ty.scalar()?, ty.width()?) {
        (Scalar::F32, _) => {
            "fn unsign(a: T) -> T { return bitcast<T>(bitcast<U>(a) & U(0x7fffffff)); }"
        }
        (Scalar::F16, 1) => {
            "fn unsign(a: T) -> T { return bitcast<vec2h>(bitcast<u32>(vec2(a)) & 0x7fff).x; }"
        }
        (Scalar::F16, 2) => {
            "fn unsign(a: T) -> T { return bitcast<T>(bitcast<u32>(a) & 0x7fff7fff); }"
        }
        (Scalar::F16, 3) => {
            "fn unsign(a: T) -> T {
                return bitcast<vec4h>(bitcast<vec2u>(a.xyzz) & vec2(0x7fff7fff)).xyz;
            }"
        }
        (Scalar::F16, _) => {
            "fn unsign(a: T) -> T { return bitcast<T>(bitcast<vec2u>(a) & vec2(0x7fff7fff)); }"
        }
        _ => return None,
    })
}
