use rustc_hash::FxHashMap;

use super::vertex_layout::Encoding;
use crate::kit::{Editor, Item, import};
use crate::sem::{
    AddressSpace, BindingPoint, BuiltinValue, Count, FunctionId, Global, GlobalId, LocalId, Module,
    Scalar, Span, Stage, TypeId,
};
use crate::{
    Contract, Diagnostic, Guarantees, Result, Transform, VertexAttribute, VertexBuffer,
    VertexFormat, VertexStepMode,
};

/// Makes vertex shaders read and convert their own attributes, from storage buffers.
///
/// ```wgsl
/// @vertex fn main(@location(0) uv: vec2f) -> @builtin(position) vec4f { /* ... */ }
/// // becomes, for `unorm16x2` at byte 4 of 8
/// @group(1) @binding(0) var<storage> vertex_buffer0: array<u32>;
/// fn pull_location0(index: u32) -> vec2f {
///     let length = arrayLength(&vertex_buffer0);
///     if length < 2 || index > (length - 2) / 2 { return vec2f(0, 0); }
///     let word0 = vertex_buffer0[index * 2 + 1];
///     return vec2f(unpack2x16unorm(word0)[0], unpack2x16unorm(word0)[1]);
/// }
/// @vertex fn main(@builtin(vertex_index) vertex_index: u32) -> @builtin(position) vec4f {
///     let uv = pull_location0(vertex_index);
///     /* ... */
/// }
/// ```
///
/// A component that the format lacks is 0, or 1 if it is the fourth. An attribute that is not all
/// within its buffer lacks every component. Buffers are read by whole words, so the size of each
/// must be a multiple of 4.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PullVertices<'a> {
    /// The pipeline's vertex buffers. The binding of each is its position here.
    pub buffers: &'a [VertexBuffer],
    /// Their group.
    pub group: u32,
}

impl<'a> PullVertices<'a> {
    /// Reads from `buffers`, which the host binds in `group`.
    pub fn new(buffers: &'a [VertexBuffer], group: u32) -> Self {
        PullVertices { buffers, group }
    }

    /// Refuses a resource at the binding of a vertex buffer, whether or not that buffer is read.
    fn check_bindings(&self, module: &Module) -> Result {
        for global in module.globals.values() {
            if let Some(point @ BindingPoint { group, binding }) = global.binding
                && group == self.group
                && (binding as usize) < self.buffers.len()
            {
                let message =
                    format!("vertex buffer {binding} would be bound at {point}, which is taken");
                return Err(Diagnostic::error(global.span, message)
                    .with_help("choose another group for the vertex buffers"));
            }
        }
        Ok(())
    }

    /// Checks the layout, and gives the attribute for each location.
    fn sources(&self) -> Result<FxHashMap<u32, Source<'a>>> {
        let refuse = |message: String| Err(Diagnostic::error(Span::NONE, message));
        let mut sources = FxHashMap::default();
        for (buffer, binding) in self.buffers.iter().zip(0..) {
            if !buffer.array_stride.is_multiple_of(4) {
                let stride = buffer.array_stride;
                return refuse(format!(
                    "the stride of vertex buffer {binding}, {stride}, is not a multiple of 4"
                ));
            }
            for &attribute in &buffer.attributes {
                let VertexAttribute { format, offset, shader_location: location } = attribute;
                let alignment = format.size().min(4);
                if !offset.is_multiple_of(alignment) {
                    return refuse(format!(
                        "the offset of the vertex attribute for location {location}, {offset}, is \
                         not a multiple of {alignment}"
                    ));
                }
                if sources.insert(location, Source { buffer, binding, attribute }).is_some() {
                    return refuse(format!("two vertex attributes are for location {location}"));
                }
            }
        }
        Ok(sources)
    }
}

impl Transform for PullVertices<'_> {
    type Output = ();

    fn name(&self) -> &'static str {
        "pull_vertices"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code().and_precedes(Guarantees::ARRANGED_IO)
    }

    fn apply(&self, module: &mut Module) -> Result {
        self.check_bindings(module)?;
        let mut puller = Puller {
            group: self.group,
            sources: self.sources()?,
            variables: FxHashMap::default(),
            readers: FxHashMap::default(),
        };
        Editor::edit_each(
            module,
            |_, function| function.stage() == Some(Stage::Vertex),
            |editor| {
                editor.flatten_inputs();
                // Each `let` goes before those that are there already.
                for param in editor.function.params.clone().into_iter().rev() {
                    if let Some(location) = param.io.location {
                        puller.pull(editor, param.local, location)?;
                    }
                }
                Ok(())
            },
        )
    }
}

/// Where the value of one location is.
#[derive(Clone, Copy)]
struct Source<'a> {
    buffer: &'a VertexBuffer,
    binding: u32,
    attribute: VertexAttribute,
}

struct Puller<'a> {
    group: u32,
    sources: FxHashMap<u32, Source<'a>>,
    /// The variable of each binding that is read.
    variables: FxHashMap<u32, GlobalId>,
    /// The function that reads a location as some type.
    readers: FxHashMap<(u32, TypeId), FunctionId>,
}

