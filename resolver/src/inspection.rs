//! What an editor wants to know about a shader, valid or not.

use smalt_lang::Diagnostic;

use crate::Resolved;
pub use crate::resolve::{ADDRESS_SPACES, ATTRIBUTE_NAMES, TYPE_NAMES};
use crate::sem::{ConstId, Module, Span, Symbol, TypeId};

/// What [`inspect`](crate::inspect) learns.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Inspection {
    /// All that did resolve. After an error it serves for questions, and not for translation.
    pub module: Module,
    /// The errors and warnings, in source order.
    pub diagnostics: Vec<Diagnostic>,
    /// Each declaration and use of a name, in source order.
    pub mentions: Vec<Mention>,
    /// Each half-typed member access, such as `sun.`, with the type of what is before its dot.
    pub unfinished_members: Vec<(Span, TypeId)>,
    /// The name and value of each `const` at module scope.
    pub constants: Vec<(Symbol, ConstId)>,
}

/// A name in the source: that of a variable, value, function, type or struct member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mention {
    /// The name alone.
    pub span: Span,
    /// The name in its declaration, unless it is predeclared or unknown. A declaration has its own.
    pub definition: Option<Span>,
    /// The type that it names, holds or returns, if that is known.
    pub ty: Option<TypeId>,
    /// Its value, if it is a `const`.
    pub value: Option<ConstId>,
}

impl Inspection {
    /// The name that holds the byte at `offset`, or that ends just before it.
    pub fn mention_at(&self, offset: u32) -> Option<&Mention> {
        let after = self.mentions.partition_point(|mention| mention.span.start <= offset);
        self.mentions[..after].last().filter(|mention| offset <= mention.span.end)
    }

    pub(crate) fn into_result(self) -> Result<Resolved, Vec<Diagnostic>> {
        let Inspection { module, diagnostics, constants, .. } = self;
        let is_valid = !diagnostics.iter().any(Diagnostic::is_error);
        if is_valid { Ok(Resolved { module, constants, diagnostics }) } else { Err(diagnostics) }
    }
}
