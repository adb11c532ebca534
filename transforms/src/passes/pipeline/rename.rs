use crate::sem::{Module, Names, Span, Symbol};
use crate::{Diagnostic, Result, Transform};

/// Replaces the user's names, except those of entry points and overrides, which a host asks for.
///
/// ```wgsl
/// fn luminance(color: vec3f) -> f32 { return color.g; }
/// // becomes
/// fn v0(v1: vec3f) -> f32 { return v1.g; }
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct StripNames;

impl Transform for StripNames {
    type Output = ();

    fn name(&self) -> &'static str {
        "strip_names"
    }

    fn apply(&self, module: &mut Module) -> Result {
        let Module { names, types, globals, functions, exprs, .. } = module;
        let mut renamer = Renamer { renamed: vec![None; names.len()], names, count: 0 };
        types.rename_structs(|name| renamer.rename(name));
        exprs.forget_constant_names();
        for (_, global) in globals.iter_mut() {
            global.name = renamer.rename(global.name);
        }
        for (_, function) in functions.iter_mut() {
            if function.entry_point.is_none() {
                function.name = renamer.rename(function.name);
            }
            for local in function.locals.values_mut() {
                local.name = renamer.rename(local.name);
            }
            function.exprs.forget_constant_names();
        }
        Ok(())
    }
}

struct Renamer<'a> {
    names: &'a mut Names,
    renamed: Vec<Option<Symbol>>,
    count: u32,
}

impl Renamer<'_> {
    fn rename(&mut self, name: Symbol) -> Symbol {
        *self.renamed[name.index()].get_or_insert_with(|| {
            self.count += 1;
            self.names.intern(&format!("v{}", self.count - 1))
        })
    }
}

/// Gives the module's only entry point another name.
///
/// ```wgsl
/// @fragment fn shade() {}
/// // becomes
/// @fragment fn main() {}
/// ```
#[derive(Clone, Copy, Debug)]
pub struct RenameEntryPoint<'a> {
    /// The new name: ASCII letters, digits and underscores, and no digit first.
    pub name: &'a str,
}

impl Transform for RenameEntryPoint<'_> {
    type Output = ();

    fn name(&self) -> &'static str {
        "rename_entry_point"
    }

    fn apply(&self, module: &mut Module) -> Result {
        let is_word = self.name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if !is_word || self.name.bytes().next().is_none_or(|first| first.is_ascii_digit()) {
            let message = format!("`entry_point_name` must be an identifier, not {:?}", self.name);
            return Err(Diagnostic::error(Span::NONE, message));
        }
        let entry_points: Vec<_> = module.entry_points().map(|(id, _)| id).collect();
        let [only] = entry_points[..] else {
            let message = format!(
                "`entry_point_name` needs exactly one entry point, but there are {}",
                entry_points.len()
            );
            return Err(Diagnostic::error(Span::NONE, message).with_help("choose an entry point"));
        };
        module.functions[only].name = module.names.intern(self.name);
        Ok(())
    }
}
