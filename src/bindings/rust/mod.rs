//! Bindings in Rust, for wgpu.

mod layouts;
mod structs;

use structs::Types;

use super::code::{Code, Scope};
use super::groups::Layouts;
use super::vertex::vertices;
use super::{HEADER, Result, override_key, pascal_case};
use crate::reflection::{Constant, Override, Reflection, Scalar, Shape, Value};

/// The file is meant for `include!`, which takes no attribute for the whole of it.
const ALLOW: &str = "#[allow(dead_code, missing_docs, nonstandard_style, clippy::all)]";

/// Rust's keywords that WGSL allows as names.
const KEYWORDS: &[&str] = &["box", "dyn", "gen", "in"];

/// What no type or module of ours may be called.
#[rustfmt::skip]
const TYPE_NAMES: &[&str] = &[
    "bool", "f32", "f64", "i32", "i64", "str", "u8", "u16", "u32", "u64", "usize",
    "Default", "Option", "Vec", "Overrides", "constants", "entry_points", "groups", "vertex",
];

pub(super) fn generate(reflection: &Reflection) -> Result<String> {
    let mut code = Code::new("    ");
    code.add(HEADER);
    let types = Types::new(&reflection.structs);
    for definition in &reflection.structs {
        types.declare(&mut code, definition)?;
    }
    vertex_module(&mut code, reflection)?;
    constants(&mut code, &reflection.constants);
    overrides(&mut code, &reflection.overrides);
    let layouts = Layouts::new(reflection)?;
    if !layouts.shared.is_empty() {
        write!(code, "\n{ALLOW}");
        layouts::groups(&mut code, &layouts.shared)?;
    }
    entry_points(&mut code, reflection, &layouts)?;
    Ok(code.finish())
}

fn scope() -> Scope {
    Scope::without(KEYWORDS)
}

fn type_scope() -> Scope {
    Scope::without(KEYWORDS.iter().chain(TYPE_NAMES))
}

fn vertex_module(code: &mut Code, reflection: &Reflection) -> Result<()> {
    let vertices = vertices(reflection)?;
    if vertices.is_empty() {
        return Ok(());
    }
    write!(code, "\n{ALLOW}\npub mod vertex {{\n//! What vertex buffers hold.");
    let types = Types::new(vertices.iter().map(|vertex| &vertex.layout));
    for vertex in &vertices {
        types.declare(code, &vertex.layout)?;
        let (name, stride) = (types.name(&vertex.layout.name), vertex.layout.size);
        write!(code, "\nimpl {name} {{\npub const ATTRIBUTES: &[::wgpu::VertexAttribute] = &[");
        for (member, (location, format)) in vertex.layout.members.iter().zip(&vertex.attributes) {
            write!(
                code,
                "::wgpu::VertexAttribute {{
                    format: ::wgpu::VertexFormat::{},
                    offset: {},
                    shader_location: {location},
                }},",
                pascal_case(format),
                member.offset,
            );
        }
        write!(
            code,
            "];

            pub const fn layout(step_mode: ::wgpu::VertexStepMode) -> ::wgpu::VertexBufferLayout<'static> {{
                ::wgpu::VertexBufferLayout {{ array_stride: {stride}, step_mode, attributes: Self::ATTRIBUTES }}
            }}
            }}"
        );
    }
    code.add("}");
    Ok(())
}

fn constants(code: &mut Code, constants: &[Constant]) {
    let mut scope = scope();
    let declare = |constant: &Constant| {
        let (ty, value) = (value_type(&constant.shape)?, constant.value.as_ref()?);
        let value = literal(value, ty.contains("f32"));
        Some(format!("pub const {}: {ty} = {value};", scope.claim(&constant.name)))
    };
    let lines: Vec<_> = constants.iter().filter_map(declare).collect();
    if !lines.is_empty() {
        write!(code, "\n{ALLOW}\npub mod constants {{\n{}\n}}", lines.join("\n"));
    }
}

