//! Where HLSL departs from C.

use rustc_hash::FxHashMap;
use smalt_transforms::BindingMove;
use smalt_transforms::kit::{UniformValues, inputs, outputs};
use smalt_transforms::sem::{
    AddressSpace, BinaryOp, Builtin, BuiltinTraits, BuiltinValue, ConstId, DepthMode, EntryPoint,
    ExprId, ExprKind, Exprs, Function, FunctionId, GlobalId, Literal, Member, Module, Span, Stage,
    Stmt, StmtId, Symbol, Traits, Type, TypeId, UnaryOp, Uses,
};

use super::memory::atomic_call;
use super::registers::HeapPart;
use super::signature::depth_mode;
use super::{Options, Version, words};
use crate::c_like::{self, Dialect, Form};
use crate::names::Word;
use crate::native::promised_depth_mode;

pub(super) type Printer<'m> = c_like::Printer<'m, HlslDialect<'m>>;

/// The state that only HLSL needs.
pub(super) struct HlslDialect<'m> {
    pub options: &'m Options,
    pub is_for_fxc: bool,
    /// Whether it is for FXC, and some function takes derivatives.
    keeps_loops_rolled: bool,
    /// Each variable's register, where registers have no spaces. Otherwise it is empty.
    pub flat_registers: Vec<u32>,
    pub heap_parts: FxHashMap<HeapPart, Symbol>,
    /// The structs that entry points return.
    output_structs: FxHashMap<TypeId, Stage>,
    /// For a storage buffer, the variable that holds its dynamic offset.
    pub buffer_offsets: &'m [(GlobalId, GlobalId)],
    /// Whether `frag_depth` keeps its promise. That makes `position` the centroid, which is the
    /// pixel's centre only with one sample.
    pub keeps_depth_modes: bool,
    /// What `@early_depth_test` promises of every `frag_depth`.
    pub promised_depth_mode: Option<DepthMode>,
    /// The option `bindings`.
    pub moves: &'m [BindingMove],
    /// Those of the function that is being printed, if the module may have binding arrays.
    pub uniform_values: Option<UniformValues>,
    pub has_wide_shared_atomics: bool,
    pub uses_16_bits: bool,
    pub uses_waves: bool,
    /// Whether it loads from an unordered view whose format is not one of the three of 32 bits.
    pub loads_other_formats: bool,
    /// The `n` of the least shader model 6.n that has the intrinsics and attributes in use.
    pub least_minor_model: u8,
    /// The declarations of structs in constant buffers, by whether more data follows.
    pub padded_structs: FxHashMap<(TypeId, bool), Symbol>,
}

impl<'m> HlslDialect<'m> {
    pub fn new(
        module: &Module,
        all_options: &'m crate::Options,
        buffer_offsets: &'m [(GlobalId, GlobalId)],
    ) -> Self {
        let options = &all_options.hlsl;
        let promised_depth_mode =
            module.may_be_native.then(|| promised_depth_mode(module)).flatten();
        let output_structs = (module.entry_points())
            .filter_map(|(_, function)| Some((function.result, function.stage()?)))
            .filter(|&(result, _)| module.types.as_struct(result).is_some())
            .collect();
        let would_move_position = |function: &Function| {
            outputs(module, function).any(|(.., io)| depth_mode(io, promised_depth_mode).is_some())
                && inputs(module, function)
                    .any(|(.., io)| io.builtin == Some(BuiltinValue::Position))
        };
        let keeps_depth_modes = !options.multisampled
            || !module.entry_points().any(|(_, function)| would_move_position(function));
        HlslDialect {
            options,
            is_for_fxc: options.is_for_fxc(),
            keeps_loops_rolled: options.is_for_fxc()
                && module
                    .functions
                    .values()
                    .any(|function| function.may_call_any(BuiltinTraits::DERIVATIVE)),
            flat_registers: Vec::new(),
            heap_parts: FxHashMap::default(),
            keeps_depth_modes,
            output_structs,
            buffer_offsets,
            promised_depth_mode,
            moves: &all_options.bindings,
            uniform_values: None,
            has_wide_shared_atomics: false,
            uses_16_bits: false,
            uses_waves: false,
            loads_other_formats: false,
            least_minor_model: 0,
            padded_structs: FxHashMap::default(),
        }
    }

    /// Whether the language is older than HLSL 2021, which brought `select` and C's scopes.
    pub fn is_legacy(&self) -> bool {
        self.is_for_fxc || self.options.version == Version::V2018
    }
}

