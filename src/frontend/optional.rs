//! The features that Clang refuses wherever they stand, if the target lacks them.
//!
//! They are errors only where a kernel reaches them, so a program that Clang refuses is read again with them granted.

use super::{Files, Reach};
use crate::{Diagnostic, Options, Severity, Target};
use vulcl_reflection::Subgroup;

pub(crate) struct Optional {
    /// The key of a target file that grants it.
    key: &'static str,
    has: fn(&Target) -> bool,
    grant: fn(&mut Options),
    /// Words in Clang's refusals.
    words: &'static [&'static str],
    /// Parts of the macros that announce it.
    macros: &'static [&'static str],
    /// For a type, whether kernels use it. The passes find the other features.
    is_used: Option<fn(&Reach) -> bool>,
}

const ALL: &[Optional] = &[
    Optional {
        key: "float64",
        has: |target| target.float64,
        // That is how Clang reads literals where there is no `double`.
        grant: |options| (options.target.float64, options.language.single_precision_constants) = (true, true),
        words: &["double"],
        macros: &["cl_khr_fp64", "__opencl_c_fp64"],
        is_used: Some(|reach| reach.uses_double),
    },
    Optional {
        key: "float16",
        has: |target| target.float16,
        grant: |options| options.target.float16 = true,
        words: &["half"],
        macros: &["cl_khr_fp16", "__opencl_c_fp16"],
        is_used: Some(|reach| reach.uses_half),
    },
    Optional {
        key: "int64_atomics",
        has: |target| target.int64_atomics,
        grant: |options| options.target.int64_atomics = true,
        words: &["'atom_", "'atomic_"],
        macros: &["cl_khr_int64_", "__opencl_c_ext_fp64_"],
        is_used: None,
    },
    Optional {
        key: "subgroup",
        has: |target| target.subgroup == Subgroup::ALL,
        grant: |options| options.target.subgroup = Subgroup::ALL,
        words: &["sub_group"],
        macros: &["cl_khr_subgroup", "__opencl_c_subgroups"],
        is_used: None,
    },
    Optional {
        key: "images",
        has: |target| target.images,
        grant: |options| options.target.images = true,
        words: &["image", "sampler_t"],
        macros: &[
            "__IMAGE_SUPPORT__",
            "__opencl_c_images",
            "_image_writes",
            "_write_images",
            "_depth_images",
        ],
        is_used: None,
    },
];

/// The features that the target lacks and that one of these errors may be about.
pub(crate) fn refused(said: &[Diagnostic], target: &Target) -> Vec<&'static Optional> {
    let is_refused = |feature: &&Optional| {
        said.iter().any(|said| said.severity == Severity::Error && feature.is_in(&said.message))
    };
    ALL.iter().filter(|feature| !(feature.has)(target)).filter(is_refused).collect()
}

/// `options`, with `features` as well.
pub(crate) fn granted(options: &Options, features: &[&Optional]) -> Options {
    let mut options = options.clone();
    features.iter().for_each(|feature| (feature.grant)(&mut options));
    options
}

impl Optional {
    pub fn is_in(&self, message: &str) -> bool {
        self.words.iter().any(|word| message.contains(word))
    }

    pub fn help(&self) -> String {
        format!("this may need a target with `{}`", self.key)
    }

    /// Whether Clang's refusal stands. It does for a program that tests for the feature, which may mean something
    /// else once it is told that the feature is there.
    pub fn stands(&self, reach: &Reach, files: &Files) -> bool {
        let is_test =
            |line: &str| !line.contains("EXTENSION") && self.macros.iter().any(|name| line.contains(name));
        self.is_used.is_some_and(|is_used| is_used(reach))
            || files.sources().iter().any(|(_, text)| text.lines().any(is_test))
    }
}
