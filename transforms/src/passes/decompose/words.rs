//! Rewriting the accesses to a variable as accesses to an array of words.

use rustc_hash::FxHashMap;

use crate::Result;
use crate::kit::{AccessPath, Arguments, ByteOffset, Editor, Root, StepKind};
use crate::passes::split_accesses::Splitter;
use crate::sem::{
    AddressSpace, BinaryOp, Builtin, Count, ExprId, ExprKind, Function, GlobalId, Module, Scalar,
    StmtId, TypeId, Uses,
};

const VEC2H: TypeId = TypeId::vector(2, Scalar::F16);

/// The element of an array of words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Word {
    /// `f16`, so that a store can change two bytes alone.
    Half,
    /// `u32`
    Whole,
    /// `vec4u`, as a uniform buffer needs.
    Quad,
}

impl Word {
    fn bytes(self) -> u32 {
        match self {
            Word::Half => 2,
            Word::Whole => 4,
            Word::Quad => 16,
        }
    }

    fn ty(self) -> TypeId {
        match self {
            Word::Half => TypeId::F16,
            Word::Whole => TypeId::U32,
            Word::Quad => TypeId::vector(4, Scalar::U32),
        }
    }
}

/// Where the bytes of a variable now are.
#[derive(Clone, Copy)]
pub(super) struct Home {
    pub(super) array: GlobalId,
    /// The offset of the variable in the array, in bytes.
    pub(super) start: u32,
    word: Word,
    /// The bytes that the host binds, if that is known.
    size: Option<u32>,
}

impl Home {
    /// Gives `array` the type that holds `size` bytes. Its accesses are stale until [`rewrite`].
    pub(super) fn declare(
        module: &mut Module,
        array: GlobalId,
        word: Word,
        size: Option<u32>,
    ) -> Home {
        let count = size.map_or(Count::Runtime, |size| Count::Fixed(size.div_ceil(word.bytes())));
        module.globals[array].ty = module.types.array(word.ty(), count);
        Home { array, start: 0, word, size }
    }
}

pub(super) type Homes = FxHashMap<GlobalId, Home>;

/// Rewrites every access to the variables in `homes`. Each must name its variable directly.
pub(super) fn rewrite(module: &mut Module, homes: &Homes) -> Result {
    let may_store = homes.keys().any(|&id| module.globals[id].access.can_write());
    let are_uniform = homes.keys().all(|&id| module.globals[id].space == AddressSpace::Uniform);
    let uses = if are_uniform { Uses::UNIFORM } else { Uses::GLOBAL };
    let names_one = |_: &Module, function: &Function| {
        function.uses().intersects(uses)
            && function.exprs.iter().any(|(_, expr)| match expr.kind {
                ExprKind::Global(global) => homes.contains_key(&global),
                _ => false,
            })
    };
    let is_moved = |editor: &Editor, reference| home_of(editor, homes, reference).is_some();
    let is_read = |editor: &Editor, id: ExprId| match editor[id].kind {
        ExprKind::Load(reference) => is_moved(editor, reference),
        ExprKind::Builtin { builtin: Builtin::ArrayLength | Builtin::BufferLength, .. } => {
            is_moved(editor, editor.operands(id)[0])
        }
        _ => false,
    };
    let access = |editor: &Editor, id: ExprId| match editor[id].kind {
        ExprKind::Load(reference) => Access::of(editor, homes, reference),
        _ => None,
    };
    let repeats_offset = |editor: &Editor, id| {
        editor.function.exprs.uses_of(id).intersects(Uses::DYNAMIC_INDEX | Uses::POINTER)
            && access(editor, id).is_some_and(|it| it.repeats_offset())
    };
    let mut splitter = Splitter::new(|_: &Module, ty: TypeId| ty.width().is_none());
    Editor::edit_each(module, names_one, |editor| {
        if may_store {
            splitter.stores(editor, is_moved)?;
        }
        splitter.loads(editor, is_moved)?;
        let stores = if may_store { editor.find_stores(is_moved) } else { Vec::new() };
        stores.iter().for_each(|&stmt| editor.expand_update(stmt));

        // New accesses have the same roots as old ones, so the old ones are all found first.
        let mut reads = editor.find_using(uses, is_read);
        // A load that works with its offset more than once needs a statement to keep it in.
        let mut statements = FxHashMap::default();
        if reads.iter().any(|&id| repeats_offset(editor, id)) {
            let hoisted = editor.hoist_using(uses, repeats_offset);
            statements.extend(hoisted.iter().map(|it| (it.expr, it.stmt)));
            reads = editor.find_using(uses, is_read);
        }
        for id in reads {
            statements.get(&id).into_iter().for_each(|&stmt| editor.move_before(stmt));
            let value = match access(editor, id) {
                Some(access) => access.load(editor),
                None => length(editor, homes, id),
            };
            editor.replace(id, value);
        }
        stores.into_iter().for_each(|stmt| store(editor, homes, stmt));
        Ok(())
    })
}

