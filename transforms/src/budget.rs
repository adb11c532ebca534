//! The one bound on work. A few lines of WGSL can ask for billions of nodes.

use crate::sem::{Module, Span};
use crate::{Diagnostic, Result};

/// How much more may be made of a module, in units of about one expression or 16 bytes.
///
/// What the module holds counts as spent, so the transforms of a translation share one allowance:
/// each finds less of it left. A transform that can multiply code spends as it goes.
#[derive(Clone, Debug)]
pub struct Budget {
    left: usize,
}

impl Budget {
    /// The units that a module and all that is made of it may come to.
    pub const TOTAL: usize = 1 << 22;

    /// What is left however large the source is, so that size alone refuses no shader.
    const RESERVE: usize = 1 << 18;

    /// What `module` leaves of the total.
    pub fn for_module(module: &Module) -> Budget {
        let functions = module.functions.values();
        let spent = functions.map(|function| function.exprs.bound() + function.stmts.bound()).sum();
        Budget { left: Budget::TOTAL.saturating_sub(spent).max(Budget::RESERVE) }
    }

    /// Takes `units` for work that has no one place in the source.
    #[inline]
    pub fn spend(&mut self, units: usize) -> Result {
        self.spend_on(units, Span::NONE, "describing this shader")
    }

    /// Takes `units` for `work` at `span`. `work` starts the message, as in "copying this struct".
    #[inline]
    pub fn spend_on(&mut self, units: usize, span: Span, work: &str) -> Result {
        match self.left.checked_sub(units) {
            Some(left) => self.left = left,
            None => return Err(exhausted(span, work)),
        }
        Ok(())
    }
}

#[cold]
fn exhausted(span: Span, work: &str) -> Diagnostic {
    Diagnostic::error(span, format!("{work} passes the limit of {} units of work", Budget::TOTAL))
}
