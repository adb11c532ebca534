//! Bindings in TypeScript, for WebGPU.

use std::collections::HashMap;

use super::code::{Code, Scope};
use super::groups::{Entry, Groups, Layouts};
use super::vertex::{Vertex, vertices};
use super::{HEADER, Result, override_key, pascal_case, unsupported};
use crate::reflection::{
    Access, BufferKind, Constant, Dimension, Member, Override, Reflection, ResourceKind,
    SampleType, Scalar, Shape, Stage, Struct, Value,
};

pub(super) fn generate(reflection: &Reflection) -> Result<String> {
    let mut code = Code::new("  ");
    code.add(HEADER);
    let vertices = vertices(reflection)?;
    let mut scope = Scope::without(&["ArrayBuffer", "Data"]);
    let mut name = |definition: &Struct| scope.claim(&pascal_case(&definition.name));
    let structs = reflection.structs.iter();
    let views = Views(structs.map(|each| (each.name.as_str(), name(each))).collect());
    for definition in &reflection.structs {
        views.declare(&mut code, &views.0[definition.name.as_str()], definition)?;
    }
    for vertex in &vertices {
        let name = scope.claim(&(pascal_case(&vertex.layout.name) + "Vertex"));
        views.declare(&mut code, &name, &vertex.layout)?;
    }
    struct_layouts(&mut code, &reflection.structs);
    vertex_layouts(&mut code, &vertices);
    constants(&mut code, &reflection.constants);
    overrides(&mut code, &reflection.overrides);
    let layouts = Layouts::new(reflection)?;
    code.add("\n/** For `createBindGroupLayout`, by group. */\nexport const groups = {");
    groups(&mut code, &layouts.shared)?;
    code.add("};");
    entry_points(&mut code, reflection, &layouts)?;
    Ok(code.finish())
}

/// What the interface and the function of each struct are named after.
struct Views<'a>(HashMap<&'a str, String>);

impl Views<'_> {
    fn declare(&self, code: &mut Code, name: &str, definition: &Struct) -> Result<()> {
        let (mut fields, mut values) = (Vec::new(), Vec::new());
        for member in &definition.members {
            let (ty, value) =
                self.view(&member.shape, &format!("offset + {}", member.offset), 0)?;
            fields.push(format!("{}: {ty};", member.name));
            values.push(format!("{}: {value},", member.name));
        }
        write!(
            code,
            "
            export interface {name}View {{
                {}
            }}

            /** Views of the `{}` that starts `offset` bytes into `buffer`. */
            export function view{name}(buffer: ArrayBufferLike, offset = 0): {name}View {{
                return {{
                    {}
                }};
            }}",
            fields.join("\n"),
            definition.name,
            values.join("\n"),
        );
        Ok(())
    }

    /// The type and the value of a view of what starts at the byte `start`. Numbers are one typed
    /// array, with their padding. An array of structs is a function of the index.
    fn view(&self, shape: &Shape, start: &str, depth: usize) -> Result<(String, String)> {
        if let Some(scalar) = scalar_in(shape) {
            let (ty, bytes) = typed_array(scalar)?;
            let length = match *shape {
                Shape::Vector { size, .. } => size.to_string(),
                Shape::Matrix { columns: count, stride, .. }
                | Shape::Array { count: Some(count), stride, .. } => {
                    (count * stride / bytes).to_string()
                }
                Shape::Array { count: None, .. } => {
                    format!("Math.floor((buffer.byteLength - ({start})) / {bytes})")
                }
                _ => "1".to_owned(),
            };
            return Ok((ty.to_owned(), format!("new {ty}(buffer, {start}, {length})")));
        }
        match shape {
            Shape::Struct { name } => {
                let name = &self.0[name.as_str()];
                Ok((format!("{name}View"), format!("view{name}(buffer, {start})")))
            }
            Shape::Array { element, stride, .. } => {
                let start = format!("{start} + index{depth} * {stride}");
                let (ty, value) = self.view(element, &start, depth + 1)?;
                Ok((format!("(index: number) => {ty}"), format!("(index{depth}) => {value}")))
            }
            _ => Err(unsupported("a member that has no size")),
        }
    }
}

