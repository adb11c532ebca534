//! Constant evaluation, against values worked out from the specification.

use crate::support::{accepts, rejects};

/// Asserts that `expression`, made concrete, has the type and components in `expected`.
#[track_caller]
fn gives(expression: &str, expected: &str) {
    let module = accepts(&format!("enable f16; var<private> result = {expression};"));
    let global = module.globals.values().next().unwrap();
    let value = module.exprs.constant(global.initializer.unwrap()).unwrap();
    let components: Vec<_> =
        module.constants.components(value).map(|part| part.to_string()).collect();
    assert_eq!(format!("{} {}", module.type_name(global.ty), components.join(" ")), expected);
}

#[track_caller]
fn fails(expression: &str, expected: &str) {
    rejects(&format!("enable f16; const result = {expression};"), expected);
}

#[test]
fn concrete_integers_wrap_and_abstract_ones_do_not() {
    gives("2147483647i + 1", "i32 -2147483648");
    gives("0u - 1", "u32 4294967295");
    gives("65536u * 65537u", "u32 65536");
    gives("(1 << 40) / (1 << 38)", "i32 4");
    fails("9223372036854775807 + 1", "cannot be represented");
}

#[test]
fn division_truncates_and_has_a_domain() {
    gives("vec2(-7, 7) / 2", "vec2<i32> -3 3");
    gives("vec2(-7, 7) % -2", "vec2<i32> -1 1");
    gives("-7.5 % 2", "f32 -1.5");
    fails("1 / 0", "division by zero");
    fails("i32(-2147483648) % -1", "cannot be represented");
    fails("1.0 / 0.0", "cannot be represented");
}

#[test]
fn shifts_may_not_lose_bits() {
    gives("-8i >> 1", "i32 -4");
    gives("-1 >> 100", "i32 -1");
    gives("1u << 31", "u32 2147483648");
    fails("1i << 31", "cannot be represented");
    fails("1u >> 32", "cannot shift by 32");
    fails("1 << 64", "cannot be represented");
}

#[test]
fn floats_round_to_their_type_at_each_step() {
    gives("16777216f + 1f - 16777216f", "f32 0.0");
    gives("16777216.0 + 1.0 - 16777216.0", "f32 1.0");
    gives("2048h + 1h", "f16 2048.0");
    fails("65504h * 2", "cannot be represented as `f16`");
    fails("length(vec2f(1e30))", "overflows `f32`");
}

#[test]
fn conversions_clamp_or_fail_as_their_source_demands() {
    gives("i32(1e20f)", "i32 2147483520");
    gives("u32(1e20f)", "u32 4294967040");
    gives("i32(1e20)", "i32 2147483647");
    gives("vec3u(vec3(-1.5, 0.9, 3.9))", "vec3<u32> 0 0 3");
    gives("u32(-1i)", "u32 4294967295");
    gives("vec2<bool>(vec2(-0.0, 2.0))", "vec2<bool> false true");
    fails("u32(-1)", "cannot be represented as `u32`");
    fails("f16(65505)", "cannot be represented as `f16`");
}

#[test]
fn matrices_multiply_in_column_major_order() {
    gives("mat2x3(1, 2, 3, 4, 5, 6) * vec2(1, 10)", "vec3<f32> 41.0 52.0 63.0");
    gives("vec3(1, 10, 100) * mat2x3(1, 2, 3, 4, 5, 6)", "vec2<f32> 321.0 654.0");
    gives("mat2x2(1, 2, 3, 4) * mat3x2(1, 0, 0, 1, 1, 1)", "mat3x2<f32> 1.0 2.0 3.0 4.0 4.0 6.0");
    gives("transpose(mat2x3(1, 2, 3, 4, 5, 6))", "mat3x2<f32> 1.0 4.0 2.0 5.0 3.0 6.0");
    gives("determinant(mat3x3(2, 0, 1, 1, 3, 2, 1, 1, 4))", "f32 18.0");
}

#[test]
fn bit_functions() {
    gives("firstLeadingBit(vec4(0, -1, 5, -6))", "vec4<i32> -1 -1 2 2");
    gives("firstTrailingBit(vec2(0u, 12u))", "vec2<u32> 4294967295 2");
    gives("extractBits(0xf0i, 4, 4)", "i32 -1");
    gives("extractBits(0xf0u, 4, 4)", "u32 15");
    gives("insertBits(0xffu, 0u, 2, 3)", "u32 227");
    gives("insertBits(1u, 7u, 0, 32)", "u32 7");
    gives("bitcast<u32>(vec2h(1, -2))", "u32 3221240832");
    gives("bitcast<vec2u>(vec2(-1, 0x80000000))", "vec2<u32> 4294967295 2147483648");
    fails("bitcast<u32>(1 << 32)", "cannot be represented");
    fails("bitcast<f32>(0x7f800000u)", "infinity");
    fails("extractBits(1u, 31, 2)", "do not fit");
}

#[test]
fn packing_functions() {
    gives("pack4x8snorm(vec4(1, -1, 0, 9))", "u32 2130739583");
    gives("pack4xI8Clamp(vec4(-300, 300, 1, -1))", "u32 4278288256");
    gives("unpack4xI8(0x80ff017fu)", "vec4<i32> 127 1 -1 -128");
    gives("unpack2x16snorm(0x80007fffu)", "vec2<f32> 1.0 -1.0");
    gives("dot4I8Packed(0xff02u, 0x0304u)", "i32 5");
    fails("pack2x16float(vec2(1e5))", "cannot be represented");
}

#[test]
fn float_functions() {
    gives("round(vec3(0.5, 1.5, -2.5))", "vec3<f32> 0.0 2.0 -2.0");
    gives("sign(vec3(-3.0, -0.0, 2.0))", "vec3<f32> -1.0 0.0 1.0");
    gives("vec2(frexp(-12.0).fract, frexp(-12.0).exp)", "vec2<f32> -0.75 4.0");
    gives("vec2(modf(-1.25f).fract, modf(-1.25f).whole)", "vec2<f32> -0.25 -1.0");
    gives("ldexp(1e300, -995i) > 2", "bool true");
    gives("smoothstep(4, 0, 1)", "f32 0.84375");
    gives("cross(vec3(1, 0, 0), vec3(0, 1, 0))", "vec3<f32> 0.0 0.0 1.0");
    gives("faceForward(vec2(1, 2), vec2(1, 0), vec2(-1, 0))", "vec2<f32> 1.0 2.0");
    fails("sqrt(-1)", "undefined");
    fails("pow(-2, 2)", "undefined");
    fails("normalize(vec2(0))", "undefined");
    fails("clamp(0, 2, 1)", "greater than");
}

#[test]
fn a_decided_right_side_is_typed_but_not_evaluated() {
    gives("false && 1 / 0 == 1", "bool false");
    gives("true || array(1)[5] == i32(1 << 40)", "bool true");
    fails("true && 1 / 0 == 1", "division by zero");
    fails("false && 1", "cannot apply `&&`");
    fails("false && array<i32, 1 / 0>()[0] == 0", "division by zero");
}

#[test]
fn abstract_composites_become_concrete_only_when_they_must() {
    gives("array(1, 1 << 40)[1] >> 39", "i32 2");
    gives("array(array(1, 2), array(3.5, 4))[0][1]", "f32 2.0");
    rejects("fn f(i: i32) { _ = array(1, 1 << 40)[i]; }", "cannot be represented as `i32`");
}
