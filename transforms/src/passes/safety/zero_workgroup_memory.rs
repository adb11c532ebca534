use std::collections::BTreeMap;

use smallvec::SmallVec;

use crate::kit::{CallGraph, Editor, needs_overrides};
use crate::sem::{
    AddressSpace, BinaryOp, Builtin, BuiltinValue, Count, ExprId, GlobalId, LocalId, Module, Span,
    Stmt, Traits, Type, TypeId,
};
use crate::{Budget, Contract, Guarantees, Result, Transform};

/// Zeroes the workgroup variables of each compute shader. The invocations share the work.
///
/// ```wgsl
/// var<workgroup> tile: array<array<f32, 16>, 16>;
/// @compute @workgroup_size(64) fn main() { /* uses tile */ }
/// // becomes
/// @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) index: u32) {
///     for (var i = index; i < 256; i += 64) { tile[i / 16][i % 16] = 0; }
///     workgroupBarrier();
///     /* uses tile */
/// }
/// ```
///
/// Overrides must have been substituted.
#[derive(Clone, Copy, Debug, Default)]
pub struct ZeroWorkgroupMemory;

impl Transform for ZeroWorkgroupMemory {
    type Output = ();

    fn name(&self) -> &'static str {
        "zero_workgroup_memory"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
            .needs(Guarantees::FIXED_SIZES)
            .and_precedes(Guarantees::ARRANGED_IO | Guarantees::WORD_OFFSETS)
    }

    fn apply(&self, module: &mut Module) -> Result {
        if !module.globals.values().any(|global| global.space == AddressSpace::Workgroup) {
            return Ok(());
        }
        let mut graph = CallGraph::new(module);
        let mut budget = Budget::for_module(module);
        for id in module.entry_points().map(|(id, _)| id).collect::<Vec<_>>() {
            let mut plan = Plan { stores: BTreeMap::new(), budget: &mut budget };
            for global in graph.globals_reached(id) {
                plan.add_variable(module, global)?;
            }
            if !plan.stores.is_empty() {
                Editor::edit(module, id, |editor| plan.emit(editor))?;
            }
        }
        Ok(())
    }
}

/// A part of a variable that one store zeroes, in every element of the arrays on the way to it.
#[derive(Clone)]
struct Store {
    variable: GlobalId,
    /// The array that a `buffer` is viewed as.
    view: Option<TypeId>,
    path: SmallVec<[Descent; 4]>,
}

#[derive(Clone, Copy)]
enum Descent {
    Member(u32),
    EachElement(u32),
}

struct Plan<'a> {
    /// The stores, by how many times each must run.
    stores: BTreeMap<u32, Vec<Store>>,
    budget: &'a mut Budget,
}

impl Plan<'_> {
    fn add_variable(&mut self, module: &mut Module, variable: GlobalId) -> Result {
        let global = module.globals[variable];
        if global.space != AddressSpace::Workgroup {
            return Ok(());
        }
        let view = match module.types.get(global.ty) {
            Type::Buffer(size) => {
                let size = fixed(size, global.span)?;
                let (element, bytes) =
                    if size % 4 == 0 { (TypeId::U32, 4) } else { (TypeId::F16, 2) };
                Some(module.types.array(element, Count::Fixed(size / bytes)))
            }
            _ => None,
        };
        let mut store = Store { variable, view, path: SmallVec::new() };
        self.add_parts(module, &mut store, view.unwrap_or(global.ty), 1)
    }

    fn add_parts(&mut self, module: &Module, store: &mut Store, ty: TypeId, times: u32) -> Result {
        let span = module.globals[store.variable].span;
        let is_divided = module.types.traits(ty).intersects(Traits::HAS_ARRAY | Traits::HAS_ATOMIC);
        match module.types.get(ty) {
            Type::Array { element, count } => {
                let count = fixed(count, span)?;
                store.path.push(Descent::EachElement(count));
                self.add_parts(module, store, element, times.saturating_mul(count))?;
                store.path.pop();
            }
            Type::Struct(id) if is_divided => {
                for (member, index) in module.types[id].members.iter().zip(0..) {
                    store.path.push(Descent::Member(index));
                    self.add_parts(module, store, member.ty, times)?;
                    store.path.pop();
                }
            }
            _ => {
                self.budget.spend_on(16 + 4 * store.path.len(), span, "zeroing this variable")?;
                self.stores.entry(times).or_default().push(store.clone());
            }
        }
        Ok(())
    }

    fn emit(&self, editor: &mut Editor) -> Result {
        let size = editor.function.entry_point.and_then(|stage| stage.fixed_workgroup_size());
        let size = size.ok_or_else(|| needs_overrides(editor.function.span))?;
        let invocations = size.into_iter().fold(1, u32::saturating_mul);
        let index = editor.input(BuiltinValue::LocalInvocationIndex, TypeId::U32);
        editor.move_to_start(editor.function.body);
        for (&times, stores) in &self.stores {
            let emit_all = |editor: &mut Editor, counter: LocalId| {
                stores.iter().for_each(|store| store.emit(editor, counter, times));
            };
            if times > invocations {
                editor.for_range(index, times, invocations, emit_all);
            } else if times < invocations || times == 1 {
                // DXC turns a constant store that always runs into an initializer, which drivers
                // ignore (https://github.com/microsoft/DirectXShaderCompiler/issues/6352).
                let takes_part = editor.binary(index, BinaryOp::Less, times);
                editor.if_then(takes_part, |editor| emit_all(editor, index));
            } else {
                emit_all(editor, index);
            }
        }
        let barrier = editor.builtin_with(Builtin::WorkgroupBarrier, None, &[]);
        editor.emit(Stmt::Evaluate(barrier));
        Ok(())
    }
}

impl Store {
    /// Zeroes the one of its `times` places that `counter` picks.
    fn emit(&self, editor: &mut Editor, counter: LocalId, times: u32) {
        let mut target = self.root(editor);
        let mut inner = times;
        for &step in &self.path {
            target = match step {
                Descent::Member(index) => editor.member(target, index),
                Descent::EachElement(1) => editor.element(target, 0u32),
                Descent::EachElement(count) => {
                    let is_outermost = inner == times;
                    inner /= count;
                    let mut index = editor.value(counter);
                    if inner > 1 {
                        index = editor.binary(index, BinaryOp::Divide, inner);
                    }
                    if !is_outermost {
                        index = editor.binary(index, BinaryOp::Remainder, count);
                    }
                    editor.element(target, index)
                }
            };
        }
        let ty = editor.ty(target).store();
        if let Type::Atomic(scalar) = editor.module.types.get(ty) {
            let (pointer, zero) = (editor.address_of(target), editor.zero(TypeId::of(scalar)));
            let call = editor.builtin(Builtin::AtomicStore, [pointer, zero]);
            editor.emit(Stmt::Evaluate(call));
        } else {
            let zero = editor.zero(ty);
            editor.assign(target, zero);
        }
    }

    fn root(&self, editor: &mut Editor) -> ExprId {
        if self.view.is_none() {
            return editor.expr(self.variable);
        }
        let args = [editor.address_of(self.variable), editor.expr(0u32)];
        let view = editor.builtin_with(Builtin::BufferView, self.view, &args);
        editor.deref(view)
    }
}

fn fixed(count: Count, span: Span) -> Result<u32> {
    count.fixed().ok_or_else(|| needs_overrides(span))
}