/// The type of a constant, which has no padding. One that holds a struct has none.
fn value_type(shape: &Shape) -> Option<String> {
    Some(match *shape {
        Shape::Scalar { scalar } => scalar_type(scalar).to_owned(),
        Shape::Vector { scalar, size } => format!("[{}; {size}]", scalar_type(scalar)),
        Shape::Matrix { scalar, columns, rows, .. } => {
            format!("[[{}; {rows}]; {columns}]", scalar_type(scalar))
        }
        Shape::Array { ref element, count, .. } => {
            format!("[{}; {}]", value_type(element)?, count?)
        }
        Shape::Atomic { .. } | Shape::Struct { .. } | Shape::Buffer { .. } => return None,
    })
}

fn scalar_type(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::AbstractInt => "i64",
        Scalar::AbstractFloat => "f64",
        Scalar::F16 => "f32",
        _ => scalar.name(),
    }
}

fn literal(value: &Value, is_single: bool) -> String {
    match *value {
        Value::Bool(value) => value.to_string(),
        Value::Int(value) => value.to_string(),
        Value::LargeInt(value) => value.to_string(),
        Value::Float(value) if is_single => format!("{:?}", value as f32),
        Value::Float(value) => format!("{value:?}"),
        Value::Parts(ref parts) => {
            let parts: Vec<_> = parts.iter().map(|part| literal(part, is_single)).collect();
            format!("[{}]", parts.join(", "))
        }
    }
}

fn overrides(code: &mut Code, overrides: &[Override]) {
    if overrides.is_empty() {
        return;
    }
    let mut scope = scope();
    let (mut fields, mut pairs) = (Vec::new(), Vec::new());
    for declared in overrides {
        let (name, ty) = (scope.claim(&declared.name), scalar_type(declared.ty));
        let value = if declared.has_default {
            fields.push(format!("pub {name}: Option<{ty}>,"));
            format!("self.{name}")
        } else {
            fields.push(format!("pub {name}: {ty},"));
            format!("Some(self.{name})")
        };
        pairs.push(format!("({:?}, {value}.map(f64::from)),", override_key(declared)));
    }
    let default = if overrides.iter().all(|each| each.has_default) { ", Default" } else { "" };
    write!(
        code,
        "
        /// The values that a pipeline sets. `None` keeps the shader's own.
        {ALLOW}
        #[derive(Clone, Copy, Debug, PartialEq{default})]
        pub struct Overrides {{
            {}
        }}

        {ALLOW}
        impl Overrides {{
            /// For `PipelineCompilationOptions::constants`.
            pub fn constants(&self) -> Vec<(&'static str, f64)> {{
                let pairs = [
                    {}
                ];
                pairs.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
            }}
        }}",
        fields.join("\n"),
        pairs.join("\n"),
    );
}

fn entry_points(code: &mut Code, reflection: &Reflection, layouts: &Layouts<'_>) -> Result<()> {
    write!(code, "\n{ALLOW}\npub mod entry_points {{");
    let mut scope = scope();
    for (entry_point, groups) in reflection.entry_points.iter().zip(&layouts.own) {
        write!(
            code,
            "pub mod {} {{
                pub const NAME: &str = {:?};
                pub const STAGE: ::wgpu::ShaderStages = {};",
            scope.claim(&entry_point.name),
            entry_point.name,
            layouts::stages(&[entry_point.stage]),
        );
        if let Some(size) = entry_point.workgroup_size {
            write!(code, "pub const WORKGROUP_SIZE: [u32; 3] = {size:?};");
        }
        if let Some(immediates) = &entry_point.immediates {
            write!(code, "pub const IMMEDIATE_SIZE: u32 = {};", immediates.size);
        }
        if !groups.is_empty() {
            layouts::groups(code, groups)?;
        }
        code.add("}");
    }
    code.add("}");
    Ok(())
}
