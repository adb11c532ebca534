// Times the package beside naga-wasm and wgsl_reflect, and gives the sizes.
//
//     npm run bench -- [FOLDER]

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import * as naga from "naga-wasm";
import * as smalt from "smalt";
import { WgslReflect } from "wgsl_reflect/wgsl_reflect.module.js";

const TURNS = 15;
const TURN_MS = 20;

const RACES = {
    "Checking, beside naga-wasm": {
        ours(source) {
            const { ok, diagnostics } = smalt.check(source);
            if (!ok) {
                throw new smalt.SmaltError(diagnostics);
            }
        },
        theirs(source) {
            const module = naga.parseWgsl(source);
            naga.validate(module).free();
            module.free();
        },
    },
    "Reflection, beside wgsl_reflect": {
        ours: (source) => smalt.reflect(source),
        theirs: (source) => new WgslReflect(source),
    },
};

/** The microseconds that one call takes. */
function turn(work, source) {
    const start = performance.now();
    let calls = 0;
    let elapsed;
    do {
        work(source);
        calls += 1;
        elapsed = performance.now() - start;
    } while (elapsed < TURN_MS);
    return (1000 * elapsed) / calls;
}

function race({ ours, theirs }, source) {
    const best = { ours: Infinity, theirs: Infinity };
    for (let index = 0; index < TURNS; index += 1) {
        best.ours = Math.min(best.ours, turn(ours, source));
        best.theirs = Math.min(best.theirs, turn(theirs, source));
    }
    return best;
}

const here = process.env.INIT_CWD ?? ".";
const folder = resolve(here, process.argv[2] ?? `${import.meta.dirname}/../../benches/shaders`);
const names = readdirSync(folder).filter((name) => name.endsWith(".wgsl"));
const shaders = names.map((name) => [name, readFileSync(resolve(folder, name), "utf8")]);

for (const [title, sides] of Object.entries(RACES)) {
    // A first pass gives the engine time to optimise both sides, and finds what either refuses.
    const accepted = shaders.filter(([name, source]) => {
        try {
            race(sides, source);
            return true;
        } catch (error) {
            console.log(`${name} is left out: ${String(error).split("\n")[0]}`);
            return false;
        }
    });
    const rows = {};
    let logarithms = 0;
    for (const [name, source] of accepted) {
        const { ours, theirs } = race(sides, source);
        const speed = Number((theirs / ours).toFixed(1));
        rows[name] = { "Smalt, µs": Math.round(ours), "theirs, µs": Math.round(theirs), speed };
        logarithms += Math.log(theirs / ours);
    }
    console.log(`${title}: ${Math.exp(logarithms / accepted.length).toFixed(1)} times as fast`);
    console.table(rows);
}

const modules = {
    smalt: new URL("../smalt/wasm/full_bg.wasm", import.meta.url),
    "smalt/lite": new URL("../smalt/wasm/lite_bg.wasm", import.meta.url),
    "naga-wasm": new URL(import.meta.resolve("naga-wasm/naga_bg.wasm")),
};
for (const [name, file] of Object.entries(modules)) {
    const bytes = readFileSync(file);
    const gzipped = execFileSync("gzip", ["-9"], { input: bytes });
    console.log(`${name}: ${bytes.length} bytes, ${gzipped.length} gzipped`);
}
