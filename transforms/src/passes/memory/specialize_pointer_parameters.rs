use super::inline_pointer_lets::inline_lets;
use crate::kit::{AccessPath, Arguments, Editor, Root, Specializer, StepKind};
use crate::limits::check_parameter_count;
use crate::sem::{
    AddressSpace, Builtin, ExprId, ExprKind, Function, GlobalId, Io, LocalId, LocalKind, Module,
    Scalar, Stmt, TypeId, Uses,
};
use crate::{Budget, Contract, Guarantees, InlinePointerLets, Result, Transform};

/// Clones a function for each shape of pointer that it is called with: a variable and a path of
/// members, with the indices passed as arguments. Afterwards every access to a buffer or to
/// workgroup memory names its variable.
///
/// ```wgsl
/// fn total(p: ptr<storage, Pair>) -> f32 { return p.a + p.b; }
/// let t = total(&data.pairs[i]);
/// // becomes
/// fn total(p_index: u32) -> f32 { return data.pairs[p_index].a + data.pairs[p_index].b; }
/// let t = total(u32(i));
/// ```
///
/// It includes [`InlinePointerLets`]. Where a `buffer` is passed, it must follow
/// [`CheckBufferViews`](crate::CheckBufferViews), because it forgets the parameter's size.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SpecializePointerParameters {
    /// The target can pass a `function` or `private` pointer only to a whole variable, so a pointer
    /// to a part becomes one to its variable, and indices.
    pub whole_variables_only: bool,
}

