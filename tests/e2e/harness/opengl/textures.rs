//! Textures and samplers, from their descriptions in wgpu's terms.

use wgpu::{AddressMode, CompareFunction, FilterMode, MipmapFilterMode, TextureFormat};

use super::context::create;
use crate::harness::Image;

pub(super) struct Texture {
    pub name: u32,
    format: TextureFormat,
    size: [u32; 3],
}

impl Texture {
    pub fn upload(image: &Image, target: u32) -> Texture {
        let name = create(|name| unsafe { gl::CreateTextures(target, 1, name) });
        let [internal, channels, scalar] = formats(image.format);
        let (levels, [width, height, depth]) =
            (image.levels as i32, image.size.map(|extent| extent as i32));
        unsafe {
            match target {
                gl::TEXTURE_1D => gl::TextureStorage1D(name, levels, internal, width),
                gl::TEXTURE_2D | gl::TEXTURE_CUBE_MAP => {
                    gl::TextureStorage2D(name, levels, internal, width, height);
                }
                _ => gl::TextureStorage3D(name, levels, internal, width, height, depth),
            }
        }
        let mut rest = &image.texels[..];
        for level in 0..levels {
            let [x, y, z] = [width, height, depth].map(|extent| (extent >> level).max(1));
            let z = if target == gl::TEXTURE_3D { z } else { depth };
            let texels;
            (texels, rest) = rest.split_at((x * y * z) as usize * texel_bytes(image.format));
            let texels = texels.as_ptr().cast();
            unsafe {
                match target {
                    gl::TEXTURE_1D => {
                        gl::TextureSubImage1D(name, level, 0, x, channels, scalar, texels)
                    }
                    gl::TEXTURE_2D => {
                        gl::TextureSubImage2D(name, level, 0, 0, x, y, channels, scalar, texels)
                    }
                    _ => gl::TextureSubImage3D(
                        name, level, 0, 0, 0, x, y, z, channels, scalar, texels,
                    ),
                }
            }
        }
        Texture { name, format: image.format, size: image.size }
    }

    /// A texture to draw into.
    pub fn target(format: TextureFormat, [width, height]: [u32; 2], samples: u32) -> Texture {
        let target = if samples == 1 { gl::TEXTURE_2D } else { gl::TEXTURE_2D_MULTISAMPLE };
        let name = create(|name| unsafe { gl::CreateTextures(target, 1, name) });
        let (internal, x, y) = (formats(format)[0], width as i32, height as i32);
        unsafe {
            match samples {
                1 => gl::TextureStorage2D(name, 1, internal, x, y),
                _ => {
                    gl::TextureStorage2DMultisample(name, samples as i32, internal, x, y, gl::TRUE)
                }
            }
        }
        Texture { name, format, size: [width, height, 1] }
    }

    /// A target with one sample for each pixel.
    pub fn resolved(&self) -> Texture {
        let [width, height, _] = self.size;
        let resolved = Texture::target(self.format, [width, height], 1);
        let [from, to] = [self, &resolved].map(|texture| {
            let framebuffer = create(|name| unsafe { gl::CreateFramebuffers(1, name) });
            unsafe {
                gl::NamedFramebufferTexture(framebuffer, gl::COLOR_ATTACHMENT0, texture.name, 0)
            };
            framebuffer
        });
        let (x, y) = (width as i32, height as i32);
        unsafe {
            gl::BlitNamedFramebuffer(
                from,
                to,
                0,
                0,
                x,
                y,
                0,
                0,
                x,
                y,
                gl::COLOR_BUFFER_BIT,
                gl::NEAREST,
            )
        };
        resolved
    }

    pub fn bind_as_image(&self, unit: u32) {
        let internal = formats(self.format)[0];
        unsafe { gl::BindImageTexture(unit, self.name, 0, gl::TRUE, 0, gl::READ_WRITE, internal) };
    }

