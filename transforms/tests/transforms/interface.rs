use smalt_resolver::OverrideValues;
use smalt_transforms::sem::BindingPoint;
use smalt_transforms::*;
use smalt_writers::testing::{self, assert_unchanged};

use crate::{check, refuses, with};

const TWO_STAGES: &str = "
    override gain = 2.0;
    override count = 4;
    @group(0) @binding(0) var<uniform> scale: f32;
    @group(0) @binding(1) var<storage> offset: f32;
    var<workgroup> tile: array<f32, count * 2>;
    fn scaled() -> f32 { return scale * gain + offset; }
    @fragment fn shade() -> @location(0) f32 { return scaled(); }
    @compute @workgroup_size(count) fn fill() { tile[0] = 1; }";

#[test]
fn one_entry_point_is_kept() {
    let entry_point = testing::resolve(TWO_STAGES).entry_point("shade");
    check!(with!(RemoveUnused { entry_point }), TWO_STAGES);
}

#[test]
fn all_entry_points_keep_all_that_they_use() {
    assert_unchanged(TWO_STAGES, &RemoveUnused::default());
}

#[test]
fn overrides_are_substituted() {
    let values = &OverrideValues::new(&testing::resolve(TWO_STAGES), [("count", 8.0)]).unwrap();
    check!(SubstituteOverrides { values }, TWO_STAGES);
}

#[test]
fn a_shader_without_overrides_is_left() {
    assert_unchanged("fn f() {}", &SubstituteOverrides { values: &OverrideValues::default() });
}

fn moving(from: u32, to: u32) -> BindingMove {
    BindingMove::new(
        BindingPoint { group: 0, binding: from },
        BindingPoint { group: 0, binding: to },
    )
}

#[test]
fn bindings_can_swap() {
    let moves = &[moving(0, 1), moving(1, 0)];
    check!(with!(RemapBindings { moves }), TWO_STAGES);
}

#[test]
fn a_move_for_another_class_or_binding_moves_nothing() {
    let mut of_samplers = moving(0, 5);
    of_samplers.class = Some(ResourceClass::Sampler);
    let moves = &[of_samplers, moving(7, 0)];
    assert_unchanged(TWO_STAGES, &with!(RemapBindings { moves }));
}

#[test]
fn bindings_clash_only_within_a_register_class() {
    let moves = &[moving(0, 1)];
    refuses!(
        with!(RemapBindings { moves, has_register_classes: false }),
        TWO_STAGES,
        "`shade` uses both"
    );
    let remap = with!(RemapBindings { moves, has_register_classes: true });
    assert_eq!(remap.apply(&mut testing::resolve(TWO_STAGES)), Ok(()));
}

#[test]
fn names_are_stripped() {
    check!(
        StripNames,
        "const secret = 3.0f; struct Light { power: f32 } var<private> sun: Light; override gain = 1.0;
        fn shine(light: Light) -> f32 { let twice = 2 * light.power; return twice * secret * gain; }
        @fragment fn main() -> @location(0) f32 { return shine(sun); }"
    );
}

#[test]
fn an_entry_point_keeps_its_name_when_names_are_stripped() {
    assert_unchanged("@fragment fn shade() {}", &StripNames);
}

#[test]
fn the_entry_point_is_renamed() {
    check!(RenameEntryPoint { name: "main" }, "fn helper() {} @fragment fn shade() { helper(); }");
    assert_unchanged("@fragment fn main() {}", &RenameEntryPoint { name: "main" });
    refuses!(RenameEntryPoint { name: "main" }, TWO_STAGES, "exactly one entry point");
    refuses!(RenameEntryPoint { name: "a b" }, "@fragment fn f() {}", "must be an identifier");
}

#[test]
fn y_is_flipped() {
    check!(
        FlipY,
        "struct Out { @location(0) uv: vec2f, @builtin(position) at: vec4f }
        @vertex fn plain(@location(0) p: vec4f) -> @builtin(position) vec4f { return p + p; }
        @vertex fn in_struct(@location(0) p: vec4f) -> Out { return Out(p.xy, p); }"
    );
}

#[test]
fn other_stages_are_not_flipped() {
    let source = "@fragment fn f(@builtin(position) p: vec4f) -> @location(0) vec4f { return p; }";
    assert_unchanged(source, &FlipY);
}

#[test]
fn linear_indices_are_computed() {
    check!(
        ComputeLinearIndices,
        "struct Ids { @builtin(workgroup_index) group: u32, @builtin(workgroup_id) id: vec3u }
        @compute @workgroup_size(8, 2)
        fn main(ids: Ids, @builtin(global_invocation_index) index: u32) { _ = ids.group + index; }"
    );
}

#[test]
fn the_local_index_needs_no_computing() {
    let source = "@compute @workgroup_size(8) fn f(@builtin(local_invocation_index) i: u32) {}";
    assert_unchanged(source, &ComputeLinearIndices);
}

#[test]
fn a_samples_position_is_centred() {
    check!(
        CenterPosition { location: 1 },
        "struct Out { @location(0) uv: vec2f, @builtin(position) at: vec4f }
        @vertex fn vertex(@location(0) p: vec4f) -> Out { return Out(p.xy, p); }
        @fragment fn main(@builtin(position) at: vec4f, @builtin(sample_index) n: u32) { _ = at; }"
    );
}

#[test]
fn a_pixels_position_is_centred_already() {
    assert_unchanged(
        "@fragment fn main(@builtin(position) at: vec4f) {}",
        &CenterPosition { location: 1 },
    );
}

#[test]
fn centring_needs_a_free_location() {
    refuses!(CenterPosition { location: 0 }, VARYINGS, "which `tint` already has");
}

const VARYINGS: &str = "
    enable smalt_point_coord;
    struct Varyings { @builtin(position) at: vec4f, @location(0) tint: f32 }
    @vertex fn vertex() -> Varyings { return Varyings(); }
    @fragment fn fragment(
        in: Varyings, @builtin(front_facing) front: bool, @builtin(point_coord) point: vec2f
    ) -> @location(0) vec4f {
        return select(in.at, point.xyxy, front) * in.tint;
    }";

fn varyings(locations: [Option<u32>; 3]) -> BuiltinsToVaryings {
    let mut transform = BuiltinsToVaryings::default();
    [transform.position, transform.front_facing, transform.point_coord] = locations;
    transform
}

#[test]
fn builtins_become_varyings() {
    check!(varyings([Some(1), Some(2), Some(3)]), VARYINGS);
}

#[test]
fn builtins_that_are_not_named_or_not_used_stay() {
    assert_unchanged(VARYINGS, &varyings([None; 3]));
    assert_unchanged("@fragment fn f(@location(1) x: f32) {}", &varyings([Some(1), None, None]));
}

#[test]
fn a_varying_needs_a_free_location() {
    refuses!(varyings([None, Some(0), None]), VARYINGS, "which `tint` already has");
    refuses!(varyings([Some(4), None, Some(4)]), VARYINGS, "which `at` already has");
}

#[test]
fn the_catalog_uses_each_name_once() {
    for transform in NamedTransform::ALL {
        let found = NamedTransform::find(transform.name()).unwrap();
        assert_eq!(found.summary(), transform.summary());
    }
}
