//! Finding the options that name a resource which a module lacks.

use std::collections::HashSet;

use smalt_lang::{Diagnostic, Severity, Span};
use smalt_transforms::{BindLiteralSamplers, ExpandExternalTextures, RemapBindings, Transform};

use crate::sem::{self, AddressSpace};
use crate::{BindingPoint, Options};

/// A warning for each binding in `options` that no resource of the right kind has.
pub(crate) fn unmatched_options(module: &sem::Module, options: &Options) -> Vec<Diagnostic> {
    let (mut warnings, hlsl) = (Vec::new(), &options.hlsl);
    let dynamic_buffers = hlsl.dynamic_buffers.iter().map(|buffer| buffer.binding);
    let textures = options.external_textures.iter().flatten().map(|listed| listed.texture);
    let moved = options.bindings.iter().map(|binding| binding.from);
    if moved.len() + dynamic_buffers.len() + hlsl.unclamped_buffers.len() + textures.clone().count()
        == 0
    {
        return warnings;
    }
    let mut check =
        |option, kind, present: &HashSet<_>, named: &mut dyn Iterator<Item = BindingPoint>| {
            warnings.extend(named.filter(|point| !present.contains(point)).map(|point| {
                let message = format!("`{option}` names {point}, where the shader has no {kind}");
                Diagnostic::new(Severity::Warning, Span::NONE, message)
            }));
        };

    let is_external = |global: &sem::Global| {
        module
            .types
            .as_texture(global.ty)
            .is_some_and(|texture| texture.class == sem::TextureClass::External)
    };
    check("external_textures", "external texture", &points(module, is_external), &mut { textures });

    // `bindings` also moves what the other options add, and the rest name final bindings. Only the
    // variables matter here, and a translation reports any error.
    let mut variables = module.reachable([]);
    variables.globals = module.globals.iter().map(|(id, _)| id).collect();
    let mut bound = module.extract(&variables);
    let (map, group) = (options.sampler_map.as_deref(), options.literal_sampler_group);
    _ = BindLiteralSamplers::new(module, map, group).apply(&mut bound);
    _ = match &options.external_textures {
        Some(bindings) => ExpandExternalTextures::with_bindings(bindings).apply(&mut bound),
        None => ExpandExternalTextures::with_free_bindings(module).apply(&mut bound),
    };
    check("bindings", "resource", &points(&bound, |_| true), &mut { moved });
    let mut remap = RemapBindings::default();
    remap.moves = &options.bindings;
    _ = remap.apply(&mut bound);
    let buffers = points(&bound, |global| global.space == AddressSpace::Storage);
    check("hlsl.dynamic_buffers", "storage buffer", &buffers, &mut { dynamic_buffers });
    check(
        "hlsl.unclamped_buffers",
        "storage buffer",
        &buffers,
        &mut hlsl.unclamped_buffers.iter().copied(),
    );
    warnings
}

fn points(module: &sem::Module, wanted: impl Fn(&sem::Global) -> bool) -> HashSet<BindingPoint> {
    module
        .globals
        .values()
        .filter(|global| wanted(global))
        .filter_map(|global| global.binding)
        .collect()
}
