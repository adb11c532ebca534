import * as wasm from "../../wasm/full.js";

await wasm.default({ module_or_path: new URL("../../wasm/full_bg.wasm", import.meta.url) });

export { wasm };
