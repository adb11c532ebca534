//! What a translation gives.

use crate::reflection::Reflection;
use crate::{Report, Requirements};

/// A translated shader.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output<Code> {
    /// The words or the text.
    pub code: Code,
    /// The name in the code of each entry point, in the module's order. A target may have had to
    /// change one.
    pub entry_points: Vec<String>,
    /// What the code needs of the compiler, the device and the host.
    pub requirements: Requirements,
    /// The interface of the code, if [`Request::reflect`](crate::Request::reflect) asked for it.
    pub reflection: Option<Reflection>,
    /// The warnings from checking the shader.
    pub warnings: Report,
}

impl<Code> Output<Code> {
    /// The same output with what `convert` makes of its code.
    pub fn map<T>(self, convert: impl FnOnce(Code) -> T) -> Output<T> {
        let Output { code, entry_points, requirements, reflection, warnings } = self;
        Output { code: convert(code), entry_points, requirements, reflection, warnings }
    }

    /// The name in the code of the entry point, if there is exactly one.
    pub fn entry_point(&self) -> Option<&str> {
        match &self.entry_points[..] {
            [only] => Some(only),
            _ => None,
        }
    }
}

#[cfg(feature = "spirv")]
impl Output<Vec<u32>> {
    /// The SPIR-V as a `.spv` file holds it: little-endian.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.code.iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    /// The SPIR-V as assembly text. It needs the feature `spvasm`.
    #[cfg(feature = "spvasm")]
    pub fn disassemble(&self) -> Result<String, crate::Error> {
        Ok(smalt_writers::spirv::disassemble(&self.code)?)
    }
}
