//! Builtin functions that involve other invocations: atomics, barriers, subgroups and quads.

use smalt_transforms::sem::{AddressSpace, Builtin, Scalar, Type, TypeId};
use spirv::{Capability, GroupOperation, MemorySemantics, Op, Scope};

use super::builtins::Argument;
use super::function::FunctionWriter;
use super::operators::by_scalar;
use super::section::Id;
use super::writer::Words;

impl FunctionWriter<'_, '_> {
    pub(super) fn atomic(&mut self, builtin: Builtin, args: &[Argument], ty: TypeId) -> Id {
        let pointer = args[0].value;
        let is_float = self.module.may_be_native && self.require_for_atomic(pointer.ty);
        let scope = match pointer.ty.space() {
            Some(AddressSpace::Workgroup) => Scope::Workgroup,
            _ if self.writer.device.vulkan_memory_model => Scope::QueueFamily,
            _ => Scope::Device,
        };
        let (scope, relaxed) = (self.writer.u32(scope as u32), self.writer.u32(0));
        let mut operands = Words::from_slice(&[pointer.id, scope, relaxed]);
        if let [_, expected, new] = args {
            let (expected, new) = (expected.value, new.value);
            operands.extend([relaxed, new.id, expected.id]);
            let old = self.op(Op::AtomicCompareExchange, new.ty, &operands);
            let exchanged = self.op(Op::IEqual, TypeId::BOOL, &[old, expected.id]);
            return self.op(Op::CompositeConstruct, ty, &[old, exchanged]);
        }
        operands.extend(args.get(1).map(|arg| arg.value.id));
        let op = match builtin {
            Builtin::AtomicStore => {
                self.writer.functions.push_list(Op::AtomicStore, [], &operands);
                return 0;
            }
            Builtin::AtomicLoad => Op::AtomicLoad,
            Builtin::AtomicAdd | Builtin::AtomicSub if is_float => {
                self.writer.require(Capability::AtomicFloat32AddEXT);
                if builtin == Builtin::AtomicSub {
                    operands[3] = self.op(Op::FNegate, ty, &[operands[3]]);
                }
                Op::AtomicFAddEXT
            }
            Builtin::AtomicAdd => Op::AtomicIAdd,
            Builtin::AtomicSub => Op::AtomicISub,
            Builtin::AtomicMax if ty.scalar().is_some_and(Scalar::is_signed) => Op::AtomicSMax,
            Builtin::AtomicMax => Op::AtomicUMax,
            Builtin::AtomicMin if ty.scalar().is_some_and(Scalar::is_signed) => Op::AtomicSMin,
            Builtin::AtomicMin => Op::AtomicUMin,
            Builtin::AtomicAnd => Op::AtomicAnd,
            Builtin::AtomicOr => Op::AtomicOr,
            Builtin::AtomicXor => Op::AtomicXor,
            Builtin::AtomicExchange => Op::AtomicExchange,
            _ => unreachable!("`{builtin}` is not an atomic function"),
        };
        self.op(op, ty, &operands)
    }

    /// Notes what the atomic behind `pointer` needs of the device, and says whether it is a float.
    fn require_for_atomic(&mut self, pointer: TypeId) -> bool {
        let Type::Atomic(scalar) = self.module.types.get(pointer.store()) else { return false };
        let [of_buffer, of_workgroup] = match scalar {
            Scalar::F32 => ["shaderBufferFloat32Atomics", "shaderSharedFloat32Atomics"],
            Scalar::I64 | Scalar::U64 => {
                self.writer.require(Capability::Int64Atomics);
                ["shaderBufferInt64Atomics", "shaderSharedInt64Atomics"]
            }
            _ => return false,
        };
        let is_buffer = pointer.space() == Some(AddressSpace::Storage);
        self.writer.require_feature(if is_buffer { of_buffer } else { of_workgroup });
        scalar.is_float()
    }

    pub(super) fn barrier(&mut self, builtin: Builtin) -> Id {
        let mut semantics = MemorySemantics::ACQUIRE_RELEASE;
        semantics |= match builtin {
            Builtin::StorageBarrier => MemorySemantics::UNIFORM_MEMORY,
            Builtin::TextureBarrier => MemorySemantics::IMAGE_MEMORY,
            Builtin::WorkgroupBarrier | Builtin::SubgroupBarrier => {
                MemorySemantics::WORKGROUP_MEMORY
            }
            _ => unreachable!("lowering leaves no `{builtin}`"),
        };
        if self.writer.device.vulkan_memory_model {
            semantics |= MemorySemantics::MAKE_AVAILABLE | MemorySemantics::MAKE_VISIBLE;
        }
        let scope = if builtin == Builtin::SubgroupBarrier {
            self.writer.require(Capability::GroupNonUniform);
            Scope::Subgroup
        } else {
            Scope::Workgroup
        };
        let (scope, semantics) = (self.writer.u32(scope as u32), self.writer.u32(semantics.bits()));
        self.writer.functions.push(Op::ControlBarrier, [scope, scope, semantics]);
        0
    }

