//! Texture functions.

use smalt_transforms::sem::{
    Access, Builtin, Literal, Scalar, Swizzle, TexelFormat, Texture, TextureArgs, TextureClass,
    TypeId,
};
use spirv::{Capability, Decoration, ImageOperands, Op};

use super::builtins::Argument;
use super::function::FunctionWriter;
use super::operators::Value;
use super::precision::variable_of;
use super::section::Id;
use super::writer::Words;

type Args = TextureArgs<Argument>;

/// The optional operands of an image instruction. They must be added in the order of their bits.
#[derive(Default)]
struct Extras {
    mask: u32,
    operands: Words,
}

impl Extras {
    fn add(&mut self, kind: ImageOperands, operands: &[Id]) {
        self.mask |= kind.bits();
        self.operands.extend_from_slice(operands);
    }

    fn after(self, required: &[Id]) -> Words {
        let mask = (self.mask != 0).then_some(self.mask);
        required.iter().copied().chain(mask).chain(self.operands).collect()
    }
}

impl FunctionWriter<'_, '_> {
    pub(super) fn texture_function(
        &mut self,
        builtin: Builtin,
        args: &[Argument],
        ty: TypeId,
    ) -> Id {
        let texture = args.iter().find_map(|arg| self.module.types.as_texture(arg.value.ty));
        let texture = texture.expect("a texture function takes a texture");
        let args = TextureArgs::new(builtin, texture, args);
        let texel = match builtin {
            Builtin::TextureLoad => self.texture_load(texture, &args, ty),
            Builtin::TextureStore => return self.texture_store(texture, &args),
            _ if args.sampler.is_some() => self.sample(builtin, &args, ty),
            _ => return self.query(builtin, texture, &args, ty),
        };
        let variable = variable_of(&self.function.exprs, args.texture.expr);
        if variable.is_some_and(|variable| self.writer.is_relaxed(variable)) {
            self.writer.decorate(texel, Decoration::RelaxedPrecision, &[]);
        }
        texel
    }

    fn query(&mut self, builtin: Builtin, texture: Texture, args: &Args, ty: TypeId) -> Id {
        self.writer.require(Capability::ImageQuery);
        let image = args.texture.value.id;
        match builtin {
            Builtin::TextureNumLevels => return self.op(Op::ImageQueryLevels, ty, &[image]),
            Builtin::TextureNumSamples => return self.op(Op::ImageQuerySamples, ty, &[image]),
            _ => {}
        }
        // The number of layers comes after the extents.
        let (extents, is_arrayed) = (texture.dimension.extents(), texture.dimension.is_arrayed());
        let size_type = TypeId::vector(extents + u32::from(is_arrayed), Scalar::U32);
        let size = if texture.has_levels() {
            let level = args.level.map_or_else(|| self.writer.u32(0), |level| level.value.id);
            self.op(Op::ImageQuerySizeLod, size_type, &[image, level])
        } else {
            self.op(Op::ImageQuerySize, size_type, &[image])
        };
        match builtin {
            Builtin::TextureNumLayers => self.extract(Value::new(size, size_type), extents),
            _ if is_arrayed => self.shuffle(size, Swizzle::new(&[0, 1]), ty),
            _ => size,
        }
    }

    fn texture_load(&mut self, texture: Texture, args: &Args, ty: TypeId) -> Id {
        let required = [args.texture.value.id, self.coordinates(args)];
        let mut extras = Extras::default();
        if let Some(level) = args.level {
            extras.add(ImageOperands::LOD, &[level.value.id]);
        }
        if let Some(sample) = args.sample {
            extras.add(ImageOperands::SAMPLE, &[sample.value.id]);
        }
        let op = match texture.class {
            TextureClass::Storage(_, access) => {
                self.access_storage(access, &mut extras);
                Op::ImageRead
            }
            _ => Op::ImageFetch,
        };
        let texel = self.texel(op, ty, &extras.after(&required));
        self.in_stored_order(texture, Value::new(texel, ty))
    }

    fn texture_store(&mut self, texture: Texture, args: &Args) -> Id {
        let coordinates = self.coordinates(args);
        let texel = self.in_stored_order(texture, args.value.expect("a store takes a texel").value);
        let mut extras = Extras::default();
        if let TextureClass::Storage(_, access) = texture.class {
            self.access_storage(access, &mut extras);
        }
        let operands = extras.after(&[args.texture.value.id, coordinates, texel]);
        self.writer.functions.push_list(Op::ImageWrite, [], &operands);
        0
    }

    fn access_storage(&mut self, access: Access, extras: &mut Extras) {
        if self.writer.device.vulkan_memory_model && access.can_read() && access.can_write() {
            extras.add(ImageOperands::NON_PRIVATE_TEXEL, &[]);
        }
    }

