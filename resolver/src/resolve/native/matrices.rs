//! Subgroup matrices: their types, constructors, operators and functions, in both spellings.

use smalt_lang::ast;

use crate::eval::Operation;
use crate::resolve::operand::{Operand, Operands};
use crate::resolve::{Fallible, Meaning, Resolver};
use crate::sem::*;

impl Resolver<'_> {
    pub(in crate::resolve) fn cooperative_matrix(
        &mut self,
        size: u8,
        element: ast::ExprId,
        role: ast::ExprId,
        span: Span,
    ) -> Fallible<SubgroupMatrix> {
        const ROLES: &[&str] = &["A", "B", "C"];
        self.require_native(Extension::WgpuCooperativeMatrix, span, "this type");
        let element = match self.component(element, &[Scalar::F32, Scalar::F16], "this matrix")? {
            Scalar::F32 => MatrixElement::F32,
            _ => MatrixElement::F16,
        };
        let role = self.enumerant_by(role, "role", ROLES, |_, word| {
            Some(MatrixRole::ALL[ROLES.iter().position(|&known| known == word)?])
        })?;
        let (columns, rows) = (size.into(), size.into());
        Ok(SubgroupMatrix { role, element, columns, rows, is_cooperative: true })
    }

    pub(in crate::resolve) fn chromium_matrix(
        &mut self,
        role: MatrixRole,
        element: ast::ExprId,
        [columns, rows]: [ast::ExprId; 2],
        span: Span,
    ) -> Fallible<SubgroupMatrix> {
        self.require_native(Extension::ChromiumSubgroupMatrix, span, "this type");
        let element = self.matrix_element(element)?;
        let (columns, rows) = (self.matrix_size(columns)?, self.matrix_size(rows)?);
        Ok(SubgroupMatrix { role, element, columns, rows, is_cooperative: false })
    }

    fn matrix_element(&mut self, id: ast::ExprId) -> Fallible<MatrixElement> {
        use Scalar::{F16, F32, I32, U32};
        if let ast::Expr { kind: ast::ExprKind::Name { name, .. }, span } = self.ast[id]
            && self.lookup(name, span) == Meaning::Enumerant
        {
            let parse = |_: &mut Self, word: &str| MatrixElement::from_name(word);
            return self.enumerant_by(id, "element type", &["i8", "u8"], parse);
        }
        Ok(
            match self.component(id, &[F32, F16, I32, U32], "besides `i8` and `u8`, this matrix")? {
                F32 => MatrixElement::F32,
                F16 => MatrixElement::F16,
                I32 => MatrixElement::I32,
                _ => MatrixElement::U32,
            },
        )
    }

    fn matrix_size(&mut self, id: ast::ExprId) -> Fallible<u16> {
        const WHAT: &str = "the size of a subgroup matrix";
        let span = self.ast[id].span;
        let Count::Fixed(size) = self.count(Some(id), WHAT)? else {
            return Err(self.error(span, format!("{WHAT} must be a const-expression")));
        };
        size.try_into().map_err(|_| self.over_limit(span, u16::MAX.into(), "rows or columns"))
    }

    /// `M()` or `M(value)`, or the zero value of an array or struct that holds a matrix.
    #[cold]
    pub(in crate::resolve) fn construct_matrix(
        &mut self,
        ty: TypeId,
        args: &mut [Operand],
        span: Span,
    ) -> Fallible<Operand> {
        let matrix = self.module.types.as_subgroup_matrix(ty);
        match (&mut *args, matrix.filter(|matrix| !matrix.is_cooperative)) {
            ([], _) => {}
            ([value], Some(matrix)) => {
                *value =
                    self.coerce(*value, TypeId::of(matrix.element.scalar()), "this constructor")?;
            }
            (_, chromium) => {
                let takes = if chromium.is_some() { "at most one scalar" } else { "no arguments" };
                return Err(self.error(span, format!("`{}` takes {takes}", self.show(ty))));
            }
        }
        // wgpu's matrices may start a `private` variable, and a zero needs no other invocation.
        if !self.module.types.has(ty, Traits::HAS_CHROMIUM_MATRIX) && self.body.function.is_none() {
            return Ok(Operand::of_constant(self.module.constants.zero(ty), ty, span));
        }
        self.overloaded_call(Builtin::SubgroupMatrixFill, Some(ty), args, span)
    }

    /// The function that an operator on wgpu's matrices stands for, and its arguments.
    pub(in crate::resolve) fn matrix_operator(
        &mut self,
        op: BinaryOp,
        [left, right]: [Operand; 2],
    ) -> Option<(Builtin, [Operand; 2])> {
        let is_cooperative = |operand: Operand| {
            let matrix = self.module.types.as_subgroup_matrix(operand.ty);
            matrix.is_some_and(|matrix| matrix.is_cooperative)
        };
        let builtin = match (op, is_cooperative(left), is_cooperative(right)) {
            (BinaryOp::Add, true, true) => Builtin::CoopAdd,
            (BinaryOp::Subtract, true, true) => Builtin::CoopSubtract,
            (BinaryOp::Multiply, true, false) | (BinaryOp::Multiply, false, true) => {
                Builtin::CoopScale
            }
            _ => return None,
        };
        builtin.signature(self.module, None, &[left.ty, right.ty])?;
        Some((builtin, [left, right]))
    }

    /// `target op= value` as `target = result`. That names the target twice.
    #[cold]
    pub(in crate::resolve) fn matrix_update(
        &mut self,
        target: ast::ExprId,
        reference: Operand,
        result: Operand,
    ) -> Fallible<Stmt> {
        let first = self.node(reference);
        if self.exprs.uses_of(first).intersects(Uses::CALL | Uses::EFFECT) {
            let message = "the target of a subgroup matrix's update cannot hold a call";
            return Err(self.error_with_help(reference.span, message, "put the index in a `let`"));
        }
        let (target, value) =
            (self.writable(target)?, self.coerce(result, reference.ty.store(), "this update")?);
        Ok(Stmt::Assign { target: self.node(target), value: self.node(value) })
    }

    pub(super) fn matrix_call(
        &mut self,
        builtin: Builtin,
        template: &[ast::ExprId],
        args: &[Operand],
        span: Span,
    ) -> Fallible<Operand> {
        use Builtin::*;
        let is_cooperative =
            matches!(builtin, CoopLoad | CoopLoadT | CoopStore | CoopStoreT | CoopMultiplyAdd);
        let extension = match is_cooperative {
            true => Extension::WgpuCooperativeMatrix,
            false => Extension::ChromiumSubgroupMatrix,
        };
        self.require_native(extension, span, &format!("`{builtin}`"));

        let mut args = Operands::from_slice(args);
        let template = match builtin {
            SubgroupMatrixLoad | SubgroupMatrixStore => {
                self.normalize_access(builtin, template, &mut args, span)?
            }
            SubgroupMatrixMultiply => Some(self.product_type(template, &args, span)?),
            _ => self.template_type(builtin, template, span)?,
        };
        let types = template.into_iter().chain(args.iter().map(|arg| arg.ty));
        let matrices: Vec<_> =
            types.filter_map(|ty| self.module.types.as_subgroup_matrix(ty)).collect();
        if let Some(other) = matrices.iter().find(|matrix| matrix.is_cooperative != is_cooperative)
            && !self.is_import
        {
            let message = format!("`{builtin}` belongs to `{extension}`, and `{other}` does not");
            return Err(self.error(span, message));
        }
        if let (CoopLoad | CoopLoadT, 1, [matrix]) | (CoopStore | CoopStoreT, 2, [matrix]) =
            (builtin, args.len(), &matrices[..])
        {
            args.push(self.literal(Literal::U32(matrix.columns.into()), span));
        }
        self.overloaded_call(builtin, template, &mut args, span)
    }

    /// The result of `subgroupMatrixMultiply<U>`.
    fn product_type(
        &mut self,
        template: &[ast::ExprId],
        args: &[Operand],
        span: Span,
    ) -> Fallible<TypeId> {
        let &[element] = template else {
            let message = "`subgroupMatrixMultiply` takes its result's element type, as in `<f32>`";
            return Err(self.error(span, message));
        };
        let element = self.matrix_element(element)?;
        let matrix =
            |position| self.module.types.as_subgroup_matrix(args.get::<usize>(position)?.ty);
        let (Some(left), Some(right)) = (matrix(0), matrix(1)) else {
            return Err(self.error(span, "`subgroupMatrixMultiply` takes two subgroup matrices"));
        };
        let result =
            SubgroupMatrix { role: MatrixRole::Result, element, columns: right.columns, ..left };
        Ok(self.module.types.intern(Type::SubgroupMatrix(result)))
    }

    /// Gives either form of Chromium's load or store the arguments that the module wants, and
    /// returns the type that it loads.
    fn normalize_access(
        &mut self,
        builtin: Builtin,
        template: &[ast::ExprId],
        args: &mut Operands,
        span: Span,
    ) -> Fallible<Option<TypeId>> {
        const ORDERS: &[&str] = &["row_major", "col_major"];
        let is_load = builtin == Builtin::SubgroupMatrixLoad;
        let flag = if is_load { 2 } else { 3 };
        if let Some((&order, rest)) = template.split_last().filter(|_| template.len() + flag == 4) {
            let loaded = self.template_type(builtin, rest, span)?;
            let is_column_major = self.enumerant_by(order, "order", ORDERS, |_, word| {
                ORDERS.contains(&word).then_some(word == ORDERS[1])
            })?;
            if args.len() != flag + 1 {
                let message = format!("with an order, `{builtin}` takes {} arguments", flag + 1);
                return Err(self.error(span, message));
            }
            args.insert(flag, self.literal(Literal::Bool(is_column_major), span));
            return Ok(loaded);
        }

        // The deprecated form takes an array of the matrix's scalar, and counts the matrix's elements.
        let loaded = self.template_type(builtin, template, span)?;
        let matrix = loaded.or(args.get(2).map(|value| value.ty));
        let (Some(matrix), true) = (
            matrix.and_then(|ty| self.module.types.as_subgroup_matrix(ty)),
            args.len() == flag + 2,
        ) else {
            return Ok(loaded);
        };
        self.constant_flag(args[flag], "`col_major`")?;
        let scalar = matrix.element.scalar();
        let element = self.module.types.indexed(args[0].ty.store()).map(|(element, _)| element);
        if element != Some(TypeId::of(scalar)) {
            let message =
                format!("this form of `{builtin}` takes a pointer to an array of `{scalar}`");
            return Err(self.error(args[0].span, message));
        }
        if matrix.element.size() == 1 {
            for position in [1, flag + 1] {
                args[position] = self.bytes_as_words(args[position])?;
            }
        }
        Ok(loaded)
    }

    fn bytes_as_words(&mut self, bytes: Operand) -> Fallible<Operand> {
        let bytes = self.concretize(bytes)?;
        let Some(scalar @ (Scalar::I32 | Scalar::U32)) = bytes.ty.scalar() else {
            return Ok(bytes);
        };
        let known = bytes.constant().and_then(|value| self.module.constants.integer(value));
        if let Some(count) = known.filter(|count| count % 4 != 0) {
            let message = format!("{count} is not a multiple of the 4 bytes of an array element");
            return Err(self.error(bytes.span, message));
        }
        let four = self.literal(Literal::small(scalar, 4), bytes.span);
        self.apply(Operation::Binary(BinaryOp::Divide), &[bytes, four], bytes.ty, bytes.span)
    }

    /// Tells the analyses what a call touches, and what it needs of control flow.
    #[cold]
    pub(in crate::resolve) fn record_matrix_call(
        &mut self,
        function: FunctionId,
        builtin: Builtin,
        call: ExprId,
        span: Span,
    ) {
        let Expr { kind: ExprKind::Builtin { args, .. }, ty } = self.exprs[call] else { return };
        if let Some(&pointer) =
            self.exprs[args].iter().find(|&&arg| self.exprs.ty(arg).is_pointer())
        {
            let stores = builtin.is(BuiltinTraits::EFFECT);
            self.record_access(pointer, if stores { Access::Write } else { Access::Read }, span);
        }
        let is_by_element = builtin.is(BuiltinTraits::NAMELESS)
            && !self.module.types.has(ty, Traits::HAS_CHROMIUM_MATRIX);
        if is_by_element {
            return;
        }
        let (mildest, severity) =
            (&mut self.module.functions[function].filters, self.filters.subgroup_matrix);
        mildest.subgroup_matrix = mildest.subgroup_matrix.min(severity);
        if let Some(severity) = severity {
            self.facts.record_collective(function, builtin, call, severity);
        }
    }
}
