//! The transforms, one to a file, in folders by purpose. Users name each without its folder.

mod control_flow;
mod fxc;
mod io;
mod memory;
mod native;
mod pipeline;
mod polyfill;
mod safety;
mod workarounds;

pub use control_flow::*;
pub use fxc::*;
pub use io::*;
pub use memory::*;
pub use native::*;
pub use pipeline::*;
pub use polyfill::*;
pub use safety::*;
pub use workarounds::*;
