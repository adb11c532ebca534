use crate::kit::{AccessPath, Editor, PathStep, StepKind};
use crate::sem::{
    AddressSpace, BinaryOp, Builtin, ExprId, Function, Literal, Module, TypeId, Uses,
};
use crate::{Budget, Contract, Result, Transform};

/// Rewrites a store at a run-time index into a vector, a matrix, or an array inside a struct. FXC
/// keeps those in registers that it cannot index (<https://crbug.com/tint/1206>).
///
/// ```wgsl
/// v[i] = x;
/// m[i] = column;
/// s.items[i] = x;
/// // becomes
/// v = select(v, vec2(x), vec2(i) == vec2(0, 1));
/// if i == 0 { m[0] = column; }
/// if i == 1 { m[1] = column; }
/// var copy = s.items;
/// copy[i] = x;
/// s.items = copy;
/// ```
///
/// It does not look into pointer arguments, so it must follow
/// [`SpecializePointerParameters`](crate::SpecializePointerParameters).
#[derive(Clone, Copy, Debug, Default)]
pub struct StoreAtFixedPlaces;

impl Transform for StoreAtFixedPlaces {
    type Output = ();

    fn name(&self) -> &'static str {
        "store_at_fixed_places"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let mut budget = Budget::for_module(module);
        let may_index =
            |_: &Module, function: &Function| function.uses().contains(Uses::DYNAMIC_INDEX);
        Editor::edit_each(module, may_index, |editor| {
            for stmt in editor.find_stores(|editor, target| Obstacle::on(editor, target).is_some())
            {
                let nodes = editor.function.exprs.bound();
                let (target, value) = editor.expand_store(stmt);
                editor.share(target);
                editor.share(value);
                store(editor, target, value);
                let added = editor.function.exprs.bound() - nodes;
                budget.spend_on(added, editor.span(), "storing at a run-time index")?;
                editor.remove(stmt);
            }
            Ok(())
        })
    }
}

/// The first step of a target that FXC cannot store through.
struct Obstacle {
    path: AccessPath,
    position: usize,
    index: ExprId,
}

impl Obstacle {
    fn on(editor: &Editor, target: ExprId) -> Option<Obstacle> {
        let space = editor.ty(target).space().filter(|&space| space != AddressSpace::Storage)?;
        let path = AccessPath::of(&editor.function.exprs, target)?;
        let mut is_in_struct = false;
        for (position, step) in path.steps.iter().enumerate() {
            // Workgroup memory has addresses, but a vector or matrix there is still one value.
            let is_in_registers =
                step.from.scalar().is_some() || (is_in_struct && space != AddressSpace::Workgroup);
            match step.kind {
                StepKind::Index(index) if is_in_registers && editor.integer(index).is_none() => {
                    return Some(Obstacle { path, position, index });
                }
                StepKind::Member(_) => is_in_struct = true,
                _ => {}
            }
        }
        None
    }

    /// A new reference to what the step indexes.
    fn container(&self, editor: &mut Editor) -> ExprId {
        let root = editor.expr(self.path.root);
        let root = if editor.ty(root).is_pointer() { editor.deref(root) } else { root };
        follow(editor, root, &self.path.steps[..self.position])
    }
}

fn follow(editor: &mut Editor, start: ExprId, steps: &[PathStep]) -> ExprId {
    steps.iter().fold(start, |base, step| match step.kind {
        StepKind::Member(index) => editor.member(base, index),
        StepKind::Index(index) => {
            let index = editor.copy(index);
            editor.element(base, index)
        }
        StepKind::View { .. } => unreachable!("views have become arrays of words"),
    })
}

/// The indices of `target`, and `value`, must be free to copy.
fn store(editor: &mut Editor, target: ExprId, value: ExprId) {
    let Some(obstacle) = Obstacle::on(editor, target) else {
        editor.assign(target, value);
        return;
    };
    let ty = obstacle.path.steps[obstacle.position].from;
    if ty.is_vector() {
        store_component(editor, &obstacle, ty, value);
    } else if let Some((columns, _)) = ty.matrix_shape() {
        store_in_column(editor, &obstacle, columns, value);
    } else {
        store_through_copy(editor, &obstacle, value);
    }
}

fn store_component(editor: &mut Editor, obstacle: &Obstacle, vector: TypeId, value: ExprId) {
    let scalar = editor.ty(obstacle.index).scalar().expect("an index is an integer");
    let lanes = vector.with_scalar(scalar);
    let numbers: Vec<_> = (0..vector.width().expect("it is a vector"))
        .map(|lane| editor.expr(Literal::small(scalar, lane as i16)))
        .collect();
    let numbers = editor.construct(lanes, &numbers[..]);
    let index = editor.copy(obstacle.index);
    let indices = editor.construct(lanes, [index]);
    let is_chosen = editor.binary(indices, BinaryOp::Equal, numbers);
    let (old, new) = (obstacle.container(editor), editor.construct(vector, [value]));
    let blend = editor.builtin(Builtin::Select, [old, new, is_chosen]);
    let target = obstacle.container(editor);
    editor.assign(target, blend);
}

/// Only the chosen column is written, since another invocation may be writing its neighbour.
fn store_in_column(editor: &mut Editor, obstacle: &Obstacle, columns: u32, value: ExprId) {
    let scalar = editor.ty(obstacle.index).scalar().expect("an index is an integer");
    for column in 0..columns {
        let index = editor.copy(obstacle.index);
        let is_chosen =
            editor.binary(index, BinaryOp::Equal, Literal::small(scalar, column as i16));
        editor.if_then(is_chosen, |editor| {
            let matrix = obstacle.container(editor);
            let column = editor.element(matrix, column);
            let target = follow(editor, column, &obstacle.path.steps[obstacle.position + 1..]);
            let value = editor.copy(value);
            store(editor, target, value);
        });
    }
}

fn store_through_copy(editor: &mut Editor, obstacle: &Obstacle, value: ExprId) {
    let array = obstacle.container(editor);
    let copy = editor.declare_var("copy", array);
    let start = editor.expr(copy);
    let target = follow(editor, start, &obstacle.path.steps[obstacle.position..]);
    store(editor, target, value);
    let array = obstacle.container(editor);
    editor.assign(array, copy);
}
