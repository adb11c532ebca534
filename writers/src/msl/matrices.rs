//! Subgroup matrices. Metal can only load, store and multiply them, so a sum is a product with the
//! identity, and a multiple is a product with a diagonal matrix.

use smalt_transforms::sem::{Builtin, ExprId, Exprs, Traits, TypeId, View};

use super::dialect::Printer;
use crate::c_like::Spelling::Helper;

impl Printer<'_> {
    pub(super) fn matrix_function(
        &mut self,
        exprs: &Exprs,
        builtin: Builtin,
        args: &[ExprId],
        result: TypeId,
    ) {
        use Builtin::*;
        let (purpose, body): (_, &[&str]) = match (builtin, args) {
            (SubgroupMatrixLoad | SubgroupMatrixStore, _) => {
                return self.matrix_access(exprs, args, result);
            }
            (SubgroupMatrixFill, []) => return self.zero_with_matrices(result),
            (SubgroupMatrixFill, &[value]) => {
                return self.filled(result, |printer| printer.expr(exprs, value));
            }
            (SubgroupMatrixScalarAdd | SubgroupMatrixScalarSubtract, &[matrix, value]) => {
                let is_sum = builtin == SubgroupMatrixScalarAdd;
                let helper = self.helper(("add_matrices", result, result), |printer| {
                    printer.ty(result);
                    printer.out.push(" a, ");
                    printer.ty(result);
                    printer.out.push(" b");
                    SUM.iter().map(|&line| line.into()).collect()
                });
                self.name(helper);
                self.out.push("(");
                self.expr(exprs, matrix);
                self.out.push(", ");
                self.filled(result, |printer| {
                    printer.out.push(if is_sum { "" } else { "-" });
                    printer.primary(exprs, value);
                });
                return self.out.push(")");
            }
            (CoopAdd, _) => ("add_matrices", SUM),
            (CoopSubtract, _) => (
                "subtract_matrices",
                &["$T d;", "simdgroup_multiply_accumulate(d, $T(-1), b, a);", "return d;"],
            ),
            (CoopScale, _) if exprs.ty(args[0]).is_scalar() => {
                ("scale_matrix", &["$T d;", "simdgroup_multiply(d, b, $T(a));", "return d;"])
            }
            (CoopScale | SubgroupMatrixScalarMultiply, _) => {
                ("scale_matrix", &["$T d;", "simdgroup_multiply(d, a, $T(b));", "return d;"])
            }
            (SubgroupMatrixMultiply, _) => {
                ("multiply_matrices", &["$T d;", "simdgroup_multiply(d, a, b);", "return d;"])
            }
            _ => (
                "multiply_accumulate",
                &["$T d;", "simdgroup_multiply_accumulate(d, a, b, c);", "return d;"],
            ),
        };
        self.spell(exprs, (purpose, Helper(body)), args, result);
    }

    /// Writes the zero of a type that is or holds a matrix, which `{}` would leave undefined.
    pub(super) fn zero_with_matrices(&mut self, ty: TypeId) {
        let types = &self.module.types;
        if !types.has(ty, Traits::HAS_SUBGROUP_MATRIX) {
            return self.zero(ty);
        }
        let Some(count) = types.part_count(ty) else {
            return self.filled(ty, |printer| printer.out.push("0"));
        };
        self.ty(ty);
        self.out.push("{");
        for index in 0..count {
            self.out.separate(index as usize);
            self.zero_with_matrices(types.part(ty, index).expect("it has this part"));
        }
        self.out.push("}");
    }

    fn element_of(&self, matrix: TypeId) -> TypeId {
        let matrix = self.module.types.as_subgroup_matrix(matrix).expect("it is a subgroup matrix");
        TypeId::of(matrix.element.scalar())
    }

    fn filled(&mut self, ty: TypeId, value: impl FnOnce(&mut Self)) {
        self.out.push("make_filled_simdgroup_matrix<");
        self.ty(self.element_of(ty));
        self.out.push(", 8, 8>(");
        self.ty(self.element_of(ty));
        self.out.push("(");
        value(self);
        self.out.push("))");
    }

    /// A load, or with a matrix among `args`, a store.
    fn matrix_access(&mut self, exprs: &Exprs, args: &[ExprId], result: TypeId) {
        let &[array, offset, ref stored @ .., is_column_major, stride] = args else {
            unreachable!("an access has four or five arguments")
        };
        let types = &self.module.types;
        let view = exprs.ty(array).view().expect("it is a pointer");
        let element = self.element_of(stored.first().map_or(result, |&matrix| exprs.ty(matrix)));
        let pointer = View { store: element, ..view };
        if let [matrix] = *stored {
            self.out.push("simdgroup_store(");
            self.expr(exprs, matrix);
            self.out.push(", ");
        } else {
            let helper =
                self.helper(("load_matrix", TypeId::pointer(pointer), result), |printer| {
                    printer.address_space(pointer);
                    printer.ty(element);
                    printer.out.push("* first, ulong stride, ulong2 origin, bool is_transposed");
                    let load = "simdgroup_load(d, first, stride, origin, is_transposed);";
                    ["$T d;", load, "return d;"].map(Into::into).to_vec()
                });
            self.name(helper);
            self.out.push("(");
        }
        self.out.push("reinterpret_cast<");
        self.address_space(pointer);
        self.ty(element);
        self.out.push("*>(&");
        self.subscript(exprs, array, offset);
        self.out.push("), ulong");
        self.builtin_arguments(exprs, &[stride]);
        let array_stride = types.stride_of(types.part(view.store, 0).expect("it is an array"));
        write!(self.out, " * {}, ulong2(0), ", array_stride / types.size_of(element));
        self.expr(exprs, is_column_major);
        self.out.push(")");
    }
}

const SUM: &[&str] = &["$T d;", "simdgroup_multiply_accumulate(d, $T(1), a, b);", "return d;"];
