// The page's state in the fragment of its address, which no server is sent.

/** Only `source` is needed. */
export type State = Partial<Record<"settings" | "target" | "view" | "entryPoint", string>> & {
    source: string;
};

export async function encodeState(state: State): Promise<string> {
    const bytes = await through(new CompressionStream("deflate"), JSON.stringify(state));
    const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** It throws if the fragment is cut short, or is not the playground's. */
export async function decodeState(fragment: string): Promise<State> {
    const binary = atob(fragment.replaceAll("-", "+").replaceAll("_", "/"));
    const packed = Uint8Array.from(binary, (letter) => letter.charCodeAt(0));
    const bytes = await through(new DecompressionStream("deflate"), packed);
    const state = JSON.parse(new TextDecoder().decode(bytes));
    if (!("source" in state) || Object.values(state).some((value) => typeof value !== "string")) {
        throw new Error("the link holds no shader");
    }
    return state;
}

async function through(stream: GenericTransformStream, input: BlobPart): Promise<Uint8Array> {
    const output = new Response(new Blob([input]).stream().pipeThrough(stream));
    return new Uint8Array(await output.arrayBuffer());
}
