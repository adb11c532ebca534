//! Opening a function for editing, and finding and replacing what is in it.

use std::ops::Index;

use smallvec::SmallVec;

use super::Operands;
use crate::Result;
use crate::sem::{
    BlockId, Builtin, Expr, ExprId, ExprKind, ExprList, Function, FunctionId, Module, Span, Stmt,
    StmtId, Texture, TextureArgs, TypeId, Uses,
};

/// The arguments of a call, copied out so that the function can be edited meanwhile.
pub type Arguments = SmallVec<[ExprId; 8]>;

/// One function, open for editing. It is out of [`Module::functions`] until the edit ends.
///
/// Index it with an [`ExprId`] or a [`StmtId`]. New statements go in at a cursor, which starts at
/// the end of the body. A new expression must be given exactly one parent.
///
/// The builder methods work out types, and panic at the caller's line, with the types that they
/// got, on operands that WGSL would refuse.
pub struct Editor<'m> {
    /// The rest of the module.
    pub module: &'m mut Module,
    /// The function.
    pub function: Function,
    pub(super) cursor: Cursor,
}

/// A call of a texture function.
#[derive(Clone, Copy, Debug)]
pub struct TextureCall {
    /// The function.
    pub builtin: Builtin,
    /// The type of the texture.
    pub texture: Texture,
    /// The arguments, by name.
    pub args: TextureArgs<ExprId>,
}

/// Where new statements go, and the place in the source that new code stands for.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub(super) block: BlockId,
    pub(super) next: Option<StmtId>,
    pub(super) span: Span,
}

