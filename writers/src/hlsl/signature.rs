//! The inputs and outputs of entry points, with their semantics.

use smalt_transforms::kit::outputs;
use smalt_transforms::sem::{
    BuiltinValue, DepthMode, EarlyDepthTest, EntryPoint, FunctionId, InterpolationKind, Io, Local,
    Member, Sampling, Scalar, Stage, Symbol, TypeId, index_of,
};

use super::dialect::Printer;

/// Where a value enters or leaves a stage.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    VertexOutput,
    FragmentInput,
    FragmentOutput,
    OtherInput,
}

impl Side {
    fn output_of(stage: Stage) -> Side {
        if stage == Stage::Vertex { Side::VertexOutput } else { Side::FragmentOutput }
    }
}

/// The intrinsic that gives a builtin input which has no semantic.
fn intrinsic(io: Io) -> Option<&'static str> {
    match io.builtin? {
        BuiltinValue::SubgroupInvocationId => Some("WaveGetLaneIndex()"),
        BuiltinValue::SubgroupSize => Some("WaveGetLaneCount()"),
        _ => None,
    }
}

impl Printer<'_> {
    /// Writes an entry point's signature and opens its body.
    pub(super) fn entry_point_signature(&mut self, id: FunctionId, entry_point: EntryPoint) {
        let function = &self.module.functions[id];
        if entry_point.stage == Stage::Compute {
            let [x, y, z] = entry_point.fixed_workgroup_size().expect("overrides have values");
            writeln!(self.out, "[numthreads({x}, {y}, {z})]");
        }
        if let Some(size) = entry_point.subgroup_size.and_then(|count| count.fixed()) {
            self.dialect.uses_waves = true;
            self.dialect.least_minor_model = 6;
            writeln!(self.out, "[WaveSize({size})]");
        }
        let output = Side::output_of(entry_point.stage);
        self.modifiers(function.result_io, output);
        // DXC wants this after the attributes in double brackets.
        if entry_point.early_depth_test == Some(EarlyDepthTest::Force) {
            self.out.push("[earlydepthstencil]\n");
        }
        self.ty(function.result);
        self.out.push(" ");
        self.name(self.function_names[index_of(id)]);
        self.out.push("(");

        let is_fragment = entry_point.stage == Stage::Fragment;
        let input = if is_fragment { Side::FragmentInput } else { Side::OtherInput };
        let has_depth_mode = self.dialect.keeps_depth_modes
            && outputs(self.module, function)
                .any(|(.., io)| depth_mode(io, self.dialect.promised_depth_mode).is_some());
        let params = function.params.iter().filter(|param| intrinsic(param.io).is_none());
        let mut per_vertex = Vec::new();
        let is_long = params.clone().count() > 2;
        for (position, param) in params.enumerate() {
            match is_long {
                true => self.out.push(if position == 0 { "\n    " } else { ",\n    " }),
                false => self.out.separate(position),
            }
            if has_depth_mode && param.io.builtin == Some(BuiltinValue::Position) {
                // Direct3D demands this of a shader that promises how it changes the depth.
                self.out.push("noperspective centroid ");
            }
            self.modifiers(param.io, input);
            if param.io.is_per_vertex() {
                let Local { name, ty, .. } = function.locals[param.local];
                let name = self.namer.local(name);
                self.declarator(self.module.types.part(ty, 0).expect("it is an array"), name);
                per_vertex.push((param.local, name));
            } else {
                self.declare_local(function, param.local);
            }
            self.semantic(param.io, input);
        }
        self.out.push(if is_long { "\n)" } else { ")" });
        self.semantic(function.result_io, output);
        self.out.push(" ");
        self.out.open();
        for (local, input) in per_vertex {
            self.out.line();
            self.declare_local(function, local);
            let input = &self.namer[input];
            let values = [0, 1, 2].map(|vertex| format!("GetAttributeAtVertex({input}, {vertex})"));
            write!(self.out, " = {{{}}};", values.join(", "));
        }
        for param in &function.params {
            if let Some(call) = intrinsic(param.io) {
                self.out.line();
                self.declare_local(function, param.local);
                write!(self.out, " = {call};");
                self.dialect.uses_waves = true;
            }
        }
    }

    /// Declares a member of the struct that an entry point of `stage` returns.
    pub(super) fn output_member(&mut self, member: &Member, name: Symbol, stage: Stage) {
        if member.io.builtin == Some(BuiltinValue::ClipDistances) {
            return self.clip_distances(member.ty, name);
        }
        self.modifiers(member.io, Side::output_of(stage));
        self.declarator(member.ty, name);
        self.semantic(member.io, Side::output_of(stage));
    }

    /// An array would take a register for each distance, and only two are allowed. The struct is
    /// only ever built from an initializer list, which fills vectors just as it would the array.
    fn clip_distances(&mut self, array: TypeId, name: Symbol) {
        let count = self.module.types.part_count(array).expect("the array has a fixed size");
        self.declarator(TypeId::vector(count.min(4), Scalar::F32), name);
        self.out.push(" : SV_ClipDistance0");
        if count > 4 {
            let second = self.namer.member(name);
            self.out.push(";");
            self.out.line();
            self.declarator(TypeId::vector(count - 4, Scalar::F32), second);
            self.out.push(" : SV_ClipDistance1");
        }
    }

    fn modifiers(&mut self, io: Io, side: Side) {
        if let Some(location) = io.location.filter(|_| self.dialect.options.vulkan_attributes) {
            write!(self.out, "[[vk::location({location})]] ");
            if let Some(index) = io.blend_src {
                write!(self.out, "[[vk::index({index})]] ");
            }
        }
        if io.builtin == Some(BuiltinValue::BarycentricNoPerspective) {
            self.out.push("noperspective ");
        }
        if io.invariant && side == Side::VertexOutput {
            self.out.push("precise ");
        }
        let is_between = matches!(side, Side::VertexOutput | Side::FragmentInput);
        if let Some(interpolation) = io.interpolation.filter(|_| is_between) {
            self.out.push(match interpolation.kind {
                InterpolationKind::Flat | InterpolationKind::PerVertex => "nointerpolation ",
                InterpolationKind::Linear => "noperspective ",
                _ => "",
            });
            self.out.push(match interpolation.sampling {
                Some(Sampling::Centroid) => "centroid ",
                Some(Sampling::Sample) => "sample ",
                _ => "",
            });
        }
    }

    fn semantic(&mut self, io: Io, side: Side) {
        match (io.location, io.builtin) {
            (Some(location), _) if side == Side::FragmentOutput => {
                self.out.push(" : SV_Target");
                self.out.integer(io.blend_src.map_or(location, u32::from));
            }
            (Some(location), _) => {
                self.out.push(" : TEXCOORD");
                self.out.integer(location);
            }
            (_, Some(builtin)) => {
                self.out.push(" : ");
                self.out.push(system_value(
                    builtin,
                    depth_mode(io, self.dialect.promised_depth_mode)
                        .filter(|_| self.dialect.keeps_depth_modes),
                ));
            }
            (None, None) => {}
        }
    }
}

