//! The order of the passes. A new pass is one row here, and one folder in `tests/lit/passes`.

use crate::ir::{Module, Stage};
use crate::runner::{self, Pass, PassFunction, Report};
use crate::{Config, Error, abi, legalize, lower, optimize, structurize, workarounds};

/// Each pass, with the stage that the module is in once it has run.
const PASSES: &[(&str, PassFunction, Stage)] = &[
    ("matrices", lower::matrices::run, Stage::Imported),
    ("limits", lower::limits::run, Stage::Imported),
    ("expand-copies", lower::expand_copies::run, Stage::Imported),
    ("split-vectors", legalize::split_vectors::run, Stage::Shaped),
    ("pointers", lower::pointers::run, Stage::Rooted),
    ("check-bounds", lower::check_bounds::run, Stage::Rooted),
    ("zero-local", lower::zero_local::run, Stage::Rooted),
    ("simplify", optimize::simplify::run, Stage::Rooted),
    ("settle-loop-exits", lower::settle_loop_exits::run, Stage::Rooted),
    ("unroll", optimize::unroll::run, Stage::Rooted),
    ("promote-tables", optimize::promote_tables::run, Stage::Rooted),
    ("spill-arguments", lower::spill_arguments::run, Stage::Rooted),
    ("subgroup-size", lower::subgroup_size::run, Stage::Rooted),
    ("abi", abi::run, Stage::Bound),
    ("fold", optimize::simplify::run, Stage::Bound),
    ("merge-accesses", optimize::merge_accesses::run, Stage::Bound),
    ("memory", lower::memory::run, Stage::Typed),
    ("mark-inputs", workarounds::mark_inputs::run, Stage::Typed),
    ("fence-volatile-locals", workarounds::fence_volatile_locals::run, Stage::Typed),
    ("skip-subgroup-barriers", workarounds::skip_subgroup_barriers::run, Stage::Typed),
    ("deduplicate-helpers", optimize::deduplicate_helpers::run, Stage::Typed),
    ("join-tiles", optimize::join_tiles::run, Stage::Typed),
    ("split-rotates", optimize::split_rotates::run, Stage::Typed),
    ("intrinsics", legalize::intrinsics::run, Stage::Typed),
    ("expand-long-division", workarounds::expand_long_division::run, Stage::Typed),
    ("floats", legalize::floats::run, Stage::Typed),
    ("emulate-doubles", legalize::floats::software::run, Stage::Typed),
    ("fuse-products", optimize::fuse_products::run, Stage::Typed),
    ("expand-round-even", workarounds::expand_round_even::run, Stage::Typed),
    ("guard-conversions", workarounds::guard_conversions::run, Stage::Typed),
    ("integers", legalize::integers::run, Stage::Legal),
    ("hide-short-factors", workarounds::hide_short_factors::run, Stage::Legal),
    ("split-long-integers", workarounds::split_long_integers::run, Stage::Legal),
    ("hide-widened-operands", workarounds::hide_widened_operands::run, Stage::Legal),
    ("hide-byte-swaps", workarounds::hide_byte_swaps::run, Stage::Legal),
    ("cleanup", optimize::simplify::run, Stage::Legal),
    // These follow the last clean-up, which could undo them.
    ("hide-special-literals", workarounds::hide_special_literals::run, Stage::Legal),
    ("hide-wrapping-counters", workarounds::hide_wrapping_counters::run, Stage::Legal),
    ("mask-physical-loads", workarounds::mask_physical_loads::run, Stage::Legal),
    ("mask-private-indices", workarounds::mask_private_indices::run, Stage::Legal),
    ("hide-lowest-bits", workarounds::hide_lowest_bits::run, Stage::Legal),
    ("hide-extended-operands", workarounds::hide_extended_operands::run, Stage::Legal),
    ("hide-overflow-tests", workarounds::hide_overflow_tests::run, Stage::Legal),
    ("hide-idioms-beside-doubles", workarounds::hide_idioms_beside_doubles::run, Stage::Legal),
    ("hide-narrow-differences", workarounds::hide_narrow_differences::run, Stage::Legal),
    ("widen-narrow-negations", workarounds::widen_narrow_negations::run, Stage::Legal),
    ("fence-arithmetic", optimize::fence_arithmetic::run, Stage::Legal),
    ("form-shuffles", optimize::form_shuffles::run, Stage::Legal),
    ("structurize", structurize::run, Stage::Structured),
    ("carry-loop-values", workarounds::carry_loop_values::run, Stage::Structured),
];

/// Names that earlier releases used, each with the pass that now ends the same work.
const RENAMED: &[(&str, &str)] = &[
    ("copies", "expand-copies"),
    ("shapes", "split-vectors"),
    ("bounds", "check-bounds"),
    ("tables", "promote-tables"),
    ("spill", "spill-arguments"),
    ("resources", "abi"),
    ("merge", "merge-accesses"),
    ("share", "deduplicate-helpers"),
    ("disguise", "widen-narrow-negations"),
    ("vectors", "form-shuffles"),
];

/// Every pass, in order.
pub fn passes() -> Vec<Pass> {
    let mut passes = Vec::new();
    let mut before = Stage::Imported;
    for &(name, function, after) in PASSES {
        let old_name = RENAMED.iter().find(|&&(_, new)| new == name).map(|&(old, _)| old);
        passes.push(Pass { name, old_name, function, before, after });
        before = after;
    }
    passes
}

/// The names that [`Config::print_after`] takes, in the order that the steps run, and then the old ones.
pub fn pass_names() -> impl Iterator<Item = &'static str> {
    let current = ["builtins", "optimize", "import"].into_iter().chain(PASSES.iter().map(|&(name, ..)| name));
    current.chain(RENAMED.iter().map(|&(old, _)| old))
}

/// Lowers an imported module until the producer can translate it.
pub fn run(module: &mut Module, config: &Config, report: &mut Report) -> Result<(), Error> {
    runner::finish_step(module, config, report, "import")?;
    passes().iter().try_for_each(|pass| pass.run(module, config, report))
}
