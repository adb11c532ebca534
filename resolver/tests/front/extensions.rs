//! Asking for extensions, and hosts that lack them.

use smalt_lang::Severity;
use smalt_resolver::ResolveOptions;
use smalt_resolver::sem::{DepthMode, Extension};

use crate::support::{accepts, diagnostics, rejects, rejects_with, without};

#[test]
fn a_host_can_refuse_each_language_extension() {
    use Extension::*;
    let uses = [
        (ReadonlyAndReadwriteStorageTextures, "alias T = texture_storage_2d<r32uint, read>;"),
        (ReadonlyAndReadwriteStorageTextures, "fn f() { textureBarrier(); }"),
        (Packed4x8IntegerDotProduct, "const c = dot4U8Packed(1, 2);"),
        (UnrestrictedPointerParameters, "fn f(p: ptr<workgroup, u32>) {}"),
        (
            UnrestrictedPointerParameters,
            "fn f(p: ptr<function, u32>) {} fn g() { var a: array<u32, 2>; let p = &a[0]; f(p); }",
        ),
        (PointerCompositeAccess, "fn f(p: ptr<function, vec2f>) { p.x = 1; }"),
        (SubgroupId, "enable subgroups; struct S { @builtin(num_subgroups) n: u32 }"),
        (TextureAndSamplerLet, "fn f(s: sampler) { let other = s; }"),
        (TextureFormatsTier1, "alias T = texture_storage_2d<r8unorm, write>;"),
        (LinearIndexing, "struct S { @builtin(workgroup_index) i: u32 }"),
        (ImmediateAddressSpace, "var<immediate> x: u32;"),
        (FragmentDepth, "struct S { @builtin(frag_depth, less) d: f32 }"),
        (BufferView, "var<workgroup> b: buffer<4>;"),
        (SwizzleAssignment, "fn f() { var v: vec3f; v.xy = vec2f(); }"),
        (SubgroupUniformity, "requires subgroup_uniformity;"),
        (F16, "enable f16; const c = 1h;"),
    ];
    for (extension, source) in uses {
        accepts(source);
        rejects_with(source, &without(extension), &format!("`{extension}`"));
    }
}

#[test]
fn strict_uniform_layout_applies_only_to_uniform_buffers() {
    let strict = without(Extension::UniformBufferStandardLayout);
    let shader = |members, space| {
        format!(
            "struct In {{ x: f32 }} struct S {{ {members} }} @group(0) @binding(0) var<{space}> s: S;"
        )
    };
    for (members, expected) in [
        ("a: array<f32, 2>", "4 bytes apart"),
        ("a: f32, b: In", "at offset 4"),
        ("a: In, b: f32", "takes 16 bytes"),
    ] {
        accepts(&shader(members, "uniform"));
        rejects_with(&shader(members, "uniform"), &strict, expected);
        assert_eq!(diagnostics(&shader(members, "storage"), &strict), []);
    }
    assert_eq!(diagnostics(&shader("a: In, @align(16) b: mat2x2f", "uniform"), &strict), []);
}

#[test]
fn primitive_index_is_a_non_uniform_u32_fragment_input() {
    let shader = |rest| format!("enable primitive_index; {rest}");
    accepts(&shader("@fragment fn f(@builtin(primitive_index) i: u32) {}"));
    rejects("@fragment fn f(@builtin(primitive_index) i: u32) {}", "`primitive_index`");
    rejects(&shader("@fragment fn f(@builtin(primitive_index) i: i32) {}"), "must be `u32`");
    rejects(
        &shader("@fragment fn f() -> @builtin(primitive_index) u32 { return 0; }"),
        "not an output",
    );
    rejects(
        &shader("@compute @workgroup_size(1) fn f(@builtin(primitive_index) i: u32) {}"),
        "not an input",
    );
    rejects(
        &shader("@fragment fn f(@builtin(primitive_index) i: u32) { if i > 0 { _ = dpdx(1f); } }"),
        "uniform",
    );
}

#[test]
fn only_frag_depth_takes_a_depth_mode() {
    let shader = |builtin| format!("@fragment fn f() -> @builtin({builtin}) f32 {{ return 0; }}");
    let mode =
        |builtin| accepts(&shader(builtin)).functions.values().next().unwrap().result_io.depth_mode;
    assert_eq!(mode("frag_depth"), None);
    assert_eq!(mode("frag_depth, less"), Some(DepthMode::Less));
    assert_eq!(mode("frag_depth, greater,"), Some(DepthMode::Greater));
    rejects(&shader("frag_depth, any"), "unknown depth mode");
    rejects(&shader("frag_depth, less, less"), "1 to 2 arguments");
    rejects("struct S { @builtin(sample_mask, less) m: u32 }", "only `frag_depth`");
    accepts(&format!("const less = 1; {}", shader("frag_depth, less")));
}

#[test]
fn our_own_extensions_must_be_asked_for() {
    for (directive, source) in [
        (
            "enable smalt_literal_samplers;",
            "@sampler_state(normalized, repeat, linear) var s: sampler;",
        ),
        ("enable smalt_point_coord;", "@fragment fn f(@builtin(point_coord) p: vec2f) {}"),
        ("requires texel_buffers;", "alias T = texel_buffer<r32uint, read>;"),
    ] {
        accepts(&format!("{directive} {source}"));
        rejects(source, "needs the extension");
    }
}

#[test]
fn an_unknown_rule_is_a_warning_unless_it_has_two_parts() {
    let severities = |source| -> Vec<_> {
        diagnostics(source, &ResolveOptions::default())
            .iter()
            .map(|message| message.severity)
            .collect()
    };
    assert_eq!(severities("diagnostic(off, derivative);"), [Severity::Warning]);
    assert_eq!(severities("@diagnostic(error, other) fn f() {}"), [Severity::Warning]);
    assert_eq!(severities("diagnostic(off, vendor.rule);"), []);
}
