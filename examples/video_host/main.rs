//! A small WebGPU host. It translates a shader that samples a `texture_external`, builds its layout
//! from Smalt's reflection, renders an NV12 frame with it on wgpu, and saves the picture.
//!
//! ```text
//! scripts/with-tools cargo run --example video_host frame.png
//! ```

mod bindings;
mod frame;

use std::error::Error;
use std::fs::File;

use frame::{BARS, HEIGHT, WIDTH};
use pollster::block_on;
use smalt::reflection::{Reflection, Stage};
use smalt::{Module, Options, Request, Source};
use wgpu::{TextureFormat, TextureUsages};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

fn main() -> Result<()> {
    let path = std::env::args().nth(1).unwrap_or_else(|| "frame.png".to_owned());
    let (words, reflection) = translate()?;

    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = block_on(adapter.request_device(&wgpu::DeviceDescriptor {
        required_features: wgpu::Features::PASSTHROUGH_SHADERS,
        ..Default::default()
    }))?;
    let (layout, group) = bindings::bind_group(&device, &queue, &reflection);
    let pipeline = pipeline(&device, &words, &reflection, &layout);
    let pixels = render(&device, &queue, &pipeline, &group)?;

    let mut encoder = png::Encoder::new(File::create(&path)?, WIDTH, HEIGHT);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(&pixels)?;
    println!("saved {path}");
    check_bars(&pixels)
}

fn translate() -> Result<(Vec<u32>, Reflection)> {
    let module = Module::new(Source::new("video.wgsl", include_str!("video.wgsl")))?;
    let with = |options: &Options| -> Result<_> {
        let output = module.to_spirv(Request::new().options(options).reflect(true))?;
        Ok((output.code, output.reflection.ok_or("reflection was asked for")?))
    };
    // The first translation shows which resources the external texture has become.
    let mut options = Options::default();
    options.bindings = bindings::packed(&with(&options)?.1);
    with(&options)
}

#[allow(unsafe_code)]
fn pipeline(
    device: &wgpu::Device,
    words: &[u32],
    reflection: &Reflection,
    layout: &wgpu::BindGroupLayout,
) -> wgpu::RenderPipeline {
    let entry_points =
        reflection.entry_points.iter().map(|stage| wgpu::PassthroughShaderEntryPoint {
            name: stage.name.as_str().into(),
            workgroup_size: stage.workgroup_size.unwrap_or_default().into(),
        });
    let descriptor = wgpu::ShaderModuleDescriptorPassthrough {
        spirv: Some(words.into()),
        entry_points: entry_points.collect(),
        ..Default::default()
    };
    // SAFETY: Smalt has checked the shader and clamped its accesses, and the layout is its own.
    let module = unsafe { device.create_shader_module_passthrough(descriptor) };
    let name = |stage| {
        reflection
            .entry_points
            .iter()
            .find(|entry_point| entry_point.stage == stage)
            .map(|entry_point| &*entry_point.name)
    };

    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(layout)],
            ..Default::default()
        })),
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: name(Stage::Vertex),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: name(Stage::Fragment),
            compilation_options: Default::default(),
            targets: &[Some(FORMAT.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn render(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    pipeline: &wgpu::RenderPipeline,
    group: &wgpu::BindGroup,
) -> Result<Vec<u8>> {
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
    let target = device.create_texture(&texture(FORMAT, [WIDTH, HEIGHT], usage));
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(4 * WIDTH * HEIGHT),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &target.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })],
        ..Default::default()
    });
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, group, &[]);
    pass.draw(0..3, 0..1);
    drop(pass);
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * WIDTH), ..Default::default() };
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(target.as_image_copy(), destination, target.size());
    queue.submit([encoder.finish()]);

    buffer.map_async(wgpu::MapMode::Read, .., |_| {});
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(buffer.get_mapped_range(..)?.to_vec())
}

fn texture(
    format: TextureFormat,
    [width, height]: [u32; 2],
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

/// Fails unless the middle of each bar has the colour that was encoded.
fn check_bars(pixels: &[u8]) -> Result<()> {
    let bar_bytes = 4 * WIDTH as usize / BARS.len();
    for (bar, color) in pixels.chunks(bar_bytes).zip(BARS) {
        let seen = &bar[bar_bytes / 2..][..3];
        if seen.iter().zip(color).any(|(seen, channel)| seen.abs_diff(channel * 255) > 3) {
            return Err(format!("the bar of colour {color:?} came out as {seen:?}").into());
        }
    }
    Ok(())
}
