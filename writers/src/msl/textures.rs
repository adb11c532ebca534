//! Textures and samplers.
//!
//! A texture is always written as a name, so it may be repeated.

use smalt_transforms::sem::{
    Access, AddressMode, Builtin, Coordinates, Dimension, ExprId, Exprs, GlobalId, Texture,
    TextureArgs, TextureClass, TypeId,
};

use super::dialect::Printer;
use super::variables::is_literal_sampler;
use crate::c_like::Spelling;

/// A call of a texture function, taken apart.
struct Call<'a> {
    exprs: &'a Exprs,
    builtin: Builtin,
    texture: Texture,
    args: TextureArgs<ExprId>,
}

impl Printer<'_> {
    pub(super) fn texture_type(&mut self, texture: Texture) {
        self.out.push(if texture.is_depth() { "depth" } else { "texture" });
        self.out.push(match texture.dimension {
            Dimension::D2 if texture.is_multisampled() => "2d_ms",
            Dimension::Buffer => "_buffer",
            other => other.name(),
        });
        self.out.push("<");
        self.ty(TypeId::of(texture.scalar()));
        self.out.push(match texture.class {
            TextureClass::Storage(_, Access::Read) => ", access::read>",
            TextureClass::Storage(_, Access::Write) => ", access::write>",
            TextureClass::Storage(..) => ", access::read_write>",
            _ => ">",
        });
    }

    /// Declares a variable at module scope if it is a literal sampler, as no other can be.
    pub(super) fn declare_literal_sampler(&mut self, id: GlobalId) {
        let global = &self.module.globals[id];
        let Some(state) = global.sampler_state.filter(|_| is_literal_sampler(global)) else {
            return;
        };
        let address = match state.address {
            AddressMode::MirrorRepeat => "mirrored_repeat",
            other => other.name(),
        };
        let filter = state.filter;
        let (coordinates, between_levels) = match state.coordinates {
            Coordinates::Normalized => ("normalized", filter.name()),
            Coordinates::Unnormalized => ("pixel", "none"),
        };
        self.out.push("constexpr sampler ");
        self.global(id);
        write!(self.out, "(coord::{coordinates}, address::{address}, filter::{filter}, ");
        writeln!(self.out, "mip_filter::{between_levels});");
    }

    #[inline(never)]
    pub(super) fn texture_builtin(
        &mut self,
        exprs: &Exprs,
        builtin: Builtin,
        args: &[ExprId],
        result: TypeId,
    ) {
        let texture = self.module.texture_of_call(exprs, args).expect("the call takes a texture");
        let mut call =
            Call { exprs, builtin, texture, args: TextureArgs::new(builtin, texture, args) };
        // A 1D texture has one level, and takes none. The argument may still have an effect.
        let dropped = call.args.level.take_if(|_| texture.dimension == Dimension::D1);
        let dropped = dropped.filter(|&level| exprs.constant(level).is_none());
        if let Some(level) = dropped {
            self.out.push("(void(");
            self.expr(exprs, level);
            self.out.push("), ");
        }
        match builtin {
            Builtin::TextureDimensions => self.dimensions(&call, result),
            Builtin::TextureNumLayers => self.method(&call, "get_array_size()"),
            Builtin::TextureNumLevels => self.method(&call, "get_num_mip_levels()"),
            Builtin::TextureNumSamples => self.method(&call, "get_num_samples()"),
            Builtin::TextureLoad | Builtin::TextureStore => self.texel_access(&call),
            _ if builtin.writes_texel() => self.texture_atomic(&call),
            _ => self.sampling(&call),
        }
        self.out.push(if dropped.is_some() { ")" } else { "" });
    }

    fn method(&mut self, call: &Call, start: &str) {
        self.expr(call.exprs, call.args.texture);
        self.out.push(".");
        self.out.push(start);
    }

    /// Writes one more argument, if there is one.
    fn argument(&mut self, call: &Call, argument: Option<ExprId>) {
        if let Some(argument) = argument {
            self.out.push(", ");
            self.expr(call.exprs, argument);
        }
    }

    fn dimensions(&mut self, call: &Call, result: TypeId) {
        let extents = call.texture.dimension.extents() as usize;
        if let Some(level) = call.args.level.filter(|&level| call.exprs.constant(level).is_none()) {
            let helper = Spelling::Helper(match extents {
                2 => &["return uint2(a.get_width(b), a.get_height(b));"],
                _ => &["return uint3(a.get_width(b), a.get_height(b), a.get_depth(b));"],
            });
            return self.spell(
                call.exprs,
                ("level_size", helper),
                &[call.args.texture, level],
                result,
            );
        }
        if extents == 1 {
            return self.method(call, "get_width()");
        }
        self.ty(result);
        self.out.push("(");
        for (position, query) in
            ["get_width(", "get_height(", "get_depth("][..extents].iter().enumerate()
        {
            self.out.separate(position);
            self.method(call, query);
            if let Some(level) = call.args.level {
                self.unsigned(call.exprs, level, None);
            }
            self.out.push(")");
        }
        self.out.push(")");
    }

    fn texture_atomic(&mut self, call: &Call) {
        let TextureArgs { value, coords, layer, .. } = call.args;
        let scalar = call.texture.scalar();
        let operation = call.builtin.name().trim_start_matches("textureAtomic").to_lowercase();
        let fetch = if scalar.is_native() { "" } else { "fetch_" };
        self.method(call, &format!("atomic_{fetch}{operation}("));
        for index in [coords, layer].into_iter().flatten() {
            self.unsigned(call.exprs, index, None);
            self.out.push(", ");
        }
        self.composite(call.exprs, TypeId::vector(4, scalar), value.as_slice());
        self.out.push(")");
    }

    fn texel_access(&mut self, call: &Call) {
        let TextureArgs { value, coords, layer, level, sample, .. } = call.args;
        self.method(call, if value.is_some() { "write(" } else { "read(" });
        if let Some(value) = value {
            self.expr(call.exprs, value);
            self.out.push(", ");
        }
        for (position, index) in [coords, layer, level, sample].into_iter().flatten().enumerate() {
            self.out.separate(position);
            self.unsigned(call.exprs, index, None);
        }
        self.out.push(")");
        // Without a fence, the invocation's own later reads may miss the write.
        if value.is_some()
            && matches!(
                call.texture.class,
                TextureClass::Storage(_, Access::ReadWrite | Access::Atomic)
            )
        {
            self.out.push(", ");
            self.method(call, "fence()");
        }
    }

    fn sampling(&mut self, call: &Call) {
        let args = &call.args;
        self.method(
            call,
            match call.builtin {
                Builtin::TextureGather => "gather(",
                Builtin::TextureGatherCompare => "gather_compare(",
                _ if args.depth_ref.is_some() => "sample_compare(",
                _ => "sample(",
            },
        );
        self.expr(call.exprs, args.sampler.expect("sampling takes a sampler"));
        self.argument(call, args.coords);
        if let Some(layer) = args.layer {
            self.out.push(", ");
            self.clamped_layer(call, layer);
        }
        self.argument(call, args.depth_ref);
        self.level_of_detail(call);
        self.argument(call, args.offset);
        if let Some(component) = args.component {
            if args.offset.is_none() && !call.texture.dimension.is_cube() {
                self.out.push(", int2(0)");
            }
            let channel = self.integer(call, component).expect("the component is a constant");
            self.out.push(", component::");
            self.out.push_ascii(b"xyzw"[channel as usize]);
        }
        self.out.push(")");
    }

    /// WGSL samples the nearest layer that there is, and Metal does not promise to.
    fn clamped_layer(&mut self, call: &Call, layer: ExprId) {
        if self.integer(call, layer).is_some_and(|layer| layer <= 0) {
            return self.out.push("0u");
        }
        let is_signed = call.exprs.ty(layer) == TypeId::I32;
        self.out.push(if is_signed { "min(uint(max(" } else { "min(" });
        self.expr(call.exprs, layer);
        self.out.push(if is_signed { ", 0)), " } else { ", " });
        self.method(call, "get_array_size() - 1u)");
    }

    fn level_of_detail(&mut self, call: &Call) {
        let (exprs, args) = (call.exprs, &call.args);
        if let Some(bias) = args.bias {
            self.out.push(", bias");
            self.builtin_arguments(exprs, &[bias]);
        } else if let Some(level) = args.level {
            self.out.push(", level");
            self.builtin_arguments(exprs, &[level]);
        } else if let Some((along_x, along_y)) = args.gradients {
            self.out.push(match call.texture.dimension {
                Dimension::D3 => ", gradient3d",
                dimension if dimension.is_cube() => ", gradientcube",
                _ => ", gradient2d",
            });
            self.builtin_arguments(exprs, &[along_x, along_y]);
        } else if call.builtin == Builtin::TextureSampleCompareLevel {
            self.out.push(", level(0)");
        }
    }

    fn integer(&self, call: &Call, argument: ExprId) -> Option<i64> {
        self.module.constants.integer(call.exprs.constant(argument)?)
    }
}
