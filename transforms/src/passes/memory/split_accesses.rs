//! Splitting loads and stores of whole composites into those of their parts.

use crate::kit::{Arguments, Editor, Hoisted};
use crate::sem::{
    AddressSpace, ConstValue, Count, ExprId, ExprKind, Function, Module, Traits, Type, TypeId, Uses,
};
use crate::{Budget, Contract, Result, Transform};

/// Splits each store to a storage buffer that would cover padding, which WGSL leaves untouched.
///
/// ```wgsl
/// struct Light { on: u32, color: vec3f }
/// lights[i] = light;
/// // becomes
/// lights[i].on = light.on;
/// lights[i].color = light.color;
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct PreservePadding;

impl Transform for PreservePadding {
    type Output = ();

    fn name(&self) -> &'static str {
        "preserve_padding"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let has_padding = |module: &Module, ty| module.types.has(ty, Traits::HAS_PADDING);
        let is_padded = |module: &Module, ty: TypeId| {
            ty.view().is_some_and(|view| {
                view.space == AddressSpace::Storage
                    && view.access.can_write()
                    && has_padding(module, view.store)
            })
        };
        let may_store = |module: &Module, function: &Function| {
            may_name_a_buffer(function)
                && function.exprs.iter().any(|node| is_padded(module, node.1.ty))
        };
        let mut splitter = Splitter::new(module, has_padding);
        Editor::edit_each(module, may_store, |editor| {
            splitter.stores(editor, |editor, target| is_padded(editor.module, editor.ty(target)))
        })
    }
}

/// Splits each load and store of a struct or array in a buffer or among the immediates, for a
/// target where such a type differs from the same type elsewhere. A long array takes a loop.
///
/// ```wgsl
/// let light = lights[i];
/// // becomes
/// let light = Light(lights[i].on, lights[i].color);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct SplitBufferAccesses;

impl Transform for SplitBufferAccesses {
    type Output = ();

    fn name(&self) -> &'static str {
        "split_buffer_accesses"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let splits = |_: &Module, ty: TypeId| ty.scalar().is_none();
        let is_wanted = |function: &Function, module: &Module, reference: ExprId| {
            let view = function.exprs.ty(reference).view();
            view.is_some_and(|view| view.space.is_host_shared() && splits(module, view.store))
        };
        let mut splitter = Splitter::new(module, splits);
        Editor::edit_each(
            module,
            |_, function| may_name_a_buffer(function),
            |editor| {
                let is_wanted =
                    |editor: &Editor, id| is_wanted(&editor.function, editor.module, id);
                splitter.stores(editor, is_wanted)?;
                splitter.loads(editor, is_wanted)
            },
        )
    }
}

fn may_name_a_buffer(function: &Function) -> bool {
    function.uses().intersects(Uses::GLOBAL | Uses::POINTER)
}

/// An array of more elements than this is copied by a loop.
const LONGEST_UNROLLED: u32 = 4;

/// No one access adds more nodes than this.
const LONGEST_PATH: usize = 2048;

/// Splits accesses down to the types that `splits` refuses.
pub(crate) struct Splitter<S> {
    splits: S,
    budget: Budget,
    /// The size of the function at the last access.
    last_bound: usize,
}

impl<S: Fn(&Module, TypeId) -> bool + Copy> Splitter<S> {
    pub(crate) fn new(module: &Module, splits: S) -> Self {
        Splitter { splits, budget: Budget::for_module(module), last_bound: usize::MAX }
    }

    /// Splits the loads through the references that `wanted` accepts, which must be to memory that
    /// other invocations see.
    pub(crate) fn loads(
        &mut self,
        editor: &mut Editor,
        wanted: impl Fn(&Editor, ExprId) -> bool,
    ) -> Result {
        if !editor.function.uses().contains(Uses::COMPOSITE_LOAD) {
            return Ok(());
        }
        let splits = self.splits;
        let is_wanted = |editor: &Editor, id: ExprId| match editor[id].kind {
            ExprKind::Load(from) => splits(editor.module, editor.ty(id)) && wanted(editor, from),
            _ => false,
        };
        // A read-only matrix whose reference can be repeated needs no statement, so it is split
        // where it is. That does no harm to a dead node, and spares a walk of the tree.
        let mut needs_statements = false;
        for id in editor.function.exprs.ids() {
            if !is_wanted(editor, id) {
                continue;
            }
            let reference = editor.function.exprs.unwrap_load(id);
            let is_fixed = editor.ty(reference).view().is_some_and(|view| !view.access.can_write());
            if is_fixed && editor.ty(id).is_matrix() && editor.is_free_to_copy(reference) {
                let value = self.load(editor, reference)?;
                editor.replace(id, value);
            } else {
                needs_statements = true;
            }
        }
        if !needs_statements {
            return Ok(());
        }
        for Hoisted { stmt, expr } in editor.hoist_using(Uses::COMPOSITE_LOAD, is_wanted) {
            let reference = editor.function.exprs.unwrap_load(expr);
            editor.move_before(stmt);
            editor.share(reference);
            let value = self.load(editor, reference)?;
            editor.replace(expr, value);
        }
        Ok(())
    }

