//! The verifier, which checks the invariants of the semantic module.

use smallvec::SmallVec;

use crate::sem::{
    BlockId, Builtin, BuiltinTraits, Count, Expr, ExprId, ExprKind, Exprs, Function, LocalId,
    LocalKind, Loop, Module, Reachable, Scalar, Selector, Span, Stmt, StmtId, Traits, Type, TypeId,
    Uses, binary_type, index_of, unary_type,
};
use crate::{Diagnostic, Result};

/// Checks that a module is well typed, that each expression has one parent, that locals are used
/// in their scope, and that nothing refers to a removed declaration.
///
/// A failure is a bug in a transform, and is reported as an internal error.
pub fn verify(module: &Module) -> Result {
    // Resolving an overload may intern a type, so it gets a module of its own.
    let mut scratch = module.extract(&Reachable::default());
    let mut verifier = Verifier::new(module, &mut scratch, None);
    let globals = module.globals.values().map(|global| (global.initializer, global.ty));
    let overrides = module.overrides.values().map(|declared| (declared.initializer, declared.ty));
    for (initializer, ty) in globals.chain(overrides) {
        if let Some(initializer) = initializer {
            verifier.typed(initializer, ty).map_err(|fault| fault.report("an initializer"))?;
        }
    }
    for function in module.functions.values() {
        let result = Verifier::new(module, &mut scratch, Some(function)).function(function);
        result.map_err(|fault| fault.report(&format!("`{}`", &module.names[function.name])))?;
    }
    Ok(())
}

/// A broken invariant.
struct Fault(&'static str, Span);

impl Fault {
    fn report(self, place: &str) -> Diagnostic {
        let message = format!("{place} is malformed: {}", self.0);
        Diagnostic::new(smalt_lang::Severity::Internal, self.1, message)
    }
}

type Checked<T = ()> = std::result::Result<T, Fault>;

fn require(condition: bool, otherwise: &'static str, span: Span) -> Checked {
    if condition { Ok(()) } else { Err(Fault(otherwise, span)) }
}

/// The jumps that are allowed at a statement.
#[derive(Clone, Copy)]
struct Jumps {
    can_break: bool,
    can_continue: bool,
    can_return: bool,
}

struct Verifier<'a> {
    module: &'a Module,
    scratch: &'a mut Module,
    function: Option<&'a Function>,
    exprs: &'a Exprs,
    has_parent: Vec<bool>,
    in_scope: Vec<bool>,
    scope: Vec<LocalId>,
}

impl<'a> Verifier<'a> {
    fn new(module: &'a Module, scratch: &'a mut Module, function: Option<&'a Function>) -> Self {
        let exprs = function.map_or(&module.exprs, |function| &function.exprs);
        let has_parent = vec![false; exprs.bound()];
        let in_scope = vec![false; function.map_or(0, |function| function.locals.len())];
        Verifier { module, scratch, function, exprs, has_parent, in_scope, scope: Vec::new() }
    }

    fn function(&mut self, function: &'a Function) -> Checked {
        for param in &function.params {
            self.declare(function, param.local, LocalKind::Param)?;
        }
        let jumps = Jumps { can_break: false, can_continue: false, can_return: true };
        self.scoped_block(function, function.body, jumps)
    }

    fn declare(&mut self, function: &Function, id: LocalId, kind: LocalKind) -> Checked {
        let local = function.locals[id];
        require(local.kind == kind, "a local is declared as the wrong kind", local.span)?;
        require(!local.ty.is_reference(), "a local holds a reference", local.span)?;
        self.scope.push(id);
        let was_in_scope = std::mem::replace(&mut self.in_scope[index_of(id)], true);
        require(!was_in_scope, "a local is declared twice", local.span)
    }

    fn leave_scope(&mut self, depth: usize) {
        self.scope.drain(depth..).for_each(|local| self.in_scope[index_of(local)] = false);
    }

    fn scoped_block(&mut self, function: &'a Function, block: BlockId, jumps: Jumps) -> Checked {
        let depth = self.scope.len();
        self.block(function, block, jumps)?;
        self.leave_scope(depth);
        Ok(())
    }

