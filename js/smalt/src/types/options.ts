// The options, which docs/options.md describes.

export interface BindingPoint {
    group: number;
    binding: number;
}

export interface SamplerState {
    coordinates: "normalized" | "unnormalized";
    address: "clamp_to_edge" | "repeat" | "mirror_repeat";
    filter: "nearest" | "linear";
}

export interface Options {
    /** The only extensions that a shader may use. */
    extensions?: string[];
    /** The extensions that are on without a directive. */
    enabled_extensions?: string[];
    forbidden_extensions?: string[];
    dialect?: "standard" | "wgpu";
    /** The severities of rules, where the shader's own filters say nothing. */
    diagnostics?: Partial<Record<Rule, "error" | "warning" | "info" | "off">>;
    /** The value of each condition in `@if`. */
    conditions?: Record<string, boolean>;
    /** The value of each `constants::NAME`. A whole number is an abstract integer. */
    constants?: Record<string, number | boolean>;
    undefined_conditions?: "error" | false;
    /** Accepts `#line`. */
    line_directives?: boolean;
    safety?: Safety;
    /** Moves resources. */
    bindings?: BindingMove[];
    external_textures?: ExternalTextureBindings[];
    implicit_lod?: "error" | "level_zero";
    sampler_map?: SamplerState[];
    literal_sampler_group?: number;
    builtins_to_varyings?: { position?: number; front_facing?: number; point_coord?: number };
    flip_y?: boolean;
    entry_point_name?: string;
    strip_names?: boolean;
    debug_info?: boolean;
    workarounds?: Workarounds;
    device?: Device;
    spirv?: SpirvOptions;
    hlsl?: HlslOptions;
    msl?: MslOptions;
    glsl?: GlslOptions;
    wgsl?: WgslOptions;
}

export type Rule =
    | "derivative_uniformity"
    | "subgroup_uniformity"
    | "chromium.subgroup_matrix_uniformity"
    | "smalt.unreachable_code"
    | "smalt.unused"
    | "smalt.barrier_uniformity"
    | "smalt.mixed_operators"
    | "smalt.plain_atomic_access"
    | "smalt.aliased_pointers"
    | "smalt.vertex_writes"
    | "smalt.endless_loop";

/** Each is on by default. */
export interface Safety {
    clamp_indices?: boolean;
    bound_loops?: boolean;
    guard_division?: boolean;
    zero_workgroup_memory?: boolean;
    check_ray_queries?: boolean;
    range_analysis?: boolean;
}

export interface BindingMove {
    from: BindingPoint;
    to: BindingPoint;
    class?:
        | "uniform"
        | "storage"
        | "texture"
        | "storage_texture"
        | "texel_buffer"
        | "sampler"
        | "acceleration_structure";
    /** The length of a binding array that declares none. */
    count?: number;
}

export interface ExternalTextureBindings {
    texture: BindingPoint;
    plane1?: BindingPoint;
    params: BindingPoint;
    /** In place of `plane1`, for one YCbCr image. */
    sampler?: BindingPoint;
}

export interface Workarounds {
    scalar_min_max_clamp?: boolean;
    no_handle_parameters?: boolean;
    matrices_by_pointer?: boolean;
    gather_cube_array_compare?: boolean;
    gather_2d_compare?: boolean;
    expand_4x8_norm?: boolean;
    switch_as_if?: boolean;
    bitwise_float_negation?: boolean;
    bitwise_float_abs?: boolean;
    f16_saturate_as_min_max?: boolean;
    workgroup_store_as_exchange?: boolean;
    no_unsigned_equals_zero?: boolean;
    collapse_subgroup_min_max?: boolean;
    broadcast_f16_as_u32?: boolean;
    cube_nan_as_zero?: boolean;
    decompose_workgroup?: boolean;
    expand_reflect?: boolean;
    unsigned_arithmetic?: boolean;
    whole_uniform_vectors?: boolean;
}

export interface Device {
    vendor?:
        | "amd"
        | "apple"
        | "arm"
        | "google"
        | "imagination"
        | "intel"
        | "mesa"
        | "nvidia"
        | "qualcomm"
        | "samsung"
        | "other";
    architecture?: string;
    driver_version?: string;
    platform?: "android" | "linux" | "windows" | "other";
    is_32_bit?: boolean;
}

export interface SpirvOptions {
    version?: "1.3" | "1.4" | "1.5" | "1.6";
    storage_image_format?: "declared" | "unknown";
    clamp_frag_depth?: { min: number; max: number };
    center_position?: number;
    reconvergence?: "default" | "subgroup" | "maximal";
    immediate_size?: number;
    capabilities?: string[];
    point_size?: boolean;
    decompose_uniforms?: boolean;
    demote_to_helper?: boolean;
    native_workgroup_zeroing?: boolean;
    uniform_buffer_standard_layout?: boolean;
    robust_buffer_access?: boolean;
    robust_image_access?: boolean;
    f16_io?: boolean;
    integer_dot_product?: boolean;
    vulkan_memory_model?: boolean;
    specialization_constants?: boolean;
    relax_f16_images?: boolean;
    debug_variables?: boolean;
}

export interface HlslOptions {
    compiler?: "dxc" | "fxc";
    version?: 2018 | 2021;
    /** Such as `"6.4"`. */
    shader_model?: string;
    vulkan_attributes?: boolean;
    vertex_outputs?: number[];
    constants?: BindingPoint;
    add_first_indices?: boolean;
    first_vertex_offset?: number;
    first_instance_offset?: number;
    num_workgroups_offset?: number;
    dynamic_buffers?: { binding: BindingPoint; offset?: number; size?: number }[];
    unclamped_buffers?: BindingPoint[];
    multisampled?: boolean;
    snorm10_10_10_2_inputs?: number[];
    sampler_heap?: {
        samplers: BindingPoint;
        comparison_samplers: BindingPoint;
        index_buffers: BindingPoint[];
    };
}

export interface MslOptions {
    version?: "2.2" | "2.3" | "2.4" | "3.0" | "3.1" | "3.2";
    slots?: { binding: BindingPoint; index: number }[];
    constants_slot?: number;
    immediates_slot?: number;
    argument_buffers?: { group: number; index: number }[];
    buffer_sizes?: { binding: BindingPoint; offset: number }[];
    threadgroup_parameters?: boolean;
    point_size?: boolean;
    fixed_sample_mask?: number;
    emulate_discard?: boolean;
    depth_range_offsets?: [number, number];
    vertex_pulling?: VertexBuffer[];
    vertex_buffer_group?: number;
}

export interface VertexBuffer {
    array_stride: number;
    step_mode?: "vertex" | "instance";
    /** A `format` is a `GPUVertexFormat`. */
    attributes: { format: string; offset: number; shader_location: number }[];
}

export interface GlslOptions {
    version?: "300 es" | "310 es" | "330" | "430" | "450";
    flip_y?: boolean;
    map_depth?: boolean;
    point_size?: boolean;
    add_first_instance?: boolean;
    pass_buffer_sizes?: boolean;
    slots?: { binding: BindingPoint; sampler?: BindingPoint; index: number }[];
}

export interface WgslOptions {
    /** Applies the checks of `safety`. */
    safety?: boolean;
    minify?: boolean;
    /** Rewrites what wgpu's compiler does not accept. */
    for_wgpu?: boolean;
}
