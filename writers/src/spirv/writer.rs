//! The state of one SPIR-V module, and putting its sections together.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smalt_transforms::lowering::Lowered;
use smalt_transforms::sem::{
    Function, FunctionId, GlobalId, Local, LocalKind, Module, Span, index_of,
};
use smalt_transforms::{DeferredOverride, Diagnostic, Result, Workarounds};
use spirv::{AddressingModel, Capability, Decoration, MAGIC_NUMBER, MemoryModel, Op};

use super::Options;
use super::debug::Lines;
use super::debugger::Debugger;
use super::function::{FunctionWriter, Scratch};
use super::precision::images_used_as_f16;
use super::section::{Id, LONGEST_INSTRUCTION, Section};
use super::types::TypeIds;
use crate::{Output, Prepared, Request, Requirements};

/// The id of the `GLSL.std.450` instruction set.
pub(super) const GLSL: Id = 1;

/// A few operands.
pub(super) type Words = SmallVec<[u32; 8]>;

pub(super) struct Writer<'a> {
    pub(super) module: &'a Module,
    pub(super) options: &'a crate::Options,
    pub(super) device: Options,
    pub(super) workarounds: Workarounds,
    pub(super) lowered: &'a Lowered,
    pub(super) deferred: &'a [DeferredOverride],
    /// In order.
    pub(super) relaxed_images: Vec<GlobalId>,
    pub(super) needs: Requirements,
    pub(super) lines: Option<Lines<'a>>,
    pub(super) debugger: Option<Box<Debugger>>,
    next_id: Id,
    pub(super) capabilities: SmallVec<[Capability; 16]>,
    pub(super) has_coherent_buffer: bool,
    pub(super) has_volatile_buffer: bool,
    pub(super) uses_glsl: bool,
    /// The id of the instruction set of `debugPrintf`, once that is called.
    pub(super) printf_set: Option<Id>,

    pub(super) entry_points: Section,
    pub(super) execution_modes: Section,
    /// `OpString`s and the source, which come before the names.
    pub(super) strings: Section,
    pub(super) debug: Section,
    pub(super) annotations: Section,
    /// Types, constants and module-scope variables.
    pub(super) declarations: Section,
    pub(super) functions: Section,

    /// By [`TypeId::index`](smalt_transforms::sem::TypeId::index).
    pub(super) types: Vec<TypeIds>,
    /// By [`ConstId::index`](smalt_transforms::sem::ConstId::index).
    pub(super) constants: Vec<Id>,
    /// Scalar constants, by type and bits.
    pub(super) scalars: FxHashMap<(Id, u32), Id>,
    /// The `u32`s that nearly every access chain has, which spares hashing them. Zero is none yet.
    pub(super) small_indices: [Id; 16],
    /// Declarations that only their operands tell apart.
    pub(super) unique: FxHashMap<(Op, Words), Id>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(
        prepared: &'a Prepared,
        request: &Request<'a>,
        device: Options,
        workarounds: Workarounds,
        lowered: &'a Lowered,
    ) -> Self {
        let module = prepared.pipeline.module();
        // Rough sizes spare most sections from growing.
        let nodes: usize = module
            .functions
            .values()
            .map(|function| function.exprs.bound() + function.stmts.bound())
            .sum();
        let names = if request.options.strip_names { 0 } else { 64 + nodes / 2 };
        let mut writer = Writer {
            module,
            options: request.options,
            device,
            workarounds,
            lowered,
            needs: Requirements::default(),
            deferred: &prepared.deferred_overrides,
            relaxed_images: if device.relax_f16_images {
                images_used_as_f16(module)
            } else {
                Vec::new()
            },
            lines: None,
            debugger: None,
            next_id: GLSL + 1 + (module.globals.bound() + module.functions.bound()) as Id,
            capabilities: SmallVec::from_slice(&[Capability::Shader]),
            has_coherent_buffer: false,
            has_volatile_buffer: false,
            uses_glsl: false,
            printf_set: None,
            entry_points: Section::with_capacity(32),
            execution_modes: Section::with_capacity(8),
            strings: Section::default(),
            debug: Section::with_capacity(names),
            annotations: Section::with_capacity(256),
            declarations: Section::with_capacity(512),
            functions: Section::with_capacity(1024 + nodes * 4),
            types: vec![TypeIds::default(); module.types.bound()],
            constants: vec![0; module.constants.bound()],
            small_indices: Default::default(),
            scalars: FxHashMap::with_capacity_and_hasher(28, Default::default()),
            unique: FxHashMap::with_capacity_and_hasher(14, Default::default()),
        };
        if request.options.debug_info {
            writer.embed_source(request.source);
        }
        writer
    }

    pub(super) fn write(mut self) -> Result<Output<Vec<u32>>> {
        let module = self.module;
        self.declare_globals();
        let mut variables = module.globals.values().count();
        let mut scratch = Scratch::new(module);
        let mut interfaces = Vec::new();
        for (id, function) in module.functions.iter() {
            let interface = FunctionWriter::write(&mut self, &mut scratch, id, function);
            variables += interface.len();
            self.check_limits(variables, function)?;
            if function.entry_point.is_some() {
                interfaces.push((id, interface));
            }
        }
        let entry_points = self.declare_entry_points(interfaces);
        if self.device.vulkan_memory_model {
            self.require(Capability::VulkanMemoryModel);
        }
        let requirements = self.requirements(self.lowered);
        Ok(Output { code: self.assemble(&requirements)?, entry_points, requirements })
    }

    /// Refuses what passes SPIR-V's limits, once `function` has been written.
    fn check_limits(&self, variables: usize, function: &Function) -> Result {
        let is_variable = |local: &&Local| local.kind == LocalKind::Var;
        let (limit, what) = if self.next_id > MOST_IDS {
            (MOST_IDS as usize, "ids")
        } else if variables > MOST_GLOBALS {
            (MOST_GLOBALS, "module-scope variables, inputs and outputs")
        } else if function.locals.len() > MOST_LOCALS
            && function.locals.values().filter(is_variable).count() > MOST_LOCALS
        {
            (MOST_LOCALS, "variables in a function")
        } else {
            return Ok(());
        };
        let message = format!("the shader needs more than SPIR-V's limit of {limit} {what}");
        Err(Diagnostic::error(Span::NONE, message))
    }

    #[inline]
    pub(super) fn new_id(&mut self) -> Id {
        self.next_id += 1;
        self.next_id - 1
    }

    #[inline]
    pub(super) fn global_id(&self, global: GlobalId) -> Id {
        GLSL + 1 + index_of(global) as Id
    }

    #[inline]
    pub(super) fn function_id(&self, function: FunctionId) -> Id {
        GLSL + 1 + (self.module.globals.bound() + index_of(function)) as Id
    }

    pub(super) fn require(&mut self, capability: Capability) {
        if !self.capabilities.contains(&capability) {
            self.capabilities.push(capability);
        }
    }

    pub(super) fn decorate(&mut self, id: Id, decoration: Decoration, operands: &[u32]) {
        self.annotations.push_list(Op::Decorate, [id, decoration as u32], operands);
    }

    fn assemble(mut self, requirements: &Requirements) -> Result<Vec<u32>> {
        let preamble = self.preamble(requirements);
        let sections = [
            &preamble,
            &self.entry_points,
            &self.execution_modes,
            &self.strings,
            &self.debug,
            &self.annotations,
            &self.declarations,
        ];
        if let Some(op) =
            sections.iter().find_map(|section| section.too_long).or(self.functions.too_long)
        {
            // `Debug` would bring the name of every opcode into the program.
            let name = match op {
                Op::EntryPoint => "`OpEntryPoint`",
                Op::CompositeConstruct => "`OpCompositeConstruct`",
                Op::ConstantComposite => "`OpConstantComposite`",
                _ => "instruction",
            };
            let message = format!(
                "the shader needs an {name} longer than SPIR-V's limit of \
                 {LONGEST_INSTRUCTION} words in an instruction"
            );
            return Err(Diagnostic::error(Span::NONE, message));
        }
        let version = 1 << 16 | (self.device.version as u32) << 8;
        let header = [MAGIC_NUMBER, version, 0, self.next_id, 0];
        let parts: SmallVec<[&[u32]; 8]> =
            [&header[..]].into_iter().chain(sections.map(Section::words)).collect();
        // The functions are most of the module, so the rest joins them in their vector.
        self.functions.insert(0, &parts);
        Ok(self.functions.into_words())
    }

    /// Capabilities, extensions, imports and the memory model.
    fn preamble(&self, requirements: &Requirements) -> Section {
        let memory_model = if self.device.vulkan_memory_model {
            MemoryModel::Vulkan
        } else {
            MemoryModel::GLSL450
        };
        let mut preamble = Section::with_capacity(32);
        for &capability in &self.capabilities {
            preamble.push(Op::Capability, [capability as u32]);
        }
        for name in &requirements.extensions {
            preamble.push_text(Op::Extension, &[], name, &[]);
        }
        if self.uses_glsl {
            preamble.push_text(Op::ExtInstImport, &[GLSL], "GLSL.std.450", &[]);
        }
        if let Some(set) = self.printf_set {
            preamble.push_text(Op::ExtInstImport, &[set], "NonSemantic.DebugPrintf", &[]);
        }
        if let Some(debugger) = &self.debugger {
            preamble.push_text(
                Op::ExtInstImport,
                &[debugger.set],
                "NonSemantic.Shader.DebugInfo.100",
                &[],
            );
        }
        preamble.push(Op::MemoryModel, [AddressingModel::Logical as u32, memory_model as u32]);
        preamble
    }
}

// What every consumer of SPIR-V accepts.
const MOST_IDS: Id = 4_194_303;
const MOST_GLOBALS: usize = 65_535;
const MOST_LOCALS: usize = 524_287;
