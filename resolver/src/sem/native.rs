//! The features beyond standard WGSL, and where a module uses each.

use super::*;
use crate::keywords::keywords;

keywords! {
    /// Something beyond standard WGSL that a device or a target may lack.
    #[non_exhaustive]
    pub enum NativeFeature {
        BindingArrays = "binding_arrays",
        BufferBindingArrays = "buffer_binding_arrays",
        Int64 = "int64",
        Float64 = "float64",
        Int16 = "int16",
        WideLocations = "wide_locations",
        Int64AtomicMinMax = "int64_atomic_min_max",
        Int64Atomics = "int64_atomics",
        Float32Atomics = "float32_atomics",
        TextureAtomics = "texture_atomics",
        Int64Textures = "int64_textures",
        RayQueries = "ray_queries",
        RayVertexReturn = "ray_vertex_return",
        SubgroupMatrices = "subgroup_matrices",
        DrawIndex = "draw_index",
        ViewIndex = "view_index",
        Barycentrics = "barycentrics",
        PerVertex = "per_vertex",
        EarlyDepthTest = "early_depth_test",
        Coherent = "coherent",
        Volatile = "volatile",
        SubgroupBarrier = "subgroup_barrier",
        DebugPrintf = "debug_printf",
        AliasedPointers = "aliased_pointers",
    }
}

impl NativeFeature {
    /// What a message calls it.
    pub fn description(self) -> &'static str {
        use NativeFeature::*;
        match self {
            BindingArrays => "binding arrays",
            BufferBindingArrays => "binding arrays of buffers",
            Int64 => "`i64` and `u64`",
            Float64 => "`f64`",
            Int16 => "`i16` and `u16`",
            WideLocations => "64-bit numbers at a `@location`",
            Int64AtomicMinMax => "64-bit atomics",
            Int64Atomics => {
                "64-bit atomics, beyond `atomicMin` and `atomicMax` in `storage` with no result"
            }
            Float32Atomics => "`atomic<f32>`",
            TextureAtomics => "atomics on textures",
            Int64Textures => "the format `r64uint`",
            RayQueries => "ray queries",
            RayVertexReturn => "`vertex_return`",
            SubgroupMatrices => "subgroup matrices",
            DrawIndex => "`draw_index`",
            ViewIndex => "`view_index`",
            Barycentrics => "barycentric coordinates",
            PerVertex => "`per_vertex` interpolation",
            EarlyDepthTest => "`@early_depth_test`",
            Coherent => "`@coherent`",
            Volatile => "`@volatile`",
            SubgroupBarrier => "`subgroupBarrier`",
            DebugPrintf => "`debugPrintf`",
            AliasedPointers => "pointer arguments that alias",
        }
    }
}

/// Hears of each use of a feature, with its place.
pub type NativeVisitor<'a> = &'a mut dyn FnMut(NativeFeature, Span);

impl Module {
    /// Each native feature that the module's declarations use, with its first place. It costs
    /// nothing unless the module [`may_be_native`](Self::may_be_native).
    pub fn native_features(&self) -> Vec<(NativeFeature, Span)> {
        let mut found: Vec<(NativeFeature, Span)> = Vec::new();
        if self.may_be_native {
            let mut note = |feature, span| {
                if found.iter().all(|&(known, _)| known != feature) {
                    found.push((feature, span));
                }
            };
            self.globals.values().for_each(|global| self.visit_native_in_global(global, &mut note));
            for (id, _) in self.functions.iter() {
                self.visit_native_in_function(id, &mut note);
            }
        }
        found
    }

    /// Whether any of its variables is a binding array.
    #[inline]
    pub fn has_binding_arrays(&self) -> bool {
        self.may_be_native && self.globals.values().any(|global| global.array.is_some())
    }

    /// Whether any of its functions may call a builtin function with one of `traits`, all of which
    /// are native.
    pub fn may_call_native(&self, traits: BuiltinTraits) -> bool {
        self.may_be_native && self.functions.values().any(|function| function.may_call_any(traits))
    }

    /// Reports the native features of a variable's declaration.
    pub fn visit_native_in_global(&self, global: &Global, visit: NativeVisitor<'_>) {
        let is_array = global.array.is_some();
        for (is_used, feature) in [
            (is_array, NativeFeature::BindingArrays),
            (is_array && global.space.is_host_shared(), NativeFeature::BufferBindingArrays),
            (global.is_coherent, NativeFeature::Coherent),
            (global.is_volatile, NativeFeature::Volatile),
        ] {
            if is_used {
                visit(feature, global.span);
            }
        }
        self.visit_type(global.ty, global.span, visit);
    }

