//! HLSL for FXC. The conformance run gives it to FXC itself, and `tests/e2e/` runs it through DXC.

use smalt::Target;

use crate::{has, hlsl_of, lacks, test_shaders, translate};

const FXC: &str = r#"{"hlsl": {"compiler": "fxc"}}"#;
const DIRECT3D_11: &str = r#"{"hlsl": {"shader_model": "5.0"}}"#;

#[test]
fn no_test_shader_needs_a_later_language() {
    let mut translated = 0;
    for (_, source) in test_shaders() {
        match translate(&source, Target::Hlsl, FXC) {
            Ok(output) => {
                lacks!(output.code.text().unwrap(), "Load<", "Store<", " select(");
                translated += 1;
            }
            Err(error) => has!(error, "FXC does not have"),
        }
    }
    assert!(translated >= 3);
}

#[test]
fn what_needs_dxc_is_an_error_at_its_place() {
    for (source, feature) in [
        ("enable f16;\n@fragment fn main() {\nvar x = 1h; }", "`f16`"),
        ("enable subgroups;\n@fragment fn main() {\n_ = subgroupAdd(1); }", "subgroups"),
        ("enable subgroups;\n\n@fragment fn main(@builtin(subgroup_size) n: u32) {}", "subgroups"),
    ] {
        let error = translate(source, Target::Hlsl, FXC).unwrap_err();
        has!(error, &format!("FXC does not have {feature}"), "shader.wgsl:3:");
    }
    has!(hlsl_of("enable f16; @fragment fn main() {}", FXC), "shader model 5.1");
    let both = r#"{"hlsl": {"compiler": "fxc", "shader_model": "6.0"}}"#;
    has!(translate("@fragment fn main() {}", Target::Hlsl, both).unwrap_err(), "5.0 and 5.1");
}

#[test]
fn direct3d_11_has_registers_without_spaces() {
    let source = "@group(0) @binding(0) var<storage, read_write> hits: u32;
        @group(0) @binding(1) var<uniform> near: f32;
        @group(1) @binding(1) var<uniform> far: f32;
        var<immediate> bias: f32;
        @fragment fn main() -> @location(1) f32 { hits = 1; return near + far + bias; }";
    let output = translate(source, Target::Hlsl, DIRECT3D_11).unwrap();
    lacks!(output.code.text().unwrap(), "space");
    let registers: Vec<_> = output
        .requirements
        .slots
        .iter()
        .map(|slot| (slot.address.class, slot.address.index))
        .collect();
    // The unordered view comes after the render targets.
    assert_eq!(registers, [("u", 2), ("b", 1), ("b", 0)]);
    assert_eq!(output.requirements.constants.unwrap().slot.unwrap().index, 2);
}

#[test]
fn direct3d_11_can_run_out_of_registers() {
    let each = |item: &dyn Fn(u32) -> String| (0..15).map(item).collect::<String>();
    let source = format!(
        "{} @fragment fn main() {{ {} }}",
        each(&|n| format!("@group(0) @binding({n}) var<uniform> u{n}: f32;")),
        each(&|n| format!("var x{n} = u{n};")),
    );
    has!(
        translate(&source, Target::Hlsl, DIRECT3D_11).unwrap_err(),
        "no `b` register left for `u14`"
    );
}

#[test]
fn a_keyword_in_another_case_is_renamed() {
    let source = "@fragment fn main(@location(0) Pass: f32) -> @location(0) f32 { return Pass; }";
    has!(hlsl_of(source, FXC), "return Pass_1;");
    has!(hlsl_of(source, "{}"), "return Pass;");
}

#[test]
fn only_a_loop_that_may_take_derivatives_stays_rolled() {
    let looping = |step| {
        hlsl_of(
            &format!(
                "@fragment fn main(@location(0) x: f32) {{ var y = x; for (var i = 0; i < 9; i++) {{ y += {step}; }} }}"
            ),
            FXC,
        )
    };
    has!(looping("dpdx(y)"), "[loop]");
    lacks!(looping("y"), "[loop]");
}

