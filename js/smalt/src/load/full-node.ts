import { readFileSync } from "node:fs";
import * as wasm from "../../wasm/full.js";

wasm.initSync({ module: readFileSync(new URL("../../wasm/full_bg.wasm", import.meta.url)) });

export { wasm };
