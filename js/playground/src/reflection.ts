// A shader's interface, for people.

import type { EntryPoint, Reflection, Resource, Struct, Varying } from "smalt";
import { element } from "./dom.ts";
import { layoutPicture } from "./layout.ts";

type Row = (string | number | null | undefined)[];

export function reflectionNodes(reflection: Reflection): Node[] {
    const { structs, entry_points, unused_resources, overrides } = reflection;
    const overrideRows = overrides.map((each) => [each.name, each.id, each.type, each.default]);
    const json = element("pre", {}, JSON.stringify(reflection, null, 2));
    return [
        ...structs.flatMap(structNodes),
        ...entry_points.flatMap(entryPointNodes),
        ...titled("Unused resources", resourceTable(unused_resources)),
        ...titled("Overrides", table(["override", "id", "type", "default"], overrideRows)),
        element("details", {}, element("summary", {}, "As JSON"), json),
    ];
}

function structNodes(struct: Struct): Node[] {
    const remark = `${struct.size} bytes, aligned to ${struct.align}`;
    return [heading(`struct ${struct.name}`, remark), layoutPicture(struct)];
}

function entryPointNodes(entryPoint: EntryPoint): Node[] {
    const { name, stage, workgroup_size: size, inputs, outputs, resources } = entryPoint;
    return [
        heading(`fn ${name}`, size ? `${stage}, ${size.join(" × ")}` : stage),
        ...resourceTable(resources),
        ...varyingTable("input", inputs),
        ...varyingTable("output", outputs),
    ];
}

function resourceTable(resources: Resource[]): Node[] {
    const rows = resources.map((each) => [each.name, each.group, each.binding, each.type]);
    return table(["resource", "group", "binding", "type"], rows);
}

function varyingTable(direction: string, varyings: Varying[]): Node[] {
    const rows = varyings.map(({ name, location, scalar, components }) => [
        name,
        location,
        components === 1 ? scalar : `vec${components}<${scalar}>`,
    ]);
    return table([direction, "location", "type"], rows);
}

function heading(title: string, remark = ""): Node {
    return element("h2", {}, `${title} `, element("small", {}, remark));
}

function titled(title: string, nodes: Node[]): Node[] {
    return nodes.length > 0 ? [heading(title), ...nodes] : [];
}

function table(columns: string[], rows: Row[]): Node[] {
    const body = rows.map((row) => tableRow("td", row));
    return rows.length > 0 ? [element("table", {}, tableRow("th", columns), ...body)] : [];
}

function tableRow(tag: "th" | "td", row: Row): Node {
    return element("tr", {}, ...row.map((cell) => element(tag, {}, String(cell ?? "–"))));
}
