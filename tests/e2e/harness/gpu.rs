//! The device that all tests share.

use std::io::Write;
use std::sync::OnceLock;

use pollster::block_on;
use wgpu::Features;

pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// The software device if there is one, with every feature that it has and a test may need.
    #[allow(unsafe_code)]
    pub fn get() -> &'static Gpu {
        static GPU: OnceLock<Gpu> = OnceLock::new();
        GPU.get_or_init(|| {
            let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
                backends: wgpu::Backends::VULKAN,
                ..wgpu::InstanceDescriptor::new_without_display_handle()
            });
            let adapters = block_on(instance.enumerate_adapters(wgpu::Backends::VULKAN));
            let adapter = (adapters.into_iter())
                .max_by_key(|adapter| adapter.get_info().device_type == wgpu::DeviceType::Cpu)
                .expect("there is no Vulkan device; scripts/test installs one");
            let unneeded = Features::all_experimental_mask()
                - Features::EXPERIMENTAL_RAY_QUERY
                - Features::EXPERIMENTAL_RAY_HIT_VERTEX_RETURN
                - Features::EXPERIMENTAL_COOPERATIVE_MATRIX;
            let (device, queue) = block_on(adapter.request_device(&wgpu::DeviceDescriptor {
                required_features: adapter.features() - unneeded,
                // SAFETY: a fault in these can only fail a test.
                experimental_features: unsafe { wgpu::ExperimentalFeatures::enabled() },
                required_limits: adapter.limits(),
                ..Default::default()
            }))
            .expect("the device opens");
            Gpu { adapter, device, queue }
        })
    }

    /// Whether a test that needs `features` can run. The software device must have them; on a
    /// real one, a test that cannot run says so, past the capture of its output.
    #[track_caller]
    pub fn can_run(&self, features: Features) -> bool {
        self.can_run_if(self.device.features().contains(features), &format!("{features}"))
    }

    #[track_caller]
    pub fn can_run_if(&self, has_it: bool, what: &str) -> bool {
        let adapter = self.adapter.get_info();
        if !has_it {
            assert_ne!(adapter.device_type, wgpu::DeviceType::Cpu, "it lacks {what}");
            let test = std::thread::current().name().unwrap_or_default().to_owned();
            writeln!(std::io::stderr(), "NOT RUN: {test}: {} lacks {what}", adapter.name)
                .expect("it prints");
        }
        has_it
    }

    pub fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    pub fn read_buffer(&self, buffer: &wgpu::Buffer) -> Vec<u8> {
        self.download(buffer.size(), |encoder, staging| {
            encoder.copy_buffer_to_buffer(buffer, 0, staging, 0, buffer.size());
        })
    }

    /// The first mip level, with no padding between rows.
    pub fn read_texture(&self, texture: &wgpu::Texture) -> Vec<u8> {
        let size = texture.size();
        let row = size.width * texture.format().block_copy_size(None).expect("it has one aspect");
        let pitch = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(pitch),
            rows_per_image: Some(size.height),
        };
        let bytes = pitch * size.height * size.depth_or_array_layers;
        let padded = self.download(bytes.into(), |encoder, buffer| {
            let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, size);
        });
        padded.chunks(pitch as usize).flat_map(|padded| &padded[..row as usize]).copied().collect()
    }

    fn download(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Vec<u8> {
        let staging = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        self.submit(|encoder| copy(encoder, &staging));
        // Another test's poll may be the one that runs the callback, so wait for that too.
        let (sender, receiver) = std::sync::mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        self.device.poll(wgpu::PollType::wait_indefinitely()).expect("the device finishes");
        receiver.recv().expect("the callback runs").expect("the buffer maps");
        staging.get_mapped_range(..).expect("the buffer is mapped").to_vec()
    }
}
