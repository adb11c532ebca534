use rustc_hash::FxHashMap;

use crate::kit::{Arguments, Editor, Item, Root, import};
use crate::sem::{
    Builtin, BuiltinTraits, Count, ExprId, ExprKind, FunctionId, Module, Scalar, Stmt, Type,
    TypeId, Uses,
};
use crate::{Contract, Diagnostic, Guarantees, Result, SpecializePointerParameters, Transform};

/// Gives the loads and stores of subgroup matrices one form, Chromium's, and keeps them inside their
/// arrays. One that would pass the end starts at 0 and has the least stride; if even that would,
/// it loads zeros or stores nothing.
///
/// ```wgsl
/// let m = coopLoadT<M>(&data[at], 16);
/// // becomes
/// let m = subgroupMatrixLoad<M, row_major>(&data, at, 16);
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LowerSubgroupMatrices {
    /// Whether to keep accesses in range.
    pub clamp: bool,
}

impl Default for LowerSubgroupMatrices {
    fn default() -> Self {
        LowerSubgroupMatrices { clamp: true }
    }
}

/// By the types of the pointer and the matrix, whether it is a load, and whether by columns.
type Helpers = FxHashMap<(TypeId, TypeId, bool, bool), FunctionId>;

impl Transform for LowerSubgroupMatrices {
    type Output = ();

    fn name(&self) -> &'static str {
        "lower_subgroup_matrices"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code().needs(Guarantees::CHECKED_VIEWS)
    }

    fn apply(&self, module: &mut Module) -> Result {
        if !module.may_call_native(BuiltinTraits::SUBGROUP_MATRIX) {
            return Ok(());
        }
        SpecializePointerParameters::default().apply(module)?;
        let mut helpers = Helpers::default();
        Editor::edit_each(
            module,
            |_, function| function.may_call_any(BuiltinTraits::SUBGROUP_MATRIX),
            |editor| {
                share_operands_of_stores(editor);
                for call in editor.find_using(Uses::BUILTIN, |_, _| true) {
                    respell(editor, call)?;
                    if let Some(access) = Access::of(editor, call) {
                        access.check_array(editor)?;
                        if self.clamp && !access.is_known_to_fit(editor) {
                            access.clamp(editor, &mut helpers)?;
                        }
                    }
                }
                Ok(())
            },
        )
    }
}

/// wgpu's store takes the matrix first, and Chromium's the place.
fn share_operands_of_stores(editor: &mut Editor) {
    for stmt in editor.find_stmts(|_, _| true) {
        if let Stmt::Evaluate(call) = editor[stmt]
            && let Some(Builtin::CoopStore | Builtin::CoopStoreT) = editor.called_builtin(call)
        {
            editor.move_before(stmt);
            editor.operands(call).into_iter().for_each(|operand| editor.share(operand));
        }
    }
}

/// Replaces one of wgpu's loads or stores with Chromium's.
fn respell(editor: &mut Editor, call: ExprId) -> Result {
    use Builtin::*;
    let (builtin, matrix, pointer, stride) =
        match (editor.called_builtin(call), &editor.operands(call)[..]) {
            (Some(load @ (CoopLoad | CoopLoadT)), &[pointer, stride]) => {
                (load, None, pointer, stride)
            }
            (Some(store @ (CoopStore | CoopStoreT)), &[matrix, pointer, stride]) => {
                (store, Some(matrix), pointer, stride)
            }
            _ => return Ok(()),
        };
    let element = editor.deref(pointer);
    let (array, offset) = match editor[element].kind {
        ExprKind::Index { base, index }
            if matches!(editor.module.types.get(editor.ty(base).store()), Type::Array { .. }) =>
        {
            (editor.address_of(base), index)
        }
        _ => {
            let message = format!("`{builtin}` needs a pointer to an element of an array");
            return Err(Diagnostic::error(editor.function.exprs.span(call), message));
        }
    };
    let is_column_major = editor.expr(matches!(builtin, CoopLoad | CoopStore));
    let args: Arguments =
        [array, offset].into_iter().chain(matrix).chain([is_column_major, stride]).collect();
    let builtin = if matrix.is_some() { SubgroupMatrixStore } else { SubgroupMatrixLoad };
    let respelt = editor.builtin_giving(editor.ty(call), builtin, &args);
    editor.replace(call, respelt);
    Ok(())
}

/// A load or a store, taken apart.
struct Access {
    call: ExprId,
    array: ExprId,
    offset: ExprId,
    /// The matrix, for a store.
    value: Option<ExprId>,
    stride: ExprId,
    matrix: TypeId,
    is_column_major: bool,
    count: Count,
    /// How many rows or columns it has, and the elements of the array that each takes.
    lines: u32,
    line: u32,
}

