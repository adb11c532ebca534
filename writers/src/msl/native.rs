//! wgpu's and Dawn's extensions: which MSL has, binding arrays, and the smaller functions.

use smalt_transforms::kit::outputs;
use smalt_transforms::sem::{
    AddressSpace, Builtin, BuiltinTraits, BuiltinValue, EarlyDepthTest, ExprId, ExprKind, Exprs,
    Function, GlobalId, MatrixElement, Module, NativeFeature, Scalar, Span, Traits, Type, TypeId,
    View,
};
use smalt_transforms::{Diagnostic, Result};

use super::dialect::Printer;
use super::limits::needs_version;
use crate::c_like::Spelling::Pattern;
use crate::native::refuse_features;
use crate::options::msl::Version;

/// Refuses what MSL lacks, or the chosen version of it.
pub(super) fn check(module: &Module, chosen: Version) -> Result {
    use NativeFeature::*;
    refuse_features(module, "MSL", |feature| {
        matches!(
            feature,
            Float64
                | WideLocations
                | Int64Atomics
                | RayVertexReturn
                | DrawIndex
                | PerVertex
                | Volatile
        )
    })?;
    for (feature, span) in module.native_features() {
        let least = match feature {
            Int64 | SubgroupMatrices | ViewIndex | Barycentrics => Version::V2_3,
            RayQueries => Version::V2_4,
            Float32Atomics => Version::V3_0,
            Int64AtomicMinMax | TextureAtomics | Int64Textures => Version::V3_1,
            Coherent | DebugPrintf => Version::V3_2,
            _ => continue,
        };
        if chosen < least {
            return Err(needs_version(
                span,
                &format!("using {}", feature.description()),
                least,
                chosen,
            ));
        }
    }
    match module.functions.values().find_map(|function| lacking_case(module, function)) {
        Some((span, what)) => Err(Diagnostic::error(span, format!("MSL does not have {what}"))),
        None => Ok(()),
    }
}

/// The first thing in a function that MSL lacks, although it has other uses of the same feature.
fn lacking_case(module: &Module, function: &Function) -> Option<(Span, &'static str)> {
    let test = function.entry_point.and_then(|entry_point| entry_point.early_depth_test);
    if test == Some(EarlyDepthTest::Force)
        && outputs(module, function).any(|(.., io)| io.builtin == Some(BuiltinValue::FragDepth))
    {
        return Some((function.span, "`frag_depth` beside `@early_depth_test(force)`"));
    }
    let (types, exprs, mut found) = (&module.types, &function.exprs, None);
    function.walk_exprs(|id, expr| {
        let what = match (types.get(expr.ty.store()), expr.kind) {
            (Type::Atomic(Scalar::I64), _) => "`atomic<i64>`",
            (Type::Atomic(Scalar::F32), _) if expr.ty.space() == Some(AddressSpace::Workgroup) => {
                "`atomic<f32>` in `workgroup`"
            }
            (Type::SubgroupMatrix(matrix), _)
                if (matrix.columns, matrix.rows) != (8, 8)
                    || !matches!(matrix.element, MatrixElement::F32 | MatrixElement::F16) =>
            {
                "subgroup matrices other than 8 by 8 floats"
            }
            (_, ExprKind::Builtin { builtin, .. })
                if builtin.is(BuiltinTraits::SUBGROUP) && types.has(expr.ty, Traits::HAS_INT64) =>
            {
                "subgroup functions on 64-bit integers"
            }
            _ => return,
        };
        found.get_or_insert((exprs.span(id), what));
    });
    found
}

impl Printer<'_> {
    /// Writes the type of a binding array's variable: a pointer into an argument buffer, which
    /// holds resources only as members of structs.
    pub(super) fn binding_array_type(&mut self, variable: GlobalId) {
        let global = self.module.globals[variable];
        let key = (global.ty, global.space, global.access, global.is_coherent);
        let wrapper = self.dialect.wrappers.get(&key).copied().unwrap_or_else(|| {
            self.own_struct("Bound", |printer| {
                printer.out.line();
                if global.space != AddressSpace::Handle {
                    printer.out.push(if global.is_coherent { "coherent " } else { "" });
                    let (space, access, store) = (global.space, global.access, global.ty);
                    printer.address_space(View { space, access, store });
                }
                printer.ty(global.ty);
                let is_handle = global.space == AddressSpace::Handle;
                printer.out.push(if is_handle { " resource;" } else { "* resource;" });
            })
        });
        self.dialect.wrappers.insert(key, wrapper);
        self.out.push("constant ");
        self.name(wrapper);
        self.out.push("* ");
    }

    #[cold]
    pub(super) fn binding_array_element(&mut self, exprs: &Exprs, array: ExprId, index: ExprId) {
        let is_handle = exprs.ty(array).space() == Some(AddressSpace::Handle);
        self.out.push(if is_handle { "" } else { "(*" });
        self.subscript(exprs, array, index);
        self.out.push(if is_handle { ".resource" } else { ".resource)" });
    }

    #[cold]
    pub(super) fn native_builtin(
        &mut self,
        exprs: &Exprs,
        builtin: Builtin,
        args: &[ExprId],
        result: TypeId,
    ) {
        let spelling = match builtin {
            Builtin::SubgroupBarrier => Pattern("simdgroup_barrier(mem_flags::mem_threadgroup)"),
            Builtin::DebugPrintf => return self.debug_printf(exprs, args),
            _ if builtin.is(BuiltinTraits::RAY_QUERY) => super::ray_queries::spelling(builtin),
            _ => return self.matrix_function(exprs, builtin, args, result),
        };
        self.spell(exprs, (builtin.name(), spelling), args, result);
    }

    fn debug_printf(&mut self, exprs: &Exprs, args: &[ExprId]) {
        let index = exprs.constant(args[0]).and_then(|index| self.module.constants.integer(index));
        self.out.push("metal::os_log_default.log_info(\"");
        // Nothing in the text is an escape, nor a trigraph.
        for character in self.module.formats[index.expect("it is a constant") as usize].chars() {
            let is_special = matches!(character, '\\' | '"' | '?');
            write!(self.out, "{}{character}", if is_special { "\\" } else { "" });
        }
        self.out.push("\"");
        for &arg in &args[1..] {
            self.out.push(", ");
            match exprs.ty(arg) {
                TypeId::F16 => self.composite(exprs, TypeId::F32, &[arg]),
                _ => self.expr(exprs, arg),
            }
        }
        self.out.push(")");
    }
}
