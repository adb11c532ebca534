//! What each address space may hold.

use smalt_lang::{Diagnostic, limits};

use super::{Fallible, Reported, Resolver};
use crate::sem::*;

/// Checks that a value, or a variable that is not a buffer, is not absurdly large.
pub(crate) fn check_value_size(module: &Module, ty: TypeId) -> Result<(), String> {
    if module.types.size_of(ty) <= limits::VALUE_BYTES {
        return Ok(());
    }
    let (name, limit) = (module.type_name(ty), limits::VALUE_BYTES);
    Err(format!("`{name}` is over the limit of {limit} bytes for what is not in a buffer"))
}

impl Resolver<'_> {
    /// Checks the type of a value that `role`, such as "a `let`", holds.
    #[inline]
    pub(super) fn check_constructible(
        &mut self,
        ty: TypeId,
        span: Span,
        role: &str,
    ) -> Fallible<()> {
        if ty.scalar().is_some() {
            Ok(())
        } else if self.module.types.has(ty, Traits::CONSTRUCTIBLE) {
            check_value_size(self.module, ty).map_err(|message| self.error(span, message))
        } else {
            Err(self.wrong_contents(ty, span, role, Traits::CONSTRUCTIBLE))
        }
    }

    /// Checks the store type of a variable.
    pub(super) fn check_store(&mut self, view: View, span: Span) -> Fallible<()> {
        use AddressSpace::*;
        let ty = view.store;
        let traits = self.module.types.traits(ty);
        let is_buffer = matches!(self.module.types.get(ty), Type::Buffer(_));
        let (needed, forbidden) = match view.space {
            Function => (Traits::CONSTRUCTIBLE, Traits::empty()),
            Private => (Traits::CONSTRUCTIBLE, Traits::HAS_CHROMIUM_MATRIX),
            Workgroup => (Traits::FIXED_FOOTPRINT, Traits::HAS_SUBGROUP_MATRIX),
            Storage if view.access == Access::Read => (Traits::HOST_SHAREABLE, Traits::HAS_ATOMIC),
            Storage => (Traits::HOST_SHAREABLE, Traits::empty()),
            Uniform if is_buffer => (Traits::CREATION_FIXED, Traits::empty()),
            Uniform => (Traits::HOST_SHAREABLE | Traits::CONSTRUCTIBLE, Traits::empty()),
            Immediate => (
                Traits::HOST_SHAREABLE | Traits::CONSTRUCTIBLE,
                Traits::HAS_ARRAY | Traits::HAS_INT16,
            ),
            Handle => (Traits::HANDLE, Traits::empty()),
        };
        let broken = (needed - traits) | (forbidden & traits);
        if !broken.is_empty() {
            let place = format!("the `{}` address space", view.space);
            return Err(self.wrong_contents(ty, span, &place, broken));
        }
        match view.space {
            Storage => Ok(()),
            Uniform => self.check_uniform_layout(ty, span),
            Function | Private | Workgroup | Immediate | Handle => {
                check_value_size(self.module, ty).map_err(|message| self.error(span, message))
            }
        }
    }

    /// Checks the store type of a pointer: a variable, or a view of a buffer, must be able to
    /// have it.
    pub(super) fn check_pointee(&mut self, view: View, span: Span) -> Fallible<()> {
        let types = &self.module.types;
        let is_buffer = matches!(types.get(view.store), Type::Buffer(Count::Runtime));
        let is_view = types.runtime_array(view.store).is_some()
            && types.has(view.store, Traits::HOST_SHAREABLE)
            && !types.has(view.store, Traits::HAS_ATOMIC);
        let may_hold_buffers =
            matches!(view.space, AddressSpace::Uniform | AddressSpace::Workgroup);
        if may_hold_buffers && (is_buffer || is_view) && self.has(Extension::BufferView) {
            return Ok(());
        }
        if view.space == AddressSpace::Function && self.is_ray_query(view.store) {
            return Ok(());
        }
        self.check_store(view, span)
    }

    pub(super) fn is_ray_query(&self, ty: TypeId) -> bool {
        self.module.may_be_native && matches!(self.module.types.get(ty), Type::RayQuery { .. })
    }

    /// Says why `place` cannot hold a type. `broken` are the traits that it wrongly has or lacks.
    #[cold]
    fn wrong_contents(&mut self, ty: TypeId, span: Span, place: &str, broken: Traits) -> Reported {
        let traits = self.module.types.traits(ty);
        let help = if ty.is_pointer() {
            "only a `let` or a parameter can be a pointer"
        } else if traits.contains(Traits::HANDLE) {
            "declare a texture or sampler at module scope, as a `var` with no address space"
        } else if self.module.types.is_binding_array(ty) {
            "only a variable with `@group` and `@binding` can be a binding array"
        } else if self.is_ray_query(ty) {
            "a ray query is a `var` in a function, and only its address can be passed"
        } else if traits.contains(Traits::HAS_SUBGROUP_MATRIX) {
            "a subgroup matrix lives in a function; load and store it with its builtin functions"
        } else if broken.contains(Traits::HAS_INT16) {
            "immediate data cannot hold 16-bit integers"
        } else if broken.contains(Traits::HAS_ARRAY) {
            "immediate data cannot hold arrays"
        } else if traits.contains(Traits::FIXED_FOOTPRINT)
            && !traits.contains(Traits::CREATION_FIXED)
        {
            "only a `workgroup` variable can have a size that an override gives"
        } else if broken.contains(Traits::HOST_SHAREABLE) {
            "the host cannot share a `bool`; use a `u32`"
        } else if traits.contains(Traits::HAS_ATOMIC) && broken != Traits::FIXED_FOOTPRINT {
            "atomics live only in `var<workgroup>` and `var<storage, read_write>`"
        } else if !traits.contains(Traits::FIXED_FOOTPRINT) {
            "only a `storage` variable can take its size from the bound buffer"
        } else {
            "a buffer lives only in `storage`, `uniform` and `workgroup`"
        };
        let error = match self.member_at_fault(ty, broken) {
            Some((owner, member)) => {
                let (name, owner) = (&self.module.names[member.name], self.show(owner));
                let found = self.show(member.ty);
                let message =
                    format!("{place} cannot hold `{found}`, the type of `{owner}.{name}`");
                Diagnostic::error(member.span, message)
                    .with_note(span, format!("`{}` is used here", self.show(ty)))
            }
            None => Diagnostic::error(span, format!("{place} cannot hold `{}`", self.show(ty))),
        };
        self.report(error.with_help(help))
    }

    /// The innermost member that is to blame for the traits in `broken`, with its struct.
    fn member_at_fault(&self, mut ty: TypeId, broken: Traits) -> Option<(TypeId, Member)> {
        let types = &self.module.types;
        let allowed = broken - types.traits(ty);
        let is_at_fault = |part: TypeId| types.traits(part) & broken != allowed;
        let mut found = None;
        loop {
            ty = match types.get(ty) {
                Type::Array { element, .. } if is_at_fault(element) => element,
                Type::Struct(id) => {
                    let members = &types[id].members;
                    let member = *members.iter().find(|member| is_at_fault(member.ty))?;
                    found = Some((ty, member));
                    member.ty
                }
                _ => return found.filter(|(_, member)| member.span != Span::NONE),
            };
        }
    }

    /// The rules of uniform buffers on a host without `uniform_buffer_standard_layout`.
    pub(super) fn check_uniform_layout(&mut self, ty: TypeId, used_at: Span) -> Fallible<()> {
        if !self.module.has_strict_uniform_layout
            || self.is_import
            || !self.has_uniform_layout.insert(ty)
        {
            return Ok(());
        }
        match self.module.types.get(ty) {
            Type::Array { element, .. } => {
                let stride = self.module.types.stride_of(element);
                if !stride.is_multiple_of(16) {
                    let message = format!(
                        "the elements of `{}` are {stride} bytes apart, not a multiple of 16",
                        self.show(ty)
                    );
                    let fix = "use `vec4` elements, or a struct with `@size(16)` on its member";
                    return Err(self.layout_error(used_at, message, fix.to_owned()));
                }
                self.check_uniform_layout(element, used_at)
            }
            Type::Struct(id) => {
                for index in 0..self.module.types[id].members.len() {
                    self.check_uniform_member(id, index)?;
                    let member = self.module.types[id].members[index];
                    self.check_uniform_layout(member.ty, member.span)?;
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    #[inline(never)]
    fn check_uniform_member(&mut self, id: StructId, index: usize) -> Fallible<()> {
        let Module { types, names, .. } = &*self.module;
        let members = &types[id].members;
        let Member { name, ty, offset, span, .. } = members[index];
        let (name, align) = (&names[name], types.uniform_align(ty));
        if !offset.is_multiple_of(align) {
            let message = format!("`{name}` is at offset {offset}, not at a multiple of {align}");
            let moved = offset.next_multiple_of(align);
            let fix =
                format!("add `@align({align})` to `{name}`, which moves it to offset {moved}");
            return Err(self.layout_error(span, message, fix));
        }
        let room = u64::from(types.size_of(ty)).next_multiple_of(16);
        match members.get(index + 1) {
            Some(next)
                if types.as_struct(ty).is_some() && u64::from(next.offset - offset) < room =>
            {
                let message = format!(
                    "`{}` is at offset {}, but the struct `{name}` at offset {offset} takes {room} bytes",
                    &names[next.name], next.offset
                );
                let fix = format!("add `@align(16)` to `{}`", &names[next.name]);
                Err(self.layout_error(next.span, message, fix))
            }
            _ => Ok(()),
        }
    }

    fn layout_error(&mut self, span: Span, problem: String, fix: String) -> Reported {
        let error = Diagnostic::error(span, format!("in a uniform buffer, {problem}"));
        let rule =
            "the host does not allow `uniform_buffer_standard_layout`, which lifts this rule";
        self.report(error.with_note(Span::NONE, rule).with_help(fix))
    }
}
