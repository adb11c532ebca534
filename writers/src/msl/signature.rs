//! The inputs and outputs of entry points, with their attributes.

use rustc_hash::FxHashMap;
use smalt_transforms::kit::outputs;
use smalt_transforms::sem::{
    BuiltinValue, DepthMode, EarlyDepthTest, EntryPoint, ExprId, ExprKind, Function, FunctionId,
    InterpolationKind, Io, Module, Param, Sampling, Stage, Symbol, TypeId, index_of,
};

use super::dialect::Printer;
use super::words::POINT_SIZE;
use crate::options::msl::Options;
use crate::text::Text;

/// The structs that entry points can return as they are, once their members have attributes.
pub(super) fn output_structs(
    module: &Module,
    options: &Options,
    is_laid_out: &[bool],
) -> FxHashMap<TypeId, Stage> {
    let will_do = |function: &&Function| {
        module.types.as_struct(function.result).is_some()
            && !is_laid_out[function.result.index()]
            && !has_point_size(options, function)
            && outputs(module, function).all(|(.., io)| !is_clip_distances(io))
    };
    let functions = module.entry_points().map(|(_, function)| function).filter(will_do);
    functions.filter_map(|function| Some((function.result, function.stage()?))).collect()
}

fn has_point_size(options: &Options, function: &Function) -> bool {
    options.point_size && function.stage() == Some(Stage::Vertex)
}

fn is_clip_distances(io: Io) -> bool {
    io.builtin == Some(BuiltinValue::ClipDistances)
}

/// The parameters of an entry point, which get a line each.
#[derive(Default)]
pub(super) struct Parameters {
    has_any: bool,
}

impl Parameters {
    pub fn next(&mut self, out: &mut Text) {
        out.push(if self.has_any { ",\n    " } else { "\n    " });
        self.has_any = true;
    }
}