/// The one scalar that all of a shape is made of.
fn scalar_in(shape: &Shape) -> Option<Scalar> {
    match *shape {
        Shape::Scalar { scalar }
        | Shape::Atomic { scalar }
        | Shape::Vector { scalar, .. }
        | Shape::Matrix { scalar, .. } => Some(scalar),
        Shape::Array { ref element, .. } => scalar_in(element),
        Shape::Struct { .. } | Shape::Buffer { .. } => None,
    }
}

fn typed_array(scalar: Scalar) -> Result<(&'static str, u32)> {
    match scalar {
        Scalar::F32 => Ok(("Float32Array", 4)),
        Scalar::I32 => Ok(("Int32Array", 4)),
        Scalar::U32 => Ok(("Uint32Array", 4)),
        Scalar::F16 => Ok(("Uint16Array", 2)),
        _ => Err(unsupported(format!("`{scalar}` in a buffer"))),
    }
}

fn struct_layouts(code: &mut Code, structs: &[Struct]) {
    code.add(
        "\n/** In bytes. A runtime-sized array counts one element. */\nexport const structs = {",
    );
    for Struct { name, size, align, members } in structs {
        write!(code, "{name}: {{\nsize: {size},\nalign: {align},\nmembers: {{");
        for Member { name, offset, size, stride, .. } in members {
            let stride = stride.map(|stride| format!(", stride: {stride}")).unwrap_or_default();
            write!(code, "{name}: {{ offset: {offset}, size: {size}{stride} }},");
        }
        code.add("},\n},");
    }
    code.add("} as const;");
}

fn vertex_layouts(code: &mut Code, vertices: &[Vertex]) {
    code.add("\n/** For `GPUVertexState.buffers`. */\nexport const vertex = {");
    for Vertex { layout, attributes } in vertices {
        write!(code, "{}: {{\narrayStride: {},\nattributes: [", layout.name, layout.size);
        for (Member { offset, .. }, (location, format)) in layout.members.iter().zip(attributes) {
            let format = word(format);
            write!(code, "{{ shaderLocation: {location}, offset: {offset}, format: {format} }},");
        }
        code.add("],\n},");
    }
    code.add("};");
}

fn constants(code: &mut Code, constants: &[Constant]) {
    code.add("\nexport const constants = {");
    for Constant { name, value, .. } in constants {
        if let Some(value) = value {
            write!(code, "{name}: {},", literal(value));
        }
    }
    code.add("} as const;");
}

fn literal(value: &Value) -> String {
    const EXACT: u64 = 1 << f64::MANTISSA_DIGITS;
    match value {
        Value::Bool(value) => value.to_string(),
        Value::Int(value) if value.unsigned_abs() >= EXACT => format!("BigInt(\"{value}\")"),
        Value::Int(value) => value.to_string(),
        Value::LargeInt(value) => format!("BigInt(\"{value}\")"),
        Value::Float(value) => format!("{value:?}"),
        Value::Parts(parts) => {
            format!("[{}]", parts.iter().map(literal).collect::<Vec<_>>().join(", "))
        }
    }
}

