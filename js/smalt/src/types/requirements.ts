// What an output needs of the compiler, the device and the host, which docs/targets.md describes.

import type { BindingPoint } from "./options.js";
import type { Scalar } from "./reflection.js";

export interface Requirements {
    language: string;
    shader_model: string | null;
    compiler_flags: string[];
    features: string[];
    capabilities: string[];
    extensions: string[];
    pipeline: PipelineNeed[];
    constants: { slot: Address | null; size: number; values: HostValue[] } | null;
    specialization_constants?: { name: string; id: number; type: Scalar; is_required: boolean }[];
    slots: Slot[];
    renamed: { from: string; to: string }[];
}

export type PipelineNeed =
    | { need: "subgroup_size"; entry_point: string; size: number }
    | { need: "varying_subgroup_size"; entry_point: string }
    | { need: "depth_clamp" | "reversed_winding" | "first_provoking_vertex" }
    | { need: "plain_views"; sampler: BindingPoint }
    | { need: "view_format"; texture: BindingPoint; format: string }
    | { need: "one_row"; texture: BindingPoint }
    | {
          need: "threadgroup";
          entry_point: string;
          size: [number, number, number];
          memory: number | null;
      }
    | { need: "immediates"; index: number; size: number }
    | { need: "attribute_format"; location: number; format: string }
    | { need: "signature"; entry_point: string; locations: number[] };

/** A value that the host writes at `offset` in the block of constants. */
export type HostValue = { offset: number } & (
    | { value: "first_vertex" | "first_instance" | "num_workgroups" | "min_depth" | "max_depth" }
    | ({
          value: "buffer_offset" | "buffer_size" | "texture_levels" | "texture_samples";
      } & BindingPoint)
);

/** A place in the target's own model of bindings. */
export interface Address {
    class: string;
    space?: number;
    index: number;
    name?: string;
}

/** Where a resource is bound in the output. */
export interface Slot extends BindingPoint, Address {
    sampler?: BindingPoint;
    size_offset?: number;
}
