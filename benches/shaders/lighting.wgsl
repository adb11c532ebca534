// A skinned mesh with physically based shading, a shadow map and several lights.

override shadow_taps = 3;
override exposure = 1.0;

const PI = 3.14159265359;
const MOST_LIGHTS = 16u;

struct Camera {
    view_projection: mat4x4f,
    position: vec3f,
    light_count: u32,
}

struct Light {
    position: vec3f,
    range: f32,
    colour: vec3f,
    intensity: f32,
}

struct Sun {
    view_projection: mat4x4f,
    direction: vec3f,
    colour: vec3f,
}

struct Material {
    base_colour: vec4f,
    emissive: vec3f,
    metallic: f32,
    roughness: f32,
    alpha_cutoff: f32,
}

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var<uniform> sun: Sun;
@group(0) @binding(2) var<uniform> lights: array<Light, MOST_LIGHTS>;
@group(0) @binding(3) var shadow_map: texture_depth_2d;
@group(0) @binding(4) var shadow_sampler: sampler_comparison;
@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var colour_map: texture_2d<f32>;
@group(1) @binding(2) var normal_map: texture_2d<f32>;
@group(1) @binding(3) var material_sampler: sampler;
@group(2) @binding(0) var<storage> bones: array<mat4x4f>;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
    @location(4) joints: vec4u,
    @location(5) weights: vec4f,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
}

@vertex
fn skin(vertex: Vertex) -> Surface {
    var model = mat4x4f();
    for (var i = 0; i < 4; i++) {
        model += bones[vertex.joints[i]] * vertex.weights[i];
    }
    let rotation = mat3x3(model[0].xyz, model[1].xyz, model[2].xyz);
    let world = model * vec4(vertex.position, 1);
    return Surface(
        camera.view_projection * world,
        world.xyz,
        normalize(rotation * vertex.normal),
        vec4(normalize(rotation * vertex.tangent.xyz), vertex.tangent.w),
        vertex.uv,
    );
}

fn microfacets(n_dot_h: f32, roughness: f32) -> f32 {
    let a2 = pow(roughness, 4);
    let d = n_dot_h * n_dot_h * (a2 - 1) + 1;
    return a2 / (PI * d * d);
}

fn masking(cosine: f32, roughness: f32) -> f32 {
    let k = (roughness + 1) * (roughness + 1) / 8;
    return cosine / (cosine * (1 - k) + k);
}

fn reflected(albedo: vec3f, normal: vec3f, view: vec3f, light: vec3f) -> vec3f {
    let halfway = normalize(view + light);
    let n_dot_l = saturate(dot(normal, light));
    let n_dot_v = max(dot(normal, view), 1e-4);
    let f0 = mix(vec3(0.04), albedo, material.metallic);
    let fresnel = f0 + (1 - f0) * pow(1 - saturate(dot(halfway, view)), 5);
    let visibility = masking(n_dot_l, material.roughness) * masking(n_dot_v, material.roughness);
    let distribution = microfacets(saturate(dot(normal, halfway)), material.roughness);
    let specular = fresnel * distribution * visibility / (4 * n_dot_l * n_dot_v + 1e-4);
    let diffuse = (1 - fresnel) * (1 - material.metallic) * albedo / PI;
    return (diffuse + specular) * n_dot_l;
}

fn sunlight(world: vec3f) -> f32 {
    let clip = sun.view_projection * vec4(world, 1);
    let uv = clip.xy / clip.w * vec2(0.5, -0.5) + 0.5;
    let texel = 1 / vec2f(textureDimensions(shadow_map));
    var lit = 0.0;
    for (var y = 0; y < shadow_taps; y++) {
        for (var x = 0; x < shadow_taps; x++) {
            let offset = vec2f(vec2(x, y) - shadow_taps / 2) * texel;
            lit += textureSampleCompareLevel(
                shadow_map,
                shadow_sampler,
                uv + offset,
                clip.z / clip.w,
            );
        }
    }
    return lit / f32(shadow_taps * shadow_taps);
}

@fragment
fn shade(surface: Surface, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let base = material.base_colour * textureSample(colour_map, material_sampler, surface.uv);
    let bump = textureSample(normal_map, material_sampler, surface.uv).xyz * 2 - 1;
    if base.a < material.alpha_cutoff {
        discard;
    }
    let up = normalize(select(-surface.normal, surface.normal, is_front));
    let across = cross(up, surface.tangent.xyz) * surface.tangent.w;
    let normal = normalize(mat3x3(surface.tangent.xyz, across, up) * bump);
    let view = normalize(camera.position - surface.world);

    var colour = material.emissive;
    colour += sun.colour
        * sunlight(surface.world)
        * reflected(base.rgb, normal, view, -sun.direction);
    for (var i = 0u; i < min(camera.light_count, MOST_LIGHTS); i++) {
        let light = lights[i];
        let offset = light.position - surface.world;
        let gap = length(offset);
        if gap > light.range {
            continue;
        }
        let falloff = smoothstep(0, 1, 1 - gap / light.range) / (gap * gap + 1);
        colour += light.colour
            * light.intensity
            * falloff
            * reflected(base.rgb, normal, view, offset / gap);
    }
    colour *= exposure;
    return vec4(colour / (colour + 1), base.a);
}
