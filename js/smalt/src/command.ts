// The `smalt` command.

import { readFileSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { wasm } from "#full";
import { recover } from "./engine.js";

const USAGE = `Usage: smalt batch

Reads one JSON job from each line of standard input, and writes one reply for each.
The native smalt has the other commands.`;

/** The protocol refuses a line of this length, so more of one need not be kept. */
const LONGEST_JOB = 64 << 20;

async function* replies(input: AsyncIterable<Buffer>): AsyncGenerator<Uint8Array | string> {
    let parts: Buffer[] = [];
    let length = 0;
    for await (let chunk of input) {
        while (chunk.length > 0) {
            const end = chunk.indexOf("\n") + 1;
            const part = chunk.subarray(0, end || chunk.length);
            chunk = chunk.subarray(part.length);
            if (length < LONGEST_JOB) {
                parts.push(part);
                length += part.length;
            }
            if (end > 0) {
                yield answer(Buffer.concat(parts));
                [parts, length] = [[], 0];
            }
        }
    }
    yield answer(Buffer.concat(parts));
}

function answer(line: Buffer): Uint8Array | string {
    try {
        return wasm.serve(line);
    } catch (fault) {
        return `${JSON.stringify(recover(wasm, fault, idOf(line)))}\n`;
    }
}

function idOf(line: Buffer): unknown {
    try {
        return JSON.parse(new TextDecoder().decode(line)).id;
    } catch {
        return undefined;
    }
}

async function batch(): Promise<void> {
    try {
        await pipeline(process.stdin, replies, process.stdout);
    } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "EPIPE") {
            console.error(`error: cannot read a job or write its reply: ${String(error)}`);
            process.exitCode = 2;
        }
    }
}

switch (process.argv.slice(2).join(" ")) {
    case "batch":
        await batch();
        break;
    case "--version":
    case "-V": {
        const manifest = readFileSync(new URL("../package.json", import.meta.url), "utf8");
        console.log(`smalt ${JSON.parse(manifest).version}`);
        break;
    }
    case "--help":
    case "-h":
        console.log(USAGE);
        break;
    default:
        console.error(USAGE);
        process.exitCode = 2;
}
