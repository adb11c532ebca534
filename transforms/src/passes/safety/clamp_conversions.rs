use half::f16;

use crate::kit::Editor;
use crate::sem::{Builtin, ExprKind, Function, Literal, Module, Scalar, Uses};
use crate::{Contract, Result, Transform};

/// Clamps a float before it is converted to an integer, since the targets leave a value out of
/// range undefined. The bounds are the extreme values that both types can hold.
///
/// ```wgsl
/// let n = u32(x);
/// // becomes
/// let n = u32(clamp(x, 0.0, 4294967040.0));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct ClampConversions;

impl Transform for ClampConversions {
    type Output = ();

    fn name(&self) -> &'static str {
        "clamp_conversions"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let may_convert =
            |_: &Module, function: &Function| function.uses().contains(Uses::FLOAT_TO_INTEGER);
        Editor::edit_each(module, may_convert, |editor| {
            let conversions = editor.find_using(Uses::FLOAT_TO_INTEGER, |editor, id| {
                matches!(editor[id].kind, ExprKind::Convert(from) if editor.ty(from).is_float())
                    && editor.ty(id).is_integer()
            });
            for id in conversions {
                let float = editor.operands(id)[0];
                let bounds = bounds(editor.ty(float).scalar(), editor.ty(id).scalar());
                let [low, high] = bounds.map(|bound| editor.splat(editor.ty(float), bound));
                editor.wrap(float, |editor, float| {
                    editor.builtin(Builtin::Clamp, [float, low, high])
                });
            }
            Ok(())
        })
    }
}

fn bounds(from: Option<Scalar>, to: Option<Scalar>) -> [Literal; 2] {
    let to = to.expect("the result is an integer");
    let magnitude_bits = to.bits() - u32::from(to.is_signed());
    let range = |precision: u32| {
        let (past, lost_bits) = (1i128 << magnitude_bits, magnitude_bits.saturating_sub(precision));
        [if to.is_signed() { -past } else { 0 }, past - (1 << lost_bits)].map(|bound| bound as f64)
    };
    match from {
        Some(Scalar::F16) => range(f16::MANTISSA_DIGITS)
            .map(|bound| Literal::F16(f16::from_f64(bound).clamp(f16::MIN, f16::MAX))),
        Some(Scalar::F32) => range(f32::MANTISSA_DIGITS).map(|bound| Literal::F32(bound as f32)),
        Some(Scalar::F64) => range(f64::MANTISSA_DIGITS).map(Literal::F64),
        _ => unreachable!("no bounds are known for a conversion from {from:?}"),
    }
}
