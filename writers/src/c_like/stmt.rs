//! Statements.

use smalt_transforms::sem::{
    BinaryOp, BlockId, CaseList, ExprId, Exprs, Function, LocalId, Loop, Selector, Stmt, StmtId,
    UnaryOp,
};

use super::{Dialect, Printer};

impl<'m, D: Dialect<'m>> Printer<'m, D> {
    pub fn statements(&mut self, function: &Function, block: BlockId) {
        self.statements_after(function, block, self.jumps);
    }

    /// Of the jumps that have been written, the first `harmless_jumps` do not concern this block.
    fn statements_after(&mut self, function: &Function, block: BlockId, harmless_jumps: usize) {
        for id in function.stmts.iter(block) {
            self.line_at(function.stmts.span(id));
            let stmt = function.stmts[id];
            match stmt {
                Stmt::Discard => {
                    D::discard(self, self.jumps > harmless_jumps);
                    self.out.push(";");
                }
                Stmt::If { .. } => self.if_chain(function, id),
                Stmt::Switch { selector, cases } => self.switch(function, selector, cases),
                Stmt::Loop(parts) => {
                    D::loop_attributes(self, function, id);
                    self.any_loop(function, parts);
                }
                Stmt::Block(block) => self.block_after(function, block, harmless_jumps),
                _ => {
                    D::simple_statement(self, function, id);
                    self.out.push(";");
                }
            }
            // A loop may never end.
            self.jumps += usize::from(matches!(
                stmt,
                Stmt::Break | Stmt::Continue | Stmt::Return(_) | Stmt::Loop(_)
            ));
        }
    }

    fn block(&mut self, function: &Function, block: BlockId) {
        self.block_after(function, block, self.jumps);
    }

    fn block_after(&mut self, function: &Function, block: BlockId, harmless_jumps: usize) {
        let scope = self.namer.enter();
        self.out.open();
        self.statements_after(function, block, harmless_jumps);
        self.out.close();
        self.namer.leave(scope);
    }

    /// Writes a statement that has no block as C does, without its semicolon.
    #[inline]
    pub fn simple_statement_in_c(&mut self, function: &Function, id: StmtId) {
        let exprs = &function.exprs;
        match function.stmts[id] {
            Stmt::Let { local, value } => self.declaration(function, local, Some(value)),
            Stmt::Var { local, initializer } => self.declaration(function, local, initializer),
            Stmt::Assign { target, value } => {
                self.expr(exprs, target);
                self.out.push(" = ");
                self.expr(exprs, value);
            }
            Stmt::Update { current, op, value } => {
                self.update_start(exprs, current, op);
                self.expr(exprs, value);
            }
            Stmt::Evaluate(value) => self.expr(exprs, value),
            Stmt::Return(Some(value)) => {
                self.out.push("return ");
                self.expr(exprs, value);
            }
            Stmt::Return(None) => self.out.push("return"),
            Stmt::Break => self.out.push("break"),
            Stmt::Continue => self.out.push("continue"),

            other => unreachable!("{other:?} is not a simple statement"),
        }
    }

    fn declaration(&mut self, function: &Function, local: LocalId, value: Option<ExprId>) {
        self.declare_local(function, local);
        self.out.push(" = ");
        match value {
            Some(value) => self.initializer(&function.exprs, value),
            None => self.zero(function.locals[local].ty),
        }
    }

    /// Writes `target op= `.
    pub fn update_start(&mut self, exprs: &Exprs, current: ExprId, op: BinaryOp) {
        self.expr(exprs, exprs.unwrap_load(current));
        self.out.push(" ");
        self.out.push(op.symbol());
        self.out.push("= ");
    }

    fn if_chain(&mut self, function: &Function, mut id: StmtId) {
        let stmts = &function.stmts;
        while let Stmt::If { condition, accept, reject } = stmts[id] {
            self.out.push("if (");
            self.expr(&function.exprs, condition);
            self.out.push(") ");
            self.block(function, accept);
            if stmts.is_empty(reject) {
                return;
            }
            self.out.push(" else ");
            match stmts.only(reject).filter(|&only| matches!(stmts[only], Stmt::If { .. })) {
                Some(next) => id = next,
                None => return self.block(function, reject),
            }
        }
    }

    fn switch(&mut self, function: &Function, selector: ExprId, cases: CaseList) {
        let stmts = &function.stmts;
        self.out.push("switch ");
        self.builtin_arguments(&function.exprs, &[selector]);
        self.out.push(" ");
        self.out.open();
        for &case in &stmts[cases] {
            for &selector in stmts.selectors(case) {
                self.out.line();
                match selector {
                    Selector::Value(value) => {
                        self.out.push("case ");
                        self.constant(value, None);
                        self.out.push(":");
                    }
                    Selector::Default => self.out.push("default:"),
                }
            }
            let scope = self.namer.enter();
            self.out.push(" ");
            self.out.open();
            self.statements(function, case.body);
            let last = stmts.last(case.body).map(|last| stmts[last]);
            if !matches!(last, Some(Stmt::Break | Stmt::Continue | Stmt::Return(_))) {
                self.out.line();
                self.out.push("break;");
            }
            self.out.close();
            self.namer.leave(scope);
        }
        self.out.close();
    }

    /// Writes a loop in one of the shapes that `SimplifyLoops` leaves.
    fn any_loop(&mut self, function: &Function, parts: Loop) {
        let scope = self.namer.enter();
        if let Some(done) = parts.break_if {
            self.out.push("do ");
            self.block(function, parts.body);
            self.out.push(" while (");
            match function.exprs.constant(done).and_then(|id| self.module.constants.literal(id)) {
                Some(literal) => self.literal((literal.bits() == 0).into()),
                None => self.prefix(&function.exprs, UnaryOp::Not, done),
            }
            self.out.push(");");
        } else {
            self.loop_header(function, parts);
            self.block(function, parts.body);
        }
        if !self.dialect.counter_outlives_loop() {
            self.namer.leave(scope);
        }
    }

    #[inline(never)]
    fn loop_header(&mut self, function: &Function, parts: Loop) {
        let stmts = &function.stmts;
        let is_while = stmts.is_empty(parts.initializer) && stmts.is_empty(parts.continuing);
        self.out.push(if is_while { "while (" } else { "for (" });
        if let Some(initializer) = stmts.first(parts.initializer) {
            D::simple_statement(self, function, initializer);
        }
        self.out.push(if is_while { "" } else { "; " });
        match parts.condition {
            Some(condition) => self.expr(&function.exprs, condition),
            None => self.out.push(if is_while { "true" } else { "" }),
        }
        self.out.push(if is_while { "" } else { "; " });
        for (position, step) in stmts.iter(parts.continuing).enumerate() {
            self.out.separate(position);
            D::simple_statement(self, function, step);
        }
        self.out.push(") ");
    }
}
