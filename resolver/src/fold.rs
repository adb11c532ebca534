//! Folding the expressions of a finished module, whose operands a transform has made constant.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::eval::{Argument, Evaluator, Operation, Outcome};
use crate::sem::*;

/// The value of an expression of `function` that is a constant, or whose operands all are.
///
/// There is none if an operand is not a constant, if WGSL cannot work the operation out before the
/// shader runs, or if WGSL would call it an error, as with an overflow or a division by zero.
///
/// It looks at one node and changes nothing but the module's table of constants. To fold a tree,
/// visit operands first, as [`Function::walk_exprs`] does, and replace each node that has a value.
/// The function must be out of the module meanwhile, as it is in an editor:
///
/// ```
/// use smalt_resolver::sem::{Expr, ExprKind};
///
/// let source = "fn f(n: i32) -> i32 { return (n + 1) * 2; }";
/// let mut module = smalt_resolver::resolve(source, &Default::default()).unwrap().module;
/// let id = module.functions.all_ids().next().unwrap();
/// let mut function = module.functions.remove(id).unwrap();
///
/// let mut nodes = Vec::new();
/// function.walk_exprs(|node, _| nodes.push(node));
/// for &node in &nodes {
///     let value = match function.exprs[node].kind {
///         ExprKind::Local(_) => Some(module.constants.scalar(20)),
///         _ => smalt_resolver::evaluate(&mut module, &function, node),
///     };
///     if let Some(value) = value {
///         let ty = function.exprs.ty(node);
///         function.exprs.replace(node, Expr { kind: ExprKind::constant(value), ty });
///     }
/// }
/// let result = function.exprs.constant(*nodes.last().unwrap()).unwrap();
/// assert_eq!(module.constants.integer(result), Some(42));
/// module.functions.restore(id, function);
/// ```
pub fn evaluate(module: &mut Module, function: &Function, expr: ExprId) -> Option<ConstId> {
    let exprs = &function.exprs;
    exprs.constant(expr).or_else(|| {
        Application::of_expr(exprs, expr).filter(|node| node.is_constant())?.fold(module).ok()?
    })
}

/// An operation with its operands, some of which may be constants.
pub(crate) struct Application {
    operation: Operation,
    args: SmallVec<[Argument; 4]>,
    ty: TypeId,
}

impl Application {
    pub fn of_expr(exprs: &Exprs, id: ExprId) -> Option<Application> {
        let Expr { kind, ty } = exprs[id];
        let mut node = Application { operation: Operation::of(kind)?, args: SmallVec::new(), ty };
        exprs.for_each_operand(id, |operand| node.args.push(argument(exprs, operand)));
        Some(node)
    }

    /// The operation of a compound assignment.
    pub fn of_stmt(exprs: &Exprs, stmt: Stmt) -> Option<Application> {
        let Stmt::Update { current, op, value } = stmt else { return None };
        let args = [current, value].into_iter().map(|id| argument(exprs, id)).collect();
        Some(Application { operation: Operation::Binary(op), args, ty: exprs.ty(current) })
    }

    fn is_constant(&self) -> bool {
        self.operation.is_const() && self.args.iter().all(|arg| arg.value.is_some())
    }

    /// Gives the value if it is a constant, and otherwise checks the operands that are.
    pub fn fold(&self, module: &mut Module) -> Outcome<Option<ConstId>> {
        if !self.is_constant() {
            return self.operation.check(module, &self.args, self.ty).map(|()| None);
        }
        let values: SmallVec<[_; 4]> = self.args.iter().filter_map(|arg| arg.value).collect();
        Evaluator::new(module).fold(self.operation, &values, self.ty).map(Some)
    }

    /// Whether the resolver, given this as text, would neither fold nor refuse it.
    fn resolves_to_itself(&self, module: &Module) -> bool {
        !self.is_constant() && self.operation.check(module, &self.args, self.ty).is_ok()
    }
}

fn argument(exprs: &Exprs, id: ExprId) -> Argument {
    Argument { ty: exprs.ty(id), value: exprs.constant(id) }
}

/// The module in a form that WGSL text can express.
///
/// In text, an operation on constants is a const-expression: its numbers may be abstract, and
/// `1.0 / 0.0` is an error. So each such operation is folded, and where that fails its operands
/// become `let`s, which leaves it to run with the shader as it did.
pub fn with_valid_constants(module: &Module) -> Cow<'_, Module> {
    let mut result = Cow::Borrowed(module);
    for (id, _) in module.functions.iter().filter(|(_, function)| !is_settled(module, function)) {
        let module = result.to_mut();
        let mut function = module.functions.remove(id).expect("the copy has the same functions");
        settle(module, &mut function);
        module.functions.restore(id, function);
    }
    result
}

fn is_settled(module: &Module, function: &Function) -> bool {
    let exprs = &function.exprs;
    let is_fine =
        |node: Option<Application>| node.is_none_or(|node| node.resolves_to_itself(module));
    let mut is_settled = true;
    function.stmts.walk(function.body, &mut |_, &stmt| {
        is_settled &= !drops_constant(exprs, stmt) && is_fine(Application::of_stmt(exprs, stmt));
    });
    function.walk_exprs(|id, _| {
        let mut has_constant = false;
        exprs.for_each_operand(id, |operand| has_constant |= exprs.constant(operand).is_some());
        is_settled &= !has_constant || is_fine(Application::of_expr(exprs, id));
    });
    is_settled
}

/// Whether it is `_ = constant;`, which the resolver leaves out.
fn drops_constant(exprs: &Exprs, stmt: Stmt) -> bool {
    matches!(stmt, Stmt::Evaluate(value) if exprs.constant(value).is_some())
}

fn settle(module: &mut Module, function: &mut Function) {
    let (mut nodes, mut statements) = (Vec::new(), Vec::new());
    function.walk_exprs(|id, _| nodes.push(id));
    function.stmts.walk(function.body, &mut |id, &stmt| statements.push((id, stmt)));
    let start = function.stmts.first(function.body);

    for id in nodes {
        let mut constants = Vec::new();
        function.exprs.for_each_operand(id, |operand| {
            constants.extend(function.exprs.constant(operand).map(|_| operand));
        });
        while let Some(node) = Application::of_expr(&function.exprs, id) {
            match (node.fold(module), constants.pop()) {
                (Ok(Some(value)), _) => {
                    function
                        .exprs
                        .replace(id, Expr { kind: ExprKind::constant(value), ty: node.ty });
                }
                (Err(_), Some(operand)) => move_into_let(module, function, operand, start),
                (Ok(None), _) | (Err(_), None) => break,
            }
        }
    }
    for &(_, stmt) in &statements {
        if let Stmt::Update { value, .. } = stmt
            && Application::of_stmt(&function.exprs, stmt)
                .is_some_and(|node| node.fold(module).is_err())
        {
            move_into_let(module, function, value, start);
        }
    }
    for (id, stmt) in statements {
        if drops_constant(&function.exprs, stmt) {
            function.stmts.remove(id);
        }
    }
}

/// Declares the constant at `operand` before `start`, the function's first statement.
fn move_into_let(
    module: &mut Module,
    function: &mut Function,
    operand: ExprId,
    start: Option<StmtId>,
) {
    let Expr { kind, ty } = function.exprs[operand];
    let value = function.exprs.add(kind, ty, function.exprs.span(operand));
    let local =
        function.locals.alloc(Local::new(module.names.intern("operand"), LocalKind::Let, ty));
    function.stmts.insert(function.body, start, Stmt::Let { local, value }, Span::NONE);
    function.exprs.replace(operand, Expr { kind: ExprKind::Local(local), ty });
}
