use std::collections::BTreeSet;

use smalt_lang::sort;

use super::signatures::{Signature, Varying, shared_signatures};
use crate::kit::{Arguments, Editor, outputs};
use crate::sem::{
    BinaryOp, BuiltinValue, ExprId, ExprKind, Io, LocalId, Member, Module, Param, Scalar, Stage,
    Stmt, Struct, TypeId,
};
use crate::{Contract, Diagnostic, DrawValues, Guarantees, ReadDrawValues, Result, Transform};

/// Gives entry points the inputs and outputs that Direct3D has.
///
/// Direct3D matches stages by position, so inputs become parameters and vertex outputs become
/// members in one order: locations first, then builtins. Stages of the module that could be linked
/// declare the same locations. Direct3D also gives a fragment `w` where WGSL wants `1 / w`.
///
/// ```wgsl
/// fn main(@builtin(position) at: vec4f, @location(0) uv: vec2f) {}
/// // becomes
/// fn main(@location(0) uv: vec2f, @builtin(position) sv_position: vec4f) {
///     let at = vec4f(sv_position.xyz, 1.0 / sv_position.w);
/// }
/// ```
///
/// It includes [`ReadDrawValues`].
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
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

impl Transform for ArrangeShaderIo<'_> {
    type Output = DrawValues;

    fn name(&self) -> &'static str {
        "arrange_shader_io"
    }

    fn contract(&self) -> Contract {
        ReadDrawValues::default().contract().leaves(Guarantees::ARRANGED_IO)
    }

    fn apply(&self, module: &mut Module) -> Result<DrawValues> {
        let ArrangeShaderIo { first_vertex, first_instance, num_workgroups, .. } = *self;
        let num_workgroups = Some(num_workgroups);
        let values =
            ReadDrawValues { first_vertex, first_instance, num_workgroups }.apply(module)?;
        // A host that chooses the outputs matches the stages itself.
        let signatures = match self.vertex_outputs {
            Some(_) => Default::default(),
            None => shared_signatures(module)?,
        };
        let no_signature = Signature::new();
        for id in module.entry_points().map(|(id, _)| id).collect::<Vec<_>>() {
            let signature = signatures.get(&id).map_or(&no_signature, |shared| shared);
            Editor::edit(module, id, |editor| self.arrange(editor, signature))?;
        }
        Ok(values)
    }
}

/// Only a vertex shader's last output and a fragment shader's last inputs may go unmatched, and
/// `position` is the first of the builtins.
fn rank(io: Io) -> (Option<BuiltinValue>, Option<u32>) {
    (io.builtin, io.location)
}

impl ArrangeShaderIo<'_> {
    fn arrange(&self, editor: &mut Editor, signature: &Signature) -> Result {
        editor.flatten_inputs();
        if let Some(param) = editor.find_input(BuiltinValue::PointCoord) {
            let span = editor.function.locals[param].span;
            return Err(Diagnostic::error(span, "HLSL has no `point_coord`").with_help(
                "give it a location with the option `builtins_to_varyings.point_coord`, and write \
                 that from the vertex shader",
            ));
        }
        if let Some(position) = editor.find_input(BuiltinValue::Position) {
            editor.correct_input(position, "sv_position", invert_w);
        }
        if editor.function.stage() == Some(Stage::Vertex) {
            self.arrange_outputs(editor, signature);
        } else {
            complete_inputs(editor, signature);
        }
        sort::by_key(&mut editor.function.params, |param| rank(param.io));
        Ok(())
    }

    /// Makes the entry point return a new struct, unless its own will do.
    fn arrange_outputs(&self, editor: &mut Editor, signature: &Signature) {
        let declared = outputs(editor.module, &editor.function).count();
        let (mut arranged, is_changed) = self.kept_outputs(editor, signature);
        // The writer spreads clip distances over two members, which only a new struct can bear.
        let will_do = !is_changed
            && arranged.len() == declared
            && arranged.is_sorted_by_key(|(_, member)| rank(member.io))
            && arranged
                .iter()
                .all(|(_, member)| member.io.builtin != Some(BuiltinValue::ClipDistances));
        if will_do {
            return;
        }
        sort::by_key(&mut arranged, |(_, member)| rank(member.io));

        let name = format!("{}_outputs", &editor.module.names[editor.function.name]);
        let members = arranged.iter().map(|&(_, member)| member).collect();
        let definition = Struct::new(editor.module.names.intern(&name), members);
        let ty = editor.module.types.add_struct(definition);
        let was_struct = std::mem::take(&mut editor.function.result_io).is_empty();
        editor.function.result = ty;
        for stmt in editor.find_stmts(|_, stmt| matches!(stmt, Stmt::Return(_))) {
            let Stmt::Return(Some(result)) = editor[stmt] else { continue };
            editor.move_before(stmt);
            let whole = match editor[editor.function.exprs.unwrap_load(result)].kind {
                ExprKind::Local(local) => local,
                _ => editor.declare_let("outputs", result),
            };
            let part = |&(source, member): &(Option<u32>, Member)| {
                let value = match source {
                    Some(index) if was_struct => editor.member(whole, index),
                    Some(_) => editor.expr(whole),
                    None => editor.zero(member.ty),
                };
                padded(editor, value, member.ty)
            };
            let parts: Arguments = arranged.iter().map(part).collect();
            let value = editor.construct(ty, &parts[..]);
            editor.function.stmts.replace(stmt, Stmt::Return(Some(value)));
        }
    }

    /// The members that the outputs become, each with its position among the declared ones, and
    /// whether any is new or wider.
    fn kept_outputs(
        &self,
        editor: &mut Editor,
        signature: &Signature,
    ) -> (Vec<(Option<u32>, Member)>, bool) {
        let is_lone = !editor.function.result_io.is_empty();
        let lone_name = is_lone.then(|| editor.module.names.intern("position"));
        let (mut kept, mut is_changed, mut locations) = (Vec::new(), false, BTreeSet::new());
        for ((name, mut ty, io), index) in outputs(editor.module, &editor.function).zip(0..) {
            if let Some(location) = io.location {
                if self.vertex_outputs.is_some_and(|wanted| !wanted.contains(&location)) {
                    continue;
                }
                if let Some(varying) = signature.get(&location) {
                    locations.insert(location);
                    is_changed |= varying.is_widened;
                    ty = declared_type(varying, ty);
                }
            }
            kept.push((Some(index), member_with(lone_name.unwrap_or(name), ty, io)));
        }
        for (_, varying) in signature.iter().filter(|(location, _)| !locations.contains(location)) {
            let name = editor.module.names.intern("unused");
            kept.push((None, member_with(name, declared_type(varying, varying.ty), varying.io)));
            is_changed = true;
        }
        (kept, is_changed)
    }
}

