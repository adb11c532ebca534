// A shader's interface, which docs/reflection.md describes.

import type { BindingPoint, SamplerState } from "./options.js";
import type { Requirements } from "./requirements.js";

export interface Reflection {
    /** What its `enable` and `requires` directives name. */
    extensions: string[];
    overrides: Override[];
    constants: Constant[];
    entry_points: EntryPoint[];
    /** The resources that none of those uses. */
    unused_resources: Resource[];
    /** The structs in buffers and immediates. */
    structs: Struct[];
    /** After translation, what the output needs. */
    requirements?: Requirements;
}

export type Scalar =
    | "bool"
    | "abstract-int"
    | "abstract-float"
    | "i32"
    | "u32"
    | "f32"
    | "f16"
    | "i64"
    | "u64"
    | "f64"
    | "i16"
    | "u16";

export interface Override {
    name: string;
    /** Its `@id`. */
    id: number | null;
    type: Scalar;
    has_default: boolean;
    /** `null` if it has none, or if that depends on other overrides. */
    default: number | null;
}

export interface Constant {
    name: string;
    shape: Shape;
    /** `null` if it has over 4,096 parts. */
    value: Value | null;
}

export type Value = boolean | number | Value[];

/** Everything counts what it reaches through calls. A size is `null` while an override decides it. */
export interface EntryPoint {
    name: string;
    stage: "vertex" | "fragment" | "compute";
    workgroup_size: [number, number, number] | null;
    subgroup_size: number | null;
    workgroup_bytes: number | null;
    inputs: Varying[];
    /** A vertex shader's inputs by struct, and then its other parameters under no name. */
    vertex_inputs: { name: string | null; attributes: Varying[] }[];
    outputs: Varying[];
    builtin_inputs: string[];
    builtin_outputs: string[];
    clip_distances: number;
    depth_mode: "less" | "greater" | null;
    early_depth_test?: "force" | "greater_equal" | "less_equal" | "unchanged";
    /** What it uses beyond standard WGSL. */
    native_features?: string[];
    subgroup_matrices?: SubgroupMatrix[];
    /** In order of group and binding. */
    resources: Resource[];
    sampler_pairs: { texture: BindingPoint; sampler: BindingPoint | null }[];
    /** The names of those that it uses. */
    overrides: string[];
    immediates: Immediates | null;
}

export interface SubgroupMatrix {
    role: "left" | "right" | "result";
    element: "f32" | "f16" | "i32" | "u32" | "i8" | "u8";
    columns: number;
    rows: number;
}

/** An input or output at a `@location`. */
export interface Varying {
    name: string | null;
    location: number;
    blend_src: number | null;
    scalar: Scalar;
    components: number;
    interpolation: "perspective" | "linear" | "flat" | "per_vertex";
    sampling: "center" | "centroid" | "sample" | "first" | "either";
    /** The builtin value that the host must supply there. */
    replaces: string | null;
}

export interface Immediates {
    name: string;
    type: string;
    shape: Shape | null;
    size: number;
    /** The 4-byte slots that are not padding. */
    slots: number[];
}

export interface Struct {
    name: string;
    size: number;
    align: number;
    members: Member[];
}

export interface Member {
    name: string;
    /** As WGSL spells it. */
    type: string;
    shape: Shape;
    offset: number;
    size: number;
    /** For an array or a matrix. */
    stride: number | null;
}

/** A type as data. Strides are in bytes, and a runtime-sized array has no count. */
export type Shape =
    | { kind: "scalar" | "atomic"; scalar: Scalar }
    | { kind: "vector"; scalar: Scalar; size: number }
    | { kind: "matrix"; scalar: Scalar; columns: number; rows: number; stride: number }
    | { kind: "array"; element: Shape; count: number | null; stride: number }
    | { kind: "struct"; name: string }
    | { kind: "buffer"; size: number | null };

export type Resource = ResourceKind & {
    name: string;
    /** A literal sampler has this and `binding` only after translation. */
    group?: number;
    binding?: number;
    /** The point in the source. */
    declared: BindingPoint | null;
    /** Which part of an external texture it is. */
    role: "plane0" | "plane1" | "sampler" | "params" | null;
    /** As WGSL spells it. */
    type: string;
    /** For a binding array. */
    array?: { count: number | null };
    shape?: Shape;
};

export type ResourceKind =
    | { kind: "buffer"; buffer: "uniform" | "storage" | "read_only_storage"; min_size: number }
    | { kind: "sampler"; comparison: boolean; state: SamplerState | null }
    | { kind: "texture"; dimension: Dimension; sample_type: SampleType; multisampled: boolean }
    | { kind: "storage_texture"; dimension: Dimension; format: string; access: Access }
    | { kind: "acceleration_structure"; vertex_return: boolean }
    | { kind: "external_texture" };

export type Dimension = "1d" | "2d" | "2d_array" | "3d" | "cube" | "cube_array" | "buffer";
export type SampleType = "float" | "unfilterable_float" | "depth" | "sint" | "uint";
export type Access = "read" | "write" | "read_write" | "atomic";
