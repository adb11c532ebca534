//! Draw calls.

use smalt::glsl::Version;
use smalt::reflection::Stage;
use smalt::requirements::PipelineNeed;
use wgpu::{BlendFactor, Face, FrontFace, PrimitiveTopology, TextureFormat, VertexFormat};

use super::Contents;
use super::context::{Context, create};
use super::program::{Program, interface};
use super::resources::buffer;
use super::textures::{Texture, comparison};
use crate::harness::{Draw, Test};

impl Test {
    pub(in crate::harness) fn draw_on_opengl(&self, version: Version, draw: &Draw) -> Contents {
        let _context = Context::new();
        let program = self.program(version, &[Stage::Vertex, Stage::Fragment]);
        let bound = program.bind(self, draw.instances.start);
        let (targets, depth) = attach(draw);
        set_state(&program, draw);
        bind_vertices(draw);
        let topology = match draw.primitive.topology {
            PrimitiveTopology::PointList => gl::POINTS,
            PrimitiveTopology::TriangleList => gl::TRIANGLES,
            other => unimplemented!("this host does not know {other:?}"),
        };
        let (first, count) = (draw.vertices.start as i32, draw.vertices.len() as i32);
        let (first_instance, instances) = (draw.instances.start, draw.instances.len() as i32);
        unsafe {
            gl::DrawArraysInstancedBaseInstance(topology, first, count, instances, first_instance)
        };
        let read = |target: &Texture| {
            if draw.samples == 1 { target.read() } else { target.resolved().read() }
        };
        Contents {
            resources: bound.read(),
            targets: targets.iter().map(read).collect(),
            depth: depth.map(|depth| depth.read()),
        }
    }
}

/// Makes the colour targets and the depth buffer, and clears them.
fn attach(draw: &Draw) -> (Vec<Texture>, Option<Texture>) {
    let framebuffer = create(|name| unsafe { gl::CreateFramebuffers(1, name) });
    let attached = |format, attachment| {
        let texture = Texture::target(format, draw.size, draw.samples);
        unsafe { gl::NamedFramebufferTexture(framebuffer, attachment, texture.name, 0) };
        texture
    };
    let attachments: Vec<_> = (gl::COLOR_ATTACHMENT0..).take(draw.targets.len()).collect();
    let targets =
        draw.targets.iter().zip(&attachments).map(|(target, &at)| attached(target.format, at));
    let targets = targets.collect();
    let depth = draw.depth.map(|_| attached(TextureFormat::Depth32Float, gl::DEPTH_ATTACHMENT));
    let wgpu::Color { r, g, b, a } = draw.clear;
    unsafe {
        gl::BindFramebuffer(gl::FRAMEBUFFER, framebuffer);
        gl::DrawBuffers(attachments.len() as i32, attachments.as_ptr());
        gl::ClearColor(r as f32, g as f32, b as f32, a as f32);
        gl::Clear(gl::COLOR_BUFFER_BIT | gl::DEPTH_BUFFER_BIT);
    }
    (targets, depth)
}

fn set_state(program: &Program, draw: &Draw) {
    let needs =
        |need| program.stages.iter().any(|stage| stage.requirements.pipeline.contains(&need));
    let is_clockwise =
        (draw.primitive.front_face == FrontFace::Cw) != needs(PipelineNeed::ReversedWinding);
    unsafe {
        gl::Viewport(0, 0, draw.size[0] as i32, draw.size[1] as i32);
        gl::DepthRangef(draw.depth_range.start, draw.depth_range.end);
        gl::FrontFace(if is_clockwise { gl::CW } else { gl::CCW });
        if needs(PipelineNeed::FirstProvokingVertex) {
            gl::ProvokingVertex(gl::FIRST_VERTEX_CONVENTION);
        }
        if let Some(face) = draw.primitive.cull_mode {
            gl::Enable(gl::CULL_FACE);
            gl::CullFace(if face == Face::Front { gl::FRONT } else { gl::BACK });
        }
        if let Some(function) = draw.depth {
            gl::Enable(gl::DEPTH_TEST);
            gl::DepthFunc(comparison(function));
        }
        if let Some(blend) = draw.targets[0].blend {
            gl::Enable(gl::BLEND);
            gl::BlendFunc(factor(blend.color.src_factor), factor(blend.color.dst_factor));
        }
        for plane in 0..interface(&program.stages[0]).clip_distances {
            gl::Enable(gl::CLIP_DISTANCE0 + plane);
        }
    }
}

fn factor(factor: BlendFactor) -> u32 {
    match factor {
        BlendFactor::One => gl::ONE,
        BlendFactor::Src1 => gl::SRC1_COLOR,
        other => unimplemented!("this host does not know {other:?}"),
    }
}

fn bind_vertices(draw: &Draw) {
    unsafe { gl::BindVertexArray(create(|name| gl::CreateVertexArrays(1, name))) };
    for (slot, (layout, bytes)) in (0..).zip(&draw.vertex_buffers) {
        unsafe {
            gl::BindVertexBuffer(slot, buffer(bytes), 0, layout.array_stride as i32);
            gl::VertexBindingDivisor(
                slot,
                (layout.step_mode == wgpu::VertexStepMode::Instance).into(),
            );
        }
        for attribute in layout.attributes {
            let (location, offset) = (attribute.shader_location, attribute.offset as u32);
            unsafe {
                match attribute.format {
                    VertexFormat::Sint32 => gl::VertexAttribIFormat(location, 1, gl::INT, offset),
                    VertexFormat::Float32x2 => {
                        gl::VertexAttribFormat(location, 2, gl::FLOAT, 0, offset)
                    }
                    other => unimplemented!("this host does not know {other:?}"),
                }
                gl::VertexAttribBinding(location, slot);
                gl::EnableVertexAttribArray(location);
            }
        }
    }
}
