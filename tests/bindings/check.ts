// The generated TypeScript must fit WebGPU's types, and put values where WGSL's layout rules do.
// scripts/check-typescript compiles and runs this.

import * as shader from "./generated.js";

function expect(what: string, actual: unknown, wanted: unknown): void {
  if (JSON.stringify(actual) !== JSON.stringify(wanted)) {
    throw new Error(`${what} is ${JSON.stringify(actual)}, not ${JSON.stringify(wanted)}`);
  }
}

const buffer = new ArrayBuffer(512 + 336);
const scene = shader.viewScene(buffer, 512);
const extent = (view: { byteOffset: number; length: number }): number[] => [
  view.byteOffset - 512,
  view.length,
];
expect("eye", extent(scene.eye), [16, 3]);
expect("count", extent(scene.count), [28, 1]);
expect("basis", extent(scene.basis), [32, 12]);
expect("skew", extent(scene.skew), [80, 4]);
expect("points", extent(scene.points), [112, 12]);
expect("nested", extent(scene.nested(1)(0).box), [240, 2]);
expect("half", extent(scene.half), [288, 3]);
expect("trail", extent(scene.trail), [304, 8]);
expect("size", shader.structs.Scene.size, 320);

const layouts: GPUBindGroupLayoutDescriptor[] = [
  shader.groups[0],
  shader.groups[1],
  shader.entryPoints.place.groups[2],
  shader.entryPoints.paint.groups[2],
];
const visibility = layouts.map((layout) => [...layout.entries].map((entry) => entry.visibility));
expect("visibility", visibility, [[4, 0], [3, 2, 2, 2, 2, 2, 2], [1], [2]]);

const buffers: GPUVertexBufferLayout[] = [shader.vertex.Corner, shader.vertex.PlaceInput];
expect("strides", buffers.map((layout) => layout.arrayStride), [24, 16]);

const constants: GPUProgrammableStage["constants"] = shader.overrideConstants({ is_on: true });
expect("overrides", constants, { 7: 1 });
expect("COUNT", shader.constants.COUNT, 3);
