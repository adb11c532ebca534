//! The names that the native extensions predeclare.

use crate::resolve::predeclared::Generator;
use crate::resolve::{Meaning, Resolver};
use crate::sem::*;

impl Resolver<'_> {
    /// A name that a standard shader may well have mistyped, such as `A`, means something only with
    /// its extension. The others always do, so that their error can name the extension.
    #[cold]
    pub(in crate::resolve) fn native_name(&mut self, name: &str) -> Option<Meaning> {
        let has_rays = self.has(Extension::WgpuRayQuery);
        let generator = match name {
            "i64" | "u64" | "f64" | "i16" | "u16" => {
                return Some(Meaning::Type(TypeId::of(Scalar::from_name(name)?)));
            }
            "push_constant" | "vertex_return" => return Some(Meaning::Enumerant),
            "A" | "B" | "C" => {
                return self.has(Extension::WgpuCooperativeMatrix).then_some(Meaning::Enumerant);
            }
            "i8" | "u8" | "row_major" | "col_major" => {
                return self.has(Extension::ChromiumSubgroupMatrix).then_some(Meaning::Enumerant);
            }
            "RayDesc" if has_rays => return Some(self.ray_struct(Predeclared::RayDesc)),
            "RayIntersection" if has_rays => {
                return Some(self.ray_struct(Predeclared::RayIntersection));
            }
            _ if has_rays && let Some(value) = ray_constant(name) => {
                return Some(Meaning::Const(self.module.constants.scalar(value)));
            }
            "binding_array" => Generator::BindingArray,
            "acceleration_structure" => Generator::AccelerationStructure,
            "ray_query" => Generator::RayQuery,
            "coop_mat8x8" => Generator::CooperativeMatrix { size: 8 },
            "coop_mat16x16" => Generator::CooperativeMatrix { size: 16 },
            _ => Generator::SubgroupMatrix(MatrixRole::from_name(
                name.strip_prefix("subgroup_matrix_")?,
            )?),
        };
        Some(Meaning::Generator(generator))
    }

    fn ray_struct(&mut self, which: Predeclared) -> Meaning {
        self.module.may_be_native = true;
        Meaning::Type(self.module.predeclared_struct(which))
    }
}

pub(in crate::resolve) fn ray_constant(name: &str) -> Option<u32> {
    Some(match name.strip_prefix("RAY_")? {
        "QUERY_INTERSECTION_NONE" | "FLAG_NONE" => 0,
        "QUERY_INTERSECTION_TRIANGLE" => 1,
        "QUERY_INTERSECTION_GENERATED" => 2,
        "QUERY_INTERSECTION_AABB" => 3,
        "FLAG_FORCE_OPAQUE" => 0x1,
        "FLAG_FORCE_NO_OPAQUE" => 0x2,
        "FLAG_TERMINATE_ON_FIRST_HIT" => 0x4,
        "FLAG_SKIP_CLOSEST_HIT_SHADER" => 0x8,
        "FLAG_CULL_BACK_FACING" => 0x10,
        "FLAG_CULL_FRONT_FACING" => 0x20,
        "FLAG_CULL_OPAQUE" => 0x40,
        "FLAG_CULL_NO_OPAQUE" => 0x80,
        "FLAG_SKIP_TRIANGLES" => 0x100,
        "FLAG_SKIP_AABBS" => 0x200,
        _ => return None,
    })
}
