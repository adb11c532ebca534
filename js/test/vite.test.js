import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import smalt from "smalt/vite";
import { build, createServer } from "vite";
import { folderWith, JS, launchBrowser, write } from "./support.js";

const MAIN = `import package::parts::light::power;
struct Sun { direction: vec3f, strength: f32 }
@group(0) @binding(0) var<uniform> sun: Sun;
@fragment fn main() -> @location(0) vec4f { return vec4f(power() * sun.strength); }`;
const light = (value) => `// The light.\nfn power() -> f32 {\n    return ${value};\n}`;

/** What importing the shader `entry` gives in a production build. */
async function built(files, entry, settings) {
    const [{ output }] = await build({
        root: folderWith({ ...files, "entry.js": `export * from "./${entry}";` }),
        logLevel: "silent",
        plugins: [smalt(settings)],
        build: { write: false, lib: { entry: "entry.js", formats: ["es"], fileName: "out" } },
    });
    return import(`data:text/javascript,${encodeURIComponent(output[0].code)}`);
}

test("a build minifies the code, and reflects the source's names", async () => {
    const files = { "main.wesl": MAIN, "parts/light.wgsl": light(41) };
    const small = await built(files, "main.wesl");
    assert.doesNotMatch(small.code, /power|strength/);
    assert.match(small.code, /41/);
    assert.equal(small.reflection.structs[0].members[1].name, "strength");

    const plain = await built(files, "main.wesl", { minify: false });
    assert.match(plain.code, /fn power/);
    assert.deepEqual(small.reflection.structs, plain.reflection.structs);
    assert.deepEqual(small.reflection.entry_points, plain.reflection.entry_points);
});

test("files may have byte-order marks, UTF-16 and CRLF", async () => {
    const utf16 = Buffer.from(`\ufeff${light(41).replaceAll("\n", "\r\n")}`, "utf16le");
    const saved = await built(
        { "main.wesl": `\ufeff${MAIN}`, "parts/light.wesl": utf16 },
        "main.wesl",
    );
    const clean = await built({ "main.wesl": MAIN, "parts/light.wesl": light(41) }, "main.wesl");
    assert.equal(saved.code, clean.code);
    const latin1 = Buffer.from("// é", "latin1");
    await assert.rejects(built({ "a.wgsl": latin1 }, "a.wgsl"), /a\.wgsl is not UTF-8/);
});

test("packages come from wesl.toml and from the settings", async () => {
    const files = {
        "wesl.toml": `[package]\nroot = "./gpu"\nexclude = ["**/drafts"]\n
            [dependencies]\nengine = { path = "engine" }\nnoise = { package = "@acme/noise" }`,
        "gpu/passes/main.wgsl": `@fragment fn main() -> @location(0) vec4f {
            return vec4f(package::own::a(), engine::b(), noise::white::c(), extra::more::d()); }`,
        "gpu/own.wesl": "fn a() -> f32 { return 11; }",
        "gpu/draft.wesl": "const e = package::drafts::old::e;",
        "gpu/drafts/old.wesl": "const e = 1;",
        "engine/wesl.toml": 'root = "source"',
        "engine/source/package.wesl": "fn b() -> f32 { return 22; }",
        "node_modules/@acme/noise/white.wesl": "fn c() -> f32 { return 33; }",
        "elsewhere/more.wgsl": "fn d() -> f32 { return constants::D; }",
    };
    const settings = { packages: { extra: "elsewhere" }, options: { constants: { D: 44 } } };
    const { code } = await built(files, "gpu/passes/main.wgsl", settings);
    assert.deepEqual(code.match(/\d\d(?<!32)/g).toSorted(), ["11", "22", "33", "44"]);
    await assert.rejects(built(files, "gpu/draft.wesl"), /leaves it out/);
});

test("a .wgsl file outside any project must be standard", async () => {
    await assert.rejects(built({ "main.wgsl": MAIN }, "main.wgsl"), /main\.wgsl:1:\d+: error/);
});

test("an error fails the build at its place in an imported file", async () => {
    const files = { "main.wesl": MAIN, "parts/light.wesl": light("oops") };
    await assert.rejects(built(files, "main.wesl"), /parts\/light\.wesl:3:12: error: .*oops/);
});

let browser;
before(async () => {
    browser = await launchBrowser();
});
after(() => browser.close());

async function served(context, files) {
    const root = folderWith({
        "index.html": '<pre></pre><script type="module" src="/page.js"></script>',
        ...files,
    });
    symlinkSync(join(JS, "node_modules"), join(root, "node_modules"));
    const server = await createServer({
        root,
        cacheDir: join(root, "cache"),
        logLevel: "silent",
        plugins: [smalt()],
        server: { host: "127.0.0.1", port: 0, fs: { allow: [root, JS] } },
    });
    context.after(() => server.close());
    await server.listen();
    const page = await browser.newPage();
    context.after(() => page.close());
    await page.goto(server.resolvedUrls.local[0]);
    return { root, page };
}

const PAGE =
    'import shader from "./main.wesl"; document.querySelector("pre").textContent = shader.code;';

test("the page follows edits to an imported file, through an error", async (context) => {
    const files = { "page.js": PAGE, "main.wesl": MAIN, "parts/light.wesl": light(41) };
    const { root, page } = await served(context, files);
    await page.getByText("return 41").waitFor();

    write(root, { "parts/light.wesl": light(42) });
    await page.getByText("return 42").waitFor();

    write(root, { "parts/light.wesl": light("oops") });
    const overlay = page.locator("vite-error-overlay");
    assert.equal(await overlay.locator(".file").textContent(), `${root}/parts/light.wesl:3:12`);
    assert.equal(
        await overlay.locator(".frame").textContent(),
        "3 |     return oops;\n               ^",
    );

    write(root, { "parts/light.wesl": light(43) });
    await page.getByText("return 43").waitFor();
    assert.equal(await overlay.count(), 0);
});

test("a page that starts with a missing import loads once that file is made", async (context) => {
    const { root, page } = await served(context, { "page.js": PAGE, "main.wesl": MAIN });
    assert.match(await page.locator("vite-error-overlay .file").textContent(), /main\.wesl:1:/);
    write(root, { "parts/light.wgsl": light(44) });
    await page.getByText("return 44").waitFor();
});

test("`?raw` stays Vite's, and the lite entry runs in a browser", async (context) => {
    const script = `import source from "./a.wgsl?raw"; import { minify } from "smalt/lite";
        document.querySelector("pre").textContent = source + minify(source);`;
    const { page } = await served(context, {
        "page.js": script,
        "a.wgsl": "/* kept */ @fragment fn main() { }",
    });
    await page.getByText("/* kept */ @fragment fn main() { }@fragment fn main(){}").waitFor();
});