impl Printer<'_> {
    /// Writes an entry point's signature and opens its body.
    pub(super) fn entry_point_signature(&mut self, id: FunctionId, entry_point: EntryPoint) {
        let (function, stage) = (&self.module.functions[id], entry_point.stage);
        self.stage_keyword(entry_point);
        self.dialect.wrapped_outputs = self.wrapper_of_outputs(id, stage);
        match self.dialect.wrapped_outputs {
            Some(wrapper) => self.name(wrapper),
            None => self.ty(function.result),
        }
        self.out.push(" ");
        self.name(self.function_names[index_of(id)]);
        self.out.push("(");

        let mut parameters = Parameters::default();
        let located = || function.params.iter().filter(|param| param.io.location.is_some());
        let inputs = located().next().map(|_| {
            parameters.next(&mut self.out);
            self.stage_in(id, stage, located())
        });
        for param in &function.params {
            if let Some(builtin) = param.io.builtin {
                parameters.next(&mut self.out);
                self.declare_local(function, param.local);
                self.attribute(input_attribute(builtin));
            }
        }
        let origins = self.variable_parameters(id, &mut parameters);
        self.out.push(if parameters.has_any { "\n) " } else { ") " });
        self.out.open();

        self.declare_variables(id, &origins);
        for param in located() {
            let name = self.local_names[index_of(param.local)].expect("`stage_in` has named it");
            self.out.line();
            self.declarator(function.locals[param.local].ty, name);
            self.out.push(" = ");
            self.name(inputs);
            self.out.push(".");
            self.name(name);
            self.out.push(";");
        }
    }

    /// A hint for the name of something that belongs to an entry point.
    pub(super) fn named_after(&self, id: FunctionId, role: &str) -> String {
        [&self.module.names[self.module.functions[id].name], "_", role].concat()
    }

    /// Writes the type `ty`, `between` and a new name for a parameter that the module lacks.
    pub(super) fn own_local(&mut self, ty: Symbol, between: &str, hint: &str) -> Symbol {
        let hint = self.namer.hint(hint);
        let name = self.namer.local(hint);
        self.name(ty);
        self.out.push(between);
        self.name(name);
        name
    }

    /// Writes ` [[name(index)]]`.
    pub(super) fn indexed_attribute(&mut self, name: &str, index: u32) {
        self.out.push(" [[");
        self.out.push(name);
        self.out.push("(");
        self.out.integer(index);
        self.out.push(")]]");
    }

    fn attribute(&mut self, text: &str) {
        self.out.push(" [[");
        self.out.push(text);
        self.out.push("]]");
    }

    fn stage_keyword(&mut self, entry_point: EntryPoint) {
        match entry_point.stage {
            Stage::Vertex => self.out.push("vertex "),
            Stage::Fragment if entry_point.early_depth_test == Some(EarlyDepthTest::Force) => {
                self.out.push("[[early_fragment_tests]]\nfragment ");
            }
            Stage::Fragment => self.out.push("fragment "),
            Stage::Compute => {
                // Without this, a kernel that needs many registers may not fit its threadgroup.
                let size = entry_point.fixed_workgroup_size().expect("overrides have values");
                self.out.push("[[max_total_threads_per_threadgroup(");
                self.out.integer(size.into_iter().fold(1, u32::saturating_mul));
                self.out.push(")]]\nkernel ");
            }
            other => unreachable!("MSL has no `{other}` stage"),
        }
    }

    /// Writes the one parameter that holds all the inputs with a location.
    fn stage_in<'a>(
        &mut self,
        id: FunctionId,
        stage: Stage,
        params: impl Iterator<Item = &'a Param>,
    ) -> Symbol {
        let locals = &self.module.functions[id].locals;
        let ty = self.own_struct(&self.named_after(id, "inputs"), |printer| {
            for param in params {
                let name = printer.namer.local(locals[param.local].name);
                printer.local_names[index_of(param.local)] = Some(name);
                printer.out.line();
                printer.declarator(locals[param.local].ty, name);
                match param.io.location {
                    Some(location) if stage == Stage::Vertex => {
                        printer.indexed_attribute("attribute", location);
                    }
                    _ => printer.varying_attributes(param.io, interpolation(param.io)),
                }
                printer.out.push(";");
            }
        });
        let name = self.own_local(ty, " ", "inputs");
        self.attribute("stage_in");
        name
    }

    fn varying_attributes(&mut self, io: Io, more: &str) {
        self.out.push(" [[user(locn");
        self.out.integer(io.location.expect("a varying has a location"));
        self.out.push(")");
        self.out.push(more);
        self.out.push("]]");
    }

    pub(super) fn output_attributes(&mut self, mut io: Io, stage: Stage) {
        match (io.builtin, io.location, io.blend_src) {
            (Some(builtin), ..) => {
                io.depth_mode = io.depth_mode.or(self.dialect.promised_depth_mode);
                self.attribute(output_attribute(builtin, io));
            }
            _ if stage == Stage::Vertex => self.varying_attributes(io, ""),
            (_, Some(location), Some(index)) => {
                write!(self.out, " [[color({location}), index({index})]]");
            }
            (_, location, _) => {
                self.indexed_attribute("color", location.expect("an output has a location"));
            }
        }
    }

    /// Declares the struct that an entry point returns, if its own result will not do.
    fn wrapper_of_outputs(&mut self, id: FunctionId, stage: Stage) -> Option<Symbol> {
        let (module, function) = (self.module, &self.module.functions[id]);
        let has_point_size = has_point_size(self.dialect.options, function);
        let (io, is_struct) = (function.result_io, function.result_io.is_empty());
        // Metal takes a result with no attribute for the position, or for the first colour.
        let is_implied = io.location == Some(0)
            || (io.builtin == Some(BuiltinValue::Position) && !io.invariant && !has_point_size);
        if function.result == TypeId::VOID
            || is_implied
            || self.dialect.output_structs.contains_key(&function.result)
        {
            return None;
        }
        Some(self.own_struct(&self.named_after(id, "outputs"), |printer| {
            for ((_, ty, io), index) in outputs(module, function).zip(0..) {
                let name = match is_struct {
                    true => printer.member_name(function.result, index),
                    false => printer.namer.hint(io.builtin.map_or("color", BuiltinValue::name)),
                };
                let distances = module.types.part_count(ty).filter(|_| is_clip_distances(io));
                printer.out.line();
                printer.declarator(distances.map_or(ty, |_| TypeId::F32), name);
                printer.output_attributes(io, stage);
                if let Some(count) = distances {
                    write!(printer.out, " [{count}]");
                }
                printer.out.push(";");
            }
            if has_point_size {
                printer.out.line();
                write!(printer.out, "float {POINT_SIZE} [[point_size]];");
            }
        }))
    }

    /// Writes a `return` that puts `value` in the struct `wrapper`.
    pub(super) fn return_wrapped(&mut self, function: &Function, wrapper: Symbol, value: ExprId) {
        let whole = function.result_io.is_empty().then(|| self.name_result(function, value));
        self.out.push("return ");
        self.name(wrapper);
        self.out.push("{");
        match whole {
            Some(whole) => self.output_members(function, whole),
            None => self.expr(&function.exprs, value),
        }
        self.out.push(if has_point_size(self.dialect.options, function) { ", 1.0f}" } else { "}" });
    }

    /// A name for the value that an entry point returns, which is declared if it has none.
    fn name_result(&mut self, function: &Function, value: ExprId) -> Symbol {
        let exprs = &function.exprs;
        if let ExprKind::Local(local) = exprs[exprs.unwrap_load(value)].kind {
            return self.local_names[index_of(local)]
                .expect("the declaration comes before its use");
        }
        let hint = self.namer.hint("result");
        let name = self.namer.local(hint);
        self.declarator(function.result, name);
        self.out.push(" = ");
        self.expr(exprs, value);
        self.out.push(";");
        self.out.line();
        name
    }

    fn output_members(&mut self, function: &Function, whole: Symbol) {
        for ((_, ty, io), index) in outputs(self.module, function).zip(0..) {
            let member = self.member_name(function.result, index);
            let write_member = |printer: &mut Self| {
                printer.name(whole);
                printer.out.push(".");
                printer.name(member);
            };
            self.out.separate(index as usize);
            let Some(count) = self.module.types.part_count(ty).filter(|_| is_clip_distances(io))
            else {
                write_member(self);
                continue;
            };
            self.out.push("{");
            for position in 0..count as usize {
                self.out.separate(position);
                write_member(self);
                write!(self.out, "[{position}]");
            }
            self.out.push("}");
        }
    }
}