#[test]
fn only_a_store_over_an_earlier_one_is_fenced() {
    let fences = |body| {
        let source = format!(
            "@group(0) @binding(0) var<storage, read_write> out: array<vec3u, 2>;
            @compute @workgroup_size(1) fn main() {{ {body} }}"
        );
        hlsl_of(&source, FXC).matches("[loop]").count()
    };
    assert_eq!(fences("out[0] = vec3(1); out[1].z = 2; out[1].x = 3;"), 0);
    assert_eq!(fences("out[0] = vec3(1); out[0].z = 2; out[0].x = 3;"), 2);
}

#[test]
fn a_store_is_fenced_where_fxc_would_move_another_past_a_load_or_a_call() {
    let fences = |body| {
        let source = format!(
            "@group(0) @binding(0) var<storage, read_write> out: array<u32, 8>;
            fn peek() -> u32 {{ return out[1]; }}
            fn poke() {{ out[1] = 2; }}
            @compute @workgroup_size(1) fn main() {{ {body} }}"
        );
        hlsl_of(&source, FXC).matches("[loop]").count()
    };
    assert_eq!(fences("out[1] = 14; let seen = out[1]; out[0] = 0; out[5] = seen;"), 1);
    assert_eq!(fences("out[1] = 14; let seen = out[out[7]]; out[2] = 0; out[5] = seen;"), 1);
    assert_eq!(fences("out[1] = 14; let seen = peek(); out[0] = 0; out[5] = seen;"), 1);
    assert_eq!(fences("out[1] = 14; let seen = out[3]; out[0] = 0; out[5] = seen;"), 0);
    assert_eq!(fences("let seen = peek(); out[1] = 14; out[0] = 0; out[5] = seen;"), 0);
    assert_eq!(fences("out[1] = 14; poke(); out[2] = 0;"), 1);
    assert_eq!(fences("poke();"), 0);
}

#[test]
fn no_switch_is_left() {
    let source = "var<workgroup> found: u32;
        @group(0) @binding(0) var<storage, read_write> out: u32;
        @compute @workgroup_size(1) fn main() {
            switch out { case 0 {} case 1 { found = 7; } default {} }
            switch out { case 2, 3 { if found > 0 { break; } found = 1; } default { found = 2; } }
            out = found;
        }";
    let text = hlsl_of(source, FXC);
    lacks!(text, "switch");
    has!(text, "if (selector == 1u) {");
    assert_eq!(text.matches("while (false)").count(), 1);
}

#[test]
fn a_call_leaves_the_arguments_of_one_that_takes_an_array() {
    let source = "fn fold(items: array<u32, 2>, start: u32) -> u32 { return items[0] + start; }
        fn twice(n: u32) -> u32 { return 2 * n; }
        @fragment fn main() -> @location(0) u32 { return twice(twice(fold(array(1, 2), fold(array(3, 4), 0)))); }";
    has!(hlsl_of(source, FXC), "uint tmp = fold(", "return twice(twice(fold(constant_1, tmp)));");
}

#[test]
fn a_function_does_not_return_from_nested_loops() {
    let has_flag = |body| {
        let source = format!("fn find(n: i32) {{ {body} }} @fragment fn main() {{ find(1); }}");
        hlsl_of(&source, FXC).contains("has_returned")
    };
    assert!(has_flag("while n > 0 { while n > 1 { return; } }"));
    assert!(has_flag(
        "loop { if n > 1 { continue; } if n > 0 { return; } continuing { break if n > 2; } }"
    ));
    assert!(has_flag("while n > 0 { if n > 1 { continue; } return; }"));
    assert!(has_flag("while n > 0 { switch n { default { return; } } }"));
    assert!(!has_flag("while n > 0 { while n > 1 {} return; }"));
}

#[test]
fn a_barrier_keeps_stores_apart_only_among_several_invocations() {
    let fences = |size| {
        let source = format!(
            "var<workgroup> pair: vec2u; @compute @workgroup_size({size}) fn main() {{ pair.x = 7; }}"
        );
        hlsl_of(&source, FXC).matches("[loop]").count()
    };
    assert_eq!([fences(1), fences(2)], [1, 0]);
}

#[test]
fn a_vector_that_invocations_share_is_still_indexed() {
    let is_selected = |size| {
        let source = format!(
            "var<workgroup> pair: vec2u; @group(0) @binding(0) var<storage, read_write> out: u32;
            @compute @workgroup_size({size}) fn main() {{ out = pair[out]; }}"
        );
        hlsl_of(&source, FXC).contains("component(")
    };
    assert_eq!([is_selected(1), is_selected(4)], [true, false]);
}
