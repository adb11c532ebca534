// Calls into the WebAssembly.

import type { Job, Reply } from "./types/job.js";

/** What both builds of `js/wasm` export. */
export interface Wasm {
    answer(job: string, source?: Uint8Array, loader?: Loader): string;
    __wbg_reset_state(): void;
}

/** Supplies a shader's imports, as `smalt::Loader` does in Rust. It must not call Smalt. */
export interface Loader {
    read(path: string): string | undefined;
    /** The root of the file's package, and then the segments of its module's path. */
    locate(path: string): string[];
    package(name: string, from: string): string | undefined;
}

const encoder = new TextEncoder();

export function runJob(wasm: Wasm, job: Job, loader?: Loader): Reply {
    // Whatever is not a job goes in as it is, to be refused as the command refuses it.
    const hasSource = typeof job?.source === "string";
    const source = hasSource ? encoder.encode(job.source) : undefined;
    const json = JSON.stringify(hasSource ? { ...job, source: "" } : (job ?? null));
    try {
        return JSON.parse(wasm.answer(json, source, loader));
    } catch (fault) {
        return recover(wasm, fault, job?.id);
    }
}

/** Replaces an instance that has trapped, since its memory may be in any state. */
export function recover(wasm: Wasm, fault: unknown, id?: unknown): Reply {
    wasm.__wbg_reset_state();
    const message = `Smalt's WebAssembly stopped (${String(fault)})`;
    const help = { message: "the native `smalt` command can say where", is_help: true };
    return {
        ...(id === undefined ? {} : { id }),
        ok: false,
        diagnostics: [{ severity: "internal", message, notes: [help] }],
    };
}
