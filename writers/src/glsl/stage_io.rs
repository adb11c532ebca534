//! A stage's inputs and outputs, and the `main` that passes them to and from the entry point.

use smalt_transforms::kit::{inputs, outputs};
use smalt_transforms::sem::{
    BuiltinValue, DepthMode, EarlyDepthTest, Function, InterpolationKind, Io, Sampling, Stage,
    Symbol, TypeId, index_of,
};

use super::dialect::Printer;
use super::{Feature, Version};
use crate::native::promised_depth_mode;
use crate::text::Text;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    In,
    Out,
}

impl<'m> Printer<'m> {
    /// Keeps the names of the varyings, by which some versions match stages, from all else.
    pub(super) fn reserve_varyings(&mut self) {
        for (.., io) in self.varyings() {
            if let Some(location) = io.location {
                let name = self.varying_name(location);
                self.namer.reserve(name);
            }
        }
    }

    /// What passes between the vertex and the fragment shader, as this stage declares it.
    pub(super) fn varyings(&self) -> impl Iterator<Item = (Symbol, TypeId, Io)> + use<'m> {
        let (module, function, stage) = (self.module, self.entry_point(), self.dialect.stage);
        let written = outputs(module, function).filter(move |_| stage == Stage::Vertex);
        written.chain(inputs(module, function).filter(move |_| stage == Stage::Fragment))
    }

    /// Writes the declarations of the inputs and outputs, and then `main`.
    pub(super) fn main_function(&mut self) {
        let (module, function) = (self.module, self.entry_point());
        self.out.paragraph();
        if let Some([x, y, z]) =
            function.entry_point.and_then(|entry_point| entry_point.fixed_workgroup_size())
            && self.dialect.stage == Stage::Compute
        {
            writeln!(
                self.out,
                "layout(local_size_x = {x}, local_size_y = {y}, local_size_z = {z}) in;"
            );
        }
        if self.tests_early() {
            self.out.push("layout(early_fragment_tests) in;\n");
        }
        let read: Vec<_> =
            inputs(module, function).map(|input| self.declare_io(input, Direction::In)).collect();
        let written: Vec<_> = outputs(module, function)
            .map(|output| self.declare_io(output, Direction::Out))
            .collect();

        self.out.paragraph();
        self.out.push("void main() ");
        self.out.open();
        for (id, global) in module.globals.iter() {
            if self.is_used(id) && self.is_zeroed_in_main(id) {
                self.zero_in_place(self.global_names[index_of(id)], global.ty);
                self.out.push(";");
            }
        }
        self.out.line();
        if function.result == TypeId::VOID {
            self.call_entry_point(&read);
        } else {
            let result = self.new_local_name("result");
            self.declarator(function.result, result);
            self.out.push(" = ");
            self.call_entry_point(&read);
            self.write_outputs(result, &written);
        }
        if self.dialect.stage == Stage::Vertex {
            self.adjust_vertex();
        }
        self.out.close();
    }

    fn entry_point(&self) -> &'m Function {
        &self.module.functions[self.dialect.entry_point]
    }

    fn varying_name(&mut self, location: u32) -> Symbol {
        self.namer.hint(&["location_", itoa::Buffer::new().format(location)].concat())
    }

    /// Declares what an input or output needs, and returns its variable unless it is a builtin.
    fn declare_io(
        &mut self,
        (own, ty, io): (Symbol, TypeId, Io),
        direction: Direction,
    ) -> Option<Symbol> {
        let Some(location) = io.location else {
            self.declare_builtin(io, direction);
            return None;
        };
        let keyword = if direction == Direction::In { "in" } else { "out" };
        let is_varying = (direction == Direction::Out) == (self.dialect.stage == Stage::Vertex);
        if let Some(source) = io.blend_src {
            if self.dialect.version.is_es() {
                self.dialect.require_extension("GL_EXT_blend_func_extended");
            }
            write!(self.out, "layout(location = {location}, index = {source}) ");
        } else if !is_varying || self.dialect.version.has(Feature::ExplicitLayouts) {
            self.out.push("layout(location = ");
            self.out.integer(location);
            self.out.push(") ");
        }
        let name = if is_varying {
            interpolation_qualifiers(&mut self.out, io);
            self.varying_name(location)
        } else {
            self.new_global_name(&[keyword, "_", &self.module.names[own]].concat())
        };
        self.out.push(keyword);
        self.out.push(" ");
        self.declarator(ty, name);
        self.out.push(";\n");
        Some(name)
    }

    fn declare_builtin(&mut self, io: Io, direction: Direction) {
        let version = self.dialect.version;
        let promised = || {
            promised_depth_mode(self.module).filter(|_| io.builtin == Some(BuiltinValue::FragDepth))
        };
        match (io.builtin, io.depth_mode.or_else(promised)) {
            (Some(BuiltinValue::DrawIndex), _) => {
                self.dialect.require_extension("GL_ARB_shader_draw_parameters");
            }
            (Some(BuiltinValue::Position), _) if io.invariant && direction == Direction::Out => {
                self.out.push("invariant gl_Position;\n");
            }
            // The promise only lets a driver test depth early, so other versions leave it out.
            (_, Some(mode)) if version.has(Feature::ConservativeDepth) => {
                let mode = match mode {
                    DepthMode::Less => "less",
                    DepthMode::Greater => "greater",
                    other => unreachable!("GLSL has no depth mode `{other}`"),
                };
                writeln!(self.out, "layout(depth_{mode}) out float gl_FragDepth;");
            }
            (Some(BuiltinValue::ClipDistances), _) if version == Version::Es300 => {
                self.dialect.require_extension("GL_ANGLE_clip_cull_distance");
            }
            (Some(BuiltinValue::ClipDistances), _) if version.is_es() => {
                self.dialect.require_extension("GL_EXT_clip_cull_distance");
            }
            (Some(BuiltinValue::PrimitiveIndex), _) if version.is_es() => {
                self.dialect.require_extension("GL_EXT_geometry_shader");
            }
            _ => {}
        }
    }

    /// `variables` has what [`declare_io`](Self::declare_io) gave for each input.
    fn call_entry_point(&mut self, variables: &[Option<Symbol>]) {
        let (function, mut variables) = (self.entry_point(), variables.iter().copied());
        let mut input = |printer: &mut Self, io: Io| match (variables.next().flatten(), io.builtin)
        {
            (None, Some(builtin)) => {
                printer.out.push(builtin_input(builtin, printer.dialect.options.flip_y));
            }
            (variable, _) => printer.name(variable),
        };
        self.name(self.function_names[index_of(self.dialect.entry_point)]);
        self.out.push("(");
        for (position, param) in function.params.iter().enumerate() {
            self.out.separate(position);
            let ty = function.locals[param.local].ty;
            let Some(definition) = self.module.types.as_struct(ty) else {
                input(self, param.io);
                continue;
            };
            let end = self.open_constructor(ty);
            for (position, member) in definition.members.iter().enumerate() {
                self.out.separate(position);
                input(self, member.io);
            }
            self.out.push(end);
        }
        self.out.push(");");
    }

    fn write_outputs(&mut self, result: Symbol, variables: &[Option<Symbol>]) {
        let function = self.entry_point();
        for (((_, ty, io), &variable), index) in
            outputs(self.module, function).zip(variables).zip(0..)
        {
            let mut value = self.namer[result].to_owned();
            if function.result_io.is_empty() {
                let member = self.member_name(function.result, index);
                value.extend([".", &self.namer[member]]);
            }
            match io.builtin {
                // After an early test the depth has no effect, and GLSL forbids writing it.
                Some(BuiltinValue::FragDepth) if self.tests_early() => {}
                Some(builtin) => self.builtin_output(builtin, ty, &value),
                None => {
                    self.out.line();
                    self.name(variable);
                    write!(self.out, " = {value};");
                }
            }
        }
    }

    fn tests_early(&self) -> bool {
        let attributes = self.entry_point().entry_point;
        attributes.and_then(|attributes| attributes.early_depth_test) == Some(EarlyDepthTest::Force)
    }

    fn builtin_output(&mut self, builtin: BuiltinValue, ty: TypeId, value: &str) {
        if builtin == BuiltinValue::ClipDistances {
            // Constant indices give the builtin array its size.
            let items = if self.as_wrapped_array(ty).is_some() { ".items" } else { "" };
            for index in 0..self.module.types.part_count(ty).unwrap_or(0) {
                self.out.line();
                write!(self.out, "gl_ClipDistance[{index}] = {value}{items}[{index}];");
            }
            return;
        }
        self.out.line();
        match builtin {
            BuiltinValue::Position => write!(self.out, "gl_Position = {value};"),
            BuiltinValue::SampleMask => write!(self.out, "gl_SampleMask[0] = int({value});"),
            // WebGPU clamps to the viewport's range, and OpenGL does not.
            BuiltinValue::FragDepth => {
                write!(
                    self.out,
                    "gl_FragDepth = clamp({value}, gl_DepthRange.near, gl_DepthRange.far);"
                );
            }
            other => unreachable!("GLSL has no output `{other}`"),
        }
    }

    /// Takes a vertex from WebGPU's conventions to OpenGL's.
    fn adjust_vertex(&mut self) {
        let options = self.dialect.options;
        let statements = [
            (options.flip_y, "gl_Position.y = -gl_Position.y;"),
            (options.map_depth, "gl_Position.z = 2.0 * gl_Position.z - gl_Position.w;"),
            (options.point_size, "gl_PointSize = 1.0;"),
        ];
        for (_, statement) in statements.into_iter().filter(|&(is_wanted, _)| is_wanted) {
            self.out.line();
            self.out.push(statement);
        }
    }
}

