//! Moving expressions into statements of their own, without changing the order of evaluation.

use smallvec::{SmallVec, smallvec};

use super::{Arguments, Editor, Effects};
use crate::sem::{
    AddressSpace, BinaryOp, BlockId, Builtin, ExprId, ExprKind, LocalKind, Loop, Stmt, StmtId,
    UnaryOp, Uses, index_of,
};

/// An expression that [`Editor::hoist`] has given a statement of its own.
#[derive(Clone, Copy, Debug)]
pub struct Hoisted {
    /// A [`Stmt::Let`] or [`Stmt::Evaluate`]. What goes before it runs just before the operands of
    /// the expression, and exactly as often.
    pub stmt: StmtId,
    /// The statement's whole expression.
    pub expr: ExprId,
}

impl Editor<'_> {
    /// Makes each value that `wanted` accepts the whole expression of a statement, by moving it
    /// into a `let` where it is not. Returns them in the order that they run.
    ///
    /// Whatever must run earlier moves too. `&&` and `||` become `if`, and a loop's condition goes
    /// into its body, when they hold such a value. `wanted` is not asked about references.
    pub fn hoist(&mut self, mut wanted: impl FnMut(&Editor, ExprId) -> bool) -> Vec<Hoisted> {
        self.hoist_in(None, &mut wanted)
    }

    /// As [`hoist`](Self::hoist), for values whose statements each hold one of `uses`. It is much
    /// quicker, since it passes over the rest.
    pub fn hoist_using(
        &mut self,
        uses: Uses,
        mut wanted: impl FnMut(&Editor, ExprId) -> bool,
    ) -> Vec<Hoisted> {
        if !self.function.uses().intersects(uses) {
            return Vec::new();
        }
        self.hoist_in(Some(uses), &mut wanted)
    }

    fn hoist_in(&mut self, uses: Option<Uses>, wanted: Wanted) -> Vec<Hoisted> {
        let (body, findings, found) = (self.function.body, Vec::new(), Vec::new());
        let mut hoister = Hoister { editor: self, uses, wanted, findings, found };
        hoister.block(body);
        hoister.found
    }

    /// Hoists every call of one of `builtins`.
    pub fn hoist_calls(&mut self, builtins: &[Builtin]) -> Vec<Hoisted> {
        if !builtins.iter().any(|&builtin| self.function.may_call(builtin)) {
            return Vec::new();
        }
        self.hoist_using(Uses::BUILTIN, |editor, id| {
            editor.called_builtin(id).is_some_and(|called| builtins.contains(&called))
        })
    }

    /// Whether [`share`](Self::share) would leave an expression as it is.
    pub fn is_free_to_copy(&self, id: ExprId) -> bool {
        match self[id].kind {
            ExprKind::Const { .. }
            | ExprKind::Override(_)
            | ExprKind::Global(_)
            | ExprKind::Local(_) => true,
            ExprKind::Load(from) => {
                self.ty(from).space() == Some(AddressSpace::Handle) && self.is_free_to_copy(from)
            }
            _ => {
                self.ty(id).view().is_some()
                    && self.operands(id).into_iter().all(|operand| self.is_free_to_copy(operand))
            }
        }
    }

    /// Makes an expression free to [`copy`](Self::copy), by running it at the cursor. A value
    /// moves into a `let` unless it is a name or a constant; of a reference or pointer, only the
    /// indices move.
    ///
    /// To keep the order, share the operands of a statement from the left.
    pub fn share(&mut self, id: ExprId) {
        match self[id].kind {
            ExprKind::Const { .. }
            | ExprKind::Override(_)
            | ExprKind::Global(_)
            | ExprKind::Local(_) => {}
            ExprKind::Load(from) if self.ty(from).space() == Some(AddressSpace::Handle) => {
                self.share(from)
            }
            _ if self.ty(id).view().is_some() => {
                self.operands(id).into_iter().for_each(|operand| self.share(operand));
            }
            _ => {
                self.move_to_let(id);
            }
        }
    }

    /// Turns `target op= value` into `target = target op value`, where the indices of the target
    /// run once. It leaves the cursor before the statement.
    pub fn expand_update(&mut self, stmt: StmtId) {
        self.move_before(stmt);
        if let Stmt::Update { current, op, value } = self[stmt] {
            let reference = self.function.exprs.unwrap_load(current);
            self.share(reference);
            let target = self.copy(reference);
            let current = self.load_target(reference);
            let value = self.binary(current, op, value);
            self.function.stmts.replace(stmt, Stmt::Assign { target, value });
        }
    }

    /// The target and the value of an assignment, or of an update once it has been expanded. It
    /// leaves the cursor before the statement.
    ///
    /// # Panics
    ///
    /// If the statement is neither.
    pub fn expand_store(&mut self, stmt: StmtId) -> (ExprId, ExprId) {
        self.expand_update(stmt);
        let Stmt::Assign { target, value } = self[stmt] else { panic!("it is not a store") };
        (target, value)
    }

    /// The value of an assignment's target. Only there can a swizzle be a reference.
    fn load_target(&mut self, reference: ExprId) -> ExprId {
        match self[reference].kind {
            ExprKind::Swizzle { base, swizzle } => {
                let base = self.load_target(base);
                self.swizzle(base, swizzle.components())
            }
            _ => self.value(reference),
        }
    }

    fn move_to_let(&mut self, id: ExprId) -> Hoisted {
        let expr = self.take(id);
        let local = self.add_local("tmp", LocalKind::Let, self.ty(expr));
        let stmt = self.emit(Stmt::Let { local, value: expr });
        let name = self.expr(local);
        self.replace(id, name);
        Hoisted { stmt, expr }
    }
}

