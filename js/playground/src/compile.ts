// From the page's state to what it shows.

import {
    run,
    type Diagnostic,
    type Job,
    type Language,
    type Reflection,
    type Reply,
    type Step,
} from "smalt";
import loadDisassembler, { disassemble } from "../wasm/disassembler.js";
import type { State } from "./link.ts";

await loadDisassembler({
    module_or_path: new URL("../wasm/disassembler_bg.wasm", import.meta.url),
});

export interface Outcome {
    diagnostics: Diagnostic[];
    /** The module as it is declared, if it is valid. */
    reflection?: Reflection;
    /** The entry point that was translated, or `""` for all. */
    entryPoint?: string;
    text?: string;
    steps?: Step[];
}

export function compile(state: State): Outcome {
    let settings: Pick<Job, "options" | "overrides">;
    try {
        settings = { ...JSON.parse(state.settings?.trim() || "{}") };
    } catch (error) {
        const message = `the options are not JSON: ${(error as Error).message}`;
        return { diagnostics: [{ severity: "error", message, notes: [] }] };
    }
    const job = { ...settings, source: state.source };
    const { diagnostics, reflection } = run({
        ...job,
        overrides: {},
        target: "check",
        reflect: true,
    });
    if (reflection === undefined) {
        return { diagnostics };
    }

    // GLSL has room for one entry point alone, so one is chosen unless the user asks for all.
    const names = reflection.entry_points.map(({ name }) => name);
    const entryPoint = [...names, ""].find((name) => name === state.entryPoint) ?? names.at(-1);
    const isMinified = state.target === "minified";
    const minifying = { ...job.options, wgsl: { ...job.options?.wgsl, minify: true } };
    const reply = run({
        ...job,
        target: isMinified ? "wgsl" : (state.target as Language),
        options: isMinified ? minifying : job.options,
        entry_point: entryPoint || undefined,
        steps: state.view === "transforms",
    });
    return {
        diagnostics: reply.diagnostics,
        reflection,
        entryPoint,
        text: textOf(reply),
        steps: reply.steps,
    };
}

function textOf({ spirv, text }: Reply): string | undefined {
    if (spirv === undefined) {
        return text;
    }
    const bytes = Uint8Array.from(atob(spirv), (letter) => letter.charCodeAt(0));
    return disassemble(new Uint32Array(bytes.buffer));
}
