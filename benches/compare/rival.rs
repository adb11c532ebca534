//! naga, set up to do the same work as Smalt's defaults: full validation, clamped indices, bounded
//! loops, guarded division and zeroed workgroup memory.

use std::error::Error;

use naga::back::pipeline_constants::process_overrides;
use naga::back::{PipelineConstants, glsl, hlsl, msl, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

pub type Outcome<T> = Result<T, Box<dyn Error>>;

pub struct Checked {
    module: naga::Module,
    info: ModuleInfo,
}

pub fn check(source: &str) -> Outcome<Checked> {
    let module = naga::front::wgsl::parse_str(source)?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
    Ok(Checked { module, info })
}

impl Checked {
    pub fn to_spirv(&self, keeps_names: bool) -> Outcome<Vec<u32>> {
        let (module, info) =
            process_overrides(&self.module, &self.info, None, &PipelineConstants::default())?;
        Ok(spv::write_vec(&module, &info, &spirv_options(keeps_names), None)?)
    }

    pub fn entry_point_to_spirv(&self, name: &str, overrides: &[(&str, f64)]) -> Outcome<Vec<u32>> {
        let entry_point = self.module.entry_points.iter().find(|candidate| candidate.name == name);
        let shader_stage = entry_point.ok_or("no such entry point")?.stage;
        let values = overrides.iter().map(|&(key, value)| (key.to_owned(), value)).collect();
        let (module, info) =
            process_overrides(&self.module, &self.info, Some((shader_stage, name)), &values)?;
        let pipeline = spv::PipelineOptions { shader_stage, entry_point: name.to_owned() };
        Ok(spv::write_vec(&module, &info, &spirv_options(true), Some(&pipeline))?)
    }

    pub fn to_hlsl(&self) -> Outcome<String> {
        let (module, info) =
            process_overrides(&self.module, &self.info, None, &PipelineConstants::default())?;
        let options = hlsl::Options { shader_model: hlsl::ShaderModel::V6_0, ..Default::default() };
        let mut text = String::new();
        hlsl::Writer::new(&mut text, &options, &Default::default()).write(&module, &info, None)?;
        Ok(text)
    }

    pub fn to_msl(&self) -> Outcome<String> {
        let (module, info) =
            process_overrides(&self.module, &self.info, None, &PipelineConstants::default())?;
        let options = msl::Options {
            lang_version: (2, 4),
            bounds_check_policies: clamps(),
            ..Default::default()
        };
        let (text, written) = msl::write_string(&module, &info, &options, &Default::default())?;
        // An entry point that fails is left out of the text.
        written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;
        Ok(text)
    }

    /// GLSL 450 for each entry point.
    pub fn to_glsl(&self) -> Outcome<Vec<String>> {
        let options = glsl::Options { version: glsl::Version::Desktop(450), ..Default::default() };
        let translate = |entry_point: &naga::EntryPoint| {
            let (shader_stage, name) = (entry_point.stage, entry_point.name.as_str());
            let values = PipelineConstants::default();
            let (module, info) =
                process_overrides(&self.module, &self.info, Some((shader_stage, name)), &values)?;
            let pipeline = glsl::PipelineOptions {
                shader_stage,
                entry_point: name.to_owned(),
                multiview: None,
            };
            let mut text = String::new();
            glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, clamps())?.write()?;
            Ok(text)
        };
        self.module.entry_points.iter().map(translate).collect()
    }
}

fn clamps() -> BoundsCheckPolicies {
    let clamp = BoundsCheckPolicy::Restrict;
    BoundsCheckPolicies { index: clamp, buffer: clamp, image_load: clamp, binding_array: clamp }
}

fn spirv_options(keeps_names: bool) -> spv::Options<'static> {
    spv::Options {
        lang_version: (1, 3),
        flags: if keeps_names { spv::WriterFlags::DEBUG } else { spv::WriterFlags::empty() },
        bounds_check_policies: clamps(),
        ..Default::default()
    }
}
