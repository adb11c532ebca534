use crate::kit::{Arguments, CallEffects, Editor, Effects};
use crate::sem::{
    AddressSpace, BinaryOp, Builtin, BuiltinTraits, Expr, ExprId, ExprKind, Exprs, Function,
    LocalKind, Module, Scalar, Stmt, StmtId, Uses, index_of,
};
use crate::{Contract, Guarantees, Result, Transform};

/// Leaves only expressions that mean the same in HLSL, by moving parts of the others into `let`s.
///
/// ```wgsl
/// total = count + next();     // `next` changes `count`
/// draw(Point(x, y));
/// // becomes
/// let tmp = count;
/// total = tmp + next();
/// let tmp_1 = Point(x, y);
/// draw(tmp_1);
/// ```
///
/// Afterwards:
///
/// - Operands may run in any order, and a pointer argument may be copied in at any time.
/// - The left side of `&&` and `||` writes nothing.
/// - A struct or array is built only as the value of a declaration, or as a part of one.
/// - An atomic function is the whole expression of a `let` or a call statement.
/// - A statement that drops a value is a call with an effect.
/// - A compound assignment is to no storage buffer, and needs no matrix product and no remainder
///   but of `u32`s.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SequenceExpressions {
    /// The target runs both sides of `&&` and `||`, so a right side for which that matters goes
    /// into an `if`.
    pub logic_is_eager: bool,
}

/// Why an expression must move.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Need {
    #[default]
    None,
    /// Unless it is where an initializer list may stand.
    Declaration,
    Statement,
}

impl Transform for SequenceExpressions {
    type Output = ();

    fn name(&self) -> &'static str {
        "sequence_expressions"
    }

    fn contract(&self) -> Contract {
        Contract::default().precedes(Guarantees::C_LOOPS).leaves(Guarantees::SEQUENCED)
    }

    fn apply(&self, module: &mut Module) -> Result {
        let mut sequencer = Sequencer {
            logic_is_eager: self.logic_is_eager,
            calls: CallEffects::new(module),
            of_exprs: Vec::new(),
            needs: Vec::new(),
        };
        Editor::edit_each(
            module,
            |_, _| true,
            |editor| {
                sequencer.sequence(editor);
                Ok(())
            },
        )
    }
}

struct Sequencer {
    logic_is_eager: bool,
    calls: CallEffects,
    of_exprs: Vec<Effects>,
    needs: Vec<Need>,
}

impl Sequencer {
    fn effects_of_tree(&self, exprs: &Exprs, root: ExprId) -> Effects {
        Effects::of_tree(exprs, root, Some(&self.calls))
    }

    fn sequence(&mut self, editor: &mut Editor) {
        let may_change = |stmt| matches!(stmt, Stmt::Update { .. } | Stmt::Evaluate(_));
        if editor.function.stmts.all().any(|(_, &stmt)| may_change(stmt)) {
            for stmt in editor.find_stmts(|_, stmt| may_change(stmt)) {
                self.simplify_statement(editor, stmt);
            }
        }
        // Without one of these, a statement writes nothing before its end and needs no declaration.
        let mut uses = Uses::CALL | Uses::EFFECT | Uses::AGGREGATE;
        uses.set(Uses::SHORT_CIRCUIT, self.logic_is_eager);
        if editor.function.uses().intersects(uses) && self.find_needs(&editor.function, uses) {
            editor.hoist_using(uses, |_, id| {
                self.needs.get(index_of(id)).is_some_and(|&need| need != Need::None)
            });
        }
    }

    fn simplify_statement(&self, editor: &mut Editor, id: StmtId) {
        let exprs = &editor.function.exprs;
        match editor[id] {
            Stmt::Update { current, op, value } => {
                let (target, value_type) = (exprs.ty(exprs.unwrap_load(current)), exprs.ty(value));
                let (read, then) =
                    (self.effects_of_tree(exprs, current), self.effects_of_tree(exprs, value));
                if target.space() == Some(AddressSpace::Storage)
                    || (op == BinaryOp::Multiply && value_type.is_matrix())
                    || (op == BinaryOp::Remainder && value_type.scalar() != Some(Scalar::U32))
                    || read.intersects(Effects::WRITES)
                    || read.conflicts_with(then)
                {
                    editor.expand_update(id);
                }
            }
            Stmt::Evaluate(value) => match exprs[value].kind {
                ExprKind::Call { .. } => {}
                ExprKind::Builtin { builtin, .. } if builtin.is(BuiltinTraits::EFFECT) => {}
                _ if self.effects_of_tree(exprs, value).intersects(Effects::WRITES) => {
                    let local = editor.add_local("unused", LocalKind::Let, editor.ty(value));
                    editor.function.stmts.replace(id, Stmt::Let { local, value });
                }
                _ => editor.remove(id),
            },
            _ => {}
        }
    }

