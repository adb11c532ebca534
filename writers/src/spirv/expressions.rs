//! Values, pointers and memory access.

use smalt_transforms::kit::{Effects, Root};
use smalt_transforms::sem::{
    AddressSpace, BinaryOp, ExprId, ExprKind, ExprList, FunctionId, Scalar, Swizzle, Type, TypeId,
    UnaryOp, View, index_of,
};
use spirv::{MemoryAccess, Op, Scope, SelectionControl};

use super::function::FunctionWriter;
use super::globals::is_wrapped;
use super::operators::Value;
use super::section::Id;
use super::wrapping::unsigned;
use super::writer::Words;

impl FunctionWriter<'_, '_> {
    /// The value of an expression.
    #[inline]
    pub(super) fn value(&mut self, id: ExprId) -> Id {
        match self.function.exprs[id].kind {
            ExprKind::Const { value, .. } => self.writer.constant(value),
            ExprKind::Local(local) => self.scratch.locals[index_of(local)],
            _ => self.computed_value(id),
        }
    }

    pub(super) fn typed_value(&mut self, id: ExprId) -> Value {
        let exprs = &self.function.exprs;
        Value { id: self.value(id), ty: exprs.ty(id), is_constant: exprs.constant(id).is_some() }
    }

    fn computed_value(&mut self, id: ExprId) -> Id {
        let expr = self.function.exprs[id];
        match expr.kind {
            ExprKind::Load(reference)
                if let ExprKind::Global(variable) = self.function.exprs[reference].kind
                    && self.writer.specialization_of(variable).is_some() =>
            {
                self.writer.global_id(variable)
            }
            ExprKind::Load(reference) if let Some(vector) = self.uniform_vector_of(reference) => {
                self.component_of_whole(vector, reference)
            }
            ExprKind::Unary { op: UnaryOp::Negate, .. } if self.computes_as_unsigned(expr.ty) => {
                self.wrapping_value(id)
            }
            ExprKind::Binary { op, .. } if self.wraps(op, expr.ty) => self.wrapping_value(id),
            ExprKind::Convert(operand)
                if self.computes_as_unsigned(self.function.exprs.ty(operand))
                    && expr.ty == unsigned(self.function.exprs.ty(operand)) =>
            {
                self.unsigned_value(operand).id
            }
            ExprKind::Load(reference) => {
                let pointer = self.pointer(reference);
                let value = self.load(self.function.exprs.ty(reference), pointer);
                if self.function.exprs.ty(reference).space() == Some(AddressSpace::Handle) {
                    self.mark_if_non_uniform(reference, value);
                }
                value
            }
            ExprKind::AddressOf(reference) => self.pointer(reference),
            ExprKind::Index { base, index } if self.constant_index(index).is_none() => {
                let operands = [self.value(base), self.value(index)];
                self.op(Op::VectorExtractDynamic, expr.ty, &operands)
            }
            ExprKind::Member { .. } | ExprKind::Index { .. } => {
                let start = self.scratch.operands.len();
                self.gather_extraction(id);
                self.op_with_gathered(Op::CompositeExtract, expr.ty, start)
            }
            ExprKind::Swizzle { base, swizzle } => {
                let vector = self.value(base);
                self.shuffle(vector, swizzle, expr.ty)
            }
            ExprKind::Unary { op, operand } => {
                let operand = self.value(operand);
                self.unary(op, operand, expr.ty)
            }
            ExprKind::Binary { op, left, right }
                if op.is_short_circuit() && !self.is_harmless(right, HARMLESS_DEPTH) =>
            {
                self.short_circuit(op, left, right)
            }
            ExprKind::Binary { op, left, right } => {
                let (left, right) = (self.typed_value(left), self.typed_value(right));
                self.binary(op, left, right, expr.ty)
            }
            ExprKind::Construct(parts) => self.construct(parts, expr.ty),
            ExprKind::Convert(operand) => {
                let operand = self.typed_value(operand);
                self.convert(operand, expr.ty)
            }
            ExprKind::Call { function, args } => self.call(function, args, expr.ty),
            ExprKind::Builtin { builtin, args } => self.builtin(builtin, args, expr.ty),
            other => unreachable!("lowering leaves no {other:?}"),
        }
    }