/// What an output promises of the depth, itself or through `@early_depth_test`.
pub(super) fn depth_mode(io: Io, promised: Option<DepthMode>) -> Option<DepthMode> {
    io.depth_mode.or(promised.filter(|_| io.builtin == Some(BuiltinValue::FragDepth)))
}

fn system_value(builtin: BuiltinValue, depth_mode: Option<DepthMode>) -> &'static str {
    match (builtin, depth_mode) {
        (BuiltinValue::Position, _) => "SV_Position",
        (BuiltinValue::VertexIndex, _) => "SV_VertexID",
        (BuiltinValue::InstanceIndex, _) => "SV_InstanceID",
        (BuiltinValue::FrontFacing, _) => "SV_IsFrontFace",
        (BuiltinValue::FragDepth, Some(DepthMode::Less)) => "SV_DepthLessEqual",
        (BuiltinValue::FragDepth, Some(DepthMode::Greater)) => "SV_DepthGreaterEqual",
        (BuiltinValue::FragDepth, _) => "SV_Depth",
        (BuiltinValue::LocalInvocationId, _) => "SV_GroupThreadID",
        (BuiltinValue::LocalInvocationIndex, _) => "SV_GroupIndex",
        (BuiltinValue::GlobalInvocationId, _) => "SV_DispatchThreadID",
        (BuiltinValue::WorkgroupId, _) => "SV_GroupID",
        (BuiltinValue::SampleIndex, _) => "SV_SampleIndex",
        (BuiltinValue::SampleMask, _) => "SV_Coverage",
        (BuiltinValue::PrimitiveIndex, _) => "SV_PrimitiveID",
        (BuiltinValue::ViewIndex, _) => "SV_ViewID",
        (BuiltinValue::Barycentric | BuiltinValue::BarycentricNoPerspective, _) => {
            "SV_Barycentrics"
        }
        _ => unreachable!("a transform computes `{builtin}`"),
    }
}