impl Access {
    fn of(editor: &Editor, call: ExprId) -> Option<Access> {
        let (array, offset, value, order, stride) =
            match (editor.called_builtin(call)?, &editor.operands(call)[..]) {
                (Builtin::SubgroupMatrixLoad, &[array, offset, order, stride]) => {
                    (array, offset, None, order, stride)
                }
                (Builtin::SubgroupMatrixStore, &[array, offset, value, order, stride]) => {
                    (array, offset, Some(value), order, stride)
                }
                _ => return None,
            };
        let types = &editor.module.types;
        let (matrix, is_column_major) = (editor.ty(value.unwrap_or(call)), !editor.is_zero(order));
        let (element, count) = types.indexed(editor.ty(array).store())?;
        let (lines, line) =
            types.as_subgroup_matrix(matrix)?.lines(is_column_major, types.stride_of(element));
        Some(Access {
            call,
            array,
            offset,
            value,
            stride,
            matrix,
            is_column_major,
            count,
            lines,
            line,
        })
    }

    fn least_length(&self) -> u64 {
        u64::from(self.lines) * u64::from(self.line)
    }

    fn check_array(&self, editor: &Editor) -> Result {
        let (module, exprs) = (&*editor.module, &editor.function.exprs);
        let is_view = matches!(Root::of(exprs, self.array), Some(Root::Global(root))
            if matches!(module.types.get(module.globals[root].ty), Type::Buffer(_)));
        let (least, most) = (self.least_length(), self.count.fixed().unwrap_or(u32::MAX));
        let message = if is_view {
            "a subgroup matrix cannot be in a view of a `buffer`".to_owned()
        } else if least > most.into() {
            format!("the matrix needs {least} elements, but the array has {most}")
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(exprs.span(self.call), message))
    }

    fn is_known_to_fit(&self, editor: &Editor) -> bool {
        match (editor.integer(self.offset), editor.integer(self.stride), self.count) {
            (Some(offset @ 0..), Some(stride @ 0..), Count::Fixed(count)) => {
                offset + stride * i64::from(self.lines - 1) + i64::from(self.line) <= count.into()
            }
            _ => false,
        }
    }

    fn clamp(&self, editor: &mut Editor, helpers: &mut Helpers) -> Result {
        let pointer = editor.ty(self.array);
        let key = (pointer, self.matrix, self.value.is_none(), self.is_column_major);
        let helper = match helpers.get(&key) {
            Some(&helper) => helper,
            None => {
                let known = [("Array", Item::Type(pointer)), ("Matrix", Item::Type(self.matrix))];
                let items = import(editor.module, &self.helper_source(), &known)?;
                let Some(&Item::Function(helper)) = items.last() else {
                    return Err(Diagnostic::internal("a helper's text must end with a function"));
                };
                *helpers.entry(key).or_insert(helper)
            }
        };
        let [offset, stride] =
            [self.offset, self.stride].map(|number| editor.convert(number, Scalar::U32));
        let args: Arguments =
            [self.array, offset].into_iter().chain(self.value).chain([stride]).collect();
        editor.replace_with_call(self.call, helper, &args[..]);
        Ok(())
    }

    fn helper_source(&self) -> String {
        let length = match self.count {
            Count::Fixed(count) => format!("{count}u"),
            _ => "arrayLength(data)".to_owned(),
        };
        let (line, least, steps) = (self.line, self.least_length(), (self.lines - 1).max(1));
        let order = if self.is_column_major { "col_major" } else { "row_major" };
        let place = format!(
            "let length = {length};
            let last_start = length - {line};
            let fits = (offset <= last_start) & (stride <= (last_start - offset) / {steps});
            let first = select(0, offset, fits);
            let step = select({line}, stride, fits);"
        );
        match self.value {
            None => format!(
                "fn load_matrix(data: Array, offset: u32, stride: u32) -> Matrix {{
                    {place}
                    var loaded: Matrix;
                    if length >= {least} {{
                        loaded = subgroupMatrixLoad<Matrix, {order}>(data, first, step);
                    }}
                    return loaded;
                }}"
            ),
            Some(_) => format!(
                "fn store_matrix(data: Array, offset: u32, value: Matrix, stride: u32) {{
                    {place}
                    if length >= {least} {{ subgroupMatrixStore<{order}>(data, first, value, step); }}
                }}"
            ),
        }
    }
}
