//! The rules of wgpu's dialect and the native extensions, with naga's verdict beside ours.

use smalt::{Module, Options};

use crate::for_wgpu::naga_accepts;
use crate::{has, options};

const VALID: &str = "";
const MAIN: &str = "@compute @workgroup_size(1) fn main()";

/// A shader, and `VALID` or a part of the error that it must get in the dialect.
type Case<'a> = (&'a str, &'a str);

/// Checks each case after `preamble`. naga must agree on those in `shared`, and disagree on `ours`.
/// `MAIN` in a case stands for the head of an entry point, and `BIND` for a group and a binding.
#[track_caller]
fn check(preamble: &str, shared: &[Case<'_>], ours: &[Case<'_>]) {
    let dialect = options(r#"{"dialect": "wgpu"}"#);
    let mut faults = Vec::new();
    for (cases, is_shared) in [(shared, true), (ours, false)] {
        for &(case, expected) in cases {
            let source = format!("{preamble}\n{case}")
                .replace("MAIN", MAIN)
                .replace("BIND", "@group(0) @binding(0)");
            match Module::with_options(&source, &dialect) {
                Ok(_) if expected == VALID => {}
                Err(error) if expected != VALID && error.to_string().contains(expected) => {}
                other => faults.push(format!(
                    "{case}\n  gave {:?}",
                    other.err().map(|error| error.diagnostics()[0].message.clone())
                )),
            }
            if (naga_accepts(&source) == (expected == VALID)) != is_shared {
                faults.push(format!("{case}\n  is in the wrong list for naga's verdict"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn binding_arrays() {
    check(
        "enable wgpu_binding_array; struct S { n: u32 } struct Open { items: array<u32> }",
        &[
            ("BIND var a: binding_array<texture_depth_2d>;", VALID),
            ("BIND var a: binding_array<sampler_comparison, 2 * 2>;", VALID),
            ("BIND var<uniform> a: binding_array<S, 2>; MAIN { _ = a[1].n; }", VALID),
            (
                "BIND var<storage> a: binding_array<Open>; MAIN { _ = arrayLength(&a[7].items); }",
                VALID,
            ),
            ("BIND var a: binding_array<sampler, 0>;", "a binding array's count must be positive"),
            ("BIND var a: binding_array<texture_external, 2>;", "a binding array cannot hold"),
            (
                "BIND var a: binding_array<binding_array<sampler, 2>, 2>;",
                "a binding array cannot hold",
            ),
            ("BIND var<storage> a: binding_array<u32, 2>;", "a binding array cannot hold `u32`"),
            (
                "BIND var<uniform> a: binding_array<Open, 2>;",
                "the `uniform` address space cannot hold",
            ),
            ("var<private> a: binding_array<S, 2>;", "a binding array holds resources, so it"),
            ("struct T { a: binding_array<sampler, 2> }", "a struct's member cannot be of type"),
            ("fn f(a: binding_array<sampler, 2>) {}", "a parameter cannot hold"),
            (
                "BIND var a: binding_array<sampler, 2>; MAIN { let b = a[0.5]; }",
                "an index must be `i32` or `u32`, not",
            ),
            (
                "BIND var<storage> a: binding_array<S>; MAIN { _ = arrayLength(&a); }",
                "a binding array has no address",
            ),
            (
                "BIND var<storage> a: binding_array<S>; MAIN { a[0].n = 1; }",
                "cannot assign to read-only `storage` memory",
            ),
        ],
        &[
            (
                "BIND var a: binding_array<texture_2d<f32>, 2>; MAIN { _ = textureDimensions(a[2]); }",
                "index 2 is out of bounds for",
            ),
            (
                "override n = 2; BIND var a: binding_array<sampler, n>;",
                "a binding array's count must be a",
            ),
        ],
    );
}

#[test]
fn chromes_binding_arrays_are_standard() {
    let declare = |ty: &str| {
        Module::new(&format!(
            "requires sized_binding_array; @group(0) @binding(0) var a: binding_array<{ty}>;"
        ))
    };
    assert!(declare("texture_2d<f32>, 4").is_ok());
    for ty in ["texture_2d<f32>", "sampler, 4"] {
        has!(declare(ty).unwrap_err(), "enable wgpu_binding_array;");
    }
}

#[test]
fn scalars() {
    check(
        "enable f16; enable wgpu_f64; enable wgpu_int16;",
        &[
            (
                "const a: vec2<u64> = vec2(1, 0xfflu); const b: mat2x2<f64> = mat2x2(1lf, 2, 3, 4.5);",
                VALID,
            ),
            ("override a: f64; override b: u16 = 3;", VALID),
            ("struct S { a: vec3<u64>, b: i16 } BIND var<storage> s: S;", VALID),
            ("fn f(a: i64, b: u16) -> f32 { return vec4f()[a] + vec4f()[b]; }", VALID),
            ("const a = 9223372036854775808li;", "`9223372036854775808li` does not fit in"),
            ("const a: u64 = -1;", "-1 cannot be represented as `u64`"),
            ("fn f(a: i64) -> i64 { return a + 1i; }", "cannot apply `+` to `i64` and `i32`"),
            ("fn f(a: f32) -> f64 { return a; }", "the function's result needs `f64`, but this"),
            (
                "fn f(a: u64) -> u64 { return a << 64; }",
                "cannot shift by 64, since `u64` has only 64",
            ),
            (
                "fn f(a: u16) -> u16 { return a >> 16; }",
                "cannot shift by 16, since `u16` has only 16",
            ),
            ("fn f(a: u64) -> u64 { return a << a; }", "cannot apply `<<` to `u64` and `u64`"),
            ("fn f(a: u64) -> u64 { return -a; }", "cannot apply `-` to `u64`"),
            ("fn f(a: f64) -> f64 { return sin(a); }", "no overload of `sin`"),
            ("fn f(a: f64) -> f64 { return pow(a, a); }", "no overload of `pow`"),
            ("fn f(a: u64) { _ = bitcast<vec2u>(a); }", "no overload of `bitcast`"),
            ("fn f(a: i64) { switch a { default {} } }", "a `switch` needs an `i32` or `u32`, not"),
            ("override a: i64;", "an `override` cannot be of type `i64`"),
            ("alias A = array<f32, 2lu>;", "an array's length must be `i32` or `u32`"),
            ("BIND var t: texture_2d<f64>;", "a texture holds `f32`, `i32` or `u32`, not"),
            ("var<immediate> a: u16;", "the `immediate` address space cannot hold"),
            ("@fragment fn f(@location(0) a: u16) {}", "an integer passed between stages needs"),
        ],
        &[
            ("fn f(a: u64) -> u64 { return a / 0; }", "integer division by zero"),
            ("const a = 1li << 40; const_assert a * 3 - 1 == 3298534883327;", VALID),
            ("fn f(a: u16) -> u16 { return subgroupAnd(a); }", VALID),
            ("const a: u16 = 65536;", "65536 cannot be represented as `u16`"),
            ("fn f(a: f64) -> f64 { return dpdx(a); }", "no overload of `dpdx`"),
        ],
    );
}

#[test]
fn constants_of_the_new_scalars() {
    let facts = [
        "0xfffffffffffffffflu + 2 == 1",
        "0x7fffffffffffffffli + 1 < 0",
        "u16(65535) * u16(65535) == 1 && i16(32767) + i16(1) == -32768",
        "0x8000000000000000lu / 3 == 3074457345618258602 && -7li % 4 == -3",
        "0x8000000000000000lu > 1 && (-8li >> 2) == -2 && (u16(0x8000) >> 15) == 1",
        "i64(0xffffffffu) == 4294967295 && u64(-1i) == ~0lu && u32(i16(-1)) == 0xffffffff",
        "i16(0x18000li) == -32768 && u16(70000f) == 65535 && i64(1e30f) == 0x7fffff8000000000",
        "u64(-1f) == 0 && f32(~0lu) == 0x1p64f && f64(1li << 53) == 0x1p53lf",
        "0.1lf + 0.2lf != 0.3lf && f32(0.1lf) == 0.1f && sqrt(2lf) == 1.4142135623730951",
        "bitcast<u64>(1lf) == 0x3ff0000000000000 && bitcast<f16>(u16(0x3c00)) == 1",
        "countLeadingZeros(1lu) == 63 && countTrailingZeros(u16()) == 16 && countOneBits(-1li) == 64",
        "firstLeadingBit(-1li) == -1 && firstTrailingBit(u16()) == 65535 && reverseBits(u16(1)) == 32768",
        "extractBits(-1li << 40, 36, 8) == -16 && insertBits(0lu, 3, 62, 2) == 0xc000000000000000lu",
        "abs(i16(-32768)) == -32768 && sign(-5li) == -1 && dot(vec2(1li << 32), vec2(2, 3)) == 5li << 32",
        "frexp(1e300lf).exp == 997i && modf(-2.5lf).whole == -2",
    ];
    for fact in facts {
        let source = format!("enable f16, wgpu_f64, wgpu_int16; const_assert {fact};");
        let verdict = Module::with_options(&source, &options(r#"{"dialect": "wgpu"}"#));
        verdict.unwrap_or_else(|error| panic!("{error}"));
    }
}

#[test]
fn atomics() {
    check(
        "@group(1) @binding(0) var counts: texture_storage_2d<r32uint, atomic>;
        @group(1) @binding(1) var wide: texture_storage_2d<r64uint, atomic>;
        @group(1) @binding(2) var<storage, read_write> float: atomic<f32>;",
        &[
            ("var<workgroup> a: atomic<i64>; MAIN { let old: i64 = atomicXor(&a, 1); }", VALID),
            ("var<workgroup> a: atomic<f32>; MAIN { atomicStore(&a, atomicLoad(&a)); }", VALID),
            ("MAIN { let texel: vec4<u64> = textureLoad(wide, vec2(0)); }", VALID),
            (
                "var<workgroup> a: atomic<f32>; MAIN { atomicAdd(&a, 1); }",
                "`atomicAdd` takes an `atomic<f32>` only in",
            ),
            ("MAIN { atomicMax(&float, 1); }", "no overload of `atomicMax`"),
            (
                "MAIN { _ = atomicCompareExchangeWeak(&float, 1, 2); }",
                "no overload of `atomicCompareExchangeWeak`",
            ),
            (
                "MAIN { _ = textureAtomicAdd(counts, vec2(0), 1u); }",
                "`textureAtomicAdd` returns no value",
            ),
            (
                "MAIN { textureAtomicAdd(counts, vec2(0), 1i); }",
                "no overload of `textureAtomicAdd`",
            ),
            ("MAIN { textureAtomicAdd(wide, vec2(0), 1lu); }", "no overload of `textureAtomicAdd`"),
            (
                "BIND var t: texture_storage_2d<r32uint, read_write>; MAIN { textureAtomicOr(t, vec2(0), 1u); }",
                "no overload of `textureAtomicOr`",
            ),
            (
                "BIND var t: texture_storage_2d<rg32uint, atomic>; MAIN { textureAtomicOr(t, vec2(0), 1u); }",
                "no overload of `textureAtomicOr`",
            ),
        ],
        &[
            ("BIND var<storage, atomic> a: u32;", "`storage` is either `read` or `read_write`"),
            ("MAIN { textureAtomicMax(wide, vec2(0), 1); }", VALID),
            (
                "fn f(t: texture_storage_2d<r32uint, atomic>) { textureAtomicAdd(t, vec2(0), 1u); }",
                VALID,
            ),
        ],
    );
}

#[test]
fn ray_queries() {
    check(
        "enable wgpu_ray_query; enable wgpu_ray_query_vertex_return;
        @group(1) @binding(0) var scene: acceleration_structure;",
        &[
            ("const RAY_FLAG_NONE = 0.5; struct RayDesc { n: u32 }", VALID),
            (
                "BIND var<uniform> ray: RayDesc; MAIN { var q: ray_query; rayQueryInitialize(&q, scene, ray); rayQueryProceed(&q); }",
                VALID,
            ),
            (
                "BIND var s: acceleration_structure<vertex_return>; MAIN { var q: ray_query; rayQueryInitialize(&q, s, RayDesc()); }",
                VALID,
            ),
            ("BIND var<storage> hit: RayIntersection;", "the `storage` address space cannot hold"),
            (
                "MAIN { var q: ray_query; var r: ray_query; q = r; }",
                "cannot assign to a whole `ray_query`",
            ),
            ("MAIN { var q: ray_query; var r = q; }", "`ray_query` cannot be used as a value"),
            ("fn f(q: ray_query) {}", "a parameter cannot hold `ray_query`"),
            (
                "MAIN { var q: ray_query<vertex_return>; rayQueryInitialize(&q, scene, RayDesc()); }",
                "no overload of `rayQueryInitialize`",
            ),
            (
                "MAIN { var q: ray_query; _ = getCommittedHitVertexPositions(&q); }",
                "no overload of",
            ),
        ],
        &[
            ("MAIN { var q: array<ray_query, 2>; }", "an array's element cannot be of type"),
            ("var<private> q: ray_query;", "the `private` address space cannot hold"),
            ("fn f(q: ptr<function, ray_query>) { rayQueryTerminate(q); }", VALID),
        ],
    );
    check("", &[("BIND var scene: acceleration_structure;", "enable wgpu_ray_query;")], &[]);
}

#[test]
fn cooperative_matrices() {
    check(
        "enable wgpu_cooperative_matrix; alias M = coop_mat8x8<f32, C>;
        @group(1) @binding(0) var<storage, read_write> data: array<f32>;
        @group(1) @binding(1) var<storage, read_write> ints: array<u32>;",
        &[
            (
                "var<private> m: M; fn twice(a: M) -> M { return a + a; } MAIN { coopStore(twice(m), &data[0]); }",
                VALID,
            ),
            ("alias I = coop_mat8x8<i32, A>;", "this matrix holds `f32` or `f16`, not `i32`"),
            ("MAIN { let m = M(1.0); }", "`coop_mat8x8<f32, C>` takes no arguments"),
            ("MAIN { let m = M()[0]; }", "`coop_mat8x8<f32, C>` cannot be indexed"),
            ("MAIN { let m = -M(); }", "cannot apply `-` to `coop_mat8x8<f32, C>`"),
            (
                "MAIN { let m = coopMultiplyAdd(M(), M(), M()); }",
                "no overload of `coopMultiplyAdd`",
            ),
            (
                "@fragment fn f() { coopStore(M(), &data[0]); }",
                "a fragment shader cannot use a subgroup",
            ),
        ],
        &[
            (
                "MAIN { if ints[0] == 0 { coopStore(M(), &data[0]); } }",
                "`coopStore` must be called from uniform",
            ),
            (
                "MAIN { var own: array<f32, 64>; let m = coopLoad<M>(&own[0]); }",
                "no overload of `coopLoad`",
            ),
            ("MAIN { let m = coopLoad<M>(&ints[0]); }", "no overload of `coopLoad`"),
            ("BIND var<storage> m: M;", "the `storage` address space cannot hold"),
            (
                "MAIN { let m = coopMultiplyAdd(coop_mat16x16<f32, A>(), coop_mat8x8<f32, B>(), M()); }",
                "no overload of `coopMultiplyAdd`",
            ),
        ],
    );
}

#[test]
fn chromiums_subgroup_matrices() {
    check(
        "enable f16, chromium_experimental_subgroup_matrix;
        alias L = subgroup_matrix_left<i8, 8, 16>; alias R = subgroup_matrix_right<i8, 4, 8>;
        @group(1) @binding(0) var<storage, read_write> data: array<i32>;
        var<workgroup> few: array<i32, 8>;",
        &[
            ("var<private> m: L;", "the `private` address space cannot hold"),
            ("var<private> n: i8;", "`i8` is an enumerant, not a type"),
            ("const m = L();", "a `const` needs a const-expression"),
            (
                "alias Empty = subgroup_matrix_left<f32, 0, 8>;",
                "the size of a subgroup matrix must be",
            ),
            ("MAIN { let m = L() + L(); }", "cannot apply `+` to"),
            (
                "MAIN { let m = subgroupMatrixMultiply<f32>(L(), R()); }",
                "no overload of `subgroupMatrixMultiply`",
            ),
            (
                "MAIN { let m = subgroupMatrixMultiply<i32>(L(), subgroup_matrix_right<i8, 8, 4>()); }",
                "no overload of `subgroupMatrixMultiply`",
            ),
            (
                "MAIN { let m = subgroupMatrixLoad<L, row_major>(&data, -1, 2); }",
                "the offset -1 is negative",
            ),
            (
                "MAIN { let m = subgroupMatrixLoad<L, row_major>(&data, 0, 1); }",
                "the stride 1 is less than the 2 elements of",
            ),
            (
                "MAIN { let m = subgroupMatrixLoad<L, row_major>(&few, 0, 2); }",
                "the matrix needs 32 elements, but the array",
            ),
            (
                "MAIN { let m = subgroupMatrixLoad<L>(&data, 0, data[0] == 0, 16); }",
                "`col_major` must be a const-expression",
            ),
            ("MAIN { let m = L(data[0]); }", "a subgroup matrix must be made in uniform"),
            ("MAIN { if data[0] == 0 { var m: L; } }", "a subgroup matrix must be made in uniform"),
        ],
        &[
            (
                "MAIN { let m: subgroup_matrix_result<i32, 4, 16> = subgroupMatrixMultiply<i32>(L(300), R()); }",
                VALID,
            ),
            (
                "MAIN { subgroupMatrixStore<col_major>(&data, 0, subgroupMatrixScalarAdd(L(), 1), 4u); }",
                VALID,
            ),
            (
                "@diagnostic(off, chromium.subgroup_matrix_uniformity) MAIN { let m = L(data[0]); }",
                VALID,
            ),
        ],
    );
}

#[test]
fn small_extensions() {
    check(
        "enable draw_index; enable wgpu_per_vertex;",
        &[
            (
                "@fragment fn f(@builtin(view_index) v: u32, @builtin(barycentric_no_perspective) b: vec3f) {}",
                VALID,
            ),
            (
                "@fragment @early_depth_test(less_equal) fn f() -> @builtin(frag_depth) f32 { return 0; }",
                VALID,
            ),
            ("BIND @coherent @volatile var<storage, read_write> a: u32;", VALID),
            (
                "@vertex fn f() -> @builtin(position) vec4f { return vec4f(subgroupBallot()); }",
                VALID,
            ),
            (
                "@fragment fn f(@builtin(draw_index) d: u32) {}",
                "`draw_index` is not an input of a fragment",
            ),
            (
                "@compute @workgroup_size(1) fn f(@builtin(view_index) v: u32) {}",
                "`view_index` is not an input of a compute",
            ),
            (
                "@fragment fn f(@builtin(barycentric) a: vec3f, @builtin(barycentric_no_perspective) b: vec3f) {}",
                "a shader can have only one kind of",
            ),
            (
                "@fragment fn f(@builtin(barycentric) a: vec2f) {}",
                "`barycentric` must be `vec3<f32>`, not",
            ),
            (
                "@fragment fn f(@location(0) @interpolate(per_vertex) a: array<f32, 2>) {}",
                "a `per_vertex` location holds three numbers",
            ),
            (
                "@fragment fn f(@location(0) @interpolate(per_vertex, center) a: array<f32, 3>) {}",
                "`per_vertex` takes no sampling",
            ),
            (
                "@fragment fn f(@location(0) a: array<f32, 3>) {}",
                "a location holds a number or a vector of",
            ),
            ("@early_depth_test(force) MAIN {}", "`@early_depth_test` needs `@fragment` beside"),
            ("@fragment @early_depth_test(late) fn f() {}", "unknown kind of depth test `late`"),
            ("BIND @coherent var<uniform> a: u32;", "only a `storage` variable can be `@coherent`"),
            ("@fragment fn f() { subgroupBarrier(); }", "a fragment shader cannot use"),
        ],
        &[("var<push_constant> a: u32;", VALID)],
    );
}

#[test]
fn debug_printf() {
    check(
        "enable wgpu_debug_printf;",
        &[
            (r#"MAIN { debugPrintf("\"%5.2f%% %d %lu\"", 0.5, 1, 2lu); }"#, VALID),
            (r#"MAIN { debugPrintf("%d %d", 1); }"#, "this format takes 2 values, not 1"),
            (r#"MAIN { debugPrintf("%d", 1u); }"#, "`%d` takes `i32`, not `u32`"),
            (r#"MAIN { debugPrintf("%f", vec2f()); }"#, "`%f` takes `f32`, `f16` or `f64`, not"),
            (r#"MAIN { debugPrintf("%s", 1); }"#, "this is not a specifier"),
            ("MAIN { debugPrintf(1); }", "the first argument of `debugPrintf` must be"),
            (r#"MAIN { let text = "a"; }"#, "a string can only be the format of"),
        ],
        &[],
    );
}

/// What naga lets through, with the rule that the dialect makes a warning.
const LAXITIES: &[(&str, &str)] = &[
    ("derivative_uniformity", "@fragment fn f(@location(0) a: f32) { if a > 0 { _ = dpdx(a); } }"),
    (
        "smalt.barrier_uniformity",
        "@compute @workgroup_size(2) fn f(@builtin(local_invocation_index) i: u32) { if i == 0 { workgroupBarrier(); } }",
    ),
    ("smalt.mixed_operators", "fn f(a: u32) -> u32 { return a << 16 | a; }"),
    ("smalt.plain_atomic_access", "var<workgroup> a: atomic<u32>; fn f() { a = 0u; }"),
    (
        "smalt.aliased_pointers",
        "fn f(a: ptr<function, i32>, b: ptr<function, i32>) { *a = *b; } fn g() { var x = 1; f(&x, &x); }",
    ),
    (
        "smalt.vertex_writes",
        "@group(0) @binding(0) var<storage, read_write> a: u32;
        @vertex fn f() -> @builtin(position) vec4f { a = 1; return vec4f(); }",
    ),
    ("smalt.endless_loop", "fn f() { loop {} }"),
];

#[test]
fn a_laxity_is_an_error_or_a_warning_or_nothing_as_the_host_says() {
    let warnings = |source, options: &Options| {
        Module::with_options(source, options).map(|module| module.warnings().diagnostics().len())
    };
    for &(rule, source) in LAXITIES {
        assert!(naga_accepts(source), "{source}");
        has!(Module::new(source).unwrap_err(), "set the option `dialect` to `wgpu`");
        let with = |dialect: &str, level: &str| {
            options(&format!(
                r#"{{"dialect": "{dialect}", "diagnostics": {{"{rule}": "{level}"}}}}"#
            ))
        };
        assert_eq!(warnings(source, &options(r#"{"dialect": "wgpu"}"#)).unwrap(), 1, "{source}");
        assert_eq!(warnings(source, &with("wgpu", "off")).unwrap(), 0, "{source}");
        assert_eq!(warnings(source, &with("standard", "warning")).unwrap(), 1, "{source}");
        assert!(warnings(source, &with("wgpu", "error")).is_err(), "{source}");
    }
}

#[test]
fn without_the_dialect_an_error_names_it() {
    for source in [
        "var<private> a: u64;",
        "const a = 1li;",
        "var<workgroup> a: atomic<f32>;",
        "var<push_constant> a: u32;",
        "fn f() { _ = subgroupAdd(1); }",
        "fn f() { subgroupBarrier(); }",
        "@fragment fn f(@builtin(view_index) v: u32) {}",
        "@fragment fn f(@builtin(barycentric) b: vec3f) {}",
        "@fragment @early_depth_test(force) fn f() {}",
        "@group(0) @binding(0) @coherent var<storage> a: u32;",
        "@group(0) @binding(0) var t: texture_storage_2d<r32uint, atomic>;",
        "@group(0) @binding(0) var t: texture_storage_2d<r64uint, read>;",
    ] {
        has!(Module::new(source).unwrap_err(), "`dialect`", "wgpu");
        assert!(
            Module::with_options(source, &options(r#"{"dialect": "wgpu"}"#)).is_ok(),
            "{source}"
        );
    }
}

#[test]
fn a_host_enables_and_forbids_extensions() {
    let source = "var<private> a: f64;";
    let enabled = options(r#"{"enabled_extensions": ["wgpu_f64"]}"#);
    let module = Module::with_options(source, &enabled).unwrap();
    has!(module.to_wgsl(smalt::Request::new()).unwrap().code, "enable wgpu_f64;");

    let forbidden =
        options(r#"{"dialect": "wgpu", "forbidden_extensions": ["wgpu_f64", "subgroups"]}"#);
    has!(Module::with_options("enable wgpu_f64;", &forbidden).unwrap_err(), "wgpu_f64");
    has!(
        Module::with_options("fn f() { _ = subgroupAdd(1); }", &forbidden).unwrap_err(),
        "subgroups"
    );
}
