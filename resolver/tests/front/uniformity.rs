//! Uniformity analysis.

use smalt_lang::Severity;
use smalt_resolver::sem::Extension;
use smalt_resolver::{ImplicitLod, ResolveOptions};

use crate::support::{accepts, diagnostics, rejects, rejects_with, without};

/// A compute shader in which `same` is uniform and `differs` is not.
fn compute(functions: &str, body: &str) -> String {
    format!(
        "enable subgroups; {functions}
        @compute @workgroup_size(8)
        fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {{
            let same = group.x > 0;
            let differs = index > 0;
            var x = false;
            {body}
        }}"
    )
}

/// Whether `x` is uniform after `body`.
#[track_caller]
fn leaves_uniform(functions: &str, body: &str) -> bool {
    let source = compute(functions, &format!("{body} if x {{ workgroupBarrier(); }}"));
    let errors = diagnostics(&source, &ResolveOptions::default());
    assert!(
        errors.iter().all(|error| error.message.contains("uniform control flow")),
        "{errors:#?}"
    );
    errors.is_empty()
}

#[test]
fn values_merge_where_paths_meet() {
    assert!(leaves_uniform("", "x = differs; x = same;"));
    assert!(leaves_uniform("", "x = differs; if same { x = true; } else { x = false; }"));
    assert!(leaves_uniform("", "if same { x = differs; return; }"));
    assert!(!leaves_uniform("", "x = differs; if same { x = true; }"));
    assert!(!leaves_uniform("", "x = differs; if same {} else { x = true; }"));
    assert!(!leaves_uniform("", "if differs { x = true; }"));
    assert!(!leaves_uniform(
        "",
        "switch 0 { default { x = differs; if same { break; } x = true; } }"
    ));
}

#[test]
fn values_travel_round_loops() {
    assert!(!leaves_uniform("", "var y = false; while same { x = y; y = differs; }"));
    assert!(!leaves_uniform("", "while same { x = differs; if same { continue; } x = true; }"));
    assert!(!leaves_uniform(
        "",
        "x = differs; loop { if same { break; } x = true; if same { break; } }"
    ));
    assert!(leaves_uniform("", "loop { x = differs; continuing { x = true; break if same; } }"));
    assert!(leaves_uniform("", "while differs {}"));
    assert!(!leaves_uniform("", "while differs { return; }"));
}

#[test]
fn a_partial_assignment_keeps_the_old_value() {
    assert!(!leaves_uniform("", "var v = vec3(differs); v.xy = vec2(true); x = v.x;"));
    assert!(leaves_uniform("", "var v = vec2(differs); v.yx = vec2(true); x = v.x;"));
}

#[test]
fn pointers_carry_values_through_calls() {
    let put = "fn put(p: ptr<function, bool>, value: bool) { *p = value; }";
    assert!(leaves_uniform(put, "x = differs; put(&x, same);"));
    assert!(!leaves_uniform(put, "let p = &x; put(p, differs);"));
    assert!(!leaves_uniform(put, "var y = false; while same { x = y; put(&y, differs); }"));
    assert!(!leaves_uniform(put, "var a = array(differs, true); put(&a[1], same); x = a[0];"));
}

#[test]
fn subgroup_calls_need_only_a_uniform_subgroup() {
    let source = compute("", "if subgroupAny(same) { _ = subgroupAdd(1); }");
    accepts(&source);
    rejects_with(&source, &without(Extension::SubgroupUniformity), "uniform control flow");
    rejects(&compute("", "if subgroupAny(same) { workgroupBarrier(); }"), "uniform");
    rejects(&compute("", "_ = subgroupShuffleUp(1, index);"), "this argument");
}

#[test]
fn the_filter_at_the_builtin_sets_the_severity() {
    let severities = |filter: &str| -> Vec<_> {
        let source = format!(
            "diagnostic(info, derivative_uniformity);
            fn slope() {{ {filter} {{ _ = dpdx(1f); }} }}
            @fragment fn main(@location(0) x: f32) {{
                @diagnostic(off, derivative_uniformity) if x > 0 {{ slope(); }}
            }}"
        );
        diagnostics(&source, &ResolveOptions::default())
            .iter()
            .map(|message| message.severity)
            .collect()
    };
    assert_eq!(severities(""), [Severity::Info]);
    assert_eq!(severities("@diagnostic(warning, derivative_uniformity)"), [Severity::Warning]);
    assert_eq!(severities("@diagnostic(error, derivative_uniformity)"), [Severity::Error]);
    assert_eq!(severities("@diagnostic(off, derivative_uniformity)"), []);
}

#[test]
fn level_zero_excuses_only_the_paths_outside_fragment_shaders() {
    let mut options = ResolveOptions::default();
    options.implicit_lod = ImplicitLod::LevelZero;
    let shader = |fragment_body| {
        format!(
            "@group(0) @binding(0) var t: texture_2d<f32>;
            @group(0) @binding(1) var s: sampler;
            fn fetch() {{ _ = textureSample(t, s, vec2f()); }}
            @compute @workgroup_size(1) fn a(@builtin(local_invocation_index) i: u32) {{ if i > 0 {{ fetch(); }} }}
            @fragment fn b(@location(0) x: f32) {{ {fragment_body} }}"
        )
    };
    assert_eq!(diagnostics(&shader("fetch();"), &options), []);
    rejects_with(&shader("if x > 0 { fetch(); }"), &options, "uniform control flow");
    rejects_with(
        "@compute @workgroup_size(1) fn a() { _ = dpdx(1f); }",
        &options,
        "cannot use `dpdx`",
    );
}
