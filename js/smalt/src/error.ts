import type { Diagnostic, Note, Reply } from "./types/job.js";

/** A shader or a request is wrong. The message lists the diagnostics. */
export class SmaltError extends Error {
    override name = "SmaltError";
    readonly diagnostics: Diagnostic[];

    constructor(diagnostics: Diagnostic[]) {
        super(diagnostics.map(describe).join("\n"));
        this.diagnostics = diagnostics;
    }
}

/** A diagnostic as lines of `file:line:column: severity: message`. */
export function describe(diagnostic: Diagnostic): string {
    const line = (label: string, remark: Diagnostic | Note): string => {
        const file = remark.file ?? diagnostic.file ?? "shader.wgsl";
        const place = remark.line === undefined ? "" : `${file}:${remark.line}:${remark.column}: `;
        return `${place}${label}: ${remark.message}`;
    };
    const notes = diagnostic.notes.map((note) => `  ${line(note.is_help ? "help" : "note", note)}`);
    return [line(diagnostic.severity, diagnostic), ...notes].join("\n");
}

export function succeeded(reply: Reply): Reply {
    if (!reply.ok) {
        throw new SmaltError(reply.diagnostics);
    }
    return reply;
}