fn home_of(editor: &Editor, homes: &Homes, reference: ExprId) -> Option<Home> {
    // Most references are to a function's own variables, and their type says so.
    if editor.ty(reference).space()? == AddressSpace::Function {
        return None;
    }
    match Root::of(&editor.function.exprs, reference)? {
        Root::Global(global) => homes.get(&global).copied(),
        Root::Local(_) => None,
    }
}

/// What a call of `arrayLength` or `bufferLength` gives.
fn length(editor: &mut Editor, homes: &Homes, call: ExprId) -> ExprId {
    let pointer = editor.operands(call)[0];
    let home = home_of(editor, homes, pointer).expect("the variable has moved");
    let path = AccessPath::of(&editor.function.exprs, pointer).expect("a pointer has a path");
    let Some(view) = path.steps.first() else {
        let array = editor.address_of(home.array);
        let words = editor.builtin(Builtin::ArrayLength, [array]);
        return editor.binary(words, BinaryOp::Multiply, home.word.bytes());
    };
    let (StepKind::View { size: Some(mut size), .. }, Some((start, element))) =
        (view.kind, editor.module.types.runtime_array(view.to))
    else {
        unreachable!("`check_buffer_views` gives every view of a runtime-sized array a size");
    };
    if start > 0 {
        size = editor.binary(size, BinaryOp::Subtract, start);
    }
    editor.binary(size, BinaryOp::Divide, editor.module.types.stride_of(element))
}

fn store(editor: &mut Editor, homes: &Homes, stmt: StmtId) {
    let (target, value) = editor.expand_store(stmt);
    let access = Access::of(editor, homes, target).expect("the variable has moved");
    let first = access.shared_offset(editor, access.home.word.bytes());
    let words = match access.home.word {
        Word::Half => value,
        _ => editor.bitcast(value, TypeId::vector(access.word_count(), Scalar::U32)),
    };
    editor.share(words);
    let mut position = 0;
    let mut put = |editor: &mut Editor, word: ExprId| {
        let index = plus(editor, first, position);
        let element = editor.element(access.home.array, index);
        editor.assign(element, word);
        position += 1;
    };
    for index in 0..editor.ty(words).width().expect("stores have been split") {
        let word = component(editor, words, index);
        if editor.ty(word) == access.home.word.ty() {
            put(editor, word);
        } else {
            let halves = editor.bitcast(word, VEC2H);
            editor.share(halves);
            for half in 0..2 {
                let half = component(editor, halves, half);
                put(editor, half);
            }
        }
    }
    editor.remove(stmt);
}

/// A scalar or vector somewhere in an array of words.
struct Access {
    home: Home,
    ty: TypeId,
    offset: ByteOffset,
    /// What divides the dynamic part of the offset, up to 16.
    alignment: u32,
}

impl Access {
    fn of(editor: &Editor, homes: &Homes, reference: ExprId) -> Option<Access> {
        let home = home_of(editor, homes, reference)?;
        let (exprs, ty) = (&editor.function.exprs, editor.ty(reference).store());
        let mut offset = ByteOffset::of(editor.module, exprs, reference)?;
        offset.constant = offset.constant.wrapping_add(home.start);
        let strides = offset.terms.iter().fold(16, |all, &(_, stride)| all | stride);
        let alignment = editor.module.types.align_of(ty).max(1 << strides.trailing_zeros());
        Some(Access { home, ty, offset, alignment })
    }

    fn width(&self) -> u32 {
        self.ty.width().expect("accesses have been split")
    }

    fn is_f16(&self) -> bool {
        self.ty.scalar() == Some(Scalar::F16)
    }

    /// The 32-bit words that it touches.
    fn word_count(&self) -> u32 {
        if self.is_f16() { self.width().div_ceil(2) } else { self.width() }
    }

    /// Whether it is a fixed part of one element, all of which may be read.
    fn is_in_one_element(&self) -> bool {
        match self.home.word {
            Word::Half => self.ty == TypeId::F16,
            Word::Whole => self.word_count() == 1 && self.alignment >= 4,
            Word::Quad => {
                let size = self.home.size.unwrap_or(0);
                let is_inside = self.offset.terms.is_empty() && (self.offset.constant | 15) < size;
                let is_readable = self.word_count() == 1 || is_inside || size.is_multiple_of(16);
                let fits = self.offset.constant % 16 / 4 + self.word_count() <= 4;
                self.alignment == 16 && is_readable && fits
            }
        }
    }

    fn repeats_offset(&self) -> bool {
        !self.offset.terms.is_empty() && !self.is_in_one_element()
    }

