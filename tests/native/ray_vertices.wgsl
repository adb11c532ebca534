enable wgpu_ray_query;
enable wgpu_ray_query_vertex_return;

@group(0) @binding(0) var scene: acceleration_structure<vertex_return>;
@group(0) @binding(1) var<storage, read_write> corners: array<array<vec3f, 3>, 2>;

@compute @workgroup_size(1)
fn main() {
    var query: ray_query<vertex_return>;
    let ray = RayDesc(RAY_FLAG_FORCE_NO_OPAQUE, 0xff, 0, 9, vec3(0.25, 0.5, 0), vec3(0, 0, 1));
    rayQueryInitialize(&query, scene, ray);
    while rayQueryProceed(&query) {
        corners[0] = getCandidateHitVertexPositions(&query);
        rayQueryConfirmIntersection(&query);
    }
    corners[1] = getCommittedHitVertexPositions(&query);
}
