use crate::kit::Editor;
use crate::sem::Module;
use crate::{Contract, Guarantees, Result, Transform};

/// Makes each input of an entry point a parameter of its own.
///
/// ```wgsl
/// struct Inputs { @builtin(position) at: vec4f, @location(0) uv: vec2f }
/// @fragment fn main(inputs: Inputs) {}
/// // becomes
/// @fragment fn main(@builtin(position) at: vec4f, @location(0) uv: vec2f) {
///     let inputs = Inputs(at, uv);
/// }
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct FlattenInputs;

impl Transform for FlattenInputs {
    type Output = ();

    fn name(&self) -> &'static str {
        "flatten_inputs"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code().and_precedes(Guarantees::ARRANGED_IO)
    }

    fn apply(&self, module: &mut Module) -> Result {
        Editor::edit_each(
            module,
            |_, function| function.entry_point.is_some(),
            |editor| {
                editor.flatten_inputs();
                Ok(())
            },
        )
    }
}
