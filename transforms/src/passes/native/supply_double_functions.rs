use crate::kit::{Operation, Polyfills};
use crate::sem::{Builtin, Function, Module, Scalar, TypeId, Uses};
use crate::{Contract, Result, Transform};

/// Works out the functions of `f64` from arithmetic. HLSL refuses some of them, and silently
/// computes the others in `float`.
///
/// ```wgsl
/// let whole = floor(precise);
/// // becomes
/// let whole = round_down(precise);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct SupplyDoubleFunctions;

impl Transform for SupplyDoubleFunctions {
    type Output = ();

    fn name(&self) -> &'static str {
        "supply_double_functions"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        if !module.may_be_native {
            return Ok(());
        }
        let may_need = |function: &Function| function.uses().contains(Uses::BUILTIN);
        Polyfills { may_need: &may_need, uses: Some(Uses::BUILTIN), text: &text, known: &[] }
            .apply(module, true)
    }
}

fn text(operation: Operation, ty: TypeId) -> Option<&'static str> {
    match operation {
        Operation::Builtin(builtin) if ty.scalar() == Some(Scalar::F64) => {
            by_component(builtin).or_else(|| geometry(builtin, ty))
        }
        _ => None,
    }
}

fn by_component(builtin: Builtin) -> Option<&'static str> {
    use Builtin::*;
    Some(match builtin {
        Sign => "fn sign_of(a: T) -> T { return T(a > T()) - T(a < T()); }",
        // From 2^52 on, every number is whole.
        Trunc => {
            "fn truncate(a: T) -> T {
                let size = min(abs(a), T(0x1p52));
                return select(a, T(W(size)) * sign(a), size < T(0x1p52));
            }"
        }
        Floor => "fn round_down(a: T) -> T { let whole = trunc(a); return whole - T(whole > a); }",
        Ceil => "fn round_up(a: T) -> T { let whole = trunc(a); return whole + T(whole < a); }",
        Round => {
            "fn round_to_even(a: T) -> T {
                let whole = trunc(a);
                let rest = abs(a - whole);
                let is_odd = (W(min(abs(whole), T(0x1p52))) & W(1)) == W(1);
                return whole + sign(a) * T((rest > T(0.5)) | ((rest == T(0.5)) & is_odd));
            }"
        }
        Modf => "fn split_whole(a: T) -> R { let whole = trunc(a); return R(a - whole, whole); }",
        Frexp => {
            "fn split_float(a: T) -> R {
                let bits = bitcast<W>(a);
                let exponent = I(bits >> U(52)) & I(0x7ff);
                let fraction = (bits & ~W(0x7ff << 52)) | W(1022 << 52);
                let is_zero = exponent == I();
                return R(select(bitcast<T>(fraction), T(), is_zero), select(exponent - 1022, I(), is_zero));
            }"
        }
        // The whole power of two may be out of range where the result is not.
        Ldexp => {
            "fn scale_float(a: T, b: I) -> T {
                let exponent = min(max(b, I(-2044)), I(2046));
                let first = exponent >> U(1);
                let partial = a * bitcast<T>(W(first + 1023) << U(52));
                return partial * bitcast<T>(W(exponent - first + 1023) << U(52));
            }"
        }
        // Each of Newton's steps doubles the 23 bits of the estimate.
        Sqrt => {
            "fn square_root(a: T) -> T {
                let parts = frexp(a);
                let scaled = ldexp(parts.fract, parts.exp & I(1));
                let estimate = T(sqrt(F(scaled)));
                let better = 0.5 * (estimate + scaled / estimate);
                let root = ldexp(0.5 * (better + scaled / better), parts.exp >> U(1));
                return select(root, T(), scaled == T());
            }"
        }
        InverseSqrt => "fn inverse_root(a: T) -> T { return 1 / sqrt(a); }",
        Step => "fn step_at(edge: T, x: T) -> T { return T(edge <= x); }",
        Smoothstep => {
            "fn smooth_step(edge0: T, edge1: T, x: T) -> T {
                let t = saturate((x - edge0) / (edge1 - edge0));
                return t * t * (3 - 2 * t);
            }"
        }
        Fma => "fn multiply_add(a: T, b: T, c: T) -> T { return a * b + c; }",
        Mix => "fn blend(a: T, b: T, t: L) -> T { return a * (1 - t) + b * t; }",
        _ => return None,
    })
}

fn geometry(builtin: Builtin, ty: TypeId) -> Option<&'static str> {
    use Builtin::*;
    let size = ty.width().or(ty.matrix_shape().map(|(columns, _)| columns))?;
    Some(match (builtin, size) {
        (Dot, 2) => "fn inner(a: T, b: T) -> R { let p = a * b; return p.x + p.y; }",
        (Dot, 3) => "fn inner(a: T, b: T) -> R { let p = a * b; return p.x + p.y + p.z; }",
        (Dot, _) => "fn inner(a: T, b: T) -> R { let p = a * b; return p.x + p.y + p.z + p.w; }",
        (Length, 1) => "fn magnitude(a: T) -> R { return abs(a); }",
        (Length, _) => "fn magnitude(a: T) -> R { return sqrt(dot(a, a)); }",
        (Distance, _) => "fn gap(a: T, b: T) -> R { return length(a - b); }",
        (Normalize, _) => "fn unit(a: T) -> T { return a / length(a); }",
        (Cross, _) => "fn cross_product(a: T, b: T) -> T { return a.yzx * b.zxy - a.zxy * b.yzx; }",
        (FaceForward, _) => {
            "fn face_forward(a: T, b: T, c: T) -> T { return select(-a, a, dot(b, c) < 0); }"
        }
        (Reflect, _) => "fn reflected(a: T, b: T) -> T { return a - 2 * dot(b, a) * b; }",
        (Refract, _) => {
            "fn refracted(a: T, b: T, ratio: L) -> T {
                let cosine = dot(b, a);
                let k = 1 - ratio * ratio * (1 - cosine * cosine);
                return select(ratio * a - (ratio * cosine + sqrt(max(k, 0))) * b, T(), k < 0);
            }"
        }
        (Determinant, 2) => "fn area(m: T) -> R { return m[0].x * m[1].y - m[0].y * m[1].x; }",
        (Determinant, 3) => "fn volume(m: T) -> R { return dot(m[0], cross(m[1], m[2])); }",
        (Determinant, _) => {
            "fn hypervolume(m: T) -> R {
                let left = m[0].w * m[1].xyz - m[1].w * m[0].xyz;
                let right = m[2].w * m[3].xyz - m[3].w * m[2].xyz;
                return -dot(cross(m[0].xyz, m[1].xyz), right) - dot(cross(m[2].xyz, m[3].xyz), left);
            }"
        }
        _ => return None,
    })
}
