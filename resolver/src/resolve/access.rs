//! Members, swizzles, indexing, `&` and `*`.

use std::slice;

use smalt_lang::{Diagnostic, ast};

use super::operand::{Form, Operand, Phase};
use super::{Fallible, Reported, Resolver};
use crate::eval::Operation;
use crate::sem::*;
use crate::wording::choices_help;

impl Resolver<'_> {
    #[inline(never)]
    pub(super) fn member(
        &mut self,
        base: &mut Operand,
        name: Symbol,
        span: Span,
    ) -> Fallible<Operand> {
        self.through_pointer(base)?;
        let store = base.ty.store();
        if store.is_vector() {
            let swizzle = self.swizzle(store, name, span)?;
            // Only the target of an assignment refers to several components at once.
            if swizzle.components().len() > 1 {
                *base = self.load(base)?;
            }
            return self.pick(base, swizzle, span);
        }
        let index =
            self.member_index(store, name).ok_or_else(|| self.no_member(store, name, span))?;
        self.mention_member(store, index, span);
        let ty = self.module.types.part(store, index).ok_or(Reported)?;
        self.apply(Operation::Member(index), slice::from_ref(base), base.ty.with_store(ty), span)
    }

    /// Notes the type of `base`, after which the user has typed a dot and no more.
    #[cold]
    pub(super) fn unfinished_member(&mut self, base: ast::ExprId, span: Span) -> Reported {
        self.body.has_gaps = true;
        if let Ok(base) = self.expr(base) {
            self.unfinished_members.push((span, base.ty.store()));
        }
        Reported
    }

    /// One or more components of a vector, or of a reference to one.
    pub(super) fn pick(
        &mut self,
        base: &Operand,
        swizzle: Swizzle,
        span: Span,
    ) -> Fallible<Operand> {
        let scalar = base.ty.store().scalar().ok_or(Reported)?;
        let ty = base.ty.with_store(TypeId::vector(swizzle.components().len() as u32, scalar));
        match *swizzle.components() {
            [only] => self.apply(Operation::Member(only.into()), slice::from_ref(base), ty, span),
            _ => self.apply(Operation::Swizzle(swizzle), slice::from_ref(base), ty, span),
        }
    }

    fn member_index(&mut self, ty: TypeId, name: Symbol) -> Option<u32> {
        self.member_indices.get(&(ty, name)).copied().or_else(|| {
            // The struct is a builtin's result, or is known to imported text.
            let name = self.intern(name);
            let members = &self.module.types.as_struct(ty)?.members;
            members.iter().position(|member| member.name == name).map(|index| index as u32)
        })
    }

    #[cold]
    fn no_member(&mut self, ty: TypeId, name: Symbol, span: Span) -> Reported {
        let name = self.text(name);
        let help = match self.module.types.get(ty) {
            Type::Struct(id) => {
                let members = self.module.types[id].members.iter();
                choices_help(name, members.map(|member| &self.module.names[member.name]))
            }
            Type::Scalar(_) => Some("to repeat a scalar, write `vec3(...)` or the like".to_owned()),
            Type::Array { .. } if name == "length" => {
                Some("a runtime-sized array's length is `arrayLength(&...)`".to_owned())
            }
            _ => None,
        };
        let message = format!("`{}` has no member `{name}`", self.show(ty));
        self.report(Diagnostic::error(span, message).with_optional_help(help))
    }

    /// Reads `name` as the components of the vector type `ty`.
    pub(super) fn swizzle(&mut self, ty: TypeId, name: Symbol, span: Span) -> Fallible<Swizzle> {
        let (name, size) = (self.text(name), ty.width().unwrap_or(0) as usize);
        let spell = |letters: &[u8; 4]| {
            let mut picks = [0; 4];
            for (pick, letter) in picks.get_mut(..name.len())?.iter_mut().zip(name.bytes()) {
                *pick = letters[..size].iter().position(|&known| known == letter)? as u8;
            }
            Some(Swizzle::new(&picks[..name.len()]))
        };
        spell(b"xyzw").or_else(|| spell(b"rgba")).ok_or_else(|| {
            let message = format!("`{}` has no component `{name}`", self.show(ty));
            let (position, colour) = (&"xyzw"[..size], &"rgba"[..size]);
            let help =
                format!("use one to four letters, all from `{position}` or all from `{colour}`");
            self.error_with_help(span, message, help)
        })
    }

    #[inline(never)]
    pub(super) fn index_value(&mut self, id: ast::ExprId) -> Fallible<Operand> {
        let index = self.value(id)?;
        if index.ty.is_scalar() && index.ty.is_standard_integer() {
            self.concretize(index)
        } else if index.ty.is_scalar() && index.ty.is_integer() {
            self.native_index(index)
        } else {
            Err(self.wrong_index(index))
        }
    }

    #[cold]
    fn wrong_index(&mut self, index: Operand) -> Reported {
        self.error(
            index.span,
            format!("an index must be `i32` or `u32`, not `{}`", self.show(index.ty)),
        )
    }

    #[inline(never)]
    pub(super) fn index(
        &mut self,
        mut base: Operand,
        index: Operand,
        span: Span,
    ) -> Fallible<Operand> {
        self.through_pointer(&mut base)?;
        if index.phase != Phase::Const {
            base = self.concretize(base)?;
        }
        let Some((element, _)) = self.module.types.indexed(base.ty.store()) else {
            return Err(
                self.error(span, format!("`{}` cannot be indexed", self.show(base.ty.store())))
            );
        };
        self.apply(Operation::Index, &[base, index], base.ty.with_store(element), span)
    }

    /// Makes the `*` of `p.x` and `p[i]` explicit.
    #[inline]
    pub(super) fn through_pointer(&mut self, base: &mut Operand) -> Fallible<()> {
        if base.ty.is_pointer() {
            self.require(Extension::PointerCompositeAccess, base.span, "leaving out `*` here");
            *base = self.dereference(*base, base.span)?;
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn dereference(&mut self, pointer: Operand, span: Span) -> Fallible<Operand> {
        if !pointer.ty.is_pointer() {
            return Err(
                self.error(span, format!("`*` needs a pointer, not `{}`", self.show(pointer.ty)))
            );
        }
        let kind = ExprKind::Deref(self.node(pointer));
        Ok(self.emit(kind, pointer.ty.to_reference(), Phase::Runtime, span))
    }

    #[inline(never)]
    pub(super) fn address_of(&mut self, operand: Operand, span: Span) -> Fallible<Operand> {
        let (Form::Node(reference), true) = (operand.form, operand.ty.is_reference()) else {
            let message = "`&` needs a variable or a part of one, but this is a value";
            return Err(self.error(span, message));
        };
        if operand.ty.space() == Some(AddressSpace::Handle) {
            return Err(self.error(span, "a texture or sampler has no address"));
        }
        if self.module.types.is_binding_array(operand.ty.store()) {
            let help = "pick one of its buffers with `[...]`";
            return Err(self.error_with_help(span, "a binding array has no address", help));
        }
        if let ExprKind::Member { base, .. } | ExprKind::Index { base, .. } =
            self.exprs[reference].kind
            && self.exprs.ty(base).store().is_vector()
        {
            return Err(self.error(span, "a vector's component has no address"));
        }
        Ok(self.emit(ExprKind::AddressOf(reference), operand.ty.to_pointer(), Phase::Runtime, span))
    }
}
