use rustc_hash::{FxHashMap, FxHashSet};

use crate::kit::{Editor, Hoisted, Root, needs_overrides};
use crate::limits::check_parameter_count;
use crate::passes::inline_lets;
use crate::sem::{
    BinaryOp, Builtin, Count, ExprId, ExprKind, Function, FunctionId, Io, LocalId, Module, Scalar,
    Type, TypeId,
};
use crate::{Budget, Contract, Guarantees, Result, Transform};

/// Gives each view of a `buffer` an aligned offset, and an explicit size if its type has none. The
/// length of a `buffer` parameter travels beside it, as another parameter.
///
/// ```wgsl
/// fn get(p: ptr<storage, buffer>, at: u32) -> vec2f { return *bufferView<vec2f>(p, at); }
/// // becomes
/// fn get(p: ptr<storage, buffer>, at: u32, p_length: u32) -> vec2f {
///     let offset = at & ~7u;
///     return *bufferView<vec2f>(p, select(0, offset, offset <= max(p_length, 8) - 8));
/// }
/// ```
///
/// Overrides must have been substituted.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CheckBufferViews {
    /// Moves a view that does not fit to the start of its buffer, with the least size.
    pub clamp: bool,
}

impl Default for CheckBufferViews {
    fn default() -> Self {
        CheckBufferViews { clamp: true }
    }
}

impl Transform for CheckBufferViews {
    type Output = ();

    fn name(&self) -> &'static str {
        "check_buffer_views"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
            .and_precedes(Guarantees::WORD_OFFSETS)
            .leaves(Guarantees::CHECKED_VIEWS)
    }

    fn apply(&self, module: &mut Module) -> Result {
        if !module.globals.values().any(|global| buffer_size(module, global.ty).is_some()) {
            return Ok(());
        }
        let mut takes_length = FxHashSet::default();
        for (id, function) in module.functions.iter() {
            takes_length
                .extend(unsized_params(module, function).map(|(position, _)| (id, position)));
        }
        let names_a_buffer = |module: &Module, function: &Function| {
            let exprs = function.exprs.iter().map(|(_, expr)| expr.ty);
            let mut types = exprs.chain(function.locals.values().map(|local| local.ty));
            types.any(|ty| buffer_size(module, ty).is_some())
        };
        let mut budget = Budget::for_module(module);
        Editor::edit_each(module, names_a_buffer, |editor| {
            inline_lets(editor, &mut budget, &|module, ty| {
                ty.is_pointer() && buffer_size(module, ty).is_some()
            })?;
            let lengths = Lengths::add_parameters(editor)?;
            lengths.replace_queries(editor)?;
            lengths.pass_to_callees(editor, &takes_length)?;
            let views = editor.hoist_calls(&[Builtin::BufferView, Builtin::BufferArrayView]);
            views.into_iter().try_for_each(|view| self.check(editor, &lengths, view))
        })
    }
}

impl CheckBufferViews {
    fn check(&self, editor: &mut Editor, lengths: &Lengths, view: Hoisted) -> Result {
        let (args, ty) = (editor.operands(view.expr), editor.ty(view.expr).store());
        let types = &editor.module.types;
        let array =
            types.runtime_array(ty).map(|(start, element)| (start, types.stride_of(element)));
        let least = types.least_size_of(ty);
        let align = types.align_of(ty);

        editor.move_before(view.stmt);
        let mut offset = editor.convert(args[1], Scalar::U32);
        offset = match editor.integer(offset) {
            Some(offset) => editor.expr(offset as u32 & !(align - 1)),
            None => editor.binary(offset, BinaryOp::And, !(align - 1)),
        };
        let offset = named(editor, "offset", offset);
        let size = args.get(2).zip(array).map(|(&size, array)| whole_elements(editor, size, array));
        let mut length = lengths.of(editor, args[0])?;
        length = match editor.integer(length) {
            Some(length) => editor.expr(least.max(length as u32)),
            None => editor.builtin(Builtin::Max, (length, least)),
        };

        let new_args = match (size, array) {
            (Some(size), _) => self.checked_range(editor, [offset, size, length], least).to_vec(),
            (None, None) => vec![self.checked_offset(editor, offset, length, least)],
            (None, Some(_)) => {
                let length = named(editor, "length", length);
                let copy = editor.copy(length);
                let offset = self.checked_offset(editor, offset, copy, least);
                let offset = named(editor, "start", offset);
                vec![editor.copy(offset), editor.binary(length, BinaryOp::Subtract, offset)]
            }
        };
        let builtin = if array.is_some() { Builtin::BufferArrayView } else { Builtin::BufferView };
        let checked = editor.builtin_with(builtin, Some(ty), &[&args[..1], &new_args].concat());
        editor.replace(view.expr, checked);
        Ok(())
    }

    /// `offset` if `size` bytes fit there, and otherwise 0. `length` is at least `size`.
    fn checked_offset(
        &self,
        editor: &mut Editor,
        offset: ExprId,
        length: ExprId,
        size: u32,
    ) -> ExprId {
        let last = match editor.integer(length) {
            Some(length) => editor.expr(length as u32 - size),
            None => editor.binary(length, BinaryOp::Subtract, size),
        };
        match (editor.integer(offset), editor.integer(last)) {
            _ if !self.clamp => offset,
            (Some(0), _) => offset,
            (Some(offset), Some(last)) => {
                editor.expr(if offset <= last { offset as u32 } else { 0 })
            }
            _ => {
                let copy = editor.copy(offset);
                let fits = editor.binary(copy, BinaryOp::LessEqual, last);
                editor.builtin(Builtin::Select, (0u32, offset, fits))
            }
        }
    }

