//! The signatures of the native functions whose types the table's patterns cannot describe.

use super::{Builtin, BuiltinTraits, Signature};
use crate::sem::*;

impl Builtin {
    #[cold]
    pub(super) fn native_signature(
        self,
        module: &mut Module,
        template: Option<TypeId>,
        args: &[TypeId],
    ) -> Option<Signature> {
        if self.is(BuiltinTraits::RAY_QUERY) {
            return self.ray_signature(module, args);
        }
        if self.is(BuiltinTraits::SUBGROUP_MATRIX) {
            return self.matrix_signature(&mut module.types, template, args);
        }
        match (self, args) {
            (Builtin::SubgroupBarrier, []) => taking(args, &[], TypeId::VOID),
            (Builtin::DebugPrintf, [TypeId::U32, ..]) => {
                let concrete = |&arg: &TypeId| Some(TypeId::of(arg.scalar()?.concrete()));
                taking(args, &args.iter().map(concrete).collect::<Option<Vec<_>>>()?, TypeId::VOID)
            }
            _ => None,
        }
    }

    fn ray_signature(self, module: &mut Module, args: &[TypeId]) -> Option<Signature> {
        use Builtin::*;
        let query = *args.first().filter(|first| first.is_pointer())?;
        let Type::RayQuery { vertex_return } = module.types.get(query.store()) else { return None };
        match self {
            RayQueryInitialize => {
                let scene = *args.get(1)?;
                let Type::AccelerationStructure { vertex_return: has_vertices } =
                    module.types.get(scene)
                else {
                    return None;
                };
                let params = [query, scene, module.predeclared_struct(Predeclared::RayDesc)];
                taking(args, &params, TypeId::VOID).filter(|_| has_vertices || !vertex_return)
            }
            RayQueryProceed => taking(args, &[query], TypeId::BOOL),
            RayQueryGenerateIntersection => taking(args, &[query, TypeId::F32], TypeId::VOID),
            RayQueryGetCandidateIntersection | RayQueryGetCommittedIntersection => {
                taking(args, &[query], module.predeclared_struct(Predeclared::RayIntersection))
            }
            GetCandidateHitVertexPositions | GetCommittedHitVertexPositions => {
                let corners = module.types.array(TypeId::vector(3, Scalar::F32), Count::Fixed(3));
                taking(args, &[query], corners).filter(|_| vertex_return)
            }
            _ => taking(args, &[query], TypeId::VOID),
        }
    }

    /// Chromium's functions take wgpu's matrices here, since lowering makes them do so. The
    /// resolver keeps the two apart in a shader.
    fn matrix_signature(
        self,
        types: &mut Types,
        template: Option<TypeId>,
        args: &[TypeId],
    ) -> Option<Signature> {
        use Builtin::*;
        let matrix = |ty: TypeId| types.as_subgroup_matrix(ty);
        let scalar_of = |ty: TypeId| Some(TypeId::of(matrix(ty)?.element.scalar()));
        let integer = |ty: TypeId| if ty == TypeId::I32 { ty } else { TypeId::U32 };
        // An abstract number is an `i32`, so that a negative one is reported as that.
        let index = |ty: TypeId| {
            integer(ty.scalar().map_or(ty, |scalar| ty.with_scalar(scalar.concrete())))
        };
        match (self, args) {
            (SubgroupMatrixFill, []) => template
                .filter(|&ty| types.has(ty, Traits::HAS_SUBGROUP_MATRIX))
                .and_then(|ty| taking(args, &[], ty)),
            (SubgroupMatrixFill, _) => taking(args, &[scalar_of(template?)?], template?),
            (CoopAdd | CoopSubtract, &[first, _]) => {
                matrix(first).and_then(|_| taking(args, &[first, first], first))
            }
            (CoopScale, &[_, second]) if matrix(second).is_some() => {
                taking(args, &[scalar_of(second)?, second], second)
            }
            (
                SubgroupMatrixScalarAdd
                | SubgroupMatrixScalarSubtract
                | SubgroupMatrixScalarMultiply
                | CoopScale,
                &[first, _],
            ) => taking(args, &[first, scalar_of(first)?], first),
            (CoopLoad | CoopLoadT, &[first, _]) if is_element(first, scalar_of(template?)?) => {
                taking(args, &[first, TypeId::U32], template?)
            }
            (CoopStore | CoopStoreT, &[value, first, _])
                if is_element(first, scalar_of(value)?) && is_writable(first) =>
            {
                taking(args, &[value, first, TypeId::U32], TypeId::VOID)
            }
            (SubgroupMatrixLoad, &[array, offset, _, stride])
                if holds(types, array, matrix(template?)?) =>
            {
                taking(args, &[array, index(offset), TypeId::BOOL, index(stride)], template?)
            }
            (SubgroupMatrixStore, &[array, offset, value, _, stride])
                if holds(types, array, matrix(value)?) && is_writable(array) =>
            {
                let params = [array, index(offset), value, TypeId::BOOL, index(stride)];
                taking(args, &params, TypeId::VOID)
            }
            (SubgroupMatrixMultiply, &[left, right]) => {
                let fits = multiplies(matrix(left)?, matrix(right)?, matrix(template?)?);
                taking(args, args, template?).filter(|_| fits)
            }
            (SubgroupMatrixMultiplyAccumulate | CoopMultiplyAdd, &[left, right, sum]) => {
                let fits = multiplies(matrix(left)?, matrix(right)?, matrix(sum)?);
                taking(args, args, sum).filter(|_| fits)
            }
            _ => None,
        }
    }
}

/// A signature, if each of `args` is of its parameter's type or converts to it.
fn taking(args: &[TypeId], params: &[TypeId], result: TypeId) -> Option<Signature> {
    let fits = |(&arg, &param): (&TypeId, &TypeId)| match (arg.scalar(), param.scalar()) {
        (Some(from), Some(to)) => arg.shape() == param.shape() && from.converts_to(to),
        _ => arg == param,
    };
    (args.len() == params.len() && args.iter().zip(params).all(fits))
        .then(|| Signature { params: params.into(), result })
}

fn is_shared(pointer: TypeId) -> bool {
    pointer.is_pointer()
        && matches!(pointer.space(), Some(AddressSpace::Storage | AddressSpace::Workgroup))
}

fn is_writable(pointer: TypeId) -> bool {
    pointer.view().is_some_and(|view| view.access.can_write())
}

/// Whether `pointer` leads to a `scalar`, or to a vector of them, where a matrix may be.
fn is_element(pointer: TypeId, scalar: TypeId) -> bool {
    let store = pointer.store();
    is_shared(pointer) && store.width().is_some() && store.scalar() == scalar.scalar()
}

/// Whether `pointer` leads to an array whose bytes may be read as `matrix`.
fn holds(types: &Types, pointer: TypeId, matrix: SubgroupMatrix) -> bool {
    let Type::Array { element, .. } = types.get(pointer.store()) else { return false };
    is_shared(pointer)
        && element.width().is_some()
        && matches!(element.scalar(), Some(Scalar::F32 | Scalar::F16 | Scalar::I32 | Scalar::U32))
        && types.stride_of(element) >= matrix.element.size()
}

fn multiplies(left: SubgroupMatrix, right: SubgroupMatrix, sum: SubgroupMatrix) -> bool {
    [left.role, right.role, sum.role] == MatrixRole::ALL
        && (left.columns, left.rows, right.columns) == (right.rows, sum.rows, sum.columns)
        && left.element == right.element
        && (sum.is_cooperative || left.element.accumulates_in(sum.element))
}