/// What follows the location among the attributes of a fragment input.
fn interpolation(io: Io) -> &'static str {
    let Some(interpolation) = io.interpolation else { return "" };
    match (interpolation.kind, interpolation.sampling) {
        (InterpolationKind::Flat, _) => ", flat",
        (InterpolationKind::Linear, Some(Sampling::Centroid)) => ", centroid_no_perspective",
        (InterpolationKind::Linear, Some(Sampling::Sample)) => ", sample_no_perspective",
        (InterpolationKind::Linear, _) => ", center_no_perspective",
        (_, Some(Sampling::Centroid)) => ", centroid_perspective",
        (_, Some(Sampling::Sample)) => ", sample_perspective",
        _ => "",
    }
}

fn input_attribute(builtin: BuiltinValue) -> &'static str {
    use BuiltinValue::*;
    match builtin {
        Position | FrontFacing | SampleMask | PointCoord => builtin.name(),
        VertexIndex => "vertex_id",
        InstanceIndex => "instance_id",
        SampleIndex => "sample_id",
        PrimitiveIndex => "primitive_id",
        LocalInvocationId => "thread_position_in_threadgroup",
        LocalInvocationIndex => "thread_index_in_threadgroup",
        GlobalInvocationId => "thread_position_in_grid",
        WorkgroupId => "threadgroup_position_in_grid",
        NumWorkgroups => "threadgroups_per_grid",
        SubgroupInvocationId => "thread_index_in_simdgroup",
        SubgroupSize => "threads_per_simdgroup",
        SubgroupId => "simdgroup_index_in_threadgroup",
        NumSubgroups => "simdgroups_per_threadgroup",
        ViewIndex => "amplification_id",
        Barycentric => "barycentric_coord",
        BarycentricNoPerspective => "barycentric_coord, center_no_perspective",
        _ => unreachable!("a transform computes `{builtin}`"),
    }
}

fn output_attribute(builtin: BuiltinValue, io: Io) -> &'static str {
    match (builtin, io.depth_mode) {
        (BuiltinValue::Position, _) if io.invariant => "position, invariant",
        (BuiltinValue::Position, _) => "position",
        (BuiltinValue::ClipDistances, _) => "clip_distance",
        (BuiltinValue::SampleMask, _) => "sample_mask",
        (BuiltinValue::FragDepth, Some(DepthMode::Less)) => "depth(less)",
        (BuiltinValue::FragDepth, Some(DepthMode::Greater)) => "depth(greater)",
        (BuiltinValue::FragDepth, _) => "depth(any)",
        _ => unreachable!("MSL has no output `{builtin}`"),
    }
}
