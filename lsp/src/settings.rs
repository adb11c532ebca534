//! What the host decides about each shader.

use std::collections::BTreeMap;
use std::path::Path;

use smalt_lang::Syntax;
use smalt_resolver::ResolveOptions;
use smalt_resolver::link::{Constant, Loader, UndefinedConditions};

/// Gives the settings of the shader at a path. It is asked again when any file is saved.
pub type Configure<'a> = &'a dyn Fn(&Path) -> Settings;

/// How to check one shader.
#[non_exhaustive]
pub struct Settings {
    /// Reads the files that are not open in the editor.
    pub loader: Box<dyn Loader>,
    /// What the shader may hold beside WGSL.
    pub syntax: Syntax,
    /// The resolver's options.
    pub options: ResolveOptions,
    /// For `@if` and `@elif`.
    pub conditions: BTreeMap<String, bool>,
    /// For `constants::NAME`.
    pub constants: BTreeMap<String, Constant>,
    /// What any other condition means.
    pub undefined_conditions: UndefinedConditions,
    /// Why these are not the settings that the user asked for. It is shown as an error.
    pub problem: Option<String>,
}

impl Settings {
    /// Standard WGSL, with the default options.
    pub fn new(loader: impl Loader + 'static) -> Settings {
        Settings {
            loader: Box::new(loader),
            syntax: Syntax::default(),
            options: ResolveOptions::default(),
            conditions: BTreeMap::new(),
            constants: BTreeMap::new(),
            undefined_conditions: UndefinedConditions::default(),
            problem: None,
        }
    }
}
