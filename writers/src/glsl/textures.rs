//! Textures, and the functions that use them.

use smalt_transforms::sem::{
    Builtin, ConstId, Dimension, ExprId, ExprKind, Exprs, Scalar, Stage, Symbol, TexelFormat,
    Texture, TextureArgs, TextureClass, TypeId,
};

use super::dialect::Printer;

type Args = TextureArgs<ExprId>;

impl Printer<'_> {
    /// Writes the type of a sampler uniform or an image, with its precision.
    pub(super) fn texture_type(&mut self, texture: Texture, is_compared: bool) {
        let precision = if self.dialect.version.is_es() { "highp " } else { "" };
        let scalar = match texture.scalar() {
            Scalar::F32 => "",
            Scalar::I32 => "i",
            Scalar::U32 => "u",
            other => unreachable!("GLSL has no textures of `{other}`"),
        };
        let kind = if is_image(texture) { "image" } else { "sampler" };
        let shape = match texture.dimension {
            _ if texture.is_multisampled() => "2DMS",
            Dimension::D1 => "1D",
            Dimension::D2 => "2D",
            Dimension::D2Array => "2DArray",
            Dimension::D3 => "3D",
            Dimension::Cube => "Cube",
            Dimension::CubeArray => "CubeArray",
            Dimension::Buffer => "Buffer",
            other => unreachable!("GLSL has no `{other}` textures"),
        };
        let shadow = if is_compared { "Shadow" } else { "" };
        [precision, scalar, kind, shape, shadow].into_iter().for_each(|part| self.out.push(part));
    }

    #[inline(never)]
    pub(super) fn texture_builtin(
        &mut self,
        exprs: &Exprs,
        builtin: Builtin,
        args: &[ExprId],
        result: TypeId,
    ) {
        use Builtin::*;
        let texture = self.module.texture_of_call(exprs, args).expect("the call takes a texture");
        let args = &Args::new(builtin, texture, args);
        match builtin {
            TextureDimensions | TextureNumLayers | TextureNumLevels | TextureNumSamples => {
                self.ty(result);
                self.out.push("(");
                self.query(exprs, builtin, texture, args);
                self.out.push(")");
            }
            TextureLoad | TextureStore => self.texel_access(exprs, texture, args),
            TextureGather | TextureGatherCompare => self.gather(exprs, texture, args),
            TextureSampleCompare | TextureSampleCompareLevel => {
                self.compare(exprs, builtin == TextureSampleCompareLevel, texture, args);
            }
            TextureSample | TextureSampleBias | TextureSampleGrad | TextureSampleLevel => {
                self.sample(exprs, texture, args);
            }
            TextureAtomicAdd | TextureAtomicAnd | TextureAtomicOr | TextureAtomicXor
            | TextureAtomicMin | TextureAtomicMax => {
                self.texel_atomic(exprs, builtin, texture, args)
            }
            _ => unreachable!("GLSL has no `{builtin}`"),
        }
    }

    /// The constructor around a size drops the layers, which come last.
    fn query(&mut self, exprs: &Exprs, builtin: Builtin, texture: Texture, args: &Args) {
        let (name, takes_level) = match builtin {
            Builtin::TextureNumLevels => ("textureQueryLevels", false),
            Builtin::TextureNumSamples => ("textureSamples", false),
            _ if is_image(texture) => ("imageSize", false),
            _ => ("textureSize", texture.has_levels()),
        };
        self.out.push(name);
        self.out.push("(");
        self.expr(exprs, args.texture);
        if takes_level && args.level.is_none() {
            self.out.push(", 0");
        }
        self.argument(exprs, args.level, Scalar::I32);
        self.out.push(if builtin == Builtin::TextureNumLayers { ").z" } else { ")" });
    }

    fn texel_access(&mut self, exprs: &Exprs, texture: Texture, args: &Args) {
        let is_bgra = matches!(texture.class, TextureClass::Storage(TexelFormat::Bgra8Unorm, _));
        let name = match args.value {
            Some(_) => "imageStore",
            None if is_image(texture) => "imageLoad",
            None => "texelFetch",
        };
        self.open_call(exprs, name, args);
        self.coordinates(exprs, texture, args, Scalar::I32, None);
        self.argument(exprs, args.level.or(args.sample), Scalar::I32);
        match args.value {
            Some(value) if is_bgra => {
                self.out.push(", ");
                self.primary(exprs, value);
                self.out.push(".bgra)");
            }
            Some(value) => {
                self.out.push(", ");
                self.expr(exprs, value);
                self.out.push(")");
            }
            None if is_bgra => self.out.push(").bgra"),
            None => self.out.push(if texture.is_depth() { ").x" } else { ")" }),
        }
    }

    #[cold]
    fn texel_atomic(&mut self, exprs: &Exprs, builtin: Builtin, texture: Texture, args: &Args) {
        if self.dialect.version.is_es() {
            self.dialect.require_extension("GL_OES_shader_image_atomic");
        }
        self.open_call(exprs, &builtin.name().replace("texture", "image"), args);
        self.coordinates(exprs, texture, args, Scalar::I32, None);
        self.argument(exprs, args.value, texture.scalar());
        self.out.push(")");
    }

    fn sample(&mut self, exprs: &Exprs, texture: Texture, args: &Args) {
        let name = match (args.level, args.gradients) {
            (Some(_), _) => "textureLod",
            (_, Some(_)) => "textureGrad",
            _ => "texture",
        };
        self.open_call(exprs, name, args);
        self.coordinates(exprs, texture, args, Scalar::F32, None);
        self.argument(exprs, args.level, Scalar::F32);
        self.argument(exprs, args.gradients.map(|(along_x, _)| along_x), Scalar::F32);
        self.argument(exprs, args.gradients.map(|(_, along_y)| along_y), Scalar::F32);
        self.argument(exprs, args.offset, Scalar::I32);
        self.argument(exprs, args.bias, Scalar::F32);
        self.out.push(if texture.is_depth() { ").x" } else { ")" });
    }

    fn gather(&mut self, exprs: &Exprs, texture: Texture, args: &Args) {
        self.open_call(exprs, "textureGather", args);
        self.coordinates(exprs, texture, args, Scalar::F32, None);
        self.argument(exprs, args.depth_ref, Scalar::F32);
        self.argument(exprs, args.offset, Scalar::I32);
        self.argument(exprs, args.component, Scalar::I32);
        self.out.push(")");
    }

    /// Only a 2D shadow sampler takes a level. Gradients of zero pick level 0 of the others.
    fn compare(&mut self, exprs: &Exprs, is_level_zero: bool, texture: Texture, args: &Args) {
        let offset = args.offset.and_then(|offset| exprs.constant(offset));
        let (name, level) = match (texture.dimension, offset) {
            (Dimension::D2Array, Some(offset)) if !is_level_zero => {
                return self.compare_layer_at_offset(exprs, texture, args, offset);
            }
            _ if !is_level_zero => ("texture", ""),
            // A cube array takes no gradients either, but other stages read level 0 by default.
            (Dimension::CubeArray, _) if self.dialect.stage != Stage::Fragment => ("texture", ""),
            (Dimension::CubeArray, _) => {
                self.dialect.require_extension("GL_EXT_texture_shadow_lod");
                ("textureLod", ", 0.0")
            }
            (Dimension::D2, _) => ("textureLod", ", 0.0"),
            (Dimension::D2Array, _) => ("textureGrad", ", vec2(0.0), vec2(0.0)"),
            _ => ("textureGrad", ", vec3(0.0), vec3(0.0)"),
        };
        self.open_call(exprs, name, args);
        // The reference joins the coordinates, unless those have four components already.
        let is_apart = texture.dimension == Dimension::CubeArray;
        self.coordinates(exprs, texture, args, Scalar::F32, args.depth_ref.filter(|_| !is_apart));
        self.argument(exprs, args.depth_ref.filter(|_| is_apart), Scalar::F32);
        self.out.push(level);
        self.argument(exprs, args.offset, Scalar::I32);
        self.out.push(")");
    }

    /// `textureOffset` takes no `sampler2DArrayShadow`, and an offset cannot be a parameter.
    fn compare_layer_at_offset(
        &mut self,
        exprs: &Exprs,
        texture: Texture,
        args: &Args,
        offset: ConstId,
    ) {
        let known = self.dialect.offset_comparisons.get(&offset).copied();
        let name = known.unwrap_or_else(|| self.declare_offset_comparison(texture, offset));
        self.name(name);
        self.out.push("(");
        self.expr(exprs, args.texture);
        self.out.push(", ");
        self.coordinates(exprs, texture, args, Scalar::F32, args.depth_ref);
        self.out.push(")");
    }

    fn declare_offset_comparison(&mut self, texture: Texture, offset: ConstId) -> Symbol {
        let name = self.new_global_name("wgsl_compare_at_offset");
        self.dialect.offset_comparisons.insert(offset, name);
        self.declare(|printer| {
            write!(printer.out, "float {}(", &printer.namer[name]);
            printer.texture_type(texture, true);
            printer.out.push(" a, vec4 b) ");
            printer.out.open();
            printer.out.line();
            printer.out.push("return textureGradOffset(a, b, dFdx(b.xy), dFdy(b.xy), ");
            printer.constant_value(offset);
            printer.out.push(");");
            printer.out.close();
        });
        name
    }

    /// Writes `name(texture, `, or the name of the same function with an offset.
    fn open_call(&mut self, exprs: &Exprs, name: &str, args: &Args) {
        debug_assert!(matches!(exprs[exprs.unwrap_load(args.texture)].kind, ExprKind::Global(_)));
        self.out.push(name);
        self.out.push(if args.offset.is_some() { "Offset(" } else { "(" });
        self.expr(exprs, args.texture);
        self.out.push(", ");
    }

    /// Writes the coordinates, the layer and `last` as one value of `scalar`s.
    fn coordinates(
        &mut self,
        exprs: &Exprs,
        texture: Texture,
        args: &Args,
        scalar: Scalar,
        last: Option<ExprId>,
    ) {
        let coords = args.coords.expect("the call has coordinates");
        let extras = [args.layer, last].into_iter().flatten();
        match extras.clone().count() as u32 {
            0 => self.converted(exprs, coords, scalar),
            count => {
                self.ty(TypeId::vector(texture.dimension.coordinates() + count, scalar));
                self.out.push("(");
                self.expr(exprs, coords);
                extras.for_each(|extra| self.argument(exprs, Some(extra), scalar));
                self.out.push(")");
            }
        }
    }

    /// Writes a comma and an argument of `scalar`s, if the call has that argument.
    fn argument(&mut self, exprs: &Exprs, arg: Option<ExprId>, scalar: Scalar) {
        if let Some(arg) = arg {
            self.out.push(", ");
            self.converted(exprs, arg, scalar);
        }
    }
}

