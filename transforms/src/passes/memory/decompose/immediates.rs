use smalt_lang::sort;

use super::words::{self, Home, Homes, Word};
use crate::limits::IMMEDIATE_BYTES;
use crate::sem::{
    AddressSpace, BindingPoint, Global, GlobalId, Module, Span, Symbol, Traits, TypeId,
};
use crate::{Contract, Diagnostic, Guarantees, HostValue, LoadImmediatesWhole, Result, Transform};

/// Packs the user's immediate data and the values that transforms need from the host into one
/// array of words. The user's data starts at offset 0.
///
/// ```wgsl
/// var<immediate> tint: vec2f;
/// var<immediate> max_depth: f32;          // a host value at offset 12
/// // becomes
/// var<immediate> immediates: array<u32, 4>;
/// ```
///
/// It returns the size of the block in bytes, or 0 if there is none. It must follow every transform
/// that reads a [`HostValue`].
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct PackImmediates<'a> {
    /// The values that transforms have declared.
    pub host_values: &'a [HostValue],
    /// Makes the block a uniform buffer with this binding, for a target without immediates.
    pub uniform: Option<BindingPoint>,
    /// Makes that buffer a struct of `vec4u`s, since Direct3D's root constants cannot be arrays.
    pub avoids_arrays: bool,
    /// Packs only the host's values, from offset 0, and leaves the user's data its variable.
    pub keeps_user_data: bool,
    /// The least size of the block, in bytes.
    pub least_size: u32,
}

impl Transform for PackImmediates<'_> {
    type Output = u32;

    fn name(&self) -> &'static str {
        "pack_immediates"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code().leaves(Guarantees::PACKED_IMMEDIATES)
    }

    fn apply(&self, module: &mut Module) -> Result<u32> {
        let is_packed = |&(id, global): &(GlobalId, &Global)| {
            global.space == AddressSpace::Immediate
                && (!self.keeps_user_data || self.offset_of(id).is_some())
        };
        let variables: Vec<_> = module.globals.iter().filter(is_packed).map(|(id, _)| id).collect();
        if variables.is_empty() {
            return Ok(0);
        }
        let end = self.block_size(module, &variables)?;
        let size = end.max(self.least_size.next_multiple_of(4));
        LoadImmediatesWhole.apply(module)?;
        // Only a transform can have put an array there, and its indices may be dynamic.
        let has_array =
            variables.iter().any(|&id| module.types.has(module.globals[id].ty, Traits::HAS_ARRAY));
        let word = match self.uniform {
            Some(_) if self.avoids_arrays && !has_array => Word::NamedQuad,
            Some(_) => Word::Quad,
            None => Word::Whole,
        };
        let mut homes = Homes::default();
        // With nothing to share, each entry point keeps a block of its own size.
        let shared = (!self.host_values.is_empty()).then(|| {
            let name =
                module.names.intern(if self.keeps_user_data { "constants" } else { "immediates" });
            self.add_block(module, name, word, size)
        });
        for &id in &variables {
            let global = module.globals[id];
            let mut home = shared.unwrap_or_else(|| {
                self.add_block(
                    module,
                    global.name,
                    word,
                    module.types.size_of(global.ty).max(self.least_size),
                )
            });
            home.start = self.offset_of(id).unwrap_or(0);
            homes.insert(id, home);
        }
        words::rewrite(module, &homes)?;
        module.globals.retain(|id, _| !homes.contains_key(&id));
        Ok(size)
    }
}

impl PackImmediates<'_> {
    fn offset_of(&self, variable: GlobalId) -> Option<u32> {
        self.host_values.iter().find(|value| value.variable == variable).map(|value| value.offset)
    }

    fn add_block(&self, module: &mut Module, name: Symbol, word: Word, size: u32) -> Home {
        let space =
            if self.uniform.is_some() { AddressSpace::Uniform } else { AddressSpace::Immediate };
        let mut block = Global::new(name, space, TypeId::U32);
        block.binding = self.uniform;
        let block = module.globals.add(block);
        Home::declare(module, block, word, Some(size))
    }

    /// Checks the host's offsets, and gives the end of the last value.
    fn block_size(&self, module: &Module, variables: &[GlobalId]) -> Result<u32> {
        if self.least_size > IMMEDIATE_BYTES {
            let message =
                format!("the size of the immediates is past the limit of {IMMEDIATE_BYTES} bytes");
            return Err(Diagnostic::error(Span::NONE, message));
        }
        let size_of = |id: GlobalId| module.types.size_of(module.globals[id].ty);
        let users = variables.iter().filter(|&&id| self.offset_of(id).is_none());
        let mut end = users.map(|&id| size_of(id)).max().unwrap_or(0).next_multiple_of(4);
        let mut host_values = self.host_values.to_vec();
        sort::by_key(&mut host_values, |value| value.offset);
        for HostValue { variable, offset, .. } in host_values {
            let fault = if !offset.is_multiple_of(4) {
                "is not a multiple of 4".to_owned()
            } else if offset < end {
                format!("is among the first {end} bytes, which are in use")
            } else if offset > IMMEDIATE_BYTES - size_of(variable) {
                format!("is past the limit of {IMMEDIATE_BYTES} bytes")
            } else {
                end = offset + size_of(variable);
                continue;
            };
            let name = &module.names[module.globals[variable].name];
            let message = format!("the offset of `{name}` among the immediates, {offset}, {fault}");
            return Err(Diagnostic::error(Span::NONE, message));
        }
        Ok(end)
    }
}
