use smalt_transforms::sem::BindingPoint;
use smalt_transforms::{
    ArrangeShaderIo, ComputeSubgroupIds, DynamicBuffer, InitializeOnEntry, ReadBufferRanges,
    SequenceExpressions, SimplifyLoops,
};
use smalt_writers::testing::{self, assert_unchanged};

use crate::{check, refuses, with};

#[test]
fn shader_io_is_ordered_and_corrected() {
    check!(
        with!(ArrangeShaderIo {
            vertex_outputs: Some(&[0, 2]),
            first_vertex: Some(0),
            first_instance: None,
            num_workgroups: 4,
        }),
        "struct Varyings {
            @builtin(position) at: vec4f,
            @location(2) uv: vec2f,
            @location(1) unread: f32,
            @location(0) tint: f32,
        }
        @vertex fn vertex(@builtin(vertex_index) v: u32, @builtin(instance_index) i: u32) -> Varyings {
            return Varyings(vec4f(f32(v + i)), vec2f(), 0, 1);
        }
        @fragment fn fragment(varyings: Varyings) {}
        @compute @workgroup_size(1) fn compute(@builtin(num_workgroups) count: vec3u) {}"
    );
}

#[test]
fn shader_io_that_suits_direct3d_stays() {
    let source = "struct Varyings { @location(0) uv: vec2f, @builtin(position) at: vec4f }
        @vertex fn main(@location(0) uv: vec2f, @location(1) at: vec4f) -> Varyings {
            return Varyings(uv, at);
        }";
    assert_unchanged(source, &ArrangeShaderIo::default());
}

#[test]
fn direct3d_has_no_point_coord() {
    refuses!(
        ArrangeShaderIo::default(),
        "enable smalt_point_coord; @fragment fn main(@builtin(point_coord) at: vec2f) {}",
        "builtins_to_varyings"
    );
}

#[test]
fn subgroup_ids_are_computed() {
    check!(
        ComputeSubgroupIds,
        "enable subgroups;
        @compute @workgroup_size(96)
        fn row(@builtin(subgroup_id) id: u32, @builtin(num_subgroups) count: u32) {}
        @compute @workgroup_size(8, 8)
        fn square(@builtin(subgroup_id) id: u32, @builtin(num_subgroups) count: u32) {}"
    );
}

#[test]
fn other_subgroup_inputs_stay() {
    let source = "enable subgroups;
        @compute @workgroup_size(8, 8) fn main(@builtin(subgroup_size) size: u32) {}";
    assert_unchanged(source, &ComputeSubgroupIds);
}

const MESH: &str = "struct Mesh { count: u32, vertices: array<vec4f> }
    @group(0) @binding(1) var<storage, read_write> mesh: Mesh;
    @compute @workgroup_size(1) fn main() { mesh.count = arrayLength(&mesh.vertices); }";

fn sized_buffer(binding: u32) -> [DynamicBuffer; 1] {
    [DynamicBuffer::new(BindingPoint { group: 0, binding }, None, Some(0))]
}

#[test]
fn a_buffers_size_is_read_from_the_host() {
    let buffers = &sized_buffer(1);
    check!(with!(ReadBufferRanges { buffers }), MESH);
}

#[test]
fn other_buffers_keep_their_length() {
    let buffers = &sized_buffer(0);
    assert_unchanged(MESH, &with!(ReadBufferRanges { buffers }));
}

#[test]
fn what_is_copied_into_is_initialized_on_entry() {
    check!(
        InitializeOnEntry,
        "struct Light { on: u32, color: array<f32, 2> }
        var<private> assigned = Light(1, array(2, 3));
        var<private> passed: Light;
        fn dim(color: ptr<private, array<f32, 2>>) {}
        @fragment fn first() { assigned = passed; }
        @fragment fn second() { dim(&passed.color); }"
    );
}

#[test]
fn a_variable_that_changes_by_scalars_keeps_its_initializer() {
    let source = "var<private> cells = array(1, 2); @fragment fn main() { cells[0] = cells[1]; }";
    assert_unchanged(source, &InitializeOnEntry);
}

const EFFECTS: &str = "
    struct Pair { a: i32, b: array<i32, 2> }
    var<private> n: i32;
    var<private> cells: array<i32, 4>;
    var<workgroup> total: atomic<i32>;
    fn next() -> i32 { n++; return n; }
    fn twice(x: i32) -> i32 { return 2 * x; }
    fn bump(p: ptr<function, i32>, by: i32) -> i32 { *p += by; return *p; }";

#[test]
fn expressions_are_sequenced() {
    check!(
        SequenceExpressions::default(),
        &format!(
            "{EFFECTS}
            fn f(x: f32) -> Pair {{
                var own = 1;
                cells[n] = next();
                n += next();
                own = own + bump(&own, next());
                _ = twice(next()) + 1;
                _ = twice(own) + 1;
                while atomicAdd(&total, 1) < 9 {{}}
                var y = x;
                y %= 2;
                return Pair(own, array(n, 2));
            }}"
        )
    );
}

#[test]
fn a_write_through_a_function_with_no_result_keeps_its_place() {
    let source = "var<private> n: i32;
        fn advance() { n++; }
        fn one() -> i32 { advance(); return 1; }
        fn f() -> i32 { return n + one(); }";
    let sequenced = testing::transform(source, &SequenceExpressions::default());
    assert!(sequenced.contains("let tmp = n;\n    return tmp + one();"), "{sequenced}");
}

#[test]
fn operands_that_cannot_meet_stay() {
    let source = format!(
        "{EFFECTS}
        fn f() {{
            var own = 1;
            own += own + next();
            cells[n] = n + twice(n);
            if n > 0 && next() > 0 {{ var pair = Pair(own, array(own, 2)); }}
        }}"
    );
    assert_unchanged(&source, &SequenceExpressions::default());
}

#[test]
fn eager_logic_guards_what_must_be_skipped() {
    check!(
        with!(SequenceExpressions { logic_is_eager: true }),
        "var<private> cells: array<i32, 4>;
        fn f(i: i32) -> bool { let is_inside = i >= 0 && i < 4; return is_inside && cells[i] > 0; }"
    );
}

#[test]
fn loops_are_simplified() {
    check!(
        SimplifyLoops,
        "fn f(n: i32) {
            var i = 0;
            loop {
                let step = n + 1;
                switch i { case 1 { continue; } default { break; } }
                if i == 7 { break; }
                continuing { i += step; break if i > n; }
            }
            loop {
                let step = i;
                if step > n { break; }
                continuing { i += step; }
            }
        }"
    );
}

#[test]
fn the_loops_of_c_stay() {
    let source = "fn f(n: i32) {
        for (var i = 0; i < n; i++) { if i == 2 { continue; } }
        var j = 0;
        while j < n { j++; }
        loop { if j > n { break; } continuing { j++; j *= 2; } }
        loop { j--; continuing { break if j < 0; } }
    }";
    assert_unchanged(source, &SimplifyLoops);
}
