enable wgpu_ray_query;

@group(0) @binding(0) var scene: acceleration_structure;
@group(0) @binding(1) var<storage> rays: array<RayDesc>;
@group(0) @binding(2) var<storage, read_write> hits: array<array<f32, 12>>;

fn trace(
    world: acceleration_structure,
    ray: RayDesc,
    candidates: ptr<function, u32>,
) -> RayIntersection {
    var query: ray_query;
    rayQueryInitialize(&query, world, ray);
    while rayQueryProceed(&query) {
        let candidate = rayQueryGetCandidateIntersection(&query);
        *candidates |= 1u << candidate.kind;
        if candidate.kind == RAY_QUERY_INTERSECTION_AABB {
            rayQueryGenerateIntersection(&query, 2.5);
        } else if candidate.barycentrics.x < 0.5 {
            rayQueryConfirmIntersection(&query);
        } else {
            rayQueryTerminate(&query);
        }
    }
    return rayQueryGetCommittedIntersection(&query);
}

@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) id: vec3u) {
    var candidates = 0u;
    let hit = trace(scene, rays[id.x], &candidates);
    hits[id.x] = array(
        f32(hit.kind),
        hit.t,
        f32(hit.instance_custom_data),
        f32(hit.instance_index),
        f32(hit.geometry_index + hit.sbt_record_offset),
        f32(hit.primitive_index),
        hit.barycentrics.x,
        hit.barycentrics.y,
        f32(hit.front_face),
        hit.object_to_world[3].z,
        hit.world_to_object[3].z,
        f32(candidates),
    );
}
