use crate::kit::{Editor, Helpers};
use crate::sem::{Function, Module, Scalar, Stage, TypeId};
use crate::{Contract, Diagnostic, Guarantees, Result, Transform};

/// Converts the vertex inputs that hold `snorm10-10-10-2`, but that the host has declared as
/// `unorm10-10-10-2` because Direct3D has no such format.
///
/// ```wgsl
/// @vertex fn main(@location(1) normal: vec3f) -> .. {}
/// // becomes
/// @vertex fn main(@location(1) normal_1: vec4f) -> .. { let normal = snorm10(normal_1).xyz; }
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct DecodeSnorm10<'a> {
    /// The locations of those inputs.
    pub locations: &'a [u32],
}

const DECODE: &str = "
    fn snorm10(given: vec4f) -> vec4f {
        let bits = round(given * vec4(1023, 1023, 1023, 3));
        let half_range = vec4f(512, 512, 512, 2);
        let signed_bits = select(bits, bits - 2 * half_range, bits >= half_range);
        return max(signed_bits / (half_range - 1), vec4(-1));
    }";

impl Transform for DecodeSnorm10<'_> {
    type Output = ();

    fn name(&self) -> &'static str {
        "decode_snorm10"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code().and_precedes(Guarantees::ARRANGED_IO)
    }

    fn apply(&self, module: &mut Module) -> Result {
        let mut helpers = Helpers::default();
        let is_vertex = |_: &Module, function: &Function| function.stage() == Some(Stage::Vertex);
        Editor::edit_each(module, is_vertex, |editor| {
            editor.flatten_inputs();
            for param in editor.function.params.clone() {
                if !param.io.location.is_some_and(|location| self.locations.contains(&location)) {
                    continue;
                }
                let local = editor.function.locals[param.local];
                if local.ty.is_integer() {
                    let message = "this input is an integer, and `snorm10-10-10-2` gives floats";
                    return Err(Diagnostic::error(local.span, message));
                }
                let (width, scalar) =
                    local.ty.width().zip(local.ty.scalar()).expect("an input is a number");
                let decode = helpers.get(editor.module, (), |_| DECODE.to_owned())?;
                let declared = (TypeId::vector(4, Scalar::F32), param.io);
                editor.map_input(param.local, declared, |editor, unorm| {
                    let mut value = editor.call(decode, [unorm]);
                    if width < 4 {
                        value = editor.swizzle(value, &[0, 1, 2][..width as usize]);
                    }
                    editor.convert(value, scalar)
                });
            }
            Ok(())
        })
    }
}
