//! What the parts of an answer take from the budget: a unit for about 16 bytes of compact JSON.
//!
//! Only what an answer can repeat is counted. The limits of the source bound the rest.

pub(super) const RESOURCE: usize = 10;
pub(super) const VARYING: usize = 8;
pub(super) const SHAPE: usize = 3;
pub(super) const SAMPLER_PAIR: usize = 5;

pub(super) fn of_text(text: &str) -> usize {
    text.len() / 16
}
