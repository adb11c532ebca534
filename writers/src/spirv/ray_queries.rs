//! Ray queries.

use smalt_transforms::sem::{Builtin, ExprId, Scalar, TypeId};
use spirv::{Capability, Op, SelectionControl};

use super::function::FunctionWriter;
use super::section::Id;

// The values of `RayIntersection.kind`.
const NONE: u32 = 0;
const TRIANGLE: u32 = 1;
const AABB: u32 = 3;

impl FunctionWriter<'_, '_> {
    pub(super) fn ray_function(&mut self, builtin: Builtin, args: &[ExprId], ty: TypeId) -> Id {
        use Builtin::*;
        let query = self.value(args[0]);
        let (op, operands) = match builtin {
            RayQueryProceed => return self.op(Op::RayQueryProceedKHR, ty, &[query]),
            RayQueryGetCandidateIntersection => return self.intersection(query, false, ty),
            RayQueryGetCommittedIntersection => return self.intersection(query, true, ty),
            GetCandidateHitVertexPositions | GetCommittedHitVertexPositions => {
                self.writer.require(Capability::RayQueryPositionFetchKHR);
                let which = self.writer.u32((builtin == GetCommittedHitVertexPositions).into());
                let op = Op::RayQueryGetIntersectionTriangleVertexPositionsKHR;
                return self.op(op, ty, &[query, which]);
            }
            RayQueryInitialize => {
                // The flags may say to skip triangles or boxes.
                self.writer.require(Capability::RayTraversalPrimitiveCullingKHR);
                let (scene, ray) = (self.value(args[1]), self.typed_value(args[2]));
                let [flags, mask, tmin, tmax, origin, direction] =
                    [0, 1, 2, 3, 4, 5].map(|member| self.extract(ray, member));
                let operands = vec![query, scene, flags, mask, origin, tmin, direction, tmax];
                (Op::RayQueryInitializeKHR, operands)
            }
            RayQueryGenerateIntersection => {
                (Op::RayQueryGenerateIntersectionKHR, vec![query, self.value(args[1])])
            }
            RayQueryConfirmIntersection => (Op::RayQueryConfirmIntersectionKHR, vec![query]),
            RayQueryTerminate => (Op::RayQueryTerminateKHR, vec![query]),
            _ => unreachable!("`{builtin}` takes no ray query"),
        };
        self.writer.functions.push_list(op, [], &operands);
        0
    }

    /// A `RayIntersection`. Asking for a member that does not apply is undefined, and it is zero.
    fn intersection(&mut self, query: Id, is_committed: bool, ty: TypeId) -> Id {
        let operands = [query, self.writer.u32(is_committed.into())];
        let mut kind = self.op(Op::RayQueryGetIntersectionTypeKHR, TypeId::U32, &operands);
        let [none, triangle] = [NONE, TRIANGLE].map(|kind| self.writer.u32(kind));
        if !is_committed {
            // A candidate's type is 0 for a triangle.
            let is_triangle = self.op(Op::IEqual, TypeId::BOOL, &[kind, none]);
            let aabb = self.writer.u32(AABB);
            kind = self.op(Op::Select, TypeId::U32, &[is_triangle, triangle, aabb]);
        }
        let is_triangle = self.op(Op::IEqual, TypeId::BOOL, &[kind, triangle]);
        let exists = self.op(Op::INotEqual, TypeId::BOOL, &[kind, none]);
        self.zero_unless(exists, ty, |this| {
            let get = |this: &mut Self, op, ty| this.op(op, ty, &operands);
            let of_triangle = |this: &mut Self, op, ty| {
                this.zero_unless(is_triangle, ty, |this| get(this, op, ty))
            };
            let (index, transform) = (TypeId::U32, TypeId::matrix(4, 3, Scalar::F32));
            let weights = TypeId::vector(2, Scalar::F32);
            let members = [
                kind,
                match is_committed {
                    true => get(this, Op::RayQueryGetIntersectionTKHR, TypeId::F32),
                    false => of_triangle(this, Op::RayQueryGetIntersectionTKHR, TypeId::F32),
                },
                get(this, Op::RayQueryGetIntersectionInstanceCustomIndexKHR, index),
                get(this, Op::RayQueryGetIntersectionInstanceIdKHR, index),
                get(
                    this,
                    Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
                    index,
                ),
                get(this, Op::RayQueryGetIntersectionGeometryIndexKHR, index),
                get(this, Op::RayQueryGetIntersectionPrimitiveIndexKHR, index),
                of_triangle(this, Op::RayQueryGetIntersectionBarycentricsKHR, weights),
                of_triangle(this, Op::RayQueryGetIntersectionFrontFaceKHR, TypeId::BOOL),
                get(this, Op::RayQueryGetIntersectionObjectToWorldKHR, transform),
                get(this, Op::RayQueryGetIntersectionWorldToObjectKHR, transform),
            ];
            this.op(Op::CompositeConstruct, ty, &members)
        })
    }

    /// What `compute` gives if `condition` holds. Otherwise it does not run.
    fn zero_unless(
        &mut self,
        condition: Id,
        ty: TypeId,
        compute: impl FnOnce(&mut Self) -> Id,
    ) -> Id {
        let [accept, merge] = self.new_labels();
        let before = self.block.expect("an expression is in a block");
        self.writer.functions.push(Op::SelectionMerge, [merge, SelectionControl::NONE.bits()]);
        self.jump(Op::BranchConditional, [condition, accept, merge]);
        self.begin_block(accept);
        let value = compute(self);
        let after = self.block.expect("an expression is in a block");
        self.jump(Op::Branch, [merge]);
        self.begin_block(merge);
        let zero = self.writer.zero(ty);
        self.op(Op::Phi, ty, &[zero, before, value, after])
    }
}
