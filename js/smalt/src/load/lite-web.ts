import * as wasm from "../../wasm/lite.js";

await wasm.default({ module_or_path: new URL("../../wasm/lite_bg.wasm", import.meta.url) });

export { wasm };