impl<'m> Dialect<'m> for HlslDialect<'m> {
    const CONSTANT: &'static str = "static const ";

    fn classifier(&self) -> fn(&str) -> Word {
        if self.is_for_fxc { words::classify_for_fxc } else { words::classify }
    }

    fn counter_outlives_loop(&self) -> bool {
        self.is_legacy()
    }

    fn variable(printer: &mut Printer<'m>, id: GlobalId) {
        printer.variable(id);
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

    fn member_declaration(printer: &mut Printer<'m>, owner: TypeId, member: &Member, name: Symbol) {
        match printer.dialect.output_structs.get(&owner) {
            Some(&stage) => printer.output_member(member, name, stage),
            None => printer.declarator(member.ty, name),
        }
    }

    fn global_declaration(printer: &mut Printer<'m>, id: GlobalId) {
        printer.declare_global(id);
    }

    fn function_start(printer: &mut Printer<'m>, id: FunctionId) {
        printer.enter_function(id);
        printer.result_type(printer.module.functions[id].result);
        printer.signature_with_inout(id);
    }

    fn entry_point_start(printer: &mut Printer<'m>, id: FunctionId, entry_point: EntryPoint) {
        printer.enter_function(id);
        printer.entry_point_signature(id, entry_point);
    }

    fn literal(printer: &mut Printer<'m>, literal: Literal) {
        printer.suffixed_literal(literal);
    }

    fn zero(printer: &mut Printer<'m>, ty: TypeId) {
        printer.cast(ty);
        printer.out.push("0");
    }

    /// In a `static` initializer, DXC 1.8 crashes on `(T)0` if `T` holds just one scalar, vector or
    /// matrix.
    fn zero_part(printer: &mut Printer<'m>, ty: TypeId) {
        let (types, mut inner) = (&printer.module.types, ty);
        while inner.scalar().is_none() && types.part_count(inner) == Some(1) {
            inner = types.part(inner, 0).expect("the type has one part");
        }
        if inner.scalar().is_none() {
            return printer.zero(ty);
        }
        printer.out.push("{");
        printer.zero(inner);
        printer.out.push("}");
    }

    fn splat(printer: &mut Printer<'m>, ty: TypeId, part: ConstId) {
        printer.cast(ty);
        printer.constant_value(part);
    }

    fn open_composite(printer: &mut Printer<'m>, ty: TypeId) -> &'static str {
        if ty.scalar().is_none() {
            printer.out.push("{");
            return "}";
        }
        printer.ty(ty);
        printer.out.push("(");
        ")"
    }

    #[inline(always)]
    fn form(printer: &Printer<'m>, exprs: &Exprs, id: ExprId) -> Form {
        printer.form(exprs, id)
    }

    fn primary(printer: &mut Printer<'m>, exprs: &Exprs, id: ExprId) {
        printer.typed_primary(exprs, id);
    }

    fn builtin_argument(printer: &mut Printer<'m>, exprs: &Exprs, id: ExprId) {
        printer.typed(exprs, id);
    }

    fn load(printer: &mut Printer<'m>, exprs: &Exprs, reference: ExprId) {
        match exprs.ty(reference).space() {
            Some(AddressSpace::Storage) => printer.storage_load(exprs, reference),
            _ => printer.expr(exprs, reference),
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
        printer.binary(exprs, id, op, operands);
    }

    fn construct(printer: &mut Printer<'m>, exprs: &Exprs, ty: TypeId, parts: &[ExprId]) {
        match *parts {
            [only] if ty.is_vector() && exprs.ty(only).is_scalar() => {
                printer.cast(ty);
                printer.primary(exprs, only);
            }
            // DXC 1.8 may crash on `{only}`, if the struct holds a matrix.
            [only] if is_array_of_stored_struct(printer.module, exprs, ty, only) => {
                printer.cast(ty);
                printer.primary(exprs, only);
            }
            _ => printer.composite(exprs, ty, parts),
        }
    }

    fn convert(printer: &mut Printer<'m>, exprs: &Exprs, ty: TypeId, operand: ExprId) {
        printer.convert(exprs, ty, operand);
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
            Stmt::Let { local, value } if let Some(call) = atomic_call(exprs, value) => {
                printer.atomic(function, call, Some(local));
            }
            Stmt::Evaluate(value) if let Some(call) = atomic_call(exprs, value) => {
                printer.atomic(function, call, None);
            }
            Stmt::Assign { target, value }
                if exprs.ty(target).space() == Some(AddressSpace::Storage) =>
            {
                printer.storage_store(exprs, target, value);
            }
            Stmt::Update { current, op, value } => printer.update(exprs, current, op, value),
            // A ray query has no zero value.
            Stmt::Var { local, initializer: None }
                if !printer.module.types.has(function.locals[local].ty, Traits::CONSTRUCTIBLE) =>
            {
                printer.declare_local(function, local);
            }
            _ => printer.simple_statement_in_c(function, id),
        }
    }

    fn loop_attributes(printer: &mut Printer<'m>, function: &Function, id: StmtId) {
        let Stmt::Loop(parts) = function.stmts[id] else { return };
        // DXC would unroll the loops that zero workgroup memory, which have no place in the source.
        let is_ours = parts.condition.is_some() && function.stmts.span(id) == Span::NONE;
        // FXC would unroll a loop that takes derivatives, and fail if it does not end.
        let may_take_derivatives = printer.dialect.keeps_loops_rolled
            && (function.may_call_any(BuiltinTraits::DERIVATIVE)
                || function.uses().contains(Uses::CALL));
        let runs_once = parts.break_if.is_some_and(|done| function.exprs.constant(done).is_some());
        if is_ours || (may_take_derivatives && !runs_once) {
            printer.out.push("[loop] ");
        }
    }

    /// DXC crashes on a bare `discard` that it finds unreachable.
    fn discard(printer: &mut Printer<'m>, may_be_unreachable: bool) {
        printer.out.push(if may_be_unreachable { "if (true) discard" } else { "discard" });
    }
}

/// Whether `ty` is an array, and its `only` element is a struct that is not written in braces.
fn is_array_of_stored_struct(module: &Module, exprs: &Exprs, ty: TypeId, only: ExprId) -> bool {
    matches!(module.types.get(ty), Type::Array { .. })
        && matches!(module.types.get(exprs.ty(only)), Type::Struct(_))
        && !matches!(exprs[only].kind, ExprKind::Construct(_) | ExprKind::Const { .. })
}
