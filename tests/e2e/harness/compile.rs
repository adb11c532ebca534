//! From a test's source to shader modules.

use std::borrow::Cow;

use rspirv::binary::Assemble;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::Decoration;
use smalt::hlsl::Constants;
use smalt::reflection::{EntryPoint, Stage};
use smalt::{BindingPoint, Module, Output, Request};

use super::{Bindings, Gpu, Route, Test, tools};

/// One stage of a pipeline.
pub struct Compiled {
    code: Code,
    pub interface: EntryPoint,
    /// The constant buffer that HLSL has in place of immediates and some builtins.
    pub constants: Option<Constants>,
}

enum Code {
    Spirv(Vec<u32>),
    Wgsl(String),
}

impl Test {
    /// The test's entry point for `stage`, if it has one.
    pub(super) fn compile(&self, route: Route, stage: Stage) -> Option<Compiled> {
        // This shows, above a failed assertion, which route it failed on.
        eprintln!("route: {route:?}");
        let mut options = self.options.clone();
        options.hlsl.vulkan_attributes = true;
        let module = Module::with_options(&self.source, &options).unwrap();
        let (position, chosen) = self.entry_point_for(&module, stage)?;

        let overrides = self.overrides.iter().map(|(name, value)| (name.as_str(), *value));
        let request = Request::new().options(&options).overrides(overrides).reflect(true);
        let (request, position) = match self.is_whole_module {
            true => (request, position),
            false => (request.entry_point(&chosen.name), 0),
        };
        Some(match route {
            Route::Spirv => {
                let output = module.to_spirv(request).unwrap();
                tools::validate_spirv(&output.code);
                let interface = interface(&output, position);
                let words = specialize(&output.code, &self.specializations);
                Compiled { code: Code::Spirv(words), interface, constants: None }
            }
            Route::Hlsl => {
                let output = module.to_hlsl(request).unwrap();
                let interface = interface(&output, position);
                let (code, name) = (&output.code, &interface.name);
                let (flags, language) = match &output.requirements.compiler_flags[..] {
                    _ if options.hlsl.is_for_fxc() => (&["-HV", "2016"][..], &["-HV", "2016"][..]),
                    flags => (flags, &flags[..2]),
                };
                if self.compiles_dxil {
                    tools::compile_dxil(code, name, stage, flags);
                }
                let words = tools::compile_spirv(code, name, stage, language);
                let constants = output.code.requirements.constants;
                Compiled { code: Code::Spirv(words), interface, constants }
            }
            Route::Wgpu => {
                let code = Code::Wgsl(self.source.clone());
                Compiled { code, interface: chosen.clone(), constants: None }
            }
            Route::Glsl(_) => unreachable!("GLSL does not run on Vulkan"),
        })
    }

    /// The entry point that the test has picked for `stage`, and its position among them all.
    pub(super) fn entry_point_for(
        &self,
        module: &Module,
        stage: Stage,
    ) -> Option<(usize, EntryPoint)> {
        (module.reflect().entry_points.into_iter().enumerate().rev())
            .filter(|(_, declared)| declared.stage == stage)
            .max_by_key(|(_, declared)| self.entry_points.contains(&declared.name))
    }
}

fn interface<Code>(output: &Output<Code>, position: usize) -> EntryPoint {
    output.reflection.as_ref().expect("it was asked for").entry_points[position].clone()
}

impl Compiled {
    #[allow(unsafe_code)]
    pub fn shader_module(&self, bindings: &Bindings) -> wgpu::ShaderModule {
        let device = &Gpu::get().device;
        let words = match &self.code {
            Code::Spirv(words) => renumber(words, bindings),
            Code::Wgsl(source) => {
                let source = wgpu::ShaderSource::Wgsl(source.into());
                return device
                    .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
            }
        };
        let descriptor = wgpu::ShaderModuleDescriptorPassthrough {
            spirv: Some(words.into()),
            entry_points: Cow::Owned(vec![wgpu::PassthroughShaderEntryPoint {
                name: self.interface.name.as_str().into(),
                workgroup_size: self.interface.workgroup_size.unwrap_or_default().into(),
            }]),
            ..Default::default()
        };
        // SAFETY: the module has been validated, and the layout comes from its reflection.
        unsafe { device.create_shader_module_passthrough(descriptor) }
    }
}

/// The id that an instruction decorates with `wanted`, and the decoration's value.
fn decoration(instruction: &Instruction, wanted: Decoration) -> Option<(u32, u32)> {
    match instruction.operands[..] {
        [Operand::IdRef(id), Operand::Decoration(kind), Operand::LiteralBit32(value)] => {
            (kind == wanted).then_some((id, value))
        }
        _ => None,
    }
}

/// wgpu passes no specialization data, so this replaces the defaults, as a driver does.
fn specialize(words: &[u32], values: &[(u32, u32)]) -> Vec<u32> {
    let mut module = smalt_writers::spirv::parse(words).expect("the module is well formed");
    for &(number, bits) in values {
        let mut numbered =
            module.annotations.iter().filter_map(|line| decoration(line, Decoration::SpecId));
        let (id, _) =
            numbered.find(|&(_, found)| found == number).expect("there is such a constant");
        let constant =
            module.types_global_values.iter_mut().find(|line| line.result_id == Some(id));
        constant.expect("it is declared").operands[0] = Operand::LiteralBit32(bits);
    }
    module.assemble()
}

/// wgpu numbers the bindings of a group from zero without gaps, and leaves passthrough code alone.
fn renumber(words: &[u32], bindings: &Bindings) -> Vec<u32> {
    let mut module = smalt_writers::spirv::parse(words).expect("the module is well formed");
    let groups: std::collections::HashMap<_, _> = (module.annotations.iter())
        .filter_map(|line| decoration(line, Decoration::DescriptorSet))
        .collect();
    for annotation in &mut module.annotations {
        if let Some((id, binding)) = decoration(annotation, Decoration::Binding) {
            let rank = bindings.rank(BindingPoint { group: groups[&id], binding });
            annotation.operands[2] = Operand::LiteralBit32(rank);
        }
    }
    module.assemble()
}
