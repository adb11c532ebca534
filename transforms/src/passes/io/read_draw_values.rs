use crate::kit::Editor;
use crate::sem::{BinaryOp, BuiltinValue, LocalId, Module};
use crate::{Contract, Guarantees, HostValue, Meaning, Result, Transform};

/// Reads from the immediates what a target does not tell a shader about its draw or dispatch.
///
/// ```wgsl
/// fn main(@builtin(instance_index) instance: u32) {}
/// // becomes
/// fn main(@builtin(instance_index) instance_id: u32) {
///     let instance = instance_id + first_instance;
/// }
/// ```
///
/// [`PackImmediates`](crate::PackImmediates) must follow.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ReadDrawValues {
    /// Where the host puts a draw's first vertex. With none, `vertex_index` stays as it is.
    pub first_vertex: Option<u32>,
    /// The same for a draw's first instance.
    pub first_instance: Option<u32>,
    /// The same for the three workgroup counts of a dispatch.
    pub num_workgroups: Option<u32>,
}

/// The values that [`ReadDrawValues`] has made the shader read.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct DrawValues {
    /// The first vertex.
    pub first_vertex: Option<HostValue>,
    /// The first instance.
    pub first_instance: Option<HostValue>,
    /// The workgroup counts.
    pub num_workgroups: Option<HostValue>,
}

impl DrawValues {
    pub(crate) fn all(self) -> impl Iterator<Item = HostValue> {
        [self.first_vertex, self.first_instance, self.num_workgroups].into_iter().flatten()
    }
}

impl Transform for ReadDrawValues {
    type Output = DrawValues;

    fn name(&self) -> &'static str {
        "read_draw_values"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code().and_precedes(Guarantees::PACKED_IMMEDIATES)
    }

    fn apply(&self, module: &mut Module) -> Result<DrawValues> {
        let mut values = DrawValues::default();
        let edit = |editor: &mut Editor| {
            let DrawValues { first_vertex, first_instance, num_workgroups } = &mut values;
            for (builtin, offset, slot) in [
                (BuiltinValue::VertexIndex, self.first_vertex, first_vertex),
                (BuiltinValue::InstanceIndex, self.first_instance, first_instance),
                (BuiltinValue::NumWorkgroups, self.num_workgroups, num_workgroups),
            ] {
                if let Some(offset) = offset
                    && let Some(param) = editor.find_input(builtin)
                {
                    read(editor, builtin, param, offset, slot);
                }
            }
            Ok(())
        };
        Editor::edit_each(module, |_, function| function.entry_point.is_some(), edit)?;
        Ok(values)
    }
}

fn read(
    editor: &mut Editor,
    builtin: BuiltinValue,
    param: LocalId,
    offset: u32,
    slot: &mut Option<HostValue>,
) {
    let (name, meaning, counter) = match builtin {
        BuiltinValue::VertexIndex => ("first_vertex", Meaning::FirstVertex, Some("vertex_id")),
        BuiltinValue::InstanceIndex => {
            ("first_instance", Meaning::FirstInstance, Some("instance_id"))
        }
        _ => ("num_workgroups", Meaning::NumWorkgroups, None),
    };
    let ty = editor.function.locals[param].ty;
    let declare = || HostValue::declare(editor.module, name, ty, offset).meaning(meaning);
    let value = slot.get_or_insert_with(declare).variable;
    match counter {
        Some(counter) => editor.correct_input(param, counter, |editor, from_zero| {
            editor.binary(from_zero, BinaryOp::Add, value)
        }),
        None => editor.compute_input(param, |editor| editor.value(value)),
    }
}
