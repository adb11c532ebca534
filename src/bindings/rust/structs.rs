//! Rust structs that have the bytes of WGSL's, with every gap spelt out.

use std::collections::HashMap;

use super::{ALLOW, scope, type_scope};
use crate::bindings::code::Code;
use crate::bindings::{Result, unsupported};
use crate::reflection::{Member, Scalar, Shape, Struct};

/// The Rust name of each struct.
pub(super) struct Types<'a>(HashMap<&'a str, String>);

impl<'a> Types<'a> {
    pub fn new(structs: impl IntoIterator<Item = &'a Struct>) -> Self {
        let mut scope = type_scope();
        let names = structs.into_iter().map(|definition| definition.name.as_str());
        Types(names.map(|name| (name, scope.claim(name))).collect())
    }

    pub fn name(&self, name: &str) -> &str {
        &self.0[name]
    }

    /// A struct that ends in a runtime-sized array gets only the members before it.
    pub fn declare(&self, code: &mut Code, definition: &Struct) -> Result<()> {
        let name = self.name(&definition.name);
        let (members, tail) = match definition.members.split_last() {
            Some((last, rest)) if matches!(last.shape, Shape::Array { count: None, .. }) => {
                (rest, Some(last))
            }
            _ => (&definition.members[..], None),
        };
        let size = tail.map_or(definition.size, |tail| tail.offset);
        // Rust would round the size up, and an array of `f16` can start between two words.
        let packing = if size % 4 == 2 && tail.is_some() { ", packed(2)" } else { "" };
        write!(
            code,
            "
            {ALLOW}
            #[repr(C{packing})]
            #[derive(Clone, Copy, Debug, PartialEq, ::bytemuck::Pod, ::bytemuck::Zeroable)]
            pub struct {name} {{"
        );
        let fields = self.fields(code, members, size)?;
        write!(
            code,
            "}}

            impl Default for {name} {{
                fn default() -> Self {{
                    ::bytemuck::Zeroable::zeroed()
                }}
            }}

            const _: () = {{
                assert!(::core::mem::size_of::<{name}>() == {size});"
        );
        for (field, member) in fields.iter().zip(members) {
            write!(code, "assert!(::core::mem::offset_of!({name}, {field}) == {});", member.offset);
        }
        code.add("};");
        tail.map_or(Ok(()), |tail| self.tail(code, name, tail))
    }

    /// Writes the members and the gaps round them, and gives the name of each member.
    fn fields(&self, code: &mut Code, members: &[Member], size: u32) -> Result<Vec<String>> {
        let mut scope = scope();
        let names: Vec<_> = members.iter().map(|member| scope.claim(&member.name)).collect();
        let starts = members.iter().skip(1).map(|next| next.offset).chain([size]);
        for ((member, name), next) in members.iter().zip(&names).zip(starts) {
            write!(code, "pub {name}: {},", self.spell(&member.shape)?);
            let end = member.offset + member.size;
            if next > end {
                write!(code, "pub {}: [u8; {}],", scope.claim(&format!("_pad{end}")), next - end);
            }
        }
        Ok(names)
    }

    fn tail(&self, code: &mut Code, owner: &str, tail: &Member) -> Result<()> {
        let Shape::Array { element, stride, .. } = &tail.shape else { return Ok(()) };
        let element = self.element(element, *stride)?;
        write!(
            code,
            "
            {ALLOW}
            impl {owner} {{
                /// Where the runtime-sized `{name}` starts, and the bytes of each element.
                pub const ARRAY_OFFSET: u64 = {offset};
                pub const ARRAY_STRIDE: u64 = {stride};

                /// The bytes of a buffer that holds these members and then `{name}`.
                pub fn to_bytes(&self, elements: &[{element}]) -> ::std::vec::Vec<u8> {{
                    [::bytemuck::bytes_of(self), ::bytemuck::cast_slice(elements)].concat()
                }}
            }}",
            name = tail.name,
            offset = tail.offset,
        );
        Ok(())
    }

    fn spell(&self, shape: &Shape) -> Result<String> {
        Ok(match *shape {
            Shape::Scalar { scalar } | Shape::Atomic { scalar } => stored(scalar)?.0.to_owned(),
            Shape::Vector { scalar, size } => format!("[{}; {size}]", stored(scalar)?.0),
            Shape::Matrix { scalar, columns, rows, stride } => {
                let column = Shape::Vector { scalar, size: rows };
                format!("[{}; {columns}]", self.element(&column, stride)?)
            }
            Shape::Array { ref element, count: Some(count), stride } => {
                format!("[{}; {count}]", self.element(element, stride)?)
            }
            Shape::Struct { ref name } => self.name(name).to_owned(),
            Shape::Array { count: None, .. } | Shape::Buffer { .. } => {
                return Err(unsupported("a member that has no size"));
            }
        })
    }

    /// Only a vector of three is smaller than its stride. As an element it gains a fourth.
    fn element(&self, shape: &Shape, stride: u32) -> Result<String> {
        match *shape {
            Shape::Vector { scalar, .. } => {
                self.spell(&Shape::Vector { scalar, size: stride / stored(scalar)?.1 })
            }
            _ => self.spell(shape),
        }
    }
}

/// The type that holds a scalar's bits, and its bytes.
fn stored(scalar: Scalar) -> Result<(&'static str, u32)> {
    match scalar {
        Scalar::F32 | Scalar::I32 | Scalar::U32 => Ok((scalar.name(), 4)),
        Scalar::F16 => Ok(("u16", 2)),
        _ if scalar.is_native() => Ok((scalar.name(), scalar.size())),
        _ => Err(unsupported(format!("`{scalar}` in a buffer"))),
    }
}
