//! Statements, and the blocks that order them.

use std::iter::{from_fn, successors};
use std::ops::Index;

use la_arena::{Arena, Idx, RawIdx};

use super::{BinaryOp, ConstId, ExprId, Exprs, LocalId, Span, Uses, index_of};

/// Identifies a [`Stmt`] within its function.
pub type StmtId = Idx<Stmt>;

/// Identifies a list of statements, which is also a scope, within its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlockId(u32);

/// A statement. The resolver keeps those that cannot be reached, as after a `return`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stmt {
    /// `let local = value;`, where the value may be a pointer, texture or sampler.
    Let {
        /// What it declares.
        local: LocalId,
        /// The value.
        value: ExprId,
    },
    /// `var local = initializer;`. Each time it runs, it sets the variable anew.
    Var {
        /// What it declares.
        local: LocalId,
        /// The first value; zero if there is none.
        initializer: Option<ExprId>,
    },
    /// `target = value;`
    Assign {
        /// A reference, which runs before `value`.
        target: ExprId,
        /// What to store.
        value: ExprId,
    },
    /// A compound assignment, increment or decrement: runs `current` and `value`, and stores the
    /// result of `op` through the reference that `current` loaded, without evaluating it again.
    Update {
        /// A [`Load`](super::ExprKind::Load) of the target; `unwrap_load` gives the target.
        current: ExprId,
        /// The operator.
        op: BinaryOp,
        /// The right operand.
        value: ExprId,
    },
    /// Runs an expression and drops its result: a call statement or `_ = e;`.
    Evaluate(ExprId),
    /// `if`. An `else if` is an `If` alone in `reject`.
    If {
        /// A `bool`.
        condition: ExprId,
        /// Runs when it is true.
        accept: BlockId,
        /// Runs when it is false; it may be empty.
        reject: BlockId,
    },
    /// `switch`. Exactly one case has [`Selector::Default`], and none falls through.
    Switch {
        /// An `i32` or `u32`.
        selector: ExprId,
        /// The cases.
        cases: CaseList,
    },
    /// `loop`, `for` or `while`.
    Loop(Loop),
    /// A nested scope.
    Block(BlockId),
    /// Leaves the nearest loop or `switch`.
    Break,
    /// Goes to the nearest loop's `continuing`.
    Continue,
    /// Leaves the function.
    Return(Option<ExprId>),
    /// Makes the invocation a helper. It goes on running.
    Discard,
}

/// The one form of all of WGSL's loops. Each part sees the declarations of those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loop {
    /// Runs once.
    pub initializer: BlockId,
    /// Runs before each iteration, and ends the loop when it is false.
    pub condition: Option<ExprId>,
    /// The iteration.
    pub body: BlockId,
    /// Runs after the body, and after a `continue`.
    pub continuing: BlockId,
    /// Runs after `continuing`, and ends the loop when it is true.
    pub break_if: Option<ExprId>,
}

/// A value that a [`Case`] matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selector {
    /// A constant of the selector's type.
    Value(ConstId),
    /// Whatever no case names.
    Default,
}

/// One clause of a `switch`. [`Stmts::selectors`] gives the values that it matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Case {
    selectors: (u32, u32),
    /// What it runs.
    pub body: BlockId,
}

/// The cases of a `switch`, pooled in a [`Stmts`]. Index that with it for a slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CaseList(u32, u32);

/// An optional [`StmtId`] in four bytes.
#[derive(Clone, Copy, Debug)]
struct Link(u32);

impl Link {
    const NONE: Link = Link(u32::MAX);

    #[inline]
    fn to(id: StmtId) -> Link {
        Link(id.into_raw().into_u32())
    }

    #[inline]
    fn get(self) -> Option<StmtId> {
        (self.0 != u32::MAX).then(|| StmtId::from_raw(RawIdx::from_u32(self.0)))
    }
}

#[derive(Clone, Copy, Debug)]
struct Position {
    block: BlockId,
    previous: Link,
    next: Link,
    span: Span,
}

#[derive(Clone, Copy, Debug)]
struct Block {
    first: Link,
    last: Link,
    span: Span,
}

/// The statements of a function. Index it with a [`StmtId`].
///
/// A block is a linked list, so adding or removing a statement takes constant time and disturbs
/// no id.
#[derive(Clone, Debug, Default)]
pub struct Stmts {
    nodes: Arena<Stmt>,
    positions: Vec<Position>,
    blocks: Vec<Block>,
    cases: Vec<Case>,
    selectors: Vec<Selector>,
    uses: Uses,
    /// Whether a statement has been replaced, removed or moved.
    pub(super) has_lost_any: bool,
}

impl Stmts {
    pub(crate) fn with_capacity(statements: usize, blocks: usize) -> Stmts {
        Stmts {
            nodes: Arena::with_capacity(statements),
            positions: Vec::with_capacity(statements),
            blocks: Vec::with_capacity(blocks),
            ..Stmts::default()
        }
    }

    /// Adds an empty block.
    #[inline]
    pub fn add_block(&mut self) -> BlockId {
        self.blocks.push(Block { first: Link::NONE, last: Link::NONE, span: Span::NONE });
        BlockId(self.blocks.len() as u32 - 1)
    }

