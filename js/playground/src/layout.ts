// A picture of a struct's bytes.

import type { Member, Struct } from "smalt";
import { element } from "./dom.ts";

const ROW_BYTES = 16;
/** The smallest scalar, `f16`, fills one column. */
const COLUMN_BYTES = 2;

/** Bytes that hold one thing, or with no `label`, padding. */
interface Run {
    offset: number;
    size: number;
    label?: string;
    hue?: number;
}

export function layoutPicture(struct: Struct): HTMLElement {
    const picture = element("div", {
        class: "layout",
        role: "group",
        "aria-label": `Layout of ${struct.name}`,
    });
    for (const run of runsOf(struct)) {
        const end = run.offset + run.size;
        for (let offset = run.offset; offset < end;) {
            const start = offset % ROW_BYTES;
            // Whole rows are drawn as one, since an array may fill millions.
            const wholeRows = start === 0 ? Math.floor((end - offset) / ROW_BYTES) : 0;
            const size = wholeRows * ROW_BYTES || Math.min(ROW_BYTES - start, end - offset);
            if (start === 0) {
                picture.append(element("span", { class: "offset" }, String(offset)));
            }
            picture.append(cellOf(run, size, offset === run.offset));
            offset += size;
        }
    }
    return picture;
}

function runsOf(struct: Struct): Run[] {
    const runs: Run[] = [];
    let end = 0;
    struct.members.forEach((member, index) => {
        for (const part of partsOf(member)) {
            runs.push({ offset: end, size: part.offset - end });
            runs.push({ ...part, hue: 220 + 47 * index });
            end = part.offset + part.size;
        }
    });
    return [...runs, { offset: end, size: struct.size - end }];
}

/** A matrix is drawn by columns, since each may end in padding. */
function partsOf({ name, type, shape, offset, size }: Member): Run[] {
    if (shape.kind === "matrix") {
        const scalarBytes = shape.stride / (shape.rows === 2 ? 2 : 4);
        return Array.from({ length: shape.columns }, (_, column) => ({
            offset: offset + column * shape.stride,
            size: shape.rows * scalarBytes,
            label: column === 0 ? `${name}: ${type}` : `${name}[${column}]`,
        }));
    }
    const stride = shape.kind === "array" ? `, stride ${shape.stride}` : "";
    return [{ offset, size, label: `${name}: ${type}${stride}` }];
}

function cellOf(
    { label, hue, offset, size: runBytes }: Run,
    size: number,
    isFirst: boolean,
): HTMLElement {
    const title = `${label ?? "padding"}: ${runBytes} bytes at ${offset}`;
    const attributes = {
        class: label ? "member" : "padding",
        title,
        role: "img",
        "aria-label": title,
    };
    const cell = element("span", attributes, label && !isFirst ? "…" : (label ?? ""));
    cell.classList.toggle("tall", size > ROW_BYTES);
    cell.style.gridColumnEnd = `span ${Math.min(size, ROW_BYTES) / COLUMN_BYTES}`;
    cell.style.setProperty("--hue", String(hue ?? 0));
    return cell;
}
