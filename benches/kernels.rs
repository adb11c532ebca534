//! How fast Smalt's SPIR-V runs beside naga's, on the first Vulkan device.

#[path = "../tests/e2e/harness/gpu.rs"]
#[allow(dead_code, reason = "no texture is read here")]
mod gpu;
#[path = "compare/measure.rs"]
#[allow(dead_code, reason = "only time is measured here")]
mod measure;
#[path = "compare/rival.rs"]
#[allow(dead_code, reason = "only SPIR-V is run here")]
mod rival;

use gpu::Gpu;
use wgpu::util::DeviceExt;

/// Each kernel has 256 invocations in a workgroup, and one number for each.
const KERNELS: [(&str, &str, u32); 3] = [
    ("matrix product", include_str!("shaders/matrix_product.wgsl"), 256),
    ("reduction", include_str!("shaders/reduction.wgsl"), 4096),
    ("prefix sum", include_str!("shaders/prefix_sum.wgsl"), 4096),
];

struct Kernel {
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    output: wgpu::Buffer,
    workgroups: u32,
}

fn main() -> rival::Outcome<()> {
    println!(
        "{:16} {:>8} {:>8} {:>6}   on {}",
        "Run time",
        "ms",
        "naga's",
        "ratio",
        Gpu::get().adapter.get_info().name
    );
    for (name, source, workgroups) in KERNELS {
        let ours = Kernel::new(smalt::to_spirv(source, smalt::Request::new())?.code, workgroups);
        let theirs = Kernel::new(rival::check(source)?.to_spirv(true)?, workgroups);
        let [our_time, their_time] =
            measure::seconds([&|| ours.run(), &|| theirs.run()]).map(|seconds| seconds * 1e3);
        let [our_output, their_output] =
            [ours, theirs].map(|kernel| Gpu::get().read_buffer(&kernel.output));
        assert!(our_output == their_output, "the two compilers' kernels disagree");
        println!("{name:16} {our_time:8.2} {their_time:8.2} {:6.2}", our_time / their_time);
    }
    Ok(())
}

impl Kernel {
    fn new(spirv: Vec<u32>, workgroups: u32) -> Kernel {
        let device = &Gpu::get().device;
        let numbers: Vec<u32> = (0..workgroups * 256).map(|index| index % 251).collect();
        let [input, output] = [(); 2].map(|()| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents: bytemuck::cast_slice(&numbers),
                usage: wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC,
            })
        });
        let entry = |binding| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: binding == 0 },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        };
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &[entry(0), entry(1)],
        });
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &layout,
            entries: &[(0, &input), (1, &output)].map(|(binding, buffer)| wgpu::BindGroupEntry {
                binding,
                resource: buffer.as_entire_binding(),
            }),
        });

        let entry_point =
            wgpu::PassthroughShaderEntryPoint { name: "main".into(), workgroup_size: (256, 1, 1) };
        let descriptor = wgpu::ShaderModuleDescriptorPassthrough {
            spirv: Some(spirv.into()),
            entry_points: vec![entry_point].into(),
            ..Default::default()
        };
        // SAFETY: both compilers have validated the shader, and the layout matches its bindings.
        #[allow(unsafe_code)]
        let module = unsafe { device.create_shader_module_passthrough(descriptor) };
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&layout)],
            ..Default::default()
        });
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&layout),
            module: &module,
            entry_point: Some("main"),
            compilation_options: Default::default(),
            cache: None,
        });
        Kernel { pipeline, bindings, output, workgroups }
    }

    fn run(&self) {
        let gpu = Gpu::get();
        gpu.submit(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &self.bindings, &[]);
            pass.dispatch_workgroups(self.workgroups, 1, 1);
        });
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).expect("the device finishes");
    }
}
