import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { BUILT, folderWith, JS, read, ROOT } from "./support.js";

/** The bytes of naga-wasm 30.1.0's module after `gzip -9`. */
const SIZE_LIMIT = 746_000;

const version = read(ROOT, "Cargo.toml").match(/^version = "(.*)"/m)[1];
const folder = folderWith({ "package.json": '{"type": "module"}' });
const command = join(folder, "node_modules/.bin/smalt");

before(() => {
    const tarball = join(BUILT, `js/smalt-${version}.tgz`);
    execFileSync("npm", ["install", "--prefer-offline", "--no-audit", tarball], { cwd: folder });
});

test("the module is within its limit of size", () => {
    const module = readFileSync(join(folder, "node_modules/smalt/wasm/full_bg.wasm"));
    const size = execFileSync("gzip", ["-9"], { input: module }).length;
    assert.ok(size <= SIZE_LIMIT, `${size} bytes`);
});

test("both entries load", () => {
    const script = `import * as full from "smalt"; import * as lite from "smalt/lite";
        console.log(full.check("").ok, lite.check("?").ok);`;
    const printed = execFileSync("node", ["--input-type=module", "-e", script], { cwd: folder });
    assert.equal(String(printed), "true false\n");
});

test("the command answers each line, whatever it holds", () => {
    const job = (id, source = "") => JSON.stringify({ id, source, target: "check" });
    const lines = [
        `\ufeff${job(1)}\r\n\n`,
        "{\n",
        Buffer.from([0xff, 0xfe, 0x0a]),
        `${job(2, " ".repeat(65 << 20))}\n`,
        `${job(3, `// ${"é".repeat(100_000)}`)}\n`,
        job(4),
    ];
    const input = Buffer.concat(lines.map((line) => Buffer.from(line)));
    const replies = String(execFileSync(command, ["batch"], { input }))
        .trimEnd()
        .split("\n");
    const expected = [
        /"id":1,"ok":true/,
        /bad job/,
        /not UTF-8/,
        /over the limit/,
        /"id":3,"ok":true/,
        /"id":4,"ok":true/,
    ];
    assert.equal(replies.length, expected.length);
    replies.forEach((reply, index) => assert.match(reply, expected[index]));
});

test("the command gives its version, and refuses what it lacks", () => {
    assert.equal(String(execFileSync(command, ["--version"])), `smalt ${version}\n`);
    const { status, stderr } = spawnSync(command, ["check", "a.wgsl"]);
    assert.equal(status, 2);
    assert.match(String(stderr), /smalt batch/);
});

test("the Vite example builds, with its shader linked and minified", () => {
    cpSync(join(JS, "example"), folder, {
        recursive: true,
        filter: (path) => !/(\.json|dist|node_modules)$/.test(path),
    });
    const vite = `vite@${JSON.parse(read(JS, "package.json")).devDependencies.vite}`;
    execFileSync("npm", ["install", "--prefer-offline", "--no-audit", vite], { cwd: folder });
    execFileSync("npx", ["vite", "build"], { cwd: folder });
    const assets = readdirSync(join(folder, "dist/assets"));
    assert.equal(assets.length, 1);
    const bundle = read(folder, "dist/assets", assets[0]);
    assert.match(bundle, /fn paint\(/);
    assert.match(bundle, /mix\(/);
    assert.doesNotMatch(bundle, /radius|fn blue/);
});
