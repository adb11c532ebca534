use crate::kit::{Arguments, Editor};
use crate::sem::{
    BinaryOp, BuiltinValue, ExprId, ExprKind, Io, LocalId, Member, Module, Scalar, Stage, Stmt,
    Struct, TypeId,
};
use crate::{Diagnostic, HostValue, Result, Transform};

/// Gives entry points the inputs and outputs that Direct3D has.
///
/// Direct3D matches stages by position, so inputs become parameters and vertex outputs become
/// members in one order: locations first, then builtins. It also gives a fragment `w` where WGSL
/// wants `1 / w`, counts vertices and instances from zero in every draw, and has no
/// `num_workgroups`.
///
/// ```wgsl
/// fn main(@builtin(position) at: vec4f, @location(0) uv: vec2f) {}
/// // becomes
/// fn main(@location(0) uv: vec2f, @builtin(position) sv_position: vec4f) {
///     let at = vec4f(sv_position.xyz, 1.0 / sv_position.w);
/// }
/// ```
///
/// It must follow the transforms that add inputs, and come before
/// [`PackImmediates`](crate::PackImmediates).
#[derive(Clone, Copy, Debug, Default)]
pub struct ArrangeShaderIo<'a> {
    /// The locations of the vertex outputs to keep. With none, all are kept.
    pub vertex_outputs: Option<&'a [u32]>,
    /// Where the host puts a draw's first vertex among the immediates. With none, it is zero.
    pub first_vertex: Option<u32>,
    /// The same for a draw's first instance.
    pub first_instance: Option<u32>,
    /// Where the host puts the three workgroup counts of a dispatch.
    pub num_workgroups: u32,
}

/// The values that [`ArrangeShaderIo`] has made the shader read.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct DrawValues {
    /// The first vertex.
    pub first_vertex: Option<HostValue>,
    /// The first instance.
    pub first_instance: Option<HostValue>,
    /// The workgroup counts.
    pub num_workgroups: Option<HostValue>,
}

impl Transform for ArrangeShaderIo<'_> {
    type Output = DrawValues;

    fn name(&self) -> &'static str {
        "arrange_shader_io"
    }

    fn apply(&self, module: &mut Module) -> Result<DrawValues> {
        let mut values = DrawValues::default();
        Editor::edit_each(
            module,
            |_, function| function.entry_point.is_some(),
            |editor| {
                editor.flatten_inputs();
                for param in editor.function.params.clone() {
                    self.correct_input(editor, param.local, param.io, &mut values)?;
                }
                editor.function.params.sort_by_key(|param| rank(param.io));
                if editor.function.stage() == Some(Stage::Vertex) {
                    self.arrange_outputs(editor);
                }
                Ok(())
            },
        )?;
        Ok(values)
    }
}

/// Only a vertex shader's last output and a fragment shader's last inputs may go unmatched, and
/// `position` is the first of the builtins.
fn rank(io: Io) -> (Option<BuiltinValue>, Option<u32>) {
    (io.builtin, io.location)
}

impl ArrangeShaderIo<'_> {
    fn correct_input(
        &self,
        editor: &mut Editor,
        param: LocalId,
        io: Io,
        values: &mut DrawValues,
    ) -> Result {
        let ty = editor.function.locals[param].ty;
        let mut host_value = |slot: &mut Option<HostValue>, name, offset| {
            slot.get_or_insert_with(|| HostValue::declare(editor.module, name, ty, offset)).variable
        };
        let (first, name) = match (io.builtin, self.first_vertex, self.first_instance) {
            (Some(BuiltinValue::VertexIndex), Some(offset), _) => {
                (host_value(&mut values.first_vertex, "first_vertex", offset), "sv_vertex_id")
            }
            (Some(BuiltinValue::InstanceIndex), _, Some(offset)) => {
                (host_value(&mut values.first_instance, "first_instance", offset), "sv_instance_id")
            }
            (Some(BuiltinValue::NumWorkgroups), ..) => {
                let counts =
                    host_value(&mut values.num_workgroups, "num_workgroups", self.num_workgroups);
                editor.compute_input(param, |editor| editor.value(counts));
                return Ok(());
            }
            (Some(BuiltinValue::Position), ..) => {
                map_input(editor, param, io, "sv_position", invert_w);
                return Ok(());
            }
            (Some(BuiltinValue::PointCoord), ..) => {
                let span = editor.function.locals[param].span;
                return Err(Diagnostic::error(span, "HLSL has no `point_coord`").with_help(
                    "give it a location with the option `builtins_to_varyings.point_coord`, and \
                     write that from the vertex shader",
                ));
            }
            _ => return Ok(()),
        };
        map_input(editor, param, io, name, |editor, id| editor.binary(id, BinaryOp::Add, first));
        Ok(())
    }

    /// Makes the entry point return a new struct, unless its own will do.
    fn arrange_outputs(&self, editor: &mut Editor) {
        let Some(definition) = editor.module.types.as_struct(editor.function.result) else {
            return;
        };
        let is_kept = |(_, member): &(u32, &Member)| match (member.io.location, self.vertex_outputs)
        {
            (Some(location), Some(kept)) => kept.contains(&location),
            _ => true,
        };
        let mut kept: Vec<_> = (0..).zip(&definition.members).filter(is_kept).collect();
        // The writer spreads clip distances over two members, which only a new struct can bear.
        let will_do = kept.len() == definition.members.len()
            && kept.is_sorted_by_key(|(_, member)| rank(member.io))
            && kept.iter().all(|(_, it)| it.io.builtin != Some(BuiltinValue::ClipDistances));
        if will_do {
            return;
        }
        kept.sort_by_key(|(_, member)| rank(member.io));
        let (sources, members): (Vec<u32>, Vec<Member>) =
            kept.into_iter().map(|(index, &member)| (index, member)).unzip();
        let name = format!("{}_outputs", &editor.module.names[editor.function.name]);
        let name = editor.module.names.intern(&name);
        let ty = editor.module.types.add_struct(Struct::new(name, members));
        editor.function.result = ty;

        for stmt in editor.find_stmts(|_, stmt| matches!(stmt, Stmt::Return(_))) {
            let Stmt::Return(Some(result)) = editor[stmt] else { continue };
            editor.move_before(stmt);
            let whole = match editor[editor.function.exprs.unwrap_load(result)].kind {
                ExprKind::Local(local) => local,
                _ => editor.declare_let("outputs", result),
            };
            let parts: Arguments = sources.iter().map(|&it| editor.member(whole, it)).collect();
            let arranged = editor.construct(ty, &parts[..]);
            editor.function.stmts.replace(stmt, Stmt::Return(Some(arranged)));
        }
    }
}

/// Leaves the user's name to the corrected value, and calls the input `name`.
fn map_input(
    editor: &mut Editor,
    param: LocalId,
    io: Io,
    name: &str,
    build: impl FnOnce(&mut Editor, LocalId) -> ExprId,
) {
    let ty = editor.function.locals[param].ty;
    editor.map_input(param, (ty, io), |editor, input| {
        editor.function.locals[input].name = editor.module.names.intern(name);
        build(editor, input)
    });
}

fn invert_w(editor: &mut Editor, position: LocalId) -> ExprId {
    let (xyz, w) = (editor.swizzle(position, &[0, 1, 2]), editor.member(position, 3));
    let inverse = editor.binary(1f32, BinaryOp::Divide, w);
    editor.construct(TypeId::vector(4, Scalar::F32), [xyz, inverse])
}
