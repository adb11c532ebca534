//! Render pipelines.

use std::ops::Range;

use smalt::reflection::Stage;
use wgpu::util::DeviceExt;
use wgpu::{TextureFormat, TextureUsages};

use super::bindings::{Bindings, Counts};
use super::compile::Compiled;
use super::{Gpu, Left, Outcome, Route, Test};

/// One draw call. By default, three vertices into one 4 by 4 `rgba32float` target.
#[derive(Clone)]
pub struct Draw {
    pub size: [u32; 2],
    pub targets: Vec<wgpu::ColorTargetState>,
    /// What the targets hold before the draw.
    pub clear: wgpu::Color,
    /// The test of a `depth32float` buffer that starts at 1. With none, there is no such buffer.
    pub depth: Option<wgpu::CompareFunction>,
    /// The depths that the viewport maps to.
    pub depth_range: Range<f32>,
    pub samples: u32,
    pub primitive: wgpu::PrimitiveState,
    /// Each buffer's layout and bytes.
    pub vertex_buffers: Vec<(wgpu::VertexBufferLayout<'static>, Vec<u8>)>,
    pub vertices: Range<u32>,
    pub instances: Range<u32>,
}

impl Default for Draw {
    fn default() -> Draw {
        Draw {
            size: [4, 4],
            targets: vec![TextureFormat::Rgba32Float.into()],
            clear: wgpu::Color::TRANSPARENT,
            depth: None,
            depth_range: 0.0..1.0,
            samples: 1,
            primitive: Default::default(),
            vertex_buffers: Vec::new(),
            vertices: 0..3,
            instances: 0..1,
        }
    }
}

impl Test {
    /// Draws with the vertex and fragment shaders by each route, and gives each outcome to `check`.
    pub fn draw(&self, draw: &Draw, mut check: impl FnMut(&Outcome)) {
        for &route in &self.routes {
            if let Route::Glsl(version) = route {
                check(&Outcome { route, left: Left::OpenGl(self.draw_on_opengl(version, draw)) });
                continue;
            }
            let vertex = self.compile(route, Stage::Vertex).expect("there is a vertex shader");
            let fragment =
                self.compile(route, Stage::Fragment).expect("there is a fragment shader");
            let counts = Counts { first_instance: draw.instances.start, ..Counts::default() };
            let bindings = Bindings::new(self, &[&vertex, &fragment], counts);
            let pipeline = draw.pipeline(&vertex, &fragment, &bindings);
            let targets: Vec<_> =
                draw.targets.iter().map(|target| draw.texture(target.format, 1)).collect();
            let depth = draw.depth.map(|_| draw.texture(TextureFormat::Depth32Float, draw.samples));
            Gpu::get().submit(|encoder| {
                let mut pass = draw.begin(encoder, &targets, depth.as_ref());
                pass.set_pipeline(&pipeline);
                draw.record(&mut pass, &bindings);
            });
            check(&Outcome { route, left: Left::Vulkan { bindings, targets, depth } });
        }
    }
}

impl Draw {
    fn pipeline(
        &self,
        vertex: &Compiled,
        fragment: &Compiled,
        bindings: &Bindings,
    ) -> wgpu::RenderPipeline {
        let buffers: Vec<_> =
            self.vertex_buffers.iter().map(|buffer| Some(buffer.0.clone())).collect();
        Gpu::get().device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&bindings.layout),
            vertex: wgpu::VertexState {
                module: &vertex.shader_module(bindings),
                entry_point: Some(&vertex.interface.name),
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module: &fragment.shader_module(bindings),
                entry_point: Some(&fragment.interface.name),
                compilation_options: Default::default(),
                targets: &self.targets.iter().cloned().map(Some).collect::<Vec<_>>(),
            }),
            primitive: self.primitive,
            depth_stencil: self.depth.map(|compare| wgpu::DepthStencilState {
                format: TextureFormat::Depth32Float,
                depth_write_enabled: Some(true),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }

    fn texture(&self, format: TextureFormat, sample_count: u32) -> wgpu::Texture {
        let [width, height] = self.size;
        Gpu::get().device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
            view_formats: &[],
            texture_binding_view_dimension: None,
        })
    }

    fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        targets: &[wgpu::Texture],
        depth: Option<&wgpu::Texture>,
    ) -> wgpu::RenderPass<'a> {
        let view = |texture: &wgpu::Texture| texture.create_view(&Default::default());
        let views = targets.iter().map(|target| match self.samples {
            1 => (view(target), None),
            samples => (view(&self.texture(target.format(), samples)), Some(view(target))),
        });
        let views: Vec<_> = views.collect();
        let colors = views.iter().map(|(view, resolved)| {
            Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: resolved.as_ref(),
                ops: cleared(self.clear),
            })
        });
        let depth = depth.map(view);
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &colors.collect::<Vec<_>>(),
            depth_stencil_attachment: depth.as_ref().map(|view| {
                let depth_ops = Some(cleared(1.0));
                wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
            }),
            ..Default::default()
        })
    }

    fn record(&self, pass: &mut wgpu::RenderPass<'_>, bindings: &Bindings) {
        let [width, height] = self.size.map(|extent| extent as f32);
        pass.set_viewport(0.0, 0.0, width, height, self.depth_range.start, self.depth_range.end);
        for (index, group) in (0..).zip(&bindings.groups) {
            pass.set_bind_group(index, group, &[]);
        }
        if !bindings.immediates.is_empty() {
            pass.set_immediates(0, &bindings.immediates);
        }
        for (slot, (_, contents)) in (0..).zip(&self.vertex_buffers) {
            let usage = wgpu::BufferUsages::VERTEX;
            let descriptor = wgpu::util::BufferInitDescriptor { label: None, contents, usage };
            pass.set_vertex_buffer(
                slot,
                Gpu::get().device.create_buffer_init(&descriptor).slice(..),
            );
        }
        pass.draw(self.vertices.clone(), self.instances.clone());
    }
}

fn cleared<V>(value: V) -> wgpu::Operations<V> {
    wgpu::Operations { load: wgpu::LoadOp::Clear(value), store: wgpu::StoreOp::Store }
}
