use crate::kit::{Editor, needs_overrides};
use crate::sem::{
    BinaryOp, BuiltinValue, Count, ExprId, Extension, LocalId, Module, Scalar, Stage, TypeId,
};
use crate::{ComputeLinearIndices, Contract, Guarantees, Result, Transform};

/// Computes `subgroup_id` and `num_subgroups`, for a target without them.
///
/// ```wgsl
/// fn main(@builtin(subgroup_id) id: u32) {}
/// // becomes
/// fn main(@builtin(local_invocation_index) index: u32, @builtin(subgroup_size) size: u32) {
///     let id = index / size;
/// }
/// ```
///
/// That holds only for a workgroup of one dimension, so any other becomes one row of as many
/// invocations, whose ids are computed from their index.
#[derive(Clone, Copy, Debug, Default)]
pub struct ComputeSubgroupIds;

const VEC3U: TypeId = TypeId::vector(3, Scalar::U32);

impl Transform for ComputeSubgroupIds {
    type Output = ();

    fn name(&self) -> &'static str {
        "compute_subgroup_ids"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code().and_precedes(Guarantees::ARRANGED_IO)
    }

    fn apply(&self, module: &mut Module) -> Result {
        if !module.extensions.contains(Extension::Subgroups) {
            return Ok(());
        }
        // A linear index would change with the workgroup's shape.
        ComputeLinearIndices.apply(module)?;
        Editor::edit_each(
            module,
            |_, function| function.stage() == Some(Stage::Compute),
            |editor| {
                let inputs = [BuiltinValue::SubgroupId, BuiltinValue::NumSubgroups];
                let inputs = inputs.map(|builtin| editor.find_input(builtin));
                if inputs != [None, None] {
                    let invocations = make_one_row(editor)?;
                    divide(editor, inputs, invocations);
                }
                Ok(())
            },
        )
    }
}

/// Gives the workgroup one dimension, and returns its size.
fn make_one_row(editor: &mut Editor) -> Result<u32> {
    let span = editor.function.span;
    let entry_point = editor.function.entry_point.as_mut().expect("only entry points have inputs");
    let size = entry_point.fixed_workgroup_size().ok_or_else(|| needs_overrides(span))?;
    let invocations = size.into_iter().fold(1, u32::saturating_mul);
    if size[0] == invocations {
        return Ok(invocations);
    }
    entry_point.workgroup_size = [invocations, 1, 1].map(Count::Fixed);

    let index = editor.input(BuiltinValue::LocalInvocationIndex, TypeId::U32);
    if let Some(param) = editor.find_input(BuiltinValue::LocalInvocationId) {
        editor.compute_input(param, |editor| local_id(editor, index, size));
    }
    if let Some(param) = editor.find_input(BuiltinValue::GlobalInvocationId) {
        let workgroup = editor.input(BuiltinValue::WorkgroupId, VEC3U);
        editor.compute_input(param, |editor| {
            let extents = editor.construct(VEC3U, size);
            let first = editor.binary(workgroup, BinaryOp::Multiply, extents);
            let within = local_id(editor, index, size);
            editor.binary(first, BinaryOp::Add, within)
        });
    }
    Ok(invocations)
}

fn local_id(editor: &mut Editor, index: LocalId, [width, height, _]: [u32; 3]) -> ExprId {
    let x = editor.binary(index, BinaryOp::Remainder, width);
    let row = editor.binary(index, BinaryOp::Divide, width);
    let y = editor.binary(row, BinaryOp::Remainder, height);
    let z = editor.binary(index, BinaryOp::Divide, width.saturating_mul(height));
    editor.construct(VEC3U, [x, y, z])
}

fn divide(editor: &mut Editor, [id, total]: [Option<LocalId>; 2], invocations: u32) {
    let size = editor.input(BuiltinValue::SubgroupSize, TypeId::U32);
    if let Some(param) = id {
        let index = editor.input(BuiltinValue::LocalInvocationIndex, TypeId::U32);
        editor.compute_input(param, |editor| editor.binary(index, BinaryOp::Divide, size));
    }
    if let Some(param) = total {
        editor.compute_input(param, |editor| {
            let last = editor.binary(invocations - 1, BinaryOp::Divide, size);
            editor.binary(last, BinaryOp::Add, 1u32)
        });
    }
}
