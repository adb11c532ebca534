//! Ways around what FXC refuses or gets wrong.

mod break_for_continue;
mod copy_arrays_by_loop;
mod enclose;
mod expand_bool_updates;
mod fence_overwrites;
mod flatten_else_chains;
mod group_stores;
mod return_outside_loops;
mod simplify_switches;
mod store_at_fixed_places;

pub use break_for_continue::BreakForContinue;
pub use copy_arrays_by_loop::CopyArraysByLoop;
pub use expand_bool_updates::ExpandBoolUpdates;
pub use fence_overwrites::FenceOverwrites;
pub use flatten_else_chains::FlattenElseChains;
pub use group_stores::GroupStores;
pub use return_outside_loops::ReturnOutsideLoops;
pub use simplify_switches::SimplifySwitches;
pub use store_at_fixed_places::StoreAtFixedPlaces;
