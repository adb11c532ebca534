//! What each stage may do, through any chain of calls.

use smalt_lang::Diagnostic;

use super::{Footprints, Rules};
use crate::analysis::MOST_NOTES;
use crate::sem::*;
use crate::severities::WGPU_ALLOWS;
use crate::{Dialect, ImplicitLod};

/// Something that not every stage may do.
#[derive(Clone, Copy)]
pub(super) enum Restricted {
    Builtin(Builtin),
    Discard,
    Variable(GlobalId),
}

/// The stages that may do something. Each rule lists those that it allows, so a new stage may do
/// nothing special until a rule says so.
#[derive(Clone, Copy)]
pub(super) struct Stages(u8);

impl Stages {
    const ANY: Stages = Stages::of(Stage::ALL);
    const FRAGMENT: Stages = Stages::of(&[Stage::Fragment]);
    const COMPUTE: Stages = Stages::of(&[Stage::Compute]);
    const FRAGMENT_OR_COMPUTE: Stages = Stages::of(&[Stage::Fragment, Stage::Compute]);
    pub const FOR_DISCARD: Stages = Stages::FRAGMENT;

    const fn of(stages: &[Stage]) -> Stages {
        match stages {
            [] => Stages(0),
            [first, rest @ ..] => Stages(1 << *first as u8 | Stages::of(rest).0),
        }
    }

    #[inline]
    pub fn contains(self, stage: Stage) -> bool {
        self.0 >> stage as u8 & 1 != 0
    }

    #[inline]
    pub fn for_variable(module: &Module, global: &Global) -> Stages {
        if global.space == AddressSpace::Workgroup {
            Stages::COMPUTE
        } else if is_writable_resource(module, global) && !module.allows_vertex_writes {
            Stages::FRAGMENT_OR_COMPUTE
        } else {
            Stages::ANY
        }
    }

    pub fn for_builtin(module: &Module, builtin: Builtin) -> Stages {
        if module.implicit_lod == ImplicitLod::LevelZero && builtin.is(BuiltinTraits::TEXTURE) {
            Stages::ANY
        } else if builtin.is(BuiltinTraits::DERIVATIVE) {
            Stages::FRAGMENT
        } else if builtin.is(BuiltinTraits::BARRIER | BuiltinTraits::SUBGROUP_MATRIX)
            || builtin == Builtin::SubgroupBarrier
        {
            Stages::COMPUTE
        } else if (builtin.is(BuiltinTraits::SUBGROUP) && module.dialect == Dialect::Standard)
            || (builtin.is(BuiltinTraits::ATOMIC) && !module.allows_vertex_writes)
        {
            Stages::FRAGMENT_OR_COMPUTE
        } else {
            Stages::ANY
        }
    }
}

#[inline]
fn is_writable_resource(module: &Module, global: &Global) -> bool {
    use AddressSpace::*;
    match global.space {
        Storage => global.access.can_write(),
        Handle => module.types.as_texture(global.ty).is_some_and(Texture::is_writable),
        Function | Private | Workgroup | Uniform | Immediate => false,
    }
}

/// For a module that allows it, an error for each vertex shader that uses a writable resource.
/// `order` has each function after those that it calls.
pub(crate) fn vertex_writes<'m>(
    module: &'m Module,
    footprints: &Footprints,
    order: &[FunctionId],
) -> impl Iterator<Item = Diagnostic> + use<'m> {
    let mut first_use = vec![None; order.len()];
    for &id in order {
        let mut own = footprints.resources(id).iter().copied();
        first_use[index_of(id)] =
            own.find(|&(global, _)| is_writable_resource(module, &module.globals[global])).or_else(
                || footprints.calls(id).iter().find_map(|call| first_use[index_of(call.callee)]),
            );
    }
    module.entry_points().filter_map(move |(id, function)| {
        let (global, span) =
            first_use[index_of(id)].filter(|_| function.stage() == Some(Stage::Vertex))?;
        let [variable, shader] =
            [module.globals[global].name, function.name].map(|name| &module.names[name]);
        let message = format!("WebGPU does not let a vertex shader use the writable `{variable}`");
        let note = format!("`{shader}` is a vertex shader");
        Some(Diagnostic::error(span, message).with_note(function.span, note))
    })
}

