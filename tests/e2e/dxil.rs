//! What DXC makes of the HLSL for Direct3D, which its SPIR-V back end does not show.

use smalt::reflection::Stage;
use smalt::{Module, Request};

use crate::harness::tools;

/// Compiles with the flags that the requirements give.
#[track_caller]
fn dxil(module: &Module, request: Request, stage: Stage) -> String {
    let output = module.to_hlsl(request).unwrap();
    let (name, flags) = (output.entry_point().unwrap(), &output.requirements.compiler_flags);
    tools::disassemble_dxil(&tools::compile_dxil(&output.code, name, stage, flags))
}

#[track_caller]
fn compute_dxil(declarations: &str, body: &str) -> String {
    let source = format!(
        "{declarations}
        @group(0) @binding(0) var<storage, read_write> out: array<i32, 8>;
        @compute @workgroup_size(1) fn main() {{ {body} }}"
    );
    dxil(&Module::new(&source).unwrap(), Request::new(), Stage::Compute)
}

/// The values that a shader stores, which DXC must have folded to constants.
#[track_caller]
fn stored(declarations: &str, body: &str) -> Vec<i32> {
    let text = compute_dxil(declarations, body);
    let stores = text.lines().filter(|line| line.contains("call void @dx.op.bufferStore"));
    let value_of = |line: &str| line.split(", ").nth(4)?.strip_prefix("i32 ")?.parse().ok();
    stores.map(|line| value_of(line).unwrap_or_else(|| panic!("no constant in {line}"))).collect()
}

#[test]
#[ignore = "needs DXC; run scripts/test"]
fn a_copy_does_not_change_with_its_source() {
    let functions = "struct Cell { value: i32 } var<private> shared_cell: Cell;
        fn by_name(copy: Cell) -> i32 { shared_cell.value = 9; return copy.value; }
        fn by_pointer(cell: ptr<function, Cell>, copy: Cell) -> i32 { cell.value = 9; return copy.value; }";
    let body = "shared_cell.value = 3; out[0] = by_name(shared_cell);
        var cell = Cell(4); out[1] = by_pointer(&cell, cell);";
    assert_eq!(stored(functions, body), [3, 4]);

    let fibonacci = "var pair = array(2, 3);
        for (var i = 0; i < 3; i++) { let old = pair; pair[0] = old[1]; pair[1] = old[0] + old[1]; out[i] = old[0]; }";
    assert_eq!(stored("", fibonacci), [2, 3, 5]);
}

#[test]
#[ignore = "needs DXC; run scripts/test"]
fn a_pointer_that_is_not_written_undoes_nothing() {
    let functions = "var<private> total: i32;
        fn ignore(unused: ptr<private, i32>) { total = 8; }
        fn first(written: ptr<function, i32>, unused: ptr<function, i32>) { *written = 6; }";
    let body = "var x = 1; first(&x, &x); out[0] = x; total = 2; ignore(&total); out[1] = total;";
    assert_eq!(stored(functions, body), [6, 8]);
}

#[test]
#[ignore = "needs DXC; run scripts/test"]
fn the_fraction_of_a_negative_constant_is_folded_right() {
    assert_eq!(stored("", "let x = -0.125; out[0] = i32(fract(x) * 8);"), [7]);
}

#[test]
#[ignore = "needs DXC; run scripts/test"]
fn a_long_run_of_operators_compiles() {
    assert_eq!(
        stored("", &format!("let one = 1; out[0] = one{};", " * one + one".repeat(150))),
        [151]
    );
    compute_dxil("", &format!("out[0] = out[1]{};", " - out[2]".repeat(400)));
}

#[test]
#[ignore = "needs DXC; run scripts/test"]
fn loops_over_two_buffers_compile() {
    compute_dxil(
        "@group(0) @binding(1) var<storage, read_write> other: array<i32, 2>; var<private> kept: array<i32, 2>;",
        "var n = 0; var sum = 0;
        while n < 1 && kept[0] > out[7] * n { n++; sum += other[1]; }
        for (var m = 0; m < 1; m++) { kept[0] = other[0]; kept[1] = out[6]; }
        out[0] = sum + kept[other[1] % 2];",
    );
}

#[test]
#[ignore = "needs DXC; run scripts/test"]
fn nested_arrays_of_one_element_compile() {
    compute_dxil(
        "struct Turn { matrix: mat2x2f } var<private> turns: array<array<Turn, 1>, 1>;",
        "turns[out[0]][out[1]].matrix[0].x = 1; out[2] = i32(turns[out[3]][out[4]].matrix[0].x);",
    );
}

