//! Entry points, whose parameters and results are `Input` and `Output` variables.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use smalt_transforms::kit::{CallGraph, outputs};
use smalt_transforms::sem::{
    BuiltinValue, DepthMode, EarlyDepthTest, Function, FunctionId, Interpolation,
    InterpolationKind, Io, Literal, Sampling, Scalar, Span, Stage, Symbol, TypeId, index_of,
};
use spirv::{
    BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, GlslStd450Op, Op, StorageClass,
};

use super::function::FunctionWriter;
use super::operators::Value;
use super::section::Id;
use super::writer::{Words, Writer};
use super::{Reconvergence, Version};

/// The variables through which an entry point meets the other stages.
#[derive(Default)]
pub(super) struct Interface {
    variables: Words,
    outputs: SmallVec<[Variable; 4]>,
    names: FxHashSet<Symbol>,
}

impl Interface {
    /// How many variables it has.
    pub(super) fn len(&self) -> usize {
        self.variables.len()
    }
}

/// An input or output.
#[derive(Clone, Copy)]
struct Variable {
    id: Id,
    /// The type of its value in the shader.
    ty: TypeId,
    /// The type that it holds, which is wider for 16 bits unless the device has 16-bit IO.
    held: TypeId,
    /// The array that holds the values: one for `sample_mask`, and three for `per_vertex`.
    array: Option<Id>,
}

impl FunctionWriter<'_, '_> {
    /// Loads the parameters, and declares the outputs.
    pub(super) fn begin_entry_point(&mut self, stage: Stage) {
        let (module, function) = (self.module, self.function);
        for param in &function.params {
            let local = &function.locals[param.local];
            let value = match module.types.as_struct(local.ty) {
                Some(definition) => {
                    let members = definition.members.iter();
                    let parts: Words = members
                        .map(|member| self.input(stage, member.name, member.ty, member.io))
                        .collect();
                    self.op(Op::CompositeConstruct, local.ty, &parts)
                }
                None => self.input(stage, local.name, local.ty, param.io),
            };
            self.scratch.locals[index_of(param.local)] = value;
        }
        for (name, ty, io) in outputs(module, function) {
            let variable = self.declare(stage, StorageClass::Output, ty, io);
            if function.result_io.is_empty() {
                self.name_variable(variable.id, name);
            }
            self.interface.outputs.push(variable);
        }
        if stage == Stage::Vertex && self.writer.device.point_size {
            let variable = self.declare(stage, StorageClass::Output, TypeId::F32, Io::default()).id;
            self.writer.decorate(variable, Decoration::BuiltIn, &[BuiltIn::PointSize as u32]);
            let one = self.writer.literal(Literal::F32(1.0));
            self.writer.functions.push(Op::Store, [variable, one]);
        }
    }

    pub(super) fn store_outputs(&mut self, result: Id) {
        let result = Value::new(result, self.function.result);
        let is_struct = self.function.result_io.is_empty();
        for (variable, index) in self.interface.outputs.clone().into_iter().zip(0..) {
            let mut value = if is_struct { self.extract(result, index) } else { result.id };
            if variable.held != variable.ty {
                value = self.convert(Value::new(value, variable.ty), variable.held);
            }
            if let Some(array) = variable.array {
                value = self.op_of_type(Op::CompositeConstruct, array, &[value]);
            }
            self.writer.functions.push(Op::Store, [variable.id, value]);
        }
    }

    fn input(&mut self, stage: Stage, name: Symbol, ty: TypeId, io: Io) -> Id {
        if io.is_per_vertex() {
            return self.per_vertex_input(name, ty, io);
        }
        let variable = self.declare(stage, StorageClass::Input, ty, io);
        self.name_variable(variable.id, name);
        if let Some(array) = variable.array {
            let array = self.op_of_type(Op::Load, array, &[variable.id]);
            return self.op(Op::CompositeExtract, ty, &[array, 0]);
        }
        if self.is_clip_w(stage, name, io) {
            // A plain read may be from anywhere in the pixel (https://crbug.com/493615953).
            self.writer.require(Capability::InterpolationFunction);
            let center = self.writer.zero(TypeId::vector(2, Scalar::F32));
            return self.glsl(GlslStd450Op::InterpolateAtOffset, ty, &[variable.id, center]);
        }
        let value = self.op(Op::Load, variable.held, &[variable.id]);
        if variable.held == ty { value } else { self.convert(Value::new(value, variable.held), ty) }
    }

    #[cold]
    fn per_vertex_input(&mut self, name: Symbol, ty: TypeId, io: Io) -> Id {
        let element = self.module.types.part(ty, 0).expect("the input is an array");
        let variable = self.declare(Stage::Fragment, StorageClass::Input, element, io);
        self.name_variable(variable.id, name);
        let array =
            self.op_of_type(Op::Load, variable.array.expect("it is an array"), &[variable.id]);
        let values = [0, 1, 2].map(|vertex| {
            let held = self.op(Op::CompositeExtract, variable.held, &[array, vertex]);
            self.convert(Value::new(held, variable.held), element)
        });
        self.op(Op::CompositeConstruct, ty, &values)
    }

