//! Binding a program's slots, and filling its constants.

use std::collections::BTreeMap;
use std::ffi::CString;

use smalt::glsl::Version;
use smalt::reflection::{Dimension, ResourceKind};
use smalt::requirements::{Address, Constants, PipelineNeed, Slot};
use smalt::transforms::Meaning;
use smalt::{BindingPoint, Output};

use super::context::create;
use super::program::{Program, interface};
use super::textures::{Texture, sampler};
use crate::harness::{Image, Resource, Test};

/// What the stages of a program may write.
#[derive(Default)]
pub(super) struct Bound {
    /// Each buffer's name and size.
    buffers: BTreeMap<BindingPoint, (u32, usize)>,
    images: BTreeMap<BindingPoint, Texture>,
}

impl Bound {
    pub fn read(&self) -> BTreeMap<BindingPoint, Vec<u8>> {
        unsafe { gl::MemoryBarrier(gl::ALL_BARRIER_BITS) };
        let buffers = self.buffers.iter().map(|(&point, &(name, size))| {
            let mut bytes = vec![0u8; size];
            unsafe { gl::GetNamedBufferSubData(name, 0, size as isize, bytes.as_mut_ptr().cast()) };
            (point, bytes)
        });
        buffers.chain(self.images.iter().map(|(&point, image)| (point, image.read()))).collect()
    }
}

impl Program {
    pub(super) fn bind(&self, test: &Test, first_instance: u32) -> Bound {
        let mut bound = Bound::default();
        for stage in &self.stages {
            for slot in &stage.requirements.slots {
                self.assign(&slot.address);
                match &test.resources[&slot.binding] {
                    Resource::Buffer(bytes) => bind_buffer(slot, bytes, &mut bound),
                    Resource::Image(image) => bind_texture(test, stage, slot, image, &mut bound),
                    _ => panic!("OpenGL cannot have what the test binds at {}", slot.binding),
                }
            }
            if let Some(constants) = &stage.requirements.constants {
                self.fill(test, constants, first_instance);
            }
        }
        // A test may read back a buffer that the code has no slot for.
        for (&point, resource) in &test.resources {
            if let Resource::Buffer(bytes) = resource {
                bound.buffers.entry(point).or_insert_with(|| (buffer(bytes), bytes.len()));
            }
        }
        bound
    }

    /// Gives a resource its index, where the text cannot.
    fn assign(&self, address: &Address) {
        if !matches!(self.version, Version::Es300 | Version::V330) {
            return;
        }
        let name = name_of(address);
        unsafe {
            if address.class == "uniform_buffer" {
                let block = gl::GetUniformBlockIndex(self.name, name.as_ptr());
                gl::UniformBlockBinding(self.name, block, address.index);
            } else {
                gl::Uniform1i(
                    gl::GetUniformLocation(self.name, name.as_ptr()),
                    address.index as i32,
                );
            }
        }
    }

    fn fill(&self, test: &Test, constants: &Constants, first_instance: u32) {
        let mut words: Vec<u32> = bytemuck::pod_collect_to_vec(&test.immediates);
        words.resize((constants.size as usize).next_multiple_of(16) / 4, 0);
        for value in &constants.values {
            let resource = |point| &test.resources[&point];
            words[value.offset as usize / 4] = match value.meaning {
                Meaning::FirstInstance => first_instance,
                Meaning::TextureLevels(point) if let Resource::Image(image) = resource(point) => {
                    image.levels
                }
                Meaning::BufferSize(point) if let Resource::Buffer(bytes) = resource(point) => {
                    bytes.len() as u32
                }
                other => unimplemented!("this host does not know {other}"),
            };
        }
        let name = name_of(constants.slot.as_ref().expect("the constants are a uniform"));
        unsafe {
            let location = gl::GetUniformLocation(self.name, name.as_ptr());
            gl::Uniform4uiv(location, words.len() as i32 / 4, words.as_ptr());
        }
    }
}

fn name_of(address: &Address) -> CString {
    CString::new(address.name.clone().expect("OpenGL knows it by name")).unwrap()
}

pub(super) fn buffer(bytes: &[u8]) -> u32 {
    let name = create(|name| unsafe { gl::CreateBuffers(1, name) });
    unsafe { gl::NamedBufferStorage(name, bytes.len() as isize, bytes.as_ptr().cast(), 0) };
    name
}

fn bind_buffer(slot: &Slot, bytes: &[u8], bound: &mut Bound) {
    let mut bytes = bytes.to_vec();
    let table = if slot.address.class == "uniform_buffer" {
        // The size of a uniform block is a multiple of 16.
        bytes.resize(bytes.len().next_multiple_of(16), 0);
        gl::UNIFORM_BUFFER
    } else {
        gl::SHADER_STORAGE_BUFFER
    };
    let (name, _) =
        bound.buffers.entry(slot.binding).or_insert_with(|| (buffer(&bytes), bytes.len()));
    unsafe { gl::BindBufferBase(table, slot.address.index, *name) };
}

fn bind_texture(
    test: &Test,
    stage: &Output<String>,
    slot: &Slot,
    image: &Image,
    bound: &mut Bound,
) {
    let (target, unit) = (target(stage, slot.binding), slot.address.index);
    if slot.address.class == "image" {
        let texture =
            bound.images.entry(slot.binding).or_insert_with(|| Texture::upload(image, target));
        return texture.bind_as_image(unit);
    }
    let state = match slot.sampler.map(|point| &test.resources[&point]) {
        Some(Resource::Sampler(state)) => state,
        Some(_) => panic!("the test binds something else than a sampler"),
        None => &Default::default(),
    };
    unsafe {
        gl::BindTextureUnit(unit, Texture::upload(image, target).name);
        gl::BindSampler(unit, sampler(state));
    }
}

/// The kind of texture that a stage wants at `point`.
fn target(stage: &Output<String>, point: BindingPoint) -> u32 {
    let mut resources = interface(stage).resources.iter();
    let resource = resources.find(|resource| resource.binding == Some(point)).expect("it is used");
    let (ResourceKind::Texture { dimension, .. } | ResourceKind::StorageTexture { dimension, .. }) =
        resource.kind
    else {
        panic!("the test binds a texture where the shader has {:?}", resource.kind);
    };
    let is_one_row =
        |need: &_| matches!(need, PipelineNeed::OneRow { texture, .. } if *texture == point);
    match dimension {
        Dimension::D1 if !stage.requirements.pipeline.iter().any(is_one_row) => gl::TEXTURE_1D,
        Dimension::D1 | Dimension::D2 => gl::TEXTURE_2D,
        Dimension::D2Array => gl::TEXTURE_2D_ARRAY,
        Dimension::D3 => gl::TEXTURE_3D,
        Dimension::Cube => gl::TEXTURE_CUBE_MAP,
        Dimension::CubeArray => gl::TEXTURE_CUBE_MAP_ARRAY,
        other => unimplemented!("this host does not know {other:?}"),
    }
}