    /// The first level, from row 0.
    pub fn read(&self) -> Vec<u8> {
        let [_, channels, scalar] = formats(self.format);
        let mut bytes =
            vec![0u8; self.size.iter().product::<u32>() as usize * texel_bytes(self.format)];
        let (length, start) = (bytes.len() as i32, bytes.as_mut_ptr().cast());
        unsafe { gl::GetTextureImage(self.name, 0, channels, scalar, length, start) };
        bytes
    }
}

fn texel_bytes(format: TextureFormat) -> usize {
    format.block_copy_size(None).expect("the format has one aspect") as usize
}

/// The internal format, the channels and the type of a channel.
fn formats(format: TextureFormat) -> [u32; 3] {
    match format {
        TextureFormat::R8Unorm => [gl::R8, gl::RED, gl::UNSIGNED_BYTE],
        TextureFormat::Rg8Unorm => [gl::RG8, gl::RG, gl::UNSIGNED_BYTE],
        TextureFormat::Rgba8Unorm => [gl::RGBA8, gl::RGBA, gl::UNSIGNED_BYTE],
        TextureFormat::R32Uint => [gl::R32UI, gl::RED_INTEGER, gl::UNSIGNED_INT],
        TextureFormat::R32Sint => [gl::R32I, gl::RED_INTEGER, gl::INT],
        TextureFormat::Rgba32Float => [gl::RGBA32F, gl::RGBA, gl::FLOAT],
        TextureFormat::Rgba32Sint => [gl::RGBA32I, gl::RGBA_INTEGER, gl::INT],
        TextureFormat::Rgba32Uint => [gl::RGBA32UI, gl::RGBA_INTEGER, gl::UNSIGNED_INT],
        TextureFormat::Depth16Unorm => {
            [gl::DEPTH_COMPONENT16, gl::DEPTH_COMPONENT, gl::UNSIGNED_SHORT]
        }
        TextureFormat::Depth32Float => [gl::DEPTH_COMPONENT32F, gl::DEPTH_COMPONENT, gl::FLOAT],
        other => unimplemented!("this host does not know {other:?}"),
    }
}

pub(super) fn sampler(state: &wgpu::SamplerDescriptor) -> u32 {
    let name = create(|name| unsafe { gl::CreateSamplers(1, name) });
    let set =
        |parameter, value: u32| unsafe { gl::SamplerParameteri(name, parameter, value as i32) };
    let wrap = |mode| match mode {
        AddressMode::ClampToEdge => gl::CLAMP_TO_EDGE,
        AddressMode::Repeat => gl::REPEAT,
        AddressMode::MirrorRepeat => gl::MIRRORED_REPEAT,
        AddressMode::ClampToBorder => gl::CLAMP_TO_BORDER,
    };
    set(gl::TEXTURE_WRAP_S, wrap(state.address_mode_u));
    set(gl::TEXTURE_WRAP_T, wrap(state.address_mode_v));
    set(gl::TEXTURE_WRAP_R, wrap(state.address_mode_w));
    let magnify = if state.mag_filter == FilterMode::Linear { gl::LINEAR } else { gl::NEAREST };
    let minify = match (state.min_filter, state.mipmap_filter) {
        (FilterMode::Nearest, MipmapFilterMode::Nearest) => gl::NEAREST_MIPMAP_NEAREST,
        (FilterMode::Nearest, MipmapFilterMode::Linear) => gl::NEAREST_MIPMAP_LINEAR,
        (FilterMode::Linear, MipmapFilterMode::Nearest) => gl::LINEAR_MIPMAP_NEAREST,
        (FilterMode::Linear, MipmapFilterMode::Linear) => gl::LINEAR_MIPMAP_LINEAR,
    };
    set(gl::TEXTURE_MAG_FILTER, magnify);
    set(gl::TEXTURE_MIN_FILTER, minify);
    if let Some(compare) = state.compare {
        set(gl::TEXTURE_COMPARE_MODE, gl::COMPARE_REF_TO_TEXTURE);
        set(gl::TEXTURE_COMPARE_FUNC, comparison(compare));
    }
    name
}

/// Both APIs list the functions in one order.
pub(super) fn comparison(function: CompareFunction) -> u32 {
    gl::NEVER + (function as u32 - CompareFunction::Never as u32)
}
