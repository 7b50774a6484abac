//! Typed options, and the command line that fills them in.

mod builtins;
mod flags;
mod invocation;
mod words;

pub use flags::{DEFAULT_MAX_MEMORY_MIB, DiagnosticFormat, Format, command};
pub use invocation::Invocation;
pub use words::split_words;

use crate::{Error, ErrorKind, Source};
use clap::ValueEnum;
use std::ffi::OsString;
use std::path::PathBuf;
use vulcl_passes::Config;
use vulcl_passes::config::{Abi, DebugLevel, Math, OptLevel, PodPlacement, Workarounds};
use vulcl_reflection::Target;

/// Everything that steers a compilation. The default is the `vulcl` command's.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// What the device has.
    pub target: Target,
    /// How OpenCL C is read.
    pub language: Language,
    /// Macros, each as `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// Macros to remove, after `defines`.
    pub undefines: Vec<String>,
    /// Folders to search for headers.
    pub include_dirs: Vec<PathBuf>,
    /// Headers held in memory, which `#include` finds by name before any file.
    pub headers: Vec<Source>,
    /// What becomes of warnings.
    pub warnings: Warnings,
    /// Clang's `-W` options without that prefix, such as `all` or `no-unused-value`.
    pub warning_flags: Vec<String>,
    /// The kernels to compile; all if empty.
    pub kernels: Vec<String>,
    /// What the host must do to run the module.
    pub abi: Abi,
    /// The accuracy of floating point.
    pub math: Math,
    /// Constructs to avoid.
    pub workarounds: Workarounds,
    /// How hard to optimise.
    pub opt_level: OptLevel,
    /// How much debug information the module gets.
    pub debug: DebugLevel,
    /// Skip each access outside its object, and report it through the printf buffer.
    pub check_bounds: bool,
    /// Zero local memory when a work-group starts.
    pub zero_init_local: bool,
    /// Make uninitialised private variables read as 0.
    pub zero_init_private: bool,
    /// Leave non-semantic instructions out of the module. The output still has the reflection.
    pub strip_reflection: bool,
    /// Use clspv's macros and warnings, and only the capabilities that clvk accepts.
    pub(crate) clspv: bool,
    pub(crate) print_after: Vec<String>,
    pub(crate) verify_each: bool,
    /// Check Clang's `expected-error` comments and produce nothing.
    pub(crate) verify_comments: bool,
}

/// How OpenCL C is read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Language {
    /// The language version. Unlike `-cl-std`, it leaves [`Abi::non_uniform`] as it is.
    pub standard: Standard,
    /// The width of pointers and `size_t`.
    pub arch: Arch,
    /// The optional features of OpenCL C 3.0; `None` is all that the target can serve.
    pub features: Option<Vec<Feature>>,
    /// Floating literals without a suffix are `float`.
    pub single_precision_constants: bool,
    /// The sign of a zero may be ignored.
    pub no_signed_zeros: bool,
    /// Define `__FAST_RELAXED_MATH__`.
    pub fast_relaxed_math: bool,
    /// Declare the `arm_dot` builtins.
    pub arm_dot_product: bool,
}

/// A version of OpenCL C, or of C++ for OpenCL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Standard {
    #[value(name = "CL1.0")]
    Cl1_0,
    #[value(name = "CL1.1")]
    Cl1_1,
    #[default]
    #[value(name = "CL1.2")]
    Cl1_2,
    #[value(name = "CL2.0")]
    Cl2_0,
    #[value(name = "CL3.0")]
    Cl3_0,
    #[value(name = "CLC++", alias = "CLC++1.0")]
    Cpp,
    #[value(name = "CLC++2021")]
    Cpp2021,
}

impl Standard {
    pub(crate) fn is_cpp(self) -> bool {
        self >= Self::Cpp
    }

    /// The version of OpenCL C that it is, or builds on, as `__OPENCL_VERSION__` gives it.
    pub(crate) fn version(self) -> u32 {
        match self {
            Self::Cl1_0 | Self::Cl1_1 | Self::Cl1_2 => 120,
            Self::Cl2_0 | Self::Cpp => 200,
            Self::Cl3_0 | Self::Cpp2021 => 300,
        }
    }
}

/// The width of pointers and `size_t`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
#[non_exhaustive]
pub enum Arch {
    /// 32 bits
    #[default]
    #[value(alias = "spirv32")]
    Spir,
    /// 64 bits
    #[value(alias = "spirv64")]
    Spir64,
}

