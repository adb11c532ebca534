//! What the resolver notes about each function for the analyses, so that few need walk it again.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smalt_lang::Severity;

use crate::sem::*;

/// The variable or pointer parameter through which memory is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Root {
    Global(GlobalId),
    Local(LocalId),
}

/// Where a reference or pointer comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    pub root: Root,
    /// Whether it covers all of the root, and not a member or element.
    pub is_whole: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Call {
    pub callee: FunctionId,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(super) struct MemoryAccess {
    pub root: Root,
    pub access: Access,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(super) struct PointerArgument {
    /// Counts the calls of the whole module.
    pub call: usize,
    pub callee: FunctionId,
    pub position: usize,
    pub root: Root,
    pub span: Span,
}

/// Something that not every stage may do.
#[derive(Clone, Copy)]
pub(super) enum Restricted {
    Builtin(Builtin),
    Discard,
    Variable(GlobalId),
}

/// What one function does itself, apart from its callees.
#[derive(Clone, Default)]
pub(super) struct FunctionFacts {
    calls: Range<u32>,
    accesses: Range<u32>,
    pointer_arguments: Range<u32>,
    resources: Range<u32>,
    /// For each stage, the first thing that it does not allow.
    pub forbidden: [Option<(Restricted, Span)>; 3],
    /// The traits of the builtins that it calls which need uniform control flow.
    pub collectives: BuiltinTraits,
}

/// Each list holds the entries of one function after another.
#[derive(Default)]
pub(crate) struct Facts {
    functions: Vec<FunctionFacts>,
    current: FunctionFacts,
    calls: Vec<Call>,
    accesses: Vec<MemoryAccess>,
    pub(super) pointer_arguments: Vec<PointerArgument>,
    /// Uses of bound resources and of immediate data.
    resources: Vec<(GlobalId, Span)>,
    pointer_lets: FxHashMap<(FunctionId, LocalId), Origin>,
    /// The severity of each call that needs uniform control flow.
    severities: FxHashMap<(FunctionId, ExprId), Severity>,
}

impl Facts {
    /// Makes room for what a small shader of this size is likely to need.
    pub fn reserve(&mut self, functions: usize, exprs: usize) {
        let likely = (exprs / 16).min(256);
        self.functions.reserve(functions);
        self.calls.reserve(functions);
        self.accesses.reserve(likely);
        self.resources.reserve(likely);
    }

    /// Ends the notes on one function. Functions must come in order of id.
    pub fn end_function(&mut self) {
        let previous = self.functions.last().cloned().unwrap_or_default();
        self.functions.push(FunctionFacts {
            calls: previous.calls.end..self.calls.len() as u32,
            accesses: previous.accesses.end..self.accesses.len() as u32,
            pointer_arguments: previous.pointer_arguments.end..self.pointer_arguments.len() as u32,
            resources: previous.resources.end..self.resources.len() as u32,
            ..std::mem::take(&mut self.current)
        });
    }

    /// Gives a number for the call, to record its pointer arguments under.
    pub fn record_call(&mut self, callee: FunctionId, span: Span) -> usize {
        self.calls.push(Call { callee, span });
        self.calls.len() - 1
    }

    pub fn record_pointer_argument(
        &mut self,
        call: usize,
        position: usize,
        root: Root,
        span: Span,
    ) {
        let callee = self.calls[call].callee;
        self.pointer_arguments.push(PointerArgument { call, callee, position, root, span });
    }

    #[inline]
    pub fn record_access(&mut self, root: Root, access: Access, span: Span) {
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

    #[inline]
    pub fn record_global(&mut self, module: &Module, id: GlobalId, span: Span) {
        let global = &module.globals[id];
        let forbidden: &[Stage] = match global.space {
            AddressSpace::Private => return,
            AddressSpace::Workgroup => {
                return self.forbid(
                    &[Stage::Vertex, Stage::Fragment],
                    Restricted::Variable(id),
                    span,
                );
            }
            _ if global.access.can_write() => &[Stage::Vertex],
            AddressSpace::Handle
                if module.types.as_texture(global.ty).is_some_and(Texture::is_writable) =>
            {
                &[Stage::Vertex]
            }
            _ => &[],
        };
        self.forbid(forbidden, Restricted::Variable(id), span);
        self.resources.push((id, span));
    }

    pub fn record_discard(&mut self, span: Span) {
        self.forbid(&[Stage::Vertex, Stage::Compute], Restricted::Discard, span);
    }

    pub fn record_stage_limits(&mut self, builtin: Builtin, span: Span) {
        let forbidden: &[Stage] = if builtin.is(BuiltinTraits::DERIVATIVE) {
            &[Stage::Vertex, Stage::Compute]
        } else if builtin.is(BuiltinTraits::BARRIER) {
            &[Stage::Vertex, Stage::Fragment]
        } else if builtin.is(BuiltinTraits::SUBGROUP | BuiltinTraits::ATOMIC) {
            &[Stage::Vertex]
        } else {
            &[]
        };
        self.forbid(forbidden, Restricted::Builtin(builtin), span);
    }

    #[inline]
    fn forbid(&mut self, stages: &[Stage], what: Restricted, span: Span) {
        for &stage in stages {
            self.current.forbidden[stage as usize].get_or_insert((what, span));
        }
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
                ExprKind::Global(id) => return Origin { root: Root::Global(id), is_whole },
                ExprKind::Local(id) => {
                    let is_pointer = exprs.ty(view).is_pointer();
                    return match is_pointer
                        .then(|| self.pointer_lets.get(&(function, id)))
                        .flatten()
                    {
                        Some(origin) => Origin { is_whole: is_whole && origin.is_whole, ..*origin },
                        None => Origin { root: Root::Local(id), is_whole },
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

    pub(super) fn calls(&self, function: FunctionId) -> &[Call] {
        slice(&self.calls, &self.of(function).calls)
    }

    pub(super) fn accesses(&self, function: FunctionId) -> &[MemoryAccess] {
        slice(&self.accesses, &self.of(function).accesses)
    }

    pub(super) fn pointer_arguments(&self, function: FunctionId) -> &[PointerArgument] {
        slice(&self.pointer_arguments, &self.of(function).pointer_arguments)
    }

    pub(super) fn resources(&self, function: FunctionId) -> &[(GlobalId, Span)] {
        slice(&self.resources, &self.of(function).resources)
    }

    /// How serious it is for this builtin call to be in non-uniform control flow, if at all.
    pub(super) fn severity(&self, function: FunctionId, call: ExprId) -> Option<Severity> {
        self.severities.get(&(function, call)).copied()
    }
}

fn slice<'a, T>(items: &'a [T], range: &Range<u32>) -> &'a [T] {
    &items[range.start as usize..range.end as usize]
}
