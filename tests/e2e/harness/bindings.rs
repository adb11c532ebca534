//! A pipeline's layout and resources, made from reflection.

use std::collections::BTreeMap;

use smalt::BindingPoint;
use smalt::hlsl::Constants;
use smalt::reflection::{Access, BufferKind, Dimension, ResourceKind, SampleType, Stage};
use wgpu::util::DeviceExt;
use wgpu::{BindingType, BufferUsages, ShaderStages};

use super::compile::Compiled;
use super::{Gpu, Resource, Test};

/// What HLSL must be told about a draw or dispatch.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub first_instance: u32,
    pub workgroups: [u32; 3],
}

pub struct Bindings {
    pub layout: wgpu::PipelineLayout,
    pub groups: Vec<wgpu::BindGroup>,
    pub immediates: Vec<u8>,
    pub buffers: BTreeMap<BindingPoint, Vec<wgpu::Buffer>>,
    pub textures: BTreeMap<BindingPoint, Vec<wgpu::Texture>>,
    points: Vec<BindingPoint>,
}

struct Entry {
    visibility: ShaderStages,
    ty: BindingType,
    bound: Bound,
    is_array: bool,
}

impl Entry {
    fn new(ty: BindingType, bound: Bound) -> Entry {
        Entry { visibility: ShaderStages::NONE, ty, bound, is_array: false }
    }
}

/// One resource, or several of one kind.
#[derive(Default)]
struct Bound {
    buffers: Vec<wgpu::Buffer>,
    textures: Vec<wgpu::Texture>,
    views: Vec<wgpu::TextureView>,
    samplers: Vec<wgpu::Sampler>,
    scenes: Vec<wgpu::Tlas>,
}

impl Bindings {
    pub fn new(test: &Test, stages: &[&Compiled], counts: Counts) -> Bindings {
        let device = &Gpu::get().device;
        let entries = entries(test, stages, counts);
        let group_count = entries.keys().last().map_or(0, |point| point.group + 1);
        let (layouts, groups): (Vec<_>, Vec<_>) =
            (0..group_count).map(|group| bind_group(&entries, group)).unzip();
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &layouts.iter().map(Some).collect::<Vec<_>>(),
            immediate_size: test.immediates.len() as u32,
        });
        let mut bindings = Bindings {
            layout,
            groups,
            immediates: test.immediates.clone(),
            buffers: BTreeMap::new(),
            textures: BTreeMap::new(),
            points: entries.keys().copied().collect(),
        };
        for (point, entry) in entries {
            bindings.buffers.insert(point, entry.bound.buffers);
            bindings.textures.insert(point, entry.bound.textures);
        }
        bindings
    }

    /// How many bindings of its group come before `point`.
    pub fn rank(&self, point: BindingPoint) -> u32 {
        self.points.iter().filter(|other| other.group == point.group && **other < point).count()
            as u32
    }
}

fn entries(test: &Test, stages: &[&Compiled], counts: Counts) -> BTreeMap<BindingPoint, Entry> {
    let mut entries = BTreeMap::new();
    for stage in stages {
        let visibility = match stage.interface.stage {
            Stage::Vertex => ShaderStages::VERTEX,
            Stage::Fragment => ShaderStages::FRAGMENT,
            Stage::Compute => ShaderStages::COMPUTE,
            other => unimplemented!("this host does not know {other:?}"),
        };
        for resource in &stage.interface.resources {
            let point = resource.binding.expect("a translated resource has a binding");
            let given = test.resources.get(&point);
            let given = given.unwrap_or_else(|| panic!("the test binds nothing at {point}"));
            entries.entry(point).or_insert_with(|| entry(resource.kind, given)).visibility |=
                visibility;
        }
    }
    entries.extend(
        test.resources.iter().filter_map(|(&point, given)| Some((point, heap_entry(given)?))),
    );
    // The stages of a pipeline share one constant buffer, and each reads its own part.
    let constants: Vec<_> = stages.iter().filter_map(|stage| stage.constants).collect();
    if let Some(first) = constants.first() {
        let mut bytes = test.immediates.clone();
        constants.iter().for_each(|constants| fill(&mut bytes, constants, counts));
        let visibility = ShaderStages::VERTEX_FRAGMENT | ShaderStages::COMPUTE;
        let entry = Entry { visibility, ..buffer(BufferKind::Uniform, &bytes) };
        assert!(entries.insert(first.binding, entry).is_none(), "the register is free");
    }
    entries
}

