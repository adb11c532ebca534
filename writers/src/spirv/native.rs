//! wgpu's and Dawn's extensions: what they ask of the module as a whole, and their smaller functions.

use smalt_lang::sort;
use smalt_transforms::kit::{inputs, outputs};
use smalt_transforms::sem::{
    Builtin, BuiltinTraits, ExprId, Function, InterpolationKind, Io, Module, NativeFeature, Scalar,
    Stage, Symbol, TextureArgs, TypeId,
};
use smalt_transforms::{Diagnostic, Result};
use spirv::{Capability, Op, Scope, StorageClass};

use super::function::FunctionWriter;
use super::section::Id;
use super::writer::Words;
use super::{Options, Version};

/// Raises the options to what the module's features need, since every device that has a feature has
/// those too. It refuses what Vulkan cannot do.
pub(super) fn adapt(module: &Module, device: &mut Options) -> Result {
    for (feature, _) in module.native_features() {
        match feature {
            NativeFeature::RayQueries => device.version = device.version.max(Version::V1_4),
            NativeFeature::SubgroupMatrices => device.vulkan_memory_model = true,
            NativeFeature::WideLocations => {
                for (_, function) in module.entry_points() {
                    check_wide_locations(
                        module,
                        function,
                        inputs(module, function).collect(),
                        true,
                    )?;
                    check_wide_locations(
                        module,
                        function,
                        outputs(module, function).collect(),
                        false,
                    )?;
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn check_wide_locations(
    module: &Module,
    function: &Function,
    mut values: Vec<(Symbol, TypeId, Io)>,
    are_inputs: bool,
) -> Result {
    let is_interpolated = are_inputs && function.stage() == Some(Stage::Fragment);
    sort::by_key(&mut values, |(.., io)| io.location);
    for (position, &(name, ty, io)) in values.iter().enumerate() {
        let Some(location) = io.location else { continue };
        let ty = if io.is_per_vertex() { module.types.part(ty, 0).unwrap_or(ty) } else { ty };
        let next = values.get(position + 1).and_then(|(.., io)| io.location);
        let kind = io.interpolation.map(|given| given.kind);
        let problem = if module.types.size_of(ty) > 16 && next == location.checked_add(1) {
            "takes two locations in SPIR-V, and the second is in use"
        } else if is_interpolated
            && ty.scalar() == Some(Scalar::F64)
            && !matches!(kind, Some(InterpolationKind::Flat | InterpolationKind::PerVertex))
        {
            "needs `@interpolate(flat)`, since Vulkan cannot interpolate an `f64`"
        } else {
            continue;
        };
        let message = format!("`{}`, at location {location}, {problem}", &module.names[name]);
        return Err(Diagnostic::error(function.span, message));
    }
    Ok(())
}

impl FunctionWriter<'_, '_> {
    #[cold]
    pub(super) fn native_builtin(&mut self, builtin: Builtin, args: &[ExprId], ty: TypeId) -> Id {
        match builtin {
            Builtin::SubgroupBarrier => self.barrier(builtin),
            Builtin::DebugPrintf => self.debug_printf(args),
            _ if builtin.is(BuiltinTraits::RAY_QUERY) => self.ray_function(builtin, args, ty),
            _ if builtin.is(BuiltinTraits::SUBGROUP_MATRIX) => {
                self.matrix_function(builtin, args, ty)
            }
            _ => self.texture_atomic(builtin, args),
        }
    }

    fn debug_printf(&mut self, args: &[ExprId]) -> Id {
        const DEBUG_PRINTF: u32 = 1;
        let index = self.constant_index(args[0]).expect("the format is a constant");
        let format = self.writer.string(&self.module.formats[index as usize]);
        let set = self.writer.printf_set.unwrap_or_else(|| self.writer.new_id());
        self.writer.printf_set = Some(set);
        let mut operands = Words::from_slice(&[set, DEBUG_PRINTF, format]);
        for &arg in &args[1..] {
            let value = self.typed_value(arg);
            let is_half = value.ty == TypeId::F16;
            operands.push(if is_half { self.convert(value, TypeId::F32) } else { value.id });
        }
        self.op(Op::ExtInst, TypeId::VOID, &operands)
    }

    fn texture_atomic(&mut self, builtin: Builtin, args: &[ExprId]) -> Id {
        let exprs = &self.function.exprs;
        let texture = self.module.texture_of_call(exprs, args).expect("it takes a texture");
        let args = TextureArgs::new(builtin, texture, args);
        let variable = exprs.unwrap_load(args.texture);
        let image = self.pointer(variable);
        let coords = self.typed_value(args.coords.expect("it takes coordinates"));
        let layer = args.layer.map(|layer| self.typed_value(layer));
        let coordinates = self.with_layer(coords, layer);
        let value = self.typed_value(args.value.expect("it takes a value"));

        let (channel, sample) = (self.writer.ty(value.ty), self.writer.u32(0));
        let pointer_type =
            self.writer.unique_type(Op::TypePointer, &[StorageClass::Image as u32, channel]);
        let texel =
            self.op_of_type(Op::ImageTexelPointer, pointer_type, &[image, coordinates, sample]);
        self.mark_if_non_uniform(variable, texel);
        if value.scalar() == Scalar::U64 {
            self.writer.require(Capability::Int64Atomics);
        }
        let is_signed = value.scalar().is_signed();
        let op = match builtin {
            Builtin::TextureAtomicAdd => Op::AtomicIAdd,
            Builtin::TextureAtomicAnd => Op::AtomicAnd,
            Builtin::TextureAtomicOr => Op::AtomicOr,
            Builtin::TextureAtomicXor => Op::AtomicXor,
            Builtin::TextureAtomicMin if is_signed => Op::AtomicSMin,
            Builtin::TextureAtomicMin => Op::AtomicUMin,
            Builtin::TextureAtomicMax if is_signed => Op::AtomicSMax,
            Builtin::TextureAtomicMax => Op::AtomicUMax,
            _ => unreachable!("SPIR-V has no `{builtin}`"),
        };
        let has_vulkan_model = self.writer.device.vulkan_memory_model;
        let scope = if has_vulkan_model { Scope::QueueFamily } else { Scope::Device };
        let (scope, relaxed) = (self.writer.u32(scope as u32), self.writer.u32(0));
        self.op(op, value.ty, &[texel, scope, relaxed, value.id])
    }
}
