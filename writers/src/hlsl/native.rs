//! wgpu's extensions: which HLSL has, what each needs of Direct3D, and their functions.

use smalt_transforms::Result;
use smalt_transforms::kit::binding_index;
use smalt_transforms::sem::{
    AddressSpace, Builtin, ExprId, ExprKind, Exprs, GlobalId, Module, NativeFeature, Scalar, Type,
};

use super::Options;
use super::dialect::Printer;
use super::registers::HeapPart;
use crate::c_like::Spelling::{self, Helper, Intrinsic, Pattern};
use crate::native::refuse_features;

/// Refuses what HLSL lacks, or FXC.
pub(super) fn check(module: &Module, options: &Options) -> Result {
    use NativeFeature::*;
    refuse_features(module, "HLSL", |feature| {
        matches!(
            feature,
            WideLocations
                | RayVertexReturn
                | SubgroupMatrices
                | DrawIndex
                | Volatile
                | DebugPrintf
                | AliasedPointers
        )
    })?;
    if !options.is_for_fxc() {
        return Ok(());
    }
    let has_spaces = options.shader_model.is_none_or(|model| model.minor > 0);
    refuse_features(module, "Smalt's HLSL for FXC", |feature| match feature {
        BindingArrays | BufferBindingArrays => !has_spaces,
        _ => !matches!(feature, TextureAtomics | EarlyDepthTest | Coherent),
    })
}

/// The `n` of the least shader model 6.n that has a feature, and the device's name for it.
pub(super) fn needs_of(feature: NativeFeature) -> (u8, Option<&'static str>) {
    use NativeFeature::*;
    match feature {
        Int64 => (0, Some("Int64ShaderOps")),
        Float64 => (0, Some("DoublePrecisionFloatShaderOps")),
        ViewIndex => (1, Some("ViewInstancingTier")),
        Barycentrics | PerVertex => (1, Some("BarycentricsSupported")),
        RayQueries => (5, Some("RaytracingTier")),
        Int64AtomicMinMax | Int64Atomics => (6, None),
        Int64Textures => (6, Some("AtomicInt64OnTypedResourceSupported")),
        _ => (0, None),
    }
}

impl Printer<'_> {
    /// Writes a variable, or the resource of a binding array that `place` is in.
    #[inline]
    pub(super) fn resource(&mut self, exprs: &Exprs, variable: GlobalId, place: ExprId) {
        self.global(variable);
        if self.module.globals[variable].array.is_some() {
            let index = binding_index(self.module, exprs, place).expect("the array is indexed");
            self.binding_subscript(exprs, index, |printer| printer.unsigned(exprs, index, None));
        }
    }

    /// Writes `array[index]`, for a binding array.
    #[cold]
    pub(super) fn binding_array_element(&mut self, exprs: &Exprs, array: ExprId, index: ExprId) {
        let ExprKind::Global(id) = exprs[array].kind else { unreachable!("it is a variable") };
        let global = self.module.globals[id];
        match (self.module.types.get(global.ty), global.binding, &self.dialect.options.sampler_heap)
        {
            (Type::Sampler { comparison }, Some(point), Some(_)) => {
                let samplers = self.heap_part(HeapPart::Samplers { comparison });
                let indices = self.heap_part(HeapPart::Indices { group: point.group });
                self.name(samplers);
                self.binding_subscript(exprs, index, |printer| {
                    write!(printer.out, "{}[{}u + (", &printer.namer[indices], point.binding);
                    printer.unsigned(exprs, index, None);
                    printer.out.push(")]");
                });
            }
            _ => {
                self.global(id);
                // DXC 1.8 fails on a marked index into constant buffers that turns out to be
                // constant, unless an intrinsic delays the folding.
                let is_hidden = self.module.globals[id].space == AddressSpace::Uniform;
                self.binding_subscript(exprs, index, |printer| {
                    printer.out.push(if is_hidden { "max(0u, " } else { "" });
                    printer.unsigned(exprs, index, None);
                    printer.out.push(if is_hidden { ")" } else { "" });
                });
            }
        }
    }

    /// Writes brackets around what `write` prints, which varies as `index` does.
    fn binding_subscript(&mut self, exprs: &Exprs, index: ExprId, write: impl FnOnce(&mut Self)) {
        let values = self.dialect.uniform_values.as_ref();
        let is_uniform = values.is_some_and(|values| values.contains(exprs, index));
        self.out.push(if is_uniform { "[" } else { "[NonUniformResourceIndex(" });
        write(self);
        self.out.push(if is_uniform { "]" } else { ")]" });
    }
}

