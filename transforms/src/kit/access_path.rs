//! Which memory a reference or pointer means: a variable, and steps into it.

use smallvec::SmallVec;

use super::{Editor, Operand};
use crate::sem::{
    BinaryOp, Builtin, ExprId, ExprKind, Exprs, GlobalId, LocalId, Module, Scalar, TypeId,
};

/// Where an [`AccessPath`] starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    /// A module-scope variable.
    Global(GlobalId),
    /// A local `var`, or a pointer in a parameter or `let`.
    Local(LocalId),
}

impl Root {
    /// The root of a reference or pointer.
    pub fn of(exprs: &Exprs, mut id: ExprId) -> Option<Root> {
        loop {
            id = match exprs[id].kind {
                ExprKind::Global(global) => return Some(Root::Global(global)),
                ExprKind::Local(local) => return Some(Root::Local(local)),
                _ => step_back(exprs, id)?.0,
            };
        }
    }
}

impl Operand for Root {
    fn build(self, editor: &mut Editor) -> ExprId {
        match self {
            Root::Global(global) => global.build(editor),
            Root::Local(local) => local.build(editor),
        }
    }
}

/// One step of an [`AccessPath`].
#[derive(Clone, Copy, Debug)]
pub struct PathStep {
    /// What it picks.
    pub kind: StepKind,
    /// The store type that it picks from.
    pub from: TypeId,
    /// The store type that it gives.
    pub to: TypeId,
}

/// What a [`PathStep`] picks.
#[derive(Clone, Copy, Debug)]
pub enum StepKind {
    /// A struct's member or a vector's component.
    Member(u32),
    /// An element, column or component.
    Index(ExprId),
    /// Part of a `buffer`.
    View {
        /// Where it starts, in bytes.
        offset: ExprId,
        /// The size that `bufferArrayView` gives it.
        size: Option<ExprId>,
    },
}

/// A reference or pointer taken apart. It looks through `&` and `*`, but not through a `let`:
/// [`InlinePointerLets`](crate::InlinePointerLets) removes those.
#[derive(Clone, Debug)]
pub struct AccessPath {
    /// Where it starts.
    pub root: Root,
    /// The steps, from the root outwards.
    pub steps: SmallVec<[PathStep; 4]>,
}

/// The distance of an access from its root: `constant`, plus each index times its stride.
#[derive(Clone, Debug, Default)]
pub struct ByteOffset {
    /// The part that is known now.
    pub constant: u32,
    /// Each dynamic index with its stride, in the order that they run.
    pub terms: SmallVec<[(ExprId, u32); 2]>,
}

impl AccessPath {
    /// The path of a reference or pointer. A swizzle has none.
    pub fn of(exprs: &Exprs, id: ExprId) -> Option<AccessPath> {
        let mut steps = SmallVec::new();
        let root = walk_to_root(exprs, id, |step| steps.push(step))?;
        steps.reverse();
        Some(AccessPath { root, steps })
    }
}

/// The index with which a reference or pointer picks its resource from a binding array, if it does.
pub fn binding_index(module: &Module, exprs: &Exprs, id: ExprId) -> Option<ExprId> {
    if !module.may_be_native {
        return None;
    }
    let mut found = None;
    walk_to_root(exprs, id, |step| match step.kind {
        StepKind::Index(index) if module.types.is_binding_array(step.from) => found = Some(index),
        _ => {}
    });
    found
}

impl ByteOffset {
    /// Where a reference or pointer is, in bytes from its root. A swizzle is in no one place.
    pub fn of(module: &Module, exprs: &Exprs, id: ExprId) -> Option<ByteOffset> {
        let mut offset = ByteOffset::default();
        walk_to_root(exprs, id, |step| offset.advance(module, exprs, step))?;
        offset.terms.reverse();
        Some(offset)
    }

    #[inline]
    fn advance(&mut self, module: &Module, exprs: &Exprs, step: PathStep) {
        let stride = || module.types.stride_of(step.to);
        let (index, stride) = match step.kind {
            // That picks the buffer, and no place in it.
            StepKind::Index(_)
                if module.may_be_native && module.types.is_binding_array(step.from) =>
            {
                return;
            }
            StepKind::Index(index) => (index, stride()),
            StepKind::View { offset, .. } => (offset, 1),
            StepKind::Member(index) => {
                let bytes = match module.types.as_struct(step.from) {
                    Some(definition) => definition.members[index as usize].offset,
                    None => index * stride(),
                };
                self.constant = self.constant.wrapping_add(bytes);
                return;
            }
        };
        match exprs.constant(index).and_then(|value| module.constants.integer(value)) {
            Some(index) => {
                self.constant = self.constant.wrapping_add((index as u32).wrapping_mul(stride));
            }
            None => self.terms.push((index, stride)),
        }
    }
}

/// Calls `visit` with each step of a path, from the outermost inwards, and gives its root.
#[inline]
fn walk_to_root(exprs: &Exprs, mut id: ExprId, mut visit: impl FnMut(PathStep)) -> Option<Root> {
    loop {
        match exprs[id].kind {
            ExprKind::Global(global) => return Some(Root::Global(global)),
            ExprKind::Local(local) => return Some(Root::Local(local)),
            ExprKind::Swizzle { .. } => return None,
            _ => {}
        }
        let (base, kind) = step_back(exprs, id)?;
        if let Some(kind) = kind {
            visit(PathStep { kind, from: exprs.ty(base).store(), to: exprs.ty(id).store() });
        }
        id = base;
    }
}

/// What a reference or pointer is made from, and the step between the two if there is one.
#[inline]
fn step_back(exprs: &Exprs, id: ExprId) -> Option<(ExprId, Option<StepKind>)> {
    match exprs[id].kind {
        ExprKind::AddressOf(base) | ExprKind::Deref(base) | ExprKind::Swizzle { base, .. } => {
            Some((base, None))
        }
        ExprKind::Member { base, index } => Some((base, Some(StepKind::Member(index)))),
        ExprKind::Index { base, index } => Some((base, Some(StepKind::Index(index)))),
        ExprKind::Builtin { builtin: Builtin::BufferView | Builtin::BufferArrayView, args } => {
            let args = &exprs[args];
            Some((args[0], Some(StepKind::View { offset: args[1], size: args.get(2).copied() })))
        }
        _ => None,
    }
}

impl Editor<'_> {
    /// An offset as a `u32` that counts `unit`s of bytes. It takes over the index expressions.
    /// `unit` must divide the value of each term.
    pub fn offset_in_units(&mut self, offset: &ByteOffset, unit: u32) -> ExprId {
        let mut sum = None;
        for &(index, stride) in &offset.terms {
            let common = 1 << stride.trailing_zeros().min(unit.trailing_zeros());
            let mut term = self.convert(index, Scalar::U32);
            if stride > common {
                term = self.binary(term, BinaryOp::Multiply, stride / common);
            }
            if unit > common {
                term = self.binary(term, BinaryOp::ShiftRight, (unit / common).ilog2());
            }
            sum = Some(sum.map_or(term, |sum| self.binary(sum, BinaryOp::Add, term)));
        }
        match (sum, offset.constant / unit) {
            (Some(sum), 0) => sum,
            (Some(sum), constant) => self.binary(sum, BinaryOp::Add, constant),
            (None, constant) => self.expr(constant),
        }
    }
}
