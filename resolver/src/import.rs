//! Adding declarations that are written in WGSL to a module.

use smalt_lang::{Damage, Diagnostic};

use crate::ResolveOptions;
use crate::resolve::{Input, Resolver};
use crate::sem::{self, FunctionId, GlobalId, Module, Span, TypeId};

/// A declaration of a module, as imported text sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Item {
    /// A type.
    Type(TypeId),
    /// A module-scope variable.
    Global(GlobalId),
    /// A function.
    Function(FunctionId),
    /// A constant.
    Const(sem::ConstId),
}

/// Adds the declarations in `source` to `module`, and returns them in source order.
///
/// The text sees WGSL's predeclared names and those in `known`, and none of the module's own, so
/// nothing that a user declares can change its meaning. Every extension is on. Uniformity, alias
/// and stage rules are not checked. What it adds has no place in the source, so a message about it
/// points at nothing in the user's file.
///
/// # Errors
///
/// The first error in the text, as an internal one.
pub fn import(
    module: &mut Module,
    source: &str,
    known: &[(&str, Item)],
) -> Result<Vec<Item>, Diagnostic> {
    let failure = |errors: Vec<Diagnostic>| {
        let place = errors[0].span.map_or("", |span| &source[span.range()]);
        Diagnostic::internal(format!("in imported WGSL, at `{place}`: {}", errors[0].message))
    };
    let ast = smalt_lang::parse(source).map_err(failure)?;
    let before = Bounds::of(module);
    let damage = Damage::default();
    let input = Input::whole(source, &ast, &damage);
    let items = Resolver::new(input, module, &ResolveOptions::default()).import(known);
    let items = items.map_err(failure)?;
    before.forget_later_spans(module);
    Ok(items)
}

/// How many of each thing a module had before an import.
struct Bounds {
    exprs: usize,
    structs: usize,
    overrides: usize,
    globals: usize,
    functions: usize,
}

impl Bounds {
    fn of(module: &Module) -> Bounds {
        Bounds {
            exprs: module.exprs.bound(),
            structs: module.types.struct_count(),
            overrides: module.overrides.bound(),
            globals: module.globals.bound(),
            functions: module.functions.bound(),
        }
    }

    /// The spans of what was added count bytes of the imported text, and not of the user's.
    fn forget_later_spans(&self, module: &mut Module) {
        module.exprs.forget_spans(self.exprs);
        module.types.forget_spans(self.structs);
        module.overrides.values_from(self.overrides).for_each(|added| added.span = Span::NONE);
        module.globals.values_from(self.globals).for_each(|added| added.span = Span::NONE);
        for function in module.functions.values_from(self.functions) {
            function.span = Span::NONE;
            function.locals.values_mut().for_each(|local| local.span = Span::NONE);
            function.exprs.forget_spans(0);
            function.stmts.forget_spans();
        }
    }
}
