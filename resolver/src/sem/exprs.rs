//! The arena of expressions, and walks over the trees in it.

use std::ops::Index;

use la_arena::{Arena, RawIdx};

use super::{
    Builtin, BuiltinTraits, ConstId, Expr, ExprId, ExprKind, Span, TypeId, Uses, index_of,
};

/// A list of expressions, pooled in an [`Exprs`]. Index that with it for a slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExprList(u32);

/// What a walk calls. It is `dyn`, since a copy of the walk for each caller is slow to build.
pub(super) type ExprVisitor<'a> = &'a mut dyn FnMut(ExprId, &Expr);

/// The expressions of a function, or those at module scope. Index it with an [`ExprId`].
#[derive(Clone, Debug, Default)]
pub struct Exprs {
    nodes: Arena<Expr>,
    side_data: Vec<SideData>,
    /// Each list is its length, stored as if it were an id, and then its items.
    lists: Vec<ExprId>,
    uses: Uses,
    /// The uses that replaced nodes have gained. A node does not know its parent, so the uses
    /// noted for the nodes above a replacement lack these.
    unnoted_uses: Uses,
    /// What the parents of replaced nodes may have become, which no operand shows.
    implied_uses: Uses,
    builtins: [u64; Builtin::ALL.len().div_ceil(64)],
    builtin_traits: BuiltinTraits,
    /// How many nodes the resolver left. A replacement makes it zero.
    resolved_nodes: u32,
    was_shallow: bool,
}

/// What is kept beside a node.
#[derive(Clone, Copy, Debug)]
struct SideData {
    span: Span,
    /// What the node and its operands held when it was made.
    uses: Uses,
}

impl Exprs {
    /// The most levels in a tree that [is shallow](Self::are_shallow).
    #[doc(hidden)]
    pub const SHALLOW_LEVELS: usize = 40;

    pub(crate) fn with_capacity(nodes: usize, list_items: usize) -> Exprs {
        Exprs {
            nodes: Arena::with_capacity(nodes),
            side_data: Vec::with_capacity(nodes),
            lists: Vec::with_capacity(list_items),
            ..Exprs::default()
        }
    }

    /// Adds an expression, which the caller must give exactly one parent.
    #[inline(always)]
    pub fn add(&mut self, kind: ExprKind, ty: TypeId, span: Span) -> ExprId {
        let expr = Expr { kind, ty };
        let uses = self.record(expr);
        self.side_data.push(SideData { span, uses });
        self.nodes.alloc(expr)
    }

    /// Overwrites the expression at `id`, so that its parent gets the new one.
    pub fn replace(&mut self, id: ExprId, expr: Expr) {
        let of_parent = Uses::of_parent(self.nodes[id], expr);
        let uses = self.record(expr);
        let old_uses = std::mem::replace(&mut self.side_data[index_of(id)].uses, uses);
        self.uses |= of_parent;
        self.unnoted_uses |= uses - old_uses;
        self.implied_uses |= of_parent;
        self.resolved_nodes = 0;
        self.nodes[id] = expr;
    }

    /// Pools a list of expressions.
    #[inline]
    pub fn add_list(&mut self, items: &[ExprId]) -> ExprList {
        let list = ExprList(self.lists.len() as u32);
        self.lists.push(ExprId::from_raw(RawIdx::from_u32(items.len() as u32)));
        self.lists.extend_from_slice(items);
        list
    }

    /// The type of an expression.
    #[inline]
    pub fn ty(&self, id: ExprId) -> TypeId {
        self.nodes[id].ty
    }

    /// Where an expression is in the source.
    #[inline]
    pub fn span(&self, id: ExprId) -> Span {
        self.side_data[index_of(id)].span
    }

    /// The value of an expression, if it is a constant.
    #[inline]
    pub fn constant(&self, id: ExprId) -> Option<ConstId> {
        match self.nodes[id].kind {
            ExprKind::Const { value, .. } => Some(value),
            _ => None,
        }
    }

    /// The reference inside a [`Load`](ExprKind::Load), or the expression itself when it is not
    /// one.
    ///
    /// This is how a transform asks which variable an argument is: `textureLoad(t, ...)` passes
    /// `Load(Global(t))`. Its twin on types is [`TypeId::unwrap_ref`].
    #[inline]
    pub fn unwrap_load(&self, id: ExprId) -> ExprId {
        match self.nodes[id].kind {
            ExprKind::Load(reference) => reference,
            _ => id,
        }
    }

    /// Calls `visit` with each operand of `id`, in the order that they run.
    #[inline]
    pub fn for_each_operand(&self, id: ExprId, mut visit: impl FnMut(ExprId)) {
        use ExprKind::*;
        match self.nodes[id].kind {
            Const { .. } | Override(_) | Global(_) | Local(_) => {}
            Load(only) | AddressOf(only) | Deref(only) | Convert(only) => visit(only),
            Member { base: only, .. }
            | Swizzle { base: only, .. }
            | Unary { operand: only, .. } => {
                visit(only);
            }
            Index { base: left, index: right } | Binary { left, right, .. } => {
                visit(left);
                visit(right);
            }
            Construct(args) | Call { args, .. } | Builtin { args, .. } => {
                self[args].iter().copied().for_each(visit);
            }
        }
    }

    /// Calls `visit` with each expression in the tree at `root`, in the order that they run:
    /// operands before what uses them.
    pub fn walk(&self, root: ExprId, visit: &mut impl FnMut(ExprId, &Expr)) {
        self.walk_tree(root, visit);
    }

