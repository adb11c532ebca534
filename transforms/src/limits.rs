//! How much code a transform may make. A few lines of WGSL can ask for millions.

use smalt_lang::limits::PARAMETERS;

use crate::sem::{Function, Module, Span};
use crate::{Diagnostic, Result};

/// Functions that one transform may clone.
pub const CLONES: usize = 16_384;
/// Expressions and statements in all the clones that one transform makes.
pub const CLONED_NODES: usize = 1 << 20;
/// Separate accesses that one transform may split whole structs and arrays into.
pub const SPLIT_ACCESSES: usize = 1 << 17;

/// Counts accesses against [`SPLIT_ACCESSES`].
#[derive(Default)]
pub(crate) struct AccessBudget {
    spent: usize,
}

impl AccessBudget {
    pub(crate) fn spend(&mut self, span: Span) -> Result {
        self.spent += 1;
        if self.spent <= SPLIT_ACCESSES {
            return Ok(());
        }
        let message = format!(
            "copying or zeroing whole structs takes more than the limit of {SPLIT_ACCESSES} \
             separate memory accesses"
        );
        Err(Diagnostic::error(span, message))
    }
}

/// Refuses a function that a transform has given too many parameters.
pub(crate) fn check_parameter_count(module: &Module, function: &Function) -> Result {
    if function.params.len() <= PARAMETERS {
        return Ok(());
    }
    let message = format!(
        "`{}` needs {} parameters once its pointers and external textures are expanded, and the \
         limit is {PARAMETERS}",
        &module.names[function.name],
        function.params.len()
    );
    Err(Diagnostic::error(function.span, message))
}
