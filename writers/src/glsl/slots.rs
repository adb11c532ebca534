//! The place of each resource in OpenGL's four tables.
//!
//! The stages of a program are translated apart and share those tables. Blocks and images are
//! numbered among all that the source's vertex and fragment shaders use, so the stages agree.
//! Which textures go with which samplers is known only for the stage in hand, so each stage has
//! texture units of its own.

use rustc_hash::FxHashMap;
use smalt_lang::sort;
use smalt_transforms::sem::{AddressSpace, BindingPoint, Global, GlobalId, Module, Stage, Symbol};
use smalt_transforms::{CombinedSampler, Diagnostic, RemapBindings, Result, Transform};

use super::textures::is_image;
use crate::options::glsl::ResourceSlot;
use crate::prepare::plan_external_textures;
use crate::{Request, Target};

/// Every version has this many texture units for each stage, and twice as many in all.
const UNITS_OF_A_STAGE: u32 = 16;

/// One of OpenGL's tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Class {
    UniformBuffer,
    StorageBuffer,
    Texture,
    Image,
}

impl Class {
    fn of(module: &Module, global: &Global) -> Option<Class> {
        match (global.space, module.types.as_texture(global.ty)) {
            (AddressSpace::Uniform, _) => Some(Class::UniformBuffer),
            (AddressSpace::Storage, _) => Some(Class::StorageBuffer),
            (_, Some(texture)) if is_image(texture) => Some(Class::Image),
            (_, Some(_)) => Some(Class::Texture),
            (_, None) => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Class::UniformBuffer => "uniform_buffer",
            Class::StorageBuffer => "storage_buffer",
            Class::Texture => "texture",
            Class::Image => "image",
        }
    }
}

/// The blocks and images of a source's vertex and fragment shaders, in order, at their final
/// bindings.
#[derive(Debug, Default)]
pub(crate) struct SharedResources(Vec<(Class, BindingPoint)>);

impl SharedResources {
    /// Reads the source's module, and the other stage's.
    pub(crate) fn new(module: &Module, request: &Request) -> SharedResources {
        let mut shared = SharedResources::default();
        let stage = request.entry_point.and_then(|id| module.functions[id].stage());
        let is_alone = request.other_stage.is_none() && module.entry_points().nth(1).is_none();
        if request.target == Target::Glsl && stage != Some(Stage::Compute) && !is_alone {
            shared.add(module, request);
            request.other_stage.into_iter().for_each(|(other, _)| shared.add(other, request));
            sort::ascending(&mut shared.0);
            shared.0.dedup();
        }
        shared
    }

    fn add(&mut self, module: &Module, request: &Request) {
        let drawing =
            module.entry_points().filter(|(_, function)| function.stage() != Some(Stage::Compute));
        let mut used = module.reachable(drawing.map(|(id, _)| id));
        used.functions.clear();
        let mut variables = module.extract(&used);
        // The translation itself reports what is wrong with these options.
        if let Some(expand) = plan_external_textures(module, request.options, true) {
            _ = expand.apply(&mut variables);
        }
        let mut remap = RemapBindings::default();
        remap.moves = &request.options.bindings;
        _ = remap.apply(&mut variables);
        let places = (variables.globals.values())
            .filter_map(|global| Class::of(&variables, global).zip(global.binding));
        self.0.extend(places.filter(|&(class, _)| class != Class::Texture));
    }
}

/// A block, a sampler uniform or an image.
#[derive(Clone, Copy)]
pub(super) struct Resource {
    pub variable: GlobalId,
    pub class: Class,
    pub binding: BindingPoint,
    /// The sampler that a texture is combined with.
    pub sampler: Option<GlobalId>,
    pub index: u32,
    /// The name that the driver reports, once it has been declared.
    pub name: Option<Symbol>,
}

/// The resources of the lowered module, in the order of their slots.
#[derive(Default)]
pub(super) struct Resources {
    pub all: Vec<Resource>,
    positions: FxHashMap<GlobalId, usize>,
}

