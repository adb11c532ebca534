//! Each feature of the server, through the protocol.

mod client;
mod completion;
mod diagnostics;
mod navigation;
mod reading;
mod robustness;
