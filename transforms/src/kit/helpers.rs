//! Helper functions that are written in WGSL.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{Item, import};
use crate::sem::{FunctionId, Module};
use crate::{Diagnostic, Result};

/// Imports helpers on first use, one for each key.
pub struct Helpers<K> {
    imported: FxHashMap<K, FunctionId>,
}

impl<K> Default for Helpers<K> {
    fn default() -> Self {
        Helpers { imported: FxHashMap::default() }
    }
}

impl<K: Eq + Hash> Helpers<K> {
    /// The helper for `key`: the last declaration in the WGSL that `source` gives, which is asked
    /// for only once. The text cannot see the module's own names; see [`import`].
    pub fn get(
        &mut self,
        module: &mut Module,
        key: K,
        source: impl FnOnce(&Module) -> String,
    ) -> Result<FunctionId> {
        if let Some(&function) = self.imported.get(&key) {
            return Ok(function);
        }
        let source = source(module);
        let Some(&Item::Function(function)) = import(module, &source, &[])?.last() else {
            return Err(Diagnostic::internal("a helper's text must end with a function"));
        };
        self.imported.insert(key, function);
        Ok(function)
    }
}