    /// Pools the cases of a `switch`: for each, what it matches and what it runs.
    pub fn add_cases<'a>(
        &mut self,
        cases: impl IntoIterator<Item = (&'a [Selector], BlockId)>,
    ) -> CaseList {
        let first = self.cases.len() as u32;
        for (selectors, body) in cases {
            let start = self.selectors.len() as u32;
            self.selectors.extend_from_slice(selectors);
            self.cases.push(Case { selectors: (start, self.selectors.len() as u32), body });
        }
        CaseList(first, self.cases.len() as u32)
    }

    /// The values that a case matches.
    pub fn selectors(&self, case: Case) -> &[Selector] {
        &self.selectors[case.selectors.0 as usize..case.selectors.1 as usize]
    }

    /// Adds a statement at the end of `block`.
    #[inline]
    pub fn push(&mut self, block: BlockId, stmt: Stmt, span: Span) -> StmtId {
        self.insert(block, None, stmt, span)
    }

    /// Adds a statement to `block`: before `next`, which must be in it, or else at the end.
    #[inline]
    pub fn insert(
        &mut self,
        block: BlockId,
        next: Option<StmtId>,
        stmt: Stmt,
        span: Span,
    ) -> StmtId {
        self.uses |= Uses::of_stmt(stmt);
        self.positions.push(Position { block, previous: Link::NONE, next: Link::NONE, span });
        let id = self.nodes.alloc(stmt);
        self.link(id, block, next);
        id
    }

    /// Overwrites the statement at `id`.
    pub fn replace(&mut self, id: StmtId, stmt: Stmt) {
        self.uses |= Uses::of_stmt(stmt);
        self.has_lost_any = true;
        self.nodes[id] = stmt;
    }

    /// Takes a statement out of its block. It must be in one.
    pub fn remove(&mut self, id: StmtId) {
        self.has_lost_any = true;
        let Position { block, previous, next, .. } = self.positions[index_of(id)];
        *self.link_after(block, previous) = next;
        *self.link_before(block, next) = previous;
    }

    /// Moves a statement into `block`: before `next`, or else to the end.
    pub fn relocate(&mut self, id: StmtId, block: BlockId, next: Option<StmtId>) {
        self.remove(id);
        self.link(id, block, next);
    }

