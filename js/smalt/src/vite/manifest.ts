// `wesl.toml`, as `src/build/manifest.rs` reads it for the command.

import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, posix, resolve } from "node:path";
import { parse } from "smol-toml";
import { createFilter, normalizePath } from "vite";
import { readText } from "./text.js";

export const MANIFEST = "wesl.toml";

interface Package {
    root?: string;
    include?: string[];
    exclude?: string[];
}

/** Early editions have no `[package]` header. */
interface Written extends Package {
    package?: Package;
    dependencies?: "auto" | Record<string, { package?: string; path?: string }>;
}

export class Manifest {
    /** The folder that `package::` stands for, or the root file without its extension. */
    readonly root: string;
    /** Whether `include` and `exclude` let a file into the package. */
    readonly admits: (file: string) => boolean;
    readonly #folder: string;
    readonly #dependencies: Written["dependencies"];

    constructor(folder: string) {
        const written: Written = parse(readText(`${folder}/${MANIFEST}`).replace(/\r\n?/g, "\n"));
        const { root = "shaders", include, exclude } = written.package ?? written;
        if (isAbsolute(root)) {
            throw new Error("`root` must be a relative path");
        }
        const found = realPath(resolve(folder, root));
        this.root = statSync(found).isFile() ? withoutExtension(found) : found;
        const matches = createFilter(globs(include), globs(exclude), { resolve: false });
        this.admits = (file) => !isWithin(file, folder) || matches(posix.relative(folder, file));
        this.#folder = folder;
        this.#dependencies = written.dependencies;
    }

    /** The folder of the dependency that shaders call `name`. */
    dependency(name: string): string | undefined {
        if (this.#dependencies === "auto") {
            return this.#installed(name);
        }
        const listed = new Map(Object.entries(this.#dependencies ?? {})).get(name);
        if (listed === undefined) {
            return undefined;
        }
        if (listed.path !== undefined) {
            return resolve(this.#folder, listed.path);
        }
        const installed = this.#installed(listed.package ?? name);
        if (installed === undefined) {
            throw new Error(`no \`node_modules\` holds \`${listed.package ?? name}\``);
        }
        return installed;
    }

    #installed(name: string): string | undefined {
        const folders = ancestors(this.#folder);
        return folders.map((folder) => resolve(folder, "node_modules", name)).find(existsSync);
    }
}

/** A pattern that matches a folder matches all that it holds. */
function globs(patterns: string[] = []): string[] {
    const trimmed = patterns.map((pattern) => pattern.replace(/^\.\/|\/$/g, ""));
    return trimmed.flatMap((pattern) => [pattern, `${pattern}/**`]);
}

/** A folder and those above it. */
export function ancestors(folder: string): string[] {
    const parent = dirname(folder);
    return parent === folder ? [folder] : [folder, ...ancestors(parent)];
}

export function realPath(path: string): string {
    return normalizePath(realpathSync(path));
}

export function withoutExtension(path: string): string {
    return path.slice(0, path.length - posix.extname(path).length);
}

export function isWithin(path: string, folder: string): boolean {
    return `${path}/`.startsWith(`${folder}/`);
}
