//! The MSL, and what a host must know to run it.

use crate::Requirements;
use crate::requirements::{PipelineNeed, Slot};

/// A shader in MSL.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Msl {
    /// The source for Metal's compiler.
    pub text: String,
    /// What the host must bind and pass.
    pub interface: Interface,
}

/// What a Metal host must bind and pass. For an output with several compute shaders, the sizes of
/// each are among its [`Requirements::pipeline`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Interface {
    /// Where each resource goes. The `space` of one in an argument buffer is that buffer's index.
    pub slots: Vec<Slot>,
    /// The buffer of the values that the host supplies, such as the sizes of storage buffers.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub constants: Option<Block>,
    /// The buffer of immediate data.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub immediates: Option<Block>,
    /// The threads in a threadgroup of the only compute shader.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub workgroup_size: Option<[u32; 3]>,
    /// The threadgroup memory that the only compute shader needs the host to give a length.
    pub threadgroup_memory: Vec<Block>,
}

/// Memory that the host puts in one of Metal's tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Block {
    /// Its index in the table.
    pub index: u32,
    /// Its size in bytes.
    pub size: u32,
}

impl Interface {
    pub(super) fn of(all: &Requirements) -> Interface {
        let constants = all.constants.as_ref();
        let mut interface = Interface {
            slots: all.slots.clone(),
            constants: constants.and_then(|block| {
                Some(Block { index: block.slot.as_ref()?.index, size: block.size })
            }),
            ..Interface::default()
        };
        let mut kernels = Vec::new();
        for need in &all.pipeline {
            match *need {
                PipelineNeed::Immediates { index, size } => {
                    interface.immediates = Some(Block { index, size });
                }
                PipelineNeed::Threadgroup { size, memory, .. } => kernels.push((size, memory)),
                _ => {}
            }
        }
        if let [(size, memory)] = kernels[..] {
            interface.workgroup_size = Some(size);
            interface.threadgroup_memory.extend(memory.map(|size| Block { index: 0, size }));
        }
        interface
    }
}
