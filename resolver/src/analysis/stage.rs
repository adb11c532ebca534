//! What each stage may do, through any chain of calls.

use smalt_lang::Diagnostic;

use super::facts::Restricted;
use super::{Analysis, MOST_NOTES};
use crate::sem::*;

impl Analysis<'_> {
    pub(super) fn check_stages(&mut self) {
        let mut is_forbidden = vec![[false; 3]; self.order.len()];
        for &id in &self.order {
            let mut stages = self.facts.of(id).forbidden.map(|it| it.is_some());
            for call in self.facts.calls(id) {
                let inherited = is_forbidden[index_of(call.callee)];
                stages = std::array::from_fn(|stage| stages[stage] || inherited[stage]);
            }
            is_forbidden[index_of(id)] = stages;
        }
        for (id, function) in self.module.entry_points() {
            let Some(stage) = function.stage() else { continue };
            if is_forbidden[index_of(id)][stage as usize] && !self.has_given_up() {
                let error =
                    self.stage_error(id, stage, |it| is_forbidden[index_of(it)][stage as usize]);
                self.diagnostics.push(error);
            }
        }
    }

    fn stage_error(
        &self,
        entry_point: FunctionId,
        stage: Stage,
        is_forbidden: impl Fn(FunctionId) -> bool,
    ) -> Diagnostic {
        let mut chain = Vec::new();
        let mut function = entry_point;
        let (what, span) = loop {
            if let Some(found) = self.facts.of(function).forbidden[stage as usize] {
                break found;
            }
            let call = self.facts.calls(function).iter().find(|call| is_forbidden(call.callee));
            let call = call.expect("it is forbidden through a callee");
            chain.push((function, *call));
            function = call.callee;
        };

        let message = format!("a {stage} shader cannot use {}", self.describe(what));
        let declared = self.module.functions[entry_point].span;
        let mut error = Diagnostic::error(span, message)
            .with_note(declared, format!("`{}` is a {stage} shader", self.name(entry_point)));
        for &(caller, call) in chain.iter().take(MOST_NOTES) {
            let note = format!("`{}` calls `{}`", self.name(caller), self.name(call.callee));
            error = error.with_note(call.span, note);
        }
        if chain.len() > MOST_NOTES {
            error =
                error.with_note(Span::NONE, format!("and {} more calls", chain.len() - MOST_NOTES));
        }
        let samples = BuiltinTraits::TEXTURE | BuiltinTraits::DERIVATIVE;
        let is_sample = matches!(what, Restricted::Builtin(it) if it.traits().contains(samples));
        error.with_optional_help(is_sample.then_some(
            "sample an explicit level, or set the option `implicit_lod` to `level_zero`",
        ))
    }

    fn describe(&self, what: Restricted) -> String {
        match what {
            Restricted::Builtin(builtin) => format!("`{builtin}`"),
            Restricted::Discard => "`discard`".to_owned(),
            Restricted::Variable(id) => {
                let global = &self.module.globals[id];
                let kind = match global.space {
                    AddressSpace::Workgroup => "a `workgroup` variable",
                    AddressSpace::Storage => "a `read_write` buffer",
                    _ => "a writable texture",
                };
                format!("`{}`, which is {kind}", &self.module.names[global.name])
            }
        }
    }
}
