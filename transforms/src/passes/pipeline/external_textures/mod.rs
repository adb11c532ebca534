mod rewrite;
pub mod video;

use rustc_hash::FxHashMap;

use crate::kit::Editor;
use crate::sem::{
    AddressSpace, BindingPoint, Dimension, ExprKind, Global, GlobalId, Module, Scalar, Texture,
    TextureClass, Type, TypeId,
};
use crate::{Budget, Diagnostic, Result, SpecializeHandleParameters, Transform};
use rewrite::Rewriter;

/// Turns each `texture_external` into two planes and a uniform block of parameters.
///
/// ```wgsl
/// @group(0) @binding(0) var video: texture_external;
/// fn shade(t: texture_external) -> vec4f { return textureLoad(t, vec2u()); }
/// // becomes
/// @group(0) @binding(0) var video: texture_2d<f32>;
/// @group(0) @binding(1) var video_plane1: texture_2d<f32>;
/// @group(0) @binding(2) var<uniform> video_params: ExternalParams;
/// fn shade(t: texture_2d<f32>, t_plane1: texture_2d<f32>, t_params: ExternalParams) -> vec4f {
///     return external_load(t, t_plane1, t_params, vec2u());
/// }
/// ```
///
/// The block has Dawn's layout of 288 bytes, and [`video::Frame`](crate::video::Frame) fills it in.
#[derive(Clone, Debug)]
pub struct ExpandExternalTextures {
    bindings: FxHashMap<BindingPoint, ExternalTextureBindings>,
}

/// Where the two new resources of an external texture go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct ExternalTextureBindings {
    /// The texture's own binding, which plane 0 keeps.
    pub texture: BindingPoint,
    /// The chroma plane's. A texture has this or `sampler`.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub plane1: Option<BindingPoint>,
    /// The parameter block's.
    pub params: BindingPoint,
    /// The fixed sampler's, for one image in a YCbCr format, which only that sampler may read. It
    /// may be the texture's own, as in Vulkan's combined image sampler.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub sampler: Option<BindingPoint>,
}

impl ExternalTextureBindings {
    /// A texture of one or two planes.
    pub fn planes(texture: BindingPoint, plane1: BindingPoint, params: BindingPoint) -> Self {
        ExternalTextureBindings { texture, plane1: Some(plane1), params, sampler: None }
    }

    /// One YCbCr image with a fixed sampler, which gives Y, Cb and Cr in its first three channels.
    pub fn ycbcr(texture: BindingPoint, sampler: BindingPoint, params: BindingPoint) -> Self {
        ExternalTextureBindings { texture, plane1: None, params, sampler: Some(sampler) }
    }
}

/// The variables that an external texture has become.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExternalTexturePlanes {
    /// Luma, or all of an RGBA image. It has the id that the external texture had.
    pub plane0: GlobalId,
    /// Chroma, or the sampler of a YCbCr image.
    pub plane1: GlobalId,
    /// The parameter block.
    pub params: GlobalId,
    /// Whether it is one YCbCr image.
    pub is_ycbcr: bool,
}

impl ExpandExternalTextures {
    /// Puts the new resources where `bindings` says. A texture in use must be among them.
    pub fn with_bindings(bindings: &[ExternalTextureBindings]) -> Self {
        ExpandExternalTextures {
            bindings: bindings.iter().map(|&listed| (listed.texture, listed)).collect(),
        }
    }

    /// Puts the new resources after the highest binding in their texture's group. Give it the
    /// whole `module`, so that all of its entry points agree.
    pub fn with_free_bindings(module: &Module) -> Self {
        let mut highest = FxHashMap::<u32, u32>::default();
        for point in module.globals.values().filter_map(|global| global.binding) {
            let binding = highest.entry(point.group).or_default();
            *binding = point.binding.max(*binding);
        }
        let mut bindings = FxHashMap::default();
        let textures = module.globals.values().filter(|global| is_external(module, global.ty));
        for texture in textures.filter_map(|global| global.binding) {
            let mut next = || {
                let binding = highest.entry(texture.group).or_default();
                *binding = binding.saturating_add(1);
                BindingPoint { group: texture.group, binding: *binding }
            };
            bindings
                .entry(texture)
                .or_insert_with(|| ExternalTextureBindings::planes(texture, next(), next()));
        }
        ExpandExternalTextures { bindings }
    }

