// Diagnostics, as marks in the editor and as a list under it.

import { setDiagnostics } from "@codemirror/lint";
import type { EditorView } from "@codemirror/view";
import type { Diagnostic } from "smalt";
import { element } from "./dom.ts";

export function showDiagnostics(editor: EditorView, list: HTMLElement, all: Diagnostic[]): void {
    const marks = all.flatMap((diagnostic) => {
        const severity = diagnostic.severity === "internal" ? "error" : diagnostic.severity;
        const range = rangeOf(diagnostic, editor);
        return range ? [{ ...range, severity, message: textOf(diagnostic) }] : [];
    });
    editor.dispatch(setDiagnostics(editor.state, marks));
    const items = all.map((diagnostic) => itemOf(diagnostic, editor));
    list.replaceChildren(...(items.length > 0 ? items : [element("li", {}, "No problems")]));
}

function rangeOf(diagnostic: Diagnostic, editor: EditorView): { from: number; to: number } | null {
    const { utf16_offset: from, utf16_length: length = 0 } = diagnostic;
    const isInText = from !== undefined && from + length <= editor.state.doc.length;
    return isInText ? { from, to: from + length } : null;
}

function textOf({ message, notes }: Diagnostic): string {
    const remarks = notes.map((note) => {
        const place = note.line === undefined ? "" : ` (line ${note.line})`;
        return `\n  ${note.is_help ? "help" : "note"}${place}: ${note.message}`;
    });
    return message + remarks.join("");
}

function itemOf(diagnostic: Diagnostic, editor: EditorView): HTMLElement {
    const { severity, line, column } = diagnostic;
    const item = element("li", { class: severity }, `${severity}: ${textOf(diagnostic)}`);
    if (line !== undefined) {
        const place = element("button", { type: "button" }, `${line}:${column}`);
        place.addEventListener("click", () => {
            const range = rangeOf(diagnostic, editor);
            const selection = range ? { anchor: range.from, head: range.to } : undefined;
            editor.dispatch({ selection, scrollIntoView: true });
            editor.focus();
        });
        item.prepend(place, " ");
    }
    return item;
}
