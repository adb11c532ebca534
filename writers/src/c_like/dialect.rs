//! What a language must say for itself.

use smalt_transforms::sem::{
    BinaryOp, Builtin, ConstId, EntryPoint, ExprId, Exprs, Function, FunctionId, GlobalId, Literal,
    LocalId, Member, StmtId, Symbol, TypeId, UnaryOp, index_of,
};

use super::{Form, Printer};
use crate::names::Word;

/// A language of the C family. The implementing type holds the state that only it needs.
///
/// Each function writes at the end of [`Printer::out`]. A default does as C does.
pub(crate) trait Dialect<'m>: Sized {
    /// What comes before the type in the declaration of a constant, such as `static const `.
    const CONSTANT: &'static str;

    /// Whether `#line` may name a file.
    const LINE_NAMES_FILE: bool = true;

    /// The function that says what the language makes of a word.
    fn classifier(&self) -> fn(&str) -> Word;

    /// Whether the counter of a `for` stays in scope after the loop.
    fn counter_outlives_loop(&self) -> bool {
        false
    }

    // Types and declarations

    /// Writes a type as a constructor or a cast spells it.
    fn ty(printer: &mut Printer<'m, Self>, ty: TypeId);

    /// Writes a type and a name.
    fn declarator(printer: &mut Printer<'m, Self>, ty: TypeId, name: Symbol) {
        printer.ty(ty);
        printer.out.push(" ");
        printer.name(name);
    }

    /// Declares a member of the struct `_owner`, without its semicolon.
    fn member_declaration(
        printer: &mut Printer<'m, Self>,
        _owner: TypeId,
        member: &Member,
        name: Symbol,
    ) {
        printer.declarator(member.ty, name);
    }

    /// The name that a module-scope variable should have, if that is free.
    fn global_hint(printer: &mut Printer<'m, Self>, id: GlobalId) -> Symbol {
        printer.module.globals[id].name
    }

    /// Declares a module-scope variable that the functions have named, and ends the line.
    fn global_declaration(printer: &mut Printer<'m, Self>, id: GlobalId);

    /// Writes a function's signature and opens its body.
    fn function_start(printer: &mut Printer<'m, Self>, id: FunctionId);

    /// Writes an entry point's signature and opens its body.
    fn entry_point_start(printer: &mut Printer<'m, Self>, id: FunctionId, entry_point: EntryPoint);

    // Constants

    /// Writes a scalar constant.
    fn literal(printer: &mut Printer<'m, Self>, literal: Literal);

    /// Writes the zero value of a composite type.
    fn zero(printer: &mut Printer<'m, Self>, ty: TypeId);

    /// Writes a zero struct or array that is a part of another constant.
    fn zero_part(printer: &mut Printer<'m, Self>, ty: TypeId) {
        Self::zero(printer, ty);
    }

    /// Writes a vector constant whose components are all `part`.
    fn splat(printer: &mut Printer<'m, Self>, ty: TypeId, part: ConstId) {
        printer.ty(ty);
        printer.out.push("(");
        printer.constant_value(part);
        printer.out.push(")");
    }

    /// Starts a value that is built from its parts, and returns what ends it.
    fn open_composite(printer: &mut Printer<'m, Self>, ty: TypeId) -> &'static str {
        printer.ty(ty);
        printer.out.push("(");
        ")"
    }

    /// Writes what stands before the part at `position` of a value of type `_ty`.
    #[inline]
    fn start_part(printer: &mut Printer<'m, Self>, _ty: TypeId, position: usize) {
        printer.out.separate(position);
    }

    // Expressions

    /// The outermost syntax of what is written for an expression, which decides its parentheses.
    fn form(printer: &Printer<'m, Self>, exprs: &Exprs, id: ExprId) -> Form {
        printer.form_in_c(exprs, id)
    }

    /// Writes an expression so that anything may come before or after it.
    fn primary(printer: &mut Printer<'m, Self>, exprs: &Exprs, id: ExprId) {
        printer.operand(exprs, id, Self::form(printer, exprs, id) != Form::Primary);
    }

    /// Writes an argument of a builtin function.
    fn builtin_argument(printer: &mut Printer<'m, Self>, exprs: &Exprs, id: ExprId) {
        printer.expr(exprs, id);
    }

    /// Writes a reference to a module-scope variable.
    fn variable(printer: &mut Printer<'m, Self>, id: GlobalId) {
        printer.global(id);
    }

    /// Writes the value behind a reference.
    fn load(printer: &mut Printer<'m, Self>, exprs: &Exprs, reference: ExprId) {
        printer.expr(exprs, reference);
    }

    /// Writes a struct's member or a vector's component.
    fn member(printer: &mut Printer<'m, Self>, exprs: &Exprs, base: ExprId, index: u32) {
        printer.dotted(exprs, base, index);
    }

    /// Writes an element, a column or a component.
    fn element(printer: &mut Printer<'m, Self>, exprs: &Exprs, base: ExprId, index: ExprId) {
        printer.subscript(exprs, base, index);
    }

    /// Writes a unary operation.
    fn unary(printer: &mut Printer<'m, Self>, exprs: &Exprs, op: UnaryOp, operand: ExprId) {
        printer.prefix(exprs, op, operand);
    }

    /// Writes the binary operation `_id`.
    fn binary(
        printer: &mut Printer<'m, Self>,
        exprs: &Exprs,
        _id: ExprId,
        op: BinaryOp,
        operands: [ExprId; 2],
    ) {
        printer.infix(exprs, op, operands);
    }

    /// Writes a composite from its parts.
    fn construct(printer: &mut Printer<'m, Self>, exprs: &Exprs, ty: TypeId, parts: &[ExprId]) {
        printer.composite(exprs, ty, parts);
    }

    /// Writes a conversion to `ty`.
    fn convert(printer: &mut Printer<'m, Self>, exprs: &Exprs, ty: TypeId, operand: ExprId) {
        printer.composite(exprs, ty, &[operand]);
    }

    /// Writes a call of a function of the module.
    fn call(printer: &mut Printer<'m, Self>, exprs: &Exprs, callee: FunctionId, args: &[ExprId]) {
        printer.name(printer.function_names[index_of(callee)]);
        printer.out.push("(");
        printer.list(exprs, args);
        printer.out.push(")");
    }

    /// Writes a call of a builtin function.
    fn builtin(
        printer: &mut Printer<'m, Self>,
        exprs: &Exprs,
        builtin: Builtin,
        args: &[ExprId],
        result: TypeId,
    );

    // Statements

    /// Writes a statement that has no block, without its last semicolon.
    fn simple_statement(printer: &mut Printer<'m, Self>, function: &Function, id: StmtId) {
        printer.simple_statement_in_c(function, id);
    }

    /// Writes the type and the name of a local that has just been given one.
    fn local_declarator(
        printer: &mut Printer<'m, Self>,
        function: &Function,
        local: LocalId,
        name: Symbol,
    ) {
        printer.declarator(function.locals[local].ty.store(), name);
    }

    /// Writes a `return` that nothing reaches, without its semicolon.
    fn last_return(printer: &mut Printer<'m, Self>, function: &Function) {
        printer.out.push("return ");
        printer.zero(function.result);
    }

    /// Writes `discard`, without its semicolon. It `_may_be_unreachable` after a jump or a loop.
    fn discard(printer: &mut Printer<'m, Self>, _may_be_unreachable: bool) {
        printer.out.push("discard");
    }

    /// Writes what stands before the keyword of a loop.
    fn loop_attributes(_printer: &mut Printer<'m, Self>, _function: &Function, _id: StmtId) {}
}