    /// Whether an input is the one that `center_position` adds. A shader that does not run for each
    /// sample may have its own at that location.
    fn is_clip_w(&self, stage: Stage, name: Symbol, io: Io) -> bool {
        let is_at_location =
            io.location.is_some() && io.location == self.writer.device.center_position;
        stage == Stage::Fragment
            && is_at_location
            && &self.module.names[name] == "clip_w"
            && self
                .function
                .params
                .iter()
                .any(|param| param.io == io && self.function.locals[param.local].span == Span::NONE)
    }

    /// Qualcomm's drivers confuse two inputs or outputs of one name, so a second gets a suffix.
    fn name_variable(&mut self, id: Id, name: Symbol) {
        if self.interface.names.insert(name) {
            self.writer.name(id, name);
        } else {
            self.writer.name_with_suffix(id, name);
        }
    }

    fn declare(&mut self, stage: Stage, class: StorageClass, ty: TypeId, io: Io) -> Variable {
        let writer = &mut *self.writer;
        let held = match ty.scalar() {
            Some(Scalar::F16 | Scalar::I16 | Scalar::U16) if writer.device.f16_io => {
                writer.require(Capability::StorageInputOutput16);
                ty
            }
            Some(Scalar::F16) => ty.with_scalar(Scalar::F32),
            Some(Scalar::I16) => ty.with_scalar(Scalar::I32),
            Some(Scalar::U16) => ty.with_scalar(Scalar::U32),
            _ => ty,
        };
        let held_id = writer.ty(held);
        let array =
            (io.builtin == Some(BuiltinValue::SampleMask) || io.is_per_vertex()).then(|| {
                let count = writer.u32(if io.is_per_vertex() { 3 } else { 1 });
                writer.unique_type(Op::TypeArray, &[held_id, count])
            });
        let pointer =
            writer.unique_type(Op::TypePointer, &[class as u32, array.unwrap_or(held_id)]);
        let id = writer.new_id();
        writer.declarations.push(Op::Variable, [pointer, id, class as u32]);
        writer.decorate_variable(id, stage, class, io);
        let is_fragment_input = (stage, class) == (Stage::Fragment, StorageClass::Input);
        if is_fragment_input && io.builtin.is_some() && ty.is_integer() && array.is_none() {
            writer.decorate(id, Decoration::Flat, &[]);
        }
        self.interface.variables.push(id);
        Variable { id, ty, held, array }
    }
}

