//! The ways in which a launch can fail.

use vulcl_reflection::ModuleError;

/// The result of a runtime call.
pub type Result<T> = std::result::Result<T, Error>;

/// A fault, with the name of what caused it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Error {
    /// There is no Vulkan loader, driver or matching device.
    #[error("{0}")]
    NoDevice(String),
    /// The module cannot be read.
    #[error(transparent)]
    Module(#[from] ModuleError),
    /// The reflection contradicts itself or the module.
    #[error("the reflection does not fit the module: {0}")]
    Reflection(String),
    /// The device lacks Vulkan features or extensions.
    #[error("{device} lacks what the module needs: {}", missing.join(", "))]
    Unsupported { device: String, missing: Vec<String> },
    /// The module has no kernel of this name.
    #[error("the module has no kernel `{name}`; {hint}")]
    UnknownKernel { name: String, hint: String },
    /// There are too many arguments or too few.
    #[error("kernel `{kernel}` takes {expected} argument{}, not {given}", if *expected == 1 { "" } else { "s" })]
    ArgumentCount { kernel: String, expected: usize, given: usize },
    /// An argument is not what the kernel takes.
    #[error("argument {ordinal} (`{name}`) of kernel `{kernel}` {problem}")]
    Argument { kernel: String, ordinal: u32, name: String, problem: String },
    /// The range or work-group size is impossible.
    #[error("{0}")]
    Range(String),
    /// The range is possible if the module is compiled with `option`.
    #[error("{problem}; compile with {option}")]
    NeedsOption { problem: String, option: &'static str },
    /// A buffer, image or kernel is past a limit of the device, or data has the wrong size.
    #[error("{0}")]
    Resource(String),
    /// The driver failed.
    #[error("the Vulkan driver failed to {action}: {result}")]
    Driver { action: &'static str, result: String },
}

/// Says what the driver was asked to do.
pub(crate) trait During<T> {
    fn during(self, action: &'static str) -> Result<T>;
}

impl<T> During<T> for ash::prelude::VkResult<T> {
    fn during(self, action: &'static str) -> Result<T> {
        self.map_err(|result| Error::Driver { action, result: format!("VK_{result:?}") })
    }
}
