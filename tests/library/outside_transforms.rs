//! What happens when a user's transform breaks WGSL's rules.

use smalt::sem::{BinaryOp, Builtin, ExprKind, Module, Stmt};
use smalt::transforms::kit::{Editor, Item, import};
use smalt::transforms::{Result, Transform};
use smalt::{Code, Error, Output, Request, Target};

use crate::has;

const TARGETS: [Target; 3] = [Target::Spirv, Target::Hlsl, Target::Wgsl];

/// Edits each entry point, with the cursor at its start.
struct Edit<F>(F);

impl<F: Fn(&mut Editor) -> Result> Transform for Edit<F> {
    type Output = ();

    fn name(&self) -> &'static str {
        "my_edit"
    }

    fn apply(&self, module: &mut Module) -> Result {
        Editor::edit_each(
            module,
            |_, function| function.entry_point.is_some(),
            |editor| {
                editor.move_to_start(editor.function.body);
                self.0(editor)
            },
        )
    }
}

fn run(
    source: &str,
    target: Target,
    edit: impl Fn(&mut Editor) -> Result,
) -> std::result::Result<Output<Code>, Error> {
    smalt::translate(source, target, Request::new().transform(&Edit(edit)))
}

/// Imports `text`, and calls the function that it ends with.
fn call_imported(editor: &mut Editor, text: &str) -> Result {
    let Some(&Item::Function(function)) = import(editor.module, text, &[])?.last() else {
        panic!("the text ends with a function");
    };
    let call = editor.call(function, &[][..]);
    editor.emit(Stmt::Evaluate(call));
    Ok(())
}

const COUNTER: &str = "@group(0) @binding(0) var<storage, read_write> extra: atomic<u32>;
    fn count() { atomicAdd(&extra, 1); }";

#[test]
fn a_binding_clash_names_the_transform() {
    let source =
        "@group(0) @binding(0) var<storage, read_write> own: u32; @fragment fn main() { own = 1; }";
    for target in TARGETS {
        has!(
            run(source, target, |editor| call_imported(editor, COUNTER)).unwrap_err(),
            "`my_edit`",
            "extra"
        );
    }
}

#[test]
fn a_stage_rule_names_the_transform() {
    let source = "@vertex fn main() -> @builtin(position) vec4f { return vec4f(); }";
    for target in TARGETS {
        has!(
            run(source, target, |editor| call_imported(editor, COUNTER)).unwrap_err(),
            "`my_edit`",
            "vertex"
        );
    }
}

#[test]
fn an_infinity_is_refused() {
    let edit = |editor: &mut Editor| {
        editor.declare_var("far", f32::INFINITY);
        Ok(())
    };
    for target in TARGETS {
        has!(run("@fragment fn main() {}", target, edit).unwrap_err(), "`my_edit`");
    }
}

#[test]
fn operands_that_become_constant_still_print_as_valid_wgsl() {
    let source = "@group(0) @binding(0) var<uniform> fog: f32;
        @fragment fn main() -> @location(0) f32 { return 1 / fog + log(fog); }";
    let no_fog = |editor: &mut Editor| {
        for load in editor.find(|editor, id| matches!(editor[id].kind, ExprKind::Load(_))) {
            let zero = editor.expr(0.0f32);
            editor.replace(load, zero);
        }
        Ok(())
    };
    let output = run(source, Target::Wgsl, no_fog).unwrap();
    smalt::Module::new(output.code.text().unwrap()).unwrap();
}

#[test]
fn the_constants_keep_clear_of_an_added_resource() {
    let source = "var<immediate> k: u32; @group(0) @binding(0) var<storage, read_write> out: u32;
        @fragment fn main() { out = k; }";
    let added = "@group(1) @binding(0) var<uniform> extra: u32; fn read() { var copy = extra; }";
    let output = run(source, Target::Hlsl, |editor| call_imported(editor, added)).unwrap();
    assert_eq!(output.requirements.constants.unwrap().slot.unwrap().space, Some(2));
}

#[test]
#[should_panic(expected = "`*` does not take (f32, i32)")]
fn a_misused_operator_says_which_types_it_got() {
    _ = run("@fragment fn main() {}", Target::Wgsl, |editor| {
        editor.binary(1.0f32, BinaryOp::Multiply, 2);
        Ok(())
    });
}

#[test]
#[should_panic(expected = "`max` does not take (f32, u32)")]
fn a_misused_builtin_says_which_types_it_got() {
    _ = run("@fragment fn main() {}", Target::Wgsl, |editor| {
        editor.builtin(Builtin::Max, (1.0f32, 1u32));
        Ok(())
    });
}
