//! Runs a shader on a Vulkan device or on OpenGL, once through each of Smalt's targets.
//!
//! ```ignore
//! Test::new(source).buffer(0, 0, &[0u32; 4]).dispatch([1, 1, 1], |out| {
//!     assert_eq!(out.buffer::<u32>(0, 0), [1, 2, 3, 4]);
//! });
//! ```
//!
//! Layouts come from Smalt's reflection, so resources are given at their final bindings. Every
//! SPIR-V module goes through `spirv-val`, and all HLSL is compiled to DXIL as well.

mod bindings;
mod compile;
mod draw;
mod gpu;
mod image;
pub mod opengl;
pub mod tools;

use std::collections::BTreeMap;

use bytemuck::{Pod, pod_collect_to_vec};
use smalt::glsl::Version;
use smalt::{BindingPoint, Options};

use bindings::Bindings;
pub use draw::Draw;
pub use gpu::Gpu;
pub use image::Image;

/// The versions of GLSL that have compute shaders and storage resources.
pub const GLSL_WITH_COMPUTE: &[Version] = &[Version::Es310, Version::V430, Version::V450];

/// A way from WGSL to the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// Our SPIR-V.
    Spirv,
    /// Our HLSL, through DXC's SPIR-V back end.
    Hlsl,
    /// wgpu's own compiler, as a second opinion. It sees no options.
    Wgpu,
    /// Our GLSL, on OpenGL.
    Glsl(Version),
}

pub enum Resource {
    Buffer(Vec<u8>),
    Image(Image),
    Texture(Box<dyn Fn(&Gpu) -> wgpu::Texture>),
    Sampler(wgpu::SamplerDescriptor<'static>),
    /// The samplers that fill a heap in turn. Reflection lists neither this nor the next.
    SamplerHeap(Vec<wgpu::SamplerDescriptor<'static>>),
    SamplerIndices(Vec<u32>),
    Scene(wgpu::Tlas),
    /// The elements of a binding array.
    Array(Vec<Resource>),
}

/// A shader, with all that it needs to run.
pub struct Test {
    source: String,
    options: Options,
    overrides: Vec<(String, f64)>,
    specializations: Vec<(u32, u32)>,
    entry_points: Vec<String>,
    is_whole_module: bool,
    compiles_dxil: bool,
    routes: Vec<Route>,
    resources: BTreeMap<BindingPoint, Resource>,
    immediates: Vec<u8>,
}

impl Test {
    pub fn new(source: impl Into<String>) -> Test {
        Test {
            source: source.into(),
            options: Options::default(),
            overrides: Vec::new(),
            specializations: Vec::new(),
            entry_points: Vec::new(),
            is_whole_module: false,
            compiles_dxil: true,
            routes: vec![Route::Spirv, Route::Hlsl],
            resources: BTreeMap::new(),
            immediates: Vec::new(),
        }
    }

    /// Sets the options from JSON, as in an options file.
    pub fn options(mut self, json: &str) -> Test {
        self.options = serde_json::from_str(json).expect("the options are valid");
        self
    }

    pub fn set_override(mut self, name: &str, value: f64) -> Test {
        self.overrides.push((name.to_owned(), value));
        self
    }

    /// Gives the specialization constant `id` these bits.
    pub fn specialize(mut self, id: u32, bits: u32) -> Test {
        self.specializations.push((id, bits));
        self
    }

    /// Picks the entry point for its stage. By default that is the module's first.
    pub fn entry_point(mut self, name: &str) -> Test {
        self.entry_points.push(name.to_owned());
        self
    }

    /// Translates all entry points into one output, in place of one output for each.
    pub fn whole_module(mut self) -> Test {
        self.is_whole_module = true;
        self
    }

    /// Runs HLSL without also compiling it to DXIL.
    pub fn without_dxil(mut self) -> Test {
        self.compiles_dxil = false;
        self
    }

    /// Takes these routes, in place of SPIR-V and HLSL.
    pub fn routes(mut self, routes: &[Route]) -> Test {
        self.routes = routes.to_vec();
        self
    }

    /// Takes a route for each of these versions of GLSL too.
    pub fn and_glsl(mut self, versions: &[Version]) -> Test {
        self.routes.extend(versions.iter().copied().map(Route::Glsl));
        self
    }

    /// A uniform or storage buffer that starts out holding `data`.
    pub fn buffer<T: Pod>(self, group: u32, binding: u32, data: &[T]) -> Test {
        self.bind(group, binding, Resource::Buffer(bytemuck::cast_slice(data).to_vec()))
    }

    pub fn texture(self, group: u32, binding: u32, image: Image) -> Test {
        self.bind(group, binding, Resource::Image(image))
    }

    /// A texture that `make` creates and fills, for those that only a render pass can fill.
    pub fn texture_with(
        self,
        group: u32,
        binding: u32,
        make: impl Fn(&Gpu) -> wgpu::Texture + 'static,
    ) -> Test {
        self.bind(group, binding, Resource::Texture(Box::new(make)))
    }

    pub fn sampler(
        self,
        group: u32,
        binding: u32,
        state: wgpu::SamplerDescriptor<'static>,
    ) -> Test {
        self.bind(group, binding, Resource::Sampler(state))
    }

    /// A heap at binding 0 of `group`, and the indices into it at binding 1.
    pub fn sampler_heap(
        self,
        group: u32,
        states: &[wgpu::SamplerDescriptor<'static>],
        indices: &[u32],
    ) -> Test {
        self.bind(group, 0, Resource::SamplerHeap(states.to_vec())).bind(
            group,
            1,
            Resource::SamplerIndices(indices.to_vec()),
        )
    }

    /// The bytes of immediate data, from offset 0.
    pub fn immediates<T: Pod>(mut self, data: &[T]) -> Test {
        self.immediates = bytemuck::cast_slice(data).to_vec();
        self
    }

    /// Runs the compute shader by each route, and gives each outcome to `check`.
    pub fn dispatch(&self, workgroups: [u32; 3], mut check: impl FnMut(&Outcome)) {
        let gpu = Gpu::get();
        for &route in &self.routes {
            if let Route::Glsl(version) = route {
                let left = Left::OpenGl(self.dispatch_on_opengl(version, workgroups));
                check(&Outcome { route, left });
                continue;
            }
            let stage = self.compile(route, smalt::reflection::Stage::Compute);
            let stage = stage.expect("the module has a compute entry point");
            let counts = bindings::Counts { workgroups, ..Default::default() };
            let bindings = Bindings::new(self, &[&stage], counts);
            let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&bindings.layout),
                module: &stage.shader_module(&bindings),
                entry_point: Some(&stage.interface.name),
                compilation_options: Default::default(),
                cache: None,
            });
            gpu.submit(|encoder| {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                pass.set_pipeline(&pipeline);
                for (index, group) in (0..).zip(&bindings.groups) {
                    pass.set_bind_group(index, group, &[]);
                }
                if !bindings.immediates.is_empty() {
                    pass.set_immediates(0, &bindings.immediates);
                }
                pass.dispatch_workgroups(workgroups[0], workgroups[1], workgroups[2]);
            });
            let left = Left::Vulkan { bindings, targets: Vec::new(), depth: None };
            check(&Outcome { route, left });
        }
    }

