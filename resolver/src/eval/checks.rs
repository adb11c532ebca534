//! Errors that one constant operand is enough for, whatever the others turn out to be.

use super::operators::{compare, integer};
use super::real::Float;
use super::{Operation, Outcome};
use crate::sem::{
    AddressSpace, BinaryOp, Builtin, ConstId, Count, Extension, Literal, Module, Type, TypeId,
};

/// The most invocations that a subgroup can have.
const SUBGROUP_LANES: i128 = 128;

/// An operand, with its value if that is known.
#[derive(Clone, Copy)]
pub(crate) struct Argument {
    pub ty: TypeId,
    pub value: Option<ConstId>,
}

impl Argument {
    /// None, if the value is unknown.
    fn components(self, module: &Module) -> impl Iterator<Item = Literal> {
        self.value.into_iter().flat_map(|value| module.constants.components(value))
    }

    fn integer(self, module: &Module) -> Option<i64> {
        module.constants.integer(self.value?)
    }
}

impl Operation {
    /// Whether [`check`](Self::check) can fail.
    #[inline]
    pub fn has_checks(self) -> bool {
        use Builtin::*;
        match self {
            Operation::Index => true,
            Operation::Binary(op) => op.is_division() || op.is_shift(),
            Operation::Builtin(builtin) => matches!(
                builtin,
                Clamp
                    | Smoothstep
                    | Ldexp
                    | ExtractBits
                    | InsertBits
                    | SubgroupBroadcast
                    | SubgroupShuffle
                    | SubgroupShuffleUp
                    | SubgroupShuffleDown
                    | SubgroupShuffleXor
                    | QuadBroadcast
                    | BufferView
                    | BufferArrayView
                    | SubgroupMatrixLoad
                    | SubgroupMatrixStore
            ),
            _ => false,
        }
    }

    /// Checks the known operands of an operation whose result has type `ty`.
    pub fn check(self, module: &Module, args: &[Argument], ty: TypeId) -> Outcome<()> {
        match self {
            Operation::Index => check_index(module, args[0].ty.store(), args[1]),
            Operation::Binary(op) => check_right_operand(module, op, args[1], ty),
            Operation::Builtin(builtin) => check_call(module, builtin, args, ty),
            _ => Ok(()),
        }
    }
}

fn check_index(module: &Module, base: TypeId, index: Argument) -> Outcome<()> {
    let Some(index) = index.integer(module) else { return Ok(()) };
    let count = module.types.part_count(base);
    if index < 0 || count.is_some_and(|count| index >= count.into()) {
        return Err(format!("index {index} is out of bounds for `{}`", module.type_name(base)));
    }
    Ok(())
}

fn check_right_operand(module: &Module, op: BinaryOp, right: Argument, ty: TypeId) -> Outcome<()> {
    let Some(scalar) = ty.scalar().filter(|scalar| scalar.is_integer()) else { return Ok(()) };
    let bits = scalar.bits();
    for value in right.components(module).map(integer) {
        if op.is_division() && value == 0 {
            return Err("integer division by zero".to_owned());
        }
        if op.is_shift() && value >= bits.into() && !scalar.is_abstract() {
            return Err(format!("cannot shift by {value}, since `{scalar}` has only {bits} bits"));
        }
    }
    Ok(())
}

