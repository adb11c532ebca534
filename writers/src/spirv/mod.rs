//! SPIR-V for Vulkan.

mod options;

pub use options::{DepthRangeOffsets, Options, StorageImageFormat, Version};