#[test]
#[ignore = "needs DXC; run scripts/test"]
fn a_struct_with_a_matrix_can_be_the_one_element_of_an_array() {
    let declarations = "struct Turn { matrix: mat2x4f, n: i32 } struct Outer { turn: Turn }
        var<workgroup> kept: Turn;";
    compute_dxil(declarations, "out[0] = 1; let only = array(Outer(kept).turn);");

    let body = "var turn = Turn(mat2x4f(), 6); turn.matrix[1].y = 4;
        let only = array(turn); turn.n = 9;
        out[0] = i32(only[0].matrix[1].y); out[1] = only[0].n;";
    assert_eq!(stored(declarations, body), [4, 6]);
}

#[test]
#[ignore = "needs DXC; run scripts/test"]
fn a_vector_in_an_initialized_struct_takes_a_run_time_index() {
    let declarations = "struct Table { rows: array<vec3f, 2>, last: vec3i }
        var<private> table = Table(array(vec3(1, 2, 3), vec3(4, 5, 6)), vec3(7));";
    compute_dxil(declarations, "out[0] = i32(table.rows[0][out[1]]); if false { table = table; }");
    assert_eq!(stored(declarations, "let one = 1; out[0] = i32(table.rows[1][one]);"), [5]);
}

#[test]
#[ignore = "needs DXC; run scripts/test"]
fn names_that_dxc_keeps_for_itself_compile() {
    for name in [
        "Literal",
        "Technique",
        "SpirvType",
        "SpirvOpaqueType",
        "integral_constant",
        "RWTextureCube",
        "RWTextureCubeArray",
    ] {
        compute_dxil(
            &format!("struct {name} {{ n: i32 }}"),
            &format!("var x = {name}(1); out[0] = x.n;"),
        );
        compute_dxil(&format!("var<private> {name}: i32;"), &format!("out[0] = {name};"));
    }
}

/// The semantic, index, mask and register in each row of a table of signatures.
fn signature(dxil: &str, title: &str) -> Vec<Vec<String>> {
    let table = dxil.lines().skip_while(|line| !line.contains(title)).skip(4);
    let rows = table.take_while(|line| line.trim() != ";");
    rows.map(|row| row.split_whitespace().skip(1).take(4).map(str::to_owned).collect()).collect()
}

#[test]
#[ignore = "needs DXC; run scripts/test"]
fn a_fragment_shader_links_whichever_locations_it_reads() {
    let vertex = Module::new(
        "struct Out {
            @location(5) far: vec2f, @builtin(position) p: vec4f, @location(0) near: f32,
            @location(2) @interpolate(flat) id: u32, @location(3) normal: vec3f,
        }
        @vertex fn vertex() -> Out { return Out(); }",
    );
    let vertex = vertex.unwrap();
    for inputs in [
        "@location(5) far: vec2f",
        "@location(3) normal: vec3f, @builtin(position) p: vec4f, @location(0) near: f32",
        "@builtin(position) p: vec4f, @location(2) @interpolate(flat) id: u32",
    ] {
        let fragment = Module::new(&format!("@fragment fn fragment({inputs}) {{}}")).unwrap();
        let written =
            dxil(&vertex, Request::new().other_stage(&fragment, "fragment"), Stage::Vertex);
        let read = dxil(&fragment, Request::new().other_stage(&vertex, "vertex"), Stage::Fragment);
        let (written, read) =
            (signature(&written, "Output signature"), signature(&read, "Input signature"));
        assert_eq!(read.len(), inputs.split(", ").count());
        assert!(read.iter().all(|row| written.contains(row)), "{written:?}\n{read:?}");
    }
}

#[test]
#[ignore = "needs DXC; run scripts/test"]
fn a_call_inside_a_struct_argument_runs_once() {
    let functions = "struct Inner { n: i32 } struct Outer { inner: Inner } var<private> calls: i32;
        fn wrap(inner: Inner) -> array<Outer, 2> { calls++; return array(Outer(inner), Outer(inner)); }";
    let body = "out[0] = wrap(wrap(Inner(7))[1].inner)[0].inner.n; out[1] = calls;";
    assert_eq!(stored(functions, body), [7, 2]);
}
