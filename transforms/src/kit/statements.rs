//! Building statements.

use super::editor::Cursor;
use super::{Editor, Operand};
use crate::sem::{
    BinaryOp, BlockId, ExprId, Local, LocalId, LocalKind, Loop, Span, Stmt, StmtId, TypeId,
};

/// Building statements, at the cursor.
impl Editor<'_> {
    /// Puts the cursor before a statement. New code takes that statement's place in the source.
    pub fn move_before(&mut self, stmt: StmtId) {
        let stmts = &self.function.stmts;
        let (block, span) = (stmts.block_of(stmt), stmts.span(stmt));
        self.cursor = Cursor { block, next: Some(stmt), span };
    }

    /// Puts the cursor after a statement.
    pub fn move_after(&mut self, stmt: StmtId) {
        self.move_before(stmt);
        self.cursor.next = self.function.stmts.next(stmt);
    }

    /// Puts the cursor before the statements of a block.
    pub fn move_to_start(&mut self, block: BlockId) {
        self.cursor = Cursor { block, next: self.function.stmts.first(block), span: Span::NONE };
    }

    /// Puts the cursor after the statements of a block.
    pub fn move_to_end(&mut self, block: BlockId) {
        self.cursor = Cursor { block, next: None, span: Span::NONE };
    }

    /// The place in the source that new code stands for.
    pub fn span(&self) -> Span {
        self.cursor.span
    }

    /// Adds any statement.
    pub fn emit(&mut self, stmt: Stmt) -> StmtId {
        let Cursor { block, next, span } = self.cursor;
        self.function.stmts.insert(block, next, stmt, span)
    }

    /// Removes a statement. The cursor must not be right before it.
    pub fn remove(&mut self, stmt: StmtId) {
        self.function.stmts.remove(stmt);
    }

    /// Adds a local, which a statement or parameter has yet to declare.
    pub fn add_local(&mut self, name: &str, kind: LocalKind, ty: TypeId) -> LocalId {
        self.function.locals.alloc(Local::new(self.module.names.intern(name), kind, ty))
    }

    /// `let name = value;`
    pub fn declare_let(&mut self, name: &str, value: impl Operand) -> LocalId {
        let value = self.value(value);
        let local = self.add_local(name, LocalKind::Let, self.ty(value));
        self.emit(Stmt::Let { local, value });
        local
    }

    /// `var name = value;`
    pub fn declare_var(&mut self, name: &str, value: impl Operand) -> LocalId {
        let value = self.value(value);
        let local = self.add_local(name, LocalKind::Var, self.ty(value));
        self.emit(Stmt::Var { local, initializer: Some(value) });
        local
    }

    /// `var name: ty;`
    pub fn declare_zeroed_var(&mut self, name: &str, ty: TypeId) -> LocalId {
        let local = self.add_local(name, LocalKind::Var, ty);
        self.emit(Stmt::Var { local, initializer: None });
        local
    }

    /// `target = value;`
    pub fn assign(&mut self, target: impl Operand, value: impl Operand) -> StmtId {
        let (target, value) = (self.expr(target), self.value(value));
        self.emit(Stmt::Assign { target, value })
    }

    /// `target op= value;`
    pub fn update(&mut self, target: impl Operand, op: BinaryOp, value: impl Operand) -> StmtId {
        let (current, value) = (self.value(target), self.value(value));
        self.emit(Stmt::Update { current, op, value })
    }

    /// Ends a function that has a result with `return` of zero, unless it ends with a `return`. A
    /// transform calls it when nothing reaches the end, but WGSL's analysis no longer sees that.
    pub(crate) fn end_with_return(&mut self) {
        let (body, result) = (self.function.body, self.function.result);
        let last = self.function.stmts.last(body).map(|last| self[last]);
        if result != TypeId::VOID && !matches!(last, Some(Stmt::Return(_))) {
            self.move_to_end(body);
            let zero = self.zero(result);
            self.emit(Stmt::Return(Some(zero)));
        }
    }

    /// Runs `build` with the cursor at the end of `block`, and puts the cursor back.
    pub fn in_block<R>(&mut self, block: BlockId, build: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.cursor;
        self.cursor = Cursor { block, next: None, ..outer };
        let result = build(self);
        self.cursor = outer;
        result
    }

    /// `if condition { ... }`, with what `build` emits inside.
    pub fn if_then<R>(&mut self, condition: impl Operand, build: impl FnOnce(&mut Self) -> R) -> R {
        let condition = self.value(condition);
        let accept = self.emit_empty_if(condition);
        self.in_block(accept, build)
    }

    /// Gives the block that runs if `condition` holds.
    fn emit_empty_if(&mut self, condition: ExprId) -> BlockId {
        let (accept, reject) = (self.function.stmts.add_block(), self.function.stmts.add_block());
        self.emit(Stmt::If { condition, accept, reject });
        accept
    }

    /// `for (var i = start; i < end; i += step) { ... }` over `u32`s. `build` gets `i`.
    pub fn for_range<R>(
        &mut self,
        start: impl Operand,
        end: u32,
        step: u32,
        build: impl FnOnce(&mut Self, LocalId) -> R,
    ) -> R {
        let [initializer, body, continuing] = [(); 3].map(|()| self.function.stmts.add_block());
        let counter = self.in_block(initializer, |editor| editor.declare_var("i", start));
        let condition = Some(self.binary(counter, BinaryOp::Less, end));
        self.in_block(continuing, |editor| editor.update(counter, BinaryOp::Add, step));
        self.emit(Stmt::Loop(Loop { initializer, condition, body, continuing, break_if: None }));
        self.in_block(body, |editor| build(editor, counter))
    }
}
