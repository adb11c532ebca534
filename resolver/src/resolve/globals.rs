//! Variables and values at module scope, and what those in functions share with them.

use smalt_lang::ast::{self, Variable, VariableKind};

use super::attributes::{Attr, Attributes};
use super::operand::{Operand, Phase};
use super::{Fallible, Meaning, Resolver};
use crate::sem::*;

impl Resolver<'_> {
    pub(super) fn module_variable(&mut self, variable: &Variable) -> Fallible<Meaning> {
        match variable.kind {
            VariableKind::Const => {
                self.attributes(variable.attributes, &[], "a `const`")?;
                self.constant(variable)
            }
            VariableKind::Override => self.overridable(variable),
            VariableKind::Var => self.global(variable),
            VariableKind::Let => {
                let message = "a `let` must be inside a function";
                Err(self.error_with_help(
                    variable.name.span,
                    message,
                    "use `const` at module scope",
                ))
            }
        }
    }

    /// The type and first value of a declaration. Only a `const` can stay abstract.
    #[inline]
    pub(super) fn type_and_value(
        &mut self,
        variable: &Variable,
    ) -> Fallible<(TypeId, Option<Operand>)> {
        let ty = variable.ty.map(|ty| self.ty(ty));
        let value = variable.initializer.map(|value| self.value(value)).transpose()?;
        let value = match (ty.transpose()?, value) {
            (Some(ty), None) => return Ok((ty, None)),
            (Some(ty), Some(value)) => self.coerce(value, ty, "this declaration")?,
            (None, Some(value)) if variable.kind == VariableKind::Const => value,
            (None, Some(value)) => self.concretize(value)?,
            (None, None) => {
                let message =
                    format!("`{}` needs a type or an initializer", self.text(variable.name.symbol));
                return Err(self.error(variable.name.span, message));
            }
        };
        Ok((value.ty, Some(value)))
    }

    /// Where to point at the type of a declaration.
    pub(super) fn type_span(&self, variable: &Variable) -> Span {
        variable.ty.map_or(variable.name.span, |ty| self.ast[ty].span)
    }

    /// The address space and access mode that a `var` spells out.
    pub(super) fn var_template(
        &mut self,
        variable: &Variable,
    ) -> Fallible<Option<(AddressSpace, Access)>> {
        match self.ast[variable.template] {
            [] => Ok(None),
            [space] => self.space_and_access(space, None).map(Some),
            [space, access] => self.space_and_access(space, Some(access)).map(Some),
            [.., extra] => {
                let message = "a `var` takes only an address space and an access mode";
                Err(self.error(self.ast[extra].span, message))
            }
        }
    }

    pub(super) fn constant(&mut self, variable: &Variable) -> Fallible<Meaning> {
        let (_, value) = self.type_and_value(variable)?;
        let value = value.expect("the grammar demands an initializer");
        value.constant().map(Meaning::Const).ok_or_else(|| {
            let instead = if self.body.function.is_some() { "let" } else { "override" };
            let help =
                format!("use `{instead}` for a value that is not known when the shader is created");
            self.error_with_help(value.span, "a `const` needs a const-expression", help)
        })
    }

    pub(super) fn const_assert(&mut self, condition: ast::ExprId) -> Fallible<()> {
        let value = self.value(condition)?;
        let value = self.coerce(value, TypeId::BOOL, "an assertion")?;
        match value.constant() {
            Some(id) if self.module.constants.is_zero(id) => {
                Err(self.error(value.span, "this assertion is false"))
            }
            Some(_) => Ok(()),
            None => Err(self.error(value.span, "`const_assert` needs a const-expression")),
        }
    }

    fn overridable(&mut self, variable: &Variable) -> Fallible<Meaning> {
        let attributes = self.attributes(variable.attributes, &[Attr::Id], "an `override`")?;
        let (ty, value) = self.type_and_value(variable)?;
        if !ty.is_scalar() {
            let message = format!("an `override` must be a scalar, not `{}`", self.show(ty));
            return Err(self.error(self.type_span(variable), message));
        }
        if self.module.types.has(ty, Traits::HAS_INT64) {
            let message = format!("an `override` cannot be of type `{}`", self.show(ty));
            let help = "a pipeline gives each value as an `f64`, which cannot hold them all";
            return Err(self.error_with_help(self.type_span(variable), message, help));
        }
        let declaration = Override {
            name: Some(self.intern(variable.name.symbol)),
            id: self.override_id(&attributes)?,
            ty,
            initializer: self.early_initializer(value)?,
            span: variable.name.span,
        };
        Ok(Meaning::Override(self.module.overrides.add(declaration)))
    }

    fn override_id(&mut self, attributes: &Attributes<'_>) -> Fallible<Option<u16>> {
        let Some(given) = attributes.get(Attr::Id) else { return Ok(None) };
        let Ok(id) = u16::try_from(self.attribute_number(given)?) else {
            return Err(self.error(given.span, "an `@id` must be from 0 to 65535"));
        };
        match self.override_ids.insert(id, given.span) {
            Some(first) => {
                Err(self.clash(given.span, first, format!("two overrides have `@id({id})`")))
            }
            None => Ok(Some(id)),
        }
    }

    fn early_initializer(&mut self, value: Option<Operand>) -> Fallible<Option<ExprId>> {
        match value {
            Some(Operand { phase: Phase::Runtime, span, .. }) => Err(self.error(
                span,
                "at module scope, an initializer can use only constants and overrides",
            )),
            _ => Ok(value.map(|value| self.node(value))),
        }
    }

    fn global(&mut self, variable: &Variable) -> Fallible<Meaning> {
        use AddressSpace::*;
        let span = variable.name.span;
        let template = self.var_template(variable)?;
        let (space, access) = template.unwrap_or((Handle, Access::Read));
        let (ty, value) = self.type_and_value(variable)?;
        let (array, ty) = match self.module.types.get(ty) {
            Type::BindingArray { element, .. } => (Some(ty), element),
            _ => (None, ty),
        };
        if array.is_some() && !matches!(space, Uniform | Storage | Handle) {
            let message = format!("a binding array holds resources, so it cannot be in `{space}`");
            return Err(self.error(self.type_span(variable), message));
        }
        if space == Function {
            return Err(self.error(span, "a `var<function>` must be inside a function"));
        }
        if space == Handle && !self.module.types.has(ty, Traits::HANDLE) {
            let help = "write `var<private>`, `var<workgroup>`, `var<uniform>` or `var<storage>`";
            return Err(self.error_with_help(span, "this variable needs an address space", help));
        }
        self.check_store(View { space, access, store: ty }, self.type_span(variable))?;
        if let Some(value) = value.filter(|_| space != Private) {
            let message = format!("a variable in `{space}` cannot have an initializer");
            return Err(self.error(value.span, message));
        }

        let mut global = Global::new(self.intern(variable.name.symbol), space, ty);
        (global.access, global.array, global.span) = (access, array, span);
        global.initializer = self.early_initializer(value)?;
        // The variable can be used whether or not its attributes are right.
        _ = self.bind(&mut global, variable);
        Ok(Meaning::Global(self.module.globals.add(global)))
    }

    #[inline]
    fn memory_qualifier(
        &mut self,
        attributes: &Attributes<'_>,
        name: Attr,
        space: AddressSpace,
    ) -> Fallible<bool> {
        let Some(given) = attributes.get(name) else { return Ok(false) };
        self.require_dialect(given.span, &format!("`@{name}`"));
        if space != AddressSpace::Storage {
            return Err(
                self.error(given.span, format!("only a `storage` variable can be `@{name}`"))
            );
        }
        Ok(true)
    }

    fn bind(&mut self, global: &mut Global, variable: &Variable) -> Fallible<()> {
        use AddressSpace::*;
        if !matches!(global.space, Uniform | Storage | Handle) {
            return self
                .attributes(variable.attributes, &[], "a variable that is not a resource")
                .map(drop);
        }
        let allowed =
            [Attr::Group, Attr::Binding, Attr::SamplerState, Attr::Coherent, Attr::Volatile];
        let attributes = self.attributes(variable.attributes, &allowed, "a variable")?;
        let group = self.optional_number(&attributes, Attr::Group)?;
        let binding = self.optional_number(&attributes, Attr::Binding)?;

        global.is_coherent = self.memory_qualifier(&attributes, Attr::Coherent, global.space)?;
        global.is_volatile = self.memory_qualifier(&attributes, Attr::Volatile, global.space)?;

        if let Some(given) = attributes.get(Attr::SamplerState) {
            self.require(Extension::SmaltLiteralSamplers, given.span, "`@sampler_state`");
            if self.module.types.get(global.declared_type())
                != (Type::Sampler { comparison: false })
            {
                return Err(self.error(given.span, "only a `sampler` can have `@sampler_state`"));
            }
            if group.or(binding).is_some() {
                return Err(
                    self.error(given.span, "a literal sampler has no `@group` or `@binding`")
                );
            }
            global.sampler_state = Some(SamplerState::new(
                self.word(given.args[0], "kind of coordinates")?,
                self.word(given.args[1], "address mode")?,
                self.word(given.args[2], "filter")?,
            ));
            return Ok(());
        }
        global.binding = group.zip(binding).map(|(group, binding)| BindingPoint { group, binding });
        if global.binding.is_none() {
            return Err(self.error(global.span, "a resource needs both `@group` and `@binding`"));
        }
        Ok(())
    }
}
