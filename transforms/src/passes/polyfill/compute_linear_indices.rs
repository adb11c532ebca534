use crate::kit::{Editor, needs_overrides};
use crate::sem::{BinaryOp, BuiltinValue, LocalId, Module, Scalar, Stage, TypeId};
use crate::{Contract, Guarantees, Result, Transform};

/// Computes `workgroup_index` and `global_invocation_index`, which no target has, from the ids.
///
/// ```wgsl
/// fn main(@builtin(workgroup_index) index: u32) {}
/// // becomes
/// fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) count: vec3u) {
///     let index = (id.z * count.y + id.y) * count.x + id.x;
/// }
/// ```
///
/// Overrides must have been substituted.
#[derive(Clone, Copy, Debug, Default)]
pub struct ComputeLinearIndices;

impl Transform for ComputeLinearIndices {
    type Output = ();

    fn name(&self) -> &'static str {
        "compute_linear_indices"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code().and_precedes(Guarantees::ARRANGED_IO)
    }

    fn apply(&self, module: &mut Module) -> Result {
        Editor::edit_each(
            module,
            |_, function| function.stage() == Some(Stage::Compute),
            |editor| {
                if let Some(param) = editor.find_input(BuiltinValue::WorkgroupIndex) {
                    compute(editor, param, BuiltinValue::WorkgroupId, [1; 3]);
                }
                if let Some(param) = editor.find_input(BuiltinValue::GlobalInvocationIndex) {
                    let size =
                        editor.function.entry_point.and_then(|stage| stage.fixed_workgroup_size());
                    let size = size.ok_or_else(|| needs_overrides(editor.function.span))?;
                    compute(editor, param, BuiltinValue::GlobalInvocationId, size);
                }
                Ok(())
            },
        )
    }
}

/// Numbers the values of `id`, of which each workgroup has `per_workgroup` along each axis.
fn compute(editor: &mut Editor, param: LocalId, id: BuiltinValue, per_workgroup: [u32; 3]) {
    let vec3u = TypeId::vector(3, Scalar::U32);
    let id = editor.input(id, vec3u);
    let workgroups = editor.input(BuiltinValue::NumWorkgroups, vec3u);
    editor.compute_input(param, |editor| {
        let mut index = editor.member(id, 2);
        for axis in [1, 0] {
            let mut extent = editor.member(workgroups, axis);
            if per_workgroup[axis as usize] > 1 {
                extent = editor.binary(extent, BinaryOp::Multiply, per_workgroup[axis as usize]);
            }
            let (scaled, along) =
                (editor.binary(index, BinaryOp::Multiply, extent), editor.member(id, axis));
            index = editor.binary(scaled, BinaryOp::Add, along);
        }
        index
    });
}