    /// Splits the stores through the references that `wanted` accepts.
    pub(crate) fn stores(
        &mut self,
        editor: &mut Editor,
        wanted: impl Fn(&Editor, ExprId) -> bool,
    ) -> Result {
        let (exprs, splits) = (&editor.function.exprs, self.splits);
        let is_split = |editor: &Editor, target| {
            splits(editor.module, editor.ty(target).store()) && wanted(editor, target)
        };
        // Few functions have such a store, and a scan is quicker than a walk.
        if !editor
            .function
            .stmts
            .all()
            .filter_map(|(_, stmt)| stmt.target(exprs))
            .any(|target| is_split(editor, target))
        {
            return Ok(());
        }
        for stmt in editor.find_stores(is_split) {
            let (target, value) = editor.expand_store(stmt);
            editor.share(target);
            match struct_arguments(editor, value) {
                Some(members) => members.into_iter().for_each(|member| editor.share(member)),
                None => editor.share(value),
            }
            self.store(editor, target, value)?;
            editor.remove(stmt);
        }
        Ok(())
    }

    fn load(&mut self, editor: &mut Editor, reference: ExprId) -> Result<ExprId> {
        let ty = editor.ty(reference).store();
        match self.division(editor, ty)? {
            Division::Whole => Ok(editor.value(reference)),
            Division::Parts(count) => {
                let mut parts = Arguments::new();
                for index in 0..count {
                    let part = part_of(editor, reference, index);
                    parts.push(self.load(editor, part)?);
                }
                Ok(editor.construct(ty, &parts[..]))
            }
            Division::Loop(count) => {
                let copy = editor.declare_zeroed_var("elements", ty);
                editor.for_range(0u32, count, 1, |editor, i| {
                    let element = editor.element(reference, i);
                    let value = self.load(editor, element)?;
                    let target = editor.element(copy, i);
                    editor.assign(target, value);
                    Ok(editor.value(copy))
                })
            }
        }
    }

    fn store(&mut self, editor: &mut Editor, target: ExprId, value: ExprId) -> Result {
        match self.division(editor, editor.ty(value))? {
            Division::Whole => {
                editor.assign(target, value);
                Ok(())
            }
            Division::Parts(count) => {
                let members = struct_arguments(editor, value);
                (0..count).try_for_each(|index| {
                    let part = match &members {
                        Some(members) => members[index as usize],
                        None => part_of(editor, value, index),
                    };
                    let target = part_of(editor, target, index);
                    self.store(editor, target, part)
                })
            }
            Division::Loop(count) => editor.for_range(0u32, count, 1, |editor, i| {
                let constant = editor.function.exprs.constant(value);
                let element = match constant.map(|value| editor.module.constants.get(value)) {
                    Some(ConstValue::Zero | ConstValue::Splat(_)) => part_of(editor, value, 0),
                    _ => editor.element(value, i),
                };
                let target = editor.element(target, i);
                self.store(editor, target, element)
            }),
        }
    }

    fn division(&mut self, editor: &Editor, ty: TypeId) -> Result<Division> {
        let module = &*editor.module;
        // Each part repeats the path to it, so what the last one added is a fair price.
        let nodes = editor.function.exprs.bound();
        let added = nodes.saturating_sub(std::mem::replace(&mut self.last_bound, nodes));
        self.budget.spend_on(
            1 + added.min(LONGEST_PATH),
            editor.span(),
            "copying this value by its parts",
        )?;
        Ok(match module.types.get(ty) {
            _ if !(self.splits)(module, ty) => Division::Whole,
            Type::Array { element, count: Count::Fixed(count) }
                if count > LONGEST_UNROLLED || (count > 1 && element.scalar().is_none()) =>
            {
                Division::Loop(count)
            }
            _ => module.types.part_count(ty).map_or(Division::Whole, Division::Parts),
        })
    }
}

enum Division {
    Whole,
    Parts(u32),
    Loop(u32),
}

/// A part of a copy of `whole`.
fn part_of(editor: &mut Editor, whole: ExprId, index: u32) -> ExprId {
    if let Some(constant) = editor.function.exprs.constant(whole) {
        let part = editor.module.constants.part(&editor.module.types, constant, index);
        return editor.expr(part);
    }
    let whole = editor.copy(whole);
    editor.part(whole, index)
}

/// The arguments of a struct's constructor.
fn struct_arguments(editor: &Editor, value: ExprId) -> Option<Arguments> {
    editor.module.types.as_struct(editor.ty(value))?;
    matches!(editor[value].kind, ExprKind::Construct(_)).then(|| editor.operands(value))
}