    /// Whether a module declares an external texture, or a parameter for one.
    pub fn is_needed(module: &Module) -> bool {
        let external = Texture { dimension: Dimension::D2, class: TextureClass::External };
        module.types.find(Type::Texture(external)).is_some()
    }

    fn expand_global(
        &self,
        module: &mut Module,
        rewriter: &mut Rewriter,
        id: GlobalId,
    ) -> Result<Option<ExternalTexturePlanes>> {
        let texture = module.globals[id];
        let Some(bindings) = texture.binding.and_then(|point| self.bindings.get(&point)) else {
            return Ok(None);
        };
        let params_type = rewriter.params_type(module)?;
        let (suffix, second_type, second_binding) = match (bindings.plane1, bindings.sampler) {
            (_, Some(point)) => {
                ("sampler", module.types.intern(Type::Sampler { comparison: false }), point)
            }
            (Some(point), None) => ("plane1", plane_type(module), point),
            (None, None) => {
                let message =
                    "this texture's entry in `external_textures` needs `plane1` or `sampler`";
                return Err(Diagnostic::error(texture.span, message));
            }
        };
        let mut add = |suffix: &str, space, ty, binding| {
            let name = format!("{}_{suffix}", &module.names[texture.name]);
            let mut global = Global::new(module.names.intern(&name), space, ty);
            (global.binding, global.span) = (Some(binding), texture.span);
            module.globals.add(global)
        };
        let plane1 = add(suffix, AddressSpace::Handle, second_type, second_binding);
        let params = add("params", AddressSpace::Uniform, params_type, bindings.params);
        Ok(Some(ExternalTexturePlanes {
            plane0: id,
            plane1,
            params,
            is_ycbcr: bindings.sampler.is_some(),
        }))
    }
}

impl Transform for ExpandExternalTextures {
    type Output = Vec<ExternalTexturePlanes>;

    fn name(&self) -> &'static str {
        "expand_external_textures"
    }

    fn apply(&self, module: &mut Module) -> Result<Self::Output> {
        // A parameter could stand for either kind of texture.
        if self.bindings.values().any(|listed| listed.sampler.is_some()) {
            SpecializeHandleParameters::default().apply(module)?;
        }
        let mut rewriter = Rewriter::default();
        let mut expanded = Vec::new();
        for id in module.globals.all_ids() {
            if module.globals.get(id).is_some_and(|global| is_external(module, global.ty)) {
                expanded.extend(self.expand_global(module, &mut rewriter, id)?);
            }
        }
        rewriter.globals = expanded.iter().map(|planes| (planes.plane0, *planes)).collect();

        let mut budget = Budget::for_module(module);
        Editor::edit_each(
            module,
            |module, function| {
                let exprs = function.exprs.iter().map(|(_, expr)| expr.ty);
                let locals = function.locals.values().map(|local| local.ty);
                exprs.chain(locals).any(|ty| is_external(module, ty))
            },
            |editor| {
                check_bindings(editor, &rewriter)?;
                rewriter.function(editor, &mut budget)
            },
        )?;
        for planes in &expanded {
            module.globals[planes.plane0].ty = plane_type(module);
        }
        Ok(expanded)
    }
}

fn check_bindings(editor: &Editor, rewriter: &Rewriter) -> Result {
    for id in editor.find(|editor, id| is_external(editor.module, editor.ty(id).store())) {
        if let ExprKind::Global(id) = editor[id].kind
            && !rewriter.globals.contains_key(&id)
        {
            let global = &editor.module.globals[id];
            let message = format!(
                "`external_textures` has no entry for `{}`, at {}",
                &editor.module.names[global.name],
                global.binding.unwrap_or_default()
            );
            return Err(Diagnostic::error(global.span, message));
        }
    }
    Ok(())
}

fn is_external(module: &Module, ty: TypeId) -> bool {
    module.types.as_texture(ty).is_some_and(|texture| texture.class == TextureClass::External)
}

fn plane_type(module: &mut Module) -> TypeId {
    let plane = Texture { dimension: Dimension::D2, class: TextureClass::Sampled(Scalar::F32) };
    module.types.intern(Type::Texture(plane))
}
