// The three CodeMirror views.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import {
    bracketMatching,
    indentUnit,
    StreamLanguage,
    syntaxHighlighting,
} from "@codemirror/language";
import { lintGutter, lintKeymap } from "@codemirror/lint";
import { Change, unifiedMergeView } from "@codemirror/merge";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { diffLines } from "diff";

const KEYWORDS = `alias break case cbuffer const const_assert constant continue continuing default
    device diagnostic discard else enable false fn for fragment if import in inout kernel layout let
    loop out override requires return static struct switch thread true uniform using var vertex while`;

/** One rough lexer colours WGSL and every target. The first pattern that matches counts. */
const TOKENS: [RegExp, string | null][] = [
    [/^(\/\/|; ).*/, "comment"],
    [/^([@#]\w+|\[\[.*?\]\])/, "meta"],
    [/^"[^"]*"/, "string"],
    [/^\d[\w.]*/, "number"],
    [new RegExp(`^(${KEYWORDS.split(/\s+/).join("|")}|Op[A-Z]\\w*)\\b`), "keyword"],
    [/^([iuf]\d\d|[biu]?(vec|mat)\d\w*|(bool|u?int|float|half)(\d\w*)?|void)\b/, "typeName"],
    [/^(array|atomic|ptr|sampler\w*|texture_\w+|[A-Z]\w*)\b/, "typeName"],
    [/^%?[\p{XID_Continue}]+/u, null],
];

const language = StreamLanguage.define({
    languageData: { commentTokens: { line: "//" } },
    startState: () => ({ commentDepth: 0 }),
    token(stream, state) {
        if (stream.match("/*")) {
            state.commentDepth += 1;
            return "comment";
        }
        if (state.commentDepth > 0) {
            if (stream.match("*/")) {
                state.commentDepth -= 1;
            } else {
                stream.next();
            }
            return "comment";
        }
        // Only at the start of a line does a semicolon begin a comment, as in SPIR-V.
        const found =
            (stream.sol() || stream.peek() !== ";") &&
            TOKENS.find(([pattern]) => stream.match(pattern));
        if (!found) {
            stream.next();
        }
        return found ? found[1] : null;
    },
});

function basics(label: string): Extension {
    const attributes = EditorView.contentAttributes.of({ "aria-label": label });
    return [
        lineNumbers(),
        language,
        syntaxHighlighting(classHighlighter),
        EditorView.lineWrapping,
        attributes,
    ];
}

/** Tab is left alone, so that the keyboard can always leave the editor. */
export function sourceEditor(parent: HTMLElement, onChange: () => void): EditorView {
    const extensions = [
        basics("Shader"),
        history(),
        bracketMatching(),
        indentUnit.of("    "),
        lintGutter(),
        keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
        EditorView.updateListener.of((update) => update.docChanged && onChange()),
    ];
    return new EditorView({ parent, extensions });
}

export function outputViewer(parent: HTMLElement): EditorView {
    const extensions = [basics("Translation"), EditorState.readOnly.of(true)];
    return new EditorView({ parent, extensions });
}

export function replaceText(view: EditorView, text: string): void {
    const old = view.state.doc.toString();
    // The start that stays the same holds the scroll position.
    let from = 0;
    while (from < old.length && old[from] === text[from]) {
        from += 1;
    }
    view.dispatch({ changes: { from, to: old.length, insert: text.slice(from) } });
}

/** Shows `after`, with the lines that differ from `before` marked. */
export function showChanges(view: EditorView, before: string | undefined, after: string): void {
    const changes = unifiedMergeView({
        original: before ?? after,
        diffConfig: { override: changedLines },
        collapseUnchanged: before === undefined ? undefined : { margin: 3, minSize: 6 },
        highlightChanges: false,
        mergeControls: false,
    });
    const extensions = [basics("Module"), EditorState.readOnly.of(true), changes];
    view.setState(EditorState.create({ doc: after, extensions }));
}

/** CodeMirror compares by character, and loses the lines that a large insertion leaves alone. */
function changedLines(before: string, after: string): Change[] {
    const parts = diffLines(before, after, { timeout: 1000 });
    if (parts === undefined) {
        return [new Change(0, before.length, 0, after.length)];
    }
    let [endBefore, endAfter] = [0, 0];
    return parts.flatMap(({ added, removed, value }) => {
        const [startBefore, startAfter] = [endBefore, endAfter];
        endBefore += added ? 0 : value.length;
        endAfter += removed ? 0 : value.length;
        return added || removed ? [new Change(startBefore, endBefore, startAfter, endAfter)] : [];
    });
}
