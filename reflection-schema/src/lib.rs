//! What a host needs to know about a module that vulcl compiled.
//!
//! [`Reflection`] describes a module's kernels and resources; [`Target`] describes a device.

#![forbid(unsafe_code)]

mod argument;
mod module;
mod target;

pub use argument::*;
pub use module::*;
pub use target::*;
