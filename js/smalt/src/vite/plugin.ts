// The entry `smalt/vite`.

import { resolve } from "node:path";
import { wasm } from "#lite";
import type { Plugin, ResolvedConfig, Rollup } from "vite";
import { runJob } from "../engine.js";
import { describe } from "../error.js";
import type { Diagnostic, Reply } from "../types/job.js";
import type { Options } from "../types/options.js";
import { Folders, isFile } from "./folders.js";
import { readText } from "./text.js";

export interface Settings {
    /** For every shader: its conditions, its constants and so on. */
    options?: Options;
    /** Folders that any shader may import from, by the package's name. They start at Vite's root. */
    packages?: Record<string, string>;
    /** By default, shaders are minified in a build, unless `build.minify` is false. */
    minify?: boolean;
}

/** Makes a `.wgsl` or `.wesl` file a module that exports its linked `code` and its `reflection`. */
export default function smalt(settings: Settings = {}): Plugin {
    let config: ResolvedConfig;
    /** By each shader's path, the files that its last compilation looked for. */
    const shaders = new Map<string, Set<string>>();

    function compile(path: string, folders: Folders): Reply {
        const isProduction = config.command === "build" && config.build.minify !== false;
        const minify = settings.minify ?? settings.options?.wgsl?.minify ?? isProduction;
        const options = { ...settings.options, wgsl: { ...settings.options?.wgsl, minify } };
        const isWesl =
            path.endsWith(".wesl") ||
            [settings.packages, options.conditions, options.constants].some(hasEntries) ||
            folders.manifestOf(path) !== undefined;
        const source = readText(path);
        const job = { source, path, target: "wgsl", options, reflect: true } as const;
        return runJob(wasm, job, isWesl ? folders : undefined);
    }

    return {
        name: "smalt",
        enforce: "pre",

        configResolved(resolved) {
            config = resolved;
        },

        load: {
            // An id with a query, such as `?raw`, is left to Vite.
            filter: { id: /^[^\0?]*\.w[ge]sl$/ },
            handler(path) {
                const packages = Object.entries(settings.packages ?? {});
                const folders = new Folders(
                    new Map(packages.map(([name, folder]) => [name, resolve(config.root, folder)])),
                );
                shaders.set(path, folders.tried.add(path));
                let reply: Reply;
                try {
                    reply = compile(path, folders);
                } finally {
                    [...folders.tried].filter(isFile).forEach((file) => this.addWatchFile(file));
                }
                if (!reply.ok) {
                    return this.error(placed(reply.diagnostics));
                }
                reply.diagnostics.forEach((warning) => this.warn(placed([warning])));
                return { code: moduleOf(reply), map: { mappings: "" }, moduleType: "js" };
            },
        },

        // Vite's own graph lacks the files that did not exist, and all those of a shader that failed.
        hotUpdate({ file, modules }) {
            const affected = [...shaders].filter(([, tried]) => tried.has(file));
            if (affected.length === 0) {
                return undefined;
            }
            const { moduleGraph, hot } = this.environment;
            const stale = affected.flatMap(([path]) => moduleGraph.getModuleById(path) ?? []);
            // A module that has never loaded has no page that could take an update of it.
            if (stale.some((module) => module.isSelfAccepting === undefined)) {
                hot.send({ type: "full-reload" });
            }
            return [...new Set([...modules, ...stale])];
        },
    };
}

function hasEntries(record: object | undefined): boolean {
    return Object.keys(record ?? {}).length > 0;
}

function moduleOf({ text, reflection }: Reply): string {
    return [
        `export const code = ${JSON.stringify(text)};`,
        `export const reflection = ${JSON.stringify(reflection)};`,
        "export default { code, reflection };",
    ].join("\n");
}

/** Diagnostics as Vite shows them, at the place of the first error. */
function placed(diagnostics: Diagnostic[]): Rollup.RollupError {
    const message = diagnostics.map(describe).join("\n");
    const first = diagnostics.find(({ severity }) => severity === "error") ?? diagnostics[0];
    const { file, line, utf16_column: column } = first ?? {};
    if (file === undefined || line === undefined || column === undefined) {
        return { message };
    }
    // A `#line` directive may name a file that is not there.
    const lines = isFile(file) ? readText(file).split(/\r\n|[\n\v\f\r\u0085\u2028\u2029]/) : [];
    const text = lines[line - 1] ?? "";
    const gutter = `${line} | `;
    const indent = (gutter + text.slice(0, column - 1)).replace(/[^\t]/g, " ");
    const frame = `${gutter}${text}\n${indent}^`;
    return { message, id: file, loc: { file, line, column }, frame };
}
