//! Ray queries.

use wgpu::util::DeviceExt;
use wgpu::{AccelerationStructureFlags, AccelerationStructureGeometryFlags, Features};

use super::{DIALECT, shader};
use crate::harness::{Gpu, Resource, Route, Test, assert_close};

/// Two triangles, of which the second has a corner at the origin, moved to z = 4; and a box
/// around (10, 0, 3).
fn scene(flags: AccelerationStructureFlags) -> Resource {
    let (gpu, update_mode) = (Gpu::get(), wgpu::AccelerationStructureUpdateMode::Build);
    let buffer = |numbers: &[f32]| {
        let (contents, usage) = (bytemuck::cast_slice(numbers), wgpu::BufferUsages::BLAS_INPUT);
        gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    };
    let blas = |sizes| {
        gpu.device
            .create_blas(&wgpu::CreateBlasDescriptor { label: None, flags, update_mode }, sizes)
    };
    let triangles_size = wgpu::BlasTriangleGeometrySizeDescriptor {
        vertex_format: wgpu::VertexFormat::Float32x3,
        vertex_count: 6,
        index_format: None,
        index_count: None,
        flags: AccelerationStructureGeometryFlags::OPAQUE,
    };
    let box_size = wgpu::BlasAABBGeometrySizeDescriptor {
        primitive_count: 1,
        flags: AccelerationStructureGeometryFlags::empty(),
    };
    let triangles = blas(wgpu::BlasGeometrySizeDescriptors::Triangles {
        descriptors: vec![triangles_size.clone()],
    });
    let cube =
        blas(wgpu::BlasGeometrySizeDescriptors::AABBs { descriptors: vec![box_size.clone()] });
    let corners = [
        [-5.0, 0.0, 0.0],
        [-4.0, 0.0, 0.0],
        [-5.0, 1.0, 0.0],
        [0.0; 3],
        [1.0, 0.0, 0.0],
        [0.0, 1.0, 0.0],
    ];
    let (corners, bounds) = (buffer(&corners.concat()), buffer(&[9.0, -1.0, 2.0, 11.0, 1.0, 4.0]));

    let mut scene = gpu.device.create_tlas(&wgpu::CreateTlasDescriptor {
        label: None,
        max_instances: 2,
        flags,
        update_mode,
    });
    for (index, (blas, z, custom_data)) in
        [(&cube, 0.0, 41), (&triangles, 4.0, 42)].into_iter().enumerate()
    {
        let moved = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, z];
        let mut instance = wgpu::TlasInstance::from_blas_transformed(blas, moved);
        instance.custom_data = custom_data;
        scene[index] = Some(instance);
    }
    let triangle_geometry =
        wgpu::BlasGeometries::TriangleGeometries(vec![wgpu::BlasTriangleGeometry {
            size: &triangles_size,
            vertex_buffer: &corners,
            first_vertex: 0,
            vertex_stride: 12,
            index_buffer: None,
            first_index: None,
            transform_buffer: None,
            transform_buffer_offset: None,
        }]);
    let box_geometry = wgpu::BlasGeometries::AabbGeometries(vec![wgpu::BlasAabbGeometry {
        size: &box_size,
        stride: 24,
        aabb_buffer: &bounds,
        primitive_offset: 0,
    }]);
    let entries = [
        wgpu::BlasBuildEntry { blas: &triangles, geometry: triangle_geometry },
        wgpu::BlasBuildEntry { blas: &cube, geometry: box_geometry },
    ];
    gpu.submit(|encoder| encoder.build_acceleration_structures(&entries, [&scene]));
    Resource::Scene(scene)
}

