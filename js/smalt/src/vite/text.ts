import { readFileSync } from "node:fs";

/** Reads UTF-8, or the encoding that a byte-order mark names. */
export function readText(path: string): string {
    const bytes = readFileSync(path);
    const mark = bytes.toString("hex", 0, 2);
    const encoding = { fffe: "utf-16le", feff: "utf-16be" }[mark] ?? "utf-8";
    try {
        return new TextDecoder(encoding, { fatal: true }).decode(bytes);
    } catch {
        throw new Error(`${path} is not ${encoding.toUpperCase()} text`);
    }
}