    /// The offset in `unit`s of bytes, free to copy.
    fn shared_offset(&self, editor: &mut Editor, unit: u32) -> ExprId {
        let offset = editor.offset_in_units(&self.offset, unit);
        editor.share(offset);
        offset
    }

    fn load(&self, editor: &mut Editor) -> ExprId {
        if self.home.word == Word::Half {
            return self.load_halves(editor);
        }
        if self.alignment == 2 {
            let half = self.shared_offset(editor, 2);
            let index = editor.copy(half);
            let index = editor.binary(index, BinaryOp::ShiftRight, 1u32);
            let word = self.word_at(editor, index);
            let (halves, which) =
                (editor.bitcast(word, VEC2H), editor.binary(half, BinaryOp::And, 1u32));
            return editor.element(halves, which);
        }
        let words = self.load_words(editor);
        match (self.is_f16(), self.width()) {
            (true, 1) => {
                let halves = editor.bitcast(words, VEC2H);
                editor.member(halves, self.offset.constant / 2 % 2)
            }
            (true, 3) => {
                let halves = editor.bitcast(words, TypeId::vector(4, Scalar::F16));
                editor.swizzle(halves, &[0, 1, 2])
            }
            _ => editor.bitcast(words, self.ty),
        }
    }

    /// The words that it touches, as a `u32` or a vector of them.
    fn load_words(&self, editor: &mut Editor) -> ExprId {
        let count = self.word_count();
        if self.is_in_one_element() {
            let index = editor.offset_in_units(&self.offset, self.home.word.bytes());
            let element = editor.element(self.home.array, index);
            if self.home.word == Word::Whole || count == 4 {
                return editor.value(element);
            }
            let lane = (self.offset.constant % 16 / 4) as usize;
            return editor.swizzle(element, &[0, 1, 2, 3][lane..][..count as usize]);
        }
        let first = self.shared_offset(editor, 4);
        gather(editor, TypeId::vector(count, Scalar::U32), |editor, position| {
            let index = plus(editor, first, position);
            self.word_at(editor, index)
        })
    }

    /// The 32-bit word with this index, which is cheap to copy.
    fn word_at(&self, editor: &mut Editor, index: ExprId) -> ExprId {
        let word = match (self.home.word, editor.integer(index)) {
            (Word::Quad, Some(index)) => {
                let quad = editor.element(self.home.array, index as u32 / 4);
                editor.member(quad, index as u32 % 4)
            }
            (Word::Quad, None) => {
                let copy = editor.copy(index);
                let quad = editor.binary(index, BinaryOp::ShiftRight, 2u32);
                let quad = editor.element(self.home.array, quad);
                let lane = editor.binary(copy, BinaryOp::And, 3u32);
                editor.element(quad, lane)
            }
            _ => editor.element(self.home.array, index),
        };
        editor.value(word)
    }

    fn load_halves(&self, editor: &mut Editor) -> ExprId {
        if self.is_in_one_element() {
            let index = editor.offset_in_units(&self.offset, 2);
            let half = editor.element(self.home.array, index);
            return editor.value(half);
        }
        let first = self.shared_offset(editor, 2);
        let half_at = |editor: &mut Editor, position: u32| {
            let index = plus(editor, first, position);
            editor.element(self.home.array, index)
        };
        if self.is_f16() {
            return gather(editor, self.ty, half_at);
        }
        let scalar = TypeId::of(self.ty.scalar().expect("accesses have been split"));
        gather(editor, self.ty, |editor, position| {
            let halves = gather(editor, VEC2H, |editor, half| half_at(editor, 2 * position + half));
            editor.bitcast(halves, scalar)
        })
    }
}

/// A scalar or vector from its components.
fn gather(
    editor: &mut Editor,
    ty: TypeId,
    mut part: impl FnMut(&mut Editor, u32) -> ExprId,
) -> ExprId {
    let parts: Arguments = (0..ty.width().unwrap_or(1)).map(|index| part(editor, index)).collect();
    if ty.is_scalar() { editor.value(parts[0]) } else { editor.construct(ty, &parts[..]) }
}

/// A component of a copy of a vector, or a copy of a scalar.
fn component(editor: &mut Editor, whole: ExprId, index: u32) -> ExprId {
    let whole = editor.copy(whole);
    if editor.ty(whole).is_scalar() { whole } else { editor.member(whole, index) }
}

/// A copy of `index`, plus `step`.
fn plus(editor: &mut Editor, index: ExprId, step: u32) -> ExprId {
    let index = editor.copy(index);
    match editor.integer(index) {
        Some(index) => editor.expr((index as u32).wrapping_add(step)),
        None if step == 0 => index,
        None => editor.binary(index, BinaryOp::Add, step),
    }
}
