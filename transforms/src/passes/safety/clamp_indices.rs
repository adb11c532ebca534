use crate::kit::{Editor, Ranges, Root};
use crate::sem::{
    AddressSpace, BinaryOp, BindingPoint, Builtin, Count, ExprId, ExprKind, Function, Module,
    Scalar, Type, TypeId, Uses,
};
use crate::{Contract, Guarantees, Result, ShareBindingIndices, Transform};

/// Keeps every index into an array, matrix or vector in range. A negative index counts as large.
///
/// ```wgsl
/// fixed[i] = sized_at_run_time[j];
/// // becomes
/// fixed[min(u32(i), 7)] = sized_at_run_time[min(u32(j), arrayLength(&sized_at_run_time) - 1)];
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ClampIndices<'a> {
    /// Leaves alone an index that provably is in range, such as the counter of a plain loop.
    pub range_analysis: bool,
    /// Leaves alone the runtime-sized arrays of storage variables, which the device checks.
    pub trust_runtime_arrays: bool,
    /// Storage variables whose indices are all left alone, because the device checks them.
    pub trusted: &'a [BindingPoint],
}

impl Default for ClampIndices<'_> {
    fn default() -> Self {
        ClampIndices { range_analysis: true, trust_runtime_arrays: false, trusted: &[] }
    }
}

impl Transform for ClampIndices<'_> {
    type Output = ();

    fn name(&self) -> &'static str {
        "clamp_indices"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code().and_precedes(Guarantees::WORD_OFFSETS)
    }

    fn apply(&self, module: &mut Module) -> Result {
        ShareBindingIndices.apply(module)?;
        let may_index =
            |_: &Module, function: &Function| function.uses().contains(Uses::DYNAMIC_INDEX);
        Editor::edit_each(module, may_index, |editor| {
            // The array is named twice, so a view of it must not run twice.
            editor.hoist_calls(&[Builtin::BufferView, Builtin::BufferArrayView]);
            for id in self.unchecked_accesses(editor.module, &editor.function) {
                clamp(editor, id);
            }
            Ok(())
        })
    }
}

impl ClampIndices<'_> {
    fn unchecked_accesses(&self, module: &Module, function: &Function) -> Vec<ExprId> {
        Ranges::find(module, function, Uses::DYNAMIC_INDEX, |ranges, id| {
            match function.exprs[id].kind {
                ExprKind::Index { base, index } => {
                    !self.is_safe(module, function, ranges, base, index)
                }
                _ => false,
            }
        })
    }

    #[inline(never)]
    fn is_safe(
        &self,
        module: &Module,
        function: &Function,
        ranges: &Ranges,
        base: ExprId,
        index: ExprId,
    ) -> bool {
        let exprs = &function.exprs;
        let count = module.types.indexed(exprs.ty(base).store()).map(|(_, count)| count);
        // Every array has at least one element.
        let least_count = count.and_then(Count::fixed).unwrap_or(1);
        let may_analyse = self.range_analysis || exprs.constant(index).is_some();
        if may_analyse && ranges.of(index).is_below(least_count) {
            return true;
        }
        // No device checks this index, and only the pipeline's layout knows an open array's count.
        if module.types.is_binding_array(exprs.ty(base).store()) {
            return count == Some(Count::Runtime);
        }
        let Some(Root::Global(global)) = Root::of(exprs, base) else { return false };
        if may_analyse && count == Some(Count::Runtime) && ranges.is_index_into(index, global) {
            return true;
        }
        let global = &module.globals[global];
        let is_trusted = (self.trust_runtime_arrays && count == Some(Count::Runtime))
            || global.binding.is_some_and(|point| self.trusted.contains(&point));
        is_trusted
            && exprs.ty(base).space() == Some(AddressSpace::Storage)
            && !matches!(module.types.get(global.ty), Type::Buffer(_))
    }
}

fn clamp(editor: &mut Editor, access: ExprId) {
    let ExprKind::Index { base, index } = editor[access].kind else { return };
    let (_, count) = editor.module.types.indexed(editor.ty(base).store()).expect("it has elements");
    let last = match count {
        Count::Fixed(count) => editor.expr(count - 1),
        Count::Override(id) => {
            let count = editor.add(ExprKind::Override(id), editor.module.overrides[id].ty);
            let count = editor.convert(count, Scalar::U32);
            editor.binary(count, BinaryOp::Subtract, 1u32)
        }
        Count::Runtime => {
            let array = editor.copy(base);
            let array = editor.address_of(array);
            let count = editor.builtin_giving(TypeId::U32, Builtin::ArrayLength, &[array]);
            editor.binary(count, BinaryOp::Subtract, 1u32)
        }
        other => unreachable!("no bound is known for {other:?}"),
    };
    let index = editor.convert(index, Scalar::U32);
    let index = editor.builtin_giving(TypeId::U32, Builtin::Min, &[index, last]);
    let clamped = editor.element(base, index);
    editor.replace(access, clamped);
}
