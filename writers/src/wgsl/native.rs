//! The native functions that are not written as a name and its arguments.

use smalt_resolver::sem::{Builtin, ExprId, Exprs, TypeId};

use super::printer::Printer;

impl Printer<'_> {
    /// Writes a call, unless it has the usual form; it says which.
    #[cold]
    pub fn native_call(
        &mut self,
        exprs: &Exprs,
        builtin: Builtin,
        args: &[ExprId],
        result: TypeId,
    ) -> bool {
        use Builtin::*;
        let mut args = args.to_vec();
        match builtin {
            CoopAdd | CoopSubtract | CoopScale => {
                self.out.push("(");
                self.operand(exprs, args[0], exprs.ty(args[0]).is_scalar());
                write!(self.out, " {builtin} ");
                self.operand(exprs, args[1], exprs.ty(args[1]).is_scalar());
                self.out.push(")");
                return true;
            }
            DebugPrintf => {
                let index =
                    exprs.constant(args[0]).and_then(|index| self.module.constants.integer(index));
                let format =
                    &self.module.formats[index.expect("the format is a constant") as usize];
                write!(self.out, "{builtin}(\"{format}\"");
                for &arg in &args[1..] {
                    self.out.push(", ");
                    self.expr(exprs, arg);
                }
                self.out.push(")");
                return true;
            }
            SubgroupMatrixFill => self.ty(result),
            SubgroupMatrixMultiply => {
                let matrix = self.module.types.as_subgroup_matrix(result).expect("it gives one");
                write!(self.out, "{builtin}<{}>", matrix.element);
            }
            SubgroupMatrixLoad | SubgroupMatrixStore => {
                write!(self.out, "{builtin}<");
                if builtin == SubgroupMatrixLoad {
                    self.ty(result);
                    self.out.push(", ");
                }
                let order = exprs.constant(args.remove(args.len() - 2));
                let is_row_major = order.is_some_and(|flag| self.module.constants.is_zero(flag));
                self.out.push(if is_row_major { "row_major>" } else { "col_major>" });
            }
            _ => return false,
        }
        self.arguments(exprs, &args, false);
        true
    }
}
