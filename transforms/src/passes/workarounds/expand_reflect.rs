use crate::kit::{Operation, Polyfills, calls_any};
use crate::sem::{Builtin, Module, Scalar, TypeId, Uses};
use crate::{Contract, Result, Transform};

/// Writes out `reflect` of a `vec2f`. FXC makes a `dp4` of it, which Intel drivers miscompile
/// (<https://crbug.com/tint/1798>).
///
/// ```wgsl
/// let out = reflect(ray, normal);
/// // becomes, in effect
/// let out = ray + vec2(-2 * dot(ray, normal)) * normal;
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct ExpandReflect;

impl Transform for ExpandReflect {
    type Output = ();

    fn name(&self) -> &'static str {
        "expand_reflect"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let text = |operation, ty| {
            let is_wanted = operation == Operation::Builtin(Builtin::Reflect) && ty == VEC2F;
            is_wanted.then_some(REFLECT)
        };
        let may_need = calls_any(&[Builtin::Reflect]);
        Polyfills { may_need: &may_need, uses: Some(Uses::BUILTIN), text: &text, known: &[] }
            .apply(module, false)
    }
}

const VEC2F: TypeId = TypeId::vector(2, Scalar::F32);

const REFLECT: &str = "fn reflection(ray: vec2f, normal: vec2f) -> vec2f {
    let factor = vec2(-2 * dot(ray, normal));
    return ray + factor * normal;
}";
