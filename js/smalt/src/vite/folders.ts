// Modules on disk, as `src/build/folders.rs` finds them for the command.

import { existsSync, statSync } from "node:fs";
import { posix } from "node:path";
import type { Loader } from "../engine.js";
import { ancestors, isWithin, MANIFEST, Manifest, realPath, withoutExtension } from "./manifest.js";
import { readText } from "./text.js";

/** Reads the files of one shader. Its paths are absolute, and joined by `/`. */
export class Folders implements Loader {
    /** Each file that has been looked for. Some may not exist. */
    readonly tried = new Set<string>();
    readonly #packages: Map<string, string>;
    /** By their folder. */
    readonly #manifests = new Map<string, Manifest>();

    constructor(packages: Map<string, string>) {
        this.#packages = packages;
    }

    read(path: string): string | undefined {
        this.tried.add(path);
        if (!isFile(path)) {
            return undefined;
        }
        if (this.manifestOf(path)?.admits(path) === false) {
            throw new Error(`${MANIFEST} leaves it out of its package`);
        }
        return readText(path);
    }

    locate(path: string): string[] {
        const root = this.manifestOf(path)?.root ?? this.#rootWithoutManifest(path);
        const within = posix.relative(root, withoutExtension(path));
        return within === "" || within === "package" ? [root] : [root, ...within.split("/")];
    }

    package(name: string, from: string): string | undefined {
        const owner = [...this.#manifests.values()].find((manifest) => manifest.root === from);
        const folder = this.#packages.get(name) ?? owner?.dependency(name);
        return folder === undefined ? undefined : this.#rootOf(folder);
    }

    /** The nearest manifest above a file, if its root holds that file. */
    manifestOf(path: string): Manifest | undefined {
        const folder = ancestors(posix.dirname(path)).find((each) => this.#hasManifest(each));
        const manifest = folder === undefined ? undefined : this.#manifestIn(folder);
        return manifest && isWithin(withoutExtension(path), manifest.root) ? manifest : undefined;
    }

    #rootWithoutManifest(path: string): string {
        const roots = [...this.#packages.values()].map((folder) => this.#rootOf(folder));
        const deepest = roots
            .filter((root) => isWithin(path, root))
            .toSorted()
            .at(-1);
        return deepest ?? posix.dirname(path);
    }

    #rootOf(folder: string): string {
        const real = realPath(folder);
        return this.#hasManifest(real) ? this.#manifestIn(real).root : real;
    }

    #hasManifest(folder: string): boolean {
        const path = posix.join(folder, MANIFEST);
        this.tried.add(path);
        return isFile(path);
    }

    #manifestIn(folder: string): Manifest {
        try {
            const manifest = this.#manifests.get(folder) ?? new Manifest(folder);
            this.#manifests.set(folder, manifest);
            return manifest;
        } catch (cause) {
            throw new Error(`${folder}/${MANIFEST}: ${(cause as Error).message}`, { cause });
        }
    }
}

export function isFile(path: string): boolean {
    return existsSync(path) && statSync(path).isFile();
}
