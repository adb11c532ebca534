//! A bind group and its layout, made from reflection alone.

use std::collections::BTreeMap;

use smalt::BindingPoint;
use smalt::reflection::{Reflection, Resource, ResourceKind, Role, SampleType, Stage};
use smalt::transforms::BindingMove;
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BindingType, ShaderStages, TextureFormat};

use crate::frame::{self, HEIGHT, WIDTH};

/// Each resource, with the stages that use it.
fn resources(reflection: &Reflection) -> BTreeMap<BindingPoint, (&Resource, ShaderStages)> {
    let mut resources = BTreeMap::new();
    for entry_point in &reflection.entry_points {
        for resource in &entry_point.resources {
            let point = resource.binding.expect("a translated resource has a binding");
            resources.entry(point).or_insert((resource, ShaderStages::NONE)).1 |=
                match entry_point.stage {
                    Stage::Vertex => ShaderStages::VERTEX,
                    Stage::Fragment => ShaderStages::FRAGMENT,
                    Stage::Compute => ShaderStages::COMPUTE,
                    other => unimplemented!("this host does not know {other:?}"),
                };
        }
    }
    resources
}

/// On Vulkan, wgpu numbers a group's bindings without gaps, so the SPIR-V must do the same. These
/// moves put everything in group 0.
pub fn packed(reflection: &Reflection) -> Vec<BindingMove> {
    let points = resources(reflection).into_keys().zip(0..);
    points
        .map(|(from, binding)| BindingMove::new(from, BindingPoint { group: 0, binding }))
        .collect()
}

pub fn bind_group(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    reflection: &Reflection,
) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    let luma = plane(device, queue, TextureFormat::R8Unorm, 1, &frame::luma());
    let chroma = plane(device, queue, TextureFormat::Rg8Unorm, 2, &frame::chroma());
    let params = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: &frame::description().params(),
        usage: wgpu::BufferUsages::UNIFORM,
    });
    let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    });

    let (mut slots, mut entries) = (Vec::new(), Vec::new());
    for (BindingPoint { binding, .. }, (resource, visibility)) in resources(reflection) {
        println!("binding {binding}: {} ({})", resource.name, resource.ty);
        let ty = binding_type(resource.kind);
        slots.push(wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None });
        let resource = match resource.role {
            Some(Role::Plane0) => BindingResource::TextureView(&luma),
            Some(Role::Plane1) => BindingResource::TextureView(&chroma),
            Some(Role::Params) => params.as_entire_binding(),
            _ => BindingResource::Sampler(&sampler),
        };
        entries.push(wgpu::BindGroupEntry { binding, resource });
    }
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &slots,
    });
    let descriptor = wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries };
    let group = device.create_bind_group(&descriptor);
    (layout, group)
}

fn binding_type(kind: ResourceKind) -> BindingType {
    match kind {
        ResourceKind::Buffer { min_size, .. } => BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: wgpu::BufferSize::new(min_size.into()),
        },
        ResourceKind::Texture { sample_type, multisampled, .. } => BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float {
                filterable: sample_type == SampleType::Float,
            },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled,
        },
        ResourceKind::Sampler { .. } => BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        other => panic!("this host has nothing to bind for {other:?}"),
    }
}

fn plane(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    format: TextureFormat,
    subsampling: u32,
    bytes: &[u8],
) -> wgpu::TextureView {
    let size = [WIDTH / subsampling, HEIGHT / subsampling];
    let descriptor = crate::texture(format, size, wgpu::TextureUsages::TEXTURE_BINDING);
    let texture = device.create_texture_with_data(queue, &descriptor, Default::default(), bytes);
    texture.create_view(&Default::default())
}
