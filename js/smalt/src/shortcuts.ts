// The jobs behind the calls that both entries have.

import { runJob, type Wasm } from "./engine.js";
import { succeeded } from "./error.js";
import type { Request, Shader, Verdict } from "./types/job.js";
import type { Reflection } from "./types/reflection.js";

export function check(wasm: Wasm, source: string, request?: Request): Verdict {
    return runJob(wasm, { ...request, source, target: "check" });
}

export function reflect(wasm: Wasm, source: string, request?: Request): Reflection {
    const reply = runJob(wasm, { ...request, source, target: "check", reflect: true });
    return succeeded(reply).reflection!;
}

export function link(wasm: Wasm, source: string, request?: Request): Shader {
    const reply = succeeded(runJob(wasm, { ...request, source, target: "wgsl", reflect: true }));
    return { code: reply.text!, reflection: reply.reflection! };
}

export function minify(wasm: Wasm, source: string, request?: Request): string {
    const options = { ...request?.options, wgsl: { ...request?.options?.wgsl, minify: true } };
    return succeeded(runJob(wasm, { ...request, source, target: "wgsl", options })).text!;
}