    /// Fills in `needs` for the statements that have any of `uses`, and says whether there is one.
    fn find_needs(&mut self, function: &Function, uses: Uses) -> bool {
        let exprs = &function.exprs;
        self.of_exprs.resize(exprs.bound(), Effects::empty());
        self.needs.clear();
        self.needs.resize(exprs.bound(), Need::None);
        function.stmts.walk(function.body, &mut |_, stmt| {
            if !stmt.may_use(exprs, uses) {
                return;
            }
            for root in stmt.exprs() {
                exprs.walk(root, &mut |id, expr| self.examine(exprs, id, expr));
            }
            match *stmt {
                // A whole statement already.
                Stmt::Let { value, .. } | Stmt::Evaluate(value) => self.set_need(value, Need::None),
                Stmt::Var { initializer: Some(value), .. } => self.allow_list(value),
                Stmt::Assign { target, value } => self.order(exprs, &[target, value]),
                _ => {}
            }
        });
        self.needs.iter().fold(false, |any, &need| any | (need != Need::None))
    }

    fn examine(&mut self, exprs: &Exprs, id: ExprId, expr: &Expr) {
        let mut inner = Effects::empty();
        exprs.for_each_operand(id, |operand| inner |= self.of_exprs[index_of(operand)]);
        self.of_exprs[index_of(id)] = inner | Effects::of_node(exprs, expr, Some(&self.calls));

        match expr.kind {
            ExprKind::Binary { op, left, right } if op.is_short_circuit() => {
                let (first, second) = (self.effects(left), self.effects(right));
                let matters = second.contains(Effects::IS_RISKY) || first.conflicts_with(second);
                if self.logic_is_eager && matters {
                    self.run_early(exprs, right);
                }
                // DXC's SPIR-V back end folds the condition `f() || true`, and drops the call.
                if first.intersects(Effects::WRITES) {
                    self.run_early(exprs, left);
                }
                return;
            }
            ExprKind::Construct(parts) if is_aggregate(expr) => {
                self.set_need(id, Need::Declaration);
                exprs[parts].iter().for_each(|&part| self.allow_list(part));
            }
            ExprKind::Builtin { builtin, .. } if builtin.is(BuiltinTraits::ATOMIC) => {
                self.set_need(id, Need::Statement);
            }
            _ => {}
        }
        if !inner.intersects(Effects::WRITES) {
            return;
        }
        let mut operands = Arguments::new();
        exprs.for_each_operand(id, |operand| operands.push(operand));
        self.order(exprs, &operands);
        // DXC may skip an arm of a `select`, and may copy a pointer's memory in before a write.
        if matches!(expr.kind, ExprKind::Builtin { builtin: Builtin::Select, .. })
            || (!expr.ty.is_reference()
                && operands.iter().any(|&operand| exprs.ty(operand).is_pointer()))
        {
            for operand in operands {
                if self.effects(operand).intersects(Effects::WRITES) {
                    self.run_early(exprs, operand);
                }
            }
        }
    }

    /// Moves each operand that a later one must not overtake.
    fn order(&mut self, exprs: &Exprs, operands: &[ExprId]) {
        let mut later = Effects::empty();
        for &operand in operands.iter().rev() {
            if self.effects(operand).conflicts_with(later) {
                self.run_early(exprs, operand);
            }
            later |= self.effects(operand);
        }
    }

    /// Of a reference or pointer, only the indices can move.
    fn run_early(&mut self, exprs: &Exprs, id: ExprId) {
        if exprs.ty(id).view().is_some() {
            exprs.for_each_operand(id, |operand| self.run_early(exprs, operand));
        } else if !self.effects(id).is_empty() {
            self.set_need(id, Need::Statement);
        }
    }

    fn allow_list(&mut self, id: ExprId) {
        if self.needs[index_of(id)] == Need::Declaration {
            self.set_need(id, Need::None);
        }
    }

    fn set_need(&mut self, id: ExprId, need: Need) {
        self.needs[index_of(id)] = need;
    }

    fn effects(&self, id: ExprId) -> Effects {
        self.of_exprs[index_of(id)]
    }
}

fn is_aggregate(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Construct(_)) && expr.ty.scalar().is_none()
}
