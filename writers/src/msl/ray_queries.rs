//! Ray queries.

use smalt_transforms::sem::Builtin;

use crate::c_like::Spelling::{self, Helper, Pattern};

pub(super) const SCENE: &str = "metal::raytracing::instance_acceleration_structure";
pub(super) const QUERY: &str = "metal::raytracing::intersection_query<\
    metal::raytracing::instancing, metal::raytracing::triangle_data>";

/// Metal has no table of shaders, so `sbt_record_offset` stays zero.
pub(super) fn spelling(builtin: Builtin) -> Spelling {
    use Builtin::*;
    match builtin {
        RayQueryInitialize => Helper(&[
            "namespace rt = metal::raytracing;",
            "rt::intersection_params params;",
            "if (c.flags & 0x1u) params.force_opacity(rt::forced_opacity::opaque);",
            "if (c.flags & 0x2u) params.force_opacity(rt::forced_opacity::non_opaque);",
            "if (c.flags & 0x4u) params.accept_any_intersection(true);",
            "if (c.flags & 0x10u) params.set_triangle_cull_mode(rt::triangle_cull_mode::back);",
            "if (c.flags & 0x20u) params.set_triangle_cull_mode(rt::triangle_cull_mode::front);",
            "if (c.flags & 0x40u) params.set_opacity_cull_mode(rt::opacity_cull_mode::opaque);",
            "if (c.flags & 0x80u) params.set_opacity_cull_mode(rt::opacity_cull_mode::non_opaque);",
            "if (c.flags & 0x100u) params.set_geometry_cull_mode(rt::geometry_cull_mode::triangle);",
            "if (c.flags & 0x200u) params.set_geometry_cull_mode(rt::geometry_cull_mode::bounding_box);",
            "a.reset(rt::ray(float3(c.origin), float3(c.dir), c.tmin, c.tmax), b, c.cull_mask, params);",
        ]),
        RayQueryProceed => Pattern("$0.next()"),
        RayQueryConfirmIntersection => Pattern("$0.commit_triangle_intersection()"),
        RayQueryGenerateIntersection => Pattern("$0.commit_bounding_box_intersection($1)"),
        RayQueryTerminate => Pattern("$0.abort()"),
        RayQueryGetCandidateIntersection => Helper(&[
            "$T hit = {};",
            "hit.kind = 3u;",
            "if (a.get_candidate_intersection_type() == metal::raytracing::intersection_type::triangle) {",
            "    hit.kind = 1u;",
            "    hit.t = a.get_candidate_triangle_distance();",
            "    hit.barycentrics = a.get_candidate_triangle_barycentric_coord();",
            "    hit.front_face = a.is_candidate_triangle_front_facing();",
            "}",
            "hit.instance_custom_data = a.get_candidate_user_instance_id();",
            "hit.instance_index = a.get_candidate_instance_id();",
            "hit.geometry_index = a.get_candidate_geometry_id();",
            "hit.primitive_index = a.get_candidate_primitive_id();",
            "hit.object_to_world = a.get_candidate_object_to_world_transform();",
            "hit.world_to_object = a.get_candidate_world_to_object_transform();",
            "return hit;",
        ]),
        RayQueryGetCommittedIntersection => Helper(&[
            "$T hit = {};",
            "auto kind = a.get_committed_intersection_type();",
            "if (kind == metal::raytracing::intersection_type::none) return hit;",
            "hit.kind = 2u;",
            "if (kind == metal::raytracing::intersection_type::triangle) {",
            "    hit.kind = 1u;",
            "    hit.barycentrics = a.get_committed_triangle_barycentric_coord();",
            "    hit.front_face = a.is_committed_triangle_front_facing();",
            "}",
            "hit.t = a.get_committed_distance();",
            "hit.instance_custom_data = a.get_committed_user_instance_id();",
            "hit.instance_index = a.get_committed_instance_id();",
            "hit.geometry_index = a.get_committed_geometry_id();",
            "hit.primitive_index = a.get_committed_primitive_id();",
            "hit.object_to_world = a.get_committed_object_to_world_transform();",
            "hit.world_to_object = a.get_committed_world_to_object_transform();",
            "return hit;",
        ]),
        _ => unreachable!("MSL has no `{builtin}`"),
    }
}
