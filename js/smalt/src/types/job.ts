// The batch protocol, which docs/command.md describes. `js/test/types.test.js` holds the files of
// this folder to the Rust.

import type { BindingPoint, Options, VertexBuffer } from "./options.js";
import type { Reflection } from "./reflection.js";
import type { HostValue, Requirements, Slot } from "./requirements.js";

export type Language = "spirv" | "hlsl" | "glsl" | "msl" | "wgsl";

/** Values by name, or by `@id` in decimal. */
export type Overrides = Record<string, number | boolean>;

/** What to make of a shader. */
export interface Request {
    /** The shader's name in messages. One that ends in `.wesl` is WESL. */
    path?: string;
    /** The text of each file that the shader may import, by path. */
    modules?: Record<string, string>;
    /** Keeps only this entry point, and adds the checks of pipeline creation. */
    entry_point?: string;
    overrides?: Overrides;
    options?: Options;
}

export interface Job extends Request {
    source: string;
    target: "check" | Language;
    /** With `check`, the language whose rules count too. */
    check_for?: Language;
    /** The stage that this one must link with. */
    other_stage?: { source?: string; entry_point: string };
    /** A render pipeline, whose vertex stage is this job's. */
    pipeline?: PipelineState;
    /** That pipeline's fragment stage. */
    fragment?: { source?: string; path?: string; entry_point?: string; overrides?: Overrides };
    /** Adds `reflection` to the reply. */
    reflect?: boolean;
    /** Adds `steps` to the reply. */
    steps?: boolean;
    /** Any JSON, which the reply repeats. */
    id?: unknown;
}

export interface PipelineState {
    topology?: "point-list" | "line-list" | "line-strip" | "triangle-list" | "triangle-strip";
    sample_count?: number;
    sample_mask?: number;
    depth_range?: "any" | "full";
    vertex_buffers?: VertexBuffer[];
}

export interface Verdict {
    ok: boolean;
    /** Errors and warnings. */
    diagnostics: Diagnostic[];
}

export interface Reply extends Verdict {
    id?: unknown;
    /** The module, little-endian, in base64. */
    spirv?: string;
    /** The code in a language that is text. */
    text?: string;
    /** The name in the output of each entry point. */
    entry_points?: string[];
    /** That name, if there is only one. */
    entry_point?: string;
    requirements?: Requirements;
    reflection?: Reflection;
    steps?: Step[];
    /** The reply for a pipeline's fragment stage. */
    fragment?: Reply;

    /** For HLSL. */
    shader_model?: string;
    /** For HLSL. */
    uses_16bit_types?: boolean;
    /** The values that the host supplies, in the target's own form. */
    constants?: HlslConstants | GlslConstants | MslBlock | null;
    /** For MSL and GLSL. */
    slots?: Slot[];
    /** For MSL. */
    immediates?: MslBlock;
    /** For MSL. */
    workgroup_size?: [number, number, number];
    /** For MSL. */
    threadgroup_memory?: MslBlock[];
}

export interface HlslConstants {
    binding: BindingPoint;
    size: number;
    first_vertex: number | null;
    first_instance: number | null;
    num_workgroups: number | null;
}

export interface GlslConstants {
    name: string | null;
    size: number;
    values: HostValue[];
}

export interface MslBlock {
    index: number;
    size: number;
}

/** Checking, or a transform. */
export interface Step {
    name: string;
    /** The module after it as WGSL, unless it changed nothing. */
    text?: string;
}

export interface Translation<Target extends Language> extends Omit<Reply, "spirv" | "text"> {
    code: Target extends "spirv" ? Uint32Array<ArrayBuffer> : string;
    requirements: Requirements;
}

/** WGSL and its interface. It serves as a `GPUShaderModuleDescriptor`. */
export interface Shader {
    code: string;
    reflection: Reflection;
}

/** A stretch of a file. The `utf16_` fields index a JavaScript string. */
export interface Place {
    file: string;
    /** From 1. */
    line: number;
    /** In code points, from 1. */
    column: number;
    /** In bytes of UTF-8. */
    offset: number;
    /** In bytes of UTF-8. */
    length: number;
    utf16_column: number;
    utf16_offset: number;
    utf16_length: number;
}

export interface Diagnostic extends Partial<Place> {
    /** `internal` is a bug in Smalt. */
    severity: "error" | "warning" | "info" | "internal";
    message: string;
    notes: Note[];
}

/** A related place, or advice. */
export interface Note extends Partial<Place> {
    message: string;
    is_help: boolean;
}
