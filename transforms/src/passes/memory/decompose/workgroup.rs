use rustc_hash::FxHashMap;

use super::stores_half_words;
use super::words::{self, Home, Homes, Word};
use crate::kit::{AccessPath, Editor, Root, StepKind};
use crate::sem::{
    AddressSpace, BinaryOp, BuiltinTraits, Count, ExprId, Function, Global, GlobalId, Module,
    Scalar, Type, TypeId, Uses,
};
use crate::{
    Contract, ExpandSwizzleAssignments, Guarantees, Result, SpecializePointerParameters, Transform,
};

/// Declares workgroup structs, arrays and matrices as arrays of words, with their atomics in
/// variables of their own. On Intel GPUs from Gen12 to Xe3, Direct3D's plain stores to structured
/// workgroup memory land in the wrong place (<https://crbug.com/341991439>).
///
/// ```wgsl
/// var<workgroup> tile: array<vec2f, 4>;
/// tile[i].y = 1;
/// // becomes
/// var<workgroup> tile: array<u32, 8>;
/// tile[i * 2 + 1] = bitcast<u32>(1f);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct DecomposeWorkgroupMemory;

impl Transform for DecomposeWorkgroupMemory {
    type Output = ();

    fn name(&self) -> &'static str {
        "decompose_workgroup"
    }

    fn contract(&self) -> Contract {
        let needs = Guarantees::FIXED_SIZES | Guarantees::CHECKED_VIEWS;
        Contract::adds_code().needs(needs).leaves(Guarantees::WORD_OFFSETS)
    }

    fn apply(&self, module: &mut Module) -> Result {
        let chosen = module.globals.iter().filter(|(_, global)| is_structured(module, global));
        let chosen: Vec<_> = chosen.map(|(id, _)| id).collect();
        // A subgroup matrix is loaded from an array as it is declared.
        if chosen.is_empty() || module.may_call_native(BuiltinTraits::SUBGROUP_MATRIX) {
            return Ok(());
        }
        ExpandSwizzleAssignments.apply(module)?;
        SpecializePointerParameters::default().apply(module)?;
        separate_atomics(module, &chosen)?;
        let with_halves = stores_half_words(module);
        let mut homes = Homes::default();
        for id in chosen {
            let word = if with_halves.contains(&id) { Word::Atomic } else { Word::Whole };
            let size = module.types.size_of(module.globals[id].ty);
            homes.insert(id, Home::declare(module, id, word, Some(size)));
        }
        words::rewrite(module, &homes)
    }
}

fn is_structured(module: &Module, global: &Global) -> bool {
    let mut inner = global.ty;
    while let Type::Array { element, .. } = module.types.get(inner) {
        inner = element;
    }
    let is_plain = matches!(module.types.get(inner), Type::Atomic(_) | Type::Buffer(_))
        || global.ty.width().is_some()
        || module.types.part(global.ty, 0) == Some(TypeId::U32) && inner == TypeId::U32;
    global.space == AddressSpace::Workgroup && !is_plain
}

/// Gives each atomic member of the `chosen` variables an array of its own, with an element for each
/// time that the member occurs.
fn separate_atomics(module: &mut Module, chosen: &[GlobalId]) -> Result {
    let mut arrays = FxHashMap::default();
    let may_access = |_: &Module, function: &Function| function.may_call_any(BuiltinTraits::ATOMIC);
    let is_atomic_call = |editor: &Editor, id| {
        editor.called_builtin(id).is_some_and(|builtin| builtin.is(BuiltinTraits::ATOMIC))
    };
    Editor::edit_each(module, may_access, |editor| {
        for call in editor.find_using(Uses::POINTER, is_atomic_call) {
            let pointer = editor.operands(call)[0];
            if let Some(path) = AccessPath::of(&editor.function.exprs, pointer)
                && let Root::Global(variable) = path.root
                && chosen.binary_search(&variable).is_ok()
            {
                let (members, count, index) = flatten(editor, &path);
                let atomic = editor.ty(pointer).store();
                let array = *arrays.entry((variable, members)).or_insert_with(|| {
                    let mut global = editor.module.globals[variable];
                    global.ty = editor.module.types.array(atomic, Count::Fixed(count));
                    editor.module.globals.add(global)
                });
                let element = editor.element(array, index);
                let moved = editor.address_of(element);
                editor.replace(pointer, moved);
            }
        }
        Ok(())
    })
}

/// The members on a path, how many places have those members, and which of them the path picks.
fn flatten(editor: &mut Editor, path: &AccessPath) -> (Vec<u32>, u32, ExprId) {
    let (mut members, mut places, mut place) = (Vec::new(), 1, None);
    for step in &path.steps {
        match step.kind {
            StepKind::Member(index) => members.push(index),
            StepKind::Index(index) => {
                let count = editor.module.types.part_count(step.from).expect("sizes are fixed");
                let index = editor.convert(index, Scalar::U32);
                places *= count;
                place = Some(place.map_or(index, |outer| {
                    let first = editor.binary(outer, BinaryOp::Multiply, count);
                    editor.binary(first, BinaryOp::Add, index)
                }));
            }
            StepKind::View { .. } => unreachable!("a `buffer` has no atomics"),
        }
    }
    (members, places, place.unwrap_or_else(|| editor.expr(0u32)))
}
