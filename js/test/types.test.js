// The TypeScript types are written by hand. These tests give `tsc` what the Rust really takes and
// gives, so a failure means that `js/smalt/src/types` must follow a change there.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { run } from "smalt";
import { folderWith, JS, LANGUAGES, read, ROOT } from "./support.js";

function assertTypeChecks(lines) {
    const source = ['import type { Job, Reply } from "smalt";', ...lines];
    const folder = folderWith({ "check.mts": source.join("\n") });
    symlinkSync(join(JS, "node_modules"), join(folder, "node_modules"));
    const flags = ["--strict", "--noEmit", "--module", "nodenext", "--pretty", "false"];
    const { status, stdout } = spawnSync("npx", ["tsc", ...flags, "check.mts"], { cwd: folder });
    const lineOf = (_, number) => `${source[number - 1].slice(0, 200)}\n`;
    assert.equal(
        status,
        0,
        String(stdout)
            .slice(0, 4000)
            .replace(/check\.mts\((\d+),\d+\)/g, lineOf),
    );
}

/** The names that Smalt says it expected, when the job has `value` at `path`. */
function expectedNames(path, value, kind) {
    const part = path.reduceRight((inner, key) => (key === 0 ? [inner] : { [key]: inner }), value);
    const message = run({ source: "", target: "check", ...part }).diagnostics[0]?.message ?? "";
    const [, list] = message.split(`unknown ${kind} \`?\`, expected`);
    return list?.match(/`[^`]+`/g).map((name) => name.slice(1, -1));
}

/** Assertions about the keys or the values of `type`, which is at `path` in a job. */
function assertionsAt(path, type) {
    const union = (names) => names.map((name) => JSON.stringify(name)).join(" | ");
    const keys = expectedNames(path, { "?": 0 }, "field");
    if (keys) {
        const inner = keys.flatMap((key) => assertionsAt([...path, key], `Of<${type}, "${key}">`));
        return [`true satisfies Same<keyof ${type}, ${union(keys)}>;`, ...inner];
    }
    const values = expectedNames(path, "?", "variant");
    if (values) {
        return [`true satisfies string extends ${type} ? true : Same<${type}, ${union(values)}>;`];
    }
    const keysOfMap = expectedNames(path, { "?": 0 }, "variant");
    if (keysOfMap) {
        return [`true satisfies Same<keyof ${type}, ${union(keysOfMap)}>;`];
    }
    return path.at(-1) === 0 ? [] : assertionsAt([...path, 0], `Of<${type}, number>`);
}

test("a job has the keys and the words that its type has", () => {
    const assertions = assertionsAt([], "Job");
    assert.ok(assertions.some((line) => line.includes('"step_mode">, "vertex" | "instance"')));
    assertTypeChecks([
        "type Same<A, B> = [A, B] extends [B, A] ? true : false;",
        "type Of<T, Key> = NonNullable<T[Key & keyof T]>;",
        ...assertions,
    ]);
});

const OTHER_FEATURES = `
enable f16; enable smalt_literal_samplers; enable dual_source_blending;
const table = array(vec2(1, 2), vec2(3, 4));
const half = 0.5h;
struct Pushed { scale: f32, turn: mat2x2f }
var<immediate> pushed: Pushed;
@id(7) override count: u32 = 4;
@sampler_state(normalized, repeat, linear) var tiled: sampler;
@group(0) @binding(0) var video: texture_external;
@group(0) @binding(1) var line: texture_1d<f32>;
@group(0) @binding(2) var<storage, read_write> totals: array<atomic<u32>>;
var<workgroup> tile: array<u32, count>;
@vertex fn place(@builtin(instance_index) index: u32) -> @builtin(position) vec4f {
    return textureLoad(line, index, textureNumLevels(line) - 1) * pushed.scale;
}
@fragment fn paint() -> @builtin(frag_depth) f32 {
    return textureSampleBaseClampToEdge(video, tiled, vec2f()).x;
}
@compute @workgroup_size(count) fn add(@builtin(num_workgroups) groups: vec3u) {
    atomicAdd(&totals[groups.x], tile[0]);
}`;

const NATIVE_FEATURES = `
enable wgpu_binding_array; enable wgpu_ray_query;
const large = 18446744073709551615lu;
@group(0) @binding(0) var images: binding_array<texture_2d<f32>>;
@group(0) @binding(1) var scene: acceleration_structure;
@fragment @early_depth_test(force) fn paint() -> @location(0) vec4f {
    return textureLoad(images[1], vec2u(), 0);
}`;

test("real replies are of their type", () => {
    const folders = [
        "tests/shaders",
        "tests/native",
        "benches/shaders",
        "js/playground/src/examples",
    ];
    const files = folders.flatMap((folder) =>
        readdirSync(join(ROOT, folder)).map((name) => join(folder, name)),
    );
    const jobs = [OTHER_FEATURES, ...files.map((file) => read(ROOT, file))].flatMap((source) => {
        const whole = { source, target: "check", reflect: true, options: { dialect: "wgpu" } };
        const entryPoints = run(whole).reflection?.entry_points ?? [];
        const options = { ...whole.options, spirv: { specialization_constants: true } };
        const translations = LANGUAGES.flatMap((target) =>
            entryPoints.map(({ name }) => ({ ...whole, target, entry_point: name, options })),
        );
        return [whole, ...translations];
    });
    const stages = { entry_point: "place", pipeline: {}, fragment: { entry_point: "paint" } };
    jobs.push({ source: OTHER_FEATURES, target: "msl", ...stages });
    jobs.push({ source: OTHER_FEATURES, target: "wgsl", steps: true, id: 1 });

    const native = run({
        source: NATIVE_FEATURES,
        target: "check",
        reflect: true,
        options: { dialect: "wgpu" },
    });
    assert.ok(native.ok, native.diagnostics[0]?.message);

    const replies = jobs.map(run);
    assert.deepEqual(
        [replies[0].ok, replies.at(-2).fragment?.ok, replies.at(-1).ok],
        [true, true, true],
    );
    const withoutCode = (key, value) => (key === "text" || key === "spirv" ? "" : value);
    assertTypeChecks(
        [native, ...replies].map(
            (reply) => `(${JSON.stringify(reply, withoutCode)}) satisfies Reply;`,
        ),
    );
});