    /// The vector in a uniform buffer that `reference` is a component of, if that is to be loaded.
    #[inline]
    fn uniform_vector_of(&self, reference: ExprId) -> Option<ExprId> {
        let exprs = &self.function.exprs;
        if exprs.ty(reference).space() != Some(AddressSpace::Uniform) {
            return None;
        }
        let (ExprKind::Member { base, .. } | ExprKind::Index { base, .. }) = exprs[reference].kind
        else {
            return None;
        };
        // The last `vec4u` of a buffer that has become words may pass the end of what is bound.
        let ragged = &self.writer.lowered.ragged_uniforms;
        let may_pass_the_end = || {
            exprs.ty(base).store() == TypeId::vector(4, Scalar::U32)
                && matches!(Root::of(exprs, base), Some(Root::Global(buffer)) if ragged.binary_search(&buffer).is_ok())
        };
        let is_wanted =
            exprs.ty(base).store().is_vector() && self.writer.workarounds.whole_uniform_vectors;
        (is_wanted && !may_pass_the_end()).then_some(base)
    }

    #[inline(never)]
    fn component_of_whole(&mut self, vector: ExprId, reference: ExprId) -> Id {
        let (exprs, pointer) = (&self.function.exprs, self.pointer(vector));
        let whole = Value::new(self.load(exprs.ty(vector), pointer), exprs.ty(vector).store());
        match exprs[reference].kind {
            ExprKind::Member { index, .. } => self.extract(whole, index),
            ExprKind::Index { index, .. } => {
                let value = self.value(index);
                let index = self.as_index(index, value);
                self.op(Op::VectorExtractDynamic, exprs.ty(reference).store(), &[whole.id, index])
            }
            _ => unreachable!("the reference is to a component"),
        }
    }

    /// The `value` of the index `id`. One that no clamp has seen may be a negative constant behind a `let`, which SPIR-V
    /// forbids, so it is made unsigned.
    #[inline]
    fn as_index(&mut self, id: ExprId, value: Id) -> Id {
        if self.writer.options.safety.clamp_indices && !self.writer.device.robust_buffer_access {
            return value;
        }
        self.as_unsigned(Value::new(value, self.function.exprs.ty(id))).id
    }

    /// The pointer for a reference or pointer, by at most one `OpAccessChain`.
    pub(super) fn pointer(&mut self, id: ExprId) -> Id {
        if let ExprKind::Local(local) = self.function.exprs[id].kind {
            return self.scratch.locals[index_of(local)];
        }
        let start = self.scratch.operands.len();
        self.gather_access_chain(id);
        if self.scratch.operands.len() == start + 1 {
            return self.scratch.operands.pop().expect("a chain has a base");
        }
        let pointer = self.op_with_gathered(Op::AccessChain, self.function.exprs.ty(id), start);
        self.mark_if_non_uniform(id, pointer);
        pointer
    }

    pub(super) fn gather_access_chain(&mut self, id: ExprId) {
        let operand = match self.function.exprs[id].kind {
            ExprKind::AddressOf(inner) | ExprKind::Deref(inner) => {
                return self.gather_access_chain(inner);
            }
            ExprKind::Local(local) => self.scratch.locals[index_of(local)],
            ExprKind::Global(global) if is_wrapped(self.module, &self.module.globals[global]) => {
                self.scratch.operands.push(self.writer.global_id(global));
                self.writer.u32(0)
            }
            ExprKind::Global(global) => self.writer.global_id(global),
            ExprKind::Member { base, index } => {
                self.gather_access_chain(base);
                self.writer.u32(index)
            }
            ExprKind::Index { base, index } => {
                self.gather_access_chain(base);
                match self.constant_index(index) {
                    Some(index) => self.writer.u32(index),
                    None => {
                        let value = self.value(index);
                        self.as_index(index, value)
                    }
                }
            }
            _ => unreachable!("lowering leaves no such reference"),
        };
        self.scratch.operands.push(operand);
    }

    /// Gathers a composite value and the constant indices into it.
    fn gather_extraction(&mut self, id: ExprId) {
        let step = match self.function.exprs[id].kind {
            ExprKind::Member { base, index } => Some((base, index)),
            ExprKind::Index { base, index } => {
                self.constant_index(index).map(|fixed| (base, fixed))
            }
            _ => None,
        };
        let operand = match step {
            Some((base, index)) => {
                self.gather_extraction(base);
                index
            }
            None => self.value(id),
        };
        self.scratch.operands.push(operand);
    }

    pub(super) fn constant_index(&self, id: ExprId) -> Option<u32> {
        Some(self.module.constants.integer(self.function.exprs.constant(id)?)? as u32)
    }

    pub(super) fn load(&mut self, reference: TypeId, pointer: Id) -> Id {
        if !self.writer.device.vulkan_memory_model {
            return self.op(Op::Load, reference.store(), &[pointer]);
        }
        let mut operands = self.memory_operands(reference, false);
        operands.insert(0, pointer);
        self.op(Op::Load, reference.store(), &operands)
    }

    pub(super) fn store(&mut self, reference: TypeId, pointer: Id, value: Id) {
        if !self.writer.device.vulkan_memory_model {
            return self.writer.functions.push(Op::Store, [pointer, value]);
        }
        let operands = self.memory_operands(reference, true);
        self.writer.functions.push_list(Op::Store, [pointer, value], &operands);
    }

