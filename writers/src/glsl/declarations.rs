//! Module-scope variables.

use smalt_transforms::sem::{
    Access, AddressSpace, BindingPoint, GlobalId, Stage, Symbol, TextureClass, Type, index_of,
};

use super::Feature;
use super::blocks::Packing;
use super::dialect::Printer;
use super::slots::{Class, Resource};
use super::textures::format_qualifier;

impl Printer<'_> {
    /// The name that a variable should have. Uniforms of one name are one in a program, so those
    /// outside blocks start with their stage.
    pub(super) fn variable_hint(&mut self, id: GlobalId) -> Symbol {
        let global = &self.module.globals[id];
        let name = match self.dialect.resources.get_mut(id).map(|resource| resource.class) {
            Some(Class::Texture | Class::Image) => &self.module.names[global.name],
            _ if self.dialect.constants == Some(id) => "constants",
            _ => return global.name,
        };
        let prefix = match self.dialect.stage {
            Stage::Vertex => "vs_",
            Stage::Fragment => "fs_",
            Stage::Compute => "cs_",
            other => unreachable!("GLSL has no `{other}` stage"),
        };
        self.namer.hint(&[prefix, name].concat())
    }

    pub(super) fn declare_global(&mut self, id: GlobalId) {
        let global = self.module.globals[id];
        let name = self.global_names[index_of(id)].expect("the variable is in use");
        if let Some(&mut resource) = self.dialect.resources.get_mut(id) {
            return self.declare_resource(resource, name);
        }
        match global.space {
            AddressSpace::Uniform => {
                let rows =
                    self.module.types.part_count(global.ty).expect("the constants have a size");
                write!(self.out, "uniform uvec4 {}[{rows}]", &self.namer[name]);
            }
            AddressSpace::Workgroup => {
                self.out.push("shared ");
                self.declarator(global.ty, name);
            }
            AddressSpace::Private => {
                self.declarator(global.ty, name);
                if !self.is_zeroed_in_main(id) {
                    self.out.push(" = ");
                    match global.initializer {
                        Some(value) => self.initializer(&self.module.exprs, value),
                        None => self.zero(global.ty),
                    }
                }
            }
            other => unreachable!("lowering leaves no such variable in `{other}`"),
        }
        self.out.push(";\n");
    }

    /// Whether a variable gets its first value from statements, in place of an initializer.
    pub(super) fn is_zeroed_in_main(&self, id: GlobalId) -> bool {
        let global = &self.module.globals[id];
        global.space == AddressSpace::Private
            && self.is_large_zero(global.ty, &self.module.exprs, global.initializer)
    }

    fn declare_resource(&mut self, resource: Resource, mut name: Symbol) {
        let global = self.module.globals[resource.variable];
        match self.module.types.as_texture(global.ty) {
            Some(texture) => {
                if let TextureClass::Storage(format, access) = texture.class {
                    self.layout_qualifier(format_qualifier(format), resource.index);
                    self.out.push(memory_qualifier(access));
                } else {
                    self.layout_qualifier("", resource.index);
                }
                let sampler =
                    resource.sampler.map(|id| self.module.types.get(self.module.globals[id].ty));
                self.out.push("uniform ");
                self.texture_type(texture, sampler == Some(Type::Sampler { comparison: true }));
                self.out.push(" ");
                self.name(name);
            }
            None => {
                self.layout_qualifier(Packing::of(global.space).name(), resource.index);
                if resource.class == Class::StorageBuffer {
                    if global.access != Access::Read || self.dialect.marks_buffers_read_only {
                        self.out.push(memory_qualifier(global.access));
                    }
                    if global.is_coherent && global.access == Access::Read {
                        self.out.push("coherent ");
                    }
                    self.out.push(if global.is_volatile { "volatile " } else { "" });
                    self.out.push("buffer ");
                } else {
                    self.out.push("uniform ");
                }
                name = self.interface_block(resource.variable, resource.binding);
            }
        }
        self.out.push("; // ");
        self.binding_point(resource.binding);
        if let Some(sampler) = resource.sampler_binding(self.module) {
            self.out.push(", with ");
            self.binding_point(sampler);
        }
        self.out.push("\n");
        self.dialect.resources.get_mut(resource.variable).expect("it came from there").name =
            Some(name);
    }

    /// Writes `layout(first, binding = index) `, with as much of that as there is to say.
    fn layout_qualifier(&mut self, first: &str, index: u32) {
        let has_binding = self.dialect.version.has(Feature::ExplicitLayouts);
        if first.is_empty() && !has_binding {
            return;
        }
        self.out.push("layout(");
        self.out.push(first);
        if has_binding {
            if !first.is_empty() {
                self.out.push(", ");
            }
            self.out.push("binding = ");
            self.out.integer(index);
        }
        self.out.push(") ");
    }

    fn binding_point(&mut self, point: BindingPoint) {
        self.out.push("@group(");
        self.out.integer(point.group);
        self.out.push(") @binding(");
        self.out.integer(point.binding);
        self.out.push(")");
    }
}

/// Without `coherent`, a barrier would not show one invocation's writes to another.
fn memory_qualifier(access: Access) -> &'static str {
    match access {
        Access::Read => "readonly ",
        Access::Write => "writeonly ",
        Access::ReadWrite | Access::Atomic => "coherent ",
        other => unreachable!("GLSL has no `{other}` access"),
    }
}