    pub(super) fn subgroup_operation(
        &mut self,
        builtin: Builtin,
        args: &[Argument],
        ty: TypeId,
    ) -> Id {
        let (op, capability) = subgroup_op(builtin, ty.scalar().expect("the result is numeric"));
        self.writer.require(Capability::GroupNonUniform);
        self.writer.require(capability);
        if matches!(ty.scalar(), Some(scalar) if scalar.size() != 4 && scalar != Scalar::F64) {
            self.writer.require_feature("shaderSubgroupExtendedTypes");
        }
        let mut operands = Words::from_slice(&[self.writer.u32(Scope::Subgroup as u32)]);
        if capability == Capability::GroupNonUniformArithmetic {
            operands.push(group_operation(builtin) as u32);
        }
        operands.extend(args.first().map(|arg| arg.value.id));
        // An invocation's number is unsigned, and must stay a constant where it is one.
        let last = match (builtin, args.get(1)) {
            (Builtin::QuadSwapX, _) => Some(self.writer.u32(0)),
            (Builtin::QuadSwapY, _) => Some(self.writer.u32(1)),
            (Builtin::QuadSwapDiagonal, _) => Some(self.writer.u32(2)),
            (_, lane) => lane.map(|lane| match self.constant_index(lane.expr) {
                Some(lane) => self.writer.u32(lane),
                None => self.convert(lane.value, TypeId::U32),
            }),
        };
        operands.extend(last);
        self.op(op, ty, &operands)
    }
}

fn subgroup_op(builtin: Builtin, scalar: Scalar) -> (Op, Capability) {
    use Builtin::*;
    let arithmetic = |float, signed, unsigned| {
        (by_scalar(scalar, float, signed, unsigned), Capability::GroupNonUniformArithmetic)
    };
    let bitwise = |op| (op, Capability::GroupNonUniformArithmetic);
    match builtin {
        SubgroupAdd | SubgroupExclusiveAdd | SubgroupInclusiveAdd => {
            arithmetic(Op::GroupNonUniformFAdd, Op::GroupNonUniformIAdd, Op::GroupNonUniformIAdd)
        }
        SubgroupMul | SubgroupExclusiveMul | SubgroupInclusiveMul => {
            arithmetic(Op::GroupNonUniformFMul, Op::GroupNonUniformIMul, Op::GroupNonUniformIMul)
        }
        SubgroupMax => {
            arithmetic(Op::GroupNonUniformFMax, Op::GroupNonUniformSMax, Op::GroupNonUniformUMax)
        }
        SubgroupMin => {
            arithmetic(Op::GroupNonUniformFMin, Op::GroupNonUniformSMin, Op::GroupNonUniformUMin)
        }
        SubgroupAnd => bitwise(Op::GroupNonUniformBitwiseAnd),
        SubgroupOr => bitwise(Op::GroupNonUniformBitwiseOr),
        SubgroupXor => bitwise(Op::GroupNonUniformBitwiseXor),
        SubgroupAll => (Op::GroupNonUniformAll, Capability::GroupNonUniformVote),
        SubgroupAny => (Op::GroupNonUniformAny, Capability::GroupNonUniformVote),
        SubgroupElect => (Op::GroupNonUniformElect, Capability::GroupNonUniform),
        SubgroupBallot => (Op::GroupNonUniformBallot, Capability::GroupNonUniformBallot),
        SubgroupBroadcast => (Op::GroupNonUniformBroadcast, Capability::GroupNonUniformBallot),
        SubgroupBroadcastFirst => {
            (Op::GroupNonUniformBroadcastFirst, Capability::GroupNonUniformBallot)
        }
        SubgroupShuffle => (Op::GroupNonUniformShuffle, Capability::GroupNonUniformShuffle),
        SubgroupShuffleXor => (Op::GroupNonUniformShuffleXor, Capability::GroupNonUniformShuffle),
        SubgroupShuffleUp => {
            (Op::GroupNonUniformShuffleUp, Capability::GroupNonUniformShuffleRelative)
        }
        SubgroupShuffleDown => {
            (Op::GroupNonUniformShuffleDown, Capability::GroupNonUniformShuffleRelative)
        }
        QuadBroadcast => (Op::GroupNonUniformQuadBroadcast, Capability::GroupNonUniformQuad),
        QuadSwapX | QuadSwapY | QuadSwapDiagonal => {
            (Op::GroupNonUniformQuadSwap, Capability::GroupNonUniformQuad)
        }
        _ => unreachable!("`{builtin}` is not a subgroup function"),
    }
}

fn group_operation(builtin: Builtin) -> GroupOperation {
    match builtin {
        Builtin::SubgroupExclusiveAdd | Builtin::SubgroupExclusiveMul => {
            GroupOperation::ExclusiveScan
        }
        Builtin::SubgroupInclusiveAdd | Builtin::SubgroupInclusiveMul => {
            GroupOperation::InclusiveScan
        }
        _ => GroupOperation::Reduce,
    }
}
