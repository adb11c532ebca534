//! Rewriting the accesses to a variable as accesses to an array of words.

use rustc_hash::FxHashMap;

use crate::Result;
use crate::kit::{AccessPath, Arguments, ByteOffset, Editor, Root, StepKind, binding_index};
use crate::passes::memory::split_accesses::Splitter;
use crate::sem::{
    AddressSpace, BinaryOp, Builtin, Count, ExprId, ExprKind, Function, GlobalId, Member, Module,
    Scalar, Stmt, StmtId, Struct, Type, TypeId, Uses,
};

const VEC2H: TypeId = TypeId::vector(2, Scalar::F16);

/// The element of an array of words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Word {
    /// `u32`
    Whole,
    /// `atomic<u32>`, so that a store can change two bytes alone. An array of `f16` would not do:
    /// a driver may change the bits of an integer that it takes for a NaN.
    Atomic,
    /// `vec4u`, as a uniform buffer needs.
    Quad,
    /// `vec4u`, as a member of a struct. Every offset must be a constant.
    NamedQuad,
}

impl Word {
    fn is_quad(self) -> bool {
        matches!(self, Word::Quad | Word::NamedQuad)
    }

    fn bytes(self) -> u32 {
        if self.is_quad() { 16 } else { 4 }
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
    /// Which buffer of a binding array one access is to. It is free to copy.
    binding_index: Option<ExprId>,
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
        let quad = TypeId::vector(4, Scalar::U32);
        module.globals[array].ty = match word {
            Word::Whole => module.types.array(TypeId::U32, count),
            Word::Atomic => {
                let atomic = module.types.intern(Type::Atomic(Scalar::U32));
                module.types.array(atomic, count)
            }
            Word::Quad => module.types.array(quad, count),
            Word::NamedQuad => {
                let row = |index| Member::new(module.names.intern(&format!("row{index}")), quad);
                let rows = (0..count.fixed().expect("the block has a size")).map(row).collect();
                module.types.add_struct(Struct::new(module.names.intern("Constants"), rows))
            }
        };
        if let Some((_, count)) =
            module.globals[array].array.and_then(|ty| module.types.indexed(ty))
        {
            // A binding array holds only structs.
            let words = Member::new(module.names.intern("words"), module.globals[array].ty);
            let element =
                module.types.add_struct(Struct::new(module.names.intern("Words"), vec![words]));
            let global = &mut module.globals[array];
            (global.ty, global.array) =
                (element, Some(module.types.intern(Type::BindingArray { element, count })));
        }
        Home { array, start: 0, word, size, binding_index: None }
    }

    /// A reference to one element.
    fn element(&self, editor: &mut Editor, index: ExprId) -> ExprId {
        if let Some(which) = self.binding_index {
            let which = editor.copy(which);
            let buffer = editor.element(self.array, which);
            let words = editor.member(buffer, 0);
            return editor.element(words, index);
        }
        match editor.integer(index) {
            Some(index) if self.word == Word::NamedQuad => editor.member(self.array, index as u32),
            _ => editor.element(self.array, index),
        }
    }

    fn read(&self, editor: &mut Editor, index: ExprId) -> ExprId {
        let element = self.element(editor, index);
        if self.word != Word::Atomic {
            return editor.value(element);
        }
        let pointer = editor.address_of(element);
        editor.builtin(Builtin::AtomicLoad, [pointer])
    }

    fn write(&self, editor: &mut Editor, index: ExprId, word: ExprId) {
        match self.word {
            Word::Atomic => self.change_atomically(editor, Builtin::AtomicStore, index, word),
            _ => {
                let element = self.element(editor, index);
                editor.assign(element, word);
            }
        }
    }

    /// Stores a number of 16 bits, by flipping the bits that differ. `half` counts pairs of bytes, and is free
    /// to copy.
    fn write_half(&self, editor: &mut Editor, half: ExprId, value: ExprId) {
        let [to_read, to_change] = [(); 2].map(|()| {
            let half = editor.copy(half);
            editor.binary(half, BinaryOp::ShiftRight, 1u32)
        });
        let half = editor.copy(half);
        let which = editor.binary(half, BinaryOp::And, 1u32);
        let shift = editor.binary(which, BinaryOp::Multiply, 16u32);
        let mask = editor.binary(0xffffu32, BinaryOp::ShiftLeft, shift);
        let twice = editor.construct(VEC2H.with_scalar(scalar_of(editor.ty(value))), [value]);

        let (new, old) = (to_words(editor, twice), self.read(editor, to_read));
        let differences = editor.binary(old, BinaryOp::Xor, new);
        let flips = editor.binary(differences, BinaryOp::And, mask);
        self.change_atomically(editor, Builtin::AtomicXor, to_change, flips);
    }

