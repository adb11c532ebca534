//! The minifier.

use smalt::{Module, Options, Request};

#[track_caller]
fn minified(source: &str) -> String {
    let mut options = Options::default();
    options.wgsl.minify = true;
    let text = smalt::to_wgsl(source, Request::new().options(&options)).unwrap().code;
    Module::new(&text).unwrap();
    text
}

#[test]
fn the_hosts_names_stay_and_dead_code_goes() {
    let source = "override idle = 1u;
        struct Particle { position: vec2f, x: f32 }
        @group(0) @binding(0) var<storage, read_write> particle: Particle;
        fn never_called() {}
        @compute @workgroup_size(1) fn a(@builtin(global_invocation_id) position: vec3u) {
            let old = particle.position;
            particle.position = particle.position + vec2f(old.y, old.x) * 0.5;
            particle.x = 2.0 - -f32(position.x);
            return;
        }";
    assert_eq!(
        minified(source),
        "struct b{a:vec2f,x:f32}override idle:u32=1u;\
         @group(0)@binding(0)var<storage,read_write>particle:b;\
         @compute@workgroup_size(1)fn a(@builtin(global_invocation_id)b:vec3u){\
         particle.a+=particle.a.yx*.5;particle.x=2- -f32(b.x);}"
    );
}

#[test]
fn a_let_moves_only_where_it_gives_the_same_value() {
    let function = |body: &str| {
        let text = minified(&format!(
            "var<private> total: i32; fn bump() -> i32 {{ total += 2; return total; }}
             var<workgroup> count: atomic<i32>; fn f(flag: bool) -> i32 {{ {body} }}"
        ));
        text.matches("let ").count()
    };
    assert_eq!(function("let old = total; return old + 1;"), 0);
    assert_eq!(function("let old = total; total = 1; return old;"), 1);
    assert_eq!(function("let old = total; return bump() + old;"), 1);
    assert_eq!(function("let old = total; while total < old { bump(); } return 0;"), 1);
    assert_eq!(function("let old = total; if flag { bump(); return old; } return 0;"), 1);
    assert_eq!(function("let old = atomicLoad(&count); return atomicLoad(&count) - old;"), 1);
    assert_eq!(function("let big = 2147483647; return big + 1;"), 1);
}

#[test]
fn tokens_that_would_run_together_keep_a_blank() {
    let text = minified("fn f(p: ptr<function, i32>, a: i32) -> i32 { return (a / *p) & *p; }");
    assert!(text.contains("/ *"), "{text}");
}

#[test]
fn thousands_of_names_stay_apart_and_types_get_aliases() {
    let locals: String =
        (0..4000).map(|n| format!("var v{n} = vec4f(sum.x); sum += v{n};")).collect();
    let members: String = (0..200).map(|n| format!("member{n}: vec4f,")).collect();
    let text = minified(&format!(
        "struct S {{ {members} }} var<private> sum: vec4f;
         fn f(s: S) {{ {locals} sum = abs(s.member7) + modf(sum).fract; }}"
    ));
    assert_eq!(text.matches("vec4f").count(), 1);
}