impl Writer<'_> {
    /// Adds each `OpEntryPoint` with its execution modes, and gives the entry points' names.
    pub(super) fn declare_entry_points(
        &mut self,
        interfaces: Vec<(FunctionId, Interface)>,
    ) -> Vec<(FunctionId, String)> {
        let module = self.module;
        let mut graph = (self.device.version >= Version::V1_4).then(|| CallGraph::new(module));
        let declare = |(function_id, Interface { mut variables, .. })| {
            let (id, function) = (self.function_id(function_id), &module.functions[function_id]);
            // From SPIR-V 1.4, the interface is every variable that the entry point uses.
            if let Some(graph) = &mut graph {
                let mut reached = graph.globals_reached(function_id);
                reached.retain(|&global| self.specialization_of(global).is_none());
                variables.extend(reached.into_iter().map(|global| self.global_id(global)));
            }
            let model = self.set_execution_modes(id, function);
            let name = &module.names[function.name];
            self.entry_points.push_text(Op::EntryPoint, &[model as u32, id], name, &variables);
            (function_id, name.to_owned())
        };
        interfaces.into_iter().map(declare).collect()
    }

    fn set_execution_modes(&mut self, id: Id, function: &Function) -> ExecutionModel {
        let entry_point = function.entry_point.expect("it is an entry point");
        let mut set = |mode: ExecutionMode, operands: &[u32]| {
            self.execution_modes.push_list(Op::ExecutionMode, [id, mode as u32], operands);
        };
        match self.device.reconvergence {
            Reconvergence::Default => {}
            // Vulkan allows the mode only in a stage that has subgroup operations.
            Reconvergence::Subgroup if entry_point.stage == Stage::Vertex => {}
            Reconvergence::Subgroup => set(ExecutionMode::SubgroupUniformControlFlowKHR, &[]),
            Reconvergence::Maximal => set(ExecutionMode::MaximallyReconvergesKHR, &[]),
        }
        match entry_point.stage {
            Stage::Vertex => ExecutionModel::Vertex,
            Stage::Compute => {
                let size = entry_point.fixed_workgroup_size();
                set(ExecutionMode::LocalSize, &size.expect("overrides have been substituted"));
                ExecutionModel::GLCompute
            }
            Stage::Fragment => {
                set(ExecutionMode::OriginUpperLeft, &[]);
                if entry_point.early_depth_test == Some(EarlyDepthTest::Force) {
                    set(ExecutionMode::EarlyFragmentTests, &[]);
                }
                let mut attributes = outputs(self.module, function).map(|(.., io)| io);
                if let Some(depth) =
                    attributes.find(|io| io.builtin == Some(BuiltinValue::FragDepth))
                {
                    set(ExecutionMode::DepthReplacing, &[]);
                    match (depth.depth_mode, entry_point.early_depth_test) {
                        (Some(DepthMode::Less), _) | (None, Some(EarlyDepthTest::LessEqual)) => {
                            set(ExecutionMode::DepthLess, &[]);
                        }
                        (Some(DepthMode::Greater), _)
                        | (None, Some(EarlyDepthTest::GreaterEqual)) => {
                            set(ExecutionMode::DepthGreater, &[]);
                        }
                        (None, Some(EarlyDepthTest::Unchanged)) => {
                            set(ExecutionMode::DepthUnchanged, &[])
                        }
                        _ => {}
                    }
                }
                ExecutionModel::Fragment
            }
            other => unreachable!("SPIR-V has no `{other}` stage"),
        }
    }

    fn decorate_variable(&mut self, id: Id, stage: Stage, class: StorageClass, io: Io) {
        let is_output = class == StorageClass::Output;
        if let Some(builtin) = io.builtin {
            let (builtin, capability) = built_in(builtin, is_output);
            self.require(capability);
            self.decorate(id, Decoration::BuiltIn, &[builtin as u32]);
        }
        if io.invariant && is_output {
            self.decorate(id, Decoration::Invariant, &[]);
        }
        if let Some(location) = io.location {
            self.decorate(id, Decoration::Location, &[location]);
        }
        if let Some(index) = io.blend_src {
            self.decorate(id, Decoration::Index, &[index.into()]);
        }
        // Vulkan forbids interpolation on a vertex shader's inputs and a fragment shader's outputs.
        if let Some(interpolation) =
            io.interpolation.filter(|_| is_output == (stage == Stage::Vertex))
        {
            self.decorate_interpolation(id, interpolation);
        }
    }

    fn decorate_interpolation(&mut self, id: Id, Interpolation { kind, sampling }: Interpolation) {
        match kind {
            InterpolationKind::Flat => self.decorate(id, Decoration::Flat, &[]),
            InterpolationKind::Linear => self.decorate(id, Decoration::NoPerspective, &[]),
            InterpolationKind::PerVertex => {
                self.require(Capability::FragmentBarycentricKHR);
                self.decorate(id, Decoration::PerVertexKHR, &[]);
            }
            _ => {}
        }
        match sampling {
            Some(Sampling::Centroid) => self.decorate(id, Decoration::Centroid, &[]),
            Some(Sampling::Sample) => {
                self.require(Capability::SampleRateShading);
                self.decorate(id, Decoration::Sample, &[]);
            }
            _ => {}
        }
    }
}

/// A builtin value, and the capability that it needs.
fn built_in(builtin: BuiltinValue, is_output: bool) -> (BuiltIn, Capability) {
    use BuiltinValue::*;
    let basic = |built_in| (built_in, Capability::Shader);
    let subgroup = |built_in| (built_in, Capability::GroupNonUniform);
    match builtin {
        Position if is_output => basic(BuiltIn::Position),
        Position => basic(BuiltIn::FragCoord),
        VertexIndex => basic(BuiltIn::VertexIndex),
        InstanceIndex => basic(BuiltIn::InstanceIndex),
        FrontFacing => basic(BuiltIn::FrontFacing),
        FragDepth => basic(BuiltIn::FragDepth),
        PointCoord => basic(BuiltIn::PointCoord),
        SampleMask => basic(BuiltIn::SampleMask),
        LocalInvocationId => basic(BuiltIn::LocalInvocationId),
        LocalInvocationIndex => basic(BuiltIn::LocalInvocationIndex),
        GlobalInvocationId => basic(BuiltIn::GlobalInvocationId),
        WorkgroupId => basic(BuiltIn::WorkgroupId),
        NumWorkgroups => basic(BuiltIn::NumWorkgroups),
        SampleIndex => (BuiltIn::SampleId, Capability::SampleRateShading),
        ClipDistances => (BuiltIn::ClipDistance, Capability::ClipDistance),
        PrimitiveIndex => (BuiltIn::PrimitiveId, Capability::Geometry),
        SubgroupInvocationId => subgroup(BuiltIn::SubgroupLocalInvocationId),
        SubgroupSize => subgroup(BuiltIn::SubgroupSize),
        SubgroupId => subgroup(BuiltIn::SubgroupId),
        NumSubgroups => subgroup(BuiltIn::NumSubgroups),
        DrawIndex => (BuiltIn::DrawIndex, Capability::DrawParameters),
        ViewIndex => (BuiltIn::ViewIndex, Capability::MultiView),
        Barycentric => (BuiltIn::BaryCoordKHR, Capability::FragmentBarycentricKHR),
        BarycentricNoPerspective => {
            (BuiltIn::BaryCoordNoPerspKHR, Capability::FragmentBarycentricKHR)
        }
        _ => unreachable!("lowering leaves no `{builtin}`"),
    }
}