impl Rules<'_> {
    pub(super) fn check_stages(&mut self) {
        let mut allowed = vec![Stages::ANY; self.order.len()];
        for &id in &self.order {
            let mut stages = Stages::ANY;
            for &stage in Stage::ALL {
                if self.footprints.forbidden(id, stage).is_some() {
                    stages.0 &= !Stages::of(&[stage]).0;
                }
            }
            for call in self.footprints.calls(id) {
                stages.0 &= allowed[index_of(call.callee)].0;
            }
            allowed[index_of(id)] = stages;
        }
        for (id, function) in self.module.entry_points() {
            let Some(stage) = function.stage() else { continue };
            let is_forbidden = |function| !allowed[index_of(function)].contains(stage);
            if is_forbidden(id) && !self.has_given_up() {
                self.diagnostics.push(self.stage_error(id, stage, is_forbidden));
            }
        }
    }

    fn stage_error(
        &self,
        entry_point: FunctionId,
        stage: Stage,
        is_forbidden: impl Fn(FunctionId) -> bool,
    ) -> Diagnostic {
        let mut chain = Vec::new();
        let mut function = entry_point;
        let (what, span) = loop {
            if let Some(found) = self.footprints.forbidden(function, stage) {
                break found;
            }
            let call =
                self.footprints.calls(function).iter().find(|call| is_forbidden(call.callee));
            let call = call.expect("it is forbidden through a callee");
            chain.push((function, *call));
            function = call.callee;
        };

        let message = format!("a {stage} shader cannot use {}", self.describe(what));
        let declared = self.module.functions[entry_point].span;
        let mut error = Diagnostic::error(span, message)
            .with_note(declared, format!("`{}` is a {stage} shader", self.name(entry_point)));
        for &(caller, call) in chain.iter().take(MOST_NOTES) {
            let note = format!("`{}` calls `{}`", self.name(caller), self.name(call.callee));
            error = error.with_note(call.span, note);
        }
        if chain.len() > MOST_NOTES {
            error =
                error.with_note(Span::NONE, format!("and {} more calls", chain.len() - MOST_NOTES));
        }
        let samples = BuiltinTraits::TEXTURE | BuiltinTraits::DERIVATIVE;
        let is_sample =
            matches!(what, Restricted::Builtin(builtin) if builtin.traits().contains(samples));
        let is_standard = self.module.dialect == Dialect::Standard;
        error.with_optional_help(match what {
            _ if is_sample => {
                Some("sample an explicit level, or set the option `implicit_lod` to `level_zero`")
            }
            Restricted::Variable(id)
                if is_standard && is_writable_resource(self.module, &self.module.globals[id]) =>
            {
                Some(WGPU_ALLOWS)
            }
            Restricted::Builtin(builtin) if is_standard && builtin.is(BuiltinTraits::SUBGROUP) => {
                Some("wgpu allows this; to accept it, set the option `dialect` to `wgpu`")
            }
            _ => None,
        })
    }

    fn describe(&self, what: Restricted) -> String {
        match what {
            Restricted::Builtin(builtin) if builtin.is(BuiltinTraits::NAMELESS) => {
                "a subgroup matrix".to_owned()
            }
            Restricted::Builtin(builtin) => format!("`{builtin}`"),
            Restricted::Discard => "`discard`".to_owned(),
            Restricted::Variable(id) => {
                let global = &self.module.globals[id];
                let kind = match global.space {
                    AddressSpace::Workgroup => "a `workgroup` variable",
                    AddressSpace::Storage => "a `read_write` buffer",
                    AddressSpace::Handle => "a writable texture",
                    AddressSpace::Function
                    | AddressSpace::Private
                    | AddressSpace::Uniform
                    | AddressSpace::Immediate => {
                        unreachable!("every stage may use `{}`", global.space)
                    }
                };
                format!("`{}`, which is {kind}", &self.module.names[global.name])
            }
        }
    }
}