    /// Reports the native features of a function, apart from its callees and variables.
    pub fn visit_native_in_function(&self, id: FunctionId, visit: NativeVisitor<'_>) {
        let function = &self.functions[id];
        let exprs = &function.exprs;
        if let Some(entry_point) = function.entry_point {
            if entry_point.early_depth_test.is_some() {
                visit(NativeFeature::EarlyDepthTest, function.span);
            }
            for param in &function.params {
                let local = function.locals[param.local];
                self.visit_io(local.ty, param.io, local.span, visit);
            }
            self.visit_io(function.result, function.result_io, function.span, visit);
        }
        function.locals.values().for_each(|local| self.visit_type(local.ty, local.span, visit));
        let first = self.aliased_calls.partition_point(|&(callee, _)| callee < id);
        if let Some(&(_, span)) = self.aliased_calls.get(first).filter(|call| call.0 == id) {
            visit(NativeFeature::AliasedPointers, span);
        }
        function.stmts.walk(function.body, &mut |_, &stmt| {
            for root in stmt.exprs() {
                exprs.walk(root, &mut |id, expr| {
                    if let ExprKind::Builtin { builtin, args } = expr.kind
                        && let Some(feature) = self.feature_of_call(
                            builtin,
                            exprs[args].first().map(|&first| exprs.ty(first)),
                            stmt == Stmt::Evaluate(id),
                        )
                    {
                        visit(feature, exprs.span(id));
                    }
                    self.visit_type(expr.ty, exprs.span(id), visit);
                });
            }
        });
    }

    fn feature_of_call(
        &self,
        builtin: Builtin,
        first: Option<TypeId>,
        is_dropped: bool,
    ) -> Option<NativeFeature> {
        match builtin {
            Builtin::SubgroupBarrier => return Some(NativeFeature::SubgroupBarrier),
            Builtin::DebugPrintf => return Some(NativeFeature::DebugPrintf),
            _ => {}
        }
        let pointer =
            first.filter(|_| builtin.is(BuiltinTraits::ATOMIC | BuiltinTraits::BARRIER))?;
        let is_limited = matches!(builtin, Builtin::AtomicMin | Builtin::AtomicMax)
            && is_dropped
            && pointer.space() == Some(AddressSpace::Storage);
        match self.types.get(pointer.store()) {
            Type::Atomic(Scalar::F32) => Some(NativeFeature::Float32Atomics),
            Type::Atomic(Scalar::I64 | Scalar::U64) if is_limited => {
                Some(NativeFeature::Int64AtomicMinMax)
            }
            Type::Atomic(Scalar::I64 | Scalar::U64) => Some(NativeFeature::Int64Atomics),
            _ => None,
        }
    }

    fn visit_type(&self, ty: TypeId, span: Span, visit: NativeVisitor<'_>) {
        let traits = self.types.traits(ty.store());
        let kind = self.types.get(ty.store());
        let storage = match kind {
            Type::Texture(Texture { class: TextureClass::Storage(format, access), .. }) => {
                Some((format, access))
            }
            _ => None,
        };
        let vertex_return = match kind {
            Type::AccelerationStructure { vertex_return } | Type::RayQuery { vertex_return } => {
                Some(vertex_return)
            }
            _ => None,
        };
        for (is_used, feature) in [
            (traits.contains(Traits::HAS_INT64), NativeFeature::Int64),
            (traits.contains(Traits::HAS_F64), NativeFeature::Float64),
            (traits.contains(Traits::HAS_INT16), NativeFeature::Int16),
            (traits.contains(Traits::HAS_SUBGROUP_MATRIX), NativeFeature::SubgroupMatrices),
            (matches!(storage, Some((_, Access::Atomic))), NativeFeature::TextureAtomics),
            (matches!(storage, Some((TexelFormat::R64Uint, _))), NativeFeature::Int64Textures),
            (vertex_return.is_some(), NativeFeature::RayQueries),
            (vertex_return == Some(true), NativeFeature::RayVertexReturn),
        ] {
            if is_used {
                visit(feature, span);
            }
        }
    }

    fn visit_io(&self, ty: TypeId, io: Io, span: Span, visit: NativeVisitor<'_>) {
        if let Some(definition) = self.types.as_struct(ty) {
            for member in &definition.members {
                self.visit_io(member.ty, member.io, member.span, visit);
            }
            return;
        }
        if self.types.traits(ty).intersects(Traits::HAS_64_BITS) {
            visit(NativeFeature::WideLocations, span);
        }
        match io.builtin {
            Some(BuiltinValue::DrawIndex) => visit(NativeFeature::DrawIndex, span),
            Some(BuiltinValue::ViewIndex) => visit(NativeFeature::ViewIndex, span),
            Some(BuiltinValue::Barycentric | BuiltinValue::BarycentricNoPerspective) => {
                visit(NativeFeature::Barycentrics, span);
            }
            _ if io.is_per_vertex() => visit(NativeFeature::PerVertex, span),
            _ => {}
        }
    }
}