    pub fn bind(mut self, group: u32, binding: u32, resource: Resource) -> Test {
        self.resources.insert(BindingPoint { group, binding }, resource);
        self
    }
}

/// What one run left behind.
pub struct Outcome {
    pub route: Route,
    left: Left,
}

enum Left {
    Vulkan { bindings: Bindings, targets: Vec<wgpu::Texture>, depth: Option<wgpu::Texture> },
    OpenGl(opengl::Contents),
}

impl Outcome {
    /// A buffer, or those of a binding array one after another.
    pub fn buffer<T: Pod>(&self, group: u32, binding: u32) -> Vec<T> {
        let point = &BindingPoint { group, binding };
        match &self.left {
            Left::Vulkan { bindings, .. } => (bindings.buffers[point].iter())
                .flat_map(|buffer| pod_collect_to_vec(&Gpu::get().read_buffer(buffer)))
                .collect(),
            Left::OpenGl(contents) => pod_collect_to_vec(&contents.resources[point]),
        }
    }

    /// The first mip level of a texture: rows from the top, layer after layer.
    pub fn texture<T: Pod>(&self, group: u32, binding: u32) -> Vec<T> {
        let point = &BindingPoint { group, binding };
        match &self.left {
            Left::Vulkan { bindings, .. } => {
                bindings.textures[point].iter().flat_map(texels).collect()
            }
            Left::OpenGl(contents) => pod_collect_to_vec(&contents.resources[point]),
        }
    }

    /// A colour target, resolved if it is multisampled: rows from the top.
    pub fn target<T: Pod>(&self, location: usize) -> Vec<T> {
        match &self.left {
            Left::Vulkan { targets, .. } => texels(&targets[location]),
            Left::OpenGl(contents) => pod_collect_to_vec(&contents.targets[location]),
        }
    }

    pub fn depth(&self) -> Vec<f32> {
        let depth = match &self.left {
            Left::Vulkan { depth, .. } => depth.as_ref().map(texels),
            Left::OpenGl(contents) => contents.depth.as_deref().map(pod_collect_to_vec),
        };
        depth.expect("the draw has a depth buffer")
    }
}

fn texels<T: Pod>(texture: &wgpu::Texture) -> Vec<T> {
    pod_collect_to_vec(&Gpu::get().read_texture(texture))
}

/// Asserts that each number is within `tolerance` of the one expected.
#[track_caller]
pub fn assert_close(actual: &[f32], expected: &[f32], tolerance: f32) {
    let is_close = |(actual, expected): (&f32, &f32)| (actual - expected).abs() <= tolerance;
    assert!(
        actual.len() == expected.len() && actual.iter().zip(expected).all(is_close),
        "not within {tolerance}\n  actual: {actual:?}\nexpected: {expected:?}"
    );
}
