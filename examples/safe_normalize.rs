//! A transform written outside Smalt: `normalize` of a vector that is too short gives zero.
//!
//! WGSL leaves that case undefined, and most GPUs give NaN, which then spreads through a picture.
//!
//! ```text
//! cargo run --example safe_normalize -- shader.wgsl
//! ```

use smalt::sem::{Builtin, Module};
use smalt::transforms::kit::{Editor, Helpers};
use smalt::transforms::{Result, Transform};

struct SafeNormalize {
    /// A vector no longer than this becomes zero.
    least_length: f32,
}

impl Transform for SafeNormalize {
    type Output = ();

    fn name(&self) -> &'static str {
        "safe_normalize"
    }

    fn apply(&self, module: &mut Module) -> Result {
        let mut helpers = Helpers::default();
        Editor::edit_each(
            module,
            |_, function| function.may_call(Builtin::Normalize),
            |editor| {
                for call in
                    editor.find(|editor, id| editor.called_builtin(id) == Some(Builtin::Normalize))
                {
                    let ty = editor.ty(call);
                    let helper = helpers.get(editor.module, ty, |module| {
                        helper_source(&module.type_name(ty).to_string())
                    })?;
                    let vector = editor.operands(call)[0];
                    editor.replace_with_call(call, helper, (vector, self.least_length));
                }
                Ok(())
            },
        )
    }
}

fn helper_source(vector: &str) -> String {
    format!(
        "fn safe_normalize(v: {vector}, least: f32) -> {vector} {{
            let size = length(v);
            return select({vector}(), v / size, f32(size) > least);
        }}"
    )
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: safe_normalize SHADER.wgsl")?;
    let text = std::fs::read_to_string(&path)?;
    let request = smalt::Request::new().transform(&SafeNormalize { least_length: 1e-6 });
    print!("{}", smalt::to_wgsl(smalt::Source::new(&path, &text), request)?.code);
    Ok(())
}

#[cfg(test)]
mod tests {
    use smalt::testing;

    use super::SafeNormalize;

    const TRANSFORM: SafeNormalize = SafeNormalize { least_length: 0.001 };

    #[test]
    fn calls_share_one_helper() {
        let source =
            "fn halfway(a: vec3f, b: vec3f) -> vec3f { return normalize(normalize(a) + b); }";
        insta::assert_snapshot!(testing::transform(source, &TRANSFORM), @r"
        fn halfway(a: vec3f, b: vec3f) -> vec3f {
            return safe_normalize(safe_normalize(a, 0.001) + b, 0.001);
        }

        fn safe_normalize(v: vec3f, least: f32) -> vec3f {
            let size = length(v);
            return select(vec3f(), v / size, size > least);
        }
        ");
    }

    #[test]
    fn a_function_of_the_users_is_left_alone() {
        let source = "fn normalize(x: f32) -> f32 { return x; } fn f() { _ = normalize(0); }";
        testing::assert_unchanged(source, &TRANSFORM);
    }
}
