use crate::kit::{Editor, Helpers, Hoisted};
use crate::sem::{
    BinaryOp, Builtin, ExprId, ExprKind, Function, Module, Scalar, Stmt, Type, TypeId, Uses,
};
use crate::{Contract, Result, Transform};

/// Rewrites the builtin functions that the targets lack, or define for fewer arguments than WGSL.
///
/// ```wgsl
/// let a = clamp(n, low, high);
/// let b = countLeadingZeros(bits);
/// // becomes
/// let a = min(max(n, low), high);
/// let b = 31 - firstLeadingBit(bits);
/// ```
///
/// A call stays as it is when constant arguments show that the target's function will do.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct PolyfillBuiltins {
    /// The target has `dot4I8Packed` and `dot4U8Packed`.
    pub has_packed_dot: bool,
    /// The target has `pack4xI8` and its kin, but for `pack4xU8Clamp`.
    pub has_byte_packing: bool,
}

const POLYFILLED: [Builtin; 17] = {
    use Builtin::*;
    [
        Clamp,
        Smoothstep,
        CountLeadingZeros,
        CountTrailingZeros,
        ExtractBits,
        InsertBits,
        Pack4xI8,
        Pack4xI8Clamp,
        Pack4xU8,
        Pack4xU8Clamp,
        Unpack4xI8,
        Unpack4xU8,
        Dot4I8Packed,
        Dot4U8Packed,
        TextureSampleBias,
        TextureSampleBaseClampToEdge,
        WorkgroupUniformLoad,
    ]
};

impl Transform for PolyfillBuiltins {
    type Output = ();

    fn name(&self) -> &'static str {
        "polyfill_builtins"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let mut helpers = Helpers::default();
        let may_need = |module: &Module, function: &Function| {
            POLYFILLED.iter().any(|&builtin| function.may_call(builtin))
                && function.exprs.iter().any(|(id, _)| self.is_needed(module, function, id))
        };
        Editor::edit_each(module, may_need, |editor| {
            for load in editor.hoist_calls(&[Builtin::WorkgroupUniformLoad]) {
                expand_uniform_load(editor, load);
            }
            let calls = editor.find_using(Uses::BUILTIN, |editor, id| {
                self.is_needed(editor.module, &editor.function, id)
            });
            calls.into_iter().try_for_each(|id| polyfill(editor, &mut helpers, id))
        })
    }
}

impl PolyfillBuiltins {
    #[inline]
    fn is_needed(&self, module: &Module, function: &Function, id: ExprId) -> bool {
        let exprs = &function.exprs;
        let ExprKind::Builtin { builtin, args } = exprs[id].kind else { return false };
        let args = &exprs[args];
        let constant =
            |at: usize| exprs.constant(args[at]).map(|value| module.constants.components(value));
        let ascend = |low: usize, high: usize| {
            let edges = constant(low).zip(constant(high));
            edges.is_some_and(|(low, high)| low.zip(high).all(|(a, b)| a.to_f64() < b.to_f64()))
        };
        match builtin {
            Builtin::Clamp => !ascend(1, 2),
            Builtin::Smoothstep => !ascend(0, 1),
            // The resolver has checked a constant range of bits.
            Builtin::ExtractBits | Builtin::InsertBits => {
                constant(args.len() - 2).and(constant(args.len() - 1)).is_none()
            }
            Builtin::Dot4I8Packed | Builtin::Dot4U8Packed => !self.has_packed_dot,
            Builtin::Pack4xI8
            | Builtin::Pack4xI8Clamp
            | Builtin::Pack4xU8
            | Builtin::Unpack4xI8
            | Builtin::Unpack4xU8 => !self.has_byte_packing,
            Builtin::TextureSampleBaseClampToEdge => {
                module.texture_of_call(exprs, args).is_some_and(|texture| texture.has_levels())
            }
            _ => POLYFILLED.contains(&builtin),
        }
    }
}

fn polyfill(editor: &mut Editor, helpers: &mut Helpers<(Builtin, TypeId)>, id: ExprId) -> Result {
    let builtin = editor.called_builtin(id).expect("only builtin calls are polyfilled");
    let (args, ty) = (editor.operands(id), editor.ty(id));
    match builtin {
        Builtin::Clamp => {
            let raised = editor.builtin(Builtin::Max, &args[..2]);
            editor.replace_with_builtin(id, Builtin::Min, [raised, args[2]]);
        }
        Builtin::CountLeadingZeros | Builtin::CountTrailingZeros => {
            count_zeros(editor, builtin, id)
        }
        Builtin::TextureSampleBias => clamp_bias(editor, id),
        _ => {
            let source =
                |module: &Module| helper_source(builtin, &module.type_name(ty).to_string());
            let helper = helpers.get(editor.module, (builtin, ty), source)?;
            editor.replace_with_call(id, helper, &args[..]);
        }
    }
    Ok(())
}

