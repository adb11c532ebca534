use super::words::{self, Home, Homes, Word};
use crate::kit::Editor;
use crate::sem::{
    AddressSpace, BindingPoint, ExprId, ExprKind, Function, Global, GlobalId, Module, Span, Symbol,
    TypeId, Uses,
};
use crate::{Diagnostic, Result, SpecializePointerParameters, Transform};

/// The most bytes of immediates, with the host's values.
const LARGEST_BLOCK: u32 = 4096;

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
pub struct PackImmediates<'a> {
    /// The values that transforms have declared.
    pub host_values: &'a [HostValue],
    /// Makes the block a uniform buffer with this binding, for a target without immediates.
    pub uniform: Option<BindingPoint>,
}

/// A value that the host supplies among the immediates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HostValue {
    /// The variable that stands for it until [`PackImmediates`].
    pub variable: GlobalId,
    /// Where the host puts it, in bytes. It need only be a multiple of 4, even for a vector.
    pub offset: u32,
}

impl HostValue {
    /// Declares a variable for a 32-bit scalar or vector.
    pub fn declare(module: &mut Module, name: &str, ty: TypeId, offset: u32) -> HostValue {
        let global = Global::new(module.names.intern(name), AddressSpace::Immediate, ty);
        HostValue { variable: module.globals.add(global), offset }
    }
}

impl Transform for PackImmediates<'_> {
    type Output = u32;

    fn name(&self) -> &'static str {
        "pack_immediates"
    }

    fn apply(&self, module: &mut Module) -> Result<u32> {
        let immediates =
            module.globals.iter().filter(|(_, it)| it.space == AddressSpace::Immediate);
        let variables: Vec<_> = immediates.map(|(id, _)| id).collect();
        if variables.is_empty() {
            return Ok(0);
        }
        let size = self.block_size(module, &variables)?;
        SpecializePointerParameters::default().apply(module)?;
        if self.uniform.is_none() {
            let may_index = |_: &Module, it: &Function| it.uses().contains(Uses::DYNAMIC_INDEX);
            Editor::edit_each(module, may_index, load_before_indexing)?;
        }

        let mut homes = Homes::default();
        // With nothing to share, each entry point keeps a block of its own size.
        let shared = (!self.host_values.is_empty()).then(|| {
            let name = module.names.intern("immediates");
            self.add_block(module, name, size)
        });
        for &id in &variables {
            let global = module.globals[id];
            let mut home = shared.unwrap_or_else(|| {
                self.add_block(module, global.name, module.types.size_of(global.ty))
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
        self.host_values.iter().find(|it| it.variable == variable).map(|it| it.offset)
    }

    fn add_block(&self, module: &mut Module, name: Symbol, size: u32) -> Home {
        let (space, word) = match self.uniform {
            Some(_) => (AddressSpace::Uniform, Word::Quad),
            None => (AddressSpace::Immediate, Word::Whole),
        };
        let mut block = Global::new(name, space, TypeId::U32);
        block.binding = self.uniform;
        let block = module.globals.add(block);
        Home::declare(module, block, word, Some(size))
    }

    /// Checks the host's offsets, and gives the end of the last value.
    fn block_size(&self, module: &Module, variables: &[GlobalId]) -> Result<u32> {
        let size_of = |id: GlobalId| module.types.size_of(module.globals[id].ty);
        let users = variables.iter().filter(|&&id| self.offset_of(id).is_none());
        let mut end = users.map(|&id| size_of(id)).max().unwrap_or(0).next_multiple_of(4);
        let mut host_values = self.host_values.to_vec();
        host_values.sort_by_key(|it| it.offset);
        for HostValue { variable, offset } in host_values {
            let fault = if !offset.is_multiple_of(4) {
                "is not a multiple of 4".to_owned()
            } else if offset < end {
                format!("is among the first {end} bytes, which are in use")
            } else if offset > LARGEST_BLOCK - size_of(variable) {
                format!("is past the limit of {LARGEST_BLOCK} bytes")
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

/// Vulkan allows only a dynamically uniform index into an array of push constants, so a matrix or
/// vector is loaded whole before it is indexed.
fn load_before_indexing(editor: &mut Editor) -> Result {
    let is_immediate = |editor: &Editor, id: ExprId| match editor[id].kind {
        ExprKind::Load(from) => editor.ty(from).space() == Some(AddressSpace::Immediate),
        _ => false,
    };
    for load in editor.find(is_immediate) {
        if let Some(value) = indexed_value(editor, editor.function.exprs.unwrap_load(load)) {
            editor.replace(load, value);
        }
    }
    Ok(())
}

/// The value behind a reference that has a dynamic index, with the load inside that index.
fn indexed_value(editor: &mut Editor, reference: ExprId) -> Option<ExprId> {
    match editor[reference].kind {
        ExprKind::Member { base, index } => {
            let base = indexed_value(editor, base)?;
            Some(editor.member(base, index))
        }
        ExprKind::Index { base, index } => {
            let is_dynamic = editor.integer(index).is_none();
            let base =
                indexed_value(editor, base).or_else(|| is_dynamic.then(|| editor.value(base)))?;
            Some(editor.element(base, index))
        }
        _ => None,
    }
}
