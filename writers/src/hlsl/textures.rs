//! Texture types and functions.

use smalt_transforms::sem::{
    Builtin, Dimension, ExprId, Exprs, Scalar, TexelFormat, Texture, TextureArgs, TextureClass,
    TypeId,
};

use super::dialect::Printer;

impl Printer<'_> {
    /// Whether the texture is an unordered access view, with an `RW` type and a `u` register.
    pub(super) fn is_unordered(&self, texture: Texture) -> bool {
        let is_storage = matches!(texture.class, TextureClass::Storage(..));
        texture.is_writable() || (is_storage && self.dialect.options.vulkan_attributes)
    }

    /// Whether it is declared as a scalar, so that every device can load from it.
    fn has_one_channel(&self, texture: Texture) -> bool {
        use TexelFormat::{R32Float, R32Sint, R32Uint, R64Uint};
        match texture.class {
            TextureClass::Storage(R32Float | R32Sint | R32Uint, _) => self.is_unordered(texture),
            TextureClass::Storage(R64Uint, _) => true,
            _ => false,
        }
    }

    /// What follows a texel to put its channels in the stored order. Only SPIR-V lacks `bgra8unorm`.
    fn channel_order(&self, texture: Texture) -> &'static str {
        match texture.class {
            TextureClass::Storage(TexelFormat::Bgra8Unorm, _)
                if self.dialect.options.vulkan_attributes =>
            {
                ".zyxw"
            }
            _ => "",
        }
    }

    fn texture_load(
        &mut self,
        exprs: &Exprs,
        texture: Texture,
        coords: ExprId,
        args: &TextureArgs<ExprId>,
    ) {
        let (is_unordered, has_one_channel) =
            (self.is_unordered(texture), self.has_one_channel(texture));
        self.dialect.loads_other_formats |= is_unordered && !has_one_channel;
        if has_one_channel {
            self.ty(TypeId::vector(4, texture.scalar()));
            self.out.push("(");
        }
        let has_level =
            !is_unordered && !texture.is_multisampled() && texture.dimension != Dimension::Buffer;
        self.expr(exprs, args.texture);
        self.out.push(".Load(");
        self.location(exprs, Scalar::I32, coords, args, has_level);
        self.more_arguments(exprs, [args.sample]);
        self.out.push(if has_one_channel { ", 0, 0, 1)" } else { self.channel_order(texture) });
    }

    fn texture_store(
        &mut self,
        exprs: &Exprs,
        texture: Texture,
        coords: ExprId,
        args: &TextureArgs<ExprId>,
    ) {
        self.expr(exprs, args.texture);
        self.out.push("[");
        self.location(exprs, Scalar::U32, coords, args, false);
        self.out.push("] = ");
        let value = args.value.expect("a store has a value");
        match if self.has_one_channel(texture) { ".x" } else { self.channel_order(texture) } {
            "" => self.expr(exprs, value),
            channels => {
                self.primary(exprs, value);
                self.out.push(channels);
            }
        }
    }

    pub(super) fn texture_type(&mut self, texture: Texture) {
        self.out.push(if self.is_unordered(texture) { "RW" } else { "" });
        self.out.push(match texture.dimension {
            _ if texture.is_multisampled() => "Texture2DMS<",
            Dimension::D1 => "Texture1D<",
            Dimension::D2Array => "Texture2DArray<",
            Dimension::D3 => "Texture3D<",
            Dimension::Cube => "TextureCube<",
            Dimension::CubeArray => "TextureCubeArray<",
            Dimension::Buffer => "Buffer<",
            Dimension::D2 => "Texture2D<",
            other => unreachable!("HLSL has no `{other}` texture"),
        });
        if let TextureClass::Storage(format, _) = texture.class
            && self.is_unordered(texture)
        {
            // Direct3D reads such a view wrongly unless its type says how it is normalised.
            let modifier =
                ["unorm", "snorm"].into_iter().find(|suffix| format.name().ends_with(suffix));
            modifier.into_iter().for_each(|modifier| write!(self.out, "{modifier} "));
        }
        self.ty(TypeId::vector(
            if texture.is_depth() || self.has_one_channel(texture) { 1 } else { 4 },
            texture.scalar(),
        ));
        self.out.push(">");
    }

    #[inline(never)]
    pub(super) fn texture_builtin(
        &mut self,
        exprs: &Exprs,
        builtin: Builtin,
        args: &[ExprId],
        result: TypeId,
    ) {
        let texture = self.module.texture_of_call(exprs, args).expect("it takes a texture");
        let args = TextureArgs::new(builtin, texture, args);
        let Some(coords) = args.coords else {
            return self.texture_query(exprs, builtin, &args, result);
        };
        match builtin {
            Builtin::TextureLoad => self.texture_load(exprs, texture, coords, &args),
            Builtin::TextureStore => self.texture_store(exprs, texture, coords, &args),
            _ if builtin.writes_texel() => {
                write!(self.out, "{}(", super::native::texture_atomic_name(builtin));
                self.expr(exprs, args.texture);
                self.out.push("[");
                self.location(exprs, Scalar::U32, coords, &args, false);
                self.out.push("]");
                self.more_arguments(exprs, [args.value]);
            }
            _ => {
                self.expr(exprs, args.texture);
                self.out.push(".");
                self.out.push(self.sampling_method(exprs, builtin, args.component));
                self.out.push("(");
                self.expr(exprs, args.sampler.expect("it takes a sampler"));
                self.out.push(", ");
                self.location(exprs, Scalar::F32, coords, &args, false);
                let (ddx, ddy) = args.gradients.unzip();
                let rest = [args.level, args.bias, args.depth_ref, ddx, ddy, args.offset];
                self.more_arguments(exprs, rest);
            }
        }
    }

    fn sampling_method(
        &self,
        exprs: &Exprs,
        builtin: Builtin,
        component: Option<ExprId>,
    ) -> &'static str {
        let channel =
            component.and_then(|channel| self.module.constants.integer(exprs.constant(channel)?));
        match (builtin, channel) {
            (Builtin::TextureSample, _) => "Sample",
            (Builtin::TextureSampleBias, _) => "SampleBias",
            (Builtin::TextureSampleGrad, _) => "SampleGrad",
            (Builtin::TextureSampleLevel, _) => "SampleLevel",
            (Builtin::TextureSampleCompare, _) => "SampleCmp",
            (Builtin::TextureSampleCompareLevel, _) => "SampleCmpLevelZero",
            (Builtin::TextureGatherCompare, _) => "GatherCmp",
            (Builtin::TextureGather, None) => "Gather",
            (Builtin::TextureGather, Some(channel)) => {
                ["GatherRed", "GatherGreen", "GatherBlue", "GatherAlpha"][channel as usize]
            }
            _ => unreachable!("a transform removes `{builtin}`"),
        }
    }

    /// Writes the coordinates, the layer and perhaps the level as one vector of `scalar`s.
    fn location(
        &mut self,
        exprs: &Exprs,
        scalar: Scalar,
        coords: ExprId,
        args: &TextureArgs<ExprId>,
        has_level: bool,
    ) {
        let given = exprs.ty(coords);
        let width =
            given.width().unwrap_or(1) + u32::from(args.layer.is_some()) + u32::from(has_level);
        let ty = TypeId::vector(width, scalar);
        if ty == given {
            return self.typed(exprs, coords);
        }
        self.ty(ty);
        self.out.push("(");
        let level = args.level.filter(|_| has_level);
        for (position, part) in [Some(coords), args.layer, level].into_iter().flatten().enumerate()
        {
            self.out.separate(position);
            self.expr(exprs, part);
        }
        self.out.push(if has_level && level.is_none() { ", 0)" } else { ")" });
    }

    /// Writes the arguments that are there, and ends the call.
    fn more_arguments<const N: usize>(&mut self, exprs: &Exprs, args: [Option<ExprId>; N]) {
        for arg in args.into_iter().flatten() {
            self.out.push(", ");
            self.typed(exprs, arg);
        }
        self.out.push(")");
    }

    /// `GetDimensions` answers through `out` parameters, so each query is a helper.
    fn texture_query(
        &mut self,
        exprs: &Exprs,
        builtin: Builtin,
        args: &TextureArgs<ExprId>,
        result: TypeId,
    ) {
        let ty = exprs.ty(args.texture);
        let texture = self.module.types.as_texture(ty).expect("it is a texture");
        let takes_level = builtin == Builtin::TextureDimensions && texture.has_levels();
        let helper = self.helper((builtin.name(), ty, result), |printer| {
            printer.ty(ty);
            printer.out.push(if takes_level { " t, uint level" } else { " t" });
            let extents = &["width", "height", "depth"][..texture.dimension.extents() as usize];
            let mut outputs = extents.to_vec();
            outputs.extend(texture.dimension.is_arrayed().then_some("layers"));
            outputs.extend(texture.has_levels().then_some("levels"));
            outputs.extend(texture.is_multisampled().then_some("samples"));
            let outputs = outputs.join(", ");
            let level = match (takes_level, texture.has_levels()) {
                (true, _) => "level, ",
                (false, true) => "0u, ",
                (false, false) => "",
            };
            let answer = match builtin {
                Builtin::TextureNumLayers => "return layers;",
                Builtin::TextureNumLevels => "return levels;",
                Builtin::TextureNumSamples => "return samples;",
                _ if extents.len() == 1 => "return $T(width);",
                _ if extents.len() == 2 => "return $T(width, height);",
                _ => "return $T(width, height, depth);",
            };
            vec![
                ["uint ", &outputs, ";"].concat().into(),
                ["t.GetDimensions(", level, &outputs, ");"].concat().into(),
                answer.into(),
            ]
        });
        self.name(helper);
        self.out.push("(");
        self.expr(exprs, args.texture);
        if takes_level {
            self.out.push(", ");
            match args.level {
                Some(level) => self.unsigned(exprs, level, None),
                None => self.out.push("0u"),
            }
        }
        self.out.push(")");
    }
}

