//! Alias analysis: a call may not reach one variable by two names if either writes it.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smalt_lang::{Diagnostic, Severity, limits};

use super::Analysis;
use super::facts::{MemoryAccess, PointerArgument, RootIdentifier};
use crate::Rule;
use crate::sem::*;

/// One read and one write of some memory, if there are any.
#[derive(Clone, Copy, Default)]
struct Touches {
    read: Option<Span>,
    write: Option<Span>,
}

impl Touches {
    fn of(MemoryAccess { access, span, .. }: MemoryAccess) -> Touches {
        Touches {
            read: access.can_read().then_some(span),
            write: access.can_write().then_some(span),
        }
    }

    fn or(self, other: Touches) -> Touches {
        Touches { read: self.read.or(other.read), write: self.write.or(other.write) }
    }

    fn conflicts_with(self, other: Touches) -> bool {
        (self.write.is_some() && other.any().is_some())
            || (other.write.is_some() && self.any().is_some())
    }

    /// The access to show, with its verb.
    fn any(self) -> Option<(Span, &'static str)> {
        self.write.map(|span| (span, "written")).or(self.read.map(|span| (span, "read")))
    }
}

/// How each function touches each of its roots: itself, or by passing a pointer on.
type RootTouches = FxHashMap<(FunctionId, RootIdentifier), Touches>;

/// Which of up to 64 module-scope variables a function, with its callees, reads and writes.
#[derive(Clone, Copy, Default)]
struct Masks {
    read: u64,
    written: u64,
}