/// Finding no bit gives all ones, which both formulas turn into 32.
fn count_zeros(editor: &mut Editor, builtin: Builtin, id: ExprId) {
    let bits = editor.convert(editor.operands(id)[0], Scalar::U32);
    let count = if builtin == Builtin::CountLeadingZeros {
        let highest = editor.builtin(Builtin::FirstLeadingBit, [bits]);
        editor.binary(31u32, BinaryOp::Subtract, highest)
    } else {
        let lowest = editor.builtin(Builtin::FirstTrailingBit, [bits]);
        let width = editor.splat(editor.ty(bits), 32u32);
        editor.builtin(Builtin::Min, [lowest, width])
    };
    let count = editor.convert(count, editor.ty(id).scalar().expect("it counts in integers"));
    editor.replace(id, count);
}

fn clamp_bias(editor: &mut Editor, id: ExprId) {
    const LIMITS: (f32, f32) = (-16.0, 15.99);
    let bias = editor.texture_call(id).and_then(|call| call.args.bias).expect("it takes a bias");
    let constant = editor.function.exprs.constant(bias);
    let literal = constant.and_then(|value| editor.module.constants.literal(value));
    editor.wrap(bias, |editor, bias| match literal {
        Some(literal) => editor.expr((literal.to_f64() as f32).clamp(LIMITS.0, LIMITS.1)),
        None => editor.builtin(Builtin::Clamp, (bias, LIMITS.0, LIMITS.1)),
    });
}

fn expand_uniform_load(editor: &mut Editor, Hoisted { stmt, expr }: Hoisted) {
    let barrier = |editor: &mut Editor| {
        let call = editor.builtin_with(Builtin::WorkgroupBarrier, None, &[]);
        editor.emit(Stmt::Evaluate(call));
    };
    let pointer = editor.operands(expr)[0];
    editor.move_before(stmt);
    editor.share(pointer);
    barrier(editor);
    let load = match editor.module.types.get(editor.ty(pointer).store()) {
        Type::Atomic(_) => editor.builtin(Builtin::AtomicLoad, [pointer]),
        _ => {
            let reference = editor.deref(pointer);
            editor.value(reference)
        }
    };
    editor.replace(expr, load);
    editor.move_after(stmt);
    barrier(editor);
}

/// The function that stands in for `builtin` where its result has the type `t`.
fn helper_source(builtin: Builtin, t: &str) -> String {
    let pack = |name: &str, param: &str, bytes: &str| {
        format!(
            "fn {name}(e: {param}) -> u32 {{
                let bytes = ({bytes} & vec4(0xffu)) << vec4(0u, 8, 16, 24);
                return bytes.x | bytes.y | bytes.z | bytes.w;
            }}"
        )
    };
    // Moving a byte to the top and back extends its sign, if the type has one.
    let unpack = |t: &str, e: &str| format!("({t}(vec4({e}) << vec4(24u, 16, 8, 0)) >> vec4(24u))");
    match builtin {
        Builtin::Smoothstep => format!(
            "fn smooth_step(edge0: {t}, edge1: {t}, x: {t}) -> {t} {{
                let t = saturate((x - edge0) / (edge1 - edge0));
                return t * t * (3 - 2 * t);
            }}"
        ),
        Builtin::ExtractBits => format!(
            "fn extract_bits(e: {t}, offset: u32, count: u32) -> {t} {{
                let start = min(offset, 32);
                return extractBits(e, start, min(count, 32 - start));
            }}"
        ),
        Builtin::InsertBits => format!(
            "fn insert_bits(e: {t}, bits: {t}, offset: u32, count: u32) -> {t} {{
                let start = min(offset, 32);
                return insertBits(e, bits, start, min(count, 32 - start));
            }}"
        ),
        Builtin::Pack4xI8 => pack("pack_i8", "vec4i", "vec4u(e)"),
        Builtin::Pack4xU8 => pack("pack_u8", "vec4u", "e"),
        Builtin::Pack4xI8Clamp => {
            pack("pack_i8_clamp", "vec4i", "vec4u(clamp(e, vec4(-128), vec4(127)))")
        }
        Builtin::Pack4xU8Clamp => pack("pack_u8_clamp", "vec4u", "min(e, vec4(255))"),
        Builtin::Unpack4xI8 | Builtin::Unpack4xU8 => {
            format!("fn unpack_bytes(e: u32) -> {t} {{ return {}; }}", unpack(t, "e"))
        }
        Builtin::Dot4I8Packed | Builtin::Dot4U8Packed => {
            let [a, b] = ["a", "b"].map(|e| unpack(&format!("vec4<{t}>"), e));
            format!("fn dot_packed(a: u32, b: u32) -> {t} {{ return dot({a}, {b}); }}")
        }
        Builtin::TextureSampleBaseClampToEdge => "
            fn sample_clamped(t: texture_2d<f32>, s: sampler, coords: vec2f) -> vec4f {
                let half_texel = 0.5 / vec2f(textureDimensions(t));
                return textureSampleLevel(t, s, min(max(coords, half_texel), 1 - half_texel), 0);
            }"
        .to_owned(),
        _ => unreachable!("`{builtin}` has no helper"),
    }
}
