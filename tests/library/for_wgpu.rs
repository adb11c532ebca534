//! WGSL for wgpu, as naga judges it.

use naga::valid::{Capabilities, ValidationFlags, Validator};
use smalt::reflection::ResourceKind;
use smalt::{Module, Options, Request};

pub fn naga_accepts(text: &str) -> bool {
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    naga::front::wgsl::parse_str(text).is_ok_and(|module| validator.validate(&module).is_ok())
}

fn for_wgpu() -> Options {
    let mut options = Options::default();
    options.wgsl.for_wgpu = true;
    options
}

#[test]
fn what_naga_refuses_is_lowered() {
    const MAIN: &str = "@compute @workgroup_size(2) fn main";
    for source in [
        format!("enable subgroups; {MAIN}() {{ _ = quadBroadcast(1, 2); _ = subgroupElect(); }}"),
        format!("{MAIN}() {{ var v = vec3f(); v.zx = vec2f(1, 2); }}"),
        format!("{MAIN}(@builtin(workgroup_index) index: u32) {{}}"),
        format!("fn f() -> i32 {{ loop {{ loop {{ return 1; }} }} }} {MAIN}() {{ f(); }}"),
        format!(
            "var<workgroup> w: u32; override kept = 1;
             fn f(p: ptr<workgroup, u32>) {{ *p = 1; }} fn idle(p: ptr<storage, u32>) {{}}
             {MAIN}() {{ f(&w); }}"
        ),
        format!("@group(0) @binding(0) var<uniform> u: array<f32, 3>; {MAIN}() {{ _ = u[1]; }}"),
        format!(
            "@group(0) @binding(0) var<storage, read_write> b: buffer;
             {MAIN}() {{ *bufferView<u32>(&b, 4) = 1; }}"
        ),
        "requires fragment_depth;
         @fragment fn main() -> @builtin(frag_depth, less) f32 { return 1; }"
            .to_owned(),
    ] {
        let module = Module::new(&source).unwrap();
        assert!(!naga_accepts(&module.to_wgsl(Request::new()).unwrap().code), "{source}");
        let lowered = module.to_wgsl(Request::new().options(&for_wgpu())).unwrap().code;
        assert!(naga_accepts(&lowered), "{lowered}");
        assert_eq!(lowered.contains("override"), source.contains("override"));
    }
}

#[test]
fn bindings_ask_for_the_whole_of_a_uniform_buffer_that_became_vectors() {
    let source = "@group(0) @binding(0) var<uniform> u: array<f32, 3>;
        @compute @workgroup_size(1) fn main() { _ = u[1]; }";
    let interface = smalt::bindings::interface(&Module::new(source).unwrap(), &for_wgpu()).unwrap();
    let kind = interface.entry_points[0].resources[0].kind;
    assert!(matches!(kind, ResourceKind::Buffer { min_size: 16, .. }), "{kind:?}");
}
