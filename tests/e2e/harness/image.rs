//! Textures whose texels a test gives.

use bytemuck::Pod;
use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::{TextureDimension, TextureFormat, TextureUsages};

use super::Gpu;

#[derive(Clone)]
pub struct Image {
    pub format: TextureFormat,
    pub dimension: TextureDimension,
    /// Width, height, and depth or layers.
    pub size: [u32; 3],
    pub levels: u32,
    /// Level after level, each with all of its layers, each of those with rows from the top.
    pub texels: Vec<u8>,
}

impl Image {
    /// A 2D texture, array or cube with one level. The shader's type decides how it is viewed.
    pub fn new<T: Pod>(format: TextureFormat, size: [u32; 3], texels: &[T]) -> Image {
        let texels = bytemuck::cast_slice(texels).to_vec();
        Image { format, dimension: TextureDimension::D2, size, levels: 1, texels }
    }

    pub fn dimension(self, dimension: TextureDimension) -> Image {
        Image { dimension, ..self }
    }

    pub fn levels(self, levels: u32) -> Image {
        Image { levels, ..self }
    }

    pub fn upload(&self, gpu: &Gpu) -> wgpu::Texture {
        let allowed = gpu.adapter.get_texture_format_features(self.format).allowed_usages;
        let mut bindable = TextureUsages::STORAGE_BINDING | TextureUsages::STORAGE_ATOMIC;
        bindable.set(TextureUsages::TEXTURE_BINDING, self.format != TextureFormat::R64Uint);
        let [width, height, depth_or_array_layers] = self.size;
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers },
            mip_level_count: self.levels,
            sample_count: 1,
            dimension: self.dimension,
            format: self.format,
            usage: TextureUsages::COPY_SRC | (allowed & bindable),
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        let order = TextureDataOrder::MipMajor;
        gpu.device.create_texture_with_data(&gpu.queue, &descriptor, order, &self.texels)
    }
}