    /// In Vulkan's memory model, a barrier orders only the accesses that say so. They also say what
    /// `@coherent` and `@volatile` do, and do so for every storage buffer if any has the attribute.
    pub(super) fn memory_operands(&mut self, reference: TypeId, is_store: bool) -> Words {
        let Some(View { space, access, .. }) = reference.view() else { return Words::new() };
        let is_storage = space == AddressSpace::Storage;
        let is_coherent = is_storage && self.writer.has_coherent_buffer;
        let is_shared = (is_storage || space == AddressSpace::Workgroup) && access.can_write();
        let mut mask = MemoryAccess::empty();
        mask.set(MemoryAccess::NON_PRIVATE_POINTER, is_shared || is_coherent);
        mask.set(MemoryAccess::VOLATILE, is_storage && self.writer.has_volatile_buffer);
        mask.set(MemoryAccess::MAKE_POINTER_AVAILABLE, is_coherent && is_store);
        mask.set(MemoryAccess::MAKE_POINTER_VISIBLE, is_coherent && !is_store);
        let scope = is_coherent.then(|| self.writer.u32(Scope::QueueFamily as u32));
        (!mask.is_empty()).then_some(mask.bits()).into_iter().chain(scope).collect()
    }

    #[inline(never)]
    pub(super) fn shuffle(&mut self, vector: Id, swizzle: Swizzle, ty: TypeId) -> Id {
        let mut operands = [vector; 6];
        for (operand, &component) in operands[2..].iter_mut().zip(swizzle.components()) {
            *operand = component.into();
        }
        self.op(Op::VectorShuffle, ty, &operands[..2 + swizzle.components().len()])
    }

    /// Whether an expression is cheap, and safe to run where WGSL would skip it.
    fn is_harmless(&self, id: ExprId, depth: u32) -> bool {
        let exprs = &self.function.exprs;
        let is_cheap = !matches!(exprs[id].kind, ExprKind::Builtin { .. });
        let may_run =
            is_cheap && !Effects::of_node(exprs, &exprs[id], None).contains(Effects::IS_RISKY);
        let mut is_harmless = may_run && depth > 0;
        exprs.for_each_operand(id, |operand| {
            is_harmless = is_harmless && self.is_harmless(operand, depth - 1)
        });
        is_harmless
    }

    #[inline(never)]
    fn short_circuit(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> Id {
        let left = self.value(left);
        let [rest, merge] = self.new_labels();
        let after_left = self.block.expect("an expression is in a block");
        self.writer.functions.push(Op::SelectionMerge, [merge, SelectionControl::NONE.bits()]);
        let (on_true, on_false) =
            if op == BinaryOp::LogicalAnd { (rest, merge) } else { (merge, rest) };
        self.jump(Op::BranchConditional, [left, on_true, on_false]);
        self.begin_block(rest);
        let right = self.value(right);
        let after_right = self.block.expect("an expression is in a block");
        self.jump(Op::Branch, [merge]);
        self.begin_block(merge);
        self.op(Op::Phi, TypeId::BOOL, &[left, after_left, right, after_right])
    }

    /// Gathers the values of a list, and gives where they start.
    pub(super) fn gather(&mut self, list: ExprList) -> usize {
        let start = self.scratch.operands.len();
        for &item in &self.function.exprs[list] {
            let value = self.value(item);
            self.scratch.operands.push(value);
        }
        start
    }

    #[inline(never)]
    fn construct(&mut self, parts: ExprList, ty: TypeId) -> Id {
        if let [only] = self.function.exprs[parts]
            && ty.scalar().is_some()
        {
            let only = self.typed_value(only);
            return self.splat(only, ty);
        }
        let start = self.gather(parts);
        if let Type::Matrix { columns, rows, scalar } = self.module.types.get(ty)
            && self.scratch.operands.len() - start > columns as usize
        {
            let components: Words = self.scratch.operands.drain(start..).collect();
            for column in components.chunks(rows as usize) {
                let column = self.op(Op::CompositeConstruct, TypeId::vector(rows, scalar), column);
                self.scratch.operands.push(column);
            }
        }
        self.op_with_gathered(Op::CompositeConstruct, ty, start)
    }

    #[inline(never)]
    fn call(&mut self, function: FunctionId, args: ExprList, ty: TypeId) -> Id {
        self.scratch.operands.push(self.writer.function_id(function));
        let start = self.gather(args) - 1;
        self.op_with_gathered(Op::FunctionCall, ty, start)
    }
}

/// How deep the right side of `&&` or `||` may be, and still run without a branch around it.
const HARMLESS_DEPTH: u32 = 6;