/// A `RayDesc` along the z axis.
fn ray(flags: u32, tmax: f32, [x, y, z]: [f32; 3]) -> [f32; 12] {
    let towards = if z > 4.0 { -1.0 } else { 1.0 };
    [f32::from_bits(flags), f32::from_bits(0xff), 0.0, tmax, x, y, z, 0.0, 0.0, 0.0, towards, 0.0]
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn rays_find_triangles_and_boxes() {
    if !Gpu::get().can_run(Features::EXPERIMENTAL_RAY_QUERY) {
        return;
    }
    const NO_OPAQUE: u32 = 2;
    let triangle = |t, is_front, candidates| {
        [1.0, t, 42.0, 1.0, 0.0, 1.0, 0.25, 0.5, is_front, 4.0, -4.0, candidates]
    };
    let miss = |candidates| [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, candidates];
    let (rays, expected): (Vec<_>, Vec<_>) = [
        (ray(0, 9.0, [0.25, 0.5, 0.0]), triangle(4.0, 0.0, 0.0)),
        (ray(0, 9.0, [0.25, 0.5, 7.0]), triangle(3.0, 1.0, 0.0)),
        (ray(NO_OPAQUE, 9.0, [0.25, 0.5, 0.0]), triangle(4.0, 0.0, 2.0)),
        (ray(NO_OPAQUE, 9.0, [0.75, 0.125, 0.0]), miss(2.0)),
        (ray(0, 3.0, [0.25, 0.5, 0.0]), miss(0.0)),
        (
            ray(0, 9.0, [10.0, 0.0, 0.0]),
            [2.0, 2.5, 41.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 8.0],
        ),
        // The checks drop a hit past `tmax`, a range that is empty, and flags that conflict.
        (ray(0, 2.25, [10.0, 0.0, 0.0]), miss(8.0)),
        (ray(0, -1.0, [0.25, 0.5, 0.0]), miss(0.0)),
        (ray(3, 9.0, [0.25, 0.5, 0.0]), miss(0.0)),
        (ray(0, 9.0, [f32::NAN, 0.5, 0.0]), miss(0.0)),
    ]
    .into_iter()
    .unzip();
    shader("rays")
        .bind(0, 0, scene(AccelerationStructureFlags::empty()))
        .buffer(0, 1, &rays)
        .buffer(0, 2, &vec![[9f32; 12]; rays.len()])
        .dispatch([rays.len() as u32, 1, 1], |outcome| {
            for (actual, expected) in outcome.buffer::<[f32; 12]>(0, 2).iter().zip(&expected) {
                assert_close(actual, expected, 1e-5);
            }
        });
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn a_query_that_is_misused_gives_zeros() {
    if !Gpu::get().can_run(Features::EXPERIMENTAL_RAY_QUERY) {
        return;
    }
    Test::new(
        "enable wgpu_ray_query;
        @group(0) @binding(0) var scene: acceleration_structure;
        @group(0) @binding(1) var<storage, read_write> out: array<vec4u, 2>;
        fn kind(query: ptr<function, ray_query>) -> u32 {
            return rayQueryGetCommittedIntersection(query).kind;
        }
        @compute @workgroup_size(1) fn main() {
            for (var turn = 0; turn < 2; turn++) {
                var query: ray_query;
                out[turn].x = u32(rayQueryProceed(&query)) + kind(&query);
                rayQueryConfirmIntersection(&query);
                rayQueryInitialize(&query, scene, RayDesc(0, 0xff, 0, 9, vec3(0.25, 0.5, 0), vec3(0, 0, 1)));
                out[turn].y = kind(&query);
                while rayQueryProceed(&query) {}
                out[turn].z = rayQueryGetCandidateIntersection(&query).kind;
                out[turn].w = kind(&query);
            }
        }",
    )
    .options(DIALECT)
    .bind(0, 0, scene(AccelerationStructureFlags::empty()))
    .buffer(0, 1, &[9u32; 8])
    .dispatch([1, 1, 1], |outcome| assert_eq!(outcome.buffer::<[u32; 4]>(0, 1), [[0, 0, 0, 1]; 2]));
}

#[test]
#[ignore = "needs Vulkan and spirv-val; run scripts/test"]
fn a_hit_gives_its_corners() {
    if !Gpu::get().can_run(Features::EXPERIMENTAL_RAY_HIT_VERTEX_RETURN) {
        return;
    }
    shader("ray_vertices")
        .routes(&[Route::Spirv])
        .bind(0, 0, scene(AccelerationStructureFlags::ALLOW_RAY_HIT_VERTEX_RETURN))
        .buffer(0, 1, &[9f32; 24])
        .dispatch([1, 1, 1], |outcome| {
            let corners = [0.0, 0.0, 0.0, 9.0, 1.0, 0.0, 0.0, 9.0, 0.0, 1.0, 0.0, 9.0];
            assert_eq!(outcome.buffer::<[f32; 12]>(0, 1), [corners; 2]);
        });
}
