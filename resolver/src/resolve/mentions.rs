//! Noting the definition and type of each name, when that is asked for.

use super::{Meaning, Resolver};
use crate::Mention;
use crate::sem::{ConstId, Member, Span, Symbol, TypeId};

impl Resolver<'_> {
    /// Notes a name that starts at `span`, with the meaning that it has now.
    #[inline]
    pub(super) fn mention(&mut self, name: Symbol, span: Span) {
        if self.mentions.is_some() {
            self.mention_in_scope(name, span);
        }
    }

    /// Notes the member that the name at the end of `span` picks from a struct.
    #[inline]
    pub(super) fn mention_member(&mut self, ty: TypeId, index: u32, span: Span) {
        if self.mentions.is_some()
            && let Some(definition) = self.module.types.as_struct(ty)
        {
            let Member { name, ty, span: declared, .. } = definition.members[index as usize];
            let length = self.module.names[name].len() as u32;
            self.add_mention(Span::new(span.end - length, span.end), declared, Some(ty), None);
        }
    }

    #[cold]
    fn mention_in_scope(&mut self, name: Symbol, span: Span) {
        // A constant of the host's is declared nowhere.
        if span == Span::NONE {
            return;
        }
        let whole = Span::new(span.start, span.start + self.text(name).len() as u32);
        let spelt = self.input.linked.and_then(|linked| linked.spellings.get(&span.start));
        let meaning = self.scopes.get(name);
        let value = if let Meaning::Const(value) = meaning { Some(value) } else { None };
        let ty = self.type_of(meaning);
        self.add_mention(spelt.copied().unwrap_or(whole), self.scopes.span(name), ty, value);
    }

    #[cold]
    fn add_mention(
        &mut self,
        span: Span,
        declared: Span,
        ty: Option<TypeId>,
        value: Option<ConstId>,
    ) {
        let definition = (declared != Span::NONE).then_some(declared);
        self.mentions.get_or_insert_default().push(Mention { span, definition, ty, value });
    }

    fn type_of(&self, meaning: Meaning) -> Option<TypeId> {
        use Meaning::*;
        match meaning {
            Type(ty) => Some(ty),
            Function(id) => Some(self.module.functions[id].result),
            Const(value) => Some(self.module.constants.ty(value)),
            Override(id) => Some(self.module.overrides[id].ty),
            Global(id) => Some(self.module.globals[id].declared_type()),
            Local(id) => Some(self.body.locals[id].ty),
            Undeclared | Pending(_) | Failed | Skipped | Generator(_) | Enumerant | Builtin(_) => {
                None
            }
        }
    }
}
