//! The names that linked declarations have in the output.
//!
//! What the host knows by name keeps it. Then come the root's own names, and those that it imports
//! things as. Any other name is kept if it is still free, and otherwise gains a number.

use rustc_hash::FxHashMap;
use smalt_lang::ast::{Attribute, Declaration, DeclarationKind, List, VariableKind};
use smalt_lang::{Span, Symbol, sort};

use super::linker::Linker;
use super::modules::ModuleId;
use crate::wording::clash;

/// What the host knows a declaration as.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    EntryPoint,
    Override,
    Resource,
}

impl Linker<'_> {
    /// The name of each declaration, by the shader's symbol for it.
    pub fn output_names(&mut self, root: ModuleId) -> FxHashMap<Symbol, String> {
        let mut names = self.host_names();
        // For each name that is taken, the number to try after it next.
        let mut taken: FxHashMap<String, u32> =
            names.values().map(|name| (name.clone(), 0)).collect();
        let aliases = self.aliases(root);
        let is_first = |&(&(module, _), symbol): &(&(ModuleId, Symbol), &Symbol)| {
            module == root || aliases.contains_key(symbol)
        };
        let (first, rest): (Vec<_>, Vec<_>) = self.items.iter().partition(is_first);
        for (_, &symbol) in first.into_iter().chain(rest) {
            names.entry(symbol).or_insert_with(|| {
                let wanted = aliases.get(&symbol).map_or(&self.ast.names[symbol], String::as_str);
                claim(&mut taken, wanted)
            });
        }
        let mut constants: Vec<_> = self.constants.iter().collect();
        sort::ascending(&mut constants);
        names
            .extend(constants.into_iter().map(|(name, &symbol)| (symbol, claim(&mut taken, name))));
        names
    }

    /// The names that cannot change. Two overrides or entry points cannot share one.
    fn host_names(&mut self) -> FxHashMap<Symbol, String> {
        let (mut names, mut errors) = (FxHashMap::default(), Vec::new());
        let mut places = FxHashMap::<&str, (Symbol, Span)>::default();
        for declaration in &self.ast.declarations {
            let Some((role, name)) = self.role(declaration).zip(self.ast.name_of(declaration))
            else {
                continue;
            };
            let text = &self.ast.names[name.symbol];
            names.insert(name.symbol, text.to_owned());
            if role == Role::Resource {
                continue;
            }
            let (symbol, first) = *places.entry(text).or_insert((name.symbol, name.span));
            if symbol != name.symbol {
                let message = format!("two modules have an override or entry point `{text}`");
                let help = "the host knows these by name, so rename one";
                errors.push(clash(name.span, first, message).with_help(help));
            }
        }
        errors.into_iter().for_each(|error| self.report(error));
        names
    }

    fn role(&self, declaration: &Declaration) -> Option<Role> {
        let ast = &self.ast;
        let has = |attributes: List<Attribute>, names: &[&str]| {
            ast[attributes].iter().any(|given| names.contains(&&ast.names[given.name]))
        };
        match declaration.kind {
            DeclarationKind::Variable(id) if ast[id].kind == VariableKind::Override => {
                Some(Role::Override)
            }
            DeclarationKind::Variable(id) if has(ast[id].attributes, &["binding"]) => {
                Some(Role::Resource)
            }
            DeclarationKind::Function(function) => {
                has(function.attributes, &["vertex", "fragment", "compute"])
                    .then_some(Role::EntryPoint)
            }
            _ => None,
        }
    }

    /// The name in the root of each declaration that the root imports and uses.
    fn aliases(&self, root: ModuleId) -> FxHashMap<Symbol, String> {
        let mut imports: Vec<_> = self.modules[root].imports.values().flatten().collect();
        // The first import of a declaration names it, so it goes in last.
        sort::by_key(&mut imports, |import| std::cmp::Reverse(import.name.span));
        let alias = |name: &str| {
            let bound = self.bound.get(&(root, self.ast.names.get(name)?))?;
            Some((*bound, name.to_owned()))
        };
        imports.iter().filter_map(|import| alias(self.text(import.name.symbol))).collect()
    }
}

fn claim(taken: &mut FxHashMap<String, u32>, wanted: &str) -> String {
    let mut name = wanted.to_owned();
    while taken.contains_key(&name) {
        let number = taken.entry(wanted.to_owned()).or_default();
        name = format!("{wanted}{number}");
        *number += 1;
    }
    taken.insert(name.clone(), 0);
    name
}