impl Editor<'_> {
    /// Edits one function.
    #[track_caller]
    pub fn edit<R>(module: &mut Module, id: FunctionId, edit: impl FnOnce(&mut Editor) -> R) -> R {
        let mut editor = Editor::open(module, id);
        let result = edit(&mut editor);
        editor.close(id);
        result
    }

    #[track_caller]
    fn open(module: &mut Module, id: FunctionId) -> Editor<'_> {
        let function = module.functions.remove(id).expect("the function exists and is not open");
        let cursor = Cursor { block: function.body, next: None, span: Span::NONE };
        Editor { module, function, cursor }
    }

    fn close(self, id: FunctionId) {
        self.module.functions.restore(id, self.function);
    }

    /// Edits each function that `wanted` accepts, but not those that the edits add. Let `wanted`
    /// ask [`Function::uses`] or [`Function::may_call`], so that other functions cost nothing.
    pub fn edit_each(
        module: &mut Module,
        mut wanted: impl FnMut(&Module, &Function) -> bool,
        mut edit: impl FnMut(&mut Editor) -> Result,
    ) -> Result {
        // Every pass then shares one copy of `Editor::edit`.
        let edit: &mut dyn FnMut(&mut Editor) -> Result = &mut edit;
        for id in module.functions.all_ids() {
            if module.functions.get(id).is_some_and(|function| wanted(module, function)) {
                Editor::edit(module, id, &mut *edit)?;
            }
        }
        Ok(())
    }

    /// The type of an expression.
    #[inline]
    pub fn ty(&self, id: ExprId) -> TypeId {
        self.function.exprs.ty(id)
    }

    /// The value of an integer constant.
    pub fn integer(&self, id: ExprId) -> Option<i64> {
        self.module.constants.integer(self.function.exprs.constant(id)?)
    }

    /// Whether an expression is a constant with every bit zero.
    pub(crate) fn is_zero(&self, id: ExprId) -> bool {
        self.function.exprs.constant(id).is_some_and(|value| self.module.constants.is_zero(value))
    }

    /// The items of a list.
    pub fn list(&self, list: ExprList) -> Arguments {
        Arguments::from_slice(&self.function.exprs[list])
    }

    /// The builtin function that an expression calls.
    #[inline]
    pub fn called_builtin(&self, id: ExprId) -> Option<Builtin> {
        match self[id].kind {
            ExprKind::Builtin { builtin, .. } => Some(builtin),
            _ => None,
        }
    }

    /// A call of a texture function, taken apart.
    pub fn texture_call(&self, id: ExprId) -> Option<TextureCall> {
        let ExprKind::Builtin { builtin, args } = self[id].kind else { return None };
        let args = &self.function.exprs[args];
        let texture = self.module.texture_of_call(&self.function.exprs, args)?;
        Some(TextureCall { builtin, texture, args: TextureArgs::new(builtin, texture, args) })
    }

    /// The operands of an expression, in the order that they run.
    pub fn operands(&self, id: ExprId) -> Arguments {
        let mut operands = Arguments::new();
        self.function.exprs.for_each_operand(id, |operand| operands.push(operand));
        operands
    }

    /// The expressions that `wanted` accepts, operands before what uses them.
    pub fn find(&self, mut wanted: impl FnMut(&Self, ExprId) -> bool) -> Vec<ExprId> {
        let mut found = Vec::new();
        self.function.walk_exprs(|id, _| {
            if wanted(self, id) {
                found.push(id);
            }
        });
        found
    }

    /// As [`find`](Self::find), for expressions that each hold one of `uses`. It is much quicker,
    /// since it passes over the rest.
    pub fn find_using(
        &self,
        uses: Uses,
        mut wanted: impl FnMut(&Self, ExprId) -> bool,
    ) -> Vec<ExprId> {
        let mut found = Vec::new();
        self.function.walk_exprs_using(uses, |id, _| {
            if wanted(self, id) {
                found.push(id);
            }
        });
        found
    }

    /// As [`find`](Self::find), but in no order, and with nodes that the body no longer reaches.
    /// It is quickest where edits have spread `Uses`, and suits a rewrite of nothing but the node.
    pub(crate) fn find_anywhere(
        &self,
        mut wanted: impl FnMut(&Self, ExprId) -> bool,
    ) -> Vec<ExprId> {
        self.function.exprs.ids().filter(|&id| wanted(self, id)).collect()
    }

    /// The calls of functions of the module.
    pub(crate) fn calls(&self) -> Vec<ExprId> {
        self.find_using(Uses::CALL, |editor, id| matches!(editor[id].kind, ExprKind::Call { .. }))
    }

    /// The statements that `wanted` accepts, outer ones first.
    pub fn find_stmts(&self, mut wanted: impl FnMut(&Self, Stmt) -> bool) -> Vec<StmtId> {
        let mut found = Vec::new();
        self.function.stmts.walk(self.function.body, &mut |id, &stmt| {
            if wanted(self, stmt) {
                found.push(id);
            }
        });
        found
    }

    /// The assignments and updates whose target `wanted` accepts.
    pub fn find_stores(&self, mut wanted: impl FnMut(&Self, ExprId) -> bool) -> Vec<StmtId> {
        self.find_stmts(|editor, stmt| {
            stmt.target(&editor.function.exprs).is_some_and(|target| wanted(editor, target))
        })
    }

    /// Gives the parent of `id` the expression `new` instead. `new` must have no other parent.
    pub fn replace(&mut self, id: ExprId, new: ExprId) {
        self.function.exprs.replace(id, self[new]);
    }

    /// Moves an expression to a new id, so that it can be part of what replaces it.
    pub fn take(&mut self, id: ExprId) -> ExprId {
        let Expr { kind, ty } = self[id];
        let span = self.function.exprs.span(id);
        self.function.exprs.add(kind, ty, span)
    }

    /// Replaces an expression with one that `build` makes around it.
    pub fn wrap(&mut self, id: ExprId, build: impl FnOnce(&mut Self, ExprId) -> ExprId) {
        let inner = self.take(id);
        let outer = build(self, inner);
        self.replace(id, outer);
    }

    /// A deep copy of an expression. It runs again, so [`share`](Self::share) the original first.
    pub fn copy(&mut self, id: ExprId) -> ExprId {
        let Expr { mut kind, ty } = self[id];
        match &mut kind {
            ExprKind::Load(only)
            | ExprKind::AddressOf(only)
            | ExprKind::Deref(only)
            | ExprKind::Convert(only)
            | ExprKind::Member { base: only, .. }
            | ExprKind::Swizzle { base: only, .. }
            | ExprKind::Unary { operand: only, .. } => *only = self.copy(*only),
            ExprKind::Index { base: left, index: right } | ExprKind::Binary { left, right, .. } => {
                *left = self.copy(*left);
                *right = self.copy(*right);
            }
            ExprKind::Construct(args)
            | ExprKind::Call { args, .. }
            | ExprKind::Builtin { args, .. } => *args = self.copy_list(*args),
            ExprKind::Const { .. }
            | ExprKind::Override(_)
            | ExprKind::Global(_)
            | ExprKind::Local(_) => {}
            other => unreachable!("{other:?} cannot be copied"),
        }
        let span = self.function.exprs.span(id);
        self.function.exprs.add(kind, ty, span)
    }

    fn copy_list(&mut self, list: ExprList) -> ExprList {
        let copies: Arguments = self.list(list).into_iter().map(|item| self.copy(item)).collect();
        self.function.exprs.add_list(&copies)
    }

    /// Replaces an expression with a call of `builtin`.
    #[track_caller]
    pub fn replace_with_builtin(&mut self, id: ExprId, builtin: Builtin, args: impl Operands) {
        let call = self.builtin(builtin, args);
        self.replace(id, call);
    }

    /// Replaces an expression with a call of `function`.
    #[track_caller]
    pub fn replace_with_call(&mut self, id: ExprId, function: FunctionId, args: impl Operands) {
        let call = self.call(function, args);
        self.replace(id, call);
    }
}

impl Index<ExprId> for Editor<'_> {
    type Output = Expr;

    #[inline]
    fn index(&self, id: ExprId) -> &Expr {
        &self.function.exprs[id]
    }
}

impl Index<StmtId> for Editor<'_> {
    type Output = Stmt;

    #[inline]
    fn index(&self, id: StmtId) -> &Stmt {
        &self.function.stmts[id]
    }
}
