//! Declaring types.

use smalt_transforms::sem::{
    Access, AddressSpace, Count, Dimension, Member, Scalar, Struct, TexelFormat, Texture,
    TextureClass, Type, TypeId,
};
use spirv::{Capability, Decoration, Dim, ImageFormat, Op, StorageClass};

use super::StorageImageFormat;
use super::section::Id;
use super::writer::{Words, Writer};

/// The forms of a type. Vulkan demands offsets and strides in buffers, and forbids them elsewhere.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    None,
    Explicit,
    /// A struct that is the whole of a buffer.
    Block,
}

/// What has been declared for one type.
#[derive(Clone, Copy, Default)]
pub(super) struct TypeIds {
    by_layout: [Id; 3],
    pointers: [Id; AddressSpace::ALL.len()],
}

impl Writer<'_> {
    /// The type of a value or a pointer.
    #[inline]
    pub(super) fn ty(&mut self, ty: TypeId) -> Id {
        match ty.space() {
            Some(space) => self.pointer_type(space, ty.store()),
            None => self.type_with_layout(ty, Layout::None),
        }
    }

    #[inline]
    pub(super) fn type_with_layout(&mut self, ty: TypeId, layout: Layout) -> Id {
        match self.types[ty.index()].by_layout[layout as usize] {
            0 => self.declare_type(ty, layout),
            id => id,
        }
    }

    #[inline]
    pub(super) fn pointer_type(&mut self, space: AddressSpace, store: TypeId) -> Id {
        match self.types[store.index()].pointers[space as usize] {
            0 => self.declare_pointer_type(space, store),
            id => id,
        }
    }

    #[cold]
    fn declare_pointer_type(&mut self, space: AddressSpace, store: TypeId) -> Id {
        let layout = if space.is_host_shared() { Layout::Explicit } else { Layout::None };
        let pointee = self.type_with_layout(store, layout);
        let id = self.new_type(Op::TypePointer, &[storage_class(space) as u32, pointee]);
        self.types[store.index()].pointers[space as usize] = id;
        id
    }

    /// A type that SPIR-V allows only once, or that is not worth having twice.
    pub(super) fn unique_type(&mut self, op: Op, operands: &[u32]) -> Id {
        let key = (op, Words::from_slice(operands));
        if let Some(&id) = self.unique.get(&key) {
            return id;
        }
        let id = self.new_type(op, operands);
        self.unique.insert(key, id);
        id
    }

    pub(super) fn new_type(&mut self, op: Op, operands: &[u32]) -> Id {
        let id = self.new_id();
        self.declarations.push_list(op, [id], operands);
        id
    }

    #[cold]
    fn declare_type(&mut self, ty: TypeId, layout: Layout) -> Id {
        let module = self.module;
        let id = match module.types.get(ty) {
            Type::Array { element, count } => self.array_type(element, count, layout),
            Type::Struct(id) => self.struct_type(&module.types[id], layout),
            Type::BindingArray { element, count } => {
                if count.fixed().is_none() {
                    self.require(Capability::RuntimeDescriptorArray);
                }
                let element = self.type_with_layout(element, layout);
                self.row_of(element, count)
            }
            _ if layout != Layout::None => self.ty(ty),
            Type::Void => self.new_type(Op::TypeVoid, &[]),
            Type::Scalar(scalar) => self.scalar_type(scalar),
            Type::Vector { size, scalar } => {
                let component = self.ty(TypeId::of(scalar));
                self.new_type(Op::TypeVector, &[component, size])
            }
            Type::Matrix { columns, rows, scalar } => {
                let column = self.ty(TypeId::vector(rows, scalar));
                self.new_type(Op::TypeMatrix, &[column, columns])
            }
            Type::Atomic(scalar) => self.ty(TypeId::of(scalar)),
            Type::Sampler { .. } => self.unique_type(Op::TypeSampler, &[]),
            Type::Texture(texture) => self.image_type(texture),
            Type::AccelerationStructure { .. } => self.ray_type(Op::TypeAccelerationStructureKHR),
            Type::RayQuery { .. } => self.ray_type(Op::TypeRayQueryKHR),
            Type::SubgroupMatrix(matrix) => self.subgroup_matrix_type(matrix),
            other => unreachable!("lowering leaves no {other:?}"),
        };
        self.types[ty.index()].by_layout[layout as usize] = id;
        id
    }

    fn scalar_type(&mut self, scalar: Scalar) -> Id {
        match scalar {
            Scalar::Bool => return self.new_type(Op::TypeBool, &[]),
            Scalar::I32 | Scalar::U32 | Scalar::F32 => {}
            Scalar::F16 => self.require(Capability::Float16),
            Scalar::F64 => self.require(Capability::Float64),
            Scalar::I16 | Scalar::U16 => self.require(Capability::Int16),
            Scalar::I64 | Scalar::U64 => self.require(Capability::Int64),
            other => unreachable!("SPIR-V has no `{other}`"),
        }
        if scalar.is_float() {
            self.new_type(Op::TypeFloat, &[scalar.bits()])
        } else {
            self.new_type(Op::TypeInt, &[scalar.bits(), scalar.is_signed().into()])
        }
    }

    fn ray_type(&mut self, op: Op) -> Id {
        self.require(Capability::RayQueryKHR);
        self.unique_type(op, &[])
    }

    /// An array with no stride.
    fn row_of(&mut self, element: Id, count: Count) -> Id {
        match count.fixed() {
            Some(count) => {
                let count = self.u32(count);
                self.new_type(Op::TypeArray, &[element, count])
            }
            None => self.new_type(Op::TypeRuntimeArray, &[element]),
        }
    }

    fn array_type(&mut self, element: TypeId, count: Count, layout: Layout) -> Id {
        let element_id = self.type_with_layout(element, layout);
        let id = self.row_of(element_id, count);
        if layout != Layout::None {
            self.decorate(id, Decoration::ArrayStride, &[self.module.types.stride_of(element)]);
        }
        id
    }

    fn struct_type(&mut self, definition: &Struct, layout: Layout) -> Id {
        let id = self.members_type(&definition.members, layout);
        self.name(id, definition.name);
        id
    }

    /// A struct with these members.
    pub(super) fn members_type(&mut self, members: &[Member], layout: Layout) -> Id {
        let inner = if layout == Layout::None { layout } else { Layout::Explicit };
        let types: Words =
            members.iter().map(|member| self.type_with_layout(member.ty, inner)).collect();
        let id = self.new_type(Op::TypeStruct, &types);
        if layout == Layout::Block {
            self.decorate(id, Decoration::Block, &[]);
        }
        for (member, index) in members.iter().zip(0..) {
            self.name_member(id, index, member.name);
            if layout != Layout::None {
                self.lay_out_member(id, index, member);
            }
        }
        id
    }

    fn lay_out_member(&mut self, id: Id, index: u32, member: &Member) {
        let (types, annotations) = (&self.module.types, &mut self.annotations);
        annotations.push(Op::MemberDecorate, [id, index, Decoration::Offset as u32, member.offset]);
        // The member says how a matrix is laid out, even one inside arrays.
        let mut ty = member.ty;
        while let Type::Array { element, .. } = types.get(ty) {
            ty = element;
        }
        if let Type::Matrix { rows, scalar, .. } = types.get(ty) {
            let stride = types.stride_of(TypeId::vector(rows, scalar));
            annotations.push(Op::MemberDecorate, [id, index, Decoration::ColMajor as u32]);
            annotations
                .push(Op::MemberDecorate, [id, index, Decoration::MatrixStride as u32, stride]);
        }
    }

    fn image_type(&mut self, texture: Texture) -> Id {
        // An atomic function needs the format, and so does a channel of 64 bits.
        let declares_format = self.declares_formats()
            || matches!(
                texture.class,
                TextureClass::Storage(TexelFormat::R64Uint, _)
                    | TextureClass::Storage(
                        TexelFormat::R32Uint | TexelFormat::R32Sint,
                        Access::Atomic
                    )
            );
        let storage = match texture.class {
            TextureClass::Storage(format, access) => {
                // Vulkan asks for these by the variable's decorations, whatever the code does.
                if !declares_format && access.can_read() {
                    self.require(Capability::StorageImageReadWithoutFormat);
                }
                if !declares_format && access.can_write() {
                    self.require(Capability::StorageImageWriteWithoutFormat);
                }
                Some(format)
            }
            _ => None,
        };
        let (dim, capability) = match texture.dimension {
            Dimension::D1 if storage.is_some() => (Dim::Dim1D, Capability::Image1D),
            Dimension::D1 => (Dim::Dim1D, Capability::Sampled1D),
            Dimension::D3 => (Dim::Dim3D, Capability::Shader),
            Dimension::Cube => (Dim::DimCube, Capability::Shader),
            Dimension::CubeArray => (Dim::DimCube, Capability::SampledCubeArray),
            Dimension::Buffer => (Dim::DimBuffer, Capability::ImageBuffer),
            Dimension::D2 | Dimension::D2Array => (Dim::Dim2D, Capability::Shader),
            other => unreachable!("SPIR-V has no `{other}` image"),
        };
        self.require(capability);
        let declared = storage.filter(|_| declares_format);
        let (format, capability) =
            declared.map_or((ImageFormat::Unknown, Capability::Shader), image_format);
        self.require(capability);
        // Depth stays 0 for depth textures too: Vulkan ignores it, and other values upset drivers.
        let operands = [
            self.ty(TypeId::of(texture.scalar())),
            dim as u32,
            0,
            texture.dimension.is_arrayed().into(),
            texture.is_multisampled().into(),
            if storage.is_some() { 2 } else { 1 },
            format as u32,
        ];
        self.unique_type(Op::TypeImage, &operands)
    }

    pub(super) fn declares_formats(&self) -> bool {
        self.device.storage_image_format == StorageImageFormat::Declared
    }
}

