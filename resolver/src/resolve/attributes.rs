//! Attributes: which may stand where, and their arguments.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smalt_lang::Diagnostic;
use smalt_lang::ast::{Attribute, ExprId, ExprKind, List, Number};

use super::{Fallible, Reported, Resolver};
use crate::keywords::{Keyword, keywords};
use crate::sem::Span;
use crate::wording::{counted, did_you_mean};

keywords! {
    pub(super) enum Attr {
        Align = "align",
        Binding = "binding",
        BlendSrc = "blend_src",
        Builtin = "builtin",
        Coherent = "coherent",
        Compute = "compute",
        Const = "const",
        Diagnostic = "diagnostic",
        EarlyDepthTest = "early_depth_test",
        Fragment = "fragment",
        Group = "group",
        Id = "id",
        Interpolate = "interpolate",
        Invariant = "invariant",
        Location = "location",
        MustUse = "must_use",
        SamplerState = "sampler_state",
        Size = "size",
        SubgroupSize = "subgroup_size",
        Vertex = "vertex",
        Volatile = "volatile",
        WorkgroupSize = "workgroup_size",
    }
}

/// The attributes that WGSL has, without their `@`.
pub const ATTRIBUTE_NAMES: &[&str] = <Attr as crate::keywords::Keyword>::NAMES;

impl Attr {
    fn arity(self) -> RangeInclusive<usize> {
        use Attr::*;
        match self {
            Coherent | Compute | Const | Fragment | Invariant | MustUse | Vertex | Volatile => {
                0..=0
            }
            Builtin | Interpolate => 1..=2,
            Diagnostic => 2..=2,
            SamplerState => 3..=3,
            WorkgroupSize => 1..=3,
            Align | Binding | BlendSrc | EarlyDepthTest | Group | Id | Location | Size
            | SubgroupSize => 1..=1,
        }
    }
}

/// An attribute with the right number of arguments.
#[derive(Clone, Copy)]
pub(super) struct Given<'a> {
    pub name: Attr,
    pub args: &'a [ExprId],
    pub span: Span,
}

/// The attributes of one construct.
#[derive(Default)]
pub(super) struct Attributes<'a>(SmallVec<[Given<'a>; 3]>);

impl<'a> Attributes<'a> {
    #[inline]
    pub fn get(&self, name: Attr) -> Option<Given<'a>> {
        self.0.iter().copied().find(|given| given.name == name)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<'a> Resolver<'a> {
    /// Checks the attributes of `place`, such as "a parameter". Any `@diagnostic` among them
    /// changes the current filters, which the caller puts back.
    #[inline]
    pub(super) fn attributes(
        &mut self,
        list: List<Attribute>,
        allowed: &[Attr],
        place: &str,
    ) -> Fallible<Attributes<'a>> {
        let mut attributes = Attributes::default();
        if !list.is_empty() {
            self.gather_attributes(list, allowed, place, &mut attributes)?;
        }
        Ok(attributes)
    }

    fn gather_attributes(
        &mut self,
        list: List<Attribute>,
        allowed: &[Attr],
        place: &str,
        attributes: &mut Attributes<'a>,
    ) -> Fallible<()> {
        let ast = self.ast;
        let mut rules = FxHashMap::default();
        for attribute in &ast[list] {
            let given = self.attribute(attribute)?;
            let Given { name, span, .. } = given;
            if !allowed.contains(&name) {
                return Err(self.error(span, format!("`@{name}` cannot be applied to {place}")));
            } else if name == Attr::Diagnostic {
                let (rule, _) = self.apply_filter(given.args)?;
                if let Some(first) = rules.insert(rule, span) {
                    return Err(self.clash(span, first, "two attributes name the same rule"));
                }
            } else if let Some(first) = attributes.get(name) {
                return Err(self.clash(span, first.span, format!("`@{name}` is given twice")));
            } else {
                attributes.0.push(given);
            }
        }
        Ok(())
    }

    /// Applies the attributes of a statement or block.
    #[inline]
    pub(super) fn statement_attributes(&mut self, list: List<Attribute>) {
        if !list.is_empty() {
            _ = self.attributes(list, &[Attr::Diagnostic], "a statement");
        }
    }

    fn attribute(&mut self, attribute: &Attribute) -> Fallible<Given<'a>> {
        let (text, span) = (self.text(attribute.name), attribute.span);
        let name = Attr::from_name(text).ok_or_else(|| self.unknown_attribute(text, span))?;
        let args = attribute.args.map_or(&[][..], |args| &self.ast[args]);
        let (least, most) = name.arity().into_inner();
        if most == 0 && attribute.args.is_some() {
            return Err(self.error(span, format!("`@{name}` takes no parentheses")));
        }
        if !name.arity().contains(&args.len()) {
            let range = if least == most { String::new() } else { format!("{least} to ") };
            let message = format!("`@{name}` takes {range}{}", counted(most, "argument"));
            return Err(self.error(span, message));
        }
        Ok(Given { name, args, span })
    }

    #[cold]
    fn unknown_attribute(&mut self, name: &str, span: Span) -> Reported {
        let help = match name {
            "stage" => Some("write `@vertex`, `@fragment` or `@compute`".to_owned()),
            "set" => Some("WGSL calls it `@group`".to_owned()),
            "numthreads" => Some("WGSL calls it `@workgroup_size`".to_owned()),
            "block" | "stride" => Some("only early drafts of WGSL had it".to_owned()),
            _ => did_you_mean(name, Attr::NAMES.iter().copied()),
        };
        let error = Diagnostic::error(span, format!("unknown attribute `@{name}`"));
        self.report(error.with_optional_help(help))
    }

    /// The argument of an attribute that takes one constant integer that is not negative.
    pub(super) fn attribute_number(&mut self, given: Given<'_>) -> Fallible<u32> {
        // Nearly every one is a plain number, which need not become a constant.
        if let ExprKind::Number(Number::AbstractInt(value @ 0..=0x7fff_ffff)) =
            self.ast[given.args[0]].kind
        {
            return Ok(value as u32);
        }
        let operand = self.concrete_value(given.args[0])?;
        let integer = |value| {
            self.module.constants.integer(value).filter(|_| operand.ty.is_standard_integer())
        };
        let problem = match operand.constant().map(integer) {
            Some(Some(value)) if let Ok(number) = value.try_into() => return Ok(number),
            Some(Some(_)) => "not be negative".to_owned(),
            Some(None) => format!("be `i32` or `u32`, not `{}`", self.show(operand.ty)),
            None => "be a const-expression".to_owned(),
        };
        Err(self.error(operand.span, format!("the argument of `@{}` must {problem}", given.name)))
    }

    /// As [`attribute_number`](Self::attribute_number), for an attribute that may be absent.
    pub(super) fn optional_number(
        &mut self,
        attributes: &Attributes<'_>,
        name: Attr,
    ) -> Fallible<Option<u32>> {
        attributes.get(name).map(|given| self.attribute_number(given)).transpose()
    }
}
