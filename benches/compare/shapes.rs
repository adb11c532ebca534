//! Shaders that grow along one axis each, to show how time and memory grow with them.

pub type Shape = fn(usize) -> String;

pub const SHAPES: &[(&str, Shape)] = &[
    ("many functions", |units| {
        let functions =
            repeat(units, |i| format!("fn f{i}(x: u32) -> u32 {{ return x * {i} + 1; }}"));
        functions + &main(&repeat(units, |i| format!("out = f{i}(out);")))
    }),
    ("a deep call chain", |units| {
        let chain =
            repeat(units, |i| format!("fn f{}(x: u32) -> u32 {{ return f{i}(x) + 1; }}", i + 1));
        let first = "fn f0(x: u32) -> u32 { workgroupBarrier(); return x; }\n";
        format!("{first}{chain}{}", main(&format!("out = f{units}(out);")))
    }),
    ("a long run of lets", |units| {
        let lets = repeat(units, |i| format!("let v{} = v{i} * 3 + {i};", i + 1));
        main(&format!("let v0 = out;\n{lets}out = v{units};"))
    }),
    ("variables with branches", |units| {
        let branches =
            repeat(units, |i| format!("if out > {i} {{ v{i} = out; }} else {{ out += v{i}; }}"));
        main(&(variables(units) + &branches + "workgroupBarrier();"))
    }),
    ("variables with loops", |units| {
        let loops = repeat(units, |i| format!("while v{i} < out {{ v{i} += 2; }}"));
        main(&(variables(units) + &loops + "workgroupBarrier();"))
    }),
    ("many structs", |units| {
        let structs = repeat(units, |i| format!("struct S{i} {{ a: u32, b: vec2f }}"));
        structs
            + &main(&repeat(units, |i| format!("var s{i} = S{i}(out, vec2f()); out += s{i}.a;")))
    }),
    ("globals with functions", |units| {
        let pairs =
            repeat(units, |i| format!("var<private> g{i}: u32; fn f{i}() {{ g{i} += out; }}"));
        pairs + &main(&repeat(units, |i| format!("f{i}();")))
    }),
    ("a constant table", |units| {
        let rows = repeat(units, |i| format!("vec2({i}, {}),", i * 7));
        format!("const table = array({rows});\n{}", main("out = u32(table[out].y);"))
    }),
    ("many entry points", |units| {
        let entry = |i| format!("@compute @workgroup_size(1) fn e{i}() {{ out += {i}; }}");
        repeat(units, entry) + &main("")
    }),
    ("many errors", |units| main(&repeat(units, |i| format!("let v{i}: f32 = out + missing{i};")))),
];

fn repeat(units: usize, line: impl Fn(usize) -> String) -> String {
    (0..units).map(|index| line(index) + "\n").collect()
}

fn variables(units: usize) -> String {
    repeat(units, |i| format!("var v{i} = {i}u;"))
}

fn main(body: &str) -> String {
    format!(
        "@group(0) @binding(0) var<storage, read_write> out: u32;
        @compute @workgroup_size(1) fn main() {{\n{body}\n}}\n"
    )
}