pub(super) fn is_image(texture: Texture) -> bool {
    matches!(texture.class, TextureClass::Storage(..))
}

/// The layout qualifier of an image. GLSL has no `bgra8`, so its accesses swap red and blue.
pub(super) fn format_qualifier(format: TexelFormat) -> &'static str {
    use TexelFormat::*;
    match format {
        R8Unorm => "r8",
        R8Snorm => "r8_snorm",
        R8Uint => "r8ui",
        R8Sint => "r8i",
        R16Unorm => "r16",
        R16Snorm => "r16_snorm",
        R16Uint => "r16ui",
        R16Sint => "r16i",
        R16Float => "r16f",
        R32Uint => "r32ui",
        R32Sint => "r32i",
        R32Float => "r32f",
        Rg8Unorm => "rg8",
        Rg8Snorm => "rg8_snorm",
        Rg8Uint => "rg8ui",
        Rg8Sint => "rg8i",
        Rg16Unorm => "rg16",
        Rg16Snorm => "rg16_snorm",
        Rg16Uint => "rg16ui",
        Rg16Sint => "rg16i",
        Rg16Float => "rg16f",
        Rg32Uint => "rg32ui",
        Rg32Sint => "rg32i",
        Rg32Float => "rg32f",
        Rgba8Unorm | Bgra8Unorm => "rgba8",
        Rgba8Snorm => "rgba8_snorm",
        Rgba8Uint => "rgba8ui",
        Rgba8Sint => "rgba8i",
        Rgba16Unorm => "rgba16",
        Rgba16Snorm => "rgba16_snorm",
        Rgba16Uint => "rgba16ui",
        Rgba16Sint => "rgba16i",
        Rgba16Float => "rgba16f",
        Rgba32Uint => "rgba32ui",
        Rgba32Sint => "rgba32i",
        Rgba32Float => "rgba32f",
        Rgb10a2Unorm => "rgb10_a2",
        Rgb10a2Uint => "rgb10_a2ui",
        Rg11b10Ufloat => "r11f_g11f_b10f",
        other => unreachable!("GLSL has no images of `{other}`"),
    }
}