impl Puller<'_> {
    fn pull(&mut self, editor: &mut Editor, param: LocalId, location: u32) -> Result {
        let input = editor.function.locals[param];
        let refuse = |message: String| Err(Diagnostic::error(input.span, message));
        let Some(&source) = self.sources.get(&location) else {
            return refuse(format!("no vertex attribute is for `@location({location})`"));
        };
        let format = source.attribute.format;
        let scalar = if input.ty.is_float() { Some(Scalar::F32) } else { input.ty.scalar() };
        if scalar != Some(format.scalar()) {
            let (ty, format) = (editor.module.type_name(input.ty), format.name());
            return refuse(format!("an input of type `{ty}` cannot take the format `{format}`"));
        }
        let reader = self.reader(editor.module, source, input.ty)?;
        let index = match source.buffer.step_mode {
            VertexStepMode::Vertex => editor.input(BuiltinValue::VertexIndex, TypeId::U32),
            VertexStepMode::Instance => editor.input(BuiltinValue::InstanceIndex, TypeId::U32),
        };
        editor.compute_input(param, |editor| editor.call(reader, [index]));
        Ok(())
    }

    fn reader(&mut self, module: &mut Module, source: Source, ty: TypeId) -> Result<FunctionId> {
        let key = (source.attribute.shader_location, ty);
        if let Some(&reader) = self.readers.get(&key) {
            return Ok(reader);
        }
        let known = [
            ("words", Item::Global(self.variable(module, source.binding))),
            ("T", Item::Type(ty)),
            ("Wide", Item::Type(ty.with_scalar(source.attribute.format.scalar()))),
        ];
        let text = reader_text(source, ty.width().expect("an input is a scalar or a vector"));
        let Some(&Item::Function(reader)) = import(module, &text, &known)?.last() else {
            return Err(Diagnostic::internal("a reader's text must end with a function"));
        };
        self.readers.insert(key, reader);
        Ok(reader)
    }

    fn variable(&mut self, module: &mut Module, binding: u32) -> GlobalId {
        *self.variables.entry(binding).or_insert_with(|| {
            let name = module.names.intern(&format!("vertex_buffer{binding}"));
            let ty = module.types.array(TypeId::U32, Count::Runtime);
            let mut global = Global::new(name, AddressSpace::Storage, ty);
            global.binding = Some(BindingPoint { group: self.group, binding });
            module.globals.add(global)
        })
    }
}

/// The WGSL of a function that reads `width` components of an attribute.
fn reader_text(Source { buffer, attribute, .. }: Source, width: u32) -> String {
    let VertexAttribute { format, offset, shader_location: location } = attribute;
    let (stride, first, count) = (buffer.array_stride / 4, offset / 4, format.size().div_ceil(4));
    let end = first + count;
    // The index is compared before it is multiplied, which could overflow.
    let (is_outside, start) = match stride {
        0 => (format!("length < {end}"), String::new()),
        _ => (
            format!("length < {end} || index > (length - {end}) / {stride}"),
            format!("index * {stride} + "),
        ),
    };
    let value = |present: u32| {
        let component = |index| match index {
            _ if index < present => component_text(format, offset % 4, index),
            3 => "1".to_owned(),
            _ => "0".to_owned(),
        };
        format!("T(Wide({}))", (0..width).map(component).collect::<Vec<_>>().join(", "))
    };
    let loads: String = (0..count)
        .map(|word| format!("let word{word} = words[{start}{}];", first + word))
        .collect();
    format!(
        "fn pull_location{location}(index: u32) -> T {{
            let length = arrayLength(&words);
            if {is_outside} {{ return {}; }}
            {loads}
            return {};
        }}",
        value(0),
        value(format.components()),
    )
}

/// The WGSL for one component of an attribute that starts at byte `start` of `word0`.
fn component_text(format: VertexFormat, start: u32, index: u32) -> String {
    let (encoding, _, bits) = format.shape();
    let stored = if format == VertexFormat::Unorm8x4Bgra && index < 3 { 2 - index } else { index };
    let position = 8 * start + stored * bits;
    let (word, shift) = (format!("word{}", position / 32), position % 32);
    let lane = shift / bits;
    // Ten bits to a component leave two for the fourth.
    let field = bits.min(32 - shift);
    let unsigned = format!("extractBits({word}, {shift}, {field})");
    let signed = format!("extractBits(i32({word}), {shift}, {field})");
    match (encoding, bits) {
        (Encoding::Uint, 32) => word,
        (Encoding::Sint, 32) => format!("i32({word})"),
        (Encoding::Float, 32) => format!("bitcast<f32>({word})"),
        (Encoding::Uint, _) => unsigned,
        (Encoding::Sint, _) => signed,
        (Encoding::Float, _) => format!("unpack2x16float({word})[{lane}]"),
        (Encoding::Unorm, 8) => format!("unpack4x8unorm({word})[{lane}]"),
        (Encoding::Snorm, 8) => format!("unpack4x8snorm({word})[{lane}]"),
        (Encoding::Unorm, 16) => format!("unpack2x16unorm({word})[{lane}]"),
        (Encoding::Snorm, 16) => format!("unpack2x16snorm({word})[{lane}]"),
        (Encoding::Unorm, _) => format!("f32({unsigned}) / {}", (1 << field) - 1),
        (Encoding::Snorm, _) => format!("max(f32({signed}) / {}, -1)", (1 << (field - 1)) - 1),
    }
}
