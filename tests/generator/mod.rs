//! A generator of well-typed compute shaders, and of the results that they must give.
//!
//! Each rule makes a piece of WGSL together with a closure that carries out its meaning, so the
//! expected results share no code with the compiler. Some pieces are const-expressions and some
//! are not, which holds constant evaluation and run-time evaluation to the same answers.

mod arithmetic;
mod copies;
mod expressions;
mod functions;
mod machine;
#[allow(dead_code, reason = "each user of the generator needs one kind of options")]
pub mod options;
mod program;
mod scope;
mod statements;
mod types;

#[allow(unused_imports, reason = "not every user of the generator needs both")]
pub use program::{Program, generate, generate_native};

/// The seeds to try: `0..count`, or the range in `SMALT_SEEDS`, such as `500..10500`.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("SMALT_SEEDS") else { return 0..count };
    let (start, end) = range.split_once("..").expect("SMALT_SEEDS is a range");
    start.parse().expect("the start is a number")..end.parse().expect("the end is a number")
}
