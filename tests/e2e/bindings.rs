//! Generated bindings, compiled against wgpu and checked against what the device writes.
//!
//! `tests/bindings/generated.*` are what Smalt makes of the shader beside them. To renew them, run
//! `smalt bindings shader.wgsl -o FILE` there. `native.rs` is of `native.wgsl`, in wgpu's dialect.

use bytemuck::pod_read_unaligned;
use smalt::{Module, bindings};
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use crate::harness::Gpu;

mod generated {
    include!("../bindings/generated.rs");
}

mod native {
    include!("../bindings/native.rs");
}

use generated::groups::{group0, group1};
use generated::{Scene, entry_points, vertex};

const SHADER: &str = include_str!("../bindings/shader.wgsl");

fn module(device: &wgpu::Device) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(SHADER.into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
}

#[test]
fn the_generated_files_are_current() {
    let reflection = Module::new(SHADER).unwrap().reflect();
    let committed = |text: &str| text.replace("\r\n", "\n");
    let (rust, typescript) = (bindings::rust(&reflection), bindings::typescript(&reflection));
    assert_eq!(rust.unwrap(), committed(include_str!("../bindings/generated.rs")));
    assert_eq!(typescript.unwrap(), committed(include_str!("../bindings/generated.ts")));
}

#[test]
fn native_extensions_have_bindings_in_rust_alone() {
    let options = serde_json::from_str(r#"{"dialect": "wgpu"}"#).unwrap();
    let module = Module::with_options(include_str!("../bindings/native.wgsl"), &options);
    let reflection = module.unwrap().reflect();
    let committed = include_str!("../bindings/native.rs").replace("\r\n", "\n");
    assert_eq!(bindings::rust(&reflection).unwrap(), committed);
    assert_eq!(native::constants::BIG, 1 << 60);
    assert!(bindings::typescript(&reflection).is_err());
}

#[test]
fn constants_keep_their_types_and_values() {
    use generated::constants::{COUNT, ratio, tints};
    assert_eq!((COUNT, ratio, tints), (3u32, 0.1f64, [[0.1f32, -2.0], [0.0, 0.0]]));
    assert_eq!(generated::Odd::default().to_bytes(&[1]), [0, 0, 0, 0, 0, 0, 1, 0]);
}

#[test]
#[ignore = "needs Vulkan; run scripts/test"]
fn the_structs_read_what_the_shader_writes() {
    let gpu @ Gpu { device, .. } = Gpu::get();
    let contents = &Scene::default().to_bytes(&[[0; 4]; 2]);
    let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
    let [scene, unused] = [(); 2].map(|()| {
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    });
    let layout = group0::layout(device);
    let resources = group0::Resources {
        scene: scene.as_entire_buffer_binding(),
        unused: unused.as_entire_buffer_binding(),
    };
    let bind_group = resources.bind(device, &layout);
    let constants = &generated::Overrides { gain: Some(2.5), is_on: true }.constants();
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&layout)],
            ..Default::default()
        })),
        module: &module(device),
        entry_point: Some(entry_points::fill::NAME),
        compilation_options: wgpu::PipelineCompilationOptions { constants, ..Default::default() },
        cache: None,
    });
    gpu.submit(|encoder| {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(group0::INDEX, &bind_group, &[]);
        pass.dispatch_workgroups(1, 1, 1);
    });

    let mut expected = Scene { scale: 2.5, count: 4, ..Scene::default() };
    expected.eye[2] = 3.0;
    expected.basis[2][1] = 5.0;
    expected.skew[1][0] = 6.0;
    expected.points[2][1] = 7.0;
    expected.nested[1][0].box_[1] = -8;
    expected.half[2] = half::f16::ONE.to_bits();
    let bytes = gpu.read_buffer(&scene);
    let (head, trail) = bytes.split_at(Scene::ARRAY_OFFSET as usize);
    assert_eq!(pod_read_unaligned::<Scene>(head), expected);
    assert_eq!(pod_read_unaligned::<[[u32; 4]; 2]>(trail), [[0; 4], [0, 0, 9, 0]]);
}

#[test]
#[ignore = "needs Vulkan; run scripts/test"]
fn wgpu_takes_the_layouts_of_textures_samplers_and_vertices() {
    let device = &Gpu::get().device;
    let own = entry_points::place::groups::group2::layout(device);
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[None, Some(&group1::layout(device)), Some(&own)],
        ..Default::default()
    });
    let errors = device.push_error_scope(wgpu::ErrorFilter::Validation);
    _ = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module: &module(device),
            entry_point: Some(entry_points::place::NAME),
            compilation_options: Default::default(),
            buffers: &[
                Some(vertex::Corner::layout(wgpu::VertexStepMode::Vertex)),
                Some(vertex::PlaceInput::layout(wgpu::VertexStepMode::Instance)),
            ],
        },
        fragment: None,
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: wgpu::TextureFormat::Depth32Float,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let error = pollster::block_on(errors.pop());
    assert!(error.is_none(), "{error:?}");
    let sampler = |binding: usize| group1::ENTRIES[binding].ty;
    assert_eq!(sampler(1), wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering));
    assert_eq!(sampler(3), wgpu::BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering));
}
