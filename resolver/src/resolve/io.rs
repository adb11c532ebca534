//! The attributes of a stage's inputs and outputs, as far as they can be checked without a stage.

use super::attributes::{Attr, Attributes, Given};
use super::{Fallible, Resolver};
use crate::rules::check_distinct_locations;
use crate::sem::*;

/// The most distances that `clip_distances` can have.
const CLIP_DISTANCES: u32 = 8;

impl Resolver<'_> {
    pub(super) fn io(&mut self, attributes: &Attributes<'_>, ty: TypeId) -> Fallible<Io> {
        let mut io = Io::default();
        if attributes.is_empty() {
            return Ok(io);
        }
        if let Some(given) = attributes.get(Attr::Builtin) {
            io = self.builtin_value(given, ty)?;
        }
        if let Some(given) = attributes.get(Attr::Location) {
            io.location = Some(self.attribute_number(given)?);
            if io.builtin.is_some() {
                return Err(self.error(given.span, "a built-in value cannot have a location too"));
            }
        }
        for given in [Attr::Interpolate, Attr::BlendSrc].map(|name| attributes.get(name)) {
            if let (Some(Given { name, span, .. }), None) = (given, io.location) {
                return Err(self.error(span, format!("`@{name}` needs `@location` beside it")));
            }
        }
        if let Some(given) = attributes.get(Attr::Interpolate) {
            io.interpolation = Some(self.interpolation(given)?);
        }
        if let Some(given) = attributes.get(Attr::Location) {
            self.check_location_type(ty, io, given.span)?;
        }
        if let Some(given) = attributes.get(Attr::BlendSrc) {
            self.require(Extension::DualSourceBlending, given.span, "`@blend_src`");
            io.blend_src = match self.attribute_number(given)? {
                source @ 0..=1 => Some(source as u8),
                _ => return Err(self.error(given.span, "`@blend_src` is either 0 or 1")),
            };
        }
        if let Some(given) = attributes.get(Attr::Invariant) {
            if io.builtin != Some(BuiltinValue::Position) {
                return Err(self.error(given.span, "only `@builtin(position)` can be `@invariant`"));
            }
            io.invariant = true;
        }
        Ok(io)
    }

    fn check_location_type(&mut self, ty: TypeId, io: Io, span: Span) -> Fallible<()> {
        let is_numeric = |ty: TypeId| ty.width().is_some() && ty.scalar() != Some(Scalar::Bool);
        let holds = match self.module.types.get(ty) {
            Type::Array { element, count: Count::Fixed(3) }
                if io.is_per_vertex() && is_numeric(element) =>
            {
                return Ok(());
            }
            _ if io.is_per_vertex() => {
                "a `per_vertex` location holds three numbers or vectors in an array"
            }
            _ if is_numeric(ty) => return Ok(()),
            _ => "a location holds a number or a vector of numbers",
        };
        Err(self.error(span, format!("{holds}, not `{}`", self.show(ty))))
    }

    fn builtin_value(&mut self, given: Given<'_>, ty: TypeId) -> Fallible<Io> {
        use BuiltinValue::*;
        let value = self.word(given.args[0], "built-in value")?;
        let extensions: &[Extension] = match value {
            ClipDistances => &[Extension::ClipDistances],
            PrimitiveIndex => &[Extension::PrimitiveIndex],
            SubgroupInvocationId | SubgroupSize => &[Extension::Subgroups],
            SubgroupId | NumSubgroups => &[Extension::Subgroups, Extension::SubgroupId],
            GlobalInvocationIndex | WorkgroupIndex => &[Extension::LinearIndexing],
            PointCoord => &[Extension::SmaltPointCoord],
            DrawIndex => {
                self.module.may_be_native = true;
                &[Extension::DrawIndex]
            }
            ViewIndex | Barycentric | BarycentricNoPerspective => {
                self.require_dialect(given.span, &format!("`{value}`"));
                &[]
            }
            Position | VertexIndex | InstanceIndex | FrontFacing | FragDepth | SampleIndex
            | SampleMask | LocalInvocationId | LocalInvocationIndex | GlobalInvocationId
            | WorkgroupId | NumWorkgroups => &[],
        };
        for &extension in extensions {
            self.require(extension, given.span, "this built-in value");
        }
        self.check_builtin_type(value, ty, given.span)?;

        let mut io = Io::builtin(value);
        if let Some(&mode) = given.args.get(1) {
            if value != FragDepth {
                return Err(self.error(given.span, "only `frag_depth` takes a second argument"));
            }
            self.require(Extension::FragmentDepth, given.span, "a depth mode");
            io.depth_mode = Some(self.word(mode, "depth mode")?);
        }
        Ok(io)
    }

    fn check_builtin_type(&mut self, value: BuiltinValue, ty: TypeId, span: Span) -> Fallible<()> {
        use BuiltinValue::*;
        let wanted = match value {
            Position => TypeId::vector(4, Scalar::F32),
            PointCoord => TypeId::vector(2, Scalar::F32),
            Barycentric | BarycentricNoPerspective => TypeId::vector(3, Scalar::F32),
            FrontFacing => TypeId::BOOL,
            FragDepth => TypeId::F32,
            LocalInvocationId | GlobalInvocationId | WorkgroupId | NumWorkgroups => {
                TypeId::vector(3, Scalar::U32)
            }
            ClipDistances => {
                let length = self.module.types.part_count(ty).unwrap_or(1).min(CLIP_DISTANCES);
                self.module.types.array(TypeId::F32, Count::Fixed(length))
            }
            VertexIndex
            | InstanceIndex
            | DrawIndex
            | ViewIndex
            | SampleIndex
            | SampleMask
            | PrimitiveIndex
            | LocalInvocationIndex
            | GlobalInvocationIndex
            | WorkgroupIndex
            | SubgroupInvocationId
            | SubgroupSize
            | SubgroupId
            | NumSubgroups => TypeId::U32,
        };
        if ty == wanted {
            return Ok(());
        }
        let wanted = match value {
            ClipDistances => format!("an array of at most {CLIP_DISTANCES} `f32`"),
            _ => format!("`{}`", self.show(wanted)),
        };
        Err(self.error(span, format!("`{value}` must be {wanted}, not `{}`", self.show(ty))))
    }

    fn interpolation(&mut self, given: Given<'_>) -> Fallible<Interpolation> {
        let kind = self.word(given.args[0], "interpolation type")?;
        let sampling = given.args.get(1).map(|&word| self.word(word, "sampling")).transpose()?;
        if kind == InterpolationKind::PerVertex {
            self.require_native(Extension::WgpuPerVertex, given.span, "`per_vertex`");
            if sampling.is_some() {
                return Err(self.error(given.span, "`per_vertex` takes no sampling"));
            }
        }
        let is_flat = kind == InterpolationKind::Flat;
        if sampling.is_some_and(|sampling| {
            matches!(sampling, Sampling::First | Sampling::Either) != is_flat
        }) {
            let allowed =
                if is_flat { "`first` or `either`" } else { "`center`, `centroid` or `sample`" };
            return Err(self.error(given.span, format!("`{kind}` interpolation takes {allowed}")));
        }
        Ok(Interpolation { kind, sampling })
    }

    /// The rules that hold for every struct, whether or not an entry point uses it.
    pub(super) fn check_struct_locations(&mut self, members: &[Member]) -> Fallible<()> {
        let Some(blended) = members.iter().find(|member| member.io.blend_src.is_some()) else {
            let items = members.iter().map(|member| (member.io, member.span));
            return check_distinct_locations(items).map_err(|error| self.report(error));
        };
        let located: Vec<_> =
            members.iter().filter(|member| member.io.location.is_some()).collect();
        let has = |source| {
            located
                .iter()
                .any(|member| member.io.location == Some(0) && member.io.blend_src == Some(source))
        };
        if !(located.len() == 2 && has(0) && has(1)) {
            let message = "with `@blend_src`, exactly two members have a location";
            let help = "mark them `@location(0) @blend_src(0)` and `@location(0) @blend_src(1)`";
            return Err(self.error_with_help(blended.span, message, help));
        }
        if located[0].ty != located[1].ty {
            let message = "the two blend sources must have the same type";
            return Err(self.clash(located[1].span, located[0].span, message));
        }
        Ok(())
    }
}