/// What the hoister has found out about an expression, with its operands.
#[derive(Clone, Copy, Default)]
struct Finding {
    effects: Effects,
    /// It is itself to be hoisted.
    is_wanted: bool,
    holds_wanted: bool,
}

type Wanted<'a> = &'a mut dyn FnMut(&Editor, ExprId) -> bool;

struct Hoister<'e, 'm> {
    editor: &'e mut Editor<'m>,
    /// A statement with none of these has nothing that is wanted.
    uses: Option<Uses>,
    wanted: Wanted<'e>,
    findings: Vec<Finding>,
    found: Vec<Hoisted>,
}

impl Hoister<'_, '_> {
    fn block(&mut self, block: BlockId) {
        let mut next = self.editor.function.stmts.first(block);
        while let Some(stmt) = next {
            next = self.editor.function.stmts.next(stmt);
            self.statement(stmt);
        }
    }

    fn statement(&mut self, id: StmtId) {
        let stmt = self.editor[id];
        if let Stmt::Loop(parts) = stmt {
            return self.loop_statement(id, parts);
        }
        if self.may_hold(stmt) && stmt.exprs().fold(false, |any, root| self.examine(root) | any) {
            self.editor.move_before(id);
            self.own_expressions(id, stmt);
        }
        match stmt {
            Stmt::If { accept, reject, .. } => {
                self.block(accept);
                self.block(reject);
            }
            Stmt::Block(block) => self.block(block),
            Stmt::Switch { cases, .. } => {
                for case in 0..self.editor.function.stmts[cases].len() {
                    self.block(self.editor.function.stmts[cases][case].body);
                }
            }
            _ => {}
        }
    }

    fn may_hold(&self, stmt: Stmt) -> bool {
        self.uses.is_none_or(|uses| stmt.may_use(&self.editor.function.exprs, uses))
    }

    #[inline(never)]
    fn own_expressions(&mut self, id: StmtId, stmt: Stmt) {
        match stmt {
            Stmt::Let { value: expr, .. } | Stmt::Evaluate(expr) => {
                self.inside(expr);
                if self.finding(expr).is_wanted {
                    self.found.push(Hoisted { stmt: id, expr });
                }
            }
            // The load of an update cannot move, so the update has to be taken apart.
            Stmt::Update { current, value, .. }
                if self.finding(current).is_wanted
                    || self
                        .finding(current)
                        .effects
                        .conflicts_with(self.finding(value).effects) =>
            {
                let previous = self.editor.function.stmts.previous(id);
                self.editor.expand_update(id);
                let stmts = &self.editor.function.stmts;
                let first = previous
                    .map_or(stmts.first(stmts.block_of(id)), |previous| stmts.next(previous));
                let added = std::iter::successors(first, |&stmt| stmts.next(stmt));
                let added: Vec<_> = added.take_while(|&stmt| stmt != id).chain([id]).collect();
                added.into_iter().for_each(|stmt| self.statement(stmt));
            }
            _ => self.in_order(&stmt.exprs().collect::<Arguments>()),
        }
    }