/// DXC's name for the format of a storage texture or texel buffer.
pub(super) fn vulkan_format(texture: Texture) -> Option<&'static str> {
    use TexelFormat::*;
    let TextureClass::Storage(format, _) = texture.class else { return None };
    Some(match format {
        Rgba8Unorm | Bgra8Unorm => "rgba8",
        Rgba8Snorm => "rgba8snorm",
        Rgba8Uint => "rgba8ui",
        Rgba8Sint => "rgba8i",
        Rgba16Unorm => "rgba16",
        Rgba16Snorm => "rgba16snorm",
        Rgba16Uint => "rgba16ui",
        Rgba16Sint => "rgba16i",
        Rgba16Float => "rgba16f",
        Rgba32Uint => "rgba32ui",
        Rgba32Sint => "rgba32i",
        Rgba32Float => "rgba32f",
        Rg8Unorm => "rg8",
        Rg8Snorm => "rg8snorm",
        Rg8Uint => "rg8ui",
        Rg8Sint => "rg8i",
        Rg16Unorm => "rg16",
        Rg16Snorm => "rg16snorm",
        Rg16Uint => "rg16ui",
        Rg16Sint => "rg16i",
        Rg16Float => "rg16f",
        Rg32Uint => "rg32ui",
        Rg32Sint => "rg32i",
        Rg32Float => "rg32f",
        R8Unorm => "r8",
        R8Snorm => "r8snorm",
        R8Uint => "r8ui",
        R8Sint => "r8i",
        R16Unorm => "r16",
        R16Snorm => "r16snorm",
        R16Uint => "r16ui",
        R16Sint => "r16i",
        R16Float => "r16f",
        R32Uint => "r32ui",
        R32Sint => "r32i",
        R32Float => "r32f",
        Rgb10a2Unorm => "rgb10a2",
        Rgb10a2Uint => "rgb10a2ui",
        Rg11b10Ufloat => "r11g11b10f",
        R64Uint => "r64ui",
        _ => return None,
    })
}
