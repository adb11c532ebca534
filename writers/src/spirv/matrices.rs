//! Subgroup matrices, which SPIR-V calls cooperative.

use smalt_transforms::sem::{Builtin, ExprId, MatrixElement, SubgroupMatrix, TypeId};
use spirv::{Capability, CooperativeMatrixOperands, GlslStd450Op, Op, Scope};

use super::function::FunctionWriter;
use super::section::Id;
use super::writer::{Words, Writer};

impl Writer<'_> {
    pub(super) fn subgroup_matrix_type(&mut self, matrix: SubgroupMatrix) -> Id {
        self.require(Capability::CooperativeMatrixKHR);
        let element = self.element_type(matrix.element);
        let [scope, rows, columns, role] =
            [Scope::Subgroup as u32, matrix.rows.into(), matrix.columns.into(), matrix.role as u32]
                .map(|number| self.u32(number));
        self.unique_type(Op::TypeCooperativeMatrixKHR, &[element, scope, rows, columns, role])
    }

    fn element_type(&mut self, element: MatrixElement) -> Id {
        if element.size() > 1 {
            return self.ty(TypeId::of(element.scalar()));
        }
        self.require(Capability::Int8);
        self.unique_type(Op::TypeInt, &[8, element.scalar().is_signed().into()])
    }
}

impl FunctionWriter<'_, '_> {
    pub(super) fn matrix_function(&mut self, builtin: Builtin, args: &[ExprId], ty: TypeId) -> Id {
        use Builtin::*;
        if let SubgroupMatrixLoad | SubgroupMatrixStore = builtin {
            return self.matrix_access(args, ty);
        }
        let values: Words = args.iter().map(|&arg| self.value(arg)).collect();
        let is_scalar_first =
            args.first().is_some_and(|&arg| self.function.exprs.ty(arg).is_scalar());
        let by_element = |this: &mut Self, [float, integer]: [Op; 2], operands: [Id; 2]| {
            let is_float = this.matrix(ty).element.scalar().is_float();
            this.op(if is_float { float } else { integer }, ty, &operands)
        };
        match (builtin, &values[..]) {
            (SubgroupMatrixFill, []) => self.writer.null(ty),
            (SubgroupMatrixFill, &[value]) => self.filled(value, ty),
            (CoopAdd, &[left, right]) => by_element(self, [Op::FAdd, Op::IAdd], [left, right]),
            (CoopSubtract, &[left, right]) => by_element(self, [Op::FSub, Op::ISub], [left, right]),
            (SubgroupMatrixScalarAdd, &[matrix, value]) => {
                let filled = self.filled(value, ty);
                by_element(self, [Op::FAdd, Op::IAdd], [matrix, filled])
            }
            (SubgroupMatrixScalarSubtract, &[matrix, value]) => {
                let filled = self.filled(value, ty);
                by_element(self, [Op::FSub, Op::ISub], [matrix, filled])
            }
            (CoopScale | SubgroupMatrixScalarMultiply, &[first, second]) => {
                let (matrix, value) =
                    if is_scalar_first { (second, first) } else { (first, second) };
                let factor = self.as_element(value, ty);
                self.op(Op::MatrixTimesScalar, ty, &[matrix, factor])
            }
            (_, &[left, right, ref sum @ ..]) => {
                let sum = sum.first().copied().unwrap_or_else(|| self.writer.null(ty));
                let signs = self.signs(self.function.exprs.ty(args[0]), ty);
                let operands = [left, right, sum, signs.bits()];
                let count = if signs.is_empty() { 3 } else { 4 };
                self.op(Op::CooperativeMatrixMulAddKHR, ty, &operands[..count])
            }
            _ => unreachable!("lowering leaves no `{builtin}`"),
        }
    }

    fn matrix(&self, ty: TypeId) -> SubgroupMatrix {
        self.module.types.as_subgroup_matrix(ty).expect("the type is a subgroup matrix")
    }

    /// Which of a product's matrices hold signed integers.
    fn signs(&self, factor: TypeId, sum: TypeId) -> CooperativeMatrixOperands {
        use CooperativeMatrixOperands as Signs;
        let is_signed =
            |ty| matches!(self.matrix(ty).element, MatrixElement::I32 | MatrixElement::I8);
        let mut signs = Signs::empty();
        let of_factors =
            Signs::MATRIX_A_SIGNED_COMPONENTS_KHR | Signs::MATRIX_B_SIGNED_COMPONENTS_KHR;
        signs.set(of_factors, is_signed(factor));
        let of_sums =
            Signs::MATRIX_C_SIGNED_COMPONENTS_KHR | Signs::MATRIX_RESULT_SIGNED_COMPONENTS_KHR;
        signs.set(of_sums, is_signed(sum));
        signs
    }

    fn filled(&mut self, value: Id, ty: TypeId) -> Id {
        let element = self.as_element(value, ty);
        self.op(Op::CompositeConstruct, ty, &[element])
    }

    /// A scalar as an element of the matrix `ty`, clamped to its range.
    fn as_element(&mut self, value: Id, ty: TypeId) -> Id {
        let element = self.matrix(ty).element;
        let scalar = TypeId::of(element.scalar());
        let (clamp, convert, range) = match element {
            MatrixElement::I8 => (GlslStd450Op::SClamp, Op::SConvert, [-128, 127]),
            MatrixElement::U8 => (GlslStd450Op::UClamp, Op::UConvert, [0, 255]),
            _ => return value,
        };
        let [low, high] = range.map(|bound| self.writer.small(scalar, bound));
        let clamped = self.glsl(clamp, scalar, &[value, low, high]);
        let byte = self.writer.element_type(element);
        self.op_of_type(convert, byte, &[clamped])
    }

    /// A load, or with a matrix among `args`, a store.
    fn matrix_access(&mut self, args: &[ExprId], ty: TypeId) -> Id {
        let &[array, offset, ref stored @ .., is_column_major, stride] = args else {
            unreachable!("an access has four or five arguments")
        };
        let pointer = self.function.exprs.ty(array);
        let element = self.module.types.part(pointer.store(), 0).expect("it points to an array");
        let start = self.scratch.operands.len();
        self.gather_access_chain(array);
        let offset = self.typed_value(offset);
        let offset = self.as_unsigned(offset).id;
        self.scratch.operands.push(offset);
        let first = self.op_with_gathered(Op::AccessChain, pointer.with_store(element), start);
        self.mark_if_non_uniform(array, first);

        let mut operands = Words::from_slice(&[first]);
        operands.extend(stored.first().map(|&matrix| self.value(matrix)));
        let flag = self.function.exprs.constant(is_column_major).expect("the order is a constant");
        operands.push(self.writer.u32((!self.module.constants.is_zero(flag)).into()));
        operands.push(self.value(stride));
        operands.extend(self.memory_operands(pointer, !stored.is_empty()));
        if stored.is_empty() {
            return self.op(Op::CooperativeMatrixLoadKHR, ty, &operands);
        }
        self.writer.functions.push_list(Op::CooperativeMatrixStoreKHR, [], &operands);
        0
    }
}
