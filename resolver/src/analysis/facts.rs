//! What the resolver notes about each function for the analyses, so that few need walk it again.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smalt_lang::Severity;

use crate::rules::Footprints;
use crate::sem::*;

/// The specification's term for the variable or pointer parameter through which memory is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum RootIdentifier {
    Global(GlobalId),
    Local(LocalId),
}

/// Where a reference or pointer comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    pub root: RootIdentifier,
    /// Whether it covers all of the root, and not a member or element.
    pub is_whole: bool,
}

#[derive(Clone, Copy)]
pub(super) struct MemoryAccess {
    pub root: RootIdentifier,
    pub access: Access,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(crate) struct PointerArgument {
    /// Counts the calls of the whole module.
    pub call: usize,
    pub callee: FunctionId,
    pub position: usize,
    pub root: RootIdentifier,
    pub span: Span,
}

/// What one function does itself, apart from its callees.
#[derive(Clone, Default)]
pub(super) struct FunctionFacts {
    accesses: Range<u32>,
    pointer_arguments: Range<u32>,
    /// The traits of the builtins that it calls which need uniform control flow.
    pub collectives: BuiltinTraits,
}

/// Each list holds the entries of one function after another.
#[derive(Default)]
pub(crate) struct Facts {
    pub footprints: Footprints,
    functions: Vec<FunctionFacts>,
    current: FunctionFacts,
    accesses: Vec<MemoryAccess>,
    pub(super) pointer_arguments: Vec<PointerArgument>,
    pointer_lets: FxHashMap<(FunctionId, LocalId), Origin>,
    /// The severity of each call that needs uniform control flow.
    severities: FxHashMap<(FunctionId, ExprId), Severity>,
}

impl Facts {
    /// Makes room for what a small shader of this size is likely to need.
    pub fn reserve(&mut self, functions: usize, exprs: usize) {
        let likely = (exprs / 16).min(256);
        self.functions.reserve(functions);
        self.accesses.reserve(likely);
        self.footprints.reserve(functions, likely);
    }

    /// Ends the notes on one function. Functions must come in order of id.
    pub fn end_function(&mut self) {
        self.footprints.end_function();
        let previous = self.functions.last().cloned().unwrap_or_default();
        self.functions.push(FunctionFacts {
            accesses: previous.accesses.end..self.accesses.len() as u32,
            pointer_arguments: previous.pointer_arguments.end..self.pointer_arguments.len() as u32,
            ..std::mem::take(&mut self.current)
        });
    }

    pub fn record_pointer_argument(&mut self, argument: PointerArgument) {
        self.pointer_arguments.push(argument);
    }

    #[inline]
    pub fn record_access(&mut self, root: RootIdentifier, access: Access, span: Span) {
        self.accesses.push(MemoryAccess { root, access, span });
    }

    pub fn record_pointer_let(
        &mut self,
        function: FunctionId,
        local: LocalId,
        exprs: &Exprs,
        value: ExprId,
    ) {
        self.pointer_lets.insert((function, local), self.origin(function, exprs, value));
    }

    pub fn record_collective(
        &mut self,
        function: FunctionId,
        builtin: Builtin,
        call: ExprId,
        severity: Severity,
    ) {
        self.current.collectives |= builtin.traits();
        self.severities.insert((function, call), severity);
    }

    /// Follows a reference or pointer in `function` back to where it starts.
    #[inline]
    pub fn origin(&self, function: FunctionId, exprs: &Exprs, mut view: ExprId) -> Origin {
        let mut is_whole = true;
        loop {
            view = match exprs[view].kind {
                ExprKind::Global(id) => {
                    return Origin { root: RootIdentifier::Global(id), is_whole };
                }
                ExprKind::Local(id) => {
                    let is_pointer = exprs.ty(view).is_pointer();
                    return match is_pointer
                        .then(|| self.pointer_lets.get(&(function, id)))
                        .flatten()
                    {
                        Some(origin) => Origin { is_whole: is_whole && origin.is_whole, ..*origin },
                        None => Origin { root: RootIdentifier::Local(id), is_whole },
                    };
                }
                ExprKind::AddressOf(inner) | ExprKind::Deref(inner) => inner,
                ExprKind::Swizzle { base, .. } => {
                    is_whole &= exprs.ty(base) == exprs.ty(view);
                    base
                }
                ExprKind::Member { base, .. } | ExprKind::Index { base, .. } => {
                    is_whole = false;
                    base
                }
                ExprKind::Builtin { args, .. } => {
                    is_whole = false;
                    exprs[args][0]
                }
                _ => unreachable!("nothing else is a reference or a pointer"),
            };
        }
    }

    pub(super) fn of(&self, function: FunctionId) -> &FunctionFacts {
        &self.functions[index_of(function)]
    }

    pub(super) fn accesses(&self, function: FunctionId) -> &[MemoryAccess] {
        slice(&self.accesses, &self.of(function).accesses)
    }

    pub(super) fn pointer_arguments(&self, function: FunctionId) -> &[PointerArgument] {
        slice(&self.pointer_arguments, &self.of(function).pointer_arguments)
    }

    /// How serious it is for this builtin call to be in non-uniform control flow, if at all.
    pub(super) fn severity(&self, function: FunctionId, call: ExprId) -> Option<Severity> {
        self.severities.get(&(function, call)).copied()
    }
}

fn slice<'a, T>(items: &'a [T], range: &Range<u32>) -> &'a [T] {
    &items[range.start as usize..range.end as usize]
}
