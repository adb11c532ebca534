import assert from "node:assert/strict";
import { test } from "node:test";
import * as smalt from "smalt";
import * as lite from "smalt/lite";
import { runJob } from "../smalt/dist/engine.js";
import { wasm } from "../smalt/dist/load/full-node.js";
import { LANGUAGES } from "./support.js";

const SHADER = `
struct Sun { direction: vec3f, power: f32, tint: vec2f }
override scale = 2.0;
@group(1) @binding(3) var<uniform> sun: Sun;
fn brightness() -> f32 { return sun.power * scale; }
@fragment fn main() -> @location(0) vec4f { return vec4f(brightness()); }`;

for (const [name, entry] of Object.entries({ smalt, lite })) {
    test(`${name} checks, with places that index a string`, () => {
        assert.deepEqual(entry.check(SHADER), { ok: true, diagnostics: [] });
        const source = "// 🦊 é\r\nconst a = missing;";
        const [error] = entry.check(source).diagnostics;
        assert.equal(error.line, 2);
        assert.equal(source.substr(error.utf16_offset, error.utf16_length), "missing");
    });

    test(`${name} reflects`, () => {
        const { structs, entry_points } = entry.reflect(SHADER);
        assert.deepEqual(
            structs[0].members.map(({ offset }) => offset),
            [0, 12, 16],
        );
        const { group, binding, min_size } = entry_points[0].resources[0];
        assert.deepEqual([group, binding, min_size], [1, 3, 32]);
    });

    test(`${name} links and minifies`, () => {
        const source = "import package::light::power; @fragment fn main() { _ = power(); }";
        const modules = {
            "./light.wesl": "fn power() -> f32 { @if(DIM) return 0.5; @else return 7; }",
        };
        const request = { path: "./main.wesl", modules, options: { conditions: { DIM: true } } };
        const { code, reflection } = entry.link(source, request);
        assert.match(code, /fn power\(\)[^}]*0\.5/);
        assert.equal(reflection.entry_points[0].name, "main");

        const minified = entry.minify(SHADER);
        assert.doesNotMatch(minified, /brightness/);
        assert.equal(entry.reflect(minified).overrides[0].name, "scale");
    });

    test(`${name} throws the diagnostics of a wrong shader`, () => {
        assert.throws(
            () => entry.reflect("\nconst a = b;", { path: "a.wgsl" }),
            (error) => {
                assert.ok(error instanceof entry.SmaltError);
                assert.equal(error.diagnostics[0].line, 2);
                return error.message.startsWith("a.wgsl:2:11: error: ");
            },
        );
    });
}

test("each language is translated to", () => {
    const request = { entry_point: "main", overrides: { scale: 37 } };
    assert.equal(smalt.translate(SHADER, "spirv", request).code[0], 0x07230203);
    for (const language of LANGUAGES.filter((name) => name !== "spirv")) {
        assert.match(smalt.translate(SHADER, language, request).code, /37/);
    }
    assert.match(lite.run({ source: SHADER, target: "hlsl" }).diagnostics[0].message, /`hlsl`/);
});

test("a target's reserved words are renamed", () => {
    for (const [language, word] of [
        ["hlsl", "cbuffer"],
        ["msl", "kernel"],
        ["glsl", "uvec3"],
    ]) {
        const source = `var<private> ${word}: f32; @fragment fn main() { ${word} = 1; }`;
        const { code } = smalt.translate(source, language);
        assert.match(code, new RegExp(`${word}\\w+ = 1`));
    }
});

test("formatting gives the command's style, or the syntax errors", () => {
    assert.equal(smalt.format("fn one()->f32{return 1;}"), "fn one() -> f32 {\n    return 1;\n}\n");
    assert.throws(() => smalt.format("\ufefffn ("), /^SmaltError: shader.wgsl:1:4: error/);
});

test("a bad job gets a reply", () => {
    const cases = [
        [undefined, /expected a job/],
        [{ target: "check" }, /`source`/],
        [{ source: 7, target: "check" }, /`source`/],
        [{ source: "", target: "cobol" }, /`target`/],
        [{ source: "", target: "check", options: { hlsl: { x: 1 } } }, /`hlsl.x`/],
        [{ source: "", target: "check", overrides: { x: NaN } }, /not a number/],
        [{ source: "\ufeff", target: "check" }, /byte.order mark/],
        [{ source: " ".repeat((16 << 20) + 1), target: "check" }, /limit/],
    ];
    for (const [job, expected] of cases) {
        const { ok, diagnostics } = smalt.run(job);
        assert.deepEqual([ok, diagnostics[0].severity], [false, "error"]);
        assert.match(diagnostics[0].message, expected);
    }
    assert.deepEqual(smalt.run({ source: "", target: "cobol", id: [1] }).id, [1]);
});

const nest = (count, open, middle, close) => open.repeat(count) + middle + close.repeat(count);
const compute = (body, declarations = "") => `${declarations}
    @group(0) @binding(0) var<storage, read_write> out: u32;
    @compute @workgroup_size(1) fn main() { ${body} workgroupBarrier(); }`;

/** Each makes a shader as deep as docs/limits.md allows, or `over` levels deeper. */
const DEEPEST = {
    sum: (over) => compute(`out = ${nest(500 + over, "", "out", " + out")};`),
    "calls inside branches": (over) =>
        compute(
            nest(250, "if out > 0 {", `out = ${nest(500 + over, "min(out, ", "out", ")")};`, "}"),
        ),
    "indices inside loops": (over) =>
        compute(
            nest(250 + over, "while out > 0 {", `out = ${nest(500, "a[", "out", "]")};`, "}"),
            "var<private> a: array<u32, 2>;",
        ),
    arrays: (over) =>
        compute(
            "let b = a; a = b;",
            `var<workgroup> a: ${nest(250 + over, "array<", "u32", ", 1>")};`,
        ),
};

for (const [name, shader] of Object.entries(DEEPEST)) {
    test(`the stack holds the deepest ${name}, and deeper is an error`, () => {
        for (const target of LANGUAGES) {
            const { diagnostics } = smalt.run({ source: shader(0), target, reflect: true });
            assert.deepEqual(diagnostics, [], target);
        }
        assert.ok(smalt.check(smalt.minify(shader(0))).ok);
        const [error] = smalt.check(shader(50_000)).diagnostics;
        assert.equal(error.severity, "error");
        assert.match(error.message, /limit|levels/);
    });
}

test("the stack holds the deepest text that can be formatted", () => {
    const shader = (depth) => compute(`out = ${nest(depth, "min(out, ", "out", ")")};`);
    assert.ok(smalt.check(smalt.format(shader(298))).ok);
    assert.throws(() => smalt.format(shader(50_000)), /limit|levels/);
});

test("a bug costs one job, however often it happens", () => {
    const faulty = { ...wasm, answer: wasm.simulate_bug };
    for (let round = 0; round < 50; round += 1) {
        const { id, ok, diagnostics } = runJob(faulty, { source: "", target: "check", id: round });
        assert.deepEqual([id, ok, diagnostics[0].severity], [round, false, "internal"]);
        assert.ok(smalt.check(SHADER).ok);
    }
});

test("a trap in the middle of a job leaves the module usable", () => {
    // A loader that breaks its promise of strings makes the linker panic, with memory in use.
    const loader = { locate: () => [7], read: () => undefined, package: () => undefined };
    const job = { source: "import package::a::b; const c = b;", target: "check" };
    assert.equal(runJob(wasm, job, loader).diagnostics[0].severity, "internal");
    assert.ok(smalt.check(SHADER).ok);
});
