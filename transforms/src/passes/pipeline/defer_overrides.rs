use rustc_hash::{FxHashMap, FxHashSet};
use smalt_resolver::OverrideValues;

use crate::kit::{Arguments, Editor};
use crate::sem::{
    AddressSpace, Count, ExprId, ExprKind, Exprs, Global, GlobalId, Module, OverrideId, Type, Uses,
};
use crate::{Budget, Contract, Diagnostic, Guarantees, Result, Transform};

/// Turns the overrides that have no value yet into private variables, which a writer then declares
/// as constants that the API can set. What depends on them is computed as each entry point starts.
///
/// ```wgsl
/// override gain = 2.0;
/// override half_gain = gain / 2;
/// @fragment fn main() { .. }
/// // becomes
/// var<private> gain = 2.0;
/// var<private> half_gain: f32;
/// @fragment fn main() { half_gain = gain / 2; .. }
/// ```
///
/// The safety checks need every size, so an override that gives one must have a value.
#[derive(Clone, Debug)]
pub struct DeferOverrides<'a> {
    values: &'a OverrideValues,
    numbers: FxHashMap<OverrideId, u32>,
}

/// An override that has become a variable which nothing writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeferredOverride {
    /// The variable. Its initializer is the default, if there is one.
    pub variable: GlobalId,
    /// Its `@id`, or else the lowest number that was free.
    pub number: u32,
}

impl<'a> DeferOverrides<'a> {
    /// Defers all but those in `values`. Give it the whole `module`, so that all of its entry points
    /// agree on the numbers.
    pub fn new(module: &Module, values: &'a OverrideValues) -> Self {
        let taken: FxHashSet<u32> =
            module.overrides.values().filter_map(|declared| declared.id).map(u32::from).collect();
        let mut free = (0..).filter(|number| !taken.contains(number));
        let numbers = (module.overrides.iter().filter(|(_, declared)| declared.name.is_some()))
            .filter_map(|(id, declared)| {
                Some((id, declared.id.map(u32::from).or_else(|| free.next())?))
            })
            .collect();
        DeferOverrides { values, numbers }
    }
}

impl Transform for DeferOverrides<'_> {
    type Output = Vec<DeferredOverride>;

    fn name(&self) -> &'static str {
        "defer_overrides"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code().and_precedes(Guarantees::FIXED_SIZES)
    }

    fn apply(&self, module: &mut Module) -> Result<Self::Output> {
        let sources = self.find_sources(module)?;
        check_sizes(module, &sources)?;
        let (mut variables, mut deferred) = (FxHashMap::default(), Vec::new());
        let (mut computed, late_variables) = (Vec::new(), take_late_initializers(module, &sources));
        for id in module.overrides.all_ids().filter(|id| sources.contains_key(id)) {
            let declared = module.overrides[id];
            let Some(name) = declared.name else { continue };
            let mut global = Global::new(name, AddressSpace::Private, declared.ty);
            let is_source = sources[&id] == id;
            (global.span, global.initializer) =
                (declared.span, declared.initializer.filter(|_| is_source));
            let variable = module.globals.add(global);
            variables.insert(id, variable);
            match declared.initializer {
                Some(value) if !is_source => computed.push((variable, value)),
                _ => deferred.push(DeferredOverride { variable, number: self.numbers[&id] }),
            }
        }
        computed.extend(late_variables);
        compute_on_entry(module, &computed)?;
        Editor::edit_each(
            module,
            |_, function| function.uses().contains(Uses::OVERRIDE),
            |editor| {
                for id in editor.function.exprs.ids() {
                    if let ExprKind::Override(named) = editor[id].kind
                        && let Some(&variable) = variables.get(&named)
                    {
                        let value = editor.value(variable);
                        editor.replace(id, value);
                    }
                }
                Ok(())
            },
        )?;
        module.overrides.retain(|id, _| !sources.contains_key(&id));
        Ok(deferred)
    }
}

/// For each override whose value comes late, one that the API sets and that it depends on. That is
/// itself, if the API sets it.
type Sources = FxHashMap<OverrideId, OverrideId>;