    /// Exchanges red and blue where a `bgra8unorm` texture is declared as `rgba8`.
    fn in_stored_order(&mut self, texture: Texture, texel: Value) -> Id {
        match texture.class {
            TextureClass::Storage(TexelFormat::Bgra8Unorm, _) if self.writer.declares_formats() => {
                self.shuffle(texel.id, Swizzle::new(&[2, 1, 0, 3]), texel.ty)
            }
            _ => texel.id,
        }
    }

    fn sample(&mut self, builtin: Builtin, args: &Args, ty: TypeId) -> Id {
        let coordinates = self.coordinates(args);
        let extras = self.sampling_extras(builtin, args);
        let (image, sampler) =
            (args.texture.value, args.sampler.expect("sampling takes a sampler"));
        let image_type = self.writer.ty(image.ty);
        let pair_type = self.writer.unique_type(Op::TypeSampledImage, &[image_type]);
        let pair = self.op_of_type(Op::SampledImage, pair_type, &[image.id, sampler.value.id]);
        if self.uniform_values.is_some() {
            let exprs = &self.function.exprs;
            let handles = [args.texture.expr, sampler.expr].map(|handle| exprs.unwrap_load(handle));
            if handles.into_iter().any(|handle| self.note_index(handle)) {
                self.writer.decorate(pair, Decoration::NonUniform, &[]);
            }
        }

        let op = match builtin {
            Builtin::TextureSample | Builtin::TextureSampleBias => Op::ImageSampleImplicitLod,
            Builtin::TextureSampleLevel | Builtin::TextureSampleGrad => Op::ImageSampleExplicitLod,
            Builtin::TextureSampleCompare => Op::ImageSampleDrefImplicitLod,
            Builtin::TextureSampleCompareLevel => Op::ImageSampleDrefExplicitLod,
            Builtin::TextureGather => Op::ImageGather,
            Builtin::TextureGatherCompare => Op::ImageDrefGather,
            _ => unreachable!("lowering leaves no `{builtin}`"),
        };
        match args.depth_ref {
            Some(depth) => self.op(op, ty, &extras.after(&[pair, coordinates, depth.value.id])),
            None if op == Op::ImageGather => {
                let component =
                    args.component.and_then(|component| self.constant_index(component.expr));
                let component = self.writer.u32(component.unwrap_or(0));
                self.op(op, ty, &extras.after(&[pair, coordinates, component]))
            }
            None => self.texel(op, ty, &extras.after(&[pair, coordinates])),
        }
    }

    fn sampling_extras(&mut self, builtin: Builtin, args: &Args) -> Extras {
        let mut extras = Extras::default();
        if let Some(bias) = args.bias {
            extras.add(ImageOperands::BIAS, &[bias.value.id]);
        }
        if let Some(level) = args.level {
            extras.add(ImageOperands::LOD, &[self.convert(level.value, TypeId::F32)]);
        }
        if builtin == Builtin::TextureSampleCompareLevel {
            extras.add(ImageOperands::LOD, &[self.writer.literal(Literal::F32(0.0))]);
        }
        if let Some((along_x, along_y)) = args.gradients {
            extras.add(ImageOperands::GRAD, &[along_x.value.id, along_y.value.id]);
        }
        // Some drivers fail on an offset that is `OpConstantNull`.
        let constants = &self.module.constants;
        let moves = |offset: &Argument| {
            !self.function.exprs.constant(offset.expr).is_some_and(|value| constants.is_zero(value))
        };
        if let Some(offset) = args.offset.filter(moves) {
            extras.add(ImageOperands::CONST_OFFSET, &[offset.value.id]);
            if matches!(builtin, Builtin::TextureGather | Builtin::TextureGatherCompare) {
                self.writer.require_feature("shaderImageGatherExtended");
            }
        }
        extras
    }

    /// Adds an instruction that gives four channels, of which a depth texture has only the first.
    fn texel(&mut self, op: Op, ty: TypeId, operands: &[Id]) -> Id {
        let channels = TypeId::vector(4, ty.scalar().expect("a texel is numeric"));
        let texel = self.op(op, channels, operands);
        if ty == channels { texel } else { self.extract(Value::new(texel, channels), 0) }
    }

    /// The coordinates, with the layer as their last component.
    fn coordinates(&mut self, args: &Args) -> Id {
        let coords = args.coords.expect("the function takes coordinates").value;
        self.with_layer(coords, args.layer.map(|layer| layer.value))
    }

    pub(super) fn with_layer(&mut self, coords: Value, layer: Option<Value>) -> Id {
        let Some(layer) = layer else { return coords.id };
        let layer = self.convert(layer, TypeId::of(coords.scalar()));
        let ty = TypeId::vector(coords.ty.width().unwrap_or(1) + 1, coords.scalar());
        self.op(Op::CompositeConstruct, ty, &[coords.id, layer])
    }
}
