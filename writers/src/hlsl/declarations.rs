//! Module-scope variables, and what is known on entering a function.

use smalt_transforms::kit::UniformValues;
use smalt_transforms::sem::{AddressSpace, BindingPoint, FunctionId, Global, GlobalId, index_of};

use super::dialect::Printer;
use super::memory::buffer_type;

impl Printer<'_> {
    pub(super) fn declare_global(&mut self, id: GlobalId) {
        let global = self.module.globals[id];
        let name = self.global_names[index_of(id)].expect("the variable is in use");
        let Some(point) = global.binding else {
            let is_shared = global.space == AddressSpace::Workgroup;
            self.out.push(if is_shared { "groupshared " } else { "static " });
            self.declarator(global.ty, name);
            // A `static` variable starts at zero unless it has an initializer.
            if let Some(value) = global.initializer {
                self.out.push(" = ");
                self.initializer(&self.module.exprs, value);
            }
            return self.out.push(";\n");
        };
        let address = self.address_of(id).expect("the variable has a binding");
        if self.dialect.options.vulkan_attributes {
            self.vulkan_binding(&global, point);
        }
        match global.space {
            AddressSpace::Uniform if global.array.is_some() => {
                self.constant_buffer_array(global.ty, name);
            }
            AddressSpace::Uniform => return self.constant_buffer(global.ty, name, &address),
            AddressSpace::Storage => {
                if global.is_coherent && global.access.can_write() {
                    self.out.push("globallycoherent ");
                }
                self.out.push(buffer_type(global.access.can_write()));
                self.out.push(" ");
                self.name(name);
            }
            _ => self.declarator(global.ty, name),
        }
        match global.array.map(|array| self.module.types.part_count(array)) {
            Some(Some(count)) => write!(self.out, "[{count}]"),
            Some(None) => self.out.push("[]"),
            None => {}
        }
        self.register(&address);
        self.out.push(";\n");
    }

    fn vulkan_binding(&mut self, global: &Global, point: BindingPoint) {
        write!(self.out, "[[vk::binding({}, {})]] ", point.binding, point.group);
        let texture = self.module.types.as_texture(global.ty);
        if let Some(format) = texture.and_then(super::textures::vulkan_format) {
            write!(self.out, "[[vk::image_format(\"{format}\")]] ");
        }
    }

    pub(super) fn enter_function(&mut self, id: FunctionId) {
        if self.module.may_be_native {
            self.dialect.uniform_values = Some(UniformValues::new(&self.module.functions[id]));
        }
    }
}
