//! Storage buffers, which are addressed by byte, and atomics.

use std::borrow::Cow;

use smalt_transforms::kit::{ByteOffset, Root};
use smalt_transforms::sem::{
    AddressSpace, BinaryOp, Builtin, BuiltinTraits, ExprId, ExprKind, Exprs, Function, GlobalId,
    LocalId, Scalar, Symbol, Type, TypeId, Types, UnaryOp, index_of,
};

use super::dialect::Printer;

/// A call of an atomic function, and its arguments.
pub(super) type AtomicCall<'e> = (Builtin, &'e [ExprId]);

pub(super) fn atomic_call(exprs: &Exprs, id: ExprId) -> Option<AtomicCall<'_>> {
    match exprs[id].kind {
        ExprKind::Builtin { builtin, args } if builtin.is(BuiltinTraits::ATOMIC) => {
            Some((builtin, &exprs[args]))
        }
        _ => None,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Load,
    Store,
}

impl Printer<'_> {
    #[inline(never)]
    pub(super) fn storage_load(&mut self, exprs: &Exprs, from: ExprId) {
        match exprs.ty(from).store() {
            ty if ty.is_matrix() => self.matrix_access(exprs, from, Access::Load),
            ty if self.dialect.is_for_fxc => {
                let from_words = reinterpretation(ty);
                self.out.push(from_words);
                self.buffer_method(exprs, from, WORD_LOADS[words_in(ty) - 1], None);
                self.out.push(if from_words.is_empty() { "" } else { ")" });
            }
            ty => self.buffer_method(exprs, from, "Load", Some(ty)),
        }
        self.out.push(")");
    }

    pub(super) fn storage_store(&mut self, exprs: &Exprs, target: ExprId, value: ExprId) {
        match exprs.ty(value) {
            ty if ty.is_matrix() => self.matrix_access(exprs, target, Access::Store),
            ty if self.dialect.is_for_fxc => {
                self.buffer_method(exprs, target, WORD_STORES[words_in(ty) - 1], None);
                if !reinterpretation(ty).is_empty() {
                    self.out.push(", asuint");
                    self.builtin_arguments(exprs, &[value]);
                    return self.out.push(")");
                }
            }
            ty => self.buffer_method(exprs, target, "Store", Some(ty)),
        }
        self.out.push(", ");
        self.typed(exprs, value);
        self.out.push(")");
    }

    /// Writes `helper(buffer, address`. The helper goes column by column, since HLSL would not
    /// leave the padding after each.
    fn matrix_access(&mut self, exprs: &Exprs, place: ExprId, access: Access) {
        let buffer = buffer_of(exprs, place);
        let is_writable = self.module.globals[buffer].access.can_write();
        let matrix = exprs.ty(place).store();
        let key = match access {
            Access::Load if is_writable => ("rw_load_matrix", matrix, matrix),
            Access::Load => ("load_matrix", matrix, matrix),
            Access::Store => ("store_matrix", matrix, TypeId::VOID),
        };
        let helper = self.helper(key, |printer| {
            printer.out.push(buffer_type(is_writable));
            printer.out.push(" buffer, uint address");
            if access == Access::Store {
                printer.out.push(", ");
                printer.ty(matrix);
                printer.out.push(" value");
            }
            column_accesses(&printer.module.types, matrix, access, printer.dialect.is_for_fxc)
        });
        self.name(helper);
        self.out.push("(");
        self.resource(exprs, buffer, place);
        self.out.push(", ");
        self.address(exprs, buffer, place);
    }

    pub(super) fn array_length(&mut self, exprs: &Exprs, pointer: ExprId) {
        let buffer = buffer_of(exprs, pointer);
        let global = self.module.globals[buffer];
        let (start, element) = self.module.types.runtime_array(global.ty).expect("it has one");
        let is_writable = global.access.can_write();
        let key = if is_writable { "rw_buffer_size" } else { "buffer_size" };
        let helper = self.helper((key, TypeId::VOID, TypeId::U32), |printer| {
            printer.out.push(buffer_type(is_writable));
            printer.out.push(" buffer");
            vec!["uint size;".into(), "buffer.GetDimensions(size);".into(), "return size;".into()]
        });
        let offset = self.dynamic_offset(buffer);
        let subtracts = start > 0 || offset.is_some();
        self.out.push(if subtracts { "((" } else { "(" });
        self.name(helper);
        self.out.push("(");
        self.resource(exprs, buffer, pointer);
        self.out.push(")");
        if let Some(offset) = offset {
            self.out.push(" - ");
            self.global(offset);
        }
        if start > 0 {
            write!(self.out, " - {start}u");
        }
        let stride = self.module.types.stride_of(element);
        self.out.push(if subtracts { ") / " } else { " / " });
        self.literal(stride.into());
        self.out.push(")");
    }

    /// Writes an atomic operation, which gives its result through an `out` parameter, and so takes
    /// several statements. The last lacks its semicolon.
    pub(super) fn atomic(
        &mut self,
        function: &Function,
        call: AtomicCall,
        result: Option<LocalId>,
    ) {
        let (builtin, args) = call;
        let exprs = &function.exprs;
        let ty = exprs.ty(args[0]).store();
        let Type::Atomic(scalar) = self.module.types.get(ty) else { unreachable!("it is atomic") };
        if scalar == Scalar::F32 {
            return self.float_atomic(function, call, result);
        }
        let method = match builtin {
            Builtin::AtomicAdd | Builtin::AtomicSub => "InterlockedAdd",
            Builtin::AtomicMax => "InterlockedMax",
            Builtin::AtomicMin => "InterlockedMin",
            Builtin::AtomicAnd => "InterlockedAnd",
            Builtin::AtomicOr | Builtin::AtomicLoad => "InterlockedOr",
            Builtin::AtomicXor => "InterlockedXor",
            Builtin::AtomicExchange | Builtin::AtomicStore => "InterlockedExchange",
            _ => return self.compare_exchange(function, args, result),
        };
        let old = match result {
            Some(local) => Some(self.result_variable(function, local)),
            None => (method == "InterlockedExchange").then(|| self.scratch(ty, "old_value", None)),
        };
        self.atomic_start(exprs, method, args[0]);
        match args.get(1) {
            Some(&value) if builtin == Builtin::AtomicSub => {
                self.unary(exprs, UnaryOp::Negate, value);
            }
            Some(&value) => self.typed(exprs, value),
            None if scalar.is_native() => self.zero(TypeId::of(scalar)),
            None => self.out.push("0u"),
        }
        if let Some(old) = old {
            write!(self.out, ", {}", &self.namer[old]);
        }
        self.out.push(")");
    }

    /// Works on the float's bits. A sum takes a loop of exchanges.
    #[cold]
    fn float_atomic(&mut self, function: &Function, call: AtomicCall, result: Option<LocalId>) {
        let ((builtin, args), exprs) = (call, &function.exprs);
        let old = self.scratch(TypeId::U32, "old_bits", None);
        if let Builtin::AtomicAdd | Builtin::AtomicSub = builtin {
            let helper = self.helper(("atomic_add_float", TypeId::F32, TypeId::U32), |printer| {
                write!(printer.out, "{} buffer, uint address, float value", buffer_type(true));
                FLOAT_ADDITION.map(Cow::Borrowed).to_vec()
            });
            let buffer = buffer_of(exprs, args[0]);
            write!(self.out, "{} = {}(", &self.namer[old], &self.namer[helper]);
            self.resource(exprs, buffer, args[0]);
            self.out.push(", ");
            self.address(exprs, buffer, args[0]);
            self.out.push(if builtin == Builtin::AtomicSub { ", -" } else { ", " });
            self.builtin_arguments(exprs, &args[1..]);
            self.out.push(")");
        } else if builtin == Builtin::AtomicLoad {
            self.atomic_start(exprs, "InterlockedOr", args[0]);
            write!(self.out, "0u, {})", &self.namer[old]);
        } else {
            self.atomic_start(exprs, "InterlockedExchange", args[0]);
            self.out.push("asuint");
            self.builtin_arguments(exprs, &args[1..]);
            write!(self.out, ", {})", &self.namer[old]);
        }
        if let Some(local) = result {
            self.end_statement();
            self.declare_local(function, local);
            write!(self.out, " = asfloat({})", &self.namer[old]);
        }
    }

    fn compare_exchange(&mut self, function: &Function, args: &[ExprId], result: Option<LocalId>) {
        let exprs = &function.exprs;
        let ty = exprs.ty(args[1]);
        let expected = self.scratch(ty, "expected", Some((exprs, args[1])));
        let old = self.scratch(ty, "old_value", None);
        self.atomic_start(exprs, "InterlockedCompareExchange", args[0]);
        write!(self.out, "{}, ", &self.namer[expected]);
        self.typed(exprs, args[2]);
        write!(self.out, ", {})", &self.namer[old]);
        if let Some(local) = result {
            self.end_statement();
            self.declare_local(function, local);
            let (old, expected) = (&self.namer[old], &self.namer[expected]);
            write!(self.out, " = {{{old}, {old} == {expected}}}");
        }
    }

    /// Writes the call up to the argument after the memory.
    fn atomic_start(&mut self, exprs: &Exprs, method: &str, pointer: ExprId) {
        let is_wide = self.module.types.size_of(exprs.ty(pointer).store()) == 8;
        if exprs.ty(pointer).space() == Some(AddressSpace::Storage) {
            let method = if is_wide { &[method, "64"].concat() } else { method };
            self.buffer_method(exprs, pointer, method, None);
        } else {
            self.dialect.has_wide_shared_atomics |= is_wide;
            self.out.push(method);
            self.out.push("(");
            self.expr(exprs, pointer);
        }
        self.out.push(", ");
    }

    fn result_variable(&mut self, function: &Function, local: LocalId) -> Symbol {
        self.declare_local(function, local);
        self.end_statement();
        self.local_names[index_of(local)].expect("it has just been declared")
    }

    fn scratch(&mut self, ty: TypeId, hint: &str, value: Option<(&Exprs, ExprId)>) -> Symbol {
        let hint = self.namer.hint(hint);
        let name = self.namer.local(hint);
        self.declarator(ty, name);
        if let Some((exprs, value)) = value {
            self.out.push(" = ");
            self.expr(exprs, value);
        }
        self.end_statement();
        name
    }

    fn end_statement(&mut self) {
        self.out.push(";");
        self.out.line();
    }

    /// Writes `buffer.method<T>(address`, for the memory that `place` refers to.
    fn buffer_method(&mut self, exprs: &Exprs, place: ExprId, method: &str, ty: Option<TypeId>) {
        let buffer = buffer_of(exprs, place);
        self.resource(exprs, buffer, place);
        self.out.push(".");
        self.out.push(method);
        if let Some(ty) = ty {
            self.out.push("<");
            self.ty(ty);
            self.out.push(">");
        }
        self.out.push("(");
        self.address(exprs, buffer, place);
    }

    fn address(&mut self, exprs: &Exprs, buffer: GlobalId, place: ExprId) {
        let offset = ByteOffset::of(self.module, exprs, place).expect("it is not a swizzle");
        if let Some(start) = self.dynamic_offset(buffer) {
            self.global(start);
            self.out.push(" + ");
        }
        for (position, &(index, stride)) in offset.terms.iter().enumerate() {
            if position > 0 {
                self.out.push(" + ");
            }
            self.unsigned(exprs, index, Some((BinaryOp::Multiply, true)));
            self.out.push(" * ");
            self.literal(stride.into());
        }
        if offset.constant > 0 || offset.terms.is_empty() {
            self.out.push(if offset.terms.is_empty() { "" } else { " + " });
            self.literal(offset.constant.into());
        }
    }

    fn dynamic_offset(&self, buffer: GlobalId) -> Option<GlobalId> {
        self.dialect
            .buffer_offsets
            .iter()
            .find(|&&(known, _)| known == buffer)
            .map(|&(_, offset)| offset)
    }
}

