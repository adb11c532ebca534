//! Bind groups in wgpu's terms.

use super::scope;
use crate::bindings::code::Code;
use crate::bindings::groups::{Entry, Groups};
use crate::bindings::{Result, pascal_case, unsupported};
use crate::reflection::{
    Access, BufferKind, Dimension, ResourceKind, SampleType, Stage, TexelFormat,
};

/// Writes the module `groups`, with a module in it for each.
pub(super) fn groups(code: &mut Code, groups: &Groups<'_>) -> Result<()> {
    code.add("pub mod groups {");
    for (index, entries) in groups {
        write!(code, "pub mod group{index} {{\npub const INDEX: u32 = {index};\n");
        layout(code, entries)?;
        resources(code, entries);
        code.add("}");
    }
    code.add("}");
    Ok(())
}

fn layout(code: &mut Code, entries: &[Entry<'_>]) -> Result<()> {
    code.add("pub const ENTRIES: &[::wgpu::BindGroupLayoutEntry] = &[");
    for entry in entries {
        write!(
            code,
            "// {}
            ::wgpu::BindGroupLayoutEntry {{
                binding: {},
                visibility: {},
                ty: ::wgpu::BindingType::{},
                count: {},
            }},",
            entry.name,
            entry.binding,
            stages(&entry.stages),
            binding_type(entry)?,
            entry.count.map_or("None".to_owned(), |count| format!(
                "::core::num::NonZeroU32::new({count})"
            )),
        );
    }
    code.add(
        "];

        pub fn layout(device: &::wgpu::Device) -> ::wgpu::BindGroupLayout {
            let descriptor = ::wgpu::BindGroupLayoutDescriptor { label: None, entries: ENTRIES };
            device.create_bind_group_layout(&descriptor)
        }",
    );
    Ok(())
}

fn resources(code: &mut Code, entries: &[Entry<'_>]) {
    let mut scope = scope();
    let (mut fields, mut bound) = (Vec::new(), Vec::new());
    for entry in entries {
        let (name, binding) = (scope.claim(entry.name), entry.binding);
        let (ty, variant) = match entry.kind {
            ResourceKind::Buffer { .. } => ("::wgpu::BufferBinding<'a>", "Buffer"),
            ResourceKind::Sampler { .. } => ("&'a ::wgpu::Sampler", "Sampler"),
            ResourceKind::ExternalTexture => ("&'a ::wgpu::ExternalTexture", "ExternalTexture"),
            ResourceKind::Texture { .. } | ResourceKind::StorageTexture { .. } => {
                ("&'a ::wgpu::TextureView", "TextureView")
            }
            ResourceKind::AccelerationStructure { .. } => {
                ("&'a ::wgpu::Tlas", "AccelerationStructure")
            }
        };
        let (ty, variant) = match entry.count {
            Some(_) => (format!("&'a [{ty}]"), format!("{variant}Array")),
            None => (ty.to_owned(), variant.to_owned()),
        };
        fields.push(format!("pub {name}: {ty},"));
        bound.push(format!("entry({binding}, ::wgpu::BindingResource::{variant}(self.{name})),"));
    }
    write!(
        code,
        "
        #[derive(Clone, Debug)]
        pub struct Resources<'a> {{
            {}
        }}

        impl Resources<'_> {{
            pub fn bind(self, device: &::wgpu::Device, layout: &::wgpu::BindGroupLayout) -> ::wgpu::BindGroup {{
                let entry = |binding, resource| ::wgpu::BindGroupEntry {{ binding, resource }};
                let entries = &[
                    {}
                ];
                device.create_bind_group(&::wgpu::BindGroupDescriptor {{ label: None, layout, entries }})
            }}
        }}",
        fields.join("\n"),
        bound.join("\n"),
    );
}

pub(super) fn stages(stages: &[Stage]) -> String {
    let flag = |name: &str| format!("::wgpu::ShaderStages::{}", name.to_uppercase());
    let flags = stages.iter().map(|stage| flag(stage.name()));
    flags.reduce(|all, next| format!("{all}.union({next})")).unwrap_or_else(|| flag("none"))
}

fn binding_type(entry: &Entry<'_>) -> Result<String> {
    Ok(match entry.kind {
        ResourceKind::Buffer { buffer, min_size } => {
            let ty = match buffer {
                BufferKind::Uniform => "Uniform",
                BufferKind::Storage => "Storage { read_only: false }",
                BufferKind::ReadOnlyStorage => "Storage { read_only: true }",
            };
            format!(
                "Buffer {{
                    ty: ::wgpu::BufferBindingType::{ty},
                    has_dynamic_offset: false,
                    min_binding_size: ::wgpu::BufferSize::new({min_size}),
                }}"
            )
        }
        ResourceKind::Sampler { comparison, .. } => {
            let filtering = if entry.may_filter { "Filtering" } else { "NonFiltering" };
            let ty = if comparison { "Comparison" } else { filtering };
            format!("Sampler(::wgpu::SamplerBindingType::{ty})")
        }
        ResourceKind::Texture { dimension, sample_type, multisampled } => {
            let sample_type = match sample_type {
                SampleType::Float => "Float { filterable: true }",
                SampleType::UnfilterableFloat => "Float { filterable: false }",
                SampleType::Depth => "Depth",
                SampleType::Sint => "Sint",
                SampleType::Uint => "Uint",
            };
            format!(
                "Texture {{
                    sample_type: ::wgpu::TextureSampleType::{sample_type},
                    view_dimension: ::wgpu::TextureViewDimension::{},
                    multisampled: {multisampled},
                }}",
                view_dimension(dimension, entry)?,
            )
        }
        ResourceKind::StorageTexture { dimension, format, access } => {
            let access = match access {
                Access::Read => "ReadOnly",
                Access::Write => "WriteOnly",
                Access::ReadWrite => "ReadWrite",
                Access::Atomic => "Atomic",
                _ => return Err(unsupported(format!("the access mode `{access}`"))),
            };
            format!(
                "StorageTexture {{
                    access: ::wgpu::StorageTextureAccess::{access},
                    format: ::wgpu::TextureFormat::{},
                    view_dimension: ::wgpu::TextureViewDimension::{},
                }}",
                texture_format(format),
                view_dimension(dimension, entry)?,
            )
        }
        ResourceKind::ExternalTexture => "ExternalTexture".to_owned(),
        ResourceKind::AccelerationStructure { vertex_return } => {
            format!("AccelerationStructure {{ vertex_return: {vertex_return} }}")
        }
    })
}

fn view_dimension(dimension: Dimension, entry: &Entry<'_>) -> Result<&'static str> {
    Ok(match dimension {
        Dimension::D1 => "D1",
        Dimension::D2 => "D2",
        Dimension::D2Array => "D2Array",
        Dimension::D3 => "D3",
        Dimension::Cube => "Cube",
        Dimension::CubeArray => "CubeArray",
        _ => return Err(unsupported(format!("`{}`, which wgpu has no binding for", entry.name))),
    })
}

/// `rgb10a2unorm` as `Rgb10a2Unorm`.
fn texture_format(format: TexelFormat) -> String {
    let name = format.name();
    let channels = name.trim_end_matches(char::is_alphabetic);
    pascal_case(channels) + &pascal_case(&name[channels.len()..])
}