impl Arch {
    pub(crate) fn triple(self) -> &'static str {
        match self {
            Self::Spir => "spir-unknown-unknown",
            Self::Spir64 => "spir64-unknown-unknown",
        }
    }
}

/// An optional feature of OpenCL C 3.0, named as its macro is without `__opencl_c_`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
#[value(rename_all = "snake_case")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Feature {
    Int64,
    Fp64,
    Images,
    #[value(name = "3d_image_writes")]
    ImageWrites3d,
    ReadWriteImages,
    Subgroups,
    GenericAddressSpace,
    ProgramScopeGlobalVariables,
    AtomicOrderAcqRel,
    AtomicOrderSeqCst,
    AtomicScopeDevice,
    AtomicScopeAllDevices,
    WorkGroupCollectiveFunctions,
    #[value(name = "integer_dot_product_input_4x8bit")]
    DotProduct4x8,
    #[value(name = "integer_dot_product_input_4x8bit_packed")]
    DotProduct4x8Packed,
}

impl Feature {
    pub(crate) fn macro_name(self) -> String {
        format!("__opencl_c_{}", spelling(&self))
    }

    pub(crate) fn is_served_by(self, target: &Target) -> bool {
        match self {
            Self::Fp64 => target.float64,
            Self::Images | Self::ImageWrites3d | Self::ReadWriteImages => target.images,
            Self::Subgroups => target.subgroup.basic,
            _ => true,
        }
    }
}

/// How the command line spells a value.
pub(crate) fn spelling(value: &impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

/// What becomes of warnings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warnings {
    /// They are dropped.
    Ignore,
    /// They are reported.
    #[default]
    Report,
    /// They are errors.
    Deny,
}

impl Options {
    /// Reads command-line options, such as `["-cl-std=CL3.0", "-DN=4"]`, which adjust `target`.
    /// Those that name inputs and outputs have no effect.
    pub fn from_args(args: impl IntoIterator<Item: Into<OsString>>, target: Target) -> Result<Self, Error> {
        Ok(Invocation::parse(args.into_iter().map(Into::into).collect(), false, target)?.options)
    }

    pub(crate) fn config(&self) -> Config {
        Config {
            target: self.target.clone(),
            abi: self.abi.clone(),
            math: self.math.clone(),
            workarounds: self.workarounds.clone(),
            opt_level: self.opt_level,
            debug: self.debug,
            clvk_capabilities: self.clspv,
            check_bounds: self.check_bounds,
            zero_init_local: self.zero_init_local,
            zero_init_private: self.zero_init_private,
            print_after: self.print_after.clone(),
            verify_each: self.verify_each,
            ..Config::default()
        }
    }

    /// Refuses the combinations that have no meaning.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let Self { abi, math, target, .. } = self;
        let pushed = abi.pod_placement == PodPlacement::PushConstant;
        let physical = abi.physical_storage_buffers;
        let lacks = |widths: vulcl_reflection::FloatWidths| {
            widths.f16 && !target.float16 || widths.f64 && !target.float64
        };
        let both = |bits| math.preserve_denormals.has(bits) && math.flush_denormals.has(bits);
        refuse(&[
            (pushed && !abi.cluster_pods, "-pod-pushconstant needs -cluster-pod-kernel-args"),
            (
                pushed && abi.global_offset_push_constant,
                "-pod-pushconstant excludes -global-offset-push-constant",
            ),
            (physical && abi.constant_args_ubo, "-physical-storage-buffers excludes -constant-args-ubo"),
            (
                physical && !target.buffer_device_address,
                "-physical-storage-buffers needs a target with device addresses",
            ),
            (lacks(math.round_to_even), "-rounding-mode-rte lists a width that is turned off"),
            (lacks(math.khr_fma), "-spv-khr-fma lists a width that is turned off"),
            (
                [16, 32, 64].into_iter().any(both),
                "-denorm-preserve and -denorm-flush-to-zero list the same width",
            ),
            (
                !matches!(target.spirv_version, (1, 0..=6)),
                "the target's SPIR-V version must be from 1.0 to 1.6",
            ),
        ])
    }
}

/// Fails with the first conflict that holds.
fn refuse(conflicts: &[(bool, &str)]) -> Result<(), Error> {
    match conflicts.iter().find(|conflict| conflict.0) {
        Some((_, message)) => Err(Error::new(ErrorKind::Conflict, *message)),
        None => Ok(()),
    }
}