    fn change_atomically(&self, editor: &mut Editor, how: Builtin, index: ExprId, bits: ExprId) {
        let element = self.element(editor, index);
        let pointer = editor.address_of(element);
        let call = editor.builtin(how, [pointer, bits]);
        editor.emit(Stmt::Evaluate(call));
    }
}

pub(super) type Homes = FxHashMap<GlobalId, Home>;

/// Rewrites every access to the variables in `homes`. Each must name its variable directly.
pub(super) fn rewrite(module: &mut Module, homes: &Homes) -> Result {
    let may_store = homes.keys().any(|&id| module.globals[id].access.can_write());
    let are_uniform = homes.keys().all(|&id| module.globals[id].space == AddressSpace::Uniform);
    let are_scalars = homes.keys().all(|&id| module.globals[id].ty.is_scalar());
    let uses = if are_uniform { Uses::UNIFORM } else { Uses::GLOBAL };
    let names_one = |_: &Module, function: &Function| {
        function.uses().intersects(uses)
            && function.exprs.iter().any(|(_, expr)| match expr.kind {
                ExprKind::Global(global) => homes.contains_key(&global),
                _ => false,
            })
    };
    // The type of a reference rules out most, and is quicker to ask than its root.
    let space_bit = |space: AddressSpace| 1u32 << space as u32;
    let spaces = homes.keys().fold(0, |all, &id| all | space_bit(module.globals[id].space));
    let is_moved = |editor: &Editor, reference| {
        editor.ty(reference).space().is_some_and(|space| spaces & space_bit(space) != 0)
            && home_of(editor, homes, reference).is_some()
    };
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
            && access(editor, id).is_some_and(|found| found.repeats_offset())
    };
    let mut splitter = Splitter::new(module, |_: &Module, ty: TypeId| ty.width().is_none());
    Editor::edit_each(module, names_one, |editor| {
        if may_store {
            splitter.stores(editor, is_moved)?;
        }
        splitter.loads(editor, is_moved)?;
        let stores = if may_store { editor.find_stores(is_moved) } else { Vec::new() };
        stores.iter().for_each(|&stmt| editor.expand_update(stmt));

        // New accesses have the same roots as old ones, so the old ones are all found first.
        let mut reads = match are_scalars {
            true => editor.find_anywhere(is_read),
            false => editor.find_using(uses, is_read),
        };
        // A load that works with its offset more than once needs a statement to keep it in.
        let mut statements = FxHashMap::default();
        if reads.iter().any(|&id| repeats_offset(editor, id)) {
            let hoisted = editor.hoist_using(uses, repeats_offset);
            statements.extend(hoisted.iter().map(|hoist| (hoist.expr, hoist.stmt)));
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
    match Root::of(&editor.function.exprs, reference)? {
        Root::Global(global) => {
            let home = *homes.get(&global)?;
            let binding_index = binding_index(editor.module, &editor.function.exprs, reference);
            Some(Home { binding_index, ..home })
        }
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
    let (home, width) = (access.home, access.width());
    if access.scalar_size() == 8 {
        let first = access.shared_offset(editor, 4);
        let bits = editor.bitcast(value, access.ty.with_scalar(Scalar::U64));
        editor.share(bits);
        for position in 0..access.word_count() {
            let (index, wide) =
                (plus(editor, first, position), component(editor, bits, position / 2));
            let wide = editor.binary(wide, BinaryOp::ShiftRight, position % 2 * 32);
            let word = editor.convert(wide, Scalar::U32);
            home.write(editor, index, word);
        }
    } else if access.scalar_size() == 4 || width.is_multiple_of(2) {
        let first = access.shared_offset(editor, 4);
        let words = to_words(editor, value);
        editor.share(words);
        for position in 0..access.word_count() {
            let (index, word) = (plus(editor, first, position), component(editor, words, position));
            home.write(editor, index, word);
        }
    } else {
        let first = access.shared_offset(editor, 2);
        editor.share(value);
        for position in 0..width {
            let (half, part) = (plus(editor, first, position), component(editor, value, position));
            home.write_half(editor, half, part);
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

    fn scalar_size(&self) -> u32 {
        scalar_of(self.ty).size()
    }

    /// The 32-bit words that it touches.
    fn word_count(&self) -> u32 {
        (self.width() * self.scalar_size()).div_ceil(4)
    }

    /// Whether it is a fixed part of one element, all of which may be read.
    fn is_in_one_element(&self) -> bool {
        match self.home.word {
            Word::Whole | Word::Atomic => self.word_count() == 1 && self.alignment >= 4,
            Word::Quad | Word::NamedQuad => {
                let fits = self.offset.constant % 16 / 4 + self.word_count() <= 4;
                self.alignment == 16
                    && fits
                    && (self.word_count() == 1 || self.may_read_whole_quad())
            }
        }
    }

    /// Whether the `vec4u` that it is in lies within the bytes that the host binds.
    fn may_read_whole_quad(&self) -> bool {
        let size = self.home.size.unwrap_or(0);
        size.is_multiple_of(16)
            || (self.offset.terms.is_empty() && (self.offset.constant | 15) < size)
    }

    fn repeats_offset(&self) -> bool {
        !self.offset.terms.is_empty() && (self.is_native() || !self.is_in_one_element())
    }

    fn is_native(&self) -> bool {
        scalar_of(self.ty).is_native()
    }

    /// The offset in `unit`s of bytes, free to copy.
    fn shared_offset(&self, editor: &mut Editor, unit: u32) -> ExprId {
        let offset = editor.offset_in_units(&self.offset, unit);
        editor.share(offset);
        offset
    }

    fn load(&self, editor: &mut Editor) -> ExprId {
        if self.is_native() {
            return self.load_native(editor);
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
        match (self.scalar_size() == 2, self.width()) {
            (true, 1) => {
                let halves = editor.bitcast(words, VEC2H);
                editor.member(halves, self.offset.constant / 2 % 2)
            }
            (true, 3) => {
                let halves = editor.bitcast(words, TypeId::vector(4, Scalar::F16));
                editor.swizzle(halves, &[0, 1, 2])
            }
            _ if self.ty.scalar() == Some(Scalar::Bool) => editor.convert(words, Scalar::Bool),
            _ => editor.bitcast(words, self.ty),
        }
    }

    /// No `bitcast` changes the width of wgpu's scalars, so each is put together with shifts.
    fn load_native(&self, editor: &mut Editor) -> ExprId {
        let scalar = scalar_of(self.ty);
        let first = self.shared_offset(editor, scalar.size().min(4));
        let bits = gather(editor, self.ty.with_scalar(scalar.unsigned()), |editor, position| {
            if scalar.size() == 8 {
                let [low, high] = [0, 1].map(|half| {
                    let index = plus(editor, first, 2 * position + half);
                    let word = self.word_at(editor, index);
                    editor.convert(word, Scalar::U64)
                });
                let high = editor.binary(high, BinaryOp::ShiftLeft, 32u32);
                return editor.binary(low, BinaryOp::Or, high);
            }
            let half = plus(editor, first, position);
            let (index, shift) = match editor.integer(half) {
                Some(half) => (editor.expr(half as u32 / 2), editor.expr(half as u32 % 2 * 16)),
                None => {
                    let again = editor.copy(half);
                    let which = editor.binary(again, BinaryOp::And, 1u32);
                    let index = editor.binary(half, BinaryOp::ShiftRight, 1u32);
                    (index, editor.binary(which, BinaryOp::Multiply, 16u32))
                }
            };
            let word = self.word_at(editor, index);
            let word = editor.binary(word, BinaryOp::ShiftRight, shift);
            editor.convert(word, Scalar::U16)
        });
        editor.bitcast(bits, self.ty)
    }

    /// The words that it touches, as a `u32` or a vector of them.
    fn load_words(&self, editor: &mut Editor) -> ExprId {
        let count = self.word_count();
        if self.is_in_one_element() {
            let index = editor.offset_in_units(&self.offset, self.home.word.bytes());
            if !self.home.word.is_quad() || count == 4 {
                return self.home.read(editor, index);
            }
            let element = match self.may_read_whole_quad() {
                true => self.home.read(editor, index),
                false => self.home.element(editor, index),
            };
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
        let word = match editor.integer(index) {
            _ if !self.home.word.is_quad() => return self.home.read(editor, index),
            Some(index) => {
                let quad = editor.expr(index as u32 / 4);
                let quad = self.home.element(editor, quad);
                editor.member(quad, index as u32 % 4)
            }
            None => {
                let copy = editor.copy(index);
                let quad = editor.binary(index, BinaryOp::ShiftRight, 2u32);
                let quad = self.home.element(editor, quad);
                let lane = editor.binary(copy, BinaryOp::And, 3u32);
                editor.element(quad, lane)
            }
        };
        editor.value(word)
    }
}

fn scalar_of(ty: TypeId) -> Scalar {
    ty.scalar().expect("accesses have been split")
}

/// A value that fills one to four words, as a `u32` or a vector of them.
fn to_words(editor: &mut Editor, value: ExprId) -> ExprId {
    let ty = editor.ty(value);
    let words = TypeId::vector(ty.width().unwrap_or(1) * scalar_of(ty).size() / 4, Scalar::U32);
    match scalar_of(ty) {
        Scalar::Bool => editor.convert(value, Scalar::U32),
        Scalar::I16 | Scalar::U16 => {
            let halves = editor.convert(value, Scalar::U16);
            let halves = editor.convert(halves, Scalar::U32);
            editor.share(halves);
            gather(editor, words, |editor, position| {
                let [low, high] = [0, 1].map(|half| component(editor, halves, 2 * position + half));
                let high = editor.binary(high, BinaryOp::ShiftLeft, 16u32);
                editor.binary(low, BinaryOp::Or, high)
            })
        }
        _ => editor.bitcast(value, words),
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