/// What [`Resources::new`] numbers.
pub(super) struct Used<'a> {
    pub combined: &'a [CombinedSampler],
    pub shared: &'a SharedResources,
    /// The variable of the constants, which has no slot.
    pub constants: Option<GlobalId>,
    pub stage: Stage,
}

impl Resources {
    pub fn new(module: &Module, used: Used, chosen: Option<&[ResourceSlot]>) -> Result<Resources> {
        let unnumbered = |variable: GlobalId, sampler| {
            let global = &module.globals[variable];
            let (class, binding) = Class::of(module, global).zip(global.binding)?;
            Some(Resource { variable, class, binding, sampler, index: 0, name: None })
        };
        let others = (module.globals.iter().filter(|&(id, _)| Some(id) != used.constants))
            .filter_map(|(id, _)| unnumbered(id, None))
            .filter(|resource| resource.class != Class::Texture);
        let textures =
            used.combined.iter().filter_map(|pair| unnumbered(pair.variable, pair.sampler));
        let mut all: Vec<_> = others.chain(textures).collect();
        sort::by_key(&mut all, |resource| {
            (resource.class, resource.binding, resource.sampler_binding(module))
        });
        match chosen {
            Some(chosen) => look_up(module, &mut all, chosen)?,
            None => all
                .chunk_by_mut(|first, second| first.class == second.class)
                .for_each(|table| number(table, &used)),
        }
        let positions = all.iter().map(|resource| resource.variable).zip(0..).collect();
        Ok(Resources { all, positions })
    }

    pub fn get_mut(&mut self, variable: GlobalId) -> Option<&mut Resource> {
        self.positions.get(&variable).map(|&position| &mut self.all[position])
    }
}

impl Resource {
    pub fn sampler_binding(&self, module: &Module) -> Option<BindingPoint> {
        module.globals[self.sampler?].binding
    }
}

/// Gives an index to each resource of one class.
fn number(table: &mut [Resource], used: &Used) {
    let (class, shared) = (table[0].class, &used.shared.0);
    let shared = &shared[shared.partition_point(|&(other, _)| other < class)..];
    let shared = &shared[..shared.partition_point(|&(other, _)| other == class)];
    let mut next = shared.len() as u32;
    for resource in table {
        resource.index = match shared.binary_search(&(class, resource.binding)) {
            Ok(rank) => rank as u32,
            Err(_) => {
                next += 1;
                next - 1
            }
        };
        // Runs of units go to the fragment and the vertex shader in turn.
        if class == Class::Texture && used.stage != Stage::Compute {
            let earlier_runs =
                resource.index / UNITS_OF_A_STAGE + u32::from(used.stage == Stage::Vertex);
            resource.index += earlier_runs * UNITS_OF_A_STAGE;
        }
    }
}

/// Gives each resource the index that the host has chosen.
fn look_up(module: &Module, resources: &mut [Resource], chosen: &[ResourceSlot]) -> Result {
    let indices: FxHashMap<_, _> =
        chosen.iter().map(|slot| ((slot.binding, slot.sampler), slot.index)).collect();
    let mut owners = FxHashMap::default();
    for resource in resources {
        let (key, span) = (
            (resource.binding, resource.sampler_binding(module)),
            module.globals[resource.variable].span,
        );
        let describe = |(binding, sampler): (BindingPoint, Option<BindingPoint>)| match sampler {
            Some(sampler) => format!("{binding} with the sampler at {sampler}"),
            None => binding.to_string(),
        };
        let Some(&index) = indices.get(&key) else {
            return Err(Diagnostic::error(span, format!("`glsl.slots` lacks {}", describe(key))));
        };
        if let Some(other) = owners.insert((resource.class, index), key) {
            let (first, second) = (describe(other), describe(key));
            let message =
                format!("`glsl.slots` gives the index {index} to both {first} and {second}");
            return Err(Diagnostic::error(span, message));
        }
        resource.index = index;
    }
    Ok(())
}
