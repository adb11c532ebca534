import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { chromium } from "playwright-core";

export const JS = resolve(import.meta.dirname, "..");
export const ROOT = dirname(JS);
export const BUILT = process.env.SMALT_BUILT ?? join(ROOT, "target");
export const LANGUAGES = ["spirv", "hlsl", "msl", "glsl", "wgsl"];

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "smalt-")));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export function read(...path) {
    return readFileSync(join(...path), "utf8");
}

export function write(folder, files) {
    for (const [name, contents] of Object.entries(files)) {
        mkdirSync(dirname(join(folder, name)), { recursive: true });
        writeFileSync(join(folder, name), contents);
    }
}

/** A folder of files that lasts as long as the process. */
export function folderWith(files = {}) {
    const folder = mkdtempSync(join(scratch, "case-"));
    write(folder, files);
    return folder;
}

export function launchBrowser() {
    const executablePath = process.env.CHROMIUM;
    if (!executablePath) {
        throw new Error("set CHROMIUM to a browser, or run scripts/test-js");
    }
    return chromium.launch({ executablePath });
}
