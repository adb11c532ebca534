//! What a translation may come to, beside its [`Budget`](crate::Budget) of work.

use smalt_lang::limits::PARAMETERS;

use crate::sem::{Function, Module};
use crate::{Diagnostic, Result};

/// Bytes of immediate data, with the values that the host supplies.
pub const IMMEDIATE_BYTES: u32 = 4096;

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
