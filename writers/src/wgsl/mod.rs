//! The WGSL writer: prints any module, before or after transforms.
//!
//! The text has the module's own names, and no temporaries or parentheses that it does not need.
//! Printing what it prints gives the same text again. The resolver keeps no comments, aliases or
//! assertions, and folds constants, so those are not as the source had them. What a transform has
//! made constant is folded too.

mod constants;
mod expr;
mod for_wgpu;
mod minify;
mod native;
mod printer;
mod stmt;
mod types;
mod unreached;
mod words;

pub use for_wgpu::has_loose_uniforms;
use printer::Printer;
use smalt_lang::{Diagnostic, Span};
use smalt_resolver::sem::Module;
use smalt_resolver::{ResolveOptions, resolve, with_valid_constants};
use smalt_transforms::lowering::{Profile, make_safe};
use smalt_transforms::{Result, StripNames, TextureChecks};

use crate::{Output, Prepared, Request, Requirements};

/// A module as WGSL text. It fails if the text would be over the limit on output, or if a
/// constant is not finite.
pub fn print(module: &Module) -> Result<String> {
    Printer::new(&with_valid_constants(module)).print()
}

pub(crate) fn write(prepared: &mut Prepared, request: &Request) -> Result<Output<String>> {
    let (pipeline, options) = (&mut prepared.pipeline, request.options);
    if options.wgsl.safety {
        let texture_checks = TextureChecks::LOADS;
        make_safe(
            pipeline,
            &Profile { safety: options.safety, texture_checks, ..Profile::default() },
        )?;
    }
    if options.wgsl.for_wgpu {
        for_wgpu::lower(pipeline)?;
    }
    if options.strip_names {
        pipeline.run(&StripNames)?;
    }
    if options.wgsl.minify {
        pipeline.run(&unreached::RemoveUnreached)?;
        pipeline.run(&minify::Tighten)?;
    }
    let module = &*with_valid_constants(pipeline.module());
    let mut printer = Printer::new(module);
    printer.is_for_wgpu = options.wgsl.for_wgpu;
    printer.is_terse = options.wgsl.minify;
    let mut code = printer.print()?;
    if options.wgsl.minify {
        code = minify::minify(&code, module);
    }
    if let Some(name) = printer.hidden_word {
        // The name cannot change, and does harm only if the text needs its other meaning.
        let mut options = ResolveOptions::default();
        options.implicit_lod = module.implicit_lod;
        options.dialect = module.dialect;
        if resolve(&print(module)?, &options).is_err() {
            let name = &module.names[name];
            let message = format!("the output cannot have an entry point or override `{name}`");
            return Err(Diagnostic::error(Span::NONE, message)
                .with_help("WGSL has another use for that word; choose a different name"));
        }
    }
    let entry_points =
        module.entry_points().map(|(id, function)| (id, module.names[function.name].to_owned()));
    let requirements = Requirements { language: "WGSL", ..Requirements::default() };
    Ok(Output { code, entry_points: entry_points.collect(), requirements })
}
