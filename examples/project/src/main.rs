//! Makes a pipeline and its bind group from what `build.rs` has generated.

use std::error::Error;

use pollster::block_on;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

mod clear {
    include!(concat!(env!("OUT_DIR"), "/clear.rs"));
}

mod foggy {
    include!(concat!(env!("OUT_DIR"), "/foggy.rs"));
}

use foggy::groups::group0;

fn main() -> Result<(), Box<dyn Error>> {
    println!(
        "clear: {} bytes, {} bindings",
        clear::WGSL.len(),
        clear::groups::group0::ENTRIES.len()
    );
    println!("foggy: {} bytes, {} bindings", foggy::WGSL.len(), group0::ENTRIES.len());

    let adapter = block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, _) = block_on(adapter.request_device(&Default::default()))?;
    let layout = group0::layout(&device);
    let (_pipeline, _bind_group) = (pipeline(&device, &layout), bind_group(&device, &layout));
    println!("made the foggy pipeline on {}", adapter.get_info().name);
    Ok(())
}

fn pipeline(device: &wgpu::Device, layout: &wgpu::BindGroupLayout) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(foggy::WGSL.into()),
    });
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(layout)],
        ..Default::default()
    });
    let constants = &foggy::Overrides { exposure: Some(1.5) }.constants();
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(foggy::entry_points::vertex::NAME),
            compilation_options: Default::default(),
            buffers: &[Some(foggy::vertex::Vertex::layout(wgpu::VertexStepMode::Vertex))],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(foggy::entry_points::fragment::NAME),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants,
                ..Default::default()
            },
            targets: &[Some(wgpu::TextureFormat::Rgba8Unorm.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn bind_group(device: &wgpu::Device, layout: &wgpu::BindGroupLayout) -> wgpu::BindGroup {
    let uniform = |contents: &[u8]| {
        let usage = wgpu::BufferUsages::UNIFORM;
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    };
    let sun = foggy::Light { direction: [0.0, -1.0, 0.0], color: [1.0; 3], ..Default::default() };
    let lights = [sun; foggy::constants::MAX_LIGHTS as usize];
    let camera = uniform(bytemuck::bytes_of(&foggy::Camera::default()));
    let lights = uniform(bytemuck::cast_slice(&lights));
    let fog = uniform(bytemuck::bytes_of(&foggy::Fog { color: [0.6; 3], density: 0.1 }));
    let resources = group0::Resources {
        camera: camera.as_entire_buffer_binding(),
        lights: lights.as_entire_buffer_binding(),
        fog: fog.as_entire_buffer_binding(),
    };
    resources.bind(device, layout)
}