    /// The statements of a block, in order.
    #[inline]
    pub fn iter(&self, block: BlockId) -> impl Iterator<Item = StmtId> + '_ {
        successors(self.first(block), |&id| self.next(id))
    }

    /// Every statement, those that have been removed too. As with
    /// [`Exprs::iter`](super::Exprs::iter), it suits asking whether a function might hold something.
    #[inline]
    pub fn all(&self) -> impl Iterator<Item = (StmtId, &Stmt)> {
        self.nodes.iter()
    }

    /// The first statement of a block.
    #[inline]
    pub fn first(&self, block: BlockId) -> Option<StmtId> {
        self.blocks[block.0 as usize].first.get()
    }

    /// The last statement of a block.
    #[inline]
    pub fn last(&self, block: BlockId) -> Option<StmtId> {
        self.blocks[block.0 as usize].last.get()
    }

    /// The statement of a block that has exactly one.
    pub fn only(&self, block: BlockId) -> Option<StmtId> {
        self.first(block).filter(|&first| self.next(first).is_none())
    }

    /// Whether a block has no statement.
    #[inline]
    pub fn is_empty(&self, block: BlockId) -> bool {
        self.first(block).is_none()
    }

    /// The statement after `id` in its block.
    #[inline]
    pub fn next(&self, id: StmtId) -> Option<StmtId> {
        self.positions[index_of(id)].next.get()
    }

    /// The statement before `id` in its block.
    pub fn previous(&self, id: StmtId) -> Option<StmtId> {
        self.positions[index_of(id)].previous.get()
    }

    /// The block that holds a statement.
    pub fn block_of(&self, id: StmtId) -> BlockId {
        self.positions[index_of(id)].block
    }

    /// Where a statement is in the source.
    #[inline]
    pub fn span(&self, id: StmtId) -> Span {
        self.positions[index_of(id)].span
    }

    /// Where a block is in the source, with its braces. One that the source does not spell out,
    /// such as a missing `else`, has [`Span::NONE`].
    pub fn block_span(&self, block: BlockId) -> Span {
        self.blocks[block.0 as usize].span
    }

    #[inline]
    pub(crate) fn set_block_span(&mut self, block: BlockId, span: Span) {
        self.blocks[block.0 as usize].span = span;
    }

    pub(crate) fn forget_spans(&mut self) {
        self.positions.iter_mut().for_each(|position| position.span = Span::NONE);
        self.blocks.iter_mut().for_each(|block| block.span = Span::NONE);
    }

    /// Calls `visit` with each block directly inside a statement, in source order.
    #[inline]
    pub fn for_each_block(&self, id: StmtId, mut visit: impl FnMut(BlockId)) {
        let mut position = 0;
        while let Some(block) = self.block_in(id, position) {
            visit(block);
            position += 1;
        }
    }

    /// The block at `position` among those directly inside a statement.
    #[inline]
    fn block_in(&self, id: StmtId, position: usize) -> Option<BlockId> {
        match self.nodes[id] {
            Stmt::If { accept, reject, .. } => [accept, reject].get(position).copied(),
            Stmt::Switch { cases, .. } => Some(self[cases].get(position)?.body),
            Stmt::Loop(parts) => {
                [parts.initializer, parts.body, parts.continuing].get(position).copied()
            }
            Stmt::Block(block) => (position == 0).then_some(block),
            Stmt::Let { .. }
            | Stmt::Var { .. }
            | Stmt::Assign { .. }
            | Stmt::Update { .. }
            | Stmt::Evaluate(_)
            | Stmt::Break
            | Stmt::Continue
            | Stmt::Return(_)
            | Stmt::Discard => None,
        }
    }

    /// Calls `visit` with each statement in `block` at any depth, outer ones first.
    pub fn walk(&self, block: BlockId, visit: &mut impl FnMut(StmtId, &Stmt)) {
        self.walk_block(block, visit);
    }

    fn walk_block(&self, block: BlockId, visit: &mut dyn FnMut(StmtId, &Stmt)) {
        for id in self.iter(block) {
            visit(id, &self.nodes[id]);
            self.for_each_block(id, |inner| self.walk_block(inner, visit));
        }
    }

    /// Calls `visit` with the expressions of each statement that [`walk`](Self::walk) visits.
    pub(super) fn walk_roots(&self, block: BlockId, visit: &mut impl FnMut(ExprId)) {
        for id in self.iter(block) {
            match self.nodes[id] {
                // Most statements are of these kinds, and so take only one test.
                Stmt::Let { value, .. } => visit(value),
                Stmt::Assign { target, value } => {
                    visit(target);
                    visit(value);
                }
                ref stmt => {
                    stmt.exprs().for_each(&mut *visit);
                    self.for_each_block(id, |inner| self.walk_roots(inner, visit));
                }
            }
        }
    }

    /// One more than the highest [`index_of`] an id, to size side tables with.
    pub fn bound(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn uses(&self) -> Uses {
        self.uses
    }

    #[inline]
    fn link(&mut self, id: StmtId, block: BlockId, next: Option<StmtId>) {
        let next = next.map_or(Link::NONE, Link::to);
        let previous = std::mem::replace(self.link_before(block, next), Link::to(id));
        *self.link_after(block, previous) = Link::to(id);
        let position = &mut self.positions[index_of(id)];
        *position = Position { block, previous, next, span: position.span };
    }

    /// The link that leads on from `statement`, or from the start of `block`.
    #[inline]
    fn link_after(&mut self, block: BlockId, statement: Link) -> &mut Link {
        match statement.get() {
            Some(id) => &mut self.positions[index_of(id)].next,
            None => &mut self.blocks[block.0 as usize].first,
        }
    }

    /// The link that leads back from `statement`, or from the end of `block`.
    #[inline]
    fn link_before(&mut self, block: BlockId, statement: Link) -> &mut Link {
        match statement.get() {
            Some(id) => &mut self.positions[index_of(id)].previous,
            None => &mut self.blocks[block.0 as usize].last,
        }
    }
}

impl Stmt {
    /// The expressions that the statement itself holds, in the order that they run.
    #[inline]
    pub fn exprs(&self) -> impl Iterator<Item = ExprId> + use<> {
        let (mut first, mut second) = match *self {
            Stmt::Let { value: only, .. }
            | Stmt::Evaluate(only)
            | Stmt::If { condition: only, .. }
            | Stmt::Switch { selector: only, .. } => (Some(only), None),
            Stmt::Var { initializer: value, .. } | Stmt::Return(value) => (value, None),
            Stmt::Assign { target: first, value } | Stmt::Update { current: first, value, .. } => {
                (Some(first), Some(value))
            }
            Stmt::Loop(parts) => (parts.condition, parts.break_if),
            Stmt::Block(_) | Stmt::Break | Stmt::Continue | Stmt::Discard => (None, None),
        };
        from_fn(move || first.take().or_else(|| second.take()))
    }

    /// The reference that an assignment or an update stores through.
    #[inline]
    pub fn target(&self, exprs: &Exprs) -> Option<ExprId> {
        match *self {
            Stmt::Assign { target, .. } => Some(target),
            Stmt::Update { current, .. } => Some(exprs.unwrap_load(current)),
            _ => None,
        }
    }

    /// Whether the expressions that the statement itself holds may contain any of `uses`.
    #[inline]
    pub fn may_use(&self, exprs: &Exprs, uses: Uses) -> bool {
        self.exprs().any(|root| exprs.uses_of(root).intersects(uses))
    }
}

impl Index<StmtId> for Stmts {
    type Output = Stmt;

    #[inline]
    fn index(&self, id: StmtId) -> &Stmt {
        &self.nodes[id]
    }
}

impl Index<CaseList> for Stmts {
    type Output = [Case];

    #[inline]
    fn index(&self, list: CaseList) -> &[Case] {
        &self.cases[list.0 as usize..list.1 as usize]
    }
}