/// What a clone knows of a pointer argument.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Shape {
    position: usize,
    root: ShapeRoot,
    steps: Vec<ShapeStep>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ShapeRoot {
    Global(GlobalId),
    /// A pointer of this type is still passed.
    Passed(TypeId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ShapeStep {
    Member(u32),
    Index,
    View { ty: TypeId, has_size: bool },
}

impl Transform for SpecializePointerParameters {
    type Output = ();

    fn name(&self) -> &'static str {
        "specialize_pointer_parameters"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code().leaves(Guarantees::NAMED_BUFFERS)
    }

    fn apply(&self, module: &mut Module) -> Result {
        InlinePointerLets.apply(module)?;
        let takes_pointer = |function: &Function| {
            function.params.iter().any(|param| function.locals[param.local].ty.is_pointer())
        };
        if !module.functions.values().any(takes_pointer)
            || !module.functions.values().any(|function| self.may_need_clones(function))
        {
            return Ok(());
        }
        let mut budget = Budget::for_module(module);
        Specializer::visit_callers_first(module, |clones, module, id| {
            if !module.functions[id].uses().contains(Uses::CALL) {
                return Ok(());
            }
            Editor::edit(module, id, |editor| {
                let calls = editor.calls();
                calls
                    .into_iter()
                    .try_for_each(|call| self.specialize(editor, clones, &mut budget, call))
            })
        })
    }
}

impl SpecializePointerParameters {
    /// Whether a function may pass a pointer that cannot be passed as it is.
    fn may_need_clones(&self, function: &Function) -> bool {
        let exprs = &function.exprs;
        function.uses().contains(Uses::CALL | Uses::POINTER)
            && exprs.iter().any(|(_, expr)| match expr.kind {
                ExprKind::Call { args, .. } => exprs[args]
                    .iter()
                    .any(|&arg| exprs.ty(arg).is_pointer() && self.path(function, arg).is_some()),
                _ => false,
            })
    }

    /// The path of a pointer argument, unless it can be passed as it is.
    fn path(&self, function: &Function, arg: ExprId) -> Option<AccessPath> {
        let is_local = matches!(
            function.exprs.ty(arg).space()?,
            AddressSpace::Function | AddressSpace::Private
        );
        let path = AccessPath::of(&function.exprs, arg)?;
        let is_wanted = match path.root {
            Root::Global(_) if !is_local => true,
            _ => self.whole_variables_only && !path.steps.is_empty(),
        };
        is_wanted.then_some(path)
    }

    fn specialize(
        &self,
        editor: &mut Editor,
        clones: &mut Specializer<Vec<Shape>>,
        budget: &mut Budget,
        call: ExprId,
    ) -> Result {
        let ExprKind::Call { function, .. } = editor[call].kind else { return Ok(()) };
        let (mut shapes, mut args) = (Vec::new(), Arguments::new());
        for (position, arg) in editor.operands(call).into_iter().enumerate() {
            match self.path(&editor.function, arg) {
                Some(path) => shapes.push(take_apart(editor, position, &path, &mut args)),
                None => args.push(arg),
            }
        }
        if !shapes.is_empty() {
            let clone = clones.get(editor.module, function, &shapes, |module, clone| {
                Editor::edit(module, clone, |editor| adapt(editor, budget, &shapes))
            })?;
            editor.replace_with_call(call, clone, &args[..]);
        }
        Ok(())
    }
}

/// The shape of a path. What the shape leaves out goes into `args`.
fn take_apart(
    editor: &mut Editor,
    position: usize,
    path: &AccessPath,
    args: &mut Arguments,
) -> Shape {
    let root = match path.root {
        Root::Global(global) if editor.module.globals[global].space != AddressSpace::Private => {
            ShapeRoot::Global(global)
        }
        root => {
            let root = editor.expr(root);
            let pointer = if editor.ty(root).is_pointer() { root } else { editor.address_of(root) };
            args.push(pointer);
            ShapeRoot::Passed(editor.ty(pointer))
        }
    };
    let mut steps = Vec::new();
    for step in &path.steps {
        let (step, operands) = match step.kind {
            StepKind::Member(index) => (ShapeStep::Member(index), [None, None]),
            StepKind::Index(index) => (ShapeStep::Index, [Some(index), None]),
            StepKind::View { offset, size } => {
                (ShapeStep::View { ty: step.to, has_size: size.is_some() }, [Some(offset), size])
            }
        };
        steps.push(step);
        args.extend(
            operands.into_iter().flatten().map(|operand| editor.convert(operand, Scalar::U32)),
        );
    }
    Shape { position, root, steps }
}

/// Turns the parameters that `shapes` describes into `let`s, and inlines those.
fn adapt(editor: &mut Editor, budget: &mut Budget, shapes: &[Shape]) -> Result {
    editor.move_to_start(editor.function.body);
    let mut shapes = shapes.iter().peekable();
    for (position, param) in std::mem::take(&mut editor.function.params).into_iter().enumerate() {
        let Some(shape) = shapes.next_if(|shape| shape.position == position) else {
            editor.function.params.push(param);
            continue;
        };
        let value = put_together(editor, param.local, shape);
        editor.function.locals[param.local].kind = LocalKind::Let;
        editor.emit(Stmt::Let { local: param.local, value });
    }
    inline_lets(editor, budget, &|_, ty| ty.is_pointer())?;
    check_parameter_count(editor.module, &editor.function)
}

/// The pointer that `original` was, from new parameters.
fn put_together(editor: &mut Editor, original: LocalId, shape: &Shape) -> ExprId {
    let add_param = |editor: &mut Editor, role: &str, ty: TypeId| {
        let name =
            format!("{}_{role}", &editor.module.names[editor.function.locals[original].name]);
        let param = editor.function.add_param(editor.module.names.intern(&name), ty, Io::default());
        editor.expr(param)
    };
    let mut reference = match shape.root {
        ShapeRoot::Global(global) => editor.expr(global),
        ShapeRoot::Passed(ty) => {
            let root = add_param(editor, "root", ty);
            editor.deref(root)
        }
    };
    for &step in &shape.steps {
        reference = match step {
            ShapeStep::Member(index) => editor.member(reference, index),
            ShapeStep::Index => {
                let index = add_param(editor, "index", TypeId::U32);
                editor.element(reference, index)
            }
            ShapeStep::View { ty, has_size } => {
                let mut args = vec![editor.address_of(reference)];
                args.push(add_param(editor, "offset", TypeId::U32));
                args.extend(has_size.then(|| add_param(editor, "size", TypeId::U32)));
                let builtin = if has_size { Builtin::BufferArrayView } else { Builtin::BufferView };
                let view = editor.builtin_with(builtin, Some(ty), &args);
                editor.deref(view)
            }
        };
    }
    editor.address_of(reference)
}
