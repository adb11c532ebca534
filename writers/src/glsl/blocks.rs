//! Uniform and storage blocks.
//!
//! GLSL ES has no `offset`, so the gaps that `@align` and `@size` leave become members. A struct
//! with such gaps is declared again for blocks. Lowering has split every access into scalars,
//! vectors and matrices, so no value ever has that second type.

use std::borrow::Cow;

use smalt_transforms::sem::{
    AddressSpace, BindingPoint, GlobalId, Struct, Symbol, Type, TypeId, index_of,
};

use super::dialect::Printer;

/// The rules by which GLSL places the members of a block.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Packing {
    Std140,
    Std430,
}

impl Packing {
    pub fn of(space: AddressSpace) -> Packing {
        if space == AddressSpace::Uniform { Packing::Std140 } else { Packing::Std430 }
    }

    pub fn name(self) -> &'static str {
        if self == Packing::Std140 { "std140" } else { "std430" }
    }

    /// The alignment of a struct or array whose parts have the alignment `of_parts`.
    fn composite_align(self, of_parts: u32) -> u32 {
        if self == Packing::Std140 { of_parts.max(16) } else { of_parts }
    }
}

/// What a type is like in a block.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// Its alignment in GLSL, which knows nothing of `@align`.
    align: u32,
    /// Its size in GLSL.
    size: u32,
    /// The struct with padding that stands for it, or for its innermost element.
    twin: Option<Symbol>,
    /// A hash of its declaration, with the declarations that this names.
    fingerprint: u32,
}

/// The members of a struct, as a block holds them.
struct Members {
    /// For each member, its layout and the bytes before it that GLSL would not skip by itself.
    placed: Vec<(Layout, Gap)>,
    align: u32,
    end: u32,
    fingerprint: u32,
}

type Gap = std::ops::Range<u32>;

