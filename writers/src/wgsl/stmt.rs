//! Statements.

use smalt_resolver::sem::{
    BinaryOp, BlockId, CaseList, ExprId, ExprKind, Exprs, Function, Loop, Selector, Stmt, StmtId,
    TypeId, index_of,
};

use super::printer::Printer;

impl Printer<'_> {
    pub fn block(&mut self, function: &Function, block: BlockId) {
        let scope = self.namer.enter();
        self.out.open();
        self.statements(function, block);
        self.out.close();
        self.namer.leave(scope);
    }

    fn statements(&mut self, function: &Function, block: BlockId) {
        for id in function.stmts.iter(block) {
            self.out.line();
            match function.stmts[id] {
                Stmt::If { .. } => self.if_chain(function, id),
                Stmt::Switch { selector, cases } => self.switch(function, selector, cases),
                Stmt::Loop(parts) => self.any_loop(function, parts),
                Stmt::Block(block) => self.block(function, block),
                _ => {
                    self.simple_statement(function, id);
                    self.out.push(";");
                }
            }
        }
    }

    /// Writes a statement that has no block, without its semicolon.
    fn simple_statement(&mut self, function: &Function, id: StmtId) {
        let exprs = &function.exprs;
        match function.stmts[id] {
            Stmt::Let { local, value } => {
                self.out.push("let ");
                self.declare_local(function, local);
                self.out.push(" = ");
                self.expr(exprs, value);
            }
            Stmt::Var { local, initializer } => {
                self.out.push("var ");
                self.declare_local(function, local);
                self.type_or_initializer(function.locals[local].ty, exprs, initializer);
            }
            Stmt::Assign { target, value } => {
                self.expr(exprs, target);
                self.out.push(" = ");
                self.typed(exprs, value);
            }
            Stmt::Update { current, op, value } => self.update(exprs, current, op, value),
            Stmt::Evaluate(value) => {
                if !self.stands_alone(exprs, value) {
                    self.out.push("_ = ");
                }
                self.expr(exprs, value);
            }
            Stmt::Return(Some(value)) => {
                self.out.push("return ");
                self.typed(exprs, value);
            }
            Stmt::Return(None) => self.out.push("return"),
            Stmt::Break => self.out.push("break"),
            Stmt::Continue => self.out.push("continue"),
            Stmt::Discard => self.out.push("discard"),
            unknown => self.refuse(unknown),
        }
    }

    /// Writes what follows the name in a `var` declaration.
    pub fn type_or_initializer(&mut self, ty: TypeId, exprs: &Exprs, initializer: Option<ExprId>) {
        if let Some(value) = initializer {
            self.out.push(" = ");
            self.expr(exprs, value);
        } else if self.is_spellable(ty) {
            self.out.push(": ");
            self.ty(ty);
        } else {
            self.out.push(" = ");
            self.zero(ty);
        }
    }

    fn update(&mut self, exprs: &Exprs, current: ExprId, op: BinaryOp, value: ExprId) {
        let is_one = exprs.ty(current).is_scalar()
            && matches!(
                exprs[value].kind,
                ExprKind::Const { value, name: None } if self.module.constants.integer(value) == Some(1)
            );
        if is_one && matches!(op, BinaryOp::Add | BinaryOp::Subtract) {
            // `*p++` is valid, but reads like C's.
            let is_deref = matches!(exprs[exprs.unwrap_load(current)].kind, ExprKind::Deref(_));
            self.operand(exprs, current, is_deref);
            self.out.push(if op == BinaryOp::Add { "++" } else { "--" });
        } else {
            self.expr(exprs, current);
            write!(self.out, " {}= ", op.symbol());
            self.typed(exprs, value);
        }
    }

    fn stands_alone(&self, exprs: &Exprs, value: ExprId) -> bool {
        match exprs[value].kind {
            ExprKind::Call { function, .. } => !self.module.functions[function].must_use,
            ExprKind::Builtin { builtin, .. } => !builtin.must_use(),
            _ => false,
        }
    }

    fn if_chain(&mut self, function: &Function, mut id: StmtId) {
        let stmts = &function.stmts;
        while let Stmt::If { condition, accept, reject } = stmts[id] {
            self.out.push("if ");
            self.expr(&function.exprs, condition);
            self.out.push(" ");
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
        self.out.push("switch ");
        self.expr(&function.exprs, selector);
        self.out.push(" ");
        self.out.open();
        for &case in &function.stmts[cases] {
            self.out.line();
            let selectors = function.stmts.selectors(case);
            if selectors != [Selector::Default] {
                self.out.push("case ");
            }
            for (position, &selector) in selectors.iter().enumerate() {
                self.out.separate(position);
                match selector {
                    Selector::Value(value) => self.constant(value, None),
                    Selector::Default => self.out.push("default"),
                }
            }
            self.out.push(" ");
            self.block(function, case.body);
        }
        self.out.close();
    }

    fn any_loop(&mut self, function: &Function, parts: Loop) {
        let stmts = &function.stmts;
        let scope = self.namer.enter();
        let has_initializer = !stmts.is_empty(parts.initializer);
        if (has_initializer || parts.condition.is_some()) && self.fits_header(function, parts) {
            self.header(function, parts);
            self.block(function, parts.body);
        } else if has_initializer {
            self.out.open();
            self.statements(function, parts.initializer);
            self.out.line();
            self.plain_loop(function, parts);
            self.out.close();
        } else {
            self.plain_loop(function, parts);
        }
        self.namer.leave(scope);
    }

    /// Whether the loop can be a `for` or a `while`.
    fn fits_header(&self, function: &Function, parts: Loop) -> bool {
        let Function { stmts, exprs, .. } = function;
        let is_action =
            |id| matches!(stmts[id], Stmt::Assign { .. } | Stmt::Update { .. } | Stmt::Evaluate(_));
        let counter = match stmts.only(parts.initializer).map(|id| (id, stmts[id])) {
            Some((_, Stmt::Let { local, .. } | Stmt::Var { local, .. })) => Some(local),
            Some((id, _)) if is_action(id) => None,
            _ if stmts.is_empty(parts.initializer) => None,
            _ => return false,
        };
        let sees_body = |id: StmtId| {
            let mut found = false;
            for root in stmts[id].exprs() {
                exprs.walk(root, &mut |_, expr| {
                    if let ExprKind::Local(local) = expr.kind {
                        found |=
                            self.local_names[index_of(local)].is_none() && Some(local) != counter;
                    }
                });
            }
            found
        };
        let step_fits = stmts.is_empty(parts.continuing)
            || stmts.only(parts.continuing).is_some_and(|step| is_action(step) && !sees_body(step));
        step_fits && parts.break_if.is_none()
    }

    fn header(&mut self, function: &Function, parts: Loop) {
        let stmts = &function.stmts;
        match (stmts.first(parts.initializer), parts.condition, stmts.first(parts.continuing)) {
            (None, Some(condition), None) => {
                self.out.push("while ");
                self.expr(&function.exprs, condition);
                self.out.push(" ");
            }
            (initializer, condition, step) => {
                self.out.push("for (");
                if let Some(initializer) = initializer {
                    self.simple_statement(function, initializer);
                }
                self.out.push(";");
                if let Some(condition) = condition {
                    self.out.push(" ");
                    self.expr(&function.exprs, condition);
                }
                self.out.push(";");
                if let Some(step) = step {
                    self.out.push(" ");
                    self.simple_statement(function, step);
                }
                self.out.push(") ");
            }
        }
    }

    fn plain_loop(&mut self, function: &Function, parts: Loop) {
        self.out.push("loop ");
        self.out.open();
        if let Some(condition) = parts.condition {
            self.out.line();
            self.out.push("if ");
            self.prefixed(&function.exprs, "!", condition);
            self.out.push(" ");
            self.out.open();
            self.out.line();
            self.out.push("break;");
            self.out.close();
        }
        self.statements(function, parts.body);
        if !function.stmts.is_empty(parts.continuing) || parts.break_if.is_some() {
            self.out.line();
            self.out.push("continuing ");
            self.out.open();
            self.statements(function, parts.continuing);
            if let Some(condition) = parts.break_if {
                self.out.line();
                self.out.push("break if ");
                self.expr(&function.exprs, condition);
                self.out.push(";");
            }
            self.out.close();
        }
        self.out.close();
    }
}
