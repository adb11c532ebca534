use crate::kit::{CallGraph, Editor, Item, Operation, Polyfills, calls_any};
use crate::sem::{
    AddressSpace, BinaryOp, Builtin, BuiltinValue, Global, GlobalId, Module, Scalar, TypeId, Uses,
};
use crate::{Contract, Guarantees, Result, Transform};

/// Keeps shuffles and broadcasts within the subgroup. WGSL gives some value for a lane outside it,
/// where SPIR-V gives poison, which would defeat any check that follows (crbug.com/435246627).
///
/// ```wgsl
/// let a = subgroupShuffle(x, lane);
/// let b = subgroupShuffleUp(x, delta);
/// // becomes, in effect
/// let a = subgroupShuffle(x, min(lane, subgroup_size - 1));
/// let b = select(0, subgroupShuffleUp(x, delta), delta <= subgroup_invocation_id);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct ClampSubgroupLanes;

const SHUFFLES: [Builtin; 5] = [
    Builtin::SubgroupBroadcast,
    Builtin::SubgroupShuffle,
    Builtin::SubgroupShuffleUp,
    Builtin::SubgroupShuffleDown,
    Builtin::SubgroupShuffleXor,
];

impl Transform for ClampSubgroupLanes {
    type Output = ();

    fn name(&self) -> &'static str {
        "clamp_subgroup_lanes"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code().and_precedes(Guarantees::ARRANGED_IO)
    }

    fn apply(&self, module: &mut Module) -> Result {
        let shuffles = calls_any(&SHUFFLES);
        if !module.functions.values().any(&shuffles) {
            return Ok(());
        }
        let size = share_input(module, BuiltinValue::SubgroupSize);
        let lane = share_input(module, BuiltinValue::SubgroupInvocationId);
        Editor::edit_each(
            module,
            |_, function| shuffles(function),
            |editor| {
                check_named_lanes(editor, size);
                Ok(())
            },
        )?;
        let known = &[("size", Item::Global(size)), ("lane", Item::Global(lane))];
        Polyfills { may_need: &shuffles, uses: Some(Uses::BUILTIN), text: &relative_shuffle, known }
            .apply(module, false)
    }
}

/// A `private` variable that each entry point which reaches a shuffle sets to one of its inputs.
fn share_input(module: &mut Module, builtin: BuiltinValue) -> GlobalId {
    let name = module.names.intern(builtin.name());
    let variable = module.globals.add(Global::new(name, AddressSpace::Private, TypeId::U32));
    let reaches_shuffle = CallGraph::new(module).reaching(module, calls_any(&SHUFFLES));
    let entry_points: Vec<_> = module.entry_points().map(|(id, _)| id).collect();
    for id in entry_points.into_iter().filter(|&id| reaches_shuffle(id)) {
        Editor::edit(module, id, |editor| {
            let input = editor.input(builtin, TypeId::U32);
            editor.move_to_start(editor.function.body);
            editor.assign(variable, input);
        });
    }
    variable
}

fn check_named_lanes(editor: &mut Editor, size: GlobalId) {
    let names_a_lane = |editor: &Editor, id| {
        let builtin = editor.called_builtin(id);
        matches!(builtin, Some(Builtin::SubgroupBroadcast | Builtin::SubgroupShuffle))
    };
    for call in editor.find_using(Uses::BUILTIN, names_a_lane) {
        let lane = editor.operands(call)[1];
        match editor.integer(lane) {
            Some(0) => {}
            // A broadcast's lane must stay a constant.
            Some(lane) => editor.wrap(call, |editor, call| {
                let zero = editor.zero(editor.ty(call));
                let exists = editor.binary(lane as u32, BinaryOp::Less, size);
                editor.builtin(Builtin::Select, [zero, call, exists])
            }),
            None => editor.wrap(lane, |editor, lane| {
                let lane = editor.convert(lane, Scalar::U32);
                let last = editor.binary(size, BinaryOp::Subtract, 1u32);
                editor.builtin(Builtin::Min, [lane, last])
            }),
        }
    }
}

fn relative_shuffle(operation: Operation, _: TypeId) -> Option<&'static str> {
    Some(match operation {
        Operation::Builtin(Builtin::SubgroupShuffleUp) => {
            "fn shuffle_up(value: T, delta: u32) -> T {
                return select(T(), subgroupShuffleUp(value, delta), delta <= lane);
            }"
        }
        Operation::Builtin(Builtin::SubgroupShuffleDown) => {
            "fn shuffle_down(value: T, delta: u32) -> T {
                return select(T(), subgroupShuffleDown(value, delta), delta < size - lane);
            }"
        }
        Operation::Builtin(Builtin::SubgroupShuffleXor) => {
            "fn shuffle_xor(value: T, mask: u32) -> T {
                return select(T(), subgroupShuffleXor(value, mask), mask < size);
            }"
        }
        _ => return None,
    })
}
