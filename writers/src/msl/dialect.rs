//! Where MSL departs from C.

use rustc_hash::FxHashMap;
use smalt_transforms::Result;
use smalt_transforms::sem::{
    Access, AddressSpace, BinaryOp, Builtin, DepthMode, EntryPoint, ExprId, Exprs, Function,
    FunctionId, GlobalId, Literal, LocalId, Member, Module, Stage, Stmt, StmtId, Symbol, Traits,
    TypeId, UnaryOp, index_of,
};

use super::slots::Slots;
use super::variables::Variables;
use super::{layout, signature, words};
use crate::c_like::{self, Dialect, Form};
use crate::names::Word;
use crate::native::promised_depth_mode;
use crate::options::msl::Options;

pub(super) type Printer<'m> = c_like::Printer<'m, MslDialect<'m>>;

/// The state that only MSL needs.
pub(super) struct MslDialect<'m> {
    pub options: &'m Options,
    pub slots: Slots<'m>,
    pub variables: Variables,
    /// Whether each struct has WGSL's memory layout, by [`TypeId::index`].
    pub is_laid_out: Vec<bool>,
    /// The module's structs that entry points return as they are.
    pub output_structs: FxHashMap<TypeId, Stage>,
    /// The struct that the entry point being printed returns in place of its own result.
    pub wrapped_outputs: Option<Symbol>,
    /// Whether the shader calls `workgroupUniformLoad`.
    pub has_uniform_loads: bool,
    /// The struct that holds each kind of resource in a binding array. The flag is `@coherent`.
    pub wrappers: FxHashMap<(TypeId, AddressSpace, Access, bool), Symbol>,
    /// What `@early_depth_test` promises of every `frag_depth`.
    pub promised_depth_mode: Option<DepthMode>,
}

impl<'m> MslDialect<'m> {
    pub fn new(
        module: &Module,
        options: &'m Options,
        slots: Slots<'m>,
        has_uniform_loads: bool,
    ) -> Result<Self> {
        let is_laid_out = layout::laid_out_types(module);
        Ok(MslDialect {
            options,
            slots,
            variables: Variables::new(module)?,
            output_structs: signature::output_structs(module, options, &is_laid_out),
            is_laid_out,
            wrapped_outputs: None,
            has_uniform_loads,
            wrappers: FxHashMap::default(),
            promised_depth_mode: module
                .may_be_native
                .then(|| promised_depth_mode(module))
                .flatten(),
        })
    }
}

