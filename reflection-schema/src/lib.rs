//! What a host needs to know about a module that vulcl compiled.
//!
//! [`Reflection`] describes a module's kernels and resources. It is read from JSON or from the module itself,
//! which may be clspv's. [`Target`] describes a device to the compiler.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod argument;
mod binary;
mod embedded;
mod interface;
mod json;
mod module;
mod requirements;
mod target;

pub use argument::*;
pub use binary::{ModuleError, words_from_bytes};
pub use embedded::{MAX_EMBEDDED_DATA, descriptor_map, embed, strip};
pub use interface::Interface;
pub use json::{JsonError, parse_versioned};
pub use module::*;
pub use target::*;
