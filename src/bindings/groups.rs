//! Bind group layouts, from what each entry point uses.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::{Result, unsupported};
use crate::BindingPoint;
use crate::reflection::{EntryPoint, Reflection, Resource, ResourceKind, SampleType, Stage};

/// The entries of each group, in order of binding.
pub(super) type Groups<'a> = BTreeMap<u32, Vec<Entry<'a>>>;

pub(super) struct Entry<'a> {
    pub name: &'a str,
    pub binding: u32,
    pub kind: ResourceKind,
    /// Set for a binding array.
    pub count: Option<u32>,
    /// Empty for a resource that nothing uses.
    pub stages: Vec<Stage>,
    /// For a sampler, whether every texture that it samples can be filtered.
    pub may_filter: bool,
}

/// The layouts of a module. A group that has two resources at one binding has no single layout, so
/// each entry point has its own for it.
pub(super) struct Layouts<'a> {
    pub shared: Groups<'a>,
    /// In the order of the entry points.
    pub own: Vec<Groups<'a>>,
}

impl<'a> Layouts<'a> {
    pub fn new(reflection: &'a Reflection) -> Result<Self> {
        let mut shared = groups(&reflection.entry_points, &reflection.unused_resources)?;
        let has_clash = |entries: &[Entry<'_>]| {
            entries.array_windows().any(|[first, second]| first.binding == second.binding)
        };
        let split: BTreeSet<_> = shared
            .extract_if(.., |_, entries| has_clash(entries))
            .map(|(group, _)| group)
            .collect();
        let mut own = Vec::new();
        for entry_point in &reflection.entry_points {
            let mut groups = groups(std::slice::from_ref(entry_point), &[])?;
            groups.retain(|group, _| split.contains(group));
            own.push(groups);
        }
        Ok(Layouts { shared, own })
    }
}

fn groups<'a>(entry_points: &'a [EntryPoint], unused: &'a [Resource]) -> Result<Groups<'a>> {
    let mut entries = BTreeMap::new();
    for entry_point in entry_points {
        let nearest = unfiltered_samplers(entry_point);
        for resource in &entry_point.resources {
            let entry = add(&mut entries, resource)?;
            entry.may_filter &= resource.binding.is_none_or(|point| !nearest.contains(&point));
            if !entry.stages.contains(&entry_point.stage) {
                entry.stages.push(entry_point.stage);
            }
        }
    }
    for resource in unused {
        add(&mut entries, resource)?;
    }
    let mut groups = Groups::new();
    for ((point, ..), entry) in entries {
        groups.entry(point.group).or_default().push(entry);
    }
    Ok(groups)
}

/// Adds a resource, or widens its entry to suit one more use.
fn add<'a, 'm>(
    entries: &'m mut BTreeMap<(BindingPoint, &'a str, &'a str), Entry<'a>>,
    resource: &'a Resource,
) -> Result<&'m mut Entry<'a>> {
    let (name, kind) = (resource.name.as_str(), resource.kind);
    let point = resource.binding.ok_or_else(|| {
        unsupported(format!("the literal sampler `{name}` before it has a binding"))
            .with_help("set the option `literal_sampler_group`")
    })?;
    let no_count = || {
        unsupported(format!("the binding array `{name}`, which has no count"))
            .with_help("give it one in the shader, or with the option `bindings`")
    };
    let count = resource.array.map(|array| array.count.ok_or_else(no_count)).transpose()?;
    let new = || Entry {
        name,
        binding: point.binding,
        kind,
        count,
        stages: Vec::new(),
        may_filter: true,
    };
    let entry = entries.entry((point, name, &resource.ty)).or_insert_with(new);
    match (entry.kind, kind) {
        (ResourceKind::Buffer { min_size: known, .. }, ResourceKind::Buffer { min_size, .. })
            if min_size <= known => {}
        (_, ResourceKind::Texture { sample_type: SampleType::UnfilterableFloat, .. }) => {}
        _ => entry.kind = kind,
    }
    Ok(entry)
}

/// WebGPU lets only a sampler that does not filter meet a texture of depths or integers.
fn unfiltered_samplers(entry_point: &EntryPoint) -> HashSet<BindingPoint> {
    let cannot_filter = |resource: &&Resource| matches!(resource.kind, ResourceKind::Texture { sample_type, .. } if sample_type != SampleType::Float);
    let textures = entry_point.resources.iter().filter(cannot_filter);
    let textures: HashSet<_> = textures.filter_map(|texture| texture.binding).collect();
    let pairs = entry_point.sampler_pairs.iter().filter(|pair| textures.contains(&pair.texture));
    pairs.filter_map(|pair| pair.sampler).collect()
}