impl<'m> Dialect<'m> for MslDialect<'m> {
    const CONSTANT: &'static str = "constant ";

    fn classifier(&self) -> fn(&str) -> Word {
        words::classify
    }

    fn ty(printer: &mut Printer<'m>, ty: TypeId) {
        printer.type_name(ty);
    }

    fn member_declaration(printer: &mut Printer<'m>, owner: TypeId, member: &Member, name: Symbol) {
        if printer.dialect.is_laid_out[owner.index()] {
            return printer.laid_out_member(owner, member, name);
        }
        printer.declarator(member.ty, name);
        if let Some(&stage) = printer.dialect.output_structs.get(&owner) {
            printer.output_attributes(member.io, stage);
        }
    }

    fn global_declaration(printer: &mut Printer<'m>, id: GlobalId) {
        printer.declare_literal_sampler(id);
    }

    fn function_start(printer: &mut Printer<'m>, id: FunctionId) {
        printer.dialect.wrapped_outputs = None;
        printer.function_signature(id);
    }

    fn entry_point_start(printer: &mut Printer<'m>, id: FunctionId, entry_point: EntryPoint) {
        printer.entry_point_signature(id, entry_point);
    }

    fn literal(printer: &mut Printer<'m>, literal: Literal) {
        printer.suffixed_literal(literal);
    }

    fn zero(printer: &mut Printer<'m>, ty: TypeId) {
        if printer.module.types.has(ty, Traits::HAS_SUBGROUP_MATRIX) {
            return printer.zero_with_matrices(ty);
        }
        printer.ty(ty);
        let Some(scalar) = ty.scalar() else { return printer.out.push("{}") };
        printer.out.push("(");
        printer.literal(Literal::small(scalar, 0));
        printer.out.push(")");
    }

    fn open_composite(printer: &mut Printer<'m>, ty: TypeId) -> &'static str {
        let (start, end) = if ty.scalar().is_some() { ("(", ")") } else { ("{", "}") };
        printer.ty(ty);
        printer.out.push(start);
        end
    }

    #[inline]
    fn start_part(printer: &mut Printer<'m>, ty: TypeId, position: usize) {
        printer.out.separate(position);
        if ty.scalar().is_none() {
            printer.skip_padding(ty, position);
        }
    }

    #[inline(always)]
    fn form(printer: &Printer<'m>, exprs: &Exprs, id: ExprId) -> Form {
        printer.form(exprs, id)
    }

    fn load(printer: &mut Printer<'m>, exprs: &Exprs, reference: ExprId) {
        printer.load(exprs, reference);
    }

    fn member(printer: &mut Printer<'m>, exprs: &Exprs, base: ExprId, index: u32) {
        printer.member(exprs, base, index);
    }

    fn unary(printer: &mut Printer<'m>, exprs: &Exprs, op: UnaryOp, operand: ExprId) {
        printer.unary(exprs, op, operand);
    }

    fn binary(
        printer: &mut Printer<'m>,
        exprs: &Exprs,
        id: ExprId,
        op: BinaryOp,
        operands: [ExprId; 2],
    ) {
        printer.binary(exprs, exprs.ty(id), op, operands);
    }

    fn construct(printer: &mut Printer<'m>, exprs: &Exprs, ty: TypeId, parts: &[ExprId]) {
        if ty.is_matrix() && exprs.ty(parts[0]).is_scalar() {
            printer.matrix_of_scalars(exprs, ty, parts);
        } else {
            printer.composite(exprs, ty, parts);
        }
    }

    fn element(printer: &mut Printer<'m>, exprs: &Exprs, base: ExprId, index: ExprId) {
        let module = printer.module;
        if module.may_be_native && module.types.is_binding_array(exprs.ty(base).store()) {
            printer.binding_array_element(exprs, base, index);
        } else {
            printer.subscript(exprs, base, index);
        }
    }

    fn call(printer: &mut Printer<'m>, exprs: &Exprs, callee: FunctionId, args: &[ExprId]) {
        printer.name(printer.function_names[index_of(callee)]);
        printer.out.push("(");
        printer.list(exprs, args);
        printer.pass_globals(callee, args.len());
        printer.out.push(")");
    }

    fn builtin(
        printer: &mut Printer<'m>,
        exprs: &Exprs,
        builtin: Builtin,
        args: &[ExprId],
        result: TypeId,
    ) {
        printer.builtin(exprs, builtin, args, result);
    }

    #[inline(never)]
    fn simple_statement(printer: &mut Printer<'m>, function: &Function, id: StmtId) {
        let exprs = &function.exprs;
        match function.stmts[id] {
            Stmt::Assign { target, value } => {
                printer.store_target(exprs, target);
                printer.out.push(" = ");
                printer.expr(exprs, value);
            }
            Stmt::Update { current, op, value } => printer.update(exprs, current, op, value),
            // A ray query has no zero value.
            Stmt::Var { local, initializer: None }
                if !printer.module.types.has(function.locals[local].ty, Traits::CONSTRUCTIBLE) =>
            {
                printer.declare_local(function, local);
            }
            Stmt::Return(Some(value)) if let Some(outputs) = printer.dialect.wrapped_outputs => {
                printer.return_wrapped(function, outputs, value);
            }
            _ => printer.simple_statement_in_c(function, id),
        }
    }

    /// A pointer is a reference.
    fn local_declarator(
        printer: &mut Printer<'m>,
        function: &Function,
        local: LocalId,
        name: Symbol,
    ) {
        printer.declarator(function.locals[local].ty, name);
    }

    fn last_return(printer: &mut Printer<'m>, function: &Function) {
        printer.out.push("return ");
        match printer.dialect.wrapped_outputs {
            Some(_) => printer.out.push("{}"),
            None => printer.zero(function.result),
        }
    }

    fn discard(printer: &mut Printer<'m>, _may_be_unreachable: bool) {
        printer.out.push("discard_fragment()");
    }
}