/// Gives a fragment shader every input of its signature.
fn complete_inputs(editor: &mut Editor, signature: &Signature) {
    if signature.is_empty() {
        return;
    }
    let mut missing = signature.clone();
    for param in editor.function.params.clone() {
        let Some(varying) = param.io.location.and_then(|at| missing.remove(&at)) else { continue };
        let ty = editor.function.locals[param.local].ty;
        if param.io.is_per_vertex() {
            widen_per_vertex(editor, param, &varying);
            continue;
        }
        let (wide, width) = (declared_type(&varying, ty), ty.width().unwrap_or(1) as usize);
        if wide != ty {
            editor.map_input(param.local, (wide, param.io), |editor, input| {
                editor.swizzle(input, &[0, 1, 2, 3][..width])
            });
        }
    }
    for varying in missing.values() {
        let name = editor.module.names.intern("unused");
        editor.function.add_param(name, declared_type(varying, varying.ty), varying.io);
    }
}

fn widen_per_vertex(editor: &mut Editor, param: Param, varying: &Varying) {
    let ty = editor.function.locals[param.local].ty;
    let Some((value, count)) = editor.module.types.indexed(ty) else { return };
    let (wide, width) = (declared_type(varying, value), value.width().unwrap_or(1) as usize);
    if wide != value {
        let wide = editor.module.types.array(wide, count);
        editor.map_input(param.local, (wide, param.io), |editor, input| {
            let values = [0, 1, 2].map(|vertex| {
                let value = editor.part(input, vertex);
                editor.swizzle(value, &[0, 1, 2, 3][..width])
            });
            editor.construct(ty, values)
        });
    }
}

fn declared_type(varying: &Varying, ty: TypeId) -> TypeId {
    match ty.scalar() {
        Some(scalar) if varying.is_widened => TypeId::vector(4, scalar),
        _ => ty,
    }
}

/// A value with zeros after it, to make it as wide as `ty`.
fn padded(editor: &mut Editor, value: ExprId, ty: TypeId) -> ExprId {
    let value = editor.value(value);
    match (editor.ty(value).width(), ty.width(), ty.scalar()) {
        (Some(width), Some(wanted), Some(scalar)) if width < wanted => {
            let zeros = editor.zero(TypeId::vector(wanted - width, scalar));
            editor.construct(ty, [value, zeros])
        }
        _ => value,
    }
}

fn member_with(name: crate::sem::Symbol, ty: TypeId, io: Io) -> Member {
    let mut member = Member::new(name, ty);
    member.io = io;
    member
}

fn invert_w(editor: &mut Editor, position: LocalId) -> ExprId {
    let (xyz, w) = (editor.swizzle(position, &[0, 1, 2]), editor.member(position, 3));
    let inverse = editor.binary(1f32, BinaryOp::Divide, w);
    editor.construct(TypeId::vector(4, Scalar::F32), [xyz, inverse])
}
