// `node rank-functions.js FILE.wasm` names the functions of a module that has no names, so that
// `wasm-opt --reorder-functions-by-name` puts those that look alike together. gzip looks back only
// 32 KB for a repeat, so the order matters.

import { appendFileSync, readFileSync } from "node:fs";

const CODE_SECTION = 10;
/** Functions look alike when they share runs of this many bytes. */
const RUN_BYTES = 6;
/** A run that more functions have is always near, whatever the order. */
const MOST_SHARERS = 150;
const WINDOW_BYTES = 28_000;
/** Added to each size, so that tiny functions do not always win. */
const OVERHEAD_BYTES = 30;

/** The bytes of each function. */
function bodiesOf(module) {
    let at = 8;
    function number() {
        let value = 0;
        for (let shift = 0; ; shift += 7) {
            value += (module[at] & 0x7f) << shift;
            if (module[at++] < 0x80) {
                return value;
            }
        }
    }
    function sized() {
        const size = number();
        at += size;
        return module.subarray(at - size, at);
    }
    while (module[at++] !== CODE_SECTION) {
        sized();
    }
    number();
    return Array.from({ length: number() }, sized);
}

/** For each function, its runs. Each lists the functions that have it. */
function runsOf(bodies) {
    const byText = new Map();
    const runs = bodies.map((body, index) => {
        const own = [];
        for (let at = 0; at + RUN_BYTES <= body.length; at += 1) {
            const text = body.toString("latin1", at, at + RUN_BYTES);
            const run = byText.get(text) ?? { sharers: [], inWindow: 0 };
            byText.set(text, run);
            if (run.sharers.at(-1) !== index) {
                run.sharers.push(index);
                own.push(run);
            }
        }
        return own;
    });
    return runs.map((own) => own.filter(({ sharers }) => sharers.length <= MOST_SHARERS));
}

/** Each next function is the one with the most runs in the window, for its size. */
function order(bodies) {
    const runs = runsOf(bodies);
    const likeness = new Float64Array(bodies.length);
    const weights = bodies.map((body) => 1 / (body.length + OVERHEAD_BYTES));
    function count(index, change) {
        for (const run of runs[index]) {
            const gain = Math.sign(run.inWindow + change) - Math.sign(run.inWindow);
            run.inWindow += change;
            if (gain !== 0) {
                run.sharers.forEach((other) => (likeness[other] += gain * weights[other]));
            }
        }
    }

    const placed = [];
    let [oldest, windowBytes] = [0, 0];
    while (placed.length < bodies.length) {
        let best = 0;
        for (let index = 1; index < likeness.length; index += 1) {
            best = likeness[index] > likeness[best] ? index : best;
        }
        placed.push(best);
        likeness[best] = -Infinity;
        count(best, 1);
        windowBytes += bodies[best].length;
        while (windowBytes > WINDOW_BYTES) {
            count(placed[oldest], -1);
            windowBytes -= bodies[placed[oldest++]].length;
        }
    }
    return placed;
}

function nameSection(names) {
    const number = (value) => (value < 0x80 ? [value] : [value | 0x80, ...number(value >> 7)]);
    const sized = (bytes) => [...number(bytes.length), ...bytes];
    const text = (name) => sized(Buffer.from(name));
    const entries = names.flatMap((name, index) => [...number(index), ...text(name)]);
    const functionNames = [1, ...sized([...number(names.length), ...entries])];
    return Buffer.from([0, ...sized([...text("name"), ...functionNames])]);
}

const path = process.argv[2];
const module = readFileSync(path);
const imports = WebAssembly.Module.imports(new WebAssembly.Module(module));
const names = imports.filter(({ kind }) => kind === "function").map(({ name }) => name);
const firstBody = names.length;
order(bodiesOf(module)).forEach((index, rank) => {
    names[firstBody + index] = `f${String(rank).padStart(6, "0")}`;
});
appendFileSync(path, nameSection(names));