/// It gives the bits that were there before.
const FLOAT_ADDITION: [&str; 7] = [
    "uint expected, found = buffer.Load(address);",
    "[allow_uav_condition] do {",
    "    expected = found;",
    "    uint sum = asuint(asfloat(expected) + value);",
    "    buffer.InterlockedCompareExchange(address, expected, sum, found);",
    "} while (found != expected);",
    "return found;",
];

// FXC has no templates, so it moves one to four words.
const WORD_LOADS: [&str; 4] = ["Load", "Load2", "Load3", "Load4"];
const WORD_STORES: [&str; 4] = ["Store", "Store2", "Store3", "Store4"];

fn words_in(ty: TypeId) -> usize {
    ty.width().expect("lowering leaves scalars and vectors") as usize
}

/// The start of the call that gives words the type `ty`, unless they have it.
fn reinterpretation(ty: TypeId) -> &'static str {
    match ty.scalar() {
        Some(Scalar::I32) => "asint(",
        Some(Scalar::F32) => "asfloat(",
        _ => "",
    }
}

pub(super) fn buffer_type(is_writable: bool) -> &'static str {
    if is_writable { "RWByteAddressBuffer" } else { "ByteAddressBuffer" }
}

/// The statements of the helper that loads or stores `matrix`.
fn column_accesses(
    types: &Types,
    matrix: TypeId,
    access: Access,
    by_words: bool,
) -> Vec<Cow<'static, str>> {
    let (column, count) = types.indexed(matrix).expect("a matrix has columns");
    let (stride, rows) = (types.stride_of(column), words_in(column));
    let mut statements = Vec::with_capacity(6);
    if access == Access::Load {
        statements.push("$A value;".into());
    }
    for index in 0..count.fixed().expect("a matrix has a fixed size") {
        let offset = index * stride;
        statements.push(Cow::Owned(match access {
            Access::Load if by_words => {
                format!("value[{index}] = asfloat(buffer.Load{rows}(address + {offset}u));")
            }
            Access::Store if by_words => {
                format!("buffer.Store{rows}(address + {offset}u, asuint(value[{index}]));")
            }
            Access::Load => format!("value[{index}] = buffer.Load<$C>(address + {offset}u);"),
            Access::Store => format!("buffer.Store<$C>(address + {offset}u, value[{index}]);"),
        }));
    }
    if access == Access::Load {
        statements.push("return value;".into());
    }
    statements
}

fn buffer_of(exprs: &Exprs, place: ExprId) -> GlobalId {
    match Root::of(exprs, place) {
        Some(Root::Global(buffer)) => buffer,
        _ => unreachable!("transforms trace each pointer into a buffer to its variable"),
    }
}
