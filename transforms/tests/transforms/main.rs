//! Every transform, as WGSL in and WGSL out. `cargo insta review` shows a changed snapshot.

mod arithmetic;
mod control_flow;
mod direct3d;
mod fxc;
mod interface;
mod kit;
mod limits;
mod lowering;
mod memory;
mod metal;
mod pointers;
mod robustness;
mod textures;
mod workarounds;

/// Compares what a transform makes of a shader with the snapshot that has the test's name.
macro_rules! check {
    ($transform:expr, $source:expr $(,)?) => {
        insta::with_settings!({ omit_expression => true }, {
            insta::assert_snapshot!(smalt_writers::testing::transform($source, &$transform));
        })
    };
}

/// Asserts that a transform refuses a shader with a message that holds `$text`.
macro_rules! refuses {
    ($transform:expr, $source:expr, $text:expr $(,)?) => {
        let message = smalt_writers::testing::error($source, &$transform);
        assert!(message.contains($text), "{message}");
    };
}

/// A transform with its default options, but for these.
macro_rules! with {
    ($transform:ident { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        let mut transform = $transform::default();
        $(transform.$field = with!(@value $field $($value)?);)*
        transform
    }};
    (@value $field:ident) => { $field };
    (@value $field:ident $value:expr) => { $value };
}

use {check, refuses, with};