pub(super) fn spelling(builtin: Builtin) -> Spelling {
    use Builtin::*;
    match builtin {
        // The lanes of a wave run together, so only memory needs ordering.
        SubgroupBarrier => Intrinsic("GroupMemoryBarrier"),
        RayQueryInitialize => Helper(&[
            "RayDesc ray = {c.origin, c.tmin, c.dir, c.tmax};",
            "a.TraceRayInline(b, c.flags, c.cull_mask, ray);",
        ]),
        RayQueryProceed => Pattern("$0.Proceed()"),
        RayQueryConfirmIntersection => Pattern("$0.CommitNonOpaqueTriangleHit()"),
        RayQueryGenerateIntersection => Pattern("$0.CommitProceduralPrimitiveHit($1)"),
        RayQueryTerminate => Pattern("$0.Abort()"),
        RayQueryGetCandidateIntersection => Helper(&[
            "$T hit = ($T)0;",
            "hit.kind = 3u;",
            "if (a.CandidateType() == 0u) {",
            "    hit.kind = 1u;",
            "    hit.t = a.CandidateTriangleRayT();",
            "    hit.barycentrics = a.CandidateTriangleBarycentrics();",
            "    hit.front_face = a.CandidateTriangleFrontFace();",
            "}",
            "hit.instance_custom_data = a.CandidateInstanceID();",
            "hit.instance_index = a.CandidateInstanceIndex();",
            "hit.sbt_record_offset = a.CandidateInstanceContributionToHitGroupIndex();",
            "hit.geometry_index = a.CandidateGeometryIndex();",
            "hit.primitive_index = a.CandidatePrimitiveIndex();",
            "hit.object_to_world = a.CandidateObjectToWorld4x3();",
            "hit.world_to_object = a.CandidateWorldToObject4x3();",
            "return hit;",
        ]),
        RayQueryGetCommittedIntersection => Helper(&[
            "$T hit = ($T)0;",
            "hit.kind = a.CommittedStatus();",
            "if (hit.kind == 1u) {",
            "    hit.barycentrics = a.CommittedTriangleBarycentrics();",
            "    hit.front_face = a.CommittedTriangleFrontFace();",
            "}",
            "if (hit.kind != 0u) {",
            "    hit.t = a.CommittedRayT();",
            "    hit.instance_custom_data = a.CommittedInstanceID();",
            "    hit.instance_index = a.CommittedInstanceIndex();",
            "    hit.sbt_record_offset = a.CommittedInstanceContributionToHitGroupIndex();",
            "    hit.geometry_index = a.CommittedGeometryIndex();",
            "    hit.primitive_index = a.CommittedPrimitiveIndex();",
            "    hit.object_to_world = a.CommittedObjectToWorld4x3();",
            "    hit.world_to_object = a.CommittedWorldToObject4x3();",
            "}",
            "return hit;",
        ]),
        _ => unreachable!("HLSL has no `{builtin}`"),
    }
}

/// A bitcast to or from one of wgpu's scalars, which keeps the number of components.
pub(super) fn bitcast_spelling(from: Scalar, to: Scalar, is_vector: bool) -> Spelling {
    match (from, to) {
        (Scalar::F16, _) => Pattern("$T(asuint16($0))"),
        (_, Scalar::F16) => Pattern("asfloat16($W($0))"),
        // For SPIR-V, DXC 1.8 crashes on the vector forms of `asuint` and `asdouble`.
        (Scalar::F64, _) if is_vector => Helper(&[
            "$U lows, highs;",
            "[unroll] for (uint i = 0u; i < sizeof($A) / 8u; i++) {",
            "    uint low, high;",
            "    asuint(a[i], low, high);",
            "    lows[i] = low;",
            "    highs[i] = high;",
            "}",
            "return $T($W(lows) | ($W(highs) << 32u));",
        ]),
        (_, Scalar::F64) if is_vector => Helper(&[
            "$T result;",
            "[unroll] for (uint i = 0u; i < sizeof($A) / 8u; i++) {",
            "    result[i] = asdouble(uint(a[i]), uint(a[i] >> 32u));",
            "}",
            "return result;",
        ]),
        (Scalar::F64, _) => Helper(&[
            "$U low, high;",
            "asuint(a, low, high);",
            "return $T($W(low) | ($W(high) << 32u));",
        ]),
        (_, Scalar::F64) => Helper(&["return asdouble($U(a), $U($W(a) >> 32u));"]),
        _ => Pattern("$T($0)"),
    }
}

pub(super) fn texture_atomic_name(builtin: Builtin) -> &'static str {
    match builtin {
        Builtin::TextureAtomicAdd => "InterlockedAdd",
        Builtin::TextureAtomicAnd => "InterlockedAnd",
        Builtin::TextureAtomicOr => "InterlockedOr",
        Builtin::TextureAtomicXor => "InterlockedXor",
        Builtin::TextureAtomicMin => "InterlockedMin",
        Builtin::TextureAtomicMax => "InterlockedMax",
        _ => unreachable!("`{builtin}` is not atomic"),
    }
}