fn heap_entry(given: &Resource) -> Option<Entry> {
    let visibility = ShaderStages::VERTEX_FRAGMENT | ShaderStages::COMPUTE;
    match given {
        Resource::SamplerHeap(states) => {
            let samplers: Vec<_> =
                states.iter().map(|state| Gpu::get().device.create_sampler(state)).collect();
            let samplers = samplers.into_iter().cycle().take(2048).collect();
            Some(Entry {
                visibility,
                ty: BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
                bound: Bound { samplers, ..Bound::default() },
                is_array: true,
            })
        }
        Resource::SamplerIndices(indices) => Some(Entry {
            visibility,
            ..buffer(BufferKind::ReadOnlyStorage, bytemuck::cast_slice(indices))
        }),
        _ => None,
    }
}

fn fill(bytes: &mut Vec<u8>, constants: &Constants, counts: Counts) {
    bytes.resize(bytes.len().max(constants.size as usize).next_multiple_of(16), 0);
    let mut write = |offset: Option<u32>, values: &[u32]| {
        if let Some(offset) = offset {
            let values: &[u8] = bytemuck::cast_slice(values);
            bytes[offset as usize..][..values.len()].copy_from_slice(values);
        }
    };
    // On Vulkan, DXC's `SV_VertexID` already counts from the first vertex, so none is written.
    write(constants.first_instance, &[counts.first_instance]);
    write(constants.num_workgroups, &counts.workgroups);
}

fn entry(kind: ResourceKind, given: &Resource) -> Entry {
    let gpu = Gpu::get();
    match (kind, given) {
        (ResourceKind::Buffer { buffer: kind, .. }, Resource::Buffer(bytes)) => buffer(kind, bytes),
        (ResourceKind::Sampler { comparison, .. }, Resource::Sampler(state)) => {
            let is_linear = [state.mag_filter, state.min_filter]
                .contains(&wgpu::FilterMode::Linear)
                || state.mipmap_filter == wgpu::MipmapFilterMode::Linear;
            let ty = BindingType::Sampler(match (comparison, is_linear) {
                (true, _) => wgpu::SamplerBindingType::Comparison,
                (false, true) => wgpu::SamplerBindingType::Filtering,
                (false, false) => wgpu::SamplerBindingType::NonFiltering,
            });
            let samplers = vec![gpu.device.create_sampler(state)];
            Entry::new(ty, Bound { samplers, ..Bound::default() })
        }
        (ResourceKind::AccelerationStructure { vertex_return, .. }, Resource::Scene(scene)) => {
            let bound = Bound { scenes: vec![scene.clone()], ..Bound::default() };
            Entry::new(BindingType::AccelerationStructure { vertex_return }, bound)
        }
        (_, Resource::Array(elements)) => {
            let mut all = Entry { is_array: true, ..entry(kind, &elements[0]) };
            for Entry { bound, .. } in elements[1..].iter().map(|element| entry(kind, element)) {
                all.bound.buffers.extend(bound.buffers);
                all.bound.textures.extend(bound.textures);
                all.bound.views.extend(bound.views);
                all.bound.samplers.extend(bound.samplers);
                all.bound.scenes.extend(bound.scenes);
            }
            all
        }
        (_, Resource::Image(image)) => texture(kind, image.upload(gpu)),
        (_, Resource::Texture(make)) => texture(kind, make(gpu)),
        _ => panic!("the test binds another kind of resource than {kind:?}"),
    }
}

fn buffer(kind: BufferKind, bytes: &[u8]) -> Entry {
    let mut contents = bytes.to_vec();
    let ty = match kind {
        BufferKind::Uniform => {
            // A uniform may be read in whole 16-byte rows.
            contents.resize(bytes.len().next_multiple_of(16), 0);
            wgpu::BufferBindingType::Uniform
        }
        _ => wgpu::BufferBindingType::Storage { read_only: kind == BufferKind::ReadOnlyStorage },
    };
    let buffer = Gpu::get().device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: &contents,
        usage: BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::COPY_SRC,
    });
    let ty = BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    Entry::new(ty, Bound { buffers: vec![buffer], ..Bound::default() })
}

