//! The largest shaders that Smalt accepts. Each limit is at or above the specification's.

/// Bytes of source text.
pub const SOURCE_BYTES: usize = 16 << 20;
/// Tokens in the source, which bound the memory that checking it takes.
pub const TOKENS: usize = 2_500_000;
/// Levels of one expression tree. Each term of an unparenthesised sum is one level.
pub const EXPRESSION_DEPTH: u32 = 512;
/// Levels of nested statements. Each `else if` is one level.
pub const STATEMENT_DEPTH: u32 = 255;
/// Levels of nested composite types.
pub const TYPE_DEPTH: u32 = 255;
/// Members of one struct.
pub const STRUCT_MEMBERS: usize = 16_383;
/// Parameters of one function.
pub const PARAMETERS: usize = 255;
/// Case selectors of one `switch`.
pub const CASE_SELECTORS: usize = 16_383;
/// Arguments of one array constructor.
pub const ARRAY_ARGUMENTS: usize = 32_767;
/// Bytes of one value, and of one variable that is not a buffer.
pub const VALUE_BYTES: u32 = 16 << 20;
/// Dependencies in the uniformity analysis of one function: about one for each operator, and two
/// for each variable that a branch or loop changes.
pub const UNIFORMITY_EDGES: usize = 2_500_000;
/// Bytes of a name that reach the output. A longer name is accepted, and cut.
pub const NAME_BYTES: usize = 256;
/// Bytes of HLSL or WGSL from one translation.
pub const OUTPUT_BYTES: usize = 64 << 20;
/// Errors and warnings from one run.
pub const MESSAGES: usize = 100;
