// The entry `smalt`.

import { wasm } from "#full";
import { recover, runJob } from "./engine.js";
import { succeeded } from "./error.js";
import * as shortcuts from "./shortcuts.js";
import type { Job, Language, Reply, Request, Shader, Translation, Verdict } from "./types/job.js";
import type { Reflection } from "./types/reflection.js";

export { SmaltError } from "./error.js";
export type * from "./types/job.js";
export type * from "./types/options.js";
export type * from "./types/reflection.js";
export type * from "./types/requirements.js";

/** Answers a job of the batch protocol. Whatever is wrong with it is in the reply. */
export function run(job: Job): Reply {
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

/** A shader in another language. It throws as `reflect` does. */
export function translate<Target extends Language>(
    source: string,
    target: Target,
    request?: Request & Pick<Job, "reflect" | "other_stage" | "steps">,
): Translation<Target> {
    const { spirv, text, ...rest } = succeeded(run({ ...request, source, target }));
    return { ...rest, code: spirv === undefined ? text : words(spirv) } as Translation<Target>;
}

function words(base64: string): Uint32Array {
    const binary = atob(base64);
    const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
    return new Uint32Array(bytes.buffer);
}

/** WGSL or WESL in the style of `smalt fmt`. It throws a `SmaltError` if the syntax is wrong. */
export function format(source: string): string {
    if (typeof source !== "string") {
        throw new TypeError("the source must be a string");
    }
    let reply: Reply;
    try {
        reply = JSON.parse(wasm.format(source));
    } catch (fault) {
        reply = recover(wasm, fault);
    }
    return succeeded(reply).text!;
}