impl DeferOverrides<'_> {
    fn find_sources(&self, module: &Module) -> Result<Sources> {
        let mut sources = Sources::default();
        for (id, declared) in module.overrides.iter() {
            if self.values.get(id).is_some() {
                continue;
            }
            let inherited =
                declared.initializer.and_then(|value| source_of(&module.exprs, value, &sources));
            if let Some(source) = inherited.filter(|_| declared.id.is_some()) {
                let message = format!(
                    "a specialization constant needs a fixed default, and this one's depends on `{}`",
                    name_of(module, source)
                );
                let help = "give one of the two a value, or remove the `@id`";
                return Err(Diagnostic::error(declared.span, message).with_help(help));
            }
            sources.extend(inherited.or(declared.name.map(|_| id)).map(|source| (id, source)));
        }
        Ok(sources)
    }
}

fn source_of(exprs: &Exprs, root: ExprId, sources: &Sources) -> Option<OverrideId> {
    let mut source = None;
    exprs.walk(root, &mut |_, expr| {
        if let ExprKind::Override(id) = expr.kind {
            source = source.or(sources.get(&id).copied());
        }
    });
    source
}

fn name_of(module: &Module, id: OverrideId) -> &str {
    module.overrides[id].name.map_or("", |name| &module.names[name])
}

fn check_sizes(module: &Module, sources: &Sources) -> Result {
    let of_variables =
        module.globals.values().filter_map(|global| match module.types.get(global.ty) {
            Type::Array { count, .. } | Type::Buffer(count) => Some((count, global.span)),
            _ => None,
        });
    let of_stages = module.functions.values().flat_map(|function| {
        let stages = function.entry_point.into_iter();
        let counts =
            stages.flat_map(|stage| stage.workgroup_size.into_iter().chain(stage.subgroup_size));
        counts.map(|count| (count, function.span))
    });
    for (count, span) in of_variables.chain(of_stages) {
        if let Count::Override(id) = count
            && let Some(&source) = sources.get(&id)
        {
            let name = name_of(module, source);
            let message =
                format!("`{name}` decides a size here, so it cannot be a specialization constant");
            return Err(
                Diagnostic::error(span, message).with_help(format!("give `{name}` a value"))
            );
        }
    }
    Ok(())
}

/// Takes from each private variable an initializer that depends on a late value.
fn take_late_initializers(module: &mut Module, sources: &Sources) -> Vec<(GlobalId, ExprId)> {
    let is_late = |&value: &ExprId| source_of(&module.exprs, value, sources).is_some();
    let late: Vec<_> = (module.globals.iter())
        .filter_map(|(id, global)| Some((id, global.initializer.filter(is_late)?)))
        .collect();
    late.iter().for_each(|&(id, _)| module.globals[id].initializer = None);
    late
}

fn compute_on_entry(module: &mut Module, computed: &[(GlobalId, ExprId)]) -> Result {
    let mut budget = Budget::for_module(module);
    Editor::edit_each(
        module,
        |_, function| function.entry_point.is_some(),
        |editor| {
            let nodes = editor.function.exprs.bound();
            editor.move_to_start(editor.function.body);
            for &(variable, value) in computed {
                let value = copy_in(editor, value);
                editor.assign(variable, value);
            }
            let added = editor.function.exprs.bound() - nodes;
            budget.spend_on(added, editor.function.span, "computing what depends on overrides")
        },
    )
}

/// Copies a module-scope expression into the function.
fn copy_in(editor: &mut Editor, id: ExprId) -> ExprId {
    let (expr, span) = (editor.module.exprs[id], editor.module.exprs.span(id));
    let mut kind = expr.kind;
    match &mut kind {
        ExprKind::Convert(only)
        | ExprKind::Member { base: only, .. }
        | ExprKind::Swizzle { base: only, .. }
        | ExprKind::Unary { operand: only, .. } => *only = copy_in(editor, *only),
        ExprKind::Index { base: left, index: right } | ExprKind::Binary { left, right, .. } => {
            *left = copy_in(editor, *left);
            *right = copy_in(editor, *right);
        }
        ExprKind::Construct(args) | ExprKind::Builtin { args, .. } => {
            let originals = Arguments::from_slice(&editor.module.exprs[*args]);
            let copies: Arguments = originals.into_iter().map(|arg| copy_in(editor, arg)).collect();
            *args = editor.function.exprs.add_list(&copies);
        }
        ExprKind::Const { .. } | ExprKind::Override(_) => {}
        other => unreachable!("an override-expression has no {other:?}"),
    }
    editor.function.exprs.add(kind, expr.ty, span)
}