impl Analysis<'_> {
    pub(super) fn check_aliases(&mut self) {
        if self.facts.pointer_arguments.is_empty() {
            return;
        }
        let passed: IndexSet<RootIdentifier, FxBuildHasher> = (self.facts.pointer_arguments.iter())
            .map(|argument| argument.root)
            .filter(|root| matches!(root, RootIdentifier::Global(_)))
            .collect();
        let touches = self.touches(&passed);
        let calls = self.facts.pointer_arguments.chunk_by(|a, b| a.call == b.call);
        for arguments in calls.filter(|arguments| arguments.len() > 1) {
            self.check_pairs(arguments, &touches);
        }

        // A set of variables for each function would take quadratic memory, so take 64 at a time.
        let mut direct = vec![Vec::new(); passed.len().div_ceil(64)];
        for (&(function, root), &touched) in &touches {
            if let Some(index) = passed.get_index_of(&root) {
                direct[index / 64].push((function, index % 64, touched));
            }
        }
        let mut arguments = vec![Vec::new(); direct.len()];
        for argument in &self.facts.pointer_arguments {
            if let Some(index) = passed.get_index_of(&argument.root) {
                arguments[index / 64].push((argument, index % 64));
            }
        }
        for (direct, arguments) in direct.iter().zip(arguments) {
            let masks = self.spread(direct);
            for (argument, bit) in arguments {
                self.check_against_global(argument, 1 << bit, &masks, &touches);
            }
        }
    }

    fn touches(&self, passed: &IndexSet<RootIdentifier, FxBuildHasher>) -> RootTouches {
        let mut touches = RootTouches::default();
        for &id in &self.order {
            let matters = |root: RootIdentifier| match root {
                RootIdentifier::Local(local) => {
                    self.module.functions[id].locals[local].kind == LocalKind::Param
                }
                RootIdentifier::Global(_) => passed.contains(&root),
            };
            for &access in self.facts.accesses(id).iter().filter(|access| matters(access.root)) {
                let known = touches.entry((id, access.root)).or_default();
                *known = known.or(Touches::of(access));
            }
            for argument in
                self.facts.pointer_arguments(id).iter().filter(|argument| matters(argument.root))
            {
                let through = self.through(argument, &touches);
                let known = touches.entry((id, argument.root)).or_default();
                *known = known.or(through);
            }
        }
        touches
    }

    /// What the callee does through the parameter that takes `argument`.
    fn through(&self, argument: &PointerArgument, touches: &RootTouches) -> Touches {
        let param = self.module.functions[argument.callee].params[argument.position].local;
        touches.get(&(argument.callee, RootIdentifier::Local(param))).copied().unwrap_or_default()
    }

    fn check_pairs(&mut self, arguments: &[PointerArgument], touches: &RootTouches) {
        let mut is_reported = false;
        // Only an argument whose variable has come before can conflict.
        let mut seen = FxHashSet::with_capacity_and_hasher(arguments.len(), FxBuildHasher);
        for (index, second) in
            arguments.iter().enumerate().filter(|(_, argument)| !seen.insert(argument.root))
        {
            for first in arguments[..index].iter().filter(|first| first.root == second.root) {
                let accesses = [first, second].map(|argument| self.through(argument, touches));
                if accesses[0].conflicts_with(accesses[1]) {
                    self.note_alias(second);
                    let message = "this pointer and another argument point into the same variable";
                    let error = Diagnostic::error(second.span, message)
                        .with_note(first.span, "the other argument");
                    if !std::mem::replace(&mut is_reported, true) {
                        let ways = ["through the first", "through the second"];
                        self.report_alias(error, accesses, ways);
                    }
                    break;
                }
            }
        }
    }

    fn spread(&self, direct: &[(FunctionId, usize, Touches)]) -> Vec<Masks> {
        let mut masks = vec![Masks::default(); self.order.len()];
        for &(function, bit, touched) in direct {
            masks[index_of(function)].read |= u64::from(touched.read.is_some()) << bit;
            masks[index_of(function)].written |= u64::from(touched.write.is_some()) << bit;
        }
        for &id in &self.order {
            for call in self.facts.footprints.calls(id) {
                let inherited = masks[index_of(call.callee)];
                masks[index_of(id)].read |= inherited.read;
                masks[index_of(id)].written |= inherited.written;
            }
        }
        masks
    }

    fn check_against_global(
        &mut self,
        argument: &PointerArgument,
        bit: u64,
        masks: &[Masks],
        touches: &RootTouches,
    ) {
        let through = self.through(argument, touches);
        let conflicts = |function: FunctionId| {
            let Masks { read, written } = masks[index_of(function)];
            through.any().is_some() && (written | through.write.map_or(0, |_| read)) & bit != 0
        };
        let (RootIdentifier::Global(global), true) = (argument.root, conflicts(argument.callee))
        else {
            return;
        };
        self.note_alias(argument);
        if !self.wants_report() {
            return;
        }
        let mut function = argument.callee;
        let by_name = loop {
            match touches.get(&(function, argument.root)) {
                Some(&touched) if touched.conflicts_with(through) => break touched,
                _ => {
                    let mut callees =
                        self.facts.footprints.calls(function).iter().map(|call| call.callee);
                    function =
                        callees.find(|&callee| conflicts(callee)).expect("a callee touches it");
                }
            }
        };
        let message = format!(
            "this points into `{}`, which `{}` also uses by name",
            &self.module.names[self.module.globals[global].name],
            self.name(argument.callee),
        );
        let error = Diagnostic::error(argument.span, message);
        self.report_alias(error, [through, by_name], ["through the pointer", "by name"]);
    }

    /// Some targets pass the function's and the invocation's own memory by copy, in and out.
    fn note_alias(&mut self, argument: &PointerArgument) {
        let callee = &self.module.functions[argument.callee];
        let space = callee.locals[callee.params[argument.position].local].ty.space();
        if matches!(space, Some(AddressSpace::Function | AddressSpace::Private)) {
            self.aliased_calls.push((argument.callee, argument.span));
        }
    }

    fn wants_report(&self) -> bool {
        match self.options.severity(Rule::AliasedPointers) {
            Some(Severity::Error) => !self.has_given_up(),
            Some(_) => self.diagnostics.len() < limits::MESSAGES / 2,
            None => false,
        }
    }

    fn report_alias(&mut self, mut error: Diagnostic, accesses: [Touches; 2], ways: [&str; 2]) {
        for (touched, way) in accesses.into_iter().zip(ways) {
            if let Some((span, verb)) = touched.any() {
                error = error.with_note(span, format!("it is {verb} {way} here"));
            }
        }
        if self.wants_report() {
            self.diagnostics.extend(self.options.grade(Rule::AliasedPointers, error));
        }
    }
}
