import { readFileSync } from "node:fs";
import * as wasm from "../../wasm/lite.js";

wasm.initSync({ module: readFileSync(new URL("../../wasm/lite_bg.wasm", import.meta.url)) });

export { wasm };