    /// The offset and the size if they fit in the length, and otherwise 0 and `least`.
    fn checked_range(&self, editor: &mut Editor, range: [ExprId; 3], least: u32) -> [ExprId; 2] {
        let [offset, size, length] = range;
        if !self.clamp {
            return [offset, size];
        }
        // In `let`s, constants cannot make the subtraction an error.
        let offset = editor.declare_let("start", offset);
        let (size, length) =
            (editor.declare_let("size", size), editor.declare_let("length", length));
        let size_fits = editor.binary(size, BinaryOp::LessEqual, length);
        let last = editor.binary(length, BinaryOp::Subtract, size);
        let offset_fits = editor.binary(offset, BinaryOp::LessEqual, last);
        let fits = editor.binary(size_fits, BinaryOp::And, offset_fits);
        let fits = editor.declare_let("fits", fits);
        [
            editor.builtin(Builtin::Select, (0u32, offset, fits)),
            editor.builtin(Builtin::Select, (least, size, fits)),
        ]
    }
}

/// A value that can be copied: a constant, or the name of a new `let`.
fn named(editor: &mut Editor, name: &str, value: ExprId) -> ExprId {
    if editor.integer(value).is_some() {
        return value;
    }
    let local = editor.declare_let(name, value);
    editor.expr(local)
}

/// A view's size, rounded down to a whole number of elements, but at least one.
fn whole_elements(editor: &mut Editor, size: ExprId, (start, stride): (u32, u32)) -> ExprId {
    let least = start.saturating_add(stride);
    let size = editor.convert(size, Scalar::U32);
    if let Some(size) = editor.integer(size).map(|size| least.max(size as u32)) {
        return editor.expr(size - (size - start) % stride);
    }
    let size = editor.builtin(Builtin::Max, (size, least));
    let size = editor.declare_let("bytes", size);
    let elements = editor.binary(size, BinaryOp::Subtract, start);
    let excess = editor.binary(elements, BinaryOp::Remainder, stride);
    editor.binary(size, BinaryOp::Subtract, excess)
}

/// The parameter that holds the length of each unsized `buffer` parameter of one function.
struct Lengths(FxHashMap<LocalId, LocalId>);

impl Lengths {
    fn add_parameters(editor: &mut Editor) -> Result<Lengths> {
        let mut lengths = FxHashMap::default();
        for (_, param) in unsized_params(editor.module, &editor.function).collect::<Vec<_>>() {
            let name =
                format!("{}_length", &editor.module.names[editor.function.locals[param].name]);
            let name = editor.module.names.intern(&name);
            lengths.insert(param, editor.function.add_param(name, TypeId::U32, Io::default()));
        }
        check_parameter_count(editor.module, &editor.function)?;
        Ok(Lengths(lengths))
    }

    /// The length of the buffer behind a pointer. A size never grows on the way through calls, so
    /// one in the pointer's type is the least so far.
    fn of(&self, editor: &mut Editor, pointer: ExprId) -> Result<ExprId> {
        let root = Root::of(&editor.function.exprs, pointer);
        match (buffer_size(editor.module, editor.ty(pointer)), root) {
            (Some(Count::Fixed(size)), _) => Ok(editor.expr(size)),
            (Some(Count::Override(_)), _) => {
                Err(needs_overrides(editor.function.exprs.span(pointer)))
            }
            (_, Some(Root::Local(param))) => Ok(editor.expr(self.0[&param])),
            _ => {
                let pointer = editor.copy(pointer);
                Ok(editor.builtin(Builtin::BufferLength, [pointer]))
            }
        }
    }

    fn replace_queries(&self, editor: &mut Editor) -> Result {
        for id in editor.find(|editor, id| editor.called_builtin(id) == Some(Builtin::BufferLength))
        {
            let length = self.of(editor, editor.operands(id)[0])?;
            // In a `let`, a constant length cannot make an index or a division an error.
            let length = match editor.integer(length) {
                Some(_) => {
                    editor.move_to_start(editor.function.body);
                    let local = editor.declare_let("length", length);
                    editor.expr(local)
                }
                None => length,
            };
            editor.replace(id, length);
        }
        Ok(())
    }

    fn pass_to_callees(
        &self,
        editor: &mut Editor,
        wanted: &FxHashSet<(FunctionId, usize)>,
    ) -> Result {
        for id in editor.calls() {
            let ExprKind::Call { function, .. } = editor[id].kind else { continue };
            let mut args = editor.operands(id);
            for position in
                (0..args.len()).filter(|&position| wanted.contains(&(function, position)))
            {
                args.push(self.of(editor, args[position])?);
            }
            editor.replace_with_call(id, function, &args[..]);
        }
        Ok(())
    }
}

/// The size of a `buffer`, or of the one behind a pointer or reference.
fn buffer_size(module: &Module, ty: TypeId) -> Option<Count> {
    match module.types.get(ty.store()) {
        Type::Buffer(size) => Some(size),
        _ => None,
    }
}

/// The parameters that point to an unsized `buffer`, with their positions.
fn unsized_params(module: &Module, function: &Function) -> impl Iterator<Item = (usize, LocalId)> {
    let is_unsized =
        |local: LocalId| buffer_size(module, function.locals[local].ty) == Some(Count::Runtime);
    function
        .params
        .iter()
        .map(|param| param.local)
        .enumerate()
        .filter(move |param| is_unsized(param.1))
}
