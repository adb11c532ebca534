import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { build, preview } from "vite";
import { folderWith, JS, launchBrowser } from "./support.js";

let browser, server;

before(async () => {
    const config = {
        root: join(JS, "playground"),
        logLevel: "error",
        build: { outDir: folderWith() },
    };
    await build(config);
    server = await preview({ ...config, preview: { host: "127.0.0.1", port: 0 } });
    browser = await launchBrowser();
});

after(async () => {
    await browser.close();
    await server.close();
});

async function open(context, { address = server.resolvedUrls.local[0], width = 1300 } = {}) {
    const permissions = ["clipboard-read", "clipboard-write"];
    const page = await browser.newPage({ viewport: { width, height: 800 }, permissions });
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    context.after(async () => {
        await page.close();
        assert.deepEqual(errors, []);
    });
    await page.goto(address);
    await page.locator("#diagnostics li").first().waitFor();
    return page;
}

const choose = (page, name) => page.getByRole("radio", { name, exact: true }).check();
const shows = (page, selector, text) =>
    page.locator(selector).filter({ hasText: text }).first().waitFor();
const editor = (page) => page.getByRole("textbox", { name: "Shader" });

test("every example has an output in every target", async (context) => {
    const page = await open(context);
    const marks = {
        "SPIR-V": "OpEntryPoint",
        HLSL: /float|uint/,
        MSL: "metal",
        GLSL: "#version",
        WGSL: "@",
        Minified: /\S\{\S/,
    };
    for (const example of await page.locator("#example option").allTextContents()) {
        await page.getByLabel("Example").selectOption(example);
        if (example.includes("mistake")) {
            await shows(page, "#diagnostics .error", "uniform control flow");
            continue;
        }
        for (const [target, mark] of Object.entries(marks)) {
            await choose(page, target);
            assert.equal(await page.locator("#diagnostics").textContent(), "No problems");
            await shows(page, "#output:visible", mark);
        }
    }
});

test("an error is marked as it is typed, and its place can be gone to", async (context) => {
    const page = await open(context);
    await editor(page).fill("// 🦊\nconst a = missing; @fragment fn main() {}");
    await shows(page, ".cm-lintRange-error", /^missing$/);
    assert.ok(await page.locator("#no-result").isVisible());
    await page.getByRole("button", { name: "2:11" }).click();
    await page.keyboard.type("1");
    await shows(page, "#diagnostics", "No problems");
});

test("a struct is drawn with its padding", async (context) => {
    const page = await open(context);
    await choose(page, "Reflection");
    const cells = await page.getByLabel("Layout of Light").getByRole("img").all();
    assert.deepEqual(await Promise.all(cells.map((cell) => cell.getAttribute("title"))), [
        "position: vec3<f32>: 12 bytes at 0",
        "padding: 4 bytes at 12",
        "color: vec3<f32>: 12 bytes at 16",
        "range: f32: 4 bytes at 28",
    ]);
    const [position, padding, color] = await Promise.all(cells.map((cell) => cell.boundingBox()));
    assert.deepEqual([padding.y, color.x], [position.y, position.x]);
    assert.equal(Math.round(position.width / padding.width), 3);

    await editor(page).fill(
        "struct S { a: f32, b: array<f32, 1000000> } @group(0) @binding(0) var<storage> s: S;",
    );
    await shows(page, "h2", "4000004 bytes");
    assert.equal(await page.getByLabel("Layout of S").getByRole("img").count(), 4);
});

test("a transform shows what it changed", async (context) => {
    const page = await open(context);
    await page.getByLabel("Example").selectOption("Multiplanar external texture");
    await choose(page, "Transforms");
    const step = await page.locator("#step option", { hasText: "external" }).textContent();
    await page.locator("#step").selectOption(step);
    await shows(page, ".cm-deletedChunk", "texture_external");
    await shows(page, ".cm-changedLine", "plane1");
    assert.equal(await page.locator(".cm-deletedChunk", { hasText: "var smooth" }).count(), 0);
});

test("a link holds the shader and the choices, and a damaged one says so", async (context) => {
    const page = await open(context);
    await editor(page).fill("@fragment fn größe( ) { }");
    await page.getByRole("button", { name: "Format" }).click();
    await choose(page, "MSL");
    await page.getByRole("button", { name: "Copy link" }).click();
    await shows(page, "#notice", "copied");
    const address = await page.evaluate(() => navigator.clipboard.readText());

    const other = await open(context, { address });
    assert.match(await editor(other).innerText(), /^@fragment\nfn größe\(\) \{\}/);
    await shows(other, "#output", "metal");
    await shows(await open(context, { address: address.slice(0, -9) }), "#notice", "damaged");
});

test("a shader's text stays text", async (context) => {
    const page = await open(context);
    const markup = "<b id=intruder>bold</b>";
    await page.getByText("Options and overrides", { exact: true }).click();
    await page.locator("#settings").fill(JSON.stringify({ overrides: { [markup]: 1 } }));
    await editor(page).fill(`// ${markup}\n@fragment fn main() {}`);
    await shows(page, "#diagnostics", markup);
    await page.locator("#settings").fill("");
    await editor(page).fill(
        "struct b { m: array<i> } alias i = u32; @group(0) @binding(0) var<storage> s: b;",
    );
    await choose(page, "Reflection");
    await shows(page, ".member", "array<u32>");
    assert.equal(await page.locator("b, u32").count(), 0);
});

test("the keyboard reaches everything, and leaves the editor", async (context) => {
    const page = await open(context);
    const stops = [];
    for (let press = 0; press < 9; press += 1) {
        await page.keyboard.press("Tab");
        stops.push(
            await page.evaluate(() => {
                const { id, name, ariaLabel, localName } = document.activeElement;
                return id || name || ariaLabel || localName;
            }),
        );
    }
    assert.deepEqual(stops, [
        "example",
        "format",
        "share",
        "Shader",
        "summary",
        "target",
        "entry-point",
        "view",
        "Translation",
    ]);
    await page.keyboard.press("Shift+Tab");
    await page.keyboard.press("ArrowRight");
    await shows(page, "#reflection:visible", "struct Scene");
});

test("a narrow window needs no sideways scrolling", async (context) => {
    const page = await open(context, { width: 340 });
    for (const view of ["Output", "Reflection", "Transforms"]) {
        await choose(page, view);
        assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 340, view);
        assert.ok((await page.locator(`#${view.toLowerCase()}`).boundingBox()).width > 300, view);
    }
});
