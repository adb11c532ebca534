//! Pipeline creation: giving overrides their values, and the checks that wait for those.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smalt_lang::Diagnostic;

use crate::eval::check_buffer_size;
use crate::fold::Application;
use crate::resolve::{check_subgroup_size, check_value_size};
use crate::sem::*;
use crate::wording::did_you_mean;

/// The values that a pipeline gives to overrides.
#[derive(Clone, Debug, Default)]
pub struct OverrideValues(FxHashMap<OverrideId, Literal>);

impl OverrideValues {
    /// Looks up each key, a name or an `@id` in decimal, and converts its value as WebGPU does.
    /// `module` must still have all of its overrides, the unused ones too.
    ///
    /// # Errors
    ///
    /// A key names no override, two name the same one, or a value does not fit its type.
    pub fn new<'a>(
        module: &Module,
        values: impl IntoIterator<Item = (&'a str, f64)>,
    ) -> Result<OverrideValues, Diagnostic> {
        let mut values = values.into_iter().peekable();
        let mut result = OverrideValues::default();
        if values.peek().is_none() {
            return Ok(result);
        }
        let overrides = || module.overrides.iter();
        let by_name: FxHashMap<&str, OverrideId> = overrides()
            .filter_map(|(id, declared)| Some((&module.names[declared.name?], id)))
            .collect();
        let by_number: FxHashMap<String, OverrideId> =
            overrides().filter_map(|(id, declared)| Some((declared.id?.to_string(), id))).collect();

        for (key, value) in values {
            let Some(&id) = by_name.get(key).or_else(|| by_number.get(key)) else {
                let names =
                    overrides().filter_map(|(_, declared)| Some(&module.names[declared.name?]));
                let message = format!("the shader has no override `{key}`");
                let error = Diagnostic::error(Span::NONE, message);
                return Err(error.with_optional_help(did_you_mean(key, names)));
            };
            let Override { ty, span, .. } = module.overrides[id];
            let Some(literal) = from_number(value, ty) else {
                let ty = module.type_name(ty);
                let message = format!("the value {value:?} for `{key}` does not fit in `{ty}`");
                return Err(Diagnostic::error(span, message));
            };
            if result.0.insert(id, literal).is_some() {
                return Err(Diagnostic::error(span, format!("`{key}` is given two values")));
            }
        }
        Ok(result)
    }

    /// The value that an override is given, if it is given one.
    pub fn get(&self, id: OverrideId) -> Option<Literal> {
        self.0.get(&id).copied()
    }
}

/// WebIDL's conversions: integers are truncated and floats rounded, and either must then fit.
fn from_number(value: f64, ty: TypeId) -> Option<Literal> {
    let literal = match ty.scalar()? {
        Scalar::Bool => Literal::Bool(value != 0.0),
        Scalar::I32 => Literal::I32((value as i64).try_into().ok()?),
        Scalar::U32 => Literal::U32((value as i64).try_into().ok()?),
        Scalar::F32 => Literal::F32(value as f32),
        Scalar::F16 => Literal::F16(half::f16::from_f64(value)),
        Scalar::F64 => Literal::F64(value),
        Scalar::I16 => Literal::I16((value as i64).try_into().ok()?),
        Scalar::U16 => Literal::U16((value as i64).try_into().ok()?),
        Scalar::AbstractInt | Scalar::AbstractFloat | Scalar::I64 | Scalar::U64 => return None,
    };
    (value.is_finite() && literal.to_f64().is_finite()).then_some(literal)
}

/// Replaces every override in `module` with its value, folds what that makes constant, and makes
/// the checks of pipeline creation. Remove what the pipeline does not use first.
///
/// # Errors
///
/// The first pipeline-creation error. The module is then of no further use.
pub fn substitute_overrides(
    module: &mut Module,
    values: &OverrideValues,
) -> Result<(), Diagnostic> {
    if !module.overrides.is_empty() {
        let mut substitution =
            Substitution { module, values: FxHashMap::default(), types: FxHashMap::default() };
        substitution.run(values).map_err(|error| *error)?;
        module.overrides.retain(|_, _| false);
    }
    module.entry_points().try_for_each(|(_, function)| check_workgroup(function))
}

