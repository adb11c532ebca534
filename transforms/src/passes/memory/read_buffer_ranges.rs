use rustc_hash::FxHashMap;

use crate::kit::{Editor, Root};
use crate::sem::{
    AddressSpace, BinaryOp, BindingPoint, Builtin, ExprId, Global, GlobalId, Module, TypeId,
};
use crate::{Contract, Guarantees, HostValue, Meaning, Result, Transform};

/// Reads the offsets and sizes of storage buffers from the immediates, for a host that binds more
/// of a buffer than the shader may use.
///
/// ```wgsl
/// let n = arrayLength(&mesh.vertices);
/// // becomes
/// let n = (buffer_size - 16) / 32;
/// ```
///
/// WGSL cannot add a byte offset to an access, so each offset goes into a `private` variable for
/// the writer. Every access must name its variable, as it does after
/// [`SpecializePointerParameters`](crate::SpecializePointerParameters), and
/// [`PackImmediates`](crate::PackImmediates) must follow.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ReadBufferRanges<'a> {
    /// The buffers. Those that the module lacks are ignored.
    pub buffers: &'a [DynamicBuffer],
}

/// A storage buffer of which the shader may use only a part, as with a dynamic offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct DynamicBuffer {
    /// The buffer's final binding.
    pub binding: BindingPoint,
    /// Where the host puts the byte offset of that part. With none, it is zero.
    pub offset: Option<u32>,
    /// Where the host puts its size in bytes. With none, it runs to the end of what is bound.
    pub size: Option<u32>,
}

impl DynamicBuffer {
    /// The buffer at `binding`, with the places of its offset and size.
    pub fn new(binding: BindingPoint, offset: Option<u32>, size: Option<u32>) -> Self {
        DynamicBuffer { binding, offset, size }
    }
}

/// What [`ReadBufferRanges`] has added.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BufferRanges {
    /// The values that the host must supply.
    pub host_values: Vec<HostValue>,
    /// Each buffer that has an offset, with the variable that holds it.
    pub offsets: Vec<(GlobalId, GlobalId)>,
}

impl Transform for ReadBufferRanges<'_> {
    type Output = BufferRanges;

    fn name(&self) -> &'static str {
        "read_buffer_ranges"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
            .needs(Guarantees::NAMED_BUFFERS)
            .and_precedes(Guarantees::PACKED_IMMEDIATES)
    }

    fn apply(&self, module: &mut Module) -> Result<BufferRanges> {
        let mut ranges = BufferRanges::default();
        // Entry points may declare one binding in different ways.
        let mut bound = FxHashMap::<_, Vec<_>>::default();
        for (id, global) in
            module.globals.iter().filter(|(_, global)| global.space == AddressSpace::Storage)
        {
            bound.entry(global.binding).or_default().push(id);
        }
        let mut sizes = FxHashMap::default();
        for buffer in self.buffers {
            let Some(variables @ [first, ..]) = bound.get(&Some(buffer.binding)).map(Vec::as_slice)
            else {
                continue;
            };
            let name = module.names[module.globals[*first].name].to_owned();
            if let Some(place) = buffer.offset {
                let value =
                    HostValue::declare(module, &format!("{name}_offset"), TypeId::U32, place);
                let copy = copy_at_entry(module, value.variable)?;
                ranges.host_values.push(value.meaning(Meaning::BufferOffset(buffer.binding)));
                ranges.offsets.extend(variables.iter().map(|&variable| (variable, copy)));
            }
            if let Some(place) = buffer.size {
                let value = HostValue::declare(module, &format!("{name}_size"), TypeId::U32, place);
                sizes.extend(variables.iter().map(|&variable| (variable, value.variable)));
                ranges.host_values.push(value.meaning(Meaning::BufferSize(buffer.binding)));
            }
        }
        replace_lengths(module, &sizes)?;
        Ok(ranges)
    }
}

/// Adds a `private` variable that every entry point starts by setting to `value`.
fn copy_at_entry(module: &mut Module, value: GlobalId) -> Result<GlobalId> {
    let name = module.globals[value].name;
    let copy = module.globals.add(Global::new(name, AddressSpace::Private, TypeId::U32));
    Editor::edit_each(
        module,
        |_, function| function.entry_point.is_some(),
        |editor| {
            editor.move_to_start(editor.function.body);
            editor.assign(copy, value);
            Ok(())
        },
    )?;
    Ok(copy)
}

/// `sizes` has the variable that holds the size of each buffer.
fn replace_lengths(module: &mut Module, sizes: &FxHashMap<GlobalId, GlobalId>) -> Result {
    let measured = |editor: &Editor, call: ExprId| {
        let Root::Global(buffer) = Root::of(&editor.function.exprs, editor.operands(call)[0])?
        else {
            return None;
        };
        let size = *sizes.get(&buffer)?;
        Some((size, editor.module.types.runtime_array(editor.module.globals[buffer].ty)?))
    };
    Editor::edit_each(
        module,
        |_, function| function.may_call(Builtin::ArrayLength),
        |editor| {
            let is_length =
                |editor: &Editor, id| editor.called_builtin(id) == Some(Builtin::ArrayLength);
            for call in editor.find_anywhere(is_length) {
                let Some((size, (start, element))) = measured(editor, call) else { continue };
                let mut bytes = editor.value(size);
                if start > 0 {
                    bytes = editor.binary(bytes, BinaryOp::Subtract, start);
                }
                let stride = editor.module.types.stride_of(element);
                let length = editor.binary(bytes, BinaryOp::Divide, stride);
                editor.replace(call, length);
            }
            Ok(())
        },
    )
}