pub(super) fn storage_class(space: AddressSpace) -> StorageClass {
    match space {
        AddressSpace::Function => StorageClass::Function,
        AddressSpace::Private => StorageClass::Private,
        AddressSpace::Workgroup => StorageClass::Workgroup,
        AddressSpace::Uniform => StorageClass::Uniform,
        AddressSpace::Storage => StorageClass::StorageBuffer,
        AddressSpace::Immediate => StorageClass::PushConstant,
        AddressSpace::Handle => StorageClass::UniformConstant,
        other => unreachable!("SPIR-V has no storage class for `{other}`"),
    }
}

/// A format, and the capability that it needs.
fn image_format(format: TexelFormat) -> (ImageFormat, Capability) {
    use TexelFormat::*;
    let basic = |format| (format, Capability::Shader);
    let extended = |format| (format, Capability::StorageImageExtendedFormats);
    match format {
        Rgba8Unorm | Bgra8Unorm => basic(ImageFormat::Rgba8),
        Rgba8Snorm => basic(ImageFormat::Rgba8Snorm),
        Rgba8Uint => basic(ImageFormat::Rgba8ui),
        Rgba8Sint => basic(ImageFormat::Rgba8i),
        Rgba16Uint => basic(ImageFormat::Rgba16ui),
        Rgba16Sint => basic(ImageFormat::Rgba16i),
        Rgba16Float => basic(ImageFormat::Rgba16f),
        R32Uint => basic(ImageFormat::R32ui),
        R32Sint => basic(ImageFormat::R32i),
        R32Float => basic(ImageFormat::R32f),
        Rgba32Uint => basic(ImageFormat::Rgba32ui),
        Rgba32Sint => basic(ImageFormat::Rgba32i),
        Rgba32Float => basic(ImageFormat::Rgba32f),
        Rg32Uint => extended(ImageFormat::Rg32ui),
        Rg32Sint => extended(ImageFormat::Rg32i),
        Rg32Float => extended(ImageFormat::Rg32f),
        Rgba16Unorm => extended(ImageFormat::Rgba16),
        Rgba16Snorm => extended(ImageFormat::Rgba16Snorm),
        Rg8Unorm => extended(ImageFormat::Rg8),
        Rg8Snorm => extended(ImageFormat::Rg8Snorm),
        Rg8Uint => extended(ImageFormat::Rg8ui),
        Rg8Sint => extended(ImageFormat::Rg8i),
        Rg16Unorm => extended(ImageFormat::Rg16),
        Rg16Snorm => extended(ImageFormat::Rg16Snorm),
        Rg16Uint => extended(ImageFormat::Rg16ui),
        Rg16Sint => extended(ImageFormat::Rg16i),
        Rg16Float => extended(ImageFormat::Rg16f),
        R8Unorm => extended(ImageFormat::R8),
        R8Snorm => extended(ImageFormat::R8Snorm),
        R8Uint => extended(ImageFormat::R8ui),
        R8Sint => extended(ImageFormat::R8i),
        R16Unorm => extended(ImageFormat::R16),
        R16Snorm => extended(ImageFormat::R16Snorm),
        R16Uint => extended(ImageFormat::R16ui),
        R16Sint => extended(ImageFormat::R16i),
        R16Float => extended(ImageFormat::R16f),
        Rgb10a2Unorm => extended(ImageFormat::Rgb10A2),
        Rgb10a2Uint => extended(ImageFormat::Rgb10a2ui),
        Rg11b10Ufloat => extended(ImageFormat::R11fG11fB10f),
        R64Uint => (ImageFormat::R64ui, Capability::Int64ImageEXT),
        other => unreachable!("`{other}` has no image format"),
    }
}
