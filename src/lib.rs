//! A compiler from OpenCL C and LLVM bitcode to Vulkan compute SPIR-V.
//!
//! ```
//! let source = vulcl::Source::new("twice.cl", "kernel void twice(global int *a) { a[0] *= 2; }");
//! let output = vulcl::compile(&[source], &vulcl::Options::default())?;
//! assert_eq!(output.reflection.kernels[0].name, "twice");
//! # Ok::<(), vulcl::Error>(())
//! ```
//!
//! There is no global state, and any number of threads may compile at once. LLVM's reader can crash
//! on damaged bitcode, so give this library only bitcode that you trust.

mod assembly;
mod builtins;
mod compile;
mod diagnostics;
mod encode;
mod frontend;
mod import;
mod llvm;
mod lower;
mod optimize;
mod options;
mod producer;

pub use compile::{Output, compile};
pub use diagnostics::{Diagnostic, Error, ErrorKind, Excerpt, Location, Note, Severity};
pub use frontend::Source;
pub use options::{Arch, Feature, Language, Options, Standard, Warnings};
pub use vulcl_passes::config::{Abi, DebugLevel, Math, OptLevel, PodPlacement, Workarounds};
pub use vulcl_reflection::{self as reflection, Reflection, Target};

/// What the `vulcl` executable and the C library need besides. It has no stable interface.
#[doc(hidden)]
pub mod driver {
    pub use crate::compile::{Artifact, Process, Product, STACK_SIZE, build};
    pub use crate::options::{DEFAULT_MAX_MEMORY_MIB, DiagnosticFormat, Invocation, command, split_words};
}