impl Printer<'_> {
    /// Whether a variable is a buffer whose block has the one member `value`. The members of a
    /// struct are the block's own, since only those may be runtime-sized.
    #[inline]
    pub(super) fn is_lone_member(&self, id: GlobalId) -> bool {
        let global = &self.module.globals[id];
        matches!(global.space, AddressSpace::Uniform | AddressSpace::Storage)
            && self.module.types.as_struct(global.ty).is_none()
            && self.dialect.constants != Some(id)
    }

    /// Writes a block from its name to its instance's, and returns the former.
    ///
    /// Blocks of one name must be declared alike in the stages of a program, and WGSL lets stages
    /// give one binding different types. So the name ends with a hash of the declaration.
    pub(super) fn interface_block(&mut self, id: GlobalId, point: BindingPoint) -> Symbol {
        let global = self.module.globals[id];
        let (ty, packing) = (global.ty, Packing::of(global.space));
        let definition = self.module.types.as_struct(ty);
        let members = definition.map(|definition| self.members(ty, definition, packing));
        let fingerprint = match &members {
            Some(members) => members.fingerprint,
            None => self.layout(ty, packing).fingerprint,
        };
        let hash = hash_of(&[fingerprint], global.access.name());
        let kind = if packing == Packing::Std140 { "Uniform" } else { "Storage" };
        let BindingPoint { group, binding } = point;
        let name = self.new_global_name(&format!("{kind}_{group}_{binding}_{:08x}", hash));
        self.name(name);
        self.out.push(" ");
        self.out.open();
        match definition.zip(members) {
            Some((definition, members)) => {
                self.write_members(ty, definition, &members, 0..0, packing)
            }
            None => {
                let (layout, value) = (self.layout(ty, packing), self.namer.hint("value"));
                self.write_member(ty, layout, value);
            }
        }
        self.out.close();
        self.out.push(" ");
        self.name(self.global_names[index_of(id)]);
        name
    }

    fn layout(&mut self, ty: TypeId, packing: Packing) -> Layout {
        let types = &self.module.types;
        let ty = match types.get(ty) {
            Type::Atomic(scalar) => TypeId::of(scalar),
            _ => ty,
        };
        if let Some(scalar) = ty.scalar() {
            let (columns, rows) = ty.matrix_shape().unwrap_or((1, ty.width().unwrap_or(1)));
            let fingerprint = hash_of(&[columns, rows], scalar.name());
            return Layout {
                align: types.align_of(ty),
                size: types.size_of(ty),
                twin: None,
                fingerprint,
            };
        }
        if let Some(&known) = self.dialect.layouts.get(&(ty, packing)) {
            return known;
        }
        let layout = match types.as_struct(ty) {
            Some(definition) => self.struct_layout(ty, definition, packing),
            None => self.array_layout(ty, packing),
        };
        self.dialect.layouts.insert((ty, packing), layout);
        layout
    }

    fn array_layout(&mut self, ty: TypeId, packing: Packing) -> Layout {
        let (element, count) = self.module.types.indexed(ty).expect("the type is an array");
        let inner = self.layout(element, packing);
        let mut layout = Layout {
            align: packing.composite_align(inner.align),
            size: self.module.types.size_of(ty),
            twin: inner.twin,
            fingerprint: hash_of(&[inner.fingerprint, count.fixed().unwrap_or(0)], ""),
        };
        if self.as_wrapped_array(ty).is_some() {
            if let Some(twin) = inner.twin {
                let name = self.new_type_name(&format!(
                    "Row{}_{}",
                    count.fixed().unwrap_or(0),
                    &self.namer[twin]
                ));
                self.declare(|printer| {
                    let (name, twin) = (&printer.namer[name], &printer.namer[twin]);
                    write!(printer.out, "struct {name} {{ {twin} items");
                    printer.dimension(count);
                    printer.out.push("; };");
                });
                layout.twin = Some(name);
            }
            layout.fingerprint = self.named(ty, layout);
        }
        layout
    }

    fn struct_layout(&mut self, ty: TypeId, definition: &Struct, packing: Packing) -> Layout {
        let members = self.members(ty, definition, packing);
        let align = packing.composite_align(members.align);
        let size = self.module.types.size_of(ty);
        let size = size.checked_next_multiple_of(align).unwrap_or(size);
        let tail = gap(members.end, align, size);
        let mut layout = Layout { align, size, twin: None, fingerprint: members.fingerprint };
        let is_changed = |(layout, gap): &(Layout, Gap)| layout.twin.is_some() || !gap.is_empty();
        if !tail.is_empty() || members.placed.iter().any(is_changed) {
            let hint = [&self.module.names[definition.name], "_", packing.name()].concat();
            let name = self.new_type_name(&hint);
            self.declare(|printer| {
                write!(printer.out, "struct {} ", &printer.namer[name]);
                printer.out.open();
                printer.write_members(ty, definition, &members, tail, packing);
                printer.out.close();
                printer.out.push(";");
            });
            layout.twin = Some(name);
        }
        Layout { fingerprint: self.named(ty, layout), ..layout }
    }

    /// The fingerprint of a type that is declared as a struct, with that struct's name.
    fn named(&mut self, ty: TypeId, layout: Layout) -> u32 {
        if layout.twin.is_none() {
            // Spelling the type gives it a name; the text itself is not wanted here.
            let start = self.out.interrupt();
            self.element_type(ty);
            self.out.move_since(start, &mut Default::default());
        }
        let name = self.text_of(layout.twin.or(self.type_names[ty.index()]));
        hash_of(&[layout.fingerprint, layout.size], name)
    }

    fn members(&mut self, ty: TypeId, definition: &Struct, packing: Packing) -> Members {
        let placed = Vec::with_capacity(definition.members.len());
        let mut members = Members { placed, align: 4, end: 0, fingerprint: 0 };
        for (member, index) in definition.members.iter().zip(0..) {
            let (layout, name) = (self.layout(member.ty, packing), self.member_name(ty, index));
            members.placed.push((layout, gap(members.end, layout.align, member.offset)));
            members.align = members.align.max(layout.align);
            members.end = member.offset.saturating_add(layout.size);
            members.fingerprint = hash_of(
                &[members.fingerprint, layout.fingerprint, member.offset],
                &self.namer[name],
            );
        }
        members
    }

    fn write_members(
        &mut self,
        ty: TypeId,
        definition: &Struct,
        members: &Members,
        tail: Gap,
        packing: Packing,
    ) {
        // No member's name may start as those of the padding do.
        let mut prefix = Cow::Borrowed("pad");
        let count = definition.members.len() as u32;
        let has_gaps = !tail.is_empty() || members.placed.iter().any(|(_, gap)| !gap.is_empty());
        while has_gaps
            && (0..count).any(|index| {
                let name = self.member_name(ty, index);
                self.namer[name].starts_with(&*prefix)
            })
        {
            prefix.to_mut().push('x');
        }
        for ((member, (layout, gap)), index) in
            definition.members.iter().zip(&members.placed).zip(0..)
        {
            self.padding(&prefix, gap.clone(), packing);
            let name = self.member_name(ty, index);
            self.write_member(member.ty, *layout, name);
        }
        self.padding(&prefix, tail, packing);
    }

    fn write_member(&mut self, ty: TypeId, layout: Layout, name: Symbol) {
        self.out.line();
        match layout.twin {
            Some(twin) => self.name(twin),
            None => self.element_type(ty),
        }
        self.out.push(" ");
        self.name(name);
        self.dimensions(ty);
        self.out.push(";");
    }

    /// Fills a gap with members that leave the struct's alignment as it is.
    fn padding(&mut self, prefix: &str, mut gap: Gap, packing: Packing) {
        let (element, stride) =
            if packing == Packing::Std140 { ("uvec4", 16) } else { ("uint", 4) };
        while !gap.is_empty() {
            let (start, count) = (gap.start, (gap.end - gap.start) / stride);
            self.out.line();
            if count > 0 && start.is_multiple_of(stride) {
                write!(self.out, "{element} {prefix}{start}[{count}];");
                gap.start += count * stride;
            } else {
                write!(self.out, "uint {prefix}{start};");
                gap.start += 4;
            }
        }
    }
}

/// The bytes from `end` to `wanted`, unless rounding up to `align` gets there anyway.
fn gap(end: u32, align: u32, wanted: u32) -> Gap {
    if end.checked_next_multiple_of(align) == Some(wanted) { 0..0 } else { end..wanted }
}

/// A library's hash could change with its version or the platform, and names with it.
fn hash_of(numbers: &[u32], name: &str) -> u32 {
    let words = numbers.iter().copied().chain(name.bytes().map(u32::from));
    words.fold(1, |hash, word| (hash ^ word).wrapping_mul(0x9e37_79b1).rotate_left(15))
}