    fn block(&mut self, function: &'a Function, block: BlockId, jumps: Jumps) -> Checked {
        for id in function.stmts.iter(block) {
            self.statement(function, id, jumps)?;
            match function.stmts[id] {
                Stmt::If { accept, reject, .. } => {
                    self.scoped_block(function, accept, jumps)?;
                    self.scoped_block(function, reject, jumps)?;
                }
                Stmt::Switch { cases, .. } => {
                    for case in &function.stmts[cases] {
                        self.scoped_block(function, case.body, Jumps { can_break: true, ..jumps })?;
                    }
                }
                Stmt::Loop(parts) => self.loop_statement(function, parts, jumps)?,
                Stmt::Block(inner) => self.scoped_block(function, inner, jumps)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn loop_statement(&mut self, function: &'a Function, parts: Loop, jumps: Jumps) -> Checked {
        let depth = self.scope.len();
        let no_jumps = Jumps { can_break: false, can_continue: false, can_return: false };
        self.block(function, parts.initializer, no_jumps)?;
        parts.condition.map_or(Ok(()), |condition| self.typed(condition, TypeId::BOOL))?;
        self.block(function, parts.body, Jumps { can_break: true, can_continue: true, ..jumps })?;
        self.block(function, parts.continuing, no_jumps)?;
        parts.break_if.map_or(Ok(()), |condition| self.typed(condition, TypeId::BOOL))?;
        self.leave_scope(depth);
        Ok(())
    }

    /// Checks a statement, but not the blocks in it.
    #[inline(never)]
    fn statement(&mut self, function: &Function, id: StmtId, jumps: Jumps) -> Checked {
        let span = function.stmts.span(id);
        match function.stmts[id] {
            Stmt::Let { local, value } => {
                self.typed(value, function.locals[local].ty)?;
                self.declare(function, local, LocalKind::Let)
            }
            Stmt::Var { local, initializer } => {
                initializer.map_or(Ok(()), |value| self.typed(value, function.locals[local].ty))?;
                self.declare(function, local, LocalKind::Var)
            }
            Stmt::Assign { target, value } => {
                let target = self.expression(target)?;
                require(is_writable(target), "an assignment's target is not writable", span)?;
                self.typed(value, target.store())
            }
            Stmt::Update { current, op, value } => {
                let (left, right) = (self.expression(current)?, self.expression(value)?);
                let target = self.exprs.ty(self.exprs.unwrap_load(current));
                require(is_writable(target), "an update does not load a writable target", span)?;
                require(binary_type(op, left, right) == Some(left), "an update is mistyped", span)
            }
            Stmt::Evaluate(value) => {
                require(!self.expression(value)?.is_reference(), "a reference is dropped", span)
            }
            Stmt::If { condition, .. } => self.typed(condition, TypeId::BOOL),
            Stmt::Switch { selector, cases } => {
                let ty = self.expression(selector)?;
                let mut defaults = 0;
                for &case in &function.stmts[cases] {
                    for &selector in function.stmts.selectors(case) {
                        match selector {
                            Selector::Default => defaults += 1,
                            Selector::Value(value) => {
                                let fits = self.module.constants.ty(value) == ty;
                                require(fits, "a case has the wrong type", span)?;
                            }
                        }
                    }
                }
                require(is_index(ty) && defaults == 1, "a switch is mistyped", span)
            }
            Stmt::Break => require(jumps.can_break, "a `break` has nothing to leave", span),
            Stmt::Continue => require(jumps.can_continue, "a `continue` has no loop", span),
            Stmt::Return(value) => {
                require(jumps.can_return, "a `return` leaves a `continuing` block", span)?;
                let ty = value.map_or(Ok(TypeId::VOID), |value| self.expression(value))?;
                require(ty == function.result, "a `return` has the wrong type", span)
            }
            Stmt::Loop(_) | Stmt::Block(_) | Stmt::Discard => Ok(()),
            _ => require(false, "the verifier does not know this kind of statement", span),
        }
    }

    fn typed(&mut self, id: ExprId, ty: TypeId) -> Checked {
        let fits = self.expression(id)? == ty;
        require(fits, "an expression has the wrong type for its place", self.exprs.span(id))
    }

    fn expression(&mut self, root: ExprId) -> Checked<TypeId> {
        let mut result = Ok(self.exprs.ty(root));
        self.exprs.walk(root, &mut |id, &expr| {
            if result.is_ok()
                && let Err(fault) = self.node(id, expr)
            {
                result = Err(fault);
            }
        });
        result
    }

    /// Checks one expression against its operands.
    #[inline(never)]
    fn node(&mut self, id: ExprId, Expr { kind, ty }: Expr) -> Checked {
        let (module, exprs, span) = (self.module, self.exprs, self.exprs.span(id));
        let had_parent = std::mem::replace(&mut self.has_parent[index_of(id)], true);
        require(!had_parent, "an expression has two parents", span)?;
        let mut within = Uses::empty();
        exprs.for_each_operand(id, |operand| within |= exprs.uses_of(operand));
        require(exprs.uses_of(id).contains(within), "a search would miss an operand", span)?;
        let is_summarised = self.function.is_none_or(|function| match kind {
            ExprKind::Builtin { builtin, .. } if !function.may_call(builtin) => false,
            _ => (function.uses() & exprs.uses_of(id)).contains(uses_of_kind(exprs, id)),
        });
        require(is_summarised, "a search would miss an expression", span)?;
        require(!module.types.has(ty, Traits::HAS_ABSTRACT), "a type is abstract", span)?;
        let is_native = ty.scalar().is_some_and(Scalar::is_native)
            || matches!(kind, ExprKind::Builtin { builtin, .. } if builtin.is(BuiltinTraits::NATIVE));
        require(module.may_be_native || !is_native, "`may_be_native` has not been set", span)?;
        let reference = |id: ExprId| Some(exprs.ty(id)).filter(|ty| ty.is_reference());
        let pointer = |id: ExprId| Some(exprs.ty(id)).filter(|ty| ty.is_pointer());
        let (expected, otherwise) = match kind {
            ExprKind::Const { value, .. } => {
                (Some(module.constants.ty(value)), "a constant is mistyped")
            }
            ExprKind::Override(id) => (
                module.overrides.get(id).map(|declared| declared.ty),
                "an override is mistyped or gone",
            ),
            ExprKind::Global(id) => (
                module.globals.get(id).map(|global| global.expr_type()),
                "a variable is mistyped or gone",
            ),
            ExprKind::Local(id) => {
                let function = self.function.filter(|_| self.in_scope[index_of(id)]);
                let ty = function.map(|function| function.locals[id].expr_type());
                (ty, "a local is mistyped or out of scope")
            }
            ExprKind::Load(from) => (reference(from).map(TypeId::store), "a load is mistyped"),
            ExprKind::AddressOf(of) => (reference(of).map(TypeId::to_pointer), "a `&` is mistyped"),
            ExprKind::Deref(of) => (pointer(of).map(TypeId::to_reference), "a `*` is mistyped"),
            ExprKind::Member { base, index } => {
                (self.member_type(exprs.ty(base), index), "a member access is mistyped")
            }
            ExprKind::Index { base, index } => {
                (self.element_type(exprs.ty(base), index), "an index is mistyped or out of range")
            }
            ExprKind::Swizzle { base, swizzle } => {
                (swizzle_type(exprs.ty(base), swizzle.components()), "a swizzle is mistyped")
            }
            ExprKind::Unary { op, operand } => {
                (unary_type(op, exprs.ty(operand)), "a unary operator is mistyped")
            }
            ExprKind::Binary { op, left, right } => {
                (binary_type(op, exprs.ty(left), exprs.ty(right)), "a binary operator is mistyped")
            }
            ExprKind::Convert(operand) => {
                let from = exprs.ty(operand);
                let converted =
                    from.scalar().and(ty.scalar()).map(|scalar| from.with_scalar(scalar));
                (converted, "a conversion is mistyped")
            }
            ExprKind::Construct(parts) => {
                (self.constructs(ty, &exprs[parts]).then_some(ty), "a constructor is mistyped")
            }
            ExprKind::Call { function, args } => {
                let callee = module.functions.get(function);
                let callee = callee.filter(|callee| self.accepts(callee, &exprs[args]));
                (callee.map(|callee| callee.result), "a call is mistyped or its function is gone")
            }
            ExprKind::Builtin { builtin, args } => {
                (self.builtin_type(builtin, ty, &exprs[args]), "a builtin call is mistyped")
            }
            _ => (None, "the verifier does not know this kind of expression"),
        };
        require(expected == Some(ty), otherwise, span)
    }

    fn member_type(&self, base: TypeId, index: u32) -> Option<TypeId> {
        let (types, composite) = (&self.module.types, base.unwrap_ref());
        let has_members = composite.is_vector() || types.as_struct(composite).is_some();
        let exists = has_members && index < types.part_count(composite)?;
        Some(base.with_store(types.part(composite, index).filter(|_| exists)?))
    }

    fn element_type(&self, base: TypeId, index: ExprId) -> Option<TypeId> {
        let (element, count) = self.module.types.indexed(base.unwrap_ref())?;
        let constant =
            self.exprs.constant(index).and_then(|value| self.module.constants.integer(value));
        let is_in_range = match (constant, count) {
            (Some(index), Count::Fixed(count)) => (0..count.into()).contains(&index),
            _ => true,
        };
        (is_index(self.exprs.ty(index)) && is_in_range).then(|| base.with_store(element))
    }

    fn constructs(&self, ty: TypeId, parts: &[ExprId]) -> bool {
        let types = &self.module.types;
        let mut given = parts.iter().map(|&part| self.exprs.ty(part));
        match types.get(ty) {
            Type::Vector { size, scalar } => {
                let width = |part: TypeId| part.width().filter(|_| part.scalar() == Some(scalar));
                let total = given.map(width).sum::<Option<u32>>();
                total == Some(size) || total == Some(1)
            }
            Type::Matrix { columns, rows, scalar } if parts.len() as u32 == columns * rows => {
                given.all(|part| part == TypeId::of(scalar))
            }
            _ => {
                types.part_count(ty) == Some(parts.len() as u32)
                    && given.zip(0..).all(|(part, index)| types.part(ty, index) == Some(part))
            }
        }
    }

    fn accepts(&self, callee: &Function, args: &[ExprId]) -> bool {
        let is_buffer = |ty: TypeId| matches!(self.module.types.get(ty.store()), Type::Buffer(_));
        let fits = |param: TypeId, arg: TypeId| {
            let both_buffers = is_buffer(param) && is_buffer(arg);
            param == arg || (both_buffers && param == arg.with_store(param.store()))
        };
        let mut pairs = callee.params.iter().zip(args);
        callee.entry_point.is_none()
            && callee.params.len() == args.len()
            && pairs.all(|(param, &arg)| fits(callee.locals[param.local].ty, self.exprs.ty(arg)))
    }

    fn builtin_type(&mut self, builtin: Builtin, ty: TypeId, args: &[ExprId]) -> Option<TypeId> {
        let args: SmallVec<[TypeId; 8]> = args.iter().map(|&arg| self.exprs.ty(arg)).collect();
        let template = builtin.is(BuiltinTraits::TEMPLATED).then(|| ty.store());
        let signature = builtin.signature(self.scratch, template, &args)?;
        (signature.params() == &args[..]).then(|| signature.result())
    }
}

fn swizzle_type(base: TypeId, components: &[u8]) -> Option<TypeId> {
    let vector = Some(base.unwrap_ref()).filter(|ty| ty.is_vector())?;
    let width = vector.width()?;
    let fits =
        components.len() > 1 && components.iter().all(|&component| u32::from(component) < width);
    let scalar = vector.scalar().filter(|_| fits)?;
    Some(base.with_store(TypeId::vector(components.len() as u32, scalar)))
}

fn is_writable(ty: TypeId) -> bool {
    ty.is_reference() && ty.view().is_some_and(|view| view.access.can_write())
}

fn is_index(ty: TypeId) -> bool {
    matches!(ty, TypeId::I32 | TypeId::U32)
}

/// What a search relies on a node's [`Uses`] to hold.
fn uses_of_kind(exprs: &Exprs, id: ExprId) -> Uses {
    match exprs[id].kind {
        ExprKind::Global(_) => Uses::GLOBAL,
        ExprKind::Override(_) => Uses::OVERRIDE,
        ExprKind::Call { .. } => Uses::CALL,
        ExprKind::Builtin { .. } => Uses::BUILTIN,
        ExprKind::AddressOf(_) | ExprKind::Deref(_) => Uses::POINTER,
        ExprKind::Index { index, .. } if exprs.constant(index).is_none() => Uses::DYNAMIC_INDEX,
        ExprKind::Binary { op, .. } if op.is_shift() => Uses::SHIFT,
        ExprKind::Binary { op, .. } if op.is_division() && exprs.ty(id).is_integer() => {
            Uses::DIVISION
        }
        _ => Uses::empty(),
    }
}