fn check_workgroup(function: &Function) -> Result<(), Diagnostic> {
    let Some(entry_point) = function.entry_point else { return Ok(()) };
    let Some([x, y, z]) = entry_point.fixed_workgroup_size() else { return Ok(()) };
    let error = |message| Diagnostic::error(function.span, message);
    if x.checked_mul(y).and_then(|area| area.checked_mul(z)).is_none() {
        return Err(error(format!("a workgroup of {x} by {y} by {z} has too many invocations")));
    }
    if let Some(Count::Fixed(size)) = entry_point.subgroup_size {
        check_subgroup_size(size).map_err(error)?;
        if !x.is_multiple_of(size) {
            return Err(error(format!(
                "the workgroup's width, {x}, is not a multiple of the subgroup size, {size}"
            )));
        }
    }
    Ok(())
}

/// Boxed, to keep the frames of the recursive walk small.
type Checked<T> = Result<T, Box<Diagnostic>>;

fn failure(span: Span) -> impl Fn(String) -> Box<Diagnostic> {
    move |message| Box::new(Diagnostic::error(span, message))
}

struct Substitution<'m> {
    module: &'m mut Module,
    /// An initializer that fails is an error only if something evaluates the override.
    values: FxHashMap<OverrideId, Checked<ConstId>>,
    /// What each override-sized type becomes.
    types: FxHashMap<TypeId, TypeId>,
}