fn overrides(code: &mut Code, overrides: &[Override]) {
    if overrides.is_empty() {
        return;
    }
    code.add("\nexport interface Overrides {");
    for declared in overrides {
        let ty = if declared.ty == Scalar::Bool { "boolean" } else { "number" };
        write!(code, "{}{}: {ty};", declared.name, if declared.has_default { "?" } else { "" });
    }
    code.add(
        "}

        /** For `GPUProgrammableStage.constants`. */
        export function overrideConstants(values: Overrides): Record<string, number> {
            const set: Record<string, number> = {};",
    );
    for declared in overrides {
        let (name, key) = (&declared.name, override_key(declared));
        write!(code, "if (values.{name} !== undefined) set[\"{key}\"] = Number(values.{name});");
    }
    code.add("return set;\n}");
}

fn entry_points(code: &mut Code, reflection: &Reflection, layouts: &Layouts<'_>) -> Result<()> {
    code.add("\nexport const entryPoints = {");
    for (entry_point, own) in reflection.entry_points.iter().zip(&layouts.own) {
        let (name, stage) = (&entry_point.name, entry_point.stage.name());
        write!(code, "{name}: {{\nname: {},\nstage: {},", word(name), word(stage));
        if let Some(size) = entry_point.workgroup_size {
            write!(code, "workgroupSize: {size:?} as const,");
        }
        if let Some(immediates) = &entry_point.immediates {
            write!(code, "immediateSize: {},", immediates.size);
        }
        if !own.is_empty() {
            code.add("groups: {");
            groups(code, own)?;
            code.add("},");
        }
        code.add("},");
    }
    code.add("};");
    Ok(())
}

fn groups(code: &mut Code, groups: &Groups<'_>) -> Result<()> {
    for (index, entries) in groups {
        write!(code, "{index}: {{\nentries: [");
        for entry in entries {
            let flags = entry.stages.iter().map(|&stage| stage_flag(stage));
            let (binding, visibility) = (entry.binding, flags.sum::<Result<u32>>()?);
            write!(code, "// {}", entry.name);
            write!(code, "{{ binding: {binding}, visibility: {visibility}, {} }},", layout(entry)?);
        }
        code.add("],\n},");
    }
    Ok(())
}

/// The value in `GPUShaderStage`, which only a browser defines.
fn stage_flag(stage: Stage) -> Result<u32> {
    match stage {
        Stage::Vertex => Ok(1),
        Stage::Fragment => Ok(2),
        Stage::Compute => Ok(4),
        _ => Err(unsupported(format!("a {stage} shader for WebGPU"))),
    }
}

fn layout(entry: &Entry<'_>) -> Result<String> {
    let view = |dimension: Dimension| match dimension {
        Dimension::Buffer => Err(unsupported(format!("the texel buffer `{}`", entry.name))),
        _ => Ok(word(&dimension.name().replace('_', "-"))),
    };
    if entry.count.is_some() {
        return Err(unsupported(format!("the binding array `{}` for WebGPU", entry.name)));
    }
    Ok(match entry.kind {
        ResourceKind::Buffer { buffer, min_size } => {
            let ty = word(match buffer {
                BufferKind::Uniform => "uniform",
                BufferKind::Storage => "storage",
                BufferKind::ReadOnlyStorage => "read-only-storage",
            });
            format!("buffer: {{ type: {ty}, minBindingSize: {min_size} }}")
        }
        ResourceKind::Sampler { comparison, .. } => {
            let filtering = if entry.may_filter { "filtering" } else { "non-filtering" };
            let ty = word(if comparison { "comparison" } else { filtering });
            format!("sampler: {{ type: {ty} }}")
        }
        ResourceKind::Texture { dimension, sample_type, multisampled } => {
            let ty = word(match sample_type {
                SampleType::Float => "float",
                SampleType::UnfilterableFloat => "unfilterable-float",
                SampleType::Depth => "depth",
                SampleType::Sint => "sint",
                SampleType::Uint => "uint",
            });
            let view = view(dimension)?;
            format!(
                "texture: {{ sampleType: {ty}, viewDimension: {view}, multisampled: {multisampled} }}"
            )
        }
        ResourceKind::StorageTexture { dimension, format, access } => {
            let access = word(match access {
                Access::Read => "read-only",
                Access::Write => "write-only",
                Access::ReadWrite => "read-write",
                _ => return Err(unsupported(format!("the access mode `{access}`"))),
            });
            let (format, view) = (word(format.name()), view(dimension)?);
            format!(
                "storageTexture: {{ access: {access}, format: {format}, viewDimension: {view} }}"
            )
        }
        ResourceKind::ExternalTexture => "externalTexture: {}".to_owned(),
        ResourceKind::AccelerationStructure { .. } => {
            return Err(unsupported(format!(
                "the acceleration structure `{}` for WebGPU",
                entry.name
            )));
        }
    })
}

/// A string that keeps its own type, so that it fits one of WebGPU's enumerations.
fn word(text: &str) -> String {
    format!("\"{text}\" as const")
}
