//! The order of evaluation, loops and exits.

mod emulate_discard;
mod merge_returns;
mod sequence_expressions;
mod simplify_loops;
mod split_deep_expressions;

pub use emulate_discard::EmulateDiscard;
pub use merge_returns::MergeReturns;
pub(crate) use merge_returns::merge_returns;
pub use sequence_expressions::SequenceExpressions;
pub use simplify_loops::SimplifyLoops;
pub use split_deep_expressions::SplitDeepExpressions;
