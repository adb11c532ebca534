use crate::kit::{Editor, Helpers};
use crate::sem::{
    BinaryOp, BuiltinValue, Extension, LocalId, LocalKind, Module, Stage, Stmt, TypeId,
};
use crate::{Result, Transform};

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
/// That holds for a workgroup of one dimension. In any other, the subgroups count themselves in
/// workgroup memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct ComputeSubgroupIds;

const COUNT_SUBGROUPS: &str = "
    var<workgroup> subgroups_counted: atomic<u32>;

    fn count_subgroups(local_index: u32) -> vec2u {
        if local_index == 0 {
            atomicStore(&subgroups_counted, 0);
        }
        workgroupBarrier();
        var id = 0u;
        if subgroupElect() {
            id = atomicAdd(&subgroups_counted, 1);
        }
        workgroupBarrier();
        return vec2(subgroupBroadcastFirst(id), atomicLoad(&subgroups_counted));
    }";

impl Transform for ComputeSubgroupIds {
    type Output = ();

    fn name(&self) -> &'static str {
        "compute_subgroup_ids"
    }

    fn apply(&self, module: &mut Module) -> Result {
        let mut helpers = Helpers::default();
        let is_enabled = module.extensions.contains(Extension::Subgroups);
        Editor::edit_each(
            module,
            |_, function| is_enabled && function.stage() == Some(Stage::Compute),
            |editor| {
                let inputs = [BuiltinValue::SubgroupId, BuiltinValue::NumSubgroups];
                let inputs = inputs.map(|builtin| editor.find_input(builtin));
                if inputs == [None, None] {
                    return Ok(());
                }
                match editor.function.entry_point.and_then(|it| it.fixed_workgroup_size()) {
                    Some([invocations, 1, 1]) => divide(editor, inputs, invocations),
                    _ => count(editor, inputs, &mut helpers)?,
                }
                Ok(())
            },
        )
    }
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

fn count(editor: &mut Editor, inputs: [Option<LocalId>; 2], helpers: &mut Helpers<()>) -> Result {
    let helper = helpers.get(editor.module, (), |_| COUNT_SUBGROUPS.to_owned())?;
    let index = editor.input(BuiltinValue::LocalInvocationIndex, TypeId::U32);
    let value = editor.call(helper, [index]);
    let local = editor.add_local("subgroups", LocalKind::Let, editor.ty(value));
    for (component, param) in (0..).zip(inputs) {
        if let Some(param) = param {
            editor.compute_input(param, |editor| editor.member(local, component));
        }
    }
    editor.move_to_start(editor.function.body);
    editor.emit(Stmt::Let { local, value });
    Ok(())
}
