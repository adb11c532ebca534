//! Where GLSL departs from C.

use rustc_hash::{FxHashMap, FxHashSet};
use smalt_transforms::sem::{
    BinaryOp, Builtin, ConstId, EntryPoint, ExprId, Exprs, Function, FunctionId, GlobalId, Literal,
    Module, Stage, Stmt, StmtId, Symbol, TypeId, UnaryOp, index_of,
};

use super::blocks::{Layout, Packing};
use super::read_only::may_mark_buffers_read_only;
use super::slots::Resources;
use super::{Feature, Options, Version, builtins, expr, types, words};
use crate::c_like::{self, Dialect, Form};
use crate::names::Word;

pub(super) type Printer<'m> = c_like::Printer<'m, GlslDialect<'m>>;

/// The state that only GLSL needs.
pub(super) struct GlslDialect<'m> {
    pub options: &'m Options,
    pub version: Version,
    pub entry_point: FunctionId,
    pub stage: Stage,
    /// The array of immediate data and of the host's values.
    pub constants: Option<GlobalId>,
    pub resources: Resources,
    pub marks_buffers_read_only: bool,
    /// The extensions that the code needs.
    pub extensions: Vec<&'static str>,
    /// The arrays that are the one member of a struct, since the version has no arrays of arrays.
    pub wrapped_arrays: FxHashSet<TypeId>,
    /// How each struct and array is declared in a block.
    pub layouts: FxHashMap<(TypeId, Packing), Layout>,
    pub zero_constants: FxHashMap<TypeId, Symbol>,
    /// The initializer of the last loop, which must stay one statement.
    loop_initializer: Option<StmtId>,
    /// The function that compares with a layer of a depth array, for each texel offset.
    pub offset_comparisons: FxHashMap<ConstId, Symbol>,
}

impl<'m> GlslDialect<'m> {
    pub fn new(module: &Module, options: &'m Options, entry_point: FunctionId) -> Self {
        GlslDialect {
            options,
            version: options.version,
            entry_point,
            stage: module.functions[entry_point].stage().expect("an entry point has a stage"),
            constants: None,
            resources: Resources::default(),
            marks_buffers_read_only: may_mark_buffers_read_only(module),
            extensions: Vec::new(),
            wrapped_arrays: match options.version.has(Feature::ArraysOfArrays) {
                true => FxHashSet::default(),
                false => types::inner_arrays(&module.types),
            },
            layouts: FxHashMap::default(),
            zero_constants: FxHashMap::default(),
            loop_initializer: None,
            offset_comparisons: FxHashMap::default(),
        }
    }

    pub fn require_extension(&mut self, name: &'static str) {
        if !self.extensions.contains(&name) {
            self.extensions.push(name);
        }
    }
}

impl<'m> Dialect<'m> for GlslDialect<'m> {
    const CONSTANT: &'static str = "const ";
    const LINE_NAMES_FILE: bool = false;

    fn classifier(&self) -> fn(&str) -> Word {
        words::classify
    }

    fn ty(printer: &mut Printer<'m>, ty: TypeId) {
        printer.element_type(ty);
        printer.dimensions(ty);
    }

    fn declarator(printer: &mut Printer<'m>, ty: TypeId, name: Symbol) {
        printer.element_type(ty);
        printer.out.push(" ");
        printer.name(name);
        printer.dimensions(ty);
    }

    fn global_declaration(printer: &mut Printer<'m>, id: GlobalId) {
        printer.declare_global(id);
    }

    fn global_hint(printer: &mut Printer<'m>, id: GlobalId) -> Symbol {
        printer.variable_hint(id)
    }

    fn function_start(printer: &mut Printer<'m>, id: FunctionId) {
        printer.ty(printer.module.functions[id].result);
        printer.signature_with_inout(id);
    }

    /// The entry point is an ordinary function, which `main` calls.
    fn entry_point_start(printer: &mut Printer<'m>, id: FunctionId, _: EntryPoint) {
        Self::function_start(printer, id);
    }

    fn literal(printer: &mut Printer<'m>, literal: Literal) {
        printer.suffixed_literal(literal);
    }

    fn zero(printer: &mut Printer<'m>, ty: TypeId) {
        printer.constant_zero(ty);
    }

    fn open_composite(printer: &mut Printer<'m>, ty: TypeId) -> &'static str {
        printer.open_constructor(ty)
    }

    #[inline(always)]
    fn form(printer: &Printer<'m>, exprs: &Exprs, id: ExprId) -> Form {
        printer.form(exprs, id)
    }

    fn variable(printer: &mut Printer<'m>, id: GlobalId) {
        printer.global(id);
        if printer.is_lone_member(id) {
            printer.out.push(".value");
        }
    }

    fn element(printer: &mut Printer<'m>, exprs: &Exprs, base: ExprId, index: ExprId) {
        printer.element(exprs, base, index);
    }

    fn unary(printer: &mut Printer<'m>, exprs: &Exprs, op: UnaryOp, operand: ExprId) {
        if op == UnaryOp::Not && exprs.ty(operand).is_vector() {
            printer.out.push("not");
            return printer.builtin_arguments(exprs, &[operand]);
        }
        printer.prefix(exprs, op, operand);
    }

    fn binary(
        printer: &mut Printer<'m>,
        exprs: &Exprs,
        _: ExprId,
        op: BinaryOp,
        operands: [ExprId; 2],
    ) {
        printer.binary(exprs, op, operands);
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
            Stmt::Let { local, value } if let Some(args) = builtins::exchange(exprs, value) => {
                printer.compare_exchange(function, local, args);
            }
            Stmt::Var { local, initializer }
                if printer.is_large_zero(function.locals[local].ty, exprs, initializer)
                    && printer.dialect.loop_initializer != Some(id) =>
            {
                printer.declare_local(function, local);
                printer.out.push(";");
                printer
                    .zero_in_place(printer.local_names[index_of(local)], function.locals[local].ty);
            }
            // SequenceExpressions has left only targets that are harmless to repeat.
            Stmt::Update { current, op, value } if expr::is_boolean(exprs.ty(current)) => {
                printer.expr(exprs, current);
                printer.out.push(" = ");
                printer.binary(exprs, op, [current, value]);
            }
            _ => printer.simple_statement_in_c(function, id),
        }
    }

    fn loop_attributes(printer: &mut Printer<'m>, function: &Function, id: StmtId) {
        if let Stmt::Loop(parts) = function.stmts[id] {
            printer.dialect.loop_initializer = function.stmts.first(parts.initializer);
        }
    }
}