    pub(super) fn walk_tree(&self, root: ExprId, visit: ExprVisitor) {
        self.for_each_operand(root, |operand| self.walk_tree(operand, visit));
        visit(root, &self.nodes[root]);
    }

    /// What the tree at `root` may contain.
    #[inline]
    pub fn uses_of(&self, root: ExprId) -> Uses {
        self.noted_uses(root) | self.unnoted_uses | self.implied_uses
    }

    /// As [`walk`](Self::walk), but it passes over each tree that has none of `uses`.
    #[inline]
    pub fn walk_using(&self, root: ExprId, uses: Uses, visit: &mut impl FnMut(ExprId, &Expr)) {
        self.walk_tree_using(root, uses, visit);
    }

    #[inline]
    pub(super) fn walk_tree_using(&self, root: ExprId, uses: Uses, visit: ExprVisitor) {
        if self.uses_of(root).intersects(uses) {
            self.walk_operands_using(root, uses, visit);
        }
    }

    /// Out of line, so that passing over a tree takes no call.
    #[inline(never)]
    fn walk_operands_using(&self, id: ExprId, uses: Uses, visit: ExprVisitor) {
        self.for_each_operand(id, |operand| self.walk_tree_using(operand, uses, visit));
        visit(id, &self.nodes[id]);
    }

    /// Every node, those that the tree no longer reaches too. It is much quicker than a walk, so
    /// it suits asking whether a function might hold something.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (ExprId, &Expr)> {
        self.nodes.iter()
    }

    /// Drops the name of the `const` declaration from every constant.
    pub fn forget_constant_names(&mut self) {
        for expr in self.nodes.values_mut() {
            if let ExprKind::Const { name, .. } = &mut expr.kind {
                *name = None;
            }
        }
    }

    /// Replaces the type of every expression with what `map` gives for it.
    pub fn map_types(&mut self, mut map: impl FnMut(TypeId) -> TypeId) {
        for id in self.ids() {
            let Expr { kind, ty } = self.nodes[id];
            let mapped = map(ty);
            if mapped != ty {
                self.replace(id, Expr { kind, ty: mapped });
            }
        }
    }

    /// The id of every node so far, dead ones too. It does not borrow the arena.
    pub fn ids(&self) -> impl Iterator<Item = ExprId> + use<> {
        (0..self.nodes.len() as u32).map(|index| ExprId::from_raw(RawIdx::from_u32(index)))
    }

    /// One more than the highest [`index_of`] an id, to size side tables with.
    pub fn bound(&self) -> usize {
        self.nodes.len()
    }

    /// Whether no tree is deep. Only `true` is a promise, and any edit ends it.
    #[doc(hidden)]
    pub fn are_shallow(&self) -> bool {
        self.was_shallow && self.are_as_resolved()
    }

    pub(super) fn are_as_resolved(&self) -> bool {
        self.resolved_nodes as usize == self.nodes.len()
    }

    pub(crate) fn note_resolved(&mut self, is_shallow: bool) {
        (self.resolved_nodes, self.was_shallow) = (self.nodes.len() as u32, is_shallow);
    }

    /// Takes away the places of the nodes from the `first` on.
    pub(crate) fn forget_spans(&mut self, first: usize) {
        self.side_data[first..].iter_mut().for_each(|data| data.span = Span::NONE);
    }

    pub(super) fn uses(&self) -> Uses {
        self.uses
    }

    #[inline]
    pub(super) fn noted_uses(&self, id: ExprId) -> Uses {
        self.side_data[index_of(id)].uses
    }

    pub(super) fn builtin_traits(&self) -> BuiltinTraits {
        self.builtin_traits
    }

    pub(super) fn may_call(&self, builtin: Builtin) -> bool {
        self.builtins[builtin as usize / 64] >> (builtin as usize % 64) & 1 != 0
    }

    pub(super) fn unnoted_uses(&self) -> Uses {
        self.unnoted_uses
    }

    /// Passes what replaced nodes have gained to the nodes above them. `roots` must give the root
    /// of every tree that is still in use.
    pub(super) fn settle_uses(&mut self, roots: impl FnOnce(&mut dyn FnMut(ExprId))) {
        let mut side_data = std::mem::take(&mut self.side_data);
        roots(&mut |root| _ = self.gather_uses(root, &mut side_data));
        self.side_data = side_data;
        self.unnoted_uses = Uses::empty();
    }

    fn gather_uses(&self, id: ExprId, side_data: &mut [SideData]) -> Uses {
        let mut uses = side_data[index_of(id)].uses;
        self.for_each_operand(id, |operand| uses |= self.gather_uses(operand, side_data));
        side_data[index_of(id)].uses = uses;
        uses
    }

    /// Notes what `expr` uses. Callers that know the kind inline it, and most of it disappears.
    #[inline(always)]
    fn record(&mut self, expr: Expr) -> Uses {
        let uses = Uses::of_expr(self, expr);
        self.uses |= uses;
        if let ExprKind::Builtin { builtin, .. } = expr.kind {
            self.builtins[builtin as usize / 64] |= 1 << (builtin as usize % 64);
            self.builtin_traits |= builtin.traits();
        }
        uses
    }
}

impl Index<ExprId> for Exprs {
    type Output = Expr;

    #[inline]
    fn index(&self, id: ExprId) -> &Expr {
        &self.nodes[id]
    }
}

impl Index<ExprList> for Exprs {
    type Output = [ExprId];

    #[inline]
    fn index(&self, list: ExprList) -> &[ExprId] {
        let start = list.0 as usize;
        &self.lists[start + 1..][..index_of(self.lists[start])]
    }
}