impl Substitution<'_> {
    fn run(&mut self, given: &OverrideValues) -> Checked<()> {
        let mut exprs = std::mem::take(&mut self.module.exprs);
        for id in self.module.overrides.all_ids() {
            let Some(&declaration) = self.module.overrides.get(id) else { continue };
            let value = match (given.0.get(&id), declaration.initializer) {
                (Some(&literal), _) => Ok(self.module.constants.scalar(literal)),
                (None, Some(initializer)) => self
                    .fold(&mut exprs, initializer)
                    .map(|value| value.expect("it uses only overrides")),
                (None, None) => {
                    let name = declaration.name.map_or("", |name| &self.module.names[name]);
                    let message =
                        format!("the override `{name}` has no default, and needs a value");
                    return Err(failure(declaration.span)(message));
                }
            };
            self.values.insert(id, value);
        }

        for id in self.module.globals.all_ids() {
            let Some(&global) = self.module.globals.get(id) else { continue };
            self.module.globals[id].ty = self.fix_size(global.ty)?;
            if let Some(initializer) = global.initializer {
                self.fold(&mut exprs, initializer)?;
            }
        }
        self.module.exprs = exprs;

        for id in self.module.functions.all_ids() {
            if let Some(mut function) = self.module.functions.remove(id) {
                self.substitute_in(&mut function)?;
                self.module.functions.restore(id, function);
            }
        }
        Ok(())
    }

    fn substitute_in(&mut self, function: &mut Function) -> Checked<()> {
        if let Some(entry_point) = &mut function.entry_point {
            for count in &mut entry_point.workgroup_size {
                *count = self.fix_count(*count, "a workgroup size")?;
            }
            if let Some(count) = &mut entry_point.subgroup_size {
                *count = self.fix_count(*count, "a subgroup size")?;
            }
        }
        for local in function.locals.values_mut() {
            if local.ty.is_pointer() {
                local.ty = local.ty.with_store(self.fix_size(local.ty.store())?);
            }
        }
        if !self.types.is_empty() {
            let fixed = |ty: TypeId| self.types.get(&ty.store()).map(|&store| ty.with_store(store));
            function.exprs.map_types(|ty| fixed(ty).unwrap_or(ty));
        } else if !function.uses().contains(Uses::OVERRIDE) {
            return Ok(());
        }

        let Function { stmts, exprs, body, .. } = function;
        let mut outcome = Ok(());
        stmts.walk(*body, &mut |id, stmt| {
            if outcome.is_ok() {
                outcome = self.fold_statement(exprs, *stmt, stmts.span(id));
            }
        });
        outcome
    }

    fn fold_statement(&mut self, exprs: &mut Exprs, stmt: Stmt, span: Span) -> Checked<()> {
        for root in stmt.exprs() {
            self.fold(exprs, root)?;
        }
        if let Some(update) = Application::of_stmt(exprs, stmt) {
            update.fold(self.module).map_err(failure(span))?;
        }
        Ok(())
    }

    /// Folds the override-expressions in a tree, and gives its value if it is one itself.
    fn fold(&mut self, exprs: &mut Exprs, id: ExprId) -> Checked<Option<ConstId>> {
        let value = match exprs[id].kind {
            ExprKind::Const { value, .. } => return Ok(Some(value)),
            _ if !self.may_change(exprs.uses_of(id)) => return Ok(None),
            ExprKind::Override(id) => Some(self.values[&id].clone()?),
            ExprKind::Binary { op, left, right } if op.is_short_circuit() => {
                let first = self.fold(exprs, left)?;
                let deciding = Literal::Bool(op == BinaryOp::LogicalOr);
                let decides =
                    first.and_then(|value| self.module.constants.literal(value)) == Some(deciding);
                match self.fold(exprs, right) {
                    Err(_) if decides => first,
                    second => second?.and(self.evaluate(exprs, id)?),
                }
            }
            _ => {
                let mut operands = SmallVec::<[ExprId; 4]>::new();
                exprs.for_each_operand(id, |operand| operands.push(operand));
                for operand in operands {
                    self.fold(exprs, operand)?;
                }
                self.evaluate(exprs, id)?
            }
        };
        if let Some(value) = value {
            exprs.replace(id, Expr { kind: ExprKind::constant(value), ty: exprs.ty(id) });
        }
        Ok(value)
    }

    /// Whether a tree may hold an override, or a type that one has sized. The resolver has folded
    /// and checked the others.
    fn may_change(&self, uses: Uses) -> bool {
        uses.contains(Uses::OVERRIDE) || !self.types.is_empty()
    }

    /// Evaluates or checks one node whose operands have been folded.
    #[inline(never)]
    fn evaluate(&mut self, exprs: &Exprs, id: ExprId) -> Checked<Option<ConstId>> {
        let Some(node) = Application::of_expr(exprs, id) else { return Ok(None) };
        node.fold(self.module).map_err(failure(exprs.span(id)))
    }

    fn fix_size(&mut self, ty: TypeId) -> Checked<TypeId> {
        let (id, fixed) = match self.module.types.get(ty) {
            Type::Array { element, count: count @ Count::Override(id) } => {
                (id, Type::Array { element, count: self.fix_count(count, "an array's length")? })
            }
            Type::Buffer(size @ Count::Override(id)) => {
                (id, Type::Buffer(self.fix_count(size, "a buffer's size")?))
            }
            _ => return Ok(ty),
        };
        let failure = failure(self.module.overrides[id].span);
        if let Type::Buffer(Count::Fixed(size)) = fixed {
            check_buffer_size(self.module, size).map_err(&failure)?;
        }
        let fixed = self.module.types.intern(fixed);
        check_value_size(self.module, fixed).map_err(failure)?;
        self.types.insert(ty, fixed);
        Ok(fixed)
    }

    fn fix_count(&self, count: Count, what: &str) -> Checked<Count> {
        let Count::Override(id) = count else { return Ok(count) };
        match self.module.constants.integer(self.values[&id].clone()?).unwrap_or_default() {
            value @ 1.. => Ok(Count::Fixed(value as u32)),
            value => Err(failure(self.module.overrides[id].span)(format!(
                "this is {what}, so it must be positive, but it is {value}"
            ))),
        }
    }
}
