//! What printed GLSL needs of OpenGL and of the host.

use smalt_transforms::lowering::ConstantsBlock;
use smalt_transforms::sem::{
    BindingPoint, GlobalId, InterpolationKind, Io, Sampling, Stage, TexelFormat, TextureClass,
    index_of,
};

use super::dialect::Printer;
use crate::Requirements;
use crate::requirements::{Address, Constants, PipelineNeed, Slot};
use crate::text::Text;

impl Printer<'_> {
    /// `widened` are the 1D textures that have become 2D.
    pub(super) fn requirements(
        &self,
        block: Option<&ConstantsBlock>,
        widened: &[GlobalId],
    ) -> Requirements {
        let variable = self.dialect.constants.filter(|&id| self.is_used(id));
        let constants = block.zip(variable).map(|(block, id)| {
            let name = Some(self.text_of(self.global_names[index_of(id)]).to_owned());
            Constants::of(block, Some(Address { class: "uniform", space: None, index: 0, name }))
        });
        let declared = self.dialect.resources.all.iter().filter(|resource| resource.name.is_some());
        let slots = declared.map(|resource| {
            let (class, index) = (resource.class.name(), resource.index);
            let name = Some(self.text_of(resource.name).to_owned());
            let address = Address { class, space: None, index, name };
            let sampler = resource.sampler_binding(self.module);
            Slot { sampler, ..Slot::new(resource.binding, address, constants.as_ref()) }
        });
        Requirements {
            language: self.dialect.version.language(),
            extensions: self.dialect.extensions.clone(),
            pipeline: self.pipeline_needs(widened),
            slots: slots.collect(),
            constants,
            ..Requirements::default()
        }
    }

    /// What comes before the declarations. WebGL wants `#version` on the very first line.
    pub(super) fn header(&self, requirements: &Requirements) -> Text {
        let mut header = Text::with_capacity(512);
        writeln!(header, "#version {}", self.dialect.version);
        header.push(Text::comment(requirements).as_str());
        for extension in &requirements.extensions {
            writeln!(header, "#extension {extension} : require");
        }
        if self.dialect.version.is_es() {
            header.push("precision highp float;\nprecision highp int;\n");
        }
        header
    }

    fn pipeline_needs(&self, widened: &[GlobalId]) -> Vec<PipelineNeed> {
        let (module, mut needs) = (self.module, Vec::new());
        if self.dialect.stage == Stage::Vertex && self.dialect.options.flip_y {
            needs.push(PipelineNeed::ReversedWinding);
        }
        if self.varyings().any(|(.., io)| is_from_first_vertex(io)) {
            needs.push(PipelineNeed::FirstProvokingVertex);
        }
        let binding_of =
            |&id: &GlobalId| -> Option<BindingPoint> { module.globals.get(id)?.binding };
        needs.extend(
            widened.iter().filter_map(binding_of).map(|texture| PipelineNeed::OneRow { texture }),
        );
        for resource in &self.dialect.resources.all {
            if let Some(texture) = module.types.as_texture(module.globals[resource.variable].ty)
                && let TextureClass::Storage(TexelFormat::Bgra8Unorm, _) = texture.class
            {
                let (texture, format) = (resource.binding, TexelFormat::Rgba8Unorm);
                needs.push(PipelineNeed::ViewFormat { texture, format });
            }
        }
        needs
    }
}

fn is_from_first_vertex(io: Io) -> bool {
    io.interpolation.is_some_and(|interpolation| {
        interpolation.kind == InterpolationKind::Flat
            && interpolation.sampling != Some(Sampling::Either)
    })
}
