use smalt_transforms::{EmulateDiscard, MergeReturns};
use smalt_writers::testing::assert_unchanged;

use crate::check;

#[test]
fn discard_is_emulated() {
    check!(
        EmulateDiscard,
        "@group(0) @binding(0) var<storage, read_write> sums: array<f32>;
        @group(0) @binding(1) var<storage, read_write> count: atomic<u32>;
        @group(0) @binding(2) var image: texture_storage_1d<r32float, write>;
        fn clip(x: f32) -> f32 { if x < 0 { discard; } return x; }
        @fragment fn main(@location(0) x: f32) -> @location(0) f32 {
            sums[atomicAdd(&count, 1)] += clip(dpdx(x));
            textureStore(image, atomicLoad(&count), vec4(x));
            return clip(-x);
        }
        @fragment fn other() { sums[0] = 1; }"
    );
}

#[test]
fn a_discard_that_no_entry_point_reaches_is_left() {
    assert_unchanged("fn unused() { discard; } @fragment fn main() {}", &EmulateDiscard);
}

#[test]
fn returns_are_merged() {
    check!(
        MergeReturns,
        "fn find(x: f32) -> f32 {
            if x < 0 { return 0; }
            for (var i = 0; i < 4; i++) {
                switch i { case 2 { return 2; } default {} }
            }
            return x;
        }
        @fragment fn main(@location(0) x: f32) { _ = dpdx(find(x)); }"
    );
}

#[test]
fn returns_stay_where_invocations_never_cooperate() {
    assert_unchanged("fn f(x: f32) -> f32 { if x < 0 { return 0; } return x; }", &MergeReturns);
}
