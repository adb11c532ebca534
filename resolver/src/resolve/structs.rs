//! Struct declarations.

use smalt_lang::ast::{Field, Ident};
use smalt_lang::limits;

use super::attributes::{Attr, Given};
use super::{Fallible, Meaning, Reported, Resolver};
use crate::sem::*;

const MEMBER_ATTRIBUTES: &[Attr] = {
    use Attr::*;
    &[Align, Size, Builtin, Location, BlendSrc, Interpolate, Invariant]
};

impl Resolver<'_> {
    pub(super) fn structure(&mut self, name: Ident, fields: &[Field]) -> Fallible<Meaning> {
        if fields.is_empty() {
            return Err(self.error(name.span, "a struct needs at least one member"));
        }
        if fields.len() > limits::STRUCT_MEMBERS {
            return Err(self.over_limit(name.span, limits::STRUCT_MEMBERS, "members in a struct"));
        }
        let mut members = Vec::with_capacity(fields.len());
        for (index, field) in fields.iter().enumerate() {
            members.extend(self.struct_member(field, index + 1 == fields.len()));
        }
        if members.len() < fields.len() {
            return Err(Reported);
        }
        self.check_struct_locations(&members)?;

        let mut definition = Struct::new(self.intern(name.symbol), members);
        definition.span = name.span;
        let ty = self.module.types.add_struct(definition);
        for (index, Field { name, .. }) in fields.iter().enumerate() {
            self.mention_member(ty, index as u32, name.span);
            if let Some(first) = self.member_indices.insert((ty, name.symbol), index as u32) {
                let message = format!("two members are called `{}`", self.text(name.symbol));
                self.clash(name.span, fields[first as usize].name.span, message);
            }
        }
        self.check_composite(ty, name.span).map(Meaning::Type)
    }

    fn struct_member(&mut self, field: &Field, is_last: bool) -> Fallible<Member> {
        let ty = self.ty(field.ty)?;
        let span = self.ast[field.ty].span;
        match self.module.types.get(ty) {
            Type::Array { count: Count::Runtime, .. } if is_last => {}
            Type::Array { count: Count::Runtime, .. } => {
                return Err(self.error(span, "only a struct's last member can be runtime-sized"));
            }
            _ => self.check_part(ty, span, "a struct's member")?,
        }
        let mut member = Member::new(self.intern(field.name.symbol), ty);
        member.span = field.name.span;
        if !field.attributes.is_empty() {
            let attributes =
                self.attributes(field.attributes, MEMBER_ATTRIBUTES, "a struct's member")?;
            member.io = self.io(&attributes, ty)?;
            member.align =
                attributes.get(Attr::Align).map(|given| self.alignment(given, ty)).transpose()?;
            member.size =
                attributes.get(Attr::Size).map(|given| self.size(given, ty)).transpose()?;
        }
        Ok(member)
    }

    fn alignment(&mut self, given: Given<'_>, ty: TypeId) -> Fallible<u32> {
        let (align, least) = (self.attribute_number(given)?, self.module.types.align_of(ty));
        let message = if !align.is_power_of_two() {
            format!("an alignment must be a power of two, but this is {align}")
        } else if align < least {
            format!(
                "`{}` needs an alignment of at least {least}, but this is {align}",
                self.show(ty)
            )
        } else {
            return Ok(align);
        };
        Err(self.error(given.span, message))
    }

    fn size(&mut self, given: Given<'_>, ty: TypeId) -> Fallible<u32> {
        let (size, least) = (self.attribute_number(given)?, self.module.types.size_of(ty));
        let message = if !self.module.types.has(ty, Traits::CREATION_FIXED) {
            "`@size` cannot be applied to a runtime-sized array".to_owned()
        } else if size < least {
            format!("`{}` takes {least} bytes, more than the {size} given here", self.show(ty))
        } else {
            return Ok(size);
        };
        Err(self.error(given.span, message))
    }
}
