// The entry `smalt/lite`, which has no target but WGSL, and no formatter.

import { wasm } from "#lite";
import { runJob } from "./engine.js";
import * as shortcuts from "./shortcuts.js";
import type { Job, Reply, Request, Shader, Verdict } from "./types/job.js";
import type { Reflection } from "./types/reflection.js";

export { SmaltError } from "./error.js";
export type * from "./types/job.js";
export type * from "./types/options.js";
export type * from "./types/reflection.js";
export type * from "./types/requirements.js";

/** Answers a job of the batch protocol. Whatever is wrong with it is in the reply. */
export function run(job: Job & { target: "check" | "wgsl" }): Reply {
    return runJob(wasm, job);
}

/** Says whether a shader is valid, and with an `entry_point`, whether its pipeline is. */
export function check(source: string, request?: Request): Verdict {
    return shortcuts.check(wasm, source, request);
}

/** A shader's interface. It throws a `SmaltError` if the shader is wrong. */
export function reflect(source: string, request?: Request): Reflection {
    return shortcuts.reflect(wasm, source, request);
}

/** A shader and its `modules` as one WGSL text, with its interface. It throws as `reflect` does. */
export function link(source: string, request?: Request): Shader {
    return shortcuts.link(wasm, source, request);
}

/** A shader and its `modules` as the shortest WGSL. It throws as `reflect` does. */
export function minify(source: string, request?: Request): string {
    return shortcuts.minify(wasm, source, request);
}
