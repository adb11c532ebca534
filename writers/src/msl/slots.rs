//! Giving each resource its place in Metal's tables.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use rustc_hash::FxHashMap;
use smalt_transforms::lowering::ConstantsBlock;
use smalt_transforms::sem::{AddressSpace, BindingPoint, Global, GlobalId, Module, Span, Type};
use smalt_transforms::{Diagnostic, Result};

use super::Block;
use crate::options::msl::{ArgumentBuffer, Options};

/// The most resources that an argument buffer holds on any of Apple's GPUs.
const ARGUMENT_IDS: u32 = 1_000_000;

/// One of Metal's tables of arguments.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Table {
    Buffer,
    Texture,
    Sampler,
}

impl Table {
    fn of(module: &Module, global: &Global) -> Table {
        match module.types.get(global.ty) {
            _ if global.array.is_some() => Table::Buffer,
            Type::Texture(_) => Table::Texture,
            Type::Sampler { .. } => Table::Sampler,
            _ => Table::Buffer,
        }
    }

    /// The attribute that names an index in it.
    pub fn name(self) -> &'static str {
        match self {
            Table::Buffer => "buffer",
            Table::Texture => "texture",
            Table::Sampler => "sampler",
        }
    }

    fn size(self) -> u32 {
        match self {
            Table::Buffer => 31,
            Table::Texture => 128,
            Table::Sampler => 16,
        }
    }
}

/// Where a resource is.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub table: Table,
    /// Its index in the table, or its `id` in the argument buffer.
    pub index: u32,
    pub argument_buffer: Option<ArgumentBuffer>,
}

impl Place {
    pub fn direct(table: Table, index: u32) -> Place {
        Place { table, index, argument_buffer: None }
    }
}

/// Entry points may declare one binding in different ways, so it may have a place in each table.
type Resource = (BindingPoint, Table);

/// The places of all that the host binds. The entry points of one output agree on them.
pub(super) struct Slots<'m> {
    resources: BTreeMap<Resource, Place>,
    /// The variables that stand for the host's values.
    host_variables: &'m [GlobalId],
    /// The buffer index of the host's values, if there are any.
    pub constants: Option<u32>,
    pub immediates: Option<Block>,
}

impl<'m> Slots<'m> {
    pub fn assign(
        module: &Module,
        options: &Options,
        block: Option<&'m ConstantsBlock>,
    ) -> Result<Self> {
        let host_variables = block.map_or(&[][..], |block| &block.variables);
        let immediate_bytes = (module.globals.iter())
            .filter(|(id, global)| {
                global.space == AddressSpace::Immediate && !host_variables.contains(id)
            })
            .map(|(_, global)| module.types.size_of(global.ty))
            .max();
        let declared: BTreeMap<Resource, Span> = (module.globals.values())
            .filter_map(|global| Some(((global.binding?, Table::of(module, global)), global.span)))
            .collect();

        let mut tables = Tables::default();
        let own_buffers = [options.constants_slot, options.immediates_slot].into_iter().flatten();
        for index in own_buffers.chain(options.argument_buffers.iter().map(|buffer| buffer.index)) {
            tables.claim(Table::Buffer, index, Span::NONE)?;
        }
        let mut resources = chosen_places(&declared, options, &mut tables)?;
        for (&(point, table), &span) in &declared {
            if let Entry::Vacant(unplaced) = resources.entry((point, table)) {
                let index = tables.take_first(table, 0..table.size(), span)?;
                unplaced.insert(Place::direct(table, index));
            }
        }
        let mut last_buffer = |chosen: Option<u32>| match chosen {
            Some(index) => Ok(index),
            None => tables.take_first(Table::Buffer, (0..Table::Buffer.size()).rev(), Span::NONE),
        };
        let constants = block.map(|_| last_buffer(options.constants_slot)).transpose()?;
        let immediates = immediate_bytes
            .map(|size| last_buffer(options.immediates_slot).map(|index| Block { index, size }))
            .transpose()?;
        Ok(Slots { resources, host_variables, constants, immediates })
    }

    /// The place of a variable, if the host binds it.
    pub fn place_of(&self, module: &Module, id: GlobalId) -> Option<Place> {
        let global = &module.globals[id];
        let index = match global.binding {
            Some(point) => return self.resources.get(&(point, Table::of(module, global))).copied(),
            None if global.space != AddressSpace::Immediate => return None,
            None if self.host_variables.contains(&id) => self.constants?,
            None => self.immediates?.index,
        };
        Some(Place::direct(Table::Buffer, index))
    }

    /// Each resource, in order of group and binding.
    pub fn resources(&self) -> impl Iterator<Item = (BindingPoint, Place)> {
        self.resources.iter().map(|(&(point, _), &place)| (point, place))
    }
}

/// The places that the options decide.
fn chosen_places(
    declared: &BTreeMap<Resource, Span>,
    options: &Options,
    tables: &mut Tables,
) -> Result<BTreeMap<Resource, Place>> {
    let chosen: FxHashMap<_, _> =
        options.slots.iter().map(|slot| (slot.binding, slot.index)).collect();
    let mut places = BTreeMap::new();
    let mut owners_of_ids = FxHashMap::default();
    for (&(point, table), &span) in declared {
        let argument_buffer =
            options.argument_buffers.iter().copied().find(|buffer| buffer.group == point.group);
        let index = chosen.get(&point).copied().or(argument_buffer.map(|_| point.binding));
        let Some(index) = index else { continue };
        if argument_buffer.is_none() {
            tables.claim(table, index, span)?;
        } else if index >= ARGUMENT_IDS {
            let message =
                format!("an argument buffer has {ARGUMENT_IDS} ids, and {index} is past them");
            return Err(Diagnostic::error(span, message));
        } else if *owners_of_ids.entry((point.group, index)).or_insert(point) != point {
            let message = format!("two resources have the id {index} in one argument buffer");
            return Err(Diagnostic::error(span, message));
        }
        places.insert((point, table), Place { table, index, argument_buffer });
    }
    Ok(places)
}

/// For each table, a bit for each index that is taken.
#[derive(Default)]
struct Tables([u128; 3]);

impl Tables {
    fn is_taken(&self, table: Table, index: u32) -> bool {
        self.0[table as usize] >> index & 1 != 0
    }

    fn claim(&mut self, table: Table, index: u32, span: Span) -> Result {
        let (name, size) = (table.name(), table.size());
        let message = if index >= size {
            format!("the options ask for {name} {index}, and Metal's table has {size} {name}s")
        } else if self.is_taken(table, index) {
            format!("the options ask for {name} {index} twice")
        } else {
            self.0[table as usize] |= 1 << index;
            return Ok(());
        };
        Err(Diagnostic::error(span, message))
    }

    fn take_first(
        &mut self,
        table: Table,
        mut indices: impl Iterator<Item = u32>,
        span: Span,
    ) -> Result<u32> {
        let Some(index) = indices.find(|&index| !self.is_taken(table, index)) else {
            let message = format!("Metal's table of {} {}s is full", table.size(), table.name());
            return Err(Diagnostic::error(span, message)
                .with_help("translate one entry point at a time, or use `msl.argument_buffers`"));
        };
        self.claim(table, index, span).map(|()| index)
    }
}
