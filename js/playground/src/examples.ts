import lights from "./examples/lights.wgsl?raw";
import reduction from "./examples/reduction.wgsl?raw";
import uniformity from "./examples/uniformity.wgsl?raw";
import variants from "./examples/variants.wesl?raw";
import video from "./examples/video.wgsl?raw";
import type { State } from "./link.ts";

export const EXAMPLES = new Map<string, State>([
    ["Lights and padding", { source: lights }],
    ["Multiplanar external texture", { source: video }],
    ["Sum in a workgroup", { source: reduction, settings: '{"overrides": {"size": 128}}' }],
    ["Conditions", { source: variants, settings: '{"options": {"conditions": {"DITHER": true}}}' }],
    ["A mistake in uniformity", { source: uniformity }],
]);
