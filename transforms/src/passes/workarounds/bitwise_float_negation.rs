use crate::kit::{Operation, Polyfills};
use crate::sem::{Module, Scalar, TypeId, UnaryOp};
use crate::{Contract, Result, Transform};

/// Negates a float by flipping its sign bit. Mesa before 25.3 misfolds negation on AMD GPUs
/// (<https://crbug.com/448294721>).
///
/// ```wgsl
/// let y = -x;
/// // becomes, in effect
/// let y = bitcast<f32>(bitcast<u32>(x) ^ 0x80000000);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct BitwiseFloatNegation;

impl Transform for BitwiseFloatNegation {
    type Output = ();

    fn name(&self) -> &'static str {
        "bitwise_float_negation"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        Polyfills { may_need: &|_| true, uses: None, text: &text, known: &[] }.apply(module, false)
    }
}

fn text(operation: Operation, ty: TypeId) -> Option<&'static str> {
    if operation != Operation::Unary(UnaryOp::Negate) {
        return None;
    }
    Some(match (ty.scalar()?, ty.width()?) {
        (Scalar::F32, _) => {
            "fn negate(a: T) -> T { return bitcast<T>(bitcast<U>(a) ^ U(0x80000000)); }"
        }
        (Scalar::F16, 1) => {
            "fn negate(a: T) -> T { return bitcast<vec2h>(bitcast<u32>(vec2(a)) ^ 0x8000).x; }"
        }
        (Scalar::F16, 2) => {
            "fn negate(a: T) -> T { return bitcast<T>(bitcast<u32>(a) ^ 0x80008000); }"
        }
        (Scalar::F16, 3) => {
            "fn negate(a: T) -> T {
                return bitcast<vec4h>(bitcast<vec2u>(a.xyzz) ^ vec2(0x80008000)).xyz;
            }"
        }
        (Scalar::F16, _) => {
            "fn negate(a: T) -> T { return bitcast<T>(bitcast<vec2u>(a) ^ vec2(0x80008000)); }"
        }
        _ => return None,
    })
}
