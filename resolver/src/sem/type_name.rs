//! Types as WGSL spells them.

use std::fmt::{self, Display};

use super::{AddressSpace, Count, Module, Type, TypeId};

impl Module {
    /// A type as WGSL spells it, for messages and for the text of helper functions.
    pub fn type_name(&self, ty: TypeId) -> impl Display + '_ {
        fmt::from_fn(move |f| self.write_type(ty, f))
    }

    fn write_type(&self, ty: TypeId, f: &mut fmt::Formatter) -> fmt::Result {
        match self.types.get(ty) {
            Type::Void => f.write_str("void"),
            Type::Scalar(scalar) => write!(f, "{scalar}"),
            Type::Vector { size, scalar } => write!(f, "vec{size}<{scalar}>"),
            Type::Matrix { columns, rows, scalar } => write!(f, "mat{columns}x{rows}<{scalar}>"),
            Type::Atomic(scalar) => write!(f, "atomic<{scalar}>"),
            Type::Array { element, count: Count::Runtime } => {
                write!(f, "array<{}>", self.type_name(element))
            }
            Type::Array { element, count } => {
                write!(f, "array<{}, {}>", self.type_name(element), self.count_name(count))
            }
            Type::Struct(id) => f.write_str(&self.names[self.types[id].name]),
            Type::Buffer(Count::Runtime) => f.write_str("buffer"),
            Type::Buffer(size) => write!(f, "buffer<{}>", self.count_name(size)),
            Type::Sampler { comparison: false } => f.write_str("sampler"),
            Type::Sampler { comparison: true } => f.write_str("sampler_comparison"),
            Type::Texture(texture) => write!(f, "{texture}"),
            Type::BindingArray { element, count: Count::Fixed(count) } => {
                write!(f, "binding_array<{}, {count}>", self.type_name(element))
            }
            Type::BindingArray { element, .. } => {
                write!(f, "binding_array<{}>", self.type_name(element))
            }
            Type::AccelerationStructure { vertex_return } => {
                write!(f, "acceleration_structure{}", ray_template(vertex_return))
            }
            Type::RayQuery { vertex_return } => {
                write!(f, "ray_query{}", ray_template(vertex_return))
            }
            Type::SubgroupMatrix(matrix) => write!(f, "{matrix}"),
            Type::Pointer(view) | Type::Reference(view) => {
                let kind = if ty.is_pointer() { "ptr" } else { "ref" };
                write!(f, "{kind}<{}, {}", view.space, self.type_name(view.store))?;
                if view.space == AddressSpace::Storage {
                    write!(f, ", {}", view.access)?;
                }
                f.write_str(">")
            }
        }
    }

    fn count_name(&self, count: Count) -> impl Display + '_ {
        fmt::from_fn(move |f| match count {
            Count::Fixed(count) => write!(f, "{count}"),
            Count::Override(id) => {
                match self.overrides.get(id).and_then(|declared| declared.name) {
                    Some(name) => f.write_str(&self.names[name]),
                    None => f.write_str("[override-expression]"),
                }
            }
            Count::Runtime => Ok(()),
        })
    }
}

fn ray_template(vertex_return: bool) -> &'static str {
    if vertex_return { "<vertex_return>" } else { "" }
}