fn interpolation_qualifiers(out: &mut Text, io: Io) {
    let Some(interpolation) = io.interpolation else { return };
    out.push(match interpolation.kind {
        InterpolationKind::Perspective => "",
        InterpolationKind::Linear => "noperspective ",
        InterpolationKind::Flat => "flat ",
        other => unreachable!("GLSL has no `{other}` interpolation"),
    });
    out.push(match interpolation.sampling {
        None | Some(Sampling::Center | Sampling::First | Sampling::Either) => "",
        Some(Sampling::Centroid) => "centroid ",
        Some(Sampling::Sample) => "sample ",
        Some(other) => unreachable!("GLSL has no `{other}` sampling"),
    });
}

fn builtin_input(builtin: BuiltinValue, is_flipped: bool) -> &'static str {
    use BuiltinValue::*;
    match builtin {
        VertexIndex => "uint(gl_VertexID)",
        InstanceIndex => "uint(gl_InstanceID)",
        DrawIndex => "uint(gl_DrawIDARB)",
        Position => "gl_FragCoord",
        FrontFacing => "gl_FrontFacing",
        SampleIndex => "uint(gl_SampleID)",
        SampleMask => "uint(gl_SampleMaskIn[0])",
        PrimitiveIndex => "uint(gl_PrimitiveID)",
        PointCoord if is_flipped => "vec2(gl_PointCoord.x, 1.0 - gl_PointCoord.y)",
        PointCoord => "gl_PointCoord",
        LocalInvocationId => "gl_LocalInvocationID",
        LocalInvocationIndex => "gl_LocalInvocationIndex",
        GlobalInvocationId => "gl_GlobalInvocationID",
        WorkgroupId => "gl_WorkGroupID",
        NumWorkgroups => "gl_NumWorkGroups",
        other => unreachable!("GLSL has no input `{other}`"),
    }
}