fn check_call(module: &Module, builtin: Builtin, args: &[Argument], ty: TypeId) -> Outcome<()> {
    use Builtin::*;
    let components = |index: usize| args[index].components(module);
    let scalar = || ty.scalar().expect("the result is numeric");
    let problem = match builtin {
        Clamp => (components(1).zip(components(2)))
            .find(|&(low, high)| compare(low, high).is_gt())
            .map(|(low, high)| format!("`low` ({low}) is greater than `high` ({high})")),
        Smoothstep => (components(0).zip(components(1)))
            .find(|&(low, high)| compare(low, high).is_eq())
            .map(|(edge, _)| format!("both edges are {edge}")),
        Ldexp => {
            let most = i128::from(Float::of(scalar()).max_exponent());
            let exponent = components(1).find(|&exponent| integer(exponent) > most);
            exponent.map(|exponent| format!("the exponent {exponent} is greater than {most}"))
        }
        ExtractBits | InsertBits => (components(args.len() - 2).zip(components(args.len() - 1)))
            .find(|&(offset, count)| integer(offset) + integer(count) > scalar().bits().into())
            .map(|(offset, count)| {
                format!("{count} bits at offset {offset} do not fit in {}", scalar().bits())
            }),
        SubgroupBroadcast | SubgroupShuffle | SubgroupShuffleUp | SubgroupShuffleDown
        | SubgroupShuffleXor | QuadBroadcast => {
            let lanes = if builtin == QuadBroadcast { 4 } else { SUBGROUP_LANES };
            let lane = components(1).find(|&lane| !(0..lanes).contains(&integer(lane)));
            lane.map(|lane| format!("the second argument is {lane}, not from 0 to {}", lanes - 1))
        }
        BufferView | BufferArrayView => check_view(module, args, ty).err(),
        SubgroupMatrixLoad => check_matrix_access(module, args, ty).err(),
        SubgroupMatrixStore => check_matrix_access(module, args, args[2].ty).err(),
        _ => None,
    };
    problem.map_or(Ok(()), |problem| Err(format!("in this call of `{builtin}`, {problem}")))
}

fn check_view(module: &Module, args: &[Argument], result: TypeId) -> Outcome<()> {
    let (types, ty) = (&module.types, result.store());
    let name = module.type_name(ty);
    let offset = args[1].integer(module).unwrap_or(0);
    let size = args.get(2).and_then(|size| size.integer(module));
    let (start, stride) = match types.runtime_array(ty) {
        Some((start, element)) => (start.into(), types.stride_of(element).into()),
        None => (0, i64::from(types.size_of(ty))),
    };
    let least = start + stride;

    let align = match result.space() {
        Some(AddressSpace::Uniform) if module.has_strict_uniform_layout => types.uniform_align(ty),
        _ => types.align_of(ty),
    };
    if offset < 0 {
        return Err(format!("the offset {offset} is negative"));
    }
    if offset % i64::from(align) != 0 {
        return Err(format!("the offset {offset} is not a multiple of {align}, as `{name}` needs"));
    }
    match size {
        Some(size) if size < least => {
            return Err(format!("the size {size} is less than the {least} bytes of `{name}`"));
        }
        Some(size) if (size - start) % stride != 0 => {
            return Err(format!("the size {size} does not end at an element of `{name}`"));
        }
        _ => {}
    }
    let end = offset + size.unwrap_or(least);
    match types.get(args[0].ty.store()) {
        Type::Buffer(Count::Fixed(length)) if end > length.into() => {
            Err(format!("the view needs {end} bytes, but the buffer has {length}"))
        }
        _ => Ok(()),
    }
}

fn check_matrix_access(module: &Module, args: &[Argument], matrix: TypeId) -> Outcome<()> {
    let (types, &[array, offset, .., is_column_major, stride]) = (&module.types, args) else {
        return Ok(());
    };
    let (Some(matrix), Some((element, count))) =
        (types.as_subgroup_matrix(matrix), types.indexed(array.ty.store()))
    else {
        return Ok(());
    };
    let is_column_major = is_column_major.value.is_some_and(|flag| !module.constants.is_zero(flag));
    let (lines, least) = matrix.lines(is_column_major, types.stride_of(element));
    let (lines, least) = (i64::from(lines), i64::from(least));
    let (offset, stride) =
        (offset.integer(module).unwrap_or(0), stride.integer(module).unwrap_or(least));
    if offset < 0 {
        return Err(format!("the offset {offset} is negative"));
    }
    if stride < least {
        let line = if is_column_major { "column" } else { "row" };
        return Err(format!("the stride {stride} is less than the {least} elements of a {line}"));
    }
    let end = offset + stride * (lines - 1) + least;
    match count {
        Count::Fixed(count) if end > count.into() => {
            Err(format!("the matrix needs {end} elements, but the array has {count}"))
        }
        _ => Ok(()),
    }
}

/// Checks the `N` of `buffer<N>`.
pub(crate) fn check_buffer_size(module: &Module, size: u32) -> Outcome<()> {
    let unit = if module.extensions.contains(Extension::F16) { 2 } else { 4 };
    if size.is_multiple_of(unit) {
        Ok(())
    } else {
        Err(format!("the size of a buffer must be a multiple of {unit}, but it is {size}"))
    }
}