fn texture(kind: ResourceKind, texture: wgpu::Texture) -> Entry {
    let (ty, dimension) = match kind {
        ResourceKind::Texture { dimension, sample_type, multisampled, .. } => {
            let sample_type = match sample_type {
                SampleType::Float => wgpu::TextureSampleType::Float { filterable: true },
                SampleType::UnfilterableFloat => {
                    wgpu::TextureSampleType::Float { filterable: false }
                }
                SampleType::Depth => wgpu::TextureSampleType::Depth,
                SampleType::Sint => wgpu::TextureSampleType::Sint,
                SampleType::Uint => wgpu::TextureSampleType::Uint,
                other => unimplemented!("this host does not know {other:?}"),
            };
            let view_dimension = view_dimension(dimension);
            (BindingType::Texture { sample_type, view_dimension, multisampled }, view_dimension)
        }
        ResourceKind::StorageTexture { dimension, access, .. } => {
            let access = match access {
                Access::Read => wgpu::StorageTextureAccess::ReadOnly,
                Access::Write => wgpu::StorageTextureAccess::WriteOnly,
                Access::ReadWrite => wgpu::StorageTextureAccess::ReadWrite,
                Access::Atomic => wgpu::StorageTextureAccess::Atomic,
                other => unimplemented!("this host does not know {other:?}"),
            };
            let (format, view_dimension) = (texture.format(), view_dimension(dimension));
            (BindingType::StorageTexture { access, format, view_dimension }, view_dimension)
        }
        _ => panic!("the test binds a texture where the shader has {kind:?}"),
    };
    let dimension = Some(dimension);
    let view =
        texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() });
    Entry::new(ty, Bound { textures: vec![texture], views: vec![view], ..Bound::default() })
}

fn view_dimension(dimension: Dimension) -> wgpu::TextureViewDimension {
    match dimension {
        Dimension::D1 => wgpu::TextureViewDimension::D1,
        Dimension::D2 => wgpu::TextureViewDimension::D2,
        Dimension::D2Array => wgpu::TextureViewDimension::D2Array,
        Dimension::D3 => wgpu::TextureViewDimension::D3,
        Dimension::Cube => wgpu::TextureViewDimension::Cube,
        Dimension::CubeArray => wgpu::TextureViewDimension::CubeArray,
        _ => panic!("wgpu has no texel buffers"),
    }
}

/// What is bound, in the form that wgpu borrows.
struct Lists<'a> {
    buffers: Vec<wgpu::BufferBinding<'a>>,
    views: Vec<&'a wgpu::TextureView>,
    samplers: Vec<&'a wgpu::Sampler>,
    scenes: Vec<&'a wgpu::Tlas>,
}

impl<'a> Lists<'a> {
    fn new(bound: &'a Bound) -> Lists<'a> {
        Lists {
            buffers: bound.buffers.iter().map(wgpu::Buffer::as_entire_buffer_binding).collect(),
            views: bound.views.iter().collect(),
            samplers: bound.samplers.iter().collect(),
            scenes: bound.scenes.iter().collect(),
        }
    }

    fn resource(&self, is_array: bool) -> (usize, wgpu::BindingResource<'_>) {
        use wgpu::BindingResource::*;
        match (&self.buffers[..], &self.views[..], &self.samplers[..], &self.scenes[..]) {
            ([buffer], ..) if !is_array => (1, Buffer(buffer.clone())),
            (_, [view], ..) if !is_array => (1, TextureView(view)),
            (.., [sampler], _) if !is_array => (1, Sampler(sampler)),
            (.., [scene]) if !is_array => (1, AccelerationStructure(scene)),
            (buffers, [], [], []) => (buffers.len(), BufferArray(buffers)),
            ([], views, [], []) => (views.len(), TextureViewArray(views)),
            ([], [], samplers, []) => (samplers.len(), SamplerArray(samplers)),
            (.., scenes) => (scenes.len(), AccelerationStructureArray(scenes)),
        }
    }
}

fn bind_group(
    entries: &BTreeMap<BindingPoint, Entry>,
    group: u32,
) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    let device = &Gpu::get().device;
    let entries = entries.iter().filter(|(point, _)| point.group == group);
    let lists: Vec<_> = entries.clone().map(|(_, entry)| Lists::new(&entry.bound)).collect();
    let (slots, resources): (Vec<_>, Vec<_>) = (entries.zip(&lists))
        .map(|((&BindingPoint { binding, .. }, &Entry { visibility, ty, is_array, .. }), lists)| {
            let (count, resource) = lists.resource(is_array);
            let count = std::num::NonZero::new(count as u32).filter(|_| is_array);
            let slot = wgpu::BindGroupLayoutEntry { binding, visibility, ty, count };
            (slot, wgpu::BindGroupEntry { binding, resource })
        })
        .unzip();
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &slots,
    });
    let descriptor =
        wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &resources };
    let group = device.create_bind_group(&descriptor);
    (layout, group)
}
