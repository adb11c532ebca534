import { EditorView } from "@codemirror/view";
import { format, SmaltError, type Step } from "smalt";
import { compile } from "./compile.ts";
import { showDiagnostics } from "./diagnostics.ts";
import { find } from "./dom.ts";
import { outputViewer, replaceText, showChanges, sourceEditor } from "./editors.ts";
import { EXAMPLES } from "./examples.ts";
import { decodeState, encodeState, type State } from "./link.ts";
import { reflectionNodes } from "./reflection.ts";

const TYPING_PAUSE_MS = 150;

const choices = find<HTMLFormElement>("choices");
const targets = choices.elements.namedItem("target") as RadioNodeList;
const views = choices.elements.namedItem("view") as RadioNodeList;
const examples = find<HTMLSelectElement>("example");
const entryPoints = find<HTMLSelectElement>("entry-point");
const stepList = find<HTMLSelectElement>("step");
const settings = find<HTMLTextAreaElement>("settings");
const notice = find("notice");

const editor = sourceEditor(find("source"), updateSoon);
const output = outputViewer(find("output"));
const changes = new EditorView({ parent: find("transforms") });

let chosenEntryPoint: string | undefined;
/** Those that changed the module. */
let steps: Step[] = [];
let timer: number | undefined;

function currentState(): State {
    return {
        source: editor.state.doc.toString(),
        settings: settings.value,
        target: targets.value,
        view: views.value,
        entryPoint: chosenEntryPoint,
    };
}

function restore(state: State): void {
    editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert: state.source } });
    settings.value = state.settings ?? "";
    find<HTMLDetailsElement>("settings-box").open = settings.value !== "";
    targets.value = state.target ?? targets.value;
    views.value = state.view ?? views.value;
    chosenEntryPoint = state.entryPoint;
    update();
}

function updateSoon(): void {
    clearTimeout(timer);
    timer = window.setTimeout(update, TYPING_PAUSE_MS);
}

function update(): void {
    clearTimeout(timer);
    notice.textContent = "";
    const state = currentState();
    const outcome = compile(state);
    showDiagnostics(editor, find("diagnostics"), outcome.diagnostics);

    if (outcome.reflection) {
        const options = outcome.reflection.entry_points.map(({ name }) => new Option(name, name));
        entryPoints.replaceChildren(...options, new Option("all", ""));
        entryPoints.value = outcome.entryPoint ?? "";
    }
    const result = state.view === "reflection" ? outcome.reflection : outcome.text;
    const shown = result === undefined ? "no-result" : state.view;
    for (const panel of ["no-result", "output", "reflection", "transforms"]) {
        find(panel).hidden = panel !== shown;
    }
    find("step-box").hidden = shown !== "transforms";
    if (shown === "output") {
        replaceText(output, outcome.text!);
    } else if (shown === "reflection") {
        find("reflection").replaceChildren(...reflectionNodes(outcome.reflection!));
    } else if (shown === "transforms") {
        listSteps(outcome.steps!);
    }
    void saveInAddress();
}

function listSteps(all: Step[]): void {
    const chosen = steps[stepList.selectedIndex]?.name;
    steps = all.filter((step) => step.text !== undefined);
    stepList.replaceChildren(...steps.map(({ name }, index) => new Option(`${index}. ${name}`)));
    const kept = steps.findIndex(({ name }) => name === chosen);
    stepList.selectedIndex = kept >= 0 ? kept : Math.min(1, steps.length - 1);
    showStep();
}

function showStep(): void {
    const index = stepList.selectedIndex;
    showChanges(changes, steps[index - 1]?.text, steps[index]?.text ?? "");
}

async function saveInAddress(): Promise<void> {
    history.replaceState(null, "", `#${await encodeState(currentState())}`);
}

async function loadFromAddress(): Promise<void> {
    const fragment = location.hash.slice(1);
    const linked = await decodeState(fragment).catch(() => undefined);
    examples.selectedIndex = linked ? -1 : 0;
    restore(linked ?? EXAMPLES.get(examples.value)!);
    if (fragment && !linked) {
        notice.textContent = "This link is damaged or cut short, so here is an example.";
    }
}

function formatSource(): void {
    try {
        replaceText(editor, format(editor.state.doc.toString()));
    } catch (error) {
        if (!(error instanceof SmaltError)) {
            throw error;
        }
        notice.textContent = "Formatting needs sound syntax.";
    }
}

async function copyLink(): Promise<void> {
    await saveInAddress();
    try {
        await navigator.clipboard.writeText(location.href);
        notice.textContent = "The link is copied.";
    } catch {
        notice.textContent = "The link is in the address bar.";
    }
}

examples.append(...[...EXAMPLES.keys()].map((name) => new Option(name)));
examples.addEventListener("change", () => restore(EXAMPLES.get(examples.value)!));
entryPoints.addEventListener("change", () => {
    chosenEntryPoint = entryPoints.value;
});
choices.addEventListener("change", ({ target }) => (target === stepList ? showStep() : update()));
settings.addEventListener("input", updateSoon);
find("format").addEventListener("click", formatSource);
find("share").addEventListener("click", copyLink);
window.addEventListener("hashchange", loadFromAddress);
await loadFromAddress();