    fn loop_statement(&mut self, id: StmtId, mut parts: Loop) {
        self.block(parts.initializer);
        if let Some(condition) = parts.condition.take_if(|&mut condition| self.examine(condition)) {
            self.editor.function.stmts.replace(id, Stmt::Loop(parts));
            self.editor.move_to_start(parts.body);
            let done = self.editor.unary(UnaryOp::Not, condition);
            self.editor.if_then(done, |editor| editor.emit(Stmt::Break));
        }
        self.block(parts.body);
        self.block(parts.continuing);
        if let Some(condition) = parts.break_if.filter(|&condition| self.examine(condition)) {
            self.editor.move_to_end(parts.continuing);
            self.expression(condition);
        }
    }

    /// Examines a tree, and says whether anything in it is wanted.
    fn examine(&mut self, root: ExprId) -> bool {
        self.findings.resize(self.editor.function.exprs.bound(), Finding::default());
        work_out(self.editor, root, self.wanted, &mut self.findings).holds_wanted
    }

    fn finding(&self, id: ExprId) -> Finding {
        self.findings[index_of(id)]
    }

    fn expression(&mut self, id: ExprId) {
        if self.finding(id).holds_wanted {
            self.inside(id);
        }
        if self.finding(id).is_wanted {
            self.found.push(self.editor.move_to_let(id));
        }
    }

    /// Hoists what is wanted among the operands of `id`.
    fn inside(&mut self, id: ExprId) {
        match self.editor[id].kind {
            ExprKind::Binary { op, left, right }
                if op.is_short_circuit() && self.finding(right).holds_wanted =>
            {
                self.short_circuit(id, op, left, right);
            }
            _ => self.in_order(&self.editor.operands(id)),
        }
    }

    fn short_circuit(&mut self, id: ExprId, op: BinaryOp, left: ExprId, right: ExprId) {
        self.expression(left);
        let result = self.editor.declare_var("condition", left);
        let goes_on = match op {
            BinaryOp::LogicalAnd => self.editor.value(result),
            _ => self.editor.unary(UnaryOp::Not, result),
        };
        let outer = self.editor.cursor;
        self.editor.cursor = self.editor.if_then(goes_on, |editor| editor.cursor);
        self.expression(right);
        self.editor.assign(result, right);
        self.editor.cursor = outer;
        let value = self.editor.value(result);
        self.editor.replace(id, value);
    }

    /// Hoists from operands that run from left to right. An operand moves too if something that
    /// it conflicts with might overtake it.
    fn in_order(&mut self, operands: &[ExprId]) {
        let Some(last) = operands.iter().rposition(|&operand| self.finding(operand).holds_wanted)
        else {
            return;
        };
        let mut later: SmallVec<[Effects; 8]> = smallvec![Effects::empty(); last + 1];
        for position in (0..last).rev() {
            later[position] = later[position + 1] | self.finding(operands[position + 1]).effects;
        }
        for (&operand, later) in operands.iter().zip(later) {
            self.expression(operand);
            if self.finding(operand).effects.conflicts_with(later) {
                self.editor.share(operand);
            }
        }
    }
}

fn work_out(editor: &Editor, id: ExprId, wanted: Wanted, known: &mut [Finding]) -> Finding {
    let exprs = &editor.function.exprs;
    let (mut effects, mut holds_wanted) = (Effects::of_node(exprs, &exprs[id], None), false);
    exprs.for_each_operand(id, |operand| {
        let inner = work_out(editor, operand, wanted, known);
        effects |= inner.effects;
        holds_wanted |= inner.holds_wanted;
    });
    let is_wanted = !editor.ty(id).is_reference() && wanted(editor, id);
    known[index_of(id)] = Finding { effects, is_wanted, holds_wanted: holds_wanted || is_wanted };
    known[index_of(id)]
}
